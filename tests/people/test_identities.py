import networkx as nx
import pandas as pd
import pytest

from linkctl.api.decisions import confirm, reject
from linkctl.api.drop import drop
from linkctl.api.export import export
from linkctl.api.ingest import ingest
from linkctl.api.link import link
from linkctl.api.link_frames import link_frames
from linkctl.model.errors import InputError
from linkctl.model.options import ProfileOptions, UiutdcOptions
from tests.store.helpers import rows, save

GRAPH = nx.to_pandas_edgelist(nx.planted_partition_graph(4, 40, 0.25, 0.01, seed=0))[["source", "target"]].astype(str)
# a17, b17 and c17 are one person. No seed joins a and c directly.
NETWORKS = {name: name + GRAPH.sample(frac=0.9, random_state=n) for n, name in enumerate("abc")}
SEEDS = pd.DataFrame(
    [row for n in range(0, 160, 4) for row in ((f"a{n}", f"b{n}", None), (None, f"b{n}", f"c{n}"))], columns=[*"abc"]
)
TINY = {name: pd.DataFrame({"source": [f"{name}1"], "target": [f"{name}2"]}) for name in "abc"}


@pytest.fixture
def stored(cypher):
    """The stored identities, as {accounts: id}."""

    def read():
        found = cypher("MATCH (i:Identity) RETURN i.id AS id, [(a)-[:ACCOUNT_OF]->(i) | a.id] AS accounts")
        return {" ".join(sorted(row["accounts"])): row["id"] for row in found}

    return read


@pytest.mark.slow
def test_three_networks_become_people_whose_ids_last(cli, workspace, stored, tmp_path):
    for name, frame in (NETWORKS | {"known": SEEDS}).items():
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
    outcome = cli("link", "c.csv", "a.csv", "b.csv", "--seeds", "known.csv", "--undirected", "--out", "links.csv")
    assert "Linked a and c:" in outcome.stdout and "from 40 known pairs" in outcome.stdout, outcome.stderr
    cli("export", "links", "again.csv")
    assert (tmp_path / "links.csv").read_bytes() == (tmp_path / "again.csv").read_bytes()
    links = pd.read_csv(tmp_path / "links.csv")
    assert list(links) == ["a", "b", "c", "probability", "origin"]
    assert (links[[*"abc"]].notna().sum(axis=1) == 2).all()

    cli("export", "identities", "people.csv")
    people = pd.read_csv(tmp_path / "people.csv")
    assert list(people) == ["a", "b", "c", "identity"] and people["identity"].is_unique
    assert people[[*"abc"]].count().tolist() == [160] * 3
    assert ((people["a"].str[1:] == people["b"].str[1:]) & (people["a"].str[1:] == people["c"].str[1:])).sum() > 150
    before = stored()
    assert sorted(before.values()) == sorted(people["identity"])

    again = cli("link", "a.csv", "b.csv", "c.csv", "--undirected", "--replace", "--json").json()
    assert (len(again["runs"]), again["identities"]["merges"], again["identities"]["splits"]) == (3, 0, 0)
    assert stored() == before
    assert not cli("status", "--json").json()["problems"]


def test_a_third_network_is_evidence_without_a_database():
    """c shares its edges with b alone, and b shares its names with a alone."""
    names = {
        side: pd.DataFrame({"id": [f"{side}{n}" for n in range(160)], "name": [f"{n * 7919**3:x}" for n in range(160)]})
        for side in "ab"
    }
    unrelated = "a" + nx.to_pandas_edgelist(nx.gnm_random_graph(160, 500, seed=1)).astype(str)
    options = UiutdcOptions(rounds=None, profiles=ProfileOptions(ignore=("only_b",)))
    names["b"]["only_b"] = "x"
    result = link_frames(NETWORKS | {"a": unrelated}, SEEDS, accounts=names, undirected=True, options=options)
    a_and_c = result.links.dropna(subset=["a", "c", "probability"])
    assert (a_and_c["a"].str[1:] == a_and_c["c"].str[1:]).sum() > 100
    assert len(result.identities) < 170
    with pytest.raises(InputError, match="no column only_b"):
        link_frames(NETWORKS, SEEDS, options=options)


def test_a_chain_of_seeds_in_conflict_is_refused_by_name():
    seeds = pd.DataFrame([("a1", "b1", None), (None, "b1", "c1"), ("a2", None, "c1")], columns=[*"abc"])
    with pytest.raises(InputError, match="'a1', 'a2'"):
        link_frames(TINY, seeds)


def test_identities_follow_decisions_and_drops_and_record_each_change(workspace, stored, cypher):
    ingest(TINY, workspace=workspace)
    for pair, found in (
        (("a", "b"), ("a1", "b1", 0.99)),
        (("b", "c"), ("b1", "c1", 0.95)),
        (("a", "c"), ("a2", "c1", 0.9)),
    ):
        save(workspace, [found], pair=pair)
    people = export("identities", workspace=workspace)
    assert rows(people[[*"abc"]]) == [("a1", "b1", "c1"), ("a2", None, None), (None, "b2", None), (None, None, "c2")]
    first = stored()

    reject("a:a1", "c:c1", workspace=workspace)
    assert (stored()["a1 b1"], stored()["a2 c1"]) == (first["a1 b1 c1"], first["a2"])
    reject("a:a1", "c:c1", undo=True, workspace=workspace)
    assert stored() == first
    confirm("b:b2", "c:c2", workspace=workspace)
    assert stored()["b2 c2"] == first["b2"]
    changes = export("identity-changes", workspace=workspace)
    assert changes["change"].tolist() == ["split", "split", "merge"]
    assert rows(changes[["old", "new"]])[-1] == (first["c2"], first["b2"])

    cypher("MATCH (i:Identity {id: $id}) CREATE (:Invoice)-[:FOR]->(i)", id=first["a2"])
    drop("a", workspace=workspace)
    assert stored() == {"b1 c1": first["a1 b1 c1"], "b2 c2": first["b2"]}
    assert cypher("MATCH (:Invoice)-->(it) RETURN labels(it) AS labels") == [{"labels": ["LinkctlRemoved"]}]


def test_other_peoples_identities_are_left_alone(workspace, cypher):
    ingest(TINY, workspace=workspace)
    cypher(
        "MATCH (a:Account {id: 'a1'}) CREATE (a)-[:ACCOUNT_OF]->(:Identity {id: 'theirs'}), (:Identity {id: 'bare'})"
    )
    assert len(link(workspace=workspace).identities) == 6
    theirs = "MATCH (i:Identity) WHERE NOT i:LinkctlIdentity RETURN i.id AS id, COUNT { (i)--() } AS links ORDER BY id"
    assert cypher(theirs) == [{"id": "bare", "links": 0}, {"id": "theirs", "links": 1}]
