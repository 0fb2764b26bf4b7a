"""Networks in the user's own graph: linkctl adds relationships there, and changes nothing else."""

import dataclasses
import json
import shlex

import pandas as pd
import pytest

import linkctl
from linkctl.api.tasks import read_task
from linkctl.cypher.browser import queries
from linkctl.cypher.browser.terms import Terms
from linkctl.loaders.networks import read_network as read_files
from linkctl.model.errors import InputError
from linkctl.model.matching import Matches
from linkctl.store.networks import read_network
from linkctl.store.registry import all_layouts
from linkctl.store.results import write_result
from tests.store.helpers import save
from tests.world import create_nodes, write_files

THEIRS = [
    "MATCH (n) WHERE none(label IN labels(n) WHERE label STARTS WITH 'Linkctl') "
    "RETURN elementId(n) AS key, labels(n), properties(n) ORDER BY key",
    "MATCH (a)-[r]->(b) WHERE r.linkctl IS NULL RETURN elementId(r) AS key, elementId(a), elementId(b), properties(r) "
    "ORDER BY key",
]
LINKS = """
MATCH (c:Customer)-[link:SAME_AS {origin: 'inferred'}]->(m:Member) WHERE link.linkctl IS NOT NULL
RETURN c.customerId AS crm, m.no AS shop, link.probability AS probability ORDER BY crm
"""
SMALL = """
UNWIND range(1, 6) AS n CREATE (:Customer {customerId: n, name: 'c' + n}), (:Member {no: n, name: 'm' + n})
"""


def attach_both(workspace, **options):
    linkctl.attach("crm", label="Customer", id="customerId", workspace=workspace, **options)
    linkctl.attach("shop", label="Member", id="no", workspace=workspace, **options)


def links(cypher):
    return [(row["crm"], row["shop"]) for row in cypher(LINKS)]


@pytest.mark.slow
def test_dblp_names_as_plain_nodes_gives_the_links_of_its_files(workspace, cypher, shared):
    folder = shared / "data" / "dblp-names"
    edges = {name: pd.read_csv(folder / f"{side}.csv") for name, side in (("crm", "a"), ("shop", "b"))}
    accounts = {name: pd.read_csv(folder / f"{side}_accounts.csv") for name, side in (("crm", "a"), ("shop", "b"))}
    seeds = pd.read_csv(folder / "seeds.csv").set_axis(["crm", "shop"], axis=1)
    create_nodes(cypher, "Customer", "customerId", edges["crm"], accounts["crm"].set_index("id"))
    create_nodes(cypher, "Member", "no", edges["shop"], accounts["shop"].set_index("id"))
    before = list(map(cypher, THEIRS))
    attach_both(workspace, edges="KNOWS")
    linkctl.link(seeds=seeds.map(lambda each: int(each[1:])), workspace=workspace)
    in_place = cypher(LINKS)

    (one, other), gone = links(cypher)[0], links(cypher)[1][0]
    linkctl.reject(f"crm:{one}", f"shop:{other}", workspace=workspace)
    assert linkctl.erase(f"crm:{gone}", relink=False, workspace=workspace).remaining == [f"crm:{gone}"]
    assert {one, gone}.isdisjoint(crm for crm, _ in links(cypher))
    for name in edges:
        linkctl.drop(name, workspace=workspace)
    assert list(map(cypher, THEIRS)) == before
    assert cypher("MATCH ()-[r]->() WHERE r.linkctl IS NOT NULL RETURN r") == []
    assert cypher("MATCH (n:!Customer&!Member) RETURN labels(n) AS labels") == [{"labels": ["LinkctlErased"]}]

    loaded = linkctl.link(edges, seeds, accounts=accounts, workspace=workspace).links.query("origin == 'inferred'")
    expected = {(int(a[1:]), int(b[1:])): p for a, b, p in loaded[["crm", "shop", "probability"]].to_numpy()}
    assert len(expected) > 1000
    assert {(row["crm"], row["shop"]): row["probability"] for row in in_place} == expected


