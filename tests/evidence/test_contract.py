"""What every kind of evidence promises, and that a new kind needs only its own file."""

from functools import cache

import cloudpickle
import numpy as np
import pandas as pd
import pytest

import linkctl
from linkctl.model.matching import no_pairs
from linkctl.pipeline import evidence as package
from linkctl.pipeline.blocking.plans import everyone
from linkctl.pipeline.engine import match
from linkctl.pipeline.evidence.kinds import prepare_evidence
from linkctl.pipeline.evidence.protocol import Search
from linkctl.pipeline.learning.folds import Fold
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.prepared_task import prepare_task
from tests.matching.tasks import noisy_copies
from tests.matching.test_profiles import handles
from tests.store.helpers import load


def every_kind_of_column(people, side, rng):
    table = handles(people, side, rng).assign(
        bio=[f"writes about topic{n % 50} and thing{n % 70} every day" for n in people],
        colour=np.array(["red", "green", "blue"])[people % 3],
        height=150 + people * 7 % 50,
        joined=pd.to_datetime(people * 13, unit="D", origin="2001-01-01").strftime("%Y-%m-%d"),
        email=[f"user{n * 7919 % 10007}@example.org" for n in people],
    )
    return table.astype(str).mask(rng.random(table.shape) < 0.1, "")


TASK, TRUTH = noisy_copies(300, profiles=every_kind_of_column)
TRUE = tuple(TRUTH.sort_values("a")[side].to_numpy(np.int32) for side in "ab")
each_kind = pytest.mark.parametrize("number", range(9))


@cache
def kinds():
    task = prepare_task(TASK, linkctl.UiutdcOptions())
    return Fold(task, prepare_evidence(task), task.seeds, no_pairs(), 0).features().evidence


def test_every_kind_is_covered_and_has_its_own_name_and_title():
    assert len({each.name for each in kinds()}) == len({each.explain().title for each in kinds()}) == len(kinds()) == 9


@each_kind
def test_it_proposes_only_accounts_that_exist(number):
    free = [np.ones(network.size, bool) for network in (TASK.a, TASK.b)]
    for i, j in kinds()[number].propose(Search(free, free, everyone(TASK), 4)):
        assert len(i) == len(j)
        assert set(i) <= set(range(TASK.a.size))
        assert set(j) <= set(range(TASK.b.size))


@each_kind
def test_a_pair_gets_the_same_finite_features_alone_among_others_and_on_a_worker(number):
    kind, (i, j) = kinds()[number], TRUE
    whole, part = kind.describe(i, j), cloudpickle.loads(cloudpickle.dumps(kind)).describe(i[5:9], j[5:9])
    assert list(whole) == list(part) == list(kind.describe(i[:0], j[:0]))
    for name, values in whole.items():
        assert values.shape == i.shape
        assert np.isfinite(values).all()
        np.testing.assert_allclose(values[5:9], part[name], rtol=1e-5)


@each_kind
def test_it_tells_true_pairs_from_others(number):
    true, false = (kinds()[number].describe(TRUE[0], j) for j in (TRUE[1], np.roll(TRUE[1], 7)))
    gaps = [abs(np.mean(true[name]) - np.mean(false[name])) / (np.std(false[name]) + 0.01) for name in true]
    assert max(gaps) > 0.3


class Broken(linkctl.Evidence):
    name = "broken"

    def __init__(self, task):
        pass

    def describe(self, i, j):
        return {"gap": np.full(len(i), np.nan)}


def test_faulty_evidence_is_named():
    with pytest.raises(linkctl.InputError, match="broken gave a value of 'gap' that is not finite"):
        match(TASK, linkctl.UiutdcOptions(), context=Context(evidence=[Broken]))
    with pytest.raises(linkctl.InputError, match="needs a new name"):
        match(TASK, linkctl.UiutdcOptions(), context=Context(evidence=[Broken, Broken]))


NEW_KIND = """
from linkctl import Evidence

def prepare(task):
    return [IdLength(task)]

class IdLength(Evidence):
    name = "id_length"

    def __init__(self, task):
        self.a, self.b = (network.ids.str.len().to_numpy() for network in (task.a, task.b))

    def describe(self, i, j):
        return {"equal": self.a[i] == self.b[j]}
"""


def test_one_new_file_is_a_kind_that_explain_shows(workspace, tmp_path, monkeypatch):
    (tmp_path / "id_length.py").write_text(NEW_KIND)
    monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
    task, _ = noisy_copies(200)
    load(workspace, task.a, task.b, seeds=[(task.a.ids[a], task.b.ids[b]) for a, b in task.seeds])
    a, b = linkctl.link(workspace=workspace).candidates.iloc[0][["a", "b"]]
    assert "id length" in [each.title for each in linkctl.explain(f"a:{a}", f"b:{b}", workspace=workspace).evidence]
