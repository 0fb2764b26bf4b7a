"""One tour of every command, in a database that other people use too."""

import shlex
import threading
from contextlib import contextmanager, suppress

import psutil
import pytest
import typer

from linkctl.cli.main import build_app
from tests.world import FILES, write_files

TOUR = """
status
link --full --rounds 2 --out with-guests.csv
uiutdc --paper --rounds 2
ingest twitter.csv --accounts twitter=users.csv
link --rounds 2
find name=Ada --neighbour twitter:t2
ifn-uil --top 2
evaluate --methods uiutdc --repeats 1 --rounds 2
report report.html --methods uiutdc --repeats 1
explain twitter:ada
explain twitter:ada foursquare:adam --json
confirm twitter:ada foursquare:adam
confirm twitter:ada foursquare:adam --undo
reject twitter:ada foursquare:adam
decisions
reject twitter:ada foursquare:adam --undo
review --no-open
browse --no-open
browse --bloom bloom.json
export links links.csv
export candidates candidates.csv
export identities people.csv
query 'MATCH (n) RETURN count(n)'
save-job
audit twitter.csv --known 20 --changes 0.1 --out audit.html
ingest twitter=fewer.csv --replace --yes
erase twitter:ada foursquare:ada_l --yes
drop twitter --yes
drop foursquare --yes
attach
attach invoices --label Invoice --id number
drop invoices --yes
"""
# These never use a server that the user names. Their own tests show that they keep other people's data.
MANAGED_ONLY = {"demo", "db"}

BEFORE = [
    """CREATE (a:Account {theirs: 1, id: 'ada', network: 'twitter'}),
       (b:Account {theirs: 2, id: 'ada', network: 'twitter'}),
       (i:Identity {theirs: 3, id: 'someone'}), (:Invoice {theirs: 4, number: 7}), (a)-[:FOLLOWS {theirs: 5}]->(b),
       (a)-[:SAME_AS {theirs: 6, origin: 'inferred'}]->(b), (a)-[:CANDIDATE {theirs: 7, method: 'uiutdc'}]->(b),
       (a)-[:NOT_SAME_AS {theirs: 8}]->(b), (a)-[:ACCOUNT_OF {theirs: 9}]->(i)""",
    "CREATE INDEX theirs_ids FOR (n:Account) ON (n.id)",
    "CREATE INDEX theirs_scores FOR ()-[r:CANDIDATE]-() ON (r.score)",
    "CREATE CONSTRAINT theirs_numbers FOR (n:Invoice) REQUIRE n.number IS UNIQUE",
    "CALL gds.graph.project('theirs_accounts', 'Account', '*')",
]
TOUCHING = """
MATCH (invoice:Invoice), (outsider:Account {theirs: 1}), (identity:Identity {theirs: 3}),
      (ada:Twitter {id: 'ada'})-[:ACCOUNT_OF]->(person), (adam:Foursquare {id: 'adam'}), (leaving:Twitter {id: 't9'}),
      (run:LinkctlRun), (network:LinkctlNetwork {name: 'twitter'})
CREATE (:Twitter {theirs: 10, id: 'ada'}), (:Account:Foursquare {theirs: 11, id: 'adam', network: 'crm'}),
       (ada)-[:PAID {theirs: 12}]->(invoice), (ada)-[:FOLLOWS {theirs: 13}]->(outsider),
       (outsider)-[:FOLLOWS {theirs: 14}]->(leaving), (ada)-[:SAME_AS {theirs: 15, origin: 'inferred'}]->(outsider),
       (outsider)-[:SAME_AS {theirs: 16, origin: 'seed'}]->(adam), (ada)-[:ACCOUNT_OF {theirs: 17}]->(identity),
       (adam)-[:SAME_AS {theirs: 18, source: 'crm'}]->(ada), (adam)-[:CANDIDATE {theirs: 19, method: 'crm'}]->(ada),
       (outsider)-[:ACCOUNT_OF {theirs: 20}]->(person), (invoice)-[:ABOUT {theirs: 21}]->(run),
       (invoice)-[:ABOUT {theirs: 22}]->(network), (adam)-[:KNOWS {theirs: 23}]->(ada)
"""
THEIRS = [
    "MATCH (n) WHERE n.theirs IS NOT NULL RETURN elementId(n), labels(n), properties(n) ORDER BY n.theirs",
    "MATCH (a)-[r]->(b) WHERE r.theirs IS NOT NULL RETURN elementId(a), elementId(r), properties(r), elementId(b) "
    "ORDER BY r.theirs",
    "SHOW INDEXES YIELD id, name, createStatement WHERE NOT name STARTS WITH 'linkctl'",
    "SHOW CONSTRAINTS YIELD id, name, createStatement WHERE NOT name STARTS WITH 'linkctl'",
    "CALL gds.graph.list() YIELD graphName, nodeCount, creationTime RETURN graphName, nodeCount, creationTime",
]


