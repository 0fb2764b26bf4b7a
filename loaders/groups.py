"""A table that says which accounts are one person: a row for each account, or pairs that may repeat an account."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from linkctl.loaders import headers
from linkctl.loaders import titles as usual
from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.loaders.report import show, show_all
from linkctl.loaders.seeds import without_guesses
from linkctl.loaders.table import Table
from linkctl.loaders.table_formats import TableSource, open_table
from linkctl.model.components import components
from linkctl.model.errors import InputError

ACCOUNT = ["network", "id"]
PERSON = r"(?:true)?(?:person|identity|cluster|entity|group|individual)(?:id|no|number|key|label)?"
NETWORK = r"network|source(?:dataset)?|dataset|table"
SIDE = r"[12ablr]|left|right|duplicate"  # what tells the two columns of pairs inside one network apart
SECOND = r".+duplicate"  # the column of an export that holds a second account in a network

Ids = Mapping[str, pd.Index]  # by network


@dataclass(frozen=True, eq=False)
class Groups:
    accounts: pd.DataFrame  # network, id, and `person` as a number
    from_pairs: bool  # pairs cannot list an account that is alone

    @property
    def is_one_to_one(self) -> bool:
        return self.from_pairs and not self.accounts.duplicated(["person", "network"]).any()

    @property
    def ids(self) -> dict[str, pd.Index]:
        return {str(name): pd.Index(each) for name, each in self.accounts.groupby("network")["id"]}


def open_accounts(source: TableSource, label: str, ids: Ids) -> Table:
    def is_id(text: str) -> bool:
        return any(text in known for known in ids.values())

    table = open_table(source, DETECT, label, usual.SEEDS_PART, is_id)
    first = table.row(0) if table.titles is None and len(table.cells) else []
    is_titled = _roles(first) or usual.matching(first, SECOND)
    return headers.seed_header(table, ReadOptions(header=True) if is_titled else DETECT, list(ids) or ["a", "b"], is_id)


def rereadable(source: TableSource, ids: Ids) -> TableSource:
    """A pipe can be read only once, so its table is kept."""
    if isinstance(source, pd.DataFrame) or not (str(source) == "-" or Path(source).is_fifo()):
        return source
    table = open_accounts(source, "the truth", ids)
    return table.cells.set_axis(table.titles or table.cells.columns, axis=1).reset_index(drop=True)


def read_groups(table: Table, ids: Ids) -> Groups | None:
    """Either form. None if no two columns hold these networks' ids."""
    if groups := listed_groups(table, ids):
        return groups
    placed = place_columns(table, ids)
    return chained_groups(without_guesses(table, set(placed)), placed, ids) if placed else None


def listed_groups(table: Table, ids: Ids) -> Groups | None:
    """The rows of a table like `network,id,person`, under the names in `ids`, if any. None for other tables."""
    if not (roles := _roles(table.titles or [])):
        return None
    table = table.without((table.cells[roles["id"]] == "") | (table.cells[roles["person"]] == ""), "with a blank")
    rows = pd.DataFrame({role: table.cells[column] for role, column in roles.items()})
    if "network" not in rows and _are_pairs(table, roles, ids):
        return None
    rows["network"] = _renamed(rows, ids) if "network" in rows else _holders(table, rows["id"], ids)
    rows = rows.dropna().drop_duplicates()
    if len(twice := rows.loc[rows.duplicated(ACCOUNT), "id"]):
        hint = "" if "network" in roles else " If two networks use that id, add a column `network`."
        raise InputError(f"{table.where(twice.index[0])}: {show(twice.iloc[0])} is given to a second person.{hint}")
    return Groups(rows[ACCOUNT].assign(person=pd.factorize(rows["person"])[0]).reset_index(drop=True), False)


def place_columns(table: Table, ids: Ids, skip: Sequence[int] = ()) -> dict[int, str]:
    """The network of each column of ids, by its title or else by its contents. Empty unless there are two."""
    titles = table.titles or []
    free = [n for n in table.filled_columns() if n not in (*skip, *usual.matching(titles, usual.OUR_COLUMNS))]
    patterns = {name: f"{re.escape(usual.key(name))}(?:id)?(?:{SIDE})" for name in ids}
    titled = {n: name for name in ids for n in usual.matching(titles, patterns[name])}
    titled |= {column: name for name in ids if (column := usual.network_column(titles, name)) is not None}
    if len(placed := {n: titled[n] for n in free if n in titled}) >= 2:
        return placed
    hits = {n: {name: int(table.cells[n].isin(known).sum()) for name, known in ids.items()} for n in free}
    best = sorted((n for n in free if any(hits[n].values())), key=lambda n: -sum(hits[n].values()))
    placed, seconds = {}, set(usual.matching(titles, SECOND)) & set(best)
    for n in sorted({*[n for n in best if n not in seconds][: max(len(ids), 2)], *seconds}):
        # Where networks number their accounts alike, the columns are taken in the networks' order.
        placed[n] = titled.get(n) or max(ids, key=lambda name: (hits[n][name], name not in placed.values()))
    return placed if len(placed) >= 2 else {}


