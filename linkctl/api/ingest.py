"""Loading networks, profiles, things and seeds."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from typing import Any

from linkctl.api.first_load import importing, suits_importer
from linkctl.api.identities import refresh_people
from linkctl.api.last_run import as_load, note_load
from linkctl.api.query import Query
from linkctl.api.workspace import Workspace
from linkctl.loaders.files import stem
from linkctl.loaders.merging import without
from linkctl.loaders.networks import NetworkSource
from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.loaders.planning import Plan, Request, make_plan
from linkctl.loaders.report import Report, show
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.things import each_table
from linkctl.model.errors import InputError
from linkctl.model.network import Network
from linkctl.model.progress import SILENT, Progress
from linkctl.store.database import Store
from linkctl.store.demo import demo_networks, remove_demo
from linkctl.store.difference import Changes
from linkctl.store.erased import read_blocklists
from linkctl.store.history import catch_up, record_load
from linkctl.store.importing import is_blank
from linkctl.store.known import add_seeds, remove_seeds
from linkctl.store.loading import all_new, check_load, finish_import, plan_changes, write_network
from linkctl.store.networks import fingerprint
from linkctl.store.query import run_query
from linkctl.store.registry import check_name, check_names, list_networks, loading, save_network

type Networks = Mapping[str, NetworkSource | Query] | Iterable[str | PathLike[str] | tuple[str, NetworkSource | Query]]


@dataclass(frozen=True)
class LoadedNetwork:
    name: str
    accounts: int  # in the whole network, after this load
    edges: int
    undirected: bool
    skipped: bool  # its files had not changed, so they were not read
    changes: Changes
    reports: list[Report]
    things: int = 0
    uses: int = 0


@dataclass(frozen=True)
class LoadedSeeds:
    pairs: int  # usable ones in the table
    added: int
    removed: int
    report: Report


@dataclass(frozen=True)
class Ingested:
    networks: list[LoadedNetwork]
    seeds: LoadedSeeds | None
    dry_run: bool


def ingest(
    networks: Networks = (),
    seeds: TableSource | Query | None = None,
    *,
    accounts: Mapping[str, TableSource | Query] | None = None,
    things: Mapping[str, TableSource | Query | Sequence[TableSource | Query]] | None = None,
    duplicates: Collection[str] = (),
    undirected: bool = False,
    replace: bool = False,
    allow_loss: bool | Callable[[str], bool] = False,
    dry_run: bool = False,
    options: ReadOptions = DETECT,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> Ingested:
    """Store networks, their profiles and the pairs known to be one person.

    `networks` maps each name to a path, a frame of edges, a networkx graph or a `Query`. It may also list paths,
    which are named after their stems, and (name, source) pairs. A table of people needs no edges: give it in
    `accounts`, or in `networks`. `things` has one or more tables for a network, with the devices, places, groups or
    items that its accounts used. In the networks that `duplicates` names, seeds may give a person several accounts.
    Everything is checked before anything is written, and `dry_run` stops there.

    Loading again adds what is new, and `replace` also removes what is gone. Removing over a fifth of a network's
    accounts, edges, profiles or uses, or of the seeds, needs `allow_loss`: True, or a function that is told what
    would go and returns whether to go on.
    """
    workspace = workspace or Workspace()
    named, by_stem = _name_networks(networks)
    profiles = dict(accounts or {})
    used = {name: tables for name, source in (things or {}).items() if (tables := each_table(source))}
    _check_sources([*named.values(), *profiles.values(), *chain(*used.values()), *([] if seeds is None else [seeds])])

    def resolved(source: Any) -> Any:
        return _run(source, workspace, progress) if isinstance(source, Query) else source

    request = Request(
        {name: resolved(source) for name, source in named.items()},
        by_stem,
        {name: resolved(source) for name, source in profiles.items()},
        resolved(seeds),
        undirected,
        replace,
        options,
        things={name: list(map(resolved, tables)) for name, tables in used.items()},
        duplicates=[duplicates] if isinstance(duplicates, str) else duplicates,
    )
    result = _load(request, allow_loss, dry_run, workspace, progress)
    if not dry_run:
        note_load(workspace, as_load(named, seeds, profiles, used, undirected, options), replace)
    for report in (report for network in result.networks for report in network.reports):
        for warning in report.warnings:
            progress.warn(f"{report.origin}: {warning}.")
    return result


def _load(
    request: Request, allow_loss: bool | Callable[[str], bool], dry_run: bool, workspace: Workspace, progress: Progress
) -> Ingested:
    # A first load checks its files before a server is fetched and started for them.
    plan = None if workspace.is_used() else make_plan(None, request)
    if plan and dry_run:
        return _outcome(plan, _first_changes(plan), dry_run)
    if plan and suits_importer(workspace, _to_write(plan).values()):
        return _import(workspace, plan, progress)
    with workspace.store(progress, write=not dry_run) as store:
        request = request.spelled_as(list_networks(store))
        request = dataclasses.replace(request, erased=read_blocklists(store, request.names))
        if list_networks(store) and not _displaces_demo(store, request):
            plan = make_plan(store, request)
            _check_losses(plan, allow_loss, dry_run, progress)
            return _outcome(plan, _foresee(store, plan) if dry_run else _write(store, plan, progress), dry_run)
        check_names(store, request.names)
        plan = plan or make_plan(None, request)
        if dry_run:
            return _outcome(plan, _first_changes(plan), dry_run)
        for network in _to_write(plan).values():
            check_load(store, network, request.replace)
        remove_demo(store, progress)
        if not (suits_importer(workspace, _to_write(plan).values()) and is_blank(store)):
            return _outcome(plan, _write(store, plan, progress), dry_run)
    return _import(workspace, plan, progress)


def _check_losses(plan: Plan, allow_loss: bool | Callable[[str], bool], dry_run: bool, progress: Progress) -> None:
    """A file that was cut short looks just like one from which much was removed."""
    if not plan.large_losses or allow_loss is True:
        return
    action = f"remove {' and '.join(map(str, plan.large_losses))}"
    if dry_run:
        progress.warn(f"This would {action}, which needs a yes.")
    elif not (allow_loss(action) if callable(allow_loss) else allow_loss):
        raise InputError(f"This would {action}. Check that the input is whole, then pass allow_loss=True.")


def _import(workspace: Workspace, plan: Plan, progress: Progress) -> Ingested:
    with importing(workspace, list(_to_write(plan).values()), progress) as (store, imported):
        return _outcome(plan, _write(store, plan, progress, imported), dry_run=False)


def _name_networks(networks: Networks) -> tuple[dict[str, Any], frozenset[str]]:
    listed = [networks] if isinstance(networks, str | PathLike) else networks
    named, by_stem = {}, set()
    for item in listed.items() if isinstance(listed, Mapping) else listed:
        if isinstance(item, tuple):
            name, source = item
        elif isinstance(item, str | PathLike) and str(item) != "-":
            name, source = stem(item), item
            by_stem.add(name)
        else:
            raise InputError("A network that is not a file needs a name, as in twitter=- or {'twitter': frame}.")
        check_name(name)
        if name in named:
            raise InputError(f"Two networks would be named {show(name)}. Give each its own name with NAME=FILE.")
        named[name] = source
    return named, frozenset(by_stem)


def _check_sources(sources: list[Any]) -> None:
    if not sources:
        raise InputError("Nothing to load. Give edge files, --accounts NAME=FILE, --things NAME=FILE or --seeds FILE.")
    if sum(isinstance(source, str) and source == "-" for source in sources) > 1:
        raise InputError("Standard input can be read only once. Give - for one table, and files for the others.")


def _run(query: Query, workspace: Workspace, progress: Progress) -> TableSource:
    with workspace.used_store(progress) as store:
        rows = run_query(store, query.cypher)
    if any(isinstance(value, dict) for value in rows.head(1).to_numpy().ravel()):
        raise InputError(
            "The query returns whole nodes. Return their ids, as in: RETURN a.id AS source, b.id AS target"
        )
    return rows


def _displaces_demo(store: Store, request: Request) -> bool:
    """Whether the store holds only the demo, and this load brings the user's own networks without building on it."""
    demo = {info.name for info in demo_networks(store)}
    seeds_need_it = request.seeds is not None and len(request.names) < 2 and not request.duplicates
    return bool(demo and request.names) and not seeds_need_it and demo.isdisjoint(request.names)


