"""`linkctl export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from linkctl.cli.options import PairOption, split_pair
from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json
from linkctl.cli.summary import count, people

app = typer.Typer()


@app.command()
def export(
    what: Annotated[
        Literal["links", "candidates", "accounts", "people", "identities", "identity-changes", "history"],
        typer.Argument(
            help="The links, the ranking, each account's identity, one merged record for each person, "
            "each person's ids side by side, their merges and splits, or all runs, decisions and changed links."
        ),
    ],
    file: Annotated[
        Path, typer.Argument(help="Where to write: .csv, .parquet, .jsonl, .xlsx, or - for standard output.")
    ],
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose result: uiutdc (the default) or ifn-uil.")
    ] = None,
    details: Annotated[
        bool, typer.Option("--details", help="Add a link's method and round, a candidate's rank, or a value's account.")
    ] = False,
    prefer: Annotated[
        list[str] | None, typer.Option(metavar="NETWORK", help="For people: take this network's value if it has one.")
    ] = None,
    newest: Annotated[
        list[str] | None,
        typer.Option(metavar="TITLE", help="For people: take the value of the account with the latest date here."),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="For history: from this time on, such as 2026-03-01 or 7d.")
    ] = None,
    pair: PairOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the links, candidates, accounts, people or history to a file, with your own ids."""
    from linkctl.api.export import export

    table = export(
        what,
        file,
        method=method,
        pair=split_pair(pair),
        details=details,
        prefer=prefer or (),
        newest=newest or (),
        since=since,
        progress=TerminalProgress(),
    )
    if str(file) == "-":
        return
    if as_json:
        show_json({"file": str(file), "rows": len(table), "columns": list(table)})
    else:
        noun = "event" if what == "history" else what.removesuffix("s")
        by_person = what in ("identities", "people")
        rows = people(table["identity"].nunique()) if by_person else count(len(table), noun)
        show(f"Wrote {rows} to {file}")
