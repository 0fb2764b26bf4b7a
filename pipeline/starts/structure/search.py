"""Try several starts, and take the first that stands out from its decoys.

Any two graphs of one texture can be aligned so that many edges agree, but then in many ways that are about as good.
So a decoy is the best alignment that the same search finds when the pairs of the first are barred.
The starts that have already failed are decoys too, and cost nothing more.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, product

import numpy as np
import scipy.sparse as sp

from linkctl.model.matching import Task
from linkctl.model.progress import Progress
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.starts.structure.cores import match_cores
from linkctl.pipeline.starts.structure.growth import Alignment, Grower, as_matrix
from linkctl.pipeline.starts.structure.settings import STRUCTURE
from linkctl.pipeline.starts.structure.shapes import Shape, plain_shape, with_details
from linkctl.pipeline.starts.structure.signatures import match_signatures

Start = Callable[[sp.csr_array], sp.csr_array]  # from the barred pairs to first beliefs


@dataclass(frozen=True, eq=False)
class FoundStart:
    pairs: np.ndarray  # without the seeds
    times_decoy: float
    seeds_against: int  # how many seeds it would have paired otherwise, if they outnumber those that it bears out


def find_start(task: Task, progress: Progress) -> FoundStart | None:
    """A start that the seeds speak against is returned only if there is no other."""
    shapes = plain_shape(task.a), plain_shape(task.b)
    grower, overruled = Grower(shapes, task.seeds), None
    rejected = as_matrix(task.rejected, grower.sizes)
    standard = partial(match_cores, shapes, task.seeds, size=STRUCTURE.core_sizes[0])
    starts = list(_starts(task, shapes, grower))
    failed: list[Alignment] = []
    with progress.bar("Looking for a start in the shape of the graphs", len(starts)) as advance:
        for start in starts:
            alignment = grower.grow(start(rejected), rejected)
            times_decoy = _times_decoy(alignment, grower, [start, standard], rejected, failed)
            advance(1)
            if times_decoy is None:
                failed.append(alignment)
                continue
            found, against = grower.verdicts(alignment)
            if against <= found:
                return FoundStart(alignment.clear_pairs, times_decoy, 0)
            overruled = FoundStart(alignment.clear_pairs, times_decoy, against)
    return overruled


def _starts(task: Task, shapes: tuple[Shape, Shape], grower: Grower) -> Iterator[Start]:
    """The cheapest first. Directions, types and weights may mean different things, so they are also left out."""
    detailed = with_details((task.a, task.b), shapes)
    views = [detailed, shapes] if detailed else [shapes]
    connected = min(shape.connected for shape in shapes)
    edges = sum(shape.adjacency.nnz for shape in shapes) / 2
    largest = min(connected, max(round(np.cbrt(STRUCTURE.core_work * edges)), STRUCTURE.core_sizes[0]))
    first, *larger = sorted({min(size, largest) for size in STRUCTURE.core_sizes})
    yield from (partial(match_cores, view, task.seeds, size=first) for view in views)
    yield from (partial(match_signatures, view) for view in views)
    if len(task.seeds):
        yield lambda _: grower.known
    yield from (partial(match_cores, view, task.seeds, size=size) for size, view in product(larger[:1], views))
    if connected <= STRUCTURE.core_sizes[1]:
        yield from (partial(match_cores, shapes, task.seeds, size=round(s * largest)) for s in STRUCTURE.small_shares)
    if larger:
        # It costs more than all the others together, so it runs only once.
        yield partial(_reheated, grower, partial(match_cores, shapes, task.seeds, size=larger[-1]))


def _reheated(grower: Grower, start: Start, barred: sp.csr_array) -> sp.csr_array:
    """Grow cautiously and boldly in turn, for as long as that gains. In dense graphs it melts what agrees by chance."""
    beliefs, strength = start(barred), 0.0
    for _ in range(STRUCTURE.most_reheatings):
        melted = grower.grow(beliefs, barred, STRUCTURE.cautious_weight)
        grown = grower.grow(melted.beliefs, barred)
        if grown.strength <= STRUCTURE.least_gain * strength:
            break
        beliefs, strength = grown.beliefs, grown.strength
    return beliefs


def _times_decoy(
    alignment: Alignment, grower: Grower, starts: list[Start], rejected: sp.csr_array, failed: list[Alignment]
) -> float | None:
    """None as soon as one decoy comes close."""
    if len(alignment.clear_pairs) + len(grower.seeds) < SETTINGS.fewest_seeds:
        return None
    strongest = 0.0
    for strength in chain(map(alignment.strength_against, failed), _decoys(alignment, grower, starts, rejected)):
        strongest = max(strongest, strength)
        luck = STRUCTURE.decoy_spread * np.sqrt(strongest) + STRUCTURE.beyond_decoy
        if alignment.strength < STRUCTURE.times_decoy * strongest + luck:
            return None
    return alignment.strength / max(strongest, STRUCTURE.beyond_decoy)


def _decoys(alignment: Alignment, grower: Grower, starts: list[Start], rejected: sp.csr_array) -> Iterator[float]:
    """Their strengths. The first costs least: it grows from each account's second choice."""
    barred = rejected.maximum(as_matrix(alignment.pairs, grower.sizes))
    # An alignment that was cut short has left true pairs unbarred, which its decoy must not move on to.
    among = alignment.pairs if alignment.is_cut_short else None
    for start in (lambda _: alignment.beliefs, *starts):
        yield grower.grow(start(barred), barred, among=among).strength
