"""Run compiled kernels on every core, with the same result on any number of them."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numba

THREADS_FOR_A_PART = 3
_this_thread = threading.local()


def thread_count() -> int:
    """NUMBA_NUM_THREADS, or inside parallel work its share of that."""
    return getattr(_this_thread, "share", None) or numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def use_threads(count: int | None) -> None:
    _this_thread.share = count


def parts_at_once() -> int:
    """Parts take turns, so that memory holds only one, unless there are more cores than one can keep busy."""
    return max(thread_count() // THREADS_FOR_A_PART, 1)


def cluster_address() -> str | None:
    return os.environ.get("LINKCTL_RAY_ADDRESS") or None


def in_parallel[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Results in the items' order. The kernels release the GIL."""
    items = list(items)
    threads = min(thread_count(), len(items))
    return list(_on_threads(work, items, threads, ahead=len(items)) if threads > 1 else map(work, items))


def in_parts[Item, Result](
    work: Callable[[Item, Any], tuple[Result, Any]], parts: Iterable[Item], memories: list[Any]
) -> Iterator[Result]:
    """Run `work(part, memory)`, here or on a cluster. It returns a result, and the part's memory for the next time.

    Parts are made only as they are needed. A cluster keeps the memories itself, so only `work` may look into one.
    """
    if address := cluster_address():
        from linkctl.pipeline.cluster import on_cluster

        yield from on_cluster(address, work, parts, memories)
        return

    def run(numbered: tuple[int, Item]) -> Result:
        number, part = numbered
        result, memories[number] = work(part, memories[number])
        return result

    if len(memories) == 1 or thread_count() == 1:
        yield from map(run, enumerate(parts))
    elif parts_at_once() == 1:
        yield from map(run, _made_ahead(enumerate(parts)))
    else:
        yield from _on_threads(run, enumerate(parts), parts_at_once(), ahead=parts_at_once())


def apart[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`in_parallel`, for work that changes nothing outside itself and so can go to a cluster."""
    if not cluster_address():
        return in_parallel(work, items)
    items = list(items)
    return list(in_parts(lambda item, _: (work(item), None), items, [None] * len(items)))


def _made_ahead[Item](items: Iterator[Item]) -> Iterator[Item]:
    """The work stays on this thread, because memory that another thread has freed is not reused here."""
    with ThreadPoolExecutor(1) as maker:
        following = maker.submit(lambda: next(items, None))
        while (item := following.result()) is not None:
            following = maker.submit(lambda: next(items, None))
            yield item


def _on_threads[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int
) -> Iterator[Result]:
    pool = ThreadPoolExecutor(threads, initializer=use_threads, initargs=(-(-thread_count() // threads),))
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def blocks_of(total: int, size: int) -> list[slice]:
    """Cut range(total) into slices, at least one. The cuts never depend on the number of threads."""
    return [slice(start, min(start + size, total)) for start in range(0, max(total, 1), size)]
