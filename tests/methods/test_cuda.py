"""With CUDA itself. All but the last need a GPU, and are skipped where torch finds none."""

import pytest
import torch

from linkctl.pipeline.methods.baselines.mapped import apan, euia
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.methods.ifn_uil import shortlist
from linkctl.pipeline.methods.ifn_uil.matcher import Recipe, ifn_uil
from tests.methods.tasks import noisy_task, pairs_of, scores
from tests.methods.test_device import Warnings

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


def default(task, progress):
    return ifn_uil(task, Recipe(), progress)


def shortlisted(task, progress):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortlist, "MOST_PAIRS", 0)
        return default(task, progress)


METHODS = {
    "default": default,
    "shortlisted": shortlisted,
    "paper": lambda task, progress: ifn_uil(task, Recipe(paper=True), progress),
    "euia": lambda task, progress: euia(task, Context(progress=progress)),
    "apan": lambda task, progress: apan(task, Context(progress=progress)),
}


def on_the_cpu(method, task):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch.cuda, "is_available", lambda: False)
        return method(task, Warnings())


@needs_gpu
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_gpu_repeats_itself_and_agrees_with_the_cpu(method):
    (task, truth), warnings = noisy_task(people=1000, seeds=200), Warnings()
    torch.cuda.reset_peak_memory_stats()
    first, second = (method(task, warnings) for _ in range(2))
    assert warnings == []
    assert torch.cuda.max_memory_allocated() > torch.cuda.memory_allocated()
    assert first.pairs.equals(second.pairs)

    cpu = on_the_cpu(method, task)
    assert scores(first, truth)["hits@1"] == pytest.approx(scores(cpu, truth)["hits@1"], abs=0.01)
    assert len(pairs_of(first.pairs) & pairs_of(cpu.pairs)) > 0.95 * len(cpu.pairs)


@needs_gpu
def test_the_callers_settings_are_kept():
    torch.cuda.manual_seed(7)
    state = torch.cuda.get_rng_state()
    default(noisy_task()[0], Warnings())
    assert torch.equal(torch.cuda.get_rng_state(), state)
    assert not torch.are_deterministic_algorithms_enabled()


@needs_gpu
def test_running_out_of_memory_gives_the_result_of_the_cpu():
    task, warnings = noisy_task(people=3000, seeds=1000)[0], Warnings()
    torch.cuda.empty_cache()
    held = torch.cuda.memory_reserved()
    torch.cuda.set_per_process_memory_fraction((held + 30e6) / torch.cuda.mem_get_info()[1])
    try:
        result = default(task, warnings)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert warnings == ["The GPU could not do this (CUDA out of memory), so it starts again on the CPU."]
    assert result.pairs.equals(on_the_cpu(default, task).pairs)


@pytest.mark.skipif(torch.cuda.is_available() or not torch.version.cuda, reason="needs CUDA's torch and no GPU")
@pytest.mark.filterwarnings("ignore::UserWarning:torch.cuda")
def test_training_on_the_cpu_leaves_a_failing_gpu_alone(monkeypatch):
    """Torch goes on reporting a GPU, and every call to it fails."""
    task, warnings = noisy_task(people=100, seeds=30)[0], Warnings()
    expected = default(task, Warnings())
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert default(task, warnings).pairs.equals(expected.pairs)
    assert len(warnings) == 1
