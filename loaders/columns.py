"""Finding a table's header and its columns. Edges, profiles and seeds of every table format come through here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkctl.loaders import titles as usual
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import show, show_all
from linkctl.loaders.table import Table
from linkctl.model.errors import InputError

NUMBER = r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?"
_TITLE_ROWS = 20  # the header is looked for this far down
_SAMPLE_ROWS = 200
# What ids have in common and titles lack: being a number, a digit, an address, a capital, a space.
_TRAITS = (f"^{NUMBER}$", r"\d", r"[@/]", r"^[A-Z]", r" ")
_SETTLE = "Pass --header if it holds titles, or --no-header if it is data."

Row = list[str]


@dataclass(frozen=True)
class EdgeColumns:
    source: int
    target: int
    weight: int | None
    type: int | None
    direction: int | None


def edge_header(table: Table, options: ReadOptions) -> Table:
    def has_titles(row: Row) -> bool:
        named = [name for name in (options.source, options.target) if name and not name.isdecimal()]
        return all(_titled(row, name) for name in named) if named else usual.edge_ends(row) is not None

    return find_header(table, options.header, has_titles, _first_edge_is_header)


def profile_header(table: Table, options: ReadOptions, known: pd.Index) -> Table:
    def has_titles(row: Row) -> bool:
        if options.id_column and not options.id_column.isdecimal():
            return bool(_titled(row, options.id_column))
        return any(usual.matching(row, pattern) for pattern in usual.ACCOUNT_ID) and row[0] not in known

    def is_header(table: Table) -> bool:
        first = _row(table, 0)
        return first[0] not in known and (not first[0] or _stands_out(table, [0]) is not False)

    return find_header(table, options.header, has_titles, is_header)


def seed_header(table: Table, options: ReadOptions, names: Sequence[str], is_id: Callable[[str], bool]) -> Table:
    def has_titles(row: Row) -> bool:
        named = sum(network_column(row, name) is not None for name in names)
        return named >= 2 and (not all(map(is_id, filter(None, row))) or set(row) <= set(names))

    def is_header(table: Table) -> bool:
        first = _row(table, 0)
        if first == _numbering(table) and _stands_out(table, list(table.cells)):
            return True
        return not any(map(is_id, first)) and _stands_out(table, list(table.cells)) is not False

    return find_header(table, options.header, has_titles, is_header)


def find_header(
    table: Table, header: bool | None, has_titles: Callable[[Row], bool], is_header: Callable[[Table], bool]
) -> Table:
    """Split off the header and anything above it.

    `has_titles` recognises a header by its words. Failing that, `is_header` judges the first full row by the rest.
    """
    if table.titles is not None or table.cells.empty:
        return table
    head = [_row(table, n) for n in range(min(_TITLE_ROWS, len(table.cells)))]
    titled = next((n for n, row in enumerate(head) if has_titles(row)), None) if header is not False else None
    if titled is not None and not _is_data(table, titled):
        return _with_header(table.without(np.arange(len(table.cells)) < titled, "above the header"))
    table = _without_title_rows(table)
    commented = _commented_titles(table)
    if header is not False and commented and has_titles(commented):
        return replace(table, titles=commented)
    if header or (header is None and not table.cells.empty and is_header(table)):
        table.report.notes.append(f"took {table.unit} {table.cells.index[0]} as the header")
        return _with_header(table)
    return table


def edge_columns(table: Table, options: ReadOptions, fixed: bool = False) -> EdgeColumns:
    source, target = (0, 1) if fixed else _ends(table, options)
    titles = table.titles or []
    direction = next((n for n in usual.matching(titles, usual.DIRECTION) if _holds_directions(table.cells[n])), None)
    rest = [n for n in filled_columns(table) if n not in (source, target, direction)]
    if any(titles):
        weights = [n for pattern in usual.WEIGHT for n in usual.matching(titles, pattern) if n in rest]
        weights = [n for n in weights if n in usual.matching(titles, usual.WEIGHT[0]) or _holds_numbers(table, n)]
        types = [n for pattern in usual.TYPE for n in usual.matching(titles, pattern) if n in rest]
    else:
        rest = [n for n in rest if n > min(source, target)]
        weights = [n for n in rest[:1] if _holds_numbers(table, n) and not _holds(table, n, r"\d{9,}(\.\d+)?")]
        types = [n for n in rest[:1] if _holds(table, n, r"\pL.*") and _repeats(table.cells[n])]
    weight = _chosen(table, "--weight", options.weight, weights)
    kind = _chosen(table, "--type", options.type, [n for n in types if n != weight])
    return EdgeColumns(source, target, None if weight == kind and not options.weight else weight, kind, direction)


def id_column(table: Table, options: ReadOptions, known: pd.Index) -> int:
    """The column of a profile table that holds the ids. The ids in the edges outweigh any title."""
    if options.id_column:
        return named_column(table, "--id-column", options.id_column)
    titles, columns = table.titles or [], data_columns(table)
    titled = [n for pattern in usual.ACCOUNT_ID for n in usual.matching(titles, pattern)]
    candidates = [*titled, *columns[:1], *usual.matching(titles, usual.NAME), *filled_columns(table)]
    if not candidates:
        raise InputError(f"{table.report.origin}: has no profiles in it.")
    found = (n for n in dict.fromkeys(candidates) if _names_known_accounts(table.cells[n], known, n == candidates[0]))
    return next(found, candidates[0])


def network_column(titles: Sequence[str], name: str) -> int | None:
    """The column of a pairs table that is titled after a network, as `twitter` or `Twitter ID`."""
    exact = [n for n, title in enumerate(titles) if title == name]
    suffix = "(?:id|user|userid|username|account|accountid|handle|name)?"
    found = exact or usual.matching(titles, f"(?:id)?{re.escape(usual.key(name))}{suffix}")
    return found[0] if found else None


def named_column(table: Table, option: str, name: str) -> int:
    found = _titled(table.titles or [], name)
    if found:
        return found[0]
    if name.isdecimal() and 1 <= int(name) <= table.cells.shape[1]:
        return int(name) - 1
    has = show_all(table.titles) if table.titles else f"no header, and {table.cells.shape[1]} columns"
    raise InputError(f"{table.report.origin}: {option} {show(name)} names no column. It has {has}.")


def filled_columns(table: Table) -> list[int]:
    return [n for n in table.cells if (table.cells[n] != "").any()]


def data_columns(table: Table) -> list[int]:
    """The columns that are neither empty nor the row numbers that pandas and R write first."""
    columns = filled_columns(table)
    if (
        table.titles
        and any(table.titles)
        and len(columns) > 1
        and columns[0] in usual.matching(table.titles, usual.ROW_NUMBER)
    ):
        first = table.cells[columns[0]]
        return columns[1:] if _holds(table, columns[0], r"\d+") and first.is_unique else columns
    return columns


def _ends(table: Table, options: ReadOptions) -> tuple[int, int]:
    titles = table.titles or []
    named = [
        named_column(table, option, name) if name else None
        for option, name in (("--source", options.source), ("--target", options.target))
    ]
    found = usual.edge_ends(titles)
    if found is None and None in named:
        found = _untitled_ends(table, [n for n in named if n is not None])
    others = (n for n in (found or ()) if n not in named)
    source = named[0] if named[0] is not None else next(others)
    target = named[1] if named[1] is not None else [*others][-1]
    if source == target:
        raise InputError(f"{table.report.origin}: --source and --target name the same column.")
    return source, target


def _untitled_ends(table: Table, named: list[int]) -> tuple[int, int]:
    """The first two columns, unless another pair is the only one that shares ids."""
    origin, titles, columns = table.report.origin, table.titles or [], data_columns(table)
    if len(columns) > 2 and any(titles):
        columns = [
            n for n in columns if n in named or not titles[n] or n not in usual.matching(titles, usual.NOT_AN_END)
        ]
    if len(columns) < 2:
        raise InputError(
            f"{origin}: an edge needs two columns of ids, and this has {show_all(_row(table, 0))}. Name the separator "
            "with --separator, or the columns with --source and --target. Profiles go after --accounts."
        )
    if len(columns) == 2 or _share_ids(table, *columns[:2]):
        return columns[0], columns[1]
    if not any(titles):  # a triple has its relation in the middle
        middle = _holds(table, columns[1], r"\D.*") and _share_ids(table, columns[0], columns[2])
        return columns[0], columns[2 if middle else 1]
    raise InputError(
        f"{origin}: cannot tell which columns are an edge's two ends. It has {show_all(titles)}. "
        "Name them with --source and --target. Profiles go after --accounts."
    )


def _first_edge_is_header(table: Table) -> bool:
    """Judge a first row that has none of the usual titles."""
    first, columns = _row(table, 0), filled_columns(table)
    if len(table.cells) == 1 or len(columns) < 2:
        return False
    if _counts_the_rest(table, columns):
        return True
    ends = columns[:2]
    if not first[ends[0]] and all(first[n] for n in columns[1:]) and len(columns) > 2:
        return not _holds(table, columns[-1], NUMBER) or first[1:] == _numbering(table)[:-1] or _is_square(table)
    words_over_numbers = any(re.search(r"[^\W\d]", first[n]) and _holds_numbers(table, n, skip=1) for n in columns[2:])
    if words_over_numbers and not _holds(table, columns[2], NUMBER) and not _recurs(table, 0, ends):
        return True
    if _recurs(table, 0, ends):
        return False
    verdict = _stands_out(table, ends)
    if verdict is None and len(columns) > 2 and _holds(table, columns[2], NUMBER):
        return False
    if verdict is None and len(table.cells) > 3 and not usual.matching(first, usual.NOT_AN_END.replace("||", "|")):
        raise InputError(
            f"{table.where(table.cells.index[0])}: {show_all(first)} may be a header or an edge. {_SETTLE}"
        )
    return bool(verdict) or (verdict is None and len(table.cells) > 3)


def _stands_out(table: Table, columns: list[int]) -> bool | None:
    """Whether the first row is unlike the rest in these columns, like them, or None if its look does not tell."""
    first = [table.cells[n].iloc[0] for n in columns]
    rest = [cell for n in columns for cell in table.cells[n].iloc[1:_SAMPLE_ROWS] if cell]
    if not rest:
        return False
    if len(first) > 1 and first == _numbering(table)[: len(first)]:  # pandas' titles for unnamed columns
        return not any(re.fullmatch(NUMBER, cell) for cell in rest)
    shared = [trait for trait in _TRAITS if all(re.search(trait, cell) for cell in rest)]
    if any(not any(re.search(trait, cell) for cell in first) for trait in shared):
        return True
    if len(first) > 1 and len({cell[:-1] for cell in first}) == 1 and [cell[-1] for cell in first[:2]] == ["1", "2"]:
        return not any(re.search(r"\d", cell) for cell in rest)  # V1 and V2, over names
    return False if any(re.search(trait, cell) for trait in _TRAITS[:3] for cell in first) else None


def _counts_the_rest(table: Table, columns: list[int]) -> bool:
    """Whether the first row gives the numbers of accounts and of edges, as many solvers' files do."""
    first = [cell for cell in _row(table, 0) if cell]
    if len(first) > 3 or not all(re.fullmatch(r"[0-9]{1,12}", cell) for cell in first) or len(set(first[:-1])) != 1:
        return False
    accounts, edges = int(first[0]), int(first[-1])
    if edges != len(table.cells) - 1:
        return False
    ids = pd.concat([table.cells[n].iloc[1:] for n in columns[:2]]).drop_duplicates()
    highest = pd.to_numeric(ids, errors="coerce").max()
    if edges >= 10:
        return accounts == len(ids) or accounts >= highest
    if accounts == len(ids) and accounts - highest in (0, 1) and edges > 1:
        raise InputError(
            f"{table.where(table.cells.index[0])}: {' '.join(first)} may be an edge, or the numbers of accounts and "
            "edges. Pass --header if they are counts, or --no-header if it is an edge."
        )
    return False


