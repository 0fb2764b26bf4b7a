import dataclasses
import itertools
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest

from linkctl.api.drop import drop
from linkctl.api.export import export
from linkctl.api.status import status
from linkctl.api.tasks import read_task
from linkctl.api.workspace import Workspace
from linkctl.model.errors import InputError, LinkctlError
from linkctl.store.batches import write_each
from linkctl.store.database import Store
from linkctl.store.networks import read_network
from tests.conftest import wait_until
from tests.store.helpers import LEFT, RIGHT, SEEDS, contents, load, load_pair, network, random_network, rows, save

LINKCTL = [sys.executable, "-c", "from linkctl.cli.main import main; main()"]


@pytest.fixture
def cut_after(monkeypatch):
    """Inside `with cut_after(n)`, every write after the first n fails, as if the process had died there."""

    @contextmanager
    def cut(writes):
        done, write = itertools.count(), Store.write_together

        def dying(store, statements):
            if next(done) >= writes:
                raise KeyboardInterrupt
            return write(store, statements)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Store, "write_together", dying)
            yield

    return cut


@pytest.mark.parametrize("writes", [2, 4, 6, 8, 10])
def test_an_interrupted_load_is_marked_and_the_next_completes_it(workspace, cut_after, writes):
    load_pair(workspace)
    left, right = (
        network("left", "a1 a2, a3 a4, a4 a7", {"a1": {"name": "Ada"}}),
        network("right", RIGHT, undirected=True),
    )
    with cut_after(writes):
        load(workspace, left, right, seeds=[("a4", "c")])
    assert "has not finished" in status(workspace=workspace).problems[0]
    with workspace.store() as store, pytest.raises(InputError, match="same `linkctl ingest` again"):
        read_task(store)
    load(workspace, left, right, seeds=[("a4", "c")], replace=False)
    with workspace.store() as store:
        task = read_task(store)
    assert (contents(task.a), contents(task.b), len(task.seeds)) == (contents(left), contents(right), 4)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_long_query_here_and_on_the_server(cli, cypher):
    endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a * b % 7)"

    def running():
        return cypher("SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery = $text", text=endless)

    # A background job inherits an ignored Ctrl-C.
    listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    arguments = [*LINKCTL, "query", endless]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, preexec_fn=listening) as command:
        try:
            wait_until(running)
            command.send_signal(signal.SIGINT)
            assert (command.communicate(timeout=20)[1].strip(), command.returncode) == ("", 130)
        finally:
            command.kill()
    wait_until(lambda: not running())


def test_other_data_is_not_merged_into_an_interrupted_load(workspace, cut_after):
    load(workspace, network("left", LEFT))
    with cut_after(3):
        load(workspace, network("left", LEFT + ", a7 a8"))
    with pytest.raises(InputError, match="interrupted"):
        load(workspace, network("left", LEFT + ", b1 b2"), replace=False)


@pytest.mark.parametrize("atomic", [True, False])
def test_an_interrupted_run_is_never_exported(workspace, cut_after, monkeypatch, atomic):
    if not atomic:
        monkeypatch.setattr("linkctl.store.results.ATOMIC_LINKS", 1)
    load_pair(workspace)
    save(workspace, [("a4", "t", 0.9)])
    before = export("links", workspace=workspace)
    with cut_after(3 if atomic else 4):
        save(workspace, [("a4", "c", 0.95)])
    assert "has not finished" in status(workspace=workspace).problems[0]
    if atomic:
        assert export("links", workspace=workspace).equals(before)
    with pytest.raises(InputError, match="`linkctl uiutdc` again"):
        export("candidates" if atomic else "links", workspace=workspace)
    save(workspace, [("a4", "c", 0.95)])
    assert rows(export("candidates", workspace=workspace)) == [("a4", "c", 0.95)]
    assert rows(export("links", workspace=workspace))[len(SEEDS) :] == [("a4", "c", 0.95, "inferred")]
    assert status(workspace=workspace).problems == []


def test_an_interrupted_drop_is_marked_and_the_next_completes_it(workspace, cut_after, cypher):
    load(workspace, network("left", LEFT))
    with cut_after(3):
        drop("left", workspace=workspace)
    with pytest.raises(InputError, match="`linkctl drop left` again"):
        load(workspace, network("left", LEFT))
    drop("left", workspace=workspace)
    assert cypher("MATCH (n) RETURN n") == []


