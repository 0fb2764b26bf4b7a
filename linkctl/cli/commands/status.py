"""`linkctl status`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json, show_table
from linkctl.cli.startup import start_quickly
from linkctl.cli.summary import people, show_browser
from linkctl.model.shares import percent

if TYPE_CHECKING:
    from linkctl.api.status import RunStatus, Status

app = typer.Typer()


@app.command()
def status(
    start: Annotated[bool, typer.Option("--start", help="Start the managed database if it is stopped.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show what is loaded, and whether results are current."""
    start_quickly()
    from linkctl.api.status import status
    from linkctl.api.workspace import Workspace

    workspace = Workspace()
    found = status(start=start, workspace=workspace, progress=TerminalProgress())
    if as_json:
        show_json(found)
    elif found.running:
        show(f"Database: {found.uri}, {'with' if found.gds else 'without'} GDS" + _managed_in(found.home))
        if found.browser_url:
            show_browser(found.browser_url, workspace)
        _show_contents(found)
    elif workspace.is_used():
        show(f"Database: stopped{_managed_in(found.home)}. To see what it holds, use `linkctl status --start`.")
    else:
        show(f"No database in {found.home} yet. Start with `linkctl ingest` or `linkctl demo`.")


def _managed_in(home: str | None) -> str:
    return f", managed in {home}" if home else ""


def _show_contents(found: Status) -> None:
    has_things = any(each.uses for each in found.networks)
    networks = [
        (
            each.name,
            f"{each.accounts:,}",
            f"{each.edges:,}" + (" undirected" if each.undirected else ""),
            *([f"{each.uses:,}"] if has_things else []),
            f"attached to :{each.label}" if each.attached and each.state == "ready" else each.state,
            ", ".join(each.columns) or "none",
        )
        for each in found.networks
    ]
    known = [(_between(k.networks), f"{k.seeds:,}", f"{k.confirmed:,}", f"{k.rejected:,}") for k in found.known]
    for header, rows in (
        (("network", "accounts", "edges", *["uses of things"] * has_things, "state", "profile"), networks),
        (("known pairs", "seeds", "confirmed", "rejected"), known),
        (("result", "method", "links", "candidates", "precision", "at", "state"), list(map(_run_row, found.runs))),
    ):
        if rows:
            show()
            show_table(header, rows)
    if found.people:
        show(f"\n{people(found.people)}, {found.linked:,} with several accounts.")
    for line in (
        found.problems if found.networks else ["No network is loaded. Use `linkctl ingest` or `linkctl attach`."]
    ):
        show(f"\n{line}")


def _between(networks: Sequence[str]) -> str:
    return f"inside {networks[0]}" if networks[0] == networks[1] else ", ".join(networks)


def _run_row(run: RunStatus) -> tuple[str, ...]:
    precision = (run.estimate or {}).get("precision")
    return (
        _between(run.networks),
        run.method,
        "-" if run.links is None else f"{run.links:,}",
        f"{run.candidates:,}",
        "-" if precision is None else f"about {percent(precision)}",
        run.at.replace("T", " ").replace("+00:00", " UTC"),
        "unfinished" if run.status != "finished" else "stale" if run.stale else "current",
    )
