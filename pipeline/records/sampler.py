"""Gibbs sampling of partitions of the records into people, and the E-step on such a partition.

These loops call no other file, whose changes numba's cache would miss.
"""

from typing import Any, NamedTuple

import numba
import numpy as np

# Counting references to so many arrays would take most of the time, so these loops allocate nothing and count none.
OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "fastmath": True, "error_model": "numpy", "_nrt": False}
kernel = numba.njit(**OPTIONS)
inlined = numba.njit(**OPTIONS, forceinline=True)

EQUAL, UNLIKE, MISSING, LEVELS = 0, 14, 15, 16  # the levels between equal and unlike are degrees of likeness
SAME, CLOSE, DISTANT, CLASSES = 0, 1, 2, 3  # one person, and two classes of relative
NAMESAKE, STRANGER = 3, 4
POOLS = 5  # a person has shown 1, 2, 3 to 4, 5 to 8, or more values of a field
INSIDE, ACROSS = 0, 1  # two records are of one network, or of two
HUGE = 1e100
UNSEEN = -5.0  # the log likelihood ratio of a record and a person that nothing proposed as a pair


class Comparisons(NamedTuple):
    """The candidate pairs, each listed from both ends. One end's entry is a slot."""

    start: np.ndarray  # per record: its first slot
    other: np.ndarray
    across: np.ndarray
    rejected: np.ndarray
    level: np.ndarray  # per slot and field
    surprise: np.ndarray


class Rates(NamedTuple):
    echo: np.ndarray  # inside or across, and per field, level and class: the share of echoes at that level
    fresh: np.ndarray  # inside or across, and per field, pool and class: the chance that a value is drawn at random
    kin: np.ndarray  # per class, namesakes and strangers too: the share of new people who are that to someone
    is_name: np.ndarray  # per field
    is_personal: np.ndarray  # per field: relatives agree only by chance
    is_constant: np.ndarray  # per field: a person has one true value, so a record must fit all the others
    people: float


class Shapes(NamedTuple):
    """The prior: the logarithm of how many people are expected to have so many records in each network."""

    presence: np.ndarray  # per set of networks, as bits
    repeats: np.ndarray  # per network and count of records, given at least one; 0 for none


class Partition(NamedTuple):
    person: np.ndarray  # per record: a label below the number of records
    network: np.ndarray  # per record
    pinned: np.ndarray  # per record: a seed, which moves only with its whole person
    shape: np.ndarray  # per label and network: the number of records


class Nearby(NamedTuple):
    """Scratch space for the people that one record is compared with."""

    place: np.ndarray  # per label: its row here, or -1
    person: np.ndarray
    member: np.ndarray  # one from the record's own network, or -1
    seen: np.ndarray  # per row and field: members with a value
    alike: np.ndarray  # and those whose value is not unlike
    echoes: np.ndarray  # per row, field and class; for one person's constant field, a sum of log ratios
    across: np.ndarray  # per row: whether a member is of another network
    ratio: np.ndarray  # per row and class: the likelihood ratio against a stranger
    personal: np.ndarray  # per row: the part of the ratio for one person that comes from personal fields
    barred: np.ndarray
    compared: np.ndarray  # per row: the members that the record was compared with
    odds: np.ndarray  # per row: the likelihood ratio of one person against a new one
    posterior: np.ndarray  # per row: those odds, times the prior


class Model(NamedTuple):
    pairs: Comparisons
    rates: Rates
    shapes: Shapes
    state: Partition
    near: Nearby


class Outcome(NamedTuple):
    """What each record saw when it last moved."""

    together: np.ndarray  # per slot: the probability of joining the other's person
    appeal: np.ndarray  # per slot: the odds of that, against being a new person
    kinship: np.ndarray  # per slot: the odds of being that person's relative or namesake, against a stranger
    doubt: np.ndarray  # per record: the probability of anything but its likeliest move


