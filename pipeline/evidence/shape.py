"""Two accounts' degrees and clustering, and how much of their neighbourhoods is matched."""

from copy import copy

import numpy as np

from linkctl.model.matching import EvidenceLabel
from linkctl.pipeline.evidence.beliefs import Beliefs
from linkctl.pipeline.evidence.protocol import Described, Evidence
from linkctl.pipeline.prepared_task import PreparedTask
from linkctl.pipeline.settings import SETTINGS


def prepare(task: PreparedTask) -> list[Evidence]:
    return [Shape()]


class Shape(Evidence):
    name, from_edges = "shape", True
    beliefs: Beliefs

    def __init__(self) -> None:
        self.priors = {"degree gap": SETTINGS.degree_gap_prior}

    def given(self, beliefs: Beliefs) -> Shape:
        now = copy(self)
        now.beliefs = beliefs
        return now

    def describe(self, i: np.ndarray, j: np.ndarray) -> Described:
        a, b = graphs = self.beliefs.graphs
        features = {f"{trait} gap": np.abs(a.traits[trait][i] - b.traits[trait][j]) for trait in a.traits}
        for side, accounts in enumerate((i, j)):
            features[f"degree in {'ab'[side]}"] = graphs[side].traits["degree"][accounts]
            features[f"matched in {'ab'[side]}"] = self.beliefs.matched_share(side, accounts)
        return features

    def explain(self) -> EvidenceLabel:
        return EvidenceLabel("degrees and position")
