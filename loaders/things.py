"""A table of the devices, places, groups or items that accounts used, to a checked row for each use."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike

import numpy as np
import pandas as pd

from linkctl.loaders import headers, ids, limits
from linkctl.loaders import titles as usual
from linkctl.loaders.coordinates import place_names, read_coordinates
from linkctl.loaders.edges import with_a_row_per_item
from linkctl.loaders.files import open_file, origin_of, parsing
from linkctl.loaders.lists import read_pajek
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import SHOWN, Report, show, show_all
from linkctl.loaders.table import NO_NUMBER, Graph, Table, from_frame
from linkctl.loaders.table_formats import TableSource, read_table
from linkctl.loaders.thing_columns import UNNAMED_KIND, ThingColumns, thing_columns, things_header
from linkctl.loaders.times import read_times
from linkctl.model.errors import InputError
from linkctl.store.loading import MAX_KIND_LENGTH

type ThingsSource = TableSource | Sequence[TableSource]
_NO_THING = {*NO_NUMBER, "unknown", "undefined", "(null)", "<na>"}


def each_table(source: ThingsSource | None) -> list[TableSource]:
    return [] if source is None else list(source) if isinstance(source, list | tuple) else [source]


def open_things(name: str, source: TableSource, known: pd.Index, options: ReadOptions) -> Table:
    """`known` are the ids that the network already has."""
    if isinstance(source, pd.DataFrame):
        return from_frame(source, Report(f"the things of {name}"))
    if not isinstance(source, str | PathLike):
        raise InputError(f"The things of {name}: give a path or a pandas frame, not a {type(source).__name__}.")
    file = open_file(source, options, Report(origin_of(source)), usual.THINGS_PART)
    with parsing(file.report.origin, file.format):
        if file.format == "pajek" and (graph := read_pajek(file)).two_mode:
            return _by_label(graph)
        return things_header(read_table(file, usual.THINGS_PART), options, known)


def check_kinds(name: str, kinds: Mapping[str, list[str]], report: Report) -> None:
    """A title gives its things their kind, and things of two kinds are never the same. `kinds` is by network."""
    own, others = kinds.get(name), [kind for other, each in kinds.items() if other != name for kind in each]
    if not own or not others or {*own} & {*others}:
        return
    problem = (
        f"the things of {name} are of the kind {show_all(own)} and those of the other networks of the kind "
        f"{show_all(dict.fromkeys(others))}, so none is shared. If they are the same, title their columns alike"
    )
    if [UNNAMED_KIND] in (own, [*{*others}]):
        raise InputError(f"{report.origin}: {problem}. If not, give each a title that says what it holds.")
    report.warnings.append(problem)


def read_things(table: Table, known: pd.Index, options: ReadOptions) -> pd.DataFrame:
    """Like `Network.things`, but in the file's order and with each account's `id`."""
    _refuse_empty(table.report, len(table.cells))
    table = headers.without_totals(table, known)
    found = thing_columns(table, options, known)
    _note_columns(table, found)
    table = table.without_fragments(found.account, known).with_blanks(found.account)
    table = table.without(table.cells[found.account] == "", "with no account")
    parts = [_uses(table, found, column) for column in found.things or [None]]
    used = np.any([table.cells.index.isin(part.index) for part in parts], axis=0)
    table.report.leave_out("with no thing", table.unit, table.cells.index[~used])
    uses = pd.concat(parts)
    _refuse_empty(table.report, len(uses))
    uses["id"] = ids.composed_alike(_whole_numbers(uses["id"], known), known)
    if "time" in uses:
        repeats = uses.duplicated() & uses["time"].notna()
        table.report.leave_out("repeating a use at the same time", table.unit, uses.index[repeats])
        uses = uses[~repeats]
    kinds = uses["kind"].value_counts()
    counted = ", ".join(f"{count:,} of {show(kind)}" for kind, count in kinds.head(SHOWN).items())
    table.report.notes.append(f"uses: {counted}{', …' * (len(kinds) > SHOWN)}")
    return uses.reset_index(drop=True)


def _by_label(graph: Graph) -> Table:
    """The edges of a two-mode network. A vertex's number means nothing in another file."""
    assert graph.accounts is not None
    numbers, labels = graph.accounts.cells[0], graph.accounts.cells[1]
    names = labels.mask(labels == "", numbers).set_axis(numbers)
    ends = pd.DataFrame({n: graph.edges.cells[n].map(names).fillna(graph.edges.cells[n]) for n in (0, 1)})
    if ends[0].nunique() < graph.edges.cells[0].nunique():  # namesakes
        ends[0] = graph.edges.cells[0]
    return replace(graph.edges, cells=ends, titles=["id", "thing"])


