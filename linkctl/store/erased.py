"""Which accounts were erased, kept as keyed hashes so that a load can leave them out."""

import hmac
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from linkctl.cypher import statement
from linkctl.store.database import Store
from linkctl.store.registry import label_for


@dataclass(frozen=True)
class Blocklist:
    """One network's. It outlives `drop`, and covers names that differ only in case or punctuation."""

    network: str
    key: str = field(default_factory=lambda: secrets.token_hex(32))
    hashes: list[str] = field(default_factory=list)

    def holds(self, ids: Iterable[str]) -> np.ndarray:
        hashes = set(self.hashes)
        return np.array([self.hash(account) in hashes for account in ids], bool)

    def hash(self, account: str) -> str:
        return hmac.digest(self.key.encode(), f"{self.network}:{account}".encode(), "sha256").hex()


def read_blocklists(store: Store, names: Iterable[str]) -> dict[str, Blocklist]:
    """For those of the networks that have one."""
    stored = {row["network"]: Blocklist(**row) for row in store.read(statement("erasure/list"))}
    return {name: stored[_folded(name)] for name in names if _folded(name) in stored}


def block(store: Store, name: str, ids: Iterable[str]) -> None:
    blocklist = read_blocklists(store, [name]).get(name) or Blocklist(_folded(name))
    hashes = sorted({*blocklist.hashes, *map(blocklist.hash, ids)})
    store.write(statement("erasure/save"), network=blocklist.network, key=blocklist.key, hashes=hashes)


def _folded(name: str) -> str:
    return label_for(name).casefold()
