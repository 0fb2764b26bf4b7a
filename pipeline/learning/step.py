"""One step in one part: propose, describe, score and compete. This is all that a worker does."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.pipeline.decision.assignment import highest, open_candidates, pair_keys
from linkctl.pipeline.evidence.protocol import Evidence, Pairs
from linkctl.pipeline.learning.attribution import Attribution, ordinary_features
from linkctl.pipeline.learning.features import Features
from linkctl.pipeline.learning.holdout import Cases, cases_of
from linkctl.pipeline.learning.matrices import only, pruned, shortlist, total
from linkctl.pipeline.learning.parts import Part
from linkctl.pipeline.learning.scored_candidates import ScoredCandidates, Settled, untrained_scorer
from linkctl.pipeline.learning.scorer import Scorer
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import in_parallel


@dataclass(frozen=True, eq=False)
class Step:
    """What all the parts are told."""

    scorer: Scorer
    others: dict[int, Evidence]  # the kinds of evidence that cannot be cut
    bias: float = 0  # added to the log odds of the beliefs that spread
    damping: float = 0
    averaged: int = 1  # the probabilities are the mean of this many last steps, at most
    least: float = 0  # a pair is reported from this probability on,
    top: int = 0  # or if it is among so many best of an account


@dataclass(frozen=True, eq=False)
class Memory:
    """What stays with a part between steps. Accounts are positions in the whole networks."""

    log_odds: np.ndarray
    strength: np.ndarray
    claimed: np.ndarray
    claims: np.ndarray
    recent: list[sp.csr_array]  # as in `Report`. The last has the pairs of `log_odds` and `strength`, in their order


@dataclass(frozen=True, eq=False)
class Report:
    """Each matrix has the part's own accounts of a, by all accounts of b."""

    belief: sp.csr_array
    probabilities: sp.csr_array
    sure: float  # about how many pairs are
    claimed: np.ndarray  # the accounts of b that are in some pair
    claims: np.ndarray  # for each: the best of each strength, then the sum of the odds without and with the bias
    best_chance: Pairs  # for the own accounts, and for the claimed
    cases: list[Cases]  # by side
    ordinary: np.ndarray | None  # an ordinary candidate's features, from the steps that rank
    features: list[str]


def take_step(step: Step, part: Part, memory: Memory | None) -> tuple[Report, Memory]:
    features = Features(part.all_evidence(step.others), part.beliefs)
    believed = _believed(part)
    proposed = [*features.propose(part.search), part.proposed.tocoo().coords, believed.tocoo().coords]
    i, j, settled = _with_settled(part, proposed, memory)
    rivals = _rivals_elsewhere(part, memory)
    scored = ScoredCandidates(features, i, j, step.scorer, None if rivals is None else rivals[:-2], settled)
    outside = (None, None) if rivals is None else rivals[-2:]
    marginals = in_parallel(lambda job: scored.marginals(*job), zip((0, step.bias), outside, strict=True))
    (chance, available), (spreading, spared) = marginals

    belief = scored.matrix(spreading)
    belief = pruned((1 - step.damping) * belief + step.damping * believed if step.damping else belief)
    size = scored.shape[1]
    is_claimed, odds = np.bincount(j, minlength=size) > 0, np.exp(scored.log_odds)
    sums = np.bincount(j, odds * available[0], size), np.bincount(j, odds * spared[0], size) * np.exp(step.bias)
    claims = np.concatenate([scored.best_here, sums], dtype=np.float32).compress(is_claimed, axis=1)
    claimed = part.accounts[1][is_claimed]
    recent = [*(memory.recent if memory else []), _exported(part, scored.matrix(chance))][-step.averaged :]
    best = [highest(own, recent[-1].data, count) for own, count in zip((i, j), scored.shape, strict=True)]
    report = Report(
        _exported(part, belief),
        shortlist(total(recent) / len(recent), step.least, step.top),
        float((recent[-1].data ** 2).sum()),
        claimed,
        claims,
        (best[0][part.own], best[1][is_claimed]),
        [cases_of(scored, chance, available, part, side) for side in (0, 1)],
        ordinary_features(scored) if step.top else None,
        features.titles,
    )
    log_odds = scored.log_odds.astype(np.float32)
    kept = recent[-max(SETTINGS.averaged_steps - 1, 1) :]
    return report, Memory(log_odds, scored.strength, claimed, claims, kept)


