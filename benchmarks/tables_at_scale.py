"""Finding the duplicates among a million records, beside the same among 50,578. Needs no database.

python benchmarks/tables_at_scale.py DATA [--copies 20]

Each copy of historical-50k becomes other people: the letters of surnames and postcodes are swapped by a cipher of its
own, births move to other dates, and places and occupations are dealt out anew. Given names stay. So those three grow as
crowded as real ones do, and a person shares only a given name with their copies.
"""

import argparse
import resource
import time
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pandas as pd
from harness import show
from tables import f1, read

from linkctl import link_frames


def other_people(table: pd.DataFrame, copy: int) -> pd.DataFrame:
    if not copy:
        return table
    random = np.random.default_rng(copy)

    def dealt(column: pd.Series) -> pd.Series:
        values = column[column != ""].dropna().unique()
        return column.map(dict(zip(values, random.permutation(values), strict=True))).fillna(column)

    cipher = str.maketrans(ascii_lowercase, "".join(random.permutation(list(ascii_lowercase))))
    changed = {title: table[title].str.translate(cipher) for title in ("surname", "postcode_fake")}
    for title in ("full_name", "first_and_surname"):
        words = table[title].str.rpartition(" ")
        changed[title] = table[title].mask(words[0] != "", words[0] + " " + words[2].str.translate(cipher))
    year = pd.to_numeric(table["dob"].str[:4], errors="coerce").astype("Int64") + 5 * copy
    day = table["dob"].str[4:]
    day = day.where(day == "-01-01", dealt(day[day != "-01-01"]))  # that one stands for an unknown day
    changed["dob"] = table["dob"].mask(year.notna(), year.astype("str") + day)
    changed |= {title: dealt(table[title]) for title in ("birth_place", "occupation")}
    return table.assign(id=table["id"] + f"-{copy}", **changed)


def measure(folder: Path, copies: int) -> list:
    table = read(folder / "a_accounts.csv")
    person = pd.factorize(read(folder / "people.csv").set_index("id")["person"][table["id"]])[0]
    records = pd.concat([other_people(table, copy) for copy in range(copies)], ignore_index=True)
    truth = np.concatenate([person + copy * len(person) for copy in range(copies)])
    started = time.process_time()
    linked = link_frames(accounts={"a": records})
    seconds = time.process_time() - started
    found = pd.factorize(linked.accounts.set_index("id")["identity"][records["id"]])[0]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return [f"{len(records):,}", f"{seconds:.1f}", f"{peak:.1f}", f"{f1(truth, found):.4f}"]


def main(data: Path, copies: int) -> None:
    rows = (measure(data / "historical-50k", each) for each in (1, copies))
    show("Duplicates at scale", ["records", "CPU seconds", "peak GB", "F1"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--copies", type=int, default=20)
    main(**vars(parser.parse_args()))
