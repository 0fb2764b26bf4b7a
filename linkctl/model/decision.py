"""A person's verdict on a pair, and the making or taking back of one."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from linkctl.model.explanation import AccountRef, Link

Verdict = Literal["review", "rejected"]
Pair = tuple[AccountRef, AccountRef]  # sorted


def ordered(one: AccountRef, other: AccountRef) -> Pair:
    return min(one, other), max(one, other)


@dataclass(frozen=True)
class Decision:
    """It equals no other decision, not even one with the same verdict on the same pair."""

    pair: Pair
    verdict: Verdict
    by: str | None
    at: str | None  # to the second
    microsecond: int
    over_seed: bool = field(default=False, compare=False)  # the pair is a seed once this is taken back

    @classmethod
    def now(cls, pair: Pair, verdict: Verdict, by: str, over_seed: bool = False) -> Decision:
        moment = datetime.now(UTC)
        return cls(pair, verdict, by, moment.isoformat(timespec="seconds"), moment.microsecond, over_seed)

    def link(self, start: AccountRef | None = None) -> Link:
        """As seen from `start`, or else from the first account."""
        a, b = self.pair[::-1] if start == self.pair[1] else self.pair
        return Link(a, b, self.verdict, by=self.by, at=self.at)


@dataclass(frozen=True)
class Change:
    decision: Decision
    undo: bool = False
    by: str | None = None  # who makes or takes back the decision now, for the history
    reason: str | None = None

    def inverse(self, by: str) -> Change:
        return Change(self.decision, not self.undo, by)
