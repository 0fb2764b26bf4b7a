"""Probabilities for the accounts of one network, from a newcomer's neighbours and things, and its profile with them.

The scorer learns to say what the last run said. Loaded accounts stand in for newcomers, and each one's right answer
is drawn from the run's probabilities.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from linkctl.pipeline.decision.assignment import distinct_keys, pair_keys, ranks
from linkctl.pipeline.learning.scorer import Scorer, TrainingLists
from linkctl.pipeline.lookup.evidence import LookupEvidence
from linkctl.pipeline.lookup.settings import LOOKUP
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import blocks_of

# Given keys of a record and an account that other evidence proposes: those and its own, with the log odds of each.
ByProfile = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
PROFILE_ODDS = (-12, 20)  # neither end may overrule all else


@dataclass(frozen=True, eq=False)
class Lists:
    """Candidates, sorted by their record."""

    record: np.ndarray
    account: np.ndarray
    available: np.ndarray  # the chance that no loaded account has claimed it
    features: dict[tuple[int, str], np.ndarray]  # by the number of the evidence, or -1 for the profile, and by name

    def only(self, kept: np.ndarray) -> Lists:
        features = {name: values[kept] for name, values in self.features.items()}
        return Lists(self.record[kept], self.account[kept], self.available[kept], features)


class Ranker:
    def __init__(self, evidence: list[LookupEvidence], beliefs: sp.csr_array, competes: bool) -> None:
        """`beliefs` are by the accounts of the newcomers' network and of the other. It `competes` with the first."""
        self.evidence, self.beliefs, self.competes = evidence, beliefs, competes
        self.claims, self.is_trained = np.minimum(beliefs.sum(axis=0), 1), False
        self.priors = {(n, name): prior for n, each in enumerate(evidence) for name, prior in each.priors.items()}
        self.contested = [(n, next(iter(each.priors))) for n, each in enumerate(evidence)]

    def lists(self, rows: list[Any], by_profile: ByProfile | None, own: np.ndarray | None = None) -> Lists:
        """`rows` are those of each kind of evidence. Stand-ins come with their `own` accounts, which claim nobody."""

        def available(record: np.ndarray, account: np.ndarray) -> np.ndarray:
            if not self.competes or not len(record):
                return np.ones(len(record))
            claims = self.claims[account] - (0 if own is None else self.beliefs[own[record], account])
            return np.clip(1 - claims, LOOKUP.least_available, 1)

        found = []
        for each, its_rows in zip(self.evidence, rows, strict=True):
            record, account, score = each.propose(its_rows)
            score = score * (1 - SETTINGS.claimed_discount * (1 - available(record, account)))
            found.append(pair_keys(record, account)[ranks(record, score) < LOOKUP.candidates])
        keys, features = distinct_keys(found), {}
        if by_profile:
            keys, log_odds = by_profile(keys)
            features = {(-1, "log odds"): log_odds.clip(*PROFILE_ODDS), (-1, "for"): log_odds.clip(0, PROFILE_ODDS[1])}
        record, account = keys >> 32, keys & 0xFFFFFFFF
        for n, (each, its_rows) in enumerate(zip(self.evidence, rows, strict=True)):
            features |= {(n, name): values for name, values in each.describe(its_rows, record, account).items()}
        return Lists(record, account, available(record, account), features)

    def train(self, by_profile: Callable[[np.ndarray], ByProfile | None], learns: bool) -> None:
        """`by_profile` is given the stand-ins. Unless it `learns`, the prior weights rank the candidates."""
        accounts, partner, weight = self._stand_ins()
        real, decoys = [], []
        for block in blocks_of(len(accounts), LOOKUP.records_in_a_block):
            own = accounts[block]
            lists = self.lists([each.of_accounts(own) for each in self.evidence], by_profile(own), own)
            right, has_partner = lists.account == partner[block][lists.record], partner[block] >= 0
            real.append(self._training_lists(lists, right, weight[block]))
            rest = lists.only(~right & has_partner[lists.record])
            decoys.append(self._training_lists(rest, np.zeros(len(rest.record), bool), weight[block] * has_partner))
        # Whoever is looked up may be absent more often than the loaded accounts' partners are.
        present = LOOKUP.most_present if self.competes else LOOKUP.present
        with_partner = weight[partner >= 0].sum()
        for each in decoys:
            each.weight[:] *= max(1 / present - weight.sum() / max(with_partner, 1e-9), 0)
        training = TrainingLists.join([*real, *(each for each in decoys if each.weight.any())])
        priors = [1.0 if name == (-1, "log odds") else self.priors.get(name, 0) for name in lists.features]
        priors += [0] * (len(training.features) - len(priors))
        sample = training.features if len(training.owner) else np.zeros((len(priors), 1), np.float32)
        self.scorer = Scorer(np.array(priors), sample.mean(axis=1), sample.std(axis=1) + 0.05)
        self.ordinary = np.median(sample, axis=1, keepdims=True)
        self.is_trained = learns and training.right.sum() >= SETTINGS.fewest_seeds
        for _ in range(LOOKUP.fits if self.is_trained else 0):
            self.scorer.fit(training, SETTINGS.linear_decay, SETTINGS.hidden_decay)

    def _stand_ins(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Some accounts, each with a partner or -1, and with a weight that makes them a fair sample."""
        rng, beliefs = np.random.default_rng(0), self.beliefs
        accounts = np.flatnonzero(np.any([each.has for each in self.evidence], axis=0))
        running = np.r_[0, beliefs.data.cumsum()]
        drawn = np.searchsorted(running, running[beliefs.indptr[accounts]] + rng.random(len(accounts)), "right") - 1
        partner = np.where(drawn < beliefs.indptr[accounts + 1], np.append(beliefs.indices, -1)[drawn], -1)
        strata = [np.flatnonzero((partner >= 0) == kind) for kind in (True, False)]
        chosen = [np.sort(rng.permutation(each)[: LOOKUP.stand_ins]) for each in strata]
        weight = np.concatenate([np.full(len(c), len(s) / max(len(c), 1)) for s, c in zip(strata, chosen, strict=True)])
        rows = np.concatenate(chosen)
        return accounts[rows], partner[rows], weight * len(rows) / max(weight.sum(), 1)

    def _training_lists(self, lists: Lists, right: np.ndarray, weight: np.ndarray) -> TrainingLists:
        return TrainingLists(self._inputs(lists), np.log(lists.available), right, lists.record, weight.astype(float))

    def _inputs(self, lists: Lists) -> np.ndarray:
        """The features, and how far each pair is ahead of its best rival."""
        leads = []
        for name in self.contested:
            strength = lists.features[name] * np.sqrt(lists.available)
            rank, best = ranks(lists.record, strength), np.zeros((lists.record.max(initial=0) + 1, 2))
            best[lists.record[rank < 2], rank[rank < 2]] = strength[rank < 2]
            leads += [strength - best[lists.record, (rank == 0).astype(int)], np.log1p(rank)]
        return np.stack([*lists.features.values(), *leads], dtype=np.float32)

    def odds(self, lists: Lists) -> np.ndarray:
        """Against none of them. Where it is not trained, they only rank."""
        return np.exp(self.scorer.log_odds(self._inputs(lists)).astype(float)) * lists.available

    def reasons(self, lists: Lists) -> list[dict[str, float]]:
        """For each pair and kind of evidence: the log odds that it would lose if that were an ordinary candidate's."""
        own = np.stack(list(lists.features.values()), dtype=np.float32)
        inputs = np.concatenate([own, np.repeat(self.ordinary[len(own) :], own.shape[1], axis=1)])
        found: list[dict[str, float]] = [{} for _ in lists.record]
        for n, each in enumerate(self.evidence):
            rows = [row for row, (number, _) in enumerate(lists.features) if number == n]
            without = inputs.copy()
            without[rows] = self.ordinary[rows]
            gains = self.scorer.log_odds(inputs) - self.scorer.log_odds(without)
            for pair, gain in enumerate(gains.tolist()):
                features = {name: v[pair] for (number, name), v in lists.features.items() if number == n}
                found[pair][each.words(features)] = gain
        return found
