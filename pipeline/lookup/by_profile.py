"""What the record model says of newcomers."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.pipeline.decision.assignment import distinct_keys, pair_keys
from linkctl.pipeline.evidence.profiles.column import Column, Kind
from linkctl.pipeline.evidence.things.evidence import plural
from linkctl.pipeline.lookup.columns import LoadedColumns
from linkctl.pipeline.lookup.loaded import Loaded, symmetric
from linkctl.pipeline.lookup.search import ProfileSearch, entries
from linkctl.pipeline.lookup.settings import LOOKUP
from linkctl.pipeline.profiles import lone_labels
from linkctl.pipeline.records.fields import THINGS, ValueField
from linkctl.pipeline.records.grouping import group
from linkctl.pipeline.records.model import fit_records
from linkctl.pipeline.records.newcomers import Given, OpenModel, Weighed
from linkctl.pipeline.records.sampler import EQUAL, MISSING, UNLIKE
from linkctl.pipeline.records.settings import RECORDS
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.starts.keys import contradicted


class People:
    """Each account's person, and each person's accounts."""

    def __init__(self, person: np.ndarray) -> None:
        self.of, self.count = person, int(person.max(initial=0)) + 1
        self.members = sp.csr_array((np.ones(len(person), bool), (person, np.arange(len(person)))))

    def accounts(self, people: np.ndarray, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Each account's position in `people`, and the account."""
        row, slot = entries(self.members, people, most)
        return row, self.members.indices[slot].astype(np.int64)


@dataclass(frozen=True, eq=False)
class Compared:
    """Pairs of a record and an account, sorted."""

    record: np.ndarray
    account: np.ndarray
    weighed: Weighed
    titles: dict[str, str]  # shorter ones for some columns

    def reasons(self, keys: np.ndarray) -> list[dict[str, float]]:
        """For these keys of a record and an account: words for each column, and its log odds."""
        rows = pd.Index(pair_keys(self.record, self.account)).get_indexer(keys)
        return [self._reasons(row) if row >= 0 else {} for row in rows]

    def _reasons(self, row: int) -> dict[str, float]:
        fields, level, weight = self.weighed.fields, self.weighed.level[row], self.weighed.weight[row]
        found = {}
        for title, is_thing in dict.fromkeys((field.title, field.part == THINGS) for field in fields):
            own = [n for n, f in enumerate(fields) if (f.title, f.part == THINGS) == (title, is_thing)]
            if levels := {level[n] for n in own} - {MISSING}:
                is_equal = levels == {EQUAL} and isinstance(fields[own[0]], ValueField)
                verdict = "unlike" if levels == {UNLIKE} else "equal" if is_equal else "alike"
                words = f"{'no ' * (verdict == 'unlike')}shared {plural(title)}" if is_thing else None
                found[words or f"{self.titles.get(title, title)} {verdict}"] = float(weight[own].sum())
        return found


