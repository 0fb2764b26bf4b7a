"""A run's links and candidates. Writing them changes only what differs from the stored ones."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkctl.cypher import Properties, statement
from linkctl.cypher.layouts import MARK, mark
from linkctl.model.matching import Matches, Task
from linkctl.model.progress import SILENT, Progress
from linkctl.store.accounts import Accounts, locate_accounts, rows_per_batch
from linkctl.store.background import overlapping
from linkctl.store.batches import BATCH_ROWS, OVERLAPPING_ROWS, Step, as_lists, batches, run_starts, write_each
from linkctl.store.checksums import Buckets, Written, packed
from linkctl.store.database import Row, Store
from linkctl.store.digests import digest
from linkctl.store.louvain import nearby_first
from linkctl.store.registry import NetworkInfo, find_network, pair_statement
from linkctl.store.runs import RunInfo, deleting, list_runs, saving

# Up to this many changes to the links are one transaction, so that a reader sees the old links or the new.
ATOMIC_LINKS = 2 * BATCH_ROWS
ALWAYS_READ = BATCH_ROWS  # so many candidates are compared one by one, which also mends any that were edited by hand
NO_PAIRS = pd.DataFrame({"a": [], "b": []}, dtype="int64")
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


def read_pairs(
    store: Store, sides: tuple[Side, Side], scope: Scope, keys: Sequence[str], among: np.ndarray | None = None
) -> pd.DataFrame:
    """`a` and `b` as positions, and the properties in `keys`. The index is each relationship's element id.

    `among` says which accounts of the first network to read the candidates of.
    """
    a, b = (side.accounts for side in sides)
    cypher, parameters = _scoped("read_links" if scope == INFERRED_LINKS else "read", sides, scope)
    parameters |= {"keys": list(keys), "count_key": PROPERTY_COUNT}

    def as_frame(found: Row, starts: np.ndarray) -> pd.DataFrame:
        values = pd.DataFrame(found["values"], pd.Index(found["link"], dtype="str"), list(keys))
        return values.assign(a=starts, b=b.positions(found["b"]))

    def read_batch(batch: pd.DataFrame) -> pd.DataFrame:
        (found,) = store.read(cypher, **parameters | as_lists(batch))
        return as_frame(found, batch.index.to_numpy()[np.array(found["a"], np.int64)])

    if scope == INFERRED_LINKS:
        parts = [as_frame(page, a.positions(page["a"])) for page in store.read(cypher, limit=BATCH_ROWS, **parameters)]
    else:
        addresses = a.addresses() if among is None else a.addresses()[among]
        parts = [*overlapping(read_batch, batches(addresses, rows=BATCH_ROWS // 8))]
    pairs = pd.concat([*filter(len, parts)] or [as_frame(defaultdict(list), np.empty(0, np.int64))])
    return pairs.loc[(pairs["a"] >= 0) & (pairs["b"] >= 0), ["a", "b", *keys]].sort_values(["a", "b"])


def read_stored_links(store: Store, task: Task) -> pd.DataFrame:
    """The inferred ones: `a` and `b` as the task's positions, and `probability`."""
    links = read_pairs(store, read_sides(store, list(task.ids), task.ids), INFERRED_LINKS, ["probability"])
    return links.astype({"probability": "float64"}).reset_index(drop=True)