def _uses(table: Table, found: ThingColumns, column: int | None) -> pd.DataFrame:
    """Those of one column, indexed by their place in the file. A position with no thing is a place of its own."""
    if column in table.lists:
        table = with_a_row_per_item(table, column)
    uses = pd.DataFrame({"id": table.ids(found.account), "kind": "place", "thing": ""})
    if column is not None:
        things = table.ids(column)
        things = _whole_numbers(things.mask(things.str.lower().isin(_NO_THING), ""))
        uses["kind"] = found.things[column] if found.kind is None else _kinds(table, found.kind, found.things[column])
        uses["thing"] = _composed(things)
    if found.time:
        dates, *clocks = (table.cells[n] for n in found.time)
        uses["time"] = read_times(table, dates.mask(dates != "", dates + " " + clocks[0]) if clocks else dates)
    if found.position:
        uses["lat"], uses["lon"] = read_coordinates(table, found.position)
        nameless = ((uses["thing"] == "") & (len(found.things) < 2)).to_numpy()
        if nameless.any():
            names = place_names(uses["lat"].to_numpy()[nameless], uses["lon"].to_numpy()[nameless])
            uses.loc[nameless, "kind"], uses.loc[nameless, "thing"] = "place", names.array
    return uses[uses["thing"] != ""]


def _kinds(table: Table, column: int, otherwise: str) -> pd.Series:
    """`Device` and `device` are one kind."""
    positions, distinct = pd.factorize(table.cells[column])
    kinds = pd.Series(distinct.str.normalize("NFKC").str.lower().str.strip(" .").take(positions), table.cells.index)
    for place, text in kinds[kinds.str.len() > MAX_KIND_LENGTH].head(1).items():
        limits.enforce(table.where(place), "a kind's length", len(text), MAX_KIND_LENGTH)
    return kinds.mask(kinds.isin(NO_NUMBER), otherwise)


def _composed(texts: pd.Series) -> pd.Series:
    """Unicode has two ways to write é or a space, and a thing must be the same in every file."""
    return texts if texts.str.isascii().all() else texts.str.normalize("NFC").str.replace("\xa0", " ")


def _whole_numbers(texts: pd.Series, known: pd.Index | None = None) -> pd.Series:
    """One blank makes pandas write a whole column as 7.0. Ids are mended only if that makes them the known ones."""
    if not texts.str.endswith(".0").any() or not texts.str.fullmatch(r"(\d+\.0)?").all():
        return texts
    whole = texts.str.removesuffix(".0")
    return whole if known is None or whole.isin(known).sum() > texts.isin(known).sum() else texts


def _note_columns(table: Table, found: ThingColumns) -> None:
    roles = {
        "accounts": [found.account],
        "things": list(found.things),
        "kinds": [] if found.kind is None else [found.kind],
        "times": found.time,
        "positions": found.position,
    }
    table.report.notes.append(", ".join(f"{role} from {table.labels(each)}" for role, each in roles.items() if each))
    if unused := [column for column in table.filled_columns() if column not in found.used]:
        table.report.notes.append(f"did not use {table.labels(unused)}")


def _refuse_empty(report: Report, uses: int) -> None:
    if not uses:
        causes = "".join(f" Left out {each}." for each in report.left_out)
        raise InputError(f"{report.origin}: has no things.{causes} Check that it is the right file.")
