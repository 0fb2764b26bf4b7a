"""Everything that a load will write, read and checked before the first write."""

import dataclasses
import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from linkctl.loaders import limits, merging
from linkctl.loaders.accounts import NO_IDS, check_same_accounts, open_accounts, read_accounts, read_people
from linkctl.loaders.ids import are_strangers, refuse_respelled
from linkctl.loaders.losses import Loss, network_losses, renumbered_ids
from linkctl.loaders.networks import NetworkSource, add_things, from_graph, open_network, refuse_two_tables
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import Report, show
from linkctl.loaders.seeds import as_links, read_seeds, refuse_conflicts
from linkctl.loaders.table import Graph, Table
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.things import ThingsSource, check_kinds, each_table
from linkctl.loaders.two_kinds import as_things
from linkctl.model.errors import InputError
from linkctl.model.network import Network
from linkctl.model.progress import Progress
from linkctl.store import accounts as stored_accounts
from linkctl.store import networks as stored_networks
from linkctl.store.database import Store
from linkctl.store.erased import Blocklist
from linkctl.store.known import PAIR, known_ids, read_known, stored_seeds
from linkctl.store.loading import check_load
from linkctl.store.registry import (
    NetworkInfo,
    check_name,
    check_names,
    list_networks,
    no_such_network,
    stored_name,
    unfinished,
)
from linkctl.store.runs import networks_with_duplicates

_WHOLE = ":whole"  # ends the stamp of a file that is all there is of its network


@dataclass(frozen=True)
class Request:
    networks: Mapping[str, NetworkSource]
    named_by_stem: frozenset[str]
    accounts: Mapping[str, TableSource]
    seeds: TableSource | None
    undirected: bool
    replace: bool
    options: ReadOptions
    erased: Mapping[str, Blocklist] = field(default_factory=dict)
    things: Mapping[str, ThingsSource] = field(default_factory=dict)
    duplicates: Collection[str] = ()  # the networks in which a person may have several accounts

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.networks, *self.accounts, *self.things]))

    def spelled_as(self, stored: Collection[str]) -> Request:
        """With each name as the store or this request's edges spell it. Names that then clash are refused later."""
        known = [*stored, *(name for name in self.networks if stored_name(name, stored) not in stored)]
        known += [name for name in self.accounts if stored_name(name, known) not in known]
        known += [name for name in self.things if stored_name(name, known) not in known]

        def respelled(by_name: Mapping[str, Any]) -> Mapping[str, Any]:
            found = {stored_name(name, known): value for name, value in by_name.items()}
            return found if len(found) == len(by_name) else by_name

        return dataclasses.replace(
            self,
            networks=respelled(self.networks),
            named_by_stem=frozenset(stored_name(name, known) for name in self.named_by_stem),
            accounts=respelled(self.accounts),
            erased=respelled(self.erased),
            things=respelled(self.things),
            duplicates=frozenset(stored_name(name, known) for name in self.duplicates),
        )


@dataclass(frozen=True)
class NetworkPlan:
    network: Network | None  # what the store should hold; None if its files are unchanged and were not read
    sources: dict[str, str]
    reports: list[Report] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    renumbered: pd.Index = field(default_factory=NO_IDS.copy)  # row numbers that now stand for other people
    is_whole: bool = False  # its edges and profiles are all from this load's files


@dataclass(frozen=True)
class SeedPlan:
    networks: list[str]
    given: int
    added: pd.DataFrame
    removed: pd.DataFrame
    staying: pd.DataFrame  # every seed and decision that there will be
    report: Report
    loss: Loss


