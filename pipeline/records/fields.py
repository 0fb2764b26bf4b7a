"""A field is one piece of evidence about each record: a value, a set or a vector."""

from copy import copy
from enum import Enum, auto
from typing import Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.pipeline.records import levels
from linkctl.pipeline.records.frequencies import chance_of_equal, mass_near
from linkctl.pipeline.records.sampler import EQUAL, LEVELS, MISSING, UNLIKE, overlaps
from linkctl.pipeline.threads import blocks_of

Pairs = tuple[np.ndarray, np.ndarray]
Compared = tuple[np.ndarray, np.ndarray]  # for each pair: its level, and that level's surprise
# A field's `part` says what it was read from: one of these, or one of its column's `parts`.
TEXT, ORIGINAL, WORDS, NUMBERS, THINGS, EDGES = "text", "original", "words", "numbers", "things", "edges"


class Role(Enum):
    """What a field says about relatives and namesakes."""

    OWN_NAME = auto()  # namesakes share it, and relatives only by chance
    FAMILY_NAME = auto()  # both may share it
    BIRTH = auto()  # both share it only by chance
    CIRCUMSTANCE = auto()  # relatives, housemates and colleagues may share it


class Values:
    """The distinct values of a field, and how alike any two of them are."""

    def __init__(self, texts: np.ndarray, likeness_of: levels.LikenessOf) -> None:
        self.texts, self.likeness_of, self.likeness = texts, likeness_of, likeness_of(texts)

    def __len__(self) -> int:
        return len(self.texts)


