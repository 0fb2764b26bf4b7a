"""`linkctl demo`."""

from typing import TYPE_CHECKING

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json, show_table
from linkctl.cli.summary import show_browser
from linkctl.model.shares import percent

if TYPE_CHECKING:
    from linkctl.api.demo import DemoResult

app = typer.Typer()

NEXT_STEPS = (
    ("linkctl browse", "see the links drawn"),
    ("linkctl explain NETWORK:ID", "why one of the accounts above is linked"),
    ("linkctl review", "decide the doubtful pairs"),
    ("linkctl export links links.csv", "save the links"),
    ("linkctl report report.html", "a page on how far to trust them"),
    ("linkctl db stop", "stop the database"),
)
OWN_DATA_STEP = "linkctl link crm.csv shop.csv", "link your own tables, in place of these"


@app.command()
def demo(as_json: JsonOption = False) -> None:
    """Link two invented customer tables, and check the result.

    It ignores the NEO4J_* variables, and keeps out of a workspace that holds your own data.
    """
    from linkctl.api.demo import demo
    from linkctl.api.workspace import Workspace

    result = demo(progress=TerminalProgress())
    if as_json:
        show_json(result)
        return
    _show_examples(result)
    _show_scores(result)
    if result.browser_url:
        show_browser(result.browser_url, Workspace.managed(result.home))
        show()
    current = Workspace()
    needs = [f"set LINKCTL_HOME={result.home}"] * (result.home != current.home)
    needs += ["unset NEO4J_URI"] * bool(current.connection)
    show(f"Next (first {' and '.join(needs)}, or these act on your own data):" if needs else "Next:")
    steps = NEXT_STEPS if needs else (*NEXT_STEPS, OWN_DATA_STEP)
    width = max(len(command) for command, _ in steps)
    for command, purpose in steps:
        show(f"  {command:{width}}  {purpose}")


def _show_examples(result: DemoResult) -> None:
    a, b = result.networks
    show("\nSome of the links, drawn at random:\n")
    rows = (
        [
            f"  {row[a]}",
            row[f"{a}_name"],
            row[b],
            row[f"{b}_name"],
            percent(row["probability"], 1),
            "right" if row["right"] else "wrong",
        ]
        for row in result.examples.to_dict("records")
    )
    show_table([f"  {a}", "name", b, "name", "probability", "truth"], rows)


def _show_scores(result: DemoResult) -> None:
    estimate = (
        "" if result.estimated_precision is None else f"; it had estimated {percent(result.estimated_precision, 1)}"
    )
    show("\nChecked against the truth, which linkctl never saw:")
    precision = percent(result.precision, 1)
    show(f"  {result.right:,} of its {result.links:,} links are right (precision {precision}{estimate}).")
    show(f"  They cover {percent(result.recall)} of the {result.hidden:,} true pairs. Doubtful ones stay unlinked.")
    show(f"  The right account is the first candidate for {percent(result.first_candidate_right)} of those pairs.\n")
