"""Hidden seeds as training cases: each one's list of candidates, as it is and as if the partner had no account."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkctl.pipeline import kernels
from linkctl.pipeline.decision.assignment import among, highest, pair_keys, ranks
from linkctl.pipeline.evidence import neighbours
from linkctl.pipeline.evidence.beliefs import Beliefs
from linkctl.pipeline.learning.parts import Part
from linkctl.pipeline.learning.scored_candidates import ScoredCandidates
from linkctl.pipeline.learning.scorer import Scorer, TrainingLists, log_odds_of
from linkctl.pipeline.settings import SETTINGS


@dataclass(frozen=True, eq=False)
class HoldoutResult:
    """How one side of one fold's hidden seeds fared, beside all its free accounts."""

    side: int
    has_profiles: bool
    real: TrainingLists
    decoys: TrainingLists
    stratum: np.ndarray  # per hidden seed
    partner_chance: np.ndarray  # per hidden seed: the probability given to its partner
    best_chance: np.ndarray  # per hidden seed: the highest probability in its list
    decoy_chance: np.ndarray  # per hidden seed: the same without the partner
    stranger_stratum: np.ndarray  # per further list of the decoys
    free_stratum: np.ndarray  # per free account
    free_chance: np.ndarray  # per free account: the highest probability in its list
    easiest_chance: float  # the mean of that among the twentieth with most matched neighbours

    @property
    def recovered(self) -> np.ndarray:
        """Per hidden seed: whether its partner came first."""
        return (self.partner_chance > 0) & (self.partner_chance >= self.best_chance)

    def training_lists(self, partnered: np.ndarray) -> list[TrainingLists]:
        """Weight the decoys by the odds of having no partner. `partnered` is that share in each stratum.

        Strangers take over that weight where next to nobody has a partner, and so no seed is there to be a decoy.
        They also do where hidden seeds are too few to show how often two people share a name.
        """
        hidden = len(self.stratum)
        by_strangers = np.exp(-((partnered / SETTINGS.few_partnered) ** 2))
        if self.has_profiles:
            by_strangers = np.maximum(by_strangers, 1 / (1 + (hidden / SETTINGS.few_hidden) ** 3))
        decoy = ((1 - by_strangers) * (1 / partnered - 1))[self.stratum]
        stranger = (by_strangers * (1 - partnered))[self.stranger_stratum]
        stranger *= hidden / max(partnered[self.stranger_stratum].sum(), 1e-9)
        return [self.real, replace(self.decoys, weight=np.concatenate([decoy, stranger]))]

    def best_candidates(self, partnered: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each hidden seed's first choice, then its decoy's: the probability, whether it is right, and a weight."""
        hidden = len(self.stratum)
        weight = np.concatenate([lists.weight[:hidden] for lists in self.training_lists(partnered)])
        return np.r_[self.best_chance, self.decoy_chance], np.r_[self.recovered, np.zeros(hidden, bool)], weight

    def first_choices(self, partnered: np.ndarray) -> TrainingLists:
        """The likely ones of those, each as a list of one whose only feature is its log odds."""
        chance, right, weight = self.best_candidates(partnered)
        likely = np.flatnonzero(chance > 0.5)
        features, lists = log_odds_of(chance[likely])[np.newaxis], np.arange(len(likely))
        return TrainingLists(features, np.zeros(len(likely)), right[likely], lists, weight[likely])


@dataclass(frozen=True, eq=False)
class Cases:
    """The best pairs of one side's hidden seeds and strangers. An account of b may have some in several parts."""

    own: np.ndarray
    other: np.ndarray
    inputs: np.ndarray
    strength: np.ndarray
    log_odds: np.ndarray
    offset: np.ndarray  # the log chance that no other account takes `other`
    chance: np.ndarray
    is_backed: np.ndarray  # whether the neighbours make it certain

    @classmethod
    def join(cls, parts: list[Cases]) -> Cases:
        return cls(**{name: np.concatenate([vars(each)[name] for each in parts], axis=-1) for name in vars(parts[0])})


def strangers(hidden: np.ndarray, free: np.ndarray, side: int) -> np.ndarray:
    """Free accounts to serve as further decoys. A few have a partner all the same, so they err on the safe side."""
    if not len(hidden):
        return np.zeros(0, np.int64)
    others = free.copy()
    others[hidden[:, side]] = False
    return np.random.default_rng(hidden[0]).permutation(np.flatnonzero(others))[: SETTINGS.strangers].copy()


def cases_of(scored: ScoredCandidates, chance: np.ndarray, available: np.ndarray, part: Part, side: int) -> Cases:
    assert part.cases
    pairs = np.flatnonzero(part.cases[side].take(scored.accounts[side]))
    accounts, offset = [each[pairs] for each in scored.accounts], np.log(available[1 - side, pairs])
    kept = ranks(accounts[side], scored.log_odds[pairs] + offset) < SETTINGS.list_length
    kept |= among(pair_keys(*accounts), pair_keys(*part.hidden.nonzero()))
    pairs, accounts = pairs[kept], [whole[each[kept]] for whole, each in zip(part.accounts, accounts, strict=True)]
    similarity = scored.rival_feature(neighbours.SIMILARITY)[pairs]
    return Cases(
        accounts[side],
        accounts[1 - side],
        scored.inputs(pairs),
        scored.strength[:, pairs],
        scored.log_odds[pairs],
        offset[kept],
        chance[pairs],
        (chance[pairs] > SETTINGS.backed_probability) & (similarity > SETTINGS.backed_similarity),
    )


def examine(
    found: Cases,
    best: np.ndarray,
    beliefs: Beliefs,
    hidden: np.ndarray,
    strangers: np.ndarray,
    free: np.ndarray,
    side: int,
    scorer: Scorer,
    has_profiles: bool,
) -> HoldoutResult:
    """`best` has each account's highest probability. A stranger's backed pair is taken for its partner."""
    cases = np.r_[hidden[:, side], strangers]
    owner = pd.Index(cases).get_indexer(found.own).astype(np.int32)
    is_partner = found.other == np.r_[hidden[:, 1 - side], np.full(len(strangers), -1)][owner]
    right = np.where(owner < len(hidden), is_partner, found.is_backed)
    rank = ranks(owner, found.log_odds + found.offset)

    def lists(kept: np.ndarray, count: int) -> TrainingLists:
        return TrainingLists(
            found.inputs.compress(kept, axis=1), found.offset[kept], right[kept], owner[kept], np.ones(count)
        )

    real = lists((owner < len(hidden)) & (right | (rank < SETTINGS.list_length)), len(hidden))
    in_decoys = ~right & (rank < SETTINGS.decoy_list_length)
    decoys = lists(in_decoys, len(cases))
    # Without the partner, its rivals lead the list.
    strength = np.ascontiguousarray(found.strength * ~right)
    leads = kernels.leads(owner, strength, kernels.best_two(owner, strength, len(cases)))
    first_lead = len(decoys.features) - (2 - side) * len(leads)
    decoys.features[first_lead : first_lead + len(leads)] = leads[:, in_decoys]
    decoy_chance = decoys.chances(scorer.log_odds(decoys.features))[0]

    share = beliefs.matched_share(side)
    cuts = np.quantile(share[free], np.arange(1, SETTINGS.strata) / SETTINGS.strata) if free.any() else []
    stratum = sum((share > cut for cut in cuts), np.zeros(len(share), np.int8))
    seen, count = beliefs.seen[side][0][free], free.sum() // 20 + 1
    easiest = np.argpartition(-seen, count - 1)[:count] if len(seen) else np.zeros(0, np.int64)
    return HoldoutResult(
        side,
        has_profiles,
        real,
        decoys,
        stratum=stratum[hidden[:, side]],
        partner_chance=highest(owner[right], found.chance[right], len(cases))[: len(hidden)].astype(best.dtype),
        best_chance=best[hidden[:, side]],
        decoy_chance=highest(decoys.owner, decoy_chance, len(cases))[: len(hidden)],
        stranger_stratum=stratum[strangers],
        free_stratum=stratum[free],
        free_chance=best[free],
        easiest_chance=best[free][easiest].sum() / max(len(easiest), 1),
    )
