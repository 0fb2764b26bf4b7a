import numpy as np
import pytest

from linkctl.api.decisions import confirm
from linkctl.api.export import export
from linkctl.api.status import status
from linkctl.api.tasks import read_inferred, read_task
from linkctl.api.uiutdc import uiutdc
from linkctl.model.options import UiutdcOptions
from linkctl.server.managed import ManagedServer
from linkctl.store.database import Store
from linkctl.store.louvain import GdsLouvain
from tests.store.helpers import LEFT, RIGHT, load, load_pair, network, random_network, rows, save

SEED_ROWS = [("a1", "q", None, "seed"), ("a2", "m", None, "seed"), ("a3", "z", None, "seed")]


def test_a_run_replaces_only_its_own_results(workspace, cypher):
    load_pair(workspace)
    load(workspace, network("other", "x y"))
    pair = ("left", "right")
    save(workspace, [("a4", "x", 0.7)], pair=("left", "other"))
    save(workspace, [("a4", "t", 0.9), ("a6", "h", 0.91)], pair=pair)
    save(workspace, None, [("a5", "t", 0.3)], method="ifn-uil", pair=pair)
    assert len(export("links", pair=pair, workspace=workspace)) == 5
    run = save(
        workspace, [("a4", "c", 0.1 + 0.2), ("a6", "h", 0.95)], pair=pair, ambiguous=[True, False], shared=[2, 3]
    )

    inferred = [("a4", "c", 0.1 + 0.2, "inferred"), ("a6", "h", 0.95, "inferred")]
    assert rows(export("links", pair=pair, workspace=workspace)) == SEED_ROWS + inferred
    assert rows(export("candidates", method="ifn-uil", pair=pair[::-1], workspace=workspace)) == [("t", "a5", 0.3)]
    assert rows(export("links", pair=("left", "other"), workspace=workspace)) == [("a4", "x", 0.7, "inferred")]
    assert cypher("MATCH ({id: 'a6'})-[e]->(:Right) RETURN properties(e) AS r ORDER BY type(e)") == [
        {"r": {"method": "uiutdc", "run": run.id, "score": 0.95, "rank": 1, "ambiguous": False, "shared": 3}},
        {"r": {"method": "uiutdc", "run": run.id, "probability": 0.95, "round": 1, "origin": "inferred"}},
    ]
    assert cypher("MATCH (run:LinkctlRun) RETURN count(*) AS runs") == [{"runs": 3}]
    assert len(export("links", workspace=workspace)) == 6


def test_a_run_writes_only_the_rows_that_differ(workspace, cypher):
    def written_by():
        found = cypher("MATCH (a)-[r:CANDIDATE]->() RETURN r.run AS run ORDER BY a.id")
        return [row["run"] for row in found]

    load_pair(workspace)
    links = [("a4", "c", np.nan), ("a5", "t", 0.5), ("a6", "h", 0.95)]
    first = save(workspace, links, evidence=np.float32(0.1))
    links[1] = ("a5", "t", 0.6)
    second = save(workspace, links, evidence=np.float32(0.1))
    assert written_by() == [first.id, second.id, first.id]
    third = save(workspace, links)
    assert written_by() == [third.id] * 3
    assert cypher("MATCH ()-[r:CANDIDATE]->() RETURN count(r.evidence) AS left") == [{"left": 0}]


def test_a_damaged_result_is_mended(workspace, cypher):
    load_pair(workspace)
    links = [("a4", "c", np.nan), ("a5", "t", 0.5), ("a6", "h", 0.95)]
    save(workspace, links)
    whole = export("links", workspace=workspace)
    cypher("MATCH ({id: 'a4'})-[r:SAME_AS]->() SET r.probability = 1")
    cypher("MATCH ({id: 'a5'})-[r:SAME_AS]->() SET r.probability = 'high'")
    cypher("MATCH ({id: 'a6'})-[r:SAME_AS]->() DELETE r")
    save(workspace, links)
    assert export("links", workspace=workspace).equals(whole)


def test_a_task_holds_seeds_and_decisions_but_no_inferred_link(workspace, cypher):
    load_pair(workspace)
    save(workspace, [("a6", "h", 0.95)])
    cypher("MATCH (a {id: 'a4'}), (b {id: 'c'}) CREATE (b)-[:SAME_AS {origin: 'review'}]->(a)")
    cypher("MATCH (a {id: 'a5'}), (b {id: 't'}) CREATE (a)-[:NOT_SAME_AS]->(b)")
    with workspace.store() as store:
        task = read_task(store, ("right", "left"))
        assert rows(read_inferred(store, task)) == [(5, 1, 0.95)]
    assert [(task.a.ids[a], task.b.ids[b]) for a, b in task.seeds] == [row[:2] for row in SEED_ROWS] + [("a4", "c")]
    assert [(task.a.ids[a], task.b.ids[b]) for a, b in task.rejected] == [("a5", "t")]


