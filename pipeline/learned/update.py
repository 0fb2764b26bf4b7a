"""Bring a run up to date with new edges, accounts or decisions, redoing only what the change can reach."""

from dataclasses import replace

import numpy as np
import pandas as pd

from linkctl.model.matching import Estimate, Matches, Task, no_pairs
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import Progress
from linkctl.pipeline.blocking import Blocking, everyone
from linkctl.pipeline.learned.contest import Contest, feature_names
from linkctl.pipeline.learned.copies import SMALLEST_BELIEF, Copy
from linkctl.pipeline.learned.ensemble import at_most_one
from linkctl.pipeline.learned.explanation import with_evidence
from linkctl.pipeline.learned.graph import prepare_graphs
from linkctl.pipeline.learned.learner import PROPOSALS
from linkctl.pipeline.learned.memory import Memory, marks
from linkctl.pipeline.learned.scorer import log_odds_of
from linkctl.pipeline.learned.setting import Setting
from linkctl.pipeline.learned.view import View
from linkctl.pipeline.ranking import matrix_pairs, pair_keys, pairs_matrix

# Past this share of changed edges and seeds, what was learned may no longer hold.
MOST_DRIFT = 0.1
# One look is rougher than a full run, so a pair keeps its old score unless the new one differs by this much.
LEAST_LOG_ODDS_CHANGE, LEAST_CHANGE = 0.7, 0.02
# A belief that moves this far is news to the neighbours, which the next step looks at.
NEWS = 0.15
MOST_STEPS = 4


def updated(task: Task, options: UiutdcOptions, memory: Memory, progress: Progress) -> Memory | None:
    """None where a full run is needed."""
    now = marks(task)
    before = memory.moved(now)
    seeds, rejected = _differing(before.seeds, task.seeds), _differing(before.rejected, task.rejected)
    changed = [now[side][1] != before.accounts[side][1] for side in (0, 1)]
    gone = [memory.accounts[side].shape[1] - np.count_nonzero(before.accounts[side][1]) for side in (0, 1)]
    if not (len(seeds) or len(rejected) or any(gone) or any(mask.any() for mask in changed)):
        progress.say("Nothing has changed since the last run")
        return memory
    drift = memory.drift + _edge_drift(memory, before, now) + len(seeds) / max(len(memory.seeds), 1)
    if drift > MOST_DRIFT:
        progress.say("Too much has changed since the last full run, so this is a full run")
        return None

    setting = Setting(task, options)
    graphs = prepare_graphs(setting.task)
    whole = Copy(graphs, setting.profiles, task.rejected, setting.task.seeds, no_pairs(), 0)
    pairs = pd.concat([before.matches.candidates.drop(columns=["rank", "ambiguous"]), before.beliefs])
    pairs = pairs.drop_duplicates(["a", "b"], ignore_index=True)
    # The partner of an account that has gone is free again, and so are its rivals' chances.
    for side in (0, 1):
        changed[side][rejected[:, side]] = True
        changed[side][_orphans(memory, now, side)] = True
    active = [changed[side] | _around(whole, side, seeds[:, side]) for side in (0, 1)]
    progress.say(f"Updating the last run: the change reaches {sum(mask.sum() for mask in active):,} accounts")
    for _ in range(MOST_STEPS):
        whole.adopt(pairs_matrix(pairs, whole.known.shape))
        view = whole.view()
        if feature_names(view) != memory.features or setting.profiles.kinds != memory.matches.profile_columns:
            progress.say("The networks hold other kinds of evidence than before, so this is a full run")
            return None
        contest = Contest(view, *_worth_scoring(whole, view, everyone(task), active, pairs), memory.scorer)
        pairs, news = _merged(pairs, matrix_pairs(contest.matrix(contest.settle()[0])), active)
        active = [_around(whole, side, news[:, side]) for side in (0, 1)]
        if not len(news):
            break

    scores = setting.pairs(at_most_one(pairs_matrix(pairs, whole.known.shape)))
    matches = _matches(setting, scores, pairs.drop(columns="score"), contest, before.matches)
    beliefs = scores[scores["score"] >= SMALLEST_BELIEF]
    return Memory(now, task.seeds, task.rejected, matches, beliefs, memory.scorer, memory.features, drift)


