"""Waiting for the server while other work goes on."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any


def in_background[Result](work: Callable[..., Result], *arguments: Any) -> Future[Result]:
    """Not in a pool, whose threads would keep the program from ending on Ctrl-C."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def overlapping[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """In order, with two under way at a time. After a failure, the other one ends first."""
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            if len(running) == 2:
                yield running.popleft().result()
            running.append(in_background(work, item))
        while running:
            yield running.popleft().result()
    except Exception:
        wait(running)
        raise
