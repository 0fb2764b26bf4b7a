"""How well two accounts explain each other's uses of one kind of thing."""

from copy import copy
from typing import Any, NamedTuple

import numba
import numpy as np
import pandas as pd

from linkctl.pipeline.evidence.protocol import Described
from linkctl.pipeline.evidence.things.clocks import with_one_clock
from linkctl.pipeline.evidence.things.grids import MOST_REPEATS, Grid, habits
from linkctl.pipeline.evidence.things.mixture import learn_mixture
from linkctl.pipeline.evidence.things.settings import THINGS
from linkctl.pipeline.evidence.things.uses import Uses
from linkctl.pipeline.threads import blocks_of, in_parallel

PAIRS_IN_A_BLOCK = 200_000


class Cells(NamedTuple):
    """The grids side by side, coarsest first. Their cells are numbered through, and share cell 0."""

    start: np.ndarray  # per account: its first use
    stride: np.ndarray  # per account
    cell: np.ndarray  # use by scale
    repeats: np.ndarray  # use by scale
    activity: np.ndarray  # account by scale
    crowd: np.ndarray  # per cell
    weight: np.ndarray  # per scale, with its grid's gain
    unexplained: float
    aspect: np.ndarray  # per scale
    habit: np.ndarray  # by repeats
    counts_as: np.ndarray  # by repeats
    in_crowd: bool  # whether `crowd` counts these accounts


class ThingModel:
    """Accounts are numbered as in `uses`, so any two can be compared, within a network too."""

    def __init__(self, uses: Uses, pairs: np.ndarray, open_to_newcomers: bool = False) -> None:
        """The `pairs` teach the clocks' lag and the scales. Most of them must be right."""
        uses = with_one_clock(uses, pairs)
        mixture = learn_mixture(uses, pairs)
        grids = [Grid.of(uses, scale, open_to_newcomers) for scale in mixture.scales]
        order = sorted(range(len(grids)), key=lambda n: _sharpness(grids[n]))
        grids, self.scales = [grids[n] for n in order], [mixture.scales[n] for n in order]
        self.weights = np.r_[mixture.weights[0], mixture.weights[1:][order]]
        aspect, self.aspects = _codes([scale.aspect for scale in self.scales])
        self.firsts = np.cumsum([0, *(len(grid.crowd) - 1 for grid in grids)], dtype=np.int32)
        self.keys = [pd.Index(pd.unique(scale.keys(uses)[1])) for scale in self.scales if open_to_newcomers]
        repeats = np.arange(MOST_REPEATS + 1)
        self.cells = Cells(
            **self._by_use(uses, grids),
            crowd=np.concatenate([[1], *(grid.crowd[1:] for grid in grids)]),
            weight=self.weights[1:] * [grid.gain for grid in grids],
            unexplained=self.weights[0],
            aspect=aspect,
            habit=habits(repeats),
            counts_as=(repeats > 0) * np.maximum(repeats, 1) ** -THINGS.repeat_power,
            in_crowd=True,
        )
        self._measure(uses, grids)

    def newcomers(self, uses: Uses) -> ThingModel:
        """Further accounts in the first network's time zone, to pass as `own`. They change nothing for each other."""
        grids = [Grid.of(uses, scale) for scale in self.scales]
        for grid, scale, keys in zip(grids, self.scales, self.keys, strict=True):
            known, key = scale.keys(uses)
            grid.cell[known] = keys.get_indexer(key) + 1
        new = copy(self)
        new.cells = self.cells._replace(**self._by_use(uses, grids), in_crowd=False)
        new._measure(uses, grids)
        return new

    def _by_use(self, uses: Uses, grids: list[Grid]) -> dict[str, Any]:
        for grid, first in zip(grids, self.firsts, strict=False):
            grid.cell[grid.cell > 0] += first
        return {
            "start": uses.starts(),
            "stride": uses.strides(),
            "cell": np.stack([grid.cell for grid in grids], axis=1),
            "repeats": np.stack([grid.repeats for grid in grids], axis=1),
            "activity": np.stack([grid.activity for grid in grids], axis=1, dtype=np.float32),
        }

    def _measure(self, uses: Uses, grids: list[Grid]) -> None:
        """Per account: about how many independent uses it has, and by scale, the cost of having none explained."""
        sample = uses.sample()
        counts = [np.bincount(uses.account, self.cells.counts_as[g.repeats] * sample, uses.accounts) for g in grids]
        self.size = self.weights[1:] @ counts / self.weights[1:].sum()
        self.cost = (np.transpose(counts) * np.diff(np.log(np.cumsum(self.weights)))).astype("f")

    def gains(self, i: np.ndarray, j: np.ndarray, own: ThingModel | None = None) -> np.ndarray:
        """By pair, direction and aspect: what j explains of i's uses, and then i of j's, in log likelihood."""
        own = own or self

        def of_block(block: slice) -> np.ndarray:
            return np.stack([self._explains(j[block], own, i[block]), own._explains(i[block], self, j[block])], axis=1)

        return np.concatenate(in_parallel(of_block, blocks_of(len(i), PAIRS_IN_A_BLOCK)))

    def features(self, i: np.ndarray, j: np.ndarray, gains: np.ndarray, own: ThingModel | None = None) -> Described:
        """All are 0 for a pair of which one account has no use. `own` has the accounts i, if they are newcomers."""
        own = own or self
        gain, both = gains.sum(axis=2).T, (own.size[i] > 0) & (self.size[j] > 0)
        of_i = gain[0] - (own.cost[i] * (self.cells.activity[j] > 0)).sum(axis=1)
        of_j = gain[1] - (self.cost[j] * (own.cells.activity[i] > 0)).sum(axis=1)
        size_i, size_j = np.where(both, own.size[i], 1), np.where(both, self.size[j], 1)
        size = np.sqrt(size_i * size_j)
        features = {
            # The smaller account says more: the larger has many uses that a partner could not have explained.
            "likelihood": np.arcsinh((of_i * size_j + of_j * size_i) / (size_i + size_j) / 2),
            "both ways": np.arcsinh((of_i + of_j) / 2),
            "overlap": np.log1p(10 * gain[0] * gain[1] / size),
            "cosine": np.sqrt(gain[0] * gain[1]) / size,
            "uses in a": np.log(size_i),
            "uses in b": np.log(size_j),
            "uses gap": np.abs(np.log(size_i / size_j)),
            "both have": both * 1.0,
        }
        if len(self.aspects) > 1:
            by_aspect = np.log1p(np.sqrt(gains[:, 0] * gains[:, 1] / size[:, np.newaxis]))
            features |= {f"same {name}": by_aspect[:, n] for n, name in enumerate(self.aspects)}
        return features

    def score(self, i: np.ndarray, j: np.ndarray, gains: np.ndarray) -> np.ndarray:
        """What ranks pairs where no scorer has been trained."""

        def of_block(block: slice) -> np.ndarray:
            features = self.features(i[block], j[block], gains[block])
            return THINGS.likelihood_prior * features["likelihood"] + THINGS.overlap_prior * features["overlap"]

        return np.concatenate(in_parallel(of_block, blocks_of(len(i), PAIRS_IN_A_BLOCK)))

    def _explains(self, by: np.ndarray, other: ThingModel, of: np.ndarray) -> np.ndarray:
        # numpy's zeros cost nothing until they are touched, and numba's are written out.
        share, gains = np.zeros(len(self.cells.crowd), np.float32), np.zeros((len(by), len(self.aspects)), np.float32)
        order = np.argsort(by, kind="stable")
        _explain(by.astype(np.int64), of.astype(np.int64), order, self.cells, other.cells, share, gains)
        return gains


