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
        Literal["links", "candidates", "identities", "identity-changes"],
        typer.Argument(help="The one-to-one links, the ranking, one row per person, or their merges and splits."),
    ],
    file: Annotated[
        Path, typer.Argument(help="Where to write: .csv, .parquet, .jsonl, .xlsx, or - for standard output.")
    ],
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose result: uiutdc (the default) or ifn-uil.")
    ] = None,
    details: Annotated[
        bool, typer.Option("--details", help="Add a link's method and round, or a candidate's rank and ambiguity.")
    ] = False,
    pair: PairOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the links, candidates or identities to a file, with your own ids."""
    from linkctl.api.export import export

    table = export(what, file, method=method, pair=split_pair(pair), details=details, progress=TerminalProgress())
    if str(file) == "-":
        return
    if as_json:
        show_json({"file": str(file), "rows": len(table), "columns": list(table)})
    else:
        rows = people(len(table)) if what == "identities" else count(len(table), what.removesuffix("s"))
        show(f"Wrote {rows} to {file}")
