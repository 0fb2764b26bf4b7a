"""From paired columns, things and neighbours to the model's fields."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.network import Network
from linkctl.pipeline.evidence.profiles.column import Column, Kind
from linkctl.pipeline.records import levels
from linkctl.pipeline.records.fields import (
    EDGES,
    THINGS,
    WORDS,
    Field,
    NameField,
    PostcodeField,
    Role,
    SetField,
    SpellingField,
    ValueField,
    Values,
    VectorField,
    coded,
)

NEIGHBOURS = "neighbours' names"
LIKENESS = {
    Kind.EMAIL: levels.emails,
    Kind.PHONE: levels.identifiers,
    Kind.KEY: levels.identifiers,
    Kind.BIRTH_DATE: levels.dates,
    Kind.DATE: levels.dates,
    Kind.BIRTH_YEAR: levels.years,
}
WORDY = (Kind.PERSON, Kind.NAME, Kind.TEXT, Kind.CATEGORY, Kind.ADDRESS)
PROSE_WORDS = 5  # text that is usually this long is a set of words, and shorter text is a phrase
COPY_SAMPLE, COPY_SHARE = 1000, 0.8


def read_fields(networks: Sequence[Network], columns: list[Column]) -> list[Field]:
    """The fields that at least two records have."""
    columns = without_copies(columns, copied_words(columns))
    named = own_name(columns)
    fields: list[Field] = []
    for column in columns:
        if column.kind is Kind.PERSON:
            fields += _name_parts(column, is_own=column is named)
        else:
            fields += _plain(column, is_own_name=column is named)
    fields += _things(networks)
    if named is not None and any(len(network.source) for network in networks):
        fields.append(_neighbours(networks, named))
    return [field for field in fields if field.filled.sum() > 1]


def own_name(columns: list[Column]) -> Column | None:
    people = [column for column in columns if column.kind is Kind.PERSON]
    return next(iter(people or [column for column in columns if column.kind is Kind.NAME]), None)


def _plain(column: Column, is_own_name: bool) -> Iterator[Field]:
    title, text = column.title, column.text
    role = Role.BIRTH if column.kind in (Kind.BIRTH_DATE, Kind.BIRTH_YEAR) else Role.CIRCUMSTANCE
    if is_own_name:
        yield ValueField.of(title, Role.OWN_NAME, text, levels.phrases)
        yield from _own_spelling(column, Role.FAMILY_NAME)
    elif column.kind is Kind.VECTOR and column.numbers is not None:
        yield VectorField(title, column.numbers)
    elif column.kind is Kind.NUMBER and column.numbers is not None:
        yield ValueField.of(title, role, text, partial(levels.numbers, np.sort(coded(text)[1].astype(float))))
    elif column.kind is Kind.ADDRESS and {"street", "postcode"} <= set(column.parts):
        postcode = PostcodeField.of(title, role, column.parts["postcode"], levels.identifiers, "postcode")
        postcode.street = ValueField.of(title, role, column.parts["street"], levels.phrases, "street")
        yield from (postcode.street, postcode)
    elif column.kind is Kind.TEXT and (text[text != ""].str.count(" ") + 1).mean() >= PROSE_WORDS:
        yield SetField(title, role, *words_of(text), len(text), WORDS)
    else:
        yield ValueField.of(title, role, text, LIKENESS.get(column.kind, levels.phrases))


def words_of(text: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Each word's row, and the words."""
    words = text.reset_index(drop=True).str.findall(r"\w+").explode().dropna()
    return words.index.to_numpy(), words


def _name_parts(column: Column, is_own: bool) -> Iterator[Field]:
    """Another person's name, such as a parent's or an employer's, is a circumstance that relatives share."""
    codes, values = coded(pd.concat([column.parts[part] for part in ("given", "middle", "family")]))
    if not len(values):
        return
    given, middle, family = codes.reshape(3, -1)
    _place_lone_names(given, family, len(values))
    own, shared = (Role.OWN_NAME, Role.FAMILY_NAME) if is_own else (Role.CIRCUMSTANCE, Role.CIRCUMSTANCE)
    names = Values(values, levels.names)
    first, between, last = (
        NameField(column.title, role, code, names, part)
        for role, code, part in ((own, given, "given"), (shared, middle, "middle"), (shared, family, "family"))
    )
    first.opposite, last.opposite = last, first
    yield from (first, last, between)
    yield from _own_spelling(column, shared)


