import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from linkctl.pipeline.decision.closure import group, with_chains
from linkctl.pipeline.decision.identities import changes_between, founded_by, name_people
from linkctl.store.known import PAIR

ACCOUNTS = ["a1", "a2", "b1", "b2", "c1", "c2", "d1"]
NETWORK = np.array([account[0] for account in ACCOUNTS])


def people(*links):
    """Each link is (account, account, a probability or an origin). Returns the people with several accounts."""
    rows = [
        (ACCOUNTS.index(a), ACCOUNTS.index(b), *((how, np.nan) if isinstance(how, str) else ("inferred", how)))
        for a, b, how in links
    ]
    person = group(NETWORK, pd.DataFrame(rows, columns=["a", "b", "origin", "probability"]))
    return [text for text in pd.Series(ACCOUNTS).groupby(person).agg(" ".join) if " " in text]


def test_a_conflicting_chain_loses_its_weakest_inferred_link():
    assert people(("a1", "b1", 0.99), ("b1", "c1", 0.95), ("a2", "c1", 0.91)) == ["a1 b1 c1"]
    assert people(("a1", "b1", 0.99), ("b1", "c1", 0.91), ("a2", "c1", 0.95)) == ["a1 b1", "a2 c1"]
    assert people(("a1", "b1", 1.0), ("b1", "c1", "seed"), ("a2", "c1", "review")) == ["a2 b1 c1"]


def test_a_rejected_pair_is_never_one_person():
    assert people(("a1", "b1", 0.99), ("b1", "c1", 0.95), ("a1", "c1", "rejected")) == ["a1 b1"]


accounts = st.sampled_from(ACCOUNTS)
any_link = st.tuples(accounts, accounts, st.sampled_from([0.5, 0.9, 1.0, "seed", "rejected"]))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(any_link.filter(lambda link: link[0][0] < link[1][0]), max_size=12))
def test_any_links_in_any_order_give_the_same_lawful_people(links):
    found = people(*links)
    assert found == people(*reversed(links))
    for person in map(str.split, found):
        assert len({account[0] for account in person}) == len(person)
        assert not any(a in person and b in person for a, b, how in links if how == "rejected")


def test_known_pairs_chain():
    rows = [("a", "1", "b", "2", "seed"), ("b", "2", "c", "3", "review"), ("c", "3", "d", "4", "rejected")]
    chained = with_chains(pd.DataFrame(rows, columns=[*PAIR, "origin"], dtype="str"))
    assert set(chained.itertuples(index=False, name=None)) - set(rows) == {
        ("a", "1", "c", "3", "seed"),
        ("a", "1", "d", "4", "rejected"),
        ("b", "2", "d", "4", "rejected"),
    }


def test_an_id_stays_with_its_founder_and_the_older_one_survives_a_merge():
    a, b, c = (founded_by(name, "1") for name in "abc")
    since = {a: "2021", b: "2020"}
    merged = name_people("abc", "111", [0, 0, 0], [a, b, b], since)
    assert merged == [b, b, b]
    assert changes_between([a, b, b], merged) == [("merge", a, b)]
    split = name_people("abc", "111", [0, 0, 1], [b, b, b], since)
    assert split == [b, b, c]
    assert changes_between(merged, split) == [("split", b, c)]
    assert name_people("ac", "11", [0, 0], [b, b], since) == [b, b]


def test_duplicates_may_share_a_person_but_a_rejected_pair_may_not():
    rows = [(0, 1, "inferred", 0.99), (1, 2, "inferred", 0.98), (0, 3, "inferred", 0.95), (3, 4, "inferred", 0.97)]
    links = pd.DataFrame(rows, columns=["a", "b", "origin", "probability"])
    assert group(NETWORK, links, {"a", "b"}).tolist() == [0, 0, 0, 0, 0, 1, 2]
    assert group(NETWORK, links, {"a"}).tolist() == [0, 0, 0, 1, 1, 2, 3]
    links.loc[len(links)] = 1, 4, "rejected", np.nan
    assert group(NETWORK, links, {"a", "b"}).tolist() == [0, 0, 0, 1, 1, 2, 3]


def test_known_pairs_chain_inside_a_network():
    rows = [("a", "1", "b", "1", "seed"), ("a", "2", "b", "1", "seed"), ("a", "2", "a", "3", "rejected")]
    chained = with_chains(pd.DataFrame(rows, columns=[*PAIR, "origin"], dtype="str"))
    assert set(chained.itertuples(index=False, name=None)) - set(rows) == {
        ("a", "1", "a", "2", "seed"),
        ("a", "1", "a", "3", "rejected"),
        ("a", "3", "b", "1", "rejected"),
    }


def test_what_follows_from_a_person_with_a_thousand_accounts_grows_with_them():
    rows = [("a", f"{n:04}", "a", f"{n + 1:04}", "seed") for n in range(999)] + [("a", "0500", "a", "x", "rejected")]
    chained = with_chains(pd.DataFrame(rows, columns=[*PAIR, "origin"], dtype="str"))
    assert len(chained) < 12_000 and (chained["origin"] == "rejected").sum() == 1000
