"""A job, night after night."""

import tomllib
from pathlib import Path

import pandas as pd

import linkctl
from tests.store.helpers import save
from tests.world import contents, graph_of, write_files


def test_the_last_run_becomes_a_job_that_follows_its_files(cli, workspace, tmp_path, monkeypatch):
    Path("data").mkdir()
    write_files("data")
    edges = pd.read_csv("data/twitter.csv")
    cli("ingest", tmp_path / "data/twitter.csv", "data/foursquare.csv", "--undirected", "--json").json()
    assert "Nothing has been linked" in cli("save-job").stderr
    cli("link", "--seeds", "data/known.csv", "--paper", "--rounds", "2", "--out", "links.csv", "--json").json()
    assert tomllib.loads(cli("save-job", "--json").json()["text"]) == {
        "networks": {"twitter": "data/twitter.csv", "foursquare": "data/foursquare.csv"},
        **{"seeds": "data/known.csv", "undirected": True, "paper": True, "rounds": 2, "out": "links.csv"},
    }
    assert "--replace" in cli("save-job").stderr

    before, links = contents(graph_of(workspace)), Path("links.csv").read_text()
    Path("links.csv").unlink()
    assert "differ" not in cli("link").stderr
    assert (contents(graph_of(workspace)), Path("links.csv").read_text()) == (before, links)

    edges[::2].to_csv("data/twitter.csv", index=False)
    outcome = cli("link")
    assert (outcome.exit_code, "Add --yes" in outcome.stderr) == (2, True)
    assert contents(graph_of(workspace)) == before
    assert "nothing was written" in cli("link", "--no-replace", "--dry-run").stdout

    edges[5:].to_csv("data/twitter.csv", index=False)
    outcome = cli("link", "--rounds", "1", "--top", "5", "--directed", "--json")
    assert "The options differ from the last run's: --rounds is 1, and was 2." in outcome.stderr
    twitter = outcome.json()["ingested"]["networks"][0]
    assert (twitter["edges"], twitter["undirected"]) == (len(edges) - 5, False)

    monkeypatch.chdir("data")
    run = linkctl.run_job("../linkctl.toml", top=1, workspace=workspace).only_pair.run
    assert [run.options[name] for name in ("paper", "rounds", "top")] == [True, 2, 1]

    linkctl.link({"twitter": edges}, replace=True, undirected=True, options=linkctl.UiutdcOptions(1, paper=True))
    assert "leaves out the edges of twitter" in cli("save-job").stderr
    assert tomllib.loads(Path("linkctl.toml").read_text())["networks"] == {"foursquare": "foursquare.csv"}

    linkctl.ingest({"twitter": "twitter.csv"}, replace=True, undirected=True)
    assert tomllib.loads(linkctl.save_job(replace=True).text)["networks"]["twitter"] == "twitter.csv"


def test_a_job_attaches_the_user_s_nodes_and_the_history_follows_them(cli, workspace, cypher):
    for label in ("Customer", "Member"):
        cypher(
            f"UNWIND range(1, 12) AS n CREATE (node:{label} {{no: n}}) WITH collect(node) AS nodes "
            "UNWIND range(1, 11) AS i WITH nodes[i - 1] AS a, nodes[i] AS b CREATE (a)-[:KNOWS]->(b)"
        )
    text = """
        seeds-query = "UNWIND [2, 10] AS n RETURN n AS crm, n AS club"
        paper = true
        rounds = 1
        attach.crm = {label = "Customer", id = "no", edges = ["KNOWS"], undirected = true}
        attach.club = {label = "Member", id = "no", edges = ["KNOWS"], properties = []}
    """
    Path("linkctl.toml").write_text(text)
    assert "Attached :Member as club" in cli("link").stderr
    assert tomllib.loads(cli("save-job", "--replace", "--json").json()["text"]) == tomllib.loads(text)
    first = linkctl.export("history")
    assert "Attached" not in cli("link").stderr
    assert linkctl.export("history").equals(first)

    save(workspace, [("3", "3", 0.9)])
    withdrawn = linkctl.erase("crm:2", relink=False).withdrawn
    history = linkctl.export("history")
    assert "2" in first["id_b"].tolist()
    assert "2" not in history["id_b"].tolist()
    assert (history["cause"] == "erase").sum() == withdrawn > 0
