"""What evidence and profile columns are called, in a run and in its explanations."""

from dataclasses import dataclass, field
from enum import Enum


class Kind(Enum):
    """What a column holds. The values are shown to the user."""

    PERSON = "person's name"
    NAME = "name or handle"
    EMAIL = "e-mail address"
    PHONE = "phone number"
    ADDRESS = "address"
    BIRTH_DATE = "date of birth"
    BIRTH_YEAR = "year of birth"
    DATE = "date"
    KEY = "unique key"
    CATEGORY = "category"
    NUMBER = "number"
    TEXT = "free text"
    VECTOR = "vector"


@dataclass(frozen=True)
class EvidenceLabel:
    """What `explain` and the review page call one kind of evidence."""

    title: str
    compared_as: str | None = None  # for a profile column: what it was taken for
    sources: dict[str, list[str]] = field(default_factory=dict)  # for a profile column: its titles, by network


def plural(kind: str) -> str:
    kind = kind.strip() or "thing"
    if kind.lower().endswith(("ss", "us", "x", "ch", "sh")):
        return f"{kind}es"
    if kind.lower().endswith("y") and not kind.lower().endswith(("ay", "ey", "oy", "uy")):
        return f"{kind[:-1]}ies"
    return kind if kind.endswith("s") else f"{kind}s"
