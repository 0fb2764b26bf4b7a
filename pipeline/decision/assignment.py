"""From scored pairs (frames with columns a, b and score) to ranked candidates and one-to-one links."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.matching import Task
from linkctl.pipeline.decision.ranking import places

# Two candidates are too close to call when the weaker has this share of the stronger's score.
NEAR_TIE = 0.8
BOTH_PROBABLE = 0.6


def pair_keys(a: np.ndarray | pd.Series, b: np.ndarray | pd.Series) -> np.ndarray:
    """One integer for each pair, which sorts by a and then b."""
    return np.asarray(a, np.int64) << 32 | np.asarray(b, np.int64)


def distinct_keys(parts: list[np.ndarray]) -> np.ndarray:
    """The pair keys in any of the parts, sorted and once each."""
    keys = np.concatenate(parts)
    keys.sort()
    return keys[np.diff(keys, prepend=-1) > 0]


def among(keys: np.ndarray, others: np.ndarray) -> np.ndarray:
    """`np.isin`, by hashing, which is several times as fast on pair keys."""
    return pd.Index(keys, copy=False).isin(others)


def scored_pairs(a: np.ndarray, b: np.ndarray, score: np.ndarray) -> pd.DataFrame:
    columns = {"a": a.astype(np.int64), "b": b.astype(np.int64), "score": score.astype(np.float64)}
    return pd.DataFrame(columns, copy=False)


def matrix_pairs(matrix: sp.sparray, least: float = 0) -> pd.DataFrame:
    entries = matrix.tocoo(copy=False)
    kept = entries.data >= least if least else slice(None)
    return scored_pairs(entries.row[kept], entries.col[kept], entries.data[kept])


def pairs_matrix(pairs: pd.DataFrame, shape: tuple[int, int], least: float = 0) -> sp.csr_array:
    a, b, score = pair_arrays(pairs)
    kept = score >= least
    return sp.csr_array((score.astype(np.float32)[kept], (a.astype(np.int32)[kept], b.astype(np.int32)[kept])), shape)


def sorted_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    """By a and then b. A table that is in that order already is not copied."""
    keys = pair_keys(pairs["a"], pairs["b"])
    is_sorted = (keys[1:] >= keys[:-1]).all()
    return (pairs if is_sorted else pairs.take(np.argsort(keys, kind="stable"))).reset_index(drop=True)


def open_pairs(pairs: pd.DataFrame, task: Task, several: Sequence[bool] = (False, False)) -> pd.DataFrame:
    """Leave out the known pairs, and those that would give a seed's account a second partner.

    `several` says, for a and for b, whether a person may have more than one account there.
    """
    closed = among(pair_keys(pairs["a"], pairs["b"]), pair_keys(*np.r_[task.rejected, task.seeds].T))
    for side, accounts, allowed in zip("ab", task.seeds.T, several[::-1], strict=True):
        if not allowed:
            closed |= pairs[side].isin(accounts).to_numpy()
    return pairs[~closed] if closed.any() else pairs


def open_candidates(
    proposed: Sequence[tuple[np.ndarray, np.ndarray]], free: Sequence[np.ndarray], rejected: sp.csr_array
) -> tuple[np.ndarray, np.ndarray]:
    """The proposed pairs of free accounts: sorted, once each, and without the rejected."""
    keys = distinct_keys([pair_keys(i, j) for i, j in proposed])
    if rejected.nnz:
        keys = keys[~among(keys, pair_keys(*rejected.nonzero()))]
    i, j = (keys >> 32).astype(np.int32), keys.astype(np.int32)
    is_open = free[0].take(i) & free[1].take(j)
    return i[is_open], j[is_open]


def one_to_one(pairs: pd.DataFrame) -> np.ndarray:
    """The pairs whose accounts are in no other pair."""
    return pairs.loc[~(pairs["a"].duplicated(keep=False) | pairs["b"].duplicated(keep=False)), ["a", "b"]].to_numpy()


def ranks(owner: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each candidate's place in its owner's list, from 0."""
    return places(owner, score, np.arange(len(owner)))[0]


