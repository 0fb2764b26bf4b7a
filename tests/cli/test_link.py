import networkx as nx
import pandas as pd
import pytest

from linkctl.api.link import link
from linkctl.api.link_frames import link_frames
from linkctl.model.options import UiutdcOptions

# One graph under two sets of ids: t17 and f17 are the same person.
GRAPH = nx.to_pandas_edgelist(nx.planted_partition_graph(4, 50, 0.25, 0.01, seed=0))[["source", "target"]].astype(str)
NETWORKS = {"twitter": "t" + GRAPH, "foursquare": "f" + GRAPH}
SEEDS = pd.DataFrame([(f"t{n}", f"f{n}") for n in range(0, 200, 4)], columns=["twitter", "foursquare"])


def right_links(links):
    inferred = links[links["origin"] == "inferred"]
    return (inferred["twitter"].str[1:] == inferred["foursquare"].str[1:]).sum()


@pytest.fixture
def files(tmp_path):
    for name, frame in (NETWORKS | {"known": SEEDS}).items():
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
    return ["twitter.csv", "foursquare.csv", "--seeds", "known.csv"]


def test_link_does_the_whole_job_and_repeats_exactly(cli, files, tmp_path):
    result = cli("link", *files, "--out", "first.csv", "--json").json()
    assert (result["options"]["rounds"], result["seeds"], result["community_engine"]) == (None, 50, "gds")
    assert right_links(pd.read_csv(tmp_path / "first.csv")) > 100
    assert cli("uiutdc", "--paper", "--rounds", "2").exit_code == 0
    assert f"Linked foursquare and twitter: {result['links']} new links from 50 known pairs" in cli("link").stdout
    cli("export", "links", "second.csv")
    assert (tmp_path / "first.csv").read_bytes() == (tmp_path / "second.csv").read_bytes()


def test_link_does_not_overwrite_its_input(run_cli, files):
    outcome = run_cli("link", *files, "--out", "./known.csv")
    assert outcome.exit_code == 2
    assert "would overwrite" in outcome.stderr


def test_frames_are_linked_in_the_database(workspace):
    assert right_links(link(NETWORKS, SEEDS, options=UiutdcOptions(paper=True), workspace=workspace).links) > 100


def test_frames_are_linked_without_a_database(tmp_path):
    result = link_frames(NETWORKS, SEEDS, options=UiutdcOptions(paper=True))
    assert list(result.links) == ["foursquare", "twitter", "probability", "origin"]
    assert right_links(result.links) > 100
    assert not (tmp_path / ".linkctl").exists()


def test_a_dry_run_only_reads_the_files(run_cli, files, tmp_path):
    assert run_cli("link", *files, "--dry-run", "--json").json()["seeds"]["pairs"] == 50
    assert not (tmp_path / ".linkctl").exists()
