"""Work out what one network's columns hold, from their titles and their contents."""

from datetime import date

import numpy as np
import pandas as pd

from linkctl.pipeline.evidence.profiles.addresses import STREET_WORD, postcodes_in
from linkctl.pipeline.evidence.profiles.cells import joined, sample, share, words
from linkctl.pipeline.evidence.profiles.contacts import EMAIL
from linkctl.pipeline.evidence.profiles.dates import days_since_1970, read_dates
from linkctl.pipeline.evidence.profiles.fields import DATE_ROLES, NAME_ROLES, Field, Group, Role
from linkctl.pipeline.evidence.profiles.genders import GENDERS
from linkctl.pipeline.evidence.profiles.lexicon import lexicon
from linkctl.pipeline.evidence.profiles.name_words import EAST_ASIAN, PARTICLES, name_words
from linkctl.pipeline.evidence.profiles.organisations import are_organisations
from linkctl.pipeline.evidence.profiles.quantities import LIST, NUMBER, gather_vectors, read_numbers
from linkctl.pipeline.evidence.profiles.titles import role_of_title, title_words

# A column keeps its kind despite some stray cells.
MOSTLY = 0.8
PHONE = r"(?:tel:? ?)?[+(]*\d[\d ()./-]{5,20}(?:(?:x|ext\.?) ?\d+)?"
YEAR = r"(?:1[5-9]|20)\d\d(?:\.0)?"
OTHER_EVENTS = frozenset(("hire", "hired", "start", "death", "died", "founded", "release", "released", "published"))
YEAR_DAYS = 365.25


def recognise(fields: Group) -> Group:
    """Give each of a network's fields its role, and join those that hold one value between them."""
    fields = gather_vectors(fields)
    unsettled = [field for field in fields if not field.is_settled]
    for field in unsettled:
        field.role = _role(field)
    _settle_names(fields)
    untitled = [field for field in unsettled if field.role is Role.DATE and _may_be_births(field)]
    if untitled and not any(field.role is Role.BIRTH_DATE for field in fields):
        min(untitled, key=lambda field: np.nanmedian(_days(field))).role = Role.BIRTH_DATE
    return _gather_birth_date(fields)


def word_share(field: Field, other: Field) -> float:
    """The share of a field's cells whose words all stand in the same row of the other."""
    rows = field.sample.index
    pairs = zip(field.sample.tolist(), other.text[rows].tolist(), strict=True)
    return float(np.mean([set(words(cell)) <= set(words(whole)) for cell, whole in pairs]))


