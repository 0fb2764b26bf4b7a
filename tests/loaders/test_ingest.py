from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

from linkctl.api.ingest import ingest
from linkctl.model.errors import InputError
from linkctl.store.demo import write_demo
from tests.loaders.reading import read, save

EVERYTHING = """
MATCH (n) WHERE NOT n:LinkctlStore OPTIONAL MATCH (n)-[r]->(m)
RETURN elementId(n) AS node, properties(n) AS has, elementId(r) AS edge, properties(r) AS about ORDER BY node, edge
"""


@pytest.fixture
def loaded(cli):
    save("source,target,weight\na1,a2,5\na2,a3,5", "a.csv")
    save("q m\nm z", "b.csv")
    save("id,name\na1,Fern\na3,Moss\na7,Reed", "people.csv")
    save("a1,q\na2,m", "seeds.csv")
    command = ["ingest", "a.csv", "b.csv", "--seeds", "seeds.csv", "--accounts", "a=people.csv"]
    outcome = cli(*command)
    assert "a: 4 accounts, 2 edges (all new)" in outcome.stdout, outcome.stderr
    return command


@pytest.fixture
def stored(cypher):
    def rows(statement):
        return sorted(tuple(row.values()) for row in cypher(statement))

    return {
        "edges": lambda: rows("MATCH (a:A)-[r:FOLLOWS]->(b) RETURN a.id, b.id, r.weight"),
        "names": lambda: rows("MATCH (a:A) RETURN a.id, a.name"),
        "seeds": lambda: rows("MATCH (a:A)-[:SAME_AS {origin: 'seed'}]-(b) RETURN a.id, b.id"),
    }


def test_a_second_load_skips_unchanged_files_and_changes_nothing(cli, cypher, loaded, stored):
    assert stored["seeds"]() == [("a1", "q"), ("a2", "m")]
    before = cypher(EVERYTHING)
    for extra in ([], ["--replace"]):
        result = cli(*loaded, *extra, "--json").json()
        assert [network["skipped"] for network in result["networks"]] == [True, True]
        assert (result["seeds"]["added"], result["seeds"]["removed"]) == (0, 0)
    assert cypher(EVERYTHING) == before


def test_loading_again_adds_and_replace_removes(cli, loaded, stored):
    save("source,target,weight\na1,a2,1\na1,a4,", "a.csv")
    assert "1 account added, 1 edge added, 1 edge changed" in cli("ingest", "a.csv").stdout
    assert stored["edges"]() == [("a1", "a2", 1), ("a1", "a4", None), ("a2", "a3", 5)]
    assert "1 account removed, 1 edge removed" in cli("ingest", "a.csv", "--replace", "--yes").stdout
    assert stored["edges"]() == [("a1", "a2", 1), ("a1", "a4", None)]
    assert stored["names"]() == [("a1", "Fern"), ("a2", None), ("a4", None), ("a7", "Reed")]


def test_profiles_and_seeds_load_on_their_own(cli, loaded, stored):
    save("id,name\na2,Sedge", "more.csv")
    save("b,a\nz,a3", "more_seeds.csv")
    assert cli("ingest", "--accounts", "a=more.csv", "--seeds", "more_seeds.csv").exit_code == 0
    assert stored["names"]() == [("a1", "Fern"), ("a2", "Sedge"), ("a3", "Moss"), ("a7", "Reed")]
    assert len(stored["seeds"]()) == 3
    assert cli("ingest", "--accounts", "a=more.csv", "--replace", "--yes").exit_code == 0
    assert cli("ingest", "--seeds", "more_seeds.csv", "--replace", "-y").exit_code == 0
    assert stored["names"]() == [("a1", None), ("a2", "Sedge"), ("a3", None)]
    assert stored["seeds"]() == [("a3", "z")]