def chained_groups(table: Table, placed: Mapping[int, str], ids: Ids) -> Groups:
    """The accounts in a row are one person, and so are those of two rows with an account in common."""
    cells = pd.concat(pd.DataFrame({"network": name, "id": table.cells[n]}) for n, name in placed.items())
    cells = cells[cells["id"] != ""]
    cells = cells[cells.index.duplicated(keep=False)]
    if len(holders := _by_id(ids)) and holders.index.is_unique:  # a column may then mix the networks
        cells["network"] = np.where(cells["id"].isin(holders.index), cells["id"].map(holders), cells["network"])
    account, row = cells.groupby(ACCOUNT, sort=False).ngroup().to_numpy(), pd.factorize(cells.index)[0]
    person = pd.factorize(components(2 * len(cells), account, len(cells) + row)[account])[0]
    return Groups(cells.assign(person=person).drop_duplicates().reset_index(drop=True), True)


def positions(groups: Groups, ids: Ids, origin: str) -> np.ndarray:
    """Each account's place when the networks' accounts are numbered through, and -1 for one that they lack."""
    known = pd.MultiIndex.from_frame(_by_id(ids).rename_axis("id").reset_index(name="network")[ACCOUNT])
    found = known.get_indexer(pd.MultiIndex.from_frame(groups.accounts[ACCOUNT]))
    if not (found >= 0).any():
        raise InputError(
            f"{origin}: names none of the accounts, whose ids look like {show_all(known.get_level_values('id')[:3])}. "
            "Use the same ids on both sides."
        )
    return found


def _roles(titles: Sequence[str]) -> dict[str, int]:
    people, networks = usual.matching(titles, PERSON), usual.matching(titles, NETWORK)
    rest = [n for n in range(len(titles)) if n not in (*people[:1], *networks[:1]) and titles[n]]
    plain, compound = (
        [n for n in usual.matching(titles, pattern) if n in rest] for pattern in ("(?:unique|rec|record)?id", ".+id")
    )
    accounts = next((each for each in (plain, rest, compound) if len(each) == 1), None)
    if not (people and accounts):
        return {}
    return {"id": accounts[0], "person": people[0]} | ({"network": networks[0]} if networks else {})


def _are_pairs(table: Table, roles: dict[str, int], ids: Ids) -> bool:
    """`person_id,customer_id` may also be the titles of two networks' ids."""
    person = table.cells[roles["person"]]
    if usual.key((table.titles or [])[roles["person"]]).startswith(("identity", "cluster")):
        return False
    return person.is_unique or (len(ids) > 1 and bool(person.isin(_by_id(ids).index).all()))


def _by_id(ids: Ids) -> pd.Series:
    return pd.concat([pd.Series(name, known, "str") for name, known in ids.items()] or [pd.Series(dtype="str")])


def _renamed(rows: pd.DataFrame, ids: Ids) -> pd.Series:
    """Another tool may call the networks otherwise. One that is not among `ids` is missing."""
    if not ids:
        return rows["network"]
    keys = {usual.key(name): name for name in ids}
    names = {given: keys.get(usual.key(given)) for given in rows["network"].unique()}
    for given in [given for given, name in names.items() if name is None]:
        own = rows.loc[rows["network"] == given, "id"]
        hits = {name: own.isin(known).sum() for name, known in ids.items() if name not in names.values()}
        names[given] = max(hits, key=hits.__getitem__) if any(hits.values()) else None
    return rows["network"].map(names)


def _holders(table: Table, accounts: pd.Series, ids: Ids) -> pd.Series | str:
    if len(ids) < 2:
        return next(iter(ids), "")
    holders = _by_id(ids)
    if len(shared := accounts[accounts.isin(holders.index[holders.index.duplicated()])]):
        raise InputError(
            f"{table.where(shared.index[0])}: several networks have {show(shared.iloc[0])}. Add a column `network`."
        )
    return accounts.map(holders[~holders.index.duplicated()]).fillna("")
