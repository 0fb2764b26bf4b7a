"""Removing single accounts and every trace of them. Each step is safe to repeat."""

import dataclasses

import pandas as pd

from linkctl.cypher import statement
from linkctl.model.explanation import AccountRef
from linkctl.store.accounts import remove_accounts
from linkctl.store.batches import as_lists, batches, delete_all, retiring
from linkctl.store.database import Store
from linkctl.store.digests import digest
from linkctl.store.networks import fingerprint, read_network
from linkctl.store.registry import NetworkInfo, all_layouts, is_same_name, save_network
from linkctl.store.runs import list_runs, saving
from linkctl.store.things import clear_uses


def find_markers(store: Store, name: str, ids: list[str]) -> list[AccountRef]:
    """Those that an earlier removal left as :LinkctlRemoved markers, each under the name that the network had then."""
    rows = store.read(statement("erasure/markers"), id=ids)
    return [AccountRef(**row) for row in rows if is_same_name(row["network"], name)]


def delete_accounts(store: Store, info: NetworkInfo, addresses: pd.DataFrame) -> int:
    """Also withdraws their neighbours' inferred links, and returns how many. The user's own nodes and edges stay."""
    if info.fingerprint:  # from here on, results are stale and no file counts as unchanged
        save_network(store, dataclasses.replace(info, fingerprint=digest(info.fingerprint, "erasing")))
    addresses = addresses[["node", "id"]]
    withdrawing = statement("erasure/withdraw", network=info.layout, any=all_layouts(store))
    withdrawn = sum(delete_all(store, [withdrawing], as_lists(batch)) for batch in batches(addresses))
    if not info.attached:
        clear_uses(store, info, addresses)
    remove_accounts(store, info, addresses)
    if info.attached:
        read_network(store, info.name)  # which registers it without them
    elif info.state == "ready":
        left = read_network(store, info.name)
        kinds = [kind for kind in left.kinds() if kind in info.kinds]  # a kind may have been theirs alone
        counts = {"accounts": left.size, "edges": len(left.source), "things": left.distinct_things(), "uses": left.uses}
        save_network(store, dataclasses.replace(info, fingerprint=fingerprint(left), kinds=kinds, **counts))  # type: ignore[arg-type]
    return withdrawn


def accounts_of(store: Store, identities: list[str]) -> dict[str, list[tuple[str, str]]]:
    rows = store.read(statement("erasure/founded", any=all_layouts(store)), identities=identities)
    return {row["id"]: sorted(map(tuple, row["accounts"])) for row in rows}


def delete_mentions(store: Store, name: str, ids: list[str], identities: list[str], renamed: dict[str, str]) -> None:
    """Forget these accounts in runs, markers and history. `identities` are the ids derived from them."""
    steps = [
        (statement("erasure/blank_markers"), {"network": name, "id": ids, "identities": identities}),
        retiring("LinkctlIdentityChange", ["old", "new"], identities),
        (statement("erasure/rename"), {"renamed": renamed}),
    ]
    erased = {(name, account) for account in ids}
    for run in list_runs(store):
        if name in run.networks:
            suspects = [pair for pair in run.suspect_seeds if erased.isdisjoint(zip(run.networks, pair, strict=False))]
            steps.append(saving(dataclasses.replace(run, suspect_seeds=suspects)))
    store.write_together(steps)
