"""Small networks, and short ways to put them and a result into the store."""

import numpy as np
import pandas as pd

from linkctl.api.tasks import read_task, save_matches
from linkctl.model.matching import Matches
from linkctl.model.network import Network
from linkctl.model.options import UiutdcOptions
from linkctl.store.known import PAIR, add_seeds
from linkctl.store.loading import check_load, write_network
from linkctl.store.registry import check_names, loading

LEFT = "a1 a2, a1 a3, a2 a3, a2 a4, a3 a5, a4 a5, a1 a6, a4 a6"
RIGHT = "q m, q z, m z, m c, z t, c t, q h, c h"
SEEDS = [("a1", "q"), ("a2", "m"), ("a3", "z")]


def network(name, edges, profiles=None, undirected=False, **edge_columns):
    """`edges` is like "a b, b c". `profiles` maps an id to its columns."""
    frame = pd.DataFrame([edge.split() for edge in edges.split(",") if edge], columns=["source", "target"])
    accounts = pd.DataFrame.from_dict(profiles, orient="index") if profiles else None
    return Network.from_frames(name, frame.assign(**edge_columns), accounts, undirected)


def random_network(name, size, edges, seed=0):
    ends = np.random.default_rng(seed).integers(size, size=(2, edges)).astype(str)
    return Network.from_frames(name, pd.DataFrame({"source": ends[0], "target": ends[1]}))


def contents(net):
    """Everything in a network, in a form that can be compared."""
    weights = [None if np.isnan(w) else w for w in net.weight] if net.weight is not None else None
    types = [None if pd.isna(t) else t for t in net.type] if net.type is not None else None
    ends = net.source.tolist(), net.target.tolist()
    return net.name, net.ids.tolist(), ends, net.undirected, weights, types, net.profiles.to_dict("list")


def load(workspace, *networks, seeds=(), replace=True):
    """Returns the changes to the first network. `seeds` pair the first two."""
    names = [each.name for each in networks]
    with workspace.store(write=True) as store:
        check_names(store, names)
        for each in networks:
            check_load(store, each, replace)
        with loading(store, names):
            changes = [write_network(store, each, {f"{each.name}.csv": "hash"}) for each in networks]
            add_seeds(store, pd.DataFrame([(names[0], a, names[1], b) for a, b in seeds], columns=PAIR))
    return changes[0]


def load_pair(workspace):
    load(workspace, network("left", LEFT, undirected=True), network("right", RIGHT, undirected=True), seeds=SEEDS)


def save(workspace, links, candidates=None, method="uiutdc", pair=None, **columns):
    """Store a made-up result. Both tables are lists of (id, id, value); without `links` they are left alone."""
    with workspace.store(write=True) as store:
        task = read_task(store, pair)

        def table(rows, value):
            frame = pd.DataFrame(rows or [], columns=["a", "b", value])
            return frame.assign(a=task.a.ids.get_indexer(frame["a"]), b=task.b.ids.get_indexer(frame["b"]))

        matches = Matches(
            table(candidates or links, "score").assign(rank=1, **columns), table(links, "probability").assign(round=1)
        )
        return save_matches(store, task, matches, method, UiutdcOptions(), links=links is not None)


def rows(frame):
    return [tuple(row) for row in frame.astype(object).where(frame.notna(), None).itertuples(index=False)]
