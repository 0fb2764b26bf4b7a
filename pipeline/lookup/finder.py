"""Who is this? One probability for each person that a record may be, from every kind of evidence that it has."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.errors import InputError
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.decision.assignment import distinct_keys, pair_keys, ranks
from linkctl.pipeline.evidence.things.uses import shared_kinds
from linkctl.pipeline.lookup.by_profile import Compared, People, ProfileIndex
from linkctl.pipeline.lookup.columns import LoadedColumns
from linkctl.pipeline.lookup.evidence import LookupEvidence, Neighbours, Things
from linkctl.pipeline.lookup.loaded import Loaded, Records
from linkctl.pipeline.lookup.questions import Comparison, Question, questions
from linkctl.pipeline.lookup.ranker import ByProfile, Lists, Ranker
from linkctl.pipeline.lookup.settings import LOOKUP
from linkctl.pipeline.records.newcomers import Given
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import blocks_of

NOTHING_SHARED = "it is blank, or the loaded networks have nothing of its kind"
UNTRAINED = (
    "Too few accounts are linked to learn how far neighbours and things can be trusted, so they only rank. "
    "Add known pairs with `linkctl ingest --seeds FILE`, and run `linkctl link`."
)


class Match(NamedTuple):
    """One account of a person whom a record may be."""

    record: int
    rank: int  # the person's, from 1
    account: int
    probability: float  # the person's; NaN where the evidence only ranks
    reasons: dict[str, float]  # words and their log odds, the weightiest first


class Finder:
    """It builds each index when a look-up first needs it, and keeps it."""

    def __init__(self, loaded: Loaded) -> None:
        self.loaded = loaded
        self._rankers: dict[Question, Ranker] = {}
        self._evidence: dict[Comparison, list[LookupEvidence]] = {}

    @cached_property
    def columns(self) -> LoadedColumns:
        return LoadedColumns(self.loaded)

    @cached_property
    def profiles(self) -> ProfileIndex:
        return ProfileIndex(self.loaded, self.columns)

    @cached_property
    def linked(self) -> People:
        return People(self.loaded.person)

    def find(self, records: Records, top: int = 5, progress: Progress = SILENT) -> list[Match]:
        """Each record's likeliest people, in order, and each person's best-matching account first."""
        given, left_out = self._given(records)
        asked = questions(self.loaded, records, given)
        if not given and not asked:
            causes = [f"{title} is left out, since {why}" for title, why in left_out.items()]
            raise InputError(f"Nothing that was given can be compared: {'; '.join(causes) or NOTHING_SHARED}.")
        for title, why in left_out.items():
            progress.warn(f"Left out {title}: {why}")
        trained = [question for question in asked if self._ranker(question).is_trained]
        if not (given or trained):
            progress.warn(UNTRAINED)
        asked = trained if given or trained else asked
        rows = []
        with progress.bar("Looking up", len(records.ids)) as advance:
            for block in blocks_of(len(records.ids), LOOKUP.records_in_a_block):
                part = {key: values[block] for key, values in given.items()}
                found = self._answer(records.block(block), part, asked, top)
                rows += [Match(record + block.start, *rest) for record, *rest in found]
                advance(block.stop - block.start)
        return rows

    def _given(self, records: Records) -> tuple[Given, dict[str, str]]:
        """What the record model is to weigh. Neighbours and things alone are left to the rankers, where they do."""
        has_profile = len(records.profiles.columns) or records.ids.name
        columns, left_out = self.columns.read(records) if has_profile else ([], {})
        inside = len(self.loaded.names) == 1 or self.loaded.options.duplicates
        is_unshared = any(sum(kind in each for each in self.loaded.kinds) == 1 for kind in records.kinds)
        if not (columns or (inside and (records.kinds or records.edges is not None)) or is_unshared):
            return {}, left_out
        return self.profiles.model.read(len(records.ids), columns, records.things, records.edges), left_out

    def _ranker(self, question: Question) -> Ranker:
        if question in self._rankers:
            return self._rankers[question]
        loaded, own, other = self.loaded, question.comparison.own, question.comparison.other
        beliefs = loaded.between(own, other) if own != other else sp.eye_array(loaded.networks[own].size, format="csr")
        ranker = Ranker(self._evidence_for(question.comparison, beliefs), beliefs, question.competes)

        def by_profile(stand_ins: np.ndarray) -> ByProfile | None:
            if not (question.profile or question.sets):
                return None
            accounts = stand_ins + loaded.starts[own]
            given = {key: v for key, v in self.profiles.model.of_accounts(accounts).items() if question.shows(key)}
            return partial(self._by_profile, question, given, self.profiles.search.propose(given), accounts)

        ranker.train(by_profile, learns=own != other)
        return self._rankers.setdefault(question, ranker)

    def _evidence_for(self, wanted: Comparison, beliefs: sp.csr_array) -> list[LookupEvidence]:
        if wanted not in self._evidence:
            networks = self.loaded.networks[wanted.own], self.loaded.networks[wanted.other]
            sure = np.column_stack((beliefs > SETTINGS.sure_record).nonzero())
            kinds = shared_kinds(networks, wanted.kinds) if wanted.kinds else []
            found: list[LookupEvidence] = [Things(uses, sure, wanted.details) for uses in kinds]
            self._evidence[wanted] = found + ([Neighbours(*networks, beliefs, wanted.directed)] if wanted.edges else [])
        return self._evidence[wanted]

    def _by_profile(
        self, question: Question, given: Given, proposed: np.ndarray, own: np.ndarray | None, keys: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        other, network = question.comparison.other, question.comparison.own if question.competes else None
        start = self.loaded.starts[other]
        compared = self.profiles.compare(given, distinct_keys([proposed, keys + start]), network, own)
        kept = self.loaded.network[compared.account] == other
        log_odds = np.log(np.maximum(compared.weighed.odds[kept], 1e-30) / self.profiles.people.count)
        return pair_keys(compared.record[kept], compared.account[kept] - start), log_odds

    def _ranked(self, records: Records, given: Given, proposed: np.ndarray, question: Question) -> _Ranked:
        ranker, wanted, things = self._rankers[question], question.comparison, records.things
        edges = self._edges_in(wanted.own, records.edges) if wanted.edges else None
        rows = [each.of_records(len(records.ids), edges, things) for each in ranker.evidence]
        lists = ranker.lists(rows, partial(self._by_profile, question, given, proposed, None) if given else None)
        # A record that has only a profile is the record model's alone.
        has = [] if edges is None else [edges["record"]]
        has += [] if things is None else [things.loc[things["kind"].isin(wanted.kinds), "account"]]
        lists = lists.only(np.isin(lists.record, np.concatenate(has)))
        return _Ranked(ranker, lists, lists.account + self.loaded.starts[wanted.other])

    def _edges_in(self, side: int, edges: pd.DataFrame) -> pd.DataFrame:
        """A neighbour in another network stands for its person's accounts in this one."""
        account = edges["account"].to_numpy()
        if (elsewhere := self.loaded.network[account] != side).any():
            row, others = self.linked.accounts(self.linked.of[account[elsewhere]])
            carried = edges[elsewhere].iloc[row].assign(account=others)
            edges = pd.concat([edges[~elsewhere], carried[self.loaded.network[others] == side]])
        return edges.assign(account=edges["account"] - self.loaded.starts[side])

    def _answer(self, records: Records, given: Given, asked: list[Question], top: int) -> list[tuple]:
        people = self.profiles.people if given else self.linked
        proposed = self.profiles.search.propose(given) if given else np.zeros(0, np.int64)
        ranked = [self._ranked(records, given, proposed, question) for question in asked]
        compared, found = None, _shared_out([each.odds(people) for each in ranked])
        if given:
            keys = distinct_keys([proposed, *(each.keys for each in ranked)])
            compared = self.profiles.compare(given, keys, records.network)
            found = _merged(found, *self.profiles.probabilities(compared, records.network))
            if self.columns.key:
                found = _with_keyed(found, *self.profiles.keyed(compared))

        keys, probability = found.index.to_numpy(np.int64), found.to_numpy()
        rank, is_trained = ranks(keys >> 32, probability), all(each.ranker.is_trained for each in ranked)
        kept = np.flatnonzero((rank < top) & (probability >= LOOKUP.least_probability * is_trained))
        kept = kept[np.lexsort([rank[kept], keys[kept] >> 32])]
        row, account = people.accounts(keys[kept] & 0xFFFFFFFF)
        record, probability = keys[kept][row] >> 32, np.where(is_trained, probability[kept][row], np.nan)
        reasons = _reasons(pair_keys(record, account), compared, ranked)
        rows = zip(record, rank[kept][row] + 1, account, probability, reasons, strict=True)
        return sorted(rows, key=lambda each: (*each[:2], -sum(each[-1].values())))


