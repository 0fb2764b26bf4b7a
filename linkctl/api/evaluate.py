"""Measure methods on known pairs that they do not see."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkctl.api.frames import read_frames
from linkctl.api.tasks import build_tasks, choose_louvain, choose_pairs, read_task, with_stored_names
from linkctl.api.workspace import Workspace
from linkctl.loaders.groups import open_accounts, positions, read_groups, rereadable
from linkctl.loaders.networks import NetworkSource
from linkctl.loaders.options import DETECT
from linkctl.loaders.report import show_all
from linkctl.loaders.seeds import read_seeds
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.things import ThingsSource
from linkctl.model.errors import InputError
from linkctl.model.matching import Task
from linkctl.model.methods import DEFAULT, Method, method_named
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.model.trials import DEPTH, EVALUATED_METHODS, REPEATS, SEED_SHARE
from linkctl.pipeline.evaluation.group_trials import (
    GroupSplit,
    GroupTrial,
    Tasks,
    draw_people,
    has_duplicates,
    networks_of,
    run_group_trials,
)
from linkctl.pipeline.evaluation.people import TruePeople
from linkctl.pipeline.evaluation.trials import Split, Trial, draw_splits, run_trials, summarise
from linkctl.pipeline.methods.context import Context, EvidenceMaker
from linkctl.store.registry import list_networks

DEFAULT_OPTIONS = UiutdcOptions(rounds=None, top=DEPTH)  # the rounds of `link`


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`pool_a` and `pool_b` count the accounts that compete in each network: all that are not seeds.

    Where whole people are scored, the measures are `pairwise_…` and `b3_…`, and `seeds` and `held_out` count people.
    """

    networks: tuple[str, ...]
    threshold: float
    summary: pd.DataFrame  # a row per method and seed count: means, with standard deviations as `…_sd`
    trials: pd.DataFrame  # a row per run

    @classmethod
    def of(cls, tasks: Tasks, threshold: float, trials: Sequence[Trial | GroupTrial]) -> Evaluation:
        rows = pd.DataFrame([trial.row() for trial in trials])
        return cls(tuple(each.name for each in networks_of(tasks)), threshold, summarise(rows), rows)