TOUR = """
attach crm --label Customer --id customerId --edges KNOWS --things USED
link twitter.csv --seeds known.csv --rounds 2 --out links.csv
status
uiutdc --paper --rounds 2
link --rounds 2
evaluate --methods uiutdc --repeats 1 --rounds 2
find --network crm --neighbour 3 --neighbour 4
explain crm:3
explain crm:3 twitter:t3 --json
confirm crm:3 twitter:t4
confirm crm:3 twitter:t4 --undo
reject crm:3 twitter:t3
decisions
browse crm:3 --no-open
browse --bloom bloom.json
export links links.csv
export candidates candidates.csv
export people people.csv
erase crm:6 twitter:t7 --yes
drop crm --yes
"""


@pytest.mark.slow
def test_every_command_works_beside_a_loaded_network_and_leaves_the_graph_alone(cli, cypher, workspace):
    write_files()
    create_nodes(cypher, "Customer", "customerId", pd.read_csv("youtube.csv"))
    known = pd.read_csv("everyone.csv")
    known.assign(crm=known["youtube"].str[1:])[["crm", "twitter"]].to_csv("known.csv", index=False)
    linkctl.ingest(["twitter.csv"], workspace=workspace)
    cypher("""
        MATCH (c:Customer {customerId: 3}), (d:Customer {customerId: 4}), (t:Twitter {id: 't3'})
        SET c.name = 'Three', c.passwordHash = 'hunter2'
        CREATE (c)-[:USED]->(:Device {id: 'd1'})<-[:USED]-(d), (c)-[:NOT_SAME_AS]->(t),
               (d)-[:SAME_AS {origin: 'seed'}]->(t),
               (c)-[:CANDIDATE {method: 'uiutdc', score: 1.0}]->(t), (c)-[:SAME_AS {origin: 'inferred'}]->(d)""")
    theirs = [
        "MATCH (n:Customer|Device) RETURN elementId(n) AS key, labels(n), properties(n) ORDER BY key",
        "MATCH (:Customer)-[r]-() WHERE r.linkctl IS NULL RETURN elementId(r) AS key, properties(r) ORDER BY key",
    ]
    before = list(map(cypher, theirs))
    for line in TOUR.strip().splitlines():
        if line.startswith("reject"):
            assert cypher("MATCH (:Customer {customerId: 3})-[r:SAME_AS]->({id: 't3'}) RETURN r.origin AS origin") == [
                {"origin": "inferred"}
            ]
            with workspace.store() as store:
                shipped = queries(Terms(all_layouts(store).attached))
            values = {"id": "crm:3", "other": "crm:4", "thing": "device:d1"}
            empty = {name for name, query in shipped.items() if not cypher(query.cypher, **values)}
            assert empty <= {"communities", "disagreements", "duplicates", "missing-friends"}
        outcome = cli(*shlex.split(line))
        assert outcome.exit_code == 0, (line, outcome.stderr)
        assert list(map(cypher, theirs)) == before, line
        assert "hunter2" not in outcome.stdout
        if line.startswith("erase"):
            assert "yours to delete" in outcome.stdout
            assert cypher("MATCH (:Customer {customerId: 6})-[r]-() WHERE r.linkctl IS NOT NULL RETURN r") == []
            assert cli("explain", "crm:6").exit_code == 2
            (friend,) = cypher("MATCH (:Customer {customerId: 6})-[:KNOWS]-(c) RETURN c.customerId AS id LIMIT 1")
            why = cli("explain", f"crm:{friend['id']}", "twitter:ada", "--limit", "100", "--json").json()
            assert '"network": "crm", "id": "6"' not in json.dumps(why)
    assert "hunter2" not in pd.read_csv("people.csv").to_csv()
    assert cypher("MATCH ()-[r]->() WHERE r.linkctl IS NOT NULL RETURN r") == []


