"""People's names, from one column or several, as given, middle and family names."""

import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, replace

import pandas as pd

from linkctl.pipeline.evidence.profiles.cells import each, in_ascii, joined, own_script, sample, words
from linkctl.pipeline.evidence.profiles.fields import Field, Group, Role, by_network
from linkctl.pipeline.evidence.profiles.lexicon import lexicon
from linkctl.pipeline.evidence.profiles.name_words import EAST_ASIAN, PARTICLES, name_words

PARTS = ("given", "middle", "family")
PART_ROLES = (Role.GIVEN, Role.MIDDLE, Role.FAMILY)
UNNAMED = ("test test", "unknown unknown", "no name", "first last", "firstname lastname", "anonymous", "deleted user")
DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


class Usage:
    """How often the tables use each word as a given name and as a family name."""

    def __init__(self) -> None:
        self.given: Counter[str] = Counter()
        self.family: Counter[str] = Counter()
        self.whole_families: set[str] = set()  # both as written and cleaned

    def leaning(self, word: str) -> float:
        """From 1 for a given name to -1 for a family name."""
        word = word.partition("-")[0]
        given, family = self.given.get(word, 0), self.family.get(word, 0)
        return (given - family) / (given + family) if given or family else 0.0

    def informed_leaning(self, word: str) -> float:
        return self.leaning(word) or _listed_leaning(word)

    def count(self, parts: pd.DataFrame) -> None:
        for part, counts in zip(PARTS, (self.given, self.given, self.family), strict=True):
            for name, count in parts[part].value_counts().to_dict().items():
                for word in name.split():
                    counts[word] += count
        self.whole_families.update(parts["family"].unique().tolist())


@dataclass(frozen=True)
class Habit:
    """How one column writes whole names, where no comma shows it."""

    family_first: bool
    two_family_names: bool  # as in Spain: the word beside the family name is another one
    initial_is_family: bool  # "John S." and not "Lee A"


PLAIN_HABIT = Habit(family_first=False, two_family_names=False, initial_is_family=True)
FEWEST_FOR_A_HABIT = 50


def read_names(group: Group) -> dict[int, tuple[pd.DataFrame, pd.Series]]:
    """For each network: the parts of its names, and the names in their own alphabet."""
    networks = by_network(group)
    wholes = {field: _without_monsieur(field.cells) for field in group if field.role is Role.FULL_NAME}
    names = {n: _from_columns(fields) for n, fields in networks.items() if any(f.role in PART_ROLES for f in fields)}
    usage = Usage()
    for family in (field.cells for field in group if field.role is Role.FAMILY):
        usage.whole_families.update(family[~family.str.isascii()].unique().tolist())
    for parts in names.values() if wholes else ():
        usage.count(parts)
    for whole, habit in _habits(wholes, usage).items():
        names[whole.network] = _with_whole(names.get(whole.network), wholes[whole], usage, habit)
    written = {n: joined([field.cells for field in fields]) for n, fields in networks.items()}
    digraphs = _digraphs(list(written.values()))
    return {n: _finished(names[n], written[n], usage, digraphs) for n in networks}


class FurtherNames:
    """Reads names that come later, by what the tables' own names have shown."""

    def __init__(self, examples: Group, parts: pd.DataFrame, written: list[pd.Series]) -> None:
        self.usage, self.digraphs = Usage(), _digraphs(written)
        self.usage.count(parts)
        for family in (field.cells for field in examples if field.role is Role.FAMILY):
            self.usage.whole_families.update(family.tolist())
        self.habits = _habits({field: field.cells for field in examples if field.role is Role.FULL_NAME}, self.usage)

    def read(self, fields: dict[Field, Field | None]) -> tuple[pd.DataFrame, pd.Series]:
        """Each field comes with the example that has its title, if one has."""
        parts = _from_columns(list(fields)) if any(field.role in PART_ROLES for field in fields) else None
        for whole in (field for field in fields if field.role is Role.FULL_NAME):
            cells, habit = _without_monsieur(whole.cells), self.habits.get(fields[whole] or whole, PLAIN_HABIT)
            if len(cells) >= FEWEST_FOR_A_HABIT:
                habit = _habits({whole: cells}, deepcopy(self.usage))[whole]
            parts = _with_whole(parts, cells, self.usage, habit)
        return _finished(parts, joined([field.cells for field in fields]), self.usage, self.digraphs)


