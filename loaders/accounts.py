"""A table of accounts to profiles: for the accounts of a graph, or as a network by itself."""

from dataclasses import replace

import pandas as pd

from linkctl.loaders import columns, fields, headers, ids, people
from linkctl.loaders import titles as usual
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.profiles import read_profiles
from linkctl.loaders.report import Report, show
from linkctl.loaders.table import Table
from linkctl.loaders.table_formats import TableSource, open_table
from linkctl.model.errors import InputError

NO_IDS = pd.Index([], dtype="str")


def open_accounts(name: str, source: TableSource, known: pd.Index, options: ReadOptions) -> Table:
    """`known` are the ids that the network already has."""
    index = source.index if isinstance(source, pd.DataFrame) and source.index.names == [None] else None
    if isinstance(source, pd.DataFrame) and index is not None and not isinstance(index, pd.RangeIndex):
        source = source.reset_index(allow_duplicates=True) if index.isin(known).any() else source
    table = open_table(source, options, f"the accounts of {name}", usual.ACCOUNTS_PART, known.__contains__)
    return replace(table, labels_in_frame=index) if index is not None and index.is_unique else table


def read_accounts(name: str, table: Table, known: pd.Index, options: ReadOptions, adding: bool = False) -> pd.DataFrame:
    """Profiles by id, for a network whose edges use the ids in `known`. With `adding`, it has some profiles already."""
    table = _with_header(table, options, known)
    key = columns.id_column(table, options, known)
    profiles = _profiles(table, key, known, keep_id=False)
    check_same_accounts(name, profiles.index, known, table.report, insisted=bool(options.id_column) or adding)
    new = int((known.get_indexer(profiles.index) < 0).sum())
    table.report.notes.append(f"{len(profiles):,} profiles, {new:,} of them for accounts without edges")
    return profiles


def read_people(table: Table, known: pd.Index, options: ReadOptions) -> tuple[pd.DataFrame, people.Numbering]:
    """Profiles by id, for a network with no edges, and whether those ids only number the rows."""
    table = _with_header(table, options, NO_IDS)
    key, keep_id = chosen_id_column(table, known, options)
    if key is None:
        rows = table.without_fragments(0).cells.index
        numbered = _numbered(table)
        return read_profiles(replace(numbered, cells=numbered.cells.loc[rows]), table.cells.shape[1]), "rows"
    profiles = _profiles(table, key, known, keep_id)
    ids.refuse_respelled(table.report.origin, profiles.index, known)
    return profiles, people.numbering_of(table, key)


def chosen_id_column(table: Table, known: pd.Index, options: ReadOptions) -> tuple[int | None, bool]:
    """As `people.own_id_column`, unless the options name one."""
    if options.id_column is None:
        return people.own_id_column(replace(table, report=Report("")).without_fragments(0), known)
    return None if options.id_column == "none" else columns.named_column(table, "--id-column", options.id_column), False


def check_same_accounts(name: str, given: pd.Index, known: pd.Index, report: Report, insisted: bool) -> None:
    """Profiles and edges that share next to no ids are two networks, or one with its ids in two forms."""
    ids.refuse_respelled(report.origin, given, known)
    if not ids.are_strangers(given, known):
        return
    few = "next to none" if given.isin(known).any() else "none"
    strangers = given.difference(known, sort=False), known.difference(given, sort=False)
    problem = (
        f"{few} of its ids, such as {show(strangers[0][0])}, is an account of {name}, such as {show(strangers[1][0])}"
    )
    if not insisted and len(given) > 1:
        raise InputError(f"{report.origin}: {problem}. If they are the right ids, name their column with --id-column.")
    report.warnings.append(problem)


def _with_header(table: Table, options: ReadOptions, known: pd.Index) -> Table:
    table = headers.profile_header(table, options, known)
    if table.cells.empty:
        raise InputError(f"{table.report.origin}: has no profiles. Check that it is the right file.")
    return headers.without_totals(table, known)


def _profiles(table: Table, key: int, known: pd.Index, keep_id: bool) -> pd.DataFrame:
    """A name, an e-mail address or a phone number that serves as the id is evidence all the same."""
    field = fields.field_of(table, key)
    is_titled = bool(table.titles and fields.field_by_title(table.titles[key]))
    keep_id = keep_id or field == "email" or (field in fields.NAMING and (is_titled or not len(known)))
    profiles = read_profiles(table.without_fragments(key, known), key, keep_id=keep_id)
    respelled = pd.Index(ids.composed_alike(profiles.index.to_series(), known))
    return profiles.set_axis(respelled) if respelled.is_unique else profiles


def _numbered(table: Table) -> Table:
    """With one more column, of ids."""
    cells, width = table.cells.copy(), table.cells.shape[1]
    if table.labels_in_frame is None:
        cells[width] = pd.RangeIndex(1, len(cells) + 1).astype("str")
        table.report.notes.append("has no id column, so its rows are numbered from 1")
    else:
        cells[width] = table.labels_in_frame.take(cells.index - 1).astype("str")
        table.report.notes.append("has no id column, so its rows are numbered as in the frame's index")
    return replace(table, cells=cells, titles=[*(table.titles or [""] * width), "row number"])
