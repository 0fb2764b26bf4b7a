import numpy as np
import pandas as pd
import pytest

from linkctl.api.drop import drop
from linkctl.api.erase import erase
from linkctl.api.ingest import ingest
from linkctl.cypher import statement
from linkctl.cypher.layouts import Layout, Layouts
from linkctl.loaders.networks import read_network as read_files
from linkctl.model.errors import InputError
from linkctl.store.database import Store
from linkctl.store.networks import fingerprint, read_network
from linkctl.store.registry import find_network
from tests.loaders.reading import save

LOGINS = """id,thing,kind,time,lat,lon
ann,d1,device,2024-03-01,,
ann,d1,device,2024-03-02,52.5,13.4
ann,g1,group,,,
ann,g1,group,,,
bob,d1,device,,,
bob,d2,device,2024-03-01,,
cy,g1,group,,,
"""
USES = """
MATCH (a:Account)-[use:USED]->(thing:Thing:LinkctlThing)
RETURN a.network + ':' + a.id + ' ' + thing.value AS use, properties(use) AS has
"""

SITE = Layout("site", "Site")


def stored(workspace, name="site"):
    with workspace.store() as store:
        network = read_network(store, name)
        info = find_network(store, name)
    assert (info.fingerprint, info.uses, info.accounts) == (fingerprint(network), network.uses, network.size)
    return network


def things(cypher):
    return sorted(row["value"] for row in cypher("MATCH (t:LinkctlThing) RETURN t.value AS value"))


def test_things_are_nodes_that_networks_share(cli, cypher, workspace):
    save(LOGINS, "logins.csv")
    save("user,device\nx,d1\nx,d9", "shop.csv")
    command = ["ingest", "--things", "site=logins.csv", "--things", "shop=shop.csv"]
    assert "site: 3 accounts, no edges, 7 uses of 3 things (all new)" in cli(*command, "--dry-run").stdout
    assert things(cypher) == []
    assert "site: 3 accounts, no edges, 7 uses of 3 things (all new)" in cli(*command).stdout
    assert "7 uses of 3 things (unchanged file, skipped)" in cli(*command).stdout
    assert things(cypher) == ["d1", "d2", "d9", "g1"]
    uses = {row["use"]: row["has"] for row in cypher(USES)}
    np.testing.assert_equal(
        uses["site:ann d1"],
        {"count": 2, "times": [1709251200, 1709337600], "lats": [np.nan, 52.5], "lons": [np.nan, 13.4]},
    )
    assert uses["site:ann g1"] == {"count": 2}
    assert uses["site:bob d2"] == {"count": 1, "times": [1709251200]}
    pd.testing.assert_frame_equal(stored(workspace).things, read_files("site", None, things="logins.csv")[0].things)

    drop("site", workspace=workspace)
    assert things(cypher) == ["d1", "d9"]
    drop("shop", workspace=workspace)
    assert cypher("MATCH (n) RETURN n") == []
    assert cypher("SHOW CONSTRAINTS YIELD name WHERE name = 'linkctl_thing' RETURN name") == []


def test_any_reload_stores_what_the_files_say(workspace, cypher, monkeypatch):
    monkeypatch.setattr("linkctl.store.things.USES_PER_READ", 20)
    monkeypatch.setattr("linkctl.store.things.USES_PER_WRITE", 40)
    monkeypatch.setattr("linkctl.store.things.RELATIONSHIPS_PER_WRITE", 20)
    random = np.random.default_rng(0)

    def table(*details):
        columns = {"id": list("abcdefgh"), "thing": list("stuvwxyz"), "kind": ["ip", "tag"]}
        columns |= {title: [np.nan, 10, 20.5] for title in details}
        return pd.DataFrame({title: random.choice(values, 60) for title, values in columns.items()})

    for details in ((), ("time", "lat", "lon"), ("time",)):
        frame = table(*details)
        ingest(things={"site": frame}, replace=True, allow_loss=True, workspace=workspace)
        expected = read_files("site", None, things=frame)[0]
        pd.testing.assert_frame_equal(stored(workspace).things, expected.things)
        assert len(things(cypher)) == expected.distinct_things()
    more = table("time")
    changes = ingest(things={"site": more}, workspace=workspace).networks[0].changes
    both = read_files("site", None, things=[frame, more])[0]
    assert (changes.uses_added, changes.uses_removed) == (both.uses - expected.uses, 0)
    pd.testing.assert_frame_equal(stored(workspace).things, both.things)
    assert ingest(things={"site": frame}, workspace=workspace).networks[0].changes.uses_added == 0


