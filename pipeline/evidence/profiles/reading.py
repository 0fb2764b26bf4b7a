"""Read a group of paired fields as one clean column."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkctl.model.network import Network
from linkctl.model.titles import fold
from linkctl.pipeline.evidence.profiles import addresses, contacts, dates, names, quantities
from linkctl.pipeline.evidence.profiles.cells import each, own_script, sample, without_defaults
from linkctl.pipeline.evidence.profiles.column import Column, Kind
from linkctl.pipeline.evidence.profiles.fields import (
    DATE_ROLES,
    NAME_ROLES,
    VAGUE_ROLES,
    Field,
    Group,
    Role,
    by_network,
)
from linkctl.pipeline.evidence.profiles.genders import read_genders
from linkctl.pipeline.evidence.profiles.organisations import are_organisations, read_organisations
from linkctl.pipeline.evidence.profiles.titles import role_of_title

KINDS = {
    **dict.fromkeys(NAME_ROLES, Kind.PERSON),
    **dict.fromkeys((Role.FORMER_NAME, Role.OTHER_NAME, Role.HANDLE), Kind.NAME),
    **dict.fromkeys((Role.STREET, Role.SECOND_LINE, Role.POSTCODE, Role.CITY), Kind.ADDRESS),
    **dict.fromkeys((Role.HOUSE_NUMBER, Role.GENDER, Role.BIRTH_MONTH, Role.BIRTH_DAY), Kind.CATEGORY),
    **dict.fromkeys((Role.CREATED, Role.DATE), Kind.DATE),
    Role.EMAIL: Kind.EMAIL,
    Role.PHONE: Kind.PHONE,
    Role.BIRTH_DATE: Kind.BIRTH_DATE,
    Role.BIRTH_YEAR: Kind.BIRTH_YEAR,
    Role.VECTOR: Kind.VECTOR,
}
IDENTIFYING = (Kind.EMAIL, Kind.PHONE, Kind.KEY, Kind.BIRTH_DATE)
# When paired fields differ in role, the first of these that one of them has is the column's.
PRECEDENCE = (Role.BIRTH_YEAR, Role.STREET, *(role for role in Role if role not in VAGUE_ROLES), *VAGUE_ROLES)


@dataclass
class Values:
    """One network's share of a column."""

    text: pd.Series
    numbers: np.ndarray | None = None
    parts: dict[str, pd.Series] | None = None
    original: pd.Series | None = None


def role_of(group: Group) -> Role:
    roles = {field.role for field in group if field.is_settled} or {field.role for field in group}
    return next(role for role in PRECEDENCE if role in roles)


def read_column(group: Group, networks: Sequence[Network], kind: Kind | None = None) -> Column:
    role, members = role_of(group), by_network(group)
    values = dict(zip(members, read_values(group, role), strict=True))
    kind = kind or KINDS.get(role) or _kind_of_text(role, [side.text for side in values.values()])
    if kind in IDENTIFYING:
        for side in values.values():
            side.text = without_defaults(side.text)

    def stacked(texts: dict[int, pd.Series]) -> pd.Series:
        blanks = (pd.Series("", index=range(network.size), dtype="str") for network in networks)
        return pd.concat([texts.get(n, blank) for n, blank in enumerate(blanks)], ignore_index=True)

    first = next(iter(values.values()))
    text = stacked({n: side.text for n, side in values.items()})
    original = stacked({n: side.text if side.original is None else side.original for n, side in values.items()})
    numbers = dates.days_since_1970(text) if role in DATE_ROLES else None
    if first.numbers is not None and kind is not Kind.CATEGORY:
        shapes = ((network.size, *first.numbers.shape[1:]) for network in networks)
        numbers = np.concatenate(
            [values[n].numbers if n in values else np.full(shape, np.nan) for n, shape in enumerate(shapes)]
        )
    titles = ["+".join(field.title for field in fields) for fields in members.values()]
    return Column(
        "=".join({fold(title): title for title in titles[::-1]}[name] for name in dict.fromkeys(map(fold, titles))),
        kind,
        {networks[n].name: tuple(title for field in fields for title in field.titles) for n, fields in members.items()},
        text,
        numbers,
        {
            part: stacked({n: side.parts[part] for n, side in values.items() if side.parts})
            for part in first.parts or ()
        },
        None if original.equals(text) else original,
        tuple(field.example() for field in group),
    )


