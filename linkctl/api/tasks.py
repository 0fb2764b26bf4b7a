"""Between the store and a matcher: reading a task, and saving what was found."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from linkctl.model.errors import InputError
from linkctl.model.matching import Louvain, Matches, Pair, Task
from linkctl.model.network import Network
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.decision.closure import with_chains
from linkctl.store.database import Store
from linkctl.store.digests import digest
from linkctl.store.gds import has_gds
from linkctl.store.known import between, read_known
from linkctl.store.known_pairs import known_pairs
from linkctl.store.louvain import GdsLouvain
from linkctl.store.networks import read_network
from linkctl.store.registry import list_networks, stored_name, whole_network
from linkctl.store.results import read_stored_links, write_result
from linkctl.store.runs import RunInfo, command_for, inputs_digest, list_runs

LIBRARIES = ("linkctl", "numpy", "scipy", "scikit-learn", "numba")


def choose_pair(store: Store, pair: tuple[str, str] | None = None) -> tuple[str, str]:
    """The two networks to work on, in name order, so that no result depends on which was loaded first.

    For the duplicates inside one network, it is that name twice.
    """
    names = list(pair or list_networks(store))
    if not names:
        raise InputError("No network is loaded. Use `linkctl ingest` or `linkctl attach`.")
    if len(names) > 2:
        raise InputError(f"There are {len(names)} networks: {', '.join(names)}. Pick two with --pair A,B.")
    names = sorted(whole_network(store, name).name for name in names)
    return names[0], names[-1]


def choose_pairs(store: Store, pair: tuple[str, str] | None = None) -> list[tuple[str, str]]:
    """Every two networks, unless `pair` picks two. A network that is alone is paired with itself."""
    names = sorted(list_networks(store))
    if pair or len(names) <= 2:
        return [choose_pair(store, pair)]
    return list(combinations([whole_network(store, name).name for name in names], 2))


def with_stored_names(options: UiutdcOptions, names: Collection[str]) -> UiutdcOptions:
    """However `duplicates` was spelt and ordered, the same networks are the same options."""
    given = [options.duplicates] if isinstance(options.duplicates, str) else options.duplicates
    return replace(options, duplicates=tuple(sorted({stored_name(name, names) for name in given})))


def read_chained(store: Store) -> pd.DataFrame:
    """The known pairs, with those that follow from them through other networks."""
    return with_chains(read_known(store))


def read_task(store: Store, pair: tuple[str, str] | None = None) -> Task:
    """Seeds and confirmed pairs are the task's seeds. Inferred links are no part of it."""
    a, b = choose_pair(store, pair)
    networks = {name: read_network(store, name) for name in {a, b}}
    return build_task(networks[a], networks[b], read_chained(store))


def build_task(a: Network, b: Network, known: pd.DataFrame) -> Task:
    """With the same network twice, it is the task of finding its duplicates."""

    def positions(one: Network, other: Network) -> tuple[np.ndarray, np.ndarray]:
        """The seeds and the rejections."""
        named = between(known, one.name, other.name)
        pairs = np.column_stack([one.ids.get_indexer(named["id_a"]), other.ids.get_indexer(named["id_b"])])
        present = (pairs >= 0).all(axis=1)  # the user's own node may be left out, or deleted a moment ago
        rejected = (named["origin"] == "rejected").to_numpy()
        return pairs[present & ~rejected], pairs[present & rejected]

    if a.name == b.name:
        return Task(a, a, *positions(a, a))
    inside = (np.r_[of_a, of_b + a.size] for of_a, of_b in zip(positions(a, a), positions(b, b), strict=True))
    return Task(a, b, *positions(a, b), *inside)


def build_tasks(networks: Sequence[Network], known: pd.DataFrame) -> dict[Pair, Task]:
    """One for every two networks, or the one inside a network that is alone."""
    sides = list(combinations(networks, 2)) or [(networks[0], networks[0])]
    return {(a.name, b.name): build_task(a, b, known) for a, b in sides}


def check_written(store: Store, pair: tuple[str, str], part: str, method: str | None = None) -> None:
    """Refuse "links" or "candidates" that a run left half written."""
    for run in list_runs(store, pair):
        if part in run.partial and method in (None, run.method):
            command = command_for(run, len(list_networks(store)))
            raise InputError(
                f"A run has not finished writing its {part}. If it was interrupted, run `{command}` again."
            )


def read_inferred(store: Store, task: Task) -> pd.DataFrame:
    """Like `read_stored_links`, but it refuses half-written ones."""
    check_written(store, (task.a.name, task.b.name), "links")
    return read_stored_links(store, task)


def choose_louvain(store: Store, progress: Progress = SILENT) -> tuple[Louvain, str]:
    """GDS Louvain where the server has it, and the name of the engine."""
    if has_gds(store):
        return GdsLouvain(store), "gds"
    from linkctl.pipeline.blocking.communities import local_louvain

    progress.warn("This server cannot run the Graph Data Science library (GDS), so communities are found locally.")
    return local_louvain, "local"


def save_matches(
    store: Store,
    task: Task,
    matches: Matches,
    method: str,
    options: Any,
    progress: Progress = SILENT,
    links: bool = True,
    community_engine: str | None = None,
) -> RunInfo:
    """Store a run. `options` is a dataclass. Without `links`, the inferred links are left as they are."""
    networks, names = list_networks(store), [task.a.name, task.b.name]
    inputs = inputs_digest(networks[task.a.name], networks[task.b.name], known_pairs(store))
    run = RunInfo(
        id=digest(method, *names, inputs, repr(options), matches.candidates, matches.links),
        method=method,
        networks=names,
        inputs=inputs,
        at=datetime.now(UTC).isoformat(timespec="seconds"),
        community_engine=community_engine,
        options=asdict(options),
        versions={library: version(library) for library in LIBRARIES},
        seeds=len(task.seeds),
        links=len(matches.links) if links else None,
        candidates=len(matches.candidates),
        rounds=[asdict(each) for each in matches.rounds],
        estimate=asdict(matches.estimate) if matches.estimate else None,
        notes=list(matches.notes),
        suspect_seeds=[[task.a.ids[a], task.b.ids[b]] for a, b in matches.suspect_seeds],
        profile_columns={each.title: each.compared_as for each in matches.evidence.values() if each.compared_as},
        evidence={name: asdict(label) for name, label in matches.evidence.items()},
    )
    return write_result(store, run, matches, progress, task.ids)
