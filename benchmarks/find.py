"""`find` against `link`, on records that were held out. It needs no database.

python benchmarks/find.py DATA [TASK ...]

A tenth of the last network's accounts is held out, and the rest is linked. A third of those records lose their
person's other accounts too, so that they are absent. Each is then looked up, and compared with what `link` says once
all the records are loaded.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from harness import show

from linkctl.loaders.networks import read_network
from linkctl.model.matching import Task
from linkctl.model.methods import DEFAULT
from linkctl.model.network import Network
from linkctl.model.options import UiutdcOptions
from linkctl.pipeline import engine
from linkctl.pipeline.lookup.finder import Finder, Match
from linkctl.pipeline.lookup.loaded import Loaded, Records, Result
from linkctl.pipeline.methods.context import Context

TASKS = ["customers", "febrl4", "febrl3", "dblp-names", "movielens", "evaders", "friendfeed-twitter"]
HELD_OUT, MOST_HELD_OUT, ABSENT, THRESHOLD = 0.1, 500, 1 / 3, 0.9
HEADER = ["task", "network given", "records", "same answer", "links: find, link", "wrong: find, link"]
HEADER += ["wrong predicted", "wrong among the absent", "Brier: find, link", "ms for one"]


def load(folder: Path) -> tuple[list[Network], np.ndarray, np.ndarray]:
    """The networks, each account's person, and the seeds. Accounts are numbered through."""

    def read(name: str) -> pd.DataFrame:
        return pd.read_csv(folder / name, dtype="str", keep_default_na=False)

    networks = []
    for name in "ab":
        edges, accounts, things = (
            path if (path := folder / f"{name}{end}.csv").exists() else None for end in ("", "_accounts", "_things")
        )
        networks += [read_network(name, edges, accounts, things=things)[0]] if edges or accounts or things else []
    everyone = pd.MultiIndex.from_tuples([(each.name, account) for each in networks for account in each.ids])
    if (folder / "people.csv").exists():
        person = read("people.csv").set_index(["network", "id"])["person"].reindex(everyone)
        return networks, pd.factorize(person)[0], np.zeros((0, 2), int)
    seeds, truth = (
        np.column_stack([each.ids.get_indexer(read(file)[each.name]) for each in networks])
        + np.array([0, networks[0].size])
        for file in ("seeds.csv", "truth.csv")
    )
    known, person = np.r_[seeds, truth], np.arange(len(everyone))
    person[known[:, 1]] = known[:, 0]
    return networks, person, seeds


def only(network: Network, kept: np.ndarray) -> Network:
    place, edges = np.cumsum(kept) - 1, kept[network.source] & kept[network.target]
    things = network.things
    things = None if things is None else things[kept[things["account"]]]
    return replace(
        network,
        ids=network.ids[kept],
        source=place[network.source[edges]].astype(np.int32),
        target=place[network.target[edges]].astype(np.int32),
        weight=None if network.weight is None else network.weight[edges],
        type=None if network.type is None else network.type[edges],
        profiles=network.profiles.reindex(range(network.size))[kept].reset_index(drop=True),
        things=None if things is None else things.assign(account=place[things["account"]]).reset_index(drop=True),
    )


def linked(networks: list[Network], kept: np.ndarray, seeds: np.ndarray, options: UiutdcOptions) -> Loaded:
    parts = [only(each, part) for each, part in zip(networks, np.split(kept, [networks[0].size]), strict=False)]
    a, b = parts[0], parts[-1]
    tasks = {(a.name, b.name): Task(a, b, (np.cumsum(kept) - 1)[seeds] - np.array([0, a.size]))}
    found = engine.run(tasks, DEFAULT, Context(options))
    return Loaded(tasks, {pair: Result.of(matches) for pair, matches in found.items()}, options)