def is_top(a: np.ndarray, b: np.ndarray, score: np.ndarray, top: int) -> np.ndarray:
    """Which pairs are among the `top` best of either of their accounts."""
    return (places(a, score, b)[0] < top) | (places(b, score, a)[0] < top)


def top_candidates(pairs: pd.DataFrame, top: int, links: pd.DataFrame | None = None) -> pd.DataFrame:
    """Each account's `top` best pairs, on both sides, with their `rank`. A linked pair is always among them."""
    a, b, score = pair_arrays(pairs)
    kept = is_top(a, b, score, top)
    if links is not None:
        kept[~kept] = among(pair_keys(a[~kept], b[~kept]), pair_keys(links["a"], links["b"]))
    a, b, score = a[kept], b[kept], score[kept]
    rank = np.minimum(places(a, score, b)[1], places(b, score, a)[1]) + 1
    del score  # the table may take gigabytes
    order = np.empty(len(a), np.int32)
    order[np.r_[0, np.bincount(a).cumsum()][a] + places(a, -rank, b)[0]] = np.arange(len(a), dtype=np.int32)
    del a, b
    return pairs.take(np.flatnonzero(kept)[order]).reset_index(drop=True).assign(rank=rank[order].astype(np.int64))


def pair_arrays(pairs: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return pairs["a"].to_numpy(np.int64), pairs["b"].to_numpy(np.int64), pairs["score"].to_numpy(np.float64)


def mutual_best(pairs: pd.DataFrame) -> pd.DataFrame:
    """Two-way matching: the pairs that both accounts rank first, with no tie."""
    score, mutual = pairs["score"].to_numpy(np.float64), np.ones(len(pairs), bool)
    comparable = np.fmax(score, -np.inf)  # a missing score beats no other
    for side in "ab":
        owner, accounts = pd.factorize(pairs[side])  # another tool's predictions have ids, not positions
        is_best = score == highest(owner, comparable, len(accounts), least=-np.inf)[owner]
        mutual &= is_best & (np.bincount(owner[is_best], minlength=len(accounts)) == 1)[owner]
    return pairs[mutual]


def best_first(pairs: pd.DataFrame) -> pd.DataFrame:
    """Best score first, each account once. Accounts whose best pairs tie stay unlinked: either would be a guess."""
    chosen = [mutual_best(pairs)]
    while len(chosen[-1]):
        pairs = pairs[~(pairs["a"].isin(chosen[-1]["a"]) | pairs["b"].isin(chosen[-1]["b"]))]
        chosen.append(mutual_best(pairs))
    return pd.concat(chosen).sort_values("a", ignore_index=True)


def links_above(pairs: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """The one-to-one links (a, b, probability) among the pairs that score at least `threshold`."""
    pairs = pairs.loc[pairs["score"] >= threshold, ["a", "b", "score"]].sort_values(["a", "b"])
    # Rivals that are both probable are one person's duplicates, so either will do.
    nudge = np.where(pairs["score"] > BOTH_PROBABLE, np.linspace(1e-9, 0, len(pairs)), 0)
    return best_first(pairs.assign(probability=pairs["score"], score=pairs["score"] + nudge)).drop(columns="score")


def with_ambiguity(pairs: pd.DataFrame) -> pd.DataFrame:
    """Mark the pairs that share an account's first place, or nearly."""
    *sides, score = pair_arrays(pairs)
    ambiguous = np.zeros(len(pairs), bool)
    for accounts in sides:
        best = highest(accounts, score, accounts.max(initial=0) + 1, least=-np.inf)
        near_best = score >= (NEAR_TIE * best)[accounts]
        ambiguous |= near_best & (np.bincount(accounts[near_best], minlength=len(best)) > 1)[accounts]
    return pairs.assign(ambiguous=ambiguous & (score <= BOTH_PROBABLE))


def highest(owner: np.ndarray, score: np.ndarray, size: int, least: float = 0) -> np.ndarray:
    """Each owner's best score."""
    best = np.full(size, least, score.dtype)
    np.maximum.at(best, owner, score)
    return best
