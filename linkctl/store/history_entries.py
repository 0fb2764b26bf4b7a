"""The history's nodes: one for each entry, found by either account's id.

A second label spares a search of them all. `LinkctlStanding` is on the entry that began each link or decision which has
not ended yet, `LinkctlPastRun` on those of runs, and `LinkctlReason` on those with a reason.
"""

import re
from collections.abc import Collection, Iterator, Sequence

import pandas as pd

from linkctl.cypher import statement
from linkctl.model.explanation import AccountRef
from linkctl.store.batches import BATCH_ROWS, as_lists, batches
from linkctl.store.database import Row, Store
from linkctl.store.known import PAIR

LINK = [*PAIR, "origin"]  # what tells one link or decision from another
COLUMNS = ["at", "event", *LINK, "probability", "cause", "by", "reason", "run", "options"]
INDEXES = {"linkctl_history_a": "id_a", "linkctl_history_b": "id_b"}
_OWN = ["id_a", "id_b", "probability"]  # the other columns are the same in long stretches, and are sent once
_MARKS = {"run": "LinkctlPastRun", "came": "LinkctlStanding", "rejected": "LinkctlStanding"}


def read_state(store: Store) -> tuple[bool, list[str]]:
    """Whether there is any entry, and the causes whose entries are still to be written."""
    (row,) = store.read(statement("history/state"))
    return row["started"], row["pending"]


def adding(store: Store, entries: pd.DataFrame) -> Iterator[list[tuple[str, Row]]]:
    """The transactions that store entries, in their order."""
    if len(entries) and not read_state(store)[0]:
        for name, key in INDEXES.items():
            store.ensure(statement("history/create_index", Index=name, Key=key))
            store.ensure(statement("history/await_index"), name=name)
    titles = [title for title in entries if title not in _OWN]
    for batch in batches(entries):
        steps = []
        for _, group in batch.groupby(titles, sort=False, dropna=False):
            shared = group.iloc[0][titles].dropna().to_dict()
            values = as_lists(group[_OWN]) | {"shared": shared}
            if shared["event"] == "went" or (shared["event"], shared.get("origin")) == ("undone", "rejected"):
                steps.append((statement("history/close"), values))
            steps.append((statement("history/add", Mark=_MARKS.get(shared["event"], "LinkctlHistory")), values))
            if "reason" in shared:
                steps.append((statement("history/mark_reasons"), values))
        yield steps


def as_entries(rows: Sequence[Sequence[object]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(COLUMNS, "str") | {"probability": "float64"})


def read_since(store: Store, since: str) -> pd.DataFrame:
    return as_entries([row["values"] for row in store.read(statement("history/since"), since=since, keys=COLUMNS)])


def read_naming(store: Store, accounts: Collection[AccountRef]) -> pd.DataFrame:
    """The entries that name any of the accounts, with whether each is `standing`."""
    named = {"network": [each.network for each in accounts], "id": [each.id for each in accounts]}
    rows = store.read(statement("history/naming"), keys=COLUMNS, **named)
    standing = pd.Series([row["standing"] for row in rows], dtype=bool)
    return as_entries([row["values"] for row in rows]).assign(standing=standing)


def read_standing(store: Store, a: str, b: str) -> pd.DataFrame:
    """The links and decisions between two networks, as far as the history knows."""
    rows = store.read(statement("history/standing"), a=a, b=b)
    found = pd.DataFrame(rows, columns=["id_a", "id_b", "origin"]).explode(["id_a", "id_b"], ignore_index=True)
    return found.assign(network_a=a, network_b=b)[LINK].astype("str")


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
