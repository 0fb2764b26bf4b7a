# /// script
# requires-python = ">=3.14"
# dependencies = ["splink==5.0.0", "pandas"]
# ///
"""Splink on a task of tables, with no labels: run_splink_tables.py TASK_FOLDER OUT_FOLDER THRESHOLD...

For the FEBRL tasks and historical-50k, the columns, blocking and training follow Splink's own examples on those data
sets. The other two were set up in the same manner, with their columns cleaned and lined up first.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import pandas as pd
import splink.comparison_level_library as cll
import splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on


@dataclass(frozen=True)
class Setup:
    """A rule is the columns or expressions that must be equal, between bars."""

    link_type: str
    comparisons: list
    blocking: list[str]
    sure: list[str]  # rules with few false matches, from which the prior is estimated
    sure_recall: float
    training: list[str]
    clean: Callable[[pd.DataFrame], pd.DataFrame] = lambda table: table
    one_to_one: bool = False
    more_blocking: list[str] = field(default_factory=list)  # as SQL


def exact(column: str) -> cl.ExactMatch:
    return cl.ExactMatch(column).configure(term_frequency_adjustments=True)


def rules(texts: list[str]) -> list:
    return [block_on(*text.split("|")) for text in texts]


def febrl(pairs: bool) -> Setup:
    comparisons = [
        *(cl.NameComparison(column) for column in ("given_name", "surname")),
        cl.DateOfBirthComparison("date_of_birth", input_is_string=True, datetime_format="%Y%m%d"),
        cl.DamerauLevenshteinAtThresholds("soc_sec_id", [1, 2] if pairs else [2]),
        exact("street_number"),
        cl.DamerauLevenshteinAtThresholds("postcode", [1, 2]).configure(term_frequency_adjustments=True)
        if pairs
        else exact("postcode"),
    ]
    names = ["given_name|surname", "state|address_1", "street_number|address_1"] if pairs else ["given_name", "surname"]
    return Setup(
        "link_only" if pairs else "dedupe_only",
        comparisons,
        [*names, "date_of_birth", "soc_sec_id", "postcode"],
        ["soc_sec_id", "given_name|surname|date_of_birth"],
        0.8 if pairs else 0.9,
        ["date_of_birth", "postcode"],
        one_to_one=pairs,
        more_blocking=["l.given_name = r.surname AND l.surname = r.given_name"],
    )


def historical() -> Setup:
    area = "substr(postcode_fake, 1, 3)"
    return Setup(
        "dedupe_only",
        [
            cl.ForenameSurnameComparison("first_name", "surname", forename_surname_concat_col_name="both_names"),
            cl.DateOfBirthComparison("dob", input_is_string=True),
            cl.PostcodeComparison("postcode_fake"),
            exact("birth_place"),
            exact("occupation"),
        ],
        [
            *(f"{place}|{name}" for place in ("dob", area) for name in ("first_name", "surname")),
            *(f"dob|{place}" for place in ("birth_place", area)),
            "substr(first_name, 1, 3)|substr(surname, 1, 4)",
            "substr(first_name, 1, 2)|substr(surname, 1, 2)|substr(dob, 1, 4)",
        ],
        ["first_name|surname|dob", "dob|postcode_fake", "substr(first_name, 1, 2)|surname|substr(postcode_fake, 1, 2)"],
        0.6,
        ["first_name|surname", "dob"],
        lambda table: table.assign(both_names=table["first_name"] + " " + table["surname"]),
    )


def lined_up(table: pd.DataFrame) -> pd.DataFrame:
    """Both customer tables under the first one's titles, and in one spelling."""
    table = table.rename(columns={"email_address": "email", "mobile": "phone", "birth_date": "dob"})
    if "full_name" in table:
        name = table["full_name"].str.replace(r"(.+), (.+)", r"\2 \1", regex=True).str.split()
        address = table["address"].str.split(", ")
        table = table.assign(first_name=name.str[0], last_name=name.str[-1], street=address.str[0], zip=address.str[1])
    born = pd.to_datetime(table["dob"], format="mixed", errors="coerce").dt.strftime("%Y-%m-%d")
    return table.assign(
        first_name=table["first_name"].str.lower().str.strip("."),
        last_name=table["last_name"].str.lower(),
        email=table["email"].str.lower().str.replace(r"\+.*@", "@", regex=True),
        phone=table["phone"].str.replace(r"\D", "", regex=True).str[-10:],
        dob=born.mask(born == "1900-01-01"),
        street=table["street"].str.lower().str.replace(r" \w+$", "", regex=True),
    )[["unique_id", "first_name", "last_name", "email", "phone", "dob", "street", "zip"]]


