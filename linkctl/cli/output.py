"""Printing. Results go to standard output and the rest to standard error. Users' text is never a terminal command."""

import dataclasses
import io
import json
import math
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import typer

from linkctl.model.errors import InputError
from linkctl.model.progress import Progress

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress as Bars

JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

# Control characters other than the line break, and those that reverse the direction of text.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def prepare_streams() -> None:
    """Make any text printable: in UTF-8 to a file or pipe, and with escapes for what a terminal cannot show."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=stream.encoding if chosen else "utf-8", errors="backslashreplace")


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def show(text: str = "") -> None:
    """Print part of a result."""
    typer.echo(printable(text))


def tell(text: str) -> None:
    """Print something that is not the result."""
    typer.echo(printable(text), err=True)


def ask_first(action: str) -> None:
    """Go on only if the user agrees to an action such as "remove twitter"."""
    if not sys.stdin.isatty():
        raise InputError(f"This would {action}. Add --yes to go ahead.")
    typer.confirm(printable(f"{action[0].upper()}{action[1:]}?"), abort=True, err=True)


def show_json(result: Any) -> None:
    """Print dataclasses, frames, arrays and plain values as JSON. A frame is a list of rows, and NaN is null."""
    typer.echo(json.dumps(_plain(result), indent=2, default=str))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if hasattr(value, "columns"):
        return _plain(value.astype(object).where(value.notna(), None).to_dict("records"))
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, one row to a line, with nothing cut off."""
    from rich.cells import cell_len

    lines = [[printable(str(cell)).replace("\n", r"\n") for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        show("  ".join(padded).rstrip())


class TerminalProgress(Progress):
    """Writes to standard error. Bars are drawn only on a terminal, and vanish when they finish."""

    @cached_property
    def _console(self) -> Console:
        from rich.console import Console

        return Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)

    @cached_property
    def _bars(self) -> Bars:
        from rich import progress

        return progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )

    def say(self, message: str) -> None:
        self._console.print(printable(message))

    def warn(self, message: str) -> None:
        self._console.print(printable(f"Warning: {message}"), style="yellow")

    @contextmanager
    def bar(self, title: str, total: int) -> Iterator[Callable[[int], None]]:
        task = self._bars.add_task(printable(title), total=total)
        self._bars.start()
        try:
            yield lambda done: self._bars.advance(task, done)
        finally:
            self._bars.remove_task(task)
            if not self._bars.tasks:
                self._bars.stop()
