"""What a review reads: the open pairs, a sample of the links, and accounts by name. Networks are in name order."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.cypher import statement
from linkctl.store.accounts import property_for
from linkctl.store.database import Store
from linkctl.store.registry import NetworkInfo


def read_open_pairs(store: Store, a: NetworkInfo, b: NetworkInfo, sure: float, limit: int) -> pd.DataFrame:
    """`a`, `b` (ids) and `score` of the likeliest candidates whose accounts have no link as probable as `sure`."""
    cypher = statement("review/open_pairs", A=a.label, B=b.label)
    return pd.DataFrame(store.read(cypher, a=a.name, sure=sure, limit=limit)[0]["pairs"], columns=["a", "b", "score"])


def read_open_neighbours(
    store: Store, network: NetworkInfo, other: NetworkInfo, ids: list[str], sure: float
) -> sp.csr_array:
    """A row for each of `ids`, whose columns are its neighbours that have no such link."""
    cypher = statement("review/open_neighbours", Network=network.label, Other=other.label)
    accounts = store.read(cypher, network=network.name, id=ids, sure=sure)[0]["accounts"]
    rows = np.array([row for each in accounts for row in each], np.int64)
    columns = np.repeat(np.arange(len(accounts)), np.array([len(each) for each in accounts], np.int64))
    return sp.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(len(ids), len(accounts)))


def sample_links(store: Store, a: NetworkInfo, b: NetworkInfo, limit: int) -> list[tuple[str, str]]:
    """Inferred links, drawn at random and in a random order."""
    cypher = statement("review/sample_links", A=a.label, B=b.label)
    return [(first, second) for first, second in store.read(cypher, a=a.name, limit=limit)[0]["pairs"]]


def search_accounts(store: Store, network: NetworkInfo, text: str, limit: int) -> dict[str, list[str]]:
    """The profile values, by id, of accounts whose id or profile holds the text in any case."""
    keys = [property_for(title) for title in network.columns]
    cypher = statement("review/search", Network=network.label)
    rows = store.read(cypher, network=network.name, text=text, keys=keys, limit=limit)
    return {row["id"]: row["profile"] for row in rows}
