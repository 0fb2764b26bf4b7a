"""Stored links, candidates, identities, people and history as a table."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Literal

import pandas as pd

from linkctl.api.history import history_table, read_since
from linkctl.api.identities import find_people, save_people
from linkctl.api.people import last_profile_options, people_table, stored_profiles
from linkctl.api.tables import candidates_table, identities_table, links_table, stacked, with_own_ids
from linkctl.api.tasks import check_written, choose_pairs, read_chained
from linkctl.api.workspace import Workspace
from linkctl.loaders.writing import write_table, writer_for
from linkctl.model.errors import InputError
from linkctl.model.matching import Pair
from linkctl.model.methods import DEFAULT
from linkctl.model.progress import SILENT, Progress
from linkctl.store.database import Store
from linkctl.store.identities import CHANGE, read_changes
from linkctl.store.known import between
from linkctl.store.known_pairs import known_pairs
from linkctl.store.lease import hold_lease
from linkctl.store.registry import list_networks, stored_name
from linkctl.store.results import INFERRED_LINKS, candidates_of, read_pairs, read_sides
from linkctl.store.runs import RunInfo, command_for, is_stale, list_runs, networks_with_duplicates

DETAILS = {"links": {"method": "string", "round": "Int64"}, "candidates": {"rank": "Int64", "ambiguous": "boolean"}}
OF_PEOPLE = ("accounts", "people", "identities", "identity-changes")


def export(
    what: Literal["links", "candidates", "accounts", "people", "identities", "identity-changes", "history"],
    path: str | Path | None = None,
    *,
    method: str | None = None,
    pair: tuple[str, str] | None = None,
    details: bool = False,
    prefer: str | Sequence[str] = (),
    newest: str | Sequence[str] = (),
    since: str | date | None = None,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """Return a table, and write it to `path` if one is given; its extension picks the format.

    There is one column per network, holding the user's ids. Links add `probability` and `origin`, and include the
    known pairs. Candidates add `score`, and are those of `method`: by default UIUTDC, or the only one that has run.
    `details` adds a link's `method` and `round`, or a candidate's `rank` and `ambiguous`. Identities add `identity`,
    and have a row for each person. Their changes are `at`, `change` (merge or split), `old` and `new`.

    Accounts are `network`, `id` and `identity`. People are `identity` and one merged profile. Each value is the most
    agreed-on and complete, unless `prefer` names the networks to take it from, or `newest` a column of dates by which
    the latest account wins. `details` names each value's account.

    The history has a row for each run, decision and undo, and each link that came or went, from `since` on.
    """
    _check_request(what, bool(pair), details, bool(prefer or newest), since is not None)
    start = None if since is None else read_since(since)
    if path is not None:
        writer_for(path)
    with (workspace or Workspace()).used_store(progress) as store:
        if what == "identity-changes":
            table = pd.DataFrame(read_changes(store), columns=CHANGE, dtype="str")
        elif what == "history":
            table = history_table(store, start)
        else:
            pairs, runs, known = choose_pairs(store, pair), list_runs(store), read_chained(store)
            duplicates = networks_with_duplicates(store)
            inside = [] if pair else [(name, name) for name in sorted(duplicates) if (name, name) not in pairs]
            chosen = _choose_runs(store, what, [*pairs, *inside], method)
            if what in OF_PEOPLE:
                table = _accounts(store, progress)
            else:
                extra = DETAILS[what] if details else {}
                table = stacked([_pairs(store, what, *each, known, extra, duplicates) for each in chosen.items()])
                if pair and pairs[0][0] != pairs[0][1]:
                    table = table[[*(stored_name(name, pairs[0]) for name in pair), *table.columns[2:]]]
            table = table if what == "people" else with_own_ids(table, list_networks(store))
            if what == "identities":
                table = _identities(table, progress)
            elif what == "people":
                networks, options = stored_profiles(store, table), last_profile_options(store)
                table = people_table(networks, table, options, prefer, newest, details)
            if list_runs(store) != runs:
                raise InputError("Another command changed the result while it was being read. Export it again.")
            _warn_if_old(store, [run for names, run in chosen.items() if run or names in pairs], progress)
    if path is not None:
        write_table(table, path)
    return table


def _check_request(what: str, pair: bool, details: bool, preferences: bool, since: bool) -> None:
    if what not in (*DETAILS, *OF_PEOPLE, "history"):
        raise InputError(f"Cannot export {what!r}. Choose links, candidates, {', '.join(OF_PEOPLE)} or history.")
    if since and what != "history":
        raise InputError("--since is for `export history`.")
    if what == "history" and pair:
        raise InputError("--pair is for links and candidates. The history covers every network.")
    if what in OF_PEOPLE and pair:
        raise InputError(f"--pair is for links and candidates. The {what} cover every network.")
    if details and what not in (*DETAILS, "people"):
        raise InputError(f"--details is for links, candidates and people, not for {what}.")
    if preferences and what != "people":
        raise InputError("--prefer and --newest choose among a person's values, so they are for `export people`.")


def _choose_runs(store: Store, what: str, pairs: list[Pair], method: str | None) -> dict[Pair, RunInfo | None]:
    """The run to export for each pair of networks."""
    runs = [run for run in list_runs(store) if tuple(run.networks) in pairs]
    if what == "candidates":
        method = _candidates_method(runs, method)
        chosen = {names: run for names in pairs for run in runs if (*run.networks, run.method) == (*names, method)}
        for names in chosen:
            check_written(store, names, "candidates", method)
        return dict(chosen)
    linking = [run for run in runs if run.links is not None and run.status == "finished"]
    if method and method not in [run.method for run in linking]:
        raise InputError(f"No run of {method!r} has written links. For its ranking, use `linkctl export candidates`.")
    for names in pairs:
        check_written(store, names, "links")
    return {names: next((run for run in linking if tuple(run.networks) == names), None) for names in pairs}


def _candidates_method(runs: list[RunInfo], method: str | None) -> str:
    methods = list(dict.fromkeys(run.method for run in runs))
    if not methods:
        raise InputError("There are no candidates yet. Run `linkctl uiutdc` or `linkctl ifn-uil` first.")
    method = method or (methods[0] if len(methods) == 1 else DEFAULT.name)
    if method not in methods:
        raise InputError(f"There are no candidates from {method!r}. Methods that have run: {', '.join(methods)}.")
    return method


def _pairs(
    store: Store,
    what: str,
    names: Pair,
    run: RunInfo | None,
    known: pd.DataFrame,
    extra: dict[str, str],
    duplicates: set[str],
) -> pd.DataFrame:
    sides = read_sides(store, names)
    ids = {side.info.name: side.accounts.ids for side in sides}
    if run and what == "candidates":
        found = read_pairs(store, sides, candidates_of(run.method), ["score", *extra])
        return candidates_table(ids, found, list(extra)).astype(extra)
    found = read_pairs(store, sides, INFERRED_LINKS, ["probability", *extra])
    return links_table(ids, found, between(known, *names), list(extra), duplicates).astype(extra)


def _accounts(store: Store, progress: Progress) -> pd.DataFrame:
    """An id that leaves in a file must last, so any that is not stored yet is stored now."""
    people = find_people(store)
    if not people.is_stored:
        with hold_lease(store):
            people = save_people(store, progress)
    return people.table()


def _identities(accounts: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    table = identities_table(accounts)
    if repeated := table.loc[table["identity"].duplicated(), "identity"].nunique():
        progress.warn(
            f"People with several accounts in one network take several rows: {repeated:,}. "
            "`linkctl export accounts` has a row for each account, and `linkctl export people` one for each person."
        )
    return table


def _warn_if_old(store: Store, runs: list[RunInfo | None], progress: Progress) -> None:
    networks, known = list_networks(store), known_pairs(store)
    if not any(runs):
        progress.warn("Nothing has been inferred yet, so these are the known pairs only. Run `linkctl link`.")
    elif not all(runs):
        progress.warn("Some pairs of networks have not been linked yet. Run `linkctl link`.")
    elif stale := [run for run in runs if run and is_stale(run, networks, known)]:
        command = command_for(stale[0], len(networks), None if len(runs) == 1 else "link")
        progress.warn(f"This result is stale: the data has changed since. Run `{command}` again.")
