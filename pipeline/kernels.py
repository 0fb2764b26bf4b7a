"""The compiled inner loops. They release the GIL, and call no other file, whose changes numba's cache would miss.

Indices are unsigned where it pays: numba then skips its check for negative ones.
"""

from typing import NamedTuple

import numba
import numpy as np

kernel = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


class Sparse(NamedTuple):
    """A CSR matrix, as numba can take it."""

    start: np.ndarray
    column: np.ndarray
    value: np.ndarray


class Edges(NamedTuple):
    """A network's edges, each listed from both ends. One end's entry is a slot."""

    start: np.ndarray  # per account: its first slot
    neighbour: np.ndarray
    degree: np.ndarray  # per account, in the whole network: a part lacks some edges of its border
    closed: np.ndarray  # per slot: the common neighbours of its two ends
    direction: np.ndarray  # per slot: OUT, IN or MUTUAL. Empty where direction does not count
    heaviness: np.ndarray  # per slot: its weight, from 0 to 1. Empty where weights do not count
    kind: np.ndarray  # per slot: the edge's type and direction, as one code
    fan: np.ndarray  # per slot: how many accounts have an edge of this kind to this neighbour


OUT, IN, MUTUAL = 1, 2, 3
CHANNELS = ("weighted", "count", "rare", "bridges", "close")
DIRECTED_CHANNELS, WEIGHTED_CHANNELS = ("out", "in", "mutual"), ("heavy", "light")


@kernel
def fill_channels(edges: Edges, modesty: np.ndarray, first: int, stop: int, out: np.ndarray) -> None:
    """For each slot of some accounts, how much its neighbour counts under each weighting."""
    one, base = np.float32(1), edges.start[first]
    for account in range(first, stop):
        for slot in range(edges.start[account], edges.start[account + 1]):
            row, other, closed = np.uint32(slot - base), edges.neighbour[slot], edges.closed[slot]
            weight, degree = modesty[other], edges.degree[other]
            out[row, 0], out[row, 1], out[row, 2] = weight, one, np.float32(3) / np.sqrt(one + degree)
            # Neighbours who know each other repeat one piece of evidence.
            out[row, 3] = np.float32(2) / np.sqrt(one + closed)
            out[row, 4] = np.sqrt(closed / min(edges.degree[account], degree))
            if len(edges.direction):
                direction = edges.direction[slot]
                out[row, 5], out[row, 6] = weight * (direction != IN), weight * (direction != OUT)
                out[row, 7] = weight * (direction == MUTUAL)
            if len(edges.heaviness):
                heaviness = edges.heaviness[slot]
                out[row, -2], out[row, -1] = weight * heaviness**2, weight * (one - heaviness) ** 2


@kernel
def best_partners(
    rows: np.ndarray,
    a: Edges,
    belief: Sparse,
    b: Edges,
    b_scale: np.ndarray,
    groups: tuple[np.ndarray, ...],
    labels: tuple[np.ndarray, np.ndarray],
    most_fan: int,
    most_votes: int,
    count: int,
) -> np.ndarray:
    """For each of `rows`, the `count` accounts of b with most belief among their neighbours, padded with -1.

    An account with a `b_scale` of 0 is taken. An equal label triples a score. A row's neighbours are followed until
    they have given `most_votes`.
    """
    a_group, b_group, allowed = groups
    a_label, b_label = labels
    best = np.full((len(rows), count), -1, np.int32)
    total, touched = np.zeros(len(b_scale), np.float32), np.empty(len(b_scale) + 1, np.uint32)
    scores = np.empty(count, np.float32)
    for row, i in enumerate(rows):
        found = kept = votes = 0
        for slot in range(a.start[i], a.start[i + 1]):
            if votes > most_votes:
                break
            u = a.neighbour[slot]
            for entry in range(belief.start[u], belief.start[u + 1]):
                v = belief.column[entry]
                fan = b.degree[v]
                if fan > most_fan * belief.value[entry]:
                    continue
                votes += int(fan * belief.value[entry])
                weight = np.float32(belief.value[entry] / np.sqrt(np.sqrt(fan * a.fan[slot] + 1)))
                for other in range(b.start[v], b.start[v + 1]):
                    touched[np.uint32(found)] = j = b.neighbour[other]
                    found += total[j] == 0
                    total[j] += weight
        for j in touched[:found]:
            score = total[j] * b_scale[j] * (3 if a_label[i] == b_label[j] else 1)
            total[j] = 0
            if score <= (scores[-1] if kept == count else 0) or not allowed[a_group[i], b_group[j]]:
                continue
            place = min(kept, count - 1)
            while place > 0 and scores[place - 1] < score:
                scores[place], best[row, place] = scores[place - 1], best[row, place - 1]
                place -= 1
            scores[place], best[row, place], kept = score, j, min(kept + 1, count)
    return best


