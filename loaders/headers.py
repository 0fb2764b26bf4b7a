"""Finding a table's header. Edges, profiles and seeds of every table format come through here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from linkctl.loaders import fields
from linkctl.loaders import titles as usual
from linkctl.loaders.columns import not_ids
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import show_all
from linkctl.loaders.table import NO_NUMBER, NUMBER, SAMPLE_ROWS, Table
from linkctl.model.errors import InputError

TITLE_ROWS = 20  # the header is looked for this far down
_ID_TRAITS = (f"^{NUMBER}$", r"\d", r"[@/]")  # titles seldom have these
_NAME_TRAITS = (r"^[A-Z]", r" ", r"..")  # titles may have these too
_WORD = r"[^-+\d.,eE\s]"

Row = list[str]


def edge_header(table: Table, options: ReadOptions) -> Table:
    def has_titles(row: Row) -> bool:
        named = [name for name in (options.source, options.target) if name and not name.isdecimal()]
        return all(usual.titled(row, name) for name in named) if named else usual.edge_ends(row) is not None

    return header_by(table, options, has_titles, _first_edge_is_header)


def profile_header(table: Table, options: ReadOptions, known: pd.Index) -> Table:
    def has_titles(row: Row) -> bool:
        if options.id_column and not options.id_column.isdecimal() and options.id_column != "none":
            return bool(usual.titled(row, options.id_column))
        if any(cell in known for cell in row) and row != table.row(0):
            return False
        titled = {n for pattern in usual.ACCOUNT_ID for n in usual.matching(row, pattern)}
        titled |= {*fields.titled_ids(row), *(n for n, cell in enumerate(row) if fields.field_by_title(cell))}
        # "Customers" may head the page, and "member" may be a cell of many rows.
        is_full = sum(map(bool, row)) >= min(2, len(table.filled_columns())) or (bool(row[-1]) and not row[0])
        if not titled or not is_full or (len(titled) < 2 and any(map(fields.is_value, row[:3]))):
            return False
        return len(titled) > 1 or row == table.row(0) or (table.cells[min(titled)] == row[min(titled)]).sum() == 1

    def is_header(table: Table) -> bool:
        first = table.row(0)
        if first[0] in known or (not len(known) and any(map(fields.is_value, first[:10]))):
            return False
        return not first[0] or _stands_out(table, [0]) is not False

    return header_by(table, options, has_titles, is_header)


def header_by(
    table: Table, options: ReadOptions, has_titles: Callable[[Row], bool], is_header: Callable[[Table], bool]
) -> Table:
    """By the rules for one kind of table. See `_find_header`."""
    return _without_repeats(_find_header(table, options.header, has_titles, is_header))


def seed_header(table: Table, options: ReadOptions, names: Sequence[str], is_id: Callable[[str], bool]) -> Table:
    def has_titles(row: Row) -> bool:
        named = sum(usual.network_column(row, name) is not None for name in names)
        return named >= 2 and (not all(map(is_id, filter(None, row))) or set(row) <= set(names))

    def is_header(table: Table) -> bool:
        first, stands_out = table.row(0), _stands_out(table, table.filled_columns())
        return stands_out is not False and (
            not any(map(is_id, first)) or (first == _numbering(table) and bool(stands_out))
        )

    return _find_header(table, options.header, has_titles, is_header)


def without_totals(table: Table, known: pd.Index) -> Table:
    last = next(cell for cell in table.row(-1) if cell)
    if last.casefold() in ("total", "totals", "sum", "grand total") and last not in known:
        return table.without(table.cells.index == table.cells.index[-1], "of totals")
    return table


def _find_header(
    table: Table, header: bool | None, has_titles: Callable[[Row], bool], is_header: Callable[[Table], bool]
) -> Table:
    """Split off the header and anything above it.

    `has_titles` recognises a header by its words. Failing that, `is_header` judges the first full row by the rest.
    """
    if table.titles is not None or table.cells.empty:
        return table
    positions = np.arange(len(table.cells))
    titled = next((n for n in positions[:TITLE_ROWS] if has_titles(table.row(n))), None)
    if header is not False and titled is not None and (header or not _is_an_edge(table, titled)):
        return _with_header(table.without(positions < titled, "above the header"))
    table = table.without(positions < _count_title_rows(table), "above the data")
    commented = _commented_titles(table)
    if header is not False and commented and has_titles(commented):
        return replace(table, titles=commented)
    if header or (header is None and is_header(table)):
        table.report.notes.append(f"took {table.unit} {table.cells.index[0]} as the header")
        return _with_header(table)
    return table


def _first_edge_is_header(table: Table) -> bool:
    """Judge a first row that has none of the usual titles."""
    first, columns = table.row(0), table.filled_columns()
    ends = columns[:2]
    if len(table.cells) == 1 or len(ends) < 2:
        return False
    if _counts_the_rest(table, ends) or _is_square(table) or first == ["", *_numbering(table)[:-1]]:
        return True
    if not any(re.fullmatch(NUMBER, first[n]) for n in ends):
        words = [n for n in columns[2:] if first[n].lower() not in NO_NUMBER and not re.search(r"\d", first[n])]
        if any(table.holds(n, r".*\d.*", skip=1) for n in words):
            return True
    if any(not_ids(table, n, skip=1) and not not_ids(table, n) for n in ends):
        return True
    if _recurs(table, 0, ends) or not all(first[n] for n in ends):
        return False
    stands_out = _stands_out(table, ends)
    if stands_out is not None:
        return stands_out
    if any(re.fullmatch(NUMBER, cell) for cell in first) or max(map(len, first)) == 1:
        return False
    if usual.matching([first[n] for n in columns], usual.NOT_AN_END):
        return True
    raise InputError(
        f"{table.where(table.cells.index[0])}: {show_all(first)} may be a header or an edge. "
        "Pass --header if it holds titles, or --no-header if it is data."
    )


def _stands_out(table: Table, columns: list[int]) -> bool | None:
    """Whether the first row is unlike the rest in these columns, like them, or None if its look does not tell."""
    first = [table.cells[n].iloc[0] for n in columns]
    rest = [cell for n in columns for cell in table.cells[n].iloc[1:SAMPLE_ROWS] if cell]
    if not rest:
        return False
    if len(first) > 1 and first == _numbering(table)[: len(first)]:  # pandas' titles for unnamed columns
        return not any(re.fullmatch(NUMBER, cell) for cell in rest)
    shared = [trait for trait in _ID_TRAITS + _NAME_TRAITS if all(re.search(trait, cell) for cell in rest)]
    if any(not any(re.search(trait, cell) for cell in first) for trait in shared):
        return True
    stem = first[0][:-1]
    if stem and first[:2] == [f"{stem}1", f"{stem}2"]:  # V1 and V2 are titles, unless V3 follows
        return not any(re.fullmatch(rf"{re.escape(stem)}\d+", cell) for cell in rest)
    return False if any(re.search(trait, cell) for trait in _ID_TRAITS for cell in first) else None


def _counts_the_rest(table: Table, ends: list[int]) -> bool:
    """Whether the first row gives the numbers of accounts and of edges, as many solvers' files do."""
    first = [cell for cell in table.row(0) if cell]
    if len(first) > 3 or not all(re.fullmatch(r"[0-9]{1,12}", cell) for cell in first) or len(set(first[:-1])) != 1:
        return False
    accounts, edges = int(first[0]), int(first[-1])
    if edges != len(table.cells) - 1:
        return False
    ids = pd.concat([table.cells[n].iloc[1:] for n in ends]).drop_duplicates()
    highest = pd.to_numeric(ids, errors="coerce").max()
    if edges >= 10:
        return accounts == len(ids) or accounts >= highest
    if accounts == len(ids) and accounts - highest in (0, 1) and edges > 1:
        raise InputError(
            f"{table.where(table.cells.index[0])}: {' '.join(first)} may be an edge, or the numbers of accounts and "
            "edges. Pass --header if they are counts, or --no-header if it is an edge."
        )
    return False


