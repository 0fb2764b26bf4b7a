"""confirm, reject and undo, against a real Neo4j."""

from datetime import UTC, datetime
from unittest.mock import patch

import pandas as pd
import pytest

from linkctl.api.decisions import confirm, decisions, reject
from linkctl.api.ingest import ingest
from linkctl.api.tasks import read_task
from linkctl.api.uiutdc import uiutdc
from linkctl.model.errors import InputError
from linkctl.model.options import UiutdcOptions
from linkctl.store.known import PAIR, add_seeds, read_known, remove_seeds, stored_seeds
from tests.store.helpers import load, load_pair, network, save

LINKS = [("a4", "c", 0.95), ("a5", "t", 0.92)]
CANDIDATES = [*LINKS, ("a4", "t", 0.04), ("a6", "h", 0.5)]


@pytest.fixture
def graph(cypher):
    """Every link and candidate, with all its properties."""
    return lambda: cypher(
        "MATCH (a)-[r:SAME_AS|NOT_SAME_AS|CANDIDATE]->(b) "
        "RETURN a.id AS a, type(r) AS type, b.id AS b, properties(r) AS values ORDER BY a, type, b, r.method"
    )


@pytest.fixture
def linked(workspace):
    load_pair(workspace)
    save(workspace, LINKS, CANDIDATES)
    save(workspace, None, [("a4", "c", 0.3)], method="ifn-uil")
    return workspace


def origins(graph, kind="SAME_AS"):
    rows = [row for row in graph() if row["type"] == kind and row["values"].get("origin") != "seed"]
    return {(row["a"], row["b"]): row["values"].get("origin") for row in rows}


def test_a_confirmation_displaces_links_and_undo_restores_them(cli, linked, graph):
    before = graph()
    outcome = cli("confirm", "right:t", "left:a4", "--by", "Ada")
    assert "Removed: right:t = left:a5 (inferred)" in outcome.stdout
    assert "Removed: left:a4 = right:c (inferred)" in outcome.stdout
    assert origins(graph) == {("a4", "t"): "review"}
    (listed,) = cli("decisions", "--json").json()
    assert (listed["decision"], listed["id_a"], listed["id_b"], listed["by"]) == ("confirmed", "a4", "t", "Ada")
    assert abs((datetime.now(UTC) - datetime.fromisoformat(listed["at"])).total_seconds()) < 600

    assert cli("confirm", "left:a4", "right:t", "--json").json()["changed"] is False
    assert len(cli("confirm", "left:a4", "right:t", "--undo", "--json").json()["restored"]) == 2
    assert graph() == before
    assert "No decisions" in cli("decisions").stdout


def test_a_rejection_removes_the_link_and_every_method_s_candidate(linked, graph):
    before = graph()
    assert reject("left:a4", "right:c", workspace=linked).removed[0].probability == 0.95
    assert [row["type"] for row in graph() if (row["a"], row["b"]) == ("a4", "c")] == ["NOT_SAME_AS"]
    reject("right:c", "left:a4", undo=True, workspace=linked)
    assert graph() == before


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2), (1, 2, 0)])
def test_decisions_can_be_undone_in_any_order(linked, graph, order):
    before = graph()
    made = [(confirm, "left:a4", "right:t"), (reject, "left:a4", "right:c"), (confirm, "left:a5", "right:h")]
    for verb, a, b in made:
        verb(a, b, workspace=linked)
    for verb, a, b in (made[number] for number in order):
        verb(a, b, undo=True, workspace=linked)
        partners = [account for pair in origins(graph) for account in pair]
        assert len(partners) == len(set(partners))
    assert graph() == before


def test_undo_does_not_bring_back_an_earlier_run(linked, graph):
    confirm("left:a4", "right:t", workspace=linked)
    reject("left:a6", "right:h", workspace=linked)
    save(linked, [("a5", "h", 0.91)])
    confirm("left:a4", "right:t", undo=True, workspace=linked)
    reject("left:a6", "right:h", undo=True, workspace=linked)
    assert origins(graph) == {("a5", "h"): "inferred"}
    assert ("a6", "h") not in origins(graph, "CANDIDATE")


def test_decisions_outlive_reruns_and_reloads(linked, graph):
    confirm("left:a5", "right:t", workspace=linked)
    confirm("left:a1", "right:q", workspace=linked)  # already a seed
    reject("left:a4", "right:c", workspace=linked)
    made = decisions(workspace=linked)

    result = uiutdc(UiutdcOptions(paper=True), workspace=linked)
    assert ("a4", "c") not in zip(result.candidates["left"], result.candidates["right"], strict=True)
    edges = {"left": [("a2", "a3")], "right": [("m", "z")]}
    frames = {name: pd.DataFrame(rows, columns=["source", "target"]) for name, rows in edges.items()}
    ingest(frames, pd.DataFrame({"left": ["a2"], "right": ["m"]}), replace=True, allow_loss=True, workspace=linked)

    pd.testing.assert_frame_equal(decisions(workspace=linked), made)
    with linked.store() as store:
        task = read_task(store)
    assert list(task.a.ids[task.seeds[:, 0]]) == ["a1", "a2", "a5"]
    assert list(task.a.ids[task.rejected[:, 0]]) == ["a4"]


