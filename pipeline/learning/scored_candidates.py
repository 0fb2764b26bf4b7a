"""Candidate pairs competing for partners: each is scored on its own, then against its rivals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from linkctl.pipeline import kernels
from linkctl.pipeline.learning.features import PAIRS_IN_A_BLOCK, Features
from linkctl.pipeline.learning.scorer import Scorer
from linkctl.pipeline.threads import in_parallel


def untrained_scorer(features: Features, i: np.ndarray, j: np.ndarray) -> Scorer:
    """A scorer for the features and then each side's leads, in units that suit these pairs."""
    sample = features.sample(i, j, PAIRS_IN_A_BLOCK)
    mean, scale = sample.mean(axis=1), sample.std(axis=1) + 0.05
    lead_prior = np.tile([0, *features.rival_priors], 2)
    lead_scale = np.tile([0.4, *(1.3 * scale[features.rival_rows])], 2)
    return Scorer(np.r_[features.priors, lead_prior], np.r_[mean, 0 * lead_scale], np.r_[scale, lead_scale])


class Settled(NamedTuple):
    """Pairs that keep the scores of an earlier step."""

    places: np.ndarray  # among the candidates
    log_odds: np.ndarray
    strength: np.ndarray


class ScoredCandidates:
    """Features are made a block at a time and dropped; what stays is a few numbers for each pair.

    `rivals` has the best strengths of the pairs that b's accounts have elsewhere.
    """

    def __init__(
        self,
        features: Features,
        i: np.ndarray,
        j: np.ndarray,
        scorer: Scorer,
        rivals: np.ndarray | None = None,
        settled: Settled | None = None,
    ) -> None:
        self.features, self.accounts, self.scorer = features, (i, j), scorer
        self.shape = features.beliefs.matrix.shape
        self.log_odds, self.strength = np.empty(len(i)), np.empty((1 + len(features.rival_rows), len(i)), np.float32)
        blocks: Sequence[slice | np.ndarray] = features.blocks(len(i))
        if settled:
            self.log_odds[settled.places], self.strength[:, settled.places] = settled.log_odds, settled.strength
            fresh = np.delete(np.arange(len(i)), settled.places)
            blocks = [fresh[block] for block in features.blocks(len(fresh))]

        def score_alone(block: slice | np.ndarray) -> np.ndarray:
            described = features.describe(i[block], j[block])
            projected = scorer.project(described)
            self.strength[0, block] = np.maximum(scorer.finish(projected) + 10, 0) / 4
            self.strength[1:, block] = described[features.rival_rows]
            return projected

        def score_against_rivals(job: tuple[slice | np.ndarray, np.ndarray]) -> None:
            block, projected = job
            leads = scorer.project(self.leads(block), first=len(features.names))
            # Rounded, so that pairs with the same evidence tie whatever the order of the additions.
            self.log_odds[block] = scorer.finish(projected + leads).round(3)

        projections = in_parallel(score_alone, blocks)
        self.best_two = in_parallel(lambda s: kernels.best_two(self.accounts[s], self.strength, self.shape[s]), (0, 1))
        self.best_here = self.best_two[1][..., 0].copy()
        if rivals is not None:
            kernels.raise_best_two(np.arange(self.shape[1], dtype=np.int32), rivals, self.best_two[1])
        in_parallel(score_against_rivals, zip(blocks, projections, strict=True))

    def rival_feature(self, name: tuple[str, str]) -> np.ndarray:
        return self.strength[1 + self.features.rival_rows.index(self.features.names.index(name))]

    def leads(self, pairs: slice | np.ndarray) -> np.ndarray:
        """How far some pairs are ahead of their best rival: on each strength in a's list, then in b's."""
        strength = np.ascontiguousarray(self.strength[:, pairs])
        return np.concatenate([kernels.leads(self.accounts[s][pairs], strength, self.best_two[s]) for s in (0, 1)])

    def inputs(self, pairs: np.ndarray) -> np.ndarray:
        """All that the scorer saw of some pairs, given in ascending order."""
        i, j = self.accounts
        return np.concatenate([self.features.describe(i[pairs], j[pairs]), self.leads(pairs)])

    def marginals(self, logit_bias: float = 0, outside: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's probability when an account has at most one partner, and each side's availability."""
        odds = np.exp(self.log_odds + logit_bias)
        available = np.ones((2, len(odds)))
        (i, j), (a_size, b_size) = self.accounts, self.shape
        kernels.availability(i, j, odds, available, a_size, b_size, outside)
        odds *= available[0] * available[1]
        return np.divide(odds, 1 + odds, out=odds), available

    def matrix(self, values: np.ndarray) -> sp.csr_array:
        i, j = self.accounts
        start = np.searchsorted(i, np.arange(self.shape[0] + 1)).astype(np.int32)
        return sp.csr_array((values.astype(np.float32), j, start), self.shape)
