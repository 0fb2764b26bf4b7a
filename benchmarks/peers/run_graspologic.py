# /// script
# requires-python = ">=3.11,<3.13"
# dependencies = ["graspologic==3.4.4", "pandas"]
# ///
"""graspologic's seeded graph matching. It matches every account of the smaller network, and gives no probability."""

from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from exchange import read_profiles, serve
from graspologic.match import graph_match

PROFILE_WEIGHT = 10  # of one equal value; an edge that both networks have counts 2


def adjacency(file: Path, size: int) -> sp.csr_array:
    edges = pd.read_csv(file)
    one_way = sp.csr_array((np.ones(len(edges)), (edges["source"], edges["target"])), shape=(size, size))
    return (one_way + one_way.T).sign()


def similarity(a: pd.DataFrame, b: pd.DataFrame) -> np.ndarray | None:
    """The weighted number of equal values in each two profiles."""
    if a.columns.empty:
        return None
    equal = np.zeros((len(a), len(b)))
    for title in a:
        left, right = np.split(pd.factorize(pd.concat([a[title], b[title]]))[0], [len(a)])
        equal += (left[:, None] == right) & (right >= 0)
    return equal * PROFILE_WEIGHT


def match(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    a, b = read_profiles(folder)
    found = graph_match(
        adjacency(folder / "a.csv", len(a)),
        adjacency(folder / "b.csv", len(b)),
        S=similarity(a, b),
        partial_match=pd.read_csv(folder / "seeds.csv", dtype=int).to_numpy(),
        padding="naive",
        rng=0,
    )
    pairs = pd.DataFrame({"a": found.indices_A, "b": found.indices_B})
    return pairs.assign(score=1), pairs.assign(probability=np.nan)


if __name__ == "__main__":
    serve(match)
