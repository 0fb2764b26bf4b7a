"""What the learned similarity works out once about each network."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.matching import Task
from linkctl.model.network import Network
from linkctl.pipeline import kernels
from linkctl.pipeline.decision.assignment import pair_keys
from linkctl.pipeline.kernels import IN, MUTUAL, OUT, Edges, Sparse, triangles
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import apart

# Rarer kinds of edge share one code, which bounds the table of how two networks' kinds correspond.
MOST_KINDS = 1500


@dataclass(frozen=True, eq=False)
class PreparedGraph:
    """It is kept small. What takes most room is worked out when asked for, which on a large network only parts do."""

    edges: Edges
    channel_names: list[str]
    modesty: np.ndarray  # per account: how much it says as a neighbour
    returns: np.ndarray  # how much of an account's own code comes back to it in two hops, and in three
    twin: np.ndarray  # per account: the first account with exactly the same neighbours
    capacity: np.ndarray  # per account: its first channel's sum if all its neighbours were matched
    traits: dict[str, np.ndarray]  # per account, centred so that the two networks compare

    @property
    def size(self) -> int:
        return len(self.degree)

    @property
    def degree(self) -> np.ndarray:
        return self.edges.degree

    @property
    def owner(self) -> np.ndarray:
        """Per slot: the account whose entry it is."""
        return _owners(self.edges.start)

    @property
    def smoothing(self) -> Sparse:
        return _smoothing(self.edges)

    def channels(self) -> np.ndarray:
        """Per slot: how much this neighbour counts, under each weighting."""
        channels = np.empty((len(self.edges.neighbour), len(self.channel_names)), np.float32)
        kernels.fill_channels(self.edges, self.modesty, 0, self.size, channels)
        return channels

    def around(self, accounts: np.ndarray) -> np.ndarray:
        """Which accounts are among these, or next to one."""
        return around(self.edges.start, self.edges.neighbour, accounts)

    def within(self, accounts: np.ndarray) -> PreparedGraph:
        """These accounts, which ascend, and the edges between them. All their numbers stay the whole network's."""
        whole = self.edges
        start, neighbour, slots = kernels.submatrix(whole.start, whole.neighbour, accounts, accounts, self.size)
        slots = slots.astype(np.intp)
        by_slot = (each.take(slots) if len(each) else each for each in whole[3:])
        return PreparedGraph(
            Edges(start, neighbour, whole.degree.take(accounts), *by_slot),
            self.channel_names,
            self.modesty.take(accounts),
            self.returns.take(accounts, axis=1),
            self.twin.take(accounts),
            self.capacity.take(accounts),
            {name: values.take(accounts) for name, values in self.traits.items()},
        )


def around(start: np.ndarray, neighbour: np.ndarray, accounts: np.ndarray) -> np.ndarray:
    reached = np.zeros(len(start) - 1, bool)
    reached[accounts] = True
    kernels.mark_neighbours(start, neighbour, accounts.astype(np.intp), reached)
    return reached


def is_large(graphs: Iterable[PreparedGraph | Network]) -> bool:
    """Whether memory matters enough to give up a little accuracy and some sharing of work."""
    return sum(graph.size for graph in graphs) > SETTINGS.large_accounts


def as_sparse(matrix: sp.csr_array) -> Sparse:
    return Sparse(
        matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data.astype(np.float32, copy=False)
    )


def edges_only(network: Network) -> Network:
    """All that a worker needs for work on a network's shape."""
    return replace(network, ids=pd.RangeIndex(network.size), profiles=pd.DataFrame(), things=None)


def prepare_graphs(task: Task) -> tuple[PreparedGraph, PreparedGraph]:
    directed = direction_matters(task)
    weighted = task.a.weight is not None and task.b.weight is not None
    a, b = apart(lambda network: _prepare(network, directed, weighted), map(edges_only, (task.a, task.b)))
    return a, b


def direction_matters(task: Task) -> bool:
    """False for edges that only look directed, because each was listed once in no particular order, or twice."""
    if task.a.undirected or task.b.undirected or not (len(task.a.source) and len(task.b.source)):
        return False
    if task.a.type is not None and task.b.type is not None:
        return True
    (a_mutual, a), (b_mutual, b) = apart(
        _among_seeds, zip(map(edges_only, (task.a, task.b)), task.seeds.T, strict=True)
    )
    if 0.01 < a_mutual < 0.99 and 0.01 < b_mutual < 0.99:
        return True
    same, opposite = ((a == OUT).multiply(b == other).sum() for other in (OUT, IN))
    return bool(abs(same - opposite) > 3 * np.sqrt(same + opposite))


def _among_seeds(job: tuple[Network, np.ndarray]) -> tuple[float, sp.csr_array]:
    """The share of a network's edges that are mutual, and the directions of those between its seeds."""
    network, seeds = job
    directions = direction_matrix(network)
    return float((directions.data == MUTUAL).mean()), directions[seeds][:, seeds].sorted_indices()


