"""Where a person may have several accounts in a network: group the accounts, and choose the links that say so."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.csgraph import minimum_spanning_tree

from linkctl.model.matching import Pair, Scores, Task
from linkctl.pipeline.decision.assignment import pair_keys
from linkctl.pipeline.decision.links import probable
from linkctl.pipeline.multi_network.linking import all_links, network_starts
from linkctl.pipeline.records.grouping import group


def grouped_links(
    tasks: dict[Pair, Task], scores: dict[Pair, Scores], threshold: float, duplicates: Collection[str]
) -> dict[Pair, pd.DataFrame]:
    """Links (a, b, probability) that grow with the accounts, however many a person has.

    They are the surest that hold each person together, and each account's surest into every other network.
    """
    starts = network_starts(tasks)
    network, pairs = all_links(
        tasks, {pair: probable(each).rename(columns={"score": "probability"}) for pair, each in scores.items()}
    )
    seeds, rejected = (pairs.loc[pairs["origin"] == origin, ["a", "b"]].to_numpy() for origin in ("seed", "rejected"))
    pairs = pairs[pairs["origin"] == "inferred"]
    # At a half or less, one account could go with two different people.
    least, allowed = max(threshold, 0.5 + 1e-9), [name in duplicates for name in starts.index]
    person = group(pairs.rename(columns={"a": "i", "b": "j"}), least, network, allowed, seeds, rejected)
    pairs = pairs[(pairs["probability"] >= least) & (person[pairs["a"]] == person[pairs["b"]])]
    order = np.lexsort([pair_keys(pairs["a"], pairs["b"]), -pairs["probability"].to_numpy(float)])
    pairs = pairs.iloc[order].reset_index(drop=True)

    # Each pair's length is its place, after the known pairs, so the tree takes the surest.
    ends = np.r_[seeds, pairs[["a", "b"]].to_numpy()]
    lengths = sp.coo_array((np.arange(1.0, len(ends) + 1), ends.T), (len(network),) * 2)
    kept = np.isin(np.arange(len(ends)), minimum_spanning_tree(lengths).data - 1)
    lists = pd.DataFrame({"account": ends.ravel(), "into": network[ends[:, ::-1]].ravel()})
    kept |= (~lists.duplicated()).to_numpy().reshape(-1, 2).any(axis=1) & (network[ends[:, 0]] != network[ends[:, 1]])
    links, names = pairs[kept[len(seeds) :]], starts.index[network]
    return {
        (a, b): links.loc[(names[links["a"]] == a) & (names[links["b"]] == b), ["a", "b", "probability"]]
        .sub([starts[a], starts[b], 0])
        .astype({"a": np.int64, "b": np.int64})
        .sort_values(["a", "b"], ignore_index=True)
        for a, b in tasks
    }
