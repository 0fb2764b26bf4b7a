"""Results as users get them: one column per network, holding their own ids, in one fixed order."""

from collections.abc import Sequence

import pandas as pd

Ids = dict[str, pd.Index]  # two networks' ids by name: that of column `a`, then that of `b`


def links_table(ids: Ids, inferred: pd.DataFrame, known: pd.DataFrame, details: Sequence[str] = ()) -> pd.DataFrame:
    """`known` is this pair's part of `read_known`. A known pair is not an estimate, so it has no probability."""
    a, b = ids
    given = known[known["origin"] != "rejected"]
    given = pd.DataFrame({a: given["id_a"], b: given["id_b"], "origin": given["origin"]})
    found = named_pairs(ids, inferred, ["probability", *details]).astype({"probability": "float64"})
    # A pair that has become known through a third network displaces no stored link until the next run.
    found = found[~(found[a].isin(given[a]) | found[b].isin(given[b]))]
    table = pd.concat([found.assign(origin="inferred"), given])[[a, b, "probability", "origin", *details]]
    return table.astype({"origin": "str"}).sort_values([a, b], ignore_index=True)


def candidates_table(ids: Ids, candidates: pd.DataFrame, details: Sequence[str] = ()) -> pd.DataFrame:
    ordered = candidates.astype({"score": "float64"}).sort_values(["a", "score", "b"], ascending=[True, False, True])
    return named_pairs(ids, ordered, ["score", *details])


def stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The tables of several pairs of networks as one. Each row fills the columns of its own two."""
    if len(tables) == 1:
        return tables[0]
    names = sorted({name for table in tables for name in table.columns[:2]})
    both = pd.concat(tables, ignore_index=True).astype(dict.fromkeys(names, "str"))
    return both[[*names, *tables[0].columns[2:]]]


def identities_table(accounts: pd.DataFrame) -> pd.DataFrame:
    """One row per person, from `network`, `id` and `identity` in account order."""
    person, identities = pd.factorize(accounts["identity"])
    columns = {name: each["id"].set_axis(person[each.index]) for name, each in accounts.groupby("network")}
    return pd.DataFrame(columns | {"identity": identities}, pd.RangeIndex(len(identities)), dtype="str")


def named_pairs(ids: Ids, pairs: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    named = {name: ids[name].take(pairs[side].to_numpy("int64")) for side, name in zip("ab", ids, strict=True)}
    return pd.DataFrame(named | {column: pairs[column].to_numpy() for column in columns})
