"""Seeing the links in Neo4j Browser or Bloom."""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode
from zipfile import ZipFile

from linkctl.api.workspace import Workspace
from linkctl.cypher.browser import Query, filled_in, queries, style
from linkctl.cypher.browser.bloom import Category, perspective
from linkctl.cypher.browser.terms import Terms
from linkctl.model.errors import InputError
from linkctl.model.progress import SILENT, Progress
from linkctl.store.browser import browser_url
from linkctl.store.database import Store, address
from linkctl.store.lookup import Lookup
from linkctl.store.registry import NetworkInfo

# What a query's parameter is about, and how to give it.
PARAMETERS = {
    "id": ("one account", "Name it, as NETWORK:ID."),
    "other": ("two accounts", "Name both, as NETWORK:ID."),
    "thing": ("a thing", "Name it with --thing."),
}


@dataclass(frozen=True)
class Login:
    """All that logging in needs, except the password itself."""

    uri: str
    database: str
    username: str
    password_file: Path | None  # None where the password is the user's own


@dataclass(frozen=True)
class BrowserView:
    url: str | None  # opens Browser with `query` in its editor; None where the server's Browser is not known
    query: str
    login: Login
    style: str  # GraSS for these networks
    style_file: Path
    queries_file: Path  # a zip of every shipped query, which Browser saves as favourites


@dataclass(frozen=True)
class BloomPerspective:
    path: Path
    networks: list[str]
    search_phrases: list[str]
    login: Login


def browse(
    account: str | None = None,
    query: str | None = None,
    *,
    other: str | None = None,
    thing: str | None = None,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> BrowserView:
    """Write Browser's style and queries into the workspace, and return the address that opens on one query.

    `query` is the name of a shipped one. It defaults to `links`, or to `evidence` for an `account` that is linked
    and `candidates` for one that is not. With an `other` account it is `shared-things`, and for a `thing`, given as
    its value or `kind:value`, it is `who-shares`. Nothing is opened; pass the address to `webbrowser.open`.
    """
    workspace = workspace or Workspace()
    given = {name: value for name, value in (("id", account), ("other", other), ("thing", thing)) if value is not None}
    query = query or ("who-shares" if "thing" in given else "shared-things" if "other" in given else None)
    if query:
        _check_query(query, given)
    with workspace.used_store(progress) as store:
        lookup = _loaded(store)
        found = {name: lookup.account(value).ref for name, value in given.items() if name != "thing"}
        if not query and found:
            linked = any(link.origin != "rejected" for link in lookup.links(found["id"]))
            query = "evidence" if linked else "candidates"
        shipped = queries(Terms(lookup.layouts.attached))
        text = filled_in(shipped[query or "links"], given | {name: str(ref) for name, ref in found.items()})
        base, login = browser_url(store), _login(store, workspace)
    grass = style({each.label: each.caption for each in map(_category, lookup.networks.values())})
    return BrowserView(
        base and _address(base, login, text), text, login, grass, *_write_files(workspace, grass, shipped)
    )


def bloom_perspective(
    path: str | Path, *, workspace: Workspace | None = None, progress: Progress = SILENT
) -> BloomPerspective:
    """Write a Bloom perspective for the loaded networks. It holds their names and column titles, and no account."""
    from linkctl.loaders.writing import check_target, write_text  # it loads pandas

    path, workspace = Path(path), workspace or Workspace()
    if path.suffix.lower() != ".json":
        raise InputError(f"Bloom imports a .json file, so name it like perspective.json; got {str(path)!r}.")
    check_target(path)
    with workspace.used_store(progress) as store:
        lookup, login = _loaded(store), _login(store, workspace)
    content = perspective(
        [*map(_category, lookup.networks.values())], Terms(lookup.layouts.attached), int(time.time() * 1000)
    )
    write_text(json.dumps(content, indent=2) + "\n", path)
    return BloomPerspective(path, list(lookup.networks), [each["text"] for each in content["templates"]], login)


def _category(info: NetworkInfo) -> Category:
    own = [info.attached.id] if info.attached else ["id", "network"]
    return Category(info.name, info.label, [*own, *info.properties(info.columns)], info.layout.caption or own[0])


def _check_query(name: str, given: dict[str, str]) -> None:
    shipped = queries()
    if name not in shipped:
        raise InputError(f"There is no query named {name!r}. Choose from: {', '.join(shipped)}.")
    for parameter, (about, remedy) in reversed(PARAMETERS.items()):
        if parameter in shipped[name].parameters and parameter not in given:
            raise InputError(f"The query {name!r} is about {about}. {remedy}")
        if parameter not in shipped[name].parameters and parameter in given:
            raise InputError(f"The query {name!r} is not about {about}. Leave out {given[parameter]!r}.")


def _loaded(store: Store) -> Lookup:
    lookup = Lookup(store)
    if not lookup.networks:
        raise InputError("No network is loaded. Start with `linkctl ingest` or `linkctl demo`.")
    return lookup


def _login(store: Store, workspace: Workspace) -> Login:
    password_file = None if workspace.connection else workspace.server.files.password_file
    return Login(address(store.connection), store.connection.database, store.connection.username, password_file)


def _address(base: str, login: Login, query: str) -> str:
    scheme, _, host = login.uri.partition("://")
    values = {"dbms": f"{scheme}://{quote(login.username, safe='')}@{host}", "db": login.database}
    return f"{base}?{urlencode(values | {'cmd': 'edit', 'arg': query}, safe=':/@,')}"


def _write_files(workspace: Workspace, grass: str, shipped: dict[str, Query]) -> tuple[Path, Path]:
    folder = workspace.home / "browser"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_text("*\n")
    (folder / "style.grass").write_text(grass, "utf-8")
    with ZipFile(folder / "queries.zip", "w") as archive:
        for query in shipped.values():
            archive.writestr(f"linkctl/{query.name}.cypher", query.text)
    return folder / "style.grass", folder / "queries.zip"
