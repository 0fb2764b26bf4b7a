"""Which accounts were erased, kept as keyed hashes so that a load or a run can leave them out."""

import hmac
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from linkctl.cypher import statement
from linkctl.store.database import Store
from linkctl.store.registry import NetworkInfo, folded


@dataclass(frozen=True)
class Blocklist:
    """One network's. It outlives `drop`, and covers names that differ only in case or punctuation."""

    network: str
    key: str = field(default_factory=lambda: secrets.token_hex(32))
    hashes: list[str] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)  # those whose erasure has begun, and not ended

    def holds(self, ids: Iterable[str]) -> list[bool]:
        hashes = set(self.hashes)
        return [self.hash(account) in hashes for account in ids]

    def hash(self, account: str) -> str:
        return hmac.digest(self.key.encode(), f"{self.network}:{account}".encode(), "sha256").hex()


def all_blocklists(store: Store) -> list[Blocklist]:
    return [Blocklist(**row) for row in store.read(statement("erasure/list"))]


def by_network(blocklists: list[Blocklist], names: Iterable[str]) -> dict[str, Blocklist]:
    """For those of the networks that have one."""
    found = {each.network: each for each in blocklists}
    return {name: found[folded(name)] for name in names if folded(name) in found}


def read_blocklists(store: Store, names: Iterable[str]) -> dict[str, Blocklist]:
    return by_network(all_blocklists(store), names)


def erased_among(store: Store, info: NetworkInfo, ids: Collection[str]) -> list[bool]:
    """Only an attached network keeps the nodes of erased accounts, since they are the user's to delete."""
    blocklist = read_blocklists(store, [info.name]).get(info.name) if info.attached else None
    return blocklist.holds(ids) if blocklist else [False] * len(ids)


def block(store: Store, name: str, ids: Iterable[str]) -> None:
    """Add to the network's list. They are `unfinished` until `mark_finished`."""
    blocklist = read_blocklists(store, [name]).get(name) or Blocklist(folded(name))
    new = set(map(blocklist.hash, ids))
    _save(
        store,
        replace(blocklist, hashes=sorted({*blocklist.hashes, *new}), unfinished=sorted({*blocklist.unfinished, *new})),
    )


def mark_finished(store: Store, name: str, ids: Iterable[str]) -> None:
    blocklist = read_blocklists(store, [name])[name]
    _save(store, replace(blocklist, unfinished=sorted({*blocklist.unfinished} - {*map(blocklist.hash, ids)})))


def adopt_blocklists(store: Store, blocklists: list[Blocklist]) -> None:
    """Add another database's hashes. They mean nothing under another key, so a list that has one stays as it is."""
    stored = {each.network: each for each in all_blocklists(store)}
    for other in blocklists:
        own = stored.get(other.network) or Blocklist(other.network, other.key)
        if own.key == other.key:
            _save(store, replace(own, hashes=sorted({*own.hashes, *other.hashes})))


def _save(store: Store, blocklist: Blocklist) -> None:
    store.write(statement("erasure/save"), **vars(blocklist))
