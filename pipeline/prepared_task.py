"""A task as the learned model takes it: with its profiles read, its duplicates pooled and its first pairs guessed."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.matching import Task, no_pairs
from linkctl.model.network import Network
from linkctl.model.options import UiutdcOptions
from linkctl.pipeline.blocking.cutting import Cut
from linkctl.pipeline.decision.assignment import links_above, matrix_pairs, one_to_one, open_pairs
from linkctl.pipeline.evidence.graph import PreparedGraph, prepare_graphs
from linkctl.pipeline.evidence.profiles.column import Column
from linkctl.pipeline.profiles import Profiles, read_profiles
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.starts.agreements import further_anchors
from linkctl.pipeline.starts.things import guess_from_things


@dataclass(frozen=True, eq=False)
class PreparedTask(Task):
    """A person's accounts in one network are pooled in the first of them, so pairs are one-to-one.

    Its `seeds` include the pairs that the user's key names.
    """

    profiles: Profiles = field(kw_only=True)
    first: tuple[np.ndarray, np.ndarray] = field(kw_only=True)  # for a and b: the account that stands for each
    # Further pairs to start and learn from. They stay beliefs, and are scored like any other pair.
    guessed: np.ndarray = field(default_factory=no_pairs, kw_only=True)
    is_taught_by_records: bool = field(default=False, kw_only=True)  # most training pairs are the record model's
    has_own_evidence: bool = field(default=False, kw_only=True)  # the user's, which may know any account
    cut: Cut | None = field(default=None, kw_only=True)  # None where it is worked on in one piece

    @property
    def columns(self) -> list[Column]:
        return self.profiles.columns

    @property
    def record_trust(self) -> float:
        """Where profiles leave many pairs open, the scorer is the better judge, unless the record model taught it."""
        return 1 if self.is_taught_by_records else self.profiles.trust

    @cached_property
    def training_pairs(self) -> np.ndarray:
        return np.concatenate([self.seeds, self.guessed])

    @cached_property
    def graphs(self) -> tuple[PreparedGraph, PreparedGraph]:
        return prepare_graphs(Task(self.a, self.b, self.training_pairs))

    def pairs(self, probabilities: sp.csr_array, least: float = 0) -> pd.DataFrame:
        return open_pairs(matrix_pairs(probabilities, least), self)

    def pooled(self, pairs: np.ndarray) -> np.ndarray:
        return np.column_stack([self.first[side][pairs[:, side]] for side in (0, 1)])

    def guessing(self, more: np.ndarray) -> PreparedTask:
        """With these pairs guessed too, unless they contradict a seed, an earlier guess or each other."""
        known = Task(self.a, self.b, self.training_pairs, self.rejected)
        pairs = open_pairs(pd.DataFrame(self.pooled(more), columns=["a", "b"]), known)
        return replace(self, guessed=np.concatenate([self.guessed, one_to_one(pairs.drop_duplicates())]))


def prepare_task(task: Task, options: UiutdcOptions) -> PreparedTask:
    profiles = read_profiles(task, options)
    first = profiles.first_accounts(options.duplicates)
    prepared = PreparedTask(
        _pooled(task.a, first[0]), _pooled(task.b, first[1]), no_pairs(), profiles=profiles, first=first
    )
    seeds = pd.DataFrame(prepared.pooled(np.concatenate([task.seeds, profiles.keyed])), columns=["a", "b"])
    prepared = replace(prepared, seeds=one_to_one(seeds.drop_duplicates()), rejected=prepared.pooled(task.rejected))
    prepared = prepared.guessing(further_anchors(prepared, profiles.columns))
    # Sure pairs are the easy ones, and would swamp a fairer sample.
    if len(prepared.training_pairs) >= SETTINGS.few_seeds:
        return prepared
    prepared = prepared.guessing(guess_from_things(prepared))
    taught = prepared.guessing(links_above(profiles.across, SETTINGS.sure_record)[["a", "b"]].to_numpy())
    return replace(taught, is_taught_by_records=len(taught.training_pairs) > 2 * len(prepared.training_pairs))


def edge_table(network: Network, names: np.ndarray) -> pd.DataFrame:
    """Its edges with all that they carry, and each account under its entry in `names`."""
    edges = pd.DataFrame({"source": names[network.source], "target": names[network.target]}, copy=False)
    return edges.assign(**{name: v for name in ("weight", "type") if (v := getattr(network, name)) is not None})


def _pooled(network: Network, first: np.ndarray) -> Network:
    """Each account's edges and things go to the account that stands for it."""
    if (first == np.arange(network.size)).all():
        return network
    pooled = Network.from_positions(
        network.name, network.ids, edge_table(network, first), network.profiles, network.undirected
    )
    return replace(pooled, things=network.things_of(first))
