"""All that two networks' profiles say about pairs of accounts."""

import numpy as np
import pandas as pd

from linkctl.pipeline.profiles.columns import Column, Kind
from linkctl.pipeline.profiles.comparisons import Comparison, Equality, Nearness, Spelling, Vector

# More columns of numbers than this are compared as one vector: a weight for each would need too many seeds.
MOST_SINGLE_NUMBERS = 5
PRIOR_WEIGHTS = {"rare": 2.0, "alike": 3.0}


class ProfileEvidence:
    def __init__(self, columns: list[Column], a_size: int, b_size: int) -> None:
        self.a_size = a_size
        numbers = [column for column in columns if column.kind is Kind.NUMBER]
        together = numbers if len(numbers) > MOST_SINGLE_NUMBERS else []
        single = [column for column in columns if column not in together]
        # Each entry is one piece of evidence to the user: what it is, and the ways in which it is compared.
        self.kinds = {column.title: column.kind.value for column in single}
        self.comparisons = [self._ways_to_compare(column) for column in single]
        if together:
            self.kinds[", ".join(column.title for column in together)] = "numbers, compared together"
            self.comparisons.append([Equality(_joint_codes(together), a_size), Vector(together)])

        proposed = [pairs for ways in self.comparisons for way in ways for pairs in way.pairs()]
        i, j = np.concatenate([np.zeros((2, 0), np.int64), *proposed], axis=1)
        self.pairs = i, j - a_size
        # Values too common to propose pairs themselves favour those that neighbours propose.
        coarse = [column for column in columns if column.kind in (Kind.CATEGORY, Kind.NUMBER)]
        labels = _joint_codes(coarse) if coarse else np.full(a_size + b_size, -1)
        labels = np.where(labels < 0, -1 - np.arange(len(labels)), labels).astype(np.int32)
        self.labels = labels[:a_size], labels[a_size:]

    def describe(self, i: np.ndarray, j: np.ndarray) -> dict[str, np.ndarray]:
        return {
            f"profile_{number}: {name}": values
            for number, ways in enumerate(self.comparisons)
            for way in ways
            for name, values in way.describe(i, j + self.a_size).items()
        }

    def prior_weight(self, feature: str) -> float:
        """Columns tend to repeat each other, so each counts for less when there are many."""
        kind, _, name = feature.partition(": ")
        return PRIOR_WEIGHTS.get(name, 0) / len(self.comparisons) ** 0.5 if kind.startswith("profile") else 0

    def _ways_to_compare(self, column: Column) -> list[Comparison]:
        ways: list[Comparison] = [Equality(column.codes(), self.a_size)]
        if column.kind in (Kind.NAME, Kind.TEXT):
            ways.append(Spelling(column, self.a_size))
        if column.kind in (Kind.NUMBER, Kind.DATE):
            ways.append(Nearness(column))
        return ways


def _joint_codes(columns: list[Column]) -> np.ndarray:
    """Equal where all the columns are, and -1 where all are blank."""
    codes = pd.DataFrame(np.stack([column.codes() for column in columns], axis=1))
    return np.where((codes < 0).all(axis=1), -1, codes.groupby(list(codes)).ngroup())
