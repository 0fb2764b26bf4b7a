import numpy as np
import pandas as pd
import pytest

from linkctl.loaders.invented_customers import invent_customers
from linkctl.model.errors import InputError
from tests.find.asking import Heard, ask, finder_of, sure

ADA = {"first_name": "Ada", "last_name": "Quillfeather", "dob": "1980-03-04", "email": "ada.q@example.org"}
ADA |= {"mobile": "(212) 555-0142", "street": "12 Harbour Road", "zip": "10115"}
MEMBER = {"Name": "QUILLFEATHER, Ada", "Born": "03/04/1980", "E-mail": "ada.q@example.org", "Tel": "+12125550142"}
TWINS = [
    {"first_name": "Orrin", "last_name": "Vexley", "dob": dob, "street": street}
    for dob, street in (("1950-01-20", "3 Mill Lane"), ("1991-07-15", "88 Quarry Avenue"))
]
BOTH = {"crm:ada", "shop:ada_q"}


@pytest.fixture(scope="module")
def world():
    world = invent_customers(700)
    crm, shop = world.accounts.values()
    crm = pd.concat([crm, pd.DataFrame([ADA, *TWINS]).assign(customer_id=["ada", "o1", "o2"])]).fillna("")
    shop = pd.concat([shop, pd.DataFrame([MEMBER | {"Member no": "ada_q"}])]).fillna("")
    return crm.reset_index(drop=True), shop.reset_index(drop=True), world.truth.set_axis(["crm", "shop"], axis=1)


@pytest.fixture(scope="module")
def both(world):
    return finder_of({"crm": world[0], "shop": world[1]})


@pytest.fixture(scope="module")
def crm_alone(world):
    return finder_of({"crm": world[0]})


@pytest.mark.parametrize(
    "record",
    [
        ADA,
        MEMBER,
        {"name": "Ada Quillfeather", "email": "ADA.Q@example.org"},
        {"Vorname": "Ada", "Nachname": "Quilfeather", "Geburtsdatum": "4 March 1980"},
        {"name": "Ada Quillfeather", "phone": "", "cell": "2125550142"},
        {"full name": "Quillfeather Ada", "telephone": "212.555.0142"},
        {"surname": "Quillfeather", "given name": "A.", "date of birth": "03/04/1980", "postcode": 10115},
        {"name": "Ada Quillfeather", "address": "12 Harbour Rd, 10115", "email": None},
    ],
)
def test_a_record_finds_its_person_under_any_usual_titles(both, crm_alone, record):
    assert sure(ask(both, record)) == BOTH
    assert sure(ask(crm_alone, record)) == {"crm:ada"}


def test_an_email_alone_finds_its_owner_but_may_be_a_relatives(both):
    found = ask(both, email="Ada.Q@example.org")
    assert set(found["account"]) == BOTH and found["probability"].between(0.6, 0.95).all()


def test_reasons_say_what_agrees_and_what_does_not(crm_alone):
    (reasons,) = ask(crm_alone, ADA | {"first_name": "Adda", "mobile": "(646) 555-9911"})["reasons"]
    assert reasons["email equal"] > 3 and reasons["name alike"] > 3 and reasons["mobile unlike"] < 0


def test_namesakes_share_the_probability_until_something_tells_them_apart(both):
    found = ask(both, name="Orrin Vexley")
    assert set(found["account"]) == {"crm:o1", "crm:o2"}
    assert found["probability"].between(0.3, 0.5).all()
    assert sure(ask(both, name="Orrin Vexley", dob="1991-07-15")) == {"crm:o2"}


def test_a_relative_and_a_stranger_are_not_linked(both):
    assert not sure(ask(both, ADA | {"first_name": "Tobias", "dob": "2009-11-30", "email": ""}))
    assert ask(both, name="Zebulon Xanthakos", email="zx@example.net").empty


def test_a_table_is_answered_as_its_rows_are_one_by_one(world, crm_alone):
    _, shop, truth = world
    found = ask(crm_alone, shop)
    links = found[found["probability"] >= 0.9].set_index("record")["account"].drop("ada_q")
    partner = "crm:" + truth.set_index("shop")["crm"]
    assert (partner.reindex(links.index) == links).mean() > 0.99 and len(links) > 0.85 * len(truth)
    for record in shop.head(6).to_dict("records"):
        own = found[found["record"] == record.pop("Member no")]
        assert sure(ask(crm_alone, record)) == sure(own)


