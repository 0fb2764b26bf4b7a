"""The matched neighbours that two accounts share, against those that they could have shared."""

from copy import copy

import numpy as np

from linkctl.model.matching import EvidenceLabel
from linkctl.pipeline import kernels
from linkctl.pipeline.evidence.beliefs import Beliefs
from linkctl.pipeline.evidence.graph import PreparedGraph
from linkctl.pipeline.evidence.profiles.evidence import coarse_labels
from linkctl.pipeline.evidence.protocol import Described, Evidence, Pairs, Search
from linkctl.pipeline.prepared_task import PreparedTask
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import blocks_of, in_parallel

SIMILARITY = "neighbours", "weighted cosine"  # the one feature that best sums this evidence up


def prepare(task: PreparedTask) -> list[Evidence]:
    return [Neighbours(task)]


def hub_degree(graph: PreparedGraph) -> int:
    """A sure match with more neighbours than this proposes nobody."""
    return max(SETTINGS.hub_neighbours, int(SETTINGS.hub_times_mean * graph.degree.mean()))


def _log1p(values: np.ndarray) -> np.ndarray:
    """Several times as fast as numpy's own, whose care near 0 is not needed."""
    return np.log(1 + values)


class Neighbours(Evidence):
    name, from_edges = "neighbours", True
    beliefs: Beliefs
    channels: list[np.ndarray]  # by side

    def __init__(self, task: PreparedTask) -> None:
        self.labels = coarse_labels(task)
        self.priors = SETTINGS.neighbour_priors
        self.rival_priors = {"weighted cosine": SETTINGS.lead_prior, "rare cosine": 0, "agreeing cosine": 0}

    def given(self, beliefs: Beliefs) -> Neighbours:
        now = copy(self)
        now.beliefs, now.channels = beliefs, [graph.channels() for graph in beliefs.graphs]
        return now

    def within(self, accounts: Pairs) -> Neighbours:
        part = copy(self)
        part.labels = self.labels[0][accounts[0]], self.labels[1][accounts[1]]
        return part

    def propose(self, search: Search) -> list[Pairs]:
        """Each asking account's likeliest free partners, within the communities that the round compares."""
        beliefs, blocks = self.beliefs, search.blocking.blocks(self.beliefs.matched)
        groups, labels = (tuple(blocks), tuple(blocks.flipped())), (self.labels, self.labels[::-1])
        by_side, hubs = beliefs.by_side, [hub_degree(graph) for graph in beliefs.graphs]
        scales = [
            (free * (1 - SETTINGS.claimed_discount * mass) / np.sqrt(seen[0] + 0.2)).astype(np.float32)
            for free, mass, seen in zip(search.free, beliefs.mass, beliefs.seen, strict=True)
        ]

        def best_partners(job: tuple[int, np.ndarray]) -> Pairs:
            side, accounts = job
            own, other = beliefs.graphs[side].edges, beliefs.graphs[1 - side].edges
            context = own, by_side[side], other, scales[1 - side], groups[side], labels[side]
            best = kernels.best_partners(accounts, *context, hubs[1 - side], SETTINGS.most_votes, search.count)
            row, place = np.nonzero(best >= 0)
            return (best[row, place], accounts[row]) if side else (accounts[row], best[row, place])

        accounts = [np.flatnonzero(mask) for mask in search.asking]
        # Each block clears a table of the other side's accounts, so blocks grow with a huge network.
        size = max(4096, max(beliefs.matrix.shape) // 100)
        jobs = [(side, accounts[side][rows]) for side in (0, 1) for rows in blocks_of(len(accounts[side]), size)]
        return in_parallel(best_partners, jobs)

    def describe(self, i: np.ndarray, j: np.ndarray) -> Described:
        (a, b), beliefs = self.beliefs.graphs, self.beliefs
        context = a.edges, self.channels[0], beliefs.by_side[0], b.edges, self.channels[1], beliefs.kinds.agreement
        columns = kernels.witness_sums(i, j, *context).T.copy()
        sums = dict(zip([*a.channel_names, *kernels.WITNESS_SUMS], columns, strict=True))
        both = (each.T.take(accounts, axis=0).T.copy() for each, accounts in zip(beliefs.seen, (i, j), strict=True))
        seen = dict(zip(a.channel_names, zip(*both, strict=True), strict=True))
        seen["agreeing"] = beliefs.expected[0].take(i), beliefs.expected[1].take(j)
        features = {}
        for name, (in_a, in_b) in seen.items():
            features[f"{name} cosine"] = sums[name] / np.sqrt(in_a * in_b)
            features[name] = _log1p(sums[name])
            if name in ("weighted", "out", "in", "mutual"):
                features[f"{name} share of a"], features[f"{name} share of b"] = sums[name] / in_a, sums[name] / in_b
                features[f"{name} seen in a"], features[f"{name} seen in b"] = np.log(in_a), np.log(in_b)
        features |= {name: _log1p(sums[name]) for name in ("sure", "known", "surprise")}
        features["specific"], features["strongest"] = _log1p(10 * sums["specific"]), np.sqrt(sums["strongest"])
        features["agreement"] = sums["agreeing"] / (sums["count"] + 0.5)
        features["surprise each"] = sums["surprise"] / np.sqrt((seen["count"][0] + 0.7) * (seen["count"][1] + 0.7))
        return features

    def explain(self) -> EvidenceLabel:
        return EvidenceLabel("matched neighbours")
