"""The pairs that the user's key names."""

import numpy as np
import pandas as pd

from linkctl.model.matching import Task
from linkctl.pipeline.decision.assignment import one_to_one, pair_keys
from linkctl.pipeline.evidence.profiles.column import Column
from linkctl.pipeline.records.fields import Field, NameField, Role
from linkctl.pipeline.records.sampler import EQUAL, UNLIKE
from linkctl.pipeline.starts.agreements import agreements


def keyed_pairs(task: Task, key: Column) -> np.ndarray:
    """Across networks, free pairs with a value that no other account has. Inside one, each holder with the first."""
    if not task.is_inside:
        pairs = agreements(task, [key])
        return one_to_one(pairs[pairs["unique"]])
    codes = key.codes()
    holders = np.flatnonzero(codes >= 0)
    first = pd.Series(holders).groupby(codes[holders]).transform("first").to_numpy()
    pairs = np.column_stack([first, holders])[first != holders]
    return pairs[~np.isin(pair_keys(*pairs.T), pair_keys(*np.r_[task.seeds, task.rejected].T))]


def contradicted(levels: dict[Field, np.ndarray], pairs: int) -> np.ndarray:
    """Which pairs look like relatives: born on another day, or with another given name and no birth date in common."""
    births = [level for field, level in levels.items() if field.role is Role.BIRTH]
    names = [level for field, level in levels.items() if field.role is Role.OWN_NAME and isinstance(field, NameField)]

    def any_is(found: list[np.ndarray], level: int) -> np.ndarray:
        return np.any([np.zeros(pairs, bool), *(each == level for each in found)], axis=0)

    return ~any_is(births, EQUAL) & (any_is(births, UNLIKE) | any_is(names, UNLIKE))
