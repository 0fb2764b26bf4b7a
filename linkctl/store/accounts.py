"""Accounts as nodes: finding, reading and removing them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd

from linkctl.cypher import statement
from linkctl.model.methods import STORED_METHODS
from linkctl.model.progress import SILENT, Progress
from linkctl.store.background import overlapping
from linkctl.store.batches import BATCH_ROWS, as_lists, batches, delete_all
from linkctl.store.database import Store
from linkctl.store.erased import erased_among
from linkctl.store.lookup import find_nodes
from linkctl.store.registry import NetworkInfo, all_layouts, list_networks

COMMUNITY_PROPERTY = "linkctl_community"
BATCH_CHARACTERS = 4_000_000
REMOVED_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Accounts:
    """A network's stored accounts, sorted by id."""

    ids: pd.Index
    nodes: np.ndarray  # the element id of each; None for one that is no longer stored
    profiles: pd.DataFrame
    # The label's other nodes: `node`, `id` and `reason`, which is "erased", "repeated" or "no id".
    left_out: pd.DataFrame = field(default_factory=pd.DataFrame)

    def addresses(self) -> pd.DataFrame:
        """`node` and `id`, as statements take them. The index is each account's position."""
        return pd.DataFrame({"node": pd.Series(self.nodes, dtype=object), "id": self.ids})

    def positions(self, ids: Iterable[str]) -> np.ndarray:
        """-1 for an id that is not one of them."""
        return self.ids.get_indexer(pd.Index(ids, dtype="str"))

    def at(self, ids: pd.Index) -> Accounts:
        """In the positions that they had when the network's accounts were `ids`, without their profiles."""
        return Accounts(ids, np.append(self.nodes, [None])[self.ids.get_indexer(ids)], pd.DataFrame())


def rows_per_batch(columns: int, characters: int = 0) -> int:
    """Wide or long profiles take fewer rows, so that a transaction stays the same size."""
    return max(1, min(BATCH_ROWS, 4 * BATCH_ROWS // (columns + 2), BATCH_CHARACTERS // (characters + 1)))


def read_accounts(store: Store, info: NetworkInfo, columns: Iterable[str] = ()) -> Accounts:
    titles = list(columns)
    rows = rows_per_batch(len(titles), info.profile_length if titles else 0)
    pages = store.read(statement("accounts/read", network=info.layout), keys=info.properties(titles), limit=rows)
    nodes = np.array([*chain.from_iterable(page["node"] for page in pages)], object)
    found = pd.Index([*chain.from_iterable(page["id"] for page in pages)], dtype="str")
    reason = np.select(
        [found.isna(), np.array(erased_among(store, info, found.fillna("")), bool), found.duplicated(keep=False)],
        ["no id", "erased", "repeated"],
        "",
    )
    kept, others = np.flatnonzero(reason == ""), np.flatnonzero(reason != "")
    ids, order = found[kept].sort_values(return_indexer=True)
    profiles = {
        title: pd.array([*chain.from_iterable(page["columns"][n] for page in pages)], "str")[kept[order]].fillna("")
        for n, title in enumerate(titles)
    }
    left_out = pd.DataFrame({"node": nodes[others], "id": found[others], "reason": reason[others]})
    accounts = Accounts(ids, nodes[kept[order]], pd.DataFrame(profiles, pd.RangeIndex(len(ids))), left_out)
    store.accounts[info.name] = Accounts(ids, accounts.nodes, pd.DataFrame(), left_out)
    return accounts


def locate_accounts(store: Store, info: NetworkInfo) -> Accounts:
    """Without their profiles, and as this command last read them. Statements pass over any that has gone since."""
    return store.accounts.get(info.name) or read_accounts(store, info)


def find_accounts(store: Store, info: NetworkInfo, ids: Iterable[str]) -> pd.DataFrame:
    """`find_nodes`, as the columns `node` and `id`."""
    return pd.DataFrame(find_nodes(store, info, ids), columns=["node", "id"], dtype="str")


def find_addresses(store: Store, name: str, ids: list[str]) -> pd.DataFrame:
    """The same with `network`, which need not be loaded."""
    info = list_networks(store).get(name)
    return pd.DataFrame(find_nodes(store, info, ids) if info else [], columns=["node", "id"], dtype="str").assign(
        network=name
    )


def remove_accounts(store: Store, info: NetworkInfo, addresses: pd.DataFrame, progress: Progress = SILENT) -> int:
    """With their edges, links, decisions and identities. Of the user's own nodes, only what linkctl added goes.

    Returns how many stay as :LinkctlRemoved markers, because other people's relationships touch them.
    """
    store.accounts.pop(info.name, None)
    names = ["accounts/unlink", "identities/leave", *([] if info.attached else ["edges/clear"])]
    layouts, deleting = all_layouts(store), statement("accounts/delete", network=info.layout)
    clearing = [statement(name, network=info.layout, any=layouts) for name in names]
    blank = dict.fromkeys([*info.properties(info.columns), COMMUNITY_PROPERTY])

    def remove(batch: pd.DataFrame) -> int:
        values = as_lists(batch.assign(network=info.name)) | {"methods": STORED_METHODS, "staying": []}
        delete_all(store, clearing, values)
        return 0 if info.attached else store.write(deleting, blank=blank, **values)[0]["attached"]

    title = f"Removing accounts of {info.name}"
    return sum(overlapping(remove, batches(addresses, title, progress, REMOVED_AT_ONCE, scattered=True)))