def _differing(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    old_keys, new_keys = pair_keys(*old.T), pair_keys(*new.T)
    return np.concatenate([old[~np.isin(old_keys, new_keys)], new[~np.isin(new_keys, old_keys)]])


def _edge_drift(memory: Memory, before: Memory, now: tuple[np.ndarray, np.ndarray]) -> float:
    """At least this share of the edges has changed. An account that changed but kept its degree counts as one edge."""
    moved = total = 0
    for old, kept, new in zip(memory.accounts, before.accounts, now, strict=True):
        growth = np.abs(new[2].astype(np.int64) - kept[2].astype(np.int64))
        moved += np.maximum(growth, new[1] != kept[1]).sum() + int(old[2].sum() - kept[2].sum())
        total += int(old[2].sum())
    return float(moved / max(total, 1))


def _orphans(memory: Memory, now: tuple[np.ndarray, np.ndarray], side: int) -> np.ndarray:
    """The accounts whose seed or likely partner is no longer there."""
    pairs = np.concatenate([memory.seeds, memory.beliefs[["a", "b"]].to_numpy()])
    lost = pairs[~np.isin(memory.accounts[1 - side][0, pairs[:, 1 - side]], now[1 - side][0])]
    return np.flatnonzero(np.isin(now[side][0], memory.accounts[side][0, lost[:, side]]))


def _around(whole: Copy, side: int, accounts: np.ndarray) -> np.ndarray:
    """Which accounts are among these, or next to one."""
    graph = whole.graphs[side]
    reached = np.bincount(accounts, minlength=graph.size) > 0
    reached[graph.edges.neighbour[reached[graph.owner]]] = True
    return reached


def _worth_scoring(
    whole: Copy, view: View, blocking: Blocking, active: list[np.ndarray], old: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    """The active accounts' pairs, new and old, and those pairs' rivals."""
    asking = [mask & free for mask, free in zip(active, whole.free, strict=True)]
    i, j = whole.open_pairs([*view.propose(asking, whole.free, blocking, PROPOSALS), (old["a"], old["b"])])
    own = active[0][i] | active[1][j]
    near = np.isin(i, i[own], kind="table") | np.isin(j, j[own], kind="table")
    return i[near], j[near]


def _merged(old: pd.DataFrame, fresh: pd.DataFrame, active: list[np.ndarray]) -> tuple[pd.DataFrame, np.ndarray]:
    """The old pairs with what has really changed, and the pairs that changed enough to matter to their neighbours."""
    fresh = fresh[active[0][fresh["a"]] | active[1][fresh["b"]]]
    row = pd.Index(pair_keys(old["a"], old["b"])).get_indexer(pair_keys(fresh["a"], fresh["b"]))
    was, score = np.append(old["score"].to_numpy(), 0)[row], fresh["score"].to_numpy()
    shift = np.abs(log_odds_of(score) - log_odds_of(was))
    unlisted = ~(fresh["a"].isin(old["a"]) & fresh["b"].isin(old["b"])).to_numpy()
    moved = ((shift > LEAST_LOG_ODDS_CHANGE) & (np.abs(score - was) > LEAST_CHANGE)) | unlisted
    kept = ~np.isin(np.arange(len(old)), row[moved])
    news = fresh.loc[np.abs(score - was) > NEWS, ["a", "b"]].to_numpy()
    return pd.concat([old[kept], fresh[moved]], ignore_index=True), news


def _matches(setting: Setting, scores: pd.DataFrame, evidence: pd.DataFrame, contest: Contest, old: Matches) -> Matches:
    links = setting.links(scores, trusted=True)
    candidates = setting.candidates(scores, links).merge(evidence, how="left")
    unweighed = candidates["evidence_neighbours"].isna()
    weighed = with_evidence(candidates.loc[unweighed, ["a", "b"]].reset_index(drop=True), contest)
    candidates.loc[unweighed, weighed.columns[2:]] = weighed.iloc[:, 2:].to_numpy()

    # Links that an update makes belong to no round of the full run.
    links = links.merge(old.links[["a", "b", "round"]], how="left").fillna({"round": len(old.rounds) + 1})
    assert old.estimate is not None
    estimate = Estimate(None, None, old.estimate.overlap)
    if len(links):
        claimed, (low, high) = float(links["probability"].mean()), old.estimate.precision_interval or (0, 1)
        estimate = Estimate(claimed, (min(low, claimed), max(high, claimed)), old.estimate.overlap)
    still_seeds = np.isin(pair_keys(*old.suspect_seeds.T), pair_keys(*setting.task.seeds.T))
    return replace(
        old,
        candidates=candidates,
        links=links.astype({"round": np.int64}),
        estimate=estimate,
        notes=[] if len(links) else old.notes,
        suspect_seeds=old.suspect_seeds[still_seeds],
    )