def _scoped(verb: str, sides: tuple[Side, Side], scope: Scope, **gaps: object) -> Step:
    cypher = pair_statement(f"results/{verb}", sides[0].info, sides[1].info, Type=scope.type, **gaps)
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
    partial = {part for each in earlier for part in each.partial}
    links = _Plan(sides, INFERRED_LINKS)
    if run.links is not None:
        links = _plan(store, sides, INFERRED_LINKS, matches.links, run)
    last_run = earlier[0].id if len(earlier) == 1 and not partial else None
    candidates, written = _plan_candidates(store, sides, matches.candidates, links, run, last_run)

    partial |= ({"candidates"} if candidates.size else set()) | ({"links"} if links.size > ATOMIC_LINKS else set())
    if partial:
        store.write_together([saving(dataclasses.replace(run, partial=sorted(partial)))])
    candidates.write(store, "Writing candidates", progress)
    for side, community in zip(sides, matches.communities or (), strict=False):
        _write_communities(store, side, community)

    last = []
    if links.size > ATOMIC_LINKS:
        links.write(store, "Writing links", progress)
    else:
        last = [step for verb in links.tables for step in links.statements(verb)]
    finished = dataclasses.replace(run, status="finished")
    last += [deleting([each for each in earlier if each.id != run.id]), saving(finished)]
    if written:
        last.append((statement("results/keep_written"), {"run": run.id, "written": vars(written)}))
    store.write_together(last)
    return finished


def _write_communities(store: Store, side: Side, community: np.ndarray) -> None:
    if side.info.attached:
        return
    # A load forgets this digest, so the same positions are the same accounts.
    values = {"name": side.info.name, "digest": digest(pd.DataFrame({"community": community}))}
    if not store.read(statement("results/has_communities"), **values)[0]["found"]:
        store.write(statement("results/keep_communities"), name=side.info.name, digest=None)
        cypher = statement("results/set_communities", network=side.info.layout)
        table = side.accounts.addresses().assign(community=community)
        write_each(store, ([(cypher, as_lists(batch))] for batch in batches(table, rows=OVERLAPPING_ROWS)))
        store.write(statement("results/keep_communities"), **values)


def remove_result(store: Store, run: RunInfo, progress: Progress = SILENT) -> int:
    """Remove a run with its candidates and inferred links, and return how many links those were."""
    sides = read_sides(store, run.networks)
    candidates, links = (
        _plan(store, sides, scope, NO_PAIRS, run) for scope in (candidates_of(run.method), INFERRED_LINKS)
    )
    store.write_together([saving(dataclasses.replace(run, status="writing", partial=["candidates", "links"]))])
    for plan in (candidates, links):
        plan.write(store, "Removing an earlier result", progress)
    store.write_together([deleting([run])])
    return links.size


@dataclass(frozen=True, eq=False)
class _Plan:
    sides: tuple[Side, Side]
    scope: Scope
    constants: Row = dataclasses.field(default_factory=dict)  # properties that every relationship gets
    # By verb, in the order in which they must run. Columns other than `link`, `a` and `b` are properties.
    tables: dict[str, pd.DataFrame] = dataclasses.field(default_factory=dict)
    stored: pd.DataFrame = dataclasses.field(default_factory=NO_PAIRS.copy)  # `a` and `b`, before and after
    wanted: pd.DataFrame = dataclasses.field(default_factory=NO_PAIRS.copy)

    @property
    def size(self) -> int:
        return sum(map(len, self.tables.values()))

    def write(self, store: Store, title: str, progress: Progress) -> None:
        for verb in self.tables:
            write_each(store, ([step] for step in self.statements(verb, title, progress)))

    def statements(self, verb: str, title: str = "", progress: Progress = SILENT) -> Iterator[Step]:
        table, (a, b) = self.tables[verb], (side.accounts for side in self.sides)
        keys = [key for key in table if key not in ("link", "a", "b")]
        cypher, parameters = _scoped(verb, self.sides, self.scope, properties=Properties(keys, [*self.constants]))
        for batch in batches(table, title, progress, rows_per_batch(table.shape[1]), scattered=True):
            values = {"columns": [*as_lists(batch[keys]).values()], "constants": [*self.constants.values()]}
            firsts, seconds = batch["a"].to_numpy(), batch["b"].to_numpy()
            if verb == "create":
                starts, (seconds, to) = run_starts(firsts), np.unique(seconds, return_inverse=True)
                firsts = firsts[starts[:-1]]  # so the server looks each account up once
                values |= {"start": starts.tolist(), "to": to.tolist()}
                values |= {"a": a.nodes_at(firsts), "b": b.nodes_at(seconds)}
            else:
                values["link"] = batch["link"].tolist()
            yield cypher, parameters | values | {"id_a": a.ids[firsts].tolist(), "id_b": b.ids[seconds].tolist()}


