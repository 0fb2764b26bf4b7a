"""Refuse a run that cannot fit in memory, before it starts."""

import psutil

from linkctl.model.errors import LinkctlError
from linkctl.model.matching import Task

# Measured at the peak of a run, with one copy at work.
BYTES_PER_ACCOUNT, BYTES_PER_EDGE = 2400, 200


def memory_needed(task: Task) -> int:
    networks = task.a, task.b
    return sum(BYTES_PER_ACCOUNT * network.size + BYTES_PER_EDGE * len(network.source) for network in networks)


def check_memory(task: Task) -> None:
    needed, available = memory_needed(task), psutil.virtual_memory().available
    if needed > available:
        raise LinkctlError(
            f"Linking {task.a.name} and {task.b.name} needs about {needed / 1e9:.1f} GB of memory, and "
            f"{available / 1e9:.1f} GB is free. Close other programs, use a larger machine, or link smaller parts."
        )