def _habits(wholes: dict[Field, pd.Series], usage: Usage) -> dict[Field, Habit]:
    family_first = {whole: _learn_order(sample(cells), usage) for whole, cells in wholes.items()}
    return {whole: _habit(sample(cells), usage, family_first[whole]) for whole, cells in wholes.items()}


def _with_whole(parts: pd.DataFrame | None, cells: pd.Series, usage: Usage, habit: Habit) -> pd.DataFrame:
    """Beside other columns, a whole name counts where it says more. They show where the family names start."""
    if parts is None:
        return _from_whole(cells, usage, habit)
    whole = _from_whole(cells, usage, replace(habit, two_family_names=False))
    return whole.where(_length(whole) > _length(parts), parts, axis=0)


def whole_name(parts: pd.DataFrame) -> pd.Series:
    return joined([parts[part] for part in PARTS])


def _tidy(name: str) -> str:
    return " ".join([word for word in name_words(name) if word != ","]).replace("-", " ")


def _length(parts: pd.DataFrame) -> pd.Series:
    text = whole_name(parts)
    return text.str.count(" ") + (text != "")


def _without_monsieur(cells: pd.Series) -> pd.Series:
    """M. is an initial, except in a column that also has Mme."""
    is_french = sample(cells).str.match("(?i)(?:mme|mlle)\\b").mean() > 0.02
    return cells.str.replace(r"^M\.? ", "", regex=True) if is_french else cells


def _from_columns(fields: Group) -> pd.DataFrame:
    blank = pd.Series("", index=fields[0].cells.index, dtype="str")
    given, middle, family = (joined([f.cells for f in fields if f.role is role] or [blank]) for role in PART_ROLES)
    given, middle = each(given, _tidy), each(middle, _tidy)
    family = each(family, lambda name: _tidy(name) or " ".join(words(in_ascii(name).lower())))
    is_particle = middle.str.fullmatch(rf"(?:(?:{'|'.join(sorted(PARTICLES - {'t', 'al'}))})\b ?)+")
    return pd.DataFrame(
        {
            "given": given.str.replace(r" .*", "", regex=True),
            "middle": joined([given.str.replace(r"^\S+ ?", "", regex=True), middle.mask(is_particle, "")]),
            "family": family.mask(is_particle, joined([middle, family])),
        }
    )


def _from_whole(cells: pd.Series, usage: Usage, habit: Habit) -> pd.DataFrame:
    codes, values = pd.factorize(cells)
    split = [_split(name_words(_ordered(name, usage)), usage, habit) for name in values.tolist()]
    return pd.DataFrame(split, columns=list(PARTS), dtype="str").take(codes).reset_index(drop=True)


def _ordered(name: str, usage: Usage) -> str:
    """Chinese, Japanese and Korean names with no space in them start with the family name."""
    if not EAST_ASIAN.fullmatch(name):
        return name
    starts = (
        n for n in (3, 2, 1) if n < len(name) and (name[:n] in usage.whole_families or name[:n] in lexicon().family)
    )
    length = next(starts, 2 if len(name) > 3 else 1)
    return f"{name[:length]}, {name[length:]}"


def _listed_leaning(word: str) -> int:
    return (word in lexicon().given) - (word in lexicon().family)


def _learn_order(names: pd.Series, usage: Usage) -> bool:
    """Whether the family name comes first. The tables' own names decide, and failing that the common ones."""
    found = [each for name in names.tolist() if len(each := name_words(_ordered(name, usage))) > 1]
    for name in (name for name in found if "," in name):
        usage.family[name[0]] += 1
        usage.given[name[name.index(",") + 1]] += 1
    ends = [(name[0], name[-1]) for name in found if "," not in name and len(name[-1]) > 1]
    votes = [usage.leaning(first) - usage.leaning(last) for first, last in ends]
    if sum(map(abs, votes)) <= len(votes) / 5:
        votes = [_listed_leaning(first) - _listed_leaning(last) for first, last in ends]
    family_first = sum(votes) < 0
    for first, last in ends:
        usage.family[first if family_first else last] += 1
        usage.given[last if family_first else first] += 1
    return family_first


