"""Spread beliefs in several folds, and train the scorer on the pairs that each fold hides."""

import numpy as np
import scipy.sparse as sp

from linkctl.model.matching import no_pairs
from linkctl.pipeline.blocking.plans import Blocking
from linkctl.pipeline.evidence.graph import is_large
from linkctl.pipeline.evidence.protocol import Evidence
from linkctl.pipeline.learning.calibration import average, disagreement, sharpened, tempered
from linkctl.pipeline.learning.folds import Fold
from linkctl.pipeline.learning.holdout import HoldoutResult
from linkctl.pipeline.learning.matrices import total
from linkctl.pipeline.learning.overlap import starting_shares, updated_shares
from linkctl.pipeline.learning.scorer import Scorer, TrainingLists
from linkctl.pipeline.learning.seed_bias import Disguises, hub_bias
from linkctl.pipeline.prepared_task import PreparedTask
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import apart, in_parallel


class Learner:
    scorer: Scorer  # from the first step on
    whole: Fold  # once it has finished

    def __init__(self, task: PreparedTask, evidence: list[Evidence]) -> None:
        self.task, self.evidence, pairs = task, evidence, task.training_pairs
        self.is_large = is_large(task.graphs)
        self.blocking: Blocking | None = None  # of the last step
        self.proposals = SETTINGS.proposals_when_large if self.is_large else SETTINGS.proposals
        self.learns = len(pairs) >= SETTINGS.fewest_seeds
        hidden = _hidden_rows(len(pairs)) if self.learns else [np.zeros(0, np.int64)]
        self.folds = [Fold(task, evidence, np.delete(pairs, rows, 0), pairs[rows], n) for n, rows in enumerate(hidden)]
        self.hub_bias = hub_bias(task.graphs, pairs)
        self.disguises = Disguises(evidence, pairs)
        self.shares, self.estimates = starting_shares(), 0
        self.holdouts: list[HoldoutResult] = []  # of the last step: a's side and then b's, for each fold
        # After each step: about how many pairs are sure, and how many hidden seeds rank first.
        self.found: list[tuple[float, float]] = []

    def step(self, blocking: Blocking) -> None:
        # Where the last step compared the same accounts, only news can bring a new pair.
        afresh, self.blocking = not (self.is_large and blocking is self.blocking), blocking
        if not self.found:
            self._start(blocking)
        earlier = [self.holdouts] if len(self.found) > 1 else []
        self.holdouts = self._examine(blocking, self._bias(), afresh)
        sure = np.mean([fold.sure for fold in self.folds])
        self.found.append((float(sure), sum(holdout.recovered.sum() for holdout in self.holdouts) / 2))
        # While communities hide pairs or matches multiply, many partners cannot be seen yet, and a low estimate
        # would stop the spread.
        if self.learns and blocking.communities == 1 and (self.estimates or not self._growing(SETTINGS.fast_growth)):
            self.shares, self.estimates = updated_shares(self.holdouts, self.shares, self.hub_bias), self.estimates + 1
        self.disguises.update(self.folds[0].belief)
        self._fit([*earlier, self.holdouts])

    def steps_left(self, taken: int) -> int:
        """A guess, after `taken` steps that compared all accounts. It is 0 once they have stopped finding more."""
        fewest = SETTINGS.fewest_steps - taken
        if not self.learns or taken >= SETTINGS.most_steps:
            return max(fewest, 0)
        return max(fewest, SETTINGS.fewest_estimates - self.estimates, int(self._growing(SETTINGS.least_growth)))

    def probabilities(self) -> sp.csr_array:
        return self._calibrated(average(self.folds))

    def finish(self, blocking: Blocking, top: int) -> sp.csr_array:
        """Blend the folds with one that knows every seed and starts from what they believe together."""
        self.whole = whole = Fold(self.task, self.evidence, self.task.seeds, no_pairs(), len(self.folds))
        whole.adopt(total([fold.known + fold.belief for fold in self.folds]) / len(self.folds))
        whole.take_over(self.folds[0])
        for fold in self.folds:
            fold.memories, fold.rivals = [], None
        whole.step(self.scorer, blocking, self.proposals, self._bias(), afresh=not self.is_large)
        whole.step(self.scorer, blocking, SETTINGS.proposals, self._bias(), top=top)
        weight = SETTINGS.single_fold_weight if self.is_large and len(self.folds) == 1 else 0.5
        blend = average(self.folds) * weight + whole.probabilities * (1 - weight)
        del whole.probabilities
        return whole.among_free(self._calibrated(blend))

    def _bias(self) -> float:
        """Where few accounts have a partner, most guesses are wrong, so it turns negative."""
        return float(np.interp(self._partnered(), SETTINGS.cautious_share, (-1, 1)) * SETTINGS.logit_bias)

    def _calibrated(self, probabilities: sp.csr_array) -> sp.csr_array:
        choices = TrainingLists.join([holdout.first_choices(self.shares[holdout.side]) for holdout in self.holdouts])
        if len(self.folds) == 1:
            return tempered(probabilities, choices)
        # Where few accounts have a partner, the folds differ because they are guessing, and deserve no credit.
        return sharpened(probabilities, disagreement(self.folds) * self._partnered(), choices)

    def _partnered(self) -> float:
        """The share of free accounts with a partner, in the network where it is higher."""
        return float(self.shares.mean(axis=1).max())

    def _growing(self, rate: float) -> bool:
        """The first measure also falls when the overlap is lowered, so a clear rise in the second counts too."""
        if len(self.found) < 3:
            return True
        (sure, recovered), (sure_before, recovered_before) = self.found[-1], self.found[-3]
        return sure > (1 + rate) ** 2 * sure_before or recovered > (1 + SETTINGS.fast_growth) * recovered_before

    def _start(self, blocking: Blocking) -> None:
        self.scorer = self.folds[0].untrained_scorer(blocking, self.proposals)
        if self.learns:
            self._fit([self._examine(blocking, bias=None, afresh=True)])

    def _examine(self, blocking: Blocking, bias: float | None, afresh: bool) -> list[HoldoutResult]:
        def run(fold: Fold) -> list[HoldoutResult]:
            fold.evidence = self.disguises.applied(fold.hidden)
            return fold.step(self.scorer, blocking, self.proposals, bias, afresh)

        # Large folds take turns: their parts keep the cores busy, and memory holds one at a time.
        results = map(run, self.folds) if self.is_large else in_parallel(run, self.folds)
        return [holdout for holdouts in results for holdout in holdouts]

    def _fit(self, steps: list[list[HoldoutResult]]) -> None:
        holdouts = [holdout for step in steps for holdout in step]
        if any(holdout.real.right.any() for holdout in holdouts):
            lists = [part for holdout in holdouts for part in holdout.training_lists(self.shares[holdout.side])]
            # The hidden layer is what wrongly carries what is true of hubs over to ordinary accounts.
            decays = SETTINGS.linear_decay * (1 + 10 * self.hub_bias), SETTINGS.hidden_decay * (1 + 100 * self.hub_bias)
            job = self.scorer, lists, [decay * len(steps) for decay in decays]
            (self.scorer,) = apart(_fitted, [job])


def _fitted(job: tuple[Scorer, list[TrainingLists], list[float]]) -> Scorer:
    scorer, lists, decays = job
    scorer.fit(TrainingLists.join(lists), *decays)
    return scorer


def fold_count(training_pairs: int) -> int:
    """As many as it takes to hide enough."""
    return min(-(-SETTINGS.enough_hidden // max(training_pairs // SETTINGS.folds, 1)), SETTINGS.folds)


def _hidden_rows(count: int) -> list[np.ndarray]:
    """Which training pairs each fold hides."""
    order = np.random.default_rng(0).permutation(count)
    return [order[number :: SETTINGS.folds][: SETTINGS.enough_hidden] for number in range(fold_count(count))]
