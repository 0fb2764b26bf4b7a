"""What seeds and decisions said about other accounts by way of one that is about to be erased.

A person is held together by a tree of pairs. With x = m and m = y known, x = y is known, and must outlive m.
"""

from collections.abc import Collection
from datetime import UTC, datetime

import pandas as pd

from linkctl.store.database import Store
from linkctl.store.known import PAIR, canonical_order, known_people, read_known, write_pairs
from linkctl.store.runs import networks_with_duplicates

Account = tuple[str, str]
BY = "linkctl erase"


def bridge_known(store: Store, erased: Collection[Account]) -> int:
    """Store the known pairs that would be lost with these accounts, and return how many. It is safe to repeat."""
    bridges = _bridges(read_known(store), set(erased), networks_with_duplicates(store))
    return write_pairs(store, "erasure/carry", bridges, by=BY, at=datetime.now(UTC).isoformat(timespec="seconds"))


def _bridges(known: pd.DataFrame, erased: set[Account], duplicates: Collection[str]) -> pd.DataFrame:
    """Each erased account hands its pairs to an heir: the first account that stays, of those known to be its person."""
    touched = known[_is_among(known, "a", erased) | _is_among(known, "b", erased)]
    ends = [((network_a, a), (network_b, b), origin) for network_a, a, network_b, b, origin in touched.to_numpy()]
    person, piece = _people(touched), _people(known.drop(touched.index))
    heirs: dict[int, Account] = {}
    for account in sorted(person.keys() - erased):
        heirs.setdefault(person[account], account)

    def heir(account: Account) -> Account | None:
        return heirs.get(person.get(account, -1)) if account in erased else account

    bridges: dict[tuple[frozenset, bool], tuple[str, ...]] = {}
    for one, other, origin in ends:
        a, b = heir(one), heir(other)
        if a is None or b is None or piece.get(a, a) == piece.get(b, b):
            continue
        # Without duplicates, it goes without saying that two accounts of a network are two people.
        if origin != "rejected" or a[0] != b[0] or a[0] in duplicates:
            bridges.setdefault((frozenset((piece.get(a, a), piece.get(b, b))), origin == "rejected"), (*a, *b, origin))
    found = canonical_order(pd.DataFrame(list(bridges.values()), columns=[*PAIR, "origin"], dtype="str"))
    return found[~pd.MultiIndex.from_frame(found[PAIR]).isin(pd.MultiIndex.from_frame(known[PAIR]))]


def _is_among(pairs: pd.DataFrame, side: str, accounts: set[Account]) -> pd.Series:
    named = zip(pairs[f"network_{side}"], pairs[f"id_{side}"], strict=True)
    return pd.Series([account in accounts for account in named], pairs.index, bool)


def _people(known: pd.DataFrame) -> dict[Account, int]:
    accounts = known_people(known[known["origin"] != "rejected"])[0]
    return {(network, account): person for network, account, person in accounts.to_numpy()}