def test_replace_touches_only_what_it_has_a_file_for(workspace, cypher):
    ingest({"site": save("ann bob\nbob dee")}, things={"site": save(LOGINS, "logins.csv")}, workspace=workspace)
    ingest({"site": save("bob eve")}, replace=True, allow_loss=True, workspace=workspace)
    assert (stored(workspace).ids.tolist(), stored(workspace).uses) == (["ann", "bob", "cy", "eve"], 7)
    ingest(accounts={"site": save("id,name\nann,Ann Lee\neve,Eve Fox", "people.csv")}, workspace=workspace)
    short = {"site": save("id,thing,kind\nbob,d1,device", "logins.csv")}
    with pytest.raises(InputError, match="6 of the 7 uses of things in site"):
        ingest(things=short, replace=True, workspace=workspace)
    changes = ingest(things=short, replace=True, allow_loss=True, workspace=workspace).networks[0].changes
    assert (changes.uses_removed, changes.uses_added, changes.accounts_removed) == (6, 0, 1)
    assert (stored(workspace).ids.tolist(), things(cypher)) == (["ann", "bob", "eve"], ["d1"])
    assert (len(stored(workspace).source), stored(workspace).profiles["name"][0]) == (1, "Ann Lee")


def test_erasure_takes_the_uses_and_what_nobody_else_had(workspace, cypher):
    ingest(things={"site": save(LOGINS, "logins.csv")}, workspace=workspace)
    with pytest.raises(InputError, match="none of its ids"):
        ingest(accounts={"site": save("name,city\nAnn Lee,Rome\nBo Fox,Oslo", "people.csv")}, workspace=workspace)
    erase("site:bob", workspace=workspace)
    assert (things(cypher), stored(workspace).uses) == (["d1", "g1"], 5)
    (loaded,) = ingest(things={"site": "logins.csv"}, replace=True, workspace=workspace).networks
    assert "1 erased account" in loaded.reports[0].notes[-1]
    assert (things(cypher), stored(workspace).ids.tolist()) == (["d1", "g1"], ["ann", "cy"])


def test_other_peoples_things_and_uses_are_left_alone(workspace, cypher):
    cypher("CREATE (:Account {network: 'site', id: 'ann'})-[:USED {count: 1}]->(:Thing {kind: 'device', value: 'd1'})")
    ingest(things={"site": save(LOGINS, "logins.csv")}, workspace=workspace)
    cypher("MATCH (a:Site {id: 'cy'}), (t:Thing&!LinkctlThing) CREATE (a)-[:USED {count: 1}]->(t)")
    cypher("MATCH (t:LinkctlThing {value: 'd2'}) CREATE (:Robot)-[:USED {count: 1}]->(t)")
    assert stored(workspace).uses == 7
    drop("site", workspace=workspace)
    left = cypher("MATCH (a)-[:USED]->(t) RETURN labels(a)[0] AS a, labels(t) AS labels, t.value AS value ORDER BY a")
    assert [tuple(row.values()) for row in left] == [
        ("Account", ["Thing"], "d1"),
        ("LinkctlRemoved", ["Thing"], "d1"),
        ("Robot", ["LinkctlRemoved"], None),
    ]
    assert things(cypher) == []


@pytest.mark.parametrize("stop_at", ["things/delete", "things/update", "things/create"])
def test_an_interrupted_load_is_finished_by_repeating_it(workspace, cypher, monkeypatch, stop_at):
    ingest(things={"site": save(LOGINS, "logins.csv")}, workspace=workspace)
    later = save("id,thing,kind\nann,d1,device\nbob,d1,device\nbob,d3,device\ndee,d3,device", "later.csv")
    write = Store.write

    def interrupted(store, cypher, /, **parameters):
        rows = write(store, cypher, **parameters)
        if cypher == statement(stop_at, network=SITE, any=Layouts([SITE])):
            raise KeyboardInterrupt
        return rows

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "write", interrupted)
        ingest(things={"site": later}, replace=True, allow_loss=True, workspace=workspace)
    ingest(things={"site": later}, replace=True, allow_loss=True, workspace=workspace)
    assert fingerprint(stored(workspace)) == fingerprint(read_files("site", None, things=later)[0])
    assert things(cypher) == ["d1", "d3"]
