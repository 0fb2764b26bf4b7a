"""What is believed, at one step, about who is who."""

from copy import copy
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from linkctl.pipeline import kernels
from linkctl.pipeline.evidence.edge_kinds import learn_edge_kinds
from linkctl.pipeline.evidence.graph import PreparedGraph, as_sparse, is_large
from linkctl.pipeline.kernels import Sparse
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import in_parallel


class Beliefs:
    """`matrix` has a's accounts by b's: 1 for a known pair, else a probability. Side 0 is a, and side 1 is b."""

    def __init__(
        self, graphs: tuple[PreparedGraph, PreparedGraph], matrix: sp.csr_array, rng: np.random.Generator
    ) -> None:
        self.graphs, self.matrix = graphs, matrix
        # By side and account: the chance that its partner has been found.
        self.mass = [np.minimum(matrix.sum(axis=axis), 1).astype(np.float32) for axis in (1, 0)]
        # By side, channel and account: what the account's matched neighbours would add up to against a perfect copy.
        self.seen = in_parallel(self._seen, (0, 1))
        self.kinds = learn_edge_kinds(*graphs, matrix)
        # By side and account: how many of its matched edges the other network should have.
        self.expected = in_parallel(self._expected, (0, 1))
        # Random bits for each account of b. Twins share theirs, so that they tie.
        width = SETTINGS.code_width // (2 if is_large(graphs) else 1)
        self.codes = rng.integers(256, size=(graphs[1].size, width // 8), dtype=np.uint8).take(graphs[1].twin, axis=0)

    @cached_property
    def by_side(self) -> tuple[Sparse, Sparse]:
        return as_sparse(self.matrix), as_sparse(self.matrix.T.tocsr())

    @property
    def matched(self) -> np.ndarray:
        return np.stack((self.matrix > SETTINGS.matched_belief).nonzero(), axis=1)

    def within(self, accounts: tuple[np.ndarray, np.ndarray]) -> Beliefs:
        """The same for some accounts, which ascend. What is known of each is still that of the whole networks."""
        part, whole = copy(self), self.matrix
        vars(part).pop("by_side", None)
        part.graphs = self.graphs[0].within(accounts[0]), self.graphs[1].within(accounts[1])
        part.matrix, part.codes = submatrix(whole, accounts), self.codes.take(accounts[1], axis=0)
        part.mass, part.expected = ([each[n][accounts[n]] for n in (0, 1)] for each in (self.mass, self.expected))
        part.seen = [seen.T.take(each, axis=0).T for seen, each in zip(self.seen, accounts, strict=True)]
        return part

    def matched_share(self, side: int, accounts: np.ndarray | slice = slice(None)) -> np.ndarray:
        """How much of each account's neighbourhood is matched."""
        unseen = SETTINGS.unseen_neighbours
        return (self.seen[side][0][accounts] - unseen) / (self.graphs[side].capacity[accounts] + unseen)

    def _seen(self, side: int) -> np.ndarray:
        graph = self.graphs[side]
        seen = np.full((graph.size, len(graph.channel_names)), SETTINGS.unseen_neighbours, np.float32)
        kernels.seen_sums(graph.edges, graph.modesty, self.mass[side], seen)
        return seen.T

    def _expected(self, side: int) -> np.ndarray:
        graph, edges = self.graphs[side], self.graphs[side].edges
        if self.kinds.agreement.size == 1:
            return self.seen[side][graph.channel_names.index("count")]
        kept = self.kinds.kept[side].astype(np.float32)[edges.kind]
        return sp.csr_array((kept, edges.neighbour, edges.start), (graph.size,) * 2) @ self.mass[side] + np.float32(
            SETTINGS.unseen_neighbours
        )


def submatrix(matrix: sp.csr_array, accounts: tuple[np.ndarray, np.ndarray]) -> sp.csr_array:
    start, column, entries = kernels.submatrix(matrix.indptr, matrix.indices, *accounts, matrix.shape[1])
    shape = len(accounts[0]), len(accounts[1])
    return sp.csr_array((matrix.data.take(entries), column.astype(np.int32), start.astype(np.int32)), shape)
