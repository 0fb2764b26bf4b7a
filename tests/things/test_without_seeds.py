"""What things give where no pair is known."""

from dataclasses import replace

import numpy as np
import pytest

from linkctl.pipeline.evaluation.metrics import link_scores, pairs_frame
from linkctl.pipeline.starts.things import guess_from_things
from tests.things.tasks import devices, households, places, two_networks, visits


@pytest.mark.parametrize("kind", [devices, places, visits])
def test_guesses_are_right(kind):
    task, truth = two_networks(kind, seeds=0, groups=(np.arange(300), np.arange(150, 450)))
    figures = link_scores(pairs_frame(guess_from_things(task)), pairs_frame(truth))
    assert figures["one_to_one"]
    assert figures["strict_precision"] >= 0.95
    assert figures["recall"] > 0.5


@pytest.mark.parametrize("kind", [devices, households, places, visits])
def test_networks_that_share_no_people_get_no_guess(kind):
    people = np.random.default_rng(3).permutation(600)
    task, _ = two_networks(kind, groups=(people[:350], people[350:]))
    assert guess_from_things(task).shape == (0, 2)


def test_seeds_and_rejected_pairs_are_not_guessed():
    task, truth = two_networks(devices, seeds=5)
    guessed = guess_from_things(replace(task, rejected=truth[:20]))
    assert len(guessed) > 100
    assert not set(map(tuple, guessed)) & set(map(tuple, np.r_[task.seeds, truth[:20]]))
