"""One set of probabilities from several copies."""

import numpy as np
import scipy.sparse as sp
from scipy.special import expit, logit

from linkctl.pipeline.learned.copies import Copy, total

# What one unit of disagreement adds to the slope and to the log odds.
SLOPE, SHIFT = 0.6, 1.8
MOST_DISAGREEMENT = 0.5
SUREST = 1 - 1e-7


def average(copies: list[Copy]) -> sp.csr_array:
    """A pair counts only in the copies that knew neither of its accounts."""
    pairs = total([copy.report() for copy in copies]).tocoo()
    voters = sum(copy.free[0][pairs.row] & copy.free[1][pairs.col] for copy in copies)
    return sp.csr_array((pairs.data / voters, pairs.coords), pairs.shape, np.float32)


def disagreement(copies: list[Copy]) -> float:
    """The spread of the copies' probabilities, relative to their size, among the accounts that none knew."""
    a_free, b_free = (sp.diags_array(np.all([copy.free[side] for copy in copies], axis=0) * 1.0) for side in (0, 1))
    latest = [a_free @ copy.report() @ b_free for copy in copies]
    apart = np.mean([(report.data**2).sum() for report in latest])
    together = ((total(latest).data / len(copies)) ** 2).sum()
    return min(float(np.sqrt(max(apart / together - 1, 0))), MOST_DISAGREEMENT) if together else 0


def sharpened(probabilities: sp.csr_array, disagreement: float) -> sp.csr_array:
    """Each copy is about right, and so their average is too timid: the more so, the more they differ."""
    pairs = probabilities.tocoo()
    log_odds = logit(pairs.data.astype(np.float64).clip(1e-30, SUREST))
    pairs.data = expit((1 + SLOPE * disagreement) * log_odds + SHIFT * disagreement)
    pairs.data /= np.maximum(np.maximum(pairs.sum(axis=1)[pairs.row], pairs.sum(axis=0)[pairs.col]), 1)
    return pairs.tocsr()
