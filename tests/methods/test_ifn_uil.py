from dataclasses import replace
from types import SimpleNamespace as Namespace

import numpy as np
import pandas as pd
import pytest
import torch

from linkctl.loaders.networks import read_network
from linkctl.loaders.seeds import read_pairs
from linkctl.model.matching import Task, no_pairs
from linkctl.model.progress import Progress
from linkctl.pipeline import nearest
from linkctl.pipeline.methods.device import backward_side_by_side, side_by_side
from linkctl.pipeline.methods.ifn_uil import learned
from linkctl.pipeline.methods.ifn_uil.graph import TensorGraph
from linkctl.pipeline.methods.ifn_uil.matcher import Recipe, ifn_uil_jointly
from linkctl.pipeline.methods.ifn_uil.model import Encoder
from linkctl.pipeline.methods.ifn_uil.training import Schedule, fit
from tests.methods.tasks import ifn_uil, noisy_copies, noisy_task, pairs_of, scores
from tests.methods.test_contract import tiny
from tests.store.helpers import RIGHT, network, random_network

both_models = pytest.mark.parametrize("paper", [False, True])


class Log(Progress):
    def __init__(self):
        self.stages = []

    def say(self, message):
        if message.startswith("Stage"):
            self.stages.append(message)


def named(task, table):
    return {(task.a.ids[a], task.b.ids[b]) for a, b in pairs_of(table)}


def test_three_seeds_are_enough_to_rank_a_tiny_graph_whichever_side_comes_first():
    task = tiny(right=RIGHT + ", h x1, x1 x2")
    swapped = Task(task.b, task.a, task.seeds[:, ::-1])
    matches = ifn_uil(task, Recipe())
    assert named(task, matches.links) == {("a4", "c"), ("a5", "t"), ("a6", "h")}
    assert named(swapped, ifn_uil(swapped, Recipe()).links) == {("c", "a4"), ("t", "a5"), ("h", "a6")}
    assert "3. Training needs 25" in matches.notes[0]


@both_models
def test_accounts_that_nothing_tells_apart_tie(paper):
    matches = ifn_uil(tiny("s u1, s u2", "k v1, k v2", [("s", "k")]), Recipe(paper=paper))
    assert len(matches.candidates) == 4
    assert matches.candidates["score"].nunique() == 1
    assert matches.links.empty


@both_models
def test_unrelated_networks_are_called_out(paper):
    a, b = random_network("a", 600, 3000, seed=1), random_network("b", 600, 3000, seed=2)
    task = Task(a, b, np.column_stack([np.arange(200)] * 2))
    assert "no better than guessing" in ifn_uil(task, Recipe(paper=paper)).notes[0]
    assert ifn_uil(noisy_task()[0], Recipe(paper=paper)).notes == []


def test_training_learns_which_edges_matter():
    """Mutual edges are the same in both networks, and the one-way edges are noise."""
    random = np.random.default_rng(0)
    friends = random.integers(400, size=(800, 2))
    edges = [np.concatenate([friends, friends[:, ::-1], random.integers(400, size=(4000, 2))]) for _ in "ab"]
    a, b = (network(name, ", ".join(f"{x} {y}" for x, y in each)) for name, each in zip("ab", edges, strict=True))
    pairs = np.column_stack([np.arange(400)] * 2)
    start, trained = (
        scores(ifn_uil(Task(a, b, pairs[:150]), Recipe(stages=stages, rounds=0)), pairs[150:])["hits@1"]
        for stages in (0, 2)
    )
    assert trained > start + 0.2


def test_the_models_own_pairs_help_when_seeds_are_few():
    task, truth = noisy_task(seeds=30)
    alone, helped = (scores(ifn_uil(task, Recipe(rounds=rounds)), truth)["hits@1"] for rounds in (0, 3))
    assert helped > alone + 0.1


@both_models
def test_inferred_anchors_help_the_ranking_and_never_reach_the_held_out_seeds(paper):
    task, truth = noisy_task(seeds=30)
    logs, recipe = (Log(), Log()), Recipe(paper=paper, rounds=0)
    alone, helped = (
        ifn_uil_jointly({task: inferred}, recipe, log)[0]
        for inferred, log in zip((no_pairs(), truth[:150]), logs, strict=True)
    )
    assert len(logs[0].stages) == 2
    assert logs[0].stages == logs[1].stages
    assert scores(helped, truth[150:])["hits@1"] > scores(alone, truth[150:])["hits@1"] + 0.1


def test_a_wrong_inferred_anchor_does_not_vouch_for_itself():
    task, truth = noisy_task(kept=0.95)
    wrong = np.column_stack([truth[:10, 0], truth[10:20, 1]])
    links = pairs_of(ifn_uil_jointly({task: wrong}, Recipe())[0].links)
    assert not links & set(map(tuple, wrong))
    assert len(links & set(map(tuple, truth[:20]))) >= 15


def test_a_seed_is_located_as_if_it_were_free():
    task, _ = noisy_task()
    anchors, everyone = torch.tensor(task.seeds[:, 0]), torch.arange(task.a.size)
    encoder = Encoder(TensorGraph(task.a), torch.isin(everyone, anchors))
    as_seed, as_free = (encoder(each, 1000, everyone).location[anchors[-1]] for each in (anchors, anchors[:-1]))
    assert not as_seed[:, -1].any()
    torch.testing.assert_close(as_seed[:, :-1], as_free, atol=0.01, rtol=0)