def read_values(group: Group, role: Role) -> list[Values]:
    """The group's values in each of its networks."""
    if role in NAME_ROLES:
        found = names.read_names(group).values()
        return [Values(names.whole_name(parts), None, dict(parts.items()), original) for parts, original in found]
    if role is Role.STREET:
        tables = addresses.read_addresses(group).values()
        return [Values(table.pop("text"), parts=dict(table.items())) for table in tables]
    if role is Role.POSTCODE:
        return [Values(text, parts={"postcode": text}) for text in addresses.read_postcodes([f.text for f in group])]
    if role is Role.VECTOR:
        return [Values(text, rows) for rows, text in map(quantities.read_vectors, group)]
    if role is Role.BIRTH_YEAR:
        return [Values(quantities.number_text(years), years) for years in (_years(field.cells) for field in group)]
    if role is Role.NUMBER:
        columns = quantities.read_alike([field.text for field in group])
        return [Values(quantities.number_text(numbers), numbers) for numbers in columns]
    if (texts := _cleaned(group, role)) is not None:
        return [Values(text) for text in texts]
    is_organisation = role is Role.ORGANISATION or (
        role is Role.WORDS and all(_names_organisations(field) for field in group)
    )
    texts = [read_organisations(field.text) if is_organisation else field.text for field in group]
    return [Values(text, original=_original(field.cells, text)) for field, text in zip(group, texts, strict=True)]


def _names_organisations(field: Field) -> bool:
    return role_of_title(field.title) is Role.ANY_NAME and are_organisations(field.sample)


def _original(cells: pd.Series, text: pd.Series) -> pd.Series:
    foreign = ~cells.str.isascii() & (text != "")
    return text.mask(foreign, own_script(cells[foreign]))


def _cleaned(group: Group, role: Role) -> list[pd.Series] | None:
    if role in DATE_ROLES:
        return dates.read_dates([field.cells for field in group], births=role is Role.BIRTH_DATE)
    texts = [field.text for field in group]
    if role is Role.EMAIL:
        return list(map(contacts.read_emails, texts))
    if role is Role.PHONE:
        return contacts.read_phones(texts)
    if role is Role.CODE:
        return contacts.read_codes(texts)
    if role is Role.GENDER:
        return list(map(read_genders, texts))
    if role in (Role.SECOND_LINE, Role.HOUSE_NUMBER):
        return [each(text.str.removesuffix(".0"), addresses.tidy_address) for text in texts]
    return None


def _years(cells: pd.Series) -> np.ndarray:
    (text,) = dates.read_dates([cells], births=True)
    years = quantities.read_numbers(text.str[:4])
    return np.where((years > 1000) & (years < 2200), years, np.nan)


def _kind_of_text(role: Role, texts: list[pd.Series]) -> Kind:
    filled = [text[text != ""] for text in texts if (text != "").any()]
    if not filled:
        return Kind.CATEGORY
    distinct = min(text.nunique() / len(text) for text in filled)
    if role is Role.NUMBER:  # a few small whole numbers are labels, such as a genre's
        are_labels = distinct < 0.2 and all(
            text.nunique() <= 20 and text.str.fullmatch(r"\d\d?").all() for text in filled
        )
        return Kind.CATEGORY if are_labels else Kind.NUMBER
    if role is Role.CODE:
        # A duplicate repeats its key, but a short code that many share is a category.
        is_long = min(sample(text).str.len().mean() for text in filled) > 4
        return Kind.KEY if distinct > (0.05 if is_long else 0.8) else Kind.CATEGORY
    # Values that were picked from a list are few, and hardly any of them stands alone as a typing error does.
    alone = max((text.value_counts() == 1).mean() for text in filled)
    if distinct < 0.2 and (alone < 0.1 or max(text.nunique() for text in filled) <= 100):
        return Kind.CATEGORY
    is_long = role is Role.WORDS and np.mean([sample(text).str.count(" ").mean() for text in filled]) >= 4
    return Kind.TEXT if is_long else Kind.NAME
