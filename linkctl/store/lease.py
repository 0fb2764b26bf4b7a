"""One writer at a time, with nothing to clean up after a writer dies.

The lock is an open transaction, which the server ends when its client is gone. A client that is cut off without a word
only falls silent, and the next writer ends its transactions. The lease is a token on the store's node that every write
checks, so a writer that lost its lock unawares cannot write beside the next one.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Event
from typing import Any
from uuid import uuid4

import neo4j
from neo4j import exceptions as faults

from linkctl.cypher import statement
from linkctl.model.errors import BusyError, LinkctlError
from linkctl.store.background import in_background
from linkctl.store.database import FORMAT, Store, retried

WAIT_SECONDS, POLL_SECONDS = 5.0, 0.25
HEARTBEAT_SECONDS, MOST_SILENT_SECONDS = 10.0, 60.0


@contextmanager
def hold_lease(store: Store) -> Iterator[None]:
    store.ensure(statement("store/create_constraint"))
    lock = _take(store) or (_end_silent_writer(store) and _take(store))
    if not lock:
        raise BusyError(
            "Another linkctl command is writing to this database. Try again when it ends, "
            "or in a minute if it was cut off."
        )
    with lock:
        try:
            with _heartbeats(store):
                yield
        except Exception:  # not after Ctrl-C, when an abandoned write may still hold the store's node
            _release(store)
            raise
        _release(store)


@retried(safe_to_repeat=True)
def _take(store: Store) -> ExitStack | None:
    """Take the lock and the lease, unless another writer holds them. Leaving the result lets go of the lock."""
    lease = uuid4().hex
    try:
        with _unless_held_up(store), ExitStack() as lock:
            lock.enter_context(_lock(store))
            _change(store, "store/take_lease", format=FORMAT, lease=lease)  # waits for a commit that was left open
            store.lease = lease
            return lock.pop_all()
    except faults.Neo4jError as error:
        if not error.code.endswith(("LockClientStopped", "Terminated", "LockAcquisitionTimeout")):
            raise
        return None


def _change(store: Store, name: str, **parameters: Any) -> None:
    with store.session(write=True) as session:
        session.run(neo4j.Query(statement(name), store.writer_tag), parameters).consume()


def _release(store: Store) -> None:
    """Only tidiness: the next writer takes over a lease that was never released."""
    with suppress(faults.Neo4jError, faults.DriverError, LinkctlError), _unless_held_up(store):
        _change(store, "store/release_lease", lease=store.lease)
    store.lease = None


@contextmanager
def _unless_held_up(store: Store) -> Iterator[None]:
    """End our transactions once they have waited too long for a lock.

    A timeout would also count planning, which takes longer than that on a newly started or busy server.
    """
    ended = Event()

    def watch() -> None:
        ended.wait(WAIT_SECONDS)
        while not ended.wait(POLL_SECONDS):
            _terminate(store, "store/held_up", writer=store.writer_id, seconds=WAIT_SECONDS)

    in_background(watch)
    try:
        yield
    finally:
        ended.set()


def _end_silent_writer(store: Store) -> bool:
    """End the transactions of a writer that has not been heard from, and say whether there was one."""
    if store.ask_leader(statement("store/heard"), seconds=MOST_SILENT_SECONDS)[0]["heard"]:
        return False
    return _terminate(store, "store/writers", database=store.name, seconds=MOST_SILENT_SECONDS)


def _terminate(store: Store, finding: str, **parameters: object) -> bool:
    """End the transactions that a statement finds, and say whether there were any."""
    if ids := store.ask_leader(statement(finding), **parameters)[0]["ids"]:
        store.ask_leader(statement("store/terminate"), ids=ids)
    return bool(ids)


@contextmanager
def _lock(store: Store) -> Iterator[None]:
    with store.session(write=True) as session:
        transaction = session.begin_transaction(store.writer_tag, timeout=0)  # whatever limit the server sets
        transaction.run(statement("store/lock")).consume()
        try:
            yield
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
