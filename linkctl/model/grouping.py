"""Joining accounts into people, in plain Python, so that a command about a few accounts loads no array library."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

TRUST = {"review": 0, "seed": 1, "inferred": 2}  # the origins of links, the most trusted first
NumberedLink = tuple[int, int, str, float | None]  # two accounts' positions, the origin and the probability


class Groups[Item: Hashable]:
    """Disjoint sets, each named by one member, its leader. What was never merged leads itself, and is not listed."""

    def __init__(self, pairs: Iterable[tuple[Item, Item]] = ()) -> None:
        self.leader: dict[Item, Item] = {}
        self.members: dict[Item, list[Item]] = {}  # by leader
        for a, b in pairs:
            self.merge(a, b)

    def find(self, item: Item) -> Item:
        return self.leader.get(item, item)

    def merge(self, a: Item, b: Item) -> bool:
        """Returns whether they were apart."""
        a, b = self.find(a), self.find(b)
        if a == b:
            return False
        large, small = self.members.pop(a, None) or [a], self.members.pop(b, None) or [b]
        if len(large) < len(small):
            a, large, small = b, small, large
        large += small
        self.members[a], self.leader[a] = large, a
        for item in small:
            self.leader[item] = a
        return True


def join_people(
    network: Sequence[Any], links: Iterable[NumberedLink], has_duplicates: Callable[[Any], bool]
) -> Groups[int]:
    """Follow the links, strongest first, but for those that would break a rule. `network` is each account's.

    A person holds no rejected pair, and one account in a network unless it `has_duplicates`. That is asked only where
    it makes a difference.
    """
    ranked, apart = [], defaultdict(set)  # like `taken`, it is kept for each person under the account that leads it
    for a, b, origin, probability in links:
        if origin == "rejected":
            apart[a].add(b)
            apart[b].add(a)
        else:
            weakness = math.inf if probability is None or math.isnan(probability) else -probability
            ranked.append((TRUST[origin], weakness, a, b))
    people, taken = Groups[int](), dict[int, set[Any]]()
    for _, _, a, b in sorted(ranked):
        a, b = people.find(a), people.find(b)
        if a == b:
            continue
        if len(apart.get(a, ())) > len(apart.get(b, ())):
            a, b = b, a
        ours, theirs = taken.get(a) or {network[a]}, taken.get(b) or {network[b]}
        if b in map(people.find, apart.get(a, ())) or not all(map(has_duplicates, ours & theirs)):
            continue
        people.merge(a, b)
        taken[people.find(a)] = ours | theirs
        if rejected := apart.pop(b, None):
            rejected |= apart.pop(a, set())
            apart[people.find(a)] = rejected
    return people
