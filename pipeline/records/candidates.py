"""Propose the pairs worth comparing, in time that grows with the records."""

from collections.abc import Iterator
from typing import Any

import numba
import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.pipeline.decision.assignment import distinct_keys, pair_keys
from linkctl.pipeline.records.fields import Field, Role, SetField, SpellingField, ValueField, VectorField
from linkctl.pipeline.records.settings import RecordSettings
from linkctl.pipeline.sparse_search import top_products

ROUGH: dict[str, Any] = {
    "cache": True,
    "nogil": True,
    "fastmath": {"reassoc", "arcp", "contract"},
    "error_model": "numpy",
}


def propose(fields: list[Field], network: np.ndarray, settings: RecordSettings) -> np.ndarray:
    """Sorted keys of pairs, with the lower record first."""
    values, everyone = sortable(fields), np.arange(len(network))
    found = [_sorted_neighbours(values, network, everyone, settings), _namesakes(values, settings)] if values else []
    found += _set_neighbours(fields, network, settings)
    for field in fields:
        if isinstance(field, VectorField):
            found += _vector_neighbours(field, network, settings)
    return distinct_keys([np.zeros(0, np.int64), *found])


def propose_between_people(
    fields: list[Field], network: np.ndarray, person: np.ndarray, settings: RecordSettings
) -> np.ndarray:
    """Search again among one record of each person of several, whose first proposals all went to each other."""
    values, size = sortable(fields), np.bincount(person)
    speakers = np.unique(person, return_index=True)[1]
    speakers = speakers[size[person[speakers]] > 1]
    return _sorted_neighbours(values, network, speakers, settings) if values else np.zeros(0, np.int64)


def sortable(fields: list[Field]) -> list[ValueField]:
    return [field for field in fields if isinstance(field, ValueField) and not isinstance(field, SpellingField)]


def widen(record: np.ndarray, joined: np.ndarray, person: np.ndarray, settings: RecordSettings) -> np.ndarray:
    """Keys that pair each record with the members of the person that it might join."""
    wishes = distinct_keys([pair_keys(record, joined)])
    record, joined = wishes >> 32, wishes & 0xFFFFFFFF
    size, members = np.bincount(person), np.argsort(person, kind="stable")
    first, count = np.cumsum(size) - size, np.minimum(size[joined], settings.widen_members)
    record, joined = np.repeat(record, count), np.repeat(joined, count)
    # Each record starts at another member, so that a large person is covered evenly.
    return distinct_keys([keys_of(record, members[first[joined] + (record + run_ranks(count)) % size[joined]])])


def keys_of(i: np.ndarray, j: np.ndarray) -> np.ndarray:
    return pair_keys(np.minimum(i, j), np.maximum(i, j))[i != j]