def _place_lone_names(given: np.ndarray, family: np.ndarray, values: int) -> None:
    """A name of one word goes to the part where whole names more often have that word."""
    whole = (given >= 0) & (family >= 0) & (given != family)
    as_given, as_family = (np.bincount(part[whole], minlength=values) for part in (given, family))
    word = np.maximum(given, family)
    for part, other, lead in ((given, family, as_given - as_family), (family, given, as_family - as_given)):
        moved = ~whole & (word >= 0) & (lead[word] > 0)
        part[moved], other[moved] = word[moved], -1


def _own_spelling(column: Column, role: Role) -> Iterator[Field]:
    if column.original is not None:
        yield SpellingField(column.title, role, column.original, column.text)


def _things(networks: Sequence[Network]) -> Iterator[Field]:
    starts = np.cumsum([0, *(network.size for network in networks)])
    uses = [
        network.things[["account", "kind", "thing"]].assign(account=network.things["account"] + start)
        for network, start in zip(networks, starts, strict=False)
        if network.things is not None
    ]
    for kind, rows in pd.concat(uses).groupby("kind", observed=True) if uses else ():
        rows = rows[rows["thing"].notna() & (rows["thing"] != "")]
        yield SetField(str(kind), Role.CIRCUMSTANCE, rows["account"].to_numpy(), rows["thing"], starts[-1], THINGS)


def _neighbours(networks: Sequence[Network], names: Column) -> Field:
    code = name_codes(names)
    account, neighbour = sp.block_diag([network.adjacency() for network in networks], "csr").nonzero()
    named = code[neighbour] >= 0
    return SetField(NEIGHBOURS, Role.CIRCUMSTANCE, account[named], pd.Series(code[neighbour[named]]), len(code), EDGES)


def name_codes(names: Column) -> np.ndarray:
    """A neighbour is known by initial and family name, which most spellings of a name share."""
    if names.kind is not Kind.PERSON:
        return coded(names.text)[0]
    return coded((names.parts["given"].str[:1] + " " + names.parts["family"]).str.strip())[0]


def copied_words(columns: list[Column]) -> list[tuple[str, str]]:
    """The titles of a column and of one that copies its words, as a display name does from a name."""
    wordy = [column for column in columns if column.kind in WORDY and len(column.text)]
    wordy.sort(key=lambda column: (column.kind is not Kind.PERSON, column.text.str.len().mean()))
    text, found = {column.title: column.text for column in wordy}, []
    for source, target in combinations(wordy, 2):
        if _copies(source.text, text[target.title]):
            text[target.title] = _other_words(text[target.title], source.text)
            found.append((source.title, target.title))
    return found


def without_copies(columns: list[Column], copied: list[tuple[str, str]]) -> list[Column]:
    """Copied words must count once."""
    given = {column.title: column for column in columns}
    kept = dict(given)
    for source, title in copied:
        if source in given and title in given:
            rest = _other_words(kept[title].text, given[source].text)
            kept[title] = replace(kept[title], text=rest, kind=Kind.TEXT, parts={}, original=None)
    return list(kept.values())


def _copies(source: pd.Series, target: pd.Series) -> bool:
    both = np.flatnonzero((source != "").to_numpy() & (target != "").to_numpy())
    both = both[:: len(both) // COPY_SAMPLE + 1]
    sets = [(set(x.split()), set(y.split())) for x, y in zip(source.iloc[both], target.iloc[both], strict=True)]
    return sum(x <= y or y <= x for x, y in sets) > COPY_SHARE * len(sets)


def _other_words(target: pd.Series, source: pd.Series) -> pd.Series:
    rows = zip(target.tolist(), source.tolist(), strict=True)
    return pd.Series(
        ["" if x == y else " ".join(word for word in x.split() if word not in y.split()) for x, y in rows], dtype="str"
    )