def _is_an_edge(table: Table, position: int) -> bool:
    """Whether a row of usual titles is really data: user1 to user2, or "from" to "to" in a network of words."""
    row = table.row(position)
    ends = list(usual.edge_ends(row) or ())
    if not ends:
        return False
    if row[ends[0]].endswith("1"):
        pattern = rf"{re.escape(row[ends[0]][:-1])}\d+"
        later = table.cells[ends].iloc[position + 1 : SAMPLE_ROWS].to_numpy().ravel()
        return any(re.fullmatch(pattern, cell) for cell in later if cell not in row) or _recurs(table, position, ends)
    return position > 0 and _recurs(table, position, ends)


def _recurs(table: Table, position: int, columns: list[int]) -> bool:
    """Whether a row's cells stand as ids in other rows too."""
    cells = [table.cells[n].iloc[position] for n in columns]
    same_row = np.all([table.cells[n] == cell for n, cell in zip(columns, cells, strict=True)], axis=0)
    return any((table.cells[n].isin([cell for cell in cells if cell]) & ~same_row).any() for n in columns)


def _count_title_rows(table: Table) -> int:
    """How many rows at the top are prose, or a lone count."""
    rows = [[cell for cell in row if cell] for row in table.cells.iloc[:SAMPLE_ROWS].to_numpy().tolist()]
    late = rows[len(rows) // 2 :]
    last_column = max(n for n in table.cells if (table.cells[n].iloc[len(rows) // 2 :] != "").any())
    numbers_follow = not any(re.search(_WORD, cell) for row in late for cell in row)

    def is_title(position: int) -> bool:
        row = rows[position]
        words = {cell for cell in row if re.search(_WORD, cell)}
        if not numbers_follow and any(words.intersection(later) for later in rows[position + 1 :]):
            return False
        if len(row) == 1:
            return min(map(len, late)) > 1 and bool(words or table.row(position)[0])
        if words and numbers_follow:  # only the last row of words can be a header
            starts_in_words = re.search(_WORD, row[0]) and re.search(_WORD, rows[position + 1][0])
            if starts_in_words or row[0][0] in "#%":
                return True
        return bool(words) and any(table.row(position)[last_column + 1 :])

    return next(n for n in range(len(rows)) if n >= min(TITLE_ROWS, len(rows) - 1) or not is_title(n))


def _with_header(table: Table) -> Table:
    titles, rest = table.row(0), replace(table, cells=table.cells.iloc[1:])
    if _is_square(table):
        return replace(rest, titles=["", *rest.cells[0]])
    if all(re.fullmatch(r"\d*", title) for title in titles):  # counts, or pandas' numbers: they name nothing
        return replace(rest, titles=["" if titles[0] else "index", *[""] * (len(titles) - 1)])
    last = max(n for n, title in enumerate(titles) if title)
    beyond = (rest.cells.iloc[:, last + 1 :] != "").any(axis=1)
    if beyond.any() and beyond.all() and rest.numbers_its_rows(0):
        return replace(rest, titles=["", *titles[:-1]])  # R leaves out the title of its row numbers
    if beyond.any() and table.unit == "line":
        raise InputError(
            f"{table.where(beyond.idxmax())}: has more cells than the header has titles. "
            "Put quotes around a cell that holds the separator, or give every column a title."
        )
    return replace(rest, titles=titles)


def _without_repeats(table: Table) -> Table:
    """Files that were joined end to end repeat their header."""
    titled = [n for n, title in enumerate(table.titles or ()) if title]
    if table.titles is None or len(titled) < 2 or table.cells.empty:
        return table
    repeats = np.all([table.cells[n] == table.titles[n] for n in titled], axis=0)
    if repeats[0] or not repeats.any() or _recurs(table, int(repeats.argmax()), titled):
        return table
    return table.without(repeats, "repeating the header")


def _commented_titles(table: Table) -> Row | None:
    """The last comment as a row, if it has a word for each column: `# FromNodeId ToNodeId`."""
    text = table.comments[-1].lstrip("#%/ ") if table.comments else ""
    words = [word.strip() for word in re.split(r"[,;|\t]" if re.search(r"[,;|\t]", text) else " +", text)]
    fits = text and table.filled_columns() == list(range(len(words)))
    return words + [""] * (table.cells.shape[1] - len(words)) if fits else None


def _numbering(table: Table) -> Row:
    return [str(n) for n in table.cells]


def _is_square(table: Table) -> bool:
    """Whether the first row repeats the first column, as a matrix's does. R leaves out the corner."""
    if not len(table.cells) == table.cells.shape[1] > 3:
        return False
    first, ids = table.row(0), table.cells[0].iloc[1:].tolist()
    return len(set(ids)) == len(ids) and (first[1:] == ids or first == [*ids, ""])
