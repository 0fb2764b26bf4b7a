from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from linkctl.model.options import ProfileOptions
from linkctl.pipeline.evidence.profiles.column import Column, Kind
from linkctl.pipeline.evidence.profiles.pairing import pair_columns
from linkctl.pipeline.records.grouping import group
from linkctl.pipeline.records.model import fit_records
from tests.records.tables import NONE, fitted, network, population, precision_and_recall, written

NAME = ["first_name", "last_name"]


@pytest.fixture(scope="module")
def people():
    return population(900)


@pytest.fixture(scope="module")
def tables(people):
    """Row 300 + k of the first is row k of the second, which is account 600 + k."""
    return written(people[:600], 1), written(people[300:], 2)


def probability(model, i, j):
    return model.pairs.set_index(["i", "j"])["probability"].get((i, j), 0.0)


def test_two_tables_link_with_no_labels_and_relatives_stay_apart(tables):
    model, person = fitted(*tables)
    precision, recall = precision_and_recall(model.people(0.9, [True, True]), person)
    assert precision > 0.99 and recall > 0.97 and model.shortfall is None
    assert (model.pairs["i"] < model.pairs["j"]).all()
    assert (model.pairs["probability"] < 0.001).sum() > len(person)  # runners-up
    pd.testing.assert_frame_equal(model.pairs, fitted(*tables)[0].pairs)


def test_three_tables_link(people, tables):
    model, person = fitted(*tables, written(people[150:750], 3))
    assert min(precision_and_recall(model.people(0.9, [False] * 3), person)) > 0.97


def test_a_person_with_duplicates_is_still_linked_to_the_other_table(people, tables):
    model, person = fitted(pd.concat([tables[0], written(people[300:400], 3)]), tables[1])
    assert min(precision_and_recall(model.people(0.9, [True, True]), person)) > 0.97
    found = model.people(0.9, [False, False])
    assert len(set(found[:700])) == 700
    assert np.isin(found[700:800], found[:700]).mean() > 0.95


def test_households_that_share_no_person_give_no_links_even_with_row_numbers(people):
    networks = [network("a", written(people[::2], 1)), network("b", written(people[1::2], 2))]
    rows = Column("row", Kind.KEY, {}, pd.Series(np.tile(np.arange(1000, 1450), 2)).astype("str"))
    model = fit_records(networks, [*pair_columns(networks, ProfileOptions()).columns, rows], NONE, NONE)
    assert len(set(model.people(0.9, [True, True]))) == 900
    assert "share no people" in model.shortfall


def test_a_poor_table_is_named_as_the_cause(tables):
    model, _ = fitted(*(table.assign(sex=np.resize(["f", "m"], 600))[["sex"]] for table in tables))
    assert "(sex) is too little" in model.shortfall
    assert "no columns" in fit_records([network("a", tables[0][[]])], [], NONE, NONE).shortfall


def test_namesakes_compete_for_their_partners(tables):
    twins = pd.DataFrame([["Quirin", "Zwetschke"]] * 2, columns=NAME, index=[-1, -2])
    model, _ = fitted(*(pd.concat([twins, table[NAME]]) for table in tables))
    assert max(probability(model, i, j) for i in (0, 1) for j in (602, 603)) < 0.9


def test_seeds_stay_together_and_rejected_pairs_apart(tables):
    seeds = np.column_stack([np.arange(300, 400), np.arange(600, 700)])
    seeds[:4, 1] = seeds[:4, 1][::-1]  # a few are wrong
    rejected = np.array([[750, 450], [451, 751]])
    model, person = fitted(*tables, seeds=seeds, rejected=rejected)
    found = model.people(0.9, [False, False])
    assert (found[seeds[:, 0]] == found[seeds[:, 1]]).all()
    assert (found[rejected[:, 0]] != found[rejected[:, 1]]).all()
    assert min(precision_and_recall(found, person)) > 0.96


