"""A few accounts with all that links join to them, and the people that they make."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from linkctl.model.explanation import AccountRef, Link, Member
from linkctl.model.grouping import TRUST, join_people
from linkctl.store.lookup import Lookup

KNOWN = ("seed", "review")
JOINING = (*KNOWN, "inferred")


class LinkedAccounts:
    def __init__(self, lookup: Lookup, start: Iterable[AccountRef]) -> None:
        self._lookup = lookup
        self.links: dict[AccountRef, list[Link]] = {}  # as seen from each account, with its rejections
        new = list(dict.fromkeys(start))
        while new:
            self.links |= {account: [] for account in new}
            found = lookup.links_of(new)
            for link in found:
                self.links[link.a].append(link)
            new = list(dict.fromkeys(link.b for link in found if link.origin in JOINING and link.b not in self.links))

    def each_once(self) -> list[Link]:
        """The links and rejections among the accounts, each as seen from the end that was reached first."""
        by_pair: dict[object, Link] = {}
        for link in (each for links in self.links.values() for each in links if each.b in self.links):
            by_pair.setdefault(link.pair, link)
        return list(by_pair.values())

    def between(self, a: AccountRef, b: AccountRef) -> Link | None:
        return next((link for link in self.links[a] if link.b == b), None)

    def chains(
        self, start: AccountRef, origins: Collection[str], apart: AccountRef | None = None
    ) -> dict[AccountRef, list[Link]]:
        """The accounts that links of these origins join to `start`, each with the shortest chain that leads to it.

        A direct link from `start` to `apart` is not followed.
        """
        chains: dict[AccountRef, list[Link]] = {start: []}
        queue = [start]
        for account in queue:
            for link in self.links[account]:
                if link.origin in origins and link.b not in chains and (account, link.b) != (start, apart):
                    chains[link.b] = [*chains[account], link]
                    queue.append(link.b)
        return chains

    def people(self, *tiers: Sequence[Link]) -> dict[AccountRef, int]:
        """Each account's person by these links. An inferred link yields to those of an earlier tier."""
        place = {account: number for number, account in enumerate(sorted(self.links))}
        rows = [
            (place[link.pair[0]], place[link.pair[1]], link.origin, (link.probability or 0) - 2 * number)
            for number, tier in enumerate(tiers)
            for link in tier
        ]
        people = join_people([account.network for account in place], rows, self._lookup.has_duplicates)
        return {account: people.find(number) for account, number in place.items()}

    def person(self, account: AccountRef) -> list[AccountRef]:
        """All the accounts of its identity, in order."""
        reached = self.chains(account, JOINING)
        if len(reached) <= 2:
            return sorted(reached)
        people = self.people(self.each_once())
        return sorted(each for each in reached if people[each] == people[account])

    def members(self, account: AccountRef) -> list[Member]:
        """The same with their profiles, and this one first."""
        person, holding = set(self.person(account)), defaultdict(list)
        for link in (each for member in person for each in self.links[member] if each.b in person):
            holding[link.a].append(link)
        found = sorted(self._lookup.accounts(person), key=lambda each: (each.ref != account, each.ref))
        return [Member(each, surest(holding[each.ref])) for each in found]


def surest(links: Iterable[Link]) -> Link | None:
    joining = [link for link in links if link.origin in JOINING]
    return min(joining, key=lambda link: (TRUST[link.origin], -(link.probability or 0)), default=None)
