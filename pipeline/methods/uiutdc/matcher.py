"""UIUTDC with the learned model: an update of the last run where that will do, and otherwise a full run."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from linkctl.model.allocator import release_arrays_at_once
from linkctl.model.matching import Scores, Task
from linkctl.pipeline.blocking.cutting import Cut, cut_into_parts, most_parts
from linkctl.pipeline.blocking.plans import by_community
from linkctl.pipeline.evidence.graph import edges_only, is_large
from linkctl.pipeline.learning.checkpoint import Checkpoint
from linkctl.pipeline.learning.memory_budget import check_memory
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.methods.uiutdc.combining import combined, from_records
from linkctl.pipeline.methods.uiutdc.rounds import run_rounds
from linkctl.pipeline.methods.uiutdc.similarity import LearnedSimilarity
from linkctl.pipeline.methods.uiutdc.update import learned_state, updated
from linkctl.pipeline.prepared_task import PreparedTask, prepare_task
from linkctl.pipeline.profiles import Profiles, read_profiles
from linkctl.pipeline.renumbering import Renumbering
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import apart, in_parallel

# Without a number of rounds: this many bring the communities down to one, and more follow while they help.
OPENING_ROUNDS = 3


def uiutdc(task: Task, context: Context) -> Scores:
    # Our own threads share out the work. BLAS's would add up in an order that depends on their number.
    with threadpool_limits(1, "blas"):
        if context.checkpoints is None:
            return _full_run(task, context).scores
        pair = task.a.name, task.b.name
        earlier = context.checkpoints.get(pair)
        latest = (earlier and updated(task, earlier, context)) or _full_run(task, context)
        context.checkpoints[pair] = latest if latest.scores.validation else None
        return latest.scores


def _full_run(task: Task, context: Context) -> Checkpoint:
    options, progress = context.options, context.progress
    if not _has_more_than_profiles(task, context):
        check_memory(task)
        profiles = read_profiles(task, options)
        _describe(profiles, context)
        return Checkpoint.of(task, from_records(profiles, options), context)
    # Before Louvain, with as many parts as it may give, and again with those that it gave.
    check_memory(task, most_parts(task.a))
    rounds = options.rounds or OPENING_ROUNDS
    plan = by_community(task, context.louvain, rounds, last_count=1, epsilon=SETTINGS.community_similarity)
    orders, cut = _layout(task, context)
    check_memory(task, len(cut) if cut else 1)
    if cut:
        release_arrays_at_once()
        progress.say(f"Working in {len(cut)} parts, which the communities of {task.a.name} make")
    there, back = Renumbering.of_orders(orders)
    task, plan = there.task(task), [there.blocking(blocking) for blocking in plan]
    prepared = replace(prepare_task(task, options), has_own_evidence=bool(context.evidence), cut=cut)
    _describe(prepared.profiles, context)
    if len(prepared.guessed):
        progress.say(f"Starting also from {len(prepared.guessed):,} pairs that their profiles or things make likely")

    def run(started: PreparedTask) -> Scores:
        return run_rounds(plan, LearnedSimilarity(started, context), progress)

    if len(prepared.training_pairs) < SETTINGS.fewest_seeds and _has_edges(task):
        prepared, learned = _from_shape(prepared, run, context)
        return Checkpoint.of(task, combined(prepared, learned, options, progress), context).renumbered(back)
    similarity = LearnedSimilarity(prepared, context)
    learned = run_rounds(plan, similarity, progress)
    state = learned_state(similarity) if context.checkpoints is not None and learned.validation else None
    del similarity  # its folds take much memory
    checkpoint = replace(Checkpoint.of(task, combined(prepared, learned, options, progress), context), learned=state)
    del task, prepared, learned, state
    return checkpoint.renumbered(back)


def _from_shape(
    task: PreparedTask, run: Callable[[PreparedTask], Scores], context: Context
) -> tuple[PreparedTask, Scores]:
    """With too few pairs to learn from, look for more in the graphs. Failing that, the prior weights only rank."""
    from linkctl.pipeline.methods.uiutdc.seedless import from_structure

    found = from_structure(task, run, context.progress)
    if not isinstance(found, str):
        return found
    ranked = run(task)
    records = task.profiles.records
    causes = [records.shortfall if records else None, found, *ranked.notes]
    return task, replace(ranked, notes=[" ".join(filter(None, causes))])


def _has_edges(task: Task) -> bool:
    return all(len(network.source) for network in task.networks)


def _has_more_than_profiles(task: Task, context: Context) -> bool:
    """Whether there is evidence for the scorer to weigh that the record model has not weighed already."""
    has_things = all(network.things is not None for network in task.networks)
    return not task.is_inside and (_has_edges(task) or has_things or bool(context.evidence))


def _describe(profiles: Profiles, context: Context) -> None:
    for line in profiles.describe():
        context.progress.say(line)
    if (key := context.options.profiles.key) is not None:
        context.progress.say(f"The key {key} names {len(profiles.keyed):,} further pairs")


def _layout(task: Task, context: Context) -> tuple[list[np.ndarray], Cut | None]:
    """For large networks: an order in which each part and each community lies side by side, and the parts."""
    # The user's own evidence is made from the task, and may count on its order.
    if not is_large((task.a, task.b)) or context.options.rounds == 1 or context.evidence:
        return [np.arange(task.a.size), np.arange(task.b.size)], None
    a_levels, b_levels = context.louvain(task.a), context.louvain(task.b)
    (part,) = apart(partial(cut_into_parts, edges_only(task.a), count=most_parts(task.a)), [a_levels])
    orders = in_parallel(_by_community, [(a_levels, part), (b_levels, np.zeros(task.b.size, np.int32))])
    if not part.any():
        return orders, None
    # The finest communities are mostly a handful of accounts, so b's follow the level above.
    community = pd.factorize(b_levels[:2][-1][orders[1]])[0].astype(np.int32)
    return orders, Cut(np.r_[0, np.bincount(part).cumsum()], community)


def _by_community(job: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    levels, part = job
    return np.lexsort((*levels, part))
