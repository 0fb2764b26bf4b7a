"""What a review reads: the open pairs, a sample of the links, and an account's neighbours."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.cypher import statement
from linkctl.store.database import Store
from linkctl.store.registry import NetworkInfo, pair_statement


def read_open_pairs(
    store: Store, a: NetworkInfo, b: NetworkInfo, method: str, sure: float, limit: int, duplicates: set[str]
) -> pd.DataFrame:
    """`a`, `b` (ids) and `score` of the likeliest candidates that no link as probable as `sure` settles."""
    cypher = pair_statement("review/open_pairs", a, b)
    limited = {"one_in_a": a.name not in duplicates, "one_in_b": b.name not in duplicates}
    pairs = store.read(cypher, method=method, sure=sure, limit=limit, **limited)[0]["pairs"]
    return pd.DataFrame(pairs, columns=["a", "b", "score"])


def read_open_neighbours(
    store: Store, network: NetworkInfo, other: NetworkInfo, ids: list[str], sure: float
) -> sp.csr_array:
    """A row for each of `ids`, whose columns are its neighbours that have no such link."""
    cypher = statement("review/open_neighbours", network=network.layout, other=other.layout)
    accounts = store.read(cypher, keys=network.layout.keys(ids), sure=sure)[0]["accounts"]
    rows = pd.Index(ids, dtype="str").get_indexer(
        pd.Index([account for each in accounts for account in each], dtype="str")
    )
    columns = np.repeat(np.arange(len(accounts)), np.array([len(each) for each in accounts], np.int64))
    return sp.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(len(ids), len(accounts)))


def sample_links(store: Store, a: NetworkInfo, b: NetworkInfo, limit: int) -> list[tuple[str, str]]:
    """Inferred links, drawn at random and in a random order."""
    cypher = pair_statement("review/sample_links", a, b)
    return [(first, second) for first, second in store.read(cypher, limit=limit)[0]["pairs"]]
