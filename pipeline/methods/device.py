"""Where torch computes, and how it is made repeatable."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor

from linkctl.model.progress import Progress
from linkctl.pipeline.threads import in_parallel


def on_best_device[Result](work: Callable[[], Result], progress: Progress) -> Result:
    """Run `work` on the GPU if there is one, and again from its start on the CPU if it fails there."""
    if torch.cuda.is_available():
        try:
            with _repeatable("cuda"):
                return work()
        # CUDA's libraries fail in many words: too old a card or driver, too little memory, a missing kernel.
        # A fault that is not the GPU's happens again on the CPU, and is raised there.
        except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
            reason = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
            progress.warn(f"The GPU could not do this ({reason}), so it starts again on the CPU.")
    with _repeatable("cpu"):
        return work()


def current_device() -> torch.device:
    """Where new tensors go. In older versions of torch, `get_default_device` overlooks `with torch.device(...)`."""
    return torch.empty(0).device


def on_gpu() -> bool:
    return current_device().type != "cpu"


def permutation(size: int) -> Tensor:
    return torch.randperm(size, device="cpu").to(current_device())


def side_by_side[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Share out the items among the cores. `work` must draw no random numbers, whose order would then vary."""
    if on_gpu():
        return [work(item) for item in items]
    threads, with_gradients = torch.get_num_threads(), torch.is_grad_enabled()

    def as_the_caller_would(item: Item) -> Result:
        torch.set_num_threads(threads)
        with torch.set_grad_enabled(with_gradients):
            return work(item)

    return in_parallel(as_the_caller_would, items)


def backward_side_by_side(outputs: list[Tensor]) -> tuple[Tensor, ...]:
    """The same values, whose gradients will flow back on a core each. No two may depend on the same parameter."""
    if on_gpu():
        # One thread computes all of a GPU's gradients, and would wait for ever on work that it handed to itself.
        return tuple(outputs)
    return _Forked.apply(outputs, *(output.detach().requires_grad_() for output in outputs))


class _Forked(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, outputs: list[Tensor], *values: Tensor) -> tuple[Tensor, ...]:
        ctx.outputs = outputs
        return values

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[None, ...]:
        side_by_side(lambda each: each[0].backward(each[1]), zip(ctx.outputs, gradients, strict=True))
        return (None,) * (1 + len(gradients))


@contextmanager
def _repeatable(device: str) -> Iterator[None]:
    """Put new tensors on the device, and leave the caller's torch settings as they were.

    Each operation gets one thread, because the order of a sum depends on their number and training magnifies the
    difference. `side_by_side` uses the other cores. Only the CPU's generator is seeded: all draws must come from it,
    so that a GPU starts from the same model and trains on the same batches.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng([]), _fixed_order() if device == "cuda" else nullcontext(), torch.device(device):
            torch.default_generator.manual_seed(0)
            yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _fixed_order() -> Iterator[None]:
    """Add up in a fixed order, where the usual kernels add in whichever order their threads arrive."""
    strict, lenient = (
        torch.are_deterministic_algorithms_enabled(),
        torch.is_deterministic_algorithms_warn_only_enabled(),
    )
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        with warnings.catch_warnings():
            # Two cautions need no action: cuBLAS repeats itself on one stream, and `bincount` adds doubles whose
            # last digits are rounded away.
            warnings.filterwarnings("ignore", "(?is).*(cublas|bincount).*deterministic")
            yield
    finally:
        torch.use_deterministic_algorithms(strict, warn_only=lenient)
