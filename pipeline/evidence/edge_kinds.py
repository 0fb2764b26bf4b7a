"""Learn which kinds of edge (type and direction) in one network stand for which in the other."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from linkctl.pipeline.evidence.graph import PreparedGraph
from linkctl.pipeline.kernels import twin_slots
from linkctl.pipeline.settings import SETTINGS


@dataclass(frozen=True, eq=False)
class EdgeKinds:
    """Rates at which an edge between matched accounts is in both networks, relative to the average edge's."""

    agreement: np.ndarray  # by kind in a and kind in b
    kept: tuple[np.ndarray, np.ndarray]  # for each network, by kind


def learn_edge_kinds(a: PreparedGraph, b: PreparedGraph, beliefs: sp.csr_array) -> EdgeKinds:
    shape = tuple(int(graph.edges.kind.max(initial=0)) + 1 for graph in (a, b))
    if shape == (1, 1):
        return EdgeKinds(np.ones(shape, np.float32), (np.ones(1), np.ones(1)))
    matched = np.stack((beliefs > SETTINGS.matched_belief).nonzero(), axis=1)
    partner = np.full(a.size, -1, np.int32)
    partner[matched[:, 0]] = matched[:, 1]
    twin = twin_slots(a.edges, b.edges, partner)
    both = np.zeros(shape, np.float32)
    np.add.at(both, (a.edges.kind[twin >= 0], b.edges.kind[twin[twin >= 0]]), 1)

    totals = []
    for graph, accounts, kinds in zip((a, b), matched.T, shape, strict=True):
        is_matched = np.bincount(accounts, minlength=graph.size) > 0
        between_matched = is_matched[graph.owner] & is_matched[graph.edges.neighbour]
        totals.append(np.bincount(graph.edges.kind[between_matched], minlength=kinds).astype(np.float32))
    rate = float(
        (both.sum() + 1) / np.sqrt((totals[0].sum() + SETTINGS.prior_edges) * (totals[1].sum() + SETTINGS.prior_edges))
    )
    a_total, b_total = (total + SETTINGS.prior_edges for total in totals)
    prior = SETTINGS.prior_edges * min(1, 3 / both.size**0.5)
    agreement = (np.maximum(both - SETTINGS.edge_discount, 0) / rate + prior) / np.outer(
        np.sqrt(a_total), np.sqrt(b_total)
    )
    kept = (
        (both.sum(axis=1) / rate + SETTINGS.prior_edges) / a_total,
        (both.sum(axis=0) / rate + SETTINGS.prior_edges) / b_total,
    )
    return EdgeKinds(agreement.astype(np.float32), kept)
