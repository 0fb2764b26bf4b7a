"""Running Neo4j's offline importer beside a managed database, which it replaces only once it has succeeded."""

import shutil
from collections.abc import Callable
from pathlib import Path

from linkctl.model.connection import Connection
from linkctl.model.progress import Progress
from linkctl.server.managed import ManagedServer

OPTIONS = (
    "--id-type=actual",  # the files number the nodes, which spares the importer a look-up for each end of an edge
    "--legacy-style-quoting=false",
    "--bad-tolerance=0",
    "--max-off-heap-memory=1g",
)


def transaction_log(server: ManagedServer) -> dict[str, int]:
    """The size of each of its files. Every commit, by any client, makes one grow."""
    folder = server.files.root / "data" / "transactions" / Connection.database
    return {file.name: file.stat().st_size for file in folder.glob("neostore.transaction.db.*")}


def replace_by_import(server: ManagedServer, write_input: Callable[[Path], list[str]], progress: Progress) -> None:
    """Call it inside `server.offline()`. `write_input` fills a folder, and returns the options that name its files."""
    scratch = server.scratch_servers()[-1]
    old, new = server.files.root / "data", scratch.files.root / "data"
    try:
        new.mkdir(parents=True)
        if old.exists():  # for the logins
            shutil.copytree(old, new, ignore=shutil.ignore_patterns(Connection.database), dirs_exist_ok=True)
        files = write_input(scratch.files.root)
        scratch.admin("database", "import", "full", Connection.database, *OPTIONS, *files, progress=progress)
        new.rename(server.files.next_data)  # the one step that decides
    finally:
        server.settle_rewrite()
