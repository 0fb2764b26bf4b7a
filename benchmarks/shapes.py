"""Generated linking tasks of several sizes and awkward shapes: two noisy copies of one graph, with unrelated ids."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

KEPT_ACCOUNTS, KEPT_EDGES, SEED_SHARE = 0.9, 0.7, 0.1
CIRCLE = 50


def social(random: np.random.Generator, size: int, edges_each: int = 8) -> np.ndarray:
    """Most edges stay within a circle, and some accounts are far more followed than others."""
    source = random.integers(size, size=size * edges_each)
    near = source // CIRCLE * CIRCLE + CIRCLE * random.random(len(source)) ** 2
    far = size * random.random(len(source)) ** 3
    return np.column_stack([source, np.where(random.random(len(source)) < 0.7, near, far).astype(int) % size])


def hub(random: np.random.Generator) -> np.ndarray:
    """Each copy keeps about a million of the followers."""
    followers = np.arange(1, int(1_000_000 / KEPT_ACCOUNTS / KEPT_EDGES))
    return np.concatenate([social(random, 20_000), np.column_stack([followers, np.zeros_like(followers)])])


def dense(random: np.random.Generator) -> np.ndarray:
    return np.argwhere(np.triu(random.random((2_000, 2_000)) < 0.5, 1))


def components(random: np.random.Generator) -> np.ndarray:
    """Fifty thousand groups of four."""
    source = np.repeat(np.arange(200_000), 2)
    return np.column_stack([source, source // 4 * 4 + random.integers(4, size=len(source))])


@dataclass(frozen=True)
class Shape:
    edges: Callable[[np.random.Generator], np.ndarray]
    common_value: bool = False  # profiles, in which half of the accounts have the same name


SHAPES = {
    "small": Shape(partial(social, size=2_000)),
    "medium": Shape(partial(social, size=30_000)),
    "large": Shape(partial(social, size=300_000, edges_each=4)),
    "hub": Shape(hub),
    "dense": Shape(dense),
    "components": Shape(components),
    "common-value": Shape(partial(social, size=100_000, edges_each=4), common_value=True),
}


def write_task(shape: Shape, folder: Path) -> Path:
    """a.csv, b.csv, seeds.csv and truth.csv, and with profiles a_accounts.csv and b_accounts.csv."""
    random = np.random.default_rng(0)
    edges = shape.edges(random)
    size = edges.max() + 1
    letters = random.integers(ord("a"), ord("z") + 1, (size, 10), np.uint8).view("S10").ravel().astype(str)
    names = np.where(random.random(size) < 0.5, "unknown user", letters)
    folder.mkdir()
    ids = {}
    for side in "ab":
        present = random.random(size) < KEPT_ACCOUNTS
        present[0] = True  # the hub
        kept = edges[present[edges].all(axis=1) & (random.random(len(edges)) < KEPT_EDGES)]
        everyone, seen = (side + pd.Series(random.permutation(size)).astype(str)).to_numpy(), np.unique(kept)
        ids[side] = pd.Series(everyone[seen], seen)
        pd.DataFrame(everyone[kept], columns=["source", "target"]).to_csv(folder / f"{side}.csv", index=False)
        if shape.common_value:
            pd.DataFrame({"id": ids[side], "name": names[seen]}).to_csv(folder / f"{side}_accounts.csv", index=False)
    truth = pd.DataFrame(ids).dropna().sample(frac=1, random_state=random)
    count = int(SEED_SHARE * len(truth))
    truth[:count].to_csv(folder / "seeds.csv", index=False)
    truth[count:].to_csv(folder / "truth.csv", index=False)
    return folder