def repeats(field: Field, others: Group) -> bool:
    """Whether a field says nothing but what the others say in the same row."""
    if not others or any(other.made_of for other in others):
        return False
    # The first rows rule out nearly every pair of columns.
    rows = field.sample.index
    for tried, allowed in ((rows[:3], 2), (rows[:: 1 + len(rows) // 200], 0.02 * min(len(rows), 200))):
        wholes = (" ".join(other.text.iat[row] for other in others) for row in tried)
        cells = (field.text.iat[row] for row in tried)
        if sum(not set(words(cell)) <= set(words(whole)) for cell, whole in zip(cells, wholes, strict=True)) > allowed:
            return False
    return field.sample.nunique() >= 10


def _role(field: Field) -> Role:
    said, cells = role_of_title(field.title), field.sample
    if share(cells, f".*{EMAIL}\\.\\w+.*") >= (0.5 if said is Role.EMAIL else MOSTLY) and cells.str.len().mean() < 80:
        return Role.EMAIL
    if share(cells, LIST) >= MOSTLY:
        return Role.VECTOR
    if said is not None and (role := _confirmed(said, field)):
        return role
    if _holds_dates(field, counted=False):
        return Role.DATE
    if share(cells, r"[^a-z]*(?:(?:x|ext\.?) ?\d+)?|" + NUMBER) >= MOSTLY and share(cells, r".*\d.*") >= MOSTLY:
        return _role_of_digits(cells, said)
    if share(cells, r"[a-z]{0,4}[-_ ]?\d[\d-]{3,}[a-z]?|[0-9a-f-]{16,}|[a-z]*\d+[a-z]+\d[a-z\d]*") >= MOSTLY:
        return Role.CODE
    if cells.isin(GENDERS).mean() >= MOSTLY and cells.map(GENDERS).nunique() == 2 and cells.str.len().max() > 1:
        return Role.GENDER
    if (cells.str.contains(STREET_WORD) & cells.str.contains(r"\d")).mean() > 0.4 and cells.str.len().mean() < 90:
        return Role.STREET
    has_numbers = share(cells, r".*\d.*[a-z].*\d{3}.*|.*\d, \d{3}.*") > 0.5 and 2 < cells.str.count(" ").mean() < 15
    return Role.STREET if has_numbers and postcodes_in(field) else Role.WORDS


def _confirmed(said: Role, field: Field) -> Role | None:
    """The role that the title names, if the contents allow it."""
    cells = field.sample
    if said in (Role.BIRTH_DATE, Role.BIRTH_YEAR) and share(cells, YEAR) >= MOSTLY:
        return Role.BIRTH_YEAR
    if said is Role.BIRTH_DATE and share(cells, r"[0-3]?\d(?:\.0)?") >= MOSTLY:
        return Role.BIRTH_DAY
    if said in DATE_ROLES:
        return said if share(cells, YEAR) < MOSTLY and _holds_dates(field, counted=True) else None
    if said is Role.PHONE:
        return said if share(cells, PHONE) >= 0.5 and not _holds_dates(field, counted=False) else None
    if said in (Role.POSTCODE, Role.HOUSE_NUMBER):
        return said if share(cells, r".{0,9}\d.{0,9}") >= 0.5 else None
    if said in (Role.BIRTH_MONTH, Role.BIRTH_DAY, Role.SECOND_LINE, Role.HANDLE):
        return said
    if said in (Role.EMAIL, Role.CODE, Role.BIRTH_YEAR) or (said is Role.STREET and cells.nunique() < len(cells) / 20):
        return None
    return said if share(cells, r".*[a-z].*") >= 0.5 and share(cells, r"[0-9a-f:.x]{12,}|https?:.*") < 0.5 else None


def _role_of_digits(cells: pd.Series, said: Role | None) -> Role:
    if share(cells, r"-?\d*\.\d*[1-9]\d*(?:e[-+]?\d+)?") >= 0.5:
        return Role.NUMBER
    long = cells.str.removesuffix(".0").str.count(r"\d") >= 7
    dialled = share(cells[long], r"\+.*|.*\(\d+\).*|0\d+[ /.-].*|\d{3}[ .-]\d{3}[ .-]\d{4}.*")
    if said is not Role.CODE and long.mean() >= MOSTLY and dialled > 0.3:
        return Role.PHONE
    # One digit off, a customer number is someone else, while a quantity is nearly the same.
    is_code = share(cells, r"0\d+") > 0.02 or (long.mean() >= MOSTLY and share(cells, r"[\d -]+(?:\.0)?") >= MOSTLY)
    return Role.CODE if said is not None or is_code or share(cells, NUMBER) < MOSTLY else Role.NUMBER


def _days(field: Field) -> np.ndarray:
    (text,) = read_dates([sample(field.cells)[:: 1 + len(field.sample) // 300]], births=True)
    return days_since_1970(text[text != ""]) if (text != "").mean() >= 0.5 else np.array([np.nan])


def _holds_dates(field: Field, counted: bool) -> bool:
    """`counted` allows bare numbers, such as Excel's, which only a title can tell from other numbers."""
    if share(field.sample, r".{0,30}\d.{0,30}") < MOSTLY:
        return False
    if share(field.sample, r"-?\d{5,11}00") > 0.95 and (read_numbers(field.sample) % 1800 == 0).mean() > 0.95:
        return True  # midnights in Unix time
    if not counted and share(field.sample, r"(?:1[89]|20)\d{6}(?:\.0)?|.*\d\D+\d.*") < MOSTLY:
        return False
    if not counted and share(field.sample, r"-?\d*\.\d+") > 0.5 and share(field.sample, r"\d{8}\.0") < MOSTLY:
        return False
    return bool((np.abs(_days(field)) < 500 * YEAR_DAYS).mean() >= (0.5 if counted else MOSTLY))


def _may_be_births(field: Field) -> bool:
    """Births spread over decades, and most of them are long ago."""
    if not OTHER_EVENTS.isdisjoint(title_words(field.title)):
        return False
    early, middle, late = np.nanpercentile(_days(field), [5, 50, 95]) / YEAR_DAYS + 1970
    return late - early > 20 and middle < date.today().year - 22


def _settle_names(fields: Group) -> None:
    def having(role: Role) -> Group:
        return [field for field in fields if field.role is role]

    for field in having(Role.ANY_NAME):
        given, family = having(Role.GIVEN), having(Role.FAMILY)
        if any(word_share(part, field) > 0.5 for part in given + family):
            field.role = Role.FULL_NAME
        elif field.sample.str.count(" ").mean() > 0.5 and are_organisations(field.sample):
            field.role = Role.WORDS
        elif bool(given) != bool(family):  # Vorname and Name, or nombre and apellidos
            field.role = Role.FAMILY if given else Role.GIVEN
        else:
            field.role = (None if given else name_role(field, titled=True)) or Role.WORDS
    if having(Role.FULL_NAME) or (having(Role.GIVEN) and having(Role.FAMILY)):
        return
    found = {field: name_role(field) for field in having(Role.WORDS) if not field.is_settled}
    for role in (Role.GIVEN, Role.FAMILY, Role.FULL_NAME):
        candidates = [field for field in found if found[field] is role]
        is_taken = any(field.role in (NAME_ROLES if role is Role.FULL_NAME else (role,)) for field in fields)
        # Towns and firms are called after families too, so a family name needs a given name beside it.
        if candidates and not is_taken and (role is not Role.FAMILY or having(Role.GIVEN)):
            max(candidates, key=lambda field: known_share(field, role)).role = role


def name_role(field: Field, titled: bool = False) -> Role | None:
    """The part of a person's name that the contents look like. Less will do when the title says "name"."""
    cells = field.sample
    if cells.str.count(" ").mean() > 4 or share(cells, r".*[\d_@].*") > 0.3 or are_organisations(cells):
        return None
    if not titled and cells.nunique() < min(20, 0.5 * len(cells)):
        return None
    shares = {role: known_share(field, role) for role in (Role.FULL_NAME, Role.GIVEN, Role.FAMILY)}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= (0.55 if titled else 0.65) else None


def known_share(field: Field, role: Role) -> float:
    names = sample(field.cells).tolist()
    return float(np.mean([_is_known(name, role) for name in names[:: 1 + len(names) // 300]]))


def _is_known(name: str, role: Role) -> bool:
    known = lexicon()
    if EAST_ASIAN.fullmatch(name):
        if name in known.family or name in known.given:
            return role is (Role.FAMILY if name in known.family else Role.GIVEN)
        return role is Role.FULL_NAME and len(name) <= 5 and any(name[:n] in known.family for n in (1, 2, 3))
    found = [word.partition("-")[0] for word in name_words(name) if word != ","]
    found = [word for word in found[:-1] if word not in PARTICLES or len(found) == 2] + found[-1:]
    listed = {Role.GIVEN: known.given, Role.FAMILY: known.family}
    if role in listed:
        return 0 < len(found) <= 2 and all(word in listed[role] for word in found)
    has_given = any(word in known.given or (len(word) == 1 and word.isalpha()) for word in found[:2] + found[-1:])
    return 2 <= len(found) <= 5 and (has_given or (len(found) == 2 and found[1] in known.family))


def _gather_birth_date(fields: Group) -> Group:
    roles = (Role.BIRTH_YEAR, Role.BIRTH_MONTH, Role.BIRTH_DAY)
    parts = tuple(field for role in roles for field in fields if field.role is role)
    if tuple(part.role for part in parts) != roles:
        return fields
    cells = joined([part.cells.str.removesuffix(".0") for part in parts], "-").where(parts[0].cells != "", "")
    whole = Field(parts[0].network, "+".join(part.title for part in parts), cells, Role.BIRTH_DATE, made_of=parts)
    return [whole, *(field for field in fields if field not in parts)]
