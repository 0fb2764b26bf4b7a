"""What a worker is given: some communities of a, the accounts of b that are paired with them, and their borders."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy.sparse as sp

from linkctl.model.allocator import release_memory
from linkctl.pipeline import kernels
from linkctl.pipeline.blocking.cutting import Cut
from linkctl.pipeline.blocking.plans import Blocking, Blocks
from linkctl.pipeline.evidence.beliefs import Beliefs, submatrix
from linkctl.pipeline.evidence.graph import as_sparse
from linkctl.pipeline.evidence.neighbours import hub_degree
from linkctl.pipeline.evidence.protocol import Described, Evidence, Pairs, Search
from linkctl.pipeline.settings import SETTINGS


@dataclass(frozen=True, eq=False)
class Part:
    """All of it counts accounts by their place in `accounts`. A small task is a single part."""

    accounts: Pairs  # ascending positions in the whole networks
    own: slice  # the accounts of a whose pairs it scores. The others are there as their neighbours
    b_size: int  # of the whole network
    beliefs: Beliefs
    evidence: dict[int, Evidence]  # that from edges, by its place among all the kinds
    search: Search
    proposed: sp.csr_array  # the pairs to score besides those that the edges propose
    rejected: sp.csr_array
    hidden: sp.csr_array
    cases: list[np.ndarray] | None = None  # by side: the accounts whose lists the scorer is trained on
    due: list[np.ndarray] | None = None  # by side: the accounts that must be scored again, if not all
    rivals: np.ndarray | None = None  # the two best claims of all parts on each account of b, a step ago

    @property
    def own_free(self) -> np.ndarray:
        mask = np.zeros(len(self.accounts[0]), bool)
        mask[self.own] = self.search.free[0][self.own]
        return mask

    def all_evidence(self, others: dict[int, Evidence]) -> list[Evidence]:
        """With the kinds that cannot be cut."""
        kinds = self.evidence | {number: InPart(each, self.accounts) for number, each in others.items()}
        return [kinds[number] for number in sorted(kinds)]


class InPart(Evidence):
    """Evidence about the whole networks, asked in the positions of a part. It has proposed its pairs already."""

    def __init__(self, whole: Evidence, accounts: Pairs) -> None:
        self.whole, self.accounts = whole, accounts
        self.name, self.priors, self.rival_priors = whole.name, whole.priors, whole.rival_priors

    def describe(self, i: np.ndarray, j: np.ndarray) -> Described:
        return self.whole.describe(self.accounts[0][i], self.accounts[1][j])


def parts_of(whole: Part, cut: Cut | None, numbers: Iterable[int] | None = None) -> Iterator[Part]:
    """b's side is drawn anew from the beliefs, so a pair that one step separates meets once a neighbour is matched."""
    if cut is None:
        yield whole
        return
    release_memory()  # what making the whole has freed
    beliefs, search = whole.beliefs, whole.search
    a, b = beliefs.graphs
    home, hub, blocks = _homes(beliefs, cut), hub_degree(b), search.blocking.blocks(beliefs.matched)
    for number in range(len(cut)) if numbers is None else numbers:
        first, stop = cut.bounds[number : number + 2]
        a_accounts = np.flatnonzero(a.around(np.arange(first, stop)))
        witnesses = beliefs.matrix[a_accounts]
        telling = (b.degree[witnesses.indices] <= hub * witnesses.data) & (witnesses.data >= SETTINGS.border_belief)
        held = b.around(witnesses.indices[telling]) & search.free[1] | (home == number)
        held[witnesses.indices] = True
        held[whole.proposed.indices[whole.proposed.indptr[first] : whole.proposed.indptr[stop]]] = True
        held[0] |= not held.any()  # so that neither side is empty
        accounts = a_accounts, np.flatnonzero(held)
        own = slice(*np.searchsorted(a_accounts, [first, stop]))
        at_home = (a_accounts >= first) & (a_accounts < stop), home[accounts[1]] == number
        yield part_within(whole, accounts, own, at_home, blocks)


def _homes(beliefs: Beliefs, cut: Cut) -> np.ndarray:
    """The part in which each account of b looks for partners. One with no matched neighbour follows its community."""
    b = beliefs.graphs[1]
    home = kernels.homes(as_sparse(beliefs.matrix), cut.bounds, b.edges, b.modesty)
    of_community = np.full(cut.b_community.max() + 1, -1, home.dtype)
    of_community[cut.b_community[home >= 0]] = home[home >= 0]
    return np.where(home >= 0, home, of_community[cut.b_community])


def part_within(whole: Part, accounts: Pairs, own: slice, at_home: Pairs, blocks: Blocks) -> Part:
    def held(by_side: list[np.ndarray]) -> list[np.ndarray]:
        return [values.take(each) for values, each in zip(by_side, accounts, strict=True)]

    search = whole.search
    asking = [mask & here for mask, here in zip(held(search.asking), at_home, strict=True)]
    blocking = Blocking(blocks.a_group[accounts[0]], blocks.b_group[accounts[1]], partial(_settled, blocks.allowed))
    return Part(
        (accounts[0].astype(np.int32), accounts[1].astype(np.int32)),
        own,
        whole.b_size,
        whole.beliefs.within(accounts),
        {number: each.within(accounts) for number, each in whole.evidence.items()},
        replace(search, asking=asking, free=held(search.free), blocking=blocking),
        submatrix(whole.proposed, accounts),
        submatrix(whole.rejected, accounts),
        submatrix(whole.hidden, accounts),
        whole.cases and held(whole.cases),
        whole.due and held(whole.due),
        None if whole.rivals is None else whole.rivals.take(accounts[1], axis=1),
    )


def _settled(allowed: np.ndarray, *_: object) -> np.ndarray:
    return allowed
