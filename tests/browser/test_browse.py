"""Browser's queries and style, and the Bloom perspective, on a real result."""

import json
import re
from base64 import b64encode
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from neo4j import RoutingControl, graph

from linkctl.api.browse import browse
from linkctl.api.decisions import confirm, reject
from linkctl.api.explain import explain
from linkctl.api.ifn_uil import ifn_uil
from linkctl.api.link import link
from linkctl.cli.commands.browse import QUERY_HELP
from linkctl.cypher.browser import COLOURS, queries
from tests.invented import invent
from tests.store.helpers import load, load_pair, network

DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), c => c.charCodeAt(0))], name));
    document.querySelector('.filedrop').dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}));
}"""


def read(driver, cypher, **parameters):
    return driver.execute_query(cypher, parameters, routing_=RoutingControl.READ).records


@pytest.mark.slow
def test_every_query_answers_its_question_on_a_real_result(cli, workspace, driver):
    world = invent(400, seed_share=0.3)
    result = link(world.edges, world.seeds, accounts=world.accounts, workspace=workspace)
    ifn_uil(workspace=workspace)
    inferred = result.links[result.links["origin"] == "inferred"].sort_values("probability")
    pairs = [(f"chirp:{a}", f"trailmix:{b}") for a, b in zip(inferred["chirp"], inferred["trailmix"], strict=True)]
    confirm(*pairs[0], workspace=workspace)
    reject(*pairs[1], workspace=workspace)
    explained = (explain(*pair, limit=100, workspace=workspace) for pair in pairs[:1:-1])
    pair = next(each for each in explained if each.neighbours_a.missing and 0 < each.neighbours_a.supporting_count < 15)
    assert {"neighbours", "circle", "shape", "profile", "shared_0"} == {each.kind for each in pair.evidence}
    account = str(pair.a.ref)

    elsewhere = {"duplicates", "things", "who-shares", "shared-things"}  # test_people.py has the data for these
    found = {name: read(driver, query.text, id=account) for name, query in queries().items() if name not in elsewhere}
    assert all(found.values()), [name for name, rows in found.items() if not rows]
    assert {row["same"]["id"] for row in found["person"]} == {pair.a.ref.id, pair.b.ref.id}
    assert {row["support"].nodes[1]["id"] for row in found["evidence"]} == {
        each.a.id for each in pair.neighbours_a.supporting
    }
    assert {row["friend"]["id"] for row in found["missing-friends"]} == {
        each.a.id for each in pair.neighbours_a.missing + pair.neighbours_b.missing
    }
    assert found["candidates"][0]["other"]["id"] == pair.b.ref.id
    assert found["least-certain"][0]["link"]["probability"] == inferred["probability"].iloc[2]
    assert sum(row["links"] for row in found["rounds"]) == len(pairs) - 2
    assert all(0 < row["share"] <= 1 for row in found["communities"])
    assert all(row["by_first"] != row["by_second"] for row in found["disagreements"])
    assert {(row["first"]["method"], row["second"]["method"]) for row in found["disagreements"]} == {
        ("uiutdc", "ifn-uil")
    }
    assert {row["decision"].type for row in found["decisions"]} == {"SAME_AS", "NOT_SAME_AS"}

    assert "accounts linked to $id" in cli("browse", "--bloom", "view.json").stdout
    perspective = json.loads(Path("view.json").read_text())
    driver.execute_query(
        "CREATE (thing:Thing:LinkctlThing {kind: 'device', value: 'd1'}) WITH thing "
        "MATCH (account:Account) WHERE account.network + ':' + account.id IN $pair CREATE (account)-[:USED]->(thing)",
        pair=[account, str(pair.b.ref)],
    )
    (used,) = read(driver, queries()["shared-things"].text, id=account, other=str(pair.b.ref))
    nodes = [used[name].element_id for name in ("account", "other", "thing")]
    for each in perspective["templates"] + perspective["sceneActions"]:
        named = {parameter["name"] for parameter in each["params"]} if "params" in each else {"$nodes"}
        assert (
            set(re.findall(r"\$\w+", each["cypher"])) == named == set(re.findall(r"\$\w+", each.get("text", "$nodes")))
        )
        rows = read(driver, each["cypher"], id=pair.a.ref.id, other=str(pair.b.ref), thing="d1", nodes=nodes)
        assert bool(rows) != (each.get("text") == "people with duplicates"), each["name"]
        assert all(isinstance(value, graph.Entity | graph.Path | None) for row in rows for value in row)


def shapes(value, path=""):
    """Each place in a perspective, with the types found there and the sets of keys of the objects."""
    if isinstance(value, dict):
        if path != "/labels":
            yield path, frozenset(value)
        for key, item in value.items():
            yield from shapes(item, f"{path}/{'*' if path == '/labels' else key}")
    elif isinstance(value, list):
        for item in value:
            # A node's captions and rules have the form of a relationship's.
            yield from shapes(item, re.sub(r".*/(captions|styleRules)$", r"\1", path) + "[]")
    else:
        is_choice = path.endswith(("/dataType", "/condition", "/suggestions", "/textAlign", "captions[]/type"))
        yield path, value if is_choice else float if type(value) is int else type(value)


@pytest.mark.slow
def test_the_perspective_has_the_shape_of_real_exports(cli, workspace, shared):
    load(workspace, network("my-net", "a b", {"a": {"Full Name": "Fern"}}), network("other", "c d"))
    assert cli("browse", "--bloom", "view.json").exit_code == 0
    ours = json.loads(Path("view.json").read_text())
    samples = [json.loads(path.read_text()) for path in (shared / "bloom").glob("*.json")]
    seen = {shape for sample in samples for shape in shapes({k: v for k, v in sample.items() if k != "sha"})}
    assert set(shapes(ours)) - seen == set()
    categories = [(each["name"], each["labels"], each["captionKeys"]) for each in ours["categories"]]
    assert categories == [
        ("my-net", ["MyNet"], ["Full Name", "id"]),
        ("other", ["Other"], ["id"]),
        ("things", ["LinkctlThing"], ["value", "kind"]),
    ]


def test_browse_opens_an_address_without_the_password(cli, workspace, connection, driver, monkeypatch):
    odd = 'a&b#c "\\u0022 +%20$id:é'
    load(workspace, network("left", "x y", {odd: {"name": "Fern"}}), network("right", "p q"), seeds=[(odd, "p")])
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda url: opened.append(url) or True)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("sys.platform", "linux")
    assert ("Open Neo4j Browser" in cli("browse").stdout, opened) == (True, [])

    monkeypatch.setenv("DISPLAY", ":0")
    outcome = cli("browse", f"left:{odd}")
    assert opened[0] in outcome.stdout
    assert connection.password not in outcome.stdout + cli("browse", "--json").stdout
    (query,) = parse_qs(urlsplit(opened[0]).query)["arg"]
    assert not set(query) & set("&#")
    assert read(driver, query)[0]["account"]["id"] == odd


def test_mistakes_are_named(cli, workspace):
    assert "No network is loaded" in cli("browse").stderr
    load_pair(workspace)
    Path("edges.csv").write_text("mine")
    for arguments, words in (
        ("--query nothing", "least-certain"),
        ("--query evidence", "NETWORK:ID"),
        ("left:a1 --query rounds", "not about one account"),
        ("left:nobody", "'nobody'"),
        ("--bloom edges.csv", ".json"),
        ("--bloom nowhere/view.json", "a folder that exists"),
    ):
        outcome = cli("browse", *arguments.split())
        assert (outcome.exit_code, words in outcome.stderr) == (2, True), outcome.stderr
    assert Path("edges.csv").read_text() == "mine"


@pytest.mark.parametrize("name", queries())
def test_every_query_is_documented(name):
    assert name in QUERY_HELP
    assert f"`{name}`" in (Path(__file__).parents[2] / "docs" / "browser.md").read_text()


@pytest.mark.parametrize("query", queries().values(), ids=queries())
def test_a_query_that_stops_early_says_so(query):
    for limit in set(re.findall(r"LIMIT (\d\d+)", query.cypher)):
        assert limit in query.described.splitlines()[0]


def test_one_links_evidence_does_not_crowd_out_anothers(workspace, driver):
    friends = range(70)
    mutual = ", ".join(f"me {n}, {n} me" for n in friends)
    load(
        workspace, network("left", mutual), network("right", mutual), seeds=[(n, n) for n in ("me", *map(str, friends))]
    )
    load(workspace, network("left", mutual), network("third", "me you"), seeds=[("me", "me")])
    rows = read(driver, browse("left:me", workspace=workspace).query)
    assert {row["partner"]["network"] for row in rows} == {"right", "third"}
    assert len({row["support"].nodes[1]["id"] for row in rows if row["support"]}) == 60


def test_a_caption_is_one_property_that_holds_the_surname(workspace):
    split = {"a": {"first_name": "Fern", "last_name": "Oak"}}
    load(workspace, network("left", "a b", split), network("right", "c d", {"c": {"Full Name": "Fern Oak"}}))
    captions = re.findall(r"caption: '(.*)'", browse(workspace=workspace).style)
    assert captions[-2:] == ["{last_name}", "{Full Name}"]


@pytest.mark.slow
def test_the_real_browser_draws_the_links_in_our_style(cli, workspace, connection, page):
    from playwright.sync_api import expect

    left = network("left", "a1 a2, a2 a3", {"a1": {"name": "Fern"}})
    load(workspace, left, network("right", "b1 b2, b2 b3"), seeds=[("a1", "b1"), ("a2", "b2")])
    view = browse(workspace=workspace)
    expect.set_options(timeout=60_000)
    page.route(lambda url: urlsplit(url).hostname != urlsplit(view.url).hostname, lambda route: route.abort())
    page.goto(view.url)
    page.get_by_test_id("password").fill(connection.password)
    page.get_by_test_id("connect").click()
    expect(page.get_by_text("You are connected as user").first).to_be_visible()
    page.get_by_test_id("editor-Run").click()
    expect(page.locator("svg g.node")).to_have_count(4)
    expect(page.locator("svg g.relationship", has_text="SAME_AS")).to_have_count(2)

    for file in (view.style_file, view.queries_file):
        page.evaluate(DROP, [file.name, b64encode(file.read_bytes()).decode()])
    for colour in COLOURS[:2]:
        expect(page.locator(f"svg g.node circle[fill='{colour}']")).to_have_count(2)
    expect(page.locator("svg g.node", has_text="Fern")).to_have_count(1)
    # The nodes have grown where they stood, which leaves no room for a caption until they are laid out anew.
    page.get_by_test_id("rerunFrameButton").nth(1).click()  # the first shows the style
    expect(page.locator("svg g.relationship", has_text="seed")).to_have_count(2)
    page.get_by_test_id("navigationFavorites").click()
    page.get_by_text("linkctl", exact=True).click()
    expect(page.get_by_text("Least certain links")).to_be_visible()
