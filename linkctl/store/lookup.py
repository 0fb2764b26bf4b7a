"""Reading around single accounts. Every query starts from the index, so the networks' size does not matter."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import compress
from typing import Any

from linkctl.cypher import statement
from linkctl.cypher.layouts import Layouts
from linkctl.model.errors import InputError
from linkctl.model.explanation import Account, AccountRef, Candidate, Link, Neighbours, SharedThing, SharedThings, Use
from linkctl.store.background import overlapping
from linkctl.store.batches import batches
from linkctl.store.database import Row, Store
from linkctl.store.erased import erased_among, read_blocklists
from linkctl.store.known_pairs import NamedLink, known_pairs, networks_doubled
from linkctl.store.registry import NetworkInfo, list_networks, network_named, unfinished
from linkctl.store.runs import RunInfo, is_stale, list_runs, networks_searched

NEIGHBOURS_EXAMINED = 20_000
THINGS_EXAMINED = 20_000
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def as_ref(row: Row) -> AccountRef:
    return AccountRef(row["network"], row["id"], None if row["name"] == row["id"] else row["name"] or None)


class Lookup:
    """It remembers the networks, runs and known pairs, so make a new one after a load or a run."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.networks = list_networks(store)
        self.layouts = Layouts(info.layout for info in self.networks.values())

    @cached_property
    def runs(self) -> list[RunInfo]:
        return list_runs(self.store)

    @cached_property
    def known(self) -> list[NamedLink]:
        return known_pairs(self.store)

    @cached_property
    def stale_runs(self) -> list[RunInfo]:
        return [run for run in self.runs if is_stale(run, self.networks, self.known)]

    @cached_property
    def duplicates(self) -> set[str]:
        """The networks in which a person may have several accounts."""
        return set(filter(self.has_duplicates, self.networks))

    def has_duplicates(self, network: str) -> bool:
        """This may read every seed, so ask only where it makes a difference."""
        return len(self.networks) == 1 or network in networks_searched(self.runs) or network in self._doubled

    @cached_property
    def _doubled(self) -> set[str]:
        return networks_doubled(self.known)

    def runs_between(self, a: str, b: str) -> list[RunInfo]:
        """The one that writes links comes first."""
        return sorted((run for run in self.runs if run.networks == sorted((a, b))), key=lambda run: run.links is None)

    def account(self, wanted: str | AccountRef) -> Account:
        """Text is `network:id`. A network's name has no colon, so an id may."""
        network, colon, account_id = str(wanted).partition(":")
        if not colon:
            example = f"{next(iter(self.networks), 'twitter')}:{wanted}"
            raise InputError(f"Name an account as NETWORK:ID, such as {example!r}; got {wanted!r}.")
        info = network_named(network, self.networks)
        if info.state != "ready":
            raise InputError(unfinished(info))
        if not (found := self.accounts([AccountRef(info.name, account_id)])):
            remedy = (
                f"Give the {info.attached.id} of a :{info.label}" if info.attached else "Give the id as in its files"
            )
            raise InputError(f"{info.name} has no account with the id {account_id!r}. {remedy}.")
        if len(found) > 1:
            raise InputError(f"{len(found)} nodes of {info.name} have the id {account_id!r}. Give each its own.")
        return found[0]

    def accounts(self, wanted: Iterable[AccountRef]) -> list[Account]:
        """Those that exist."""
        found = []
        for network, by_id in _by_network(wanted).items():
            info = self.networks[network]
            rows = self._read("lookup/account", network, by_id, columns=info.properties(info.columns))
            erased = erased_among(self.store, info, [row["id"] for row in rows])
            for row in _in_order([row for row, is_erased in zip(rows, erased, strict=True) if not is_erased], by_id):
                profile = {title: value for title, value in zip(info.columns, row["profile"], strict=True) if value}
                found.append(Account(as_ref(row | {"network": network}), profile))
        return found

    def pair(self, a: str | AccountRef, b: str | AccountRef) -> tuple[Account, Account]:
        first, second = self.account(a), self.account(b)
        if first.ref == second.ref:
            raise InputError(f"{first.ref} is named twice. A pair needs two accounts.")
        return first, second

    def links(self, account: AccountRef) -> list[Link]:
        """With its rejections."""
        return self.links_of([account])

    def links_of(self, accounts: Collection[AccountRef]) -> list[Link]:
        rows = self.read_each("lookup/links", accounts)
        return [Link(account, as_ref(row["other"]), **row["link"]) for account, row in rows]

    def candidates(self, account: AccountRef, run: RunInfo, limit: int, only: str | None = None) -> list[Candidate]:
        """Its best candidates in one run, or `only` the one with that id."""
        other = run.networks[run.networks[0] == account.network]
        rows = self._read(
            "lookup/candidates", account.network, [account.id], other, method=run.method, limit=limit, only=only
        )
        return [_as_candidate(as_ref(row["other"]), row["candidate"], run) for row in rows]

    def shared_things(self, account: AccountRef, other: AccountRef, limit: int) -> SharedThings:
        if not all(self.networks[each.network].uses for each in (account, other)):
            return SharedThings()
        (row,) = self._read_pair("lookup/things", account, other, examined=THINGS_EXAMINED, limit=limit)
        rarest = [
            SharedThing(each["kind"], each["value"], each["others"], *map(_as_use, each["uses"]))
            for each in row["rarest"]
        ]
        counts = (self._read("lookup/use_count", each.network, [each.id])[0]["count"] for each in (account, other))
        return SharedThings(row["count"], max(counts) <= THINGS_EXAMINED, rarest)

    def neighbours(self, account: AccountRef, other: AccountRef, limit: int) -> Neighbours:
        erased = erased_beside(self.store, self.networks[account.network], account.id)
        values = {"examined": NEIGHBOURS_EXAMINED, "limit": limit, "inside": account.network == other.network}
        rows = self._read_pair("lookup/neighbours", account, other, erased=erased, **values)
        counts, first = ({row["kind"]: row[column] for row in rows} for column in ("count", "first"))

        def links(kind: str) -> list[Link]:
            return [Link(as_ref(row["a"]), as_ref(row["b"]), **row["link"]) for row in first.get(kind, [])]

        return Neighbours(
            total=sum(counts.values()),
            complete=sum(counts.values()) < NEIGHBOURS_EXAMINED,
            supporting_count=counts.get("supporting", 0),
            supporting=links("supporting"),
            missing_count=counts.get("missing", 0),
            missing=links("missing"),
            unmatched_count=counts.get("unmatched", 0),
            unmatched=[as_ref(row["a"]) for row in first.get("unmatched", [])],
        )

    def read_each(self, name: str, accounts: Iterable[AccountRef]) -> Iterator[tuple[AccountRef, Row]]:
        """The rows of a statement about some accounts of one network, each with the account of its `id`."""
        for network, by_id in _by_network(accounts).items():
            yield from ((by_id[row["id"]], row) for row in _in_order(self._read(name, network, by_id), by_id))

    def _read_pair(self, name: str, account: AccountRef, other: AccountRef, **values: Any) -> list[Row]:
        keys = self.networks[other.network].layout.keys([other.id])
        return self._read(name, account.network, [account.id], other.network, other_keys=keys, **values)

    def _read(self, name: str, network: str, ids: Iterable[str], other: str = "", /, **values: Any) -> list[Row]:
        own, others = (self.networks[each].layout for each in (network, other or network))
        return self.store.read(
            statement(name, network=own, other=others, any=self.layouts), keys=own.keys(ids), **values
        )


