"""The matched accounts two and three hops away, compared through random codes."""

from copy import copy
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from linkctl.model.matching import EvidenceLabel
from linkctl.pipeline import kernels
from linkctl.pipeline.evidence.beliefs import Beliefs
from linkctl.pipeline.evidence.graph import PreparedGraph, as_sparse
from linkctl.pipeline.evidence.protocol import Described, Evidence
from linkctl.pipeline.kernels import Sparse
from linkctl.pipeline.prepared_task import PreparedTask
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import blocks_of, in_parallel

ACCOUNTS_IN_A_BLOCK = 4096


def prepare(task: PreparedTask) -> list[Evidence]:
    return [Hops()]


class Hops(Evidence):
    name, from_edges = "circle", True
    codes: list[tuple[np.ndarray, ...]]  # for two hops and for three: those of a and of b
    dilution: np.ndarray  # per account of b

    def __init__(self) -> None:
        self.priors, self.rival_priors = {"3 hops": SETTINGS.hops_prior}, {"2 hops": 0}

    def given(self, beliefs: Beliefs) -> Hops:
        """Give matched accounts the same random code, and spread the codes."""
        # In a part, only the beliefs that it holds count, or b would have codes that a lacks.
        b_mass = np.minimum(beliefs.matrix.sum(axis=0), 1).astype(np.float32)
        damped = (b_mass + 1e-3) ** -0.5
        own = sp.diags_array(b_mass * damped, format="csr")
        own.eliminate_zeros()
        start, column, belief = beliefs.by_side[0]
        shares = Sparse(start, column, belief * damped.take(column)), as_sparse(own)
        b, now = beliefs.graphs[1], copy(self)
        # An account on a part's border has matched neighbours outside, which would have diluted its code.
        held = np.full(b.size, SETTINGS.unseen_neighbours, np.float32)
        kernels.add_neighbours(b.edges, b_mass * b.modesty**2, held)
        now.dilution = np.sqrt(held / beliefs.seen[1][0]).round(3)
        now.codes = list(zip(*map(partial(_around, beliefs.codes), beliefs.graphs, shares, strict=True), strict=True))
        return now

    def describe(self, i: np.ndarray, j: np.ndarray) -> Described:
        features = {}
        for hops, (a_codes, b_codes) in enumerate(self.codes, start=2):
            features[f"{hops} hops"] = alike = kernels.pair_dots(a_codes, b_codes, i, j) * self.dilution.take(j)
            features[f"{hops} hops, nearly equal"] = -np.log(1.02 - np.minimum(alike, 1))
        return features

    def explain(self) -> EvidenceLabel:
        return EvidenceLabel("matched accounts two and three hops out")


def _around(bits: np.ndarray, graph: PreparedGraph, shares: Sparse) -> list[np.ndarray]:
    """The codes within two hops of each account, and those within three.

    An account's own code is taken out, or a pair's last belief would come back as evidence for itself.
    """

    def by_rows(kernel: Any, *arguments: Any) -> None:
        in_parallel(lambda rows: kernel(rows.start, rows.stop, *arguments), blocks_of(graph.size, ACCOUNTS_IN_A_BLOCK))

    own, two, further = (np.empty((graph.size, 8 * bits.shape[1]), np.float32) for _ in range(3))
    smoothing, (in_two, in_three) = graph.smoothing, graph.returns
    by_rows(kernels.mix_codes, shares, bits, own)
    by_rows(kernels.hop, smoothing, own, 0.0, np.zeros_like(in_two), own, further)
    by_rows(kernels.hop, smoothing, further, 0.5, in_two, own, two)
    by_rows(kernels.hop, smoothing, two, 0.0, in_three + in_two / 2, own, further)
    del own
    return in_parallel(_packed, (two, further))


def _packed(codes: np.ndarray) -> np.ndarray:
    packed = np.empty(codes.shape, np.int8)
    kernels.centre(codes, packed)
    return packed