def test_a_second_writer_is_refused_and_a_reader_is_not(workspace, monkeypatch):
    load(workspace, network("left", LEFT))
    with workspace.store(write=True):
        monkeypatch.setattr("linkctl.store.lease.WAIT_SECONDS", 0.1)
        with workspace.store() as reader:
            assert read_network(reader, "left").size == 6
        with pytest.raises(LinkctlError, match="Another linkctl command is writing"):
            drop("left", workspace=workspace)


def test_a_writer_that_lost_its_lease_cannot_write(workspace, cypher):
    with workspace.store(write=True) as store:
        cypher("MATCH (store:LinkctlStore) SET store.lease = 'of another writer'")
        with pytest.raises(LinkctlError, match="took over"):
            store.write("CREATE (:Late)")
    assert cypher("MATCH (n:Late) RETURN n") == []


def test_writes_that_always_deadlock_are_all_made_once(workspace, cypher, monkeypatch):
    monkeypatch.setattr("linkctl.store.database.ATTEMPTS", 1)
    cypher("CREATE (:Tally {side: 0, count: 0}), (:Tally {side: 1, count: 0})")
    counting = "MATCH (it:Tally {side: $side}) SET it.count = it.count + 1"
    pause = "UNWIND range(1, 100000) AS n RETURN sum(n)", {}
    crossing = [[(counting, {"side": n % 2}), pause, (counting, {"side": 1 - n % 2})] for n in range(8)]
    with workspace.store(write=True) as store:
        write_each(store, crossing)
    assert cypher("MATCH (it:Tally) RETURN it.count AS n") == [{"n": 8}] * 2


def test_batches_that_share_edges_and_identities_are_dropped_whole(workspace, cypher, monkeypatch):
    monkeypatch.setattr("linkctl.store.accounts.REMOVED_AT_ONCE", 10)
    load(workspace, random_network("left", 200, 3000))
    cypher(
        "MATCH (account:Left) WITH toInteger(account.id) % 10 AS id, collect(account) AS accounts "
        "CREATE (it:Identity:LinkctlIdentity {id: toString(id)}) "
        "FOREACH (a IN accounts | CREATE (a)-[:ACCOUNT_OF]->(it))"
    )
    assert drop("left", workspace=workspace).markers == 0
    assert cypher("MATCH (n) RETURN labels(n)") == []


def test_format_1_is_read_as_it_is_and_the_first_writer_raises_only_its_number(workspace, cypher):
    def contents():
        nodes = "MATCH (n) WHERE NOT n:LinkctlStore RETURN labels(n) AS l, properties(n) AS p ORDER BY elementId(n)"
        return cypher(nodes), cypher("MATCH ()-[r]->() RETURN type(r) AS t, properties(r) AS p ORDER BY elementId(r)")

    load(workspace, network("left", LEFT))
    cypher("MATCH (store:LinkctlStore) SET store.format = 1")
    before, stored_format = contents(), "MATCH (store:LinkctlStore) RETURN store.format AS f"
    assert status(workspace=workspace).networks and cypher(stored_format) == [{"f": 1}]
    with pytest.raises(KeyboardInterrupt), workspace.store(write=True):
        raise KeyboardInterrupt
    assert cypher(stored_format) == [{"f": 2}] and contents() == before
    with workspace.store(write=True):
        assert contents() == before


def test_a_newer_format_is_refused(workspace, cypher):
    load(workspace, network("left", LEFT))
    assert cypher("MATCH (store:LinkctlStore) SET store.format = store.format + 1 RETURN store.format AS f") == [
        {"f": 3}
    ]
    with pytest.raises(LinkctlError, match="newer linkctl"):
        status(workspace=workspace)


def test_a_server_that_cannot_be_used_gets_one_line_without_the_password(connection):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # ours, and not listening
        for change, cause in [
            ({"password": "wrong-secret"}, "Check NEO4J_USERNAME and NEO4J_PASSWORD"),
            ({"database": "absent"}, "no database named 'absent'"),
            ({"uri": f"bolt://127.0.0.1:{silent.getsockname()[1]}"}, "Cannot reach Neo4j"),
            ({"uri": connection.uri + "?password=wrong-secret"}, "NEO4J_URI must look like"),
            ({"uri": connection.uri.replace("://", "://neo4j:wrong-secret@")}, "NEO4J_URI must look like"),
        ]:
            with pytest.raises(LinkctlError, match=cause) as refusal:
                status(workspace=Workspace(connection=dataclasses.replace(connection, **change)))
            assert not any(text in str(refusal.value) for text in ("\n", "wrong-secret", connection.password))