def test_the_next_run_sees_what_the_application_changed(cli, workspace, cypher):
    cypher(SMALL)
    attach_both(workspace)
    pairs = [(str(n), str(n), 0.95) for n in range(1, 7)]
    save(workspace, pairs)
    linkctl.confirm("crm:3", "shop:3", workspace=workspace)
    linkctl.export("accounts", workspace=workspace)
    cypher("MATCH (c:Customer {customerId: 1}), (m:Member {no: 1}) DETACH DELETE c, m")
    cypher("MATCH (c:Customer) WHERE c.customerId IN [2, 3] SET c:Former REMOVE c:Customer")
    cypher("MATCH (c:Customer {customerId: 4}) REMOVE c.customerId")
    cypher("MATCH (c:Customer {customerId: 6}) SET c.name = 'Six', c.city = 'Oslo'")
    cypher(
        "CREATE (:Customer {customerId: '5'}), (:Customer {customerId: 7.0}), (:Customer:Member {customerId: 8, no: 8})"
    )
    outcome = cli("link")
    for message in (
        "2 :Customer nodes share their customerId with another, such as '5'",
        "1 of the :Customer nodes have no customerId",
        "1 of the :Member nodes also have the label :Customer",
        "CREATE INDEX FOR (n:Customer) ON (n.customerId)",
    ):
        assert outcome.stderr.count(message) == 1, outcome.stderr
    with workspace.store() as store:
        crm = read_network(store, "crm")
    assert crm.profiles.set_axis(crm.ids).to_dict("index") == {
        "6": {"city": "Oslo", "name": "Six"},
        "7": {"city": "", "name": ""},
    }
    touching = "MATCH (c)-[r]-() WHERE c.name IN ['c2', 'c3', 'c4', 'c5'] RETURN c.name AS name, r.origin AS origin"
    assert cypher(touching) == [{"name": "c3", "origin": "review"}]
    assert cypher("MATCH (i:LinkctlIdentity) WHERE NOT (i)--() RETURN i") == []
    with pytest.raises(InputError, match="2 nodes of crm have the id '5'"):
        linkctl.confirm("crm:5", "shop:5", workspace=workspace)


def test_a_node_that_goes_during_a_run_hands_its_link_to_nobody(workspace, cypher):
    cypher(SMALL)
    attach_both(workspace)
    run = dataclasses.replace(save(workspace, []), id="next")
    with workspace.store(write=True) as store:
        task = read_task(store)
        cypher("MATCH (c:Customer {customerId: 1}) DETACH DELETE c")
        cypher("MATCH (c:Customer {customerId: 2}) SET c = {customerId: 9}")  # as if its element id were given away
        pairs = pd.DataFrame({"a": [0, 1, 2], "b": [0, 1, 2]})
        write_result(store, run, Matches(pairs.assign(score=0.9), pairs.assign(probability=0.9)), ids=task.ids)
    assert links(cypher) == [(3, 3)]
    assert linkctl.export("links", workspace=workspace)[["crm", "shop"]].to_numpy().tolist() == [[3, 3]]
    assert 9 in set(linkctl.export("accounts", workspace=workspace)["id"])


@pytest.mark.parametrize("odd", ["a` b\\u0060) DETACH DELETE n // '\\\\ $id <any.id(n)>\né&#"])
def test_names_stay_text(cli, workspace, cypher, odd):
    label, key, kind, column = (odd + each for each in "LIRP")
    cypher(
        """CREATE (a:$($label)), (b:$($label)), (a)-[:$($kind)]->(b), (a)-[:$($use)]->(t:$($thing)), (b)-[:$($use)]->(t)
           SET a[$key] = 'x', b[$key] = 2, a[$column] = 'v', t[$key] = 'one'""",
        **{"label": label, "key": key, "kind": kind, "column": column, "use": odd, "thing": odd},
    )
    before, name = list(map(cypher, THEIRS)), "o'd\\u0027"
    suggested = cli("attach").stdout
    info = linkctl.attach(name, label=label, id=key, edges=kind, things=odd, workspace=workspace).network
    assert (info.accounts, info.edges, info.uses, info.columns) == (2, 1, 2, [column])
    assert "--edges" in suggested
    linkctl.confirm(f"{name}:x", f"{name}:2", workspace=workspace)
    why = linkctl.explain(f"{name}:x", f"{name}:2", workspace=workspace)
    assert (why.link.origin, why.things.rarest[0].value) == ("review", "one")
    assert cypher(linkctl.browse(f"{name}:x", "things", workspace=workspace).query)
    linkctl.drop(name, workspace=workspace)
    assert list(map(cypher, THEIRS)) == before


