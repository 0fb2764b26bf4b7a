"""Making the stored network equal to a given one, by writing only the difference.

The difference is taken against what the server really holds, so running an interrupted load again completes it.
"""

import dataclasses

import numpy as np
import pandas as pd
import pyarrow as pa

from linkctl.cypher import statement
from linkctl.model.errors import InputError
from linkctl.model.network import Network
from linkctl.model.progress import SILENT, Progress
from linkctl.store.accounts import TEXT, Accounts, read_accounts, remove_accounts, rows_per_batch
from linkctl.store.background import AT_ONCE, overlapping
from linkctl.store.batches import OVERLAPPING_ROWS, Step, as_lists, batches, run_starts, write_each
from linkctl.store.database import Row, Store
from linkctl.store.difference import Changes, Difference, compare
from linkctl.store.known import known_ids
from linkctl.store.networks import described, edge_table, fingerprint, read_edges
from linkctl.store.registry import NetworkInfo, constraint_statement, label_for, list_networks, save_network
from linkctl.store.things import NO_USES, delete_uses, read_uses, tidy_things, write_uses

MAX_ID_LENGTH = 1_500  # at four bytes a character, still within Neo4j's 8 kB for an indexed value
MAX_KIND_LENGTH = 100
MAX_TITLE_LENGTH = 1_000
EDGE_VERBS = {"delete": "Removing", "update": "Updating", "create": "Writing"}


def check_limits(network: Network) -> None:
    _check_lengths(network.name, "an account id", network.ids, MAX_ID_LENGTH)
    _check_lengths(network.name, "a column title", network.profiles.columns.astype("str"), MAX_TITLE_LENGTH)
    if network.things is not None:
        _check_lengths(network.name, "a thing", pd.Index(network.things["thing"]), MAX_ID_LENGTH)
        _check_lengths(network.name, "a kind of thing", pd.Index(network.things["kind"]), MAX_KIND_LENGTH)


def check_load(store: Store, network: Network, replace: bool) -> None:
    """Refuse what could not be written whole. Call it for every network before the first write."""
    check_limits(network)
    info = list_networks(store).get(network.name)
    if replace or not (info and info.pending and info.fingerprint):
        return
    if info.pending != fingerprint(_with_known_accounts(store, network)[0]):
        raise InputError(
            f"An earlier load of {info.name!r} was interrupted, and this one would not complete it. "
            "Run that `linkctl ingest` again, or load the whole network with --replace."
        )


def plan_changes(store: Store, network: Network) -> Changes:
    """What `write_network` would change."""
    network, kept = _with_known_accounts(store, network)
    return _compare(store, _registered(store, network.name), network)[1].changes(kept)


def write_network(store: Store, network: Network, sources: dict[str, str], progress: Progress = SILENT) -> Changes:
    """Store exactly this network, but keep any account that a seed or decision names. Call it inside `loading`."""
    network, kept = _with_known_accounts(store, network)
    old = _registered(store, network.name)
    accounts, difference = _compare(store, old, network)
    _write_difference(store, old, network, sources, accounts, difference, progress)
    return difference.changes(kept)


def finish_import(store: Store, network: Network, sources: dict[str, str], progress: Progress = SILENT) -> Changes:
    """Like `write_network`, when the importer has just stored its accounts and its edges."""
    info = _registered(store, network.name)
    if network.profiles.columns.empty and network.things is None:  # nothing is left to write, so no node is read
        store.ensure(constraint_statement("registry/create_constraint", info))
        save_network(store, described(network, NetworkInfo(network.name, info.label, sources=sources)))
        return all_new(network)
    accounts = read_accounts(store, info)
    edgeless = dataclasses.replace(
        network, source=network.source[:0], target=network.target[:0], weight=None, type=None
    )
    difference = compare(accounts, edge_table(edgeless), NO_USES, edgeless)
    _write_difference(store, info, network, sources, accounts, difference, progress)
    return all_new(network)


def all_new(network: Network) -> Changes:
    return Changes(accounts_added=network.size, edges_added=len(network.source), uses_added=network.uses)


