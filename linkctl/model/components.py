"""What chains of pairs join. `grouping.py` does the same in plain Python, for a few accounts."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components


def components(size: int, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """A number for each of `size` positions, shared by those that a chain of the pairs (a, b) joins."""
    return connected_components(sp.coo_array((np.ones(len(a), bool), (a, b)), (size, size)), directed=False)[1]
