"""explain, on small made-up results."""

import pytest

from linkctl.api.decisions import confirm, reject
from linkctl.api.explain import explain
from linkctl.api.uiutdc import uiutdc
from linkctl.model.options import ProfileOptions, UiutdcOptions
from linkctl.store.database import Store
from tests.review.helpers import amend
from tests.store.helpers import LEFT, RIGHT, SEEDS, load, load_pair, network, random_network, save


def with_probabilities(workspace, run):
    labels = {name: {"title": name} for name in ("neighbours", "shape", "elsewhere")}
    amend(workspace, run, estimate={"precision": 0.9}, evidence=labels)


def named(links):
    return sorted((link.a.id, link.b.id, link.origin, link.probability) for link in links)


def test_a_link_with_its_neighbours_evidence_and_runners_up(workspace):
    load(workspace, network("left", LEFT + ", a4 a3, a4 a7"), network("right", RIGHT + ", c q"), seeds=SEEDS)
    links = [("a4", "c", 0.95), ("a5", "t", 0.92)]
    candidates = [*links, ("a4", "h", 0.03), ("a4", "t", 0.01), ("a6", "c", 0.02)]
    weights = {"evidence_neighbours": 2.5, "evidence_shape": -3.0, "evidence_elsewhere": 1.0}
    with_probabilities(workspace, save(workspace, links, candidates, **weights))

    pair = explain("left:a4", "right:c", workspace=workspace)
    assert (pair.status, pair.probability, pair.notes) == ("linked", 0.95, [])
    assert [(each.kind, each.log_odds) for each in pair.evidence] == [
        ("shape", -3.0),
        ("neighbours", 2.5),
        ("elsewhere", 1.0),
    ]
    assert named(pair.neighbours_a.supporting) == [("a2", "m", "seed", None), ("a5", "t", "inferred", 0.92)]
    assert named(pair.neighbours_a.missing) == [("a3", "z", "seed", None)]
    assert named(pair.neighbours_b.missing) == [("q", "a1", "seed", None)]
    assert (pair.neighbours_a.total, {each.id for each in pair.neighbours_a.unmatched}) == (5, {"a6", "a7"})
    assert [(each.account.id, each.score) for each in pair.rivals_a] == [("h", 0.03), ("t", 0.01)]
    assert [each.account.id for each in pair.rivals_b] == ["a6"]
    assert explain("left:a4", workspace=workspace).pairs == [pair]
    assert explain("right:c", "left:a4", workspace=workspace).neighbours_b == pair.neighbours_a


def test_why_not(workspace):
    load(workspace, network("left", LEFT + ", a7 a8, a8 a9"), network("right", RIGHT + ", u v, v w"), seeds=SEEDS)
    assert explain("left:a4", "right:c", workspace=workspace).status == "not_run"
    candidates = [("a4", "c", 0.95), ("a5", "t", 0.6), ("a7", "u", 0.4), ("a7", "v", 0.39), ("a6", "h", 0.7)]
    ambiguous = [False, False, True, True, False]
    with_probabilities(workspace, save(workspace, candidates[:1], candidates, ambiguous=ambiguous))
    reject("left:a6", "right:h", by="Bo", workspace=workspace)
    confirm("left:a9", "right:w", by="Ada", workspace=workspace)

    for a, b, status, words in (
        ("a5", "t", "below_threshold", "60.0%, below the threshold of 90%"),
        ("a7", "u", "tie", "right:v"),
        ("a5", "c", "taken", "right:c is linked to left:a4 (95.0%)"),
        ("a1", "t", "taken", "left:a1 is linked to right:q (seed)"),
        ("a6", "h", "rejected", "by Bo"),
        ("a9", "w", "confirmed", "by Ada"),
        ("a1", "q", "seed", "seed"),
        ("a5", "h", "not_candidate", "up to 5 candidates"),
    ):
        pair = explain(f"left:{a}", f"right:{b}", workspace=workspace)
        assert (pair.status, words in pair.reason) == (status, True), pair.reason
        assert "have changed since" in pair.notes[0]
    assert (pair.probability, pair.neighbours_a.total, pair.neighbours_b.total) == (None, 2, 2)
    assert [link.b.id for link in explain("left:a6", workspace=workspace).rejected] == ["h"]


def test_scores_that_are_not_probabilities_are_not_shown_as_such(cli, workspace):
    load_pair(workspace)
    save(workspace, None, [("a4", "c", 0.8), ("a4", "t", 0.3)], method="ifn-uil")
    text = cli("explain", "left:a4").stdout
    assert "ifn-uil gave the pair a score of 0.8" in text
    assert "%" not in text

    uiutdc(UiutdcOptions(paper=True), workspace=workspace)
    (pair,) = cli("explain", "left:a4", "--json").json()["pairs"]
    assert (pair["status"], pair["probability"]) in (("unproven", None), ("tie", None))
    assert {each["method"] for each in pair["scores"]} == {"uiutdc", "ifn-uil"}


