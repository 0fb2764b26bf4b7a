"""Tables of people that come without edges: telling one from an edge list, and finding its ids."""

import re
from dataclasses import replace
from itertools import combinations
from typing import Literal

import pandas as pd

from linkctl.loaders import columns, fields, headers
from linkctl.loaders import titles as usual
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import Report
from linkctl.loaders.table import Table
from linkctl.model.errors import InputError

# Ids that may be given out anew each time that a table is saved: surely row numbers, or a column that counts 1, 2, 3.
type Numbering = Literal["rows", "running"] | None
_JUDGED_ROWS = 2_000
_JUDGED_COLUMNS = 40
_CODE = r"(?=.*\d)(?!\d\d?$|(19|20)\d\d([01]\d[0-3]\d)?$)[\w:/#-]+"  # but no age, year or date
_UUID = r"\{?[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\}?"


def is_people(table: Table, options: ReadOptions) -> bool:
    """Whether a table that was given as a network has a person in each row, and not an edge."""
    if options.source or options.target or table.cells.empty or table.cells.shape[1] < 2:
        return False
    head = replace(table, cells=table.cells.iloc[:_JUDGED_ROWS], report=Report(table.report.origin))
    try:
        head = headers.profile_header(head, options, pd.Index([], dtype="str"))
    except InputError:
        return False
    titles, filled = head.titles or [], head.filled_columns()[:_JUDGED_COLUMNS]
    found = {n: field for n in filled if (field := fields.field_of(head, n))}
    titled = {field for title in titles if (field := fields.field_by_title(title))}
    kinds = set(found.values()) - ({"date"} if len(filled) < 3 else set())
    if len(head.cells) and not any(found[n] in fields.NAMING and _mostly_distinct(head.cells[n], 0.2) for n in found):
        return False
    if ends := usual.edge_ends(titles):  # such as first_name and second_name, or a membership's start and end
        if len(titled) < 2 or ends[1] in head.lists:
            return False
        is_sure = usual.edge_ends(titles, usual.SURE_ENDS) and min(ends) < 2
        return bool(columns.not_ids(head, ends[0])) or (not is_sure and columns.overlap(head, *ends) < 0.25)
    if len(titled) > 1:
        return True
    # Two columns with the same kind of value may be an edge's ends, whatever their titles.
    naming = [n for n in filled if n < 3 or found.get(n) in fields.NAMING]
    if any(columns.overlap(head, *pair) > 0.1 for pair in combinations(naming, 2)):
        return False
    if titled & fields.NAMING and fields.titled_ids(titles):
        return True
    return len(kinds) > 1 and not (found.get(0) == found.get(1) in fields.NAMING and not titled)


def own_id_column(table: Table, known: pd.Index) -> tuple[int | None, bool]:
    """The column of ids if there is one, and whether it may also be evidence, so that it stays in the profile.

    `known` are the ids that the table's network has from earlier loads.
    """
    titles, filled = table.titles or [], table.filled_columns()
    titled = [n for n in fields.titled_ids(titles) if n in filled]
    rest = [n for n in columns.data_columns(table) if n not in titled and not fields.field_of(table, n)]
    guessed = [
        *(n for n in usual.matching(titles, usual.HANDLE) if n in filled),
        *(
            n
            for n in rest
            if table.holds(n, _UUID) or (n == filled[0] and table.share(n, _CODE) > 0.4 and table.holds(n, r"\S*\d\S*"))
        ),
    ]
    complete = [n for n in [*titled, *guessed] if _names_every_row(table, n)]
    # Any column of small numbers would seem to hold the numbers that an earlier load gave its rows.
    if not known.str.fullmatch(r"\d{1,7}").all():
        for column in dict.fromkeys([*complete, *filled]):
            if 2 * (known.get_indexer(table.cells[column].unique()) >= 0).sum() > min(len(table.cells), len(known)):
                return column, column not in titled and not table.numbers_its_rows(column)
    # A few blank or repeated ids are faults to report. Many mean that it identifies something else, like a household.
    nearly = [n for n in titled if _mostly_distinct(table.cells[n], 0.9) or usual.key(titles[n]) == "id"]
    for column in [*(n for n in complete if n in titled), *nearly, *complete]:
        return column, column not in titled and not table.numbers_its_rows(column)
    if filled and filled[0] not in columns.data_columns(table) and _names_every_row(table, filled[0]):
        return filled[0], False  # the row numbers that pandas or R wrote
    return None, False


def numbering_of(table: Table, column: int) -> Numbering:
    title = usual.key(table.titles[column]) if table.titles else ""
    if re.fullmatch(usual.ROW_NUMBER, title) and table.holds(column, r"\d{1,7}"):
        return "rows"
    return "running" if table.numbers_its_rows(column) else None


def _names_every_row(table: Table, column: int) -> bool:
    ids = table.cells[column]
    if not ids.is_unique:  # a row may stand twice, and a footer may follow
        ids = table.cells.drop_duplicates()[column]
    return ids.is_unique and bool((ids.iloc[:-1] != "").all())


def _mostly_distinct(cells: pd.Series, share: float) -> bool:
    return cells[cells != ""].nunique() >= share * len(cells)
