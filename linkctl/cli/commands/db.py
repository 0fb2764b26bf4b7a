"""`linkctl db`."""

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json
from linkctl.cli.summary import count, show_browser

app = typer.Typer(name="db", help="Start, stop or rewrite this workspace's managed database.", no_args_is_help=True)


@app.command()
def start(as_json: JsonOption = False) -> None:
    """Start the managed database, and say how to log in. Other commands start it when they need it."""
    from linkctl.api.db import start_database
    from linkctl.api.workspace import Workspace

    workspace = Workspace()
    database = start_database(workspace=workspace, progress=TerminalProgress())
    if as_json:
        show_json(database)
        return
    show(f"The database in {database.home} is running at {database.uri}")
    show_browser(str(database.browser_url), Workspace.managed(workspace.home))
    show("Stop it with `linkctl db stop`.")


@app.command()
def stop(as_json: JsonOption = False) -> None:
    """Stop the managed database, and the demo's if it has its own. The data stays."""
    from linkctl.api.db import stop_database
    from linkctl.api.workspace import Workspace

    workspace = Workspace()
    stopped = stop_database(workspace=workspace)
    if as_json:
        show_json({"stopped": stopped})
        return
    for home in stopped:
        show(f"Stopped the database in {home}")
    if not stopped:
        show(f"No database is running in {workspace.home}")


@app.command()
def rewrite(as_json: JsonOption = False) -> None:
    """Rewrite the managed database's files without the values that were deleted. All else is kept."""
    from linkctl.api.db import rewrite_database

    copied = rewrite_database(progress=TerminalProgress())
    if as_json:
        show_json(copied)
        return
    kept = f"{count(copied.nodes, 'node')} and {count(copied.relationships, 'relationship')}"
    show(f"Copied {kept} into new files, and deleted the old files and logs. The next command starts the database.")
