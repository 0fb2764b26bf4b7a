"""A file, a frame or a networkx graph to a checked `Network`, with a report on each thing read."""

from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from linkctl.loaders import columns, headers
from linkctl.loaders import titles as usual
from linkctl.loaders.accounts import NO_IDS, check_same_accounts, open_accounts, read_accounts, read_people
from linkctl.loaders.edges import read_edges
from linkctl.loaders.files import open_file, origin_of
from linkctl.loaders.graphs import from_networkx, from_table, read_graph
from linkctl.loaders.ids import refuse_respelled
from linkctl.loaders.merging import merged_uses, overlaid, without_edges
from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.loaders.profiles import read_profiles
from linkctl.loaders.report import Report, show
from linkctl.loaders.table import Graph, Table, from_frame
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.things import ThingsSource, each_table, open_things, read_things
from linkctl.loaders.two_kinds import as_things, refuse_two_kinds
from linkctl.model.errors import InputError
from linkctl.model.network import Network

if TYPE_CHECKING:
    import networkx as nx

type NetworkSource = TableSource | nx.Graph


def read_network(
    name: str,
    source: NetworkSource | None,
    accounts: TableSource | None = None,
    *,
    things: ThingsSource | None = None,
    undirected: bool = False,
    options: ReadOptions = DETECT,
) -> tuple[Network, list[Report]]:
    """Read a network's edges, its profiles, its things, or several. Raises `InputError` if one is unusable."""
    opened = None if source is None else open_network(name, source, options)
    used = as_things(opened, options) if isinstance(opened, Graph) else None
    network, reports = _read_edges_and_profiles(name, None if used else opened, accounts, undirected, options)
    options = options if source is None and accounts is None else options.beside_edges()
    for each in [*filter(None, [used]), *each_table(things)]:
        network, report = add_things(network, each, options)
        reports.append(report)
    return network, reports


def add_things(network: Network, source: TableSource | Table, options: ReadOptions) -> tuple[Network, Report]:
    """Beside edges or profiles, the uses must be those of the same accounts."""
    table = source if isinstance(source, Table) else open_things(network.name, source, network.ids, options)
    uses = read_things(table, network.ids, options)
    given = pd.Index(uses["id"].unique())
    if len(network.source) or len(network.profiles.columns):
        insisted = network.things is not None or bool(options.source or options.id_column)
        check_same_accounts(network.name, given, network.ids, table.report, insisted)
    else:
        refuse_respelled(table.report.origin, given, network.ids)
    return network.with_uses(merged_uses(network.uses_by_id(), uses)), table.report


def _read_edges_and_profiles(
    name: str, opened: Graph | Table | None, accounts: TableSource | None, undirected: bool, options: ReadOptions
) -> tuple[Network, list[Report]]:
    if isinstance(opened, Graph):
        return from_graph(name, opened, accounts, undirected, options)
    if opened is not None:
        refuse_two_tables(name, opened, accounts)
    elif accounts is not None:
        opened = open_accounts(name, accounts, NO_IDS, options)
    else:
        return without_edges(name, pd.DataFrame()), []
    return without_edges(name, read_people(opened, NO_IDS, options)[0]), [opened.report]


def open_network(name: str, source: NetworkSource, options: ReadOptions) -> Graph | Table:
    """A graph, or a `Table` if the source is plainly one of people."""
    if isinstance(source, pd.DataFrame):
        opened = from_table(from_frame(source, Report(f"the edges of {name}")), options)
        if isinstance(opened, Table):
            opened = open_accounts(name, source, NO_IDS, options)
    elif isinstance(source, str | PathLike):
        opened = read_graph(open_file(source, options, Report(origin_of(source)), usual.EDGES_PART))
    elif hasattr(source, "is_directed"):
        opened = from_networkx(source, Report(f"the graph {name}"))
    else:
        raise InputError(f"{name}: give a path, a pandas frame or a networkx graph, not a {type(source).__name__}.")
    if isinstance(opened, Table):
        opened.report.notes.append("took it as a table of people")
    return opened


def refuse_two_tables(name: str, table: Table, accounts: TableSource | None) -> None:
    if accounts is not None:
        raise InputError(
            f"{table.report.origin}: is a table of people, and --accounts gives {name} another. Load one at a time. "
            "If this one lists edges, name their ends with --source and --target."
        )


def from_graph(
    name: str, graph: Graph, accounts: TableSource | None, undirected: bool, options: ReadOptions
) -> tuple[Network, list[Report]]:
    refuse_two_kinds(name, graph, options)
    edges, declared = read_edges(graph, options)
    edges, profiles = _own_accounts(graph, edges, options.id_column if accounts is None else None)
    reports = [graph.edges.report]
    if graph.accounts and graph.accounts.report is not graph.edges.report:
        reports.append(graph.accounts.report)
        check_same_accounts(name, profiles.index, _ends(edges), reports[-1], insisted=bool(options.id_column))
    if accounts is not None:
        named, beside = _ends(edges).union(profiles.index, sort=False), options.beside_edges()
        table = open_accounts(name, accounts, named, beside)
        given = read_accounts(name, table, named, beside) if len(named) else read_people(table, named, beside)[0]
        profiles = overlaid(profiles, given)
        reports.append(table.report)
    network = Network.from_frames(name, edges, profiles, undirected or declared)
    if not network.size:
        causes = "".join(f" Left out {each}." for each in reports[0].left_out)
        raise InputError(f"{reports[0].origin}: has no edges and no accounts.{causes} Check that it is the right file.")
    _report_dropped_edges(graph.edges, edges, network)
    return network, reports


def _ends(edges: pd.DataFrame) -> pd.Index:
    return pd.Index(pd.concat([edges["source"], edges["target"]]).unique())


def _own_accounts(graph: Graph, edges: pd.DataFrame, id_column: str | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The accounts that a graph file lists beside its edges. If an attribute holds their ids, the edges take those."""
    table = graph.accounts
    if table is None or table.cells.empty:
        return edges, pd.DataFrame(index=pd.Index([], dtype="str"))
    key = 0
    if not graph.fixed_columns:
        known = _ends(edges)
        table = headers.profile_header(table, DETECT, known)
        key = columns.id_column(table, DETECT, known)
    elif len(unlisted := _ends(edges).difference(pd.Index(table.cells[key]), sort=False)):
        table.report.notes.append(f"{len(unlisted):,} accounts stand only in its edges, such as {show(unlisted[0])}")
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
    found = (n for title in graph.naming for n in usual.matching(table.titles or [], title) if n)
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
