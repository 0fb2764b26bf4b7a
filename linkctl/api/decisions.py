"""Confirm or reject a pair, undo that, and list what was decided."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from linkctl.api.identities import refresh_people
from linkctl.api.linked_accounts import KNOWN, LinkedAccounts
from linkctl.api.reasons import allowing
from linkctl.api.regrouping import regroup
from linkctl.api.workspace import Workspace
from linkctl.model.decision import Decision, Verdict, ordered
from linkctl.model.errors import InputError
from linkctl.model.explanation import AccountRef, Decided, Link
from linkctl.model.history import checked_reason, login_name
from linkctl.model.progress import SILENT, Progress
from linkctl.store.decisions import (
    list_decisions,
    read_decision,
    read_displaced,
    read_stand_ins,
    remove_decisions,
    write_decisions,
)
from linkctl.store.history import Cause, around, catch_up, recording
from linkctl.store.lookup import Lookup

if TYPE_CHECKING:
    import pandas as pd

COMMANDS = {"review": "confirm", "rejected": "reject"}
COLUMNS = ["decision", "network_a", "id_a", "network_b", "id_b", "by", "at"]
PAST = {"review": "confirmed", "rejected": "rejected"}


def confirm(
    a: str | AccountRef,
    b: str | AccountRef,
    *,
    by: str | None = None,
    reason: str | None = None,
    undo: bool = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> Decided:
    """Record that two accounts, each `network:id`, are the same person. The pair is a seed from then on.

    It displaces the inferred links in its way, and is refused if it conflicts with a seed or another decision.
    Two accounts of one network need it to have been linked with duplicates.
    `by` defaults to the login name, and the history keeps it with `reason`. `undo` takes the confirmation back.
    """
    reason = checked_reason(reason)
    with (workspace or Workspace()).used_store(progress, write=True) as store:
        catch_up(store)
        if undo:
            return take_back(Lookup(store), a, b, "review", by, reason)
        return decide(Lookup(store), a, b, "review", by, reason, progress=progress)


def reject(
    a: str | AccountRef,
    b: str | AccountRef,
    *,
    by: str | None = None,
    reason: str | None = None,
    undo: bool = False,
    overrule_seed: bool = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> Decided:
    """Record that two accounts are different people. Their inferred link and candidates go, and never come back.

    So does the weakest link of any chain that makes them one person.
    A pair that is a seed needs `overrule_seed`. `undo` takes the rejection back.
    """
    reason = checked_reason(reason)
    with (workspace or Workspace()).used_store(progress, write=True) as store:
        catch_up(store)
        if undo:
            return take_back(Lookup(store), a, b, "rejected", by, reason)
        return decide(Lookup(store), a, b, "rejected", by, reason, overrule_seed, progress)


def decisions(*, workspace: Workspace | None = None, progress: Progress = SILENT) -> "pd.DataFrame":  # noqa: UP037, for inspect.signature
    """Every confirmation and rejection, in the order in which they were made."""
    import pandas as pd

    return pd.DataFrame(decision_rows(workspace, progress), columns=COLUMNS, dtype="str")


def decision_rows(workspace: Workspace | None = None, progress: Progress = SILENT) -> list[dict[str, str | None]]:
    with (workspace or Workspace()).used_store(progress) as store:
        made = [decision.link() for decision in list_decisions(Lookup(store))]
    rows = (
        (PAST[each.origin], each.a.network, each.a.id, each.b.network, each.b.id, each.by, each.at) for each in made
    )
    return [dict(zip(COLUMNS, row, strict=True)) for row in rows]


def decide(
    lookup: Lookup,
    one: str | AccountRef,
    other: str | AccountRef,
    verdict: Verdict,
    by: str | None = None,
    reason: str | None = None,
    overrule_seed: bool = False,
    progress: Progress = SILENT,
) -> Decided:
    """`confirm` or `reject`, on a store that is open for writing."""
    a, b = (account.ref for account in lookup.pair(one, other))
    standing = _link_between(lookup, a, b)
    if standing and standing.origin == verdict:
        refresh_people(lookup.store, around=[a, b])  # in case the first time was interrupted
        if reason:
            progress.warn("The decision stands already, so this reason was not stored. Undo it first to give another.")
        return Decided(standing, changed=False)
    return record(lookup, [Decision.now(ordered(a, b), verdict, by or login_name(), overrule_seed)], by, reason, a)


def record(
    lookup: Lookup, made: Sequence[Decision], by: str | None, reason: str | None, start: AccountRef | None = None
) -> Decided:
    """Store decisions on pairs that lack them: one, or the rejections that split an account off a person.

    What is returned or refused is worded from `start`.
    """
    links = [decision.link(start) for decision in made]
    linked = check_decisions(lookup, made, start)
    person = set(linked.person(links[0].a)) if links[0].origin == "rejected" else set()
    spare = read_stand_ins(lookup, person) if links[0].b in person and len(person) > 2 else {}
    outcome = regroup(linked, links, spare=list(spare))
    with recording(lookup.store, _cause(COMMANDS[links[0].origin], linked, by, reason)):
        write_decisions(lookup, made, outcome.displaced, {link: spare[link] for link in outcome.added})
    refresh_people(lookup.store, around=list(linked.links))
    removed = [each for each in outcome.displaced if each.pair != links[0].pair or links[0].origin == "rejected"]
    seeds = [each for link in links if link.origin == "rejected" and (each := linked.between(link.a, link.b))]
    removed += [each for each in seeds if each.origin == "seed"]
    return Decided(links[0], changed=True, removed=removed, added=outcome.added)


def check_decisions(lookup: Lookup, made: Sequence[Decision], start: AccountRef | None = None) -> LinkedAccounts:
    """Refuse new decisions that contradict what is known, or return the accounts that they bear on."""
    links = [decision.link(start) for decision in made]
    linked = LinkedAccounts(lookup, (end for link in links for end in (link.a, link.b)))
    for decision, link in zip(made, links, strict=True):
        a, b = link.a, link.b
        standing, refusal = linked.between(a, b), f"Cannot {COMMANDS[link.origin]} {a} and {b}"
        if standing and standing.origin in COMMANDS:
            raise InputError(
                f"{refusal}: {standing}. Take that back with `linkctl {COMMANDS[standing.origin]} --undo`."
            )
        if a.network == b.network and not lookup.has_duplicates(a.network):
            raise InputError(
                f"{refusal}: they are in the same network, where a person has one account. {allowing(a.network)}"
            )
        if link.origin == "review":
            _refuse_joining(linked, lookup, a, b, refusal)
        elif chain := linked.chains(a, KNOWN, apart=b).get(b):
            raise _conflict(refusal, "other known links make them one person", chain)
        elif standing and standing.origin == "seed" and not decision.over_seed:
            raise InputError(f"{refusal}: {standing}. If that seed is wrong, add --overrule-seed.")
    return linked


def take_back(
    lookup: Lookup, one: str | AccountRef, other: str | AccountRef, verdict: Verdict, by: str | None, reason: str | None
) -> Decided:
    """Undo a decision, on a store that is open for writing."""
    a, b = (account.ref for account in lookup.pair(one, other))
    decision = read_decision(lookup, ordered(a, b))
    if not decision or decision.verdict != verdict:
        now = f": {link}" if (link := _link_between(lookup, a, b)) else ""
        raise InputError(f"{a} and {b} are not {PAST[verdict]}{now}. `linkctl decisions` lists what can be undone.")
    return remove(lookup, [decision], by, reason, start=a)


def remove(
    lookup: Lookup, made: Sequence[Decision], by: str | None, reason: str | None, start: AccountRef | None = None
) -> Decided:
    """Undo decisions, as they were just read from the store."""
    links, near = [decision.link(start) for decision in made], check_taking_back(lookup, made, start).links
    waiting = read_displaced(lookup, near, made)
    linked = LinkedAccounts(lookup, [*near, *(end for link in waiting for end in link.pair)])
    seeds = [Link(link.a, link.b, "seed") for link, decision in zip(links, made, strict=True) if decision.over_seed]
    outcome = regroup(linked, seeds, undone=links, waiting=list(waiting))
    revived = {link: waiting[link] for link in outcome.added}
    with recording(lookup.store, _cause("undo", linked, by, reason)):
        remove_decisions(lookup, made, outcome.displaced, outcome.needless, revived)
    refresh_people(lookup.store, around=list(linked.links))
    return Decided(links[0], True, removed=outcome.displaced + outcome.needless, restored=seeds + outcome.added)


def check_taking_back(lookup: Lookup, made: Sequence[Decision], start: AccountRef | None = None) -> LinkedAccounts:
    """Refuse to bring back a seed that contradicts what is known, or return the accounts that the decisions bear on."""
    links = [decision.link(start) for decision in made]
    linked = LinkedAccounts(lookup, (end for link in links for end in (link.a, link.b)))
    for a, b in (each.pair for each in made if each.verdict == "rejected" and each.over_seed):
        _refuse_joining(linked, lookup, a, b, f"Cannot bring back the seed {a} = {b}")
    return linked


def _cause(command: str, linked: LinkedAccounts, by: str | None, reason: str | None) -> Cause:
    return Cause(command, around(linked.links), by=by or login_name(), reason=reason)


def _link_between(lookup: Lookup, a: AccountRef, b: AccountRef) -> Link | None:
    return next((link for link in lookup.links(a) if link.b == b), None)


def _refuse_joining(linked: LinkedAccounts, lookup: Lookup, a: AccountRef, b: AccountRef, refusal: str) -> None:
    ours, theirs = linked.chains(a, KNOWN, apart=b), linked.chains(b, KNOWN, apart=a)
    shared = {one.network for one in ours} & {other.network for other in theirs}
    limited = [one for one in ours if one.network in shared and not lookup.has_duplicates(one.network)]
    if twins := [(one, other) for one in limited for other in theirs if one.network == other.network and one != other]:
        problem = f"{twins[0][0]} and {twins[0][1]} would be one person in one network"
        links = dict.fromkeys(link for one, other in twins for link in ours[one] + theirs[other])
        raise InputError(f"{_conflict(refusal, problem, list(links))} {allowing(twins[0][0].network)}")
    for account, chain in ours.items():
        for link in linked.links[account]:
            if link.origin == "rejected" and link.b in theirs and {link.a, link.b} != {a, b}:
                raise _conflict(refusal, "that would join a rejected pair", [*chain, link, *theirs[link.b]])


def _conflict(refusal: str, problem: str, links: list[Link]) -> InputError:
    remedies = {
        "seed": "a seed with `linkctl reject --overrule-seed`",
        "review": "a confirmation with `linkctl confirm --undo`",
        "rejected": "a rejection with `linkctl reject --undo`",
    }
    remedy = ", or ".join(dict.fromkeys(remedies[link.origin] for link in links))
    return InputError(f"{refusal}: {problem}, because {' and '.join(map(str, links))}. Take back {remedy}.")