def test_conflicts_are_refused_by_name_and_change_nothing(cli, linked, graph):
    cli("confirm", "left:a4", "right:c", "--by", "Ada")
    cli("reject", "left:a6", "right:h", "--by", "Bo")
    before = graph()
    for command, named in (
        ("confirm left:a1 right:t", "left:a1 = right:q (a seed)"),
        ("confirm left:a4 right:q", "right:q = left:a1 (a seed) and left:a4 = right:c (confirmed"),
        ("confirm left:a5 right:c", "right:c = left:a4 (confirmed by Ada"),
        ("confirm left:a6 right:h", "left:a6 is not right:h (rejected by Bo"),
        ("reject left:a4 right:c", "linkctl confirm --undo"),
        ("reject left:a1 right:q", "--overrule-seed"),
        ("confirm left:a1 right:q --undo", "are not confirmed"),
        ("confirm left:a4 left:a5", "same network"),
        ("confirm left:a4 right:nobody", "'nobody'"),
        ("reject a4 right:c", "NETWORK:ID"),
        ("reject middle:a4 right:c", "Loaded: left, right"),
    ):
        outcome = cli(*command.split())
        assert (outcome.exit_code, named in outcome.stderr) == (2, True), outcome.stderr
    assert graph() == before


def test_an_overruled_seed_comes_back_only_if_its_accounts_are_free(linked, graph):
    before = graph()
    reject("left:a1", "right:q", overrule_seed=True, workspace=linked)
    confirm("left:a1", "right:h", workspace=linked)
    with pytest.raises(InputError, match="left:a1 = right:h"):
        reject("left:a1", "right:q", undo=True, workspace=linked)
    confirm("left:a1", "right:h", undo=True, workspace=linked)
    reject("left:a1", "right:q", undo=True, workspace=linked)
    assert graph() == before


@pytest.mark.slow
def test_chains_over_three_networks(workspace):
    load(workspace, network("a", "1 2, 3 4"), network("b", "1 2, 3 4"), network("c", "1 2, 3 4"), seeds=[("1", "1")])
    confirm("b:1", "c:1", workspace=workspace)
    with pytest.raises(InputError, match=r"a:1 and a:2 would be one person.*c:1 = b:1.*b:1 = a:1 \(a seed\)"):
        confirm("c:1", "a:2", workspace=workspace)
    with pytest.raises(InputError, match=r"a:1 = b:1.*b:1 = c:1"):
        reject("a:1", "c:1", workspace=workspace)
    assert confirm("a:1", "c:1", workspace=workspace).changed

    confirm("a:3", "b:3", workspace=workspace)
    reject("a:3", "c:3", workspace=workspace)
    with pytest.raises(InputError, match="a:3 is not c:3"):
        confirm("b:3", "c:3", workspace=workspace)


def test_decisions_of_one_second_are_listed_in_the_order_made(linked, cypher):
    made = [(reject, "a6", "h"), (confirm, "a5", "t"), (reject, "a4", "t"), (confirm, "a4", "c")]
    moments = (datetime(2030, 1, 1, microsecond=n, tzinfo=UTC) for n in (0, 9, 10, 100_000))
    with patch("linkctl.model.decision.datetime", now=lambda zone: next(moments)):
        for verb, a, b in made:
            verb(f"left:{a}", f"right:{b}", workspace=linked)
    listed = decisions(workspace=linked)
    assert listed[["id_a", "id_b"]].to_numpy().tolist() == [[a, b] for _, a, b in made]
    assert set(listed["at"]) == {"2030-01-01T00:00:00+00:00"}
    cypher("MATCH ()-[r]->() REMOVE r.microsecond")  # as 0.2.0 stored them
    assert list(decisions(workspace=linked)["id_a"]) == ["a4", "a4", "a5", "a6"]
    assert confirm("left:a4", "right:c", undo=True, workspace=linked).changed


def test_seeds_come_and_go_under_decisions(linked):
    confirm("left:a4", "right:c", workspace=linked)
    confirm("left:a1", "right:q", workspace=linked)
    reject("left:a2", "right:m", overrule_seed=True, workspace=linked)
    with linked.store(write=True) as store:
        new = pd.DataFrame([("right", "c", "left", "a4")], columns=PAIR)
        assert [add_seeds(store, new), add_seeds(store, new)] == [1, 0]
        assert list(stored_seeds(store)["id_a"]) == ["a1", "a2", "a3", "a4"]
        assert remove_seeds(store, stored_seeds(store).head(2)) == 2
    for verb, a, b in ((confirm, "a4", "c"), (confirm, "a1", "q"), (reject, "a2", "m")):
        verb(f"left:{a}", f"right:{b}", undo=True, workspace=linked)
    with linked.store() as store:
        assert read_known(store)[["id_a", "origin"]].to_numpy().tolist() == [["a3", "seed"], ["a4", "seed"]]


def test_an_undo_leaves_the_pairs_that_are_loaded_as_seeds_by_then(linked):
    confirm("left:a4", "right:c", workspace=linked)
    confirm("left:a5", "right:t", workspace=linked)
    ingest(seeds=pd.DataFrame({"left": ["a4", "a5", "a6"], "right": ["c", "t", "h"]}), workspace=linked)
    reject("left:a1", "right:q", overrule_seed=True, workspace=linked)
    reject("left:a2", "right:m", overrule_seed=True, workspace=linked)
    staying = pd.DataFrame({"left": ["a1", "a3", "a4", "a6"], "right": ["q", "z", "c", "h"]})
    assert ingest(seeds=staying, replace=True, allow_loss=True, workspace=linked).seeds.removed == 2
    for verb, a, b in ((confirm, "a4", "c"), (confirm, "a5", "t"), (reject, "a1", "q"), (reject, "a2", "m")):
        verb(f"left:{a}", f"right:{b}", undo=True, workspace=linked)
    with linked.store() as store:
        assert read_known(store)[["id_a", "origin"]].to_numpy().tolist() == [[a, "seed"] for a in staying["left"]]