def first_scorer(others: dict[int, Evidence], part: Part, _: None) -> tuple[Scorer, None]:
    features = Features(part.all_evidence(others), part.beliefs)
    return untrained_scorer(
        features, *_open(part, [*features.propose(part.search), part.proposed.tocoo().coords])
    ), None


def review(step: Step, ordinary: np.ndarray, part: Part, memory: Memory) -> tuple[pd.DataFrame, None]:
    """For the proposed pairs, in order: what each kind of evidence adds, and the probability `seen` in one step."""
    i, j = _open(part, [part.proposed.tocoo().coords])
    features, rivals = Features(part.all_evidence(step.others), part.beliefs), _rivals_elsewhere(part, memory)
    scored = ScoredCandidates(features, i, j, step.scorer, None if rivals is None else rivals[:-2])
    seen = scored.marginals(0, None if rivals is None else rivals[-2])[0].astype(np.float32)
    return Attribution(scored, ordinary).weigh(pd.DataFrame({"a": i, "b": j})).assign(seen=seen), None


def _believed(part: Part) -> sp.csr_array:
    beliefs = part.beliefs.matrix
    return only(beliefs, part.own_free.repeat(np.diff(beliefs.indptr)))


def _open(part: Part, proposed: list[Pairs]) -> Pairs:
    return open_candidates(proposed, [part.own_free, part.search.free[1]], part.rejected)


def _with_settled(
    part: Part, proposed: list[Pairs], memory: Memory | None
) -> tuple[np.ndarray, np.ndarray, Settled | None]:
    """An account with no news proposes nobody, so its earlier pairs stay, and those that are decided keep their scores.

    A new shared neighbour is news to both accounts, whereas news to either may unsettle a sure pair.
    """
    if memory is None or part.due is None:
        return *_open(part, proposed), None
    last = memory.recent[-1]
    i = np.arange(part.own.start, part.own.stop, dtype=np.int32).repeat(np.diff(last.indptr))
    j, is_held = _places(part.accounts[1], last.indices)
    a_due, b_due = part.due[0].take(i), part.due[1].take(j)
    is_held &= part.search.free[0].take(i) & part.search.free[1].take(j)
    staying, chance = is_held & ~(a_due & b_due), last.data
    is_decided = (chance < SETTINGS.open_chance[0]) | ((chance > SETTINGS.open_chance[1]) & ~(a_due | b_due))
    keeping = np.flatnonzero(staying & is_decided)
    pairs = _open(part, [*proposed, (i[staying], j[staying])])
    at = np.searchsorted(pair_keys(*pairs), pair_keys(i[keeping], j[keeping]))
    return *pairs, Settled(at, memory.log_odds[keeping], memory.strength.take(keeping, axis=1))


def _places(held: np.ndarray, accounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where these accounts are in a part, and which are in it at all."""
    place = np.zeros(max(held[-1], accounts.max(initial=0)) + 1, np.int32)
    place[held] = np.arange(1, len(held) + 1)
    found = place.take(accounts)
    return found - 1, found > 0


def _rivals_elsewhere(part: Part, memory: Memory | None) -> np.ndarray | None:
    """The best claims of the other parts on each account of b. They are one step old, so no part waits for another."""
    if part.rivals is None or memory is None:
        return None
    own = np.zeros(part.rivals.shape[:2], np.float32)
    place, is_held = _places(part.accounts[1], memory.claimed)
    own[:, place[is_held]] = memory.claims[:, is_held]
    return np.where(own == part.rivals[..., 0], part.rivals[..., 1], part.rivals[..., 0])


def _exported(part: Part, matrix: sp.csr_array) -> sp.csr_array:
    """`matrix` has pairs only in the own rows."""
    start = matrix.indptr[part.own.start : part.own.stop + 1]
    return sp.csr_array((matrix.data, part.accounts[1].take(matrix.indices), start), (len(start) - 1, part.b_size))