@dataclass(frozen=True)
class Plan:
    stored: dict[str, NetworkInfo]
    networks: dict[str, NetworkPlan]
    seeds: SeedPlan | None

    @property
    def reports(self) -> list[Report]:
        reports = [report for each in self.networks.values() for report in each.reports]
        return [*reports, self.seeds.report] if self.seeds else reports

    @property
    def large_losses(self) -> list[Loss]:
        losses = [loss for each in self.networks.values() for loss in each.losses]
        return [loss for loss in [*losses, *([self.seeds.loss] if self.seeds else [])] if loss.is_large]

    def tell(self, progress: Progress) -> None:
        """Say how each source was read, for a caller that returns no reports."""
        for report in self.reports:
            if report.notes:
                progress.say(f"{report.origin}: {'; '.join(report.notes)}")
            for problem in [*report.warnings, *(f"left out {each}" for each in report.left_out)]:
                progress.warn(f"{report.origin}: {problem}")


def make_plan(store: Store | None, request: Request) -> Plan:
    """With no store, plan for an empty database."""
    stored = list_networks(store) if store else {}
    request = request.spelled_as(stored)
    names = request.names
    if store:
        check_names(store, names)
    else:
        for name in names:
            check_name(name)
    for name in sorted({*request.duplicates} - {*stored, *names}):
        raise InputError(f"--duplicates: {no_such_network(name, [*dict.fromkeys([*stored, *names])])}")
    networks = {}
    for name in names:
        networks[name] = _plan_network(store, stored.get(name), name, request)
        if store and (network := networks[name].network):
            check_load(store, network, request.replace)
    _refuse_misspelled(store, stored, networks)
    _check_kinds(stored, networks)
    seeds = None if request.seeds is None else _plan_seeds(store, stored, networks, request)
    return Plan(stored, networks, seeds)


def _plan_network(store: Store | None, info: NetworkInfo | None, name: str, request: Request) -> NetworkPlan:
    source, accounts = request.networks.get(name), request.accounts.get(name)
    things: list[TableSource | Table] = [*each_table(request.things.get(name))]
    given: list[Any] = [each for each in (source, accounts, *things) if each is not None]
    path, sources = _path_of(given[0]), dict(info.sources) if info else {}
    if info and info.fingerprint and name in request.named_by_stem and path not in sources:
        raise InputError(
            f"{source}: a network named {name} was already loaded from {', '.join(sources) or 'elsewhere'}. "
            f"Write {name}={source} to load this file into it, or OTHER={source} to keep the two apart."
        )
    digest = _digest(given, request) if source is not None or accounts is None else ""
    digest += "+things" * bool(digest) * len(things)  # the same file says something else as edges or profiles
    if info and info.state == "ready" and digest and path in sources:
        stamp = f"{digest}:{info.fingerprint}"
        if sources[path] == stamp + _WHOLE or (sources[path] == stamp and not request.replace):
            return NetworkPlan(None, sources)

    opened = None if source is None else open_network(name, source, request.options)
    was_edges = info and info.edges and path in sources  # a file goes on meaning what it was first loaded as
    if isinstance(opened, Graph) and not was_edges and (used := as_things(opened, request.options)):
        opened, things, sources = None, [used, *things], sources | _listed(path)
    old = _stored_network(store, info)
    if isinstance(opened, Graph):
        plan = _plan_graph(old, name, opened, request, sources)
    elif opened is not None:
        refuse_two_tables(name, opened, accounts)
        plan, digest = _plan_table(store, old, name, opened, request, request.options, sources | _listed(path)), ""
    elif accounts is not None:
        plan = _plan_profiles(store, old, name, request, sources)
    else:
        network = (merging.without_things(old) if request.replace else old) if old else None
        plan = NetworkPlan(network or merging.without_edges(name, pd.DataFrame()), sources)
    network, reports = _with_things(plan, old, things, request)
    network = _without_erased(network, request, reports[0])
    sources = plan.sources
    if path and digest:
        whole = not old or request.replace or (plan.is_whole and not things)
        sources = sources | {path: f"{digest}:{stored_networks.fingerprint(network)}{_WHOLE * whole}"}
    elif isinstance(opened, Graph):
        sources = sources | _listed(path)
    return NetworkPlan(
        network, sources, reports, _losses(store, old, network, request, plan.renumbered), plan.renumbered
    )


