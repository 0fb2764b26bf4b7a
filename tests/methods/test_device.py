"""No GPU is needed: torch is told that there is one, and then fails on it."""

from contextlib import nullcontext

import pytest
import torch

from linkctl.model.progress import Progress
from linkctl.pipeline.methods import device
from linkctl.pipeline.methods.baselines.mapped import euia
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.methods.ifn_uil.matcher import Recipe, ifn_uil
from tests.matching.tasks import noisy_copies


class Warnings(Progress, list):
    def warn(self, message):
        self.append(message)


@pytest.mark.parametrize(
    "method",
    [
        lambda task, progress: ifn_uil(task, Recipe(stages=1, rounds=0), progress),
        lambda task, p: euia(task, Context(progress=p)),
    ],
)
def test_a_gpu_that_cannot_start_gives_the_result_of_the_cpu(method, monkeypatch):
    def too_old():
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice.")

    task, _ = noisy_copies(100, seeds=20)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    expected = method(task, Progress())
    answers, warnings = iter([True]), Warnings()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: next(answers, False))
    monkeypatch.setattr(device, "_fixed_order", too_old)

    assert method(task, warnings).pairs.equals(expected.pairs)
    assert warnings == [
        "The GPU could not do this (CUDA error: no kernel image is available for execution on the device), "
        "so it starts again on the CPU."
    ]


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(device, "_repeatable", lambda name: nullcontext(used.append(name)))
    used = []
    return used


def test_work_that_outgrows_the_gpu_starts_again(gpu):
    def work():
        if gpu[-1] == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB.")
        return "done"

    assert device.on_best_device(work, warnings := Warnings()) == "done"
    assert gpu == ["cuda", "cpu"]
    assert "(CUDA out of memory)" in warnings[0]


def test_a_fault_that_is_not_the_gpus_is_still_raised(gpu):
    with pytest.raises(RuntimeError, match="size"):
        device.on_best_device(lambda: torch.ones(2) + torch.ones(3), Progress())


def test_off_the_cpu_no_gradient_is_handed_to_another_thread(monkeypatch):
    """On a GPU that would hang."""
    monkeypatch.setattr(device, "in_parallel", lambda *_: pytest.fail("work was shared out"))
    with torch.device("meta"):
        weights = [torch.ones(2, requires_grad=True) for _ in range(2)]
        a, b = device.backward_side_by_side(device.side_by_side(torch.tanh, weights))
        (a @ b).backward()
    assert all(each.grad is not None for each in weights)
