"""One network's column, and the part that it plays in a profile."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import pandas as pd

from linkctl.pipeline.evidence.profiles.cells import plain, sample


class Role(Enum):
    """Finer than a `Kind`: a given name and a postcode are roles, and end up as parts of a column."""

    FULL_NAME = auto()
    GIVEN = auto()
    MIDDLE = auto()
    FAMILY = auto()
    ANY_NAME = auto()  # a title such as "name", which the contents must settle
    FORMER_NAME = auto()
    OTHER_NAME = auto()
    HANDLE = auto()
    ORGANISATION = auto()
    EMAIL = auto()
    PHONE = auto()
    STREET = auto()  # or a whole address
    HOUSE_NUMBER = auto()
    SECOND_LINE = auto()
    POSTCODE = auto()
    CITY = auto()
    REGION = auto()
    COUNTRY = auto()
    BIRTH_DATE = auto()
    BIRTH_YEAR = auto()
    BIRTH_MONTH = auto()
    BIRTH_DAY = auto()
    BIRTH_PLACE = auto()
    GENDER = auto()
    OCCUPATION = auto()
    CREATED = auto()
    DATE = auto()
    CODE = auto()
    NUMBER = auto()
    VECTOR = auto()
    WORDS = auto()


NAME_ROLES = (Role.FULL_NAME, Role.GIVEN, Role.MIDDLE, Role.FAMILY)
DATE_ROLES = (Role.BIRTH_DATE, Role.CREATED, Role.DATE)
# The roles that say how a value is written, but not what it means.
VAGUE_ROLES = (Role.DATE, Role.CODE, Role.NUMBER, Role.VECTOR, Role.WORDS)


@dataclass(eq=False)
class Field:
    network: int  # its position among the networks
    title: str
    cells: pd.Series  # as written, with "" for a blank
    role: Role = Role.WORDS
    is_settled: bool = False  # the user named its kind
    made_of: tuple[Field, ...] = ()  # the columns of a vector, or of a date in three columns

    @cached_property
    def text(self) -> pd.Series:
        return plain(self.cells)

    @cached_property
    def sample(self) -> pd.Series:
        return plain(sample(self.cells))

    @cached_property
    def digit_share(self) -> float:
        return float(self.sample.str.contains(r"\d").mean())

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(field.title for field in self.made_of) or (self.title,)

    def example(self) -> Field:
        parts = tuple(Field(part.network, part.title, pd.Series([], dtype="str")) for part in self.made_of)
        return replace(self, cells=sample(self.cells).reset_index(drop=True), made_of=parts)


Group = list[Field]  # the fields, from all networks, that are read as one column


def by_network(group: Group) -> dict[int, Group]:
    return {n: [field for field in group if field.network == n] for n in sorted({field.network for field in group})}
