"""Sparse matrices of pairs, with a row for each account of a. They take a third of a table's memory."""

import numpy as np
import scipy.sparse as sp

from linkctl.pipeline.decision.assignment import is_top
from linkctl.pipeline.settings import SETTINGS


def total(matrices: list[sp.csr_array]) -> sp.csr_array:
    return sum(matrices[1:], matrices[0])


def only(matrix: sp.csr_array, kept: np.ndarray) -> sp.csr_array:
    """A copy with the entries that are `kept`."""
    before = np.zeros(len(kept) + 1, np.int32)
    np.cumsum(kept, out=before[1:])
    columns = matrix.indices.compress(kept).astype(np.int32, copy=False)
    return sp.csr_array((matrix.data.compress(kept), columns, before.take(matrix.indptr)), matrix.shape)


def pruned(belief: sp.csr_array) -> sp.csr_array:
    kept = only(belief, belief.data >= SETTINGS.smallest_belief)
    kept.data = np.minimum(kept.data, SETTINGS.largest_belief).astype(np.float32, copy=False)
    return kept


def shortlist(probabilities: sp.csr_array, least: float, top: int) -> sp.csr_array:
    """The pairs from probability `least` on, and each account's `top` best."""
    kept = probabilities.data >= least
    if top and not kept.all():
        pairs = probabilities.tocoo(copy=False)
        kept |= is_top(pairs.row, pairs.col, pairs.data, top)
    return only(probabilities, kept)
