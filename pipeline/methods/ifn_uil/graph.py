"""A network as tensors, with the operations that attention needs."""

import warnings
from threading import Lock
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, pad

from linkctl.model.network import Network

KINDS = 3  # of neighbour: followed, follower, both
TRAITS = KINDS + 2
_WARNING_FILTERS = Lock()  # all threads share them


class TensorGraph:
    """Each edge stands in both directions, sorted by `account` and then `neighbour`."""

    def __init__(self, network: Network) -> None:
        self.size = network.size
        follows = sp.csr_array((np.ones(len(network.source), bool), (network.source, network.target)), (self.size,) * 2)
        follows = (follows + follows.T if network.undirected else follows).astype(np.int8)
        kinds = (follows + 2 * follows.T).tocsr().sorted_indices()
        self.starts, self.neighbour, self.kind = (
            torch.tensor(part, dtype=torch.long) for part in (kinds.indptr, kinds.indices, kinds.data - 1)
        )
        self.degree = self.starts.diff()
        self.account = torch.repeat_interleave(self.degree)
        self.reverse = self.neighbour.argsort(stable=True)  # each edge's place in the other direction
        self.traits = self._traits()
        self.everyone = torch.ones(self.size, dtype=torch.bool)
        self.whole = _Block(self, self.everyone, self.everyone)

    def _traits(self) -> Tensor:
        """Standardised: degree, the share of each kind of neighbour, and the neighbours' mean degree."""
        log_degree = self.degree.log1p()
        counts = torch.bincount(self.account * KINDS + self.kind, minlength=self.size * KINDS).view(-1, KINDS)
        shares = (counts + 1) / (self.degree[:, None] + KINDS)
        around = self.total(log_degree[self.neighbour]) / self.degree.clamp(min=1)
        traits = torch.column_stack([log_degree, shares.log(), around])
        return (traits - traits.mean(0)) / (traits.std(0, correction=0) + 0.1)

    def total(self, per_edge: Tensor) -> Tensor:
        return torch.zeros(self.size).index_add(0, self.account, per_edge)

    def attention(self, support: Tensor) -> Tensor:
        """The softmax of each edge's support among its account's edges."""
        largest = torch.zeros(self.size).scatter_reduce(0, self.account, support.detach(), "amax", include_self=False)
        weight = (support - largest.index_select(0, self.account)).exp()
        return weight / self.total(weight).index_select(0, self.account)

    def products(self, own: Tensor, theirs: Tensor) -> Tensor:
        """For each edge, the inner product of its account's vector and its neighbour's."""
        return _Products.apply(self, own, theirs)

    def edges_between(self, accounts: Tensor, neighbours: Tensor) -> Tensor:
        """The edges from the accounts in one mask to those in the other."""
        return (accounts.index_select(0, self.account) & neighbours.index_select(0, self.neighbour)).nonzero()[:, 0]

    def with_neighbours(self, chosen: Tensor) -> Tensor:
        """A mask of the accounts in this mask, and of their neighbours."""
        return chosen.index_fill(0, self.neighbour.masked_select(chosen.index_select(0, self.account)), True)

    def aggregate(
        self, weight: Tensor, vectors: Tensor, wanted: Tensor | None = None, given: Tensor | None = None
    ) -> Tensor:
        """For each `wanted` account, the weighted sum of its neighbours' vectors, which must be among the `given`.

        Both are masks, by default of everyone. `vectors` has a row for each given account, and `weight` is per edge.
        """
        return _Aggregate.apply(
            self, weight, vectors, *(self.everyone if mask is None else mask for mask in (wanted, given))
        )


def places(mask: Tensor) -> Tensor:
    """Each account's row in a table of only those in the mask."""
    return mask.cumsum(0) - 1


class _Block:
    """The edges from some accounts to some others, as a sparse matrix with only their rows and columns."""

    def __init__(self, graph: TensorGraph, rows: Tensor, columns: Tensor) -> None:
        self.edges = graph.edges_between(rows, columns)
        self.column = places(columns).index_select(0, graph.neighbour.index_select(0, self.edges))
        lengths = torch.bincount(graph.account.index_select(0, self.edges), minlength=graph.size)[rows]
        self.starts = pad(lengths.cumsum(0), (1, 0))

    def times(self, weight: Tensor, vectors: Tensor) -> Tensor:
        return embedding_bag(
            self.column, vectors.detach(), self.starts[:-1], mode="sum", per_sample_weights=weight.detach()
        )

    def products(self, left: Tensor, right: Tensor) -> Tensor:
        """For each edge, the inner product of its row's vector and its column's."""
        with _WARNING_FILTERS, warnings.catch_warnings(action="ignore", category=UserWarning):  # they are "in beta"
            pattern = torch.sparse_csr_tensor(
                self.starts, self.column, left.new_zeros(len(self.edges)), (len(left), len(right)), device=left.device
            )
        return torch.sparse.sampled_addmm(pattern, left, right.T, beta=0).values()


class _Products(torch.autograd.Function):
    """Torch would hold several vectors for each edge."""

    @staticmethod
    def forward(ctx: Any, graph: TensorGraph, own: Tensor, theirs: Tensor) -> Tensor:
        ctx.graph = graph
        ctx.save_for_backward(own, theirs)
        return graph.whole.products(own, theirs)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor]:
        graph, (own, theirs), gradient = ctx.graph, ctx.saved_tensors, gradient.contiguous()
        return (
            None,
            graph.whole.times(gradient, theirs),
            graph.whole.times(gradient.index_select(0, graph.reverse), own),
        )


class _Aggregate(torch.autograd.Function):
    """Torch's own gradients for this product sort the edges at every step, or hold a vector for each edge."""

    @staticmethod
    def forward(ctx: Any, graph: TensorGraph, weight: Tensor, vectors: Tensor, wanted: Tensor, given: Tensor) -> Tensor:
        ctx.graph, ctx.block = graph, _Block(graph, wanted, given)
        ctx.save_for_backward(weight, vectors, wanted, given)
        return ctx.block.times(weight.index_select(0, ctx.block.edges), vectors)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor, None, None]:
        (weight, vectors, wanted, given), gradient = ctx.saved_tensors, gradient.contiguous()
        per_edge = torch.zeros_like(weight).index_copy_(0, ctx.block.edges, ctx.block.products(gradient, vectors))
        back = _Block(ctx.graph, given, wanted)
        return None, per_edge, back.times(weight[ctx.graph.reverse[back.edges]], gradient), None, None
