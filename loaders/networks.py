"""A file, a frame or a networkx graph to a checked `Network`, with a report on each thing read."""

from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pandas as pd

from linkctl.loaders import columns, headers
from linkctl.loaders import titles as usual
from linkctl.loaders.edges import read_edges
from linkctl.loaders.files import open_file, origin_of
from linkctl.loaders.graphs import from_networkx, from_table, read_graph
from linkctl.loaders.merging import overlaid
from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.loaders.profiles import read_profiles
from linkctl.loaders.report import Report, show
from linkctl.loaders.table import Graph, Table, from_frame
from linkctl.loaders.tables import TableSource, open_table
from linkctl.model.errors import InputError
from linkctl.model.network import Network

if TYPE_CHECKING:
    import networkx as nx

NetworkSource: TypeAlias = "TableSource | nx.Graph"
_TOO_MANY_STRANGERS = 20  # this many profiles, none for a known account, are another network's or under other ids


def read_network(
    name: str,
    source: NetworkSource,
    accounts: TableSource | None = None,
    *,
    undirected: bool = False,
    options: ReadOptions = DETECT,
) -> tuple[Network, list[Report]]:
    """Read a network's edges, and its profiles if `accounts` is given. Raises `InputError` if either is unusable."""
    graph = _open_graph(name, source, options)
    edges, declared = read_edges(graph, options)
    edges, profiles = _own_accounts(graph, edges, options.id_column if accounts is None else None)
    reports = [graph.edges.report]
    if graph.accounts and graph.accounts.report is not graph.edges.report:
        reports.append(graph.accounts.report)
    if accounts is not None:
        named = pd.Index(pd.concat([edges["source"], edges["target"], profiles.index.to_series()]).unique())
        given, report = read_accounts(name, accounts, named, options.beside_edges())
        profiles = overlaid(profiles, given)
        reports.append(report)
    network = Network.from_frames(name, edges, profiles, undirected or declared)
    if not network.size:
        causes = "".join(f" Left out {each}." for each in reports[0].left_out)
        raise InputError(f"{reports[0].origin}: has no edges and no accounts.{causes} Check that it is the right file.")
    _report_dropped_edges(graph.edges, edges, network)
    return network, reports


def read_accounts(
    name: str, source: TableSource, known: pd.Index, options: ReadOptions = DETECT
) -> tuple[pd.DataFrame, Report]:
    """Profiles indexed by id. `known` are the ids that the network already has."""
    if isinstance(source, pd.DataFrame) and not isinstance(source.index, pd.RangeIndex) and source.index.name is None:
        source = source.reset_index(allow_duplicates=True) if source.index.isin(known).any() else source
    table = open_table(source, options, f"the accounts of {name}", usual.ACCOUNTS_PART, known.__contains__)
    table = headers.profile_header(table, options, known)
    if table.cells.empty:
        raise InputError(f"{table.report.origin}: has no profiles. Check that it is the right file.")
    key = columns.id_column(table, options, known)
    last = table.cells[key].iloc[-1]
    if last.casefold() in ("total", "totals", "sum", "grand total") and last not in known:
        table = table.without(table.cells.index == table.cells.index[-1], "of totals")
    profiles = read_profiles(table, key)
    new = int((known.get_indexer(profiles.index) < 0).sum())
    if len(known) and new == len(profiles) >= _TOO_MANY_STRANGERS and not options.id_column:
        raise InputError(
            f"{table.report.origin}: none of its ids, such as {show(profiles.index[0])}, is an account "
            f"of {name}, such as {show(known[0])}. If they are the right ids, name their column with --id-column."
        )
    table.report.notes.append(f"{len(profiles):,} profiles, {new:,} of them for accounts without edges")
    return profiles, table.report


def _open_graph(name: str, source: NetworkSource, options: ReadOptions) -> Graph:
    if isinstance(source, pd.DataFrame):
        return from_table(from_frame(source, Report(f"the edges of {name}")), options)
    if isinstance(source, str | PathLike):
        return read_graph(open_file(source, options, Report(origin_of(source)), usual.EDGES_PART))
    if not hasattr(source, "is_directed"):
        raise InputError(f"{name}: give a path, a pandas frame or a networkx graph, not a {type(source).__name__}.")
    return from_networkx(source, Report(f"the graph {name}"))


def _own_accounts(graph: Graph, edges: pd.DataFrame, id_column: str | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The accounts that a graph file lists beside its edges. If an attribute holds their ids, the edges take those."""
    table = graph.accounts
    if table is None or table.cells.empty:
        return edges, pd.DataFrame(index=pd.Index([], dtype="str"))
    key = 0
    if not graph.fixed_columns:
        known = pd.Index(pd.concat([edges["source"], edges["target"]]).unique())
        table = headers.profile_header(table, DETECT, known)
        key = columns.id_column(table, DETECT, known)
    chosen = columns.named_column(table, "--id-column", id_column) if id_column else _naming_column(table, graph)
    if chosen is None or chosen == key:
        return edges, read_profiles(table, key, drawn=True)
    new_ids = table.cells[chosen].set_axis(table.cells[key])
    for place in table.cells.index[(new_ids == "") | new_ids.duplicated() | new_ids.index.duplicated()][:1]:
        raise InputError(f"{table.where(place)}: its {table.label(chosen)} is blank or repeated, so cannot be an id.")
    renamed = edges.assign(source=edges["source"].map(new_ids), target=edges["target"].map(new_ids))
    for place in renamed.index[renamed["source"].isna() | renamed["target"].isna()][:1]:
        raise InputError(f"{graph.edges.where(place)}: names a node that the file does not list. Add or correct it.")
    table.report.notes.append(f"accounts are named by their {table.label(chosen)}")
    cells = table.cells.copy()
    cells[key] = ""
    return renamed, read_profiles(replace(table, cells=cells), chosen, drawn=True)


def _naming_column(table: Table, graph: Graph) -> int | None:
    found = (n for title in graph.naming for n in usual.matching(table.titles or [], title))
    return next((n for n in found if table.cells[n].is_unique and (table.cells[n] != "").all()), None)


def _report_dropped_edges(table: Table, edges: pd.DataFrame, network: Network) -> None:
    if len(edges) == len(network.source):
        return
    source, target = pd.factorize(pd.concat([edges["source"], edges["target"]]))[0].reshape(2, -1)
    loops = source == target
    table.report.leave_out("from an account to itself", table.unit, edges.index[loops])
    if network.undirected:
        source, target = np.minimum(source, target), np.maximum(source, target)
    pairs = pd.DataFrame(
        {"pair": source * network.size + target, "type": edges["type"].array if "type" in edges else 0}
    )
    table.report.leave_out("repeating an edge", table.unit, edges.index[pairs.duplicated().to_numpy() & ~loops])
