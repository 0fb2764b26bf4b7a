"""Each pair's place in its account's list, in a time that grows with the pairs alone."""

import numba
import numpy as np

# Up to this length, sorting by insertion is the fastest.
SHORT_LIST = 48


def places(owner: np.ndarray, score: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, from 0: its place when ties go to the smaller `other`, and how many pairs score higher."""
    order, place, beaten_by = (np.empty(len(owner), np.int32) for _ in range(3))
    start = np.r_[0, np.bincount(owner).cumsum()]
    is_narrow = owner.itemsize == other.itemsize == 4 and score.dtype == np.float32
    kinds = (np.int32, np.float32, np.int32) if is_narrow else (np.int64, np.float64, np.int64)
    owner, score, other = map(_fixed, (owner, score, other), kinds, strict=True)
    _rank(owner, score, other, start, order, place, beaten_by)
    return place, beaten_by


def _fixed(values: np.ndarray, kind: type) -> np.ndarray:
    """The loop is compiled anew for each type of array, so there are only two."""
    view: np.ndarray = np.ascontiguousarray(values, kind).view()
    view.flags.writeable = False
    return view


@numba.njit(cache=True, nogil=True)
def _rank(
    owner: np.ndarray,
    score: np.ndarray,
    other: np.ndarray,
    start: np.ndarray,
    order: np.ndarray,
    place: np.ndarray,
    beaten_by: np.ndarray,
) -> None:
    filled = start.copy()
    for pair, account in enumerate(owner):
        order[filled[account]] = pair
        filled[account] += 1
    for account in range(len(start) - 1):
        first, end = start[account], start[account + 1]
        # Shell's sort, which is by insertion once the gap is 1.
        gap = 1 if end - first <= SHORT_LIST else (end - first) // 3
        while gap:
            for at in range(first + gap, end):
                pair, to = order[at], at
                while to - gap >= first:
                    ahead = order[to - gap]
                    if score[ahead] > score[pair] or (score[ahead] == score[pair] and other[ahead] <= other[pair]):
                        break
                    order[to], to = ahead, to - gap
                order[to] = pair
            gap = 1 if gap == 2 else gap * 5 // 11
        for at in range(first, end):
            pair = order[at]
            is_tied = at > first and score[order[at - 1]] == score[pair]
            place[pair], beaten_by[pair] = at - first, beaten_by[order[at - 1]] if is_tied else at - first
