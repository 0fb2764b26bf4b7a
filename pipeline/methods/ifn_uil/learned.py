"""The default model: both stages, trained on the seeds of every pair of networks at once."""

import math
from dataclasses import replace
from itertools import cycle

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from linkctl.model.network import Network
from linkctl.model.progress import Progress
from linkctl.pipeline.methods.device import backward_side_by_side, current_device, side_by_side
from linkctl.pipeline.methods.ifn_uil.graph import TensorGraph
from linkctl.pipeline.methods.ifn_uil.model import Encoder, Head, Located
from linkctl.pipeline.methods.ifn_uil.people import People
from linkctl.pipeline.methods.ifn_uil.training import Batch, Schedule, TrainingSet, fit, shuffled

WIDTH, TRAINING_WIDTH, LEAST_WIDTH = 1024, 384, 128
MOST_CELLS = 2**25  # accounts times width: large networks get narrower locations
START_SHARPNESS = 10.0  # turns similarities into log odds; about what training finds
STAGE_1 = Schedule("Stage 1: attention", rate=0.06, checks=10, steps=4)
STAGE_2 = Schedule("Stage 2: head", rate=0.03, checks=10, steps=10)
CAUTION = 20  # this few seeds barely move the model from its start
HEAD_BATCHES = 6
LEAST_GAIN = 0.25  # in held-out loss, over guessing

# A batch with stage 1 already applied: on each side the standings, and the seeds' similarities to the other side.
Compared = tuple[list[Tensor], list[Tensor]]


class LearnedModel(nn.Module):
    def __init__(self, people: People) -> None:
        super().__init__()
        self.place = {network: place for place, network in enumerate(people)}
        self.encoders, self.heads = nn.ModuleList(), nn.ModuleList()
        for network, person in people.items():
            torch.default_generator.manual_seed(0)  # all start alike, so their order does not matter
            self.encoders.append(Encoder(TensorGraph(network), torch.tensor(person >= 0)))
            self.heads.append(Head())
        self.log_sharpness = nn.Parameter(torch.tensor(math.log(START_SHARPNESS)))
        self.to(current_device())  # the layers were drawn on the CPU

    def fit(self, sets: list[TrainingSet], stages: int, progress: Progress) -> None:
        pull = (CAUTION / sum(len(training.taught) for training in sets)) ** 2
        for train, schedule in [(self._train_attention, STAGE_1), (self._train_head, STAGE_2)][:stages]:
            before, after = train(sets, replace(schedule, pull=pull), progress)
            progress.say(f"{schedule.title}: the loss on held-out seeds went from {before:.2f} to {after:.2f}.")

    @torch.no_grad()
    def beats_guessing(self, training: TrainingSet) -> bool:
        guessing = math.log(min(map(len, training.held_out.accounts)))
        return self._head_loss(training, self._compare(training, [training.held_out])[0]).item() < guessing - LEAST_GAIN

    @torch.no_grad()
    def vectors(self, networks: tuple[Network, Network], anchors: Tensor) -> list[Tensor]:
        located = self._locate(networks, anchors, WIDTH, [torch.arange(network.size) for network in networks])
        scale = (self.log_sharpness / 2).exp()
        return [head.vectors(located.pop(0)).mul_(scale) for head in self._heads(networks)]

    def _heads(self, networks: tuple[Network, Network]) -> list:
        return [self.heads[self.place[network]] for network in networks]

    def _locate(
        self, networks: tuple[Network, Network], anchors: Tensor, width: int, accounts: list[Tensor]
    ) -> list[Located]:
        width = min(width, max(MOST_CELLS // max(network.size for network in networks), LEAST_WIDTH))
        encoders = [self.encoders[self.place[network]] for network in networks]
        return side_by_side(lambda side: encoders[side](anchors[:, side], width, accounts[side]), (0, 1))

    def _train_attention(self, sets: list[TrainingSet], schedule: Schedule, progress: Progress) -> tuple[float, float]:
        def loss(training: TrainingSet, anchors: Tensor, batch: Batch) -> Tensor:
            located = self._locate(training.networks, anchors, TRAINING_WIDTH, batch.accounts)
            a, b = backward_side_by_side([side.location.flatten(1) for side in located])
            return self._partner_loss([a[: batch.size] @ b.T, b[: batch.size] @ a.T])

        return fit(
            self,
            # Shuffled, so that other anchors share an axis at every step.
            lambda: _mean([loss(training, shuffled(training.seeds), training.batch()) for training in sets]),
            lambda: _mean([loss(training, training.seeds, training.held_out) for training in sets]),
            schedule,
            progress,
        )

    def _train_head(self, sets: list[TrainingSet], schedule: Schedule, progress: Progress) -> tuple[float, float]:
        def loss(compared: tuple[Compared, ...]) -> Tensor:
            return _mean([self._head_loss(*each) for each in zip(sets, compared, strict=True)])

        prepared = [
            self._compare(training, [training.held_out, *(training.batch() for _ in range(HEAD_BATCHES))])
            for training in sets
        ]
        held_out, *taught = zip(*prepared, strict=True)
        batches = cycle(taught)
        return fit(self, lambda: loss(next(batches)), lambda: loss(held_out), schedule, progress)

    @torch.no_grad()
    def _compare(self, training: TrainingSet, batches: list[Batch]) -> list[Compared]:
        everyone = [torch.arange(network.size) for network in training.networks]
        located = self._locate(training.networks, training.seeds, WIDTH, everyone)

        def compare(batch: Batch) -> Compared:
            size, accounts = batch
            a, b = (side.location[own].transpose(0, 1) for side, own in zip(located, accounts, strict=True))
            standings = [side.standing[own] for side, own in zip(located, accounts, strict=True)]
            return standings, [a[:, :size] @ b.mT, b[:, :size] @ a.mT]

        return side_by_side(compare, batches)

    def _head_loss(self, training: TrainingSet, compared: Compared) -> Tensor:
        """The same scores as the inner products of `vectors`, without going through the wide locations again."""
        standings, similarities = compared
        sides = [head(standing) for head, standing in zip(self._heads(training.networks), standings, strict=True)]
        scores = []
        for (trust, profile), (their_trust, their_profile), views in zip(sides, sides[::-1], similarities, strict=True):
            size = views.shape[1]
            trusted = (views * trust[:size].T[:, :, None] * their_trust.T[:, None]).sum(0)
            scores.append(trusted + profile[:size] @ their_profile.T)
        return self._partner_loss(scores)

    def _partner_loss(self, scores: list[Tensor]) -> Tensor:
        """Each seed should pick its partner, on the diagonal, out of all rivals. The closest rivals weigh most."""
        return _mean([cross_entropy(side * self.log_sharpness.exp(), torch.arange(len(side))) for side in scores])


def _mean(losses: list[Tensor]) -> Tensor:
    return torch.stack(losses).mean()