class ProfileIndex:
    def __init__(self, loaded: Loaded, columns: LoadedColumns) -> None:
        self.loaded, self.columns = loaded, columns
        rejected = loaded.pairs(["rejected"])
        model = fit_records(loaded.networks, columns.columns, loaded.pairs(["seed"]), rejected)
        # The run's own links across networks know more. But it may not have looked for duplicates, which would
        # otherwise share a record's probability between them.
        pairs = model.pairs[model.pairs["probability"] >= LOOKUP.least_probability]
        is_unseen = (loaded.beliefs.sum(axis=1) == 0) & (not loaded.is_current)
        i, j = pairs["i"].to_numpy(), pairs["j"].to_numpy()
        pairs = pairs[(model.network[i] == model.network[j]) | is_unseen[i] | is_unseen[j]]
        self.labels = {column.title for column in lone_labels(loaded.networks, columns.columns)}
        pairs = pairs[:0] if self.labels else pairs
        allowed, linked = [True] * len(loaded.names), loaded.pairs(["seed", "inferred"])
        self.people = People(group(pairs, SETTINGS.sure_record, model.network, allowed, linked, rejected))
        self.model, believed = OpenModel(model, columns.columns, self.people.of), loaded.beliefs.tocoo()
        self.titles = _short_titles(columns.columns)
        self.search = ProfileSearch(model.fields)
        i, j = (self.people.of[np.r_[pairs[end], ends]] for end, ends in zip("ij", believed.coords, strict=True))
        # Between two people: the probability that they are one after all.
        self.doubts = symmetric(i, j, np.r_[pairs["probability"], believed.data], self.people.count)
        self.claims = np.minimum(self.doubts @ (self.model.shape > 0), 1)
        self.pieces = 1 + np.minimum(self.doubts.sum(axis=1), len(loaded.names))

    def compare(self, given: Given, keys: np.ndarray, network: int | None, own: np.ndarray | None = None) -> Compared:
        """Compare each record with the people of the accounts in its keys. `own` is as `OpenModel.weigh` has it."""
        wanted = distinct_keys([pair_keys(keys >> 32, self.people.of[keys & 0xFFFFFFFF])])
        row, account = self.people.accounts(wanted & 0xFFFFFFFF, RECORDS.widen_members)
        keys = distinct_keys([keys, pair_keys(wanted[row] >> 32, account)])
        keys = keys if own is None else keys[own[keys >> 32] != keys & 0xFFFFFFFF]
        record, account = keys >> 32, keys & 0xFFFFFFFF
        return Compared(record, account, self.model.weigh(given, record, account, network, own), self.titles)

    def probabilities(self, compared: Compared, network: int | None) -> tuple[np.ndarray, np.ndarray]:
        """Keys of a record and a person, and the probability of each."""
        keys = pair_keys(compared.record, self.people.of[compared.account])
        keys, first, place = np.unique(keys, return_index=True, return_inverse=True)
        record, person = keys >> 32, keys & 0xFFFFFFFF
        is_limited = network is not None and not self.loaded.has_duplicates(network)
        if network is None:
            prior = LOOKUP.present / (1 - LOOKUP.present) / self.people.count / self.pieces[person]
        else:
            prior = compared.weighed.prior[first]
            if is_limited:
                available = np.maximum(1 - self.claims[person, network], LOOKUP.least_available)
                prior = prior * np.where(self.model.shape[person, network], 1, available)
        odds = compared.weighed.odds[first] * prior
        probability = odds / (1 + np.bincount(record, odds)[record])
        probability *= (
            compared.weighed.odds[first] > 1
        )  # among a few people, even those with nothing in common get some
        if self.labels:
            is_equal = np.bincount(place, self._is_equal(compared, self.labels), len(keys)) > 0
            probability *= np.where(is_equal, 1, SETTINGS.unconfirmed_label)

        # The record may be this person by way of another who is the same.
        row, slot = entries(self.doubts, person)
        other = self.doubts.indices[slot]
        passed = probability[row] * self.doubts.data[slot]
        passed *= self.model.shape[other, network] == 0 if is_limited else 1
        keys, place = np.unique(np.r_[keys, pair_keys(record[row], other)], return_inverse=True)
        return keys, np.minimum(np.bincount(place, np.r_[probability, passed], len(keys)), 1 - 1e-6)

    def keyed(self, compared: Compared) -> tuple[np.ndarray, np.ndarray]:
        """The same for the people that the user's key names. Several people who have one key share it."""
        rows = np.flatnonzero(self._is_equal(compared, {self.columns.key.title} if self.columns.key else set()))
        levels = {field: compared.weighed.level[rows, n] for n, field in enumerate(compared.weighed.fields)}
        keys, place = np.unique(
            pair_keys(compared.record[rows], self.people.of[compared.account[rows]]), return_inverse=True
        )
        stands = np.bincount(place, ~contradicted(levels, len(rows)), len(keys)) > 0
        is_alone = np.bincount(keys >> 32)[keys >> 32] == 1
        return keys[is_alone], np.where(stands, 1, SETTINGS.contradicted_key)[is_alone]

    @staticmethod
    def _is_equal(compared: Compared, titles: set[str]) -> np.ndarray:
        """In any one of these columns."""
        level, equal = compared.weighed.level, np.zeros(len(compared.record), bool)
        for title in titles:
            own = level[:, [field.title == title for field in compared.weighed.fields]]
            equal |= (own == EQUAL).any(axis=1) & np.isin(own, (EQUAL, MISSING)).all(axis=1)
        return equal


def _short_titles(columns: list[Column]) -> dict[str, str]:
    """ "name" for "first+last=Name", and "dob" for "dob=Born", unless two columns would then be called alike."""
    whole = {Kind.PERSON: "name", Kind.ADDRESS: "address"}
    short = {
        each.title: whole[each.kind] if "+" in each.title and each.kind in whole else each.title.partition("=")[0]
        for each in columns
    }
    counts = Counter(short.values())
    return {title: word for title, word in short.items() if counts[word] == 1}
