"""The one way to run a method: settle the options, score, join the networks, and decide."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

import pandas as pd

from linkctl.model.errors import InputError
from linkctl.model.matching import Matches, Pair, Scores, Task, Validation
from linkctl.model.methods import Method, linking_method
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT
from linkctl.pipeline.decision.assignment import open_pairs, scored_pairs
from linkctl.pipeline.decision.links import decide, ranked
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.multi_network.linking import score_networks, without_conflicts


def run(tasks: dict[Pair, Task], method: Method, context: Context) -> dict[Pair, Matches]:
    """`tasks` has a task for every two networks, or the one inside a single network.

    The result has, besides, the pair (name, name) for each network that may have duplicates.
    """
    context = replace(context, options=method.settle(context.options), louvain=cache(context.louvain))
    options, networks = context.options, [each.name for task in tasks.values() for each in task.networks]
    if unknown := [name for name in options.duplicates if name not in networks]:
        raise InputError(f"--duplicates names {unknown[0]}, which is not among {', '.join(dict.fromkeys(networks))}.")
    single = [a for a, b in tasks if a == b and tasks[a, b].is_inside]
    method.check_duplicates(single)
    scores = _score(tasks, method, context)
    if not (single or options.duplicates or any(len(task.seeds_inside) for task in tasks.values())):
        found = {pair: decide(tasks[pair], scores[pair], options) for pair in tasks}
        return without_conflicts(tasks, found) if len(tasks) > 1 and method.writes_links else found
    from linkctl.pipeline.decision.clustering import grouped_links

    tasks = with_insides(tasks, options.duplicates)
    for pair, each in list(scores.items()):
        for side, pairs in each.inside.items():
            scores.setdefault((pair[side],) * 2, Scores(pairs, Validation(), evidence=each.evidence))
    links = grouped_links(tasks, scores, options.threshold, [*single, *options.duplicates])
    return {
        pair: decide(tasks[pair], scores[pair], options, links[pair] if method.probabilities else None)
        for pair in tasks
    }


def with_insides(tasks: dict[Pair, Task], names: Collection[str]) -> dict[Pair, Task]:
    """With the task inside each of these networks."""
    sides = [(each.name, task, n) for task in tasks.values() for n, each in enumerate(task.networks)]
    return tasks | {(name, name): task.inside(n) for name, task, n in sides if name in names}


def match(task: Task, options: UiutdcOptions, method: Method | None = None, context: Context | None = None) -> Matches:
    """`run`, for two networks. Without a `method`, it is the one that `link` takes for these options."""
    pair, method = (task.a.name, task.b.name), method or linking_method(options)
    return run({pair: task}, method, replace(context or Context(), options=options))[pair]


def _score(tasks: dict[Pair, Task], method: Method, context: Context) -> dict[Pair, Scores]:
    if method.joint:
        results = zip(tasks.items(), method.score(list(tasks.values()), context), strict=True)
        return {pair: _checked(task, method, result) for (pair, task), result in results}
    if len(tasks) == 1:
        return {pair: _checked(task, method, method.score(task, context)) for pair, task in tasks.items()}
    from linkctl.pipeline.multi_network.options import check_options, fitting

    check_options(
        list(dict.fromkeys(each for task in tasks.values() for each in (task.a, task.b))), context.options.profiles
    )

    def score_one(task: Task) -> Scores:
        options = replace(context.options, profiles=fitting(task.networks, context.options.profiles))
        return _checked(task, method, method.score(task, replace(context, options=options, progress=SILENT)))

    return score_networks(tasks, score_one, method.probabilities, context)


def _checked(task: Task, method: Method, result: Scores | pd.DataFrame) -> Scores:
    """A method of the user's own may return a plain frame."""
    if isinstance(result, Scores):
        return result
    if not (isinstance(result, pd.DataFrame) and {"a", "b", "score"} <= set(result)):
        raise InputError(f"The method {method.name} must return a frame with the columns a, b and score.")
    if not (result["a"].isin(range(task.a.size)).all() and result["b"].isin(range(task.b.size)).all()):
        raise InputError(f"The method {method.name} must give a and b as positions in task.a.ids and task.b.ids.")
    pairs = scored_pairs(*(result[column].to_numpy() for column in ("a", "b", "score")))
    pairs = open_pairs(pairs.dropna().drop_duplicates(["a", "b"]), task)
    if not method.probabilities:
        return ranked(pairs)
    if not pairs["score"].between(0, 1).all():
        raise InputError(f"The method {method.name} claims probabilities, so its scores must lie between 0 and 1.")
    return Scores(pairs, Validation())
