"""Two systems often write their times in different zones. Known pairs show by how much."""

from dataclasses import replace

import numpy as np
from scipy.special import pdtrc

from linkctl.pipeline.evidence.things.scales import Scale
from linkctl.pipeline.evidence.things.settings import THINGS
from linkctl.pipeline.evidence.things.uses import Uses

SLOT = 1800  # seconds: zones differ by whole or half hours
LAGS = np.arange(-47, 48)  # in slots. A whole day is no zone, and dates with no hour would all vote for it.


def with_one_clock(uses: Uses, pairs: np.ndarray) -> Uses:
    """The same uses, with the second network's times in the zone of the first."""
    lag = clock_lag(uses, pairs)
    return replace(uses, time=uses.time - lag * (uses.account >= uses.second)) if lag else uses


def clock_lag(uses: Uses, pairs: np.ndarray) -> int:
    """The seconds by which the second network is ahead: the lag at which most pairs use one thing or place at once."""
    pairs = uses.usable(pairs)
    number = np.full(uses.accounts, -1)
    number[pairs] = np.arange(len(pairs))[:, np.newaxis]
    uses = uses.only((number[uses.account] >= 0) & np.isfinite(uses.time))
    where = (Scale(metres=THINGS.same_place) if np.isfinite(uses.lat).any() else Scale(thing=True)).cells(uses)
    pair, late = number[uses.account], uses.account >= uses.second
    visit = np.unique(pair << 32 | where, return_inverse=True)[1]
    keys = (visit.astype(np.int64) << 32) + (uses.time // SLOT).astype(np.int64)
    first, second = np.unique(keys[~late & (where > 0)]), np.flatnonzero(late)
    votes = np.array([len(np.unique(pair[second[np.isin(keys[second] - lag, first)]])) for lag in LAGS])
    # The best lag must stand out from the usual one, and from none at all.
    usual = max(votes.mean(), votes[LAGS == 0][0], 0.1)
    by_chance = pdtrc(votes.max() - 1, usual) if votes.max() else 1  # Poisson's tail
    return int(LAGS[votes.argmax()] * SLOT) if by_chance < THINGS.lag_chance else 0
