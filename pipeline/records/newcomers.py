"""Weigh records that were not there when the model was fitted, in a time that does not grow with the tables."""

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.pipeline.evidence.profiles.column import Column, Kind
from linkctl.pipeline.evidence.profiles.reading import IDENTIFYING
from linkctl.pipeline.records import sampler
from linkctl.pipeline.records.fields import (
    EDGES,
    NUMBERS,
    ORIGINAL,
    TEXT,
    THINGS,
    WORDS,
    Field,
    SetField,
    SpellingField,
    ValueField,
    Values,
    VectorField,
    other_alphabets,
    places_among,
)
from linkctl.pipeline.records.learning import pair_weights
from linkctl.pipeline.records.model import RecordModel
from linkctl.pipeline.records.reading import copied_words, name_codes, own_name, without_copies, words_of
from linkctl.pipeline.records.settings import RECORDS

# By a field's title and part, a row for each newcomer: its text, its set or its unit vector.
Given = dict[tuple[str, str], Any]


@dataclass(frozen=True, eq=False)
class Weighed:
    """For each pair of a newcomer and an account."""

    odds: np.ndarray  # the likelihood ratio of being that account's person, against being a new one
    prior: np.ndarray  # the prior odds of that, for a further record of the newcomer's network
    level: np.ndarray  # by field
    weight: np.ndarray  # by field: the log likelihood ratio
    fields: list[Field]  # those that were compared


class OpenModel:
    """A fitted model whose people stay as they are. It changes the model's fields, so it needs one of its own."""

    def __init__(self, model: RecordModel, columns: list[Column], person: np.ndarray) -> None:
        self.model, self.person, self.people = model, person, int(person.max(initial=0)) + 1
        self.shape = np.zeros((self.people, model.network.max(initial=0) + 1), np.int32)
        np.add.at(self.shape, (person, model.network), 1)
        self.copied = copied_words(columns)
        if any(field.part == EDGES for field in model.fields) and (
            named := own_name(without_copies(columns, self.copied))
        ):
            self.name_codes = name_codes(named)
        # With those that too few records have to be weighed, but that another field looks at.
        helpers = [getattr(field, name, None) for field in model.fields for name in ("opposite", "street")]
        self.fields: list[Field] = list(dict.fromkeys([*model.fields, *filter(None, helpers)]))
        personal = {column.title for column in columns if column.kind in (Kind.PERSON, *IDENTIFYING)}
        echo, fresh = model.rates.echo.copy(), model.rates.fresh.copy()
        for position, field in enumerate(model.fields):
            if np.ptp(model.network[field.filled]) == 0:  # no pair across networks has taught it anything
                echo[sampler.ACROSS, position] = echo[sampler.INSIDE, position]
                fresh[sampler.ACROSS, position] = fresh[sampler.INSIDE, position]
            if isinstance(field, ValueField):
                field.recount(person, for_newcomer=True)
                if field.title in personal and not isinstance(field, SpellingField):
                    field.equal_chance *= min(field.count / RECORDS.least_population, 1)
            elif isinstance(field, SetField):
                field.rarity = np.log(field.filled.sum() / np.maximum(field.holders, 1))
        self.rates = model.rates._replace(echo=echo, fresh=fresh)

    def read(self, size: int, columns: list[Column], things: pd.DataFrame | None, edges: pd.DataFrame | None) -> Given:
        """`things` are as a network has them, and `edges` has a `record` and the `account` that is its neighbour."""
        by_title, given = {column.title: column for column in without_copies(columns, self.copied)}, Given()
        for field in self.fields:
            key, column = (field.title, field.part), by_title.get(field.title)
            if field.part == THINGS and things is not None:
                uses = things[things["kind"] == field.title]
                given[key] = _sets(field, size, uses["account"].to_numpy(), uses["thing"].to_numpy(object))
            elif field.part == EDGES and edges is not None:
                given[key] = _sets(field, size, edges["record"].to_numpy(), self.name_codes[edges["account"]])
            elif field.part in (THINGS, EDGES) or column is None:
                continue
            elif field.part == WORDS:
                rows, words = words_of(column.text)
                given[key] = _sets(field, size, rows, words.to_numpy(object))
            elif field.part == NUMBERS and isinstance(field, VectorField) and column.numbers is not None:
                given[key] = field.units(column.numbers)
            elif field.part == ORIGINAL and column.original is not None:
                given[key] = other_alphabets(column.original).to_numpy(object)
                given[field.title, TEXT] = column.text.to_numpy(object)
            elif field.part in (TEXT, *column.parts):
                given[key] = column.parts.get(field.part, column.text).to_numpy(object)
        return given

    def of_accounts(self, accounts: np.ndarray) -> Given:
        """What these accounts would give, if they were newcomers."""
        given = Given()
        for field in self.fields:
            if isinstance(field, ValueField):
                given[field.title, field.part] = np.append(field.values.texts, "")[field.code[accounts]]
            else:
                given[field.title, field.part] = (field.sets if isinstance(field, SetField) else field.unit)[accounts]  # type: ignore[attr-defined]
            if isinstance(field, SpellingField):
                given.setdefault((field.title, TEXT), np.append(field.latin_texts, "")[field.transliterated[accounts]])
        return given

    def weigh(
        self, given: Given, record: np.ndarray, account: np.ndarray, network: int | None, own: np.ndarray | None = None
    ) -> Weighed:
        """The pairs are sorted by record. With no `network`, the newcomers are of a further one.

        `own` has the account that each newcomer really is, when loaded accounts stand in for newcomers.
        """
        size = next(iter(given.values())).shape[0]
        rows, other = np.unique(account, return_inverse=True)
        parts, i = self._excerpts(given, rows, size), record + len(rows)
        level = np.full((len(record), len(self.model.fields)), sampler.MISSING, np.uint8)
        surprise, weight = np.zeros((2, *level.shape), np.float32)
        across = (self.model.network[account] != network).astype(np.uint8)
        compared = [n for n, field in enumerate(self.model.fields) if (field.title, field.part) in given]
        for n in compared:
            if isinstance(part := parts[self.model.fields[n]], ValueField):
                part.meet(i, other)
            level[:, n], surprise[:, n] = part.compare(other, i)
            weight[:, n] = pair_weights(self.rates, n, across, level[:, n], surprise[:, n])

        start = np.searchsorted(i, np.arange(len(rows) + size + 1))
        pairs = sampler.Comparisons(start, other.astype(np.int32), across, np.zeros(len(i), bool), level, surprise)
        labels, person = np.unique(
            np.r_[self.person[rows], np.full(size, -1) if own is None else self.person[own]], return_inverse=True
        )
        networks = np.r_[self.model.network[rows], np.full(size, network or 0)]
        state = sampler.Partition(person.astype(np.int32), networks, np.zeros(len(person), bool), self.shape[labels])
        odds, prior = np.zeros((2, len(i)))
        model = sampler.Model(pairs, self.rates, self.model.shapes, state, sampler.scratch(pairs))
        sampler.weigh_records(np.arange(size) + len(rows), model, odds, prior)
        fields = [parts[self.model.fields[n]] for n in compared]
        return Weighed(odds, prior, level[:, compared], weight[:, compared], fields)

    def _excerpts(self, given: Given, rows: np.ndarray, size: int) -> dict[Field, Field]:
        """Each field for these accounts and then the newcomers, with the chances of the whole tables."""
        parts: dict[Any, Any] = {}
        titles = {title for title, _ in given}
        for field in (field for field in self.fields if field.title in titles):
            if isinstance(field, ValueField):
                sharing = [each for each in self.fields if isinstance(each, ValueField) and each.values is field.values]
                parts |= {} if field in parts else _value_excerpts(sharing, given, rows, size)
            elif (new := given.get((field.title, field.part))) is not None:
                parts[field] = _scored_excerpt(field, new, rows)
        for field, part in parts.items():
            vars(part).update({name: parts[each] for name in ("opposite", "street") if (each := vars(field).get(name))})
            if isinstance(field, SpellingField) and (field.title, ORIGINAL) in given:
                latin = places_among(field.latin_texts, given[field.title, TEXT])[1]
                part.transliterated = np.r_[field.transliterated[rows], latin]
        return parts


