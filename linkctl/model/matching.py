"""What goes into a matcher and what comes out. Accounts are positions in their network's `ids`."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from linkctl.model.network import Network

# Louvain's levels for a network: one row per level, finest first, holding each account's community.
Louvain = Callable[[Network], np.ndarray]


def no_pairs() -> np.ndarray:
    return np.zeros((0, 2), np.int64)


@dataclass(frozen=True, eq=False)
class Task:
    """All that a matcher may see. It has no place for held-out truth."""

    a: Network
    b: Network
    seeds: np.ndarray  # known pairs: rows of (account of a, account of b), one-to-one
    rejected: np.ndarray = field(default_factory=no_pairs)  # pairs known to be two people

    def __post_init__(self) -> None:
        # Sorted, because the order of the seeds would otherwise decide which are hidden together.
        for name in ("seeds", "rejected"):
            object.__setattr__(self, name, np.unique(np.asarray(getattr(self, name), np.int64).reshape(-1, 2), axis=0))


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

    @classmethod
    def of_links(
        cls, links: pd.DataFrame, observed: tuple[float, float] | None, overlap: tuple[float, float]
    ) -> "Estimate":
        """The links' mean probability, with the `observed` interval widened to hold it."""
        if links.empty:
            return cls(None, None, overlap)
        claimed = float(links["probability"].mean())
        interval = (min(observed[0], claimed), max(observed[1], claimed)) if observed else None
        return cls(claimed, interval, overlap)


@dataclass(frozen=True, eq=False)
class Matches:
    """A matcher's result. Neither table holds a seed's account or a rejected pair."""

    # a, b, score, rank: each account's best partners. `rank` is the better of the pair's ranks on its two sides.
    # UIUTDC adds `ambiguous`: the pair has a rival that the evidence cannot tell from it. It also adds
    # `evidence_KIND`, in log odds, for neighbours, circle, shape and profile_N, the Nth of `profile_columns`.
    candidates: pd.DataFrame
    # a, b, probability, round: one-to-one. `probability` is NaN where the method has none.
    links: pd.DataFrame
    rounds: list[Round] = field(default_factory=list)
    estimate: Estimate | None = None
    notes: list[str] = field(default_factory=list)  # sentences for the user, such as why there are no links
    suspect_seeds: np.ndarray = field(default_factory=no_pairs)
    communities: tuple[np.ndarray, np.ndarray] | None = None  # each account's community in the first round
    profile_columns: dict[str, str] = field(default_factory=dict)  # the titles compared, and what each was taken for