def test_replacing_over_a_fifth_needs_a_yes(cli, cypher, workspace, monkeypatch):
    def ring(size):
        return pd.DataFrame({"source": range(size), "target": range(1, size + 1)})

    def pairs(size):
        return pd.DataFrame({"a": range(size), "b": range(size)})

    names = pd.DataFrame({"id": range(21), "name": "Fern"})
    ingest({"a": ring(20), "b": ring(20)}, pairs(10), accounts={"a": names}, workspace=workspace)
    for name, frame in {"half": ring(10), "seeds": pairs(7), "names": names[:10]}.items():
        frame.to_csv(f"{name}.csv", index=False)
    before = cypher(EVERYTHING)
    for arguments, loss in [
        (["b=half.csv"], "10 of the 21 accounts of b and 10 of the 20 edges of b"),
        (["--query", "b=MATCH (x:B)-[:FOLLOWS]->(y) RETURN x.id AS source, y.id AS target LIMIT 15"], "5 of the 20"),
        (["--seeds", "seeds.csv"], "3 of the 10 seeds"),
        (["--accounts", "a=names.csv"], "11 of the 21 profiles of a"),
    ]:
        for command in ("ingest", "link"):
            outcome = cli(command, *arguments, "--replace")
            assert (outcome.exit_code, loss in outcome.stderr, "--yes" in outcome.stderr) == (2, True, True)
    assert "needs a yes" in cli("ingest", "b=half.csv", "--replace", "--dry-run").stderr
    for answer in (False, lambda action: False):
        with pytest.raises(InputError, match="allow_loss=True"):
            ingest({"b": ring(10)}, replace=True, allow_loss=answer, workspace=workspace)
    assert cypher(EVERYTHING) == before

    assert ingest({"b": ring(16)}, pairs(8), replace=True, workspace=workspace).networks[0].edges == 16
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: True)
    assert cli("ingest", "b=half.csv", "--replace", "--json").json()["networks"][0]["edges"] == 10


ROWS = ["Fern Oak,fern@a.example,Oslo", "Moss Elm,moss@a.example,Rome", "Reed Ash,,Bern", "Ivy Fir,ivy@a.example,"]


def table(rows, name="a.csv"):
    save("\n".join(["name,email,city", *rows]), name)


def test_tables_alone_are_networks(cli, stored):
    table(ROWS)
    save("member_no,full_name\nM1,Fern Oak\nM2,Moss Elm", "shop.csv")
    save("a,b\n1,M1", "seeds.csv")
    command = ["ingest", "a.csv", "--accounts", "b=shop.csv", "--seeds", "seeds.csv"]
    said = cli(*command).stdout
    assert "a: 4 accounts, no edges (all new)" in said
    assert "took it as a table of people; has no id column, so its rows are numbered from 1" in said
    assert stored["seeds"]() == [("1", "M1")]
    assert cli(*command).stdout.count("(unchanged)") == 2

    save("member_no,full_name\nM3,Reed Ash\nM4,Ivy Fir", "more.csv")
    assert "b: 4 accounts" in cli("ingest", "--accounts", "B=more.csv").stdout
    save("source,target\nx1,x2\nx2,x3", "strangers.csv")
    assert "next to none of its ids" in cli("ingest", "b=strangers.csv").stderr
    save("source,target\nM1,M2", "friends.csv")
    assert "b: 4 accounts, 1 edge" in cli("ingest", "b=friends.csv").stdout
    assert "b: 2 accounts, 1 edge" in cli("ingest", "b=shop.csv", "--replace", "--yes").stdout


def test_a_row_number_never_passes_to_another_person(cli, cypher, stored):
    table(ROWS[:3])
    table(ROWS, "b.csv")
    save("a,b\n1,1", "seeds.csv")
    cli("ingest", "a.csv", "b.csv", "--seeds", "seeds.csv")
    table([ROWS[0].replace("Oslo", "Bergen"), *ROWS[1:]])
    assert "1 account added, 1 account changed" in cli("ingest", "a.csv").stdout

    cypher("MATCH (a:A {id: '2'}), (b:B {id: '2'}) CREATE (a)-[:SAME_AS {origin: 'inferred', probability: 1.0}]->(b)")
    before = cypher(EVERYTHING)
    table(ROWS[::-1])
    assert "would pass to the wrong people" in cli("ingest", "a.csv", "--replace", "--yes").stderr
    table([ROWS[0], *ROWS[:0:-1]])
    assert "such as row 2, now hold another person" in cli("ingest", "a.csv").stderr
    assert cypher(EVERYTHING) == before

    assert cli("ingest", "a.csv", "--replace", "--yes").exit_code == 0
    assert stored["names"]() == [("1", "Fern Oak"), ("2", "Ivy Fir"), ("3", "Reed Ash"), ("4", "Moss Elm")]
    assert cypher("MATCH (a:A)-[:SAME_AS]-() RETURN a.id") == [{"a.id": "1"}]

    assert cli("erase", "a:3", "--yes").exit_code == 0
    table([ROWS[0], ROWS[3], ROWS[1], ROWS[2]])
    assert "erased could come back" in cli("ingest", "a.csv", "--replace", "--yes").stderr
    table([ROWS[0], ROWS[3], ROWS[1]])
    assert "erased could come back" in cli("ingest", "a.csv", "--replace", "--yes").stderr


def test_a_dry_run_says_the_same_and_writes_nothing(cli, cypher, loaded):
    save("source,target\na1,a3\na3,a3\n,a4", "a.csv")
    save("a1,q", "seeds.csv")
    before = cypher(EVERYTHING)
    dry = cli(*loaded, "--replace", "--dry-run").stdout
    assert cypher(EVERYTHING) == before
    assert "left out 1 with no source: line 4" in dry
    assert dry == cli(*loaded, "--replace", "--yes").stdout + "Dry run: nothing was written.\n"