def scratch(comparisons: Comparisons) -> Nearby:
    rows, fields = int(np.diff(comparisons.start).max(initial=0)) + 1, comparisons.level.shape[1]
    return Nearby(
        np.full(len(comparisons.start), -1, np.int32),
        np.zeros(rows, np.int32),
        np.zeros(rows, np.int32),
        np.zeros((rows, fields), np.int32),
        np.zeros((rows, fields), np.int32),
        np.zeros((rows, fields, CLASSES), np.float32),
        np.zeros(rows, np.uint8),
        np.zeros((rows, CLASSES + 1)),
        np.zeros(rows),
        np.zeros(rows, np.bool_),
        np.zeros(rows, np.int32),
        np.zeros(rows),
        np.zeros(rows),
    )


@numba.njit(inline="always")
def _slots(pairs: Comparisons, record: int) -> range:
    """Unsigned, which spares numba its check for negative indices."""
    return range(np.uint64(pairs.start[record]), np.uint64(pairs.start[record + 1]))


@inlined
def _pool(seen: int) -> int:
    return (seen > 1) + (seen > 2) + (seen > 4) + (seen > 8)


@kernel
def _look(record: int, skipped: int, pairs: Comparisons, rates: Rates, state: Partition, near: Nearby) -> int:
    """Pool the record's comparisons by person, leaving out one record, and return the number of people."""
    level, surprise, echo, seen, echoes = pairs.level, pairs.surprise, rates.echo, near.seen, near.echoes
    count, fields = 0, level.shape[1]
    for slot in _slots(pairs, record):
        other = np.uint32(pairs.other[slot])
        if other == skipped:
            continue
        label = np.uint32(state.person[other])
        if near.place[label] < 0:
            near.place[label] = count
            near.person[count], near.member[count], near.barred[count] = label, -1, False
            near.compared[count] = near.across[count] = 0
            for f in range(fields):
                near.alike[count, f] = 0
                seen[count, f] = echoes[count, f, SAME] = echoes[count, f, CLOSE] = echoes[count, f, DISTANT] = 0
            count += 1
        row, across = np.uint32(near.place[label]), pairs.across[slot]
        near.compared[row] += 1
        near.barred[row] |= pairs.rejected[slot]
        near.across[row] |= across
        if not across:
            near.member[row] = other
        for f in range(fields):  # a missing value has no echo, so it needs no branch, which would be guessed wrongly
            found, value = level[slot, f], surprise[slot, f]
            seen[row, f] += found != MISSING
            near.alike[row, f] += found < UNLIKE
            same = echo[across, f, found, SAME] * value
            if rates.is_constant[f] and found != MISSING:
                same = np.log(np.float32(_mixed(rates.fresh[across, f, 0, SAME], same)))
            echoes[row, f, SAME] += same
            echoes[row, f, CLOSE] += echo[INSIDE, f, found, CLOSE] * value
            echoes[row, f, DISTANT] += echo[INSIDE, f, found, DISTANT] * value
    for row in range(count):  # type: ignore[assignment]
        near.place[near.person[row]] = -1
        _pooled_ratios(row, rates, near)
        # The candidates are the likest members, and say nothing for the rest.
        label = near.person[row]
        absent = (state.person[record] == label) + (skipped >= 0 and state.person[skipped] == label)
        near.ratio[row, SAME] *= near.compared[row] / (_size(state.shape, label) - absent)
    return count


