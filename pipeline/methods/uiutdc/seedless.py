"""Link two graphs that have too few known pairs to learn from, by starting from their shape."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from linkctl.model.matching import Scores, Validation
from linkctl.model.progress import Progress
from linkctl.pipeline.decision.assignment import links_above
from linkctl.pipeline.evidence.graph import direction_matters, is_large
from linkctl.pipeline.prepared_task import PreparedTask
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.starts.structure.refining import refined
from linkctl.pipeline.starts.structure.search import find_start
from linkctl.pipeline.starts.structure.settings import STRUCTURE
from linkctl.pipeline.starts.structure.symmetry import colours, evened_out, is_unique

EDGE_EVIDENCE = "neighbours", "circle", "shape"
WHAT_HELPS = "Known pairs would help, above all of well-connected accounts, and so would a shared profile column."
TOO_ALIKE = f"Too few accounts can be told apart by their edges alone to find a start in the graphs. {WHAT_HELPS}"
NO_START = (
    "The shape of the graphs gives no start: no way to align them is clearly better than the next. "
    f"The networks may be unrelated, or share too few of their edges. {WHAT_HELPS}"
)


def from_structure(
    task: PreparedTask, run: Callable[[PreparedTask], Scores], progress: Progress
) -> tuple[PreparedTask, Scores] | str:
    """The scores and the task that was `run` for them, or a message that says why there is no start."""
    unique = [is_unique(colour) for colour in _colours(task, directed=True)]
    if min(each.sum() for each in unique) <= SETTINGS.fewest_seeds:
        return TOO_ALIKE
    if (start := find_start(task, progress)) is None:
        return NO_START
    if start.seeds_against:
        return (
            f"The shape of the graphs points to other partners for {start.seeds_against} of the known pairs, so it is "
            f"not used. Check those pairs. {WHAT_HELPS}"
        )
    pairs = start.pairs[unique[0][start.pairs[:, 0]] & unique[1][start.pairs[:, 1]]]
    if len(pairs) + len(task.seeds) < SETTINGS.fewest_seeds:
        return TOO_ALIKE
    progress.say(
        f"Found a start in the shape of the graphs: {len(pairs):,} pairs, "
        f"{start.times_decoy:.1f} times as strong as the best other alignment"
    )
    return _learn(replace(task, guessed=_sample(pairs, STRUCTURE.first_share, 0)), run, progress)


def _learn(
    task: PreparedTask, run: Callable[[PreparedTask], Scores], progress: Progress
) -> tuple[PreparedTask, Scores] | str:
    """Each further run learns from the one before, until it finds no more. The last two such runs are averaged."""
    scores = run(task)
    if not (validation := scores.validation):
        return NO_START
    further: list[pd.DataFrame] = []
    reliability = 1.0  # the share of the last run's training pairs that should be right
    for draw in range(1 if is_large((task.a, task.b)) else STRUCTURE.most_further_runs):
        if len(choices := _choices(scores)) < 2 * SETTINGS.fewest_seeds or _settled(further, reliability):
            break
        progress.say("Learning again, from a fair sample of the pairs found")
        again = replace(task, guessed=_sample(choices[["a", "b"]].to_numpy(), STRUCTURE.further_share, draw + 1))
        latest = run(again)
        if latest.validation:
            task, scores, validation, reliability = again, latest, latest.validation, choices["probability"].mean()
            further.append(scores.pairs)
    score = scores.pairs["score"]
    if len(further) > 1:
        # What only one run believes rests on the pairs that it was given.
        score = (score + scores.pairs[["a", "b"]].merge(further[-2], how="left")["score"].fillna(0).to_numpy()) / 2
    # A wrong guess that is made again passes for a right one, so the odds are discounted.
    scores = replace(scores, pairs=scores.pairs.assign(score=reliability * score / (1 - score + reliability * score)))
    # Guessed pairs were chosen to agree, so finding them again says nothing about the precision.
    return task, replace(_checked(task, scores, reliability), validation=Validation(people=validation.people))


def _settled(runs: list[pd.DataFrame], reliability: float) -> bool:
    """A high power of the scores counts the sure pairs, whatever the user's threshold."""
    sure = [(pairs["score"] ** 8).sum() for pairs in runs[-2:]]
    return len(sure) == 2 and (
        reliability < STRUCTURE.least_reliability or sure[1] <= STRUCTURE.least_further_gain * sure[0]
    )


def _colours(task: PreparedTask, directed: bool, described: bool = False) -> list[np.ndarray]:
    directed = directed and not (task.a.undirected or task.b.undirected)
    networks = zip((task.a, task.b), task.seeds.T, strict=True)
    return [colours(network, known, directed, described) for network, known in networks]


def _sample(pairs: np.ndarray, share: float, draw: int) -> np.ndarray:
    count = max(round(share * len(pairs)), min(len(pairs) // 2, STRUCTURE.enough_pairs), SETTINGS.fewest_seeds)
    return np.random.default_rng(draw).permutation(pairs)[:count]


def _choices(scores: Scores) -> pd.DataFrame:
    """One partner for each account that has a likely one. Ties fall by lot, so that hard pairs are among them."""
    pairs = scores.pairs[~scores.pairs["a"].isin(scores.keyed[:, 0])]
    by_lot = pairs.assign(score=pairs["score"] + 1e-5 * np.random.default_rng(0).random(len(pairs)))
    return links_above(by_lot, STRUCTURE.least_probability)


def _checked(task: PreparedTask, scores: Scores, reliability: float) -> Scores:
    """A guessed pair settles its symmetric rivals by elimination, though the opposite guess would have done as well."""
    pairs, directed = scores.pairs, direction_matters(replace(task, seeds=task.training_pairs))
    by_edges = _colours(task, directed)
    score = evened_out(pairs, *by_edges)
    if others := [f"evidence_{name}" for name in scores.evidence if name not in EDGE_EVIDENCE]:
        decided = pairs[others].sum(axis=1) >= STRUCTURE.deciding_evidence
        score = score.mask(decided, evened_out(pairs, *_colours(task, directed, described=True)))
    elif not (directed or _has_edge_details(task)):
        # The sampler sees only bare edges, so it would doubt the pairs that anything else settles.
        score = evened_out(pairs.assign(score=refined(task, pairs.assign(score=score), reliability)), *by_edges)
    return replace(scores, pairs=pairs.assign(score=score))


def _has_edge_details(task: PreparedTask) -> bool:
    return any(all(getattr(each, name) is not None for each in task.networks) for name in ("weight", "type"))