def test_a_refused_load_leaves_the_database_as_it_was(cli, cypher, loaded):
    Path("elsewhere").mkdir()
    save("x1 x2", "elsewhere/a.csv")
    save("c1 c2", "c.csv")
    save("id,name\nc1,Fern\nc1,Moss", "twice.csv")
    save("a,b\na1,z", "conflict.csv")
    save("a,b,c\na1,,c1\n,m,c1", "chain.csv")
    before = cypher(EVERYTHING)
    for arguments, message in [
        (["c.csv", "elsewhere/a.csv"], "Write a=elsewhere/a.csv"),
        (["a.csv", "elsewhere/a.csv"], "Two networks would be named 'a'"),
        (["c.csv", "--accounts", "c=twice.csv"], "twice.csv, lines 2 and 3: the id 'c1'"),
        (["c.csv", "--seeds", "conflict.csv"], "a:'a1' = b:'q' (already stored)"),
        (["c.csv", "--seeds", "chain.csv"], "make one person of 'a1', 'a2'"),
        (["c.csv", "missing.csv"], "missing.csv: No such file"),
        (["c.csv", "score=c.csv"], "exports have a column"),
        (["a=c.csv", "--undirected"], "would lose them"),
        (["friends=a.csv", "--accounts", "freinds=people.csv"], "Write --accounts friends=FILE"),
        (["--query", "c=CREATE (n:Made) RETURN 1, 2"], "would change the database"),
    ]:
        outcome = cli("ingest", *arguments)
        assert (outcome.exit_code, message in outcome.stderr) == (2, True), outcome.stderr
    assert cypher(EVERYTHING) == before


def test_the_same_edges_can_be_made_undirected(cli, loaded):
    assert cli(*loaded, "--undirected", "--json").json()["networks"][1]["undirected"]
    assert cli(*loaded, "--json").json()["networks"][1]["undirected"]
    assert not cli(*loaded, "--replace", "--json").json()["networks"][1]["undirected"]


def test_a_rejected_pair_does_not_come_back_as_a_seed(cli, cypher, loaded, stored):
    cypher("MATCH (a:A {id: 'a3'}), (b:B {id: 'z'}) CREATE (a)-[:NOT_SAME_AS]->(b)")
    save("a3,z", "seeds.csv")
    assert "1 rejected in review: line 1 ('a3' = 'z')" in cli(*loaded).stdout
    assert len(stored["seeds"]()) == 2


def test_a_network_that_already_lives_in_neo4j(cli, cypher, stored):
    cypher("CREATE (:Member {n: 9007199254740993, name: 'Fern'})-[:KNOWS {w: 2}]->(:Member {n: 1})")
    edges = "a=MATCH (x:Member)-[r]->(y) RETURN x.n AS source, y.n AS target, r.w AS weight"
    people = "a=MATCH (x:Member) RETURN x.n AS id, x.name AS name"
    assert cli("ingest", "--query", edges, "--accounts-query", people).exit_code == 0
    assert stored["edges"]() == [("9007199254740993", "1", 2)]
    assert stored["names"]() == [("1", None), ("9007199254740993", "Fern")]


def test_equal_ids_in_two_networks_are_different_accounts(workspace, cypher):
    frame = pd.DataFrame([[1, 2], [2, 3]])
    ingest({"a": frame, "b": nx.path_graph([1, 2, 3])}, pd.DataFrame({"id": [1]}), workspace=workspace)
    assert cypher("MATCH (n:Account {id: '2'}) RETURN count(n) AS n") == [{"n": 2}]
    assert cypher("MATCH (a)-[:SAME_AS]->(b) RETURN a.id, b.id") == [{"a.id": "1", "b.id": "1"}]


def test_bad_input_and_dry_runs_start_no_server(run_cli):
    save("source,target,\x1b[2Jnote\na,b,c")
    assert run_cli("ingest", "missing.csv").exit_code == 2
    assert r"'\x1b[2Jnote'" in run_cli("ingest", "edges.csv", "--dry-run").stdout
    assert not Path(".linkctl").exists()


def test_a_first_load_takes_the_place_of_the_demo(cli, cypher, workspace):
    with workspace.store(write=True) as store:
        write_demo(store, [read("x1 x2")[0]])
    save("a1 a2", "a.csv")
    for arguments, left in [(["missing.csv"], "n"), (["a.csv", "--dry-run"], "n"), (["a.csv"], "a")]:
        cli("ingest", *arguments)
        assert cypher("MATCH (n:Account) RETURN DISTINCT n.network AS name") == [{"name": left}]
