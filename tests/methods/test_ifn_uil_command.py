"""`linkctl ifn-uil` against a real Neo4j."""

import pytest

from linkctl.api.ifn_uil import ifn_uil
from linkctl.model.ifn_options import IfnUilOptions
from tests.methods.tasks import noisy_copies
from tests.store.helpers import load, load_pair, save

CANDIDATES = """
MATCH (a)-[c:CANDIDATE {method: $method}]->(b)
RETURN a.id AS a, b.id AS b, c.score AS score, c.rank AS rank ORDER BY a, b
"""
LINKS = "MATCH (a)-[link:SAME_AS]->(b) RETURN a.id, b.id, properties(link) ORDER BY a.id"


def test_writes_candidates_and_leaves_everything_else(cli, workspace, cypher):
    load_pair(workspace)
    save(workspace, [("a4", "c", 0.99)])
    others = cypher(LINKS), cypher(CANDIDATES, method="uiutdc")
    outcome = cli("ifn-uil", "--top", 3)
    assert "Ranked left and right: 9 candidates from 3 known pairs and 1 inferred link." in outcome.stdout
    assert "Training needs 25" in outcome.stdout
    assert len(cypher(CANDIDATES, method="ifn-uil")) == 9

    assert cli("ifn-uil", "--top", 1).exit_code == 0
    stored = cypher(CANDIDATES, method="ifn-uil")
    assert [(row["a"], row["b"], row["rank"]) for row in stored] == [("a4", "c", 1), ("a5", "t", 1), ("a6", "h", 1)]
    assert all(0 < row["score"] <= 1 for row in stored)
    assert (cypher(LINKS), cypher(CANDIDATES, method="uiutdc")) == others


@pytest.mark.parametrize(("flags", "anchors"), [([], 1), (["--paper"], 1), (["--seeds-only"], 0)])
def test_only_confident_links_are_anchors(cli, workspace, flags, anchors):
    load_pair(workspace)
    save(workspace, [("a4", "c", 0.95), ("a5", "t", 0.6), ("a6", "h", float("nan"))])
    (run,) = cli("ifn-uil", "--json", *flags).json()["runs"]
    assert (run["inferred_anchors"], run["options"]["paper"]) == (anchors, "--paper" in flags)


def test_seeds_only_ignores_what_ran_before(workspace):
    load_pair(workspace)
    (before,) = ifn_uil(IfnUilOptions(seeds_only=True), workspace=workspace)
    save(workspace, [("a4", "t", 0.99)])
    (after,) = ifn_uil(IfnUilOptions(seeds_only=True), workspace=workspace)
    assert after.candidates.equals(before.candidates)
    assert not ifn_uil(workspace=workspace)[0].candidates.equals(before.candidates)


def test_three_networks_are_ranked_together(workspace):
    networks, people = noisy_copies("abc", people=120)
    a, b, c = (network.ids[accounts] for network, accounts in zip(networks, people.T, strict=True))
    load(workspace, *networks[:2], seeds=list(zip(a[:40], b[:40], strict=True)))
    load(workspace, *networks[1:], seeds=list(zip(b[:40], c[:40], strict=True)))
    rankings = ifn_uil(IfnUilOptions(top=1), workspace=workspace)
    assert [each.networks for each in rankings] == [("a", "b"), ("a", "c"), ("b", "c")]
    found = set(zip(rankings[1].candidates["a"], rankings[1].candidates["c"], strict=True))
    assert len(found & set(zip(a[40:], c[40:], strict=True))) > 60
    assert [each.networks for each in ifn_uil(pair=("c", "b"), workspace=workspace)] == [("b", "c")]


def test_bad_requests_get_one_clear_line(cli, workspace):
    assert cli("ifn-uil").exit_code == 2
    load_pair(workspace)
    for arguments, cause in ((["--top", 0], "--top must be 1 or more"), (["--pair", "left,other"], "other")):
        outcome = cli("ifn-uil", *arguments)
        assert outcome.exit_code == 2
        assert cause in outcome.stderr
