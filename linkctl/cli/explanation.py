"""An explanation, as text."""

from collections.abc import Sequence

from linkctl.api.reasons import how_known, percent
from linkctl.cli.output import show, show_table
from linkctl.model.explanation import AccountExplanation, AccountRef, Candidate, Link, Neighbours, PairExplanation

BAR_WIDTH = 20
FULL_BAR = 5.0  # log odds; so that weak evidence does not look strong for want of any other
VALUE_WIDTH = 48
ACCOUNTS_NAMED = 5


def show_account(explained: AccountExplanation) -> None:
    # Two accounts are shown well enough by their pair.
    has_table = len(explained.person) > 2
    if has_table:
        _show_person(explained)
    for number, pair in enumerate(explained.pairs):
        if number or has_table:
            show("\n" + "-" * 80 + "\n")
        show_pair(pair, with_people=not has_table)
    if not explained.pairs:
        show(_named(explained.account.ref))
        _section("Profile", [(title, _short(value)) for title, value in explained.account.profile.items()])
    _section("Rejected", [(_named(link.b), f"by {link.by} at {link.at}") for link in explained.rejected])
    for note in explained.notes:
        show(f"\n{note}")


def _show_person(explained: AccountExplanation) -> None:
    show(f"{_named(explained.account.ref)} is one of a person's {len(explained.person):,} accounts:")
    rows = [
        (
            _named(member.account.ref),
            f"= {member.link.b} ({how_known(member.link)})" if member.link else "",
            _short(", ".join(member.account.profile.values()), 2 * VALUE_WIDTH),
        )
        for member in explained.person
    ]
    _table([("account", "surest link", "profile"), *rows], "  ")


def show_pair(pair: PairExplanation, with_people: bool = True) -> None:
    a, b = pair.a.ref, pair.b.ref
    show(f"{_named(a)} and {_named(b)}{f', both in {a.network}' if pair.is_inside else ''}")
    show(pair.reason)
    for each in pair.scores:
        if pair.status not in ("linked", "below_threshold", "contradicted") or not each.is_probability:
            show(f"{each.method} gave the pair {_score(each)}, at rank {each.rank}.")
    if with_people:
        _show_people(pair)
    _show_evidence(pair)
    profiles = [(_short(row.heading), _short(row.a), _short(row.b), row.compared_as or "") for row in pair.profiles]
    sides = (a.id, b.id) if pair.is_inside else (a.network, b.network)
    _section("Profiles", [("", *sides, "compared as"), *profiles] if profiles else [])
    _show_things(pair)
    if pair.has_neighbours:
        _show_neighbours(pair)
    for account, rivals in ((a, pair.rivals_a), (b, pair.rivals_b)):
        title = f"Other candidates for {account}"
        _section(title, [(_named(each.account), _score(each)) for each in rivals], "none" if pair.scores else None)
    told = [each for each in pair.history if not each.goes_without_saying]
    _section("History", [(each.at, each.what, each.how, each.reason or "") for each in told])
    for note in pair.notes:
        show(f"\n{note}")


def _show_people(pair: PairExplanation) -> None:
    sides = {f"{pair.a.ref} is also": pair.person_a, f"{pair.b.ref} is also": pair.person_b}
    if pair.person_a == pair.person_b:
        sides = {"This person is also": pair.person_a}
    for title, accounts in sides.items():
        if accounts:
            more = f" and {len(accounts) - ACCOUNTS_NAMED:,} more" if len(accounts) > ACCOUNTS_NAMED else ""
            show(f"{title} {', '.join(map(_named, accounts[:ACCOUNTS_NAMED]))}{more}.".replace("\n", r"\n"))


def _show_things(pair: PairExplanation) -> None:
    things = pair.things
    if not things.count:
        return
    rows = [
        (_short(each.kind), _short(each.value), f"{each.others:,}", str(each.a), str(each.b)) for each in things.rarest
    ]
    title = f"Shared things ({'' if things.complete else 'at least '}{things.count:,}), rarest first"
    _section(title, [("", "", "other accounts", str(pair.a.ref), str(pair.b.ref)), *rows])
    if things.count > len(rows):
        show(f"  and {things.count - len(rows):,} more")


def _show_evidence(pair: PairExplanation) -> None:
    unit = max([FULL_BAR, *(abs(each.log_odds) for each in pair.evidence)]) / BAR_WIDTH
    rows = [
        (
            f"profile: {_short(pair.heading(each))}" if each.kind == "profile" else each.title,
            f"{each.log_odds:+5.1f}",
            ("+" if each.log_odds > 0 else "-") * round(abs(each.log_odds) / unit),
        )
        for each in pair.evidence
    ]
    _section("How much each kind of evidence counted, in log odds (+ for one person, - for two)", rows)


def _show_neighbours(pair: PairExplanation) -> None:
    ours, theirs = pair.neighbours_a, pair.neighbours_b
    # Beside a hub, only the smaller side's count is whole.
    supporting = max(ours, theirs, key=lambda side: side.supporting_count)
    if pair.is_inside:
        sizes = (
            f"{ref} has {'' if side.complete else 'over '}{side.total:,}"
            for ref, side in ((pair.a.ref, ours), (pair.b.ref, theirs))
        )
        show(f"\nNeighbours: {'; '.join(sizes)}")
        _links("Next to both", supporting.supporting, supporting.supporting_count)
        return
    show(f"\nNeighbours: {_totals(pair.a.ref, ours)}; {_totals(pair.b.ref, theirs)}")
    _links("Matched, and next to both", supporting.supporting, supporting.supporting_count)
    for here, there, side in ((pair.a.ref, pair.b.ref, ours), (pair.b.ref, pair.a.ref, theirs)):
        _links(f"Next to {here}, but missing beside {there}", side.missing, side.missing_count)


def _totals(account: AccountRef, side: Neighbours) -> str:
    matched = side.supporting_count + side.missing_count
    if side.complete:
        return f"{account} has {side.total:,} ({matched:,} matched)"
    return f"{account} is a hub ({matched:,} matched among the first {side.total:,})"


def _links(title: str, links: list[Link], count: int) -> None:
    show(f"  {title}: {count:,}")
    partners = [("", "", "") if link.origin == "itself" else ("=", _named(link.b), how_known(link)) for link in links]
    _table([(_named(link.a), *partner) for link, partner in zip(links, partners, strict=True)], "    ")
    if count > len(links):
        show(f"    and {count - len(links):,} more")


def _section(title: str, rows: Sequence[Sequence[str]], otherwise: str | None = None) -> None:
    if rows:
        show(f"\n{title}:")
        _table(rows, "  ")
    elif otherwise:
        show(f"\n{title}: {otherwise}")


def _table(rows: Sequence[Sequence[str]], indent: str) -> None:
    if indented := [(indent + first, *rest) for first, *rest in rows]:
        show_table(indented[0], indented[1:])


def _score(candidate: Candidate) -> str:
    return percent(candidate.score) if candidate.is_probability else f"a score of {candidate.score:.3g}"


def _named(account: AccountRef) -> str:
    """On one line, so that a name cannot pass for a line of ours."""
    return (f"{account} ({_short(account.name)})" if account.name else str(account)).replace("\n", r"\n")


def _short(value: str | None, width: int = VALUE_WIDTH) -> str:
    return "-" if value is None else value if len(value) <= width else f"{value[: width - 3]}..."
