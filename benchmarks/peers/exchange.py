"""The peers' side of an exchange of files with benchmarks/accuracy.py. It must not import linkctl.

The folder given on the command line holds a.csv, b.csv, a_accounts.csv, b_accounts.csv and seeds.csv, and no truth.
Each network's ids count up from 0. A peer adds candidates.csv (a, b, score), links.csv (a, b, probability), cost.json.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd


def read_profiles(folder: Path) -> list[pd.DataFrame]:
    """A row for every account of a, then of b, in order of id. Blanks are missing."""
    files = [folder / f"{side}_accounts.csv" for side in "ab"]
    return [pd.read_csv(file, dtype=str, keep_default_na=False, na_values=[""]).drop(columns="id") for file in files]


def serve(match: Callable[[Path], tuple[pd.DataFrame, pd.DataFrame]]) -> None:
    folder = Path(sys.argv[1])
    wall, cpu = time.perf_counter(), time.process_time()
    candidates, links = match(folder)
    cost = {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
    candidates.to_csv(folder / "candidates.csv", index=False)
    links.to_csv(folder / "links.csv", index=False)
    (folder / "cost.json").write_text(json.dumps(cost))
