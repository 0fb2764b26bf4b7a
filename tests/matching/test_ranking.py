import numpy as np
import pandas as pd
import pytest

from linkctl.pipeline.decision.assignment import mutual_best, top_candidates


@pytest.mark.parametrize(("accounts", "pairs"), [(3, 0), (40, 300), (400, 60_000)])
def test_the_best_candidates_are_those_of_a_plain_sort_with_ties_in_lists_of_any_length(accounts, pairs):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(accounts, size=(pairs, 2)), columns=["a", "b"]).drop_duplicates()
    table["score"] = rng.normal(size=len(table)).round(1)
    links = table[:3]

    ordered = table.sort_values(["score", "a", "b"], ascending=[False, True, True])
    is_top = (ordered.groupby("a").cumcount() < 4) | (ordered.groupby("b").cumcount() < 4)
    kept = ordered[is_top | ordered.index.isin(links.index)]
    rank = np.minimum(*(kept.groupby(side)["score"].rank(method="min", ascending=False) for side in "ab"))
    expected = kept.assign(rank=rank.astype(np.int64)).sort_values(["a", "rank", "b"], ignore_index=True)
    pd.testing.assert_frame_equal(top_candidates(table, 4, links), expected)


@pytest.mark.parametrize("ids", [int, str])
@pytest.mark.parametrize("pairs", [0, 300])
def test_two_way_matching_takes_untied_first_places_and_passes_over_missing_scores(ids, pairs):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(60, size=(pairs, 2)), columns=["a", "b"]).drop_duplicates().astype(ids)
    table["score"] = rng.choice([np.nan, -np.inf, *range(-6, 2)], len(table))

    a, b = (table.groupby(side)["score"].rank(method="max", ascending=False) for side in "ab")
    pd.testing.assert_frame_equal(mutual_best(table), table[(a == 1) & (b == 1)])