WITNESS_SUMS = ("sure", "known", "surprise", "agreeing", "specific", "strongest")


@kernel
def _map_neighbours(
    i: int,
    a: Edges,
    a_channels: np.ndarray,
    belief: Sparse,
    place: np.ndarray,
    reached: np.ndarray,
    carried: np.ndarray,
) -> int:
    """Carry i's neighbours over to b, and return how many accounts of b they reach.

    Those accounts are listed in `reached`. Row `place[v]` of `carried` has v's channels, then its total belief and
    its strongest belief. The second column of `reached` has the slot that the strongest came through.
    """
    channels, found = a_channels.shape[1], 0
    for slot in range(a.start[i], a.start[i + 1]):
        u = a.neighbour[slot]
        for entry in range(belief.start[u], belief.start[u + 1]):
            v, p = belief.column[entry], belief.value[entry]
            if place[v] < 0:
                place[v], reached[found, 0] = found, v
                for column in range(channels + 2):
                    carried[found, column] = 0
                found += 1
            at = np.uint32(place[v])
            for channel in range(channels):
                carried[at, channel] += p * a_channels[slot, channel]
            carried[at, channels] += p
            if p > carried[at, channels + 1]:
                carried[at, channels + 1], reached[at, 1] = p, slot
    return found


@kernel
def witness_sums(
    i: np.ndarray,
    j: np.ndarray,
    a: Edges,
    a_channels: np.ndarray,
    belief: Sparse,
    b: Edges,
    b_channels: np.ndarray,
    agreement: np.ndarray,
) -> np.ndarray:
    """What the matched neighbours of each pair add up to: a column per channel, then WITNESS_SUMS. `i` is sorted.

    A pair costs the shorter of its two lists of neighbours, so a hub is cheap.
    """
    channels, size, one = a_channels.shape[1], len(b.start) - 1, np.float32(1)
    sums = np.zeros((len(i), channels + len(WITNESS_SUMS)), np.float32)
    place, reached = np.full(size, -1, np.int32), np.empty((size, 2), np.uint32)
    carried, shared = np.empty((size, channels + 2), np.float32), np.empty(size + 1, np.uint32)
    found = 0
    for pair in range(len(i)):
        if pair == 0 or i[pair] != i[pair - 1]:
            for at in range(found):
                place[reached[at, 0]] = -1
            found = _map_neighbours(i[pair], a, a_channels, belief, place, reached, carried)
        first, end, count = np.int64(b.start[j[pair]]), np.int64(b.start[j[pair] + 1]), 0
        if end - first < 16 * found:
            for slot in range(first, end):
                shared[np.uint32(count)] = slot
                count += place[b.neighbour[np.uint32(slot)]] >= 0
        else:
            for at in range(found):
                shared[count] = slot = first + np.searchsorted(b.neighbour[first:end], reached[at, 0])
                count += slot < end and b.neighbour[slot] == reached[at, 0]
        for witness in range(count):
            slot = shared[witness]
            row = np.uint32(place[b.neighbour[slot]])
            for channel in range(channels):
                sums[pair, channel] += carried[row, channel] * b_channels[slot, channel]
            p, strongest, a_slot = min(carried[row, channels], one), carried[row, channels + 1], reached[row, 1]
            agreeing = p * agreement[a.kind[a_slot], b.kind[slot]]
            specific = agreeing / np.sqrt(a.fan[a_slot] * b.fan[slot])
            sums[pair, channels] += p * strongest
            sums[pair, channels + 1] += p * (strongest >= one)
            sums[pair, channels + 2] += np.log(one + np.float32(100) * specific)
            sums[pair, channels + 3] += agreeing
            sums[pair, channels + 4] += specific
            sums[pair, channels + 5] = max(sums[pair, channels + 5], specific)
    return sums


@kernel
def seen_sums(edges: Edges, modesty: np.ndarray, mass: np.ndarray, seen: np.ndarray) -> None:
    """Add, for each account and channel, what its matched neighbours would add up to against a perfect copy."""
    for first in range(0, len(mass), 256):
        stop, base = min(first + 256, len(mass)), np.int64(edges.start[first])
        channels = np.empty((edges.start[stop] - base, seen.shape[1]), np.float32)
        fill_channels(edges, modesty, first, stop, channels)
        for account in range(first, stop):
            for slot in range(edges.start[account], edges.start[account + 1]):
                held = mass[edges.neighbour[slot]]
                if held > 0:
                    for channel in range(seen.shape[1]):
                        seen[account, channel] += held * channels[np.uint32(slot - base), channel] ** 2


@kernel
def mark_neighbours(start: np.ndarray, neighbour: np.ndarray, accounts: np.ndarray, marked: np.ndarray) -> None:
    for account in accounts:
        for slot in range(start[account], start[account + 1]):
            marked[neighbour[slot]] = True


