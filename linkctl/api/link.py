"""The whole job in one call, with a database or without one."""

from collections.abc import Mapping
from pathlib import Path

from linkctl.api.ingest import Ingested, Networks, Query, ingest
from linkctl.api.tasks import build_task
from linkctl.api.uiutdc import LinkResult, describe, match, uiutdc
from linkctl.api.workspace import Workspace
from linkctl.loaders.networks import NetworkSource
from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.loaders.planning import Request, make_plan
from linkctl.loaders.tables import TableSource
from linkctl.loaders.writing import write_table, writer_for
from linkctl.model.errors import InputError
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.communities import local_louvain
from linkctl.store.known import as_seeds
from linkctl.store.registry import check_name

AS_MANY_AS_HELP = UiutdcOptions(rounds=None)


def link(
    networks: Networks = (),
    seeds: TableSource | Query | None = None,
    *,
    accounts: Mapping[str, TableSource | Query] | None = None,
    undirected: bool = False,
    replace: bool = False,
    read_options: ReadOptions = DETECT,
    options: UiutdcOptions = AS_MANY_AS_HELP,
    pair: tuple[str, str] | None = None,
    out: str | Path | None = None,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> LinkResult:
    """Load what is given, as `ingest` does, link two networks with UIUTDC, and write the links to `out`.

    By default it runs as many rounds as help. Options of your own keep that with `rounds=None`.
    """
    workspace = workspace or Workspace()
    if out is not None:
        writer_for(out)
    if networks or accounts or seeds is not None:
        loaded = ingest(
            networks,
            seeds,
            accounts=accounts,
            undirected=undirected,
            replace=replace,
            options=read_options,
            workspace=workspace,
            progress=progress,
        )
        pair = pair or pair_loaded(loaded)
    result = uiutdc(options, pair, workspace=workspace, progress=progress)
    if out is not None:
        write_table(result.links, out)
    return result


def pair_loaded(loaded: Ingested) -> tuple[str, str] | None:
    """If a load named exactly two networks, they are the ones to link."""
    names = [network.name for network in loaded.networks]
    return (names[0], names[1]) if len(names) == 2 else None


def link_frames(
    networks: Mapping[str, NetworkSource],
    seeds: TableSource | None = None,
    *,
    accounts: Mapping[str, TableSource] | None = None,
    undirected: bool = False,
    read_options: ReadOptions = DETECT,
    options: UiutdcOptions = AS_MANY_AS_HELP,
    progress: Progress = SILENT,
) -> LinkResult:
    """Link two networks in memory, with no database. Each is a frame of edges, a networkx graph or a path.

    `seeds` has a column of ids for each network, and `accounts` holds the profiles by network name.
    """
    if len({*networks, *(accounts or {})}) != 2:
        raise InputError("Give exactly two networks, as in {'twitter': edges, 'foursquare': other_edges}.")
    for name in networks:
        check_name(name)
    request = Request(dict(networks), frozenset(), dict(accounts or {}), seeds, undirected, False, read_options)
    plan = make_plan(None, request)
    reports = [report for each in plan.networks.values() for report in each.reports]
    for report in reports + ([plan.seeds.report] if plan.seeds else []):
        for left_out in report.left_out:
            progress.warn(f"{report.origin}: left out {left_out}")
    a, b = (network for name in sorted(plan.networks) if (network := plan.networks[name].network))
    known = as_seeds(plan.seeds.added if plan.seeds else None)
    task = build_task(a, b, known)
    return describe(task, match(task, options, local_louvain, progress), known)
