"""Finding the header of a table of things, and which column holds what."""

import re
from dataclasses import dataclass, replace

import pandas as pd

from linkctl.loaders import columns, coordinates, fields, headers
from linkctl.loaders import titles as usual
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import show_all
from linkctl.loaders.table import SAMPLE_ROWS, Table
from linkctl.model.errors import InputError
from linkctl.model.thing_titles import KIND_TITLE, LAT, LON, SUFFIX, TIME, usual_kind

UNNAMED_KIND = "thing"
_ANY_THING = rf"(?:thing|object|resource|target|dst|to|end|artifact|indicator|attribute|entity){SUFFIX}|thingvalue"
_KIND = r"(?:thing|object|item|resource|entity|attribute|indicator)?(?:kind|type|category|class)"
_ACCOUNT = r"source|src|from|startid|who|owner|reviewer(?:id)?|buyer(?:id)?|visitor(?:id)?|customer|client|employee"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?(?: ?(?:Z|[A-Z]{3,4}|[-+]\d\d:?\d\d))?"
_UNIX_TIME = r"[12]\d{9}(?:\d{3})?(?:\.\d+)?|[6-9]\d{8}"
_DEGREES = r"-?\d{1,3}[.,]\d+"
_MEASURE = "|".join([*usual.WEIGHT, r"amount|price|total|quantity|qty|stars|plays|duration|n|year|notes?|comment"])


@dataclass(frozen=True)
class ThingColumns:
    account: int
    things: dict[int, str]  # with the kind that each one's title gives it
    kind: int | None
    time: list[int]  # one, or a date and a time of day
    position: list[int]  # latitude and longitude, or one of both

    @property
    def used(self) -> list[int]:
        return [self.account, *self.things, *([] if self.kind is None else [self.kind]), *self.time, *self.position]


def things_header(table: Table, options: ReadOptions, known: pd.Index) -> Table:
    def has_titles(row: headers.Row) -> bool:
        named = [name for name in (options.source, options.target) if name and not name.isdecimal()]
        if named:
            return all(usual.titled(row, name) for name in named)
        accounts = _titled_accounts(row)
        others = {n for pattern in (_ANY_THING, _KIND, TIME, LAT) for n in usual.matching(row, pattern)}
        if accounts:
            return sum(map(bool, row)) > 1 and row[accounts[0]] not in known
        # A kind, such as "device", is also a cell of many rows.
        others |= {
            n
            for n in usual.matching(row, KIND_TITLE)
            if (table.cells[n].iloc[:SAMPLE_ROWS] == row[n]).sum() == 1 and n < 2
        }
        return bool(others) and not any(cell in known or re.search(r"\d", cell) for cell in row)

    def is_header(table: Table) -> bool:
        """Words that stand nowhere below, over a column of numbers or codes, or over the known ids."""
        first, filled = table.row(0), table.filled_columns()
        if any(
            re.search(r"\d", first[n]) or first[n] in known or (table.cells[n] == first[n]).sum() > 1
            for n in filled
            if first[n]
        ):
            return False
        return any(
            first[n] and (table.holds(n, r".*\d.*", skip=1) or table.cells[n].iloc[1:SAMPLE_ROWS].isin(known).any())
            for n in filled
        )

    return headers.header_by(table, options, has_titles, is_header)


def thing_columns(table: Table, options: ReadOptions, known: pd.Index) -> ThingColumns:
    titles = table.titles or []
    is_titled = any(titles[1:])
    chosen = columns.named_column(table, "--target", options.target) if options.target else None
    account = _account_column(table, options, known, [n for n in columns.data_columns(table) if n != chosen])
    rest = [n for n in columns.data_columns(table) if n not in (account, chosen)]
    time = _time_columns(table, rest, is_titled)
    position = _position_columns(table, [n for n in rest if n not in time], is_titled)
    rest = [n for n in rest if n not in (*time, *position)]
    found = ThingColumns(account, {}, None, time, position)
    if options.type and options.type != "none":
        found = replace(found, kind=columns.named_column(table, "--type", options.type))
        rest = [n for n in rest if n != found.kind]
    things, kind = _titled_things(table, rest, chosen) if is_titled else _untitled_things(table, rest, chosen)
    if not things and not position:
        raise InputError(
            f"{table.report.origin}: a table of things needs a column of account ids, and one of things or two of lat "
            f"and lon. This has {show_all(titles or table.row(0))}. Title the columns id and thing, or name them with "
            "--source and --target. An unusual separator needs --separator."
        )
    named = {n: kind_by_title(titles[n]) if is_titled else UNNAMED_KIND for n in things}
    return replace(found, things=named, kind=found.kind if options.type else kind)


def kind_by_title(title: str) -> str:
    """`Device ID` and `devices` both give `device`."""
    title = usual.id_space(title) or title
    key = usual.key(title)
    if not key or re.fullmatch(f"{_ANY_THING}|value|id", key):
        return UNNAMED_KIND
    return usual_kind(key) or usual.key(re.sub(r"(?<=\w)(?:[\W_]+(?i:id)|I[dD])$", "", title))


def _titled_accounts(titles: list[str]) -> list[int]:
    """`user_id` comes before `id`, which in a log numbers the events."""
    found = [
        *fields.titled_ids(titles),
        *(n for each in (*usual.ACCOUNT_ID, _ACCOUNT) for n in usual.matching(titles, each)),
    ]
    return sorted(dict.fromkeys(found), key=lambda n: usual.key(titles[n]) in ("id", "uuid", "guid", "recordid"))


