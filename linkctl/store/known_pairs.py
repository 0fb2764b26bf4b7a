"""Reading what the user has told us about pairs: seeds, confirmations and rejections. known.py has them as frames.

A decision on a pair that is also a seed stands in the seed's place, and keeps it in `set_aside`. Loads add and remove
the seed there, so taking the decision back leaves what the loads alone would have left.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from linkctl.cypher import statement
from linkctl.model.grouping import Groups
from linkctl.store.database import Row, Store
from linkctl.store.registry import all_layouts

PAIR = ["network_a", "id_a", "network_b", "id_b"]
NamedLink = tuple[str, str, str, str, str]  # the values of PAIR, smaller (network, id) first, and the origin
SetAside = tuple[str, Row, str | None]  # a relationship's type and properties, and the run that it belonged to, if any


def known_pairs(store: Store) -> list[NamedLink]:
    """Sorted. The origin is "seed", "review" or "rejected"."""
    if store.known is not None:
        return store.known
    layouts = all_layouts(store)
    rows = store.read(statement("known/read", any=layouts)) if layouts.layouts else []
    found = (
        named_link(row["network_a"], id_a, row["network_b"], id_b, row["origin"])
        for row in rows
        for id_a, id_b in zip(row["id_a"], row["id_b"], strict=True)
    )
    return sorted(dict.fromkeys(found))


@contextmanager
def reading_known_once(store: Store) -> Iterator[None]:
    """For a writer that changes no seed, decision or account. An attached network may change under it all the same."""
    store.known = None if all_layouts(store).attached else known_pairs(store)
    try:
        yield
    finally:
        store.known = None


def named_link(network_a: str, id_a: str, network_b: str, id_b: str, origin: str) -> NamedLink:
    return min((network_a, id_a, network_b, id_b, origin), (network_b, id_b, network_a, id_a, origin))


def pairs_between(known: Iterable[NamedLink], a: str, b: str) -> list[NamedLink]:
    return [pair for pair in known if pair[0] == a and pair[2] == b]


def networks_doubled(known: Iterable[NamedLink]) -> set[str]:
    """The networks in which these pairs, alone or in a chain, give a person several accounts."""
    pairs = [(pair[:2], pair[2:4]) for pair in known if pair[4] != "rejected"]
    named = Counter(account for pair in pairs for account in pair)
    people = Groups((a, b) for a, b in pairs if a[0] == b[0] or named[a] > 1 or named[b] > 1)
    counts = Counter((person, network) for (network, _), person in people.leader.items())
    return {network for (_, network), count in counts.items() if count > 1}


def set_aside(decision: Row) -> list[SetAside]:
    """What the decision with these properties has replaced between its two accounts."""
    return [tuple(each) for each in json.loads(decision.get("set_aside") or "[]")]


def covers_a_seed(decision: Row) -> bool:
    return any(map(is_seed, set_aside(decision)))


def is_seed(replaced: SetAside) -> bool:
    return replaced[1].get("origin") == "seed"
