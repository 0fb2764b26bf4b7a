"""A connection to Neo4j: statements by name, retries, and the server's faults as one clear line each."""

import logging
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any
from uuid import uuid4

import neo4j
from neo4j import exceptions as faults
from tenacity import RetryCallState, retry, wait_exponential

from linkctl.cypher import statement
from linkctl.model.connection import Connection
from linkctl.model.errors import BusyError, InputError, LinkctlError, UnfitError
from linkctl.model.progress import SILENT, Progress
from linkctl.store.background import Turns, in_background

FORMAT = 2
CONNECT_SECONDS = 15
# Aura and load balancers close connections that are old or idle, without a word.
LIFETIME_SECONDS, IDLE_SECONDS = 45 * 60, 30
# These last 8 seconds, and 40 where a cluster may need them to elect a leader.
ATTEMPTS, ROUTED_ATTEMPTS = 6, 10
MORE_HEAP = "Give it a larger heap and run this again; if it is managed, set LINKCTL_HEAP and run `linkctl db stop`."

Row = dict[str, Any]

# Otherwise Python prints the driver's own account of a fault beside ours.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

# The server rolled the transaction back, and may well accept it next time. Running out of memory or disk also
# calls itself transient, but a repeat meets the same limit.
_CURABLE = (
    *("DeadlockDetected", "DatabaseUnavailable", "LockAcquisitionTimeout", "Outdated", "NoThreadsAvailable"),
    *("BookmarkTimeout", "LeaseExpired"),
)


def _is_disconnection(error: BaseException | None) -> bool:
    return isinstance(error, faults.ServiceUnavailable | faults.SessionExpired) and not _is_misdirected(error)


def _is_misdirected(error: BaseException | None) -> bool:
    """Whether a write went to a member of a cluster that does not lead it. Over bolt:// the driver says the last."""
    return isinstance(error, faults.NotALeader | faults.ForbiddenOnReadOnlyDatabase | faults.WriteServiceUnavailable)


def retried(safe_to_repeat: bool) -> Any:
    """For a function that takes the store first. If not `safe_to_repeat`, only where nothing was committed."""

    def is_worth_it(state: RetryCallState) -> bool:
        error, routed = state.outcome.exception() if state.outcome else None, state.args[0].is_routed
        if _is_disconnection(error):
            return safe_to_repeat or (routed and not isinstance(error, faults.IncompleteCommit))
        if _is_misdirected(error):
            return routed  # the driver has forgotten that leader, and asks for the new one
        if isinstance(error, faults.ClientError):  # another program deleted a node in the middle of the statement
            return error.code.endswith("EntityNotFound")
        return isinstance(error, faults.TransientError) and error.code.endswith(_CURABLE)

    def is_enough(state: RetryCallState) -> bool:
        return state.attempt_number >= (ROUTED_ATTEMPTS if state.args[0].is_routed else ATTEMPTS)

    return retry(retry=is_worth_it, stop=is_enough, wait=wait_exponential(0.25, max=8), reraise=True)


