"""Reading a stored network."""

import dataclasses
from itertools import chain

import numpy as np
import pandas as pd

from linkctl.cypher import statement
from linkctl.model.network import USE_KEY, Network
from linkctl.store.accounts import Accounts, read_accounts
from linkctl.store.batches import as_lists, even_loads
from linkctl.store.database import Store
from linkctl.store.digests import digest
from linkctl.store.registry import NetworkInfo, find_network, list_networks, save_network
from linkctl.store.strays import remove_strays
from linkctl.store.surveying import check_nodes, surveyed
from linkctl.store.things import read_uses

EDGES_PER_READ = 200_000
KINDS_LISTED = 100


def read_network(store: Store, name: str) -> Network:
    """What is stored under this name, whole or not."""
    info = find_network(store, name)
    return read_attached(store, info)[0] if info.attached else _read(store, info)[0]


def read_attached(store: Store, info: NetworkInfo) -> tuple[Network, NetworkInfo]:
    """The user's graph as it is now. A writer registers that, and clears away what it wrote on nodes that have left."""
    registered, info = list_networks(store).get(info.name), surveyed(store, info)
    network, accounts = _read(store, info)
    check_nodes(store, info, accounts, is_new=not registered)
    info = described(network, info)
    if store.lease:
        if info != registered:
            save_network(store, info)
        remove_strays(store, info, accounts.left_out["node"].tolist())
    return network, info


def described(network: Network, info: NetworkInfo) -> NetworkInfo:
    """`info`, for these contents."""
    return dataclasses.replace(
        info,
        fingerprint=fingerprint(network),
        accounts=network.size,
        edges=len(network.source),
        things=network.distinct_things(),
        uses=network.uses,
        kinds=network.kinds()[:KINDS_LISTED],
        uses_per_relationship=_uses_per_relationship(network.things),
        dated_or_placed=network.things is not None and len(network.things.columns) > len(USE_KEY),
        undirected=network.undirected,
        weighted=network.weight is not None,
        typed=network.type is not None,
        columns=list(network.profiles),
        profile_length=_profile_length(network.profiles),
    )


def _profile_length(profiles: pd.DataFrame) -> int:
    return 0 if profiles.empty else int(np.quantile(sum(profiles[title].str.len() for title in profiles), 0.999))


def _uses_per_relationship(uses: pd.DataFrame | None) -> int:
    if uses is None:
        return 1
    by_account = uses.groupby("account")["thing"]
    return int(np.ceil(np.quantile(by_account.size() / by_account.nunique(), 0.999)))


def _read(store: Store, info: NetworkInfo) -> tuple[Network, Accounts]:
    accounts = read_accounts(store, info, info.columns)
    edges = read_edges(store, info, accounts)
    network = Network.from_positions(info.name, accounts.ids, edges, accounts.profiles, info.undirected)
    uses = read_uses(store, info, accounts.addresses())
    return dataclasses.replace(network, things=uses) if len(uses) else network, accounts


def read_edges(store: Store, info: NetworkInfo, accounts: Accounts) -> pd.DataFrame:
    """`source` and `target` as positions in `accounts`, with `weight` and `type` if the network has them."""
    details = ({"weight": "float64"} if info.weighted else {}) | ({"type": "str"} if info.typed else {})
    kinds = {"source": "int64", "target": "int64"} | details
    parts = [pd.DataFrame({title: pd.Series(dtype=kind) for title, kind in kinds.items()})]
    cypher = statement("edges/read", network=info.layout)
    for batch in even_loads(
        store, statement("edges/degrees", network=info.layout), accounts.addresses(), EDGES_PER_READ
    ):
        found = store.read(cypher, detailed=bool(details), **as_lists(batch))[0]
        rows = chain.from_iterable(found["edges"])
        if details:
            part = pd.DataFrame(list(rows), columns=["source", "weight", "type"])
        else:
            part = pd.DataFrame({"source": np.fromiter(rows, np.int64)})
        part["source"] = batch.index.to_numpy()[part["source"].to_numpy(np.int64)]
        part["target"] = accounts.positions(found["target"]).repeat([len(edges) for edges in found["edges"]])
        parts.append(part[list(kinds)].astype(kinds))
    edges = pd.concat(parts, ignore_index=True)
    if info.weighted:
        edges["weight"] = edges["weight"].where(np.isfinite(edges["weight"]))
    # The rest lead to accounts that are left out, or have come since. Writing is fastest by source.
    return edges[edges["target"] >= 0].sort_values("source", kind="stable")


def edge_table(network: Network) -> pd.DataFrame:
    """A network's edges in the form of `read_edges`."""
    edges = pd.DataFrame({"source": network.source.astype(np.int64), "target": network.target.astype(np.int64)})
    if network.weight is not None:
        edges["weight"] = network.weight
    if network.type is not None:
        edges["type"] = pd.Series(network.type).astype("string").fillna("").astype("str")
    return edges


def fingerprint(network: Network) -> str:
    """Equal for networks with equal contents."""
    parts = [network.ids.to_frame(name="id"), network.profiles, edge_table(network)]
    if network.things is not None:
        uses = network.things
        for title in "kind", "thing":  # each text once, since hashing text is slow
            positions, texts = pd.factorize(uses[title])
            uses = uses.assign(**{title: positions})
            parts.append(texts.to_frame(name=title))
        parts.append(uses)
    return digest(str(network.undirected), *parts)