def _plan_graph(old: Network | None, name: str, graph: Graph, request: Request, sources: dict[str, str]) -> NetworkPlan:
    read, reports = from_graph(name, graph, request.accounts.get(name), request.undirected, request.options)
    network = read = _without_erased(read, request, reports[0])
    if old:
        _check_belongs(old, read, request, reports[0])
        _check_beside_things(old, read.ids, request, reports[0])
        network = merging.replaced(merging.without_things(old), read) if request.replace else merging.merged(old, read)
        if network.undirected and not read.undirected:
            reports[0].notes.append(f"its edges are undirected, as {name} is stored; --replace can change that")
    whole = network is read or stored_networks.fingerprint(network) == stored_networks.fingerprint(read)
    return NetworkPlan(network, {} if request.replace else sources, reports, is_whole=whole)


def _with_things(
    plan: NetworkPlan, old: Network | None, things: list[TableSource | Table], request: Request
) -> tuple[Network, list[Report]]:
    """The stored uses stay unless new ones replace them, but never pass to whoever has a row's number now."""
    network, reports = plan.network, list(plan.reports)
    assert network is not None
    staying = old.uses_by_id() if old and not (things and request.replace) else None
    if staying is not None and network.things is None:
        network = network.with_uses(staying[~staying["id"].isin(plan.renumbered)])
    options = request.options.beside_edges() if request.networks or request.accounts else request.options
    for source in things:
        network, report = add_things(network, source, options)
        reports.append(report)
    return network, reports


def _check_belongs(old: Network, new: Network, request: Request, report: Report) -> None:
    """Edges that come after a table of people must use its ids."""
    if len(new.profiles.columns) and request.replace:
        return
    if len(old.profiles.columns) and not len(old.source) and not len(new.profiles.columns):
        if are_strangers(new.ids, old.ids):
            raise InputError(
                f"{report.origin}: next to none of its ids, such as {show(new.ids[0])}, is an account of {old.name}, "
                f"such as {show(old.ids[0])}. Give the table again in this command, with --accounts and --replace."
            )
    elif not request.replace:
        refuse_respelled(report.origin, new.ids, old.ids)
        if not len(old.source):
            merging.refuse_new_ids(old, new.profiles.set_axis(new.ids), report.origin)


def _check_beside_things(old: Network, ids: pd.Index, request: Request, report: Report) -> None:
    """Edges or profiles that come after the things must be those of the same accounts."""
    has_more = len(old.source) or len(old.profiles.columns)
    if old.uses and not has_more and not (request.replace and old.name in request.things):
        check_same_accounts(old.name, ids, old.ids, report, insisted=bool(request.options.id_column))


def _plan_profiles(
    store: Store | None, old: Network | None, name: str, request: Request, sources: dict[str, str]
) -> NetworkPlan:
    source = request.accounts[name]
    options = request.options.beside_edges() if request.networks else request.options
    table = open_accounts(name, source, old.ids if old and len(old.source) else NO_IDS, options)
    sources = sources | ({} if old and len(old.source) else _listed(_path_of(source)))
    return _plan_table(store, old, name, table, request, options, sources)


def _plan_table(
    store: Store | None,
    old: Network | None,
    name: str,
    table: Table,
    request: Request,
    options: ReadOptions,
    sources: dict[str, str],
) -> NetworkPlan:
    """Profiles for a stored network, or a network by themselves."""
    renumbered = NO_IDS
    if old and len(old.source):
        profiles = read_accounts(name, table, old.ids, options, adding=bool(len(old.profiles.columns)))
    else:
        profiles, numbering = read_people(table, old.ids if old else NO_IDS, options)
        if store and old and numbering:
            renumbered = renumbered_ids(old, profiles, only_moved=numbering == "running")
            _check_renumbering(store, name, renumbered, request, table.report)
        if old:
            _check_beside_things(old, profiles.index, request, table.report)
        if old and not request.replace:
            merging.refuse_new_ids(old, profiles, table.report.origin)
    network = merging.with_profiles(old, profiles, request.replace) if old else merging.without_edges(name, profiles)
    return NetworkPlan(network, sources, [table.report], renumbered=renumbered)


