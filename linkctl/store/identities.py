"""Identities as nodes, and the record of their merges and splits."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from linkctl.cypher import statement
from linkctl.cypher.layouts import Layouts
from linkctl.model.explanation import AccountRef
from linkctl.model.progress import SILENT, Progress
from linkctl.store.accounts import find_accounts, locate_accounts
from linkctl.store.background import in_background
from linkctl.store.batches import BATCH_ROWS, OVERLAPPING_ROWS, Step, as_lists, write_each
from linkctl.store.database import Store
from linkctl.store.known import PAIR
from linkctl.store.registry import all_layouts, list_networks

ADDRESS = ["node", "network", "id"]
ACCOUNT = [*ADDRESS, "identity_node", "identity", "since"]
NO_MEMBERS = pd.DataFrame(columns=["node", *ACCOUNT[3:]], dtype="str")
CHANGE = ["at", "change", "old", "new"]


def has_identities(store: Store) -> bool:
    return store.read(statement("identities/exist"))[0]["found"]


def count_people(store: Store) -> tuple[int, int]:
    """How many identities are stored, and how many of them have several accounts."""
    (row,) = store.read(statement("identities/count"))
    return row["people"], row["linked"]


def find_addresses(store: Store, name: str, ids: list[str]) -> pd.DataFrame:
    """The columns of ADDRESS, for those of the accounts that are loaded."""
    info = list_networks(store).get(name)
    return find_accounts(store, info, ids).assign(network=name)[ADDRESS] if info else pd.DataFrame(columns=ADDRESS)


def addresses_around(store: Store, accounts: Iterable[AccountRef]) -> pd.DataFrame:
    """These accounts, and all that a chain of links or identities joins to them."""
    found = {tuple(row) for each in accounts for row in find_addresses(store, each.network, [each.id]).to_numpy()}
    cypher, new = statement("identities/next", any=all_layouts(store)), set(found)
    while new:
        asked = as_lists(pd.DataFrame(list(new), columns=ADDRESS))
        new = set(map(tuple, store.read(cypher, **asked)[0]["accounts"])) - found
        found |= new
    return pd.DataFrame(list(found), columns=ADDRESS)


def read_everyone(store: Store) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The columns of ACCOUNT, in order of network and id, and the links and rejections among them by position."""
    reading = in_background(partial(store.read, statement("identities/members"), limit=BATCH_ROWS))
    pages = store.read(statement("identities/links", any=all_layouts(store)), limit=BATCH_ROWS)
    networks = sorted(list_networks(store).items())
    parts = [locate_accounts(store, info).addresses().assign(network=name) for name, info in networks]
    accounts = pd.concat(parts or [pd.DataFrame(columns=ADDRESS)], ignore_index=True).astype("str")
    members = pd.concat([pd.DataFrame(page, dtype="str") for page in reading.result()] or [NO_MEMBERS])
    accounts = accounts.merge(members.drop_duplicates("node"), how="left", on="node")[ACCOUNT]
    return accounts, _by_position(accounts, [*chain.from_iterable(page["page"] for page in pages)])


def read_linked(store: Store, addresses: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The same, for a few accounts."""
    cypher = statement("identities/read", any=all_layouts(store))
    (found,) = store.read(cypher, **as_lists(addresses.drop_duplicates(["network", "id"], keep=False)))
    accounts = pd.DataFrame(found["accounts"], columns=ACCOUNT, dtype="str")
    accounts = accounts.sort_values(["network", "id"], ignore_index=True)
    return accounts, _by_position(accounts, [*chain.from_iterable(found["links"])])


def _by_position(accounts: pd.DataFrame, pairs: list[list]) -> pd.DataFrame:
    named = pd.DataFrame(pairs, columns=[*PAIR, "origin", "probability"]).astype(dict.fromkeys(PAIR, "str"))
    keys = pd.Index(accounts["network"] + ":" + accounts["id"])  # a network's name has no colon
    ends = {end: keys.get_indexer(pd.Index(named[f"network_{end}"] + ":" + named[f"id_{end}"])) for end in "ab"}
    links = pd.DataFrame(ends).join(named[["origin", "probability"]])
    ours = (links[["a", "b"]] >= 0).all(axis=1) & links["origin"].isin(["seed", "review", "inferred", "rejected"])
    return links[ours].astype({"probability": "float64"})


def write_identities(store: Store, accounts: pd.DataFrame, changes: pd.DataFrame, progress: Progress = SILENT) -> None:
    """Move each account from its `identity` to that in `wanted`.

    Identities that exchange accounts share a transaction, so an interruption loses neither an id nor a record.
    """
    moving = accounts[accounts["identity"] != accounts["wanted"]]
    if moving.empty:
        return
    stored = accounts.dropna().groupby("identity")["identity_node"].first()
    transaction = _transactions(moving["identity"].fillna(moving["wanted"]), moving["wanted"])
    moving = moving.assign(target=stored.reindex(moving["wanted"]).to_numpy(), transaction=transaction)
    layouts, now = all_layouts(store), datetime.now(UTC).isoformat(timespec="milliseconds")
    is_wanted = pd.Index(accounts["wanted"].unique()).get_indexer(accounts["identity"]) >= 0
    lasting = set(accounts.loc[is_wanted, "identity_node"].tolist())

    def steps(batch: pd.DataFrame) -> list[Step]:
        leaving = batch[batch["identity_node"].notna()]
        if leaving.empty:
            return _joining(batch, layouts, now)
        staying = [node for node in leaving["identity_node"].unique().tolist() if node in lasting]
        recorded = changes[pd.Index(leaving["identity"].unique()).get_indexer(changes["old"]) >= 0]
        return [
            (statement("identities/leave", any=layouts), as_lists(leaving[ADDRESS]) | {"staying": staying}),
            *_joining(batch, layouts, now),
            (statement("identities/record"), as_lists(recorded) | {"at": now}),
        ]

    def transactions() -> Iterator[list[Step]]:
        with progress.bar("Writing identities", len(moving)) as advance:
            for _, batch in moving.groupby("transaction"):
                yield steps(batch)
                advance(len(batch))

    write_each(store, transactions(), deleting=bool(moving["identity_node"].notna().any()))


def _transactions(old: pd.Series, new: pd.Series) -> np.ndarray:
    codes, ids = pd.factorize(pd.concat([old, new]))
    moves = sp.coo_array((np.ones(len(old), bool), tuple(codes.reshape(2, -1))), shape=(len(ids), len(ids)))
    together = connected_components(moves, directed=False)[1][codes[: len(old)]]
    return np.cumsum(np.bincount(together))[together] // OVERLAPPING_ROWS


def _joining(moving: pd.DataFrame, layouts: Layouts, now: str) -> list[Step]:
    table = moving[ADDRESS].assign(identity=moving["wanted"], identity_node=moving["target"])
    founding = table["identity_node"].isna()
    values = {"attached": [each.network for each in layouts.attached], "since": now}
    parts = {"create": table.loc[founding, [*ADDRESS, "identity"]], "join": table[~founding]}
    return [
        (statement(f"identities/{verb}", any=layouts), as_lists(part) | values)
        for verb, part in parts.items()
        if len(part)
    ]


def read_changes(store: Store) -> pd.DataFrame:
    """Every merge and split, oldest first."""
    return pd.DataFrame(store.read(statement("identities/changes"))[0]["changes"], columns=CHANGE, dtype="str")