@kernel
def add_neighbours(edges: Edges, values: np.ndarray, totals: np.ndarray) -> None:
    for account in range(len(totals)):
        for slot in range(edges.start[account], edges.start[account + 1]):
            totals[account] += values[edges.neighbour[slot]]


@kernel
def submatrix(start: np.ndarray, column: np.ndarray, rows: np.ndarray, columns: np.ndarray, width: int) -> Sparse:
    """Some rows and columns of a CSR matrix, both ascending. Its values say where each entry was."""
    place, room = np.zeros(width, np.uint32), 1  # a place counts from 1
    for number, each in enumerate(columns):
        place[each] = number + 1
    for row in rows:
        room += np.int64(start[row + 1] - start[row])  # type: ignore[assignment]
    new_start, new_column, entries = (
        np.zeros(len(rows) + 1, np.uint32),
        np.empty(room, np.uint32),
        np.empty(room, np.uint32),
    )
    found = 0
    for number, row in enumerate(rows):
        for entry in range(start[row], start[row + 1]):
            at = place[column[entry]]
            new_column[np.uint32(found)], entries[np.uint32(found)] = at - 1, entry
            found += at > 0
        new_start[number + 1] = found
    return Sparse(new_start, new_column[:found], entries[:found])


@kernel
def homes(belief: Sparse, bounds: np.ndarray, b: Edges, modesty: np.ndarray) -> np.ndarray:
    """For each account of b, the part that owns the partner of its most telling matched neighbour, or -1."""
    weight, part_of = np.zeros(len(modesty), np.float32), np.full(len(modesty), -1, np.int16)
    for part in range(len(bounds) - 1):
        for entry in range(belief.start[bounds[part]], belief.start[bounds[part + 1]]):
            v = belief.column[entry]
            if belief.value[entry] * modesty[v] > weight[v]:
                weight[v], part_of[v] = belief.value[entry] * modesty[v], part
    home = np.full(len(modesty), -1, np.int16)
    for j in range(len(home)):
        most = np.float32(0)
        for slot in range(b.start[j], b.start[j + 1]):
            v = b.neighbour[slot]
            if weight[v] > most:
                most, home[j] = weight[v], part_of[v]
    return home


@kernel
def twin_slots(a: Edges, b: Edges, partner: np.ndarray) -> np.ndarray:
    """For each slot of a, the slot of b that joins the partners of its two ends, or -1."""
    twin = np.full(len(a.neighbour), -1, np.int32)
    slot_of = np.full(len(b.start) - 1, -1, np.int32)
    for i, j in enumerate(partner):
        if j < 0:
            continue
        for slot in range(b.start[j], b.start[j + 1]):
            slot_of[b.neighbour[slot]] = slot
        for slot in range(a.start[i], a.start[i + 1]):
            v = partner[a.neighbour[slot]]
            if v >= 0 and b.start[j] <= slot_of[v] < b.start[j + 1]:
                twin[slot] = slot_of[v]
    return twin


@kernel
def triangles(start: np.ndarray, neighbour: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """For each slot, the total weight of its two ends' common neighbours. An edge costs its smaller degree."""
    total, marked = np.zeros(len(neighbour), np.float32), np.full(len(start) - 1, -1, np.int32)
    for i in range(len(start) - 1):
        marked[neighbour[start[i] : start[i + 1]]] = i
        for slot in range(start[i], start[i + 1]):
            u = neighbour[slot]
            if (start[u + 1] - start[u], u) > (start[i + 1] - start[i], i):
                continue
            shared, back = 0.0, slot
            for other in range(start[u], start[u + 1]):
                if marked[neighbour[other]] == i:
                    shared += weight[neighbour[other]]
                elif neighbour[other] == i:
                    back = other
            total[slot] = total[back] = shared
    return total


@kernel
def hop(
    first: int,
    stop: int,
    matrix: Sparse,
    codes: np.ndarray,
    stay: float,
    returns: np.ndarray,
    own: np.ndarray,
    result: np.ndarray,
) -> None:
    """Some rows of matrix @ codes + stay * codes - returns * own.

    Large results are the caller's to make: numpy asks the system for large pages, and numba does not.
    """
    for row in range(np.uint32(first), np.uint32(stop)):
        kept, returned = np.float32(stay), returns[row]
        for place in range(codes.shape[1]):
            result[row, place] = kept * codes[row, place] - returned * own[row, place]
        for entry in range(matrix.start[row], matrix.start[row + 1]):
            column, value = matrix.column[entry], matrix.value[entry]
            for place in range(codes.shape[1]):
                result[row, place] += value * codes[column, place]


SIGNS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, np.newaxis], axis=1) - np.float32(0.5)  # by byte and bit


