"""The ways in which two uses can be near: the same thing, a place or a time at some scale, or two of these."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from linkctl.pipeline.evidence.things.settings import THINGS
from linkctl.pipeline.evidence.things.uses import Uses

METRES_IN_A_DEGREE = 111_195
GOLDEN_RATIO = (1 + 5**0.5) / 2
SAMPLE = 100_000  # uses that are enough to show the range of the scales


@dataclass(frozen=True)
class Scale:
    """A grid. A width of 0 leaves place, or time, out of it."""

    thing: bool = False
    metres: float = 0
    seconds: float = 0

    @property
    def aspect(self) -> str:
        parts = {"thing": self.thing, "place": self.metres, "time": self.seconds}
        return " and ".join(name for name, used in parts.items() if used)

    def cells(self, uses: Uses) -> np.ndarray:
        """Each use's cell, numbered from 1, or 0 where the use lacks what the grid needs."""
        known, key = self.keys(uses)
        cells = np.zeros(len(known), np.int32)
        cells[known] = pd.factorize(key)[0] + 1
        return cells

    def keys(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        """Which uses have a cell, and for each of those a number that only its cell has."""
        axes = [uses.thing] if self.thing else []
        if self.seconds:
            axes.append(_steps(uses.time, self.seconds))
        if self.metres:
            degrees = self.metres / METRES_IN_A_DEGREE
            band = _steps(uses.lat, degrees)
            shrink = np.cos(np.radians(np.clip(band * degrees, -80, 80)))
            axes += [band, _steps(uses.lon * shrink, degrees)]
        known = np.isfinite(sum(axes))
        key = np.zeros(known.sum(), np.uint64)
        for axis in axes:
            key = key * np.uint64(0x9E3779B97F4A7C15) + axis[known].astype(np.int64).view(np.uint64)
        return known, key


def _steps(values: np.ndarray, width: float) -> np.ndarray:
    """Each width has its own offset, so that a border of one grid is no border of the next."""
    return np.floor(values / width + np.log(width) * 100 * GOLDEN_RATIO % 1)


def possible_scales(uses: Uses) -> list[Scale]:
    """From the gaps between neighbouring values up to the spread of the data."""
    every = len(uses.account) // SAMPLE + 1
    seconds = _widths(uses.time[::every])
    metres = _widths(uses.lat[::every] * METRES_IN_A_DEGREE) or _widths(uses.lon[::every] * METRES_IN_A_DEGREE)
    return [
        *(Scale(seconds=each) for each in seconds),
        *(Scale(metres=each) for each in metres),
        *(Scale(False, *each) for each in product(*(spread(axis, THINGS.joint_steps) for axis in (metres, seconds)))),
        *(Scale(True, seconds=each) for each in [0, *seconds]),
    ]


def spread[Item](items: list[Item], count: int) -> list[Item]:
    """At most so many, evenly from the first to the last."""
    return [items[round(n)] for n in np.linspace(0, len(items) - 1, min(len(items), count))]


def _widths(values: np.ndarray) -> list[float]:
    values = np.unique(values[np.isfinite(values)])
    if len(values) < 2:
        return []
    finest = np.median(np.diff(values))
    widest = max(np.ptp(np.quantile(values, [0.05, 0.95])) / 2, finest)
    count = min(int(np.log(widest / finest) / np.log(THINGS.scale_step)) + 1, THINGS.most_steps)
    return np.geomspace(finest, widest, count).tolist()
