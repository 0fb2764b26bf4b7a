import pandas as pd

from linkctl.api.decisions import reject
from linkctl.api.drop import drop
from linkctl.api.export import export
from linkctl.api.ingest import ingest
from linkctl.api.link import link
from tests.people.test_identities import NETWORKS, SEEDS


def test_link_updates_the_last_run_and_says_what_changed(cli, workspace):
    first = link({name: NETWORKS[name] for name in "ab"}, SEEDS[["a", "b"]].dropna(), workspace=workspace)
    assert first.changes is None
    same = cli("link")
    assert "Nothing has changed" in same.stderr and "0 links came, 0 went and 0 changed" in same.stdout

    friends = [1, 2, 3, 5, 6, 7, 9, 10, 11, 13]
    newcomer = {
        name: pd.DataFrame({"source": f"{name}new", "target": [f"{name}{n}" for n in friends]}) for name in "ab"
    }
    ingest(newcomer, workspace=workspace)
    update = cli("link")
    assert "Updating the last run" in update.stderr and "came     a:anew  b:bnew" in update.stdout
    assert "anew" in set(export("links", workspace=workspace)["a"])
    assert "Round 1" in cli("link", "--full").stderr

    reject("a:anew", "b:bnew", workspace=workspace)
    assert "anew" not in set(link(workspace=workspace).links["a"])
    for model in workspace.home.glob("models/*/*.npz"):
        model.write_bytes(b"damaged")
    assert "Round 1" in cli("link").stderr

    changes = cli("link", "--paper", "--theta", "1", "--json").json()["changes"]
    assert changes and {row["change"] for row in changes} == {"went"}
    drop("a", workspace=workspace)
    assert not (workspace.home / "models").exists()
