"""`linkctl explain`."""

from typing import Annotated

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, show_json
from linkctl.cli.startup import start_quickly

app = typer.Typer()


@app.command()
def explain(
    account: Annotated[str, typer.Argument(metavar="NETWORK:ID", help="An account.", show_default=False)],
    other: Annotated[
        str | None,
        typer.Argument(metavar="[NETWORK:ID]", help="Another. The default is its partner, or best candidate."),
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="The most neighbours, things and rivals in each list.")] = 5,
    as_json: JsonOption = False,
) -> None:
    """Show an account's person, and why two accounts are linked, or why not."""
    start_quickly()
    from linkctl.api.explain import explain
    from linkctl.cli.explanation import show_account, show_pair

    if other is None:
        (show_json if as_json else show_account)(explain(account, limit=limit, progress=TerminalProgress()))
    else:
        (show_json if as_json else show_pair)(explain(account, other, limit=limit, progress=TerminalProgress()))
