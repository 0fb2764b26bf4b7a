"""A run's links and candidates. Writing them changes only what differs from the stored ones."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkctl.cypher import statement
from linkctl.cypher.layouts import MARK, mark
from linkctl.model.matching import Matches
from linkctl.model.progress import SILENT, Progress
from linkctl.store.accounts import Accounts, locate_accounts, rows_per_batch
from linkctl.store.batches import BATCH_ROWS, as_lists, batches, write_batches
from linkctl.store.database import Row, Store
from linkctl.store.registry import NetworkInfo, find_network, pair_statement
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


def read_sides(store: Store, names: Sequence[str], ids: Mapping[str, pd.Index] | None = None) -> tuple[Side, Side]:
    """Two networks in name order, or one twice. A result's relationships lead from the first to the second.

    With each network's `ids` as they were read earlier, positions keep their meaning though accounts came or went.
    """

    def side(name: str) -> Side:
        info = find_network(store, name)
        accounts = locate_accounts(store, info)
        return Side(info, accounts.at(ids[info.name]) if ids else accounts)

    sides = sorted(map(side, set(names)), key=lambda each: each.info.name)
    return sides[0], sides[-1]


def read_pairs(store: Store, sides: tuple[Side, Side], scope: Scope, keys: Sequence[str]) -> pd.DataFrame:
    """`a` and `b` as positions, and the properties in `keys`. The index is each relationship's element id."""
    cypher, parameters = _scoped("read", sides, scope)
    parameters |= {"keys": list(keys), "count_key": PROPERTY_COUNT}

    def as_frame(found: Row, asked: pd.Index) -> pd.DataFrame:
        ends = {"a": asked.to_numpy()[np.array(found["a"], np.int64)], "b": sides[1].accounts.positions(found["b"])}
        return pd.DataFrame(found["values"], pd.Index(found["link"], dtype="str"), list(keys)).assign(**ends)

    parts = [
        as_frame(found, batch.index)
        for batch in batches(sides[0].accounts.addresses(), rows=BATCH_ROWS // 4)
        if (found := store.read(cypher, **parameters | as_lists(batch))[0])["link"]
    ]
    pairs = pd.concat(parts or [as_frame(defaultdict(list), pd.RangeIndex(0))])
    return pairs.loc[pairs["b"] >= 0, ["a", "b", *keys]].sort_values(["a", "b"])


def _scoped(verb: str, sides: tuple[Side, Side], scope: Scope) -> tuple[str, Row]:
    cypher = pair_statement(f"results/{verb}", sides[0].info, sides[1].info, Type=scope.type)
    return cypher, {"key": scope.key, "value": scope.value}


def write_result(
    store: Store,
    run: RunInfo,
    matches: Matches,
    progress: Progress = SILENT,
    ids: Mapping[str, pd.Index] | None = None,
) -> RunInfo:
    """Replace this method's candidates and, if the run has links, the inferred links. Returns the finished record.

    `ids` are the accounts that the matcher saw, by network. One that has gone since gets nothing.
    """
    sides = read_sides(store, run.networks, ids)
    earlier = [each for each in list_runs(store) if (each.networks, each.method) == (run.networks, run.method)]
    candidates = _plan(store, sides, candidates_of(run.method), matches.candidates, run)
    links = _Plan(sides, INFERRED_LINKS)
    if run.links is not None:
        links = _plan(store, sides, INFERRED_LINKS, matches.links, run)

    partial = {part for each in earlier for part in each.partial}
    partial |= ({"candidates"} if candidates.size else set()) | ({"links"} if links.size > ATOMIC_LINKS else set())
    if partial:
        store.write_together([saving(dataclasses.replace(run, partial=sorted(partial)))])
    for step in candidates.statements("Writing candidates", progress):
        store.write_together([step])
    for side, community in zip(sides, matches.communities or (), strict=False):
        if not side.info.attached:
            cypher = statement("results/set_communities", network=side.info.layout)
            write_batches(store, cypher, side.accounts.addresses().assign(community=community))

    last = []
    for step in links.statements("Writing links", progress):
        if links.size > ATOMIC_LINKS:
            store.write_together([step])
        else:
            last.append(step)
    finished = dataclasses.replace(run, status="finished")
    store.write_together([*last, deleting([each for each in earlier if each.id != run.id]), saving(finished)])
    return finished


def remove_result(store: Store, run: RunInfo, progress: Progress = SILENT) -> int:
    """Remove a run with its candidates and inferred links, and return how many links those were."""
    sides, nothing = read_sides(store, run.networks), pd.DataFrame(columns=["a", "b"])
    candidates, links = (
        _plan(store, sides, scope, nothing, run) for scope in (candidates_of(run.method), INFERRED_LINKS)
    )
    store.write_together([saving(dataclasses.replace(run, status="writing", partial=["candidates", "links"]))])
    for plan in (candidates, links):
        for step in plan.statements("Removing an earlier result", progress):
            store.write_together([step])
    store.write_together([deleting([run])])
    return links.size


@dataclass(frozen=True, eq=False)
class _Plan:
    sides: tuple[Side, Side]
    scope: Scope
    constants: Row = dataclasses.field(default_factory=dict)  # properties that every relationship gets
    # By verb, in the order in which they must run. Columns other than `link`, `a` and `b` are properties.
    tables: dict[str, pd.DataFrame] = dataclasses.field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(map(len, self.tables.values()))

    def statements(self, title: str, progress: Progress) -> Iterator[tuple[str, Row]]:
        for verb, table in self.tables.items():
            cypher, parameters = _scoped(verb, self.sides, self.scope)
            for batch in batches(table, title, progress, rows_per_batch(table.shape[1])):
                columns = as_lists(batch.drop(columns=["a", "b"]))
                addresses = {"link": columns.pop("link")} if "link" in columns else {}
                for end, side in zip("ab", self.sides, strict=True):
                    addresses[f"id_{end}"] = side.accounts.ids[batch[end]].tolist()
                    if verb == "create":
                        addresses[end] = side.accounts.nodes[batch[end]].tolist()
                rows = zip(*columns.values(), strict=True)
                properties = [dict(zip(columns, row, strict=True), **self.constants) for row in rows]
                yield cypher, parameters | addresses | {"properties": properties}


def _plan(store: Store, sides: tuple[Side, Side], scope: Scope, wanted: pd.DataFrame, run: RunInfo) -> _Plan:
    wanted = wanted.astype({"a": "int64", "b": "int64"}).sort_values(["a", "b"], ignore_index=True)
    values = wanted.drop(columns=["a", "b"])
    constants: Row = {scope.key: scope.value, "method": run.method, "run": run.id}
    if networks := mark(sides[0].info.layout, sides[1].info.layout):
        constants[MARK] = networks
    stored = read_pairs(store, sides, scope, [*values, PROPERTY_COUNT])
    match = pd.MultiIndex.from_frame(wanted[["a", "b"]]).get_indexer(pd.MultiIndex.from_frame(stored[["a", "b"]]))
    staying = (match >= 0) & ~stored.duplicated(["a", "b"]).to_numpy()
    outdated = staying.copy()
    outdated[staying] = _differ(stored[staying], values.iloc[match[staying]], len(constants))
    tables = {
        "remove": stored.loc[~staying, ["a", "b"]].assign(link=stored.index[~staying]),
        "update": wanted.iloc[match[outdated]].assign(link=stored.index[outdated]),
        "create": wanted.drop(index=match[staying]),
    }
    return _Plan(sides, scope, constants, tables)


def _differ(stored: pd.DataFrame, wanted: pd.DataFrame, constants: int) -> np.ndarray:
    """Row by row. An equal relationship is left alone, so its `run` is the one that last wrote it."""
    present = wanted.notna()
    differs = stored[PROPERTY_COUNT].to_numpy() != present.sum(axis=1).to_numpy() + constants
    for key in wanted:
        has = present[key].to_numpy()
        differs[has] |= stored[key].to_numpy()[has] != wanted[key].to_numpy()[has]
    return differs
