"""Decisions, runs and links in the history, against a real Neo4j."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest

import linkctl
from linkctl.api.history import read_since
from linkctl.model.history import login_name
from linkctl.store import history
from linkctl.store.database import Store
from linkctl.store.erased import Blocklist
from tests.store.helpers import SEEDS, load_pair, rows, save
from tests.world import FILES, write_files

LINKS = [("a4", "c", 0.95), ("a5", "t", 0.92)]
PAPER = ["--paper", "--rounds", "2"]
STORED = "MATCH (a)-[r:SAME_AS]->(b) RETURN a.id AS a, b.id AS b, r.origin AS origin"
OURS = "MATCH (n:LinkctlHistory|LinkctlPending) RETURN properties(n) AS n ORDER BY n.at, n.event, n.id_a, n.id_b"


@pytest.fixture
def linked(workspace):
    """As an older version leaves it: with links, and no history."""
    load_pair(workspace)
    save(workspace, LINKS, [*LINKS, ("a4", "t", 0.04)])
    return workspace


def told(workspace, *columns):
    """All but what was there before the history began."""
    table = linkctl.export("history", workspace=workspace)
    return rows(table.loc[(table["cause"] != "earlier") & (table["event"] != "run"), list(columns)])


def check_replay(workspace, cypher):
    """Following the history from its start gives the stored links, and none comes or goes twice."""
    links = set()
    for entry in linkctl.export("history", workspace=workspace).query("event in ('came', 'went')").itertuples():
        link = entry.id_a, entry.id_b, entry.origin
        assert (link in links) == (entry.event == "went"), entry
        links ^= {link}
    assert links == {tuple(row.values()) for row in cypher(STORED)}


def test_a_decision_and_its_undo_say_who_and_why_and_what_they_displaced(cli, linked, cypher):
    assert cli("confirm", "left:a4", "right:t", "--by", "ann", "--reason", " =called\nher ").exit_code == 0
    assert "not stored" in cli("confirm", "left:a4", "right:t", "--reason", "again").stderr
    assert cli("confirm", "right:t", "left:a4", "--undo", "--by", "bob", "--reason", "a namesake").exit_code == 0
    linkctl.reject("left:a4", "right:c", workspace=linked)
    assert told(linked, "event", "id_a", "id_b", "origin", "cause", "by", "reason") == [
        ("confirmed", "a4", "t", "review", "confirm", "ann", "=called her"),
        ("went", "a4", "c", "inferred", "confirm", "ann", None),
        ("went", "a5", "t", "inferred", "confirm", "ann", None),
        ("came", "a4", "t", "review", "confirm", "ann", None),
        ("undone", "a4", "t", "review", "undo", "bob", "a namesake"),
        ("went", "a4", "t", "review", "undo", "bob", None),
        ("came", "a4", "c", "inferred", "undo", "bob", None),
        ("came", "a5", "t", "inferred", "undo", "bob", None),
        ("rejected", "a4", "c", "rejected", "reject", login_name(), None),
        ("went", "a4", "c", "inferred", "reject", login_name(), None),
    ]
    check_replay(linked, cypher)
    shown = " ".join(cli("explain", "right:t", "left:a4").stdout.partition("History:")[2].split())
    assert "confirmed by ann =called her" in shown
    assert "confirmation undone by bob a namesake" in shown
    for name in ("history.csv", "history.xlsx", "history.parquet", "history.jsonl"):
        assert cli("export", "history", name, "--since", "yesterday").stdout == f"Wrote 16 events to {name}\n"
    assert "'=called her" in Path("history.csv").read_text()
    assert cli("export", "history", "none.csv", "--since", "1 Jan 2100", "--json").json()["rows"] == 0


def test_what_an_older_version_stored_appears_before_and_after_the_first_write(linked, cypher):
    cypher(
        "MATCH (a:Left {id: 'a6'}), (b:Right {id: 'h'}) "
        "CREATE (a)-[:NOT_SAME_AS {by: 'cy', at: '2020-02-03T04:05:06+00:00'}]->(b)"
    )
    before = linkctl.export("history", workspace=linked)
    assert rows(before[:1][["at", "event", "by"]]) == [("2020-02-03T04:05:06+00:00", "rejected", "cy")]
    assert before["event"].tolist()[1:] == ["run", *["came"] * len([*SEEDS, *LINKS])]
    assert [each.by for each in linkctl.explain("left:a6", "right:h", workspace=linked).history] == ["cy"]
    assert cypher(OURS) == []

    linkctl.reject("left:a6", "right:h", undo=True, workspace=linked)
    after = linkctl.export("history", workspace=linked)
    assert (rows(after[:-1]), after["event"].iloc[-1]) == (rows(before), "undone")
    assert len(linkctl.export("history", since=date(2020, 2, 4), workspace=linked)) == len(after) - 1


@pytest.mark.parametrize("at", ["history/add", "decisions/create"])
def test_an_interrupted_decision_is_entered_once_with_its_reason(linked, monkeypatch, at):
    linkctl.reject("left:a6", "right:h", workspace=linked)
    write = Store.write_together

    def failing(store, steps):
        sought = "CREATE (entry" if at == "history/add" else "NOT_SAME_AS"
        if any(sought in cypher for cypher, _ in steps):
            raise linkctl.LinkctlError("cut off")
        return write(store, steps)

    with monkeypatch.context() as patched, pytest.raises(linkctl.LinkctlError, match="cut off"):
        patched.setattr(Store, "write_together", failing)
        linkctl.reject("left:a4", "right:c", reason="twins", workspace=linked)
    expected = [("rejected", "twins"), ("went", None)]
    assert told(linked, "event", "reason")[1:] == (expected if at == "history/add" else [])
    linkctl.reject("left:a4", "right:c", reason="twins", workspace=linked)
    assert told(linked, "event", "reason")[1:] == expected


def test_runs_and_loads_are_entered_and_a_quiet_night_is_not(cli, workspace, cypher, monkeypatch):
    write_files()
    with monkeypatch.context() as patched:
        patched.setattr("linkctl.store.history_entries.batches", lambda table: breaking_off(table))
        assert cli("link", *FILES, *PAPER).exit_code == 1
    links = cli("link", *FILES, *PAPER, "--json").json()["links"]
    first = cypher(OURS)
    counts = linkctl.export("history", workspace=workspace).value_counts(["event", "cause"]).to_dict()
    assert counts == {("came", "ingest"): 24, ("run", "uiutdc"): 1, ("came", "uiutdc"): links}
    assert cli("link", *FILES, *PAPER).exit_code == 0
    assert cypher(OURS) == first

    known = pd.read_csv("known.csv")
    pd.concat([known[1:], pd.DataFrame([("t3", "f4")], columns=known.columns)]).to_csv("known.csv", index=False)
    assert cli("ingest", "--seeds", "known.csv", "--replace").exit_code == 0
    assert {("went", "t0", "seed"), ("came", "t3", "seed")} <= set(told(workspace, "event", "id_b", "origin"))
    check_replay(workspace, cypher)
    cypher("MATCH (account:Twitter {id: 't5'}) DETACH DELETE account")
    assert cli("link", *PAPER, "--theta", "0.3").exit_code == 0
    assert ("went", "t5", "outside") in told(workspace, "event", "id_b", "cause")
    check_replay(workspace, cypher)
    assert cypher(OURS)[: len(first)] == first


def breaking_off(table):
    """Half of a run's entries get written."""
    if any(entry.event == "run" for entry in table):
        yield table[: len(table) // 2]
        raise linkctl.LinkctlError("cut off")
    yield from [table] * bool(len(table))


def test_erasure_scrubs_an_account_and_a_drop_its_network(linked, cypher):
    linkctl.reject("left:a4", "right:h", reason="Fern is older", workspace=linked)
    linkctl.reject("left:a6", "right:c", reason="that is LEFT:a4, her sister", workspace=linked)
    linkctl.reject("left:a6", "right:t", reason="that is left:a44", workspace=linked)
    linkctl.erase("left:a4", relink=False, workspace=linked)
    kept = str(cypher(OURS))
    assert ("'a4'" in kept, "Fern" in kept, "sister" in kept, "left:a44" in kept) == (False, False, False, True)
    assert told(linked, "event", "id_a", "cause")[2:] == [("went", "a5", "erase")]
    check_replay(linked, cypher)

    with linked.store(write=True) as store:  # as after a restore
        blocklist = Blocklist("left")
        blocklist.hashes.extend(map(blocklist.hash, ["a44", "a5"]))
        history.scrub_blocked(store, "left", blocklist)
    assert told(linked, "event", "reason") == [("rejected", None)] * 2

    linkctl.drop("right", workspace=linked)
    assert cypher(OURS) == []


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14",
        "14.3.2026",
        "3/14/26",
        "14/03/2026",
        "March 14, 2026",
        "14 Mar 2026",
        "20260314",
        "2026/3/14",
        "2026-03-14T01:00+01:00",
        "2026-03-14 00:00",
        date(2026, 3, 14),
        pd.Timestamp("2026-03-14"),
    ],
)
def test_a_date_is_read_as_people_spell_it(text):
    assert read_since(text) == datetime(2026, 3, 14, tzinfo=UTC)


@pytest.mark.parametrize(("text", "days"), [("7d", 7), ("2 weeks ago", 14), ("24 hours", 1)])
def test_a_span_counts_back_from_now(text, days):
    before = datetime.now(UTC)
    assert before <= read_since(text) + timedelta(days) <= datetime.now(UTC)


@pytest.mark.parametrize("text", ["03/04/2026", "soon", "7", "", "2026-02-30"])
def test_a_doubtful_date_is_refused(run_cli, text):
    outcome = run_cli("export", "history", "history.csv", "--since", text)
    assert (outcome.exit_code, "--since" in outcome.stderr) == (2, True)
