"""What the user has told us about pairs: seeds, confirmations and rejections."""

import pandas as pd

from linkctl.cypher import statement
from linkctl.store.batches import write_batches
from linkctl.store.database import Store
from linkctl.store.registry import labels_by_name

PAIR = ["network_a", "id_a", "network_b", "id_b"]


def read_known(store: Store) -> pd.DataFrame:
    """The columns of PAIR, with network_a < network_b, and `origin`: "seed", "review" or "rejected". Sorted."""
    labels = labels_by_name(store)
    rows = store.read(statement("known/read"), labels=labels)[0]["pairs"] if len(labels) > 1 else []
    return _canonical(pd.DataFrame(rows, columns=[*PAIR, "origin"], dtype="str"))


def as_seeds(pairs: pd.DataFrame | None) -> pd.DataFrame:
    """What `read_known` would return if these pairs were the only ones stored."""
    return _canonical(pd.DataFrame(pairs, columns=PAIR).assign(origin="seed"))


def between(known: pd.DataFrame, a: str, b: str) -> pd.DataFrame:
    return known[(known["network_a"] == a) & (known["network_b"] == b)]


def known_ids(store: Store, name: str) -> pd.Index:
    """The accounts of one network that a seed or decision names."""
    known = read_known(store)
    return pd.Index(pd.concat([known.loc[known[f"network_{side}"] == name, f"id_{side}"] for side in "ab"])).unique()


def add_seeds(store: Store, pairs: pd.DataFrame) -> int:
    """Store the pairs that are not known yet, and return how many. The caller has checked them for conflicts."""
    marked = _canonical(pairs[PAIR]).merge(read_known(store), how="left", on=PAIR)
    new = marked[marked["origin"].isna()]
    if len(new):
        store.ensure(statement("known/create_index"))
    return _write(store, "known/add_seeds", new)


def remove_seeds(store: Store, pairs: pd.DataFrame) -> int:
    """Remove those of the pairs that are seeds, and return how many. Decisions stay."""
    return _write(store, "known/remove_seeds", _canonical(pairs[PAIR]))


def _write(store: Store, name: str, pairs: pd.DataFrame) -> int:
    labels = labels_by_name(store)
    changed = 0
    for (a, b), group in pairs.groupby(["network_a", "network_b"]):
        cypher = statement(name, A=labels[a], B=labels[b])
        changed += sum(row["changed"] for row in write_batches(store, cypher, group[["id_a", "id_b"]], a=a, b=b))
    return changed


def _canonical(pairs: pd.DataFrame) -> pd.DataFrame:
    pairs = pairs.astype("str")
    backward = pairs["network_a"] > pairs["network_b"]
    turned = pairs[backward].rename(columns=dict(zip(PAIR, PAIR[2:] + PAIR[:2], strict=True)))
    return pd.concat([pairs[~backward], turned]).drop_duplicates().sort_values(list(pairs), ignore_index=True)
