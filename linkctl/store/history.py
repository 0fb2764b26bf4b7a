"""The history of decisions, runs and links. Entries are only added, until an erasure or a drop.

They are the difference between the links that are stored and those that the history knows of, so nothing can be lost
or entered twice, however a link came or went. A command first stores its `Cause`, as a `LinkctlPending` node that goes
with its last entry. If it is interrupted, the next writer thus finds who did it, when and why.

Runs and decisions are made inside `recording`. `ingest` calls `catch_up` and `record_load`, `erase` calls
`ids_in_history` and `recording_erasure`, and `unregister` calls `drop_history`.
"""

import json
import math
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from itertools import combinations_with_replacement, compress
from typing import TYPE_CHECKING

from linkctl.cypher import statement
from linkctl.model.explanation import AccountRef
from linkctl.model.history import Event, login_name, one_line
from linkctl.store import history_entries as entries
from linkctl.store.batches import retiring
from linkctl.store.database import Store
from linkctl.store.decisions import list_decisions
from linkctl.store.erased import Blocklist
from linkctl.store.history_entries import Entry
from linkctl.store.known_pairs import NamedLink, known_pairs, named_link, pairs_between
from linkctl.store.lookup import Lookup, read_neighbours
from linkctl.store.registry import list_networks
from linkctl.store.runs import RunInfo, list_runs

if TYPE_CHECKING:
    import pandas as pd

Links = dict[NamedLink, float | None]  # links and decisions, each with its probability

EARLIER = "earlier"  # the cause of what an older version stored
OUTSIDE = "outside"  # and of what another program did, such as deleting an account's node
DECIDING = ("confirm", "reject", "undo")
DECIDED: dict[str, Event] = {"review": "confirmed", "rejected": "rejected"}
# Past these, reading around each erased account is slower than reading every link.
MOST_ERASED, MOST_NEIGHBOURS = 50, 2_000


@dataclass(frozen=True)
class Cause:
    """A command that may change the links of some `accounts`, or else those between some pairs of `networks`."""

    command: str
    accounts: Sequence[Sequence[str]] = ()  # each a network and an id
    networks: Sequence[Sequence[str]] = ()  # each in name order
    run_on: Sequence[str] = ()  # for a run, its two networks
    by: str | None = field(default_factory=login_name)
    reason: str | None = None
    at: str = ""  # set when it begins

    @property
    def text(self) -> str:
        return json.dumps(asdict(self))


@contextmanager
def recording(store: Store, cause: Cause) -> Iterator[None]:
    """Enter what the block changes."""
    cause = begin(store, cause)
    yield
    finish(store, cause)


def begin(store: Store, cause: Cause, stored: Links | None = None) -> Cause:
    """Call it before the change. `stored` spares reading the cause's links. Returns the cause to `finish`."""
    catch_up(store)
    stored = _stored(store, cause) if stored is None else stored
    outside = replace(cause, command=OUTSIDE, run_on=(), by=None, reason=None, at=_now())
    for steps in entries.adding(store, _entries(store, outside, _standing(store, cause), stored)):
        store.write_together(steps)
    return _note(store, cause)


def finish(store: Store, cause: Cause, before: Links | None = None, after: Links | None = None) -> None:
    """Call it after the change. The links `before` and `after` it are read if not given."""
    *first, last = [*entries.adding(store, _due(store, cause, before, after))] or [[]]
    for steps in first:
        store.write_together(steps)
    store.write_together([*last, retiring("LinkctlPending", ["cause"], [cause.text])])


def catch_up(store: Store) -> None:
    """Enter what an interrupted command did, or what an older version stored.

    `ingest` calls it before its first write, so that those are not put down to the load.
    """
    if _finish_pending(store):
        return
    is_loading = any(info.state == "loading" for info in list_networks(store).values())  # its seeds are the load's
    if list_runs(store) or (not is_loading and known_pairs(store)):
        finish(store, _note(store, _earlier(store)))


def record_load(store: Store) -> None:
    """`ingest` calls it inside `loading`, where it refreshes the identities: after accounts or seeds came or went."""
    finish(store, _note(store, Cause("ingest", networks=_all_pairs(store))))


@contextmanager
def recording_erasure(store: Store, erased: Collection[AccountRef]) -> Iterator[None]:
    """`erase` bridges and deletes inside this, before `mark_finished`.

    It enters the other accounts' links that came or went, and then scrubs the erased accounts.
    """
    near = _near(store, erased)
    cause = Cause("erase", networks=_all_pairs(store)) if near is None else Cause("erase", around(near))
    with recording(store, cause):
        yield
    for network in sorted({account.network for account in erased}):
        scrub_history(store, network, [account.id for account in erased if account.network == network])


