"""What each kind of evidence added to a candidate's log odds, kept for `linkctl explain`."""

import numpy as np
import pandas as pd

from linkctl.pipeline.learning.scored_candidates import ScoredCandidates
from linkctl.pipeline.threads import in_parallel

ORDINARY_SAMPLE = 4096


def ordinary_features(scored: ScoredCandidates) -> np.ndarray:
    return np.median(scored.features.sample(*scored.accounts, ORDINARY_SAMPLE), axis=1, keepdims=True)


class Attribution:
    """Weighs each kind of evidence: the log odds that a pair would lose if it were an ordinary candidate's."""

    def __init__(self, scored: ScoredCandidates, ordinary: np.ndarray | None = None) -> None:
        self.features, self.scorer = scored.features, scored.scorer
        self.kinds = np.array([kind for kind, _ in self.features.names])
        self.ordinary = ordinary_features(scored) if ordinary is None else ordinary

    def weigh(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """A column `evidence_NAME` for each kind. `pairs` is sorted by a."""
        i, j = (pairs[side].to_numpy(np.int32) for side in "ab")
        blocks = in_parallel(lambda block: self._weigh(i[block], j[block]), self.features.blocks(len(i)))
        return pd.concat(blocks).set_axis(pairs.index)

    def _weigh(self, i: np.ndarray, j: np.ndarray) -> pd.DataFrame:
        described = self.features.describe(i, j)
        projected = self.scorer.project(described)
        whole, evidence = self.scorer.finish(projected), {}
        for kind in dict.fromkeys(self.kinds):
            rows = np.flatnonzero(self.kinds == kind)
            excess = self.scorer.project(described[rows] - self.ordinary[rows], first=rows[0])
            evidence[f"evidence_{kind}"] = (whole - self.scorer.finish(projected - excess)).round(2)
        return pd.DataFrame(evidence)
