"""Another program deletes an account between two of our transactions, and the server gives its element id away."""

import dataclasses
import re
from importlib.resources import files

import pandas as pd
import pytest

from linkctl.api.drop import drop
from linkctl.api.erase import erase
from linkctl.api.export import export
from linkctl.api.identities import save_people
from linkctl.api.tasks import read_task
from linkctl.cypher import Properties, statement
from linkctl.cypher.layouts import AttachedLayout, Layout, Layouts
from linkctl.model.attachment import Attachment
from linkctl.model.matching import Matches
from linkctl.store.database import Store
from linkctl.store.networks import read_network
from linkctl.store.results import write_result
from tests.store.helpers import LEFT, load, load_pair, network, save

# The server reuses an id only when it sees fit, so the node is made into a new account where it stands.
SUCCEED = """
MATCH (node:Left {id: 'a4'})
FOREACH (old IN [(node)-[each]-() | each] | DELETE old)
SET node = {network: 'left', id: 'heir', name: 'Heir'}
CREATE (node)-[:FOLLOWS]->(:Account:Left {network: 'left', id: 'friend'}),
       (node)-[:NOT_SAME_AS]->(:Account:Right {network: 'right', id: 'stranger'})
"""
HEIR = """
MATCH (node {id: 'heir'})
RETURN COLLECT { UNWIND labels(node) AS label RETURN label ORDER BY label } AS labels, properties(node) AS properties,
       COLLECT { MATCH (node)-[each]-(other) RETURN [other.id, properties(each)] ORDER BY other.id } AS ties
"""
STATEMENTS = {
    f"{folder.name}/{file.name.removesuffix('.cypher')}": file.read_text("utf-8")
    for folder in files("linkctl.cypher").iterdir()
    if folder.is_dir()
    for file in folder.iterdir()
    if file.name.endswith(".cypher")
}


def gaps(a=None, b=None):
    a, b = a or Layout("left", "Left"), b or Layout("right", "Right")
    return {"network": a, "a": a, "b": b, "any": Layouts([a, b]), "Type": "CANDIDATE", "properties": Properties([], [])}


def reload(workspace):
    profiles = {"a4": {"name": "Dee"}}
    load(workspace, network("left", LEFT + ", a3 a4", profiles, undirected=True, weight=2.0))


def shrink(workspace):
    load(workspace, network("left", "a1 a2, a1 a3, a5 a6", undirected=True))


def people(workspace):
    with workspace.store(write=True) as store:
        save_people(store)


@pytest.mark.parametrize(
    ("first_use", "work"),
    [
        ("edges/read", reload),
        ("accounts/update", reload),
        ("edges/delete", shrink),
        ("results/remove", lambda workspace: save(workspace, [("a4", "t", 0.9)])),
        ("identities/create", people),
        ("erasure/withdraw", lambda workspace: erase("left:a4", relink=False, workspace=workspace)),
        ("edges/clear", lambda workspace: drop("left", workspace=workspace)),
    ],
)
def test_the_next_owner_of_an_element_id_is_left_alone(workspace, cypher, monkeypatch, first_use, work):
    load_pair(workspace)
    save(workspace, [("a4", "c", 0.9)])
    trigger, before = statement(first_use, **gaps()), []

    def interfere(texts):
        if trigger in texts and not before:
            cypher(SUCCEED)
            before.extend(cypher(HEIR))

    read, write = Store.read_as, Store.write_together
    monkeypatch.setattr(
        Store, "read_as", lambda store, to, text, /, **values: interfere([text]) or read(store, to, text, **values)
    )
    monkeypatch.setattr(
        Store, "write_together", lambda store, steps, *rest, **more: interfere(dict(steps)) or write(store, steps)
    )
    work(workspace)
    assert before
    assert cypher(HEIR) == before