@pytest.fixture
def guests(cli, cypher):
    for statement in BEFORE:
        cypher(statement)
    yield
    for statement in ("INDEX theirs_ids", "INDEX theirs_scores", "CONSTRAINT theirs_numbers"):
        cypher(f"DROP {statement}")
    cypher("CALL gds.graph.drop('theirs_accounts', false) YIELD graphName")


@contextmanager
def command_lines():
    """Collects those of this process's children, the database among them."""
    seen, ended = set(), threading.Event()

    def watch():
        while not ended.wait(0.2):
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    seen.add(" ".join(child.cmdline()))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield seen
    finally:
        ended.set()
        watcher.join()


def test_the_tour_has_every_command():
    assert {line.split()[0] for line in TOUR.strip().splitlines()} | MANAGED_ONLY == set(
        typer.main.get_command(build_app()).commands
    )


def test_every_command_leaves_other_peoples_things_alone_and_keeps_the_password(
    cli, cypher, guests, connection, tmp_path, tmp_path_factory, monkeypatch
):
    monkeypatch.setattr("linkctl.cli.commands.review._wait_for_interruption", lambda: None)
    write_files()
    rows = (tmp_path / "twitter.csv").read_text().splitlines(keepends=True)
    (tmp_path / "fewer.csv").write_text("".join(row for row in rows if "t9" not in row.strip().split(",")))
    assert cli("link", *FILES, "--rounds", "2", "--out", "alone.csv").exit_code == 0
    cypher(TOUCHING)
    planted = list(map(cypher, THEIRS))
    assert len(planted[0]) + len(planted[1]) == 23

    with command_lines() as seen:
        for line in TOUR.strip().splitlines():
            outcome = cli(*shlex.split(line))
            assert outcome.exit_code == 0, (line, outcome.stderr)
            assert list(map(cypher, THEIRS)) == planted, line
            seen.add(outcome.stdout + outcome.stderr + str(cypher("MATCH (n:LinkctlRun|LinkctlNetwork) RETURN n")))

    assert (tmp_path / "with-guests.csv").read_text() == (tmp_path / "alone.csv").read_text()
    left = cypher("MATCH (n) WHERE n.theirs IS NULL UNWIND labels(n) AS label RETURN DISTINCT label ORDER BY label")
    assert [row["label"] for row in left] == ["LinkctlErased", "LinkctlRemoved"]
    assert cypher("MATCH ()-[r]->() WHERE r.theirs IS NULL RETURN r") == []

    logs = tmp_path_factory.getbasetemp().glob("database*/neo4j/**/*.log")
    seen |= {file.read_text("latin-1") for file in (*tmp_path.rglob("*"), *logs) if file.is_file()}
    assert not any(connection.password in text for text in seen)


def test_a_reader_s_projection_survives_a_writer(cli, cypher, workspace):
    write_files()
    cli("ingest", *FILES)
    cypher("CALL gds.graph.project('linkctl_trial_of_evaluate', 'Twitter', '*')")
    cli("uiutdc", "--paper", "--rounds", "2")
    assert len(cypher("CALL gds.graph.drop('linkctl_trial_of_evaluate', false) YIELD graphName")) == 1
