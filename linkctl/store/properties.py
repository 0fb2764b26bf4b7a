"""Which property holds a profile column, and which column holds what a person would call an account."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from linkctl.model.titles import fold

GIVEN_NAME, SURNAME = "(first|given|fore)name", "(sur|last|family)name"
NAME_TITLES = ("(full|display|real)?name", "(screen|user|nick)name|handle|login", SURNAME, "label|title", ".*name")


def property_for(title: str) -> str:
    """A loaded column is stored under its title, unless that is a name of ours or one that Neo4j refuses."""
    if title in ("id", "network", "") or title.startswith("linkctl") or "\0" in title:
        return f"linkctl_column_{quote(title)}"
    return title


def name_title(titles: Sequence[str]) -> str | None:
    return next((title for pattern in NAME_TITLES for title in titles if is_titled(title, pattern)), None)


def given_name_title(titles: Sequence[str]) -> str | None:
    """The column that completes that of `name_title`, if that holds only a surname."""
    is_surname = is_titled(name_title(titles) or "", SURNAME)
    return next((title for title in titles if is_surname and is_titled(title, GIVEN_NAME)), None)


def is_titled(title: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, fold(title)))
