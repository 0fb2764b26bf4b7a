"""`linkctl browse`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json
from linkctl.cli.startup import start_quickly
from linkctl.model.errors import InputError

if TYPE_CHECKING:
    from linkctl.api.browse import BloomPerspective, BrowserView, Login

app = typer.Typer()

QUERY_HELP = (
    "The query to open on: links, duplicates, least-certain, disagreements, decisions, rounds or communities; "
    "with an account, person, evidence, candidates, missing-friends or things; with two, shared-things; "
    "with --thing, who-shares."
)


@app.command()
def browse(
    account: Annotated[str | None, typer.Argument(help="An account to open on, as NETWORK:ID.")] = None,
    other: Annotated[str | None, typer.Argument(help="Another, to see the things that both used.")] = None,
    thing: Annotated[str | None, typer.Option(metavar="[KIND:]VALUE", help="A thing, to see who shares it.")] = None,
    query: Annotated[str | None, typer.Option(metavar="NAME", help=QUERY_HELP)] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    style: Annotated[bool, typer.Option("--style", help="Print the classic Browser's :style command.")] = False,
    bloom: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a Bloom perspective instead.")] = None,
    as_json: JsonOption = False,
) -> None:
    """See the links in Neo4j Browser or Bloom."""
    start_quickly()
    from linkctl.api.browse import bloom_perspective, browse

    if bloom is not None:
        if account or thing or query or style:
            raise InputError(
                "--bloom writes a perspective for all networks, and takes no account, --thing, --query or --style."
            )
        written = bloom_perspective(bloom, progress=TerminalProgress())
        (show_json if as_json else _show_perspective)(written)
        return
    view = browse(account, query, other=other, thing=thing, progress=TerminalProgress())
    if as_json:
        show_json(view)
    elif style:
        show(f":style {' '.join(view.style.split())}")
    else:
        _show_steps(view, opened=bool(view.url and not no_open and _open(view.url)))


def _open(url: str) -> bool:
    import webbrowser

    # Without a display, webbrowser would take over the terminal with a text browser.
    headless = sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return not headless and webbrowser.open(url)


def _show_steps(view: BrowserView, opened: bool) -> None:
    if view.url:
        show(f"{'Opened' if opened else 'Open'} Neo4j Browser at:\n\n{view.url}\n")
    else:
        show(f"This server names no Browser of its own. Use any Neo4j Browser, and paste in:\n\n{view.query}\n")
    show(f"1. {_log_in(view.login)}")
    show("2. Press Ctrl+Enter in the editor to run the query.")
    show("3. Once, load a colour for each network with names as captions, and more queries:")
    show(f"     {view.style_file}")
    show(f"     {view.queries_file}")
    show("   In the classic Browser, drag each file onto the page. In the current one, upload the style with the")
    show("   GraSS button beside a drawn result, and import the queries under Saved Cypher.")
    show("4. When you are done, run :server disconnect there. Until then Browser may keep the password on disk.")
    if view.url and not opened and view.login.password_file:
        ports = (urlsplit(each).port for each in (view.url, view.login.uri))
        show(f"\nFrom another computer, first run: ssh {' '.join(f'-L {n}:127.0.0.1:{n}' for n in ports)} THIS_MACHINE")
        show("`linkctl browse --style` prints the style as a command to paste into the classic Browser.")


def _show_perspective(written: BloomPerspective) -> None:
    show(f"Wrote {written.path}, a Bloom perspective for {', '.join(written.networks)}.")
    show(f"1. {_log_in(written.login)}")
    show("2. In Bloom's perspective gallery, choose Import.")
    show("3. Search for one of these, where $id and $other are ids or NETWORK:ID, and $thing is a value or KIND:VALUE:")
    for phrase in written.search_phrases:
        show(f"     {phrase}")


def _log_in(login: Login) -> str:
    return f"Log in to {login.uri} as {login.username}, with the password in {login.password_file or 'NEO4J_PASSWORD'}"
