"""Where a network lies in the user's own graph."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Attachment:
    label: str
    id: str  # the property that tells the nodes apart
    edges: tuple[str, ...] = ()  # the types of the relationships between two of them
    things: tuple[str, ...] = ()  # the types of their relationships with devices, places, groups or items
    properties: tuple[str, ...] | None = None  # the profile columns; None for all that there are at each run
