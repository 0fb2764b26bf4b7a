"""Which files the last run read and wrote, for `save_job`. No run reads this back.

It is kept in the workspace and not in the database, because paths belong to one machine.
"""

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from linkctl.api.query import Query
from linkctl.api.workspace import Workspace
from linkctl.loaders.files import stem
from linkctl.loaders.job import NO_FILE, Source, after_load, read_flags, with_paths, with_sources
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.things import each_table
from linkctl.loaders.writing import write_text
from linkctl.model.errors import LinkctlError
from linkctl.model.flags import Flags
from linkctl.store.digests import digest

QUERY_KEYS = {"networks": "query", "accounts": "accounts-query", "seeds": "seeds-query"}


def read_last_run(workspace: Workspace) -> Flags:
    """A job with the keys `ingest`, `out` and `pair`, as far as they are known."""
    try:
        return json.loads(_path(workspace).read_text("utf-8"))
    except OSError, ValueError:
        return {}


def as_load(
    networks: Mapping[str, Any] | Iterable[Any],
    seeds: Any,
    accounts: Mapping[str, Any],
    things: Mapping[str, Any],
    undirected: bool,
    options: ReadOptions,
) -> Flags:
    """From the arguments of `ingest`."""
    items = networks.items() if isinstance(networks, Mapping) else networks
    found = [_source("networks", *(item if isinstance(item, tuple) else (stem(item), item))) for item in items]
    found += [_source("accounts", *each) for each in accounts.items()]
    found += [_source("things", name, each) for name, given in things.items() for each in each_table(given)]
    found += [] if seeds is None else [_source("seeds", "", seeds)]
    return with_sources(read_flags(options, bool(undirected)), found)


def note_load(workspace: Workspace, load: Flags, replace: bool) -> None:
    last = read_last_run(workspace)
    _write(workspace, last | {"ingest": after_load(last.get("ingest", []), with_paths(load, _absolute), replace)})


def note_output(workspace: Workspace, out: str | Path | None, pair: tuple[str, str] | None) -> None:
    given = {"out": out and str(out), "pair": pair and ",".join(pair)}
    output = with_paths({key: value for key, value in given.items() if value}, _absolute)
    _write(workspace, {"ingest": read_last_run(workspace).get("ingest", []), **output})


def _source(key: str, name: str, given: Any) -> Source:
    if isinstance(given, Query) and key in QUERY_KEYS:
        return QUERY_KEYS[key], name, given.cypher
    return key, name, str(given) if isinstance(given, str | PathLike) else NO_FILE


def _absolute(path: str) -> str:
    """A link such as latest.csv is not followed, since it may lead to another file each night."""
    return NO_FILE if Path(path).is_fifo() else str(Path(path).absolute())


def _path(workspace: Workspace) -> Path:
    return workspace.home / "last-run" / f"{digest(workspace.database_key)}.json"


def _write(workspace: Workspace, last: Flags) -> None:
    """A folder that cannot be written is no reason to fail a run. `save_job` says what it does not know."""
    path = _path(workspace)
    try:
        workspace.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        (path.parent / ".gitignore").write_text("*\n")
        write_text(json.dumps(last), path)
    except OSError, LinkctlError:
        return