def _is_data(table: Table, position: int) -> bool:
    """Whether a row of usual titles is really data, as the edge from user1 to user2 is."""
    row = _row(table, position)
    ends = usual.edge_ends(row)
    return ends is not None and any(re.search(r"\d", row[n]) for n in ends) and _recurs(table, position, list(ends))


def _recurs(table: Table, position: int, columns: list[int]) -> bool:
    """Whether a row's cells stand as ids in other rows too."""
    cells = [table.cells[n].iloc[position] for n in columns]
    same_row = np.all([table.cells[n] == cell for n, cell in zip(columns, cells, strict=True)], axis=0)
    return any((table.cells[n].isin([cell for cell in cells if cell]) & ~same_row).any() for n in columns)


def _without_title_rows(table: Table) -> Table:
    """Leave out the rows at the top that are prose: a lone cell, or words over columns of another width."""
    sample = table.cells.iloc[:_SAMPLE_ROWS]
    widths = (sample != "").sum(axis=1).to_numpy()
    late = widths[len(widths) // 2 :]
    width = np.bincount(late).argmax()
    wordy = sample.apply(lambda column: column.str.contains(r"[^-+\d.,eE]")).any(axis=1).to_numpy()
    prose = (widths == 1) & (width > 1) & (wordy | (np.arange(len(widths)) < 2) & (sample[0] != "").to_numpy())
    prose |= (
        wordy & (widths != width) & (late == width).all() & ((widths > width) | sample[0].str.match("[#%]").to_numpy())
    )
    if not wordy[len(widths) // 2 :].any():  # over plain numbers, only the last row of words can be a header
        prose |= wordy & (np.append(wordy[1:], False) | sample[0].str.match("[#%]").to_numpy())
    count = min(int(np.argmin(prose)), _TITLE_ROWS)
    return table.without(np.arange(len(table.cells)) < count, "above the data")


def _with_header(table: Table) -> Table:
    titles, rest = _row(table, 0), replace(table, cells=table.cells.iloc[1:])
    if all(re.fullmatch(r"\d*", title) for title in titles) and not _is_square(table):
        return replace(rest, titles=["#" if not titles[0] else "", *[""] * (len(titles) - 1)])
    last = max(n for n, title in enumerate(titles) if title)
    beyond = (rest.cells.iloc[:, last + 1 :] != "").any(axis=1)
    if (
        len(beyond)
        and beyond.all()
        and titles[0]
        and _holds(rest, 0, r"\d+")
        and rest.cells[0].is_unique
        and _counts_rows(rest.cells[0])
    ):
        titles = ["", *titles[:-1]]  # R leaves out the title of its row numbers
    elif beyond.any() and table.unit == "line":
        raise InputError(
            f"{table.where(beyond.idxmax())}: has more cells than the header has titles. "
            "Put quotes around a cell that holds the separator, or give every column a title."
        )
    repeated = np.all([rest.cells[n] == title for n, title in enumerate(titles[: last + 1])], axis=0)
    return replace(rest, titles=titles).without(repeated & (last > 0), "repeating the header")


def _commented_titles(table: Table) -> Row | None:
    """The last comment as a row, if it has a word for each column: `# FromNodeId ToNodeId`."""
    text = table.comments[-1].lstrip("#%/ ") if table.comments else ""
    words = [word.strip() for word in re.split(r"[,;|\t]" if re.search(r"[,;|\t]", text) else " +", text)]
    columns = filled_columns(table)
    return words + [""] * (table.cells.shape[1] - len(words)) if columns == list(range(len(words))) else None


def _chosen(table: Table, option: str, name: str | None, found: list[int]) -> int | None:
    if name is None:
        return found[0] if found else None
    return None if name == "none" else named_column(table, option, name)


def _titled(titles: Sequence[str], name: str) -> list[int]:
    exact = [n for n, title in enumerate(titles) if title == name]
    return exact or [n for n, title in enumerate(titles) if usual.key(name) and usual.key(title) == usual.key(name)]


def _row(table: Table, position: int) -> Row:
    return table.cells.iloc[position].tolist()


def _numbering(table: Table) -> Row:
    return [str(n) for n in table.cells]


def _counts_rows(column: pd.Series) -> bool:
    return column.iloc[:_SAMPLE_ROWS].tolist() == [str(n + 1) for n in range(min(len(column), _SAMPLE_ROWS))]


def _is_square(table: Table) -> bool:
    return len(table.cells) == table.cells.shape[1] and _row(table, 0)[1:] == table.cells[0].iloc[1:].tolist()


def _holds(table: Table, column: int, pattern: str, skip: int = 0) -> bool:
    cells = table.cells[column].iloc[skip:_SAMPLE_ROWS]
    cells = cells[cells != ""]
    return not cells.empty and all(re.fullmatch(pattern.replace(r"\pL", r"[^\W\d]"), cell) for cell in cells)


def _holds_numbers(table: Table, column: int, skip: int = 0) -> bool:
    return _holds(table, column, NUMBER, skip)


def _holds_directions(column: pd.Series) -> bool:
    values = {value.casefold() for value in column.unique()} - {""}
    return bool(values) and values <= {"directed", "undirected", "mutual"}


def _repeats(column: pd.Series) -> bool:
    return column.nunique() <= max(10, len(column) // 2)


def _share_ids(table: Table, one: int, other: int) -> bool:
    return bool(
        table.cells[one].iloc[: 50 * _SAMPLE_ROWS].isin(set(table.cells[other].iloc[: 50 * _SAMPLE_ROWS]) - {""}).any()
    )


def _names_known_accounts(column: pd.Series, known: pd.Index, trusted: bool) -> bool:
    found = (known.get_indexer(column.drop_duplicates()) >= 0).sum()
    return found > 0 if trusted else 2 * found > min(len(column), len(known))
