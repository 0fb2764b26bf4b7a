"""Accounts as nodes: finding, reading and removing them, and where a profile column is kept."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

import numpy as np
import pandas as pd

from linkctl.cypher import statement
from linkctl.model.progress import SILENT, Progress
from linkctl.store.batches import BATCH_ROWS, as_lists, batches, delete_all, write_batches
from linkctl.store.database import Store
from linkctl.store.registry import NetworkInfo, labels_by_name

COMMUNITY_PROPERTY = "linkctl_community"
BATCH_CHARACTERS = 4_000_000


@dataclass(frozen=True, eq=False)
class Accounts:
    """A network's stored accounts, sorted by id."""

    ids: pd.Index
    nodes: np.ndarray  # the server's own number for each
    profiles: pd.DataFrame

    def positions(self, nodes: np.ndarray | pd.Series) -> np.ndarray:
        """The account at each node, or -1 where the node is not one of them."""
        return pd.Index(self.nodes).get_indexer(nodes)


def property_for(title: str) -> str:
    """A column is stored under its title, unless that is a name of ours or one that Neo4j refuses."""
    if title in ("id", "network", "") or title.startswith("linkctl") or "\0" in title:
        return f"linkctl_column_{quote(title)}"
    return title


def rows_per_batch(columns: int, characters: int = 0) -> int:
    """Wide or long profiles take fewer rows, so that a transaction stays the same size."""
    return max(1, min(BATCH_ROWS, 4 * BATCH_ROWS // (columns + 2), BATCH_CHARACTERS // (characters + 1)))


def account_nodes(store: Store, info: NetworkInfo) -> pd.DataFrame:
    nodes = store.read(statement("accounts/nodes", Network=info.label), network=info.name)[0]["nodes"]
    return pd.DataFrame({"node": np.array(nodes, np.int64)})


def read_accounts(store: Store, info: NetworkInfo, columns: Iterable[str] = ()) -> Accounts:
    titles = list(columns)
    keys = [property_for(title) for title in titles]
    found: dict[str, list] = {"node": [], "id": [], "profile": []}
    rows = rows_per_batch(len(keys), info.profile_length if keys else 0)
    for batch in batches(account_nodes(store, info), rows=rows):
        for name, values in store.read(statement("accounts/read"), keys=keys, **as_lists(batch))[0].items():
            found[name] += values
    ids, order = pd.Index(found["id"], dtype="str").sort_values(return_indexer=True)
    profiles = pd.DataFrame(found["profile"] if titles else None, pd.RangeIndex(len(ids)), titles, dtype="str")
    return Accounts(ids, np.array(found["node"], np.int64)[order], profiles.iloc[order].reset_index(drop=True))


def remove_accounts(store: Store, info: NetworkInfo, nodes: pd.DataFrame, progress: Progress = SILENT) -> int:
    """Remove accounts whose edges are gone, with their links. Returns how many stay as :LinkctlRemoved markers."""
    if nodes.empty:
        return 0
    labels = labels_by_name(store)
    delete_all(store, statement("accounts/unlink", Network=info.label), nodes, labels=labels)
    write_batches(store, statement("identities/leave"), nodes, staying=[], labels=labels)
    blank = dict.fromkeys([*map(property_for, info.columns), COMMUNITY_PROPERTY])
    cypher = statement("accounts/delete", Network=info.label)
    rows = write_batches(store, cypher, nodes, f"Removing accounts of {info.name}", progress, blank=blank)
    return sum(row["attached"] for row in rows)
