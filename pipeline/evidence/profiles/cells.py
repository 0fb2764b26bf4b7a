"""The clean-up that every profile cell gets: blanks, letter case and other alphabets."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii

# What exports and clerks write in place of a blank.
NO_VALUE = (
    r"[-?.*_/ ]*|#?n[/.]a\.?|\\n|<na>|nat|[(<\[]?(?:none|null|blank|empty|missing|unknown|undefined)[)>\]]?|nan|na|nil"
    r"|not (?:available|applicable|known|given|provided|specified|set)|no data|tbd|xxx+|#(?:value!|ref!|name\?)"
    r"|unbekannt|k\. ?a\.|keine angabe|inconnue?|non renseigné|desconocid[oa]|desconhecid[oa]|não informado"
    r"|sconosciut[oa]|onbekend|nieznan[ya]|brak|bilinmiyor|okänd|ukjent|ukendt|неизвестно|нет|н/д|未知|不明|不详|なし"
)
ALSO_NAMES = ("nan", "null", "na", "nil", "nat", "blank")
WORD = re.compile("[a-z0-9]+")
SAMPLE_SIZE = 1000


def each(cells: pd.Series, clean: Callable[[str], str]) -> pd.Series:
    """Clean each distinct value once. A blank stays blank."""
    codes, values = pd.factorize(cells)
    cleaned = pd.array([clean(value) if value else "" for value in values.tolist()], dtype="str")
    return pd.Series(cleaned.take(codes), index=cells.index)


def without_blanks(cells: pd.Series, keep_names: bool = False) -> pd.Series:
    """Trimmed, with "" for every spelling of a blank. `keep_names` spares the people called Nan or Null."""
    cells = cells.astype("str").fillna("").str.strip().reset_index(drop=True)
    lower = cells.str.lower()
    blank = lower.str.fullmatch(f"(?:{NO_VALUE})")
    if keep_names and (doubtful := lower.isin(ALSO_NAMES)).any():
        named = cells.str.istitle()
        if (cells == "").any():  # this table leaves its blanks empty, so the letter case may be the column's own
            usual = sample(cells[~blank])
            named |= cells.str.islower() & (usual.str.islower().mean() > 0.9)
            named |= cells.str.isupper() & (usual.str.isupper().mean() > 0.9)
        blank &= ~(doubtful & named)
    return cells.mask(blank, "")


def plain(cells: pd.Series) -> pd.Series:
    """Lower-case ASCII, with single spaces."""
    foreign = cells.str.contains(r"[^\x00-\x7f]")
    if foreign.any():
        cells = cells.mask(foreign, each(cells[foreign], in_ascii))
    return cells.str.lower().str.replace(r"[ \t\r\n]{2,}|[\t\r\n]", " ", regex=True).str.strip()


def in_ascii(text: str) -> str:
    return anyascii(unicodedata.normalize("NFKC", text))


def own_script(cells: pd.Series) -> pd.Series:
    """Like `plain`, but in the cells' own alphabet."""
    return each(cells, lambda text: " ".join(unicodedata.normalize("NFKC", text).casefold().split()))


def words(text: str) -> list[str]:
    return WORD.findall(text)


def sample(cells: pd.Series) -> pd.Series:
    """Filled cells from all through the column."""
    filled = cells[cells != ""]
    return filled.iloc[np.linspace(0, len(filled) - 1, min(len(filled), SAMPLE_SIZE)).astype(int)]


def share(cells: pd.Series, pattern: str) -> float:
    """The share of the cells that the pattern matches whole."""
    return float(cells.str.fullmatch(f"(?:{pattern})").mean()) if len(cells) else 0.0


def joined(pieces: list[pd.Series], separator: str = " ") -> pd.Series:
    """Row by row, leaving out the blanks."""
    whole = pa.array(pieces[0], pa.large_string())
    for piece in (pa.array(each, pa.large_string()) for each in pieces[1:]):
        between = pc.if_else(pc.and_(pc.not_equal(whole, ""), pc.not_equal(piece, "")), separator, "")
        whole = pc.binary_join_element_wise(whole, piece, between.cast(pa.large_string()))
    return pd.Series(whole, pieces[0].index, "str")


def without_defaults(text: pd.Series) -> pd.Series:
    """Blank what is far too common in a column that otherwise tells people apart: a form's default, a shop's phone."""
    counts = text[text != ""].value_counts()
    if len(counts) < 20:
        return text
    # The tenth commonest value shows how often a real one repeats, even when there are several defaults.
    return text.mask(text.isin(counts.index[counts >= max(20, 10 * counts.iloc[9])]), "")
