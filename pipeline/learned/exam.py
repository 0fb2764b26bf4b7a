"""Hidden seeds as training cases: each one's list of candidates, as it is and as if the partner had no account."""

from dataclasses import dataclass, replace

import numpy as np

from linkctl.pipeline.learned import kernels
from linkctl.pipeline.learned.contest import Contest
from linkctl.pipeline.learned.scorer import Lessons, Scorer

RIVALS, DECOY_RIVALS = 20, 8
# Free accounts are grouped by how much of their neighbourhood is matched, which tells much about having a partner.
STRATA = 4


@dataclass(frozen=True, eq=False)
class Exam:
    """How one side of one copy's hidden seeds fared, beside all its free accounts."""

    side: int
    real: Lessons
    decoys: Lessons
    stratum: np.ndarray  # per hidden seed
    partner_chance: np.ndarray  # per hidden seed: the probability given to its partner
    best_chance: np.ndarray  # per hidden seed: the highest probability in its list
    decoy_chance: np.ndarray  # per hidden seed: the same without the partner
    free_stratum: np.ndarray  # per free account
    free_chance: np.ndarray  # per free account: the highest probability in its list

    def lessons(self, partnered: np.ndarray) -> list[Lessons]:
        """Weight the decoys by the odds of having no partner. `partnered` is that share in each stratum."""
        return [self.real, replace(self.decoys, weight=1 / partnered[self.stratum] - 1)]


def examine(
    contest: Contest,
    chance: np.ndarray,
    available: np.ndarray,
    scorer: Scorer,
    hidden: np.ndarray,
    free: np.ndarray,
    side: int,
) -> Exam:
    own, other = contest.accounts[side], contest.accounts[1 - side]
    number = np.full(len(free), -1, np.int32)
    number[hidden[:, side]] = np.arange(len(hidden))
    pairs = np.flatnonzero(number[own] >= 0)
    owner, offset = number[own[pairs]], np.log(available[1 - side, pairs])
    right = other[pairs] == hidden[owner, 1 - side]
    rank = _ranks(owner, contest.log_odds[pairs] + offset)

    # Without the partner, its rivals lead the list.
    rival_strength = np.where(
        right,
        np.float32(0),
        contest.strength[:, pairs],
    ).astype(np.float32, order="C")
    rival_leads = kernels.leads(owner, rival_strength, kernels.best_two(owner, rival_strength, len(hidden)))

    kept = right | (rank < RIVALS)
    real = Lessons(contest.features(pairs[kept]), offset[kept], right[kept], owner[kept], np.ones(len(hidden)))
    decoy = ~right & (rank < DECOY_RIVALS)
    decoys = Lessons(real.features[:, decoy[kept]], offset[decoy], right[decoy], owner[decoy], real.weight)
    first_lead = len(decoys.features) - (2 - side) * len(rival_leads)
    decoys.features[first_lead : first_lead + len(rival_leads)] = rival_leads[:, decoy]

    share = contest.view.matched_share(side)
    cuts = np.quantile(share[free], np.arange(1, STRATA) / STRATA) if free.any() else []
    stratum, best = np.searchsorted(cuts, share), _highest(own, chance, len(free))
    return Exam(
        side,
        real,
        decoys,
        stratum=stratum[hidden[:, side]],
        partner_chance=_highest(owner[right], chance[pairs[right]], len(hidden)),
        best_chance=best[hidden[:, side]],
        decoy_chance=_highest(decoys.owner, decoys.chances(scorer.log_odds(decoys.features))[0], len(hidden)),
        free_stratum=stratum[free],
        free_chance=best[free],
    )


def _ranks(owner: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each candidate's place in its list, from 0."""
    order = np.lexsort([-score, owner])
    rank = np.empty(len(order), np.int64)
    rank[order] = np.arange(len(order)) - np.searchsorted(owner[order], owner[order])
    return rank


def _highest(owner: np.ndarray, chance: np.ndarray, size: int) -> np.ndarray:
    highest = np.zeros(size)
    np.maximum.at(highest, owner, chance)
    return highest
