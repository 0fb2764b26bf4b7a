"""`linkctl db`."""

from pathlib import Path
from typing import Annotated

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, ask_first, show, show_json
from linkctl.cli.summary import count, show_browser

app = typer.Typer(
    name="db", help="Start, stop, back up, restore or rewrite the managed database.", no_args_is_help=True
)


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
def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, such as backup.dump.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace the file if it exists.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write the whole managed database to one file. It is stopped meanwhile."""
    from rich import filesize

    from linkctl.api.backup import backup_database

    written = backup_database(file, replace=replace, progress=TerminalProgress())
    if as_json:
        show_json(written)
        return
    show(f"Wrote {written.file} ({filesize.decimal(written.bytes)}). Guard it as you guard the source data.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `linkctl db backup` wrote.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before replacing a database.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Put a backup in the managed database's place. Accounts erased since the backup stay erased."""
    from linkctl.api.backup import restore_database
    from linkctl.api.workspace import Workspace

    workspace = Workspace()
    if not yes and not workspace.connection and workspace.server.files.has_data and file.is_file():
        ask_first(f"replace all that the database in {workspace.home} holds with {file}")
    restored = restore_database(file, replace=True, workspace=workspace, progress=TerminalProgress())
    if as_json:
        show_json(restored)
        return
    show(f"Restored {file}, with {', '.join(restored.networks) or 'no network'}. The next command starts the database.")
    if restored.erased_again:
        show(
            f"Erased again: {count(restored.erased_again, 'account')}. "
            "Run `linkctl link`, and `linkctl db rewrite` to clear the deleted values out of the files."
        )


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
