"""People with several accounts, plain tables and things: deciding, explaining and Browser's queries."""

import pytest

from linkctl.api.browse import browse
from linkctl.api.decisions import confirm, reject
from linkctl.api.explain import _evidence, explain
from linkctl.api.link import link
from linkctl.api.review_verbs import StoredPairs
from linkctl.cypher.browser import queries
from linkctl.model.errors import InputError
from linkctl.model.explanation import AccountRef
from linkctl.model.labels import EvidenceLabel
from linkctl.model.options import ProfileOptions, UiutdcOptions
from linkctl.web.review.reviewer import Reviewer
from linkctl.web.review.session import Session, fingerprint
from tests.review.helpers import add_things, load_person, people
from tests.store.helpers import load, network, save


@pytest.fixture
def graph(cypher):
    return lambda: cypher(
        "MATCH (a)-[r:SAME_AS|NOT_SAME_AS|CANDIDATE]->(b) "
        "RETURN a.id AS a, type(r) AS type, b.id AS b, properties(r) AS values ORDER BY a, type, b"
    )


@pytest.mark.slow
def test_decisions_where_a_person_has_several_accounts(cli, workspace, cypher, graph):
    load_person(workspace)
    before = graph()
    assert people(cypher) == ["1 2 3 x", "4 y"]

    # 1 and 3 are joined only through 2, so the weaker link of that chain goes.
    assert [(each.a.id, each.b.id) for each in reject("crm:1", "crm:3", workspace=workspace).removed] == [("3", "2")]
    assert people(cypher) == ["1 2 x", "4 y"]
    assert explain("crm:2", "crm:3", workspace=workspace).status == "apart"
    assert confirm("crm:5", "shop:x", workspace=workspace).removed == []
    # The shop has no duplicates, so these two people cannot both keep their account there.
    assert [each.b.id for each in confirm("crm:4", "crm:5", workspace=workspace).removed] == ["y"]
    assert people(cypher) == ["1 2 4 5 x"]
    for command, words in (
        ("confirm shop:x shop:y", "--duplicates shop"),
        ("reject shop:x shop:y", "--duplicates shop"),
        ("confirm crm:4 shop:y", "--duplicates shop"),
        ("reject crm:4 shop:x", "other known links make them one person"),
        ("confirm crm:4 crm:4", "named twice"),
    ):
        outcome = cli(*command.split())
        assert (outcome.exit_code, words in outcome.stderr) == (2, True), outcome.stderr

    for verb, a, b in ((reject, "crm:3", "crm:1"), (confirm, "crm:5", "shop:x"), (confirm, "crm:4", "crm:5")):
        verb(a, b, undo=True, workspace=workspace)
    assert (graph(), people(cypher)) == (before, ["1 2 3 x", "4 y"])


def test_an_account_is_split_off_and_the_rest_stay_together(workspace, cypher, graph):
    load_person(workspace)
    before, reviewer, session = graph(), Reviewer("Ada"), Session(StoredPairs(workspace), ("crm", "shop"), "Ada")
    middle = AccountRef("crm", "2")
    seen = fingerprint(session.verbs.person(middle, []))
    session.split_off(reviewer, middle, seen)
    assert people(cypher) == ["1 3 x", "4 y"]
    assert explain("crm:1", "crm:3", workspace=workspace).probability == 0.95
    with pytest.raises(InputError, match="have changed"):
        session.split_off(Reviewer("Bo"), AccountRef("crm", "3"), seen)
    reject("crm:2", "shop:x", undo=True, workspace=workspace)
    session.undo(reviewer)
    assert (graph(), people(cypher), reviewer.messages) == (before, ["1 2 3 x", "4 y"], [])


def test_a_person_is_explained_and_asked_about_once(cli, workspace, cypher):
    load_person(workspace)
    text = cli("explain", "crm:3").stdout
    assert "is one of a person's 4 accounts" in text
    assert "One person, through other accounts: crm:3 = crm:2 (97.0%), and crm:2 = shop:x (96.0%)." in text
    assert "both in crm" in text
    assert not {"neighbour", "seed", "round"} & {word.lower().rstrip("s:") for word in text.split()}
    assert "--duplicates shop" in explain("shop:x", "shop:y", workspace=workspace).reason
    assert explain("crm:5", "shop:x", workspace=workspace).status == "below_threshold"

    asked = StoredPairs(workspace).questions
    assert [(a.id, b.id) for a, b in asked(("crm", "crm"))] == [("1", "5")]
    assert [(a.id, b.id) for a, b in asked(("crm", "shop"))] == [("5", "x")]
    for name in ("person", "duplicates"):
        found = cypher(
            queries()[name].cypher.replace("$id", "'crm:3'").replace("RETURN same, link, other", "RETURN same.id AS id")
        )
        assert {row["id"] for row in found} == {*"123x"}


