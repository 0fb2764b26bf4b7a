"""Erase accounts, for good."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

import pandas as pd

from linkctl.api.identities import refresh_people
from linkctl.api.link import link
from linkctl.api.uiutdc import options_of, uiutdc
from linkctl.api.updates import forget_models
from linkctl.api.workspace import Workspace
from linkctl.model.errors import InputError
from linkctl.model.explanation import AccountRef
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.decision.identities import founded_by
from linkctl.store.accounts import find_addresses
from linkctl.store.bridging import bridge_known
from linkctl.store.database import Store
from linkctl.store.erased import block, mark_finished, read_blocklists
from linkctl.store.erasing import accounts_of, delete_accounts, delete_mentions, find_markers
from linkctl.store.history import ids_in_history, recording_erasure
from linkctl.store.identities import addresses_around
from linkctl.store.registry import check_name, list_networks, no_such_network, stored_name
from linkctl.store.runs import RunInfo, list_runs


@dataclass(frozen=True)
class Erased:
    accounts: list[str]
    linked: list[str]  # their people's other accounts, which stay
    withdrawn: int = 0  # inferred links of their neighbours
    relinked: list[list[str]] = field(default_factory=list)  # the pairs of networks that were linked again
    renamed: dict[str, str] = field(default_factory=dict)  # identity ids that were derived from them: old -> new
    absent: list[str] = field(default_factory=list)  # those that were not loaded, and are only kept out
    bridged: int = 0  # seeds and decisions between other accounts, which were known only by way of them
    remaining: list[str] = field(default_factory=list)  # those of attached networks, whose nodes the user must delete


def erase(
    accounts: str | AccountRef | Iterable[str | AccountRef],
    *,
    relink: bool = True,
    even_if_absent: bool = False,
    dry_run: bool = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> Erased:
    """Remove accounts, each `network:id`, from all that linkctl keeps, and leave them out of every later load.

    Their uses of things go, and so does a thing that nobody else has. What seeds and decisions said about other
    accounts by way of them stays known.
    Their neighbours' inferred links are withdrawn. With `relink`, the runs that saw the accounts are then repeated
    with their own options. An account that is not loaded needs `even_if_absent`. `dry_run` only checks the names.
    An attached account loses only what linkctl added, and is left out of later runs; its node stays.
    The values stay in Neo4j's files until `rewrite_database`.
    """
    workspace = workspace or Workspace()
    given = _parsed([accounts] if isinstance(accounts, str | AccountRef) else accounts)
    with workspace.used_store(progress, write=not dry_run) as store:
        networks = list_networks(store)
        wanted = _by_network(given, networks)
        present = {name: find_addresses(store, name, ids) for name, ids in wanted.items()}
        absent = [each for name, ids in wanted.items() for each in _absent(store, name, ids, present[name])]
        if not even_if_absent:
            _refuse_unknown(store, absent, networks)
        named = [AccountRef(name, account) for name, ids in wanted.items() for account in ids]
        names = list(map(str, named))
        result = Erased(names, sorted(_linked_to(store, named) - {*names}), absent=list(map(str, absent)))
        attached = [name for name in wanted if name in networks and networks[name].attached]
        result = replace(
            result, remaining=[f"{name}:{each}" for name in attached for each in present[name]["id"].unique()]
        )
        if dry_run:
            return result
        for name, ids in wanted.items():
            block(store, name, ids)
        forget_models(workspace)
        with recording_erasure(store, named):
            bridged = bridge_known(store, [(account.network, account.id) for account in named])
            withdrawn = sum(
                delete_accounts(store, networks[name], present[name]) for name in wanted if name in networks
            )
        renamed = {old: new for name, ids in wanted.items() for old, new in _forget(store, name, ids).items()}
        refresh_people(store, progress=progress)
        for name, ids in wanted.items():
            mark_finished(store, name, ids)
        runs = _runs_to_repeat(list_runs(store), wanted)
    relinked = _link_again(runs, len(networks), workspace, progress) if relink else []
    return replace(result, withdrawn=withdrawn, relinked=relinked, renamed=renamed, bridged=bridged)


def _parsed(accounts: Iterable[str | AccountRef]) -> list[AccountRef]:
    parsed = []
    for text in map(str, accounts):
        name, _, account = text.partition(":")
        if not name or not account:
            raise InputError(f"Name an account as NETWORK:ID, such as 'twitter:ada'; got {text!r}.")
        parsed.append(AccountRef(name, account))
    if not parsed:
        raise InputError("Name at least one account to erase.")
    return parsed


def _by_network(accounts: list[AccountRef], networks: Collection[str]) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = {}
    for account in accounts:
        name = stored_name(account.network, [*networks, *wanted])
        check_name(name)
        wanted.setdefault(name, []).append(account.id)
    return {name: list(dict.fromkeys(ids)) for name, ids in wanted.items()}


def _absent(store: Store, name: str, ids: list[str], present: pd.DataFrame) -> list[AccountRef]:
    found = {
        *present["id"],
        *(marker.id for marker in find_markers(store, name, ids)),
        *ids_in_history(store, name, ids),
    }
    return [AccountRef(name, account) for account in ids if account not in found]


def _refuse_unknown(store: Store, absent: list[AccountRef], networks: Collection[str]) -> None:
    """One that is erased already passes, so that a repeat can finish the job."""
    blocklists = read_blocklists(store, {account.network for account in absent})
    for account in absent:
        name = account.network
        if name in blocklists and blocklists[name].holds([account.id])[0]:
            continue
        hint = "Check the id." if name in networks else no_such_network(name, networks)
        raise InputError(
            f"{name} has no account with the id {account.id!r}, so nothing was erased. {hint} "
            "To keep an account that is not loaded out of later loads, add --even-if-absent."
        )


def _linked_to(store: Store, accounts: list[AccountRef]) -> set[str]:
    """By any chain of links, since a person's accounts are not all linked to each other."""
    return {f"{network}:{account}" for _, network, account in addresses_around(store, accounts)}


