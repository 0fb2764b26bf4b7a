"""Link every pair of networks, and then again with what the other networks say about each pair."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.matching import Matches, Task
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.people.grouping import group
from linkctl.pipeline.ranking import scored_pairs

Pair = tuple[str, str]  # two networks, in name order
PASSES = 2
SMALLEST_HINT = 0.01


def link_pairs(
    tasks: dict[Pair, Task], match: Callable[[Task], Matches], progress: Progress = SILENT
) -> dict[Pair, Matches]:
    """Each run uses the latest result of every other pair. Conflicting chains are left to `without_conflicts`."""
    found: dict[Pair, Matches] = {}
    beliefs: dict[Pair, sp.csr_array] = {}
    with progress.bar("Linking every pair", PASSES * len(tasks)) as advance:
        for number in range(1, PASSES + 1):
            for pair, task in tasks.items():
                hints = _hints(pair, beliefs) if number > 1 else None
                if number == 1 or hints is not None:
                    found[pair] = match(replace(task, hints=hints))
                    if (belief := _belief(task, found[pair])) is not None:
                        beliefs |= {pair: belief, (pair[1], pair[0]): belief.T.tocsr()}
                    progress.say(f"Pass {number}, {pair[0]} and {pair[1]}: {len(found[pair].links):,} links")
                advance(1)
    return found


def _belief(task: Task, matches: Matches) -> sp.csr_array | None:
    """A seed counts as it did while hidden. Were it certain, the next run would learn that hints never fail."""
    if matches.estimate is None or matches.held_out is None:  # the scores are not probabilities
        return None
    pairs = pd.concat([matches.candidates[["a", "b", "score"]], matches.held_out]).drop_duplicates(["a", "b"])
    pairs = pairs[pairs["score"] >= SMALLEST_HINT]
    return sp.csr_array((pairs["score"], (pairs["a"], pairs["b"])), shape=(task.a.size, task.b.size))


def _hints(pair: Pair, beliefs: dict[Pair, sp.csr_array]) -> pd.DataFrame | None:
    """The chance of each pair's likeliest chain through one other network."""
    a, b = pair
    chains = [beliefs[a, via] @ beliefs[via, b] for start, via in beliefs if start == a and (via, b) in beliefs]
    if not chains:
        return None
    best = chains[0]
    for chain in chains[1:]:
        best = best.maximum(chain)
    entries = best.tocoo()
    hints = scored_pairs(entries.row, entries.col, np.minimum(entries.data, 1))
    return hints[hints["score"] >= SMALLEST_HINT].sort_values(["a", "b"], ignore_index=True)


def without_conflicts(tasks: dict[Pair, Task], found: dict[Pair, Matches]) -> dict[Pair, Matches]:
    """Drop the weakest inferred link of each chain that joins two accounts of one network, or a rejected pair."""
    network, links = all_links(tasks, found)
    person = group(network, links)
    inferred = links[links["origin"] == "inferred"]
    holds = person[inferred["a"]] == person[inferred["b"]]
    ends = np.cumsum([len(found[pair].links) for pair in tasks])
    return {pair: _keeping(found[pair], kept) for pair, kept in zip(tasks, np.split(holds, ends[:-1]), strict=True)}


def _keeping(matches: Matches, kept: np.ndarray) -> Matches:
    if kept.all():
        return matches
    note = f"Links dropped as the weakest of a conflicting chain: {(~kept).sum():,}."
    return replace(matches, links=matches.links[kept].reset_index(drop=True), notes=[*matches.notes, note])


def all_links(tasks: dict[Pair, Task], found: dict[Pair, Matches]) -> tuple[np.ndarray, pd.DataFrame]:
    """What `group` takes. The accounts are those of each network in turn, in name order."""
    sizes = pd.Series({side.name: side.size for task in tasks.values() for side in (task.a, task.b)}).sort_index()
    start = sizes.cumsum() - sizes
    tables = []
    for (a, b), task in tasks.items():
        for origin, pairs in (
            ("inferred", found[a, b].links[["a", "b", "probability"]]),
            ("seed", pd.DataFrame(task.seeds, columns=["a", "b"])),
            ("rejected", pd.DataFrame(task.rejected, columns=["a", "b"])),
        ):
            pairs = pairs.astype({"a": "int64", "b": "int64"})
            tables.append(pairs.assign(a=pairs["a"] + start[a], b=pairs["b"] + start[b], origin=origin))
    return np.repeat(np.arange(len(sizes)), sizes), pd.concat(tables, ignore_index=True)
