"""Identities as nodes, and the record of their merges and splits."""

from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import chain

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from linkctl.cypher import statement
from linkctl.model.explanation import AccountRef
from linkctl.model.progress import SILENT, Progress
from linkctl.store.accounts import account_nodes
from linkctl.store.batches import BATCH_ROWS, as_lists, batches
from linkctl.store.database import Row, Store
from linkctl.store.registry import labels_by_name, list_networks

ACCOUNT = {"node": "int64", "network": "str", "id": "str", "identity_node": "int64", "identity": "str", "since": "str"}
CHANGE = ["at", "change", "old", "new"]


def has_identities(store: Store) -> bool:
    return store.read(statement("identities/exist"))[0]["found"]


def all_nodes(store: Store) -> list[int]:
    return [node for info in list_networks(store).values() for node in account_nodes(store, info)["node"].tolist()]


def find_nodes(store: Store, name: str, ids: list[str]) -> dict[str, int]:
    cypher = statement("identities/find", Network=labels_by_name(store)[name])
    return {row["id"]: row["node"] for row in store.read(cypher, network=name, id=ids)}


def nodes_around(store: Store, accounts: Iterable[AccountRef]) -> list[int]:
    """These accounts, and all that a chain of links or identities joins to them."""
    found = {node for account in accounts for node in find_nodes(store, account.network, [account.id]).values()}
    labels, new = labels_by_name(store), set(found)
    while new:
        new = set(store.read(statement("identities/next"), node=list(new), labels=labels)[0]["nodes"]) - found
        found |= new
    return list(found)


def read_linked(store: Store, nodes: list[int]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The columns of ACCOUNT, in order of network and id, and the links and rejections among them by position."""
    rows: list[list] = []
    pairs: list[list] = []
    for batch in batches(pd.DataFrame({"node": sorted(nodes)})):
        found = store.read(statement("identities/read"), **as_lists(batch))[0]
        rows += found["accounts"]
        pairs += chain.from_iterable(found["links"])
    accounts = pd.DataFrame(rows, columns=list(ACCOUNT)).astype(ACCOUNT)
    accounts = accounts.sort_values(["network", "id"], ignore_index=True)
    links = pd.DataFrame(pairs, columns=["a", "b", "origin", "probability"])
    links = links.assign(**{side: pd.Index(accounts["node"]).get_indexer(links[side]) for side in "ab"})
    ours = (links["b"] >= 0) & links["origin"].isin(["seed", "review", "inferred", "rejected"])
    return accounts, links[ours].astype({"probability": "float64"})


def write_identities(store: Store, accounts: pd.DataFrame, changes: pd.DataFrame, progress: Progress = SILENT) -> None:
    """Move each account from its `identity` to that in `wanted`.

    Identities that exchange accounts share a transaction, so an interruption loses neither an id nor a record.
    """
    moving = accounts[accounts["identity"] != accounts["wanted"]]
    if moving.empty:
        return
    stored = accounts.dropna().groupby("identity")["identity_node"].first()
    transaction = _transactions(moving["identity"].fillna(moving["wanted"]), moving["wanted"])
    moving = moving.assign(target=stored.reindex(moving["wanted"], fill_value=-1).to_numpy(), transaction=transaction)
    labels, now = labels_by_name(store), datetime.now(UTC).isoformat(timespec="milliseconds")
    lasting = accounts.loc[pd.Index(accounts["wanted"].unique()).get_indexer(accounts["identity"]) >= 0]
    with progress.bar("Writing identities", len(moving)) as advance:
        for _, batch in moving.groupby("transaction"):
            leaving = batch[batch["identity_node"] >= 0]
            staying = np.intersect1d(leaving["identity_node"], lasting["identity_node"]).tolist()
            recorded = changes[pd.Index(leaving["identity"].unique()).get_indexer(changes["old"]) >= 0]
            leave = {"node": leaving["node"].tolist(), "staying": staying, "labels": labels}
            record = as_lists(recorded) | {"at": now}
            store.write_together(
                [
                    (statement("identities/leave"), leave),
                    *_joining(batch, now),
                    (statement("identities/record"), record),
                ]
            )
            advance(len(batch))


def _transactions(old: pd.Series, new: pd.Series) -> np.ndarray:
    codes, ids = pd.factorize(pd.concat([old, new]))
    moves = sp.coo_array((np.ones(len(old), bool), tuple(codes.reshape(2, -1))), shape=(len(ids), len(ids)))
    together = connected_components(moves, directed=False)[1][codes[: len(old)]]
    return np.cumsum(np.bincount(together))[together] // BATCH_ROWS


def _joining(moving: pd.DataFrame, now: str) -> list[tuple[str, Row]]:
    founding, joining = moving[moving["target"] < 0], moving[moving["target"] >= 0]
    members: dict[str, list[int]] = {}
    for identity, node in zip(founding["wanted"].tolist(), founding["node"].tolist(), strict=True):
        members.setdefault(identity, []).append(node)
    return [
        (statement("identities/create"), {"id": list(members), "members": list(members.values()), "since": now}),
        (statement("identities/join"), {"node": joining["node"].tolist(), "identity": joining["target"].tolist()}),
    ]


def read_changes(store: Store) -> pd.DataFrame:
    """Every merge and split, oldest first."""
    return pd.DataFrame(store.read(statement("identities/changes"))[0]["changes"], columns=CHANGE, dtype="str")
