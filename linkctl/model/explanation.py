"""What `explain`, `confirm` and `reject` return."""

from dataclasses import dataclass, field
from typing import Literal

from linkctl.model.history import HistoryEntry

Origin = Literal["seed", "review", "inferred", "rejected", "itself"]  # "itself": a neighbour of both, in one network
PairStatus = Literal[
    "seed",
    "confirmed",
    "linked",
    "joined",  # one person, through links to other accounts
    "rejected",
    "apart",  # another pair of these two people's accounts was rejected
    "contradicted",  # the same --key, but another given name or birth date
    "taken",  # one of the accounts is linked to another
    "tie",
    "below_threshold",
    "unproven",  # a candidate of a run whose scores are not probabilities
    "not_candidate",
    "not_run",
]


@dataclass(frozen=True, order=True)
class AccountRef:
    network: str
    id: str
    name: str | None = field(default=None, compare=False)  # from the profile, where it has one

    def __str__(self) -> str:
        return f"{self.network}:{self.id}"


@dataclass(frozen=True)
class Account:
    ref: AccountRef
    profile: dict[str, str]  # by column title, without blanks


@dataclass(frozen=True)
class Link:
    """A SAME_AS or NOT_SAME_AS, seen from `a`."""

    a: AccountRef
    b: AccountRef
    origin: Origin
    probability: float | None = None
    round: int | None = None
    by: str | None = None  # who decided, and when
    at: str | None = None
    stand_in: bool = False  # it holds a person together that a rejection would have left in pieces

    @property
    def pair(self) -> tuple[AccountRef, AccountRef]:
        return min(self.a, self.b), max(self.a, self.b)

    def __str__(self) -> str:
        decided = f" by {self.by} at {self.at}" if self.by else ""
        how = {"seed": "a seed", "review": "confirmed"}.get(self.origin, self.origin)
        return f"{self.a} {'is not' if self.origin == 'rejected' else '='} {self.b} ({how}{decided})"


@dataclass(frozen=True)
class Candidate:
    """One method's opinion of `account` as a partner."""

    account: AccountRef
    method: str
    score: float
    is_probability: bool
    rank: int | None  # the better of the pair's ranks on its two sides
    ambiguous: bool
    evidence: dict[str, float]  # log odds, by the kind's stored name


@dataclass(frozen=True)
class Evidence:
    kind: str  # "profile" for a column, and otherwise the name of the evidence, such as "neighbours"
    title: str
    log_odds: float  # positive speaks for the pair


@dataclass(frozen=True)
class ProfileRow:
    title: str
    a: str | None
    b: str | None
    compared_as: str | None = None  # None for a column that the run did not compare
    log_odds: float | None = None
    columns_a: list[str] = field(default_factory=list)  # those that each value comes from, if the run compared them
    columns_b: list[str] = field(default_factory=list)

    @property
    def heading(self) -> str:
        """Such as `first_name + last_name = full_name`, with a's columns first."""
        sides = dict.fromkeys(" + ".join(columns) for columns in (self.columns_a, self.columns_b) if columns)
        return " = ".join(sides) or self.title


@dataclass(frozen=True)
class Use:
    """One account's uses of one thing. The times are ISO 8601 in UTC, and None where the data has none."""

    count: int
    first: str | None
    last: str | None

    def __str__(self) -> str:
        times = "once" if self.count == 1 else f"{self.count:,} times"
        if not (self.first and self.last):
            return times
        if self.first == self.last:
            return f"{times}, {self.first[:16].replace('T', ' ').removesuffix(' 00:00')}"
        return f"{times}, {' to '.join(dict.fromkeys((self.first[:10], self.last[:10])))}"


@dataclass(frozen=True)
class SharedThing:
    kind: str
    value: str
    others: int  # how many accounts have it, besides these two
    a: Use
    b: Use


@dataclass(frozen=True)
class SharedThings:
    count: int = 0
    complete: bool = True  # False where both accounts have so many things that only a part was examined
    rarest: list[SharedThing] = field(default_factory=list)  # rarest first, and may be cut short


@dataclass(frozen=True)
class Member:
    """One of a person's accounts."""

    account: Account
    link: Link | None  # its surest link to another of them; None if it is the only one


@dataclass(frozen=True)
class Neighbours:
    """One account's neighbours, by what became of them in the other's network. The lists may be cut short."""

    total: int
    complete: bool  # False for a hub, where the counts cover only the first `total` neighbours
    supporting_count: int
    supporting: list[Link]  # from a neighbour to its partner, who is next to the other account; rarest first
    missing_count: int
    missing: list[Link]  # from a neighbour to its partner, who is not next to the other account
    unmatched_count: int
    unmatched: list[AccountRef]  # no known partner


@dataclass(frozen=True)
class PairExplanation:
    a: Account
    b: Account
    status: PairStatus
    reason: str  # the status in a sentence or two
    probability: float | None  # only where the run computed one
    link: Link | None
    scores: list[Candidate]  # this pair, by each method that kept it
    evidence: list[Evidence]  # strongest first
    profiles: list[ProfileRow]
    neighbours_a: Neighbours
    neighbours_b: Neighbours
    rivals_a: list[Candidate]  # a's other candidates in b's network; the first is the runner-up
    rivals_b: list[Candidate]
    notes: list[str]
    things: SharedThings = field(default_factory=SharedThings)
    person_a: list[AccountRef] = field(default_factory=list)  # the other accounts of a's person, besides b
    person_b: list[AccountRef] = field(default_factory=list)
    history: list[HistoryEntry] = field(default_factory=list)  # oldest first

    @property
    def is_inside(self) -> bool:
        return self.a.ref.network == self.b.ref.network

    def heading(self, evidence: Evidence) -> str:
        """A profile column's as in `profiles`."""
        rows = (row for row in self.profiles if evidence.kind == "profile" and row.title == evidence.title)
        return next((row.heading for row in rows), evidence.title)

    @property
    def has_neighbours(self) -> bool:
        return bool(self.neighbours_a.total or self.neighbours_b.total)


@dataclass(frozen=True)
class AccountExplanation:
    account: Account
    pairs: list[PairExplanation]  # for each network: with its surest partner there, or else the best candidate
    rejected: list[Link]
    notes: list[str]  # such as why a network has no pair
    person: list[Member] = field(default_factory=list)  # all the accounts of its person, itself first


@dataclass(frozen=True)
class Decided:
    """What a decision, or undoing one, did."""

    decision: Link  # the origin is "review" or "rejected"
    changed: bool  # False if it stood already
    removed: list[Link] = field(default_factory=list)  # the links that it displaced
    restored: list[Link] = field(default_factory=list)  # the links that undoing it brought back
    added: list[Link] = field(default_factory=list)  # the links that now hold the rest of a person together