def find_nodes(store: Store, info: NetworkInfo, ids: Iterable[str]) -> list[list[str]]:
    """The element id and id of those that are there, erased or not. An id that is repeated has a row for each node."""
    cypher = statement("accounts/find", network=info.layout)

    def find(batch: list[str]) -> list[list[str]]:
        return store.read(cypher, keys=info.layout.keys(batch))[0]["accounts"]

    return [found for page in overlapping(find, batches(list(dict.fromkeys(ids)))) for found in page]


def read_neighbours(store: Store, network: NetworkInfo, account: str, part: slice) -> tuple[list[AccountRef], int]:
    """A part of an account's neighbours, in the order of their ids, and the number of them all."""
    values = {"keys": network.layout.keys([account]), "erased": erased_beside(store, network, account)}
    (row,) = store.read(
        statement("review/neighbours", network=network.layout), start=part.start, stop=part.stop, **values
    )
    return [as_ref(each) for each in row["accounts"]], row["total"]


def erased_beside(store: Store, info: NetworkInfo, account: str) -> list[str]:
    """The ids of an account's neighbours that were erased, but whose nodes the user has kept."""
    if not (info.attached and read_blocklists(store, [info.name])):
        return []
    ids = store.read(statement("lookup/neighbour_ids", network=info.layout), keys=info.layout.keys([account]))[0]["ids"]
    return list(compress(ids, erased_among(store, info, ids)))


def _by_network(accounts: Iterable[AccountRef]) -> dict[str, dict[str, AccountRef]]:
    by_network: dict[str, dict[str, AccountRef]] = defaultdict(dict)
    for account in accounts:
        by_network[account.network][account.id] = account
    return by_network


def _in_order(rows: list[Row], ids: Iterable[str]) -> list[Row]:
    position = {account: n for n, account in enumerate(ids)}
    return sorted(rows, key=lambda row: position[row["id"]])


def _as_use(stored: list[Row]) -> Use:
    """From all the relationships between one account and one thing."""
    times = [time for each in stored for time in each["times"] or [] if time is not None]
    if times and isinstance(times[0], str):  # an attached network's, which only pandas reads as a run does
        from linkctl.store.things import as_seconds

        times = as_seconds(times).tolist()
    times = list(filter(math.isfinite, times))
    first, last = (
        (EPOCH + timedelta(seconds=end(times))).isoformat(timespec="seconds") if times else None for end in (min, max)
    )
    return Use(sum(each["count"] or 1 for each in stored), first, last)


def _as_candidate(account: AccountRef, stored: Row, run: RunInfo) -> Candidate:
    return Candidate(
        account,
        run.method,
        stored["score"],
        is_probability=run.estimate is not None,
        rank=stored.get("rank"),
        ambiguous=bool(stored.get("ambiguous")),
        evidence={key.removeprefix("evidence_"): value for key, value in stored.items() if key.startswith("evidence_")},
    )
