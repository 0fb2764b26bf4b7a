"""Run blocks of work on a Ray cluster. Ray repeats the blocks of a worker that dies."""

import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from linkctl.model.errors import InputError, LinkctlError

Item = TypeVar("Item")
Result = TypeVar("Result")

RETRIES = 5
_connecting = threading.Lock()


def on_cluster(address: str, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    ray = _connected(address)
    # The arrays that `work` refers to travel to each node once, not once for each block.
    shared, remote = ray.put(work), ray.remote(_run_block).options(max_retries=RETRIES)
    pending = deque(remote.remote(shared, item) for item in items)
    try:
        while pending:
            yield ray.get(pending.popleft())
    except ray.exceptions.RayError as error:
        raise LinkctlError(f"The Ray cluster at {address} failed: {str(error).strip().splitlines()[-1]}") from error


def _run_block(work: Callable[[Item], Result], item: Item) -> Result:
    with threadpool_limits(1, "blas"):
        return work(item)


def _connected(address: str) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ImportError as error:
        raise InputError(
            "LINKCTL_RAY_ADDRESS is set, but Ray is missing. Install linkctl with its `ray` extra."
        ) from error
    with _connecting:
        if not ray.is_initialized():
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except (OSError, ValueError) as error:
                raise LinkctlError(f"Cannot reach the Ray cluster at {address} (LINKCTL_RAY_ADDRESS).") from error
    return ray