@dataclass(frozen=True, eq=False)
class _Ranked:
    ranker: Ranker
    lists: Lists
    account: np.ndarray  # the candidates, numbered through the networks

    @property
    def keys(self) -> np.ndarray:
        return pair_keys(self.lists.record, self.account)

    def odds(self, people: People) -> pd.Series:
        """By the key of a record and a person."""
        return (
            pd.Series(self.ranker.odds(self.lists)).groupby(pair_keys(self.lists.record, people.of[self.account])).sum()
        )


def _reasons(keys: np.ndarray, compared: Compared | None, ranked: list[_Ranked]) -> list[dict[str, float]]:
    """For these keys of a record and an account."""
    found = compared.reasons(keys) if compared else [{} for _ in keys]
    for each in ranked:
        rows = pd.Index(each.keys).get_indexer(keys)
        reasons = each.ranker.reasons(each.lists.only(rows[rows >= 0]))
        for n, more in zip(np.flatnonzero(rows >= 0).tolist(), reasons, strict=True):
            found[n] |= more
    weighty = ([item for item in each.items() if abs(item[1]) >= LOOKUP.least_reason] for each in found)
    return [dict(sorted(each, key=lambda item: -abs(item[1]))) for each in weighty]


def _shared_out(odds: list[pd.Series]) -> pd.Series:
    """Each network's odds, by the key of a record and a person, to probabilities.

    A person has their best odds anywhere. People compete inside each network, but not across: there they may be one.
    """
    if not odds:
        return pd.Series([], pd.Index([], np.int64), float)
    best = pd.concat(odds).groupby(level=0).max()
    rivals = [best[each.index] for each in odds]
    shares = [each / (1 + each.groupby(each.index.to_numpy() >> 32).transform("sum")) for each in rivals]
    return pd.concat(shares).groupby(level=0).min()


def _merged(ranked: pd.Series, keys: np.ndarray, by_profile: np.ndarray) -> pd.Series:
    """The rankers know more of their people. The profile shares out what they leave, among the others."""
    if ranked.empty:
        return pd.Series(by_profile, keys)
    size, others = (keys >> 32).max() + 1, ranked.index.get_indexer(keys) < 0
    left = 1 - np.bincount(ranked.index.to_numpy() >> 32, ranked.to_numpy(), size)
    left_by_profile = 1 - np.bincount(keys[~others] >> 32, by_profile[~others], size)
    share = (left.clip(0) / left_by_profile.clip(1e-9)).clip(max=1)
    return pd.concat([ranked, pd.Series(by_profile * share[keys >> 32], keys)[others]]).sort_index()


def _with_keyed(found: pd.Series, keys: np.ndarray, probability: np.ndarray) -> pd.Series:
    """The user's key settles it, and leaves the others what it doubts."""
    left = pd.Series(1 - probability, keys >> 32).reindex(found.index.to_numpy(np.int64) >> 32, fill_value=1)
    return pd.Series(probability, keys).combine_first(found * left.to_numpy())
