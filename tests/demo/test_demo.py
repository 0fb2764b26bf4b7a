import pandas as pd
import pytest

from linkctl.api.ingest import ingest
from linkctl.api.link_frames import link_frames
from linkctl.loaders.invented_customers import invent_customers
from linkctl.model.network import Network
from linkctl.server.managed import ManagedServer
from linkctl.store.demo import is_free_for_demo, write_demo
from linkctl.store.known import add_seeds
from linkctl.store.registry import list_networks

EDGES = pd.DataFrame({"source": ["x", "y"], "target": ["y", "z"]})


def is_free(workspace):
    with workspace.store() as store:
        return is_free_for_demo(store)


@pytest.fixture
def after_demo(workspace):
    seeds = pd.DataFrame([["chirp", "x", "trailmix", "x"]], columns=["network_a", "id_a", "network_b", "id_b"])
    assert is_free(workspace)
    with workspace.store(write=True) as store:
        write_demo(store, [Network.from_frames(name, EDGES) for name in ("chirp", "trailmix")])
        add_seeds(store, seeds)
    assert is_free(workspace)
    return workspace


def test_the_invented_tables_repeat_for_one_random_seed():
    assert invent_customers(200).truth.equals(invent_customers(200).truth)
    assert not invent_customers(200).truth.equals(invent_customers(200, random_seed=1).truth)


def test_the_invented_customers_have_households_and_no_title_in_common():
    world = invent_customers(300)
    billing, members = world.accounts.values()
    assert billing.columns.intersection(members.columns).empty
    assert billing.duplicated(["last_name", "street"]).mean() > 0.1
    assert world.seeds.empty and 100 < len(world.truth) < len(members)
    assert billing.equals(invent_customers(300).accounts["chirp"])


@pytest.mark.slow
def test_the_demos_probabilities_hold_over_draws():
    wrong = predicted = 0
    for draw in range(10):
        world = invent_customers(random_seed=draw)
        links = link_frames(world.edges, accounts=world.accounts, undirected=True).links
        right = len(links.merge(world.truth))
        assert right > 0.93 * len(world.truth)
        wrong, predicted = wrong + len(links) - right, predicted + (1 - links["probability"]).sum()
    assert wrong <= 1.5 * predicted


def test_other_peoples_nodes_keep_the_demo_out(after_demo, cypher):
    cypher("CREATE (:Account {number: 7})")
    assert not is_free(after_demo)


def test_a_demo_network_that_the_user_added_to_is_the_users(after_demo):
    ingest({"chirp": EDGES.replace("z", "mine")}, workspace=after_demo)
    assert not is_free(after_demo)


def test_the_users_first_load_replaces_the_demo(after_demo):
    ingest({"mine": EDGES}, workspace=after_demo)
    with after_demo.store() as store:
        assert list(list_networks(store)) == ["mine"]
    assert not is_free(after_demo)


def test_the_demo_links_well_and_ignores_the_named_database(run_cli, managed_server, workspace, monkeypatch):
    monkeypatch.setenv("LINKCTL_HOME", str(managed_server.home))
    monkeypatch.setenv("NEO4J_URI", "not an address")
    result = run_cli("demo", "--json").json()
    assert result["home"] == str(managed_server.home)
    assert result["precision"] > 0.99
    assert result["recall"] > 0.93
    assert result["seeds"] == 0
    assert len(result["examples"]) == 6


@pytest.mark.slow
def test_the_demo_keeps_out_of_a_workspace_in_use(run_cli, tmp_path):
    EDGES.to_csv("mine.csv", index=False)
    run_cli("ingest", "mine.csv", "--json").json()
    shown = run_cli("demo").stdout
    assert f"LINKCTL_HOME={tmp_path / '.linkctl' / 'demo'}" in shown
    assert [network["name"] for network in run_cli("status", "--json").json()["networks"]] == ["mine"]
    assert len(run_cli("db", "stop", "--json").json()["stopped"]) == 2
    assert ManagedServer(tmp_path / ".linkctl" / "demo").running() is None
