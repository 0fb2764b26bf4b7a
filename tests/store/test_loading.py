import numpy as np
import pandas as pd
import pytest

from linkctl.model.errors import InputError
from linkctl.model.network import Network
from linkctl.store.difference import Changes
from linkctl.store.known import PAIR, add_seeds, read_known, remove_seeds
from linkctl.store.loading import plan_changes
from linkctl.store.networks import read_network
from linkctl.store.registry import check_name, check_names, list_networks
from tests.store.helpers import LEFT, RIGHT, SEEDS, contents, load, load_pair, network, rows, save


def stored(workspace, name):
    with workspace.store() as store:
        return contents(read_network(store, name))


def test_a_network_is_a_labelled_subgraph_and_a_second_load_changes_nothing(workspace, cypher):
    net = network("my-net", "1 2, 2 1, 2 3", {"1": {"name": "Ada"}, "9": {"name": ""}}, weight=[0.5, np.nan, 2])
    assert load(workspace, net) == Changes(accounts_added=4, edges_added=3)
    assert cypher("MATCH (a:Account:MyNet {id: '1'})-[e:FOLLOWS]->() RETURN a, properties(e) AS e") == [
        {"a": {"network": "my-net", "id": "1", "name": "Ada"}, "e": {"weight": 0.5}}
    ]
    assert load(workspace, net) == Changes()
    assert stored(workspace, "my-net") == contents(net)


def test_only_the_difference_is_written(workspace, cypher):
    profiles = {"a": {"name": "Ada", "city": "Oslo"}, "b": {"name": "Bo", "city": ""}}
    load(workspace, network("n", "a b, a b, b c, c d", profiles, weight=[1, 2, 3, 4], type=["x", "y", "", "x"]))
    cypher("MATCH (:N {id: 'a'})-[e {type: 'x'}]->() SET e.untouched = true")
    profiles = {"a": {"name": "Ada"}, "b": {"name": "Bo"}}
    new = network("n", "a b, b c, c e", profiles, weight=[1, np.nan, 5], type=["x", "", "x"])
    with workspace.store() as store:
        planned = plan_changes(store, new)
    assert load(workspace, new) == planned == Changes(1, 1, 1, edges_added=1, edges_removed=2, edges_changed=1)
    assert stored(workspace, "n") == contents(new)
    assert cypher("MATCH (a)-[{untouched: true}]->() RETURN a") == [{"a": {"network": "n", "id": "a", "name": "Ada"}}]


def test_any_network_can_replace_any_other(workspace, monkeypatch):
    monkeypatch.setattr("linkctl.store.networks.ACCOUNTS_PER_READ", 3)
    monkeypatch.setattr("linkctl.store.networks.BATCH_ROWS", 2)
    random = np.random.default_rng(1)
    ids = ["1", "01", "NA", "é", "Z", "a`b", "\\u0060", "'}) DELETE", "\U0001f600", "\uff5e", "x\0y", "x", "\n"]
    for _ in range(12):
        size = random.integers(0, 30)
        pick = lambda values, size=size: [values[i] for i in random.integers(len(values), size=size)]  # noqa: E731
        edges = pd.DataFrame({"source": pick(ids), "target": pick(ids)})
        edges = edges.assign(weight=pick([np.nan, 0, 1.5]), type=pick(["", "x", "`"]))
        edges = edges.drop(columns=[title for title in ("weight", "type") if random.random() < 0.4])
        titles = ["id", "network", "linkctl_community", "linkctl_column_id", "a`b", "", "\0", "name"]
        accounts = pd.DataFrame({title: pick(["", *ids], 4) for title in pick(titles, size % 5)}, index=ids[:4])
        net = Network.from_frames("n", edges, accounts, undirected=bool(random.integers(2)))
        load(workspace, net)
        assert stored(workspace, "n") == contents(net)


def test_replacing_keeps_the_accounts_that_seeds_and_decisions_name(workspace, cypher):
    load_pair(workspace)
    cypher("MATCH (a:Left {id: 'a4'}), (b:Right {id: 't'}) CREATE (b)-[:NOT_SAME_AS]->(a)")
    save(workspace, [("a6", "h", 0.9)])
    changes = load(workspace, network("left", "a2 a3, a3 a5", {"a5": {"name": "Eve"}}))
    assert (changes.kept, changes.accounts_removed) == (["a1", "a4"], 1)
    with workspace.store() as store:
        assert rows(read_known(store)[["id_a", "id_b", "origin"]]) == [
            *[(*seed, "seed") for seed in SEEDS],
            ("a4", "t", "rejected"),
        ]
        assert read_network(store, "left").profiles["name"].tolist() == ["", "", "", "", "Eve"]
    assert cypher("MATCH (n:LinkctlRemoved) RETURN n") == []


def test_a_seed_stands_once_and_displaces_inferred_links(workspace, cypher):
    load_pair(workspace)
    save(workspace, [("a4", "t", 0.9), ("a5", "c", 0.9), ("a6", "h", 0.9)])
    seeds = pd.DataFrame([("right", "c", "left", "a4"), ("left", "a1", "right", "q")], columns=PAIR)
    with workspace.store(write=True) as store:
        assert (add_seeds(store, seeds), add_seeds(store, seeds)) == (1, 0)
        assert cypher("MATCH (a)-[{origin: 'inferred'}]->() RETURN a.id") == [{"a.id": "a6"}]
        assert remove_seeds(store, seeds) == 2
        assert read_known(store)["id_a"].tolist() == ["a2", "a3"]


@pytest.mark.parametrize("name", ["account", "Identity", "linkctl-run", "Score", "origin", "a:b", "a,b", "--", "a\x1b"])
def test_names_that_clash_with_ours_are_refused(name):
    with pytest.raises(InputError, match="NAME=FILE"):
        check_name(name)


def test_names_that_clash_with_other_data_are_refused(workspace, cypher):
    load(workspace, network("right", RIGHT), network("a`) 2 ß", LEFT))
    cypher("CREATE (:Invoice)")
    with workspace.store() as store:
        assert list(list_networks(store)) == ["right", "a`) 2 ß"]
        check_names(store, ["right", "left", "left"])
        for names, cause in [(["invoice"], ":Invoice"), (["RIGHT"], "'right'"), (["a_b", "A-B"], "'a_b'")]:
            with pytest.raises(InputError, match=cause):
                check_names(store, names)


def test_the_longest_id_is_stored_and_a_longer_one_leaves_the_database_empty(workspace, cypher):
    with pytest.raises(InputError, match="1,500 characters"):
        load(workspace, network("n", "a " + "x" * 1501))
    assert cypher("MATCH (n) RETURN n") == []
    assert load(workspace, network("n", "a " + "\U0001f600" * 1500)).edges_added == 1