@inlined
def _pooled_ratios(row: int, rates: Rates, near: Nearby) -> None:
    same = close = distant = name = personal = 1.0
    for f in range(near.seen.shape[1]):
        seen = near.seen[row, f]
        if seen:
            pool, each = _pool(seen), 1 / seen
            if rates.is_constant[f]:
                ratio = np.exp(np.float32(near.echoes[row, f, SAME] * each))
            else:
                # A name that few members bear counts for less still, or a group could shelter several people.
                support = near.alike[row, f] * each if rates.is_name[f] else 1.0
                ratio = _mixed(rates.fresh[near.across[row], f, pool, SAME], near.echoes[row, f, SAME] * each * support)
            same *= ratio
            close *= _mixed(rates.fresh[INSIDE, f, pool, CLOSE], near.echoes[row, f, CLOSE] * each)
            distant *= _mixed(rates.fresh[INSIDE, f, pool, DISTANT], near.echoes[row, f, DISTANT] * each)
            name *= ratio if rates.is_name[f] else 1.0
            personal *= ratio if rates.is_personal[f] else 1.0
    near.ratio[row, SAME] = 0 if near.barred[row] else min(same, HUGE)
    near.ratio[row, CLOSE], near.ratio[row, DISTANT] = min(close, HUGE), min(distant, HUGE)
    near.ratio[row, NAMESAKE], near.personal[row] = name, personal


@inlined
def _mixed(fresh: float, echo: float) -> float:
    return fresh + (1.0 - fresh) * echo


@inlined
def _as_newcomer(count: int, own: int, rates: Rates, near: Nearby) -> float:
    """The likelihood ratio of a new person: a stranger, or the relative or namesake of anyone but `own`."""
    total = 0.0
    for row in range(count):
        if near.person[row] != own:
            total += _related(row, rates, near) + rates.kin[NAMESAKE] * near.ratio[row, NAMESAKE]
    return rates.kin[STRANGER] + total / rates.people


@inlined
def _weigh(count: int, own: int, rates: Rates, near: Nearby) -> None:
    """Set the odds of each person against a new one.

    A record's relatives stay its relatives if it joins someone. So they speak against a join only as far as they
    explain what that person explains: a household does not hold back a member's record from an earlier address.
    """
    namesakes = relatives = 0.0
    closest = 1 / HUGE
    for row in range(count):
        if near.person[row] != own:
            name, related = near.ratio[row, NAMESAKE], _related(row, rates, near)
            namesakes += rates.kin[NAMESAKE] * name
            relatives, closest = relatives + related, max(closest, related)
    for row in range(count):
        shared = relatives * min(1.0, _related(row, rates, near) / closest)
        near.odds[row] = near.ratio[row, SAME] / (rates.kin[STRANGER] + (namesakes + shared) / rates.people)


@inlined
def _related(row: int, rates: Rates, near: Nearby) -> float:
    return rates.kin[CLOSE] * near.ratio[row, CLOSE] + rates.kin[DISTANT] * near.ratio[row, DISTANT]


@inlined
def _expected(shapes: Shapes, shape: np.ndarray, one: int, other: int, added: int) -> float:
    """The logarithm of the expected number of people shaped like two people and a record together; -1 is none."""
    present, total = 0, 0.0
    for side in range(shape.shape[1]):
        count = (shape[one, side] if one >= 0 else 0) + (shape[other, side] if other >= 0 else 0) + (side == added)
        present |= int(count > 0) << side
        total += shapes.repeats[side, count]
    return total + shapes.presence[present]


@inlined
def _join_prior(shapes: Shapes, shape: np.ndarray, person: int, side: int) -> float:
    """The prior odds that a record joins this person, against being a person of its own."""
    gain = _expected(shapes, shape, person, -1, side) - _expected(shapes, shape, person, -1, -1)
    return (shape[person, side] + 1) * np.exp(gain - _expected(shapes, shape, -1, -1, side))


@inlined
def _size(shape: np.ndarray, person: int) -> int:
    size = 0
    for side in range(shape.shape[1]):
        size += shape[person, side]
    return size


@inlined
def _draw(odds: np.ndarray, count: int, left: float) -> int:
    """The row in which the running sum of the odds passes `left`, or -1."""
    for row in range(count):
        left -= odds[row]
        if left < 0:
            return row
    return -1


