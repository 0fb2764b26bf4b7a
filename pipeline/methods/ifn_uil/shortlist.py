"""The pairs worth scoring, where there are too many to score them all: those with the same anchors near them."""

import numpy as np
import scipy.sparse as sp

from linkctl.model.matching import Task
from linkctl.model.network import Network
from linkctl.pipeline.decision.assignment import distinct_keys, pair_keys
from linkctl.pipeline.sparse_search import top_products
from linkctl.pipeline.threads import in_parallel

MOST_PAIRS = 2**27  # up to this many, all are scored
# Each account keeps this many anchors and partners: the more accounts, the fewer. This bounds the cost of hubs too.
FEWEST_EACH, MOST_EACH, PAIRS_A_SIDE = 16, 128, 2**21
ACCOUNTS_PER_ANCHOR = 400
FURTHER_HOP = 0.3


def shortlist(task: Task, anchors: np.ndarray, top: int) -> np.ndarray | None:
    """Rows of (account of a, account of b), or None where every pair is to be scored."""
    if task.a.size * task.b.size <= MOST_PAIRS:
        return None
    each = int(np.clip(PAIRS_A_SIDE // max(task.a.size, task.b.size), FEWEST_EACH, MOST_EACH))
    near = in_parallel(lambda s: _anchors_near((task.a, task.b)[s], anchors[:, s], task.seeds[:, s], each), (0, 1))

    def best(side: int) -> np.ndarray:
        accounts = top_products(near[side], near[1 - side], max(each, top)).nonzero()
        return pair_keys(accounts[side], accounts[1 - side])

    return np.column_stack(np.divmod(distinct_keys([best(0), best(1)]), 2**32))


def _anchors_near(network: Network, anchors: np.ndarray, seeds: np.ndarray, most: int) -> sp.csr_matrix:
    """For each free account, how much of each anchor reaches it within three hops, at unit length."""
    adjacency = network.adjacency()
    modesty = sp.diags_array(np.maximum(adjacency.sum(axis=1), 1) ** -0.5)
    step = sp.csr_matrix(modesty @ adjacency @ modesty, dtype=np.float32)
    own = sp.csr_matrix(
        (np.ones(len(anchors), np.float32), (anchors, np.arange(len(anchors)))), (network.size, len(anchors))
    )
    reached = own
    for _ in range(3):
        reached = top_products(step, (own + FURTHER_HOP * reached).T, most)
    reached -= reached.multiply(own)  # an inferred anchor must not vouch for itself
    free = np.bincount(seeds, minlength=network.size) == 0
    reached = top_products(reached.T.tocsr(), _diagonal(free), ACCOUNTS_PER_ANCHOR).T.tocsr().sqrt()
    return _diagonal(1 / np.maximum(sp.linalg.norm(reached, axis=1), 1e-9)) @ reached


def _diagonal(values: np.ndarray) -> sp.csr_matrix:
    return sp.diags(values.astype(np.float32), format="csr")
