"""Several accounts of one person in one network, from the files to the exports."""

import numpy as np
import pandas as pd
import pytest

from linkctl import InputError, UiutdcOptions, erase, export, ingest, link, link_frames, status
from linkctl.loaders.seeds import as_links, read_seeds
from tests.records.tables import population, written

PEOPLE = population(240)


def table(prefix, *parts):
    """The id tells the person, and which of their records it is."""
    records = [written(PEOPLE.iloc[rows], seed, errors=0.02, blanks=0.02) for seed, rows in parts]
    ids = [f"{prefix}{person:03}-{copy}" for copy, each in enumerate(records) for person in each.index]
    return pd.concat(records).set_axis(ids).rename_axis("id").reset_index()


CRM = table("c", (1, slice(0, 200)), (2, slice(0, 60)), (3, slice(0, 20)))
SHOP = table("s", (4, slice(30, 240)))


def share_right(accounts):
    """Of the true people, those whose identity has exactly their accounts."""
    found = set(accounts.groupby("identity")["id"].agg(frozenset))
    return accounts.groupby(accounts["id"].str[1:4])["id"].agg(frozenset).isin(found).mean()


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CRM.to_csv("crm.csv", index=False)
    SHOP.to_csv("shop.csv", index=False)
    return ["--accounts", "crm=crm.csv", "--accounts", "shop=shop.csv"]


def test_one_table_alone_is_searched_for_duplicates():
    seeds = pd.DataFrame({"one": ["c001-1", "c150-0"], "other": ["c001-0", "c151-0"]})
    linked = link_frames(accounts={"crm": CRM}, seeds=seeds)
    assert list(linked.links) == ["crm", "crm_duplicate", "probability", "origin"]
    assert (linked.links["crm"] < linked.links["crm_duplicate"]).all()
    assert list(linked.accounts) == ["network", "id", "identity"] and share_right(linked.accounts) > 0.95
    identity = linked.accounts.set_index("id")["identity"]
    assert identity["c150-0"] == identity["c151-0"]
    assert len(linked.links) == len(CRM) - identity.nunique()
    assert sorted(linked.identities["crm"]) == sorted(CRM["id"])


def test_seeds_may_give_a_person_several_accounts_only_where_duplicates_are_allowed():
    seeds = pd.DataFrame({"crm": ["c040-0", "c040-1"], "shop": "s040-0"})
    with pytest.raises(InputError, match="add --duplicates crm"):
        link_frames(accounts={"crm": CRM, "shop": SHOP}, seeds=seeds)
    with pytest.raises(InputError, match="Add --duplicates crm"):
        link_frames(accounts={"crm": CRM, "shop": SHOP}, seeds=seeds.assign(crm_duplicate="c041-0"))
    options = UiutdcOptions(None, duplicates=("Crm",))
    seeds.loc[2] = "c190-0", "s040-0"  # unlike the others, so only the seed can join it
    linked = link_frames(accounts={"crm": CRM, "shop": SHOP}, seeds=seeds, options=options)
    assert linked.accounts.set_index("id")["identity"][["c040-0", "c040-1", "c190-0", "s040-0"]].nunique() == 1
    assert "c190-0" in set(linked.links.query("origin == 'seed' and crm == 'c040-0'")["crm_duplicate"])


@pytest.mark.parametrize("titles", [("crm", "shop"), ("left", "right")])
def test_seeds_for_a_network_that_is_not_loaded_are_not_taken_for_duplicates(titles):
    seeds, ids = pd.DataFrame([["1", "2"], ["3", "4"]], columns=titles), {"crm": pd.Index(list("1234"))}
    with pytest.raises(InputError, match="only crm is loaded"):
        read_seeds(seeds, ids)
    assert len(as_links(read_seeds(seeds.set_axis(["crm", "crm_duplicate"], axis=1), ids)[0])) == 2


def test_three_networks_of_which_one_has_duplicates():
    accounts = {"crm": CRM, "shop": SHOP, "web": table("w", (5, slice(0, 100)))}
    linked = link_frames(accounts=accounts, options=UiutdcOptions(None, duplicates=("crm",)))
    assert list(linked.links)[:4] == ["crm", "crm_duplicate", "shop", "web"] and share_right(linked.accounts) > 0.95


