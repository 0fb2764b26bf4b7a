"""The one shape that every format is brought into: text cells that remember their place in the file."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from linkctl.loaders import limits
from linkctl.loaders.ids import rounded
from linkctl.loaders.report import SHOWN, Report, show
from linkctl.model.errors import InputError
from linkctl.store.loading import MAX_ID_LENGTH

NUMBER = r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?"
NO_NUMBER = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\\n"}
SAMPLE_ROWS = 200  # a column's kind is judged by this many
YES, NO = {"true", "yes", "y", "t"}, {"false", "no", "n", "f"}
_NEVER_AN_ID = ("\\N", "#N/A")  # in a text file
_ID_ATTRIBUTE = "\0id"  # the key of an attribute named id, beside the node's own


@dataclass(frozen=True, eq=False)
class Table:
    """Cells are text, and "" is blank. Columns are numbered from 0, and the index holds each row's place."""

    cells: pd.DataFrame
    report: Report
    titles: list[str] | None = None  # None while a header may still be among the rows, or if there is none
    unit: str = "line"
    comments: list[str] = field(default_factory=list)  # those above the first row
    lists: frozenset[int] = frozenset()  # the columns whose cells were lists, and are now JSON text
    labels_in_frame: pd.Index | None = None  # the index of the frame that it came from, if that can name its rows
    widths: pd.Series | None = None  # how many cells each line had, if some had fewer than others

    def where(self, place: int) -> str:
        return f"{self.report.origin}, {self.unit} {place}"

    def label(self, column: int) -> str:
        return show(self.titles[column]) if self.titles and self.titles[column] else f"column {column + 1}"

    def labels(self, columns: list[int]) -> str:
        return ", ".join(map(self.label, columns[:SHOWN])) + ", …" * (len(columns) > SHOWN)

    def row(self, position: int) -> list[str]:
        return self.cells.iloc[position].tolist()

    def filled_columns(self) -> list[int]:
        return [n for n in self.cells if (self.cells[n] != "").any()]

    def share(self, column: int, pattern: str, skip: int = 0) -> float:
        """How many of a column's first filled cells match, from 0 to 1."""
        cells = [cell for cell in self.cells[column].iloc[skip:SAMPLE_ROWS] if cell.lower() not in NO_NUMBER]
        return sum(bool(re.fullmatch(pattern, cell)) for cell in cells) / max(len(cells), 1)

    def holds(self, column: int, pattern: str, skip: int = 0) -> bool:
        return self.share(column, pattern, skip) == 1

    def numbers_its_rows(self, column: int) -> bool:
        first = self.cells[column].iloc[:SAMPLE_ROWS].tolist()
        return any(first == [str(start + n) for n in range(len(first))] for start in (0, 1))

    def without(self, rows: pd.Series | np.ndarray, reason: str, names: Iterable[str] = ()) -> Table:
        """Leave out some rows, and report them."""
        if not rows.any():
            return self
        self.report.leave_out(reason, self.unit, self.cells.index[rows], names)
        return replace(self, cells=self.cells[~rows])

    def with_blanks(self, *columns: int) -> Table:
        """Blank the marks for a missing id in these columns. Among numbers NULL is one, and among text it is an id."""
        short = (text for n in columns for text in self.cells[n][self.cells[n].str.len().between(1, 4)].unique())
        if NO_NUMBER.isdisjoint(map(str.lower, short)):
            return self
        words = pd.concat([self.cells[n][~self.cells[n].str.isdecimal()] for n in columns])
        is_mark = words.str.lower().isin(NO_NUMBER)
        has_numbers = is_mark.sum() < len(self.cells) * len(columns)
        among_numbers = has_numbers and words[~is_mark].str.fullmatch(r"-?\d+(\.0)?").all()
        is_dumped = words.isin(_NEVER_AN_ID) & (self.unit == "line")
        marks = set(words[is_mark if among_numbers else is_dumped].unique()) - {""}
        if not marks:
            return self
        cells = self.cells.copy()
        for n in columns:
            cells[n] = cells[n].mask(cells[n].isin(marks), "")
        return replace(self, cells=cells)

    def without_fragments(self, column: int, known: pd.Index | None = None) -> Table:
        """Leave out footers, and the rest of a cell that ran over a line end without quotes.

        Such a line is short of cells, and has only one, or has one in `column` that is unlike the ids there.
        """
        if not self.titles or self.cells.empty or self.cells.shape[1] < 2:
            return self
        ids, last = self.cells[column], max((n for n, title in enumerate(self.titles) if title), default=0)
        widths = pd.Series(last + 1, ids.index) if self.widths is None else self.widths.loc[ids.index]
        short = (widths <= last) | ((self.cells != "").sum(axis=1) == 1)
        if not short.any() or short.all():
            return self
        whole = ids[~short & (ids != "")]
        odd = (widths == 1) & (last > 0)
        if not whole.str.contains(" ", regex=False).any():
            odd |= ids.str.contains(" ", regex=False)
        if whole.str.contains(r"\d").all():
            odd |= ~ids.str.contains(r"\d")
        fragments = short & odd & (ids != "") & ~ids.isin(() if known is None else known)
        return self.without(fragments, "with too few cells, like a broken line or a footer", map(show, ids[fragments]))

    def ids(self, column: int) -> pd.Series:
        """A column of ids, refused if they cannot be stored or were damaged on the way here."""
        ids = self.cells[column]
        for place, text in rounded(ids).head(1).items():
            raise InputError(
                f"{self.where(place)}: the id {show(text)} is a long number that a spreadsheet or a float has "
                "rounded, so its last digits are lost. Export the ids again as text."
            )
        for place, text in ids[ids.str.len() > MAX_ID_LENGTH].head(1).items():
            limits.enforce(self.where(place), "an id's length", len(text), MAX_ID_LENGTH)
        return ids


