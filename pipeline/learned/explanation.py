"""What each kind of evidence added to a candidate's log odds, kept for `linkctl explain`."""

import numpy as np
import pandas as pd

from linkctl.pipeline.learned.contest import PAIRS_IN_A_BLOCK, Contest, describe, feature_names
from linkctl.pipeline.threads import blocks_of, in_parallel

# Two candidates are too close to call when the weaker has this share of the stronger's score.
NEAR_TIE = 0.8


def with_evidence(candidates: pd.DataFrame, contest: Contest) -> pd.DataFrame:
    """Add a column `evidence_KIND` for each kind: the log odds lost if that evidence were an ordinary candidate's.

    `candidates` is sorted by a.
    """
    scorer = contest.scorer
    i, j = (candidates[side].to_numpy(np.int32) for side in "ab")
    kinds = np.array([name.partition(":")[0] for name in feature_names(contest.view)])
    sample = np.arange(len(contest.log_odds))[:: len(contest.log_odds) // 4096 + 1]
    ordinary = (
        np.median(contest.features(sample), axis=1)[: len(kinds), None] if len(sample) else np.zeros((len(kinds), 1))
    )

    def weigh(block: slice) -> pd.DataFrame:
        features = describe(contest.view, i[block], j[block])
        projected = scorer.project(features)
        whole, evidence = scorer.finish(projected), {}
        for kind in dict.fromkeys(kinds):
            rows = np.flatnonzero(kinds == kind)
            excess = scorer.project((features[rows] - ordinary[rows]).astype(np.float32), first=rows[0])
            evidence[f"evidence_{kind}"] = (whole - scorer.finish(projected - excess)).round(2)
        return pd.DataFrame(evidence)

    weighed = pd.concat(in_parallel(weigh, blocks_of(len(i), PAIRS_IN_A_BLOCK)), ignore_index=True)
    return pd.concat([candidates, weighed], axis=1)


def with_ambiguity(pairs: pd.DataFrame) -> pd.DataFrame:
    """Mark the pairs that share an account's first place, or nearly."""
    ambiguous = np.zeros(len(pairs), bool)
    for side in "ab":
        near_best = pairs["score"] >= NEAR_TIE * pairs.groupby(side)["score"].transform("max")
        ambiguous |= near_best & (near_best.groupby(pairs[side]).transform("sum") > 1)
    return pairs.assign(ambiguous=ambiguous)
