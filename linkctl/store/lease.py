"""One writer at a time, with nothing to clean up after a writer dies.

The lock is an open transaction, which the server ends when its client is gone. The lease is a token on the store's
node that every write checks, so a writer that lost its lock unawares cannot write beside the next one.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

from neo4j import exceptions as faults

from linkctl.cypher import statement
from linkctl.model.errors import LinkctlError
from linkctl.store.database import FORMAT, Store

WAIT_SECONDS = 5.0


@contextmanager
def hold_lease(store: Store) -> Iterator[None]:
    store.ensure(statement("store/create_constraint"))
    _wait_until_free(store)
    with _lock(store, timeout=0):
        lease = uuid4().hex
        store.ensure(statement("store/take_lease"), format=FORMAT, lease=lease)
        store.lease = lease
        try:
            yield
        except Exception:  # not after Ctrl-C, when an abandoned write may still hold the store's node
            _release(store)
            raise
        _release(store)


def _release(store: Store) -> None:
    """Only tidiness: the next writer takes over a lease that was never released."""
    with suppress(faults.Neo4jError, faults.DriverError, LinkctlError):
        store.write(statement("store/release_lease"))
    store.lease = None


def _wait_until_free(store: Store) -> None:
    """A trial of its own, because a timeout on the real lock would also end it while it is held."""
    try:
        with _lock(store, timeout=WAIT_SECONDS):
            pass
    except faults.Neo4jError as error:
        if not any(cause in error.code for cause in ("LockClientStopped", "TimedOut", "Timeout", "Terminated")):
            raise
        raise LinkctlError("Another linkctl command is writing to this database. Try again when it ends.") from error


@contextmanager
def _lock(store: Store, timeout: float) -> Iterator[None]:
    with store.session(write=True) as session:
        transaction = session.begin_transaction(timeout=timeout)
        transaction.run(statement("store/lock")).consume()
        try:
            yield
        finally:
            with suppress(faults.Neo4jError, faults.DriverError):
                transaction.rollback()
