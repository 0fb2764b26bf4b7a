import pandas as pd
import pytest

from linkctl.api.link import link, link_frames
from linkctl.model.options import UiutdcOptions
from tests.store.helpers import LEFT, RIGHT, SEEDS


def edges(text):
    return pd.DataFrame([edge.split() for edge in text.split(",")], columns=["source", "target"])


@pytest.fixture
def files(tmp_path):
    edges(LEFT).to_csv(tmp_path / "twitter.csv", index=False)
    edges(RIGHT).to_csv(tmp_path / "foursquare.csv", index=False)
    pd.DataFrame(SEEDS, columns=["twitter", "foursquare"]).to_csv(tmp_path / "known.csv", index=False)
    return ["twitter.csv", "foursquare.csv", "--seeds", "known.csv"]


def test_link_does_the_whole_job_and_repeats_exactly(cli, files, tmp_path):
    result = cli("link", *files, "--threshold", "0", "--out", "first.csv", "--json").json()
    assert (result["options"]["rounds"], result["seeds"], result["links"]) == (None, 3, 3)
    cli("uiutdc", "--paper")
    assert "Linked foursquare and twitter: 3 new links from 3 known pairs" in cli("link", "--threshold", "0").stdout
    cli("export", "links", "second.csv")
    assert (tmp_path / "first.csv").read_bytes() == (tmp_path / "second.csv").read_bytes()


def test_link_does_not_overwrite_its_input(run_cli, files):
    outcome = run_cli("link", *files, "--out", "./known.csv")
    assert outcome.exit_code == 2
    assert "would overwrite" in outcome.stderr


def test_frames_are_linked_without_a_database_as_they_are_with_one(workspace, tmp_path):
    networks, seeds = {"twitter": edges(LEFT), "foursquare": edges(RIGHT)}, pd.DataFrame(SEEDS)
    options = UiutdcOptions(rounds=1, paper=True)
    in_memory = link_frames(networks, seeds, options=options)
    stored = link(networks, seeds, options=options, workspace=workspace)
    assert ["c", "a4"] in in_memory.candidates[["foursquare", "twitter"]].to_numpy().tolist()
    assert in_memory.links.equals(stored.links)
    assert in_memory.candidates.equals(stored.candidates)
    assert not (tmp_path / ".linkctl").exists()
