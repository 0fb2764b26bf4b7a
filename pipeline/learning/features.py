"""All kinds of evidence at one step, as one matrix of features."""

import numpy as np

from linkctl.model.errors import InputError
from linkctl.pipeline.evidence.beliefs import Beliefs
from linkctl.pipeline.evidence.protocol import Evidence, Pairs, Search
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import blocks_of

PAIRS_IN_A_BLOCK = 32768


class Features:
    def __init__(self, evidence: list[Evidence], beliefs: Beliefs) -> None:
        self.beliefs, self.evidence = beliefs, [each.given(beliefs) for each in evidence]
        owned = [(each, name) for each in self.evidence for name in each.describe(*np.zeros((2, 0), np.int32))]
        self.names = [(each.name, name) for each, name in owned]
        self.priors = np.array([each.priors.get(name, 0) for each, name in owned])
        contested = [
            (self.names.index((each.name, name)), prior)
            for each in self.evidence
            for name, prior in each.rival_priors.items()
            if (each.name, name) in self.names
        ][: SETTINGS.rival_features]
        # The rows on which a pair is compared with its rivals, and the prior weight of a lead in each.
        self.rival_rows, self.rival_priors = (list(each) for each in zip(*contested, strict=True))

    @property
    def titles(self) -> list[str]:
        return [f"{kind}: {name}" for kind, name in self.names]

    def propose(self, search: Search) -> list[Pairs]:
        return [pairs for each in self.evidence for pairs in each.propose(search)]

    def describe(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """A row for each of `names`, and a column for each pair. `i` is sorted."""
        return np.stack([row for each in self.evidence for row in each.describe(i, j).values()], dtype=np.float32)

    def sample(self, i: np.ndarray, j: np.ndarray, most: int) -> np.ndarray:
        """`describe`, for an even sample of the pairs. It has at least one column."""
        every = len(i) // most + 1
        sample = self.describe(i[::every].copy(), j[::every].copy()) if len(i) else np.zeros((len(self.names), 1), "f")
        for row in np.flatnonzero(~np.isfinite(sample).all(axis=1)):
            raise InputError("The evidence {} gave a value of {!r} that is not finite.".format(*self.names[row]))
        return sample

    def blocks(self, pairs: int) -> list[slice]:
        """Each block clears a table of b's accounts, so blocks grow with a huge network."""
        return blocks_of(pairs, max(PAIRS_IN_A_BLOCK, self.beliefs.graphs[1].size // 100))