def _to_write(plan: Plan) -> dict[str, Network]:
    """The planned networks that differ from what is stored."""
    return {
        name: each.network
        for name, each in plan.networks.items()
        if each.network
        and not (
            (info := plan.stored.get(name)) and info.state == "ready" and info.fingerprint == fingerprint(each.network)
        )
    }


def _write(store: Store, plan: Plan, progress: Progress, imported: bool = False) -> dict[str, Changes]:
    networks, seeds = _to_write(plan), plan.seeds
    catch_up(store)
    for name, each in plan.networks.items():
        if name not in networks and each.sources != plan.stored[name].sources:
            save_network(store, dataclasses.replace(plan.stored[name], sources=each.sources))
    with loading(store, {*networks, *(seeds.networks if seeds else ())}):
        if seeds:
            remove_seeds(store, seeds.removed)
        renumbered = {name: each.renumbered for name, each in plan.networks.items() if len(each.renumbered)}
        for name, ids in renumbered.items():  # so that no link or identity passes to the row's next person
            write_network(store, without(networks[name], networks[name].ids.isin(ids)), {}, progress)
        write = finish_import if imported else write_network
        changes = {name: write(store, each, plan.networks[name].sources, progress) for name, each in networks.items()}
        if seeds:
            add_seeds(store, seeds.added)
        removed = renumbered or any(each.accounts_removed for each in changes.values())
        resumed = any(info.state != "ready" for info in plan.stored.values())
        if removed or resumed or (seeds and len(seeds.added) + len(seeds.removed)):
            refresh_people(store, progress=progress)
            record_load(store)
    return changes