@contextmanager
def honouring_ctrl_c() -> Iterator[None]:
    """After Ctrl-C the driver can trip over a message that was half read, and raise that instead."""
    handled_before = sys.exception()
    try:
        yield
    except Exception as error:
        earlier = error.__context__
        while earlier is not None and earlier is not handled_before:
            if isinstance(earlier, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            earlier = earlier.__context__
        raise


def _is_unfit(error: BaseException) -> bool:
    """Whether the database has failed, and not just this request."""
    causes = "TransactionLogError", "TransactionCommitFailed", "TransactionStartFailed", "DatabaseUnavailable"
    return isinstance(error, faults.Neo4jError) and error.code.endswith(causes)


def _rows(
    runner: neo4j.Session | neo4j.Transaction, cypher: str, parameters: Row, convert: Callable[[Any], Any] = dict
) -> list[Any]:
    result = runner.run(cypher, dict(parameters))
    rows = [convert(record) for record in result]
    # The driver keeps them in a reference cycle, where hundreds of batches would wait for the garbage collector.
    (result.consume().parameters or {}).clear()
    return rows


class Store:
    """One database. Writing needs the lease; see `hold_lease`."""

    def __init__(self, driver: neo4j.Driver, connection: Connection, progress: Progress = SILENT) -> None:
        self.driver = driver
        self.connection = connection
        self.is_routed = connection.uri.lower().startswith("neo4j")  # the driver picks among a cluster's members
        self.writer_id = uuid4().hex
        self.lease: str | None = None
        self.accounts: dict[str, Any] = {}  # by network: where its accounts were when this command read them
        self.known: list[Any] | None = None  # the known pairs, inside `reading_known_once`
        self.memberships: Future[Any] | None = None  # see `read_memberships_ahead`
        self._progress, self._warnings, self._turns = progress, set[str](), Turns()

    def warn(self, message: str) -> None:
        """About what is stored. A command says it once, however often it reads that."""
        if message not in self._warnings:
            self._warnings.add(message)
            self._progress.warn(message)

    @property
    def name(self) -> str:
        """As the server spells it."""
        return self.connection.database.lower()

    @property
    def writer_tag(self) -> dict[str, str]:
        """On every transaction that can hold up another writer."""
        return {"linkctl_writes_to": self.name, "linkctl_writer": self.writer_id}

    @contextmanager
    def session(self, write: bool = False) -> Iterator[neo4j.Session]:
        """Ctrl-C leaves it to the closing of the driver, because closing a session waits for its query to end."""
        session = self.driver.session(
            database=self.connection.database or None,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            # In a cluster, this makes a read wait for our own earlier writes.
            bookmark_manager=self.driver.execute_query_bookmark_manager,
        )
        try:
            with honouring_ctrl_c():
                yield session
        except Exception:
            session.close()
            raise
        session.close()

    def read(self, cypher: str, /, **parameters: Any) -> list[Row]:
        return self.read_as(dict, cypher, **parameters)

    @retried(safe_to_repeat=True)
    def read_as[Converted](
        self, convert: Callable[[Any], Converted], cypher: str, /, **parameters: Any
    ) -> list[Converted]:
        """Each row is converted as it arrives."""
        with self.session() as session:
            return _rows(session, cypher, parameters, convert)

    def write(self, cypher: str, /, **parameters: Any) -> list[Row]:
        return self.write_together([(cypher, parameters)])[0]

    @retried(safe_to_repeat=False)
    def write_together(self, statements: list[tuple[str, Row]]) -> list[list[Row]]:
        """Run statements in one transaction, which fails if another writer has taken the lease."""
        assert self.lease, "writing needs a store that was opened with write=True"
        try:
            return self._commit(statements, alone=False)
        except faults.TransientError as error:
            if not error.code.endswith("DeadlockDetected"):
                raise
        return self._commit(statements, alone=True)  # most likely it met another of ours

    def _commit(self, statements: list[tuple[str, Row]], alone: bool) -> list[list[Row]]:
        with self._turns.taken(alone), self.session(write=True) as session:
            transaction = session.begin_transaction(self.writer_tag)
            results = [_rows(transaction, *each) for each in statements]
            # Last, so that a writer that stalls in a statement does not hold up the next one.
            if transaction.run(statement("store/check_lease")).value() != [self.lease]:
                raise BusyError("Another linkctl command took over the database. Run this one again after it.")
            # Were Ctrl-C to strike as the answer is read, the driver would go on waiting for that answer.
            in_background(transaction.commit).result()
            return results

    @retried(safe_to_repeat=True)
    def ensure(self, cypher: str, /, **parameters: Any) -> None:
        """Run a statement that is safe to repeat in a transaction of its own, as a change of schema must be."""
        with self.session(write=True) as session:
            session.run(cypher, parameters).consume()

    def ask_leader(self, cypher: str, /, **parameters: Any) -> list[Row]:
        """Read what each member of a cluster has to itself, such as its transactions, from the one that writes."""
        return self.ask_leader_together([(cypher, parameters)])[0]

    @retried(safe_to_repeat=True)
    def ask_leader_together(self, statements: list[tuple[str, Row]]) -> list[list[Row]]:
        """Several statements that are safe to repeat, in one transaction, so that they all reach the same member."""
        with self.session(write=True) as session:
            transaction = session.begin_transaction()
            results = [_rows(transaction, *each) for each in statements]
            transaction.rollback()
            return results

    @retried(safe_to_repeat=True)
    def catch_up(self) -> int | None:
        """Learn which database this is, and return its format.

        On a cluster the leader answers, and its bookmark makes our reads wait for what earlier commands wrote.
        """
        if self.is_routed:
            with suppress(faults.SessionExpired, faults.WriteServiceUnavailable):  # no leader: it can still be read
                return self._read_format(write=True)
        return self._read_format(write=False)

    def _read_format(self, write: bool) -> int | None:
        with self.session(write) as session:
            result = session.run(statement("store/format"))
            (found,) = result.value()
            if not self.connection.database:
                self.connection = replace(self.connection, database=result.consume().database or "")
            return found


@contextmanager
def open_store(connection: Connection, progress: Progress = SILENT) -> Iterator[Store]:
    """Connect, and refuse a store of a newer format. The driver's errors leave the block as LinkctlError."""
    with honouring_ctrl_c(), _driver(connection) as driver:  # closing may meet a background thread's message
        store = Store(driver, connection, progress)
        try:
            with honouring_ctrl_c():
                _check_format(store)
                yield store
        except (faults.Neo4jError, faults.DriverError) as error:
            kind = UnfitError if _is_unfit(error) else LinkctlError
            raise kind(_explain(error, store.connection)) from error


def address(connection: Connection) -> str:
    """The server's address, without any password that was typed into it."""
    return re.sub(r"(?s)^([\w+]+://)?(?:.*@)?([^?#;]*).*", r"\1\2", connection.uri)


def _driver(connection: Connection) -> neo4j.Driver:
    try:
        return neo4j.GraphDatabase.driver(
            connection.uri,
            auth=(connection.username, connection.password) if connection.password else None,
            connection_timeout=CONNECT_SECONDS,
            connection_acquisition_timeout=2 * CONNECT_SECONDS,
            max_connection_lifetime=LIFETIME_SECONDS,
            liveness_check_timeout=IDLE_SECONDS,
            max_transaction_retry_time=0,  # the driver would also retry running out of memory
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except faults.ConfigurationError, ValueError:
        raise InputError(
            f"NEO4J_URI must look like bolt://localhost:7687, with no user or password; got {address(connection)!r}."
        ) from None


def _check_format(store: Store) -> None:
    try:
        store.driver.verify_connectivity()
    except (faults.DriverError, ValueError) as error:  # ValueError: the host name does not resolve
        raise LinkctlError(
            f"Cannot reach Neo4j at {address(store.connection)}. Check that it is running, and check NEO4J_URI."
        ) from error
    found = store.catch_up()
    if found is not None and found > FORMAT:
        raise LinkctlError(
            f"This database was written by a newer linkctl (format {found}; this one knows {FORMAT}). Upgrade linkctl."
        )


def _explain(error: faults.Neo4jError | faults.DriverError, connection: Connection) -> str:
    where = f"Neo4j at {address(connection)}"
    if _is_disconnection(error):
        return f"Lost the connection to {where}. Run the command again; it finishes what was left undone."
    if _is_misdirected(error):
        return (
            f"{where} does not take writes now: it is read-only, or not its cluster's leader. "
            "For a cluster, begin NEO4J_URI with neo4j:// or neo4j+s://, and run the command again."
        )
    if isinstance(error, faults.DriverError):
        return f"Cannot use {where}: {error}"
    if isinstance(error, faults.AuthError) or error.code.endswith("AuthenticationRateLimit"):
        return f"{where} refused the login of {connection.username!r}. Check NEO4J_USERNAME and NEO4J_PASSWORD."
    if error.code.endswith("DatabaseNotFound"):
        missing = f"database named {connection.database!r}" if connection.database else "home database for this login"
        return f"{where} has no {missing}. Check NEO4J_DATABASE."
    if "OutOfMemory" in error.code or "exceeds current free memory" in error.message:  # the second is GDS's
        return f"{where} ran out of memory. {MORE_HEAP}"
    if _is_unfit(error):
        return f"{where} cannot serve its database ({error.code}). Check its disk and its log, then run this again."
    return f"{where} reports: {' '.join(error.message.split())}"