def _check_renumbering(store: Store, name: str, renumbered: pd.Index, request: Request, report: Report) -> None:
    """Seeds, decisions and erasures name an account by its id, so they would pass to whoever has that row now."""
    if renumbered.empty:
        return
    problem = (
        f"{report.origin}: its ids are row numbers, and {len(renumbered):,} of the rows, such as row "
        f"{min(renumbered, key=lambda text: (len(text), text))}, now hold another person than when {name} was loaded."
    )
    remedy = "Keep the rows in their old order, with new ones at the end"
    if name in request.erased:
        raise InputError(f"{problem} Someone who was erased could come back. {remedy}, or give it an id column.")
    if len(known_ids(store, name).intersection(renumbered)):
        raise InputError(
            f"{problem} Seeds or decisions would pass to the wrong people. {remedy}, or give them up with "
            f"`linkctl drop {name}`."
        )
    if not request.replace:
        raise InputError(f"{problem} {remedy}, or pass --replace to load them as new accounts.")


def _refuse_misspelled(store: Store | None, stored: dict[str, NetworkInfo], planned: dict[str, NetworkPlan]) -> None:
    """A slip in `--accounts NAME=` or `--things NAME=` would make a new network, and leave the intended one bare."""
    read = {name: plan.network for name, plan in planned.items() if plan.network}
    bare = [name for name, info in stored.items() if info.fingerprint and not info.columns and name not in read]
    bare += [name for name, network in read.items() if len(network.source) and not len(network.profiles.columns)]
    thingless = [name for name, info in stored.items() if info.fingerprint and not info.uses and name not in read]
    thingless += [name for name, network in read.items() if not network.uses]
    for name, table in read.items():
        option, lacking = (
            ("--accounts", bare) if len(table.profiles.columns) or not table.uses else ("--things", thingless)
        )
        for meant in (
            get_close_matches(name, lacking, cutoff=0.8) if name not in stored and not len(table.source) else ()
        ):
            graph = read.get(meant) or _stored_network(store, stored[meant])
            if graph and re.sub(r"\d", "", name) != re.sub(r"\d", "", meant) and graph.ids.isin(table.ids).mean() > 0.5:
                raise InputError(
                    f"There is no network named {show(name)}, and its table has the accounts of {meant}. Write "
                    f"{option} {meant}=FILE, or choose a name less like it for a network of its own."
                )


def _check_kinds(stored: dict[str, NetworkInfo], planned: dict[str, NetworkPlan]) -> None:
    read = {name: plan.network.kinds() for name, plan in planned.items() if plan.network}
    kinds = {name: info.kinds for name, info in stored.items()} | read
    for name in read:
        check_kinds(name, {other: each for other, each in kinds.items() if each}, planned[name].reports[-1])


def _stored_network(store: Store | None, info: NetworkInfo | None) -> Network | None:
    return stored_networks.read_network(store, info.name) if store and info and info.fingerprint else None


def _losses(
    store: Store | None, old: Network | None, new: Network, request: Request, renumbered: pd.Index = NO_IDS
) -> list[Loss]:
    if not (store and old and request.replace):
        return []
    return network_losses(old, new, known_ids(store, old.name), renumbered)


def _without_erased(network: Network, request: Request, report: Report) -> Network:
    if network.name not in request.erased:
        return network
    gone = np.array(request.erased[network.name].holds(network.ids.tolist()), bool)
    if not gone.any():
        return network
    report.notes.append(f"left out {gone.sum():,} erased account{'s' * int(gone.sum() > 1)}, with all that is theirs")
    return merging.without(network, gone)