class ValueField:
    """One value for each record. Its surprise depends on the value: Smith is near to more records than Zweig."""

    def __init__(self, title: str, role: Role, code: np.ndarray, values: Values, part: str = TEXT) -> None:
        self.title, self.role, self.code, self.values, self.part = title, role, code, values, part
        self.filled = code >= 0
        self.count = max(int(self.filled.sum()), 1)
        self.share = np.bincount(code[self.filled], minlength=max(len(values), 1)) / self.count
        self.mass, self.unseen_mass = np.zeros((len(values), LEVELS), np.float32), np.zeros(LEVELS, np.float32)
        self.equal_chance = self.share[code]

    @classmethod
    def of(cls, title: str, role: Role, text: pd.Series, likeness_of: levels.LikenessOf, part: str = TEXT) -> Self:
        code, texts = coded(text)
        return cls(title, role, code, Values(texts, likeness_of), part)

    def measure(self, candidates: Pairs, random: Pairs) -> Compared:
        """Estimate the chances of near values, and compare the candidates."""
        return self._compare(self.code[candidates[0]], self.code[candidates[1]], candidates, random)

    def compare(self, i: np.ndarray, j: np.ndarray) -> Compared:
        return self._compare(self.code[i], self.code[j], (i, j))

    def recount(self, person: np.ndarray, for_newcomer: bool = False) -> None:
        self.equal_chance = chance_of_equal(self.code, person, for_newcomer)

    def excerpt(self, rows: np.ndarray, code: np.ndarray, values: Values, kept: np.ndarray) -> Self:
        """Some `rows` and then newcomers, with the whole table's chances. `values` begin with the `kept` old ones."""
        part, new = copy(self), len(values) - len(kept)
        part.code, part.values, part.filled = code, values, code >= 0
        part.share = np.maximum(np.r_[self.share[kept], np.zeros(max(new, 1))], 1 / self.count)
        part.equal_chance = np.r_[self.equal_chance[rows], np.zeros(len(code) - len(rows))]
        part.mass = np.r_[self.mass[kept], np.tile(self.unseen_mass, (new, 1))]
        return part

    def meet(self, i: np.ndarray, j: np.ndarray) -> None:
        """In an excerpt: a newcomer's value is near to at least as many records as these pairs show."""
        x, y = self.code[i], self.code[j]
        u, v = np.divmod(pd.unique(self._keys(x, y)[(x >= 0) & (y >= 0) & (x != y)]), max(len(self.values), 1))
        seen = mass_near(self.share[: len(self.values)], u, v, self.values.likeness(u, v))
        self.mass = np.maximum(self.mass, seen + self.unseen_mass)

    def _compare(self, x: np.ndarray, y: np.ndarray, pairs: Pairs, random: Pairs | None = None) -> Compared:
        level, surprise = np.full(len(x), MISSING, np.uint8), np.zeros(len(x), np.float32)
        both = (x >= 0) & (y >= 0)
        equal, unequal = np.flatnonzero(both & (x == y)), np.flatnonzero(both & (x != y))
        level[equal] = EQUAL
        surprise[equal] = 1 / np.maximum(self.equal_chance[pairs[0][equal]], self.equal_chance[pairs[1][equal]])

        x, y = x[unequal], y[unequal]
        back, keys = pd.factorize(self._keys(x, y))
        u, v = np.divmod(keys, max(len(self.values), 1))
        found = self.values.likeness(u, v)
        if random is not None:
            self.unseen_mass = self._unseen_mass(keys, random)
            self.mass = mass_near(self.share, u, v, found) + self.unseen_mass
        chance = np.maximum(self.mass[u, found], self.share[v]) * np.maximum(self.mass[v, found], self.share[u])
        level[unequal], surprise[unequal] = found[back], (np.maximum(chance, 1e-18) ** -0.5)[back]
        return level, surprise

    def _keys(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.minimum(x, y).astype(np.int64) * len(self.values) + np.maximum(x, y)

    def _unseen_mass(self, seen: np.ndarray, random: Pairs) -> np.ndarray:
        """The share of random pairs at each level whose two values no candidate has set side by side."""
        x, y = (self.code[self.filled][end % self.filled.sum()] for end in random)
        unseen = (x != y) & ~pd.Series(self._keys(x, y)).isin(seen).to_numpy()
        return (np.bincount(self.values.likeness(x[unseen], y[unseen]), minlength=LEVELS) / len(x)).astype(np.float32)


class NameField(ValueField):
    """A part of a person's name. The parts share their values, so that one can be compared with another."""

    opposite: NameField | None = None  # the part that this one may have been swapped with

    def __init__(self, title: str, role: Role, code: np.ndarray, values: Values, part: str) -> None:
        super().__init__(title, role, code, values, part)
        self.letter, self.is_initial = _initials(values)
        self.letter_share = np.bincount(self.letter[:-1], self.share, 256).clip(1 / self.count)

    def excerpt(self, rows: np.ndarray, code: np.ndarray, values: Values, kept: np.ndarray) -> Self:
        part = super().excerpt(rows, code, values, kept)
        part.letter, part.is_initial = _initials(values)
        return part

    def _compare(self, x: np.ndarray, y: np.ndarray, pairs: Pairs, random: Pairs | None = None) -> Compared:
        level, surprise = super()._compare(x, y, pairs, random)
        # An initial says as much as its letter does, even beside the same initial.
        initial = (level == levels.INITIAL) | ((level == EQUAL) & self.is_initial[x])
        level[initial], surprise[initial] = levels.INITIAL, 1 / self.letter_share[self.letter[x[initial]]]
        if self.opposite is not None:
            self._allow_swaps(self.opposite, pairs, level, surprise)
        return level, surprise

    def _allow_swaps(self, opposite: NameField, pairs: Pairs, level: np.ndarray, surprise: np.ndarray) -> None:
        (x, y), (other_x, other_y) = ((part.code[pairs[0]], part.code[pairs[1]]) for part in (self, opposite))
        crossed = ((x == other_y) & (x >= 0)) | ((y == other_x) & (y >= 0))
        at = np.flatnonzero(crossed & (level >= UNLIKE) & ((other_x != other_y) | (other_x < 0)))
        # Each part answers for one of the two crossed comparisons.
        u, v = x[at], other_y[at]
        at, u, v = (part[(u >= 0) & (v >= 0)] for part in (at, u, v))
        alike = (u == v) | (self.values.likeness(u, v) < UNLIKE)
        level[at[alike]] = levels.SWAPPED
        share = np.maximum(self.share + opposite.share, 1e-9)
        surprise[at[alike]] = (np.where(u == v, 1, 0.1) / np.maximum(share[u], share[v]))[alike]


def _initials(values: Values) -> tuple[np.ndarray, np.ndarray]:
    """Each value's first letter as a number, and whether that is all of it. One more entry stands for a blank."""
    texts = [*values.texts.tolist(), "  "]
    return np.array([ord(text[0]) % 256 for text in texts]), np.array([len(text) == 1 for text in texts])


class PostcodeField(ValueField):
    """People move street and postcode at once, so a postcode that says what the street says is not counted again."""

    street: ValueField

    def _compare(self, x: np.ndarray, y: np.ndarray, pairs: Pairs, random: Pairs | None = None) -> Compared:
        level, surprise = super()._compare(x, y, pairs, random)
        one, other = self.street.code[pairs[0]], self.street.code[pairs[1]]
        level[(one >= 0) & (other >= 0) & (level == np.where(one == other, EQUAL, UNLIKE))] = MISSING
        return level, surprise


class SpellingField(ValueField):
    """A name in its own alphabet. It speaks only of records whose names are equal once transliterated."""

    def __init__(self, title: str, role: Role, original: pd.Series, transliterated: pd.Series) -> None:
        code, texts = coded(other_alphabets(original))
        super().__init__(title, role, code, Values(texts, levels.unrelated), ORIGINAL)
        latin, self.latin_texts = coded(transliterated)
        self.transliterated = np.where(self.filled, latin, -1)
        self.recount(np.arange(len(code)))

    def recount(self, person: np.ndarray, for_newcomer: bool = False) -> None:
        both, latin = (chance_of_equal(code, person, for_newcomer) for code in (self.code, self.transliterated))
        self.equal_chance = np.minimum(both / latin, 1)

    def _compare(self, x: np.ndarray, y: np.ndarray, pairs: Pairs, random: Pairs | None = None) -> Compared:
        speaks = self.transliterated[pairs[0]] == self.transliterated[pairs[1]]
        return super()._compare(np.where(speaks, x, -1), y, pairs)


class ScoredField:
    """A field whose pairs have a score. A level's surprise is one over the share of strangers who reach it."""

    def __init__(self, title: str, role: Role, filled: np.ndarray, part: str) -> None:
        self.title, self.role, self.filled, self.part = title, role, filled, part
        self.steps, self.chance = levels.OVERLAP_STEPS, np.ones(LEVELS)

    def scores(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def choose_steps(self, random_scores: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def measure(self, candidates: Pairs, random: Pairs) -> Compared:
        filled = np.flatnonzero(self.filled)
        self.random = filled[random[0] % len(filled)], filled[random[1] % len(filled)]
        scores = self.scores(*self.random)
        self.steps = self.choose_steps(scores[self.random[0] != self.random[1]])
        self.random_level = levels.of_score(scores, self.steps)
        level, _ = self.compare(*candidates)
        self.recount(np.arange(len(self.filled)), level)
        return level, (1 / self.chance)[level].astype(np.float32)

    def compare(self, i: np.ndarray, j: np.ndarray) -> Compared:
        level = np.full(len(i), MISSING, np.uint8)
        both = self.filled[i] & self.filled[j]
        level[both] = levels.of_score(self.scores(i[both], j[both]), self.steps)
        return level, (1 / self.chance)[level].astype(np.float32)

    def recount(self, person: np.ndarray, candidates_apart: np.ndarray) -> None:
        """Random pairs measure the common levels. The rare ones are nearly all among the candidates."""
        apart = self.random_level[person[self.random[0]] != person[self.random[1]]]
        sampled = np.maximum(np.bincount(apart, minlength=LEVELS) - 1, 0) / max(len(apart), 1)
        counted = (np.bincount(candidates_apart, minlength=LEVELS) + 1) / (self.filled.sum() ** 2 / 2)
        self.chance = np.minimum(np.maximum(sampled, counted), 1)


class SetField(ScoredField):
    """Words, things or neighbours' names. Two sets score the sum of the rarities of what they share."""

    def __init__(self, title: str, role: Role, account: np.ndarray, member: pd.Series, size: int, part: str) -> None:
        code, members = pd.factorize(member, sort=True)
        self.members = np.asarray(members)
        self.sets = sp.csr_matrix((np.ones(len(code), bool), (account, code)), (size, len(self.members)))
        super().__init__(title, role, np.diff(self.sets.indptr) > 0, part)
        self.holders = np.bincount(self.sets.indices, minlength=len(self.members))
        self.rarity = np.log(max(self.filled.sum(), 1) / np.maximum(self.holders - 1, 1))

    def scores(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return overlaps(self.sets.indptr, self.sets.indices, self.rarity, i, j)

    def choose_steps(self, random_scores: np.ndarray) -> np.ndarray:
        """Strangers with large sets share much, and the steps stretch to match."""
        usual = np.quantile(random_scores, 0.98) if len(random_scores) else 0
        return levels.OVERLAP_STEPS * max(1, usual / 7)


class VectorField(ScoredField):
    """Vectors score their cosine, about the mean of all."""

    def __init__(self, title: str, vectors: np.ndarray) -> None:
        super().__init__(title, Role.CIRCUMSTANCE, _is_vector(vectors), NUMBERS)
        self.centre = vectors[self.filled].sum(0) / max(self.filled.sum(), 1)
        self.unit = self.units(vectors)

    def units(self, vectors: np.ndarray) -> np.ndarray:
        """Zeros for a blank."""
        centred = np.where(_is_vector(vectors)[:, None], vectors - self.centre, 0).astype(np.float32)
        return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)

    def scores(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        cosines = np.zeros(len(i), np.float32)
        for block in blocks_of(len(i), 20_000):
            cosines[block] = np.einsum("ij,ij->i", self.unit[i[block]], self.unit[j[block]])
        return cosines

    def choose_steps(self, random_scores: np.ndarray) -> np.ndarray:
        spread = min(random_scores.std(), 0.3) if len(random_scores) else 0.3
        near = levels.COSINE_DEVIATIONS * spread
        return np.concatenate([near, near[-1] + (1 - near[-1]) * levels.COSINE_SHARES])


def _is_vector(vectors: np.ndarray) -> np.ndarray:
    return np.isfinite(vectors).all(1) & (vectors != 0).any(1)


Field = ValueField | ScoredField


def coded(text: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each record's position among the sorted distinct values, or -1 for a blank, and those values."""
    code, values = pd.factorize(text.mask(text == ""), sort=True)
    return code.astype(np.int32), np.asarray(values, object)


def places_among(values: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each would stand among sorted values, and where it does, or -1."""
    place = np.searchsorted(values, wanted)
    found = place < len(values)
    found[found] = values[place[found]] == wanted[found]
    return place, np.where(found, place, -1)


def other_alphabets(original: pd.Series) -> pd.Series:
    """Accents come and go, so only these count as a spelling of their own."""
    return original.where(original.str.contains("[^\x00-\u024f\u1e00-\u1eff]"), "")
