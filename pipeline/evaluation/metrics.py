"""How good a result is, against pairs that its matcher never saw.

Every frame has the columns `a` and `b`, holding ids or positions alike. `truth` is one-to-one.
"""

import numpy as np
import pandas as pd

PAIR = ["a", "b"]
CUTOFFS = (1, 10, 30, 50, 100)
CALIBRATION_BINS = 10


def pairs_frame(pairs: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(np.asarray(pairs).reshape(-1, 2), columns=PAIR)


def free_pairs(pairs: pd.DataFrame, seeds: pd.DataFrame) -> pd.DataFrame:
    """Each pair once, leaving out those with a seed's account: it is taken, and does not compete."""
    return without_seeds(pairs, seeds).drop_duplicates(PAIR)


def without_seeds(pairs: pd.DataFrame, seeds: pd.DataFrame) -> pd.DataFrame:
    taken = pairs["a"].isin(seeds["a"]) | pairs["b"].isin(seeds["b"])
    return pairs[~taken] if taken.any() else pairs


def true_ranks(candidates: pd.DataFrame, truth: pd.DataFrame) -> np.ndarray:
    """A row per true pair: its rank among its `a`'s candidates, and among its `b`'s.

    A tie counts against the true pair, and one that is not listed has an infinite rank.
    """
    score = candidates["score"].to_numpy(np.float64)
    # For each candidate, the true pair that has its `a` and the one that has its `b`. None is -1, a spare place.
    rows = [pd.Index(truth[side]).get_indexer(candidates[side]) for side in PAIR]
    is_true = (rows[0] == rows[1]) & (rows[0] >= 0)
    true_score = np.full(len(truth) + 1, np.nan)
    true_score[rows[0][is_true]] = score[is_true]
    ranks = np.column_stack([np.bincount(row[score >= true_score[row]], minlength=len(truth)) for row in rows])
    return np.where(ranks > 0, ranks, np.inf)


def rank_scores(ranks: np.ndarray, depth: int = CUTOFFS[-1]) -> dict[str, float]:
    """`hits@N` (the IFN-UIL paper's P@N) and `h@N` (its H@N) for N up to `depth`, and `mrr`."""
    cutoffs = [n for n in CUTOFFS if n <= depth]
    hits = {f"hits@{n}": float(np.mean(ranks <= n)) for n in cutoffs}
    graded = {f"h@{n}": float(np.maximum(n + 1 - ranks, 0).mean() / n) for n in cutoffs[1:]}
    return hits | graded | {"mrr": float(np.mean(1 / ranks))}


def ranking_scores(candidates: pd.DataFrame, truth: pd.DataFrame) -> dict[str, float]:
    """`rank_scores`, averaged over both directions."""
    return rank_scores(true_ranks(candidates, truth))


def judge(links: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """Add `right`, and `judged`: the truth names a partner for either account, so it can settle the link."""
    right = pd.MultiIndex.from_frame(links[PAIR]).isin(pd.MultiIndex.from_frame(truth[PAIR]))
    return links.assign(right=right, judged=links["a"].isin(truth["a"]) | links["b"].isin(truth["b"]))


def calibration_bins(judged: pd.DataFrame) -> pd.DataFrame:
    """By tenth of probability: how many `links`, their mean `claimed`, and the share `observed`."""
    tenth = np.minimum(np.floor(judged["probability"] * CALIBRATION_BINS), CALIBRATION_BINS - 1)
    bins = judged.groupby(tenth.rename("bin"))
    return bins.agg(links=("right", "size"), claimed=("probability", "mean"), observed=("right", "mean"))


def calibration_error(judged: pd.DataFrame) -> float:
    bins = calibration_bins(judged)
    return float(np.average((bins["claimed"] - bins["observed"]).abs(), weights=bins["links"]))


def link_scores(links: pd.DataFrame, truth: pd.DataFrame) -> dict[str, float]:
    """Recall, precision and, where the links have probabilities, calibration.

    The plain figures count the links that the truth can settle. The strict ones count every other link as wrong,
    which is exact where the truth is complete.
    """
    links = judge(links, truth)
    right, judged = int(links["right"].sum()), links[links["judged"]]
    scores = {
        "links": len(links),
        "one_to_one": links["a"].is_unique and links["b"].is_unique,
        "recall": right / len(truth),
        "precision": right / len(judged) if right else 0.0,
        "strict_precision": right / len(links) if right else 0.0,
    }
    if len(judged) and "probability" in links and not links["probability"].hasnans:
        scores |= {"calibration_error": calibration_error(judged), "strict_calibration_error": calibration_error(links)}
    return scores


def score(candidates: pd.DataFrame, links: pd.DataFrame, seeds: pd.DataFrame, truth: pd.DataFrame) -> dict[str, float]:
    return ranking_scores(free_pairs(candidates, seeds), truth) | link_scores(free_pairs(links, seeds), truth)


def wilson_interval(right: float, total: float) -> tuple[float, float]:
    """At 95%. Unlike scipy's, it takes weighted counts."""
    z = 1.96
    middle, spread = right + z**2 / 2, z * np.sqrt(right * (total - right) / max(total, 1e-9) + z**2 / 4)
    return float(max(middle - spread, 0) / (total + z**2)), float(min((middle + spread) / (total + z**2), 1))
