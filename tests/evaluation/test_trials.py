from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from linkctl.model.errors import InputError
from linkctl.model.matching import Task
from linkctl.model.methods import Method
from linkctl.model.network import Network
from linkctl.model.options import UiutdcOptions
from linkctl.pipeline.evaluation.analyses import degree_agreement, neighbourhood_overlap
from linkctl.pipeline.evaluation.trials import draw_splits, run_trials, split_pairs, summarise
from linkctl.pipeline.methods.context import Context

PAIRS = np.column_stack([np.arange(100), np.arange(100)])


def network(edges):
    return Network.from_frames("n", pd.DataFrame(edges, columns=["source", "target"]).map("{:04}".format))


RING = network([(n, (n + 1) % 100) for n in range(100)])


@pytest.mark.parametrize(("amount", "count"), [(0.1, 10), (0.001, 1), (0.999, 99), (30, 30), (1, 1), (0, 0)])
def test_a_split_is_a_partition_whatever_the_order(amount, count):
    seeds, held_out = split_pairs(PAIRS, amount)
    assert len(seeds) == count
    assert sorted([*seeds[:, 0], *held_out[:, 0]]) == list(range(100))
    assert np.array_equal(split_pairs(PAIRS[::-1], amount)[0], seeds)


@pytest.mark.parametrize("amount", [-1, 1.5, 100, float("nan"), float("inf")])
def test_impossible_amounts_are_refused(amount):
    with pytest.raises(InputError, match="--seeds"):
        split_pairs(PAIRS, amount)


def test_repeats_hide_new_pairs_and_never_repeat_a_split():
    assert len(np.unique([split.held_out for split in draw_splits(PAIRS, [0.8], 5)])) == 100
    assert len({split.seeds.tobytes() for split in draw_splits(PAIRS, [0.5, 50], 7)}) == 7


def test_a_method_never_sees_the_held_out_pairs_and_the_spread_is_reported():
    seen = []

    def right_only_at_first(task, context):
        seen.append(task.seeds)
        guesses = pd.DataFrame(PAIRS if len(seen) == 1 else PAIRS[:0], columns=["a", "b"])
        return guesses.assign(score=1.0)

    splits = draw_splits(PAIRS, [0.2], 2)
    trials = run_trials(
        Task(RING, replace(RING, name="o"), PAIRS),
        splits,
        [Method("fickle", right_only_at_first, True)],
        Context(UiutdcOptions(top=10)),
    )
    assert [seeds.tolist() for seeds in seen] == [split.seeds.tolist() for split in splits]
    (row,) = summarise(pd.DataFrame([trial.row() for trial in trials])).to_dict("records")
    assert (row["pool_a"], row["held_out"], row["links"], row["recall"]) == (80, 80, 40, 0.5)
    assert row["hits@1_sd"] == pytest.approx(0.5**0.5)
    assert row["precision"] == 1  # the run without links has none
    assert "hits@30" not in row


def test_degree_agreement_is_whole_for_equal_networks_and_chance_for_ties():
    ladder = network([(n, 1000 + leaf) for n in range(100) for leaf in range(n + 1)])
    assert degree_agreement(ladder, ladder, PAIRS)["agreement"].tolist() == [1] * 10
    assert degree_agreement(RING, RING, PAIRS)["agreement"].mean() < 0.25


def test_neighbourhoods_overlap_for_one_person_but_not_through_that_person():
    means = neighbourhood_overlap(RING, RING, PAIRS).groupby(["same_person", "hops"])["overlap"].mean()
    assert means[True].tolist() == [1, 1]
    assert means[False].max() < 0.1
    shuffled = np.column_stack([np.arange(100), np.random.default_rng(0).permutation(100)])
    assert neighbourhood_overlap(RING, RING, shuffled).query("same_person and hops == 2")["overlap"].mean() < 0.1


def test_communities_are_found_once_for_all_trials():
    asked = []

    def by_community(task, context):
        for each in task.networks:
            context.louvain(each)
        return pd.DataFrame(PAIRS, columns=["a", "b"]).assign(score=1.0)

    task, context = Task(RING, replace(RING, name="o"), PAIRS), Context(louvain=asked.append)
    run_trials(task, draw_splits(PAIRS, [0.2], 3), [Method("asking", by_community, True)], context)
    assert asked == task.networks
