"""Run a method on stored networks, and store what it finds. Every verb that writes a result comes through here."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from linkctl.api.tables import Ids, candidates_table, links_table, named_pairs, with_own_ids
from linkctl.api.tasks import build_task, choose_louvain, read_chained, read_inferred, save_matches, with_stored_names
from linkctl.api.updates import Models, link_changes
from linkctl.model.allocator import release_memory
from linkctl.model.duplicates import check_second_columns
from linkctl.model.flags import as_flags, differences
from linkctl.model.matching import Estimate, Louvain, Matches, Pair, Round, Task
from linkctl.model.methods import Method
from linkctl.model.network import Network
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.methods.context import Context
from linkctl.store import history
from linkctl.store.background import in_background
from linkctl.store.browser import browser_url
from linkctl.store.database import Store
from linkctl.store.identities import read_memberships_ahead
from linkctl.store.known import between
from linkctl.store.known_pairs import known_pairs
from linkctl.store.louvain import GdsLouvain
from linkctl.store.networks import read_network
from linkctl.store.registry import NetworkInfo, list_networks
from linkctl.store.results import read_stored_links, remove_result
from linkctl.store.runs import RunInfo, list_runs

CONFIDENT = 0.9  # the least probability of an inferred link that another method may start from


@dataclass(frozen=True, eq=False)
class LinkResult:
    """Each table has one column per network, named after it. Inside one network, they are NAME and NAME_duplicate."""

    networks: tuple[str, str]  # in name order, which is also the order of `estimate.overlap`
    links: pd.DataFrame  # with `probability` and `origin`; the known pairs are among them
    suspect_seeds: pd.DataFrame
    rounds: list[Round]
    estimate: Estimate | None
    notes: list[str]
    run: RunInfo | None = None  # None where no database was used
    browser_url: str | None = None
    changes: pd.DataFrame | None = None  # as in `Linked`
    inferred_anchors: int = 0  # how many inferred links the method started from
    inside: list[LinkResult] = field(default_factory=list)  # from `uiutdc`: the duplicates in these two networks
    # Naming millions of candidates takes time and memory, so it waits until they are asked for.
    _name_candidates: Callable[[], tuple[pd.DataFrame, pd.DataFrame]] = field(kw_only=True, repr=False)

    @cached_property
    def _candidates_and_reasons(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self._name_candidates()

    @property
    def candidates(self) -> pd.DataFrame:
        """With `score`."""
        return self._candidates_and_reasons[0]

    @property
    def reasons(self) -> pd.DataFrame:
        """For each candidate, the log odds that each kind of evidence added."""
        return self._candidates_and_reasons[1]

    @property
    def is_inside(self) -> bool:
        return self.networks[0] == self.networks[1]


def run_stored(
    store: Store,
    pairs: Sequence[Pair],
    method: Method,
    options: UiutdcOptions,
    progress: Progress = SILENT,
    *,
    models: Models | None = None,
    from_inferred: bool = False,
    recorded: Any = None,
) -> list[LinkResult]:
    """`models` lets it update the last run. `recorded` is a dataclass of options to store in place of the engine's."""
    assert method.command
    names, loaded = sorted({*sum(pairs, ())}), list_networks(store)
    options = with_stored_names(method.settle(options), loaded)
    # A loaded network that is not among these pairs keeps whatever duplicates it has.
    options = replace(options, duplicates=tuple(n for n in options.duplicates if n in names or n not in loaded))
    duplicates = names if len(names) == 1 else options.duplicates
    check_second_columns(duplicates, loaded)
    _say_changed_options(store, pairs, method.command, recorded or options, progress)
    has_rounds = "rounds" in method.uses and len(names) > 1
    louvain, community_engine = choose_louvain(store, progress) if has_rounds else (Context.louvain, None)
    may_update = bool(models and models.exist)
    with _reading(store, names, louvain if options.rounds != 1 and not may_update else None) as reading:
        from linkctl.pipeline import engine  # only now, so that the server is at work meanwhile

        import_module("linkctl.pipeline.kernels")
        known, networks = read_chained(store), {name: network.result() for name, network in reading.items()}
        tasks = {(a, b): build_task(networks[a], networks[b], known) for a, b in pairs}
        release_memory()
        if may_update:
            read_memberships_ahead(store)
        inferred = {task: _confident(store, task) for task in tasks.values() if from_inferred}
        found = engine.run(tasks, method, Context(options, louvain, progress, checkpoints=models, inferred=inferred))
    release_memory()
    tasks, results, url = engine.with_insides(tasks, duplicates), [], browser_url(store)
    for pair, matches in found.items():
        task, links = tasks[pair], matches.links if method.writes_links else None
        stored = None if links is None else _stored_links(store, task)
        changes = link_changes(task, stored, links) if models and stored is not None else None
        with _recording_run(store, task, method.command, stored, links):
            run = save_matches(
                store, task, matches, method.command, recorded or options, progress, links is not None, community_engine
            )
        result, anchors = describe(task, matches, known, duplicates, list_networks(store)), len(inferred.get(task, ()))
        results.append(replace(result, run=run, browser_url=url, changes=changes, inferred_anchors=anchors))
    if method.writes_links:
        removed = _remove_duplicates(store, [name for name in names if name not in duplicates], progress)
        results[0] = replace(results[0], notes=[*results[0].notes, *removed])
    if models:
        models.save(progress)
    return results


