"""A second opinion on the learned model's probabilities, from sampled alignments."""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import logit

from linkctl.model.matching import Task
from linkctl.pipeline.decision.assignment import links_above, open_pairs, pairs_matrix
from linkctl.pipeline.evaluation.metrics import pairs_frame
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.starts.structure.growth import Grower, as_matrix
from linkctl.pipeline.starts.structure.sampling import retention, sampled_shares
from linkctl.pipeline.starts.structure.settings import STRUCTURE
from linkctl.pipeline.starts.structure.shapes import Shape, plain_shape


def refined(task: Task, pairs: pd.DataFrame, reliability: float) -> pd.Series:
    """The pairs' new probabilities. `reliability` is the share of the model's training pairs that should be right."""
    # How many less likely pairs are listed depends on the options, so they have no say.
    likely = pairs.loc[pairs["score"] >= SETTINGS.smallest_belief, ["a", "b", "score"]]
    learned = likely["score"].to_numpy()
    if not (sure := learned >= STRUCTURE.sure).any():
        return pairs["score"]
    shapes = plain_shape(task.a), plain_shape(task.b)
    starts = [_drawn(likely, draw) for draw in range(STRUCTURE.chains)]
    kept = retention(shapes, np.r_[task.seeds, starts[0]])
    shares = sampled_shares(shapes, task.seeds, _candidates(task, shapes, likely), starts, kept)
    i, j = likely["a"].to_numpy(), likely["b"].to_numpy()
    sampled = shares[i, j]

    confidence = reliability**STRUCTURE.reliability_power * sampled[sure].mean() ** STRUCTURE.agreement_power
    # A true pair may have lost many edges at once. So where the chains leave both accounts alone, they say nothing.
    sampled += learned * (1 - np.maximum(shares.sum(axis=1)[i], shares.sum(axis=0)[j]))
    opinion = logit(sampled.clip(*STRUCTURE.sampled_range)) + np.log(STRUCTURE.second_opinion * confidence + 1e-9)
    weight = STRUCTURE.sampled_weight * max(kept) ** 2
    odds = pd.Series(np.exp((1 - weight / 2) * logit(learned.clip(max=0.9999)) + weight * opinion), likely.index)
    # An account's probabilities must not add up to more than 1.
    total = np.maximum(*(odds.groupby(likely[side]).transform("sum") for side in "ab"))
    blended = odds / np.maximum(total, 1 + odds) * (1 - _impostors(shapes, likely, kept))
    return blended.reindex(pairs.index).fillna(pairs["score"])


def _impostors(shapes: tuple[Shape, Shape], pairs: pd.DataFrame, kept: tuple[float, float]) -> np.ndarray:
    """The chance that each account lost the edges that would show its real partner. Only few edges are all lost."""
    fewest = np.minimum(*(shape.degree[pairs[side]] for shape, side in zip(shapes, "ab", strict=True)))
    both_lost = min(2 * (1 - kept[0]) * (1 - kept[1]), STRUCTURE.most_impostors)
    return both_lost * STRUCTURE.impostor_decay ** np.maximum(fewest - 1, 0)


def _drawn(likely: pd.DataFrame, draw: int) -> np.ndarray:
    """One partner for each account, by lot among those that are about as probable."""
    lots = np.random.default_rng(draw).uniform(0.25, 0.5, len(likely))
    return links_above(likely.assign(score=likely["score"] * lots), 0)[["a", "b"]].to_numpy()


def _candidates(task: Task, shapes: tuple[Shape, Shape], likely: pd.DataFrame) -> sp.csr_array:
    """With each account's best rivals, on both sides, which the learned model may have ruled out too soon."""
    beliefs = pairs_matrix(likely, (task.a.size, task.b.size))
    i, j, _ = Grower(shapes, task.seeds).candidates(beliefs)
    back_j, back_i, _ = Grower(shapes[::-1], task.seeds[:, ::-1]).candidates(beliefs.T.tocsr())
    rivals = open_pairs(pairs_frame(np.c_[np.r_[i, back_i], np.r_[j, back_j]]), task)
    return beliefs + as_matrix(rivals.to_numpy(), beliefs.shape)
