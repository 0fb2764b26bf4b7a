# /// script
# requires-python = ">=3.14"
# dependencies = ["splink==5.0.0", "pandas"]
# ///
"""Splink's Fellegi-Sunter model on the profiles, trained on the seeds. It does not use the edges."""

from pathlib import Path

import duckdb
import pandas as pd
import splink.comparison_library as cl
from exchange import read_profiles, serve
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

CANDIDATES = """
SELECT unique_id_l AS a, unique_id_r AS b, match_weight AS score, match_probability AS probability FROM {this}
QUALIFY row_number() OVER (PARTITION BY a ORDER BY score DESC) <= 5
     OR row_number() OVER (PARTITION BY b ORDER BY score DESC) <= 5
"""
FREE = """
SELECT * FROM {this}
WHERE unique_id_l NOT IN (SELECT unique_id_l FROM seeds) AND unique_id_r NOT IN (SELECT unique_id_r FROM seeds)
"""


def settings(a: pd.DataFrame, b: pd.DataFrame) -> SettingsCreator:
    codes = [title for title in a if a[title].dropna().str.isdigit().all()]
    names = [title for title in a if title not in codes]
    parts = ["{}", "split_part({}, ' ', 1)", "split_part({}, ' ', -1)", "substr({}, 1, 4)"]
    return SettingsCreator(
        link_type="link_only",
        comparisons=[
            *(cl.NameComparison(title) for title in names),
            *(cl.ExactMatch(title).configure(term_frequency_adjustments=True) for title in codes),
        ],
        blocking_rules_to_generate_predictions=[
            block_on(*a.columns),
            *(block_on(part.format(title)) for title in names for part in parts),
        ],
        # Estimating this needs a rule with few false matches, and these profiles have none. One partner each, then.
        probability_two_random_records_match=1 / max(len(a), len(b)),
        retain_matching_columns=False,
    )


def trained(a: pd.DataFrame, b: pd.DataFrame, seeds: pd.DataFrame) -> Linker:
    engine = DuckDBAPI(duckdb.connect(config={"threads": 1}))
    tables = [
        engine.register(profiles.reset_index(names="unique_id"), dataset_display_name=side)
        for side, profiles in {"a": a, "b": b}.items()
    ]
    linker = Linker(tables, settings(a, b))
    labels = seeds.set_axis(["unique_id_l", "unique_id_r"], axis=1).assign(source_dataset_l="a", source_dataset_r="b")
    linker.training.estimate_u_using_random_sampling(max_pairs=1e7, seed=0)
    engine.register(labels, table_name="seeds")
    if len(seeds):
        linker.training.estimate_m_from_pairwise_labels("seeds")
    return linker


def cleaned(profiles: pd.DataFrame) -> pd.DataFrame:
    return profiles.apply(lambda column: column.str.lower().str.replace(r"[\s.,()_-]+", " ", regex=True).str.strip())


def match(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    a, b = map(cleaned, read_profiles(folder))
    linker = trained(a, b, pd.read_csv(folder / "seeds.csv", dtype=int))
    predictions = linker.inference.predict().query_sql(FREE)
    clusters = linker.clustering.cluster_using_single_best_links(
        predictions, ["a", "b"], threshold_match_probability=0.5, ties_method="drop"
    ).as_pandas_dataframe()
    pairs = clusters.pivot(index="cluster_id", columns="source_dataset", values="unique_id").dropna().astype(int)
    candidates = predictions.query_sql(CANDIDATES).as_pandas_dataframe()
    return candidates[["a", "b", "score"]], pairs.merge(candidates)[["a", "b", "probability"]]


if __name__ == "__main__":
    serve(match)
