import networkx as nx
import numpy as np
import pandas as pd
import pytest

from linkctl.model.matching import Task
from linkctl.pipeline.starts.structure.refining import refined
from linkctl.pipeline.starts.structure.sampling import retention
from linkctl.pipeline.starts.structure.shapes import plain_shape
from tests.seedless.test_seedless import SOCIAL, disguised, two


def believed(truth, doubted=()):
    """Sure true pairs, but for these two people, whose four pairs are as probable as each other."""
    rows = [(*pair, 0.99) for person, pair in enumerate(truth) if person not in doubted]
    rows += [(truth[x, 0], truth[y, 1], 0.5) for x in doubted for y in doubted]
    return pd.DataFrame(rows, columns=["a", "b", "score"])


def test_retention_is_the_share_of_edges_that_the_other_graph_has():
    (a, in_a), (b, in_b) = disguised("a", SOCIAL, 1), disguised("b", SOCIAL, 0.7)
    assert retention((plain_shape(a), plain_shape(b)), np.c_[in_a, in_b]) == pytest.approx((0.7, 1), abs=0.03)


def test_one_edge_of_a_subgraph_settles_two_rivals():
    graph = SOCIAL.copy()
    graph.add_edges_from([(200, 10), (200, 20), (200, 30), (201, 10), (201, 20), (201, 40)])
    task, truth = two(graph)
    scores = refined(task, believed(truth, (200, 201)), 1).to_numpy()
    assert scores[[-4, -1]].min() > 0.9 and scores[[-3, -2]].max() < 0.1


def test_rivals_that_no_edge_settles_stay_in_doubt():
    graph = SOCIAL.copy()
    graph.add_edges_from([(200, 10), (200, 20), (201, 10), (201, 20)])
    task, truth = two(graph)
    pairs = believed(truth, (200, 201))
    scores = refined(task, pairs, 1)
    assert scores.iloc[-4:].between(0.3, 0.7).all() and scores.groupby(pairs["a"]).sum().max() <= 1


def test_one_edge_is_not_enough_where_both_graphs_lost_many():
    task, truth = two(nx.barabasi_albert_graph(400, 2, seed=0), keep=0.7)
    degree = np.minimum(plain_shape(task.a).degree[truth[:, 0]], plain_shape(task.b).degree[truth[:, 1]])
    scores = refined(task, believed(truth), 1)
    assert scores[degree == 1].max() < 0.9 < scores[degree > 8].min()


def test_unlikely_pairs_have_no_say():
    task, truth = two(SOCIAL, keep=0.85)
    task, pairs = Task(task.a, task.b, truth[:5]), believed(truth[5:])
    unlikely = pd.DataFrame({"a": truth[5:-1, 0], "b": truth[6:, 1], "score": 0.001})
    scores = refined(task, pd.concat([pairs, unlikely], ignore_index=True), 1)
    assert scores.tolist() == [*refined(task, pairs, 1), *unlikely["score"]]