def _write_difference(
    store: Store,
    old: NetworkInfo,
    network: Network,
    sources: dict[str, str],
    accounts: Accounts,
    difference: Difference,
    progress: Progress,
) -> None:
    new = described(network, NetworkInfo(network.name, old.label, sources=sources))
    # Until the load ends, the database may hold the columns of both.
    both = dataclasses.replace(
        old,
        state="loading",
        pending=new.fingerprint,
        weighted=old.weighted or new.weighted,
        typed=old.typed or new.typed,
        columns=sorted({*old.columns, *new.columns}),
        profile_length=max(old.profile_length, new.profile_length),
        uses=max(old.uses, new.uses),
        uses_per_relationship=max(old.uses_per_relationship, new.uses_per_relationship),
        dated_or_placed=old.dated_or_placed or new.dated_or_placed,
    )
    save_network(store, both)

    _write_edges(store, both, "delete", difference.removed_edges, accounts, progress)
    delete_uses(store, both, difference.things.removed, accounts.addresses(), progress)
    remove_accounts(store, both, accounts.addresses().iloc[difference.removed_accounts], progress)
    written = _write_accounts(store, both, network, accounts, difference, progress)
    store.ensure(constraint_statement("registry/create_constraint", both))  # its index is built faster all at once
    _write_edges(store, both, "update", difference.changed_edges, written, progress)
    _write_edges(store, both, "create", difference.added_edges, written, progress)
    write_uses(store, both, difference.things, written.addresses(), progress)
    if old.uses and not new.uses:
        tidy_things(store, leaving=network.name)
    save_network(store, new)


def _check_lengths(name: str, what: str, texts: pd.Index, limit: int) -> None:
    too_long = texts[texts.str.len() > limit]
    if len(too_long):
        raise InputError(f"{name}: {what} is longer than the limit of {limit:,} characters: {too_long[0][:40]!r}...")


def _registered(store: Store, name: str) -> NetworkInfo:
    return list_networks(store).get(name) or NetworkInfo(name, label_for(name))


def _compare(store: Store, info: NetworkInfo, network: Network) -> tuple[Accounts, Difference]:
    accounts = read_accounts(store, info, info.columns)
    uses = read_uses(store, info, accounts.addresses(), addressed=True)
    return accounts, compare(accounts, read_edges(store, info, accounts), uses, network)


def _with_known_accounts(store: Store, network: Network) -> tuple[Network, list[str]]:
    """Add the accounts that a seed or decision names and the network lacks, without edges or profile."""
    kept = known_ids(store, network.name).difference(network.ids)
    return network.with_accounts(kept), kept.tolist()


def _write_accounts(
    store: Store, info: NetworkInfo, network: Network, stored: Accounts, difference: Difference, progress: Progress
) -> Accounts:
    """Create and update accounts, and return all of the network's."""
    staying, nodes = difference.stored_position >= 0, np.array(stored.at(network.ids).nodes, object)
    keys = info.properties(info.columns)
    table = network.profiles.reindex(range(network.size), columns=info.columns, fill_value="")

    def profiles(batch: pd.DataFrame) -> list[dict[str, str | None]]:
        rows = table.iloc[batch["position"]].to_numpy(object).tolist()
        return [{key: value or None for key, value in zip(keys, row, strict=True)} for row in rows]

    store.accounts.pop(info.name, None)
    title, rows = f"Writing accounts of {info.name}", rows_per_batch(len(keys), info.profile_length)
    update, create = (statement(f"accounts/{verb}", network=info.layout) for verb in ("update", "create"))
    for batch in batches(pd.DataFrame({"position": difference.changed_accounts}), title, progress, rows):
        addresses = {"node": nodes[batch["position"]].tolist(), "id": network.ids[batch["position"]].tolist()}
        store.write(update, profile=profiles(batch), **addresses)

    def add(batch: pd.DataFrame) -> None:
        ids = network.ids[batch["position"]].tolist()
        nodes[batch["position"]] = store.write(create, network=info.name, id=ids, profile=profiles(batch))[0]["nodes"]

    new = pd.DataFrame({"position": np.flatnonzero(~staying)})
    list(overlapping(add, batches(new, title, progress, max(rows // AT_ONCE, 1))))
    store.accounts[info.name] = Accounts(network.ids, pa.array(nodes, TEXT), pd.DataFrame())
    return store.accounts[info.name]


def _write_edges(
    store: Store, info: NetworkInfo, verb: str, edges: pd.DataFrame, accounts: Accounts, progress: Progress
) -> None:
    if "type" in edges:
        edges = edges.assign(type=edges["type"].mask(edges["type"] == ""))
    cypher, title = statement(f"edges/{verb}", network=info.layout), f"{EDGE_VERBS[verb]} edges of {info.name}"

    def step(batch: pd.DataFrame) -> list[Step]:
        starts = run_starts(batch["source"].to_numpy())  # so that the server looks each source up once
        values: Row = {"weight": [], "type": []} | as_lists(batch.drop(columns=["source", "target"]))
        for end, positions in ("source", batch["source"].to_numpy()[starts[:-1]]), ("target", batch["target"]):
            values |= {end: accounts.nodes_at(np.asarray(positions)), f"{end}_id": accounts.ids[positions].tolist()}
        return [(cypher, values | {"start": starts.tolist()})]

    write_each(store, map(step, batches(edges, title, progress, rows=OVERLAPPING_ROWS)))
