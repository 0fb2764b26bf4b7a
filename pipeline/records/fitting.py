"""The schedule of a fit: learn the rates while sampling, then average several chains."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.pipeline.decision.assignment import distinct_keys
from linkctl.pipeline.records import sampler
from linkctl.pipeline.records.candidates import keys_of, propose, propose_between_people, widen
from linkctl.pipeline.records.fields import Compared, Field, Pairs, ValueField
from linkctl.pipeline.records.grouping import group
from linkctl.pipeline.records.learning import (
    keep_in_order,
    learned_rates,
    learned_shapes,
    starting_rates,
    starting_shapes,
)
from linkctl.pipeline.records.settings import RecordSettings


class Fit:
    """The candidate pairs, the current partition, and the parameters that are learned from it."""

    def __init__(
        self, fields: list[Field], sizes: np.ndarray, seeds: np.ndarray, rejected: np.ndarray, settings: RecordSettings
    ) -> None:
        self.fields, self.settings, self.rng = fields, settings, np.random.default_rng(settings.seed)
        self.network, self.networks = np.repeat(np.arange(len(sizes)), sizes), len(sizes)
        self.records, self.rejected = len(self.network), keys_of(*rejected.T)
        self.seeded = group(None, 1, self.network, [True] * len(sizes), seeds, rejected)
        self.start = self.rates = starting_rates(fields, self.records, settings)
        self.shapes = starting_shapes(sizes, settings)

        self.keys = distinct_keys([propose(fields, self.network, settings), keys_of(*seeds.T), self.rejected])
        random = random_pairs(self.records, self.rng, settings)
        self.level, self.surprise = _stacked([field.measure(self.ends, random) for field in fields])
        self.aside, self.level_aside = (self.keys[:0], np.zeros(0)), self.level[:0]
        self._list_from_both_ends()
        self._restart()

    @property
    def ends(self) -> tuple[np.ndarray, np.ndarray]:
        return self.keys >> 32, self.keys & 0xFFFFFFFF

    def learn(self) -> None:
        """Costly steps wait until the first sweeps have formed people, and then come only now and then."""
        for sweep in range(self.settings.learning_sweeps):
            left = self.settings.learning_sweeps - sweep
            self._move(everyone=sweep < 4 or left == 1)
            if sweep in (2, 6):
                self._widen()
            if sweep == 7:
                self._set_aside()
            if sweep >= 2 and sweep % 2 == 0:
                self._merge(everyone=sweep in (2, 4, 8))
            if sweep % 4 == 3 or sweep in (1, 2, 5, 6):
                self._recount()
            self._update(shapes_too=sweep >= 2, precisely=left <= 2)

    def probabilities(self) -> pd.DataFrame:
        """For each candidate, the mean over samples of the probability that one end joins the other's person."""
        settings, total = self.settings, np.zeros(len(self.pairs.other))
        for chain in range(settings.chains):
            if chain:
                self._restart()
                self._burn_in()
            for sample in range(settings.samples):
                self._move(everyone=chain > 0 and sample == 0)  # learning ends with a whole sweep
                total += self.outcome.together
        mean = np.bincount(self.pair_of_slot, total, len(self.keys)) / (2 * settings.chains * settings.samples)
        keys, probability = np.concatenate([self.keys, self.aside[0]]), np.concatenate([mean, self.aside[1]])
        order = np.argsort(keys, kind="stable")
        return pd.DataFrame({"i": keys[order] >> 32, "j": keys[order] & 0xFFFFFFFF, "probability": probability[order]})

    def _burn_in(self) -> None:
        for sweep in range(self.settings.burn_in):
            self._move(everyone=sweep < 2)
            if sweep:
                self._merge(everyone=sweep < 3)

    def _restart(self) -> None:
        shape = np.zeros((self.records, self.networks), np.int32)
        np.add.at(shape, (self.seeded, self.network), 1)
        self.merge_odds = np.ones(self.records)
        self.state = sampler.Partition(self.seeded.astype(np.int32), self.network, shape.sum(1)[self.seeded] > 1, shape)

    @property
    def _model(self) -> sampler.Model:
        return sampler.Model(self.pairs, self.rates, self.shapes, self.state, self.near)

    def _move(self, everyone: bool) -> None:
        """A sweep. Records that were sure of their place sit most sweeps out."""
        due = (
            everyone
            | (self.outcome.doubt > self.settings.settled)
            | (self.rng.random(self.records) < self.settings.stirred)
        )
        order, vacant = np.flatnonzero(due), np.zeros(self.records + 1, np.int32)
        draws = self.rng.random((len(order), 3))
        sampler.move_records(order, draws, self._model, self.settings.swap_odds, vacant, self.outcome)

    def _merge(self, everyone: bool) -> None:
        """The records of people who have merged are no longer sure of their place."""
        due, person = everyone | (self.merge_odds > self.settings.settled), self.state.person
        before = person.copy()
        sampler.merge_people(self._model, due, self.merge_odds, self.rng)
        self.outcome.doubt[np.isin(person, person[person != before], kind="table")] = 1

    def _update(self, shapes_too: bool, precisely: bool) -> None:
        records = self.rng.permutation(self.records)[: self.settings.learning_records]
        if not precisely:
            pairs_so_far = np.diff(self.pairs.start)[records].cumsum()
            records = records[: np.searchsorted(pairs_so_far, self.settings.rough_pairs) + 1]
        records = np.sort(records)
        counts = sampler.count_echoes(records, self._model)
        self.rates = learned_rates(counts, self.start, int(self.state.shape.any(1).sum()), self.settings)
        keep_in_order(self.rates, self.fields)
        if shapes_too:
            self.shapes = learned_shapes(self.state.shape, self.settings)

    def _recount(self) -> None:
        """Measure the chance of agreeing again, now among people."""
        person, (i, j) = self.state.person, self.ends
        apart = person[i] != person[j]
        of_equal = np.zeros((self.records, len(self.fields)), np.float32)
        of_level = np.zeros((len(self.fields), sampler.LEVELS), np.float32)
        for position, field in enumerate(self.fields):
            if isinstance(field, ValueField):
                field.recount(person)
                of_equal[:, position] = 1 / field.equal_chance
            else:
                field.recount(person, np.concatenate([self.level[apart, position], self.level_aside[:, position]]))
                of_level[position] = 1 / field.chance
        sampler.set_surprises(self.pairs, of_equal, of_level)

    def _widen(self) -> None:
        """Compare records with all of each person they might join, and people with each other."""
        person, record = self.state.person, np.repeat(np.arange(self.records), np.diff(self.pairs.start))
        joined = person[self.pairs.other]
        wanted = (self.outcome.appeal > self.settings.widen_odds) | (joined == person[record])
        keys = widen(record[wanted], joined[wanted], person, self.settings)
        keys = distinct_keys([keys, propose_between_people(self.fields, self.network, person, self.settings)])
        keys = keys[~np.isin(keys, self.keys, assume_unique=True)]
        level, surprise = _stacked([field.compare(keys >> 32, keys & 0xFFFFFFFF) for field in self.fields])
        keys = np.concatenate([self.keys, keys])
        order = np.argsort(keys, kind="stable")
        self.keys, self.level = keys[order], np.concatenate([self.level, level])[order]
        self.surprise = np.concatenate([self.surprise, surprise])[order]
        self._list_from_both_ends()

    def _set_aside(self) -> None:
        """Stop sampling the pairs that bear on nothing. They keep the small probability that they have now."""
        (i, j), outcome = self.ends, self.outcome
        bearing = np.bincount(self.pair_of_slot, outcome.appeal + outcome.kinship, len(i))
        kept = bearing > self.settings.least_bearing
        kept |= (self.state.person[i] == self.state.person[j]) | np.isin(self.keys, self.rejected)
        self.aside = self.keys[~kept], np.bincount(self.pair_of_slot, outcome.together, len(i))[~kept] / 2
        self.level_aside = self.level[~kept]
        self.keys, self.level, self.surprise = self.keys[kept], self.level[kept], self.surprise[kept]
        self._list_from_both_ends()

    def _list_from_both_ends(self) -> None:
        (i, j), numbers = self.ends, np.arange(1, len(self.keys) + 1, dtype=np.int32)
        upper = sp.csr_array((numbers, (i, j)), (self.records, self.records))
        both = (upper + upper.T).tocsr()
        self.pair_of_slot = pair = both.data - 1
        across = (self.network[i] != self.network[j]).astype(np.uint8)[pair]
        rejected = np.isin(self.keys, self.rejected)[pair]
        level, surprise = self.level.take(pair, 0), self.surprise.take(pair, 0)
        self.pairs = sampler.Comparisons(
            both.indptr.astype(np.int64), both.indices.astype(np.int32), across, rejected, level, surprise
        )
        self.near = sampler.scratch(self.pairs)
        appeal, kinship = np.zeros((2, len(pair)), np.float32)
        self.outcome = sampler.Outcome(np.zeros(len(pair)), appeal, kinship, np.ones(self.records))


def random_pairs(records: int, rng: np.random.Generator, settings: RecordSettings) -> Pairs:
    i, j = rng.integers(records, size=(2, settings.random_pairs))
    return i, j


def _stacked(compared: list[Compared]) -> Compared:
    return np.column_stack([level for level, _ in compared]), np.column_stack([surprise for _, surprise in compared])
