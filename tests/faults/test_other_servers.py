"""Aura, a cluster and a slow server, each played by a relay in front of the test's Neo4j."""

import time
from contextlib import ExitStack, suppress

import numpy as np
import pytest

import linkctl
from linkctl import BusyError, Connection, LinkctlError, Workspace
from linkctl.cypher import statement
from linkctl.store.louvain import GdsLouvain
from tests.conftest import login_variables
from tests.faults.members import Aura, Cluster, Member
from tests.store.helpers import LEFT, load, network
from tests.world import FILES, write_files


@pytest.fixture
def cluster(workspace):
    with Cluster(workspace.connection) as cluster:
        yield cluster


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("linkctl.store.lease.WAIT_SECONDS", 0.1)


def test_on_aura_link_uses_the_home_database_and_finds_the_communities_itself(cli, workspace, monkeypatch):
    write_files()
    with Aura(workspace.connection) as aura:
        for name, value in login_variables(aura.connection).items():
            monkeypatch.setenv(name, value)
        monkeypatch.delenv("NEO4J_DATABASE")
        outcome = cli("link", *FILES, "--rounds", "2")
        assert outcome.exit_code == 0, outcome.stderr
        assert "found locally" in outcome.stderr
        assert Aura.DATABASE in cli("browse", "--no-open", "--json").stdout
        monkeypatch.setenv("NEO4J_DATABASE", "neo4j")
        assert "no database named 'neo4j'" in cli("status").stderr
    assert (linkctl.export("links", workspace=workspace)["origin"] == "inferred").sum() > 20


def test_a_connection_that_names_no_database_gets_the_home_database(workspace):
    with Aura(workspace.connection) as aura:
        direct = Connection(f"bolt://{aura.address}", aura.connection.username, aura.connection.password)
        with Workspace(connection=direct).store(write=True) as store:
            assert store.name == Aura.DATABASE


def test_on_a_cluster_louvain_runs_where_its_projection_is(cluster, workspace, cypher):
    left = network("left", LEFT)
    with workspace.store() as alone, Workspace(connection=cluster.connection).store() as store:
        assert np.array_equal(GdsLouvain(store)(left), GdsLouvain(alone)(left))
    assert cypher("CALL gds.graph.list() YIELD graphName") == []


def test_on_a_cluster_a_command_sees_what_the_last_one_wrote(cluster):
    routed = Workspace(connection=cluster.connection)
    load(routed, network("left", LEFT))
    linkctl.status(workspace=routed)
    followers = cluster.members[1:]
    assert any(member.statements for member in followers)
    assert [text for member in followers for text in member.stale_reads] == []


@pytest.mark.parametrize("moment", ["CREATE CONSTRAINT", "id: 'lock'", "MERGE (store", "Once"])
@pytest.mark.parametrize("dies", [False, True])
def test_a_write_follows_a_change_of_leader_and_happens_once(cluster, cypher, moment, dies):
    first = cluster.members[0]

    def elect(text):
        if moment in text and first is cluster.members[0]:
            cluster.elect()
            if dies:
                first.cut()

    first.before_statement = elect
    with Workspace(connection=cluster.connection).store(write=True) as store:
        store.write("CREATE (:Once)")
    assert first is not cluster.members[0]
    assert cypher("MATCH (n) RETURN labels(n) AS labels") == [{"labels": ["Once"]}]


def test_writing_straight_to_a_follower_names_the_remedy(cluster):
    with pytest.raises(LinkctlError, match="begin NEO4J_URI with neo4j://"):
        load(Workspace(connection=cluster.members[1].connection), network("left", LEFT))


def test_on_a_cluster_a_second_writer_is_refused_and_a_silent_one_is_ended(cluster, impatient, monkeypatch):
    routed = Workspace(connection=cluster.connection)
    with ExitStack() as silent:
        silent.enter_context(suppress(LinkctlError))
        first = silent.enter_context(routed.store(write=True))
        with pytest.raises(BusyError):
            load(routed, network("left", LEFT))
        monkeypatch.setattr("linkctl.store.lease.MOST_SILENT_SECONDS", 0)
        load(routed, network("left", LEFT))
        with pytest.raises(BusyError, match="took over"):
            first.write("CREATE (:Late)")


def test_a_write_that_was_left_open_counts_as_a_writer(workspace, impatient, driver):
    load(workspace, network("left", LEFT))
    with driver.session() as session, session.begin_transaction() as left_open:
        left_open.run("MATCH (store:LinkctlStore) SET store.half = 'written'").consume()
        with pytest.raises(BusyError):
            linkctl.drop("left", workspace=workspace)
        left_open.rollback()


def test_writes_commit_side_by_side_and_the_lease_waits_for_them(workspace, impatient, driver):
    load(workspace, network("left", LEFT))
    with driver.session() as one, driver.session() as other:
        committing = [session.begin_transaction(timeout=30) for session in (one, other)]
        for transaction in committing:
            transaction.run(statement("store/check_lease")).consume()
        for transaction in committing:
            with pytest.raises(BusyError):
                linkctl.drop("left", workspace=workspace)
            transaction.rollback()
    assert linkctl.drop("left", workspace=workspace).accounts == 6


def test_a_server_that_is_only_slow_is_waited_for(workspace, impatient, cypher):
    class Slow(Member):
        def run(self, fields, options):
            if "id: 'lock'" in fields[0]:
                time.sleep(2.5)  # the transaction has begun, and the server looks for timeouts every two seconds

    with Slow(workspace.connection) as slow, Workspace(connection=slow.connection).store(write=True) as store:
        assert store.write("RETURN 1 AS written") == [{"written": 1}]
    assert cypher("MATCH (n) RETURN n") == []


def test_a_server_that_keeps_gds_from_this_login_counts_as_one_without(workspace):
    class Sandboxed(Member):
        def run(self, fields, options):
            if "CALL gds." in fields[0]:
                return {"code": "Neo.ClientError.Procedure.ProcedureRegistrationFailed", "message": "It is sandboxed."}

    assert linkctl.status(workspace=workspace).gds
    with Sandboxed(workspace.connection) as sandboxed:
        assert not linkctl.status(workspace=Workspace(connection=sandboxed.connection)).gds
