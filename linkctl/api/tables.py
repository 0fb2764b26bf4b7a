"""Results as users get them: one column per network, holding their own ids, in one fixed order."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from linkctl.model.duplicates import second_column
from linkctl.store.registry import NetworkInfo

# Two networks' ids by name: that of column `a`, then that of `b`. Or one network's, for both.
Ids = dict[str, pd.Index]
EXACT_DIGITS = 15  # in a spreadsheet, and in JavaScript


def pair_titles(ids: Ids) -> tuple[str, str]:
    first, *other = ids
    return first, other[0] if other else second_column(first)


def links_table(
    ids: Ids, inferred: pd.DataFrame, known: pd.DataFrame, details: Sequence[str] = (), duplicates: Collection[str] = ()
) -> pd.DataFrame:
    """`known` is this pair's part of `read_known`. A known pair is not an estimate, so it has no probability."""
    a, b = pair_titles(ids)
    given = known[known["origin"] != "rejected"]
    given = pd.DataFrame({a: given["id_a"], b: given["id_b"], "origin": given["origin"]})
    found = named_pairs(ids, inferred, ["probability", *details]).astype({"probability": "float64"})
    # A pair that has become known through a third network displaces no stored link until the next run.
    for name, other in ((a, b), (b, a)):
        if len(ids) == 2 and other not in duplicates:
            found = found[~found[name].isin(given[name])]
    table = pd.concat([found.assign(origin="inferred"), given])[[a, b, "probability", "origin", *details]]
    table = table.drop_duplicates([a, b], keep="last")
    return table.astype({"origin": "str"}).sort_values([a, b], ignore_index=True)


def candidates_table(ids: Ids, candidates: pd.DataFrame, details: Sequence[str] = ()) -> pd.DataFrame:
    chosen = candidates[["a", "b", "score", *details]].astype({"a": "int64", "b": "int64", "score": "float64"})
    return named_pairs(ids, chosen.take(np.lexsort((chosen["b"], -chosen["score"], chosen["a"]))), ["score", *details])


def stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The tables of several pairs of networks as one. Each row fills the columns of its own two."""
    first, *others = tables
    # Where no duplicates were found, their column is left out.
    tables = [first, *(each for each in others if len(each) or each.columns[1] != second_column(each.columns[0]))]
    if len(tables) == 1:
        return tables[0]
    names = sorted({name for table in tables for name in table.columns[:2]})
    both = pd.concat(tables, ignore_index=True)
    both = both.astype({name: "str" for name in names if both[name].dtype != "Int64"})
    return both[[*names, *tables[0].columns[2:]]]


def with_own_ids(table: pd.DataFrame, networks: Mapping[str, NetworkInfo]) -> pd.DataFrame:
    """Ids that are whole numbers in the user's graph are numbers again, so that the table joins to their own."""
    whole = [name for name, info in networks.items() if info.whole_ids]
    is_of_accounts = list(table) == ["network", "id", "identity"]
    titles = ["id"] * (len(whole) == len(networks)) if is_of_accounts else [*whole, *map(second_column, whole)]
    exact = rf"-?\d{{1,{EXACT_DIGITS}}}"
    fitting = [title for title in titles if title in table and table[title].dropna().str.fullmatch(exact).all()]
    return table.astype(dict.fromkeys(fitting, "Int64"))


def identities_table(accounts: pd.DataFrame) -> pd.DataFrame:
    """From `network`, `id` and `identity`, in order. A second account in a network takes a second row."""
    person = pd.factorize(accounts["identity"])[0]
    rows = pd.DataFrame({"person": person, "network": accounts["network"].to_numpy()})
    rows["turn"] = rows.groupby(["person", "network"]).cumcount()
    placed = accounts.assign(row=rows.groupby(["person", "turn"]).ngroup().to_numpy())
    columns = {name: each.set_index("row")["id"] for name, each in placed.groupby("network")}
    identity = placed.groupby("row")["identity"].first()
    return pd.DataFrame(columns | {"identity": identity}, pd.RangeIndex(len(identity)))


def accounts_table(accounts: pd.DataFrame) -> pd.DataFrame:
    return accounts[["network", "id", "identity"]].astype("str").reset_index(drop=True)


def named_pairs(ids: Ids, pairs: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    networks = list(ids.values())
    sides = zip("ab", pair_titles(ids), (networks[0], networks[-1]), strict=True)
    named = {title: accounts.take(pairs[side].to_numpy("int64")) for side, title, accounts in sides}
    return pd.DataFrame(named | {column: pairs[column].to_numpy() for column in columns})