@kernel
def move_records(
    records: np.ndarray, draws: np.ndarray, model: Model, swap_odds: float, vacant: np.ndarray, outcome: Outcome
) -> None:
    """Redraw each record's person. `draws` has three uniform numbers for each, and `vacant` is scratch space."""
    pairs, rates, shapes, state, near = model
    person, shape, odds, vacancies = state.person, state.shape, near.posterior, 0
    for label in range(len(person)):
        vacant[vacancies] = label
        vacancies += _size(shape, label) == 0
    for turn, record in enumerate(records):
        home, side = person[record], state.network[record]
        count = _look(record, -1, pairs, rates, state, near)
        shape[home, side] -= 1
        vacant[vacancies] = home
        vacancies += _size(shape, home) == 0
        _weigh(count, -1, rates, near)
        total = best = 1.0
        for row in range(count):
            odds[row] = near.odds[row] * _join_prior(shapes, shape, near.person[row], side)
            total, best = total + odds[row], max(best, odds[row])
            near.place[near.person[row]] = row
        outcome.doubt[record] = 1 - best / total
        for slot in _slots(pairs, record):
            row = near.place[person[pairs.other[slot]]]
            outcome.together[slot] = near.person[row] == home if state.pinned[record] else odds[row] / total
            outcome.appeal[slot] = min(odds[row], 1e30)
            kinship = _related(row, rates, near) + rates.kin[NAMESAKE] * near.ratio[row, NAMESAKE]
            outcome.kinship[slot] = min(kinship / rates.people, 1e30)
        row = near.place[home] if state.pinned[record] else _draw(odds, count, draws[turn, 0] * total)
        for k in range(count):
            near.place[near.person[k]] = -1
        vacancies -= row < 0
        person[record] = near.person[row] if row >= 0 else vacant[vacancies]
        shape[person[record], side] += 1
        least = swap_odds * (near.odds[row] if row >= 0 else rates.people)
        rival = _rival(count, row, least, state, near, draws[turn, 1])
        if rival >= 0 and not state.pinned[record]:
            outcome.doubt[record] = 1
            _swap(record, rival, model, draws[turn, 2])


@inlined
def _rival(count: int, own: int, least: float, state: Partition, near: Nearby, draw: float) -> int:
    """A record of the same network, drawn among the other people who fit well, or -1."""
    total = 0.0
    for row in range(count):
        member, label = near.member[row], near.person[row]
        fits = row != own and member >= 0 and near.odds[row] > least and not state.pinned[member]
        near.posterior[row] = fits and state.shape[label, state.network[member]] == 1 < _size(state.shape, label)
        total += near.posterior[row]
    return near.member[_draw(near.posterior, count, draw * total)] if total else -1


@kernel
def _swap(record: int, rival: int, model: Model, draw: float) -> None:
    """Let two records trade people. Namesakes with a partner each would otherwise never find the other pairing."""
    pairs, rates, _, state, near = model
    odds = 1.0
    for mover, other in ((np.int64(record), np.int64(rival)), (np.int64(rival), np.int64(record))):
        count = _look(mover, other, pairs, rates, state, near)
        _weigh(count, -1, rates, near)
        odds *= _fit(count, state.person[other], state, near)
        odds /= max(_fit(count, state.person[mover], state, near), 1 / HUGE)
    if draw * (1 + odds) < odds:
        state.person[record], state.person[rival] = state.person[rival], state.person[record]


@inlined
def _fit(count: int, label: int, state: Partition, near: Nearby) -> float:
    """The likelihood ratio of taking one member's place in a person."""
    if _size(state.shape, label) == 1:
        return 1.0
    for row in range(count):
        if near.person[row] == label:
            return near.odds[row]
    return 0.0