def _say_changed_options(store: Store, pairs: Sequence[Pair], command: str, options: Any, progress: Progress) -> None:
    """No option is remembered, so one that was forgotten would otherwise change the result unnoticed."""
    runs = [run for run in list_runs(store) if run.method == command and tuple(run.networks) in pairs]
    if runs and (
        changed := differences(as_flags(max(runs, key=lambda run: run.at).options), as_flags(asdict(options)))
    ):
        progress.say(f"The options differ from the last run's: {'; '.join(changed)}.")


def _stored_links(store: Store, task: Task) -> pd.DataFrame | None:
    """None before the first run."""
    pair = task.a.name, task.b.name
    if any(run.links is not None for run in list_runs(store, pair)):
        return read_stored_links(store, task)
    return None


@contextmanager
def _recording_run(
    store: Store, task: Task, command: str, stored: pd.DataFrame | None, links: pd.DataFrame | None
) -> Iterator[None]:
    """Enter the run in the history, with how its inferred `links` differ from the `stored` ones."""
    pair = task.a.name, task.b.name
    if links is None:
        with history.recording(store, history.Cause(command, run_on=pair)):
            yield
        return
    known = known_pairs(store)
    before = history.with_known(known, task.ids, links[:0] if stored is None else stored)
    cause = history.begin(store, history.Cause(command, networks=[pair], run_on=pair), before)
    yield
    history.finish(store, cause, before, history.with_known(known, task.ids, links))


def _remove_duplicates(store: Store, names: Sequence[str], progress: Progress) -> list[str]:
    """Remove what an earlier run inferred inside these networks, and say so."""
    notes = []
    for name in names:
        for run in list_runs(store, (name, name)):
            with history.recording(store, history.Cause(run.method, networks=[run.networks])):
                removed = remove_result(store, run, progress)
            notes.append(
                f"Without --duplicates {name}, the links inferred earlier inside {name} were removed: "
                f"{removed:,}. Add that option to group its duplicates again."
            )
    return notes


@contextmanager
def _reading(store: Store, names: Sequence[str], louvain: Louvain | None) -> Iterator[dict[str, Future[Network]]]:
    """The server reads the networks, and finds their communities with `louvain`, in the background."""
    ahead = louvain if isinstance(louvain, GdsLouvain) else None

    def read(name: str) -> Network:
        network = read_network(store, name)
        if ahead:
            ahead.start(network)
        return network

    reading = {name: in_background(read, name) for name in names}
    with ahead.tidied() if ahead else nullcontext():
        yield reading


def _confident(store: Store, task: Task) -> np.ndarray:
    links = read_inferred(store, task)
    return links.loc[links["probability"] >= CONFIDENT, ["a", "b"]].to_numpy(np.int64)


def known_inside(known: pd.DataFrame, results: Sequence[LinkResult]) -> list[LinkResult]:
    """The known duplicates of those networks among the results' that were not searched for more."""
    names = {name for each in results for name in each.networks} - {r.networks[0] for r in results if r.is_inside}
    nothing, found = pd.DataFrame(columns=["a", "b", "probability", "score"]), []
    for name in sorted(names):
        ids = {name: pd.Index([], "str")}
        if len(links := links_table(ids, nothing, between(known, name, name))):
            suspects, naming = named_pairs(ids, nothing, []), partial(_named_candidates, ids, nothing, {}, {})
            found.append(LinkResult((name, name), links, suspects, [], None, [], _name_candidates=naming))
    return found


def describe(
    task: Task,
    matches: Matches,
    known: pd.DataFrame,
    duplicates: Collection[str] = (),
    stored: Mapping[str, NetworkInfo] | None = None,
) -> LinkResult:
    ids, networks = task.ids, (task.a.name, task.b.name)
    titles = {f"evidence_{name}": label.title for name, label in matches.evidence.items()}
    titles = {column: title for column, title in titles.items() if column in matches.candidates}
    links = links_table(ids, matches.links, between(known, *networks), duplicates=duplicates)
    return LinkResult(
        networks=networks,
        links=with_own_ids(links, stored or {}),
        suspect_seeds=named_pairs(ids, pd.DataFrame(matches.suspect_seeds, columns=["a", "b"]), []),
        rounds=matches.rounds,
        estimate=matches.estimate,
        notes=matches.notes,
        _name_candidates=partial(_named_candidates, ids, matches.candidates, titles, stored or {}),
    )


def _named_candidates(
    ids: Ids, candidates: pd.DataFrame, titles: dict[str, str], stored: Mapping[str, NetworkInfo]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    table = candidates_table(ids, candidates, list(titles))
    return with_own_ids(table.drop(columns=list(titles)), stored), table[list(titles)].rename(columns=titles)
