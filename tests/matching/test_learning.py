from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from scipy.special import logit

from linkctl.model.errors import LinkctlError
from linkctl.model.matching import Task
from linkctl.model.network import Network
from linkctl.model.options import UiutdcOptions
from linkctl.pipeline.blocking.communities import local_louvain, nested_cuts
from linkctl.pipeline.engine import match
from linkctl.pipeline.evaluation.metrics import ranking_scores
from linkctl.pipeline.evidence.graph import direction_matters
from linkctl.pipeline.learning import memory_budget
from linkctl.pipeline.learning.calibration import sharpened
from linkctl.pipeline.learning.scorer import TrainingLists
from linkctl.pipeline.settings import SETTINGS
from tests.matching.tasks import noisy_copies, precision_and_recall
from tests.matching.test_profiles import handles

QUICK = UiutdcOptions(rounds=2)


def hits(task, truth):
    return ranking_scores(match(task, QUICK).candidates, truth)["hits@1"]


def test_rounds_use_fewer_communities_each_time_and_add_up():
    task, truth = noisy_copies()
    matches = match(task, UiutdcOptions(rounds=5))
    counts = [done.communities for done in matches.rounds]
    assert counts == sorted(counts, reverse=True)
    assert (len(counts), counts[-1]) == (5, 1)
    assert set(matches.links["round"]) <= {1, 2, 3, 4, 5}
    assert min(precision_and_recall(matches, truth)) > 0.95


def test_cuts_are_nested_and_have_the_asked_size():
    cuts = nested_cuts(noisy_copies(1500)[0].a, local_louvain, [6, 3, 1])
    assert [len(np.unique(cut)) for cut in cuts.values()] == [6, 3, 1]
    assert (pd.Series(cuts[3]).groupby(cuts[6]).nunique() == 1).all()


def test_probabilities_hold():
    task, truth = noisy_copies(1500, shared=1100, seeds=250, keep=0.6, degree=9)
    matches = match(task, UiutdcOptions(rounds=2, threshold=0.5))
    precision, _ = precision_and_recall(matches, truth)
    low, high = matches.estimate.precision_interval
    assert matches.estimate.precision == pytest.approx(precision, abs=0.05)
    assert low <= precision <= high
    assert high - low < 0.1
    assert matches.candidates.groupby("a")["score"].sum().max() <= 1 + 1e-6


def test_links_hold_where_few_hidden_seeds_can_be_found():
    """In sparse graphs a pair often rests on one seed, and half of such accounts have no partner."""
    right = links = 0
    for draw in (2, 4):
        task, truth = noisy_copies(1000, shared=600, keep=0.9, degree=2, random_seed=draw)
        found = match(task, QUICK).links
        right, links = right + len(found.merge(truth)), links + len(found)
    assert links >= 15
    assert right / links >= 0.9


@pytest.mark.parametrize(("right", "wrong", "rises"), [(200, 0, True), (6, 0, False), (160, 40, False), (0, 0, False)])
def test_sharpening_makes_a_link_only_where_hidden_seeds_bear_it_out(right, wrong, rises):
    cases = np.arange(right + wrong)
    ones = np.ones(len(cases))
    choices = TrainingLists(logit(0.95) * ones[np.newaxis], 0 * ones, cases < right, cases, ones)
    before = np.array([0.5, 0.85, 0.99])
    after = sharpened(sp.csr_array(np.diag(before)), 0.3, choices).diagonal()
    assert (after[1] >= 0.9) == rises
    assert (after >= before - 1e-6).all()


def test_types_help_though_each_network_names_them_differently():
    def typed(edges, side, rng):
        return edges.assign(type=((edges.index % 12) * (5 if side else 1) % 12).astype(str) + "ab"[side])

    task, truth = noisy_copies(keep=0.55, degree=7, seeds=100, edges=typed)
    assert (
        hits(task, truth) > hits(Task(replace(task.a, type=None), replace(task.b, type=None), task.seeds), truth) + 0.05
    )


def test_weights_help_in_any_unit():
    def weighted(edges, side, rng):
        return edges.assign(weight=(1 + edges.index * 7919 % 101) ** (1 + side))

    task, truth = noisy_copies(keep=0.55, degree=7, seeds=100, edges=weighted)
    unweighted = Task(replace(task.a, weight=None), replace(task.b, weight=None), task.seeds)
    assert hits(task, truth) > hits(unweighted, truth) + 0.02


def test_direction_counts_only_where_it_agrees():
    task, _ = noisy_copies(seeds=200)

    def undirected(n, flag):
        edges = pd.DataFrame({"source": n.ids[n.source], "target": n.ids[n.target]})
        return replace(Network.from_frames(n.name, edges, pd.DataFrame(index=n.ids), undirected=True), undirected=flag)

    declared, forgotten = (
        Task(undirected(task.a, flag), undirected(task.b, flag), task.seeds) for flag in (True, False)
    )
    assert direction_matters(task)
    assert not direction_matters(forgotten)
    pd.testing.assert_frame_equal(match(declared, QUICK).candidates, match(forgotten, QUICK).candidates)


def test_wrong_seeds_are_named_and_do_little_harm():
    task, truth = noisy_copies(seeds=100)
    seeds = task.seeds.copy()
    seeds[:10, 1] = np.roll(seeds[:10, 1], 1)
    matches = match(replace(task, seeds=seeds), QUICK)
    suspects = set(matches.suspect_seeds[:, 0])
    assert len(suspects & set(seeds[:10, 0])) >= 9
    assert len(suspects) <= 13
    assert min(precision_and_recall(matches, truth)) > 0.9


def test_seeds_chosen_by_name_do_not_hide_people_who_changed_theirs():
    def changed(people, side, rng):
        table = handles(people, side, rng)
        return table.mask(pd.Series((people % 3 == 0) & (side == 1)), table["handle"].str[::-1], axis=0)

    task, truth = noisy_copies(seeds=0, profiles=changed)
    same = task.a.profiles["handle"].to_numpy()[truth["a"]] == task.b.profiles["handle"].to_numpy()[truth["b"]]
    matches = match(replace(task, seeds=truth[same][:80].to_numpy()), QUICK)
    assert precision_and_recall(matches, truth[~same])[1] > 0.8


def test_a_run_that_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr(memory_budget, "BYTES_PER_ACCOUNT", 10**12)
    with pytest.raises(LinkctlError, match=r"needs about .* GB"):
        match(noisy_copies(100)[0], QUICK)


def test_the_published_method_links_by_shared_seeds_and_claims_no_probability():
    task, truth = noisy_copies(seeds=150, keep=0.9)
    matches = match(task, UiutdcOptions(paper=True))
    precision, recall = precision_and_recall(matches, truth)
    assert precision > 0.9
    assert recall > 0.5
    assert matches.links["probability"].isna().all()
    assert matches.rounds[-1].communities == 2


def test_probabilities_hold_when_one_fold_is_enough(monkeypatch):
    monkeypatch.setattr(SETTINGS, "enough_hidden", 200)
    task, truth = noisy_copies(8000, shared=7000, seeds=800, keep=0.6, degree=7)
    matches = match(task, UiutdcOptions(top=1))
    assert len(matches.links) > 500
    assert precision_and_recall(matches, truth)[0] == pytest.approx(matches.estimate.precision, abs=0.015)
