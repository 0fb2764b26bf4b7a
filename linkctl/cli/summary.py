"""What a linking run prints at its end."""

from typing import TYPE_CHECKING, Any

from linkctl.cli.output import show, show_json

if TYPE_CHECKING:
    from linkctl.api.uiutdc import LinkResult
    from linkctl.api.workspace import Workspace

SUSPECTS_SHOWN = 10
LINKS_QUERY = "MATCH p = (:Account)-[:SAME_AS]->(:Account) RETURN p LIMIT 100"


def show_result(result: "LinkResult", workspace: "Workspace | None" = None, as_json: bool = False, **more: Any) -> None:
    """`more` is added to the JSON."""
    if as_json:
        show_json(vars(result.run) | {"browser_url": result.browser_url} | more)
        return
    a, b = result.networks
    inferred = int((result.links["origin"] == "inferred").sum())
    show(
        f"Linked {a} and {b}: {count(inferred, 'new link')} from {count(len(result.links) - inferred, 'known pair')}, "
        f"and {count(len(result.candidates), 'candidate')}."
    )
    if estimate := result.estimate:
        if estimate.precision is not None:
            interval = estimate.precision_interval
            spread = f" ({interval[0]:.1%} to {interval[1]:.1%})" if interval else ""
            show(f"Estimated precision: {estimate.precision:.1%}{spread}")
        show(f"Estimated overlap: {estimate.overlap[0]:.0%} of {a}'s accounts, {estimate.overlap[1]:.0%} of {b}'s")
    for note in result.notes:
        show(note)
    _show_suspects(result)
    if result.browser_url:
        show_browser(result.browser_url, workspace)
        show("  `linkctl browse` opens it on the links, and `linkctl explain NETWORK:ID` gives the reasons for one.")


def show_browser(url: str, workspace: "Workspace | None") -> None:
    show(f"Browser: {url}")
    if workspace and not workspace.connection:
        show(f"  Log in as neo4j, with the password in {workspace.server.files.password_file}")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _show_suspects(result: "LinkResult") -> None:
    suspects, (a, b) = result.suspect_seeds, result.networks
    if suspects.empty:
        return
    show(f"The evidence speaks against {count(len(suspects), 'seed')}, worth checking:")
    for id_a, id_b in suspects.head(SUSPECTS_SHOWN).itertuples(index=False):
        show(f"  {a}:{id_a}  {b}:{id_b}")
    if len(suspects) > SUSPECTS_SHOWN:
        show(f"  and {len(suspects) - SUSPECTS_SHOWN:,} more, listed by `linkctl status --json`")
