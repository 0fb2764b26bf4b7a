"""Linking again in the background, while the page goes on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread

from linkctl.model.errors import LinkctlError
from linkctl.model.progress import Progress


class BackgroundRun(Progress):
    """Keeps the run's latest message for the page. `link` returns a sentence on its result."""

    def __init__(self, link: Callable[[Progress], str], afterwards: Callable[[], None]) -> None:
        self.message = "Reading the networks"
        self.failed = False
        self._cancelled = False
        self._thread = Thread(target=self._run, args=(link, afterwards), daemon=True)
        self._thread.start()

    def say(self, message: str) -> None:
        if self._cancelled:
            raise LinkctlError("The run was stopped.")
        self.message = message

    def warn(self, message: str) -> None:
        self.say(message)

    @contextmanager
    def bar(self, title: str, total: int) -> Iterator[Callable[[int], None]]:
        finished = 0

        def advance(done: int) -> None:
            nonlocal finished
            finished += done
            self.message = f"{title}: {finished / max(total, 1):.0%}"

        yield advance

    def stop(self) -> None:
        """End the run at its next round. One that has begun to write its result finishes."""
        self._cancelled = True
        self._thread.join()

    def _run(self, link: Callable[[Progress], str], afterwards: Callable[[], None]) -> None:
        try:
            self.message = link(self)
        except Exception as error:
            self.message, self.failed = f"Linking failed: {error}", True
            if not isinstance(error, LinkctlError):
                raise
        finally:
            afterwards()
