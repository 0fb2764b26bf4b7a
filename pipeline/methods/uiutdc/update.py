"""Bring a run up to date with new edges, accounts or decisions, redoing only what the change can reach."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from linkctl.model.components import components
from linkctl.model.matching import Task, no_pairs
from linkctl.pipeline.blocking.plans import everyone
from linkctl.pipeline.decision.assignment import (
    among,
    matrix_pairs,
    open_pairs,
    pair_arrays,
    pair_keys,
    pairs_matrix,
    sorted_pairs,
)
from linkctl.pipeline.decision.links import worth_keeping
from linkctl.pipeline.evidence.kinds import prepare_evidence
from linkctl.pipeline.evidence.protocol import Search
from linkctl.pipeline.kernels import twin_slots
from linkctl.pipeline.learning.attribution import Attribution
from linkctl.pipeline.learning.calibration import excess
from linkctl.pipeline.learning.checkpoint import Checkpoint, LearnedState, Marks, marks
from linkctl.pipeline.learning.features import Features
from linkctl.pipeline.learning.folds import Fold
from linkctl.pipeline.learning.memory_budget import fits_in_one_piece
from linkctl.pipeline.learning.scored_candidates import ScoredCandidates
from linkctl.pipeline.learning.scorer import Scorer, log_odds_of
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.methods.uiutdc.combining import combined
from linkctl.pipeline.methods.uiutdc.similarity import LearnedSimilarity
from linkctl.pipeline.prepared_task import PreparedTask, prepare_task
from linkctl.pipeline.settings import SETTINGS


def learned_state(similarity: LearnedSimilarity) -> LearnedState:
    """An update takes one step at a time, so keep by how much the full run's scores differ from such a step's."""
    learner, pairs = similarity.learner, similarity.pairs
    offset = log_odds_of(pairs["score"].to_numpy())
    offset -= log_odds_of(similarity.seen)
    pairs = pairs.assign(offset=offset.astype(np.float32).clip(-SETTINGS.most_offset, SETTINGS.most_offset))
    return LearnedState(pairs, learner.task.seeds, learner.scorer, learner.whole.titles)


def updated(task: Task, last: Checkpoint, context: Context) -> Checkpoint | None:
    """None where a full run is needed."""
    now, say = marks(task), context.progress.say
    before = last.moved(now)
    rejected = _differing(before.rejected, task.rejected)
    changed = [now[side][1] != before.accounts[side][1] for side in (0, 1)]
    gone = any(last.accounts[side].shape[1] > np.count_nonzero(before.accounts[side][1]) for side in (0, 1))
    if not (len(_differing(before.seeds, task.seeds)) or len(rejected) or gone or any(map(np.any, changed))):
        say("Nothing has changed since the last run")
        return last
    if not (last.learned and before.learned and fits_in_one_piece(task)):
        return None

    drift = last.drift + _edge_drift(last, before, now)
    if drift <= SETTINGS.most_drift:
        prepared = prepare_task(task, context.options)
        seeds = _differing(before.learned.seeds, prepared.seeds)
        drift += _seed_drift(len(last.learned.seeds), len(prepared.seeds), len(seeds))
    if drift > SETTINGS.most_drift or len(prepared.training_pairs) < SETTINGS.fewest_seeds:
        say("Too much has changed since the last full run, so this is a full run")
        return None
    evidence = prepare_evidence(prepared, context.evidence)
    whole = Fold(prepared, evidence, prepared.seeds, no_pairs(), 0)
    for side in (0, 1):
        changed[side][rejected[:, side]] = True
        changed[side][_orphans(last, now, side)] = True
        changed[side][prepared.first[side][changed[side]]] = True
    active = [changed[side] | prepared.graphs[side].around(seeds[:, side]) for side in (0, 1)]
    pairs = _still_believed(before.learned.pairs, prepared, active)
    features = _features(whole, pairs)
    labels = {each.name: each.explain() for each in evidence}
    if features.titles != last.learned.features or any(last.scores.evidence[name] != labels[name] for name in labels):
        say("The networks hold other kinds of evidence than before, so this is a full run")
        return None

    say(f"Updating the last run: the change reaches {sum(mask.sum() for mask in active):,} accounts")
    for step in range(SETTINGS.update_steps):
        if step:
            features = _features(whole, pairs)
        pairs, news = _merged(pairs, _rescored(whole, features, task, pairs, active, last.learned.scorer), active)
        del features  # the hops take much memory
        if not len(news):
            break
        active = [prepared.graphs[side].around(news[:, side]) for side in (0, 1)]

    kept = open_pairs(pairs.assign(score=pairs["score"] / excess(*pair_arrays(pairs))), prepared)
    kept = worth_keeping(kept, context.options)
    suspects = before.scores.suspect_seeds
    suspects = suspects[np.isin(pair_keys(*suspects.T), pair_keys(*task.seeds.T))]
    learned = replace(
        before.scores, pairs=kept.drop(columns="offset"), notes=[], suspect_seeds=suspects, evidence=labels
    )
    state = replace(last.learned, pairs=kept, seeds=prepared.seeds)
    return Checkpoint(now, task.seeds, task.rejected, combined(prepared, learned, context.options), state, drift)


def _differing(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    old_keys, new_keys = pair_keys(*old.T), pair_keys(*new.T)
    return np.concatenate([old[~np.isin(old_keys, new_keys)], new[~np.isin(new_keys, old_keys)]])


def _edge_drift(last: Checkpoint, before: Checkpoint, now: Marks) -> float:
    """At least this share of the edges has changed. An account that changed but kept its degree counts as one edge."""
    moved = total = 0
    for old, kept, new in zip(last.accounts, before.accounts, now, strict=True):
        growth = np.abs(new[2].astype(np.int64) - kept[2].astype(np.int64))
        moved += np.maximum(growth, new[1] != kept[1]).sum() + int(old[2].sum() - kept[2].sum())
        total += max(int(old[2].sum()), old.shape[1])
    return float(moved / max(total, 1))


def _seed_drift(had: int, has: int, differing: int) -> float:
    """A seed taken back may have misled the model. New ones only have more to teach once they about double the old."""
    added = (differing + has - had) / 2
    return (differing - added + SETTINGS.most_drift * max(added, 0)) / max(had, SETTINGS.fewest_seeds)


def _orphans(last: Checkpoint, now: Marks, side: int) -> np.ndarray:
    """The accounts whose seed or likely partner is no longer there."""
    gone = ~among(last.accounts[1 - side][0], now[1 - side][0])
    if not gone.any():
        return np.zeros(0, np.int64)
    pairs = last.scores.pairs
    pairs = np.concatenate([last.seeds, pairs.loc[pairs["score"] >= SETTINGS.smallest_belief, ["a", "b"]]])
    lost = pairs[gone[pairs[:, 1 - side]]]
    return np.flatnonzero(among(now[side][0], last.accounts[side][0, lost[:, side]]))


def _still_believed(pairs: pd.DataFrame, task: PreparedTask, active: list[np.ndarray]) -> pd.DataFrame:
    """Drop the beliefs that would only keep themselves alive, and make their accounts `active`.

    Those are any island of matched pairs that the change has cut off from the seeds.
    """
    i, j, _ = pair_arrays(pairs)
    stands = (task.first[0][i] == i) & (task.first[1][j] == j)
    (a, b), matched = task.graphs, pairs.loc[stands & (pairs["score"] > SETTINGS.matched_belief), ["a", "b"]].to_numpy()
    partner = np.full(a.size, -1, np.int32)
    partner[matched[:, 0]], partner[task.seeds[:, 0]] = matched[:, 1], task.seeds[:, 1]
    common = twin_slots(a.edges, b.edges, partner) >= 0
    island = components(a.size, a.owner[common], a.edges.neighbour[common])
    touched = island[matched[active[0][matched[:, 0]] | active[1][matched[:, 1]], 0]]
    adrift = matched[np.isin(island[matched[:, 0]], np.setdiff1d(touched, island[task.seeds[:, 0]]))]
    active[0][adrift[:, 0]] = active[1][adrift[:, 1]] = True
    stands &= ~among(pair_keys(i, j), pair_keys(*adrift.T))
    return pairs if stands.all() else pairs[stands]


def _features(whole: Fold, pairs: pd.DataFrame) -> Features:
    whole.adopt(pairs_matrix(pairs, whole.shape, SETTINGS.smallest_belief))
    # The same random codes as last time, so that what has not changed looks the same.
    whole.rng = np.random.default_rng(0)
    return whole.features()


def _rescored(
    whole: Fold, features: Features, task: Task, old: pd.DataFrame, active: list[np.ndarray], scorer: Scorer
) -> ScoredCandidates:
    """Score the active accounts' pairs, new and old, against their rivals."""
    asking = [mask & free for mask, free in zip(active, whole.free, strict=True)]
    proposed = features.propose(Search(asking, whole.free, everyone(task), SETTINGS.proposals))
    a, b, _ = pair_arrays(old)
    touched = active[0][a] | active[1][b]
    i, j = whole.open_pairs([*proposed, (a[touched], b[touched])])
    own = active[0][i] | active[1][j]
    in_own = [np.bincount(each[own], minlength=size) > 0 for each, size in zip((i, j), whole.shape, strict=True)]
    near, rivals = in_own[0][i] | in_own[1][j], in_own[0][a] | in_own[1][b]
    return ScoredCandidates(features, *whole.open_pairs([(i[near], j[near]), (a[rivals], b[rivals])]), scorer)


