"""What one kind of thing says about pairs of accounts."""

import numpy as np

from linkctl.model.labels import plural
from linkctl.model.matching import EvidenceLabel, Task
from linkctl.pipeline.decision.assignment import pair_keys, ranks
from linkctl.pipeline.evidence.protocol import Described, Evidence, Pairs, Search
from linkctl.pipeline.evidence.things.leaders import teachers
from linkctl.pipeline.evidence.things.model import ThingModel
from linkctl.pipeline.evidence.things.search import rare_cells, shortlist
from linkctl.pipeline.evidence.things.settings import THINGS
from linkctl.pipeline.evidence.things.uses import Uses, shared_kinds


def thing_evidence(task: Task, known: np.ndarray) -> list[Evidence]:
    kinds = shared_kinds([task.a, task.b])
    return [ThingEvidence(uses, known, number, len(kinds)) for number, uses in enumerate(kinds)]


class ThingEvidence(Evidence):
    def __init__(self, uses: Uses, known: np.ndarray, number: int, kinds: int) -> None:
        self.name, self.kind, self.a_size = f"thing_{number}", uses.kind, uses.second
        # Kinds tend to repeat each other, so each counts for less when there are many.
        self.priors = {"likelihood": THINGS.likelihood_prior / kinds**0.5, "overlap": THINGS.overlap_prior / kinds**0.5}
        self.rival_priors = {"overlap": 0}
        sides = slice(0, self.a_size), slice(self.a_size, uses.accounts)
        self.model = ThingModel(uses, teachers(uses, known + np.array([0, self.a_size]), sides))
        i, j = shortlist(rare_cells(self.model.cells), *sides)
        # No belief changes these, and every step of every fold asks for them again.
        self.pairs, self.keys, self.gains = (i, j - self.a_size), pair_keys(i, j), self.model.gains(i, j)
        score = self.model.score(i, j, self.gains)
        self.rank = np.minimum(ranks(i, score), ranks(j, score))

    def propose(self, search: Search) -> list[Pairs]:
        (i, j), best = self.pairs, self.rank < search.count
        wanted = best & (search.asking[0][i] | search.asking[1][j])
        return [(i[wanted], j[wanted])]

    def describe(self, i: np.ndarray, j: np.ndarray) -> Described:
        j = j + self.a_size
        keys = pair_keys(i, j)
        place = np.searchsorted(self.keys, keys)
        stored = place < len(self.keys)
        stored[stored] = self.keys[place[stored]] == keys[stored]
        gains = np.empty((len(i), *self.gains.shape[1:]), np.float32)
        gains[stored], gains[~stored] = self.gains[place[stored]], self.model.gains(i[~stored], j[~stored])
        return self.model.features(i, j, gains)

    def explain(self) -> EvidenceLabel:
        return EvidenceLabel(f"shared {plural(self.kind)}")
