"""Small tasks for the matcher's tests."""

import numpy as np
import pandas as pd

from linkctl.model.matching import Task
from linkctl.model.network import Network

A_EDGES = "a1 a2, a1 a3, a2 a3, a2 a4, a3 a5, a4 a5, a1 a6, a4 a6"
B_EDGES = "q m, q z, m z, m c, z t, c t, q h, c h"
SEEDS = "a1 q, a2 m, a3 z"
TRUTH = {"a4": "c", "a5": "t", "a6": "h"}


def split(pairs):
    return [pair.split() for pair in pairs.split(",") if pair]


def network(name, edges, /, **profiles):
    edges = pd.DataFrame(split(edges), columns=["source", "target"])
    return Network.from_frames(name, edges, pd.DataFrame(profiles) if profiles else None, undirected=True)


def task(a, b, seeds="", rejected=""):
    def positions(pairs):
        return [[a.ids.get_loc(x), b.ids.get_loc(y)] for x, y in split(pairs)]

    return Task(a, b, positions(seeds), positions(rejected))


def named(task, pairs):
    return pairs.assign(a=task.a.ids[pairs["a"]], b=task.b.ids[pairs["b"]])


def first_choices(task, matches, side="a"):
    best = named(task, matches.candidates).sort_values("score", ascending=False).drop_duplicates(side)
    return dict(zip(best["a"], best["b"], strict=True))


def noisy_copies(people=600, shared=None, seeds=60, keep=0.8, degree=10, random_seed=0, edges=None, profiles=None):
    """Two samples of one graph, each with `people` accounts, and the true pairs that are not seeds.

    `edges(frame, side, rng)` and `profiles(people, side, rng)` may add edge columns and a profile table.
    """
    rng = np.random.default_rng(random_seed)
    shared = people if shared is None else shared
    everyone = 2 * people - shared
    source = rng.integers(everyone, size=everyone * degree // 2)
    near = (source + rng.integers(1, 40, len(source))) % everyone
    graph = pd.DataFrame(
        {"source": source, "target": np.where(rng.random(len(source)) < 0.5, near, rng.permutation(source))}
    )
    networks, positions = [], []
    for side, members in enumerate((np.arange(people), np.arange(everyone - people, everyone))):
        ids = pd.Series([f"{'ab'[side]}{number}" for number in rng.permutation(people)], members)
        kept = graph[graph.isin(members).all(axis=1) & (rng.random(len(graph)) < keep)]
        kept = edges(kept, side, rng) if edges else kept
        table = (profiles(members, side, rng) if profiles else pd.DataFrame(index=members)).set_axis(ids.to_numpy())
        kept = kept.assign(source=kept["source"].map(ids), target=kept["target"].map(ids))
        networks.append(Network.from_frames("ab"[side], kept, table))
        positions.append(networks[-1].ids.get_indexer(ids.loc[everyone - people : people - 1]))
    pairs = rng.permutation(np.stack(positions, axis=1))
    return Task(*networks, pairs[:seeds]), pd.DataFrame(pairs[seeds:], columns=["a", "b"])


def precision_and_recall(matches, truth):
    right = len(matches.links.merge(truth))
    return right / max(len(matches.links), 1), right / len(truth)


def in_communities(people=3000, seeds=300, edges=None, **options):
    """`noisy_copies`, with few edges between distant people, so that the networks can be cut into parts."""

    def mostly_near(frame, side, rng):
        frame = frame[((frame["source"] - frame["target"]).abs() < 40) | (frame.sum(axis=1) % 40 == 0)]
        return edges(frame, side, rng) if edges else frame

    return noisy_copies(people, seeds=seeds, degree=16, keep=0.7, edges=mostly_near, **options)


# The settings under which such a task is cut into four parts, and has a single fold.
IN_PARTS = {"large_accounts": 0, "part_accounts": 750, "enough_hidden": 70}
