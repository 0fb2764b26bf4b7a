"""Run the parts of a step on a Ray cluster. Ray repeats the part of a worker that dies."""

import logging
import os
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import urlsplit

from threadpoolctl import threadpool_limits

from linkctl.model.errors import InputError, LinkctlError
from linkctl.pipeline.threads import use_threads

RETRIES = 5
CONNECT_SECONDS = 15
FROM_OUTSIDE = " That form of address works only on one of the cluster's nodes. From elsewhere, use ray://HEAD:10001."
_connecting = threading.Lock()


def on_cluster[Item, Result](
    address: str, work: Callable[[Item, Any], tuple[Result, Any]], parts: Iterable[Item], memories: list[Any]
) -> Iterator[Result]:
    """Each memory stays on the node that made it, and `memories` holds only references."""
    ray = _connected(address)
    try:
        # The arrays that `work` refers to travel to each node once, not once for each part.
        shared, remote = ray.put(work), ray.remote(_run_part).options(max_retries=RETRIES, num_returns=2)
        # Enough are under way to keep the workers busy, and no more, as each takes memory.
        ahead, pending = 2 * max(int(ray.cluster_resources().get("CPU", 1)), 1), deque[Any]()
        for number, part in enumerate(parts):
            result, memories[number] = remote.remote(shared, part, memories[number], len(memories) > 1)
            pending.append(result)
            if len(pending) >= ahead:
                yield ray.get(pending.popleft())
        while pending:
            yield ray.get(pending.popleft())
    except (ray.exceptions.RayError, ConnectionError) as error:
        raise LinkctlError(f"The Ray cluster at {address} failed: {_last_line(error)}") from error


def _run_part[Item, Result](
    work: Callable[[Item, Any], Result], part: Item, memory: Any, is_one_of_several: bool
) -> Result:
    use_threads(1 if is_one_of_several else None)
    with threadpool_limits(1, "blas"):
        return work(part, memory)


def _connected(address: str) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray

        if address.startswith("ray://"):
            import grpc  # noqa: F401
    except ImportError as error:
        raise InputError(
            "LINKCTL_RAY_ADDRESS is set, but Ray or its client is missing. Install linkctl with its `ray` extra."
        ) from error
    with _connecting:
        if not ray.is_initialized():
            try:
                _check_reachable(address)
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except (OSError, ValueError, RuntimeError) as error:  # RuntimeError: it runs another Python or Ray
                advice = "" if address.startswith("ray://") else FROM_OUTSIDE
                raise LinkctlError(
                    f"Cannot use the Ray cluster at {address} (LINKCTL_RAY_ADDRESS): {_last_line(error)}.{advice}"
                ) from error
    return ray


def _check_reachable(address: str) -> None:
    """Ray itself goes on trying for many minutes."""
    place = urlsplit(f"//{address.removeprefix('ray://')}")
    if place.port:
        socket.create_connection((place.hostname, place.port), CONNECT_SECONDS).close()


def _last_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[-1].strip().rstrip(".")
