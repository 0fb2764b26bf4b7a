"""`linkctl find`."""

import math
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkctl.cli.options import expand_flags
from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json, show_table
from linkctl.cli.summary import count
from linkctl.loaders.options import FORMATS, ReadOptions
from linkctl.model.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()


@dataclass(frozen=True)
class _TableFlags:
    id_column: Annotated[str | None, typer.Option(metavar="COLUMN", help="The records' own ids, or none.")] = None
    separator: Annotated[str | None, typer.Option(metavar="MARK", help="Between cells: a mark, tab or space.")] = None
    encoding: Annotated[str, typer.Option(metavar="NAME", help="The text's encoding, such as cp1252.")] = "utf-8"
    format: Annotated[str | None, typer.Option(metavar="NAME", help=f"One of {', '.join(FORMATS[:5])}.")] = None
    part: Annotated[str | None, typer.Option(metavar="NAME", help="Which sheet or archived file.")] = None


@app.command()
@expand_flags
def find(
    profile: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TITLE=VALUE]...", help="One record's profile or things.", show_default=False),
    ] = None,
    neighbour: Annotated[
        list[str] | None,
        typer.Option("--neighbour", "--neighbor", metavar="NETWORK:ID", help="An account that it has an edge with."),
    ] = None,
    thing: Annotated[list[str] | None, typer.Option(metavar="KIND=VALUE", help="A thing that it used.")] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="FILE", help="A table of many records, or - for standard input.")
    ] = None,
    edges: Annotated[str | None, typer.Option(metavar="FILE", help="Many records' edges to loaded accounts.")] = None,
    things: Annotated[str | None, typer.Option(metavar="FILE", help="Many records' things.")] = None,
    network: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Take them for new accounts of this network. Neighbours are then its ids."),
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="The most people to name for each record.")] = 5,
    ignore_column: Annotated[list[str] | None, typer.Option(metavar="TITLE", help="Leave a column out.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the answer: .csv, .parquet, .jsonl, .xlsx, or -.")
    ] = None,
    *,
    table: _TableFlags,
    as_json: JsonOption = False,
) -> None:
    """Who is this? Look up records that are not loaded, by profile, things or neighbours. It stores nothing."""
    from linkctl.api.find import find

    cells = _by_title(profile or [], 'Give a value as TITLE=VALUE, as in name="Ada Lane", or a file with --from')
    used = _by_title(thing or [], "--thing takes a kind and a value, as in device=d41d8")
    for title in (title for title, values in cells.items() if len(values) > 1):
        raise InputError(f"{title} is given twice. Give several things with --thing, or several records with --from.")
    if (cells and source) or (used and things):
        raise InputError("Give either one record with its neighbours and things, or tables of many, but not both.")
    found = find(
        source or {title: values[0] for title, values in cells.items()} or None,
        network=network,
        neighbours=neighbour or (),
        edges=edges,
        things=things or used or None,
        top=top,
        ignore=ignore_column or (),
        out=out,
        read_options=ReadOptions(**{each.name: getattr(table, each.name) for each in fields(table)}),
        progress=TerminalProgress(),
    )
    if str(out) == "-":
        return
    if as_json:
        show_json(found)
        return
    is_one = not (source or edges) and bool(cells or used or neighbour)
    if out is None and len(found):
        _show_rows(found, with_record=not is_one)
    if not is_one:
        show(_summary(found))
    elif not found["would_link"].any():
        show("Nobody is likely enough to link." if len(found) else "Nobody who is loaded matches.")
    if out is not None:
        show(f"Wrote {count(len(found), 'row')} to {out}")


def _by_title(texts: list[str], usage: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for text in texts:
        title, equals, value = text.partition("=")
        if not (title.strip() and equals):
            raise InputError(f"{usage}; got {text!r}.")
        found.setdefault(title.strip(), []).append(value)
    return found


def _show_rows(found: pd.DataFrame, with_record: bool) -> None:
    """A person's further accounts stand below the first, with no probability of their own."""
    rows, is_further = [], found.duplicated(["record", "rank"])
    for row, further in zip(found.fillna({"name": ""}).itertuples(), is_further, strict=True):
        probability = "" if further else _shown(row.probability, row.rank)
        rows.append([row.record, probability, f"{row.network}:{row.id}", row.name, row.reasons][not with_record :])
    show_table(["record", "probability", "account", "name", "reasons (log odds)"][not with_record :], rows)


def _shown(probability: float, rank: int) -> str:
    if math.isnan(probability):
        return f"rank {rank}"
    return ">0.999" if 0.999 < probability < 1 else f"{probability:.3f}"


def _summary(found: pd.DataFrame) -> str:
    records, matched = found.attrs["records"], found["record"].nunique()
    sure = found.loc[found["would_link"], "record"].nunique()
    counts = f"{sure:,} would be linked, {matched - sure:,} unsure, {records - matched:,} not found"
    return f"{count(records, 'record')}: {counts}"