def scrub_history(store: Store, network: str, ids: Sequence[str]) -> None:
    """Delete every entry and reason that names one of these accounts, which are no longer stored."""
    entries.delete_reasons_naming(store, network, ids)
    entries.delete_entries(store, network, ids)


def scrub_blocked(store: Store, network: str, blocklist: Blocklist) -> None:
    """The same for all that were erased from another copy of this database."""
    _finish_pending(store)
    ids = sorted(entries.read_ids(store, network) | entries.read_ids_in_reasons(store, network))
    if erased := list(compress(ids, blocklist.holds(ids))):
        scrub_history(store, network, erased)


def ids_in_history(store: Store, network: str, ids: Sequence[str]) -> set[str]:
    """Those that an entry names. `erase` counts them as found, since there is something to remove."""
    found = entries.read_naming(store, [AccountRef(network, each) for each in ids])
    named = {end for entry in found for end in (entry.link[:2], entry.link[2:4])}
    return {each for each in ids if (network, each) in named}


def drop_history(store: Store, network: str) -> None:
    """`unregister` calls it first, when the network is empty. It is safe to repeat."""
    _finish_pending(store)
    entries.delete_entries(store, network)
    if not entries.read_state(store)[0]:
        entries.drop_indexes(store)


def read_history(store: Store, since: datetime | None = None) -> list[Entry]:
    """Oldest first, with the entries that the next writer will add for an interrupted command or an older version."""
    start = since.astimezone(UTC).replace(tzinfo=None).isoformat() if since else ""
    found = entries.read_since(store, start)
    started, pending = entries.read_state(store)
    causes = [Cause(**json.loads(text)) for text in pending] if started or pending else [_earlier(store)]
    found += [entry for cause in causes for entry in _due(store, cause)]
    return _in_order([entry for entry in found if entry.at >= start])


def read_pair_history(store: Store, one: AccountRef, other: AccountRef) -> list[Entry]:
    a, b = sorted((one, other))
    return _in_order([entry for entry in entries.read_naming(store, [a]) if entry.link[:4] == _ends(a, b)])


def around(accounts: Collection[AccountRef]) -> list[list[str]]:
    return [[account.network, account.id] for account in sorted(accounts)]


def with_known(known: list[NamedLink], ids: dict[str, pd.Index], inferred: pd.DataFrame) -> Links:
    """All links and decisions between the networks of `ids`. `inferred` has positions in `a` and `b`."""
    a, b = min(ids), max(ids)
    ends = (ids[name].take(inferred[end].to_numpy("int64")).tolist() for name, end in ((a, "a"), (b, "b")))
    links: Links = dict.fromkeys(pairs_between(known, a, b))
    for id_a, id_b, probability in zip(*ends, inferred["probability"].to_numpy("float64").tolist(), strict=True):
        links.setdefault(named_link(a, id_a, b, id_b, "inferred"), None if math.isnan(probability) else probability)
    return links


def _ends(a: AccountRef, b: AccountRef) -> tuple[str, str, str, str]:
    return a.network, a.id, b.network, b.id


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _finish_pending(store: Store) -> bool:
    """Returns whether the history had begun."""
    started, pending = entries.read_state(store)
    for text in pending:
        finish(store, Cause(**json.loads(text)))
    return started or bool(pending)


def _note(store: Store, cause: Cause) -> Cause:
    cause = replace(cause, by=one_line(cause.by), at=_now())
    store.write(statement("history/begin"), cause=cause.text)
    return cause


def _all_pairs(store: Store) -> list[tuple[str, str]]:
    return list(combinations_with_replacement(sorted(list_networks(store)), 2))


def _earlier(store: Store) -> Cause:
    return Cause(EARLIER, networks=_all_pairs(store), by=None, at=_now())


def _near(store: Store, erased: Collection[AccountRef]) -> set[AccountRef] | None:
    """The accounts whose links an erasure can change, or None if they are many."""
    if len(erased) > MOST_ERASED:
        return None
    lookup = Lookup(store)
    loaded = [account for account in erased if account.network in lookup.networks]
    near = {link.b for link in lookup.links_of(loaded)}
    for account in loaded:
        part = slice(0, MOST_NEIGHBOURS)
        neighbours, total = read_neighbours(store, lookup.networks[account.network], account.id, part)
        if total > MOST_NEIGHBOURS:
            return None
        near.update(neighbours)
    return near.difference(erased)


def _standing(store: Store, cause: Cause) -> Links:
    if cause.networks:
        return {link: None for pair in cause.networks for link in entries.read_standing(store, *pair)}
    found = entries.read_naming(store, [AccountRef(*each) for each in cause.accounts], only_standing=True)
    return {entry.link: None for entry in found}