@kernel
def weigh_records(records: np.ndarray, model: Model, odds: np.ndarray, prior: np.ndarray) -> None:
    """Per slot: the likelihood ratio of the other's person against a new one, and the prior odds. Nobody moves."""
    pairs, rates, shapes, state, near = model
    for record in records:
        count = _look(record, -1, pairs, rates, state, near)
        _weigh(count, -1, rates, near)
        for row in range(count):
            near.place[near.person[row]] = row
        for slot in _slots(pairs, record):
            label = state.person[pairs.other[slot]]
            odds[slot] = near.odds[near.place[label]]
            prior[slot] = _join_prior(shapes, state.shape, label, state.network[record])
        for row in range(count):
            near.place[near.person[row]] = -1


def merge_people(model: Model, due: np.ndarray, merge_odds: np.ndarray, rng: np.random.Generator) -> None:
    """Let each person join one that is no smaller, by the mean of their records' log likelihood ratios.

    The mean, since a person's records repeat each other; of logarithms, so that one stray record joins nobody.
    Only the labels that are `due` take a turn, and each gets its `merge_odds`.
    """
    person = model.state.person
    members, sizes = np.argsort(person, kind="stable"), np.bincount(person, minlength=len(person))
    labels = rng.permutation(np.flatnonzero((sizes > 1) & due))
    spare = np.zeros(len(person)), np.zeros(len(person)), np.zeros(len(person), np.int32), np.zeros(len(person), bool)
    _merge_people(labels, rng.random(len(labels)), members, sizes, np.cumsum(sizes), model, spare, merge_odds)


@kernel
def _merge_people(
    labels: np.ndarray,
    draws: np.ndarray,
    members: np.ndarray,
    sizes: np.ndarray,
    ends: np.ndarray,
    model: Model,
    spare: tuple,
    merge_odds: np.ndarray,
) -> None:
    (pairs, rates, shapes, state, near), (logs, odds, met, is_met) = model, spare
    for turn, home in enumerate(labels):
        size, found, total = sizes[home], 0, 1.0
        if size != _size(state.shape, home):
            continue
        for at in range(ends[home] - size, ends[home]):
            count = _look(members[at], -1, pairs, rates, state, near)
            _weigh(count, home, rates, near)
            for row in range(count):
                label = near.person[row]
                if not is_met[label]:
                    is_met[label], met[found], logs[label] = True, label, size * UNSEEN
                    found += 1
                logs[label] += -HUGE if near.barred[row] else np.log(max(near.odds[row], 1 / HUGE)) - UNSEEN
        for row in range(found):
            label = met[row]
            is_met[label], odds[row] = False, 0
            if label != home and _size(state.shape, label) >= size and logs[label] > -20 * size:
                prior = min(_merge_prior(shapes, state.shape, home, label), _size(state.shape, label) / rates.people)
                odds[row] = np.exp(logs[label] / size) * prior
            total += odds[row]
        merge_odds[home], row = total - 1, _draw(odds, found, draws[turn] * total)
        for at in range(ends[home] - size, ends[home] if row >= 0 else 0):
            side, merge_odds[met[row]] = state.network[members[at]], HUGE
            state.person[members[at]] = met[row]
            state.shape[met[row], side] += 1
            state.shape[home, side] -= 1


@inlined
def _merge_prior(shapes: Shapes, shape: np.ndarray, mover: int, host: int) -> float:
    """The mover counts as one record, so its own rarity as a shape is no reason to merge it."""
    apart = _expected(shapes, shape, mover, -1, -1) + _expected(shapes, shape, host, -1, -1)
    odds = np.exp(_expected(shapes, shape, mover, host, -1) - apart) * (_size(shape, host) + 1) / _size(shape, mover)
    for side in range(shape.shape[1]):
        if shape[mover, side]:
            odds = min(odds, _join_prior(shapes, shape, host, side))
    return odds


def count_echoes(records: np.ndarray, model: Model) -> tuple[np.ndarray, ...]:
    """The E-step: expected echoes by level, fresh and all values by pool, and new people by class."""
    rates = model.rates
    counts = tuple(np.zeros(part.shape) for part in (rates.echo, rates.fresh, rates.fresh, rates.kin))
    _count_echoes(records, model, counts, np.zeros((len(model.near.person), CLASSES)))
    return counts


