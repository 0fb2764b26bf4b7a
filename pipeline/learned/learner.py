"""Spread beliefs in several copies of the problem, and learn the score from the seeds that each copy hides."""

import numpy as np
import scipy.sparse as sp

from linkctl.model.matching import Task, no_pairs
from linkctl.pipeline.blocking import Blocking
from linkctl.pipeline.learned.contest import Contest, untrained_scorer
from linkctl.pipeline.learned.copies import Copy, pruned
from linkctl.pipeline.learned.exam import Exam
from linkctl.pipeline.learned.graph import prepare_graphs
from linkctl.pipeline.learned.overlap import starting_shares, updated_shares
from linkctl.pipeline.learned.scorer import Lessons, Scorer
from linkctl.pipeline.profiles.evidence import ProfileEvidence
from linkctl.pipeline.threads import in_parallel

FEWEST_SEEDS = 12
COPIES = 4
# More hidden seeds teach little more. Where one or two copies can spare this many, no further copy is run.
ENOUGH_HIDDEN = 2000
PROPOSALS, FINAL_PROPOSALS = 16, 40
FINAL_STEPS = 2
FINAL_SHARE = 0.5
# Steps go on while the number of pairs found grows by this share a step, but not for ever.
LEAST_GROWTH, MOST_STEPS = 0.01, 50


class Learner:
    def __init__(self, task: Task, profiles: ProfileEvidence, anchors: np.ndarray) -> None:
        """`anchors` are the pairs to start and learn from: the task's seeds, and any that profiles vouch for."""
        self.task, self.profiles, self.anchors = task, profiles, anchors
        self.graphs = prepare_graphs(Task(task.a, task.b, anchors))
        self.learns = len(anchors) >= FEWEST_SEEDS
        folds = _folds(len(anchors)) if self.learns else [np.zeros(0, np.int64)]
        self.copies = [self._copy(np.delete(anchors, fold, axis=0), anchors[fold], n) for n, fold in enumerate(folds)]
        self.scorer: Scorer | None = None
        self.shares = starting_shares()
        self.exams: list[Exam] = []
        self.found: list[float] = []  # after each step

    def step(self, blocking: Blocking) -> None:
        if self.scorer is None:
            self._start(blocking)
        earlier = self.exams if len(self.found) > 1 else []
        self.exams = self._examine(blocking, believe=True)
        if self.found and self.learns:
            self.shares = updated_shares(self.exams, self.shares)
        self._fit(earlier + self.exams, repeats=2 if earlier else 1)
        self.found.append(float(np.mean([(copy.reports[-1].data ** 2).sum() for copy in self.copies])))

    def settled(self, since: int) -> bool:
        """Whether the steps from number `since` on have stopped finding more."""
        found = self.found[since:]
        if len(found) < 3:
            return False
        growing = max(found[-2:]) > (1 + LEAST_GROWTH) ** 2 * max(found[:-2])
        return not (growing and self.learns) or len(self.found) >= MOST_STEPS

    def probabilities(self) -> sp.csr_array:
        """The copies' average. A pair counts only in the copies that knew neither of its accounts."""
        reports = [copy.report() for copy in self.copies]
        total = sum(reports[1:], reports[0]).tocoo()
        voters = sum(copy.free[0][total.row] & copy.free[1][total.col] for copy in self.copies)
        return sp.csr_array((total.data / voters, total.coords), total.shape, np.float32)

    def finish(self, blocking: Blocking) -> tuple[sp.csr_array, Contest]:
        """Blend the copies with a wider look that knows every seed and starts from what they believe together."""
        assert self.scorer is not None
        whole = self._copy(self.task.seeds, no_pairs(), len(self.copies))
        a_free, b_free = (sp.diags_array(free.astype(np.float32)) for free in whole.free)
        beliefs = [copy.known + copy.belief for copy in self.copies]
        whole.belief = pruned(a_free @ sum(beliefs[1:], beliefs[0]) @ b_free / len(beliefs))
        for _ in range(FINAL_STEPS):
            contest = Contest(*whole.look(blocking, FINAL_PROPOSALS), self.scorer)
            whole.believe(contest, contest.settle()[0])
        return (1 - FINAL_SHARE) * self.probabilities() + FINAL_SHARE * whole.report(), contest

    def _copy(self, known: np.ndarray, hidden: np.ndarray, number: int) -> Copy:
        return Copy(self.graphs, self.profiles, self.task.rejected, known, hidden, number)

    def _start(self, blocking: Blocking) -> None:
        self.scorer = untrained_scorer(*self.copies[0].look(blocking, PROPOSALS))
        if self.learns:
            self._fit(self._examine(blocking, believe=False), repeats=1)

    def _examine(self, blocking: Blocking, believe: bool) -> list[Exam]:
        def run(copy: Copy) -> list[Exam]:
            assert self.scorer is not None
            contest = Contest(*copy.look(blocking, PROPOSALS), self.scorer)
            chance, available = contest.settle()
            if believe:
                copy.believe(contest, chance)
            return copy.examine(contest, chance, available, self.scorer)

        return [exam for exams in in_parallel(run, self.copies) for exam in exams]

    def _fit(self, exams: list[Exam], repeats: int) -> None:
        assert self.scorer is not None
        if any(exam.real.right.any() for exam in exams):
            parts = [lessons for exam in exams for lessons in exam.lessons(self.shares[exam.side])]
            self.scorer.fit(Lessons.join(parts), repeats)


def _folds(count: int) -> list[np.ndarray]:
    """Which anchors each copy hides: a quarter at most."""
    order = np.random.default_rng(0).permutation(count)
    folds = [order[number::COPIES][:ENOUGH_HIDDEN] for number in range(COPIES)]
    return folds[: -(-ENOUGH_HIDDEN // len(folds[-1]))]
