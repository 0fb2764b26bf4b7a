"""Why two accounts are linked, or why not, from what the run stored."""

from dataclasses import replace
from typing import overload

from linkctl.api.linked_accounts import JOINING, LinkedAccounts, surest
from linkctl.api.reasons import Standing, status_and_reason
from linkctl.api.workspace import Workspace
from linkctl.loaders.titles import titled
from linkctl.model.errors import InputError
from linkctl.model.explanation import (
    Account,
    AccountExplanation,
    AccountRef,
    Candidate,
    Evidence,
    Link,
    PairExplanation,
    ProfileRow,
)
from linkctl.model.history import HistoryEntry
from linkctl.model.labels import EvidenceLabel, Kind, plural
from linkctl.model.methods import DEFAULT
from linkctl.model.progress import SILENT, Progress
from linkctl.store.database import Store
from linkctl.store.history import DECIDED, EARLIER, read_pair_history
from linkctl.store.lookup import Lookup
from linkctl.store.runs import RunInfo

LIMIT = 10
FROM_EDGES = ("neighbours", "circle", "shape")  # kinds of evidence


@overload
def explain(
    a: str | AccountRef, *, limit: int = ..., workspace: Workspace | None = ..., progress: Progress = ...
) -> AccountExplanation: ...
@overload
def explain(
    a: str | AccountRef,
    b: str | AccountRef,
    *,
    limit: int = ...,
    workspace: Workspace | None = ...,
    progress: Progress = ...,
) -> PairExplanation: ...
def explain(
    a: str | AccountRef,
    b: str | AccountRef | None = None,
    *,
    limit: int = LIMIT,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> AccountExplanation | PairExplanation:
    """Explain a pair, linked or not, or one account: its person, and its best pair in each network.

    An account is `network:id`. `limit` bounds each list of neighbours, things and rivals.
    Nothing is trained or written.
    """
    if limit < 1:
        raise InputError(f"--limit must be 1 or more, not {limit}.")
    with (workspace or Workspace()).used_store(progress) as store:
        lookup = Lookup(store)
        return explain_account(lookup, a, limit) if b is None else explain_pair(lookup, a, b, limit)


def explain_account(lookup: Lookup, wanted: str | AccountRef, limit: int = LIMIT) -> AccountExplanation:
    """`explain` for one account, on a store that is open."""
    account = lookup.account(wanted)
    ref, linked = account.ref, LinkedAccounts(lookup, [account.ref])
    links, members = linked.links[ref], linked.members(ref)
    pairs, notes = [], []
    for network in sorted(lookup.networks, key=lambda name: name == ref.network):
        runs = lookup.runs_between(ref.network, network)
        partners = [link.b for link in [surest(each for each in links if each.b.network == network)] if link]
        partners += [each.account.ref for each in members[1:] if each.account.ref.network == network]
        partners = partners or [best.account for run in runs for best in lookup.candidates(ref, run, 1)]
        if partners:
            pairs.append(explain_pair(lookup, ref, partners[0], limit))
        elif runs:
            notes.append(f"No candidate in {network}: nothing that is known of this account points to another there.")
            notes += _notes(lookup, runs)
        elif network != ref.network:
            notes.append(f"{ref.network} and {network} have not been linked yet. Run `linkctl link`.")
        elif len(lookup.networks) == 1:
            notes.append(f"{network} has not been searched for duplicates yet. Run `linkctl link`.")
    rejected = [link for link in links if link.origin == "rejected"]
    return AccountExplanation(account, pairs, rejected, list(dict.fromkeys(notes)), members)


def explain_pair(lookup: Lookup, one: str | AccountRef, other: str | AccountRef, limit: int = LIMIT) -> PairExplanation:
    """`explain` for a pair, on a store that is open."""
    first, second = lookup.pair(one, other)
    a, b = first.ref, second.ref
    runs = lookup.runs_between(a.network, b.network)
    run = runs[0] if runs and runs[0].links is not None else None
    linked = LinkedAccounts(lookup, [a, b])
    link, person_a, person_b = linked.between(a, b), linked.person(a), linked.person(b)
    scores = [found for each in runs for found in lookup.candidates(a, each, 1, only=b.id)]
    candidate = next((each for each in scores if run and each.method == run.method), None)
    rivals_a, rivals_b = (
        _rivals(lookup, a, [b, *person_a], runs, limit),
        _rivals(lookup, b, [a, *person_b], runs, limit),
    )
    standing = Standing(a, b, link, [], run, candidate, rivals_a + rivals_b)
    status, reason = status_and_reason(standing if link else _among_others(lookup, linked, standing))

    computed = candidate.score if candidate and candidate.is_probability else None
    probability = link.probability if link else None if status == "contradicted" else computed
    labels = {name: EvidenceLabel(**label) for name, label in run.evidence.items()} if run else {}
    weights = candidate.evidence if candidate else {}
    if not any(lookup.networks[each.network].edges for each in (a, b)):
        weights = {name: weight for name, weight in weights.items() if name not in FROM_EDGES}
    notes = _notes(lookup, runs)
    if run and [each.id for each in sorted((a, b))] in run.suspect_seeds:
        notes.append("When this pair was hidden as a test, the evidence spoke against it. It is worth checking.")
    key = run.options.get("profiles", {}).get("key") if run else None
    if key and status == "linked" and probability == 1 and _same_value(first, second, key):
        notes.append(f"Both have the same {key}, which --key takes as proof, whatever the other evidence says.")
    return PairExplanation(
        a=first,
        b=second,
        status=status,
        reason=reason,
        probability=probability,
        link=link,
        scores=scores,
        evidence=_evidence(weights, labels),
        profiles=_profile_rows(lookup, first, second, labels, weights),
        neighbours_a=lookup.neighbours(a, b, limit),
        neighbours_b=lookup.neighbours(b, a, limit),
        rivals_a=rivals_a,
        rivals_b=rivals_b,
        notes=notes,
        things=lookup.shared_things(a, b, limit),
        person_a=[each for each in person_a if each not in (a, b)],
        person_b=[each for each in person_b if each not in (a, b)],
        history=_pair_history(lookup.store, a, b, link),
    )


def _pair_history(store: Store, a: AccountRef, b: AccountRef, link: Link | None) -> list[HistoryEntry]:
    """Oldest first. `link` is the pair's, since a decision by an older version has no entry until the next write."""
    found = [
        HistoryEntry(**{name: getattr(entry, name) for name in HistoryEntry.__annotations__})
        for entry in read_pair_history(store, a, b)
    ]
    if not found and link and link.origin in DECIDED and link.at:
        return [HistoryEntry(link.at, DECIDED[link.origin], link.origin, None, EARLIER, link.by, None)]
    return found


def _among_others(lookup: Lookup, linked: LinkedAccounts, standing: Standing) -> Standing:
    """With what the other accounts' links mean for a pair that has none of its own."""
    a, b = standing.a, standing.b
    ours, theirs = linked.person(a), set(linked.person(b))
    if a in theirs:
        return replace(standing, chain=linked.chains(a, JOINING)[b])
    across = (link for account in ours for link in linked.links[account] if link.b in theirs)
    others = [
        link
        for one, other in ((a, b), (b, a))
        for link in linked.links[one]
        if link.origin in JOINING and link.b.network == other.network and other.network not in lookup.duplicates
    ]
    return replace(
        standing,
        others=others,
        rejection=next((link for link in across if link.origin == "rejected"), None),
        several=not lookup.duplicates.isdisjoint((a.network, b.network)),
    )


def _rivals(
    lookup: Lookup, account: AccountRef, shown: list[AccountRef], runs: list[RunInfo], limit: int
) -> list[Candidate]:
    """`shown` begins with the pair's other account. Where there are duplicates, a person's own are no rivals."""
    left_out = set(shown if len(shown) > 1 and shown[0].network in lookup.duplicates else shown[:1])
    found = lookup.candidates(account, runs[0], limit + len(left_out)) if runs else []
    return [each for each in found if each.account not in left_out][:limit]


def _notes(lookup: Lookup, runs: list[RunInfo]) -> list[str]:
    notes = []
    for run in runs:
        if run.status != "finished":
            notes.append(f"The {run.method} run has not finished writing, so its figures may be mixed with older ones.")
        elif run in lookup.stale_runs:
            name, command = ("last", "link") if run.method == DEFAULT.command else (run.method, run.method)
            notes.append(
                f"The data or decisions have changed since the {name} run. Its scores are as they were then, "
                f"and all else is as it is now. Run `linkctl {command}` again."
            )
    return notes


def _evidence(weights: dict[str, float], labels: dict[str, EvidenceLabel]) -> list[Evidence]:
    """The record model and the learned one may each weigh a kind of thing. Their shares add up."""
    by_title = {label.title: name for name, label in labels.items() if not label.compared_as}
    totals: dict[str, float] = {}
    for name in (name for name in labels if name in weights):
        before, _, kind = labels[name].title.partition(": ")
        shown = by_title.get(f"shared {plural(kind)}", name) if before == "shared" else name
        totals[shown] = round(totals[shown] + weights[name], 2) if shown in totals else weights[name]
    found = [
        Evidence("profile" if labels[name].compared_as else name, labels[name].title, total)
        for name, total in totals.items()
    ]
    return sorted(found, key=lambda each: -abs(each.log_odds))


def _profile_rows(
    lookup: Lookup, a: Account, b: Account, labels: dict[str, EvidenceLabel], weights: dict[str, float]
) -> list[ProfileRow]:
    """The columns that the run compared, and then the rest."""
    rows, rest = [], [dict(a.profile), dict(b.profile)]
    for name, label in labels.items():
        if label.compared_as:
            values, columns = [], []
            for account, unshown in zip((a, b), rest, strict=True):
                stored, wanted = (
                    lookup.networks[account.ref.network].columns,
                    label.sources.get(account.ref.network, []),
                )
                titles = [stored[n] for title in wanted for n in titled(stored, title)[:1]]
                is_id = not titles and label.title == "id"
                values.append(account.ref.id if is_id else _values(account, titles, label.compared_as))
                columns.append(titles)
                for title in titles:
                    unshown.pop(title, None)
            if any(columns) or any(values):  # neither has a column that only another network's duplicates need
                rows.append(
                    ProfileRow(label.title, values[0], values[1], label.compared_as, weights.get(name), *columns)
                )
    return rows + [ProfileRow(title, a.profile.get(title), b.profile.get(title)) for title in rest[0] | rest[1]]


def _same_value(a: Account, b: Account, title: str) -> bool:
    ours, theirs = (
        {list(each.profile.values())[n].casefold().strip() for n in titled(list(each.profile), title)}
        for each in (a, b)
    )
    return bool(ours & theirs)


def _values(account: Account, titles: list[str], compared_as: str) -> str | None:
    values = [account.profile.get(title, "") for title in titles]
    if not any(values):
        return None
    if compared_as == Kind.NUMBER.value:  # a blank keeps its place
        return ", ".join(values)
    return (" " if compared_as == Kind.PERSON.value else ", ").join(filter(None, values))
