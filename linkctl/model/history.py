"""What the history says of a pair, and who is acting."""

import getpass
from dataclasses import dataclass
from typing import Literal

from linkctl.model.errors import InputError
from linkctl.model.methods import STORED_METHODS
from linkctl.model.shares import percent

Event = Literal["run", "confirmed", "rejected", "undone", "came", "went"]
MAX_REASON_LENGTH = 1_000


@dataclass(frozen=True)
class HistoryEntry:
    at: str
    event: Event
    origin: str  # of the link or decision: seed, review, inferred or rejected
    probability: float | None
    cause: str  # the command, or "earlier" or "outside"
    by: str | None
    reason: str | None

    @property
    def what(self) -> str:
        kind = {"seed": "seed", "review": "confirmed link", "rejected": "rejection"}.get(self.origin, "inferred link")
        if self.event == "undone":
            return f"{'confirmation' if self.origin == 'review' else kind} undone"
        if self.event not in ("came", "went"):
            return self.event
        chance = "" if self.probability is None else f" at {percent(self.probability, 1)}"
        return f"{kind} {self.event}{chance}"

    @property
    def how(self) -> str:
        """Who did it, and with which command."""
        by = f"by {self.by}" if self.by else ""
        if self.event not in ("came", "went"):
            return by
        causes = {"earlier": "before the history began", "outside": "outside linkctl"}
        return causes.get(self.cause, f"through {'a run' if self.cause in STORED_METHODS else self.cause} {by}".strip())

    @property
    def goes_without_saying(self) -> bool:
        """A confirmed link comes and goes with its confirmation."""
        return self.origin == "review" and (self.event == "came" or (self.event, self.cause) == ("went", "undo"))


def login_name() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:  # a container's user may have no name
        return "unknown"


def one_line(text: str | None) -> str | None:
    """As every export format can hold it. None if it is blank."""
    kept = (" " if each < " " or "\ud800" <= each <= "\udfff" else each for each in text or "")
    return " ".join("".join(kept).split()) or None


def checked_reason(reason: str | None) -> str | None:
    if (line := one_line(reason)) and len(line) > MAX_REASON_LENGTH:
        raise InputError(f"A reason has at most {MAX_REASON_LENGTH:,} characters, and this one has {len(line):,}.")
    return line
