"""The tasks of the accuracy table, and the hard cases that are made from them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from harness import load

from linkctl.model.matching import Task
from linkctl.model.network import Network
from linkctl.pipeline.evaluation.analyses import degrees

Problem = tuple[Task, np.ndarray]  # with the pairs that are left to find
Change = Callable[[Task, np.ndarray, np.random.Generator], Problem]  # takes the seeds and the truth together
OVERLAP = 0.1
NOISE = 0.3


def seeded(task: Task, known: np.ndarray, preferred: np.ndarray, count: int | None = None) -> Problem:
    """The first rows of `known` in `preferred` become the seeds: by default, as many as the task has."""
    chosen = preferred[: len(task.seeds) if count is None else count]
    return replace(task, seeds=known[chosen]), np.delete(known, chosen, axis=0)


def at_random(task: Task, known: np.ndarray, rng: np.random.Generator, count: int | None = None) -> Problem:
    return seeded(task, known, rng.permutation(len(known)), count)


def uniquely_named(task: Task, known: np.ndarray, rng: np.random.Generator) -> Problem:
    a, b = (~side.profiles["name"].duplicated(keep=False).to_numpy() for side in (task.a, task.b))
    return seeded(task, known, rng.permutation(np.flatnonzero(a[known[:, 0]] & b[known[:, 1]])))


def best_connected(task: Task, known: np.ndarray, _: np.random.Generator) -> Problem:
    return seeded(task, known, np.argsort(-degrees(task.a)[known[:, 0]] - degrees(task.b)[known[:, 1]], kind="stable"))


def one_community(task: Task, known: np.ndarray, rng: np.random.Generator) -> Problem:
    """Seeds from the community in a around one random person, by personalised PageRank over degree."""
    graph = nx.from_scipy_sparse_array(task.a.adjacency())
    start = rng.choice(np.intersect1d(known[:, 0], list(max(nx.connected_components(graph), key=len))))
    visits = pd.Series(nx.pagerank(graph, personalization={start: 1})).sort_index().to_numpy()
    nearness = visits / np.maximum(degrees(task.a), 1)
    return seeded(task, known, np.argsort(-nearness[known[:, 0]], kind="stable"))


def noisy_but_seeds_agree(task: Task, known: np.ndarray, rng: np.random.Generator) -> Problem:
    """Some of b's profiles become a random account's of a. Seeds are drawn from the pairs that still agree."""
    a, b = task.a.profiles.to_numpy(), task.b.profiles.to_numpy().copy()
    wrong = rng.random(len(b)) < NOISE
    b[wrong] = rng.choice(a, wrong.sum())
    task = replace(task, b=replace(task.b, profiles=pd.DataFrame(b, columns=task.b.profiles.columns, dtype="str")))
    return seeded(task, known, rng.permutation(np.flatnonzero((a[known[:, 0]] == b[known[:, 1]]).all(axis=1))))


def small_overlap(task: Task, known: np.ndarray, rng: np.random.Generator) -> Problem:
    """Random people lose one account, of a or b in turn, until only a tenth of the accounts have a partner."""
    kept = round(OVERLAP * (task.a.size + task.b.size - len(known)) / (2 - OVERLAP))
    stay, parted = np.split(rng.permutation(known), [kept])
    a, b = without(task.a, parted[::2, 0]), without(task.b, parted[1::2, 1])
    pairs = np.column_stack([a.ids.get_indexer(task.a.ids[stay[:, 0]]), b.ids.get_indexer(task.b.ids[stay[:, 1]])])
    seeds, truth = np.split(pairs, [kept * len(task.seeds) // len(known)])
    return Task(a, b, seeds), truth


def without(network: Network, accounts: np.ndarray) -> Network:
    gone = network.ids[accounts]
    edges = pd.DataFrame({"source": network.ids[network.source], "target": network.ids[network.target]})
    profiles = network.profiles.set_axis(network.ids).drop(gone)
    return Network.from_frames(network.name, edges[~edges.isin(list(gone)).any(axis=1)], profiles)


@dataclass(frozen=True)
class Case:
    folder: str
    change: Change | None = None
    draws: int = 1  # the fewest that give a steady mean
    profiles: bool = True
    drawn: bool = True  # False if every draw would be the same

    def problems(self, data: Path, further: int) -> list[Problem]:
        """With no change, the first has the task's own seeds."""
        task, truth = load(data / self.folder, self.profiles)
        known, change = np.unique(np.concatenate([task.seeds, truth]), axis=0), self.change or at_random
        return [
            change(task, known, np.random.default_rng(draw)) if draw or self.change else (task, truth)
            for draw in range(self.draws + further * self.drawn)
        ]


TASKS = {
    "foursquare-twitter": Case("foursquare-twitter"),
    "foursquare-twitter-100": Case("foursquare-twitter-100"),
    "weibo-douban": Case("weibo-douban"),
    "friendfeed-twitter": Case("friendfeed-twitter"),
    "phone-email": Case("phone-email"),
    "douban": Case("douban"),
    "acm-dblp": Case("acm-dblp"),
    "dblp-names": Case("dblp-names"),
    "dbp15k-zh-en:no-profiles": Case("dbp15k-zh-en", profiles=False),
    "dbp15k-zh-en": Case("dbp15k-zh-en"),
}
HARD_CASES = {
    "dblp-names:20-seeds": Case("dblp-names", partial(at_random, count=20), draws=3),
    "dblp-names:no-seeds": Case("dblp-names", partial(at_random, count=0), drawn=False),
    "dblp-names:edges-only": Case("dblp-names", partial(at_random, count=200), draws=10, profiles=False),
    "dblp-names:unique-names": Case("dblp-names", uniquely_named, draws=3),
    "dblp-names:small-overlap": Case("dblp-names", small_overlap, draws=5),
    "friendfeed-twitter:hubs": Case("friendfeed-twitter", best_connected, drawn=False),
    "friendfeed-twitter:community": Case("friendfeed-twitter", one_community),
    "douban:noisy": Case("douban", noisy_but_seeds_agree, draws=3),
}