def _habit(names: pd.Series, usage: Usage, family_first: bool) -> Habit:
    found = [name for name in map(name_words, names.tolist()) if len(name) > 1 and "," not in name]
    inner = [name[1 if family_first else -2] for name in found if len(name) > 2]
    inner = [word for word in inner if word not in PARTICLES]
    shortened = [name[0] for name in found if len(name[-1]) == 1 < len(name[0])]
    return Habit(
        family_first,
        two_family_names=len(inner) > 0.3 * len(found) and sum(map(usage.informed_leaning, inner)) < -0.2 * len(inner),
        initial_is_family=sum(map(usage.informed_leaning, shortened)) > 0,
    )


def _split(found: list[str], usage: Usage, habit: Habit) -> tuple[str, str, str]:
    if "," in found:
        family, given = found[: found.index(",")], [word for word in found[found.index(",") :] if word != ","]
        while len(given) > 1 and given[-1] in PARTICLES and len(given[-1]) > 1:  # "Berg, Jan van der"
            family.insert(0, given.pop())
    else:
        given, family = _given_and_family(found, usage, habit)
    first, _, middle = " ".join(given).replace("-", " ").partition(" ")
    return first, middle, " ".join(family).replace("-", " ")


def _given_and_family(found: list[str], usage: Usage, habit: Habit) -> tuple[list[str], list[str]]:
    if len(found) < 2:
        return (found, []) if found and usage.leaning(found[0]) > 0 else ([], found)
    if len(found[-1]) == 1 < len(found[0]) and found[-1].isalpha() and not habit.initial_is_family:
        end = next(n for n, word in enumerate(found) if len(word) == 1)  # "Lee A B"
        return found[end:], found[:end]
    # One name may go against its column's order, when both of its ends say so.
    lean = usage.leaning(found[0]) - usage.leaning(found[-1])
    family_first = len(found[0]) > 1 and (lean < 1.6 if habit.family_first else lean < -1.6)
    length = 1 if len(found) == 2 else _family_length(found, usage, habit, family_first)
    return (found[length:], found[:length]) if family_first else (found[:-length], found[-length:])


def _family_length(found: list[str], usage: Usage, habit: Habit, family_first: bool) -> int:
    inwards = found if family_first else found[::-1]
    known = (
        n
        for n in range(len(found) - 1, 1, -1)
        if " ".join(found[:n] if family_first else found[-n:]) in usage.whole_families
    )
    length = next(known, 1 + inwards[0].isdigit())
    while length < len(found) - 1 and len(word := inwards[length]) > 1:
        has_particle = inwards[length - family_first] in PARTICLES
        if not has_particle and not (habit.two_family_names and usage.leaning(word) <= (0 if length == 1 else -0.5)):
            break
        length += 1
    return length


def _digraphs(columns: list[pd.Series]) -> dict[str, str]:
    """Mueller is Muller where the tables also have Müller."""
    names = (name for cells in columns for name in cells[cells.str.contains("[äöüøåÄÖÜØÅ]")].unique().tolist())
    found = {word for name in names for word in re.findall(r"\w+", name.lower())}
    return {long: short for word in found if (long := in_ascii(word.translate(DIGRAPHS))) != (short := in_ascii(word))}


def _finished(
    parts: pd.DataFrame, written: pd.Series, usage: Usage, digraphs: dict[str, str]
) -> tuple[pd.DataFrame, pd.Series]:
    if digraphs:
        parts = parts.apply(each, clean=lambda name: " ".join([digraphs.get(word, word) for word in name.split()]))
    text = whole_name(parts)
    if (unnamed := text.isin(UNNAMED)).any():
        parts, text = parts.mask(unnamed, "", axis=0), text.mask(unnamed, "")
    if not (foreign := ~written.str.isascii() & (text != "")).any():
        return parts, text

    def respell(both: str) -> str:
        cleaned, _, name = both.partition("|")
        spellings: dict[str, list[str]] = {}
        for word in re.findall(r"[^\s,.()-]+", _ordered(name, usage))[::-1]:
            spellings.setdefault("".join(words(in_ascii(word).lower())), []).append(word)
        return " ".join(spellings[word].pop() if spellings.get(word) else word for word in cleaned.split())

    return parts, text.mask(foreign, own_script(each(text[foreign] + "|" + written[foreign], respell)))
