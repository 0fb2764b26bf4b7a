"""Start, stop and rewrite the managed database. No other server is ever started or stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from linkctl.api.workspace import Workspace
from linkctl.model.errors import InputError, LinkctlError
from linkctl.model.progress import SILENT, Progress
from linkctl.server.replacing import successor, twin
from linkctl.store.copying import Copied, copy_database
from linkctl.store.database import open_store
from linkctl.store.louvain import other_projections


@dataclass(frozen=True)
class Database:
    home: Path
    uri: str
    browser_url: str | None
    username: str
    password_file: Path


def start_database(*, workspace: Workspace | None = None, progress: Progress = SILENT) -> Database:
    """Start the workspace's managed database, unless it is running, and say how to log in."""
    workspace = workspace or Workspace()
    if workspace.connection:
        progress.warn("NEO4J_URI names another server. While it is set, linkctl's other commands use that one.")
    connection, password_file = workspace.server.start(progress), workspace.server.files.password_file
    return Database(workspace.home, connection.uri, connection.browser_url, connection.username, password_file)


def stop_database(*, workspace: Workspace | None = None) -> list[Path]:
    """Stop the workspace's managed database and the demo's beside it. Return the folders of those that were running."""
    workspace = workspace or Workspace()
    return [each.home for each in (workspace, demo_annex(workspace)) if each.server.stop()]


def rewrite_database(*, workspace: Workspace | None = None, progress: Progress = SILENT) -> Copied:
    """Replace the managed database's files and logs with new ones, which hold no deleted value.

    Every node, relationship, index and login is kept. The database is stopped meanwhile, and left stopped.
    """
    remedy = "On that server, copy the data into a new database, then delete the old one with its logs and backups."
    workspace = require_managed(workspace, "rewrites", remedy)
    with closed(workspace, progress), successor(workspace.server) as new:
        progress.say("Starting two temporary databases")
        with open_store(twin(workspace.server).start()) as source, open_store(new.start()) as target:
            return copy_database(source, target, progress)


def require_managed(workspace: Workspace | None, verb: str, remedy: str) -> Workspace:
    workspace = workspace or Workspace()
    if workspace.connection:
        raise InputError(f"NEO4J_URI names another server, and linkctl {verb} only its managed one. {remedy}")
    return workspace


@contextmanager
def closed(workspace: Workspace, progress: Progress) -> Iterator[None]:
    """Shut the managed database down cleanly, and keep it so. Refuses while another command is writing."""
    opened = workspace.used_store(progress, write=True)
    with workspace.server.control():
        with opened as store:  # which also recovers a database that crashed
            if names := other_projections(store):
                raise LinkctlError(
                    f"This stops the database, which would lose the GDS projection {names[0]!r}. "
                    "If that may go, run `linkctl db stop` first."
                )
        workspace.server.stop()
        yield


def demo_annex(workspace: Workspace) -> Workspace:
    """Where the demo goes when the workspace holds the user's own data."""
    return Workspace.managed(workspace.home / "demo")
