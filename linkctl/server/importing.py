"""Running Neo4j's offline importer beside a managed database, which it replaces only once it has succeeded."""

import shutil
from collections.abc import Callable
from pathlib import Path

from linkctl.model.connection import Connection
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


def replace_by_import(server: ManagedServer, write_input: Callable[[Path], list[str]]) -> None:
    """Call it inside `server.offline()`. `write_input` fills a folder, and returns the options that name its files."""
    scratch = server.scratch_servers()[-1]
    data = scratch.files.root / "data"
    try:
        shutil.copytree(server.files.root / "data", data, ignore=shutil.ignore_patterns(Connection.database))
        scratch.admin("database", "import", "full", Connection.database, *OPTIONS, *write_input(scratch.files.root))
        data.rename(server.files.next_data)  # the one step that decides
    finally:
        server.settle_rewrite()
