"""Identities as nodes, and the record of their merges and splits."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import accumulate, chain, compress

from linkctl.cypher import statement
from linkctl.cypher.layouts import Layouts
from linkctl.model.explanation import AccountRef
from linkctl.model.grouping import TRUST, Groups, NumberedLink
from linkctl.model.progress import SILENT, Progress
from linkctl.store.background import in_background
from linkctl.store.batches import BATCH_ROWS, OVERLAPPING_ROWS, Step, as_columns, write_each
from linkctl.store.database import Row, Store
from linkctl.store.lookup import find_nodes
from linkctl.store.registry import all_layouts, list_networks

ADDRESS = ["node", "network", "id"]
CHANGE = ["at", "change", "old", "new"]
Address = tuple[str, str, str]
Change = tuple[str, str, str]  # CHANGE without its time
# By each account's element id, its identity's element id and id. Then by each identity's id, since when it has stood.
_Memberships = tuple[dict[str, tuple[str, str]], dict[str, str]]


@dataclass(frozen=True, eq=False)
class Members:
    """Accounts in order of network and id, as one list for each column, with their stored identities and links."""

    node: list[str]
    network: list[str]
    id: list[str]
    identity_node: list[str | None]
    identity: list[str | None]
    since: dict[str, str]  # by identity
    links: list[NumberedLink] = field(default_factory=list)  # with the rejections

    def addresses(self, places: Sequence[int]) -> Row:
        return {title: _take(getattr(self, title), places) for title in ADDRESS}


def has_identities(store: Store) -> bool:
    return store.read(statement("identities/exist"))[0]["found"]


def count_people(store: Store) -> tuple[int, int]:
    """How many identities are stored, and how many of them have several accounts."""
    (row,) = store.read(statement("identities/count"))
    return row["people"], row["linked"]


def addresses_around(store: Store, accounts: Collection[AccountRef]) -> set[Address]:
    """These accounts, and all that a chain of links or identities joins to them."""
    networks = list_networks(store)
    found = {
        (node, name, account)
        for name, info in networks.items()
        for node, account in find_nodes(store, info, [each.id for each in accounts if each.network == name])
    }
    cypher, new = statement("identities/next", any=Layouts(info.layout for info in networks.values())), set(found)
    while new:
        new = set(map(tuple, store.read(cypher, **as_columns(ADDRESS, new))[0]["accounts"])) - found
        found |= new
    return found


def read_memberships_ahead(store: Store) -> None:
    """For a writer that changes no identity before its `read_everyone`, and leaves the server idle meanwhile."""
    store.memberships = in_background(_read_memberships, store)


def _read_memberships(store: Store) -> _Memberships:
    pages = store.read(statement("identities/members"), limit=BATCH_ROWS)
    member, identity_node, identity, since = (
        [*chain.from_iterable(page[title] for page in pages)]
        for title in ("node", "identity_node", "identity", "since")
    )
    held = dict(zip(member, zip(identity_node, identity, strict=True), strict=True))
    return held, dict(zip(identity, since, strict=True))


def read_everyone(store: Store) -> Members:
    from linkctl.store.accounts import locate_accounts  # it loads pandas

    reading, store.memberships = store.memberships or in_background(_read_memberships, store), None
    pages = store.read(statement("identities/links", any=all_layouts(store)), limit=BATCH_ROWS)
    nodes, networks, ids = [], [], []
    for name, info in sorted(list_networks(store).items()):
        accounts = locate_accounts(store, info)
        nodes += accounts.nodes.to_numpy(zero_copy_only=False).tolist()
        networks += [name] * len(accounts.ids)
        ids += accounts.ids.tolist()
    held, since = reading.result()
    stored = [held.get(node, (None, None)) for node in nodes]
    found = Members(nodes, networks, ids, [each[0] for each in stored], [each[1] for each in stored], since)
    return _with_links(found, [*chain.from_iterable(page["page"] for page in pages)])


def read_linked(store: Store, addresses: Collection[Address]) -> Members:
    """Like `read_everyone`, for a few accounts."""
    repeats = Counter(address[1:] for address in addresses)
    asked = as_columns(ADDRESS, [address for address in addresses if repeats[address[1:]] == 1])
    (found,) = store.read(statement("identities/read", any=all_layouts(store)), **asked)
    rows = sorted(found["accounts"], key=lambda row: row[1:3])
    since = {identity: time or "" for *_, identity, time in rows if identity}
    columns = as_columns([*ADDRESS, "identity_node", "identity"], rows)
    return _with_links(Members(**columns, since=since), [*chain.from_iterable(found["links"])])


def _with_links(members: Members, links: list[list]) -> Members:
    named = {*(link[1] for link in links), *(link[3] for link in links)}
    linked = compress(range(len(members.id)), map(named.__contains__, members.id))
    place = {(members.network[n], members.id[n]): n for n in linked}
    for network_a, id_a, network_b, id_b, origin, probability in links:
        a, b = place.get((network_a, id_a)), place.get((network_b, id_b))
        if a is not None and b is not None and origin in (*TRUST, "rejected"):
            members.links.append((a, b, origin, probability))
    return members


def write_identities(
    store: Store, members: Members, wanted: Sequence[str | None], changes: list[Change], progress: Progress = SILENT
) -> None:
    """Move each account from its identity to the `wanted` one, if it has one there.

    Identities that exchange accounts share a transaction, so an interruption loses neither an id nor a record.
    """
    moving = [n for n, (old, new) in enumerate(zip(members.identity, wanted, strict=True)) if new and old != new]
    if not moving:
        return
    layouts, now = all_layouts(store), datetime.now(UTC).isoformat(timespec="milliseconds")
    values = {"attached": [each.network for each in layouts.attached], "since": now}
    stored = dict(zip(reversed(members.identity), reversed(members.identity_node), strict=True))
    lasting = {old for change, old, _ in changes if change == "split"}

    def steps(batch: list[int]) -> Iterator[Step]:
        if leaving := [n for n in batch if members.identity_node[n]]:
            staying = list({members.identity_node[n] for n in leaving if members.identity[n] in lasting})
            yield statement("identities/leave", any=layouts), members.addresses(leaving) | {"staying": staying}
        if founding := [n for n in batch if wanted[n] not in stored]:
            columns = members.addresses(founding) | {"identity": _take(wanted, founding)}
            yield statement("identities/create", any=layouts), columns | values
        if joining := [n for n in batch if wanted[n] in stored]:
            targets = {"identity": _take(wanted, joining), "identity_node": [stored[wanted[n]] for n in joining]}
            yield statement("identities/join", any=layouts), members.addresses(joining) | targets | values
        if left := set(_take(members.identity, leaving)):
            recorded = as_columns(CHANGE[1:], [change for change in changes if change[1] in left])
            yield statement("identities/record"), recorded | {"at": now}

    def transactions() -> Iterator[list[Step]]:
        with progress.bar("Writing identities", len(moving)) as advance:
            for batch in _transactions(moving, _take(wanted, moving), changes):
                yield list(steps(batch))
                advance(len(batch))

    write_each(store, transactions())


def _transactions(moving: list[int], wanted: list[str], changes: list[Change]) -> list[list[int]]:
    leader = Groups((old, new) for _, old, new in changes).leader
    together = [*map(leader.get, wanted, wanted, strict=True)]
    sizes, batches = Counter(together), defaultdict(list)
    rows_up_to = dict(zip(sizes, accumulate(sizes.values()), strict=True))
    for place, group in zip(moving, together, strict=True):
        batches[rows_up_to[group] // OVERLAPPING_ROWS].append(place)
    return list(batches.values())


def _take(column: Sequence, places: Iterable[int]) -> list:
    return [column[place] for place in places]


def read_changes(store: Store) -> list[list[str]]:
    """The values of CHANGE for every merge and split, oldest first."""
    return store.read(statement("identities/changes"))[0]["changes"]
