"""What a linking run prints at its end."""

from typing import TYPE_CHECKING, Any

from linkctl.cli.output import show, show_json
from linkctl.model.duplicates import second_column
from linkctl.model.shares import percent

if TYPE_CHECKING:
    import pandas as pd

    from linkctl.api.link import Linked
    from linkctl.api.running import LinkResult
    from linkctl.api.workspace import Workspace

SUSPECTS_SHOWN = 10
CHANGES_SHOWN = 3  # of each kind


def show_result(result: LinkResult, workspace: Workspace | None = None, as_json: bool = False, **more: Any) -> None:
    """`more` is added to the JSON."""
    if as_json:
        inside = {"inside": [each.run for each in result.inside]} if result.inside else {}
        show_json(vars(result.run) | {"browser_url": result.browser_url} | inside | more)
        return
    for each in (result, *result.inside):
        _show_pair(each)
    _show_where(result, workspace)


def show_linked(linked: Linked, workspace: Workspace, as_json: bool, **more: Any) -> None:
    """With two networks, the JSON has their run's fields at its top level too."""
    first = linked.pairs[0]
    accounts = linked.accounts["identity"].value_counts()
    several = int((accounts > 1).sum())
    if as_json:
        totals = {"people": len(accounts), "linked": several, "merges": linked.merges, "splits": linked.splits}
        run = vars(first.run) if linked.only_pair else {}
        runs = [pair.run for pair in linked.pairs if pair.run]
        show_json(
            run
            | {"runs": runs, "identities": totals, "changes": linked.changes, "browser_url": first.browser_url}
            | more
        )
        return
    for pair in linked.pairs:
        if pair.run:
            _show_pair(pair)
    if linked.changes is not None:
        _show_changes(linked.changes, {name for pair in linked.pairs for name in pair.networks})
    show(f"Grouped {count(accounts.sum(), 'account')} into {people(len(accounts))}, {several:,} with several accounts.")
    if linked.merges or linked.splits:
        show(
            f"  {count(linked.merges, 'merge')} and {count(linked.splits, 'split')} of earlier identities: "
            "`linkctl export identity-changes FILE` lists them."
        )
    _show_where(first, workspace)


def _show_changes(changes: pd.DataFrame, names: set[str]) -> None:
    networks = {second_column(name): name for name in names} | {name: name for name in names}
    came, went, changed = (int((changes["change"] == kind).sum()) for kind in ("came", "went", "changed"))
    show(f"Since the last run: {count(came, 'link')} came, {went:,} went and {changed:,} changed.")
    shown = changes.sort_values("change", kind="stable").groupby("change").head(CHANGES_SHOWN)
    for _, row in shown.iterrows():
        accounts = (f"{networks[title]}:{account}" for title, account in row.iloc[:-3].dropna().items())
        chances = " to ".join(f"{chance:.2f}" for chance in row[["before", "probability"]].dropna())
        show(f"  {row['change']:<7}  {'  '.join(accounts)}  {chances}")
    if len(changes) > len(shown):
        show(f"  and {len(changes) - len(shown):,} more, which --json would have listed")


def _show_pair(result: LinkResult) -> None:
    a, b = result.networks
    inferred = int((result.links["origin"] == "inferred").sum())
    known = f" from {count(len(result.links) - inferred, 'known pair')}," if len(result.links) > inferred else ""
    start = f"Searched {a} for duplicates" if result.is_inside else f"Linked {a} and {b}"
    candidates = result.run.candidates if result.run else len(result.candidates)
    show(f"{start}: {count(inferred, 'new link')}{known} and {count(candidates, 'candidate')}.")
    if estimate := result.estimate:
        if estimate.precision is not None:
            interval = estimate.precision_interval
            spread = f" ({percent(interval[0], 1)} to {percent(interval[1], 1)})" if interval else ""
            show(f"Estimated precision: {percent(estimate.precision, 1)}{spread}")
        of_a, of_b = map(percent, estimate.overlap)
        if not result.is_inside:
            show(f"Estimated overlap: {of_a} of {a}'s accounts, {of_b} of {b}'s")
    for note in result.notes:
        show(note)
    _show_suspects(result)


def _show_where(result: LinkResult, workspace: Workspace | None) -> None:
    if result.browser_url:
        show_browser(result.browser_url, workspace)
        show("  `linkctl browse` opens it on the links, and `linkctl explain NETWORK:ID` gives the reasons for one.")


def show_browser(url: str, workspace: Workspace | None) -> None:
    show(f"Browser: {url}")
    if workspace and not workspace.connection:
        show(f"  Log in as neo4j, with the password in {workspace.server.files.password_file}")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def people(number: int) -> str:
    return "1 person" if number == 1 else f"{number:,} people"


def _show_suspects(result: LinkResult) -> None:
    suspects, (a, b) = result.suspect_seeds, result.networks
    if suspects.empty:
        return
    show(f"The evidence speaks against {count(len(suspects), 'seed')}, worth checking:")
    for id_a, id_b in suspects.head(SUSPECTS_SHOWN).itertuples(index=False):
        show(f"  {a}:{id_a}  {b}:{id_b}")
    if len(suspects) > SUSPECTS_SHOWN:
        show(f"  and {len(suspects) - SUSPECTS_SHOWN:,} more, listed by `linkctl status --json`")