def customers() -> Setup:
    # Splink takes its comparisons to be independent, so all that a household shares goes into one.
    same = {column: cll.ExactMatchLevel(column) for column in ("email", "phone", "street", "zip", "last_name")}
    contact = cll.Or(same["email"], same["phone"], same["street"])
    household = cl.CustomComparison(
        output_column_name="household",
        comparison_levels=[
            cll.And(contact, same["last_name"]),
            contact,
            cll.And(same["zip"], same["last_name"]),
            cll.ExactMatchLevel("last_name", term_frequency_adjustments=True),
            cll.JaroWinklerLevel("last_name", 0.9),
            cll.ElseLevel(),
        ],
    )
    return Setup(
        "link_and_dedupe",
        [cl.NameComparison("first_name"), cl.DateOfBirthComparison("dob", input_is_string=True), household],
        ["email", "phone", "street", "dob", "first_name|last_name", "zip|last_name"],
        ["first_name|last_name|dob", "first_name|email"],
        0.8,
        ["dob", "first_name", "email"],
        lined_up,
    )


def census() -> Setup:
    years = [cll.AbsoluteDifferenceLevel("birth_year", gap) for gap in (0, 1, 2, 5)]
    born = cl.CustomComparison(
        output_column_name="birth_year", comparison_levels=[cll.NullLevel("birth_year"), *years, cll.ElseLevel()]
    )
    return Setup(
        "link_only",
        [cl.NameComparison("first_name"), cl.NameComparison("last_name"), exact("middle_name"), born],
        ["last_name", "substr(first_name, 1, 1)|substr(last_name, 1, 3)", "first_name|substr(last_name, 1, 1)"],
        ["first_name|last_name|birth_year"],
        0.4,
        ["first_name|last_name", "last_name|birth_year", "first_name|birth_year"],
        lambda table: table.assign(
            birth_year=pd.to_numeric(table["birth_year"]), middle_name=table["middle_name"].str[0]
        ),
        one_to_one=True,
    )


SETUPS = {
    "febrl4": lambda: febrl(pairs=True),
    "febrl3": lambda: febrl(pairs=False),
    "historical-50k": historical,
    "customers": customers,
    "iowa-census": census,
}


def trained(folder: Path, setup: Setup) -> Linker:
    engine, tables = DuckDBAPI(duckdb.connect(config={"threads": 1})), []
    for file in sorted(folder.glob("?_accounts.csv")):
        table = pd.read_csv(file, dtype=str, keep_default_na=False, na_values=[""])
        table = setup.clean(table.rename(columns={table.columns[0]: "unique_id"}))
        tables.append(engine.register(table, dataset_display_name=file.name[0]))
    settings = SettingsCreator(
        link_type=setup.link_type,
        comparisons=setup.comparisons,
        blocking_rules_to_generate_predictions=[*rules(setup.blocking), *setup.more_blocking],
        retain_matching_columns=False,
    )
    linker = Linker(tables, settings)
    linker.training.estimate_probability_two_random_records_match(rules(setup.sure), recall=setup.sure_recall)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e7, seed=0)
    for rule in rules(setup.training):
        linker.training.estimate_parameters_using_expectation_maximisation(rule, estimate_without_term_frequencies=True)
    return linker


def main(folder: Path, out: Path, thresholds: list[float]) -> None:
    """Write THRESHOLD.csv (network, id, identity) for each, and the CPU seconds up to the first."""
    started, setup = time.process_time(), SETUPS[folder.name]()
    linker = trained(folder, setup)
    pairs = linker.inference.predict(threshold_match_probability=min(thresholds))
    for threshold in thresholds:
        if setup.one_to_one:
            found = linker.clustering.cluster_using_single_best_links(pairs, ["a", "b"], threshold)
        else:
            found = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, threshold)
        table = found.as_pandas_dataframe()
        accounts = {"network": table.get("source_dataset", "a"), "id": table["unique_id"]}
        pd.DataFrame(accounts | {"identity": table["cluster_id"]}).to_csv(out / f"{threshold}.csv", index=False)
        if threshold == thresholds[0]:
            (out / "seconds.json").write_text(json.dumps(time.process_time() - started))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [float(text) for text in sys.argv[3:]])