def run_ranks(counts: np.ndarray) -> np.ndarray:
    """0 to count - 1, for each count in turn."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def _sorted_neighbours(
    fields: list[ValueField], network: np.ndarray, records: np.ndarray, settings: RecordSettings
) -> np.ndarray:
    """Sort by each two fields in turn, and keep each record's best neighbours by a rough score."""
    fields = sorted(fields, key=information, reverse=True)
    rows = *sketches(fields), network
    best = np.full((len(network), 2, settings.proposals), -1, np.int32)
    scores = np.full(best.shape, -np.inf, np.float32)

    leading = fields[: settings.sort_fields]
    shuffled = np.random.default_rng(0).permutation(records)  # so that tied records meet other networks
    by_all = shuffled[np.lexsort([field.code[shuffled] for field in leading[::-1]])]
    orders = [by_all[np.argsort(field.code[by_all], kind="stable")] for field in leading]
    # A table with few fields has passes to spare for values that differ in their first letters.
    backwards = [np.argsort(_backwards(field)[by_all], kind="stable") for field in leading[: 8 - len(leading)]]
    orders += [by_all[order] for order in backwards]
    window = settings.window * max(1, settings.sort_fields // len(leading))
    for position, field in enumerate(leading):
        passes = [order for k, order in enumerate(orders) if k != position]
        for turn, order in enumerate(passes):
            _meet(_regrouped(order, field.code), field.code, window, turn == 0, rows, best, scores)
    for order in orders[len(leading) :] + orders[:2]:
        _meet(order, np.zeros(len(network), np.int32), settings.window, True, rows, best, scores)
    record = np.broadcast_to(np.arange(len(network))[:, None, None], best.shape)
    return keys_of(record[best >= 0], best[best >= 0])


def sketches(fields: list[ValueField]) -> tuple[np.ndarray, np.ndarray]:
    """What the rough score needs, by record and field: how much an equal value is worth, and its letters."""
    worth = np.column_stack([-np.log(np.maximum(field.share[field.code], 1e-12)) for field in fields])
    letters = np.column_stack([letter_pairs(field.values.texts)[field.code] * field.filled for field in fields])
    return worth.astype(np.float32), letters


def information(field: ValueField) -> float:
    share = field.share[field.share > 0]
    return float(-share @ np.log(share) * field.filled.mean())


def _backwards(field: ValueField) -> np.ndarray:
    return pd.factorize(pd.Series(field.values.texts, dtype="str").str[::-1], sort=True)[0][field.code]


def letter_pairs(values: np.ndarray) -> np.ndarray:
    """A bit for each pair of adjacent letters, hashed to 64: similar values share most of their bits."""
    text = np.frombuffer(("\0" + "\0".join(values) + "\0").encode("ascii", "replace"), np.uint8).astype(np.uint64)
    bits = np.uint64(1) << ((text[:-1] * np.uint64(257) + text[1:]) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(58))
    sizes = np.fromiter(map(len, values), np.int64, len(values)) + 1
    return np.bitwise_or.reduceat(bits, np.cumsum(sizes) - sizes)


@numba.njit(cache=True, nogil=True)
def _regrouped(order: np.ndarray, code: np.ndarray) -> np.ndarray:
    """A stable counting sort of the records that have a value."""
    place = np.cumsum(np.bincount(code[order] + 1, minlength=1))
    blanks = place[0]
    result = np.empty(len(order) - blanks, np.int64)
    for record in order:
        if code[record] >= 0:
            result[place[code[record]] - blanks] = record
            place[code[record]] += 1
    return result


@numba.njit(cache=True, nogil=True, inline="always")
def _bits(word: np.uint64) -> np.float32:
    word = word - ((word >> np.uint64(1)) & np.uint64(0x5555555555555555))
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.float32((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@numba.njit(**ROUGH, inline="always")
def _rough_score(worth: np.ndarray, letters: np.ndarray, i: int, others: tuple, j: int) -> np.float32:
    score = np.float32(0)
    for f in range(worth.shape[1]):
        x, y = letters[i, f], others[1][j, f]
        if x and y:
            shared = _bits(x & y) / _bits(x | y)
            score += shared * shared * min(worth[i, f], others[0][j, f]) - np.float32(1)
    return score


@numba.njit(**ROUGH)
def meet_around(
    own: tuple, others: tuple, order: np.ndarray, places: np.ndarray, window: int, best: np.ndarray, scores: np.ndarray
) -> None:
    """Score each of some sketches against the records around its place in an order. A place of -1 is none."""
    for i, place in enumerate(places):
        for at in range(max(place - window, 0), min(place + window, len(order)) if place >= 0 else 0):
            score = _rough_score(own[0], own[1], i, others, order[at])
            if score > scores[i, -1]:
                _keep(best[i], scores[i], order[at], score)


@numba.njit(**ROUGH)
def _meet(
    order: np.ndarray, block: np.ndarray, window: int, is_first: bool, rows: tuple, best: np.ndarray, scores: np.ndarray
) -> None:
    """Score each record against the next few in its block. One pass exhausts a block that fits the window."""
    worth, letters, network = rows
    start = 0
    while start < len(order):
        stop = start + 1
        while stop < len(order) and block[order[stop]] == block[order[start]]:
            stop += 1
        is_small = stop - start <= 4 * window
        for at in range(start, stop if is_first or not is_small else start):
            i = order[at]
            for ahead in range(at + 1, stop if is_small else min(stop, at + 1 + window)):
                j = order[ahead]
                score = _rough_score(worth, letters, i, (worth, letters), j)
                across = np.int64(network[i] != network[j])
                if score > scores[i, across, -1]:
                    _keep(best[i, across], scores[i, across], j, score)
                if score > scores[j, across, -1]:
                    _keep(best[j, across], scores[j, across], i, score)
        start = stop


@numba.njit(cache=True, nogil=True)
def _keep(best: np.ndarray, scores: np.ndarray, other: int, score: np.float32) -> None:
    for kept in best:
        if kept == other:
            return
    place = len(best) - 1
    while place and scores[place - 1] < score:
        best[place], scores[place] = best[place - 1], scores[place - 1]
        place -= 1
    best[place], scores[place] = other, score


def _name_codes(fields: list[ValueField]) -> np.ndarray | None:
    """Equal for records with the same whole name, or -1."""
    parts = [f for f in fields if f.role in (Role.OWN_NAME, Role.FAMILY_NAME)][:2]
    if not parts:
        return None
    code = np.unique(pair_keys(parts[0].code + 1, parts[-1].code + 1), return_inverse=True)[1]
    return np.where(parts[0].filled & parts[-1].filled, code, -1)


def _namesakes(fields: list[ValueField], settings: RecordSettings) -> np.ndarray:
    """All pairs of equal names, since they are each other's rivals whatever else they hold."""
    name = _name_codes(fields)
    if name is None or name.max() < 0:
        return np.zeros(0, np.int64)
    size = np.bincount(name[name >= 0])
    ascending = np.sort(size)
    too_many = np.cumsum(ascending * (ascending - 1) // 2) > max(settings.namesake_pairs, 2 * len(name))
    records = np.flatnonzero((name >= 0) & (size[name] < ascending[too_many].min(initial=len(name) + 1)))
    records = records[np.argsort(name[records], kind="stable")]
    before = run_ranks(np.bincount(name[records]))
    at = np.repeat(np.arange(len(records)), before)
    return keys_of(records[at], records[at - 1 - run_ranks(before)])


def _set_neighbours(fields: list[Field], network: np.ndarray, settings: RecordSettings) -> Iterator[np.ndarray]:
    """The records whose rare words and things, and name, have the highest cosine."""
    parts = [
        field.sets @ sp.diags(field.rarity * (field.holders <= settings.most_holders))
        for field in fields
        if isinstance(field, SetField)
    ]
    if not parts:
        return
    rows = sp.hstack(parts, "csr", np.float32)
    rows.eliminate_zeros()
    rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1).A1), np.diff(rows.indptr))
    for side in np.unique(network):
        members = np.flatnonzero(network == side)
        near = top_products(rows, rows[members], 2 * settings.proposals).tocoo()
        yield keys_of(near.row, members[near.col])


def _vector_neighbours(field: VectorField, network: np.ndarray, settings: RecordSettings) -> Iterator[np.ndarray]:
    records, rng = np.flatnonzero(field.filled), np.random.default_rng(0)
    trees = 1 if len(records) <= settings.vector_cell else settings.vector_trees
    count = max(2, settings.proposals // trees)
    for _ in range(trees):
        for cell in near_cells(field.unit, records, settings.vector_cell, rng):
            for side in np.unique(network[cell]):
                members = cell[network[cell] == side]
                cosines, top = field.unit[cell] @ field.unit[members].T, min(count + 1, len(members))
                nearest = np.argpartition(cosines, -top, axis=1)[:, -top:]
                yield keys_of(np.repeat(cell, top), members[nearest.ravel()])


def near_cells(unit: np.ndarray, records: np.ndarray, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """The leaves of a random projection tree."""
    if len(records) <= size:
        yield records
        return
    one, other = unit[rng.choice(records, 2, replace=False)]
    for half in np.array_split(records[np.argsort(unit[records] @ (one - other), kind="stable")], 2):
        yield from near_cells(unit, half, size, rng)
