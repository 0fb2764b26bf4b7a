"""The model as published: free vectors for every account, binary cross-entropy, and the score of equation 14."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy, binary_cross_entropy_with_logits, normalize

from linkctl.model.network import Network
from linkctl.model.progress import Progress
from linkctl.pipeline.methods.ifn_uil.graph import TensorGraph
from linkctl.pipeline.methods.ifn_uil.people import People
from linkctl.pipeline.methods.ifn_uil.training import BATCH, Batch, Schedule, TrainingSet, fit, shuffled

WIDTH = 384
STAGE_1 = Schedule("Stage 1: vectors", rate=0.001, checks=10, steps=5)
STAGE_2 = Schedule("Stage 2: head", rate=0.0003, checks=10, steps=5)
LEAST_RANK_GAIN = 3  # over guessing, as a factor of the mean reciprocal rank


class Side(nn.Module):
    """One network's location vectors, importance vectors and head."""

    def __init__(self, network: Network, person: Tensor) -> None:
        super().__init__()
        self.graph, self.person = TensorGraph(network), person
        start = _spread_codes(self.graph, person)
        self.location = nn.Parameter(start)
        self.importance = nn.Parameter(start.sqrt())  # the score squares it again
        self.head = nn.Linear(WIDTH, WIDTH, device="cpu").to(start.device)
        nn.init.eye_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def structure_loss(self) -> Tensor:
        """Equations 4 to 7 and 9: an account's location fits its own neighbours' and not another account's."""
        graph = self.graph
        accounts = shuffled(torch.arange(graph.size))[:BATCH]
        edges = torch.isin(graph.account, accounts).nonzero()[:, 0]
        account, neighbour = graph.account[edges], graph.neighbour[edges]
        support = (self.importance.index_select(0, account) * self.importance.index_select(0, neighbour)).sum(1)
        attention = graph.attention(torch.zeros(len(graph.account)).index_copy(0, edges, support))[edges]
        around = torch.zeros_like(self.location).index_add(
            0, account, attention[:, None] * self.location.index_select(0, neighbour)
        )
        return _binary_loss(self.location[accounts] @ around[accounts].T, binary_cross_entropy_with_logits)

    def squares(self, importance: Tensor) -> Tensor:
        """Equations 12 and 13, squared: equation 14 is then the tanh of an inner product."""
        return self.head(importance).tanh().square()

    def vectors(self, person: Tensor) -> Tensor:
        """The head's output when the start is spread from these anchors, with all that training has added to it."""
        first, start = (_spread_codes(self.graph, anchors).sqrt() for anchors in (self.person, person))
        return self.squares(self.importance - first + start) * start.any(1, keepdim=True)


class PublishedModel(nn.Module):
    def __init__(self, people: People) -> None:
        super().__init__()
        self.side = {network: Side(network, torch.tensor(person)) for network, person in people.items()}
        self.sides = nn.ModuleList(self.side.values())

    def fit(self, sets: list[TrainingSet], stages: int, progress: Progress) -> None:
        def representation_loss() -> Tensor:
            losses = [side.structure_loss() for side in self.side.values()] + list(map(self._seed_loss, sets))
            return torch.stack(losses).sum()

        def head_loss() -> Tensor:
            scores = [self._scores(training, training.batch()).tanh() for training in sets]
            return torch.stack([_binary_loss(each, binary_cross_entropy) for each in scores]).sum()

        def held_out() -> Tensor:
            return -torch.stack([self._held_out_mrr(training) for training in sets]).mean()

        for loss, schedule in [(representation_loss, STAGE_1), (head_loss, STAGE_2)][:stages]:
            before, after = fit(self, loss, held_out, schedule, progress)
            progress.say(f"{schedule.title}: the MRR of held-out seeds went from {-before:.3f} to {-after:.3f}.")

    @torch.no_grad()
    def beats_guessing(self, training: TrainingSet) -> bool:
        guessing = (1 / torch.arange(1, len(training.held_out.accounts[1]) + 1)).mean()
        return bool(self._held_out_mrr(training) > LEAST_RANK_GAIN * guessing)

    @torch.no_grad()
    def vectors(self, networks: tuple[Network, Network], anchors: Tensor) -> list[Tensor]:
        a, b = (self.side[network] for network in networks)
        new = anchors[(a.person[anchors[:, 0]] < 0) | (a.person[anchors[:, 0]] != b.person[anchors[:, 1]])]
        people = torch.cat([a.person, b.person]).max() + 1 + torch.arange(len(new))
        return [side.vectors(side.person.index_copy(0, own, people)) for side, own in zip((a, b), new.T, strict=True)]

    def _seed_loss(self, training: TrainingSet) -> Tensor:
        """Equations 8 and 10."""
        batch = training.batch()
        a, b = (
            self.side[network].location[own] for network, own in zip(training.networks, batch.accounts, strict=True)
        )
        return _binary_loss(a[: batch.size] @ b.T, binary_cross_entropy_with_logits)

    def _scores(self, training: TrainingSet, batch: Batch) -> Tensor:
        sides = (self.side[network] for network in training.networks)
        a, b = (side.squares(side.importance[own].detach()) for side, own in zip(sides, batch.accounts, strict=True))
        return a[: batch.size] @ b.T

    def _held_out_mrr(self, training: TrainingSet) -> Tensor:
        scores = self._scores(training, training.held_out)
        return (1 / (scores >= scores.diagonal()[:, None]).sum(1)).mean()


def _spread_codes(graph: TensorGraph, person: Tensor) -> Tensor:
    """The start, which the paper leaves open. It is never negative, because the score discards signs."""
    codes = ((person[:, None] % WIDTH == torch.arange(WIDTH)) & (person[:, None] >= 0)).float()
    weight = (graph.degree[graph.account] * graph.degree[graph.neighbour]).rsqrt()
    reached, total = codes, torch.zeros_like(codes)
    for _ in range(3):
        reached = graph.aggregate(weight, reached)
        total += reached
    return normalize((total * (1 - codes)).sqrt(), dim=1)


def _binary_loss(scores: Tensor, loss: Callable[..., Tensor]) -> Tensor:
    """Row n's true partner is column n. The true pairs together weigh as much as all the false ones."""
    truth = torch.eye(*scores.shape)
    return loss(scores, truth, weight=1 + truth * (scores.shape[1] - 2))