def test_more_anchors_than_axes(monkeypatch):
    monkeypatch.setattr(learned, "WIDTH", 64)
    monkeypatch.setattr(learned, "TRAINING_WIDTH", 32)
    task, truth = noisy_task(seeds=150)
    assert scores(ifn_uil(task, Recipe()), truth)["hits@1"] > 0.8


@both_models
def test_two_networks_with_no_seeds_are_linked_through_a_third(paper):
    (a, b, c), people = noisy_copies("abc")
    tasks = [Task(a, b, people[:90, [0, 1]]), Task(a, c, no_pairs()), Task(b, c, people[:90, [1, 2]])]
    results = ifn_uil_jointly(dict.fromkeys(tasks, no_pairs()), Recipe(paper=paper))
    for matches, sides in zip(results, ([0, 1], [0, 2], [1, 2]), strict=True):
        assert scores(matches, people[90:, sides])["hits@1"] > 0.4


@both_models
def test_the_result_ignores_and_keeps_the_callers_torch_settings(paper, monkeypatch):
    task, threads, results = noisy_task()[0], torch.get_num_threads(), []
    try:
        for setting in (1, 2):
            torch.set_num_threads(setting)
            monkeypatch.setattr(
                "linkctl.pipeline.threads.numba", Namespace(config=Namespace(NUMBA_NUM_THREADS=setting))
            )
            state = torch.manual_seed(setting).get_state()
            results.append(ifn_uil(task, Recipe(paper=paper)).candidates)
            assert torch.get_num_threads() == setting
            assert torch.equal(torch.get_rng_state(), state)
    finally:
        torch.set_num_threads(threads)
    pd.testing.assert_frame_equal(*results, check_exact=True)


@pytest.mark.parametrize("accounts", [2, 20])
def test_aggregating_has_the_gradients_of_a_dense_product(accounts):
    graph, random = TensorGraph(random_network("a", 20, 50)), torch.Generator().manual_seed(0)
    weight = torch.rand(len(graph.neighbour), generator=random, requires_grad=True)
    vectors = torch.rand(graph.size, 4, generator=random, requires_grad=True)
    dense = torch.zeros(graph.size, graph.size).index_put((graph.account, graph.neighbour), weight) @ vectors
    given = graph.with_neighbours(wanted := torch.arange(graph.size) < accounts)
    ours, theirs = (
        torch.autograd.grad(product.square().sum(), [weight, vectors])
        for product in (graph.aggregate(weight, vectors[given], wanted, given), dense[wanted])
    )
    torch.testing.assert_close(ours, theirs)


def test_training_stops_early_and_keeps_the_best_state():
    model, steps = torch.nn.Linear(1, 1), []
    torch.nn.init.zeros_(model.bias)

    def loss():
        steps.append(model.bias.item())
        return -model.bias.sum()

    fit(model, loss, lambda: (model.bias - 0.3).abs().sum(), Schedule("", rate=0.1, checks=50, steps=1), Progress())
    assert model.bias.item() == pytest.approx(0.3, abs=0.01)
    assert len(steps) == 5


def test_ranking_in_blocks_agrees_with_all_pairs(monkeypatch):
    monkeypatch.setattr(nearest, "BLOCK_SCORES", 1)
    task = replace(noisy_task()[0], seeds=no_pairs())
    vectors = list(torch.randn(2, 300, 16, generator=torch.Generator().manual_seed(0)) / 2)
    products = vectors[0] @ vectors[1].T
    shares = (products.softmax(0) * products.softmax(1)).sqrt().numpy()
    found = nearest.nearest_pairs(task, vectors, top=1)
    np.testing.assert_allclose(found["score"], shares[found["a"], found["b"]], rtol=1e-3)
    assert set(enumerate(shares.argmax(1))) | {(a, b) for b, a in enumerate(shares.argmax(0))} <= pairs_of(found)


@pytest.mark.slow
def test_twice_the_papers_precision_and_better_than_its_start(shared):
    folder = shared / "data" / "foursquare-twitter"
    a, b = (read_network(name, folder / f"{name}.csv")[0] for name in "ab")
    seeds, truth = (read_pairs(folder / f"{name}.csv", a, b)[0] for name in ("seeds", "truth"))
    start, trained = (scores(ifn_uil(Task(a, b, seeds), Recipe(50, stages=n, rounds=0)), truth) for n in (0, 2))
    assert trained["hits@10"] >= max(0.286, start["hits@10"] + 0.02)
    assert trained["hits@50"] >= max(0.486, start["hits@50"] + 0.02)


def test_products_along_edges_have_the_gradients_of_gathered_vectors():
    graph, random = TensorGraph(random_network("a", 20, 50)), torch.Generator().manual_seed(0)
    own, theirs = (torch.rand(graph.size, 4, generator=random, requires_grad=True) for _ in range(2))
    gathered = (own[graph.account] * theirs[graph.neighbour]).sum(1)
    gradients = (torch.autograd.grad(x.square().sum(), [own, theirs]) for x in (graph.products(own, theirs), gathered))
    torch.testing.assert_close(*gradients)


def test_gradients_that_flow_back_side_by_side_are_the_usual_ones():
    def gradients(join):
        weights = [torch.tensor([1.0, -2.0], requires_grad=True), torch.tensor([3.0, 0.5], requires_grad=True)]
        a, b = join(side_by_side(torch.tanh, weights))
        (a @ b + weights[0].sum()).backward()
        return [each.grad for each in weights]

    torch.testing.assert_close(gradients(backward_side_by_side), gradients(tuple))
