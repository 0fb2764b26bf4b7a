"""The uses of one kind of thing in some networks, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkctl.model.network import Network
from linkctl.pipeline.evidence.things.settings import THINGS

MEASURES = ["time", "lat", "lon"]


@dataclass(frozen=True, eq=False)
class Uses:
    """A row for each use, sorted by account. Accounts are numbered through the networks."""

    kind: str
    accounts: int
    second: int  # the first account of the second network
    account: np.ndarray
    thing: np.ndarray  # a code; NaN, like the others, in a row that has none
    time: np.ndarray
    lat: np.ndarray
    lon: np.ndarray
    names: pd.Index  # of the things, by code

    def only(self, rows: np.ndarray) -> Uses:
        return replace(self, **{name: getattr(self, name)[rows] for name in ("account", "thing", *MEASURES)})

    def usable(self, pairs: np.ndarray) -> np.ndarray:
        """Enough of the pairs in which both accounts have a use."""
        pairs = pairs[(np.diff(self.starts())[pairs] > 0).all(axis=1)]
        return pairs[:: len(pairs) // THINGS.most_pairs + 1]

    def starts(self) -> np.ndarray:
        """Each account's first row, and then the number of rows."""
        return np.searchsorted(self.account, np.arange(self.accounts + 1))

    def strides(self) -> np.ndarray:
        """Per account: every how many of its uses one is compared."""
        return np.maximum(-(-np.diff(self.starts()) // THINGS.most_uses), 1)

    def sample(self) -> np.ndarray:
        """Per use: whether it is one of those."""
        return (np.arange(len(self.account)) - self.starts()[self.account]) % self.strides()[self.account] == 0


def shared_kinds(networks: Sequence[Network], only: Sequence[str] | None = None) -> list[Uses]:
    """The kinds that all the networks have, by name. Of too many, those that most accounts have."""
    tables = [network.things for network in networks if network.things is not None]
    if len(tables) < len(networks):
        return []
    holders = pd.concat([each.groupby("kind", observed=True)["account"].nunique() for each in tables], axis=1).dropna()
    holders = holders if only is None else holders.loc[list(only)]
    kinds = holders.min(axis=1).sort_index().nlargest(THINGS.most_kinds).index
    firsts = np.cumsum([0, *(network.size for network in networks)])
    return [_uses(kind, tables, firsts) for kind in sorted(kinds)]


def _uses(kind: str, tables: list[pd.DataFrame], firsts: np.ndarray) -> Uses:
    parts = [table[table["kind"] == kind] for table in tables]
    rows = pd.concat([part.assign(account=part["account"] + n) for part, n in zip(parts, firsts, strict=False)])
    codes, names = pd.factorize(rows["thing"])
    thing = np.where((codes < 0) | (rows["thing"] == "").to_numpy(bool, na_value=True), np.nan, codes)
    # What only one network records cannot be compared.
    in_all = [name for name in MEASURES if all(name in part and part[name].notna().any() for part in parts)]
    measures = rows[in_all].reindex(columns=MEASURES)
    time, lat, lon = (measures[name].to_numpy(float, na_value=np.nan) for name in measures)
    account = rows["account"].to_numpy(np.int32)
    return Uses(kind, int(firsts[-1]), int(firsts[1]), account, thing, time, lat, lon, names)
