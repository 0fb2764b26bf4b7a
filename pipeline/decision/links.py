"""From a method's scores to links and candidates. Nothing is trained here, so a new threshold is cheap."""

import numpy as np
import pandas as pd

from linkctl.model.matching import Estimate, Matches, Scores, Task
from linkctl.model.options import UiutdcOptions
from linkctl.pipeline.decision.assignment import (
    among,
    is_top,
    links_above,
    mutual_best,
    pair_arrays,
    pair_keys,
    sorted_pairs,
    top_candidates,
    with_ambiguity,
)
from linkctl.pipeline.evaluation.metrics import pairs_frame, wilson_interval
from linkctl.pipeline.settings import SETTINGS

MORE_SEEDS = "Add known pairs with `linkctl ingest --seeds FILE`, or confirm candidates with `linkctl review`."


def decide(task: Task, scores: Scores, options: UiutdcOptions, links: pd.DataFrame | None = None) -> Matches:
    """`links` are given where several tasks were decided together."""
    links = choose_links(scores, options.threshold) if links is None else links
    candidates = scores.pairs
    if scores.links is None:
        candidates = with_ambiguity(candidates)
    # A link that no round made comes from an update, another network or a lower threshold.
    links = links.merge(scores.first_round, how="left").fillna({"round": len(scores.rounds) + 1})
    notes = scores.notes
    if links.empty and not notes and scores.validation and not task.is_inside:
        notes = [f"No pair reaches a probability of {options.threshold:g}. {MORE_SEEDS}"]
    return Matches(
        top_candidates(candidates, options.top, links),
        links.astype({"round": np.int64}),
        scores.rounds,
        estimate(task, scores, links, options.threshold),
        notes,
        scores.suspect_seeds,
        scores.communities,
        scores.evidence,
    )


def worth_keeping(pairs: pd.DataFrame, options: UiutdcOptions) -> pd.DataFrame:
    """All that `decide` needs, at this threshold or at any other that is not tiny. Sorted by a and b."""
    a, b, score = pair_arrays(pairs)
    kept = is_top(a, b, score, options.top + 1) | (score >= SETTINGS.smallest_belief)
    if options.threshold < SETTINGS.smallest_belief:
        links = links_above(pairs, options.threshold)
        kept |= among(pair_keys(a, b), pair_keys(links["a"], links["b"]))
    return sorted_pairs(pairs if kept.all() else pairs[kept])


def probable(scores: Scores) -> pd.DataFrame:
    """The pairs whose scores are probabilities: all of them, or else those that the user's key names."""
    return scores.pairs if scores.validation else scores.pairs.merge(pairs_frame(scores.keyed))


def ranked(pairs: pd.DataFrame, notes: list[str] | None = None) -> Scores:
    """The scores of a method that only ranks. Its links are the pairs that both accounts rank first."""
    return Scores(pairs, notes=notes or [], links=mutual_best(pairs))


def choose_links(scores: Scores, threshold: float) -> pd.DataFrame:
    """Where scores are not probabilities, only the user's key, a threshold of 0 or the method's own rule links."""
    if scores.validation:
        return links_above(scores.pairs, threshold)
    if scores.links is not None:
        return scores.links[["a", "b"]].sort_values("a", ignore_index=True).assign(probability=np.nan)
    links = links_above(scores.pairs, threshold)
    keyed = links["a"].isin(scores.keyed[:, 0])
    return links.assign(probability=np.where(keyed, 1.0, np.nan))[keyed | (threshold == 0)]


def estimate(task: Task, scores: Scores, links: pd.DataFrame, threshold: float) -> Estimate | None:
    """The links' mean probability, in Wilson's 95% interval for the held-out cases, widened to hold it."""
    if not (validation := scores.validation):
        return None
    people = max(validation.people, len(task.seeds) + links.drop_duplicates("b")["probability"].sum())
    a, b = (float(min(people / max(network.size, 1), 1)) for network in (task.a, task.b))
    if links.empty:
        return Estimate(None, None, (a, b))
    claimed = float(links["probability"].mean())
    if not len(validation.weight):
        return Estimate(claimed, None, (a, b))
    weight = validation.weight * (validation.probability >= threshold)
    low, high = wilson_interval(weight @ validation.right, weight.sum())
    return Estimate(claimed, (min(low, claimed), max(high, claimed)), (a, b))
