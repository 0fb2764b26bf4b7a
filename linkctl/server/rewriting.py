"""Replacing a managed database's files with new ones, so that an interruption leaves the old or the new, whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from linkctl.model.connection import Connection
from linkctl.model.errors import LinkctlError
from linkctl.model.progress import SILENT, Progress
from linkctl.server.managed import ManagedServer


@contextmanager
def rewriting(server: ManagedServer, progress: Progress = SILENT) -> Iterator[tuple[Connection, Connection]]:
    """Yield a copy of the database and an empty one with the same logins. If the block ends well, that takes over.

    Both are servers of their own, so no client of the real one can write something that the new one would miss.
    """
    with server.offline():
        old, new = server.scratch_servers()
        try:
            for scratch, left_out in ((old, ()), (new, (Connection.database,))):
                data = scratch.files.root / "data"
                shutil.copytree(server.files.root / "data", data, ignore=shutil.ignore_patterns(*left_out))
                shutil.copy(server.files.password_file, scratch.files.password_file)
            progress.say("Starting two temporary databases")
            yield old.start(), new.start()
            new.stop()
            (new.files.root / "data").rename(server.files.next_data)  # the one step that decides
        except OSError as error:
            raise LinkctlError(
                f"Cannot copy the database, so it was left as it was. Check that {server.home} has room for two "
                f"more copies. {error.strerror or ''}"
            ) from error
        finally:
            server.settle_rewrite()
