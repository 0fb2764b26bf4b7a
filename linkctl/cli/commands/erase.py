"""`linkctl erase`."""

from typing import Annotated

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, ask_first, show, show_json
from linkctl.cli.summary import count

app = typer.Typer()


@app.command()
def erase(
    accounts: Annotated[list[str], typer.Argument(metavar="NETWORK:ID...", help="The accounts to erase.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    relink: Annotated[bool, typer.Option(help="Link again afterwards, with the last run's options.")] = True,
    even_if_absent: Annotated[
        bool, typer.Option("--even-if-absent", help="Also accept an account that is not loaded, to keep it out.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Erase accounts for good, and keep them out of later loads.

    Their profiles, edges, things, links, candidates and decisions go, and links that leaned on them are re-examined.
    """
    from linkctl.api.erase import erase
    from linkctl.api.workspace import Workspace

    workspace, progress = Workspace(), TerminalProgress()
    if not yes:
        found = erase(accounts, even_if_absent=even_if_absent, dry_run=True, workspace=workspace, progress=progress)
        ask_first(f"erase {', '.join(found.accounts)} for good")
    erased = erase(accounts, relink=relink, even_if_absent=even_if_absent, workspace=workspace, progress=progress)
    if as_json:
        show_json(erased)
        return
    absent = set(erased.absent)
    if removed := [account for account in erased.accounts if account not in absent]:
        show(f"Erased {', '.join(removed)}. {_kept_out(removed)}")
    if erased.remaining:
        show(
            f"linkctl removed only what it added to {', '.join(erased.remaining)}. The node itself, with its "
            "properties and relationships, is yours to delete."
        )
    if absent:
        show(f"Not in the database, so not removed: {', '.join(erased.absent)}. {_kept_out(erased.absent)}")
    if erased.withdrawn or erased.relinked:
        then = ", and linked again" if erased.relinked else ". `linkctl link` finds those that still hold"
        show(f"Withdrew {count(erased.withdrawn, 'inferred link')} of neighbours{then}.")
    if erased.linked:
        show(f"Accounts that were linked to them were not erased: {', '.join(erased.linked)}")
    if erased.bridged:
        show(
            f"Kept {count(erased.bridged, 'pair')} of other accounts that seeds or decisions gave only by way of them."
        )
    for old, new in erased.renamed.items():
        show(f"The identity {old} is now {new}, because its id was derived from an erased account.")
    remedy = "its administrator rewrites them" if workspace.connection else "you run `linkctl db rewrite`"
    show(f"Neo4j keeps deleted values in its files until {remedy}. Your own files and exports are not changed.")


def _kept_out(accounts: list[str]) -> str:
    return f"Later loads and runs will leave {'it' if len(accounts) == 1 else 'them'} out."