def _stored(store: Store, cause: Cause) -> Links:
    if not cause.networks:
        lookup = Lookup(store)
        links = lookup.links_of([AccountRef(*each) for each in cause.accounts if each[0] in lookup.networks])
        return {(*_ends(*link.pair), link.origin): link.probability for link in links}
    from linkctl.store.results import INFERRED_LINKS, read_pairs, read_sides  # it loads pandas

    known, linked = known_pairs(store), [run.networks for run in list_runs(store) if run.links is not None]
    found: Links = {}
    for pair in cause.networks:
        if list(pair) in linked:
            sides = read_sides(store, pair)
            ids = {side.info.name: side.accounts.ids for side in sides}
            found |= with_known(known, ids, read_pairs(store, sides, INFERRED_LINKS, ["probability"]))
        else:
            found |= dict.fromkeys(pairs_between(known, *pair))
    return found


def _due(store: Store, cause: Cause, before: Links | None = None, after: Links | None = None) -> list[Entry]:
    before = _standing(store, cause) if before is None else before
    return _entries(store, cause, before, _stored(store, cause) if after is None else after)


def _entries(store: Store, cause: Cause, before: Links, after: Links) -> list[Entry]:
    """What leads from one state to the other. Runs and decisions come first, so that they share one transaction."""
    changed, runs = sorted(before.keys() ^ after.keys()), _runs_of(store, cause)
    linking = {tuple(run.networks): run for run in runs if run.links is not None}
    is_late = cause.command not in DECIDING and any(link[4] in DECIDED and link in after for link in changed)
    made = _as_decided(store) if is_late else {}
    decisions, decided_links, links = [], [], []
    for link in changed:
        origin, came, run = link[4], link in after, linking.get((link[0], link[2]))
        at = run.at if run and cause.command == EARLIER else cause.at  # they were there by then
        at, by = made.get(link, (at, cause.by))
        run_id = run.id if run and origin not in DECIDED else None
        entry = Entry(at, "came" if came else "went", *link, after.get(link), cause.command, by, None, run_id)
        if origin not in DECIDED:
            links.append(entry)
            continue
        if is_decision := came or cause.command == "undo":
            decisions.append(entry._replace(event=DECIDED[origin] if came else "undone", reason=cause.reason))
        if origin != "rejected" or not is_decision:
            decided_links.append(entry)
    new_runs = [_run_entry(cause, run) for run in runs if _is_new(store, run, has_changes=bool(changed))]
    return [*new_runs, *decisions, *decided_links, *links]


def _as_decided(store: Store) -> dict[NamedLink, tuple[str, str | None]]:
    """A decision that no deciding command entered says itself when it was made, and by whom."""
    made: dict[NamedLink, tuple[str, str | None]] = {}
    for each in list_decisions(Lookup(store)):
        if each.at:
            moment = datetime.fromisoformat(each.at).replace(microsecond=each.microsecond)
            made[*_ends(*each.pair), each.verdict] = moment.isoformat(timespec="microseconds"), one_line(each.by)
    return made


def _runs_of(store: Store, cause: Cause) -> list[RunInfo]:
    if cause.command == EARLIER:
        return list_runs(store)
    runs = list_runs(store, (cause.run_on[0], cause.run_on[1])) if cause.run_on else []
    return [run for run in runs if run.method == cause.command][-1:]


def _is_new(store: Store, run: RunInfo, has_changes: bool) -> bool:
    """A run on the same data with the same options, which changed no link, is no event."""
    if run.status != "finished":
        return False
    last = entries.read_last_run(store, run.method, *run.networks)
    if last is None or (last["inputs"], last["options"]) != (run.inputs, json.dumps(run.options)):
        return True
    return has_changes and last["id"] != run.id


def _run_entry(cause: Cause, run: RunInfo) -> Entry:
    at, (a, b) = run.at if cause.command == EARLIER else cause.at, run.networks
    entry = Entry(at, "run", a, None, b, None, None, cause=run.method, by=cause.by)
    return entry._replace(run=run.id, options=json.dumps(run.options), inputs=run.inputs)


def _in_order(found: list[Entry]) -> list[Entry]:
    """Of one moment, first the run or decision, then the links that went and those that came. Times to the second."""
    steps, seconds = {"went": 1, "came": 2}, {at: re.sub(r"\.\d+", "", at) for at in {entry.at for entry in found}}
    ordered = sorted(found, key=lambda entry: (entry.at, steps.get(entry.event, 0), entry.link))
    return [Entry(seconds[entry.at], *entry[1:]) for entry in ordered]