def direction_matrix(network: Network) -> sp.csr_array:
    arcs = sp.csr_array((np.ones(len(network.source), bool), (network.source, network.target)), (network.size,) * 2)
    return (OUT * arcs.astype(np.int8) + IN * arcs.T.astype(np.int8)).tocsr().sorted_indices()


def _prepare(network: Network, directed: bool, weighted: bool) -> PreparedGraph:
    directions = direction_matrix(network)
    start, neighbour = directions.indptr.astype(np.uint32), directions.indices.astype(np.uint32)
    direction, twin = directions.data, _twins(directions)
    del directions
    degree, owner = np.diff(start).astype(np.float32), _owners(start)
    closed, modesty = triangles(start, neighbour, np.ones_like(degree)), np.log(2 + degree) ** -0.5
    heaviness = _heaviness(network, owner, neighbour) if weighted else np.zeros(0, np.float32)
    if directed or network.type is not None:
        kind = _kinds(network, owner, neighbour, direction, directed)
        same_kind = pd.factorize(pair_keys(neighbour, kind))[0]
        fan = np.bincount(same_kind)[same_kind].astype(np.float32)
    else:
        kind, fan = np.zeros(len(neighbour), np.int16), degree[neighbour]
    edges = Edges(
        start, neighbour, degree, closed, direction if directed else direction[:0].copy(), heaviness, kind, fan
    )

    def total(values: np.ndarray) -> np.ndarray:
        sums = np.zeros(network.size, np.float32)
        sums[degree > 0] = np.add.reduceat(values, start[:-1][degree > 0], dtype=np.float32)
        return sums

    traits = {
        "degree": np.log1p(degree),
        "clustering": total(closed) / (degree * (degree - 1) + 1),
        "neighbour degree": total(np.log(degree[neighbour])) / np.maximum(degree, 1),
    }
    if directed:
        traits["follows"] = np.log1p(total(direction & OUT > 0))
        traits["followers"] = np.log1p(total(direction & IN > 0))
    round_trips = _smoothing(edges).value ** 2
    returns = np.stack([total(round_trips), total(round_trips * triangles(start, neighbour, 1 / (1 + degree)))])
    centred = {name: values - values.mean() for name, values in traits.items()}
    names = [*kernels.CHANNELS, *kernels.DIRECTED_CHANNELS * directed, *kernels.WEIGHTED_CHANNELS * weighted]
    return PreparedGraph(edges, names, modesty, returns, twin, total((modesty**2)[neighbour]), centred)


def _owners(start: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(start) - 1, dtype=np.int32), np.diff(start))


def _smoothing(edges: Edges) -> Sparse:
    rarity = (1 + edges.degree) ** -0.5
    return Sparse(edges.start, edges.neighbour, rarity.take(edges.neighbour) * rarity.repeat(np.diff(edges.start)))


def _twins(directions: sp.csr_array) -> np.ndarray:
    """Twins may be each other's neighbours or not. Their neighbours are compared by a sum of random numbers."""
    marks = np.random.default_rng(0).integers(2**63, size=directions.shape[0], dtype=np.uint64)
    beside = (directions > 0).astype(np.uint64) @ marks

    def first_equal(sums: np.ndarray) -> np.ndarray:
        group = pd.factorize(sums)[0]  # numbered by first appearance
        return np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))[group]

    return np.minimum(first_equal(beside), first_equal(beside + marks)).astype(np.int32)


def _slots(network: Network, owner: np.ndarray, neighbour: np.ndarray) -> np.ndarray:
    """Each edge's slot at its source, then each edge's slot at its target."""
    ends = [pair_keys(network.source, network.target), pair_keys(network.target, network.source)]
    return np.searchsorted(pair_keys(owner, neighbour), np.concatenate(ends))


def _heaviness(network: Network, owner: np.ndarray, neighbour: np.ndarray) -> np.ndarray:
    """Each slot's weight as a rank from 0 to 1, because two networks rarely weigh in the same unit."""
    rank = pd.Series(network.weight).rank(pct=True).fillna(0.5).to_numpy(np.float32)
    heaviness = np.zeros(len(owner), np.float32)
    np.maximum.at(heaviness, _slots(network, owner, neighbour), np.tile(rank, 2))
    return heaviness


def _kinds(
    network: Network, owner: np.ndarray, neighbour: np.ndarray, direction: np.ndarray, directed: bool
) -> np.ndarray:
    """A code for each slot's type and direction. Of several edges between two accounts, the commonest type stands."""
    kind = direction.astype(np.int64)
    if network.type is not None:
        codes = network.type.codes.astype(np.int64) + 1
        commonness = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes]
        kind = np.full(len(owner), np.iinfo(np.int64).max)
        np.minimum.at(
            kind, _slots(network, owner, neighbour), np.concatenate([2 * commonness, 2 * commonness + directed])
        )
    return np.minimum(np.unique(kind, return_inverse=True)[1], MOST_KINDS).astype(np.int16)
