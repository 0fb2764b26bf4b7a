"""Trials: hide some known pairs, run a method on the rest, and score it on the hidden ones."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import pandas as pd

from linkctl.model.errors import InputError
from linkctl.model.matching import Matches, Task, no_pairs
from linkctl.model.methods import Method
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.decision.assignment import best_first
from linkctl.pipeline.engine import match
from linkctl.pipeline.evaluation import metrics
from linkctl.pipeline.methods.context import Context

SETUP = ["method", "seeds", "held_out", "pool_a", "pool_b"]


@dataclass(frozen=True, eq=False)
class Split:
    """Rows of (account of a, account of b). A method sees `seeds` only."""

    seeds: np.ndarray
    held_out: np.ndarray
    repeat: int = 0
    # True pairs that no method can find. An account that is not loaded has a position past its network's end.
    unloaded: np.ndarray = field(default_factory=no_pairs)

    @property
    def truth(self) -> np.ndarray:
        return np.concatenate([self.held_out, self.unloaded])


@dataclass(frozen=True, eq=False)
class Trial:
    method: str
    split: Split
    pool: tuple[int, int]  # how many accounts of each network compete: all that are not seeds
    scores: dict[str, float]
    matches: Matches  # its candidates are cut down to the best one-to-one guesses, or to none without `guesses`
    ranks: np.ndarray  # of each held-out pair, from both sides

    def row(self) -> dict[str, object]:
        setup = self.method, len(self.split.seeds), len(self.split.truth), *self.pool
        rounds = [each.new_links for each in self.matches.rounds]
        details = {"links_per_round": rounds, "notes": self.matches.notes}
        return dict(zip(SETUP, setup, strict=True)) | {"repeat": self.split.repeat + 1} | self.scores | details


def seed_count(amount: float, known: int) -> int:
    """Below 1, `amount` is a share of the known pairs. Otherwise it is a count."""
    if known < 2:
        raise InputError(
            f"Evaluating needs at least 2 known pairs, to hide some, and has {known}. "
            "Give --truth FILE with pairs that you know, or with the columns network,id,person; or load known pairs "
            "with `linkctl ingest --seeds FILE`. With neither, `linkctl report` shows what the run itself claims."
        )
    if 0 < amount < 1:
        return min(max(round(amount * known), 1), known - 1)
    if not (amount >= 0 and float(amount).is_integer()):
        raise InputError(f"--seeds takes shares below 1 and whole counts, as in 0.1,0.2,100; got {amount:g}.")
    if amount >= known:
        raise InputError(f"--seeds {amount:g} leaves none of the {known:,} known pairs to hide. Ask for fewer.")
    return int(amount)


def split_pairs(pairs: np.ndarray, amount: float, repeat: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Draw the seeds and the held-out pairs, the same for any order of `pairs`.

    Repeats take turns through one shuffle, as folds do, so the smaller part is new each time while the pairs last.
    """
    pairs = np.unique(pairs, axis=0)
    count = seed_count(amount, len(pairs))
    step = max(min(count, len(pairs) - count), 1)
    shuffle, turn = divmod(repeat, len(pairs) // step)
    order = np.roll(np.random.default_rng(shuffle).permutation(len(pairs)), turn * step)
    return pairs[np.sort(order[:count])], pairs[np.sort(order[count:])]


def draw_splits(pairs: np.ndarray, amounts: Sequence[float], repeats: int) -> list[Split]:
    counts = dict.fromkeys(seed_count(amount, len(pairs)) for amount in amounts)
    return [Split(*split_pairs(pairs, count, repeat), repeat) for count in counts for repeat in range(repeats)]


def run_trial(task: Task, split: Split, method: Method, context: Context, guesses: bool = False) -> Trial:
    started = time.perf_counter()
    matches = match(replace(task, seeds=split.seeds), context.options, method, context)
    return judge_trial(task, split, method.name, matches, context.options.top, time.perf_counter() - started, guesses)


def judge_trial(
    task: Task, split: Split, name: str, matches: Matches, depth: int, seconds: float, guesses: bool = True
) -> Trial:
    seeds, truth = metrics.pairs_frame(split.seeds), metrics.pairs_frame(split.truth)
    candidates, links = (metrics.without_seeds(pairs, seeds) for pairs in (matches.candidates, matches.links))
    ranks = metrics.true_ranks(candidates, truth)
    scores = metrics.rank_scores(ranks, depth) | metrics.link_scores(links, truth) | {"seconds": seconds}
    if not metrics.judge(links, truth)["judged"].any():
        scores["precision"] = np.nan  # unknown, and a 0 would drag down the mean of the repeats
    pool = task.a.size - len(seeds), task.b.size - len(seeds)
    kept = replace(
        matches, candidates=best_first(candidates[[*metrics.PAIR, "score"]] if guesses else candidates[:0]), links=links
    )
    return Trial(name, split, pool, scores, kept, ranks)


def with_kept_communities(context: Context) -> Context:
    """Seeds do not change a network's communities, so all trials share them."""
    return replace(context, louvain=cache(context.louvain))


def run_trials(
    task: Task,
    splits: Sequence[Split],
    methods: Sequence[Method],
    context: Context,
    progress: Progress = SILENT,
    guesses: bool = False,
) -> list[Trial]:
    """Every method on every split."""
    trials, context = [], with_kept_communities(context)
    with progress.bar("Evaluating", len(splits) * len(methods)) as advance:
        for method in methods:
            for split in splits:
                trials.append(trial := run_trial(task, split, method, context, guesses))
                progress.say(
                    f"{method.name}, {len(split.seeds):,} seeds, repeat {split.repeat + 1}: "
                    f"P@1 {trial.scores['hits@1']:.3f} in {trial.scores['seconds']:.1f} s"
                )
                advance(1)
    return trials


def summarise(trials: pd.DataFrame) -> pd.DataFrame:
    """A row per method and seed count: each score's mean over the repeats, and its standard deviation as `…_sd`."""
    setup = [name for name in SETUP if name in trials]
    groups = trials.groupby(setup, sort=False)
    scores = groups[list(trials.drop(columns=[*setup, "repeat"]).select_dtypes("number"))]
    rounds = groups["links_per_round"].agg(lambda each: pd.DataFrame(each.tolist()).fillna(0).mean().tolist())
    parts = [groups.size().rename("repeats"), scores.mean(), scores.std().add_suffix("_sd"), rounds]
    return pd.concat(parts, axis=1).reset_index()
