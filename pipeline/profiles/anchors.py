"""Pairs to start from when seeds are few: those that a key names, and rare values that neighbours back up."""

import numpy as np
import pandas as pd
from scipy.special import gammainc

from linkctl.model.matching import Task, no_pairs
from linkctl.pipeline.profiles.columns import Column, Kind
from linkctl.pipeline.ranking import open_pairs

# How often chance may give a pair its agreeing neighbours, and how many of the pairs kept chance may explain.
CHANCE, CHANCE_SHARE = 0.01, 0.05


def unique_agreements(task: Task, columns: list[Column]) -> np.ndarray:
    """Free pairs that hold a value which no other account has, and that no such value contradicts."""
    found = [no_pairs()]
    for column in columns:
        codes = column.codes()
        sides = (pd.Series(side).drop_duplicates(keep=False) for side in np.split(codes, [task.a.size]))
        a, b = (pd.Series(side.index, side)[lambda held: held.index >= 0] for side in sides)
        found.append(pd.concat([a, b], axis=1, join="inner").to_numpy())
    pairs = open_pairs(pd.DataFrame(np.unique(np.concatenate(found), axis=0), columns=["a", "b"]), task)
    return pairs[~(pairs["a"].duplicated(keep=False) | pairs["b"].duplicated(keep=False))].to_numpy()


def backed_pairs(task: Task, columns: list[Column]) -> np.ndarray:
    """Unique agreements with more such pairs or seeds among their common neighbours than chance would give."""
    agreeing = unique_agreements(
        task, [column for column in columns if column.kind in (Kind.NAME, Kind.KEY, Kind.TEXT)]
    )
    if not len(agreeing):
        return agreeing
    witnesses = np.concatenate([agreeing, task.seeds])
    a, b = (
        network.adjacency()[agreeing[:, side]][:, witnesses[:, side]] for side, network in enumerate((task.a, task.b))
    )
    shared = a.multiply(b).sum(axis=1)
    # Hubs are common neighbours of many, so each neighbour in a counts by how popular it is in b.
    expected = (a @ b.sum(axis=0)) * b.sum(axis=1) / max(b.sum(), 1)
    by_chance = np.where(shared > 0, gammainc(shared, expected), 1)
    backed = agreeing[by_chance < CHANCE]
    return backed if CHANCE * len(agreeing) <= CHANCE_SHARE * len(backed) else no_pairs()