@kernel
def mix_codes(first: int, stop: int, shares: Sparse, bits: np.ndarray, result: np.ndarray) -> None:
    """Some rows of shares @ codes, for codes of one bit a place."""
    for row in range(np.uint32(first), np.uint32(stop)):
        for place in range(result.shape[1]):
            result[row, place] = 0
        for entry in range(shares.start[row], shares.start[row + 1]):
            column, share = shares.column[entry], shares.value[entry]
            for byte in range(bits.shape[1]):
                signs = bits[column, byte]
                for bit in range(8):
                    result[row, 8 * byte + bit] += share * SIGNS[signs, bit]


CODE_LENGTH = 256  # a byte then holds four standard deviations of the narrowest codes


@numba.njit(inline="always")
def _inverse_length(codes: np.ndarray, row: int) -> np.float32:
    """0 for a row of rounding error."""
    total = np.float32(0)
    for place in range(codes.shape[1]):
        total += codes[row, place] * codes[row, place]
    return np.float32(1 / np.sqrt(total) if total > 1e-10 else 0)


@kernel
def centre(codes: np.ndarray, packed: np.ndarray) -> None:
    """Pack each row into bytes at CODE_LENGTH, without the direction that all rows share. `codes` is used up."""
    mean, scales = np.zeros(codes.shape[1], np.float32), np.empty(len(codes), np.float32)
    for row in range(len(codes)):
        scales[row] = scale = _inverse_length(codes, row)
        for place in range(codes.shape[1]):
            mean[place] += scale * codes[row, place]
    mean /= np.float32(len(codes))
    limit = np.float32(127)
    for row in range(len(codes)):
        scale = scales[row]
        shift = np.float32(scale > 0)
        for place in range(codes.shape[1]):
            codes[row, place] = scale * codes[row, place] - shift * mean[place]
        scale = _inverse_length(codes, row) * np.float32(CODE_LENGTH)
        for place in range(codes.shape[1]):
            packed[row, place] = np.int32(np.rint(min(max(codes[row, place] * scale, -limit), limit)))


@kernel
def pair_dots(left: np.ndarray, right: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    dots = np.empty(len(i), np.float32)
    for pair in range(len(i)):
        x, y, total = np.uint32(i[pair]), np.uint32(j[pair]), np.float32(0)
        for place in range(left.shape[1]):
            total += np.float32(left[x, place]) * np.float32(right[y, place])
        dots[pair] = total / np.float32(CODE_LENGTH**2)
    return dots


@kernel
def availability(
    i: np.ndarray,
    j: np.ndarray,
    odds: np.ndarray,
    free: np.ndarray,
    a_size: int,
    b_size: int,
    outside: np.ndarray | None = None,
) -> None:
    """Belief propagation under "at most one partner each". `free` starts as ones.

    Its row 0 becomes the chance that each pair's account of a is free of its other claims, and row 1 the same for b.
    `outside` has further claims on each account of b.
    """
    claims = np.zeros(a_size)
    for pair in range(len(odds)):
        claims[np.uint32(i[pair])] += odds[pair]
    for turn in range(20):
        side = turn % 2
        own, other = (j, i) if side else (i, j)
        updated, given, next_claims = free[side], free[1 - side], np.zeros(a_size if side else b_size)
        if outside is not None and not side:
            next_claims += outside
        # Three loops, so that the divisions are made several at a time.
        for pair in range(len(odds)):
            updated[pair] = claims[np.uint32(own[pair])]
        for pair in range(len(odds)):
            updated[pair] = 1 / (1 + max(updated[pair] - odds[pair] * given[pair], 0))
        for pair in range(len(odds)):
            next_claims[np.uint32(other[pair])] += odds[pair] * updated[pair]
        claims = next_claims


@kernel
def best_two(account: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """For each row of `values` and each account, the two largest values among its pairs, or 0."""
    best = np.zeros((len(values), size, 2), np.float32)
    raise_best_two(account, values, best)
    return best


@kernel
def raise_best_two(account: np.ndarray, values: np.ndarray, best: np.ndarray) -> None:
    for row in range(len(values)):
        for pair in range(len(account)):
            owner, value = np.uint32(account[pair]), values[row, pair]
            first = best[row, owner, 0]
            best[row, owner, 0], best[row, owner, 1] = max(first, value), max(best[row, owner, 1], min(first, value))


@kernel
def leads(account: np.ndarray, values: np.ndarray, best: np.ndarray) -> np.ndarray:
    """How far each value is ahead of the best other one of its account."""
    ahead = np.empty_like(values)
    for row in range(len(values)):
        for pair, owner in enumerate(account):
            ahead[row, pair] = values[row, pair] - best[row, owner, int(values[row, pair] == best[row, owner, 0])]
    return ahead
