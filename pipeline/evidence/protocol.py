"""What every kind of evidence does: propose pairs, describe them, and explain itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Protocol

import numpy as np

from linkctl.model.matching import EvidenceLabel

if TYPE_CHECKING:
    from linkctl.pipeline.blocking.plans import Blocking
    from linkctl.pipeline.evidence.beliefs import Beliefs

Pairs = tuple[np.ndarray, np.ndarray]  # accounts of a, and of b
Described = dict[str, np.ndarray]  # by feature: a finite number for each pair


@dataclass(frozen=True, eq=False)
class Search:
    """A request for candidates. Proposing others does no harm: taken and rejected pairs are dropped later."""

    asking: list[np.ndarray]  # for a and for b: which accounts want candidates
    free: list[np.ndarray]  # and which are in no known pair
    blocking: Blocking
    count: int  # about how many for each account


class Evidence(Protocol):
    """Subclass it, and give `name` and `describe`. The scorer learns what each feature is worth."""

    name: str  # lower-case letters, digits and underscores: a candidate's weight is stored as `evidence_NAME`
    priors: Mapping[str, float] = MappingProxyType({})  # by feature: its weight in log odds before training
    # The features on which a pair is also compared with its best rival, and the prior weight of being ahead.
    rival_priors: Mapping[str, float] = MappingProxyType({})
    # Evidence from edges reads all that it needs from the beliefs, so it can be given those of one part of a network.
    from_edges: bool = False

    def given(self, beliefs: "Beliefs") -> Evidence:  # noqa: UP037, for inspect.signature
        """This evidence in the light of the pairs believed so far. Each step calls it, before the other methods."""
        return self

    def within(self, accounts: Pairs) -> Evidence:
        """For evidence from edges that holds something for each account: the same for these accounts alone."""
        return self

    def propose(self, search: Search) -> list[Pairs]:
        """Pairs worth scoring."""
        return []

    def describe(self, i: np.ndarray, j: np.ndarray) -> Described:
        """The features of some pairs, which are sorted by i. There may be none. It must change nothing."""

    def explain(self) -> EvidenceLabel:
        """The words beside its weight in `explain` and on the review page."""
        return EvidenceLabel(self.name.replace("_", " "))
