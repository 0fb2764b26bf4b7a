"""What goes into a matcher and what comes out. Accounts are positions in their network's `ids`."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from linkctl.model.labels import EvidenceLabel as EvidenceLabel
from linkctl.model.network import Network

Pair = tuple[str, str]  # two networks, in name order
# Louvain's levels for a network: one row per level, finest first, holding each account's community.
Louvain = Callable[[Network], np.ndarray]


def no_pairs() -> np.ndarray:
    return np.zeros((0, 2), np.int64)


@dataclass(frozen=True, eq=False)
class Task:
    """All that a matcher may see. It has no place for held-out truth.

    Where `a` is `b`, the task is to find that network's duplicates, and each pair has its smaller account first.
    """

    a: Network
    b: Network
    seeds: np.ndarray  # known pairs: rows of (account of a, account of b). One-to-one, unless there are duplicates.
    rejected: np.ndarray = field(default_factory=no_pairs)  # pairs known to be two people
    # The same for pairs inside either of two networks, with b's accounts numbered on from a's.
    seeds_inside: np.ndarray = field(default_factory=no_pairs)
    rejected_inside: np.ndarray = field(default_factory=no_pairs)

    def __post_init__(self) -> None:
        # Sorted, because the order of the seeds would otherwise decide which are hidden together.
        for name in ("seeds", "rejected", "seeds_inside", "rejected_inside"):
            object.__setattr__(self, name, np.unique(np.asarray(getattr(self, name), np.int64).reshape(-1, 2), axis=0))

    @property
    def ids(self) -> dict[str, pd.Index]:
        return {network.name: network.ids for network in self.networks}

    @property
    def is_inside(self) -> bool:
        return self.a is self.b

    @property
    def is_one_to_one(self) -> bool:
        return all(len(np.unique(accounts)) == len(accounts) for accounts in self.seeds.T)

    @property
    def networks(self) -> list[Network]:
        return [self.a] if self.is_inside else [self.a, self.b]

    def inside(self, side: int) -> Task:
        """The task of finding the duplicates of a (side 0) or of b."""
        if self.is_inside:
            return self
        network, start = (self.b, self.a.size) if side else (self.a, 0)
        known = (self.seeds_inside, self.rejected_inside)
        return Task(network, network, *(pairs[(pairs[:, 0] >= self.a.size) == side] - start for pairs in known))


@dataclass(frozen=True)
class Round:
    number: int
    communities: int  # how many each network was cut into
    new_links: int


@dataclass(frozen=True)
class Estimate:
    """What the hidden seeds say about a result."""

    precision: float | None  # of the links written; None when there are none
    precision_interval: tuple[float, float] | None
    overlap: tuple[float, float]  # the share of a's accounts, and of b's, that have a partner


@dataclass(frozen=True, eq=False)
class Validation:
    """The first choices of hidden seeds and of decoys, from which the precision at any threshold is estimated."""

    probability: np.ndarray = field(default_factory=lambda: np.zeros(0))
    right: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    weight: np.ndarray = field(default_factory=lambda: np.zeros(0))
    people: float = 0  # about how many have an account in both networks


@dataclass(frozen=True, eq=False)
class Scores:
    """What a method makes of a task, before any threshold. No table holds a known pair."""

    pairs: pd.DataFrame  # a, b, score, and `evidence_NAME` in log odds for each of `evidence`
    validation: Validation | None = None  # None where the scores are not probabilities
    notes: list[str] = field(default_factory=list)  # sentences for the user, such as why there are no links
    inside: dict[int, pd.DataFrame] = field(default_factory=dict)  # by side that may have duplicates: its own pairs
    keyed: np.ndarray = field(default_factory=no_pairs)  # the pairs that the user's key makes certain
    links: pd.DataFrame | None = None  # a, b: for a method that has its own rule in place of a threshold
    rounds: list[Round] = field(default_factory=list)
    # a, b, round: since which round each link of the run has stood
    first_round: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["a", "b", "round"], dtype="int64"))
    suspect_seeds: np.ndarray = field(default_factory=no_pairs)
    communities: tuple[np.ndarray, np.ndarray] | None = None  # each account's community in the first round
    evidence: dict[str, EvidenceLabel] = field(default_factory=dict)  # by name


@dataclass(frozen=True, eq=False)
class Matches:
    """What was decided from a method's `Scores`."""

    # Each account's best pairs of `Scores.pairs`. `rank` is the better of a pair's ranks on its two sides, and
    # `ambiguous` says that it has a rival which the evidence cannot tell from it.
    candidates: pd.DataFrame
    links: pd.DataFrame  # a, b, probability, round: one-to-one but for duplicates. `probability` may be NaN.
    rounds: list[Round] = field(default_factory=list)
    estimate: Estimate | None = None
    notes: list[str] = field(default_factory=list)
    suspect_seeds: np.ndarray = field(default_factory=no_pairs)
    communities: tuple[np.ndarray, np.ndarray] | None = None
    evidence: dict[str, EvidenceLabel] = field(default_factory=dict)