@kernel
def _count_echoes(records: np.ndarray, model: Model, counts: tuple, weight: np.ndarray) -> None:
    (pairs, rates, _, state, near), (echoes, fresh, values, kin) = model, counts
    for record in records:
        home = state.person[record]
        count = _look(record, -1, pairs, rates, state, near)
        # Towards everybody else, a record stands for its share of one new person.
        share = 1 / _size(state.shape, home) / _as_newcomer(count, home, rates, near)
        kin[STRANGER] += share * rates.kin[STRANGER]
        for row in range(count):
            near.place[near.person[row]], is_home = row, near.person[row] == home
            weight[row, SAME] = is_home
            kin[NAMESAKE] += (not is_home) * share * rates.kin[NAMESAKE] * near.ratio[row, NAMESAKE] / rates.people
            # Only plain strangers in name and birth teach the relatives, or split people would pass for them.
            teaches = not is_home and near.personal[row] < 1
            for kind in (CLOSE, DISTANT):
                weight[row, kind] = teaches * share * rates.kin[kind] * near.ratio[row, kind] / rates.people
                kin[kind] += weight[row, kind]
        for slot in _slots(pairs, record):
            row = near.place[state.person[pairs.other[slot]]]
            for kind in range(CLASSES):
                if weight[row, kind] > 1e-5:
                    _count_slot(slot, row, kind, weight[row, kind], pairs, rates, near, echoes, fresh, values)
        for row in range(count):
            near.place[near.person[row]] = -1


@inlined
def _count_slot(
    slot: int,
    row: int,
    kind: int,
    weight: float,
    pairs: Comparisons,
    rates: Rates,
    near: Nearby,
    echoes: np.ndarray,
    fresh: np.ndarray,
    values: np.ndarray,
) -> None:
    for f in range(pairs.level.shape[1]):
        level, seen = pairs.level[slot, f], near.seen[row, f]
        if level != MISSING:
            slot_side, row_side = (pairs.across[slot], near.across[row]) if kind == SAME else (np.uint8(0), np.uint8(0))
            echo = rates.echo[slot_side, f, level, kind] * pairs.surprise[slot, f]
            pool, pooled = _pool(seen), near.echoes[row, f, kind] / seen
            if kind == SAME and rates.is_constant[f]:
                pool, pooled, row_side = 0, echo, slot_side
            chance = rates.fresh[row_side, f, pool, kind]
            part = weight / seen / _mixed(chance, pooled)
            echoes[slot_side, f, level, kind] += part * (1 - chance) * echo
            fresh[row_side, f, pool, kind] += part * chance
            values[row_side, f, pool, kind] += weight / seen


@kernel
def set_surprises(pairs: Comparisons, of_equal: np.ndarray, of_level: np.ndarray) -> None:
    """Put in the surprises that depend on the partition: by record and field, or by field and level, where not 0."""
    for record in range(len(pairs.start) - 1):
        for slot in _slots(pairs, record):
            for f in range(pairs.level.shape[1]):
                level = pairs.level[slot, f]
                kept = of_equal[record, f] if level == EQUAL else pairs.surprise[slot, f]
                pairs.surprise[slot, f] = of_level[f, level] if of_level[f, level] else kept


@numba.njit(cache=True, nogil=True)
def overlaps(start: np.ndarray, member: np.ndarray, rarity: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """For each pair of sorted sets, the sum of the rarities of the members that they share."""
    sums = np.zeros(len(i))
    for pair in range(len(i)):
        x, y = start[i[pair]], start[j[pair]]
        while x < start[i[pair] + 1] and y < start[j[pair] + 1]:
            left, right = member[x], member[y]
            sums[pair] += rarity[left] if left == right else 0.0
            x, y = x + (left <= right), y + (right <= left)
    return sums