@pytest.mark.parametrize("turned", [False, True])
def test_profile_columns_stand_beside_their_partners(workspace, turned):
    left = {"a4": {"Full Name": "Fern Hill", "mail": "f@x.example", "pet": "cat"}, "a5": {"Full Name": "Moss Vale"}}
    right = {"c": {"full_name": "Fern Hil", "email": "f@x.example"}, "t": {"full_name": "Moss Vale"}}
    load(workspace, network("left", LEFT, left), network("right", RIGHT, right), seeds=SEEDS)
    uiutdc(UiutdcOptions(profiles=ProfileOptions(pair=(("email", "mail"),), ids_are_handles=True)), workspace=workspace)

    step = -1 if turned else 1
    pair = explain(*("left:a4", "right:c")[::step], workspace=workspace)
    assert [(row.a, row.b)[::step] for row in pair.profiles] == [
        ("Fern Hill", "Fern Hil"),
        ("f@x.example", "f@x.example"),
        ("a4", "c"),
        ("cat", None),
    ]
    assert [row.log_odds is not None for row in pair.profiles] == [True, True, True, False]
    assert (pair.status, pair.probability) == ("unproven", None)


def test_users_text_stays_text(cli, workspace):
    profiles = {"x:1": {"name": "[red]\x1b[2JFern\nLinked: confirmed"}}
    load(workspace, network("left", "x:1 y'}", profiles), network("right", "p q"), seeds=[("y'}", "q")])
    text = cli("explain", "left:x:1", "right:p").stdout
    assert r"[red]\x1b[2JFern\nLinked" in text
    assert "\x1b" not in text
    assert "\nLinked" not in text
    assert "left:y'}  =  right:q" in text


def test_a_hub_s_lists_are_bounded(cli, workspace, monkeypatch):
    monkeypatch.setattr("linkctl.store.lookup.NEIGHBOURS_EXAMINED", 20)
    star = ", ".join(f"hub {n}" for n in range(50))
    seeds = [(str(n), str(n)) for n in range(50)]
    load(workspace, network("left", star), network("right", star + ", x 1, x 25, x 48"), seeds=seeds)
    side = explain("left:hub", "right:hub", limit=3, workspace=workspace).neighbours_a
    assert (side.complete, side.supporting_count, len(side.supporting)) == (False, 20, 3)
    text = cli("explain", "left:hub", "right:x").stdout
    assert "left:hub is a hub" in text
    assert "next to both: 3" in text


def test_an_account_is_explained_in_every_other_network(workspace):
    load(workspace, *(network(name, "1 2, 2 3") for name in "abcd"), seeds=[("1", "1")])
    save(workspace, [("1", "2", 0.97)], pair=("a", "c"))
    explained = explain("a:1", workspace=workspace)
    assert [(str(pair.b.ref), pair.status) for pair in explained.pairs] == [("b:1", "seed"), ("c:2", "linked")]
    assert explained.notes == ["a and d have not been linked yet. Run `linkctl link`."]


def test_a_link_that_the_key_made_says_so(workspace):
    left, right = {"a4": {"mail": "F@x.example"}}, {"h": {"Mail": "f@x.example"}}
    load(workspace, network("left", LEFT, left), network("right", RIGHT, right), seeds=SEEDS)
    uiutdc(UiutdcOptions(profiles=ProfileOptions(key="mail")), workspace=workspace)
    (pair,) = explain("left:a4", workspace=workspace).pairs
    assert (pair.b.ref.id, pair.status) == ("h", "linked")
    assert "--key" in pair.notes[0]


def test_no_query_scans_the_accounts(workspace, driver, monkeypatch):
    load(workspace, random_network("left", 2000, 4000), random_network("right", 2000, 4000))
    save(workspace, [("1", "1", 0.95)])
    plans, read = [], Store.read

    def planning(store, cypher, /, **parameters):
        if "Account" in cypher and "$keys" in cypher:
            plans.append(driver.execute_query(f"EXPLAIN {cypher}", parameters).summary.plan)
        return read(store, cypher, **parameters)

    monkeypatch.setattr(Store, "read", planning)
    explain("left:1", workspace=workspace)
    assert len(plans) > 5
    for plan in plans:
        assert "Scan" not in plan["operatorType"], plan["args"]
        plans += plan.get("children", [])
