"""The loaded networks' columns, and how a record's cells are read into them."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from linkctl.model.errors import InputError
from linkctl.model.titles import fold
from linkctl.pipeline.evidence.profiles.addresses import FIRST_LINE
from linkctl.pipeline.evidence.profiles.cells import joined, without_blanks
from linkctl.pipeline.evidence.profiles.column import Column, Kind
from linkctl.pipeline.evidence.profiles.fields import NAME_ROLES, VAGUE_ROLES, Field, Group, Role, by_network
from linkctl.pipeline.evidence.profiles.names import FurtherNames, whole_name
from linkctl.pipeline.evidence.profiles.pairing import exact_key, pair_columns
from linkctl.pipeline.evidence.profiles.quantities import vector_width
from linkctl.pipeline.evidence.profiles.reading import IDENTIFYING, Values, read_values, role_of
from linkctl.pipeline.evidence.profiles.requests import listing
from linkctl.pipeline.evidence.profiles.screening import screen_columns
from linkctl.pipeline.evidence.profiles.titles import role_of_title
from linkctl.pipeline.lookup.loaded import Loaded, Records
from linkctl.pipeline.lookup.settings import LOOKUP
from linkctl.pipeline.multi_network.options import fitting
from linkctl.pipeline.profiles import own_columns

# A record's field, with the loaded field that has its title, if one has.
Assigned = dict[Field, Field | None]
# These are read with all the networks' cells in view. The others follow the conventions of a single column.
READ_TOGETHER = (Role.STREET, Role.PHONE, Role.CODE, Role.POSTCODE)
# Where no column has a title's own role, it goes to one of these.
STAND_INS = {
    Role.BIRTH_DATE: (Role.BIRTH_YEAR,),
    Role.BIRTH_YEAR: (Role.BIRTH_DATE,),
    Role.POSTCODE: (Role.STREET,),
    Role.CITY: (Role.STREET,),
    Role.HOUSE_NUMBER: (Role.STREET,),
    Role.ANY_NAME: (Role.ORGANISATION, Role.HANDLE),
}


class LoadedColumns:
    """As `link` pairs and screens them, together with those that only one network has."""

    def __init__(self, loaded: Loaded) -> None:
        self.loaded, networks = loaded, loaded.networks
        self.options = options = fitting(networks, loaded.options.profiles)
        pairing = pair_columns(networks, options)
        self.unused, self.key, misleading = pairing.unused, pairing.key, _misleading(loaded, pairing.columns)
        for column, reason in misleading.items():
            for name, titles in column.sources.items():
                self.unused[name] |= dict.fromkeys(titles, reason)
        self.columns = [column for column in [*pairing.columns, self.key] if column and column not in misleading]
        for side, network in enumerate(networks):
            self.columns += own_columns(networks, side, options, self.unused[network.name], self.columns)
        self.readers = {column: _Reader(column, loaded) for column in self.columns}

    def read(self, records: Records) -> tuple[list[Column], dict[str, str]]:
        """The columns that the records fill, and why each of their other titles is left out."""
        assigned: dict[Column, Assigned] = {}
        profiles, left_out = records.profiles.reset_index(drop=True), {}
        cells = {fold(title): profiles[title] for title in profiles}
        # The records' own ids are evidence too, where they are handles, e-mail addresses or a shared key.
        if ids := records.ids.name:
            cells[fold(ids)] = pd.Series(records.ids.array, name=ids)
        for title in (each.name for each in cells.values()):
            places = self._titled(title, records.network, cells) or self._by_meaning(title, cells)
            if title == ids and self.options.ids_are_handles:
                places = [(self._id_column, Role.HANDLE, None)]
            for column, role, model in places:
                fields = assigned.setdefault(column, {})
                if model is None or model not in fields.values():
                    fields[_field(title, role, model, cells)] = model
            if not places and title != ids:
                left_out[title] = self._why_unused(title)
        columns = [self.readers[column].read(fields) for column, fields in assigned.items()]
        columns = [each for each in columns if any((text != "").any() for text in (each.text, *each.parts.values()))]
        return [exact_key(each) if self.key and each.title == self.key.title else each for each in columns], left_out

    @property
    def _id_column(self) -> Column:
        return next(each for each in reversed(self.columns) if each.title in ("id", "account id"))

    def _titled(self, title: str, network: int | None, cells: dict) -> list[tuple[Column, Role, Field | None]]:
        """By a loaded network's own title. That of the record's network comes first."""
        name = None if network is None else self.loaded.names[network]
        found = [
            (column, field)
            for column in self.columns
            for field in column.examples
            if fold(title) in map(fold, field.titles) and all(fold(each) in cells for each in field.titles)
        ]
        own = [(c, f) for c, f in found if name in c.sources and (len(c.sources) == 1 or f.network == network)]
        models = dict(reversed(own or found))
        # "name" is a surname only beside a given name.
        is_alone = role_of_title(title) is Role.ANY_NAME and _name_role(cells) is Role.FULL_NAME
        return [
            (column, Role.FULL_NAME if is_alone and field.role in NAME_ROLES else field.role, field)
            for column, field in models.items()
        ]

    def _by_meaning(self, title: str, cells: dict) -> list[tuple[Column, Role, Field | None]]:
        role = role_of_title(title)
        if role is None or role in VAGUE_ROLES or self._reason(title):
            return []
        if role in (*NAME_ROLES, Role.ANY_NAME):
            for column in (column for column in self.columns if column.kind is Kind.PERSON):
                return [(column, _name_role(cells) if role is Role.ANY_NAME else role, None)]
        for wanted in (role, *STAND_INS.get(role, ())):
            for column in self.columns:
                if any(wanted in (field.role, role_of_title(field.title)) for field in column.examples):
                    return [(column, role, None)]
        return []

    def _reason(self, title: str) -> str | None:
        return next(
            (why for each in self.unused.values() for own, why in each.items() if fold(own) == fold(title)), None
        )

    def _why_unused(self, title: str) -> str:
        if reason := self._reason(title):
            return "the last run ignored it" if reason == "ignored" else reason
        for field in (field for column in self.columns for field in column.examples if field.made_of):
            if fold(title) in map(fold, field.titles):
                return f"it needs all of {', '.join(field.titles)}"
        if role_of_title(title) in (None, *VAGUE_ROLES):
            raise InputError(
                f"No loaded network has a column {title!r}, or one that means the same. "
                f"{listing(self.loaded.networks)} Rename it, or leave it out with --ignore-column."
            )
        return "no loaded network has such a column"


def _name_role(cells: dict) -> Role:
    """What a title such as "name" means among a record's other titles."""
    roles = {role_of_title(cell.name) for cell in cells.values()} & {Role.GIVEN, Role.FAMILY}
    return Role.FULL_NAME if len(roles) != 1 else Role.FAMILY if Role.GIVEN in roles else Role.GIVEN


