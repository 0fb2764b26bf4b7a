"""Large networks are worked on in parts, which Louvain's communities make."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from linkctl.model.matching import no_pairs
from linkctl.model.options import UiutdcOptions
from linkctl.pipeline.blocking.communities import local_louvain
from linkctl.pipeline.blocking.cutting import Cut, cut_into_parts, reach
from linkctl.pipeline.blocking.plans import everyone
from linkctl.pipeline.decision.assignment import pairs_matrix
from linkctl.pipeline.engine import match
from linkctl.pipeline.evaluation.metrics import ranking_scores
from linkctl.pipeline.evidence.kinds import prepare_evidence
from linkctl.pipeline.evidence.protocol import Search
from linkctl.pipeline.learning import folds, step
from linkctl.pipeline.learning.parts import parts_of
from linkctl.pipeline.learning.scored_candidates import ScoredCandidates
from linkctl.pipeline.prepared_task import prepare_task
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import use_threads
from tests.matching.tasks import IN_PARTS, in_communities, noisy_copies, precision_and_recall
from tests.matching.test_profiles import handles

OPTIONS = UiutdcOptions(rounds=None)
TASK, TRUTH = in_communities()


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    for name, value in IN_PARTS.items():
        monkeypatch.setattr(SETTINGS, name, value)


@pytest.fixture
def reports(monkeypatch):
    """For each part of each step: how many accounts it held, how many pairs it had, and how many it scored."""
    seen = []

    def watched(features, i, j, scorer, rivals, settled=None):
        seen.append((sum(features.beliefs.matrix.shape), len(i), len(i) - (len(settled.places) if settled else 0)))
        return ScoredCandidates(features, i, j, scorer, rivals, settled)

    monkeypatch.setattr(step, "ScoredCandidates", watched)
    return seen


def test_parts_are_whole_communities_of_about_one_size_with_small_borders():
    levels = local_louvain(TASK.a)
    part = cut_into_parts(TASK.a, levels, 4)
    assert np.bincount(part).tolist() == pytest.approx([750] * 4, rel=0.25)
    assert (pd.Series(part).groupby(levels[0]).nunique() == 1).all()
    shuffled = np.random.default_rng(0).permutation(part)
    assert reach(TASK.a.adjacency(), part) < 0.7 * reach(TASK.a.adjacency(), shuffled)


def test_a_network_without_communities_stays_in_one_piece():
    network = noisy_copies(3000, degree=30)[0].a
    assert not cut_into_parts(network, local_louvain(network), 4).any()


def test_a_part_proposes_and_sees_the_same_neighbours_as_the_whole():
    def typed(frame, side, rng):
        return frame.assign(type=np.array(["x", "y"])[frame["source"] % 2], weight=frame["target"] % 5 + 1.0)

    task, truth = in_communities(edges=typed)
    task = prepare_task(task, OPTIONS)
    fold = folds.Fold(task, prepare_evidence(task), task.seeds, no_pairs(), 0)
    fold.adopt(pairs_matrix(truth[:300].assign(score=0.8), fold.shape))
    whole, _ = fold.as_one_part(Search(fold.free, fold.free, everyone(task), 8))
    part = next(parts_of(whole, Cut(np.array([0, 40, task.a.size]), np.arange(task.b.size))))
    assert max(map(len, part.accounts)) < task.a.size / 2

    here, there = (each.evidence[0].given(each.beliefs) for each in (part, whole))
    (i, j), (all_i, all_j) = here.propose(part.search)[0], there.propose(whole.search)[0]
    assert len(i) > 100
    assert part.accounts[1][j].tolist() == all_j[all_i < 40].tolist()
    i, j = i.astype(np.int32), j.astype(np.int32)
    expected = there.describe(part.accounts[0][i], part.accounts[1][j])
    for name, values in here.describe(i, j).items():
        np.testing.assert_allclose(values, expected[name], rtol=1e-5, err_msg=name)


def test_parts_find_what_one_piece_finds_and_hold_and_score_less(monkeypatch, reports):
    task = replace(TASK, rejected=TRUTH[:5].to_numpy())
    matches = match(task, OPTIONS)
    held, pairs, scored = np.transpose(reports)
    assert held.max() < 0.7 * (task.a.size + task.b.size)
    assert (scored / pairs).min() < 0.6
    assert matches.candidates.merge(TRUTH[:5]).empty
    assert not matches.candidates.isna().any(axis=None)

    monkeypatch.setattr(SETTINGS, "part_accounts", 10**6)
    hits, whole = (ranking_scores(each.candidates, TRUTH)["hits@1"] for each in (matches, match(task, OPTIONS)))
    assert hits > whole - 0.01
    precision, recall = precision_and_recall(matches, TRUTH)
    assert precision > 0.98
    assert recall > 0.8


def test_any_number_of_threads_gives_the_same_result():
    results = []
    for threads in (1, 3):
        use_threads(threads)
        try:
            results.append(match(TASK, UiutdcOptions(rounds=2)).candidates)
        finally:
            use_threads(None)
    pd.testing.assert_frame_equal(*results, check_exact=True)


def test_a_profile_finds_a_partner_that_no_edge_leads_to(reports):
    def some_without_edges(frame, side, rng):
        return frame[(frame % 50 > 0).all(axis=1)] if side else frame

    task, truth = in_communities(edges=some_without_edges, profiles=handles)
    alone = truth[task.b.adjacency().sum(axis=1)[truth["b"]] == 0]
    candidates = match(task, UiutdcOptions(rounds=2)).candidates
    assert max(held for held, *_ in reports) < task.a.size + task.b.size
    assert len(candidates[candidates["rank"] == 1].merge(alone)) > 0.8 * len(alone) > 30
