"""Three or more networks: linking them together against linking them pair by pair. Needs no database.

usage: python benchmarks/people.py FOLDER [FOLDER ...] [--threshold P] [--split N]

A folder has a.csv, b.csv and so on, perhaps a_accounts.csv, and seeds.csv and truth.csv with a row for each person.
The truth must be complete. --split draws the same number of seeds afresh, with that random seed.
"""

import argparse
import time
from itertools import combinations
from pathlib import Path

import pandas as pd

from linkctl.api.link import Linked
from linkctl.api.link_frames import link_frames
from linkctl.api.tables import stacked
from linkctl.loaders.seeds import as_links
from linkctl.model.options import UiutdcOptions
from linkctl.store.known import PAIR


def pairs_in(people: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Every two accounts in a row, with the row's probability if it has one."""
    pairs = as_links(people[names].fillna(""))
    return pairs.join(people.filter(["probability"])).reset_index(drop=True)


def judged(found: pd.DataFrame, seeds: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """The pairs that are not seeds, with `right`."""
    found = found[~pd.MultiIndex.from_frame(found[PAIR]).isin(pd.MultiIndex.from_frame(seeds))]
    return found.assign(right=pd.MultiIndex.from_frame(found[PAIR]).isin(pd.MultiIndex.from_frame(truth)))


def right_at(links: pd.DataFrame, precision: float) -> int:
    """The most right links that some threshold gives at this precision or better."""
    right = links.sort_values("probability", ascending=False)["right"].cumsum().to_numpy()
    return int(right[right >= precision * pd.RangeIndex(1, len(right) + 1)].max(initial=0))


def show(title: str, pairs: pd.DataFrame, truth: pd.DataFrame) -> None:
    right, precision = pairs["right"].sum(), pairs["right"].mean()
    print(f"  {title}: {right} right of {len(pairs)}, precision {precision:.3f}, recall {right / len(truth):.3f}")


def measure(folder: Path, threshold: float, split: int | None) -> None:
    known, hidden = (pd.read_csv(folder / f"{name}.csv", dtype=str) for name in ("seeds", "truth"))
    if split is not None:
        everyone = pd.concat([known, hidden]).sample(frac=1, random_state=split, ignore_index=True)
        known, hidden = everyone[: len(known)], everyone[len(known) :]
    names = list(known)
    seeds, truth = pairs_in(known, names), pairs_in(hidden, names)

    def link(some: list[str], threshold: float) -> Linked:
        profiles = {name: file for name in some if (file := folder / f"{name}_accounts.csv").exists()}
        edges = {name: folder / f"{name}.csv" for name in some}
        options = UiutdcOptions(rounds=None, threshold=threshold)
        return link_frames(edges, known[some].dropna(thresh=2), accounts=profiles, undirected=True, options=options)

    start = time.process_time()
    together = link(names, threshold)
    print(f"{folder.name}: {time.process_time() - start:.0f} CPU seconds")
    show("pairs inside identities", judged(pairs_in(together.identities, names), seeds, truth), truth)
    apart = stacked([link(list(pair), threshold=0).links for pair in combinations(names, 2)])
    last = names[-1]
    for title, links in (("together", together.links), ("pair by pair", apart)):
        links = judged(pairs_in(links, names), seeds, truth)
        written = links[links["probability"] >= threshold]
        show(f"{title}, all links", written, truth)
        show(f"{title}, links into {last}", written[written["network_b"] == last], truth[truth["network_b"] == last])
        if title == "together":
            precision = written.loc[written["network_b"] == last, "right"].mean()
    print(
        f"  pair by pair, at precision {precision:.3f}: {right_at(links[links['network_b'] == last], precision)} right"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--threshold", type=float, default=UiutdcOptions.threshold)
    parser.add_argument("--split", type=int)
    arguments = parser.parse_args()
    for each in arguments.folders:
        measure(each, arguments.threshold, arguments.split)
