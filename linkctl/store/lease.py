"""One writer at a time, with nothing to clean up after a writer dies.

The lock is an open transaction, which the server ends when its client is gone. A client that is cut off without a word
only falls silent, and the next writer ends its transactions. The lease is a token on the store's node that every write
checks, so a writer that lost its lock unawares cannot write beside the next one.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event
from uuid import uuid4

import neo4j
from neo4j import exceptions as faults

from linkctl.cypher import statement
from linkctl.model.errors import BusyError, LinkctlError
from linkctl.store.background import in_background
from linkctl.store.database import FORMAT, Store

WAIT_SECONDS = 5.0
HEARTBEAT_SECONDS, MOST_SILENT_SECONDS = 10.0, 60.0


@contextmanager
def hold_lease(store: Store) -> Iterator[None]:
    store.ensure(statement("store/create_constraint"))
    if not (_is_free(store) or (_end_silent_writer(store) and _is_free(store))):
        raise BusyError(
            "Another linkctl command is writing to this database. Try again when it ends, "
            "or in a minute if it was cut off."
        )
    with _lock(store, timeout=0):
        lease = uuid4().hex
        store.ensure(statement("store/take_lease"), format=FORMAT, lease=lease)
        store.lease = lease
        try:
            with _heartbeats(store):
                yield
        except Exception:  # not after Ctrl-C, when an abandoned write may still hold the store's node
            _release(store)
            raise
        _release(store)


def _release(store: Store) -> None:
    """Only tidiness: the next writer takes over a lease that was never released."""
    with suppress(faults.Neo4jError, faults.DriverError, LinkctlError):
        store.write_together([(statement("store/release_lease"), {})], timeout=WAIT_SECONDS)
    store.lease = None


def _is_free(store: Store) -> bool:
    """A trial of its own, because a timeout on the real lock would also end it while it is held."""
    try:
        with _lock(store, timeout=WAIT_SECONDS) as trial:
            trial.run(statement("store/check_lease")).consume()  # waits for a write that was left open
    except faults.Neo4jError as error:
        if not any(cause in error.code for cause in ("LockClientStopped", "TimedOut", "Timeout", "Terminated")):
            raise
        return False
    return True


def _end_silent_writer(store: Store) -> bool:
    """End the transactions of a writer that has not been heard from, and say whether there was one."""
    ids = store.read(statement("store/writers"), database=store.name)[0]["ids"]
    if not ids or store.read(statement("store/heard"), seconds=MOST_SILENT_SECONDS)[0]["heard"]:
        return False
    store.ensure(statement("store/terminate"), ids=ids)
    return True


@contextmanager
def _lock(store: Store, timeout: float) -> Iterator[neo4j.Transaction]:
    with store.session(write=True) as session:
        transaction = session.begin_transaction(store.writer_tag, timeout)
        transaction.run(statement("store/lock")).consume()
        try:
            yield transaction
        finally:
            with suppress(faults.Neo4jError, faults.DriverError):
                transaction.rollback()


@contextmanager
def _heartbeats(store: Store) -> Iterator[None]:
    """If they fail, so will the writes. Not `tx.setMetaData`, which fails while any terminated transaction is open."""
    ended = Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            store.ensure(statement("store/heartbeat"), lease=store.lease)

    in_background(beat)
    try:
        yield
    finally:
        ended.set()