def _plan_seeds(
    store: Store | None, stored: dict[str, NetworkInfo], planned: dict[str, NetworkPlan], request: Request
) -> SeedPlan:
    assert request.seeds is not None
    ids = {}
    for name in dict.fromkeys([*stored, *planned]):
        if name in planned and (network := planned[name].network):
            ids[name] = network.ids
        elif store and stored[name].state != "dropping":
            ids[name] = stored_accounts.read_accounts(store, stored[name], []).ids
    options = request.options.beside_edges() if planned else request.options
    order = next(
        (list(names) for names in (request.networks, request.names if request.things else ()) if len(names) > 1),
        list(ids),
    )
    duplicates = {
        *request.duplicates,
        *(networks_with_duplicates(store) if store else ()),
        *(ids if len(ids) == 1 else ()),
    }
    people, report = read_seeds(request.seeds, ids, options, order=order, duplicates=duplicates)
    if people.empty and request.replace:
        raise InputError(f"{report.origin}: has no usable pairs, so --replace would remove every seed. Check the file.")
    for name in people:
        if name not in planned and (stored[name].pending or not stored[name].fingerprint):
            raise InputError(unfinished(stored[name]))

    given = as_links(people).drop_duplicates()
    known = read_known(store) if store else pd.DataFrame(columns=[*PAIR, "origin"], dtype="str")
    rejected = _among(given, known[known["origin"] == "rejected"])
    names = (f"{show(a)} = {show(b)}" for a, b in given.loc[rejected, ["id_a", "id_b"]].to_numpy())
    report.leave_out("rejected in review", "line", given.index[rejected], names)

    seeds = stored_seeds(store) if store else known[PAIR]  # with those that a decision covers
    covered = seeds["network_a"].isin(people.columns) & seeds["network_b"].isin(people.columns)
    twice = people.columns[people.columns.duplicated()]  # only such a file speaks of the pairs inside a network
    covered &= (seeds["network_a"] != seeds["network_b"]) | seeds["network_a"].isin(twice)
    gone = seeds[covered & ~_among(seeds, given) & request.replace]
    given = given[~rejected]
    added, staying = given[~_among(given, seeds)], known[(known["origin"] != "seed") | ~_among(known, gone)]
    same = staying.loc[staying["origin"] != "rejected", PAIR]
    refuse_conflicts(pd.concat([same.set_axis([0] * len(same)), added]), report.origin, duplicates=duplicates)
    loss = Loss("seeds", len(gone), int(covered.sum()))
    return SeedPlan(list(people.columns.unique()), len(given), added, gone, pd.concat([staying, added]), report, loss)


def _among(pairs: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    found = pd.MultiIndex.from_frame(pairs[PAIR]).isin(pd.MultiIndex.from_frame(others[PAIR]))
    return pd.Series(found, pairs.index, bool)


def _path_of(source: object) -> str | None:
    path = Path(source) if isinstance(source, str | PathLike) and str(source) != "-" else None
    return str(path.resolve()) if path and (path.is_file() or path.is_dir()) else None


def _listed(path: str | None) -> dict[str, str]:
    """A source with no stamp: it is read at every load."""
    return {path: ""} if path else {}


def _is_file(source: object) -> bool:
    return isinstance(source, str | PathLike) and str(source) != "-" and Path(source).is_file()


def _digest(sources: list[NetworkSource], request: Request) -> str:
    """A hash of the files and of all that decides how they are read, or "" if one is not a file on disk."""
    hashed = hashlib.sha256(ascii((version("linkctl"), request.undirected, request.options)).encode())
    for source in sources:
        if not (isinstance(source, str | PathLike) and _is_file(source)):
            return ""
        limits.enforce(str(source), "its size in bytes", Path(source).stat().st_size, limits.FILE_BYTES)
        try:
            with Path(source).open("rb") as stream:
                hashed.update(hashlib.file_digest(stream, "sha256").digest())
        except OSError:
            return ""  # reading it for its edges will say what is wrong
    return hashed.hexdigest()[:24]
