import subprocess
import sys

import pytest

from tests.store.helpers import load_pair, save


def test_help_loads_no_heavy_library():
    script = "import sys; from linkctl.cli.main import build_app; build_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"numpy", "pandas", "neo4j", "scipy"}.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("uiutdc", "Nothing is loaded"),
        ("drop twitter --yes", "Nothing is loaded"),
        ("uiutdc --threshold 2", "between 0 and 1"),
        ("uiutdc --paper --threshold 0.5", "--epsilon"),
        ("uiutdc --theta 0.5", "Add --paper"),
        ("uiutdc --same-column name", "name=full_name"),
        ("uiutdc --pair twitter", "two network names"),
        ("export links links.doc", ".csv"),
        ("link --out links.doc", ".csv"),
    ],
)
def test_bad_input_gets_one_line_and_starts_no_database(run_cli, tmp_path, arguments, cause):
    outcome = run_cli(*arguments.split())
    assert (outcome.exit_code, outcome.stdout, outcome.stderr.count("\n")) == (2, "", 1)
    assert cause in outcome.stderr
    assert not (tmp_path / ".linkctl").exists()


def test_status_starts_no_database(run_cli, tmp_path):
    assert run_cli("status", "--json").json()["running"] is False
    assert not (tmp_path / ".linkctl").exists()


def test_status_shows_networks_known_pairs_and_results(cli, workspace):
    load_pair(workspace)
    save(workspace, [("a4", "c", 0.9)])
    lines = [line.split() for line in cli("status").stdout.splitlines()]
    assert ["left", "6", "8", "undirected", "ready", "none"] in lines
    assert ["left,", "right", "3", "0", "0"] in lines
    assert lines[-1][-1] == "current"
    assert cli("status", "--json").json()["runs"][0]["links"] == 1


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE (:Note)",
        "CALL () { CREATE (:Note) } IN TRANSACTIONS",
        "CREATE INDEX FOR (n:Note) ON (n.text)",
        "CREATE USER visitor SET PASSWORD 'long enough'",
        "CALL db.createLabel('Note')",
    ],
)
def test_query_cannot_write_unless_allowed(cli, statement):
    outcome = cli("query", statement)
    assert outcome.exit_code == 2
    assert "--write" in outcome.stderr


def test_query_gives_exact_values_and_text_stays_text(cli):
    assert cli("query", "--write", r"CREATE (:Note {text: '[red]\u001b[2J', n: 9007199254740993})").exit_code == 0
    statement = "MATCH (note:Note) UNWIND [note.n, null] AS n RETURN n, date('2020-01-02') AS day, note {.text}"
    rest = {"day": "2020-01-02", "note": {"text": "[red]\x1b[2J"}}
    assert cli("query", statement, "--json").json() == [{"n": 9007199254740993, **rest}, {"n": None, **rest}]
    assert cli("query", "MATCH (n:Note) RETURN n", "--json").json()[0]["n"]["n"] == 9007199254740993
    assert cli("query", "MATCH (n:Note) RETURN n.text AS text").stdout == "text\n[red]\\x1b[2J\n"
    assert cli("query", "MATCH (").exit_code == 2


def test_export_writes_the_users_ids_and_every_digit(cli, workspace, tmp_path):
    load_pair(workspace)
    save(workspace, [("a4", "c", 1 - 1e-15)], [("a4", "t", 1e-300), ("a4", "c", 1 - 1e-15)])
    assert cli("export", "links", "links.csv").stdout == "Wrote 4 links to links.csv\n"
    assert (tmp_path / "links.csv").read_text() == (
        "left,right,probability,origin\na1,q,,seed\na2,m,,seed\na3,z,,seed\na4,c,0.999999999999999,inferred\n"
    )
    assert cli("export", "candidates", "-").stdout == "left,right,score\na4,c,0.999999999999999\na4,t,1e-300\n"
    assert cli("export", "candidates", "-", "--details").stdout.startswith("left,right,score,rank,ambiguous\n")
    assert cli("export", "candidates", "-", "--method", "ifn-uil").exit_code == 2


def test_drop_says_what_would_be_lost_before_it_is_allowed(cli, workspace):
    load_pair(workspace)
    refusal = cli("drop", "left")
    assert refusal.exit_code == 2
    assert "3 seeds" in refusal.stderr
    assert cli("drop", "left", "--yes", "--json").json()["accounts"] == 6
    assert [each["name"] for each in cli("status", "--json").json()["networks"]] == ["right"]
