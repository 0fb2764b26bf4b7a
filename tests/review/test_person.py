"""A person with several accounts, on the page."""

import pytest

from linkctl.api.review import review
from tests.review.helpers import MARKUP, add_things, alerts, follow, load_person, people, press, shown
from tests.store.helpers import load, network, save


@pytest.mark.slow
def test_a_reviewer_splits_an_account_off_and_merges_another_in(page, workspace, cypher):
    load_person(workspace)
    add_things(workspace)
    with review(workspace=workspace) as served:
        page.goto(f"{served.url}questions/pair?a=1&b=x")
        assert "no other account" in page.inner_text("#things .thing >> nth=0")
        assert "neighbour" not in page.inner_text("main").lower()
        follow(page, "#people .more")
        assert page.locator(".member").count() == 4
        assert MARKUP in page.inner_text("#person")

        follow(page, ".member:has(b small bdi:text-is('2')) button")
        assert (people(cypher), page.locator(".member").count()) == (["1 3 x", "4 y"], 3)
        page.fill("[placeholder='Merge another in']", "fern 5")
        press(page, ["Enter"])
        follow(page, "a.found")
        press(page, "y")
        assert people(cypher) == ["1 3 5 x", "4 y"]

        page.goto(f"{served.url}questions/account?network=crm&id=5")
        follow(page, ".member button")
        assert "crm:1 (confirmed" in alerts(page) or "crm:5 (confirmed" in alerts(page)
        press(page, "uu")
        assert (people(cypher), shown(page)) == (["1 2 3 x", "4 y"], ["Fern 2"])


def test_a_single_network_has_questions_and_a_yes_leaves_its_rivals_open(page, workspace):
    load(workspace, network("crm", "", {name[0]: {"name": name} for name in ("Ash", "Bay", "Cyd")}))
    save(workspace, [], [("A", "B", 0.8), ("A", "C", 0.6)])
    with review(workspace=workspace) as served:
        page.goto(served.url)
        assert shown(page) == ["Ash", "Bay"]
        press(page, "y")
        assert shown(page) == ["Ash", "Cyd"]
        assert "Bay" in page.inner_text("#people")