def as_records(network: Network, held: np.ndarray, place: np.ndarray) -> Records:
    """`place` has the number of each of the network's accounts among the loaded ones, or -1."""
    own, record = only(network, held), np.where(held, np.cumsum(held) - 1, -1)
    edges = pd.concat(
        pd.DataFrame({"record": record[one], "account": place[other], "out": out or network.undirected}).assign(
            **{"in": not out or network.undirected}
        )
        for one, other, out in ((network.source, network.target, True), (network.target, network.source, False))
    ).query("record >= 0 and account >= 0")
    return Records(own.ids, own.profiles, edges if len(edges) else None, own.things)


def measure(name: str, folder: Path, draw: int) -> list[list]:
    networks, person, seeds = load(folder)
    rng, last = np.random.default_rng(draw), networks[-1]
    start = len(person) - last.size
    open_accounts = rng.permutation(np.setdiff1d(np.arange(start, len(person)), seeds))
    open_accounts = open_accounts[~pd.Series(person[open_accounts]).duplicated()]
    held = open_accounts[: min(int(HELD_OUT * last.size), MOST_HELD_OUT)]
    is_held = np.isin(np.arange(len(person)), held)
    after = is_held | ~np.isin(person, person[held[: int(ABSENT * len(held))]])
    before, held = after & ~is_held, np.sort(held)
    has_duplicates = (folder / "people.csv").exists() and len(networks) > 1
    options = UiutdcOptions(rounds=None, duplicates=("a", "b") if has_duplicates else ())

    # What link says of each record: its likeliest account among those that were loaded before.
    whole, accounts = linked(networks, after, seeds, options), np.flatnonzero(before)
    place = np.cumsum(after) - 1
    said = whole.beliefs[place[held]][:, place[accounts]]
    by_link = accounts[said.argmax(axis=1)], said.max(axis=1).toarray()

    finder = Finder(linked(networks, before, seeds, options))
    records = as_records(last, is_held[start:], np.where(before, np.cumsum(before) - 1, -1)[start:])
    is_absent, rows = ~np.isin(person[held], person[accounts]), []
    for network in (len(networks) - 1, None):
        found = pd.DataFrame(finder.find(replace(records, network=network)), columns=Match._fields)
        found = found.assign(account=accounts[found["account"].to_numpy(int)])
        if network is not None and not finder.loaded.has_duplicates(network):  # link says nothing of its own network
            found = found[found["account"] < start]
        first = found.drop_duplicates("record").set_index("record").reindex(range(len(held)))
        by_find = first["account"].fillna(0).to_numpy(int), first["probability"].fillna(0).to_numpy()
        right = [person[account] == person[held] for account, _ in (by_find, by_link)]
        links = [probability >= THRESHOLD for _, probability in (by_find, by_link)]
        same = (links[0] == links[1]) & (~links[0] | (person[by_find[0]] == person[by_link[0]]))
        brier = [
            np.mean((is_right - p) ** 2 + (~is_right & ~is_absent))
            for is_right, (_, p) in zip(right, (by_find, by_link), strict=True)
        ]
        rows.append(
            [
                *(name, "no" if network is None else "yes", len(held), f"{same.mean():.1%}"),
                ", ".join(str(each.sum()) for each in links),
                ", ".join(str((each & ~is_right).sum()) for each, is_right in zip(links, right, strict=True)),
                f"{(1 - by_find[1])[links[0]].sum():.1f}",
                f"{(links[0] & is_absent).sum()} of {is_absent.sum()}",
                ", ".join(f"{each:.3f}" for each in brier),
                f"{1000 * seconds_for_one(finder, replace(records, network=network)):.0f}",
            ]
        )
    return rows


def seconds_for_one(finder: Finder, records: Records) -> float:
    times = []
    for n in range(15):
        one = records.block(slice(n, n + 1))
        one = one if one.edges is None or len(one.edges) else replace(one, edges=None)
        if one.edges is None and one.things is None and one.profiles.empty:
            continue
        started = time.perf_counter()
        finder.find(one)
        times.append(time.perf_counter() - started)
    return float(np.median(times))


def main(data: Path, tasks: list[str], draw: int) -> None:
    show("Held-out records", HEADER, (row for name in tasks for row in measure(name, data / name, draw)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--draw", type=int, default=0)
    main(**vars(parser.parse_args()))
