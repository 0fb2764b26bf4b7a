"""Sample whole alignments, as if both graphs were drawn from one hidden graph that each keeps some edges of.

The learned model weighs one pair at a time. Here a pair is as probable as the share of the alignments that hold it, so
an edge that must be kept, or a partner that somebody else needs, can settle it.
"""

from typing import NamedTuple

import numba
import numpy as np
import scipy.sparse as sp

from linkctl.pipeline.starts.structure.settings import STRUCTURE
from linkctl.pipeline.starts.structure.shapes import Shape
from linkctl.pipeline.threads import in_parallel

NOBODY = -1
# A move that loses this much in log odds is not tried again for this many sweeps, which saves most of the work.
HOPELESS, REST = 9.0, 10


class Edges(NamedTuple):
    """One graph's edges, each listed from both ends, with their log odds."""

    start: np.ndarray
    neighbour: np.ndarray
    matched: np.ndarray  # when both its accounts have a partner
    shared: np.ndarray  # its half of what is added when the partners have an edge too


def retention(shapes: tuple[Shape, Shape], pairs: np.ndarray) -> tuple[float, float]:
    """Among the paired accounts, the share of a's edges that b has too, and of b's that a has."""
    a, b = (shape.adjacency[own][:, own] for shape, own in zip(shapes, pairs.T, strict=True))
    shared = (a * b).nnz
    a_kept, b_kept = (min((shared + 2) / (own.nnz + 4), STRUCTURE.most_retention) for own in (a, b))
    return a_kept, b_kept


def sampled_shares(
    shapes: tuple[Shape, Shape],
    seeds: np.ndarray,
    candidates: sp.csr_array,
    starts: list[np.ndarray],
    kept: tuple[float, float],
) -> sp.csr_array:
    """How often each candidate is a pair, over one chain from each of the `starts`, whose pairs must be candidates."""
    a, b = _edges(shapes[0], *kept), _edges(shapes[1], *kept[::-1])
    paired = len(seeds) + len(starts[0])
    a_left, b_left = (shape.size - paired + 1 for shape in shapes)
    prior = np.log(paired / a_left / b_left) + STRUCTURE.partner_log_odds
    candidates = candidates.sorted_indices()
    lists = candidates.indptr.astype(np.int64), candidates.indices.astype(np.int32)

    def run(number: int) -> np.ndarray:
        of_a, of_b = (np.full(shape.size, NOBODY, np.int32) for shape in shapes)
        i, j = np.r_[seeds, starts[number]].T
        of_a[i], of_b[j] = j, i
        return _chain(a, b, *lists, of_a, of_b, prior, STRUCTURE.sweeps, np.random.default_rng(number))

    shares = np.mean(in_parallel(run, range(len(starts))), axis=0)
    return sp.csr_array((shares, candidates.indices, candidates.indptr), candidates.shape)


def _edges(shape: Shape, kept: float, other_kept: float) -> Edges:
    """`kept` is the chance that the other graph has an edge of this one, and `other_kept` the reverse."""
    adjacency = shape.adjacency
    own, other = np.repeat(shape.degree, np.diff(adjacency.indptr)), shape.degree[adjacency.indices]
    by_degree = own * other / adjacency.nnz
    # How likely the hidden graph is to have the edge anyway. Inside a clique, which edges were kept is mere luck.
    likely = np.maximum(-np.expm1(-by_degree), shape.closed / np.minimum(own, other)) / other_kept
    likely = np.minimum(np.where(shape.closed > 0, likely**STRUCTURE.clique_power, likely), 0.99)
    lost = likely * (1 - kept) * (1 - other_kept)
    in_neither = np.log((1 - likely + lost) / (1 - likely * kept) / (1 - likely * other_kept))
    # Each edge also carries its share of the pairs around it that have an edge in neither graph.
    matched = np.log((1 - kept) / (1 - likely * kept)) + in_neither * (0.5 / (likely * other_kept) - 1)
    # Being in the clique at all is the surprise, and its edges share that.
    in_clique = (shape.closed > 0) * np.log1p(1 / by_degree) / (1 + shape.closed)
    shared = np.log1p((1 - likely) / lost) / 2 + in_clique
    weights = ((STRUCTURE.edge_trust * each).astype(np.float32) for each in (matched, shared))
    return Edges(adjacency.indptr.astype(np.uint32), adjacency.indices.astype(np.uint32), *weights)