def test_a_new_account_of_a_network_is_linked_as_its_others_are(world):
    crm, shop, truth = world
    held = shop["Member no"].isin(truth["shop"][::10])
    found = ask(finder_of({"crm": crm, "shop": shop[~held]}), shop[held], network="Shop")
    links = found[found["probability"] >= 0.9]
    assert len(links) > 0.85 * held.sum()
    assert {*zip(links["account"].str[4:], links["record"], strict=True)} <= {*truth.itertuples(index=False, name=None)}


def test_an_unknown_title_is_refused_unless_it_is_ignored(both):
    with pytest.raises(InputError, match=r"No loaded network has a column 'shoe size'.*crm has: .*--ignore-column"):
        ask(both, ADA | {"shoe size": "38"})
    assert sure(ask(both, ADA | {"shoe size": "38"}, ignore=["Shoe_Size"])) == BOTH
    heard = Heard()
    assert sure(ask(both, ADA | {"gender": "f"}, progress=heard)) == BOTH
    assert heard.warnings == ["Left out gender: no loaded network has such a column"]
    with pytest.raises(InputError, match="Nothing that was given can be compared: gender"):
        ask(both, gender="f")
    with pytest.raises(InputError, match="no network named 'web'"):
        ask(both, ADA, network="web")


def test_a_tiny_table_and_a_blank_record():
    emails = ["ada@example.org", "bob@example.org", "cy@example.org"]
    finder = finder_of(
        {"crm": pd.DataFrame({"id": [*"123"], "name": ["Ada Lane", "Bob Stone", "Cy Young"], "email": emails})}
    )
    found = ask(finder, name="Ada Lane", email=emails[0])
    assert found["account"].tolist() == ["crm:1"] and sure(found)
    assert ask(finder, pd.DataFrame({"name": ["N/A", "Dee Marsh"], "email": ["", "dee@example.org"]})).empty
    with pytest.raises(InputError, match="it is blank"):
        ask(finder, name="N/A", email="")


def test_a_column_of_only_one_network_counts(world):
    finder = finder_of({"crm": world[0], "shop": world[1].drop(columns="E-mail")})
    assert set(ask(finder, email=ADA["email"])["account"]) == BOTH


def test_the_runs_options_hold(world):
    finder = finder_of({"crm": world[0]}, key="email", ignore=("mobile",))
    assert ask(finder, email=ADA["email"])["probability"].tolist() == [1]
    assert ask(finder, email=ADA["email"], dob="2009-11-30")["probability"].tolist() == [0.5]
    with pytest.raises(InputError, match="mobile is left out, since the last run ignored it"):
        ask(finder, mobile=ADA["mobile"])


@pytest.mark.parametrize("text", ["email\nada.q@example.org\n", "Name;Tel\r\nAda Quillfeather;+12125550142\r\n"])
def test_a_file_of_one_row_with_no_ids(both, tmp_path, text):
    (path := tmp_path / "who.csv").write_text(text)
    found = ask(both, path)
    assert set(found["account"]) == BOTH and set(found["record"]) == {"1"}


def test_words_vectors_numbers_and_other_alphabets(world):
    rng, crm = np.random.default_rng(0), world[0][["customer_id", "first_name", "last_name"]]
    words = [" ".join(f"w{chr(97 + n % 26)}{chr(97 + n // 26)}x" for n in rng.choice(600, 8)) for _ in crm.index]
    vectors = [str(row.round(3).tolist()) for row in rng.normal(size=(len(crm), 24))]
    crm = crm.assign(about=words, face=vectors, height=rng.normal(170, 9, len(crm)).round(1))
    crm.loc[:1, ["first_name", "last_name"]] = [["伟", "张"], ["伟", "章"]]
    finder = finder_of({"crm": crm})
    for title in ("about", "face"):
        assert ask(finder, {title: crm[title][7], "height": crm["height"][7]})["account"][0] == f"crm:{crm.iloc[7, 0]}"
    assert ask(finder, name="章伟")["account"][0] == f"crm:{crm.iloc[1, 0]}"
    with pytest.raises(InputError, match="face must hold 24 numbers"):
        ask(finder, face="[1, 2, 3]")
