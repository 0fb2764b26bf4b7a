"""The starting point and the M-step of stochastic EM: echo rates, shares of relatives, and the prior on shapes."""

import numpy as np
from scipy.optimize import isotonic_regression

from linkctl.pipeline.records.fields import Field, Role, ScoredField
from linkctl.pipeline.records.levels import INITIAL
from linkctl.pipeline.records.sampler import (
    ACROSS,
    CLASSES,
    CLOSE,
    DISTANT,
    EQUAL,
    LEVELS,
    NAMESAKE,
    POOLS,
    SAME,
    STRANGER,
    UNLIKE,
    Rates,
    Shapes,
)
from linkctl.pipeline.records.settings import RecordSettings


def starting_rates(fields: list[Field], records: int, settings: RecordSettings) -> Rates:
    is_name = np.array([field.role in (Role.OWN_NAME, Role.FAMILY_NAME) for field in fields], bool)
    is_personal = np.array([field.role in (Role.OWN_NAME, Role.BIRTH) for field in fields], bool)
    is_scored = np.array([isinstance(field, ScoredField) for field in fields], bool)

    echo = np.zeros((len(fields), LEVELS, CLASSES), np.float32)
    echo[:, EQUAL], echo[:, EQUAL + 1 : UNLIKE] = settings.start_equal, (1 - settings.start_equal) / (UNLIKE - 1)
    echo[is_scored, :UNLIKE] = 1 / UNLIKE
    fresh = np.full((len(fields), POOLS, CLASSES), settings.start_fresh)
    fresh[is_scored], fresh[:, :, DISTANT] = 0.4, 0.7
    fresh[is_personal, :, SAME] = settings.start_fresh_personal
    fresh[is_personal, :, CLOSE:] = 1

    kin = np.zeros(STRANGER + 1)
    kin[[CLOSE, DISTANT]] = settings.start_relatives * is_personal.any()
    kin[NAMESAKE] = settings.start_namesakes * is_name.any()
    kin[STRANGER] = 1 - kin.sum()
    is_constant = np.array([field.role is Role.BIRTH for field in fields], bool)
    echo, fresh = np.stack([echo, echo]), np.stack([fresh, fresh])
    return Rates(echo, fresh, kin, is_name, is_personal, is_constant, float(max(records, 1)))


def learned_rates(counts: tuple[np.ndarray, ...], start: Rates, people: int, settings: RecordSettings) -> Rates:
    """The rates that the E-step's counts show, drawn a little towards the starting ones.

    Pairs across networks have rates of their own, since each network writes in its own way. Pairs inside one learn
    from all pairs: on their own, namesakes could teach them that a person's records need share only a name.
    """
    echoes, fresh_values, values = (np.stack([part.sum(0), part[ACROSS]]) for part in counts[:3])
    weight = settings.prior_records
    echoes += weight * start.echo
    fresh, before = np.empty_like(start.fresh), start.fresh[:, :, 0]
    for pool in range(POOLS):  # a larger pool falls back on the next smaller, and has no more left to show
        rate = (fresh_values[:, :, pool] + weight * before) / (values[:, :, pool] + weight)
        fresh[:, :, pool] = before = np.minimum(rate, before) if pool else rate
    fresh[:, start.is_personal, :, CLOSE:] = 1
    kin = counts[3] + weight * start.kin
    echo = (echoes / echoes.sum(2, keepdims=True)).astype(np.float32)
    _keep_to_one_person(echo[..., SAME], fresh[..., SAME], start, settings)
    return start._replace(echo=echo, fresh=fresh, kin=kin / kin.sum(), people=float(people))


def _keep_to_one_person(echo: np.ndarray, fresh: np.ndarray, start: Rates, settings: RecordSettings) -> None:
    """Bound one person's rates, in place. EM would fit them to whatever is alike, if true pairs were few."""
    identifying = start.is_name | start.is_constant
    most = np.select([start.is_constant, start.is_name], [settings.most_fresh_birth, settings.most_fresh_name], 1)
    np.clip(fresh, np.where(identifying, 0, settings.least_fresh)[:, None], most[:, None], out=fresh)
    exact = echo[..., EQUAL] + start.is_name * echo[..., INITIAL]
    lacking = identifying * np.maximum(settings.least_exact - exact, 0) / np.maximum(1 - exact, 1e-6)
    echo *= 1 - lacking[..., None]
    echo[..., EQUAL] += lacking


def keep_in_order(rates: Rates, fields: list[Field]) -> None:
    """Sharing less of a set must not count for more, or the holders of one common thing could pass for one person."""
    for position, field in enumerate(fields):
        if isinstance(field, ScoredField):
            # The levels beyond any stranger's reach have no measured chance to be ordered by.
            reached = slice(int(np.argmax(field.chance > field.chance.min())), UNLIKE)
            chance = field.chance[reached]
            for echo in rates.echo[:, position, reached, SAME] if len(chance) else ():
                echo[:] = isotonic_regression(echo / chance, weights=chance, increasing=False).x * chance


def starting_shapes(sizes: np.ndarray, settings: RecordSettings) -> Shapes:
    """Half of a network's people are in the others too, and a few have duplicates."""
    present = _networks_present(len(sizes))
    presence = np.where(present, np.maximum(sizes, 1), np.inf).min(1, initial=max(sizes.sum(), 1)) / 2
    counts = np.arange(sizes.max() + 2)
    repeats = np.log(settings.start_duplicates) * np.minimum(counts - 1, 1) - np.log(np.maximum(counts - 1, 1))
    repeats[0] = 0
    return Shapes(np.log(presence), np.tile(repeats, (len(sizes), 1)))


def learned_shapes(shape: np.ndarray, settings: RecordSettings) -> Shapes:
    """Count the people by the networks that they are in, and by their number of records in each."""
    networks, sizes = shape.shape[1], shape.sum(0)
    presence = np.bincount((shape > 0) @ (1 << np.arange(networks)), minlength=1 << networks) + 0.5
    repeats = np.zeros((networks, sizes.max() + 2))
    for side in range(networks):
        records = shape[shape[:, side] > 0, side]
        fewest = settings.fewest_alone * len(records)
        presence[1 << side] += fewest
        people = _smoothed_counts(records, repeats.shape[1] - 1)
        people[0] += fewest + 1
        repeats[side, 1:] = np.log(people / people.sum())
    return Shapes(np.log(presence), repeats)


def _smoothed_counts(records: np.ndarray, most: int) -> np.ndarray:
    """People with 1, 2, ... records. Large counts are sparse, so each is spread over a band that widens with it."""
    counts = np.arange(1, most + 1)
    below = np.concatenate([[0], np.cumsum(np.bincount(records, minlength=most + 1)[1:])])
    low, high = counts - counts // 4, np.minimum(counts + counts // 4, most)
    return (below[high] - below[low - 1]) / (high - low + 1) + 2 / counts**2


def _networks_present(networks: int) -> np.ndarray:
    return (np.arange(1 << networks)[:, None] >> np.arange(networks)) & 1 > 0


def pair_weights(rates: Rates, field: int, across: np.ndarray, level: np.ndarray, surprise: np.ndarray) -> np.ndarray:
    """The log likelihood ratio of one field, for one person against two strangers."""
    fresh = rates.fresh[across, field, 0, SAME]
    weights = np.log(fresh + (1 - fresh) * rates.echo[across, field, level, SAME] * surprise)
    return np.where(level > UNLIKE, 0, weights).astype(np.float32)