def _foresee(store: Store, plan: Plan) -> dict[str, Changes]:
    changes = {name: plan_changes(store, network) for name, network in _to_write(plan).items()}
    if plan.seeds is None:
        return changes
    pairs = plan.seeds.staying
    for name, each in changes.items():  # an account is not kept for a seed that this load removes
        named = {id_ for side in "ab" for id_ in pairs.loc[pairs[f"network_{side}"] == name, f"id_{side}"]}
        kept = [account for account in each.kept if account in named]
        removed = each.accounts_removed + len(each.kept) - len(kept)
        changes[name] = dataclasses.replace(each, kept=kept, accounts_removed=removed)
    return changes


def _first_changes(plan: Plan) -> dict[str, Changes]:
    return {name: all_new(new) for name, new in _to_write(plan).items()}


def _outcome(plan: Plan, changes: dict[str, Changes], dry_run: bool) -> Ingested:
    networks = []
    for name, each in plan.networks.items():
        changed, network, info = changes.get(name, Changes()), each.network, plan.stored.get(name)
        if network:
            size = network.size + len(changed.kept), len(network.source), network.undirected
            used = network.distinct_things(), network.uses
        elif info:
            size = info.accounts, info.edges, info.undirected
            used = info.things, info.uses
        networks.append(LoadedNetwork(name, *size, network is None, changed, each.reports, *used))
    seeds = plan.seeds
    loaded = LoadedSeeds(seeds.given, len(seeds.added), len(seeds.removed), seeds.report) if seeds else None
    return Ingested(networks, loaded, dry_run)
