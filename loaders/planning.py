"""Everything that a load will write, read and checked before the first write."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from os import PathLike
from pathlib import Path

import pandas as pd

from linkctl.loaders import limits, merging
from linkctl.loaders.networks import NetworkSource, read_accounts, read_network
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import Report, show
from linkctl.loaders.seeds import as_links, read_seeds, refuse_conflicts
from linkctl.loaders.tables import TableSource
from linkctl.model.errors import InputError
from linkctl.model.network import Network
from linkctl.store import accounts as stored_accounts
from linkctl.store import networks as stored_networks
from linkctl.store.database import Store
from linkctl.store.erased import Blocklist
from linkctl.store.known import PAIR, read_known
from linkctl.store.loading import check_load
from linkctl.store.registry import NetworkInfo, check_names, list_networks, unfinished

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


@dataclass(frozen=True)
class NetworkPlan:
    network: Network | None  # what the store should hold; None if its files are unchanged and were not read
    sources: dict[str, str]
    reports: list[Report] = field(default_factory=list)


@dataclass(frozen=True)
class SeedPlan:
    networks: list[str]
    given: int
    added: pd.DataFrame
    removed: pd.DataFrame
    staying: pd.DataFrame  # every seed and decision that there will be
    report: Report


@dataclass(frozen=True)
class Plan:
    stored: dict[str, NetworkInfo]
    networks: dict[str, NetworkPlan]
    seeds: SeedPlan | None


def make_plan(store: Store | None, request: Request) -> Plan:
    """With no store, plan for an empty database."""
    stored = list_networks(store) if store else {}
    names = list(dict.fromkeys([*request.networks, *request.accounts]))
    if store:
        check_names(store, names)
    networks = {}
    for name in names:
        plan = _plan_network if name in request.networks else _plan_profiles
        networks[name] = plan(store, stored.get(name), name, request)
        if store and (network := networks[name].network):
            check_load(store, network, request.replace)
    seeds = None if request.seeds is None else _plan_seeds(store, stored, networks, request)
    return Plan(stored, networks, seeds)


def _plan_network(store: Store | None, info: NetworkInfo | None, name: str, request: Request) -> NetworkPlan:
    source, accounts = request.networks[name], request.accounts.get(name)
    path = str(Path(source).resolve()) if isinstance(source, str | PathLike) and _is_file(source) else None
    sources = dict(info.sources) if info else {}
    if info and info.fingerprint and name in request.named_by_stem and path not in sources:
        raise InputError(
            f"{source}: a network named {name} was already loaded from {', '.join(sources) or 'elsewhere'}. "
            f"Write {name}={source} to load this file into it, or OTHER={source} to keep the two apart."
        )
    digest = _digest([source] if accounts is None else [source, accounts], request)
    if info and info.state == "ready" and digest and path in sources:
        stamp = f"{digest}:{info.fingerprint}"
        if sources[path] == stamp + _WHOLE or (sources[path] == stamp and not request.replace):
            return NetworkPlan(None, sources)

    read, reports = read_network(name, source, accounts, undirected=request.undirected, options=request.options)
    network = read = _without_erased(read, request, reports[0])
    if store and info and info.fingerprint and (not request.replace or (accounts is None and info.columns)):
        old = stored_networks.read_network(store, name)
        network = merging.replaced(old, read) if request.replace else merging.merged(old, read)
        if network.undirected and not read.undirected:
            reports[0].notes.append(f"its edges are undirected, as {name} is stored; --replace can change that")
    if request.replace:
        sources = {}
    if path:
        fingerprint = stored_networks.fingerprint(network)
        whole = network is read or fingerprint == stored_networks.fingerprint(read)
        sources[path] = f"{digest}:{fingerprint}{_WHOLE * whole}"
    return NetworkPlan(network, sources, reports)


def _plan_profiles(store: Store | None, info: NetworkInfo | None, name: str, request: Request) -> NetworkPlan:
    if not (store and info and info.fingerprint):
        raise InputError(f"--accounts names the network {show(name)}, which is neither loaded nor in this command.")
    old = stored_networks.read_network(store, name)
    options = request.options.beside_edges() if request.networks else request.options
    profiles, report = read_accounts(name, request.accounts[name], old.ids, options)
    network = _without_erased(merging.with_profiles(old, profiles, request.replace), request, report)
    return NetworkPlan(network, info.sources, [report])


def _without_erased(network: Network, request: Request, report: Report) -> Network:
    if network.name not in request.erased:
        return network
    gone = request.erased[network.name].holds(network.ids.tolist())
    if not gone.any():
        return network
    report.notes.append(f"left out {gone.sum():,} erased account{'s' * int(gone.sum() > 1)}, with edges and profile")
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
    order = list(request.networks) if len(request.networks) > 1 else list(ids)
    people, report = read_seeds(request.seeds, ids, options, order=order)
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
    given = given[~rejected]

    covered = known["network_a"].isin(people.columns) & known["network_b"].isin(people.columns)
    gone = covered & (known["origin"] == "seed") & ~_among(known, given) & request.replace
    added, staying = given[~_among(given, known)], known[~gone]
    same = staying.loc[staying["origin"] != "rejected", PAIR]
    refuse_conflicts(pd.concat([same.set_axis([0] * len(same)), added]), report.origin)
    return SeedPlan(list(people), len(given), added, known[gone], pd.concat([staying, added]), report)


def _among(pairs: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    found = pd.MultiIndex.from_frame(pairs[PAIR]).isin(pd.MultiIndex.from_frame(others[PAIR]))
    return pd.Series(found, pairs.index, bool)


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
