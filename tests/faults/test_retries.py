"""What is tried again, and what is not."""

import pytest
from neo4j.exceptions import ClientError, DriverError

from linkctl import InputError, LinkctlError, Workspace, query
from linkctl.store.background import Turns, in_background
from linkctl.store.database import Store
from tests.conftest import wait_until
from tests.faults.wire import Wire


@pytest.fixture
def pauses(monkeypatch):
    """One for each repeat."""
    taken = []
    for method in (Store.read_as, Store.write_together):
        monkeypatch.setattr(method.retry, "sleep", taken.append)
    return taken


def test_a_read_is_repeated_after_a_cut_but_not_for_ever(connection, pauses):
    with Wire(connection) as wire, Workspace(connection=wire.connection).store() as store:
        with pytest.raises(ClientError):
            store.read("RETURN 1 / 0")
        assert pauses == []
        wire.cut()
        assert store.read("RETURN 1 AS one") == [{"one": 1}]
        pauses.clear()
        wire.close()
        with pytest.raises(DriverError):
            store.read("RETURN 1")
    assert len(pauses) == 5


def test_a_write_whose_answer_was_lost_is_not_repeated(workspace, cypher, pauses):
    with (
        Wire(workspace.connection, at=1, fault=Wire.cut) as wire,
        pytest.raises(LinkctlError, match="Lost the connection"),
        Workspace(connection=wire.connection).store(write=True) as store,
    ):
        store.write("CREATE (:Once)")
    assert len(cypher("MATCH (n:Once) RETURN n")) == 1


def test_a_write_that_loses_a_deadlock_is_repeated(workspace, driver, cypher, monkeypatch):
    turns, taken = [], Turns.taken
    monkeypatch.setattr(Turns, "taken", lambda self, alone: turns.append(alone) or taken(self, alone))
    cypher("UNWIND range(0, 99) AS n CREATE (:Note {n: n, edits: 0})")
    edit = "MATCH (note:Note) WHERE note.n IN $notes SET note.edits = note.edits + 1"
    with workspace.store(write=True) as store, driver.session() as session, session.begin_transaction() as other:
        other.run(edit, notes=list(range(1, 100))).consume()  # the server spares whoever holds more locks
        ours = in_background(store.write_together, [(edit, {"notes": [0]}), (edit, {"notes": [1]})])
        wait_until(lambda: cypher("SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked'"))
        other.run(edit, notes=[0]).consume()
        other.commit()
        ours.result()
    assert turns == [False, True]
    assert cypher("MATCH (note:Note) WHERE note.n < 2 RETURN note.edits AS edits") == [{"edits": 2}] * 2


def test_a_mistake_made_while_handling_ctrl_c_is_still_a_mistake(workspace):
    try:
        raise KeyboardInterrupt
    except KeyboardInterrupt:
        with pytest.raises(InputError):
            query("MATCH (", workspace=workspace)
