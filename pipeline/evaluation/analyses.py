"""The IFN-UIL paper's two looks at the data: how alike are one person's two accounts?"""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.network import Network

DEGREE_GROUPS = 10
SAMPLE = 1000
BLOCK = 50  # two steps from a hub can reach every account, so few rows are held at once


def degrees(network: Network) -> np.ndarray:
    """How many neighbours each account has, in either direction."""
    return np.diff(network.adjacency().indptr)


def degree_agreement(a: Network, b: Network, pairs: np.ndarray) -> pd.DataFrame:
    """Equation 2. Cut the pairs into tenths by degree in each network, best connected first.

    `agreement` is the share of a `decile` that falls in the same one on both sides. Chance gives 0.1.
    """
    random = np.random.default_rng(0)

    def deciles(network: Network, accounts: np.ndarray) -> np.ndarray:
        # Ties broken alike on both sides would look like agreement.
        order = np.lexsort([random.random(len(accounts)), -degrees(network)[accounts]])
        return np.argsort(order) * DEGREE_GROUPS // max(len(accounts), 1) + 1

    in_a, in_b = deciles(a, pairs[:, 0]), deciles(b, pairs[:, 1])
    table = pd.DataFrame({"decile": in_a, "agreement": in_a == in_b})
    return table.groupby("decile", as_index=False).mean()


def neighbourhood_overlap(a: Network, b: Network, pairs: np.ndarray) -> pd.DataFrame:
    """Equation 3, on a sample: the known people near both of two accounts, over the fewer near either.

    A row per comparison, with `hops` (1 or 2), `same_person` and `overlap`. Needs two pairs. A comparison in
    which either account has no known person near it is left out.
    """
    people = np.random.default_rng(0).permutation(len(pairs))[:SAMPLE]
    sides = [_Surroundings(a, pairs[:, 0]), _Surroundings(b, pairs[:, 1])]
    tables = []
    for same_person, others in ((True, people), (False, np.roll(people, 1))):
        for hops in (1, 2):
            for start in range(0, len(people), BLOCK):
                left, right = people[start : start + BLOCK], others[start : start + BLOCK]
                overlap = _overlap(sides[0].near(left, right, hops), sides[1].near(right, left, hops))
                tables.append(pd.DataFrame({"hops": hops, "same_person": same_person, "overlap": overlap}))
    return pd.concat(tables, ignore_index=True)


class _Surroundings:
    """One network, seen from the accounts of the known people."""

    def __init__(self, network: Network, accounts: np.ndarray) -> None:
        adjacency = network.adjacency()
        self._outward, self._inward = adjacency[accounts], sp.csr_array(adjacency[accounts].T)
        self._among = self._outward[:, accounts]

    def near(self, people: np.ndarray, compared_with: np.ndarray, hops: int) -> sp.csr_array:
        """Which known people are a walk of `hops` steps away. The two being compared would give the answer away."""
        reached = (self._among[people] if hops == 1 else self._outward[people] @ self._inward).tocoo()
        kept = (reached.col != people[reached.row]) & (reached.col != compared_with[reached.row])
        return sp.csr_array((np.ones(kept.sum()), (reached.row[kept], reached.col[kept])), reached.shape)


def _overlap(left: sp.csr_array, right: sp.csr_array) -> np.ndarray:
    fewer = np.minimum(left.sum(axis=1), right.sum(axis=1))
    return (left * right).sum(axis=1)[fewer > 0] / fewer[fewer > 0]
