"""One network's half of the model. No parameter belongs to an account, so what the seeds teach holds for all."""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from linkctl.pipeline.methods.ifn_uil.graph import KINDS, TRAITS, TensorGraph, places
from linkctl.pipeline.threads import blocks_of

IMPORTANCE, HIDDEN, PROFILE = 8, 8, 4  # widths: of an importance vector, and of the head's layer and output
START_MIX = ((0.0, -3.0, -4.0), (-2.0, 0.0, 0.0))  # log weights of hops 1 to 3 in a near and a far view
VIEWS, HOPS = len(START_MIX), len(START_MIX[0])
STANDING = 5  # how many numbers the head sees of an account
BLOCK_CELLS = 2**19  # accounts times width: so many stay in the processor's cache
HEAD_SCALE = 0.3  # of the head's outputs, so that its first steps are small


class Located(NamedTuple):
    location: Tensor  # accounts x views x width; of unit length, or zero where no anchor is in reach
    standing: Tensor  # accounts x STANDING: how well connected and how well anchored each is


def _zeroed(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, device="cpu")
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class Encoder(nn.Module):
    """Stage 1. Each anchor has a code, and an account's location is the attention-weighted sum of the codes around it.

    Untrained, attention is even and an anchor counts for one over the root of its degree.
    """

    def __init__(self, graph: TensorGraph, is_seed: Tensor) -> None:
        super().__init__()
        self.graph = graph
        # Seeds that are all hubs say nothing of small accounts, so those count as the smallest seeds.
        self.traits = graph.traits.clamp(*_usual_range(graph.traits, is_seed))
        self.standing_range = _usual_range(self._standing(is_seed), is_seed)
        self.importance = nn.Linear(TRAITS, IMPORTANCE, device="cpu")
        # One attention for reading a neighbour's code, and one for passing locations on.
        self.queries = nn.ModuleList(_zeroed(IMPORTANCE, IMPORTANCE) for _ in range(2))
        self.kind_support = nn.Parameter(torch.zeros(2, KINDS))
        self.anchor_weight = _zeroed(IMPORTANCE, 1)
        self.mix = _zeroed(IMPORTANCE, VIEWS * HOPS)
        self.centring = nn.Parameter(torch.ones(VIEWS, 1))

    def forward(self, anchors: Tensor, width: int, accounts: Tensor) -> Located:
        """Locate `accounts`. The nth anchor's code is axis n, and beyond `width` anchors share axes.

        An anchor's own axis is blanked in its own location. It then looks like a free account, which is what makes
        it an honest case to train or test on.
        """
        graph, width = self.graph, min(width, len(anchors))
        axis = torch.full((graph.size,), -1).index_copy(0, anchors, torch.arange(len(anchors)) % width)
        importance = self.importance(self.traits).tanh()
        hops = self._spread(importance, axis, width, accounts)
        mix = (self.mix(importance[accounts]).view(-1, VIEWS, HOPS) + torch.tensor(START_MIX)).softmax(2)
        blocks = blocks_of(len(accounts), BLOCK_CELLS // max(width, 1))

        def visible(block: slice) -> Tensor:
            return (torch.arange(width) != axis[accounts[block], None])[:, None]

        def mixed(block: slice) -> Tensor:
            reached = torch.stack([codes.index_select(0, rows[block]) for codes, rows in hops], dim=1)
            return _softened((mix[block] @ reached) * visible(block))

        parts = [mixed(block) for block in blocks]
        hops.clear()
        centre = self.centring * sum(part.sum(0) for part in parts) / len(accounts)
        for number, block in enumerate(blocks):
            shown = visible(block) & parts[number].any(2, keepdim=True)
            parts[number] = normalize((parts[number] - centre) * shown, dim=2)
        return Located(torch.cat(parts), self._standing(axis >= 0)[accounts].clamp(*self.standing_range))

    def _spread(self, importance: Tensor, axis: Tensor, width: int, accounts: Tensor) -> list[tuple[Tensor, Tensor]]:
        """For one, two and three hops: how much of each code arrives, and the rows of `accounts` in that table."""
        graph = self.graph
        # A batch needs only its own surroundings, which on a large network are a small part of it.
        needed = [torch.zeros(graph.size, dtype=torch.bool).index_fill_(0, accounts, True)]
        while len(needed) < HOPS:
            needed.insert(0, graph.with_neighbours(needed[0]))
        weight = self.anchor_weight(importance)[:, 0].exp() / graph.degree.clamp(min=1).sqrt()
        reading, passing = (
            graph.attention(graph.products(query(importance), importance) + kinds.index_select(0, graph.kind))
            for query, kinds in zip(self.queries, self.kind_support, strict=True)
        )
        edges = graph.edges_between(needed[0], axis >= 0)
        anchor, rows = graph.neighbour[edges], int(needed[0].sum())
        cells = places(needed[0])[graph.account[edges]] * width + axis[anchor]
        hops = [torch.zeros(rows * width).index_add_(0, cells, reading[edges] * weight[anchor]).view(rows, width)]
        for given, wanted in pairwise(needed):
            hops.append(graph.aggregate(passing, hops[-1], wanted, given))
        return [(codes, places(mask)[accounts]) for codes, mask in zip(hops, needed, strict=True)]

    def _standing(self, is_anchor: Tensor) -> Tensor:
        graph = self.graph
        anchored = graph.total(is_anchor.float().index_select(0, graph.neighbour))
        share = (anchored + 0.5) / (graph.degree + 1)
        return torch.column_stack([self.traits[:, [0, -1]], anchored.log1p(), anchored == 0, share.log() / 2])


def _usual_range(values: Tensor, is_seed: Tensor) -> tuple[Tensor, Tensor]:
    seen = values[is_seed] if is_seed.any() else values
    return seen.quantile(0.02, dim=0), seen.amax(0)


def _softened(mass: Tensor) -> Tensor:
    """Square roots of shares, so that many shared anchors count for more than one heavy one."""
    floor = torch.tensor(0.01 / mass.shape[2])  # keeps the root's slope finite at zero
    return normalize((normalize(mass, p=1, dim=2, eps=1e-9) + floor).sqrt() - floor.sqrt(), dim=2, eps=1e-4)


class Head(nn.Module):
    """Stage 2: one side of the pseudo-Siamese head. It says how far to trust each view of an account's location,
    and gives it a short profile, by which a hub comes to expect a hub as its partner."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(STANDING, HIDDEN, device="cpu")
        self.trust = _zeroed(HIDDEN, VIEWS)
        self.profile = nn.Linear(HIDDEN, PROFILE, bias=False, device="cpu")
        nn.init.normal_(self.profile.weight, std=0.04)  # at zero, a product of two profiles has no gradient

    def forward(self, standing: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.hidden(standing).tanh()
        return (HEAD_SCALE * self.trust(hidden)).exp(), HEAD_SCALE * self.profile(hidden)

    def vectors(self, located: Located) -> Tensor:
        """One vector per account, such that a pair's score is an inner product."""
        trust, profile = self(located.standing)
        location = (located.location * trust[:, :, None]).flatten(1)
        return torch.cat([location, profile * location.any(1, keepdim=True)], dim=1)