def evaluate(
    truth: TableSource | None = None,
    methods: Sequence[str | Method] | None = None,
    seeds: Sequence[float] = (),
    repeats: int = REPEATS,
    options: UiutdcOptions = DEFAULT_OPTIONS,
    pair: tuple[str, str] | None = None,
    *,
    networks: Mapping[str, NetworkSource] | None = None,
    accounts: Mapping[str, TableSource] | None = None,
    things: Mapping[str, ThingsSource] | None = None,
    known: TableSource | None = None,
    evidence: Sequence[EvidenceMaker] = (),
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> Evaluation:
    """Run each method with some known pairs hidden, and score it on those. Nothing is written to the database.

    With `truth` (a file or frame of pairs) alone, each method runs once on the stored seeds. `seeds` draws that many
    from all known pairs instead, `repeats` times: a share if below 1, else a count. With neither, a fifth of the
    stored seeds is hidden. Each method takes what it uses of `options`, and ranks as deep as `options.top`.

    A truth with the columns network, id and person, or with pairs that repeat an account, scores whole people. So
    does any truth for one network, or with `options.duplicates`. The default `methods` are those that suit the data.

    With `networks`, `accounts` or `things`, as `link_frames` takes them, no database is used: `known` is the seeds.
    A method may be your own `Method`, and `evidence` lists your own kinds for the default method.
    """
    chosen, context = check_request(methods, repeats), Context(evidence=evidence)
    with ExitStack() as stack:
        if networks or accounts or things:
            read, pairs = read_frames(
                networks or {},
                known,
                accounts or {},
                False,
                DETECT,
                progress,
                things=things,
                duplicates=options.duplicates,
            )
            options = with_stored_names(options, [network.name for network in read])
            read = [network for network in read if network.name in (pair or [network.name])]
            if len(read) < len(set(pair or ())):
                raise InputError("`pair` must name two of the networks that are given.")
            tasks = build_tasks(read, pairs)
        else:
            store = stack.enter_context((workspace or Workspace()).used_store(progress))
            options = with_stored_names(options, list_networks(store))
            tasks = {each: read_task(store, each) for each in choose_pairs(store, pair)}
            context = replace(context, louvain=choose_louvain(store, progress)[0])
        context = replace(context, options=options)
        truth, people = read_truth(tasks, truth, options.duplicates, progress)
        if people or has_duplicates(tasks, options.duplicates):
            groups = [GroupSplit(tasks, people)]
            if seeds or not people:
                groups = draw_people(tasks, people, seeds or [SEED_SHARE], repeats, options.duplicates)
            # Whole people are scored by the links alone, so deep lists of candidates would be wasted.
            context = replace(context, options=replace(options, top=min(options.top, UiutdcOptions.top)))
            return Evaluation.of(
                tasks, options.threshold, run_group_trials(groups, chosen or [DEFAULT], context, progress)
            )
        task, *others = tasks.values()
        if others:
            raise InputError(
                f"There are {len(networks_of(tasks))} networks. Pick two with --pair A,B, "
                "or give a truth with the columns network,id,person."
            )
        splits = choose_splits(task, truth, seeds, repeats, progress)
        trials = run_trials(task, splits, chosen or suited(EVALUATED_METHODS, task, splits), context, progress)
    return Evaluation.of(tasks, options.threshold, trials)


def suited(names: Sequence[str], task: Task, splits: Sequence[Split]) -> list[Method]:
    """Only the default method can do without edges or without seeds."""
    has_both = all(len(each.source) for each in task.networks) and any(len(split.seeds) for split in splits)
    return [method for method in map(method_named, names) if has_both or method is DEFAULT]


def read_truth(
    tasks: Tasks, source: TableSource | None, duplicates: Sequence[str], progress: Progress
) -> tuple[TableSource | None, TruePeople | None]:
    """The truth as its people, or else as a source of one-to-one pairs for `choose_splits`."""
    if source is None:
        return None, None
    ids, needed = {each.name: each.ids for each in networks_of(tasks)}, has_duplicates(tasks, duplicates)
    table = open_accounts(source := rereadable(source, ids), "the truth", ids)
    groups, origin = read_groups(table, ids), table.report.origin
    if groups is None and needed:
        raise InputError(
            f"{origin}: needs the columns network,id,person, or two columns of ids such as "
            f"{show_all(next(iter(ids.values()))[:2])}."
        )
    if groups is None or (groups.is_one_to_one and not needed):
        return source, None
    found = positions(groups, ids, origin)
    for left_out in table.report.left_out:
        progress.warn(f"{origin}: left out {left_out}")
    if len(unknown := groups.accounts.loc[found < 0, "id"]):
        progress.warn(
            f"{origin}: counted as never linked the accounts that are not loaded, "
            f"{len(unknown):,} in all, such as {show_all(unknown[:3])}"
        )
    person = groups.accounts["person"].to_numpy()
    return None, TruePeople.of(person, found, sum(map(len, ids.values())), groups.from_pairs)


def check_request(methods: Sequence[str | Method] | None, repeats: int) -> list[Method]:
    """Empty where the choice of methods is left to the data."""
    if methods is not None and not methods:
        raise InputError(f"--methods needs at least one name, as in {','.join(EVALUATED_METHODS)}.")
    if repeats < 1:
        raise InputError(f"--repeats must be 1 or more, not {repeats}.")
    return list({method.name: method for method in map(method_named, methods or ())}.values())


def choose_splits(
    task: Task, truth: TableSource | None, amounts: Sequence[float], repeats: int, progress: Progress
) -> list[Split]:
    if truth is None:
        return draw_splits(task.seeds, amounts or [SEED_SHARE], repeats)
    pairs = _read_pairs(task, truth, progress)
    loaded = (pairs < [task.a.size, task.b.size]).all(axis=1)
    held_out, unloaded = pairs[loaded], pairs[~loaded]
    if amounts:
        splits = draw_splits(np.concatenate([task.seeds, held_out]), amounts, repeats)
        return [replace(split, unloaded=unloaded) for split in splits]
    if not len(held_out):
        raise InputError(
            "The truth has no pair of loaded accounts that is not a seed already, "
            "so nothing is left to find. Leave out --truth, or add --seeds 0.5, to hide some of the seeds."
        )
    return [Split(task.seeds, held_out, unloaded=unloaded)]


def _read_pairs(task: Task, source: TableSource, progress: Progress) -> np.ndarray:
    """Its pairs with no seed's account. An account that is not loaded gets a position past its network's end."""
    sides = task.a, task.b
    people, report = read_seeds(source, {side.name: side.ids for side in sides}, keep_unknown=True)
    ids = [side.ids.append(pd.Index(people[side.name]).difference(side.ids)) for side in sides]
    pairs = np.column_stack([each.get_indexer(people[side.name]) for side, each in zip(sides, ids, strict=True)])
    for left_out in report.left_out:
        progress.warn(f"{report.origin}: left out {left_out}")
    free = ~(np.isin(pairs[:, 0], task.seeds[:, 0]) | np.isin(pairs[:, 1], task.seeds[:, 1]))
    contradicting = set(map(tuple, pairs[~free])) - set(map(tuple, task.seeds))
    if contradicting:
        a, b = min(contradicting)
        progress.warn(
            f"{report.origin}: left out the pairs that contradict a stored seed, {len(contradicting):,} in all, "
            f"such as {task.a.name}:{ids[0][a]} = {task.b.name}:{ids[1][b]}"
        )
    for side, each, accounts in zip(sides, ids, pairs[free].T, strict=True):
        if len(unknown := each[accounts[accounts >= side.size]]):
            progress.warn(
                f"{report.origin}: counted as misses the pairs naming an account that {side.name} lacks, "
                f"{len(unknown):,} in all, such as {show_all(unknown[:3])}"
            )
    return pairs[free]
