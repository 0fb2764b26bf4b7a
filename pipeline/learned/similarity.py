"""The learned similarity, as the rounds loop sees it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.matching import Matches, Task
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import Progress
from linkctl.pipeline.blocking import Blocking
from linkctl.pipeline.learned import verdict
from linkctl.pipeline.learned.copies import SMALLEST_BELIEF
from linkctl.pipeline.learned.explanation import with_ambiguity, with_evidence
from linkctl.pipeline.learned.learner import Learner
from linkctl.pipeline.profiles.anchors import further_anchors, unique_agreements
from linkctl.pipeline.profiles.columns import shared_columns
from linkctl.pipeline.profiles.evidence import ProfileEvidence
from linkctl.pipeline.ranking import best_first, open_pairs, scored_pairs, top_candidates


class LearnedSimilarity:
    def __init__(self, task: Task, options: UiutdcOptions, progress: Progress) -> None:
        self.options, self.progress, self.finished = options, progress, False
        columns = shared_columns(task, options.profiles)
        keys = [column for column in columns if column.is_named_key]
        self.keyed = unique_agreements(task, keys)
        self.task = replace(task, seeds=np.concatenate([task.seeds, self.keyed]))
        backed = further_anchors(self.task, columns)
        # Every pair that the key names agrees on it, so it would teach that no pair without it is right.
        self.profiles = ProfileEvidence([column for column in columns if column not in keys], task)
        for title, kind in self.profiles.kinds.items():
            progress.say(f"Comparing {title} ({kind})")
        if keys:
            progress.say(f"The key {keys[0].title} names {len(self.keyed):,} further pairs")
        if len(backed):
            progress.say(f"Starting also from {len(backed):,} pairs whose rare values and neighbours agree")
        self.learner = Learner(self.task, self.profiles, np.concatenate([self.task.seeds, backed]))
        self.open_steps_from: int | None = None

    def advance(self, blocking: Blocking, last: bool) -> pd.DataFrame:
        """A round is one step, but the last goes on until the beliefs settle: in one round, or in several."""
        learner = self.learner
        if not last:
            learner.step(blocking)
            return self._links(self._pairs(learner.probabilities(), self.options.threshold))
        if self.open_steps_from is None:
            self.open_steps_from = len(learner.found)
        steps = 0
        while not learner.settled(self.open_steps_from):
            if self.options.rounds is None and steps == 3:
                return self._links(self._pairs(learner.probabilities(), self.options.threshold))
            learner.step(blocking)
            steps += 1
        probabilities, self.contest = learner.finish(blocking)
        self.pairs, self.finished = self._pairs(probabilities, 0), True
        self.held_out = self._held_out(learner.probabilities())
        self.links = self._links(self.pairs)
        return self.links

    def result(self) -> Matches:
        candidates = top_candidates(with_ambiguity(self.pairs), self.options.top, self.links)
        candidates = with_evidence(candidates, self.contest)
        matches = Matches(candidates, self.links, profile_columns=self.profiles.kinds, held_out=self.held_out)
        if not all(free.sum() for free in self._free()):
            return replace(
                matches, notes=["Every account of one network is already linked, so there is nothing to find."]
            )
        if self.pairs.empty and len(self.task.seeds):
            return replace(
                matches, notes=["No free account is next to a seed in both networks, so there is nothing to find."]
            )
        if reason := verdict.reason_to_distrust(self.learner):
            return replace(matches, notes=[reason])
        notes = (
            []
            if len(self.links)
            else [f"No pair reaches a probability of {self.options.threshold:g}. {verdict.MORE_SEEDS}"]
        )
        estimate = verdict.estimate(self.learner, self.links, self.options.threshold)
        suspects = verdict.suspect_seeds(self.learner)
        suspects = suspects[~np.isin(suspects[:, 0], self.keyed[:, 0])]
        return replace(matches, estimate=estimate, notes=notes, suspect_seeds=suspects)

    def _held_out(self, probabilities: sp.csr_array) -> pd.DataFrame:
        entries, free = probabilities.tocoo(), self._free()
        kept = (entries.data >= SMALLEST_BELIEF) & ~(free[0][entries.row] & free[1][entries.col])
        return scored_pairs(entries.row[kept], entries.col[kept], entries.data[kept])

    def _free(self) -> list[np.ndarray]:
        return [
            ~np.isin(np.arange(graph.size), self.task.seeds[:, side]) for side, graph in enumerate(self.learner.graphs)
        ]

    def _pairs(self, probabilities: sp.csr_array, least: float) -> pd.DataFrame:
        entries = probabilities.tocoo()
        kept = entries.data >= least
        pairs = open_pairs(scored_pairs(entries.row[kept], entries.col[kept], entries.data[kept]), self.task)
        return pd.concat([pairs, scored_pairs(*self.keyed.T, np.ones(len(self.keyed)))], ignore_index=True)

    def _links(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Where scores are no probabilities, only a threshold of 0 or the user's key makes a link."""
        links = best_first(pairs[pairs["score"] >= self.options.threshold]).rename(columns={"score": "probability"})
        if verdict.reason_to_distrust(self.learner):
            keyed = links["a"].isin(self.keyed[:, 0])
            links = links.assign(probability=np.where(keyed, 1.0, np.nan))[keyed | (self.options.threshold == 0)]
        return links
