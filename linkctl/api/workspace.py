"""Which database the verbs use."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from linkctl.model.connection import Connection
from linkctl.model.errors import InputError, LinkctlError, UnfitError
from linkctl.model.progress import SILENT, Progress
from linkctl.server.managed import ManagedServer
from linkctl.store.database import MORE_HEAP, Store, address, open_store
from linkctl.store.lease import hold_lease


class Workspace:
    """A database to work in: `connection`, else the one that NEO4J_URI names, else a managed one in `home`.

    `home` defaults to LINKCTL_HOME, else `.linkctl` in the current folder.
    """

    def __init__(self, home: str | Path | None = None, connection: Connection | None = None) -> None:
        self.home = Path(home or os.environ.get("LINKCTL_HOME") or ".linkctl").expanduser().absolute()
        self.connection = connection or _connection_from_environment()
        self.server = ManagedServer(self.home)

    @classmethod
    def managed(cls, home: str | Path | None = None) -> Workspace:
        """The managed database, whatever the NEO4J_* variables say."""
        workspace = cls(home)
        workspace.connection = None
        return workspace

    @property
    def database_key(self) -> str:
        """Tells apart the files that one home keeps for different databases."""
        return str(self.connection and f"{address(self.connection)}/{self.connection.database}")

    @contextmanager
    def store(self, progress: Progress = SILENT, write: bool = False) -> Iterator[Store]:
        """Connect, starting the managed server if need be. With `write`, keep other writers out meanwhile."""
        connection = self.connection or self.server.start(progress)
        try:
            with open_store(connection, progress) as store, hold_lease(store) if write else nullcontext():
                yield store
        except LinkctlError as error:
            if not self.connection and self.server.ran_out_of_heap():
                raise LinkctlError(f"The database in {self.home} ran out of memory. {MORE_HEAP}") from error
            if not self.connection and isinstance(error, UnfitError):
                self.server.stop()  # so that the next command starts one that recovers
                raise self.server.failure("has failed, and the next command restarts it.") from error
            raise

    def is_used(self) -> bool:
        """False for a managed database that was never started."""
        return bool(self.connection) or self.server.files.root.exists()

    def used_store(self, progress: Progress = SILENT, write: bool = False) -> AbstractContextManager[Store]:
        """Like `store`, for a verb that needs data: it does not set up a managed database only to find it empty."""
        if not self.is_used():
            raise InputError(f"Nothing is loaded in {self.home}. Start with `linkctl ingest` or `linkctl demo`.")
        return self.store(progress, write)


def _connection_from_environment() -> Connection | None:
    uri = os.environ.get("NEO4J_URI")
    if not uri:
        return None
    return Connection(
        uri=uri,
        username=os.environ.get("NEO4J_USERNAME") or "neo4j",
        password=os.environ.get("NEO4J_PASSWORD", ""),
        database=os.environ.get("NEO4J_DATABASE", ""),
    )
