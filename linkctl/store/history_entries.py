"""The history's nodes: one for each entry, found by either account's id.

A second label spares a search of them all. `LinkctlStanding` is on the entry that began each link or decision which has
not ended yet, `LinkctlPastRun` on those of runs, and `LinkctlReason` on those with a reason.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from linkctl.cypher import statement
from linkctl.model.explanation import AccountRef
from linkctl.store.batches import BATCH_ROWS, Step, batches
from linkctl.store.database import Row, Store
from linkctl.store.known_pairs import NamedLink


class Entry(NamedTuple):
    """A run's has no ids and no origin."""

    at: str
    event: str
    network_a: str
    id_a: str | None
    network_b: str
    id_b: str | None
    origin: str | None
    probability: float | None = None
    cause: str | None = None
    by: str | None = None
    reason: str | None = None
    run: str | None = None
    options: str | None = None
    inputs: str | None = None

    @property
    def link(self) -> NamedLink:
        """What tells one link or decision from another."""
        return self.network_a, self.id_a or "", self.network_b, self.id_b or "", self.origin or ""


COLUMNS = [name for name in Entry._fields if name != "inputs"]  # those that users see
INDEXES = {"linkctl_history_a": "id_a", "linkctl_history_b": "id_b"}
_OWN = ["id_a", "id_b", "probability"]  # the other columns are the same in long stretches, and are sent once
_SHARED = [name for name in Entry._fields if name not in _OWN]
_MARKS = {"run": "LinkctlPastRun", "came": "LinkctlStanding", "rejected": "LinkctlStanding"}


def read_state(store: Store) -> tuple[bool, list[str]]:
    """Whether there is any entry, and the causes whose entries are still to be written."""
    (row,) = store.read(statement("history/state"))
    return row["started"], row["pending"]


def adding(store: Store, entries: list[Entry]) -> Iterator[list[Step]]:
    """The transactions that store entries, in their order."""
    if entries and not read_state(store)[0]:
        for name, key in INDEXES.items():
            store.ensure(statement("history/create_index", Index=name, Key=key))
            store.ensure(statement("history/await_index"), name=name)
    for batch in batches(entries):
        steps, groups = [], defaultdict(list)
        for common, entry in zip(map(attrgetter(*_SHARED), batch), batch, strict=True):
            groups[common].append(entry)
        for common, group in groups.items():
            shared = {title: value for title, value in zip(_SHARED, common, strict=True) if value is not None}
            values = {title: [*map(attrgetter(title), group)] for title in _OWN} | {"shared": shared}
            if shared["event"] == "went" or (shared["event"], shared.get("origin")) == ("undone", "rejected"):
                steps.append((statement("history/close"), values))
            steps.append((statement("history/add", Mark=_MARKS.get(shared["event"], "LinkctlHistory")), values))
            if "reason" in shared:
                steps.append((statement("history/mark_reasons"), values))
        yield steps


def read_since(store: Store, since: str) -> list[Entry]:
    return [Entry(*row["values"]) for row in store.read(statement("history/since"), since=since, keys=COLUMNS)]


def read_naming(store: Store, accounts: Collection[AccountRef], only_standing: bool = False) -> list[Entry]:
    """The entries that name any of the accounts."""
    named = {"network": [each.network for each in accounts], "id": [each.id for each in accounts]}
    rows = store.read(statement("history/naming"), keys=COLUMNS, **named)
    return [Entry(*row["values"]) for row in rows if row["standing"] or not only_standing]


def read_standing(store: Store, a: str, b: str) -> list[NamedLink]:
    """The links and decisions between two networks, as far as the history knows."""
    rows = store.read(statement("history/standing"), a=a, b=b)
    return [
        (a, id_a, b, id_b, row["origin"]) for row in rows for id_a, id_b in zip(row["id_a"], row["id_b"], strict=True)
    ]


def read_last_run(store: Store, method: str, a: str, b: str) -> Row | None:
    return next(iter(store.read(statement("history/last_run"), method=method, a=a, b=b)), None)


def read_ids(store: Store, network: str) -> set[str]:
    """All the accounts of a network that any entry names."""
    return {row["id"] for row in store.read(statement("history/ids"), network=network)}


def delete_entries(store: Store, network: str, ids: Sequence[str] | None = None) -> None:
    """Those that name these accounts, or else all that name the network."""
    deleted = BATCH_ROWS
    while deleted == BATCH_ROWS:
        deleted = store.write(statement("history/delete"), network=network, id=ids, limit=BATCH_ROWS)[0]["deleted"]


def read_reasons(store: Store) -> list[str]:
    return [row["reason"] for row in store.read(statement("history/reasons"))]


def read_ids_in_reasons(store: Store, network: str) -> set[str]:
    """What may be an id after `NETWORK:` in a reason: the text up to each end of a word."""
    mention = re.compile(_mention(network))
    rests = (reason[found.end() :] for reason in read_reasons(store) for found in mention.finditer(reason))
    return {rest[: end.start()] for rest in rests for end in re.finditer(r"(?!\w)", rest)}


def _mention(network: str) -> str:
    return rf"(?<!\w)(?i:{re.escape(network)}):"


def delete_reasons_naming(store: Store, network: str, ids: Sequence[str]) -> None:
    """A reason about another pair may speak of an account as NETWORK:ID."""
    if reasons := read_reasons(store):
        mention = re.compile(rf"{_mention(network)}(?:{'|'.join(map(re.escape, ids))})(?!\w)")
        store.write(statement("history/delete_reasons"), reasons=list(filter(mention.search, reasons)))


def drop_indexes(store: Store) -> None:
    for name in INDEXES:
        store.ensure(statement("history/drop_index", Index=name))
