"""How long work tells its caller what is happening, without knowing about terminals."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Says nothing. The command passes a subclass that writes to standard error."""

    def say(self, message: str) -> None:
        """Report one finished step."""

    def warn(self, message: str) -> None:
        """Report something that the user should look at."""

    @contextmanager
    def bar(self, title: str, total: int) -> Iterator[Callable[[int], None]]:
        """Yield a function that advances a progress bar by some of `total` units."""
        yield lambda done: None


SILENT = Progress()
