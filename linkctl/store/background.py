"""Waiting for the server while other work goes on."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager
from threading import Lock, Semaphore, Thread
from typing import Any

AT_ONCE = 2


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
            if len(busy := [each for each in running if not each.done()]) == AT_ONCE:
                wait(busy, return_when=FIRST_COMPLETED)
            while running and (running[0].done() or len(running) > AT_ONCE):
                yield running.popleft().result()
            running.append(in_background(work, item))
        while running:
            yield running.popleft().result()
    except Exception:
        wait(running)
        raise


class Turns:
    """Lets threads work side by side, or one of them alone."""

    def __init__(self) -> None:
        self._door, self._places = Lock(), Semaphore(AT_ONCE)

    @contextmanager
    def taken(self, alone: bool) -> Iterator[None]:
        with ExitStack() as held:
            with self._door:
                for _ in range(AT_ONCE if alone else 1):
                    held.enter_context(self._places)
            yield
