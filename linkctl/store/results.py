"""A run's links and candidates. Writing them changes only what differs from the stored ones."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkctl.cypher import statement
from linkctl.model.matching import Matches
from linkctl.model.progress import SILENT, Progress
from linkctl.store.accounts import Accounts, read_accounts, rows_per_batch
from linkctl.store.batches import BATCH_ROWS, as_lists, batches, write_batches
from linkctl.store.database import Row, Store
from linkctl.store.registry import NetworkInfo, find_network
from linkctl.store.runs import RunInfo, deleting, list_runs, saving

# Up to this many changes to the links are one transaction, so that a reader sees the old links or the new.
ATOMIC_LINKS = 2 * BATCH_ROWS
PROPERTY_COUNT = "linkctl_property_count"  # as a key to read: how many properties a relationship has


@dataclass(frozen=True)
class Scope:
    """The relationships that one run replaces: those of this type whose `key` has this value."""

    type: str
    key: str
    value: str


INFERRED_LINKS = Scope("SAME_AS", "origin", "inferred")


def candidates_of(method: str) -> Scope:
    return Scope("CANDIDATE", "method", method)


@dataclass(frozen=True, eq=False)
class Side:
    info: NetworkInfo
    accounts: Accounts


def read_sides(store: Store, names: Sequence[str]) -> tuple[Side, Side]:
    """Two networks in name order. A result's relationships lead from the first to the second."""
    a, b = (find_network(store, name) for name in sorted(names))
    return Side(a, read_accounts(store, a)), Side(b, read_accounts(store, b))


def read_pairs(store: Store, sides: tuple[Side, Side], scope: Scope, keys: Sequence[str]) -> pd.DataFrame:
    """`a` and `b` as positions, and the properties in `keys`. The index is each relationship's number."""
    a, b = sides
    cypher = statement("results/read", Type=scope.type, B=b.info.label)
    parameters = {"key": scope.key, "value": scope.value, "keys": list(keys), "count_key": PROPERTY_COUNT}

    def as_frame(found: Row) -> pd.DataFrame:
        ends = {end: np.array(found[end], np.int64) for end in "ab"}
        return pd.DataFrame(found["values"], pd.Index(found["link"], dtype="int64"), list(keys)).assign(**ends)

    nodes = batches(pd.DataFrame({"node": np.sort(a.accounts.nodes)}), rows=BATCH_ROWS // 4)
    answers = (store.read(cypher, **parameters | as_lists(batch))[0] for batch in nodes)
    pairs = pd.concat([as_frame(found) for found in answers if found["link"]] or [as_frame(defaultdict(list))])
    pairs = pairs.assign(a=a.accounts.positions(pairs["a"]), b=b.accounts.positions(pairs["b"]))
    return pairs.loc[pairs["b"] >= 0, ["a", "b", *keys]].sort_values(["a", "b"])


def write_result(store: Store, run: RunInfo, matches: Matches, progress: Progress = SILENT) -> RunInfo:
    """Replace this method's candidates and, if the run has links, the inferred links. Returns the finished record."""
    sides = read_sides(store, run.networks)
    earlier = [each for each in list_runs(store) if (each.networks, each.method) == (run.networks, run.method)]
    candidates = _plan(store, sides, candidates_of(run.method), matches.candidates, run)
    links = _Plan(INFERRED_LINKS) if run.links is None else _plan(store, sides, INFERRED_LINKS, matches.links, run)

    partial = {part for each in earlier for part in each.partial}
    partial |= ({"candidates"} if candidates.size else set()) | ({"links"} if links.size > ATOMIC_LINKS else set())
    if partial:
        store.write_together([saving(dataclasses.replace(run, partial=sorted(partial)))])
    for step in candidates.statements("Writing candidates", progress):
        store.write_together([step])
    for side, community in zip(sides, matches.communities or (), strict=False):
        table = pd.DataFrame({"node": side.accounts.nodes, "community": community})
        write_batches(store, statement("results/set_communities"), table)

    last = []
    for step in links.statements("Writing links", progress):
        if links.size > ATOMIC_LINKS:
            store.write_together([step])
        else:
            last.append(step)
    finished = dataclasses.replace(run, status="finished")
    store.write_together([*last, deleting([each for each in earlier if each.id != run.id]), saving(finished)])
    return finished


@dataclass(frozen=True, eq=False)
class _Plan:
    scope: Scope
    constants: Row = dataclasses.field(default_factory=dict)  # properties that every relationship gets
    # By verb, in the order in which they must run. `link`, `a` and `b` are addresses; other columns are properties.
    tables: dict[str, pd.DataFrame] = dataclasses.field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(map(len, self.tables.values()))

    def statements(self, title: str, progress: Progress) -> Iterator[tuple[str, Row]]:
        for verb, table in self.tables.items():
            cypher = statement(f"results/{verb}", Type=self.scope.type)
            for batch in batches(table, title, progress, rows_per_batch(table.shape[1])):
                columns = as_lists(batch)
                addresses = {name: columns.pop(name) for name in ("link", "a", "b") if name in columns}
                rows = zip(*columns.values(), strict=True)
                properties = [dict(zip(columns, row, strict=True), **self.constants) for row in rows]
                yield cypher, addresses | {"properties": properties}


def _plan(store: Store, sides: tuple[Side, Side], scope: Scope, wanted: pd.DataFrame, run: RunInfo) -> _Plan:
    wanted = wanted.astype({"a": "int64", "b": "int64"}).sort_values(["a", "b"], ignore_index=True)
    values = wanted.drop(columns=["a", "b"])
    constants = {scope.key: scope.value, "method": run.method, "run": run.id}
    stored = read_pairs(store, sides, scope, [*values, PROPERTY_COUNT])
    match = pd.MultiIndex.from_frame(wanted[["a", "b"]]).get_indexer(pd.MultiIndex.from_frame(stored[["a", "b"]]))
    staying = (match >= 0) & ~stored.duplicated(["a", "b"]).to_numpy()
    outdated = staying.copy()
    outdated[staying] = _differ(stored[staying], values.iloc[match[staying]], len(constants))
    new = wanted.drop(index=match[staying])
    tables = {
        "delete": pd.DataFrame({"link": stored.index[~staying]}),
        "update": values.iloc[match[outdated]].assign(link=stored.index[outdated]),
        "create": new.assign(a=sides[0].accounts.nodes[new["a"]], b=sides[1].accounts.nodes[new["b"]]),
    }
    return _Plan(scope, constants, tables)


def _differ(stored: pd.DataFrame, wanted: pd.DataFrame, constants: int) -> np.ndarray:
    """Row by row. An equal relationship is left alone, so its `run` is the one that last wrote it."""
    present = wanted.notna()
    differs = stored[PROPERTY_COUNT].to_numpy() != present.sum(axis=1).to_numpy() + constants
    for key in wanted:
        has = present[key].to_numpy()
        differs[has] |= stored[key].to_numpy()[has] != wanted[key].to_numpy()[has]
    return differs