def _sharpness(grid: Grid) -> float:
    """The mean log lift that a use would get from an exact copy."""
    crowd = np.where(grid.cell > 0, grid.crowd[grid.cell], grid.crowd.min())
    return float(np.log(grid.gain + 1e-9) - np.log(crowd) @ (grid.repeats > 0) / max(np.count_nonzero(grid.repeats), 1))


def _codes(names: list[str]) -> tuple[np.ndarray, list[str]]:
    distinct, codes = np.unique(names, return_inverse=True)
    return codes, distinct.tolist()


@numba.njit(cache=True, nogil=True)
def _explain(
    by: np.ndarray, of: np.ndarray, order: np.ndarray, own: Cells, cells: Cells, share: np.ndarray, gains: np.ndarray
) -> None:
    """A scale is credited with what it adds to the coarser ones, so a city counts once and each street in it too."""
    start, stride, cell, repeats, activity, crowd, weight, unexplained, aspect, habit, counts_as, in_crowd = cells
    held, scales = -1, len(weight)
    for pair in order:
        if by[pair] != held:
            if held >= 0:
                for each in own.cell[own.start[held] : own.start[held + 1]].ravel():
                    share[each] = 0
            held = by[pair]
            for use in range(own.start[held], own.start[held + 1]):
                for n in range(scales):
                    share[own.cell[use, n]] = habit[own.repeats[use, n]] / max(own.activity[held, n], 1)
            share[0] = 0
        account = of[pair]
        for use in range(start[account], start[account + 1], stride[account]):
            likelihood = unexplained
            for n in range(scales):
                if share[cell[use, n]] > 0:
                    others = crowd[cell[use, n]] - in_crowd * habit[repeats[use, n]] / activity[account, n]
                    added = weight[n] * share[cell[use, n]] / (others + (not own.in_crowd) * share[cell[use, n]])
                    gains[pair, aspect[n]] += counts_as[repeats[use, n]] * np.log(1 + added / likelihood)
                    likelihood += added
