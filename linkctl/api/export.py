"""Stored links and candidates as a table."""

from pathlib import Path
from typing import Literal

import pandas as pd

from linkctl.api.tables import Ids, candidates_table, links_table
from linkctl.api.tasks import check_written, choose_pair
from linkctl.api.workspace import Workspace
from linkctl.loaders.writing import write_table, writer_for
from linkctl.model.errors import InputError
from linkctl.model.progress import SILENT, Progress
from linkctl.store.database import Store
from linkctl.store.known import between, read_known
from linkctl.store.registry import list_networks
from linkctl.store.results import INFERRED_LINKS, Side, candidates_of, read_pairs, read_sides
from linkctl.store.runs import RunInfo, is_stale, list_runs

DETAILS = {"links": {"method": "string", "round": "Int64"}, "candidates": {"rank": "Int64", "ambiguous": "boolean"}}


def export(
    what: Literal["links", "candidates"],
    path: str | Path | None = None,
    *,
    method: str | None = None,
    pair: tuple[str, str] | None = None,
    details: bool = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """Return the links or candidates, and write them to `path` if one is given; its extension picks the format.

    There is one column per network, holding the user's ids. Links add `probability` and `origin`, and include the
    known pairs. Candidates add `score`, and are those of `method`: by default UIUTDC, or the only one that has run.
    `details` adds a link's `method` and `round`, or a candidate's `rank` and `ambiguous`.
    """
    if what not in DETAILS:
        raise InputError(f"Cannot export {what!r}. Choose links or candidates.")
    if path is not None:
        writer_for(path)
    extra = DETAILS[what] if details else {}
    with (workspace or Workspace()).used_store(progress) as store:
        names = choose_pair(store, pair)
        runs = list_runs(store, names)
        known = between(read_known(store), *names)
        run = _links_run(runs, method) if what == "links" else _candidates_run(runs, method)
        check_written(store, names, what, run.method if run and what == "candidates" else None)
        sides = read_sides(store, names)
        if run and what == "candidates":
            found = read_pairs(store, sides, candidates_of(run.method), ["score", *extra])
            table = candidates_table(_ids(sides), found, list(extra))
        else:
            found = read_pairs(store, sides, INFERRED_LINKS, ["probability", *extra])
            table = links_table(_ids(sides), found, known, list(extra))
        if list_runs(store, names) != runs:
            raise InputError("Another command changed the result while it was being read. Export it again.")
        _warn_if_old(store, run, known, progress)
    table = table[[*(pair or names), *table.columns[2:]]].astype(extra)
    if path is not None:
        write_table(table, path)
    return table


def _ids(sides: tuple[Side, Side]) -> Ids:
    return {side.info.name: side.accounts.ids for side in sides}


def _links_run(runs: list[RunInfo], method: str | None) -> RunInfo | None:
    linking = [run for run in runs if run.links is not None and run.status == "finished"]
    if method and method not in [run.method for run in linking]:
        raise InputError(f"No run of {method!r} has written links. For its ranking, use `linkctl export candidates`.")
    return linking[0] if linking else None


def _candidates_run(runs: list[RunInfo], method: str | None) -> RunInfo:
    by_method = {run.method: run for run in runs}
    if not by_method:
        raise InputError("There are no candidates yet. Run `linkctl uiutdc` or `linkctl ifn-uil` first.")
    method = method or (runs[0].method if len(by_method) == 1 else "uiutdc")
    if method not in by_method:
        raise InputError(f"There are no candidates from {method!r}. Methods that have run: {', '.join(by_method)}.")
    return by_method[method]


def _warn_if_old(store: Store, run: RunInfo | None, known: pd.DataFrame, progress: Progress) -> None:
    if run is None:
        progress.warn("Nothing has been inferred yet, so these are the known pairs only. Run `linkctl link`.")
    elif is_stale(run, list_networks(store), known):
        progress.warn(f"This result is stale: the data has changed since. Run `linkctl {run.method}` again.")
