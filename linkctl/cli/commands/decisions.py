"""`linkctl confirm`, `reject` and `decisions`."""

from typing import TYPE_CHECKING, Annotated

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json, show_table
from linkctl.cli.startup import start_quickly

if TYPE_CHECKING:
    from linkctl.model.explanation import Decided

app = typer.Typer()

AccountArgument = Annotated[str, typer.Argument(metavar="NETWORK:ID", show_default=False)]
ByOption = Annotated[str | None, typer.Option(metavar="NAME", help="Who decided. The default is your login name.")]
ReasonOption = Annotated[str | None, typer.Option(metavar="TEXT", help="Why. It is kept in the history.")]
UndoOption = Annotated[bool, typer.Option("--undo", help="Take the decision back, and restore what it replaced.")]


@app.command()
def confirm(
    a: AccountArgument,
    b: AccountArgument,
    by: ByOption = None,
    reason: ReasonOption = None,
    undo: UndoOption = False,
    as_json: JsonOption = False,
) -> None:
    """Record that two accounts are the same person.

    The pair is a seed from then on, and displaces any inferred link in its way.
    Both may be in one network, if that is alone or was linked with --duplicates.
    """
    start_quickly()
    from linkctl.api.decisions import confirm

    _show(confirm(a, b, by=by, reason=reason, undo=undo, progress=TerminalProgress()), undo, as_json)


@app.command()
def reject(
    a: AccountArgument,
    b: AccountArgument,
    by: ByOption = None,
    reason: ReasonOption = None,
    undo: UndoOption = False,
    overrule_seed: Annotated[
        bool, typer.Option("--overrule-seed", help="Reject the pair though it is a seed.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Record that two accounts are different people.

    They stop being one person at once, and the pair is never proposed again.
    """
    start_quickly()
    from linkctl.api.decisions import reject

    _show(
        reject(a, b, by=by, reason=reason, undo=undo, overrule_seed=overrule_seed, progress=TerminalProgress()),
        undo,
        as_json,
    )


@app.command()
def decisions(as_json: JsonOption = False) -> None:
    """List the confirmed and rejected pairs, in the order in which they were decided."""
    start_quickly()
    from linkctl.api.decisions import decision_rows

    made = decision_rows(progress=TerminalProgress())
    if as_json:
        show_json(made)
    elif not made:
        show("No decisions yet. Make them with `linkctl confirm`, `reject` or `review`.")
    else:
        rows = (
            (r["decision"], f"{r['network_a']}:{r['id_a']}", f"{r['network_b']}:{r['id_b']}", r["by"], r["at"])
            for r in made
        )
        show_table(("decision", "account", "account", "by", "at"), rows)


def _show(decided: Decided, undone: bool, as_json: bool) -> None:
    if as_json:
        show_json(decided)
        return
    show(f"{'Undone' if undone else 'Recorded' if decided.changed else 'Already recorded'}: {decided.decision}")
    for verb, links in (("Removed", decided.removed), ("Restored", decided.restored), ("Added", decided.added)):
        for link in links:
            show(f"{verb}: {link}")
    if decided.changed and not undone:
        show("The next `linkctl link` builds on it.")
