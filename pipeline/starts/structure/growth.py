"""Grow a rough start over the graphs. Every pair is weighed afresh at each step, so wrong ones drop out."""

from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from linkctl.pipeline import kernels
from linkctl.pipeline.decision.assignment import pair_keys
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.sparse_search import top_products
from linkctl.pipeline.starts.structure.settings import STRUCTURE
from linkctl.pipeline.starts.structure.shapes import Shape


@dataclass(frozen=True, eq=False)
class Alignment:
    beliefs: sp.csr_array
    pairs: np.ndarray  # those that lead all their rivals, apart from the seeds
    lead: np.ndarray  # per pair, in log odds: over the best rival, or over having no partner

    @property
    def strength(self) -> float:
        """How much stands out. Graphs that only have the same texture give each account many partners as good."""
        return float(np.minimum(self.lead, STRUCTURE.most_log_odds).sum())

    @property
    def clear_pairs(self) -> np.ndarray:
        return self.pairs[self.lead >= STRUCTURE.clear_lead]

    @property
    def is_cut_short(self) -> bool:
        return self.beliefs.nnz >= STRUCTURE.most_beliefs

    def strength_against(self, other: Alignment) -> float:
        """The strength of the other's pairs that differ from this one's, as far as this one has grown."""
        against = ~np.isin(pair_keys(*other.pairs.T), pair_keys(*self.pairs.T))
        if self.is_cut_short:
            against &= np.isin(other.pairs[:, 0], self.pairs[:, 0]) | np.isin(other.pairs[:, 1], self.pairs[:, 1])
        return replace(other, lead=other.lead[against]).strength


class Grower:
    def __init__(self, shapes: tuple[Shape, Shape], seeds: np.ndarray) -> None:
        self.seeds, self.sizes = seeds, (shapes[0].size, shapes[1].size)
        self.known = as_matrix(seeds, self.sizes)
        self.telling = [_without_hubs(shape) for shape in shapes]
        self.support = [edges * edges for edges in self.telling]
        self.log_degree = [np.log1p(shape.degree) - np.log1p(shape.degree[shape.degree > 0]).mean() for shape in shapes]

    def grow(
        self,
        beliefs: sp.csr_array,
        barred: sp.csr_array,
        weight: float = STRUCTURE.support_weight,
        among: np.ndarray | None = None,
    ) -> Alignment:
        """Go on for as long as the alignment gains in strength. `among` keeps it to those pairs' accounts."""
        barred_keys, strengths = pair_keys(*barred.nonzero()), []
        for step in range(STRUCTURE.most_growing_steps):
            i, j, log_odds = self.candidates(beliefs, weight)
            taken = np.isin(i, self.seeds[:, 0]) | np.isin(j, self.seeds[:, 1]) | np.isin(pair_keys(i, j), barred_keys)
            if among is not None:
                taken |= ~(np.isin(i, among[:, 0]) | np.isin(j, among[:, 1]))
            i, j, log_odds = i[~taken], j[~taken], log_odds[~taken]
            lead, chance = self._contest(i, j, log_odds)
            kept = np.flatnonzero(chance > SETTINGS.smallest_belief)
            kept = kept[np.argsort(-lead[kept], kind="stable")[: STRUCTURE.most_beliefs]]
            fresh = sp.csr_array((chance[kept].astype(np.float32), (i[kept], j[kept])), self.sizes)
            beliefs = (1 - STRUCTURE.damping) * fresh + STRUCTURE.damping * beliefs
            beliefs.data[beliefs.data < SETTINGS.smallest_belief] = 0
            beliefs.eliminate_zeros()
            leading = kept[lead[kept] > 0]
            alignment = Alignment(fresh, np.c_[i[leading], j[leading]].astype(np.int64), lead[leading])
            strengths.append(alignment.strength)
            if step >= STRUCTURE.fewest_growing_steps and strengths[-1] <= STRUCTURE.least_gain * strengths[-3]:
                break
        return alignment

    def verdicts(self, alignment: Alignment) -> tuple[int, int]:
        """How many seeds the alignment would have found, and how many it would clearly have paired otherwise."""
        i, j, log_odds = self.candidates(alignment.beliefs)
        lead, _ = self._contest(i, j, log_odds)
        is_seed = np.isin(pair_keys(i, j), pair_keys(*self.seeds.T))
        rival = ~is_seed & (lead >= STRUCTURE.clear_lead)
        overruled = np.isin(self.seeds[:, 0], i[rival]) | np.isin(self.seeds[:, 1], j[rival])
        return int((is_seed & (lead >= 0)).sum()), int(overruled.sum())

    def candidates(
        self, beliefs: sp.csr_array, weight: float = STRUCTURE.support_weight
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Pairs whose matched neighbours agree, and their log odds."""
        beliefs = beliefs.maximum(self.known)
        a_norm, b_norm = (
            np.sqrt(support @ beliefs.sum(axis=axis) + STRUCTURE.unseen_support)
            for support, axis in zip(self.support, (1, 0), strict=True)
        )
        witnesses = np.unique(beliefs.indices)
        left = sp.diags_array(1 / a_norm) @ (self.telling[0] @ beliefs[:, witnesses])
        right = sp.diags_array(1 / b_norm) @ self.telling[1][:, witnesses]
        best = top_products(left, right, STRUCTURE.rivals).tocoo()
        i, j, cosine = best.row, best.col, best.data
        support = cosine**1.5 * a_norm[i] * b_norm[j]
        gap = np.abs(self.log_degree[0][i] - self.log_degree[1][j])
        log_odds = STRUCTURE.starting_log_odds + weight * support - STRUCTURE.degree_weight * gap
        return i, j, log_odds.round(3).astype(np.float32)

    def _contest(self, i: np.ndarray, j: np.ndarray, log_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's lead over its best rival on either side, and its chance when nobody has two partners."""
        row = log_odds[np.newaxis]
        leads = [
            kernels.leads(own, row, kernels.best_two(own, row, n))[0] for own, n in zip((i, j), self.sizes, strict=True)
        ]
        lead = np.minimum(*leads)
        best = log_odds - np.minimum(lead, 0)
        odds = np.exp(log_odds - np.maximum(best - STRUCTURE.most_log_odds, 0), dtype=np.float64)
        available = np.ones((2, len(odds)))
        kernels.availability(i, j, odds, available, *self.sizes)
        odds *= available[0] * available[1]
        return lead, odds / (1 + odds)


def as_matrix(pairs: np.ndarray, sizes: tuple[int, int]) -> sp.csr_array:
    return sp.csr_array((np.ones(len(pairs), np.float32), tuple(pairs.T)), sizes)


def _without_hubs(shape: Shape) -> sp.csr_array:
    """A hub is no witness, since it would pair each of its neighbours with each of its partner's."""
    hub = max(SETTINGS.hub_neighbours, SETTINGS.hub_times_mean * shape.degree.mean())
    return shape.telling @ sp.diags_array((shape.degree <= hub).astype(np.float32))
