"""What a look-up starts from, and what it is asked. Accounts are numbered through the networks in their order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.matching import Matches, Pair, Task
from linkctl.model.network import Network
from linkctl.model.options import UiutdcOptions
from linkctl.pipeline.decision.closure import group
from linkctl.pipeline.lookup.settings import LOOKUP
from linkctl.pipeline.multi_network.linking import all_links


@dataclass(frozen=True, eq=False)
class Records:
    """Records that are not loaded."""

    ids: pd.Index
    profiles: pd.DataFrame = field(default_factory=pd.DataFrame)
    edges: pd.DataFrame | None = None  # `record`, its neighbour's `account`, and whether it runs `out` to it and `in`
    things: pd.DataFrame | None = None  # as a network has them
    network: int | None = None  # the one that they would be further accounts of

    @cached_property
    def kinds(self) -> set[str]:
        return set() if self.things is None else {*self.things["kind"].unique()}

    def block(self, rows: slice) -> Records:
        def part(table: pd.DataFrame | None, column: str) -> pd.DataFrame | None:
            if table is None or rows.stop - rows.start == len(self.ids):
                return table
            table = table[table[column].between(rows.start, rows.stop - 1)]
            return table.assign(**{column: table[column] - rows.start})

        edges, things = part(self.edges, "record"), part(self.things, "account")
        return Records(self.ids[rows], self.profiles[rows], edges, things, self.network)


@dataclass(frozen=True, eq=False)
class Result:
    """What a run found between two networks, or inside one."""

    links: pd.DataFrame  # a, b, probability
    candidates: pd.DataFrame  # a, b, score: only those whose scores are probabilities

    @classmethod
    def of(cls, matches: Matches) -> Result:
        return cls.of_tables(matches.links, matches.candidates, matches.estimate is not None)

    @classmethod
    def of_tables(cls, links: pd.DataFrame, candidates: pd.DataFrame, are_probabilities: bool) -> Result:
        return cls(links, candidates[: None if are_probabilities else 0])


class Loaded:
    def __init__(
        self, tasks: dict[Pair, Task], results: dict[Pair, Result], options: UiutdcOptions, is_current: bool = True
    ) -> None:
        """`tasks` are as `engine.run` takes them. The `results` may be none, or be of older data."""
        self.tasks, self.results, self.options, self.is_current = tasks, results, options, is_current and bool(results)
        by_name = {network.name: network for task in tasks.values() for network in task.networks}
        self.networks: list[Network] = [by_name[name] for name in sorted(by_name)]
        self.names = [network.name for network in self.networks]
        self.starts = np.cumsum([0, *(network.size for network in self.networks)])
        self.network, self.links = all_links(tasks, {pair: result.links for pair, result in results.items()})

    def pairs(self, origins: Sequence[str]) -> np.ndarray:
        return self.links.loc[self.links["origin"].isin(origins), ["a", "b"]].to_numpy(np.int64)

    def accounts(self, side: int) -> slice:
        return slice(int(self.starts[side]), int(self.starts[side + 1]))

    def has_duplicates(self, side: int) -> bool:
        return len(self.names) == 1 or self.names[side] in self.options.duplicates

    @cached_property
    def ids(self) -> list[pd.Index]:
        """Each network's, in a form that is quick to search."""
        return [pd.Index(network.ids, dtype=object) for network in self.networks]

    @cached_property
    def kinds(self) -> list[set[str]]:
        return [{*network.kinds()} for network in self.networks]

    @cached_property
    def person(self) -> np.ndarray:
        return group(self.network, self.links, range(len(self.names)))

    @cached_property
    def beliefs(self) -> sp.csr_array:
        """The probability that two accounts are one person: 1 for a known pair. It is symmetric."""
        found = [pd.DataFrame(self.pairs(["seed"]), columns=["a", "b"]).assign(score=1.0)]
        for (a, b), result in self.results.items():
            likely = result.candidates.loc[result.candidates["score"] >= LOOKUP.least_probability, ["a", "b", "score"]]
            found.append(likely + np.array([*self.starts[[self.names.index(a), self.names.index(b)]], 0]))
        pairs = pd.concat(found).drop_duplicates(["a", "b"])
        return symmetric(pairs["a"].to_numpy(int), pairs["b"].to_numpy(int), pairs["score"].to_numpy(), self.starts[-1])

    def between(self, one: int, other: int) -> sp.csr_array:
        return self.beliefs[self.accounts(one)][:, self.accounts(other)]


def symmetric(i: np.ndarray, j: np.ndarray, values: np.ndarray, size: int) -> sp.csr_array:
    """With the largest value of each pair of two different ends."""
    pairs = pd.Series(values[i != j], dtype=float).groupby([np.minimum(i, j)[i != j], np.maximum(i, j)[i != j]]).max()
    upper = sp.csr_array((pairs.to_numpy(), [pairs.index.get_level_values(n) for n in (0, 1)]), (size, size))
    return (upper + upper.T).tocsr()
