"""Run compiled kernels on every core, with the same result on any number of them."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Results in the items' order. NUMBA_NUM_THREADS sets the number of threads; the kernels release the GIL."""
    return list(_on_threads(work, items))


def in_blocks(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same, one result at a time, for work that changes nothing outside itself and so can go to a cluster."""
    if address := os.environ.get("LINKCTL_RAY_ADDRESS"):
        from linkctl.pipeline.cluster import on_cluster

        return on_cluster(address, work, items)
    return _on_threads(work, items)


def _on_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    items = list(items)
    threads = min(numba.config.NUMBA_NUM_THREADS, len(items))  # type: ignore[attr-defined]
    if threads <= 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, items)


def blocks_of(total: int, size: int) -> list[slice]:
    """Cut range(total) into slices, at least one. The cuts never depend on the number of threads."""
    return [slice(start, min(start + size, total)) for start in range(0, max(total, 1), size)]