def test_a_result_is_stale_while_its_data_differs(workspace):
    def stale():
        return [run.stale for run in status(workspace=workspace).runs]

    load_pair(workspace)
    save(workspace, [("a6", "h", 0.95)])
    assert stale() == [False]
    load(workspace, network("left", LEFT + ", a1 a5", undirected=True))
    assert stale() == [True]
    load_pair(workspace)
    assert stale() == [False]
    load(
        workspace, network("left", LEFT, undirected=True), network("right", RIGHT, undirected=True), seeds=[("a4", "c")]
    )
    assert stale() == [True]


def test_louvain_finds_planted_communities_and_repeats_exactly(workspace):
    cliques = ", ".join(f"{c}{i} {c}{j}" for c in "xyz" for i in range(5) for j in range(i)) + ", x0 y0, y1 z0, w w"
    noisy = random_network("n", 400, 1500)
    with workspace.store() as store:
        louvain = GdsLouvain(store)
        levels = louvain(network("n", cliques))
        assert np.array_equal(louvain(noisy), louvain(noisy))
    assert np.unique(levels[-1], return_counts=True)[1].tolist() == [5, 5, 5, 1]
    assert all(len(set(clique)) == 1 for clique in levels[-1, 1:].reshape(3, 5))


def test_louvain_is_run_again_only_for_other_edges(workspace, monkeypatch):
    first, second = (random_network("n", 400, 1500, seed) for seed in (0, 1))
    load(workspace, first)
    with workspace.store(write=True) as store:
        expected = GdsLouvain(store)(second)
        levels = GdsLouvain(store)(first)
        with monkeypatch.context() as patch:
            patch.delattr(GdsLouvain, "_run")
            assert np.array_equal(GdsLouvain(store)(first), levels)
        assert np.array_equal(GdsLouvain(store)(second), expected)


def test_uiutdc_records_its_run_and_leaves_no_projection_of_ours(workspace, cypher):
    load_pair(workspace)
    for name in ("linkctl_louvain_of_a_killed_run", "theirs"):
        cypher("RETURN gds.graph.project($name, 1, 2)", name=name)
    result = uiutdc(UiutdcOptions(paper=True), workspace=workspace)
    left = cypher(
        "CALL gds.graph.list() YIELD graphName CALL gds.graph.drop(graphName) YIELD database RETURN graphName"
    )
    assert left == [{"graphName": "theirs"}]
    assert result.links.equals(export("links", workspace=workspace))
    assert result.candidates.equals(export("candidates", workspace=workspace))
    assert len(result.candidates) > 0
    assert cypher("MATCH (r:LinkctlRun) RETURN r.community_engine AS engine, r.status AS status") == [
        {"engine": "gds", "status": "finished"}
    ]
    assert cypher("MATCH (a:Account) RETURN count(a.linkctl_community) AS placed") == [{"placed": 12}]


@pytest.mark.slow
def test_a_server_without_gds_links_with_local_communities_and_says_so(run_cli, tmp_path):
    from linkctl.api.workspace import Workspace

    ManagedServer(tmp_path / ".linkctl", heap="256m", gds=False).start()
    load_pair(Workspace())
    outcome = run_cli("uiutdc", "--json")
    assert outcome.json()["community_engine"] == "local"
    assert "cannot run the Graph Data Science" in outcome.stderr


def test_a_large_result_is_read_back_only_where_it_may_differ(workspace, cypher, monkeypatch):
    monkeypatch.setattr("linkctl.store.results.ALWAYS_READ", 0)
    load(workspace, random_network("left", 200, 900), random_network("right", 200, 900))
    candidates = [(str(n), str((n + step) % 200), 0.95 - step / 2) for n in range(200) for step in (0, 1)]
    links, asked, read = candidates[:100:2], [], Store.read

    def counting(store, text, /, **values):
        asked.extend(values["id"] if values.get("value") == "uiutdc" else ())
        return read(store, text, **values)

    def saved():
        asked.clear()
        save(workspace, links, candidates)
        count = len(asked)
        assert sorted(rows(export("candidates", workspace=workspace))) == sorted(candidates)
        assert cypher("MATCH ()-[r:CANDIDATE]->() WHERE r.displaced IS NOT NULL RETURN r") == []
        return count

    monkeypatch.setattr(Store, "read", counting)
    assert [saved(), saved()] == [0, 0]
    candidates[7] = (*candidates[7][:2], 0.3)
    del candidates[301]
    assert 0 < saved() < 40
    confirm("left:9", "right:150", workspace=workspace)  # which notes the link that it displaces
    links.remove(("9", "9", 0.95))
    assert 0 < saved() < 20
    cypher("MATCH ({network: 'left', id: '77'})-[r:CANDIDATE]->() DELETE r")
    assert saved() >= 200