def _sets(field: Any, size: int, row: np.ndarray, member: np.ndarray) -> sp.csr_matrix:
    """A member that no account has goes to one further column, where it fills the set and is shared with nobody."""
    code = places_among(field.members, member)[1] % (len(field.members) + 1)
    return sp.csr_matrix((np.ones(len(code), bool), (row, code)), (size, len(field.members) + 1))


def _scored_excerpt(field: Field, new: Any, rows: np.ndarray) -> Field:
    part = copy(field)
    if isinstance(part, SetField):
        old = part.sets[rows]
        old.resize(len(rows), new.shape[1])
        part.sets = sp.vstack([old, new], "csr")
        part.filled = np.diff(part.sets.indptr) > 0
    elif isinstance(part, VectorField):
        part.unit, part.filled = np.r_[part.unit[rows], new], np.r_[part.filled[rows], new.any(axis=1)]
    return part


def _value_excerpts(fields: list[ValueField], given: Given, rows: np.ndarray, size: int) -> dict[Field, Field]:
    """The fields share their values."""
    whole = fields[0].values
    texts = np.concatenate([given.get((field.title, field.part), np.full(size, "", object)) for field in fields])
    code = places_among(whole.texts, texts)[1]
    is_new = (code < 0) & (texts != "")
    numbers, new = pd.factorize(texts[is_new])
    code[is_new] = len(whole) + numbers
    codes = np.hstack([np.stack([field.code[rows] for field in fields]), code.reshape(len(fields), -1)])
    used = np.unique(codes[codes >= 0])
    kept = used[used < len(whole)]
    values = Values(np.r_[whole.texts[kept], new], whole.likeness_of)
    codes = np.where(codes >= 0, np.searchsorted(used, codes), -1)
    return {field: field.excerpt(rows, code, values, kept) for field, code in zip(fields, codes, strict=True)}
