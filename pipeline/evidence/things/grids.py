"""Who is in which cell of one scale, and how common each cell is."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkctl.pipeline.evidence.things.scales import Scale
from linkctl.pipeline.evidence.things.settings import THINGS
from linkctl.pipeline.evidence.things.uses import Uses

MOST_REPEATS = 255  # what one byte holds


@dataclass(frozen=True, eq=False)
class Grid:
    """Cell 0 stands for every cell that only one account is in, and for the uses that have no cell."""

    cell: np.ndarray  # per use
    repeats: np.ndarray  # per use: how many uses its account has in its cell; 0 where it has no cell
    activity: np.ndarray  # per account: what its habits in all cells add up to
    crowd: np.ndarray  # per cell: the sum of all accounts' shares in it
    gain: float  # makes the mean lift between strangers 1

    @classmethod
    def of(cls, uses: Uses, scale: Scale, lone_cells: bool = False) -> Grid:
        """With `lone_cells`, every cell keeps the number that the scale gave it, since a newcomer may share it."""
        cell = scale.cells(uses)
        visit, visits = pd.factorize(uses.account.astype(np.int64) << 32 | cell)
        visitor, visited = visits >> 32, visits.astype(np.int32)
        repeats = np.bincount(visit).clip(max=MOST_REPEATS) * (visited > 0)
        habit = habits(repeats)
        activity = np.bincount(visitor, habit, uses.accounts)
        shared = np.bincount(visited, habit > 0) > 1
        number = (np.arange(len(shared)) if lone_cells else shared.cumsum() * shared).astype(np.int32)
        crowd = np.bincount(number[visited], habit / np.maximum(activity, 1)[visitor])
        active, visits_in_all = (max(int(np.count_nonzero(each)), 1) for each in (activity, habit))
        in_company = max(float(crowd[number[shared]].sum()), 1) / active
        unseen = THINGS.unseen_holders * active / visits_in_all
        gain = active / max(in_company, 0.01)
        return cls(number[cell], repeats.astype(np.uint8)[visit], activity, crowd + unseen, gain)

    def lifts(self, uses: Uses, rows: np.ndarray, partner: np.ndarray) -> np.ndarray:
        """How many times likelier each use's cell is for its account's partner than for a stranger.

        `rows` are all the uses of some accounts, and of their partners.
        """
        account, cell, repeats = uses.account[rows], self.cell[rows], self.repeats[rows]
        share = shares(repeats, self.activity[account]) * (cell > 0)
        by_visit = pd.Series(share).groupby(account.astype(np.int64) << 32 | cell).first()
        partners = by_visit.reindex(partner[account].astype(np.int64) << 32 | cell, fill_value=0).to_numpy()
        lift = self.gain * partners / (self.crowd[cell] - share)
        return np.where((repeats > 0) & (self.activity[partner[account]] > 0), lift, 1)


def habits(repeats: np.ndarray) -> np.ndarray:
    return repeats.astype(np.float32) ** THINGS.habit_power


def shares(repeats: np.ndarray, activity: np.ndarray) -> np.ndarray:
    return habits(repeats) / np.maximum(activity, 1)