@dataclass(frozen=True, eq=False)
class Graph:
    """A network as its file has it."""

    edges: Table
    accounts: Table | None = None
    undirected: bool = False
    # An attribute that holds the real ids when it is unique, in formats whose own ids are only positions.
    naming: Sequence[str] = ()
    fixed_columns: bool = False  # the format fixes the ends' columns and the ids' column: they come first
    two_mode: bool = False  # the format says that each edge leads from one kind of node to another


def checked(table: Table) -> Table:
    """Drop the blank rows, and refuse an overlong cell."""
    filled = np.zeros(len(table.cells), bool)
    for column in table.cells:
        lengths = table.cells[column].str.len().to_numpy()
        filled |= lengths > 0
        if len(lengths):
            longest = table.where(table.cells.index[lengths.argmax()])
            limits.enforce(longest, "a field's length", lengths.max(), limits.FIELD_CHARACTERS)
    return table if filled.all() else replace(table, cells=table.cells[filled])


def enforce_shape(origin: str, rows: int, columns: int) -> None:
    limits.enforce(origin, "the number of columns", columns, limits.COLUMNS)
    limits.enforce(origin, "the number of cells", rows * columns, limits.CELLS)


def from_frame(frame: pd.DataFrame, report: Report, unit: str = "row", places: Sequence[int] | None = None) -> Table:
    """A table from typed columns. A named index is a column too."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    enforce_shape(report.origin, *frame.shape)
    try:
        cells = pd.DataFrame({n: _as_texts(frame.iloc[:, n]).array for n in range(frame.shape[1])})
    except UnicodeError:
        raise InputError(f"{report.origin}: holds text that is not valid Unicode. Export it again as UTF-8.") from None
    cells.index = pd.RangeIndex(1, len(cells) + 1) if places is None else pd.Index(places, dtype=np.int64)
    numbered = list(frame.columns) == list(range(frame.shape[1]))
    titles = ["" if numbered else str(title).strip() for title in frame.columns]
    lists = frozenset(n for n in cells if _holds_lists(frame.iloc[:SAMPLE_ROWS, n]))
    return checked(Table(cells, report, titles, unit, lists=lists))


def from_records(
    records: Sequence[Mapping[Any, Any]],
    report: Report,
    unit: str,
    places: Sequence[int] | None = None,
    first: Sequence[str | int] = (),
) -> Table:
    """A table with a column for each key. `first` are keys that come first, and are there even with no records."""
    keys = list(dict.fromkeys([*first, *(key for record in records for key in record)]))
    enforce_shape(report.origin, len(records), len(keys))
    # Object columns, or pandas would turn whole numbers into floats beside a missing value.
    frame = pd.DataFrame({key: pd.Series([record.get(key) for record in records], dtype=object) for key in keys})
    return from_frame(frame, report, unit, places)


def from_nodes_and_edges(
    nodes: list[dict[str, Any]],
    edges: list[dict[str, Any]],
    report: Report,
    undirected: bool,
    lines: tuple[list[int], list[int]] | None = None,
) -> Graph:
    """A graph from nodes with an `id` and edges with a `source` and `target`. `lines` has the line of each."""
    node_lines, edge_lines = lines or (None, None)
    accounts = from_records(nodes, report, "line" if lines else "node", node_lines, first=("id",))
    if accounts.titles and _ID_ATTRIBUTE in accounts.titles:
        titles = ["node", *("id" if title == _ID_ATTRIBUTE else title for title in accounts.titles[1:])]
        accounts = replace(accounts, titles=titles)
    table = from_records(edges, report, "line" if lines else "edge", edge_lines, first=("source", "target"))
    return Graph(table, accounts, undirected, fixed_columns=True)


def node_record(own_id: Any, attributes: Mapping[Any, Any]) -> dict[Any, Any]:
    """A node for `from_nodes_and_edges`. Its id in the file does not displace an attribute that is named id."""
    return {_ID_ATTRIBUTE if name == "id" else name: value for name, value in attributes.items()} | {"id": own_id}


def as_text(value: Any) -> str:
    """A typed cell as its owner would write it: 7.0 is 7, and a missing value is blank."""
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        exact = 2 ** (np.finfo(type(value)).nmant + 1)
        if abs(value) >= exact:  # it may stand for several whole numbers, so it must not pass for an id
            return np.format_float_scientific(value, trim="0")
        return "" if np.isnan(value) else str(int(value)) if value == int(value) else str(value)
    if isinstance(value, list | tuple | dict | np.ndarray):
        return json.dumps(value.tolist() if isinstance(value, np.ndarray) else value, ensure_ascii=False, default=str)
    if isinstance(value, Decimal) and value.is_finite() and value == int(value):
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode()
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def _holds_lists(column: pd.Series) -> bool:
    return {type(value) for value in column.dropna()} in ({list}, {np.ndarray})


def _as_texts(column: pd.Series) -> pd.Series:
    if pd.api.types.is_float_dtype(column):
        numbers = column.to_numpy(na_value=np.nan)
        values, positions = np.unique(numbers, return_inverse=True)
        return pd.Series([as_text(value) for value in values], dtype="str").take(positions)
    if pd.api.types.is_integer_dtype(column):
        column = column.convert_dtypes(dtype_backend="pyarrow").astype("string[pyarrow]")
    if column.dtype != object and pd.api.types.is_string_dtype(column.dtype):
        return column.fillna("").astype("str")
    return pd.Series([as_text(value) for value in column.astype(object)], dtype="str")
