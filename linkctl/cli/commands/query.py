"""`linkctl query`."""

import json
from typing import Annotated

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, show_json, show_table, tell

app = typer.Typer()


@app.command()
def query(
    cypher: Annotated[str, typer.Argument(help="One Cypher statement.")],
    write: Annotated[bool, typer.Option("--write", help="Let it change the database.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Run a Cypher statement. It can only read, unless --write is given."""
    from linkctl.api.query import query

    rows = query(cypher, write=write, progress=TerminalProgress())
    if as_json:
        show_json(rows)
    elif rows.empty:
        tell("Done; no rows.")
    else:
        show_table(list(rows), ([_cell(value) for value in row] for row in rows.itertuples(index=False)))


def _cell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