def _plan_candidates(
    store: Store, sides: tuple[Side, Side], wanted: pd.DataFrame, links: _Plan, run: RunInfo, last_run: str | None
) -> tuple[_Plan, Written | None]:
    """Of a large result, only those are read that may differ from what `last_run` wrote."""
    scope = candidates_of(run.method)
    if len(wanted) <= ALWAYS_READ:
        return _plan(store, sides, scope, wanted, run), None
    (found,) = store.read(statement("results/written", network=sides[0].info.layout), run=last_run)
    buckets, total = Buckets(sides[0].accounts.ids, sides[1].accounts.ids), found.pop("candidates")
    sums = buckets.sums(wanted)

    def planned(among: np.ndarray, part: pd.DataFrame) -> tuple[_Plan, Written]:
        plan = _plan(store, sides, scope, part, run, among)
        ours = len(plan.stored) + len(wanted) - len(plan.wanted)
        return plan, Written(packed(sums + buckets.sums(links.wanted)), total - ours)

    if found["checksums"]:
        among = buckets.differing(sums + buckets.sums(links.stored), Written(**found))
        plan, written = planned(among, wanted[among[wanted["a"]]])
        if written.other_candidates == found["other_candidates"]:  # else something has changed them behind our back
            return plan, written
    return planned(np.full(len(buckets.of_account), total > 0), wanted)


def _plan(
    store: Store,
    sides: tuple[Side, Side],
    scope: Scope,
    wanted: pd.DataFrame,
    run: RunInfo,
    among: np.ndarray | None = None,
) -> _Plan:
    wanted = wanted.astype({"a": "int64", "b": "int64"})
    values = wanted.drop(columns=["a", "b"])
    constants: Row = {scope.key: scope.value, "method": run.method, "run": run.id}
    if networks := mark(sides[0].info.layout, sides[1].info.layout):
        constants[MARK] = networks
    stored = read_pairs(store, sides, scope, [*values, PROPERTY_COUNT], among)
    match = pd.Index(_pair_keys(wanted)).get_indexer(pd.Index(_pair_keys(stored)))
    staying = (match >= 0) & ~stored.duplicated(["a", "b"]).to_numpy()
    outdated = staying.copy()
    outdated[staying] = _differ(stored[staying], values.iloc[match[staying]], len(constants))
    new = np.delete(np.arange(len(wanted)), match[staying])
    tables = {
        "remove": stored.loc[~staying, ["a", "b"]].assign(link=stored.index[~staying]),
        "update": wanted.iloc[match[outdated]].assign(link=stored.index[outdated]),
        "create": wanted.take(new),
    }
    place = np.arange(len(sides[0].accounts.ids))
    if max(map(len, tables.values())) > BATCH_ROWS:
        place = np.argsort(nearby_first(store, sides[0].info.name, len(place)))
    for verb, table in tables.items():
        tables[verb] = table.take(np.argsort(place[table["a"].to_numpy(np.int64)], kind="stable"))
    return _Plan(sides, scope, constants, tables, stored[["a", "b"]], wanted[["a", "b"]])


def _pair_keys(pairs: pd.DataFrame) -> np.ndarray:
    return pairs["a"].to_numpy(np.int64) << 32 | pairs["b"].to_numpy(np.int64)


def _differ(stored: pd.DataFrame, wanted: pd.DataFrame, constants: int) -> np.ndarray:
    """Row by row. An equal relationship is left alone, so its `run` is the one that last wrote it."""
    present = wanted.notna()
    differs = stored[PROPERTY_COUNT].to_numpy() != present.sum(axis=1).to_numpy() + constants
    for key in wanted:
        has = present[key].to_numpy()
        differs[has] |= stored[key].to_numpy()[has] != wanted[key].to_numpy()[has]
    return differs
