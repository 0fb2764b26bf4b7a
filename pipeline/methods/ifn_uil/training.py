"""Mini-batches of seeds, and the loop that stops when the held-out ones no longer improve."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from linkctl.model.network import Network
from linkctl.model.progress import Progress
from linkctl.pipeline.methods.device import permutation

FEWEST_SEEDS = 25  # below this, too few can be held out to tell learning from noise
BATCH, RIVALS = 256, 768
MOST_HELD_OUT = 512
PATIENCE = 2  # checks without a gain


class Batch(NamedTuple):
    size: int
    accounts: list[Tensor]  # on each side: the seeds' accounts, and then rivals


class TrainingSet:
    """The seeds of two networks, a fifth of them held out."""

    def __init__(self, networks: tuple[Network, Network], seeds: np.ndarray) -> None:
        self.networks = networks
        self.seeds = shuffled(torch.tensor(seeds))
        held = min(len(seeds) // 5, MOST_HELD_OUT)
        self.taught = self.seeds[held:]
        self.held_out = self._with_rivals(self.seeds[:held])

    def batch(self) -> Batch:
        return self._with_rivals(shuffled(self.taught)[:BATCH])

    def _with_rivals(self, seeds: Tensor) -> Batch:
        accounts = []
        for network, own in zip(self.networks, seeds.T, strict=True):
            others = permutation(network.size)
            accounts.append(torch.cat([own, others[~torch.isin(others, own)][:RIVALS]]))
        return Batch(len(seeds), accounts)


def shuffled(rows: Tensor) -> Tensor:
    return rows[permutation(len(rows))]


@dataclass(frozen=True)
class Schedule:
    title: str
    rate: float
    checks: int  # at most
    steps: int  # from one check to the next
    pull: float = 0.0  # of each parameter back to its start


def fit(
    model: nn.Module, loss: Callable[[], Tensor], held_out: Callable[[], Tensor], schedule: Schedule, progress: Progress
) -> tuple[float, float]:
    """Keep the state, perhaps the untrained one, with the least `held_out`. Return its first and least values."""
    step = _adam(list(model.parameters()), schedule.rate)
    check = torch.no_grad()(held_out)
    history = [check().item()]
    best = start = deepcopy(model.state_dict())
    with progress.bar(schedule.title, schedule.checks * schedule.steps) as advance:
        while len(history) <= schedule.checks and len(history) - np.argmin(history) <= PATIENCE:
            for _ in range(schedule.steps):
                model.zero_grad()
                drift = sum((value - start[name]).square().sum() for name, value in model.named_parameters())
                (loss() + schedule.pull * drift).backward()
                step()
                advance(1)
            history.append(check().item())
            if history[-1] < min(history[:-1]):
                best = deepcopy(model.state_dict())
    model.load_state_dict(best)
    return history[0], min(history)


def _adam(parameters: list[Tensor], rate: float) -> Callable[[], None]:
    """`torch.optim.Adam` calls the GPU at every step even for a model on the CPU, so a faulty card would stop it."""
    means, squares = ([torch.zeros_like(each) for each in parameters] for _ in range(2))
    counts = [torch.zeros((), device="cpu") for _ in parameters]

    @torch.no_grad()
    def step() -> None:
        gradients = [cast(Tensor, each.grad) for each in parameters]  # the pull gives each one a gradient
        adam(
            parameters,
            gradients,
            exp_avgs=means,
            exp_avg_sqs=squares,
            max_exp_avg_sqs=[],
            state_steps=counts,
            lr=rate,
            beta1=0.8,
            beta2=0.95,
            eps=1e-8,
            weight_decay=0,
            amsgrad=False,
            maximize=False,
        )

    return step
