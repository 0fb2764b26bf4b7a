"""`linkctl drop`."""

from typing import TYPE_CHECKING, Annotated

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, ask_first, show, show_json
from linkctl.cli.summary import count

if TYPE_CHECKING:
    from linkctl.api.drop import Dropped

app = typer.Typer()


@app.command()
def drop(
    network: Annotated[str, typer.Argument(help="The network's name.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Remove a network, with its seeds, decisions and results. The nodes of an attached one stay."""
    from linkctl.api.drop import drop

    progress = TerminalProgress()
    if not yes:
        ask_first(f"remove {_describe(drop(network, dry_run=True, progress=progress))}")
    dropped = drop(network, progress=progress)
    if as_json:
        show_json(dropped)
        return
    show(f"Removed {_describe(dropped)}.")
    if dropped.attached:
        show("Your own nodes and relationships are as they were.")
    if dropped.markers:
        show(f"Left {count(dropped.markers, 'bare :LinkctlRemoved node')} for other data's relationships to end on.")


def _describe(dropped: Dropped) -> str:
    if dropped.attached:
        known = f"{count(dropped.seeds, 'seed')} and {count(dropped.decisions, 'decision')}"
        return f"linkctl's links, candidates and identities from the nodes of {dropped.network}, with {known}"
    uses = f", {count(dropped.uses, 'use')} of things" * bool(dropped.uses)
    return (
        f"{dropped.network} ({count(dropped.accounts, 'account')}, {count(dropped.edges, 'edge')}{uses}) "
        f"with {count(dropped.seeds, 'seed')} and {count(dropped.decisions, 'decision')}"
    )
