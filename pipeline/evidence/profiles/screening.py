"""Leave out a column whose equal values mislead, as those of a row number do.

A column is judged by pairs that were found without it: the seeds, and the pairs that other evidence points to.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from linkctl.model.matching import Task
from linkctl.pipeline.decision.assignment import matrix_pairs, mutual_best, open_pairs, pair_keys
from linkctl.pipeline.evidence.profiles.column import Column, Kind
from linkctl.pipeline.settings import SETTINGS

# People bring these with them. A network may hand out any other value itself.
PERSONAL = (Kind.PERSON, Kind.EMAIL, Kind.PHONE, Kind.ADDRESS, Kind.BIRTH_DATE, Kind.BIRTH_YEAR, Kind.VECTOR)
FEWEST_WITNESSES = 5  # with fewer pairs, agreement proves nothing either way
MOST_NEIGHBOURS = 100  # a seed with more says little about who is who, and would make the search slow


def screen_columns(task: Task, columns: list[Column]) -> tuple[list[Column], dict[Column, str]]:
    """The columns to use, and why each of the others is left out."""
    screening = _Screening(task, columns)
    reasons = {column: reason for column in columns if (reason := screening.objection(column))}
    return [column for column in columns if column not in reasons], reasons


class _Values:
    """Which account of b a column points to, for each account of a."""

    def __init__(self, column: Column, a_size: int) -> None:
        codes = column.codes()
        self.column, self.a, self.b = column, codes[:a_size], codes[a_size:]
        in_a, self.in_b = (np.bincount(side + 1, minlength=codes.max() + 2) for side in (self.a, self.b))
        holder = np.full(len(in_a), -1)
        holder[self.b + 1] = np.arange(len(self.b))
        holder[(in_a != 1) | (self.in_b != 1)] = holder[0] = -1
        self.partner = holder[self.a + 1]
        found = np.flatnonzero(self.partner >= 0)
        self.pairs = np.column_stack([found, self.partner[found]])
        self.identifies = (in_a[1:] == 1).sum() >= 0.5 * in_a[1:].sum()

    def precision(self, pairs: np.ndarray) -> float | None:
        """Of the pairs whose account it points somewhere, the share where it points to the partner."""
        pointed = self.partner[pairs[:, 0]]
        judged = pointed >= 0
        return float((pointed == pairs[:, 1])[judged].mean()) if judged.sum() >= FEWEST_WITNESSES else None

    def agreement(self, pairs: np.ndarray) -> float | None:
        """How often these pairs are equal, from 0 for as often as by chance to 1 for always."""
        a, b = self.a[pairs[:, 0]], self.b[pairs[:, 1]]
        filled = (a >= 0) & (b >= 0)
        if filled.sum() < FEWEST_WITNESSES:
            return None
        chance = self.in_b[a[filled] + 1].mean() / self.in_b[1:].sum()
        return float(((a == b)[filled].mean() - chance) / max(1 - chance, 1e-9))

    @cached_property
    def is_counter(self) -> bool:
        """Whether the values lie so close together that two networks would have equal ones by chance."""
        if not (self.identifies and len(self.pairs)):
            return False
        numbers, a_size = self.numbers, len(self.a)
        distinct = np.unique(numbers[np.isfinite(numbers)])
        if len(distinct) < FEWEST_WITNESSES:
            return False
        step, shared = np.quantile(np.diff(distinct), 0.1, method="lower"), numbers[self.pairs[:, 0]]
        if self.column.kind in (Kind.NUMBER, Kind.DATE):  # a measurement's nearness is worth keeping
            return bool(np.isin(shared + step, numbers[:a_size]).mean() >= 0.5)
        return bool(np.isin(numbers[:a_size] + step, numbers[a_size:]).sum() >= 0.25 * len(shared))

    @cached_property
    def numbers(self) -> np.ndarray:
        if self.column.numbers is not None:
            return self.column.numbers
        digits = self.column.text.str.replace(r"\D", "", regex=True)
        if self.column.text.str.replace(r"\d", "", regex=True).nunique() > len(digits) ** 0.5:
            return np.full(len(digits), np.nan)  # the letters tell them apart, as in a handle
        return pd.to_numeric(digits.str[-15:], errors="coerce").to_numpy(float, na_value=np.nan)


class _Screening:
    def __init__(self, task: Task, columns: list[Column]) -> None:
        self.task, self.values = task, {column: _Values(column, task.a.size) for column in columns}

    def objection(self, column: Column) -> str | None:
        if column.kind in PERSONAL:
            return None
        values, seeds = self.values[column], self.task.seeds
        by_seeds = values.precision(seeds)
        if values.is_counter:
            if by_seeds is not None and by_seeds < SETTINGS.counter_precision:
                return "it counts up in each network, and the seeds contradict its equal values"
            if not self._bears_out(values):
                return "it counts up in each network, and nothing else bears out its equal values"
            return None
        if values.identifies and len(values.pairs) >= 0.2 * min(self.task.a.size, self.task.b.size):
            if by_seeds is not None and by_seeds < SETTINGS.misleading_precision:
                return "the seeds contradict its equal values"
            by_others = _best(values.precision(pairs) for pairs in self._witnesses(values, only_personal=True))
            if by_others is not None and by_others < SETTINGS.misleading_precision:
                return "the other evidence contradicts its equal values"
        if (values.agreement(seeds) or 0) >= SETTINGS.suspicious_agreement:
            by_others = _best(values.agreement(pairs) for pairs in self._witnesses(values) if len(pairs) >= 50)
            if by_others is not None and by_others < SETTINGS.misleading_precision / 2:
                return "the seeds agree on it, but the pairs that other evidence finds do not"
        return None

    def _bears_out(self, values: _Values) -> bool:
        by_others = _best(values.precision(pairs) for pairs in self._witnesses(values))
        if (by_others or 0) >= SETTINGS.counter_precision or self._keeps_edges(values):
            return True
        if by_others is not None or values.precision(self.task.seeds) is None:
            return False
        # Seeds that were listed first in both files share a row number, and so lie in one stretch of the values.
        places = pd.Series(values.numbers[: self.task.a.size]).rank().to_numpy()[self.task.seeds[:, 0]]
        return bool(np.nanmax(places) - np.nanmin(places) > 2 * len(places))

    def _witnesses(self, values: _Values, only_personal: bool = False) -> Iterator[np.ndarray]:
        """Sets of pairs that are no seeds. Each is mostly right, if the networks share people."""
        for other in self.values.values():
            is_personal = other.column.kind in PERSONAL
            if other is not values and (is_personal or not (only_personal or other.is_counter)):
                yield other.pairs[~np.isin(other.pairs[:, 0], self.task.seeds[:, 0])]
        if not only_personal:
            yield self._next_to_seeds

    @cached_property
    def _next_to_seeds(self) -> np.ndarray:
        """The pairs that have more seeds as common neighbours than any rival, and at least two."""
        task = self.task
        a, b = task.a.adjacency()[task.seeds[:, 0]], task.b.adjacency()[task.seeds[:, 1]]
        modest = np.flatnonzero(np.maximum(np.diff(a.indptr), np.diff(b.indptr)) <= MOST_NEIGHBOURS)[:2000]
        return mutual_best(open_pairs(matrix_pairs(a[modest].T @ b[modest], 2), task))[["a", "b"]].to_numpy()

    def _keeps_edges(self, values: _Values) -> bool:
        """Whether its pairs have many more edges in common than they would if every value were one or two further.

        Numbers that were given out along the edges, to friends at about the same time, keep some edges either way.
        """
        a, b = self.task.a, self.task.b
        pairs = values.pairs[~np.isin(values.pairs[:, 0], self.task.seeds[:, 0])]
        pairs = pairs[np.argsort(values.numbers[pairs[:, 0]])]
        in_b = pair_keys(*b.adjacency().nonzero())

        def kept(shift: int) -> tuple[int, int]:
            partner = np.full(a.size, -1)
            partner[pairs[:, 0]] = np.roll(pairs[:, 1], shift)
            ends = partner[np.stack([a.source, a.target])]
            ends = ends[:, (ends >= 0).all(axis=0)]
            return int(np.isin(pair_keys(*ends), in_b).sum()), ends.shape[1]

        common, edges = kept(0)
        by_chance = max(kept(shift)[0] for shift in (-2, -1, 1, 2))
        return common >= max(3 * by_chance + FEWEST_WITNESSES, 0.1 * min(edges, len(b.source)))


def _best(shares: Iterator[float | None]) -> float | None:
    return max((share for share in shares if share is not None), default=None)
