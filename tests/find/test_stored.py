import pandas as pd
import pytest

import linkctl
from linkctl.api.updates import forget_models, kept_index
from tests.world import contents, graph_of, write_tables


@pytest.fixture
def tables(cli):
    write_tables(people=120, duplicates=0)
    crm = pd.read_csv("crm.csv", dtype=str, keep_default_na=False)
    crm.loc[0, "last_name"] += "\x1b[31m"
    crm.to_csv("crm.csv", index=False)
    assert cli("ingest", "--accounts", "crm=crm.csv", "--accounts", "shop=shop.csv").exit_code == 0
    return crm.iloc[0].drop("customer_id").to_dict()


def accounts(found):
    return set((found["network"] + ":" + found["id"])[found["would_link"]])


def test_a_look_up_writes_nothing_and_follows_runs_decisions_and_erasure(cli, workspace, tables, cypher):
    def find():
        return linkctl.find(tables, workspace=workspace), *kept_index.values()

    before, index = find()
    assert accounts(before) == {"crm:C1", "shop:M1"}
    assert cli("link").exit_code == 0
    stored, files = contents(graph_of(workspace)), sorted(workspace.home.rglob("*"))
    found, linked = find()
    assert linked is not index and found["identity"].nunique() == 1 and found["identity"].notna().all()

    shown = cli("find", *(f"{title}={value}" for title, value in tables.items())).stdout
    assert "crm:C1" in shown and "\x1b" not in shown and r"\x1b[31m" in shown
    assert "would be linked" in cli("find", "--from", "shop.csv", "--out", "who.csv").stdout
    saved = pd.read_csv("who.csv", dtype={"id": str})
    assert accounts(saved[saved["record"] == "M1"]) == {"crm:C1", "shop:M1"}
    assert cli("find", "name=Zebulon Xanthakos").stdout == "Nobody who is loaded matches.\n"
    assert (contents(graph_of(workspace)), sorted(workspace.home.rglob("*"))) == (stored, files)

    cypher("CREATE (:Invoice)")
    with workspace.store(write=True):
        assert find()[1] is linked
    assert cli("reject", "crm:C1", "shop:M1").exit_code == 0
    found, rejected = find()
    assert rejected is not linked and found.groupby("rank")["id"].size().max() == 1
    assert cli("erase", "crm:C1", "--yes", "--no-relink").exit_code == 0
    assert not kept_index  # it held the erased profile
    assert accounts(find()[0]) == {"shop:M1"}
    assert cli("drop", "shop", "--yes").exit_code == 0
    assert not kept_index


def test_the_index_is_forgotten_with_the_models(monkeypatch):
    monkeypatch.setitem(kept_index, ("server", "database"), object())
    forget_models(linkctl.Workspace())
    assert not kept_index


def test_graphs_are_looked_up_from_the_stored_run_or_with_none(cli, workspace):
    from tests.world import FILES, write_files

    write_files()
    edges = pd.read_csv("twitter.csv")
    around = [*edges.loc[edges["source"] == "t33", "target"], *edges.loc[edges["target"] == "t33", "source"]]
    asked = [word for each in around for word in ("--neighbour", f"twitter:{each}")]
    assert cli("ingest", *FILES).exit_code == 0
    for said in (True, False):
        outcome = cli("find", *asked, "--json")
        assert ("linked in memory" in outcome.stderr) == said
        assert {row["id"] for row in outcome.json() if row["would_link"]} == {"t33", "f33"}
        assert not said or cli("link").exit_code == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [([], "Give something to look up"), (["Ada"], "TITLE=VALUE"), (["a=b", "--from", "x.csv"], "but not both")],
)
def test_bad_arguments(run_cli, words, message):
    outcome = run_cli("find", *words)
    assert outcome.exit_code == 2 and message in outcome.stderr


def test_a_node_that_its_application_deletes_is_no_longer_returned(cli, workspace, cypher):
    write_tables(people=80, duplicates=0)
    rows = pd.read_csv("crm.csv", dtype=str, keep_default_na=False).drop(columns="customer_id").to_dict("records")
    cypher("UNWIND range(0, size($rows) - 1) AS n CREATE (c:Customer {key: n}) SET c += $rows[n]", rows=rows)
    assert cli("attach", "crm", "--label", "Customer", "--id", "key").exit_code == 0
    assert accounts(linkctl.find(rows[7], workspace=workspace)) == {"crm:7"}
    cypher("MATCH (c:Customer {key: 7}) DETACH DELETE c")
    assert not accounts(linkctl.find(rows[7], workspace=workspace))
