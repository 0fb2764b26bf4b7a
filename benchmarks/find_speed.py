"""The time of one look-up from Python, beside a full run, among few accounts and among many.

python benchmarks/find_speed.py [ACCOUNTS ...]

It invents two tables of customers with a few friendships, and links them in an empty database: the one that NEO4J_URI
names, or else a managed one. It drops them afterwards.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from harness import show

import linkctl
from linkctl.loaders.invented_customers import invent_customers

LOOK_UPS, ACCOUNTS_OF_A_PERSON = 30, 1.5
HEADER = ["accounts", "full run, s", "first call, s", "name and e-mail, ms", "whole profile, ms", "neighbours, ms"]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(accounts: int, workspace: linkctl.Workspace) -> Iterator[list]:
    world = invent_customers(round(accounts / ACCOUNTS_OF_A_PERSON))
    name, table = [*world.accounts.items()][-1]
    full = seconds(partial(linkctl.link, world.edges, accounts=world.accounts, undirected=True, workspace=workspace))
    find = partial(linkctl.find, workspace=workspace)
    records = table.iloc[:, 1:].sample(LOOK_UPS, random_state=0).to_dict("records")
    friends = world.edges[name].groupby("source")["target"].agg(list).sample(LOOK_UPS, random_state=0)
    first = seconds(partial(find, records[0]))
    kinds = (
        [partial(find, name=record["Name"], email=record["E-mail"]) for record in records],
        [partial(find, record) for record in records],
        [partial(find, network=name, neighbours=each) for each in friends],
    )
    medians = [f"{1000 * np.median([seconds(each) for each in kind]):.0f}" for kind in kinds]
    yield [f"{sum(map(len, world.accounts.values())):,}", f"{full:.0f}", f"{first:.0f}", *medians]
    for each in world.accounts:
        linkctl.drop(each, workspace=workspace)


def main(accounts: list[int]) -> None:
    with tempfile.TemporaryDirectory() as home:
        workspace = linkctl.Workspace(home)
        try:
            if workspace.connection and linkctl.status(workspace=workspace).networks:
                raise SystemExit("The database has networks already. Use an empty one.")
            show("Look-ups", HEADER, (row for each in accounts for row in measure(each, workspace)))
        finally:
            workspace.server.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("accounts", nargs="*", type=int, default=[5_000, 260_000])
    main(**vars(parser.parse_args()))
