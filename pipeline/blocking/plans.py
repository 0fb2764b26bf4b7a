"""Ways to decide which accounts a round compares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkctl.model.matching import Louvain, Task
from linkctl.pipeline.blocking.communities import nested_cuts
from linkctl.pipeline.evidence.graph import edges_only
from linkctl.pipeline.threads import apart

FIRST_COMMUNITY_COUNT = 24


class Blocks(NamedTuple):
    """Two accounts are compared when `allowed[a_group[account of a], b_group[account of b]]`."""

    a_group: np.ndarray
    b_group: np.ndarray
    allowed: np.ndarray

    def flipped(self) -> Blocks:
        return Blocks(self.b_group, self.a_group, np.ascontiguousarray(self.allowed.T))


@dataclass(frozen=True, eq=False)
class Blocking:
    """One round's groups of accounts, and the rule that pairs them up given the matches so far."""

    a_group: np.ndarray
    b_group: np.ndarray
    allow: Callable[[Blocking, np.ndarray], np.ndarray]
    communities: int = 1

    def blocks(self, matched: np.ndarray) -> Blocks:
        return Blocks(self.a_group, self.b_group, self.allow(self, matched))


def everyone(task: Task) -> Blocking:
    a_group, b_group = np.zeros(task.a.size, np.int32), np.zeros(task.b.size, np.int32)
    return Blocking(a_group, b_group, lambda *_: np.ones((1, 1), bool))


def by_falling_degree(task: Task, rounds: int) -> list[Blocking]:
    """HLNM: each round admits a further share of the accounts, the best connected first."""
    degrees = [np.diff(network.adjacency().indptr) for network in (task.a, task.b)]
    admitted_only = np.array([[False, False], [False, True]])

    def admit(share: float) -> Blocking:
        a_group, b_group = ((degree >= np.quantile(degree, 1 - share)).astype(np.int32) for degree in degrees)
        return Blocking(a_group, b_group, lambda *_: admitted_only)

    return [admit((number + 1) / rounds) for number in range(rounds)]


def by_community(task: Task, louvain: Louvain, rounds: int, last_count: int, epsilon: float) -> list[Blocking]:
    """UIUTDC: the number of communities falls each round, so a pair that one cut separates meets in a later one."""
    counts = [round(count) for count in np.geomspace(last_count, FIRST_COMMUNITY_COUNT, rounds)[::-1]]
    # Louvain may need the database, so it runs here, and only if it is needed.
    levels = [louvain(each) if max(counts) > 1 and len(each.source) else np.zeros(0) for each in (task.a, task.b)]
    jobs = zip(map(edges_only, (task.a, task.b)), levels, strict=True)
    a_cuts, b_cuts = apart(lambda job: nested_cuts(job[0], lambda _: job[1], counts), jobs)

    def similar(blocking: Blocking, matched: np.ndarray) -> np.ndarray:
        return (community_similarity(blocking, matched) > epsilon) | (blocking.communities == 1)

    def cut(count: int) -> Blocking:
        return Blocking(a_cuts[count], b_cuts[count], similar, int(max(a_cuts[count].max(), b_cuts[count].max())) + 1)

    return [cut(count) for count in counts]


def community_similarity(blocking: Blocking, matched: np.ndarray) -> np.ndarray:
    """For each pair of communities, the matched pairs that they share over those that either has."""
    shared = np.zeros((blocking.a_group.max() + 1, blocking.b_group.max() + 1))
    np.add.at(shared, (blocking.a_group[matched[:, 0]], blocking.b_group[matched[:, 1]]), 1)
    return shared / np.maximum(shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared, 1)
