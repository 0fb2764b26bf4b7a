"""One network, as arrays."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

USE_KEY = ["account", "kind", "thing"]
USE_DETAILS = ["time", "lat", "lon"]


def sorted_uses(uses: pd.DataFrame) -> pd.DataFrame:
    """In the order of `Network.things`, without the details that no use has. Other columns come along."""
    titles = [*USE_KEY, *(title for title in USE_DETAILS if title in uses and uses[title].notna().any())]
    order = pc.sort_indices(
        pa.table({title: pa.array(uses[title]) for title in titles}), [(t, "ascending") for t in titles]
    )
    others = uses.columns.difference([*USE_KEY, *USE_DETAILS])
    return uses[[*titles, *others]].take(order.to_numpy()).reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class Network:
    """Accounts and edges in a canonical order, so that no result depends on the order of a file's rows.

    An account is its position in `ids`, which are unique, sorted text. Edges are sorted by source, target
    and type, stand once each, and are never self-loops. An undirected edge has source < target.
    """

    name: str
    ids: pd.Index
    source: np.ndarray
    target: np.ndarray
    undirected: bool = False
    weight: np.ndarray | None = None  # per edge; NaN where it has none
    type: pd.Categorical | None = None  # per edge, with sorted text categories; missing where it has none
    profiles: pd.DataFrame = field(default_factory=pd.DataFrame)  # text columns, a row per account; "" is blank
    # A row for each use of a thing, sorted: `account`, `kind` and `thing` (both text), and where the data has them
    # `time` (seconds since 1970), `lat` and `lon`, which are NaN in a row that lacks them.
    things: pd.DataFrame | None = None

    @property
    def size(self) -> int:
        return len(self.ids)

    @property
    def uses(self) -> int:
        return 0 if self.things is None else len(self.things)

    def distinct_things(self) -> int:
        return 0 if self.things is None else int(self.things.groupby("kind")["thing"].nunique().sum())

    def kinds(self) -> list[str]:
        """Its things' kinds, the most used first."""
        return [] if self.things is None else self.things["kind"].value_counts().index.tolist()

    def adjacency(self) -> sp.csr_array:
        """Who is next to whom, in either direction: symmetric, all ones, with sorted indices."""
        ends = np.concatenate([self.source, self.target]), np.concatenate([self.target, self.source])
        present = sp.csr_array((np.ones(len(ends[0]), bool), ends), shape=(self.size, self.size))
        return present.astype(np.float32)

    def things_of(self, place: np.ndarray) -> pd.DataFrame | None:
        """`things`, with each account's uses moved to its `place`."""
        if self.things is None:
            return None
        moved = self.things.assign(account=place[self.things["account"]])
        return moved.sort_values(list(moved), ignore_index=True)

    def uses_by_id(self) -> pd.DataFrame | None:
        """`things`, with each account's `id` in place of its position."""
        if self.things is None:
            return None
        return self.things.drop(columns="account").assign(id=self.ids.take(self.things["account"]))

    def with_uses(self, uses: pd.DataFrame | None) -> Network:
        """With these for its things, in the form of `uses_by_id`. An id that is new becomes an account."""
        if uses is None or uses.empty:
            return self if self.things is None else replace(self, things=None)
        positions, named = pd.factorize(uses["id"])
        network = replace(self, things=None).with_accounts(named)
        accounts = network.ids.get_indexer(named).astype(np.int64)[positions]
        return replace(network, things=sorted_uses(uses.drop(columns="id").assign(account=accounts)))

    def with_accounts(self, ids: pd.Index) -> Network:
        """With those of `ids` that it lacks, as accounts that have nothing."""
        new = ids[self.ids.get_indexer(ids) < 0]
        if new.empty:
            return self
        ids = self.ids.append(new).sort_values()
        moved = ids.get_indexer(self.ids).astype(self.source.dtype)
        profiles = self.profiles.reindex(range(self.size)).set_axis(moved).reindex(range(len(ids)), fill_value="")
        things = self.things
        things = None if things is None else things.assign(account=moved[things["account"]].astype(np.int64))
        return replace(
            self, ids=ids, source=moved[self.source], target=moved[self.target], profiles=profiles, things=things
        )

    @classmethod
    def from_frames(
        cls, name: str, edges: pd.DataFrame, accounts: pd.DataFrame | None = None, undirected: bool = False
    ) -> Network:
        """Put checked text into canonical order.

        `edges` has `source` and `target`, and may have `weight` and `type`. `accounts` is indexed by unique id.
        A self-loop leaves only its account, and a repeated edge keeps its largest weight.
        """
        accounts = pd.DataFrame() if accounts is None else accounts
        named = pd.concat(
            [part.astype("str") for part in (edges["source"], edges["target"], accounts.index.to_series())]
        )
        positions, ids = pd.factorize(named, sort=True)
        source, target = positions[: 2 * len(edges)].reshape(2, -1)
        profiles = accounts.reindex(ids).fillna("").astype("str").reset_index(drop=True)
        return cls.from_positions(name, ids, edges.assign(source=source, target=target), profiles, undirected)

    @classmethod
    def from_positions(
        cls, name: str, ids: pd.Index, edges: pd.DataFrame, profiles: pd.DataFrame, undirected: bool
    ) -> Network:
        """Like `from_frames`, when the accounts are in order already and the edges name them by position."""
        source, target = edges["source"].to_numpy(np.int32), edges["target"].to_numpy(np.int32)
        if undirected:
            source, target = np.minimum(source, target), np.maximum(source, target)
        types = pd.Categorical(edges["type"].astype("string").replace("", pd.NA)) if "type" in edges else None
        weight = edges["weight"].to_numpy(np.float64, na_value=np.nan) if "weight" in edges else None

        identity = [source.astype(np.int64) * len(ids) + target, *([] if types is None else [types.codes])]
        order = np.lexsort([*([] if weight is None else [-weight]), *identity[::-1]])
        first = np.ones(len(order), bool)
        first[1:] = np.any([np.diff(key[order]) != 0 for key in identity], axis=0)
        kept = order[first & (source != target)[order]]
        return cls(
            name,
            ids,
            source[kept],
            target[kept],
            undirected,
            weight=None if weight is None or np.isnan(weight[kept]).all() else weight[kept],
            type=None if types is None or types[kept].isna().all() else types[kept].remove_unused_categories(),
            profiles=profiles.sort_index(axis=1),
        )
