"""Neo4j 2026.01 with GDS 2.26, run from the jars in newest-jars.txt."""

import shlex
from contextlib import contextmanager
from pathlib import Path

import pytest
from neo4j import GraphDatabase

import linkctl
from linkctl.cypher import statement
from linkctl.cypher.browser import queries
from linkctl.cypher.layouts import AttachedLayout
from linkctl.model.attachment import Attachment
from linkctl.server.managed import ManagedServer
from tests.conftest import login_variables
from tests.store.test_every_command import TOUR
from tests.store.test_reused_ids import STATEMENTS, gaps
from tests.world import FILES, write_files

pytestmark = pytest.mark.slow

NOISE = ["UNRECOGNIZED", "HINT", "GENERIC", "PERFORMANCE"]  # about the empty database and the missing parameters


@contextmanager
def newest_software():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("linkctl.server.jars.LOCK_FILE", Path(__file__).with_name("newest-jars.txt"))
        patch.setattr("linkctl.server.managed.SERVER_CLASS", "org.neo4j.server.Neo4jCommunity")
        yield


@pytest.fixture(scope="module")
def newest(tmp_path_factory):
    server = ManagedServer(tmp_path_factory.mktemp("newest"), heap="1g")
    try:
        with newest_software():
            connection = server.start()
        yield connection
    finally:
        with newest_software():
            server.stop()


@pytest.fixture
def cli(newest, run_cli, monkeypatch):
    for name, value in login_variables(newest).items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("NEO4J_DATABASE")
    return run_cli


def test_a_tour_of_the_commands_works(cli, tmp_path, monkeypatch):
    versions = "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions, gds.version()"
    assert linkctl.query(versions).to_numpy().tolist() == [[["2026.01.4"], "2.26.0"]]
    monkeypatch.setattr("linkctl.cli.commands.review._wait_for_interruption", lambda: None)
    write_files()
    rows = (tmp_path / "twitter.csv").read_text().splitlines(keepends=True)
    (tmp_path / "fewer.csv").write_text("".join(row for row in rows if "t9" not in row.strip().split(",")))

    outcome = cli("link", *FILES, "--rounds", "2")
    assert (outcome.exit_code, "found locally" in outcome.stderr) == (0, False), outcome.stderr
    links = linkctl.export("links")
    truth = set((tmp_path / "truth.csv").read_text().split())
    inferred = (links["twitter"] + "," + links["foursquare"])[links["origin"] == "inferred"]
    assert len(truth.intersection(inferred)) > max(0.9 * len(inferred), 40)
    linkctl.query("CREATE (:Invoice {number: 7})", write=True)
    for line in TOUR.strip().splitlines():
        outcome = cli(*shlex.split(line))
        assert outcome.exit_code == 0, (line, outcome.stderr)


def test_a_second_writer_is_refused(cli, monkeypatch):
    monkeypatch.setattr("linkctl.store.lease.WAIT_SECONDS", 0.1)
    with linkctl.Workspace().store(write=True), pytest.raises(linkctl.BusyError):
        linkctl.drop("left")


@pytest.mark.parametrize("language", [5, 25])
def test_every_statement_compiles_and_none_is_deprecated(newest, language):
    def deprecations(text):
        statuses = session.run(f"CYPHER {language} EXPLAIN {text}").consume().gql_status_objects
        return [each.status_description for each in statuses if each.raw_classification == "DEPRECATION"]

    theirs = AttachedLayout("theirs", "Theirs", attached=Attachment("Theirs", "key"))
    names = {name: name for name in ("Constraint", "Index", "Key", "Label", "Mark", "Network")}
    texts = [(query.name, query.text) for query in queries().values()] + [
        (name, statement(name, **gaps(layout), other=gaps()["b"], **names))
        for name in STATEMENTS
        for layout in (None, theirs)
        if not name.startswith("browser/") and (layout or not name.startswith("attached/"))
    ]
    login = newest.username, newest.password
    driver = GraphDatabase.driver(newest.uri, auth=login, notifications_disabled_classifications=NOISE)
    with driver, driver.session() as session:
        assert deprecations("MATCH (n) RETURN id(n)")
        found = [(name, deprecations(text)) for name, text in texts]
    assert len(found) > 200
    assert not [f"{name}: {notices[0]}" for name, notices in found if notices]
