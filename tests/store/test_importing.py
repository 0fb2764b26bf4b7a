"""The offline importer stores what transactions would, and never costs anyone their data."""

import numpy as np
import pandas as pd
import pytest

from linkctl.api import first_load
from linkctl.api.ingest import ingest
from linkctl.api.query import query
from linkctl.api.status import status
from linkctl.api.workspace import Workspace
from linkctl.model.network import Network
from linkctl.model.progress import Progress
from linkctl.server.managed import ManagedServer
from linkctl.store.importing import is_blank, is_importable
from tests.store.helpers import network, rows

AWKWARD = ['"', '""', 'a"b', "a,b", "a;b", "\\", '\\"', "a\\", "007", "7", "1e3", "null", "NaN", ":ID", "#x", "a  b"]
AWKWARD += ["é", "e\u0301", "😀", "a\ufeffb", "a\uffffb", "a\u2028b", "a\x85b", "a\x7fb", "`", "x" * 1500]


class Told(Progress):
    def __init__(self):
        self.said = []

    def say(self, message):
        self.said.append(message)

    warn = say

    @property
    def importing(self):
        return any(message.startswith("Importing") for message in self.said)


@pytest.fixture
def managed(tmp_path, monkeypatch):
    monkeypatch.setattr(first_load, "LEAST_ROWS", 1)
    workspace = Workspace.managed(tmp_path / "a, b=é")
    workspace.server = ManagedServer(workspace.home, heap="512m", gds=False)
    return workspace


def load_awkward(workspace):
    random = np.random.default_rng(0)
    letters = list("\"\\,;'|{}é😀aZ0")
    ids = list(dict.fromkeys([*AWKWARD, *("".join(random.choice(letters, 5)) for _ in range(100))]))
    edges = pd.DataFrame({"source": random.choice(ids, 600), "target": ids[:1] * 300 + [*random.choice(ids, 300)]})
    weights = random.choice([0.1 + 0.2, 1e-300, 1.7e308, 3, 0, np.nan], 600)
    profiles = pd.DataFrame({"id": ids[:3], 'bi"o:int': ['two\r\nlines "\\', "", "007"], "network": ["x", "y", ""]})
    sources = {"ünï net": edges.assign(weight=weights, type=random.choice([*AWKWARD, ""], 600)), "plain": edges}
    sources["bare net"] = edges[:50]
    seeds, told = pd.DataFrame({"ünï net": edges["source"][:1], "plain": edges["source"][:1]}), Told()
    things = {"plain": pd.DataFrame({"id": ids[:3], "thing": ['a"b', "x\ny", "x\ny"], "time": ["2024-03-15", "", ""]})}
    loaded = ingest(sources, seeds, accounts={"plain": profiles}, things=things, workspace=workspace, progress=told)
    return told, [each.changes for each in loaded.networks]


def everything(workspace):
    statements = (
        "MATCH (n) RETURN labels(n), n {.*, at: null}",
        "MATCH (a)-[r]->(b) RETURN a.network, a.id, type(r), properties(r), b.network, b.id",
        "SHOW INDEXES YIELD * WHERE type = 'LOOKUP' OR name =~ 'linkctl_(store|origin|.*Net|.*Plain)' "
        "RETURN type, entityType, labelsOrTypes, properties, owningConstraint",
    )

    def canonical(value):
        return sorted(value.items()) if isinstance(value, dict) else sorted(value) if isinstance(value, list) else value

    return [
        sorted(repr([*map(canonical, row)]) for row in rows(query(each, workspace=workspace))) for each in statements
    ]


@pytest.mark.parametrize("text", ["a\nb", "a\rb", "a\0b", "a\tb"])
def test_text_that_the_importer_might_alter_goes_through_transactions(text):
    edges = pd.DataFrame({"source": [text], "target": ["c"]})
    assert not is_importable(Network.from_frames("n", edges))
    assert not is_importable(network("n", "a b", type=text))
    assert is_importable(network("n", "a b", type="x"))


@pytest.mark.slow
def test_both_routes_store_the_same(managed, workspace):
    (imported, changes), (written, expected) = load_awkward(managed), load_awkward(workspace)
    assert (imported.importing, written.importing) == (True, False)
    assert not any("transactions" in message for message in imported.said)
    assert changes == expected
    assert everything(managed) == everything(workspace)


@pytest.mark.slow
def test_other_data_is_never_replaced_even_if_it_arrives_at_the_last_moment(managed, monkeypatch):
    for theirs, undo in (
        ("CREATE (:Theirs)", "MATCH (n:Theirs) DELETE n"),
        ("CREATE INDEX theirs FOR (n:Theirs) ON n.x", "DROP INDEX theirs"),
    ):
        with managed.store() as store:
            store.ensure(theirs)
            assert not is_blank(store)
            store.ensure(undo)

    stop = managed.server.stop

    def write_then_stop():
        monkeypatch.setattr(managed.server, "stop", stop)
        with managed.store() as store:
            store.ensure("CREATE (:Theirs)")
        return stop()

    monkeypatch.setattr(managed.server, "stop", write_then_stop)
    assert load_awkward(managed)[0].importing
    assert rows(query("MATCH (n:Theirs) RETURN count(n)", workspace=managed)) == [(1,)]
    assert [each.state for each in status(workspace=managed).networks] == ["ready"] * 3


@pytest.mark.slow
def test_an_interrupted_import_is_completed_by_the_same_ingest(managed, workspace, monkeypatch):
    def import_and_interrupt(*arguments, run=first_load._import):
        assert run(*arguments)
        raise KeyboardInterrupt

    managed.server.start()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(first_load, "_import", import_and_interrupt)
        load_awkward(managed)
    assert [each.state for each in status(start=True, workspace=managed).networks] == ["loading"] * 3
    assert not load_awkward(managed)[0].importing
    load_awkward(workspace)
    assert everything(managed) == everything(workspace)


@pytest.mark.slow
def test_a_failed_import_leaves_nothing_and_the_load_goes_on(managed, monkeypatch):
    monkeypatch.setattr("linkctl.server.importing.OPTIONS", ["--id-type=none"])
    told, changes = load_awkward(managed)
    assert any("through transactions" in message for message in told.said)
    assert [each.edges for each in status(workspace=managed).networks] == [each.edges_added for each in changes]
    assert not managed.server.files.scratch.exists()
