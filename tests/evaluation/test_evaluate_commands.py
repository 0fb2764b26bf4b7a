import runpy

import pandas as pd
import pytest

from linkctl.api.export import export
from linkctl.api.ingest import ingest
from tests.invented import invent

EVERYTHING = "MATCH (n:Account) OPTIONAL MATCH (n)-[r]->() RETURN properties(n) AS n, type(r), properties(r) AS r"


def edges(text):
    return pd.DataFrame([pair.split() for pair in text.split(",")], columns=["source", "target"])


@pytest.fixture
def tiny(workspace, tmp_path):
    """Two copies of one graph. The second has also `d`, who has no partner and is as like a4 as c is."""
    a = edges("a1 a2, a1 a3, a2 a3, a2 a4, a3 a5, a4 a5, a1 a6, a4 a6")
    b = edges("q m, q z, m z, m c, z t, c t, q h, c h, d m, d t, d h")
    ingest(
        {"a": a, "b": b}, edges("a1 q, a2 m, a3 z").set_axis(["a", "b"], axis=1), undirected=True, workspace=workspace
    )
    (tmp_path / "truth.csv").write_text("a,b\na1,q\na2,d\na4,c\nnobody,h\n")


def test_every_account_competes_and_nothing_is_written(cli, cypher, tiny):
    before = cypher(EVERYTHING)
    outcome = cli("evaluate", "--truth", "truth.csv", "--methods", "gumm,uiutdc")
    assert "3 seeds, 2 pairs held out\nPool: 3 accounts of a against 4 of b" in outcome.stdout
    assert "counted as misses" in outcome.stderr
    assert "'nobody'" in outcome.stderr
    assert "a:a2 = b:d" in outcome.stderr
    gumm = cli("evaluate", "--truth", "truth.csv", "--methods", "gumm", "--json").json()["summary"][0]
    assert (gumm["hits@1"], gumm["hits@10"]) == (0.25, 0.5)  # d ties with c for a4, and nobody is a miss
    drawn = cli("evaluate", "--truth", "truth.csv", "--methods", "gumm", "--seeds", "3", "--json").json()["summary"][0]
    assert (drawn["seeds"], drawn["held_out"]) == (3, 2)
    assert cypher(EVERYTHING) == before
    assert cypher("MATCH (run:LinkctlRun) RETURN run") == []


def test_seeds_are_hidden_over_shares_counts_and_repeats(cli, tiny):
    result = cli("evaluate", "--methods", "gumm", "--seeds", "0.3,2", "--repeats", "2", "--json").json()
    assert [(row["seeds"], row["held_out"], row["repeats"]) for row in result["summary"]] == [(1, 2, 2), (2, 1, 2)]
    assert len(result["trials"]) == 4
    assert "leaves none of the 3 known pairs" in cli("evaluate", "--seeds", "3").stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["evaluate", "--methods", "magic"], "no method called 'magic'"),
        (["evaluate", "--methods", ""], "at least one"),
        (["evaluate", "--seeds", "seeds.csv"], "goes in --truth"),
        (["evaluate", "--repeats", "0"], "1 or more"),
        (["evaluate"], "Nothing is loaded"),
        (["report", "truth.csv"], "end the page's name in .html"),
        (["report", "absent/report.html"], "a folder that exists"),
    ],
)
def test_bad_input_is_refused_before_a_database_starts(run_cli, tmp_path, args, message):
    outcome = run_cli(*args)
    assert (outcome.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in outcome.stderr


def test_a_report_on_too_little_data_says_so(cli, tiny, tmp_path):
    result = cli("report", "report.html", "--methods", "gumm", "--repeats", "1", "--json").json()
    assert result["verdict"]["level"] == "unknown"
    assert "holds no links" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_evaluate_and_report_agree_with_the_scored_exports(cli, workspace, shared, tmp_path):
    world, names = invent(400, seed_share=0.4), {"chirp": "a", "trailmix": "b"}
    world.truth.iloc[:10, 0] = [f"unloaded-{n}" for n in range(10)]
    world.truth.iloc[5:15, 1] = [f"unloaded-{n}" for n in range(10)]
    for name in ("seeds", "truth"):
        getattr(world, name).rename(columns=names).to_csv(f"{name}.csv", index=False)
    networks, accounts = ({names[site]: table[site] for site in names} for table in (world.edges, world.accounts))
    ingest(networks, "seeds.csv", accounts=accounts, workspace=workspace)
    cli("link", "--top", "100", "--threshold", "0.6", "--json").json()
    for kind in ("links", "candidates"):
        export(kind, f"{kind}.csv", workspace=workspace)
    theirs = runpy.run_path(str(shared / "bench" / "score.py"))["score"](tmp_path, "candidates.csv", "links.csv")
    ours = cli("evaluate", "--truth", "truth.csv", "--methods", "uiutdc", "--threshold", "0.6", "--json").json()
    assert theirs["links"] > 0
    assert {name: ours["trials"][0][name] for name in theirs} == pytest.approx(theirs, abs=5.1e-5)
    report = cli("report", "report.html", "--truth", "truth.csv", "--methods", "uiutdc", "--json").json()
    assert report["check"]["links"] == theirs["links"]  # it took the stored run's threshold