def _account_column(table: Table, options: ReadOptions, known: pd.Index, possible: list[int]) -> int:
    titles = table.titles or []
    if options.source:
        return columns.named_column(table, "--source", options.source)
    if options.id_column and (named := usual.titled(titles, options.id_column)):
        return named[0]
    titled = [n for n in _titled_accounts(titles) if n in possible]
    if len(known):
        # Small numbers are among the ids by chance, so a title counts for more than they do.
        shares = {n: table.cells[n].iloc[:10_000].isin(known).mean() for n in possible}
        others = [n for n in possible if not (titled and table.holds(n, r"\d{1,6}"))]
        for column in (n for n in [*titled, *others] if shares[n] > 0.5 or (n in titled and shares[n])):
            return column
    untitled = [n for n in possible if n not in usual.matching(titles, f"{TIME}|{LAT}|{LON}|{_ANY_THING}|{_KIND}")]
    untitled = [n for n in untitled if not table.holds(n, fields.DATE)]
    unnamed = [n for n in untitled if n not in usual.matching(titles, KIND_TITLE) or fields.field_by_title(titles[n])]
    for column in (*titled, *unnamed):
        return column
    raise InputError(
        f"{table.report.origin}: cannot tell which column holds the accounts. It has "
        f"{show_all(titles or table.row(0))}. Title it id, or name it with --source."
    )


def _time_columns(table: Table, rest: list[int], is_titled: bool) -> list[int]:
    titles = table.titles or []
    named = usual.matching(titles, f"{_ANY_THING}|{KIND_TITLE}")
    found = [n for n in rest if n in usual.matching(titles, TIME)]
    found += [n for n in rest if n not in (*found, *named) and table.share(n, f"{fields.DATE}|{_CLOCK}") > 0.9]
    if not is_titled:
        found += [n for n in rest[1:] if table.holds(n, _UNIX_TIME)]
    clocks = [n for n in found if table.share(n, _CLOCK) > 0.9]
    dates = [n for n in found if n not in clocks and table.share(n, r".*\d.*")]
    whole = [n for n in dates if table.share(n, rf".*\d:\d\d.*|{_UNIX_TIME}") > 0.5]
    return whole[:1] or ([dates[0], *clocks[:1]] if dates else [])


def _position_columns(table: Table, rest: list[int], is_titled: bool) -> list[int]:
    lat, lon = ([n for n in usual.matching(table.titles or [], each) if n in rest] for each in (LAT, LON))
    if lat and lon:
        return [lat[0], lon[0]]
    if lat or lon:
        raise InputError(
            f"{table.report.origin}: has {table.label([*lat, *lon][0])} but no {'longitudes' if lat else 'latitudes'}. "
            "Title the two columns lat and lon."
        )
    degrees = [n for n in rest if not is_titled and table.share(n, _DEGREES) > 0.9]
    if len(degrees) == 2:
        return degrees
    things = usual.matching(table.titles or [], _ANY_THING)
    return [
        n
        for n in rest
        if n not in things and max(table.share(n, coordinates.PAIR), table.share(n, coordinates.POINT)) > 0.9
    ][:1]


def _titled_things(table: Table, rest: list[int], chosen: int | None) -> tuple[list[int], int | None]:
    """The columns of things, and that of their kinds. Beside `device`, a `type` says something else."""
    titles = table.titles or []
    any_thing, values, named, kinds, unfit = (
        [n for n in usual.matching(titles, pattern) if n in rest]
        for pattern in (_ANY_THING, "value", KIND_TITLE, _KIND, f"{_MEASURE}|{LAT}|{LON}|{TIME}|{_KIND}")
    )
    kinds.sort(key=lambda n: "kind" not in usual.key(titles[n]))
    if any(usual.id_space(titles[n]) for n in any_thing):  # Neo4j's :TYPE is the relationship's
        kinds = []
    if chosen is not None or any_thing or (values and kinds and not named):
        return [chosen] if chosen is not None else [*any_thing, *values][:1], next(iter(kinds), None)
    # An event's number is no thing, and nor is a second column for the same one, such as a movie's name.
    named = [n for n in named if len(named) == 1 or not table.numbers_its_rows(n) or len(table.cells) < 10]
    things = sorted({kind_by_title(titles[n]): n for n in reversed(named)}.values())
    if not things:
        others = [n for n in rest if n not in (*unfit, *_titled_accounts(titles)) and not columns.not_ids(table, n)]
        things = others or values
    if len(things) == 1 and kinds:
        is_open = things != named[:1] or kind_by_title(titles[things[0]]) == "item"
        return things, kinds[0] if is_open or usual.key(titles[kinds[0]]) == "kind" else None
    return things, None


def _untitled_things(table: Table, rest: list[int], chosen: int | None) -> tuple[list[int], int | None]:
    """The first column that is left, with its kinds in one of a few words before or after it."""
    rest = rest if chosen is None else [chosen, *rest]
    words = [n for n in rest[:2] if n != chosen and len(rest) > 1 and table.holds(n, r"[^\W\d][^\d]*")]
    kind = min(reversed(words), key=lambda n: table.cells[n].nunique(), default=None)
    kind = kind if kind is not None and table.cells[kind].nunique() <= 20 else None
    return [n for n in rest if n != kind][:1], kind
