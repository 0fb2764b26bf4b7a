"""One fold: the whole task with some training pairs hidden, and its own beliefs about the other pairs."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.pipeline import kernels
from linkctl.pipeline.blocking.plans import Blocking
from linkctl.pipeline.decision.assignment import highest, open_candidates
from linkctl.pipeline.evidence.beliefs import Beliefs
from linkctl.pipeline.evidence.graph import is_large
from linkctl.pipeline.evidence.protocol import Evidence, Pairs, Search
from linkctl.pipeline.learning.features import Features
from linkctl.pipeline.learning.holdout import Cases, HoldoutResult, examine, strangers
from linkctl.pipeline.learning.matrices import only, pruned
from linkctl.pipeline.learning.parts import Part, parts_of
from linkctl.pipeline.learning.scorer import Scorer
from linkctl.pipeline.learning.step import Report, Step, first_scorer, review, take_step
from linkctl.pipeline.prepared_task import PreparedTask
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import in_parts


class Fold:
    probabilities: sp.csr_array  # the mean of the last steps
    titles: list[str]  # of the features
    ordinary: np.ndarray  # an ordinary candidate's features, once a step has ranked

    def __init__(
        self, task: PreparedTask, evidence: list[Evidence], known: np.ndarray, hidden: np.ndarray, number: int
    ) -> None:
        self.graphs, self.cut, self.evidence, self.hidden = task.graphs, task.cut, evidence, hidden
        self.shape, self.rng = (task.a.size, task.b.size), np.random.default_rng(number)
        self.rejected, self.known = self._matrix([task.rejected.T]), self._matrix([known.T]).astype(np.float32)
        self.free = [
            (self.known.sum(axis=1 - side) == 0) & (first == np.arange(len(first)))
            for side, first in enumerate(task.first)
        ]
        self.strangers = [strangers(hidden, self.free[side], side) for side in (0, 1)]
        self.belief = sp.csr_array(self.shape, dtype=np.float32)
        self.memories: list[Any] = [None] * (len(self.cut) if self.cut else 1)
        self.rivals: np.ndarray | None = None
        # By side and account: how far its neighbours' beliefs have moved since it was last scored.
        self.news = [np.full(size, np.inf, np.float32) for size in self.shape]
        self.steps, self.sure, self.is_final = 0, 0.0, False

    def features(self) -> Features:
        return Features(self.evidence, self._beliefs())

    def open_pairs(self, proposed: list[Pairs]) -> Pairs:
        return open_candidates(proposed, self.free, self.rejected)

    def adopt(self, belief: sp.csr_array) -> None:
        """Start from these beliefs, where they concern free accounts."""
        self.belief = self.among_free(pruned(belief))

    def among_free(self, pairs: sp.csr_array) -> sp.csr_array:
        return only(pairs, self.free[0].repeat(np.diff(pairs.indptr)) & self.free[1][pairs.indices])

    def untrained_scorer(self, blocking: Blocking, count: int) -> Scorer:
        """Its units come from the part with most known pairs."""
        whole, others = self.as_one_part(Search(self.free, self.free, blocking, count))
        number = int(np.diff(self.known.indptr[self.cut.bounds]).argmax()) if self.cut else 0
        return next(in_parts(partial(first_scorer, others), parts_of(whole, self.cut, [number]), [None]))

    def step(
        self, scorer: Scorer, blocking: Blocking, count: int, bias: float | None, afresh: bool = True, top: int = 0
    ) -> list[HoldoutResult]:
        """Score the candidates, and believe them with this `bias` unless it is None. Returns each side's holdout.

        Unless it is to score `afresh`, it leaves out the accounts with no news. A large task keeps the probabilities
        only of the likely pairs, and of each account's `top` best.
        """
        cases = [self._mask(np.r_[self.hidden[:, side], self.strangers[side]], side) for side in (0, 1)]
        due = [(news > SETTINGS.news) | case | afresh for news, case in zip(self.news, cases, strict=True)]
        asking = [free & mask for free, mask in zip(self.free, due, strict=True)]
        whole, others = self.as_one_part(Search(asking, self.free, blocking, count))
        whole = replace(whole, cases=cases, due=None if afresh else due)
        self.steps += bias is not None
        damping, averaged = SETTINGS.damping * bool(self.belief.nnz), min(max(self.steps, 1), SETTINGS.averaged_steps)
        least = SETTINGS.least_reported if is_large(self.graphs) else 0
        work = partial(take_step, Step(scorer, others, bias or 0, damping, averaged, least, top))
        reports = list(in_parts(work, parts_of(whole, self.cut), self.memories))
        beliefs = whole.beliefs
        del whole
        self._take_in(reports, due if bias is not None else None)
        return [self._holdout(reports, beliefs, scorer, side) for side in (0, 1) if not self.is_final]

    def review(self, scorer: Scorer, blocking: Blocking, pairs: sp.csr_array) -> pd.DataFrame:
        """With `pairs` as the beliefs: what each kind of evidence adds to each, and its chance `seen` in a step."""
        self.adopt(pairs)
        # The random codes that an update takes, so that what has not changed looks the same to it.
        self.rng = np.random.default_rng(0)
        whole, others = self.as_one_part(Search(self.free, self.free, blocking, 0), pairs)
        work = partial(review, Step(scorer, others), self.ordinary)
        return pd.concat(in_parts(work, parts_of(whole, self.cut), self.memories), ignore_index=True)

    def take_over(self, other: Fold) -> None:
        """Go on from the scores of a fold that knows other pairs, and is not to step again."""
        self.memories, self.rivals, self.news, self.is_final = other.memories, other.rivals, other.news, True
        other.memories, other.rivals = [], None
        self._spread_news(self.known + self.belief - other.known - other.belief)
        for news, free, was_free in zip(self.news, self.free, other.free, strict=True):
            news[free != was_free] = np.inf

    def as_one_part(self, search: Search, proposed: sp.csr_array | None = None) -> tuple[Part, dict[int, Evidence]]:
        """The task as a single part, and the evidence that goes to every part as it is."""
        beliefs, kinds = self._beliefs(), dict(enumerate(self.evidence))
        others = {n: kinds.pop(n).given(beliefs) for n in list(kinds) if self.cut and not kinds[n].from_edges}
        if proposed is None:
            proposed = self._matrix([pairs for each in others.values() for pairs in each.propose(search)])
        accounts = np.arange(self.shape[0], dtype=np.int32), np.arange(self.shape[1], dtype=np.int32)
        own, hidden = slice(0, self.shape[0]), self._matrix([self.hidden.T])
        whole = Part(accounts, own, self.shape[1], beliefs, kinds, search, proposed, self.rejected, hidden)
        return replace(whole, rivals=self.rivals), others

    def _take_in(self, reports: list[Report], scored: list[np.ndarray] | None) -> None:
        if self.cut:
            self.rivals = None  # freed first
            self.rivals = np.zeros((len(reports[0].claims), self.shape[1], 2), np.float32)
            for report in reports:
                kernels.raise_best_two(report.claimed, report.claims, self.rivals)
        if scored is None:
            return
        belief = sp.vstack([report.belief for report in reports], "csr")
        for news, mask in zip(self.news, scored, strict=True):
            news[mask] = 0
        self._spread_news(belief - self.belief)
        self.belief, self.probabilities = belief, sp.vstack([report.probabilities for report in reports], "csr")
        self.sure, self.titles = sum(report.sure for report in reports), reports[0].features
        if ordinary := [report.ordinary for report in reports if report.ordinary is not None]:
            self.ordinary = np.median(ordinary, axis=0)

    def _spread_news(self, change: sp.csr_array) -> None:
        if is_large(self.graphs):
            change = abs(change)
            for side, graph in enumerate(self.graphs):
                kernels.add_neighbours(graph.edges, change.sum(axis=1 - side), self.news[side])

    def _holdout(self, reports: list[Report], beliefs: Beliefs, scorer: Scorer, side: int) -> HoldoutResult:
        best = np.concatenate([report.best_chance[side] for report in reports])
        if side:
            best = highest(np.concatenate([report.claimed for report in reports]), best, self.shape[1])
        found, strange = Cases.join([each.cases[side] for each in reports]), self.strangers[side]
        has_profiles = not all(each.from_edges for each in self.evidence)
        return examine(found, best, beliefs, self.hidden, strange, self.free[side], side, scorer, has_profiles)

    def _beliefs(self) -> Beliefs:
        return Beliefs(self.graphs, self.known + self.belief, self.rng)

    def _matrix(self, pairs: list[Any]) -> sp.csr_array:
        i, j = np.concatenate([np.zeros((2, 0), np.int32), *pairs], axis=1, dtype=np.int32, casting="unsafe")
        return sp.csr_array((np.ones(len(i), bool), (i, j)), self.shape)

    def _mask(self, accounts: np.ndarray, side: int) -> np.ndarray:
        mask = np.zeros(self.shape[side], bool)
        mask[accounts] = True
        return mask
