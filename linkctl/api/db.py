"""Start and stop the managed database. No other server is ever started or stopped."""

from dataclasses import dataclass
from pathlib import Path

from linkctl.api.workspace import Workspace
from linkctl.model.progress import SILENT, Progress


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


def demo_annex(workspace: Workspace) -> Workspace:
    """Where the demo goes when the workspace holds the user's own data."""
    return Workspace.managed(workspace.home / "demo")
