"""The learned model, as the rounds loop sees it."""

import pandas as pd

from linkctl.model.matching import Scores, Validation, no_pairs
from linkctl.pipeline.blocking.plans import Blocking
from linkctl.pipeline.decision.assignment import matrix_pairs
from linkctl.pipeline.decision.links import choose_links
from linkctl.pipeline.evidence.kinds import prepare_evidence
from linkctl.pipeline.learning import diagnostics
from linkctl.pipeline.learning.learner import Learner
from linkctl.pipeline.learning.matrices import shortlist
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.prepared_task import PreparedTask
from linkctl.pipeline.settings import SETTINGS

STEPS_IN_AN_OPEN_ROUND = 3


class LearnedSimilarity:
    def __init__(self, task: PreparedTask, context: Context) -> None:
        self.task, self.options, self.progress, self.finished = task, context.options, context.progress, False
        evidence = prepare_evidence(task, context.evidence)
        self.labels = {each.name: each.explain() for each in evidence}
        self.learner, self.open_steps = Learner(task, evidence), 0

    def advance(self, blocking: Blocking, last: bool) -> pd.DataFrame:
        """A round is one step, but the last goes on until the beliefs settle: in one round, or in several."""
        learner = self.learner
        if not last:
            learner.step(blocking)
            return self._links_so_far()
        expected = learner.steps_left(self.open_steps)
        with self.progress.bar("Spreading matches", 1000) as advance:
            shown = 0
            while expected:
                learner.step(blocking)
                self.open_steps += 1
                expected = learner.steps_left(self.open_steps)
                if expected and self.options.rounds is None and self.open_steps % STEPS_IN_AN_OPEN_ROUND == 0:
                    return self._links_so_far()
                # How many steps are left is itself an estimate, so each takes its share of the bar that remains.
                advance(share := (1000 - shown) // (expected + 3))
                shown += share
            top, least = self.options.top + 1, min(self.options.threshold, SETTINGS.smallest_belief)
            probabilities = shortlist(learner.finish(blocking, top), least, top)
            reviewed = learner.whole.review(learner.scorer, blocking, probabilities)
        # Each pair's probability in a single step, which an update starts from.
        self.seen = reviewed.pop("seen").to_numpy()
        self.pairs, self.finished = matrix_pairs(probabilities).join(reviewed), True
        return self._links(self.pairs)

    def result(self) -> Scores:
        learner = self.learner
        doubt = diagnostics.nothing_to_find(self.task, self.pairs) or diagnostics.reason_to_distrust(learner)
        return Scores(
            self.pairs,
            None if doubt else diagnostics.validation(learner),
            [doubt] if doubt else [],
            suspect_seeds=no_pairs() if doubt else diagnostics.suspect_seeds(learner),
            evidence=self.labels,
        )

    def _links_so_far(self) -> pd.DataFrame:
        return self._links(self.task.pairs(self.learner.probabilities(), self.options.threshold))

    def _links(self, pairs: pd.DataFrame) -> pd.DataFrame:
        trusted = None if diagnostics.reason_to_distrust(self.learner) else Validation()
        return choose_links(Scores(pairs, trusted), self.options.threshold)