@numba.njit(cache=True, nogil=True)
def _chain(
    a: Edges,
    b: Edges,
    start: np.ndarray,
    candidate: np.ndarray,
    of_a: np.ndarray,
    of_b: np.ndarray,
    prior: float,
    sweeps: int,
    random: np.random.Generator,
) -> np.ndarray:
    """Metropolis moves: a pair parts, or a candidate becomes a pair and the two accounts that it leaves do too."""
    held, resting = np.zeros(len(candidate), np.float32), np.zeros(len(candidate), np.uint8)
    scratch, unsettled = np.zeros(len(of_a), np.float32), sweeps // 4
    owner = np.repeat(np.arange(len(of_a)), np.diff(start))
    for sweep in range(sweeps):
        for entry in range(len(candidate)):
            if resting[entry]:
                resting[entry] -= 1
                continue
            # Without the skips, two equal rivals would change places twice in every sweep.
            if random.random() < 0.3:
                continue
            i, j = owner[entry], candidate[entry]
            old_i, old_j = of_b[j], of_a[i]
            if old_j == j:
                change = -_part(i, j, a, b, of_a, of_b, prior, scratch)
            elif old_i == NOBODY or old_j == NOBODY or old_j in candidate[start[old_i] : start[old_i + 1]]:
                change = -_part(i, old_j, a, b, of_a, of_b, prior, scratch)
                change -= _part(old_i, j, a, b, of_a, of_b, prior, scratch)
                change += _worth(old_i, old_j, a, b, of_a, of_b, prior, scratch)
                _join(old_i, old_j, of_a, of_b)
                change += _worth(i, j, a, b, of_a, of_b, prior, scratch)
                _join(i, j, of_a, of_b)
            else:
                continue
            if change < 0 and random.random() > np.exp(change):
                _join(i, old_j, of_a, of_b)
                _join(old_i, j, of_a, of_b)
                resting[entry] = REST * (change < -HOPELESS)
        if sweep >= unsettled:
            held += candidate == of_a[owner]
    return held / (sweeps - unsettled)


@numba.njit(cache=True)
def _join(i: int, j: int, of_a: np.ndarray, of_b: np.ndarray) -> None:
    if i != NOBODY:
        of_a[i] = j
    if j != NOBODY:
        of_b[j] = i


@numba.njit(cache=True)
def _part(
    i: int, j: int, a: Edges, b: Edges, of_a: np.ndarray, of_b: np.ndarray, prior: float, scratch: np.ndarray
) -> float:
    """Leave both without a partner, and return what the pair was worth."""
    _join(i, NOBODY, of_a, of_b)
    _join(NOBODY, j, of_a, of_b)
    return _worth(i, j, a, b, of_a, of_b, prior, scratch)


@numba.njit(cache=True, fastmath=True)
def _worth(
    i: int, j: int, a: Edges, b: Edges, of_a: np.ndarray, of_b: np.ndarray, prior: float, scratch: np.ndarray
) -> float:
    """What pairing two free accounts adds to the alignment's log odds. `scratch` is all zeros, before and after."""
    if i == NOBODY or j == NOBODY:
        return 0.0
    worth = prior
    for slot in range(a.start[i], a.start[i + 1]):
        if of_a[a.neighbour[slot]] != NOBODY:
            worth += a.matched[slot]
            scratch[a.neighbour[slot]] = a.shared[slot]
    for slot in range(b.start[j], b.start[j + 1]):
        partner = of_b[b.neighbour[slot]]
        if partner != NOBODY:
            worth += b.matched[slot]
            if scratch[partner] != 0:
                worth += scratch[partner] + b.shared[slot]
    for slot in range(a.start[i], a.start[i + 1]):
        scratch[a.neighbour[slot]] = 0
    return worth
