"""What `find` keeps in the process between look-ups, and how it notices that the database has moved on."""

import time
from dataclasses import dataclass, replace

import pandas as pd

from linkctl.api.tasks import build_tasks
from linkctl.api.uiutdc import options_of
from linkctl.api.updates import kept_index
from linkctl.model.errors import InputError
from linkctl.model.matching import Pair, Task
from linkctl.model.methods import DEFAULT
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import Progress
from linkctl.pipeline import engine
from linkctl.pipeline.decision.closure import with_chains
from linkctl.pipeline.lookup.finder import Finder
from linkctl.pipeline.lookup.loaded import Loaded, Result
from linkctl.pipeline.methods.context import Context
from linkctl.store.database import Store, address
from linkctl.store.erased import all_blocklists
from linkctl.store.known import read_known
from linkctl.store.networks import read_network
from linkctl.store.registry import NetworkInfo, list_networks
from linkctl.store.results import INFERRED_LINKS, candidates_of, read_pairs, read_sides
from linkctl.store.revision import revision
from linkctl.store.runs import RunInfo, is_stale, list_runs

# While others keep writing to the database, its known pairs are read again after a second for each so many of them.
KNOWN_IN_A_SECOND = 5000
STALE = (
    "The data has changed since the last run, whose links this builds on. Run `linkctl link` to bring them up to date."
)


@dataclass(frozen=True)
class State:
    """All that an index depends on, but for the known pairs."""

    networks: dict[str, NetworkInfo]
    runs: list[RunInfo]  # those that write links
    erased: dict[str, int]

    @classmethod
    def of(cls, store: Store) -> State:
        networks = {name: info for name, info in list_networks(store).items() if info.state != "dropping"}
        runs = [run for run in list_runs(store) if run.links is not None and {*run.networks} <= {*networks}]
        return cls(networks, runs, {each.network: len(each.hashes) for each in all_blocklists(store)})


class Index:
    def __init__(self, store: Store, state: State, known: pd.DataFrame, progress: Progress) -> None:
        if not state.networks:
            raise InputError("No network is loaded. Use `linkctl ingest`.")
        self.state, self.known, self.known_at = state, known, time.monotonic()
        self.revision: frozenset[str] | None = None
        self.notes = [
            f"{name} has not finished loading, so some of its accounts may be missing."
            for name, info in state.networks.items()
            if info.state != "ready"
        ]
        pairs = known.to_numpy().tolist()
        is_current = not any(is_stale(run, state.networks, pairs) for run in state.runs)
        self.notes += [] if is_current else [STALE]
        networks = [read_network(store, name) for name in sorted(state.networks)]
        tasks, options = build_tasks(networks, with_chains(known)), _last_options(state)
        self.finder = Finder(Loaded(tasks, _results(store, tasks, state.runs, options, progress), options, is_current))


def current_index(store: Store, progress: Progress) -> Index:
    """The kept one, unless the data has changed. Only the latest database's is kept."""
    place, now = (address(store.connection), store.name), revision(store)
    index = kept_index.get(place)
    if index and now and index.revision == now:
        return index
    state = State.of(store)
    if index and state == index.state and time.monotonic() - index.known_at < len(index.known) // KNOWN_IN_A_SECOND:
        return index
    known = read_known(store)
    if not (index and state == index.state and known.equals(index.known)):
        index = None
        kept_index.clear()  # first, so that memory never holds two
        index = kept_index[place] = Index(store, state, known, progress)
    index.revision, index.known_at = now, time.monotonic()
    return index


def _last_options(state: State) -> UiutdcOptions:
    runs = [run for run in state.runs if "profiles" in run.options]
    last = options_of(max(runs, key=lambda run: run.at)) if runs else UiutdcOptions()
    duplicates = {*last.duplicates, *(run.networks[0] for run in runs if len({*run.networks}) == 1)} & {*state.networks}
    # The published similarity has no probabilities.
    options = UiutdcOptions(rounds=None) if last.paper or not runs else last
    return replace(options, duplicates=tuple(sorted(duplicates)))


def _results(
    store: Store, tasks: dict[Pair, Task], runs: list[RunInfo], options: UiutdcOptions, progress: Progress
) -> dict[Pair, Result]:
    """Those that are stored. Where one is missing, the networks are linked in memory."""
    stored = {(run.networks[0], run.networks[1]): run for run in runs if not run.options.get("paper")}
    if all(pair in stored for pair in tasks):
        ids = {name: ids for task in tasks.values() for name, ids in task.ids.items()}
        return {pair: _stored_result(store, run, ids) for pair, run in stored.items()}
    networks = {network for task in tasks.values() for network in task.networks}
    if sum(bool(len(network.source) or network.uses) for network in networks) < 2:
        return {}  # the index of profiles links tables by itself
    progress.say(
        "No run has linked these networks yet, so they are linked in memory. `linkctl link` would save that time."
    )
    return {pair: Result.of(matches) for pair, matches in engine.run(tasks, DEFAULT, Context(options)).items()}


def _stored_result(store: Store, run: RunInfo, ids: dict[str, pd.Index]) -> Result:
    sides = read_sides(store, run.networks, ids)
    links = read_pairs(store, sides, INFERRED_LINKS, ["probability"]).astype({"probability": "float64"})
    candidates = read_pairs(store, sides, candidates_of(run.method), ["score"]).astype({"score": "float64"})
    return Result.of_tables(links.reset_index(drop=True), candidates.reset_index(drop=True), run.estimate is not None)