@pytest.mark.parametrize(
    "change",
    [
        {"first_name": "Bill"},
        {"first_name": "W."},
        {"first_name": "Thornquist", "last_name": "William"},
        {"last_name": "Thornqusit"},
        {"birth_date": "1970-11-03"},
    ],
)
def test_a_value_as_people_write_it_counts_for_a_link(tables, change):
    row = {"first_name": "William", "last_name": "Thornquist", "birth_date": "1970-03-11", "street": "", "phone": ""}
    other = {"first_name": "Oskar", "last_name": "Vogelsang", "birth_date": "1951-07-20"}
    added = [row], [row | change, row | {title: other[title] for title in change}]
    model, _ = fitted(*(pd.concat([pd.DataFrame(rows), table]) for rows, table in zip(added, tables, strict=True)))
    alike, unlike = sum(model.weights(np.array([0, 0]), np.array([601, 602])).values())
    assert alike > unlike + 1


def test_a_name_in_its_own_script_counts_above_its_transliteration():
    people = population(400, "zh_CN")
    names = pd.DataFrame({"full_name": people["last_name"] + people["first_name"], "birth_date": people["birth_date"]})
    rows = [pd.DataFrame({"full_name": added, "birth_date": ""}) for added in (["王伟"], ["王伟", "汪伟", "李娜"])]
    model, _ = fitted(*(pd.concat([added, names]) for added in rows))
    same, sounds_same, other = sum(model.weights(np.zeros(3, int), np.arange(401, 404)).values())
    assert same > sounds_same > other


def test_vectors_alone_propose_and_link():
    rng = np.random.default_rng(0)
    vectors = np.tile(rng.normal(size=(300, 32)), (2, 1)) + rng.normal(scale=0.3, size=(600, 32))
    column = Column("face", Kind.VECTOR, {}, pd.Series([""] * 600), vectors)
    model = fit_records([network(name, pd.DataFrame(index=range(300))) for name in "ab"], [column], NONE, NONE)
    assert min(precision_and_recall(model.people(0.9, [False, False]), np.arange(600) % 300)) > 0.97


def test_rare_things_link_and_a_thing_that_everyone_has_does_not():
    rng, person = np.random.default_rng(0), np.r_[0:500, 0:80]
    owned = {"device": person, "address": person, "gateway": np.zeros(580, int), "group": rng.integers(30, size=580)}
    uses = [pd.DataFrame({"account": range(580), "kind": k, "thing": thing.astype(str)}) for k, thing in owned.items()]
    model = fit_records([replace(network("a", pd.DataFrame(index=range(580))), things=pd.concat(uses))], [], NONE, NONE)
    assert min(precision_and_recall(model.people(0.9, [True]), person)) > 0.97
    weights = model.weights(np.array([0]), np.array([500]))
    assert weights["device"][0] > 4 and abs(weights["gateway"][0]) < 0.2


def test_the_same_friends_do_not_make_one_person(people):
    """In each four accounts, two are friends of each other and of the other two."""
    edges = [(4 * k + i, 4 * k + j) for k in range(150) for i in (0, 1) for j in range(i + 1, 4)]
    networks = [network("a", people[:600][NAME].sample(frac=1, random_state=0), edges)]
    model = fit_records(networks, pair_columns(networks, ProfileOptions()).columns, NONE, NONE)
    assert len(set(model.people(0.9, [True]))) == 600


def test_a_stray_record_joins_no_two_people():
    rows = [(0, 1, 1.0), (3, 4, 1.0), (0, 2, 0.99), (1, 2, 0.99), (2, 3, 0.95), (2, 4, 0.95), (1, 3, 0.01)]
    pairs = pd.DataFrame(rows, columns=["i", "j", "probability"])
    assert group(pairs, 0.9, np.zeros(5, int), [True], NONE, NONE).tolist() == [0, 0, 0, 1, 1]


def test_a_rejection_breaks_a_chain_of_seeds():
    found = group(None, 0.9, np.zeros(3, int), [True], np.array([[0, 1], [1, 2]]), np.array([[2, 0]]))
    assert found.tolist() == [0, 0, 1]


def test_the_holders_of_one_common_thing_are_not_one_person():
    devices = np.random.default_rng(0).integers(2000, size=(480, 5))
    things = pd.DataFrame({"account": np.arange(480).repeat(5), "kind": "device", "thing": devices.ravel().astype(str)})
    strangers = replace(network("a", pd.DataFrame(index=range(480))), things=things)
    assert (fit_records([strangers], [], NONE, NONE).pairs["probability"] < 0.9).all()
