"""What one profile column says about pairs of accounts."""

from copy import copy

import numpy as np
import pandas as pd

from linkctl.model.matching import EvidenceLabel
from linkctl.pipeline.evidence.profiles.column import Column, Kind
from linkctl.pipeline.evidence.profiles.comparisons import (
    SPELT,
    Comparison,
    Equality,
    Nearness,
    RecordWeight,
    Spelling,
    Vector,
)
from linkctl.pipeline.evidence.protocol import Described, Evidence, Pairs, Search
from linkctl.pipeline.prepared_task import PreparedTask
from linkctl.pipeline.profiles import label_of
from linkctl.pipeline.settings import SETTINGS


def column_evidence(task: PreparedTask) -> list[Evidence]:
    evidence = [ColumnEvidence(task, number, column) for number, column in enumerate(task.columns)]
    for each in evidence[:1] if task.record_trust else []:
        each.pairs.append((task.profiles.across["a"].to_numpy(), task.profiles.across["b"].to_numpy()))
    return list(evidence)


class ColumnEvidence(Evidence):
    def __init__(self, task: PreparedTask, number: int, column: Column) -> None:
        self.name, self.label, self.a_size = f"profile_{number}", label_of(column), task.a.size
        self.comparisons = comparisons = _comparisons(column, self.a_size)
        # Columns tend to repeat each other, so each counts for less when there are many.
        self.priors: dict[str, float] = {
            feature: weight / len(task.columns) ** 0.5 for feature, weight in SETTINGS.column_priors.items()
        }
        if task.profiles.records and task.record_trust:
            self.comparisons = [*comparisons, RecordWeight(task.profiles.records, column.title)]
            self.priors["record weight"] = SETTINGS.record_prior
        self.rival_priors = {"alike": 0}
        # The row that describes each account of b. Accounts are numbered through both networks.
        self.b_rows = np.arange(task.b.size) + self.a_size
        self.pairs = [(i, j - self.a_size) for comparison in comparisons for i, j in comparison.pairs()]

    def propose(self, search: Search) -> list[Pairs]:
        return self.pairs

    def describe(self, i: np.ndarray, j: np.ndarray) -> Described:
        return {name: v for each in self.comparisons for name, v in each.describe(i, self.b_rows[j]).items()}

    def explain(self) -> EvidenceLabel:
        return self.label

    def agreement(self, i: np.ndarray, j: np.ndarray) -> float:
        """The share of these pairs whose values are equal."""
        return self.comparisons[0].describe(i, self.b_rows[j])["equal"].sum() / max(len(i), 1)

    def disguised(self, accounts: np.ndarray) -> ColumnEvidence:
        """The same, with some accounts of b wearing the profile of a random account of a."""
        changed = copy(self)
        changed.b_rows = self.b_rows.copy()
        changed.b_rows[accounts] = np.random.default_rng(accounts[0]).integers(self.a_size, size=len(accounts))
        return changed


def coarse_labels(task: PreparedTask) -> tuple[np.ndarray, np.ndarray]:
    """Values too common to propose pairs themselves, as one label, which favours the pairs that neighbours propose."""
    coarse = [column for column in task.columns if column.kind in (Kind.CATEGORY, Kind.NUMBER, Kind.VECTOR)]
    labels = _joint_codes(coarse) if coarse else np.full(task.a.size + task.b.size, -1)
    labels = np.where(labels < 0, -1 - np.arange(len(labels)), labels).astype(np.int32)
    return labels[: task.a.size], labels[task.a.size :]


def _comparisons(column: Column, a_size: int) -> list[Comparison]:
    """The first is for equality."""
    comparisons: list[Comparison] = [Equality(column.codes(), a_size)]
    if column.kind in SPELT:
        comparisons.append(Spelling(column, a_size))
    if column.numbers is not None:
        comparisons.append(Vector(column) if column.kind is Kind.VECTOR else Nearness(column))
    return comparisons


def _joint_codes(columns: list[Column]) -> np.ndarray:
    """Equal where all the columns are, and -1 where all are blank."""
    codes = pd.DataFrame(np.stack([column.codes() for column in columns], axis=1))
    return np.where((codes < 0).all(axis=1), -1, codes.groupby(list(codes)).ngroup())