def test_a_newcomers_edges_are_not_read_as_a_deleted_accounts(workspace, cypher, monkeypatch):
    load_pair(workspace)
    read = Store.read_as

    def interfering(store, convert, text, /, **values):
        if text == statement("edges/read", **gaps()):
            cypher(SUCCEED + "WITH node MATCH (a:Left {id: 'a1'}) CREATE (a)-[:FOLLOWS]->(node)-[:FOLLOWS]->(a)")
        return read(store, convert, text, **values)

    monkeypatch.setattr(Store, "read_as", interfering)
    with workspace.store() as store:
        left = read_network(store, "left")
    assert "a4" not in {*left.ids[left.source], *left.ids[left.target]}
    assert len(left.source) == 5


@pytest.mark.parametrize("verb", ["update", "remove"])
def test_the_next_owner_of_a_relationships_id_is_left_alone(workspace, cypher, verb):
    load_pair(workspace)
    save(workspace, [("a6", "h", 0.9)])
    listing = "MATCH ()-[link:CANDIDATE]->() RETURN elementId(link) AS link, properties(link) AS properties"
    stored = cypher(listing)
    scope = {"key": "method", "value": "uiutdc"}
    text = statement(f"results/{verb}", **gaps())
    for a, b, untouched in ("a4", "h", True), ("a6", "c", True), ("a6", "h", False):
        cypher(text, link=[stored[0]["link"]], id_a=[a], id_b=[b], **scope)
        assert (cypher(listing) == stored) == untouched


def test_an_account_that_goes_during_a_run_shifts_no_link(workspace, cypher):
    load_pair(workspace)
    run = dataclasses.replace(save(workspace, []), id="next")
    with workspace.store(write=True) as store:
        task = read_task(store)
        cypher("MATCH (node:Left {id: 'a4'}) DETACH DELETE node")
        pairs = pd.DataFrame({"a": task.a.ids.get_indexer(["a4", "a5"]), "b": task.b.ids.get_indexer(["c", "t"])})
        matches = Matches(pairs.assign(score=0.9), pairs.assign(probability=0.9))
        write_result(store, run, matches, ids={"left": task.a.ids, "right": task.b.ids})
    links = export("links", workspace=workspace).query("origin == 'inferred'")
    assert links[["left", "right"]].to_numpy().tolist() == [["a5", "t"]]


def test_accounts_are_read_whole_page_by_page(workspace, monkeypatch):
    ids = ["a", "a\0", "a ", "B", "é", "\uff5e", "\U0001f600", "\U0001f600a", "10", "9"]
    load(workspace, network("odd", "", {each: {"name": each} for each in ids}))
    monkeypatch.setattr("linkctl.store.accounts.BATCH_ROWS", 1)
    with workspace.store() as store:
        assert read_network(store, "odd").profiles["name"].tolist() == sorted(ids)


def operators(plan):
    if "LinkctlRun" not in plan["args"].get("Details", ""):
        yield plan["operatorType"]
    for child in plan.get("children", []):
        yield from operators(child)


def test_a_look_up_by_element_id_never_becomes_a_scan(workspace, driver, cypher):
    """Just after a load, the statistics call the new label empty."""
    cypher("UNWIND range(1, 5000) AS i CREATE (:Account)-[:FOLLOWS]->(:Account)-[:SAME_AS]->(:Account)")
    cypher(statement("known/create_index"))
    cypher(statement("things/create_constraint"))
    cypher("CALL db.awaitIndexes()")
    scanning = []
    unseen = gaps(AttachedLayout("theirs", "Theirs", attached=Attachment("Theirs", "key")), Layout("unseen", "Unseen"))
    for name, text in STATEMENTS.items():
        # One that starts from a network's index would scan only because this label has none.
        if re.search(r"elementId\(\w+\) = |\.at\(", text) and not re.search(r"\.find\(|\.nodes>\)", text):
            plan = driver.execute_query(f"EXPLAIN {statement(name, **unseen)}").summary.plan
            scanning += [(name, each) for each in operators(plan) if "Scan" in each]
    cypher(statement("things/drop_constraint"))
    assert not scanning
