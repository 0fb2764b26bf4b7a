"""Accounts as nodes: finding, reading and removing them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from linkctl.cypher import statement
from linkctl.model.methods import STORED_METHODS
from linkctl.model.progress import SILENT, Progress
from linkctl.store.background import overlapping
from linkctl.store.batches import BATCH_ROWS, as_lists, batches, delete_all
from linkctl.store.database import Row, Store
from linkctl.store.erased import erased_among
from linkctl.store.lookup import find_nodes
from linkctl.store.registry import NetworkInfo, all_layouts, list_networks

COMMUNITY_PROPERTY = "linkctl_community"
BATCH_CHARACTERS = 4_000_000
REMOVED_AT_ONCE = 500
TEXT = pa.large_string()


@dataclass(frozen=True, eq=False)
class Accounts:
    """A network's stored accounts, sorted by id."""

    ids: pd.Index
    nodes: pa.Array  # the element id of each; null for one that is no longer stored
    profiles: pd.DataFrame
    # The label's other nodes: `node`, `id` and `reason`, which is "erased", "repeated" or "no id".
    left_out: pd.DataFrame = field(default_factory=pd.DataFrame)

    def addresses(self) -> pd.DataFrame:
        """`node` and `id`, as statements take them. The index is each account's position."""
        return pd.DataFrame({"node": _as_texts(self.nodes), "id": self.ids})

    def nodes_at(self, positions: np.ndarray) -> list[str | None]:
        return self.nodes.take(positions).to_numpy(zero_copy_only=False).tolist()

    def positions(self, ids: Iterable[str]) -> np.ndarray:
        """-1 for an id that is not one of them."""
        return self.ids.get_indexer(pd.Index(ids, dtype="str"))

    def at(self, ids: pd.Index) -> Accounts:
        """In the positions that they had when the network's accounts were `ids`, without their profiles."""
        positions = self.ids.get_indexer(ids)
        return Accounts(ids, self.nodes.take(pa.array(positions, mask=positions < 0)), pd.DataFrame())


def rows_per_batch(columns: int, characters: int = 0) -> int:
    """Wide or long profiles take fewer rows, so that a transaction stays the same size."""
    return max(1, min(BATCH_ROWS, 4 * BATCH_ROWS // (columns + 2), BATCH_CHARACTERS // (characters + 1)))


def read_accounts(store: Store, info: NetworkInfo, columns: Iterable[str] = ()) -> Accounts:
    titles = list(columns)
    rows = rows_per_batch(len(titles), info.profile_length if titles else 0)
    cypher = statement("accounts/read", network=info.layout)
    pages = store.read_as(_packed, cypher, keys=info.properties(titles), limit=rows)
    nodes, own_ids, *values = (pa.chunked_array([page[n] for page in pages], TEXT) for n in range(len(titles) + 2))
    nodes, found = nodes.combine_chunks(), pd.Index(_as_texts(own_ids))
    reason = np.select(
        [found.isna(), np.array(erased_among(store, info, found.fillna("")), bool), found.duplicated(keep=False)],
        ["no id", "erased", "repeated"],
        "",
    )
    kept, others = np.flatnonzero(reason == ""), np.flatnonzero(reason != "")
    ids, order = found[kept].sort_values(return_indexer=True)
    profiles = {title: _as_texts(each.take(kept[order])).fillna("") for title, each in zip(titles, values, strict=True)}
    left_out = pd.DataFrame({"node": _as_texts(nodes.take(others)), "id": found[others], "reason": reason[others]})
    accounts = Accounts(ids, nodes.take(kept[order]), pd.DataFrame(profiles, pd.RangeIndex(len(ids))), left_out)
    store.accounts[info.name] = Accounts(ids, accounts.nodes, pd.DataFrame(), left_out)
    return accounts


def _packed(page: Row) -> list[pa.Array]:
    """As Python's own texts, they would take twice the memory, and much of that would never be given back."""
    return [pa.array(column, TEXT) for column in (page["node"], page["id"], *page["columns"])]


def _as_texts(values: pa.Array | pa.ChunkedArray) -> pd.api.extensions.ExtensionArray:
    return pd.array(values, "str")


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
