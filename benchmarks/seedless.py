"""Print how `linkctl link`'s matcher does with no profiles and few or no seeds, as Markdown, beside FUGAL's method.

DATA holds a folder for each task, with a.csv, b.csv, seeds.csv and truth.csv. No database is used.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from harness import load, show
from peers.fugal import align

from linkctl.model.matching import Task
from linkctl.model.network import Network
from linkctl.model.options import UiutdcOptions
from linkctl.pipeline.engine import match
from linkctl.pipeline.evaluation import metrics

TASKS = ["highschool-80", "voles-80", "yeast-25", "allmovie-imdb", "acm-dblp", "friendfeed-twitter", "weibo-douban"]
FIGURES = ["recall", "precision", "strict_precision"]


def figures(links: pd.DataFrame, truth: np.ndarray, started: float) -> list[float]:
    scores = metrics.link_scores(links, metrics.pairs_frame(truth)) if len(links) else {"recall": 0}
    return [len(links), *(scores.get(name, np.nan) for name in FIGURES), time.process_time() - started]


def cells(draws: list[list[float]]) -> list:
    """Means over the draws that have each figure."""
    links, *shares, seconds = pd.DataFrame(draws).mean()
    return [f"{links:,.0f}", *("-" if np.isnan(share) else share for share in shares), f"{seconds:.0f}"]


def shuffled(network: Network, random: np.random.Generator | None) -> tuple[Network, np.ndarray]:
    """The same graph with its ids handed out afresh, and each account's new position."""
    if random is None:
        return network, np.arange(network.size)
    place = random.permutation(network.size)
    edges = pd.DataFrame({"source": place[network.source], "target": place[network.target]})
    edges = edges.assign(**{name: v for name in ("weight", "type") if (v := getattr(network, name)) is not None})
    return Network.from_positions(network.name, network.ids, edges, network.profiles, network.undirected), place


def rows(name: str, options: argparse.Namespace) -> Iterator[list]:
    task, truth = load(options.data / name)
    pairs = np.concatenate([task.seeds, truth])
    for count in options.seeds:
        draws = []
        for draw in range(options.draws):
            random = np.random.default_rng(draw)
            (a, in_a), (b, in_b) = (shuffled(network, random if draw else None) for network in task.networks)
            seeds, held_out = np.split(random.permutation(np.c_[in_a[pairs[:, 0]], in_b[pairs[:, 1]]]), [count])
            started = time.process_time()
            links = match(Task(a, b, seeds), UiutdcOptions(rounds=None)).links
            draws.append(figures(links, held_out, started))
        yield [name, f"linkctl, {count} seeds" if count else "linkctl", *cells(draws)]
    if max(task.a.size, task.b.size) <= options.max_accounts:
        started = time.process_time()
        links = metrics.pairs_frame(align(task.a.adjacency(), task.b.adjacency(), options.mu))
        yield [name, "FUGAL", *cells([figures(links.assign(probability=np.nan), pairs, started)])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, metavar="DATA")
    add("--tasks", nargs="+", default=TASKS, metavar="TASK", help=f"folders of DATA (default: {', '.join(TASKS)})")
    add("--seeds", nargs="*", type=int, default=[0], metavar="N", help="numbers of random seeds (default: 0)")
    add("--draws", type=int, default=3, help="of the ids and seeds, to average over (default: %(default)s)")
    add("--max-accounts", type=int, default=2000, help="in a network, for FUGAL (default: %(default)s)")
    add("--mu", type=float, default=0.5, help="FUGAL's weight of features against edges (default: %(default)s)")
    options = parser.parse_args()
    header = ["task", "method", "links", "recall", "precision", "strict precision", "CPU seconds"]
    show("Without seeds", header, (row for name in options.tasks for row in rows(name, options)))


if __name__ == "__main__":
    main()
