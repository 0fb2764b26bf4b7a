"""Results as users get them: one column per network, holding their own ids, in one fixed order."""

from collections.abc import Sequence

import pandas as pd

Ids = dict[str, pd.Index]  # two networks' ids by name: that of column `a`, then that of `b`


def links_table(ids: Ids, inferred: pd.DataFrame, known: pd.DataFrame, details: Sequence[str] = ()) -> pd.DataFrame:
    """`known` is this pair's part of `read_known`. A known pair is not an estimate, so it has no probability."""
    a, b = ids
    given = known[known["origin"] != "rejected"]
    given = pd.DataFrame({a: given["id_a"], b: given["id_b"], "origin": given["origin"]})
    found = _named(ids, inferred, ["probability", *details]).astype({"probability": "float64"})
    table = pd.concat([found.assign(origin="inferred"), given])[[a, b, "probability", "origin", *details]]
    return table.astype({"origin": "str"}).sort_values([a, b], ignore_index=True)


def candidates_table(ids: Ids, candidates: pd.DataFrame, details: Sequence[str] = ()) -> pd.DataFrame:
    ordered = candidates.astype({"score": "float64"}).sort_values(["a", "score", "b"], ascending=[True, False, True])
    return _named(ids, ordered, ["score", *details])


def _named(ids: Ids, pairs: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    named = {name: ids[name].take(pairs[side].to_numpy("int64")) for side, name in zip("ab", ids, strict=True)}
    return pd.DataFrame(named | {column: pairs[column].to_numpy() for column in columns})
