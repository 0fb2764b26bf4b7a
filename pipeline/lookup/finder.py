"""Who is this? One probability for each person that a record may be, from every kind of evidence that it has."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.errors import InputError
from linkctl.model.network import USE_DETAILS
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.decision.assignment import distinct_keys, pair_keys, ranks
from linkctl.pipeline.evidence.things.uses import shared_kinds
from linkctl.pipeline.lookup.by_profile import Compared, People, ProfileIndex
from linkctl.pipeline.lookup.columns import LoadedColumns
from linkctl.pipeline.lookup.evidence import LookupEvidence, Neighbours, Things
from linkctl.pipeline.lookup.loaded import Loaded, Records
from linkctl.pipeline.lookup.ranker import ByProfile, Lists, Ranker
from linkctl.pipeline.lookup.settings import LOOKUP
from linkctl.pipeline.records.newcomers import Given
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import blocks_of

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


@dataclass(frozen=True)
class Question:
    """What some records give, as far as it decides which ranker weighs them."""

    own: int  # the network that they are, or are taken to be, like
    other: int
    competes: bool
    edges: bool
    directed: bool
    kinds: tuple[str, ...]
    details: frozenset[str]
    fields: frozenset[tuple[str, str]]  # the record model's, if it has a say


class Finder:
    """It builds each index when a look-up first needs it, and keeps it."""

    def __init__(self, loaded: Loaded) -> None:
        self.loaded = loaded
        self._rankers: dict[Question, Ranker] = {}
        self._evidence: dict[tuple, list[LookupEvidence]] = {}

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
        """Each record's likeliest people, in order."""
        given, left_out = self._given(records)
        questions = self._questions(records, given)
        if not given and not questions:
            causes = [f"{title} is left out, since {why}" for title, why in left_out.items()]
            raise InputError(f"Nothing that was given can be compared{': ' * bool(causes)}{'; '.join(causes)}.")
        for title, why in left_out.items():
            progress.warn(f"Left out {title}: {why}")
        rankers = {question: self._ranker(question) for question in questions}
        if given or any(ranker.is_trained for ranker in rankers.values()):
            rankers = {question: ranker for question, ranker in rankers.items() if ranker.is_trained}
        else:
            progress.warn(UNTRAINED)
        rows = []
        with progress.bar("Looking up", len(records.ids)) as advance:
            for block in blocks_of(len(records.ids), LOOKUP.records_in_a_block):
                part = {key: values[block] for key, values in given.items()}
                found = self._answer(records.block(block), part, rankers, top)
                rows += [Match(record + block.start, *rest) for record, *rest in found]
                advance(block.stop - block.start)
        return rows

    def _given(self, records: Records) -> tuple[Given, dict[str, str]]:
        """What the record model is to weigh. Neighbours and things alone are left to the rankers, where they do."""
        has_profile = len(records.profiles.columns) or records.ids.name
        columns, left_out = self.columns.read(records) if has_profile else ([], {})
        inside = len(self.loaded.names) == 1 or self.loaded.options.duplicates
        kinds = set() if records.things is None else {*records.things["kind"].unique()}
        is_unshared = any(sum(kind in each for each in self.loaded.kinds) == 1 for kind in kinds)
        if not (columns or inside or is_unshared):
            return {}, left_out
        return self.profiles.model.read(len(records.ids), columns, records.things, records.edges), left_out

    def _questions(self, records: Records, given: Given) -> list[Question]:
        """One for each network that the records' neighbours or things can be compared with."""
        loaded, edges, things = self.loaded, records.edges, records.things
        kinds = set() if things is None else {*things["kind"].unique()}
        details = frozenset(() if things is None else {*things} & {*USE_DETAILS})
        like = records.network
        if like is None and edges is not None:
            like = int(np.bincount(loaded.network[edges["account"]]).argmax())
        sides, found = range(len(loaded.names)), []
        for other in sides:
            sharing = [side for side in sides if side != other and kinds & loaded.kinds[side] & loaded.kinds[other]]
            own = next(iter(sharing), other) if like is None else like
            networks = loaded.networks[own], loaded.networks[other]
            has_edges = edges is not None and all(len(network.source) for network in networks)
            shared = tuple(sorted(kinds & loaded.kinds[own] & loaded.kinds[other])) if own != other else ()
            # Inside a network there is nothing to learn from, so its own neighbours are the last resort.
            if (has_edges or shared) and (own != other or not (given or any(len(n.source) for n in self._others(own)))):
                directed = has_edges and not any(network.undirected for network in networks)
                directed = directed and edges is not None and not (edges["out"] & edges["in"]).all()
                competes = records.network is not None and not loaded.has_duplicates(own)
                fields = frozenset(self._comparable(given))
                found.append(Question(own, other, competes, has_edges, directed, shared, details, fields))
        return found

    def _others(self, side: int) -> list:
        return [network for n, network in enumerate(self.loaded.networks) if n != side]

    def _comparable(self, given: Given) -> set[tuple[str, str]]:
        """Any profile stands for a whole one: the record model's odds already say how much a part tells."""
        keys = {(field.title, field.part) for field in self.profiles.model.fields} if given else set()
        shared = {key for key in keys if key[1] in ("things", "edges")}
        return (shared & {*given}) | (keys - shared if {*given} - shared else set())

    def _ranker(self, question: Question) -> Ranker:
        if question not in self._rankers:
            loaded, own, other = self.loaded, question.own, question.other
            size = loaded.networks[own].size
            beliefs = loaded.between(own, other) if own != other else sp.eye_array(size, format="csr")
            ranker = Ranker(self._evidence_for(question, beliefs), beliefs, question.competes)

            def by_profile(accounts: np.ndarray) -> ByProfile | None:
                if not question.fields:
                    return None
                accounts = accounts + loaded.starts[own]
                given = self.profiles.model.of_accounts(accounts)
                given = {
                    key: v
                    for key, v in given.items()
                    if key in question.fields or key[1] == "text" and (key[0], "original") in question.fields
                }
                network = own if question.competes else None
                return partial(self._by_profile, given, self.profiles.search.propose(given), other, network, accounts)

            ranker.train(by_profile, learns=own != other)
            self._rankers[question] = ranker
        return self._rankers[question]

    def _evidence_for(self, question: Question, beliefs: sp.csr_array) -> list[LookupEvidence]:
        key = question.own, question.other, question.edges, question.directed, question.kinds, question.details
        if key not in self._evidence:
            networks = self.loaded.networks[question.own], self.loaded.networks[question.other]
            sure = np.column_stack((beliefs > SETTINGS.sure_record).nonzero())
            kinds = [uses for uses in shared_kinds(networks) if uses.kind in question.kinds] if question.kinds else []
            found: list[LookupEvidence] = [Things(uses, sure, question.details) for uses in kinds]
            self._evidence[key] = found + (
                [Neighbours(*networks, beliefs, question.directed)] if question.edges else []
            )
        return self._evidence[key]

    def _by_profile(
        self,
        given: Given,
        proposed: np.ndarray,
        other: int,
        network: int | None,
        own: np.ndarray | None,
        keys: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        start = self.loaded.starts[other]
        compared = self.profiles.compare(given, distinct_keys([proposed, keys + start]), network, own)
        kept = self.loaded.network[compared.account] == other
        log_odds = np.log(np.maximum(compared.weighed.odds[kept], 1e-30) / self.profiles.people.count)
        return pair_keys(compared.record[kept], compared.account[kept] - start), log_odds

    def _lists(self, records: Records, given: Given, proposed: np.ndarray, question: Question, ranker: Ranker) -> Lists:
        edges = None if records.edges is None else self._edges_in(question.own, records.edges)
        rows = [each.of_records(len(records.ids), edges, records.things) for each in ranker.evidence]
        network = question.own if question.competes else None
        by_profile = partial(self._by_profile, given, proposed, question.other, network, None) if given else None
        lists = ranker.lists(rows, by_profile)
        # A record that has only a profile is the record model's alone.
        has = [np.zeros(0, int) if edges is None or not question.edges else edges["record"].to_numpy()]
        has += [] if records.things is None or not question.kinds else [records.things["account"].to_numpy()]
        return lists.only(np.isin(lists.record, np.concatenate(has)))

    def _edges_in(self, side: int, edges: pd.DataFrame) -> pd.DataFrame:
        """A neighbour in another network stands for its person's accounts in this one."""
        account = edges["account"].to_numpy()
        if (elsewhere := self.loaded.network[account] != side).any():
            row, others = self.linked.accounts(self.linked.of[account[elsewhere]])
            carried = edges[elsewhere].iloc[row].assign(account=others)
            edges = pd.concat([edges[~elsewhere], carried[self.loaded.network[others] == side]])
        return edges.assign(account=edges["account"] - self.loaded.starts[side])

    def _answer(self, records: Records, given: Given, rankers: dict[Question, Ranker], top: int) -> list[tuple]:
        people, starts = self.profiles.people if given else self.linked, self.loaded.starts
        proposed = self.profiles.search.propose(given) if given else np.zeros(0, np.int64)
        lists = {question: self._lists(records, given, proposed, question, each) for question, each in rankers.items()}
        odds = [
            pd.Series(
                rankers[question].odds(each), pair_keys(each.record, people.of[each.account + starts[question.other]])
            )
            for question, each in lists.items()
        ]
        compared, found = None, _shared_out([each.groupby(level=0).sum() for each in odds])
        if given:
            keys = [proposed, *(pair_keys(each.record, each.account + starts[q.other]) for q, each in lists.items())]
            compared = self.profiles.compare(given, distinct_keys(keys), records.network)
            found = _merged(found, *self.profiles.probabilities(compared, records.network))
            if self.columns.key:
                found = _with_keyed(found, *self.profiles.keyed(compared))

        keys, probability = found.index.to_numpy(np.int64), found.to_numpy()
        is_trained = all(ranker.is_trained for ranker in rankers.values())
        rank = ranks(keys >> 32, probability)
        kept = np.flatnonzero((rank < top) & (probability >= LOOKUP.least_probability * is_trained))
        kept = kept[np.lexsort([rank[kept], keys[kept] >> 32])]
        row, account = people.accounts(keys[kept] & 0xFFFFFFFF)
        record, probability = keys[kept][row] >> 32, np.where(is_trained, probability[kept][row], np.nan)
        reasons = self._reasons(record, account, compared, [(rankers[q], starts[q.other], v) for q, v in lists.items()])
        return list(zip(record, rank[kept][row] + 1, account, probability, reasons, strict=True))

    @staticmethod
    def _reasons(
        record: np.ndarray, account: np.ndarray, compared: Compared | None, ranked: list[tuple[Ranker, int, Lists]]
    ) -> list[dict[str, float]]:
        """The weightiest come first."""
        found: list[dict[str, float]] = [{} for _ in record]
        for n, row in enumerate(compared.rows(record, account) if compared else ()):
            found[n] = compared.reasons(row) if compared and row >= 0 else {}
        for ranker, start, lists in ranked:
            rows = pd.Index(pair_keys(lists.record, lists.account + start)).get_indexer(pair_keys(record, account))
            for n, reasons in zip(np.flatnonzero(rows >= 0), ranker.reasons(lists.only(rows[rows >= 0])), strict=True):
                found[n] |= reasons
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
