"""Play someone who holds part of a graph under real names, and matches it to the published one."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from linkctl.model.audit import Attempt, Audit, AuditOptions, Band, Change
from linkctl.model.errors import InputError
from linkctl.model.matching import Task
from linkctl.model.network import Network, sorted_uses
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.blocking.communities import local_louvain
from linkctl.pipeline.engine import match
from linkctl.pipeline.methods.context import Context

EVERY_GUESS = UiutdcOptions(rounds=None, threshold=0, top=1)
FEWEST_ACCOUNTS = 20  # for a holder who knows nobody
BANDS = {"0-1": 0, "2-4": 2, "5-9": 5, "10-19": 10, "20-49": 20, "50+": 50}


def audit_network(network: Network, options: AuditOptions, progress: Progress = SILENT) -> Audit:
    """Only bare edges and things are used. Every attempt has the same holder, who knows more in some than in others."""
    holder = Holder(network, options)
    counts = sorted({count for count in options.known if _accounts_needed(count) <= len(holder.best_known)})
    left_out = sorted({*options.known} - {*counts})
    if not counts:
        raise InputError(
            f"The graph is too small: the holder's part has {len(holder.best_known):,} accounts with edges or things. "
            f"It must have twice as many as --known says, and {_accounts_needed(0)} when nobody is known."
        )
    plan: list[tuple[int, Change, float]] = [(count, "none", 0.0) for count in counts]
    changes: tuple[Change, ...] = ("dropped", "rewired")
    plan += [(counts[-1], change, share) for change in changes for share in sorted({*options.changes})]
    attempts = []
    with progress.bar("Auditing", len(plan)) as advance:
        for known, change, share in plan:
            attempts.append(holder.attempt(known, change, share))
            edges = f", {share:.0%} {change}" if share else ""
            progress.say(f"Tried {known:,} known accounts{edges} ({len(attempts)} of {len(plan)})")
            advance(1)
    notes = [
        f"Did not try {count:,} known accounts, which takes {_accounts_needed(count):,} accounts in the holder's graph."
        for count in left_out
    ]
    return Audit(network.size, len(network.source), options, attempts, notes, uses=network.uses)


def _accounts_needed(known: int) -> int:
    return 2 * known or FEWEST_ACCOUNTS


class Holder:
    def __init__(self, network: Network, options: AuditOptions) -> None:
        rng = np.random.default_rng(0)
        self.network, self.degree = network, network.adjacency().sum(axis=1)
        held = np.flatnonzero(rng.random(network.size) < options.overlap)
        self.person = rng.permutation(held)  # of each of the holder's accounts; shuffled, so that order tells nothing
        position = np.full(network.size, -1)
        position[self.person] = np.arange(len(held))
        ends = position[np.stack([network.source, network.target])]
        kept = (ends >= 0).all(axis=0) & (rng.random(ends.shape[1]) < options.edge_overlap)
        self.graph = _bare("held", len(held), ends[:, kept], network.undirected)
        ties = ends[:, kept].ravel()
        if (uses := network.things) is not None:
            self.degree += np.bincount(uses["account"], minlength=network.size)
            uses = uses.assign(account=position[uses["account"]])
            uses = uses[(uses["account"] >= 0) & (rng.random(len(uses)) < options.edge_overlap)]
            self.graph, ties = _with_uses(self.graph, uses), np.r_[ties, uses["account"]]
        # In the order of being met at the end of a random edge or use: the better connected are the better known.
        self.best_known = pd.unique(rng.permutation(ties))
        # The holder's graph is the same in every attempt, and the published one in several that follow each other.
        self.published = lru_cache(1)(partial(_published, network))
        self.context = Context(louvain=lru_cache(2)(local_louvain))

    def attempt(self, known: int, change: Change, share: float) -> Attempt:
        seeds = self.best_known[:known]
        task = Task(self.graph, self.published(change, share), np.stack([seeds, self.person[seeds]], axis=1))
        links = match(task, EVERY_GUESS, context=self.context).links
        right = self.person[links["a"].to_numpy(np.int64)] == links["b"].to_numpy()
        sure = (links["probability"] >= UiutdcOptions.threshold).to_numpy()
        band = np.searchsorted(list(BANDS.values()), self.degree, side="right") - 1
        unknown, found = band[np.delete(self.person, seeds)], band[links["b"].to_numpy(np.int64)[right]]
        bands = [Band(name, int((unknown == n).sum()), int((found == n).sum())) for n, name in enumerate(BANDS)]
        counts = len(unknown), int(right.sum()), int(sure.sum()), int((sure & right).sum())
        return Attempt(known, change, share, *counts, [each for each in bands if each.accounts])


def _published(network: Network, change: Change, share: float) -> Network:
    """Rewired edges exchange their targets, which keeps the degrees, but for the few that become loops or repeats."""
    rng = np.random.default_rng(1)
    ends = np.stack([network.source, network.target])
    chosen = rng.random(ends.shape[1]) < share
    if change == "dropped":
        ends = ends[:, ~chosen]
    elif change == "rewired":
        if network.undirected:
            ends = rng.permuted(ends, axis=0)
        ends[1, chosen] = rng.permutation(ends[1, chosen])
    published = _bare("published", network.size, ends, network.undirected)
    return published if network.things is None else _with_uses(published, _changed(network.things, change, share))


def _changed(uses: pd.DataFrame, change: Change, share: float) -> pd.DataFrame:
    """Rewired uses exchange their accounts."""
    rng = np.random.default_rng(2)
    chosen, accounts = rng.random(len(uses)) < share, uses["account"].to_numpy(copy=True)
    accounts[chosen] = rng.permutation(accounts[chosen])
    return uses[~chosen] if change == "dropped" else uses.assign(account=accounts)


def _with_uses(network: Network, uses: pd.DataFrame) -> Network:
    return replace(network, things=sorted_uses(uses)) if len(uses) else network


def _bare(name: str, size: int, ends: np.ndarray, undirected: bool) -> Network:
    """Accounts numbered from 0, with ids that sort in that order."""
    ids = pd.RangeIndex(size).astype("str").str.zfill(len(str(size)))
    edges = pd.DataFrame({"source": ends[0], "target": ends[1]})
    return Network.from_positions(name, ids, edges, pd.DataFrame(index=pd.RangeIndex(size)), undirected)
