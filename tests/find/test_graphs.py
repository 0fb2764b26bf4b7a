import networkx as nx
import numpy as np
import pandas as pd
import pytest

from linkctl.model.errors import InputError
from tests.find.asking import Heard, ask, finder_of, sure

PEOPLE, HELD, ABSENT = 500, range(40), range(20)


def ends(graph, letter, without):
    edges = nx.to_pandas_edgelist(graph)
    edges = edges[np.random.default_rng(ord(letter)).random(len(edges)) < 0.85]
    is_kept = ~edges.isin(without).any(axis=1)
    return tuple(part.map(lambda n: f"{letter}{n}") for part in (edges[is_kept], edges[~is_kept]))


def uses(letter):
    """Each person has six devices, and uses some of them in each network."""
    devices = np.random.default_rng(0).integers(2000, size=(PEOPLE, 6))
    person, which = np.nonzero(np.random.default_rng(ord(letter)).random(devices.shape) < 0.8)
    return pd.DataFrame({"id": [f"{letter}{n}" for n in person], "device": [f"d{n}" for n in devices[person, which]]})


def known(*letters):
    return pd.DataFrame({letter: [f"{letter}{n}" for n in range(len(HELD), PEOPLE)] for letter in letters})


@pytest.fixture(scope="module")
def graphs():
    """The first people are held out of b, and the first half of those are not in a either."""
    graph = nx.gnm_random_graph(PEOPLE, 6 * PEOPLE, seed=0)
    (a, _), (b, held) = ends(graph, "a", ABSENT), ends(graph, "b", HELD)
    return finder_of(edges={"a": a, "b": b}, seeds=known("a", "b")), held, a


def check(found, letter="a"):
    links = found[(found["probability"] >= 0.9) & found["account"].str.startswith(letter)]
    assert (links["account"] == f"{letter}:{letter}" + links["record"].str[1:]).all()
    assert len(links) >= 17


def test_held_out_accounts_are_found_by_their_edges_and_absent_people_are_not(graphs):
    finder, held, _ = graphs
    check(ask(finder, edges=held, network="b"))
    check(ask(finder, edges=held.map(lambda end: end if int(end[1:]) in HELD else f"b:{end}")))


def test_one_record_by_its_neighbours_in_either_network(graphs):
    finder, _, a = graphs
    around, heard = [*nx.from_pandas_edgelist(a)["a100"]], Heard()
    found = ask(finder, neighbours=[*(f"a:{each}" for each in around), "a:gone"], progress=heard)
    assert sure(found) == {"a:a100", "b:b100"}
    assert any(
        "matched neighbours" in words and weight > 2 for each in found["reasons"] for words, weight in each.items()
    )
    assert heard.warnings == ["Left out the neighbours that are not loaded: 'a:gone'"]
    with pytest.raises(InputError, match="add --network, or write them as a:"):
        ask(finder, neighbours=around)


def test_with_no_links_to_learn_from_neighbours_only_rank(graphs):
    a, heard = graphs[2], Heard()
    found = ask(finder_of(edges={"a": a}), neighbours=[*nx.from_pandas_edgelist(a)["a100"]], progress=heard)
    assert found["account"][0] == "a:a100" and found["probability"].isna().all()
    assert "only rank" in heard.warnings[0]


def test_things_across_networks_and_inside_one():
    a, b = uses("a"), uses("b")
    a, is_held = a[~a["id"].str[1:].astype(int).isin(ABSENT)], b["id"].str[1:].astype(int).isin(HELD)
    seeds = known("a", "b")
    finder = finder_of(
        things={"a": a, "b": b[~is_held]}, seeds=seeds[seeds["a"].isin(a["id"]) & seeds["b"].isin(b["id"])]
    )
    check(ask(finder, things=b[is_held], network="b"))
    devices = b.loc[b["id"] == "b30", "device"].tolist()
    for each in (finder, finder_of(things={"a": a})):
        found = ask(each, things={"Devices": [*devices, "new"]})
        assert found["account"][0] == "a:a30" and found["probability"][0] > 0.5
        assert found["reasons"][0]["shared devices"] > 2
    assert "a:a30" in {*ask(finder_of(things={"a": a}), device=devices[0])["account"]}
    with pytest.raises(InputError, match=r"kind 'card'\. The loaded kinds are 'device'"):
        ask(finder, things={"card": "1"})


def test_neighbours_tell_namesakes_apart_among_three_networks():
    graph = nx.gnm_random_graph(PEOPLE, 6 * PEOPLE, seed=0)
    edges = {letter: ends(graph, letter, [])[0] for letter in "abc"}
    names = [f"{first} {last}" for first in FIRST for last in LAST] * 5
    accounts = {each: pd.DataFrame({"id": [f"{each}{n}" for n in range(PEOPLE)], "name": names}) for each in edges}
    finder = finder_of(accounts, edges, seeds=known(*edges))
    assert not sure(ask(finder, name=names[100]))
    found = ask(finder, name=names[100], neighbours=[f"c:c{n}" for n in graph[100]])
    assert sure(found) == {"a:a100", "b:b100", "c:c100"}


FIRST = ["Anna", "Peter", "Maria", "John", "Susan", "David", "Laura", "Thomas", "Emma", "Robert"]
LAST = ["Smith", "Jones", "Miller", "Brown", "Garcia", "Wilson", "Taylor", "Moore", "Clark", "Young"]
