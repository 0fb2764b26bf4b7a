"""How often strangers agree by chance. A level's surprise is one over that chance."""

import numpy as np

from linkctl.pipeline.decision.assignment import pair_keys
from linkctl.pipeline.records.sampler import LEVELS


def chance_of_equal(code: np.ndarray, person: np.ndarray, for_newcomer: bool = False) -> np.ndarray:
    """For each record, the chance that a new person has its value, given everybody's other records.

    Values are counted by people, so that a person's duplicates do not make their own name look common. Where nearly
    every value has one owner, as with e-mail addresses, Good and Turing's estimate makes a second owner rare.
    `for_newcomer` counts the record's own person too, as one who is not yet among the records must.
    """
    chance, filled = np.ones(len(code)), code >= 0
    if filled.any():
        held, holding, records = np.unique(
            pair_keys(code[filled], person[filled]), return_inverse=True, return_counts=True
        )
        owners = np.bincount(held >> 32)
        others = owners[code[filled]] - (records[holding] == 1) * (not for_newcomer)
        once = min(1.0, 2 * ((owners == 2).sum() + 1) / ((owners == 1).sum() + 1))
        chance[filled] = (np.maximum(others, 1) - 1 + once) / len(held)
    return chance


def mass_near(share: np.ndarray, u: np.ndarray, v: np.ndarray, level: np.ndarray) -> np.ndarray:
    """For each value and level, the share of records that lie there, as far as these distinct pairs of values show."""
    cells = np.concatenate([u, v]) * LEVELS + np.tile(level, 2)
    mass = np.bincount(cells, share[np.concatenate([v, u])], len(share) * LEVELS)
    return mass.reshape(-1, LEVELS).astype(np.float32)