def _forget(store: Store, name: str, ids: list[str]) -> dict[str, str]:
    """An identity id that was derived from an erased account would still tie it to the others, so it is replaced."""
    renamed: dict[str, str] = {}
    for spelling in sorted({name, *(marker.network for marker in find_markers(store, name, ids))}):
        derived = [founded_by(spelling, account) for account in ids]
        new = {identity: founded_by(*accounts[0]) for identity, accounts in accounts_of(store, derived).items()}
        delete_mentions(store, spelling, ids, derived, new)
        renamed |= new
    return renamed


def _runs_to_repeat(runs: list[RunInfo], names: Collection[str]) -> list[RunInfo]:
    """Those between networks come first. They redo, or else remove, the runs inside their networks."""
    runs = [run for run in runs if run.links is not None]
    between = [run for run in runs if len({*run.networks}) > 1 and {*names} & {*run.networks}]
    touched = {*names, *(name for run in between for name in run.networks)}
    return between + [run for run in runs if len({*run.networks}) == 1 and run.networks[0] in touched]


def _link_again(runs: list[RunInfo], networks: int, workspace: Workspace, progress: Progress) -> list[list[str]]:
    """Networks that were all linked alike are linked together again, as `link` does. Others go pair by pair."""
    between = [run for run in runs if len({*run.networks}) > 1]
    options, results = {options_of(run) for run in between}, []
    try:
        if networks > 2 and len(between) >= networks - 1 and len(options) == 1:
            results = link(options=options.pop(), workspace=workspace, progress=progress).pairs
        done = [list(result.networks) for result in results if result.run]
        for run in runs:
            if run.networks not in done:
                result = uiutdc(
                    options_of(run), (run.networks[0], run.networks[1]), workspace=workspace, progress=progress
                )
                kept = [pair for pair in done if pair[0] != pair[1] or pair[0] not in run.networks]
                done = [*kept, run.networks, *(list(each.networks) for each in result.inside if each.run)]
    except InputError as error:
        progress.warn(f"The erasure is complete, but linking again was refused: {error}")
        return []
    return done
