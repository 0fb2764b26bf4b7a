"""How alike two values are, as a level. Each function takes the distinct values, and pairs of positions among them.

A level is only a label, whose worth is learned for each field. The first condition that holds gives the level.
"""

from collections.abc import Callable
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from nicknames import NickNamer
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, JaroWinkler, Prefix

from linkctl.pipeline.decision.assignment import distinct_keys, pair_keys
from linkctl.pipeline.records.sampler import EQUAL, UNLIKE

Likeness = Callable[[np.ndarray, np.ndarray], np.ndarray]
LikenessOf = Callable[[np.ndarray], Likeness]

INITIAL, SWAPPED = 1, UNLIKE - 1  # levels of names that the fields know by number
# A sum of rarities, in nats. The steps are fine where one shared thing passes from a pair's own to a crowd's.
OVERLAP_STEPS = np.array([0.01, 2, 3.5, 5, 6, 6.7, 7.4, 8.5, 10, 13, 17, 24, 36])
# Standard deviations above the cosine of random pairs, and then shares of the way from the last of these to 1.
COSINE_DEVIATIONS, COSINE_SHARES = np.array([1, 1.7, 2.4, 3]), np.array([0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97])


def names(values: np.ndarray) -> Likeness:
    """One part of a person's name."""
    size, joined = _lengths(values), _codes(values, lambda text: text.replace(" ", ""))
    nicknames, of_one_name = _nicknames(values)
    has_words = np.array([" " in text for text in values], bool)

    def level(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        x, y, short = values[u], values[v], np.minimum(size[u], size[v])
        edits, jaro = _scores(x, y, OSA.distance, 2), _scores(x, y, JaroWinkler.similarity, 0.7)
        begins = _scores(x, y, Prefix.similarity) == short
        return _first_of(
            begins & (short == 1),
            joined[u] == joined[v],
            (edits == 1) & (short > 3),
            np.isin(pair_keys(u, v), nicknames),
            begins,
            (edits == 1) & (short > 1),
            np.isin(pair_keys(u, v), of_one_name),
            _share_of_words(x, y, has_words[u] | has_words[v]) == 100,
            (edits == 2) & (short > 3),
            jaro > 0.87,
            jaro > 0.78,
            jaro > 0.7,
        )

    return level


def phrases(values: np.ndarray) -> Likeness:
    """Handles, streets, places and the names of organisations."""
    size, has_words = _lengths(values), np.array([" " in text for text in values], bool)
    joined = _codes(values, lambda text: "".join(filter(str.isalnum, text)))
    ordered = _codes(values, lambda text: " ".join(sorted(text.split())))
    digits = _codes(values, lambda text: "".join(filter(str.isdigit, text)) or None)

    def level(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        x, y, short = values[u], values[v], np.minimum(size[u], size[v])
        edits, ratio = _scores(x, y, OSA.distance, 2), _scores(x, y, fuzz.ratio, 40)
        words = _share_of_words(x, y, (has_words[u] | has_words[v]) & (ratio > 0))
        renumbered = (digits[u] != digits[v]) & (digits[u] >= 0) & (digits[v] >= 0)  # as the house next door is
        return _first_of(
            (joined[u] == joined[v]) | (ordered[u] == ordered[v]),
            renumbered & (edits == 1) & (short > 2),
            renumbered & (ratio > 75),
            (edits == 1) & (short > 2),
            (edits == 2) & (short > 4),
            (words == 100) & (short > 2),
            ratio > 85,
            (ratio > 75) | (words > 85),
            ratio > 62,
        )

    return level


def identifiers(values: np.ndarray) -> Likeness:
    """Keys, phone numbers and codes, which are either mistyped or different."""
    size = _lengths(values)

    def level(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        edits, short = _scores(values[u], values[v], OSA.distance, 2), np.minimum(size[u], size[v])
        return _first_of((edits == 1) & (short > 1), (edits == 2) & (short > 4))

    return level


def emails(values: np.ndarray) -> Likeness:
    mailbox, mistyped = _codes(values, lambda text: text.partition("@")[0]), identifiers(values)

    def level(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        typing = mistyped(u, v)
        return _first_of(mailbox[u] == mailbox[v], typing == 1, typing == 2)

    return level


def dates(values: np.ndarray) -> Likeness:
    """Dates as YYYYMMDD."""
    number, mistyped = pd.to_numeric(values, errors="coerce").astype(float), identifiers(values)
    year, month, day = number // 10_000, number // 100 % 100, number % 100

    def level(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        typing, same_year = mistyped(u, v), year[u] == year[v]
        return _first_of(
            same_year & (month[u] == day[v]) & (day[u] == month[v]),
            same_year & (typing == 1),
            typing == 1,
            same_year & (typing == 2),
            typing == 2,
            same_year,
        )

    return level


def years(values: np.ndarray) -> Likeness:
    year, mistyped = pd.to_numeric(values, errors="coerce").astype(float), identifiers(values)

    def level(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        gap = abs(year[u] - year[v])
        return _first_of(gap <= 1, gap <= 2, gap <= 3, gap <= 5, mistyped(u, v) == 1)

    return level


def numbers(ladder: np.ndarray, values: np.ndarray) -> Likeness:
    """Numbers are near by their rank in a sorted `ladder`, which suits any unit. They may also be mistyped codes."""
    rank, mistyped = np.searchsorted(ladder, values.astype(float), "right") / len(ladder), identifiers(values)

    def level(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        gap = abs(rank[u] - rank[v])
        return _first_of(gap < 0.002, mistyped(u, v) == 1, gap < 0.01, gap < 0.04, gap < 0.12)

    return level


def unrelated(_: np.ndarray) -> Likeness:
    return lambda u, _: np.full(len(u), UNLIKE, np.uint8)


def of_score(score: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """A score below the first step is unlike, and each step above it is one level nearer to equal."""
    return (UNLIKE - np.digitize(score, steps)).astype(np.uint8)


def _first_of(*conditions: np.ndarray) -> np.ndarray:
    return np.select(conditions, np.arange(EQUAL + 1, len(conditions) + 1, dtype=np.uint8), np.uint8(UNLIKE))


def _scores(x: np.ndarray, y: np.ndarray, scorer: Callable, cutoff: float | None = None) -> np.ndarray:
    return process.cpdist(x, y, scorer=scorer, score_cutoff=cutoff) if len(x) else np.zeros(0)


def _share_of_words(x: np.ndarray, y: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """100 where one value has all the words of the other. It is slow, so only the wanted pairs get it."""
    share = np.zeros(len(x), np.float32)
    share[wanted] = _scores(x[wanted], y[wanted], fuzz.token_set_ratio, 85)
    return share


def _lengths(values: np.ndarray) -> np.ndarray:
    return np.fromiter(map(len, values), np.int32, len(values))


def _codes(values: np.ndarray, simplified: Callable[[str], str | None]) -> np.ndarray:
    return pd.factorize(np.array([simplified(text) for text in values], object))[0]


def _nicknames(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pair keys of values of which one is short for the other, and of those that are both short for a third."""
    place = {text: k for k, text in enumerate(values)}
    direct: list[tuple[int, int]] = []
    siblings: list[tuple[int, int]] = []
    for name, nicknames in _nickname_lists().items():
        short = [place[nickname] for nickname in nicknames if nickname in place]
        direct += [(place[name], k) for k in short if name in place]
        siblings += combinations(short, 2)
    return _both_ways(direct), _both_ways(siblings)


def _both_ways(pairs: list[tuple[int, int]]) -> np.ndarray:
    u, v = np.array(pairs, np.int64).reshape(-1, 2).T
    return distinct_keys([pair_keys(u, v), pair_keys(v, u)])


@cache
def _nickname_lists() -> dict[str, set[str]]:
    return NickNamer().nickname_lookup
