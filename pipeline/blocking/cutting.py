"""Cut a large network into parts of about one size, each made of whole Louvain communities."""

from dataclasses import dataclass

import numba
import numpy as np
import scipy.sparse as sp

from linkctl.model.network import Network
from linkctl.pipeline.evidence.graph import around
from linkctl.pipeline.settings import SETTINGS

# Drawing a part passes once over all accounts, so past this number parts grow instead.
MOST_PARTS = 256
SLACK = 1.1  # a part may be this much above the mean size
MERGING_ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Cut:
    """Part n owns a's accounts from `bounds[n]` up to `bounds[n + 1]`, and so all their pairs."""

    bounds: np.ndarray
    b_community: np.ndarray  # per account of b

    def __len__(self) -> int:
        return len(self.bounds) - 1


def most_parts(network: Network) -> int:
    return int(np.clip(round(network.size / SETTINGS.part_accounts), 1, MOST_PARTS))


def cut_into_parts(network: Network, levels: np.ndarray, count: int) -> np.ndarray:
    """Each account's part. A network with weak communities gets fewer than `count`, or one, to spare the borders."""
    adjacency = network.adjacency()
    while count > 1:
        part = _packed(adjacency, levels, count)
        if reach(adjacency, part) <= min(SETTINGS.most_reach, 0.75 * count):
            return part
        count //= 2
    return np.zeros(network.size, np.int32)


def reach(adjacency: sp.csr_array, part: np.ndarray) -> float:
    """In how many parts an account lies on average, if each holds all within two hops of its own."""
    edges = adjacency.indptr.astype(np.uint32), adjacency.indices.astype(np.uint32)
    rings = (np.flatnonzero(around(*edges, np.flatnonzero(part == each))) for each in range(part.max() + 1))
    return sum(np.count_nonzero(around(*edges, ring)) for ring in rings) / len(part)


def _packed(adjacency: sp.csr_array, levels: np.ndarray, count: int) -> np.ndarray:
    """Merge the communities that are most closely tied while they fit in a part, then deal out what has formed."""
    most = SLACK * adjacency.shape[0] / count
    group = _small_communities(levels, most)
    edges, size = adjacency.tocoo(), np.bincount(group)
    source, target = group[edges.row], group[edges.col]
    source, target = source[source < target], target[source < target]
    ties = np.ones(len(source))
    for _ in range(MERGING_ROUNDS):
        between = sp.csr_array((ties, (source, target)), (len(size),) * 2).tocoo()
        source, target, ties = between.row, between.col, between.data
        order = np.argsort(-ties / (size[source] * size[target]), kind="stable")
        merged = np.unique(_paired_off(source[order], target[order], size, most), return_inverse=True)[1]
        group, size, ends = (
            merged[group],
            np.bincount(merged, size).astype(np.int64),
            merged[np.stack([source, target])],
        )
        (source, target), ties = np.sort(ends[:, ends[0] != ends[1]], axis=0), ties[ends[0] != ends[1]]
    return np.unique(_dealt(size, count), return_inverse=True)[1].astype(np.int32)[group]


def _small_communities(levels: np.ndarray, most: float) -> np.ndarray:
    """Each account's coarsest community that fills at most half a part, or else its finest, or else itself alone."""
    accounts = levels.shape[1]
    group = np.arange(accounts)
    for number, level in enumerate(levels):
        first = np.full(level.max() + 1, accounts)
        np.minimum.at(first, level, np.arange(accounts))
        group = np.where(np.bincount(level)[level] <= (most / 2 if number else most), first[level], group)
    return (np.cumsum(np.bincount(group) > 0, dtype=np.int32) - 1)[group]


@numba.njit(cache=True, nogil=True)
def _paired_off(source: np.ndarray, target: np.ndarray, size: np.ndarray, most: float) -> np.ndarray:
    """Follow the ties in their order. A group may take in several smaller ones, but is then not taken in itself."""
    into, size, has_grown = np.arange(len(size)), size.copy(), np.zeros(len(size), np.bool_)
    for tie in range(len(source)):
        large, small = source[tie], target[tie]
        if size[large] < size[small]:
            large, small = small, large
        is_open = into[large] == large and into[small] == small and not has_grown[small]
        if is_open and size[large] + size[small] <= most and not (has_grown[large] and 4 * size[small] > size[large]):
            into[small], has_grown[large] = large, True
            size[large] += size[small]
    return into


@numba.njit(cache=True, nogil=True)
def _dealt(size: np.ndarray, count: int) -> np.ndarray:
    """The largest group first, each to the part that is then the smallest."""
    load, part = np.zeros(count, np.int64), np.empty(len(size), np.int32)
    for group in np.argsort(-size, kind="mergesort"):
        part[group] = load.argmin()
        load[part[group]] += size[group]
    return part