def test_neighbours_inside_a_network_and_with_several_partners_count_once(workspace, cypher):
    load(workspace, network("left", "a n, b n, a m"), network("right", "p u, p v, q w"), seeds=[("n", "u")])
    cypher("MATCH (n:Left {id: 'n'}), (v:Right {id: 'v'}) CREATE (n)-[:SAME_AS {origin: 'inferred'}]->(v)")
    across, inside = (explain("left:a", other, workspace=workspace).neighbours_a for other in ("right:p", "left:b"))
    assert (across.total, across.supporting_count, across.missing_count) == (2, 1, 0)
    assert [(each.a.id, each.origin) for each in inside.supporting] == [("n", "itself")]
    assert [each.id for each in inside.unmatched] == ["m"]


def test_shared_things_are_named_rarest_first(cli, workspace, driver, monkeypatch):
    load_person(workspace)
    add_things(workspace)
    things = explain("shop:x", "crm:1", workspace=workspace).things
    assert [(each.kind, each.value, each.others) for each in things.rarest] == [("device", "d1", 0), ("ip", "café", 3)]
    assert [str(things.rarest[0].a), str(things.rarest[0].b)] == [
        "once, 2024-03-05 10:30",
        "2 times, 2024-01-02 to 2024-02-03",
    ]
    text = cli("explain", "crm:1", "shop:x", "--limit", "1").stdout
    assert ("d1" in text, "café" in text, "and 1 more" in text) == (True, False, True)
    monkeypatch.setattr("linkctl.store.lookup.THINGS_EXAMINED", 1)
    assert not explain("shop:x", "crm:1", workspace=workspace).things.complete

    def rows(*account, **wanted):
        return driver.execute_query(browse(*account, **wanted, workspace=workspace).query).records

    assert [row["thing"]["value"] for row in rows("crm:1", other="shop:x")] == ["d1", "café"]
    assert {row["account"]["id"] for row in rows(thing="ip:café")} == {*"145xy"}
    assert {row["other"]["id"] for row in rows("crm:1", "things")} == {*"45xy"}
    with pytest.raises(InputError, match="two accounts"):
        browse("crm:1", "shared-things", workspace=workspace)


def test_paired_columns_stand_side_by_side_and_a_key_s_relatives_wait(cli, workspace):
    crm = {
        "1": {"first_name": "Fern", "last_name": "Hill", "email": "hill@x.example", "dob": "1980-02-13"},
        "2": {"first_name": "Moss", "last_name": "Vale", "email": "moss@x.example", "dob": "1975-06-21"},
    }
    shop = {
        "x": {"full_name": "Robert Hill", "email": "hill@x.example", "dob": "2004-11-30"},
        "y": {"full_name": "Moss Vale", "email": "moss@x.example", "dob": "1975-06-21"},
    }
    load(workspace, network("crm", "", crm), network("shop", "", shop))
    link(options=UiutdcOptions(profiles=ProfileOptions(key="email")), workspace=workspace)
    pair = explain("shop:x", "crm:1", workspace=workspace)
    assert (pair.status, pair.probability, "relatives" in pair.reason) == ("contradicted", None, True)
    assert pair.b.ref.name == "Fern Hill"
    rows = [(row.heading, row.a, row.b) for row in pair.profiles]
    assert ("full_name = first_name + last_name", "Robert Hill", "Fern Hill") in rows


def test_rivals_and_neighbours_have_whole_names_where_names_are_split(workspace):
    names = {"b": {"first_name": "Fern", "last_name": "Oak"}, "c": {"first_name": "Moss", "last_name": ""}}
    load(workspace, network("left", "a x"), network("right", "b c", names))
    save(workspace, [], [("a", "b", 0.5), ("a", "c", 0.4)])
    pair = explain("left:a", "right:c", workspace=workspace)
    assert pair.b.ref.name == "Moss"
    assert [each.account.name for each in pair.rivals_a] == ["Fern Oak"]
    assert [each.name for each in pair.neighbours_b.unmatched] == ["Fern Oak"]


def test_a_kind_of_thing_that_two_models_weigh_is_listed_once():
    titles = {"shared_0": "shared: address", "shared_1": "shared: city", "things_0": "shared addresses"}
    labels = {name: EvidenceLabel(title) for name, title in titles.items()}
    found = _evidence({"shared_0": 1.1, "shared_1": 0.5, "things_0": 2.2}, labels)
    assert [(each.title, each.log_odds) for each in found] == [("shared addresses", 3.3), ("shared: city", 0.5)]
