"""Trials that score whole people, who may have several accounts in a network, in any number of networks."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkctl.model.components import components
from linkctl.model.matching import Matches, Pair, Task
from linkctl.model.methods import Method
from linkctl.model.network import Network
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline import engine
from linkctl.pipeline.evaluation.people import UNLISTED, TruePeople, people_scores
from linkctl.pipeline.evaluation.trials import draw_splits, with_kept_communities
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.multi_network.linking import all_links, network_starts

Tasks = dict[Pair, Task]


@dataclass(frozen=True, eq=False)
class GroupSplit:
    tasks: Tasks  # with the seeds that a method sees
    truth: TruePeople | None  # None where there is nothing to check against
    repeat: int = 0
    # Seeds do not say which other accounts their people have, so hidden ones cannot show a link to be wrong.
    recall_only: bool = False


@dataclass(frozen=True, eq=False)
class GroupTrial:
    """Accounts are numbered through the networks."""

    method: str
    split: GroupSplit
    found: dict[Pair, Matches]
    links: pd.DataFrame  # a, b, probability; with a truth also `right` and `judged`
    identity: np.ndarray  # per account
    given: np.ndarray  # the same, by the seeds alone
    seconds: float

    @property
    def scores(self) -> dict[str, float]:
        scores: dict[str, float] = {"links": len(self.links), "expected_wrong_links": np.nan}
        if truth := self.split.truth:
            scores |= people_scores(truth, self.identity, self.given)
            judged = self.links[self.links["judged"]]
            scores["wrong_links"] = int((~judged["right"]).sum())
            scores["expected_wrong_links"] = float((1 - judged["probability"]).sum(skipna=False))
        if self.split.recall_only:
            scores = {name: value for name, value in scores.items() if name.endswith("recall") or name == "links"}
        return scores | {"seconds": self.seconds}

    def row(self) -> dict[str, object]:
        """`seeds` and `held_out` count people with several accounts."""
        person = self.split.truth.person if self.split.truth else np.full(len(self.given), UNLISTED)
        given = np.r_[self.given, -1 - np.arange(len(person) - len(self.given))]
        parts = pd.Series(given).groupby(person).nunique().drop(UNLISTED, errors="ignore")
        setup = {"method": self.method, "seeds": len(several(self.given)), "held_out": int((parts > 1).sum())}
        notes = list(dict.fromkeys(note for matches in self.found.values() for note in matches.notes))
        return setup | {"repeat": self.split.repeat + 1} | self.scores | {"links_per_round": [], "notes": notes}


def networks_of(tasks: Tasks) -> list[Network]:
    """In the order in which their accounts are numbered."""
    networks = {each.name: each for task in tasks.values() for each in task.networks}
    return [networks[name] for name in sorted(networks)]


def has_duplicates(tasks: Tasks, named: Collection[str]) -> bool:
    return bool(named) or any(t.is_inside or len(t.seeds_inside) or not t.is_one_to_one for t in tasks.values())


def known_people(tasks: Tasks) -> np.ndarray:
    """Each account's person, as far as the seeds say."""
    network, pairs = all_links(tasks, {})
    return components(len(network), *pairs.loc[pairs["origin"] == "seed", ["a", "b"]].to_numpy().T)


def several(person: np.ndarray) -> np.ndarray:
    """The people who have more than one account."""
    people, accounts = np.unique(person[person != UNLISTED], return_counts=True)
    return people[accounts > 1]


def draw_people(
    tasks: Tasks, truth: TruePeople | None, amounts: Sequence[float], repeats: int, duplicates: Collection[str]
) -> list[GroupSplit]:
    """Give a method some whole people as its seeds: of the truth, or else of the seeds that it has."""
    person, recall_only = known_people(tasks), truth is None
    if truth is None:
        truth = TruePeople(np.where(np.isin(person, several(person)), person, UNLISTED), False)
    person = truth.person[: len(person)]
    people = several(person)
    return [
        GroupSplit(_seeded(tasks, person, split.seeds[:, 0], duplicates), truth, split.repeat, recall_only)
        for split in draw_splits(np.column_stack([people, people]), amounts, repeats)
    ]


def _seeded(tasks: Tasks, person: np.ndarray, chosen: np.ndarray, duplicates: Collection[str]) -> Tasks:
    """Each account is paired with its person's first in each network, so the pairs grow with the accounts."""
    starts = network_starts(tasks)

    def accounts(network: Network, all_of_them: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        own = pd.DataFrame({"person": person[starts[network.name] :][: network.size]}).reset_index(names="account")
        own = own[own["person"].isin(chosen)]
        first = own.drop_duplicates("person")
        return first, own if all_of_them else first

    def paired(left: pd.DataFrame, right: pd.DataFrame) -> np.ndarray:
        return left.merge(right, on="person")[["account_x", "account_y"]].to_numpy()

    seeded = {}
    for pair, task in tasks.items():
        a, b = (accounts(each, task.is_inside or each.name in duplicates) for each in (task.a, task.b))
        inside = np.r_[paired(*a), paired(*b) + (0 if task.is_inside else task.a.size)]
        inside = inside[inside[:, 0] != inside[:, 1]]
        across = np.r_[paired(a[0], b[1]), paired(a[1], b[0])]
        seeded[pair] = (
            replace(task, seeds=inside) if task.is_inside else replace(task, seeds=across, seeds_inside=inside)
        )
    return seeded


def run_group_trials(
    splits: Sequence[GroupSplit], methods: Sequence[Method], context: Context, progress: Progress = SILENT
) -> list[GroupTrial]:
    trials, context = [], with_kept_communities(context)
    with progress.bar("Evaluating", len(splits) * len(methods)) as advance:
        for method in methods:
            for split in splits:
                started = time.perf_counter()
                found = engine.run(split.tasks, method, context)
                trials.append(judge_groups(split, method.name, found, time.perf_counter() - started))
                advance(1)
    return trials


def judge_groups(split: GroupSplit, method: str, found: dict[Pair, Matches], seconds: float) -> GroupTrial:
    network, pairs = all_links(split.tasks, {pair: matches.links for pair, matches in found.items()})
    identity = components(len(network), *pairs.loc[pairs["origin"] != "rejected", ["a", "b"]].to_numpy().T)
    links = pairs.loc[pairs["origin"] == "inferred", ["a", "b", "probability"]].astype({"probability": "float64"})
    links = split.truth.judge(links) if split.truth else links
    return GroupTrial(method, split, found, links, identity, known_people(split.tasks), seconds)
