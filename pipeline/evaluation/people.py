"""How well accounts are grouped into people: by pairs of accounts, and by B-cubed, which averages over accounts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

UNLISTED = -1


@dataclass(frozen=True, eq=False)
class TruePeople:
    """Accounts are numbered through the networks. Those that the truth names but no network has come last."""

    person: np.ndarray  # per account, or UNLISTED
    # An unlisted account is then none of the listed people. Otherwise nothing is known about it.
    lists_whole_people: bool

    @classmethod
    def of(cls, person: np.ndarray, position: np.ndarray, size: int, lists_whole_people: bool) -> TruePeople:
        """From each listed account's person and its position among `size` accounts, or -1."""
        placed = np.full(size, UNLISTED)
        placed[position[position >= 0]] = person[position >= 0]
        return cls(np.r_[placed, person[position < 0]], lists_whole_people)

    def judge(self, links: pd.DataFrame) -> pd.DataFrame:
        """Add `right` and `judged`, as `metrics.judge` does."""
        a, b = self.person[links["a"]], self.person[links["b"]]
        listed = np.array([a, b]) != UNLISTED
        return links.assign(
            right=(a == b) & listed[0], judged=listed.any(0) if self.lists_whole_people else listed.all(0)
        )


def people_scores(truth: TruePeople, identity: np.ndarray, given: np.ndarray | None = None) -> dict[str, float]:
    """`identity` groups the accounts as they were found, and `given` as the seeds did, which earns no credit."""
    size = len(truth.person)
    alone = -1 - np.arange(size)
    table = pd.DataFrame(
        {
            "person": np.where(truth.person == UNLISTED, alone, truth.person),
            "identity": np.r_[identity, alone[len(identity) :]],
            "given": alone if given is None else np.r_[given, alone[len(given) :]],
        }
    )
    listed = table["person"] >= 0
    table = table[table["identity"].isin(table.loc[listed, "identity"]) if truth.lists_whole_people else listed]

    def sharing(*columns: str) -> pd.Series:
        return table.groupby(list(columns))["person"].transform("size")

    def new_pairs(*columns: str) -> float:
        return float((sharing(*columns) - sharing(*columns, "given")).sum() / 2)

    right, claimed, true = new_pairs("person", "identity"), new_pairs("identity"), new_pairs("person")
    both, own = sharing("person", "identity"), sharing("person")
    counted = (table["person"] >= 0) & ((own == 1) | (sharing("person", "given") < own))
    precision, recall = (float((both / whole)[counted].mean()) for whole in (sharing("identity"), own))
    return {
        "pairwise_precision": right / claimed if claimed else 1.0,
        "pairwise_recall": right / true if true else 1.0,
        "pairwise_f1": 2 * right / (claimed + true) if claimed + true else 1.0,
        "b3_precision": precision,
        "b3_recall": recall,
        "b3_f1": 2 * precision * recall / (precision + recall),
    }
