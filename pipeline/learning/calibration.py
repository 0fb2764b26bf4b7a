"""One set of probabilities from several folds."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp
from scipy.special import expit

from linkctl.pipeline.learning.folds import Fold
from linkctl.pipeline.learning.matrices import total
from linkctl.pipeline.learning.scorer import TrainingLists, fit_platt, log_odds_of
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import in_parallel


def average(folds: list[Fold]) -> sp.csr_array:
    """A pair counts only in the folds that knew neither of its accounts."""
    pairs = total([fold.probabilities for fold in folds]).tocoo()
    voters = sum((fold.free[0][pairs.row] & fold.free[1][pairs.col]).astype(np.int8) for fold in folds)
    return sp.csr_array((pairs.data / voters, pairs.coords), pairs.shape, np.float32)


def disagreement(folds: list[Fold]) -> float:
    """The spread of the folds' probabilities, relative to their size, among the accounts that none knew."""
    a_free, b_free = (sp.diags_array(np.all([fold.free[side] for fold in folds], axis=0) * 1.0) for side in (0, 1))
    latest = [a_free @ fold.probabilities @ b_free for fold in folds]
    apart = np.mean([(each.data**2).sum() for each in latest])
    together = ((total(latest).data / len(folds)) ** 2).sum()
    return min(float(np.sqrt(max(apart / together - 1, 0))), SETTINGS.most_disagreement) if together else 0


def sharpened(probabilities: sp.csr_array, amount: float, first_choices: TrainingLists) -> sp.csr_array:
    """An average of folds that are each about right is too timid: the more so, the more they differ.

    The folds share one scorer, so its errors do not average out. A pair rises only as far as the hidden seeds bear out.
    """
    slope, shift = 1 + SETTINGS.disagreement_slope * amount, SETTINGS.disagreement_shift * amount
    credit = borne_out(first_choices)

    def change(own: np.ndarray) -> np.ndarray:
        sharp = slope * own + shift
        return np.minimum(sharp, np.maximum(own, log_odds_of(credit * expit(sharp))))

    return _recalibrated(probabilities, change)


def borne_out(first_choices: TrainingLists) -> float:
    """How many of the hidden seeds' sure choices were right, as a share of how many the folds claimed would be.

    One further seed counts as wrong, on both of its sides, so that a few right ones prove little.
    """
    chance = expit(first_choices.features[0])
    weight = first_choices.weight * (chance > SETTINGS.sure_choice)
    return min(float(weight @ first_choices.right / (weight @ chance + 2)), 1)


def tempered(probabilities: sp.csr_array, first_choices: TrainingLists) -> sp.csr_array:
    """One fold alone grows too sure of what it has talked itself into. Its hidden seeds show by how much."""
    slope, shift = fit_platt(first_choices, first_choices.features[0])
    return _recalibrated(
        probabilities, lambda own: np.minimum(own, slope * own + shift) - SETTINGS.single_fold_optimism
    )


def _recalibrated(probabilities: sp.csr_array, change: Callable[[np.ndarray], np.ndarray]) -> sp.csr_array:
    """Change the log odds, then scale down the pairs of any account whose probabilities add up to more than 1."""
    pairs = probabilities.tocoo(copy=False)
    blocks = np.array_split(pairs.data, len(pairs.data) // 2**18 + 1)
    values = np.concatenate(in_parallel(lambda block: expit(change(log_odds_of(block))).astype(np.float32), blocks))
    values /= excess(pairs.row, pairs.col, values)
    return sp.csr_array((values, probabilities.indices, probabilities.indptr), pairs.shape)


def excess(a: np.ndarray, b: np.ndarray, probability: np.ndarray) -> np.ndarray:
    """For each pair, the larger of its two accounts' sums of probabilities, and at least 1."""
    a_sum, b_sum = (np.bincount(each, probability).clip(1).astype(probability.dtype) for each in (a, b))
    return np.maximum(a_sum[a], b_sum[b])