def _field(title: str, role: Role, model: Field | None, cells: dict) -> Field:
    if not (model and model.made_of):
        return Field(-1, title, without_blanks(cells[fold(title)], keep_names=role in NAME_ROLES), role)
    parts = tuple(Field(-1, each, without_blanks(cells[fold(each)])) for each in model.titles)
    whole = parts[0].cells if role is Role.VECTOR else joined([part.cells for part in parts], "-")
    return Field(-1, model.title, whole, role, made_of=parts)


def _misleading(loaded: Loaded, columns: list[Column]) -> dict[Column, str]:
    """Those that `link` leaves out between some two networks."""
    found: dict[Column, str] = {}
    for one, other in combinations(range(len(loaded.names)), 2):
        pair, rows = (loaded.names[one], loaded.names[other]), np.r_[loaded.accounts(one), loaded.accounts(other)]
        cut = {_rows_of(column, rows): column for column in columns if {*pair} <= {*column.sources}}
        found |= {cut[column]: why for column, why in screen_columns(loaded.tasks[pair], list(cut))[1].items()}
    return found


def _rows_of(column: Column, rows: np.ndarray) -> Column:
    numbers = None if column.numbers is None else column.numbers[rows]
    return replace(column, text=column.text.iloc[rows].reset_index(drop=True), numbers=numbers)


class _Reader:
    """Reads further cells as a column's own were read."""

    def __init__(self, column: Column, loaded: Loaded) -> None:
        self.column, self.role = column, role_of(list(column.examples))
        self.examples = {field: _few(field) for field in column.examples}
        written = [
            (side, network.profiles[title])
            for side, network in enumerate(loaded.networks)
            for title in column.sources.get(network.name, ())
            if title in network.profiles
        ]
        if self.role in NAME_ROLES:
            self.names = FurtherNames(list(column.examples), pd.DataFrame(column.parts), [each for _, each in written])
        # A form's default, or a shop's own phone number, shows only in the whole column.
        self.defaults: set[str] = set()
        for side, cells in written if column.kind in IDENTIFYING else ():
            self.defaults.update(cells[(column.text.iloc[loaded.accounts(side)] == "").to_numpy()].unique().tolist())

    def read(self, fields: Assigned) -> Column:
        if self.role in NAME_ROLES:
            parts, original = self.names.read(fields)
            values = Values(whole_name(parts), None, dict(parts.items()), original)
        elif self.role is Role.STREET:
            values = self._address(list(fields))
        else:
            (first, model), *others = fields.items()
            for other, _ in others:  # such as a phone and a mobile number, where the networks have one column for both
                first.cells = first.cells.mask(first.cells == "", other.cells)
            values = self._plain(first, model)
        return replace(
            self.column, text=values.text, numbers=values.numbers, parts=values.parts or {}, original=values.original
        )

    def _address(self, fields: Group) -> Values:
        model = min(by_network(list(self.examples.values())).values(), key=len)
        values = read_values([*model, *fields], Role.STREET)[0]
        if values.parts and not any(field.role in FIRST_LINE for field in fields):
            blank = pd.Series("", values.text.index, "str")
            return Values(blank, parts={"postcode": values.parts["postcode"]})
        return values

    def _plain(self, field: Field, model: Field | None) -> Values:
        if len(self.defaults) > 1:
            field.cells = field.cells.mask([cell in self.defaults for cell in field.cells.tolist()], "")
        example, size = self.examples[model or self.column.examples[0]], len(field.cells)
        if self.role is Role.VECTOR:
            values = read_values([field], self.role)[0] if (field.cells != "").any() else None
            if values is None or values.numbers is None or values.numbers.shape[1] != vector_width(example):
                raise InputError(f"{field.title} must hold {vector_width(example)} numbers, as the loaded accounts do.")
            return values
        if self.role in READ_TOGETHER:
            return read_values([field, *self.examples.values()], self.role)[0]
        if size >= LOOKUP.examples:  # enough to show their own conventions
            return read_values([replace(field, title=example.title)], self.role)[0]
        both = replace(example, cells=pd.concat([field.cells, example.cells], ignore_index=True))
        values = read_values([both], self.role)[0]
        return Values(values.text[:size], original=None if values.original is None else values.original[:size])


def _few(field: Field) -> Field:
    rows = np.linspace(0, len(field.cells) - 1, LOOKUP.examples).astype(int)
    return replace(field, cells=field.cells.iloc[rows].reset_index(drop=True)) if len(field.cells) else field
