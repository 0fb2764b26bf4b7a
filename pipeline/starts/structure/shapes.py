"""What the search knows about each graph: its edges, how much each tells, and its accounts' traits."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import ndtri
from scipy.stats import rankdata

from linkctl.model.network import Network
from linkctl.pipeline.kernels import triangles


@dataclass(frozen=True, eq=False)
class Shape:
    adjacency: sp.csr_array
    telling: sp.csr_array  # per edge: the root of what it counts for when the other graph has it too
    closed: np.ndarray  # per edge: how many triangles it is in
    degree: np.ndarray
    traits: np.ndarray  # a row for each account
    details: list[sp.csr_array] = field(default_factory=list)  # per edge: its direction, type or weight, as a number

    @property
    def size(self) -> int:
        return len(self.degree)

    @property
    def connected(self) -> int:
        """How many accounts have an edge."""
        return int(np.count_nonzero(self.degree))

    def best_connected(self, count: int) -> np.ndarray:
        """Traits break ties, so that a copy of the graph gives the same accounts whatever their ids."""
        return np.lexsort(-self.traits.T[::-1].round(6))[: min(count, self.connected)]

    def ranked_traits(self, accounts: np.ndarray) -> np.ndarray:
        """As normal scores among these accounts, which compare between a dense graph and a sparse one."""
        return ndtri(rankdata(self.traits[accounts].round(6), axis=0) / (len(accounts) + 1))


def plain_shape(network: Network) -> Shape:
    adjacency = network.adjacency().sorted_indices()
    degree = np.diff(adjacency.indptr).astype(np.float64)
    owner = np.repeat(np.arange(network.size), np.diff(adjacency.indptr))
    closed = triangles(
        adjacency.indptr.astype(np.uint32), adjacency.indices.astype(np.uint32), np.ones_like(degree, "f")
    )
    # An edge is no surprise between hubs, or between accounts with many neighbours in common.
    surprise = np.log1p(adjacency.nnz / (degree[owner] * degree[adjacency.indices])) / np.sqrt(1 + closed)
    telling = sp.csr_array((np.sqrt(surprise, dtype=np.float32), adjacency.indices, adjacency.indptr), adjacency.shape)
    clustering = np.bincount(owner, closed, network.size) / np.maximum(degree * (degree - 1), 1)
    around = adjacency @ np.log(np.maximum(degree, 1)) / np.maximum(degree, 1)
    further = adjacency @ around / np.maximum(degree, 1)
    return Shape(adjacency, telling, closed, degree, np.c_[degree, clustering, around, further])


def with_details(networks: tuple[Network, Network], shapes: tuple[Shape, Shape]) -> tuple[Shape, Shape] | None:
    """The shapes with the directions, types and weights that both networks have. None if they have none."""
    a, b = (_details(network) for network in networks)
    if not (shared := [name for name in a if name in b]):
        return None

    def detailed(shape: Shape, details: list[sp.csr_array]) -> Shape:
        means = [detail.sum(axis=1) / np.maximum(shape.degree, 1) for detail in details]
        return replace(shape, traits=np.column_stack([shape.traits, *means]), details=details)

    return detailed(shapes[0], [a[name] for name in shared]), detailed(shapes[1], [b[name] for name in shared])


def _details(network: Network) -> dict[str, sp.csr_array]:
    """Types and weights count by rank, because two networks rarely share their names or their unit."""

    def arcs(values: np.ndarray) -> sp.csr_array:
        return sp.csr_array((values, (network.source, network.target)), (network.size,) * 2)

    def both_ways(values: np.ndarray) -> sp.csr_array:
        ranks = arcs(pd.Series(values).rank(pct=True).fillna(0.5).to_numpy() - 0.5)
        return ranks + ranks.T

    details = {}
    forward = arcs(np.ones(len(network.source))).sign()
    # An edge list that always names the smaller id first has no direction.
    if not network.undirected and (network.source > network.target).any() and (forward != forward.T).nnz:
        details["direction"] = forward - forward.T
        if (mutual := forward * forward.T).nnz:
            details["mutual"] = mutual
    if network.type is not None and len(network.type.categories) > 1:
        codes = network.type.codes.astype(np.int64) + 1
        details["type"] = both_ways(np.bincount(codes)[codes])
    if network.weight is not None and np.nanmin(network.weight) < np.nanmax(network.weight):
        details["weight"] = both_ways(network.weight)
    return details