def test_duplicates_are_stored_and_go_with_their_option(cli, files, workspace, cypher):
    first = cli("link", *files, "--duplicates", "CRM")
    assert "Searched crm for duplicates" in first.stdout and "known pair" not in first.stdout, first.stderr
    in_memory = link_frames(accounts={"crm": CRM, "shop": SHOP}, options=UiutdcOptions(None, duplicates=("crm",)))
    assert share_right(in_memory.accounts) > 0.95
    for what in ("accounts", "identities", "links", "candidates"):
        pd.testing.assert_frame_equal(export(what, workspace=workspace), getattr(in_memory, what))
    pd.testing.assert_frame_equal(export("people", details=True, workspace=workspace), in_memory.people(details=True))
    assert list(export("links", pair=("CRM", "crm"), workspace=workspace))[:2] == ["crm", "crm_duplicate"]
    assert list(export("links", pair=("shop", "crm"), workspace=workspace)) == ["shop", "crm", "probability", "origin"]
    written_out = cli("export", "identities", "identities.csv")
    assert f"Wrote {status(workspace=workspace).people} people" in written_out.stdout
    assert "take several rows" in written_out.stderr
    assert "0 links came, 0 went and 0 changed" in cli("link", "--duplicates", "crm").stdout

    inside = "MATCH (a:Crm)-[r:SAME_AS|CANDIDATE]->(b:Crm) RETURN count(r) AS n, count(a.id > b.id OR null) AS back"
    assert cypher(inside)[0]["n"] > 100 and cypher(inside)[0]["back"] == 0
    assert "the links inferred earlier inside crm were removed" in cli("link").stdout
    assert cypher(inside)[0]["n"] == 0
    assert export("identities", workspace=workspace)["identity"].is_unique


@pytest.mark.slow
def test_a_rejected_pair_is_never_one_identity_and_known_duplicates_outlast_the_option(cli, files, workspace):
    def identity():
        return export("accounts", workspace=workspace).set_index("id")["identity"]

    pd.DataFrame({"crm": ["c040-0", "c190-0"], "shop": "s040-0"}).to_csv("seeds.csv", index=False)
    assert "add --duplicates crm" in cli("link", *files, "--seeds", "seeds.csv").stderr
    cli("link", *files, "--seeds", "seeds.csv", "--duplicates", "crm", "--json").json()
    before = identity()
    assert before[["c005-0", "c005-1", "c005-2"]].nunique() == 1
    cli("reject", "crm:c005-1", "crm:c005-2", "--json").json()
    assert identity()["c005-1"] != identity()["c005-2"]
    cli("link", "--duplicates", "crm", "--json").json()
    assert identity()["c005-1"] != identity()["c005-2"] and identity()["c005-0"] == before["c005-0"]

    cli("link", "--out", "links.csv", "--json").json()
    assert identity()[["c040-0", "c190-0", "s040-0"]].nunique() == 1
    assert pd.read_csv("links.csv")["crm_duplicate"].dropna().tolist() == ["c190-0"]


def test_identity_ids_last_through_an_update_and_an_erasure(workspace):
    def identities(accounts):
        return accounts.set_index("id")["identity"]

    before = identities(link(accounts={"crm": CRM[CRM["id"] != "c030-0"]}, workspace=workspace).accounts)
    ingest(accounts={"crm": CRM}, workspace=workspace)
    assert "run inside crm is stale" in status(workspace=workspace).problems[0]
    again = link(workspace=workspace)
    assert again.changes.query("crm == 'c030-0'")[["crm_duplicate", "change"]].to_numpy().tolist() == [
        ["c030-1", "came"]
    ]
    assert identities(again.accounts)["c030-0"] == before["c030-1"]  # though the newcomer sorts first
    assert identities(again.accounts)[before.index].equals(before)

    erase("crm:c005-1", workspace=workspace)
    after = identities(export("accounts", workspace=workspace))
    assert "c005-1" not in after and after["c005-0"] == after["c005-2"] == before["c005-0"]


def test_a_seed_displaces_no_link_of_a_persons_other_accounts(workspace):
    options = UiutdcOptions(None, duplicates=("crm",))
    link(accounts={"crm": CRM, "shop": SHOP}, options=options, workspace=workspace)
    ingest(seeds=pd.DataFrame({"crm": ["c040-0"], "shop": ["s040-0"]}), workspace=workspace)
    links = export("links", workspace=workspace).query("shop == 's040-0'")
    assert links[["crm", "origin"]].to_numpy().tolist() == [["c040-0", "seed"], ["c040-1", "inferred"]]
    assert status(workspace=workspace).problems[0].endswith("Run `linkctl uiutdc --duplicates crm` again.")


@pytest.mark.slow
def test_a_person_with_a_thousand_accounts_costs_few_relationships(workspace, cypher):
    many = pd.concat([PEOPLE.iloc[[0]]] * 1000).assign(id=[f"x{n:04}" for n in range(1000)])
    accounts = link(accounts={"crm": pd.concat([CRM, many])}, workspace=workspace).accounts
    assert np.unique(accounts.loc[accounts["id"].str.startswith("x"), "identity"]).size == 1
    assert cypher("MATCH ()-[r:SAME_AS|CANDIDATE]->() RETURN count(r) AS n")[0]["n"] < 15_000