def _merged(old: pd.DataFrame, scored: ScoredCandidates, active: list[np.ndarray]) -> tuple[pd.DataFrame, np.ndarray]:
    """The old pairs with what has really changed, and the pairs that changed enough to matter to those around them."""
    fresh = matrix_pairs(scored.matrix(scored.marginals()[0]))
    fresh = fresh[active[0][fresh["a"]] | active[1][fresh["b"]]]
    old_keys, keys = np.append(pair_keys(old["a"], old["b"]), -1), pair_keys(fresh["a"], fresh["b"])
    row = np.searchsorted(old_keys[:-1], keys)
    row[old_keys[row] != keys] = len(old)
    was, offset = (np.append(old[column].to_numpy(), 0)[row] for column in ("score", "offset"))
    seen = fresh["score"].to_numpy()
    # The offset corrects a step that sees what the full run saw. It must not hold up a pair that has lost its support.
    offset = np.where(seen < expit(log_odds_of(was) - offset) - SETTINGS.news, np.minimum(offset, 0), offset)
    score = expit(log_odds_of(seen) + offset)
    fresh = fresh.assign(score=score, offset=offset.astype(np.float32))
    shift, change = np.abs(log_odds_of(score) - log_odds_of(was)), np.abs(score - was)
    unlisted = ~(np.isin(fresh["a"], old["a"], kind="table") & np.isin(fresh["b"], old["b"], kind="table"))
    moved = ((shift > SETTINGS.least_log_odds_change) & (change > SETTINGS.least_change)) | unlisted
    kept = np.bincount(row[moved], minlength=len(old) + 1)[:-1] == 0
    news = fresh.loc[change > SETTINGS.news, ["a", "b"]].to_numpy()
    fresh = fresh[moved].join(Attribution(scored).weigh(fresh[moved]))
    return sorted_pairs(pd.concat([old[kept], fresh], ignore_index=True)), news
