"""Confirm or reject a pair, undo that, and list what was decided."""

import getpass
from datetime import UTC, datetime
from typing import Literal

import pandas as pd

from linkctl.api.identities import refresh_people
from linkctl.api.workspace import Workspace
from linkctl.model.errors import InputError
from linkctl.model.explanation import AccountRef, Decided, Link
from linkctl.model.progress import SILENT, Progress
from linkctl.store.decisions import list_decisions, remove_decision, replaced_a_seed, write_decision
from linkctl.store.lookup import Lookup

Verdict = Literal["review", "rejected"]
COMMANDS = {"review": "confirm", "rejected": "reject"}
PAST = {"review": "confirmed", "rejected": "rejected"}


def confirm(
    a: str | AccountRef,
    b: str | AccountRef,
    *,
    by: str | None = None,
    undo: bool = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> Decided:
    """Record that two accounts, each `network:id`, are the same person. The pair is a seed from then on.

    It displaces the inferred links in its way, and is refused if it conflicts with a seed or another decision.
    `by` defaults to the login name. `undo` takes the confirmation back.
    """
    with (workspace or Workspace()).used_store(progress, write=True) as store:
        return take_back(Lookup(store), a, b, "review") if undo else decide(Lookup(store), a, b, "review", by)


def reject(
    a: str | AccountRef,
    b: str | AccountRef,
    *,
    by: str | None = None,
    undo: bool = False,
    overrule_seed: bool = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> Decided:
    """Record that two accounts are different people. Their inferred link and candidates go, and never come back.

    A pair that is a seed needs `overrule_seed`. `undo` takes the rejection back.
    """
    with (workspace or Workspace()).used_store(progress, write=True) as store:
        lookup = Lookup(store)
        return take_back(lookup, a, b, "rejected") if undo else decide(lookup, a, b, "rejected", by, overrule_seed)


def decisions(*, workspace: Workspace | None = None, progress: Progress = SILENT) -> pd.DataFrame:
    """Every confirmation and rejection, oldest first."""
    with (workspace or Workspace()).used_store(progress) as store:
        made = list_decisions(Lookup(store))
    rows = [
        (PAST[each.origin], each.a.network, each.a.id, each.b.network, each.b.id, each.by, each.at) for each in made
    ]
    return pd.DataFrame(rows, columns=["decision", "network_a", "id_a", "network_b", "id_b", "by", "at"], dtype="str")


def decide(
    lookup: Lookup,
    one: str | AccountRef,
    other: str | AccountRef,
    verdict: Verdict,
    by: str | None = None,
    overrule_seed: bool = False,
) -> Decided:
    """`confirm` or `reject`, on a store that is open for writing."""
    a, b = (account.ref for account in lookup.pair(one, other))
    standing = _link_between(lookup, a, b)
    if standing and standing.origin == verdict:
        refresh_people(lookup.store, around=[a, b])  # in case the first time was interrupted
        return Decided(standing, changed=False)
    refusal = f"Cannot {COMMANDS[verdict]} {a} and {b}"
    if standing and standing.origin in COMMANDS:
        raise InputError(f"{refusal}: {standing}. Take that back with `linkctl {COMMANDS[standing.origin]} --undo`.")
    if verdict == "review":
        _refuse_joining(lookup, a, b, refusal)
        removed = _inferred_in_the_way(lookup, a, b)
    else:
        _refuse_parting(lookup, a, b, refusal)
        if standing and standing.origin == "seed" and not overrule_seed:
            raise InputError(f"{refusal}: {standing}. If that seed is wrong, add --overrule-seed.")
        removed = [standing] if standing else []
    decision = Link(a, b, verdict, by=by or _login_name(), at=datetime.now(UTC).isoformat(timespec="seconds"))
    write_decision(lookup, decision, removed)
    refresh_people(lookup.store, around=[a, b])
    return Decided(
        decision, changed=True, removed=[link for link in removed if link != standing or verdict != "review"]
    )


def take_back(lookup: Lookup, one: str | AccountRef, other: str | AccountRef, verdict: Verdict) -> Decided:
    """Undo a decision, on a store that is open for writing."""
    a, b = (account.ref for account in lookup.pair(one, other))
    decision = _link_between(lookup, a, b)
    if not decision or decision.origin != verdict:
        now = f": {decision}" if decision else ""
        raise InputError(f"{a} and {b} are not {PAST[verdict]}{now}. `linkctl decisions` lists what can be undone.")
    removed = []
    if verdict == "rejected" and replaced_a_seed(lookup, decision):
        _refuse_joining(lookup, a, b, f"Cannot bring back the seed {a} = {b}")
        removed = _inferred_in_the_way(lookup, a, b)
    before = _links_of_both(lookup, a, b)
    remove_decision(lookup, decision, removed)
    refresh_people(lookup.store, around=[a, b])
    restored = [link for link in _links_of_both(lookup, a, b) if link not in before]
    return Decided(decision, changed=True, removed=removed, restored=restored)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def _link_between(lookup: Lookup, a: AccountRef, b: AccountRef) -> Link | None:
    return next((link for link in lookup.links(a) if link.b == b), None)


def _links_of_both(lookup: Lookup, a: AccountRef, b: AccountRef) -> list[Link]:
    """Between their two networks, each once."""
    links = lookup.links(a) + [link for link in lookup.links(b) if link.b != a]
    return [link for link in links if link.b.network in (a.network, b.network)]


def _inferred_in_the_way(lookup: Lookup, a: AccountRef, b: AccountRef) -> list[Link]:
    return [link for link in _links_of_both(lookup, a, b) if link.origin == "inferred"]


def _known_person(lookup: Lookup, start: AccountRef, apart: AccountRef) -> dict[AccountRef, list[Link]]:
    """The accounts that seeds and confirmations join to `start`, each with the chain that leads to it.

    A direct link from `start` to `apart` is not followed.
    """
    chains: dict[AccountRef, list[Link]] = {start: []}
    queue = [start]
    for account in queue:
        for link in lookup.links(account):
            if link.origin in ("seed", "review") and link.b not in chains and (account, link.b) != (start, apart):
                chains[link.b] = [*chains[account], link]
                queue.append(link.b)
    return chains


def _refuse_joining(lookup: Lookup, a: AccountRef, b: AccountRef, refusal: str) -> None:
    ours, theirs = _known_person(lookup, a, b), _known_person(lookup, b, a)
    if twins := [(one, other) for one in ours for other in theirs if one.network == other.network and one != other]:
        problem = f"{twins[0][0]} and {twins[0][1]} would be one person in one network"
        links = dict.fromkeys(link for one, other in twins for link in ours[one] + theirs[other])
        raise _conflict(refusal, problem, list(links))
    for account, chain in ours.items():
        for link in lookup.links(account):
            if link.origin == "rejected" and link.b in theirs and {link.a, link.b} != {a, b}:
                raise _conflict(refusal, "that would join a rejected pair", [*chain, link, *theirs[link.b]])


def _refuse_parting(lookup: Lookup, a: AccountRef, b: AccountRef, refusal: str) -> None:
    if chain := _known_person(lookup, a, b).get(b):
        raise _conflict(refusal, "other known links make them one person", chain)


def _conflict(refusal: str, problem: str, links: list[Link]) -> InputError:
    remedies = {
        "seed": "a seed with `linkctl reject --overrule-seed`",
        "review": "a confirmation with `linkctl confirm --undo`",
        "rejected": "a rejection with `linkctl reject --undo`",
    }
    remedy = ", or ".join(dict.fromkeys(remedies[link.origin] for link in links))
    return InputError(f"{refusal}: {problem}, because {' and '.join(map(str, links))}. Take back {remedy}.")
