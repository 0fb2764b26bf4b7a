"""Indexes that propose accounts for a record, each in a bounded time."""

import numpy as np
import scipy.sparse as sp

from linkctl.pipeline.decision.assignment import distinct_keys, pair_keys
from linkctl.pipeline.lookup.settings import LOOKUP
from linkctl.pipeline.records.candidates import (
    information,
    letter_pairs,
    meet_around,
    near_cells,
    run_ranks,
    sketches,
    sortable,
)
from linkctl.pipeline.records.fields import Field, SetField, ValueField, VectorField, places_among
from linkctl.pipeline.records.newcomers import Given
from linkctl.pipeline.records.settings import RECORDS

Scored = tuple[np.ndarray, np.ndarray, np.ndarray]  # records, accounts and scores


class Holders:
    """Who has each neighbour, thing or word, with a weight. The commonest are left out."""

    def __init__(self, sets: sp.sparray | sp.spmatrix) -> None:
        holders = sp.csr_array(sets.T, dtype=np.float32)
        self.counts = np.diff(holders.indptr)
        holders.data *= np.repeat(self.counts <= LOOKUP.most_holders, self.counts)
        holders.eliminate_zeros()
        self.holders = holders

    def best(self, sets: sp.sparray | sp.spmatrix, count: int) -> Scored:
        """For each set, the accounts that have the largest product with it."""
        found = []
        for record in range(sets.shape[0]):
            own = slice(sets.indptr[record], sets.indptr[record + 1])
            row, slot = entries(self.holders, sets.indices[own])
            accounts, place = np.unique(self.holders.indices[slot], return_inverse=True)
            score = np.bincount(place, sets.data[own][row] * self.holders.data[slot], len(accounts))
            kept = np.argsort(-score, kind="stable")[:count]
            found.append((np.full(len(kept), record), accounts[kept].astype(np.int64), score[kept]))
        records, accounts, scores = map(np.concatenate, zip(*found, strict=True))
        return records, accounts, scores


def entries(matrix: sp.csr_array, rows: np.ndarray, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The entries of some rows: each one's position in `rows`, and in the matrix's arrays."""
    start = matrix.indptr[rows]
    counts = (matrix.indptr[rows + 1] - start).clip(max=most) if most else matrix.indptr[rows + 1] - start
    return np.repeat(np.arange(len(rows)), counts), np.repeat(start, counts) + run_ranks(counts)


class ProfileSearch:
    """The record model's ways of proposing pairs, kept ready for further records."""

    def __init__(self, fields: list[Field]) -> None:
        self.values = sorted(sortable(fields), key=information, reverse=True)
        self.sketches = sketches(self.values) if self.values else ()
        self.orders = [_Order(field, self._second(field)) for field in self.values]
        self.sets = {f: Holders(f.sets @ sp.diags(f.rarity)) for f in fields if isinstance(f, SetField)}
        self.vectors = [_VectorCells(field) for field in fields if isinstance(field, VectorField)]

    def _second(self, field: ValueField) -> ValueField:
        opposite = getattr(field, "opposite", None)
        return opposite if opposite in self.values else next((f for f in self.values if f is not field), field)

    def propose(self, given: Given) -> np.ndarray:
        """Sorted keys of a record and an account."""
        found = [np.zeros(0, np.int64), self._near_values(given)]
        for field, holders in self.sets.items():
            if (sets := given.get((field.title, field.part))) is not None:
                found.append(pair_keys(*holders.best(sets[:, : len(field.members)], LOOKUP.candidates)[:2]))
        for cells in self.vectors:
            found += cells.nearest(given.get((cells.field.title, cells.field.part), np.zeros((0, 0))))
        return distinct_keys(found)

    def _near_values(self, given: Given) -> np.ndarray:
        texts = {field: given[key] for field in self.values if (key := (field.title, field.part)) in given}
        if not texts:
            return np.zeros(0, np.int64)
        size = len(next(iter(texts.values())))
        worth, letters = np.zeros((size, len(self.values)), np.float32), np.zeros((size, len(self.values)), np.uint64)
        for field, text in texts.items():
            code, n = places_among(field.values.texts, text)[1], self.values.index(field)
            worth[:, n] = -np.log(np.maximum(field.share[code] * (code >= 0), 1 / field.count))
            letters[:, n] = letter_pairs(text) * (text != "")
        best = np.full((size, LOOKUP.candidates), -1, np.int32)
        scores, blank = np.full(best.shape, -np.inf, np.float32), np.full(size, "", object)
        for order in self.orders:
            first, second = texts.get(order.first, blank), texts.get(order.second, blank)
            may_be_swapped = order.first.values is order.second.values
            for probe in [(first, second), (second, first)][: 1 + may_be_swapped]:
                places = order.places(*probe)
                meet_around((worth, letters), self.sketches, order.accounts, places, LOOKUP.window, best, scores)
        return pair_keys(np.nonzero(best >= 0)[0], best[best >= 0])


class _Order:
    """The accounts that have a value, sorted by it and then by a second field's."""

    def __init__(self, first: ValueField, second: ValueField) -> None:
        self.first, self.second, accounts = first, second, np.flatnonzero(first.filled)
        keys = pair_keys(first.code[accounts], second.code[accounts] + 1)
        order = np.argsort(keys, kind="stable")
        self.accounts, self.keys = accounts[order].astype(np.int32), keys[order]

    def places(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Where these values would stand, or -1 for a blank. With no second value, amid those with the first."""
        one, other = places_among(self.first.values.texts, first)[0], places_among(self.second.values.texts, second)[0]
        low, exact, high = np.searchsorted(
            self.keys, [pair_keys(one, 0), pair_keys(one, other + 1), pair_keys(one + 1, 0)]
        )
        return np.where(first == "", -1, np.where(second == "", (low + high) // 2, exact))


class _VectorCells:
    def __init__(self, field: VectorField) -> None:
        self.field, accounts = field, np.flatnonzero(field.filled)
        self.cells = list(near_cells(field.unit, accounts, RECORDS.vector_cell, np.random.default_rng(0)))
        self.centres = np.stack([field.unit[cell].mean(axis=0) for cell in self.cells])

    def nearest(self, units: np.ndarray) -> list[np.ndarray]:
        found = []
        for record in np.flatnonzero(units.any(axis=1)):
            nearest = np.argsort(-self.centres @ units[record])[: LOOKUP.vector_cells]
            accounts = np.concatenate([self.cells[n] for n in nearest])
            best = np.argsort(-self.field.unit[accounts] @ units[record], kind="stable")[: LOOKUP.candidates]
            found.append(pair_keys(record, accounts[best]))
        return found