def test_properties_and_things_of_any_type_read_like_a_table(workspace, cypher):
    cypher("""
        CREATE (a:Account {id: 1, born: date('1990-04-03'), age: 36.0, height: 1.75, vip: true, tags: ['a', 'b'],
                           home: point({latitude: 59.9, longitude: 10.7}),
                           seen: datetime('2024-03-05T10:30[Europe/Oslo]'),
                           nan: 0.0 / 0.0, embedding: [n IN range(1, 64) | 0.5], api_key: 'k'}), (b:Account {id: 2}),
               (d:Device {deviceId: 'd1', model: 'x'}), (:Device {deviceId: 'd2', model: 'x'})-[:OWNED_BY]->(b),
               (a)-[:USED {at: datetime('2024-03-05T10:30Z')}]->(d), (a)-[:USED {at: 1709721000000}]->(d),
               (b)-[:USED]->(:Venue {name: 'Pier', location: point({latitude: 1.5, longitude: 2.5})}),
               (a)-[:KNOWS {weight: 2}]->(b), (b)-[:PAID]->(a)""")
    things = pd.DataFrame({"id": ["x"], "device": ["d1"]})
    linkctl.ingest(things={"site": things}, workspace=workspace)
    attached = linkctl.attach(
        "crm", label="Account", id="id", edges=["KNOWS", "PAID"], things=["USED", "OWNED_BY"], workspace=workspace
    )
    assert attached.unused == ["api_key", "embedding"]
    with workspace.store() as store:
        crm = read_network(store, "crm")
    assert crm.profiles.iloc[0].to_dict() == {
        **{"age": "36", "born": "1990-04-03", "height": "1.75", "home": "59.9, 10.7", "nan": ""},
        **{"seen": "2024-03-05T10:30:00+01:00", "tags": "a; b", "vip": "true"},
    }
    assert (list(crm.type), crm.weight[0]) == (["KNOWS", "PAID"], 2)
    table = pd.DataFrame(
        [
            ("1", "device", "d1", "2024-03-05 10:30", None, None),
            ("1", "device", "d1", "2024-03-06 10:30", None, None),
            ("2", "device", "d2", None, None, None),
            ("2", "venue", "Pier", None, 1.5, 2.5),
        ],
        columns=["id", "kind", "thing", "time", "lat", "lon"],
    )
    pd.testing.assert_frame_equal(crm.things, read_files("n", None, things=table)[0].things)
    (device,) = linkctl.explain("crm:1", "site:x", workspace=workspace).things.rarest
    assert (device.value, device.others, str(device.a)) == ("d1", 0, "2 times, 2024-03-05 to 2024-03-06")
    picked = linkctl.attach("crm", label="Account", id="id", properties="born", workspace=workspace)
    assert (picked.network.columns, picked.network.edges) == (["born"], 0)


def test_it_suggests_commands_that_work_and_refuses_mistakes(cli, cypher, workspace):
    cypher(SMALL)
    cypher("""
        MATCH (a:Customer {customerId: 1}), (b:Customer {customerId: 2}) SET a.tier = 1, b.tier = 1
        CREATE (a)-[:KNOWS]->(b), (a)-[:USED]->(:Device {id: 1})<-[:USED]-(b), (a)-[:PLACED]->(:Order {id: 1})""")
    commands = [line for line in cli("attach").stdout.splitlines() if not line.startswith("#")]
    assert commands == [
        "linkctl attach customer --label Customer --id customerId --edges KNOWS --things USED",
        "linkctl attach member --label Member --id no",
    ]
    assert cli(*shlex.split(commands[0])[1:]).exit_code == 0
    for line, message in {
        "attach shop --label member --id no": "Did you mean 'Member'?",
        "attach shop --label Member --id key": "No :Member has the property 'key'. There are: name, no.",
        "attach shop --label Member --id no --edges knows": "Did you mean 'KNOWS'?",
        "attach shop --label Member --id no --edges SAME_AS": "cannot be evidence",
        "attach shop --label Customer --id name": "are the network customer already",
        "attach customer --label Customer --id name": "linkctl drop customer",
        "attach shop --label Member": "Give a name, a label and an id",
    }.items():
        outcome = cli(*shlex.split(line))
        assert (outcome.exit_code, message in outcome.stderr) == (2, True), outcome.stderr
    cypher("CREATE (:Member {no: 1})")
    assert "share their no with another, such as '1'" in cli(*shlex.split(commands[1])[1:]).stderr
    assert [each["name"] for each in cli("status", "--json").json()["networks"]] == ["customer"]
    with pytest.raises(InputError, match="never changes"):
        linkctl.ingest(accounts={"customer": pd.DataFrame({"id": [1], "name": ["Ann"]})}, workspace=workspace)
