"""Every format of a network's file, to a `Graph`."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from linkctl.loaders import headers
from linkctl.loaders import titles as usual
from linkctl.loaders.apoc import from_apoc_table
from linkctl.loaders.files import File, choose_part, parsing
from linkctl.loaders.lists import read_adjacency_list, read_metis, read_pajek
from linkctl.loaders.markup import read_gexf, read_graphml
from linkctl.loaders.matrices import from_square_table, read_mat, read_matrix_market
from linkctl.loaders.node_link import read_json_graph
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.people import is_people
from linkctl.loaders.report import Report, show
from linkctl.loaders.table import Graph, Table, as_text, from_nodes_and_edges, node_record
from linkctl.loaders.table_formats import Workbook, read_table
from linkctl.model.errors import InputError

if TYPE_CHECKING:
    import networkx as nx


def read_graph(file: File) -> Graph | Table:
    """A `Table` is one of people, with no edges."""
    with parsing(file.report.origin, file.format):
        if file.format in ("csv", "adjlist") and (graph := read_metis(file)):
            return graph
        read = _READERS[file.format](file) if file.format in _READERS else read_table(file, usual.EDGES_PART)
    return read if isinstance(read, Graph) else from_table(read, file.options)


def from_table(table: Table, options: ReadOptions) -> Graph | Table:
    """An edge list or an adjacency matrix, or else the table itself if it is one of people."""
    return from_apoc_table(table) or (table if is_people(table, options) else _from_edge_table(table, options))


def _from_edge_table(table: Table, options: ReadOptions) -> Graph:
    """SNAP and KONECT state the direction in their comments."""
    comments = "\n".join(table.comments)
    undirected = bool(re.search(r"^(%\s*sym\b|#\s*undirected\b)", comments, re.IGNORECASE | re.MULTILINE))
    table = headers.edge_header(table, options)
    return from_square_table(table) or Graph(table, undirected=undirected)


def from_networkx(graph: nx.Graph, report: Report) -> Graph:
    ids = {node: as_text(node) for node in graph}
    if len(set(ids.values())) < len(ids):
        raise InputError(f"{report.origin}: two nodes have the same id once written as text, as 1 and '1' do.")
    nodes = [node_record(ids[node], about) for node, about in graph.nodes(data=True)]
    edges = [{**about, "source": ids[a], "target": ids[b]} for a, b, about in graph.edges(data=True)]
    return from_nodes_and_edges(nodes, edges, report, undirected=not graph.is_directed())


def _read_gml(file: File) -> Graph:
    import networkx as nx

    # networkx refuses a repeated edge unless told that there may be some, and only takes ASCII.
    text = re.sub(r"(?m)^\s*graph\s*\[|\bgraph\s*\[", r"graph [ multigraph 1 ", file.text, count=1)
    text = re.sub(r'"[^"]*"', lambda found: " ".join(found[0].splitlines()), text)
    # Without a point, it takes 1e-05 for the number 1 and an attribute named e.
    text = re.sub(r'"[^"]*"|(?<!\S)([-+]?\d+)(?=[eE][-+]?\d)', lambda found: found[0] + ".0" * bool(found[1]), text)
    graph = nx.parse_gml(text.encode("ascii", "xmlcharrefreplace").decode(), label=None)
    return replace(from_networkx(graph, file.report), naming=("label", "name"))


def _read_workbook(file: File) -> Graph | Table:
    workbook = Workbook(file)
    sheet = choose_part(file, workbook.names, r"^(?!.*group).*(edge|link|relation)", "sheet")
    table = workbook.sheet(sheet, file.report)
    if is_people(table, file.options):
        return table
    graph = from_apoc_table(table) or _from_edge_table(table, file.options)
    beside = [name for name in workbook.names if re.fullmatch("vertices|nodes|accounts", name, re.IGNORECASE)]
    if len(beside) == 1 and beside != [sheet]:
        report = Report(f"{file.report.origin}, sheet {show(beside[0])}")
        graph = replace(graph, accounts=workbook.sheet(beside[0], report))
    return replace(
        graph, undirected=graph.undirected or workbook.has_setting("Misc", "Graph Directedness", "Undirected")
    )


_READERS: dict[str, Callable[[File], Graph | Table]] = {
    "excel": _read_workbook,
    "json": read_json_graph,
    "jsonl": read_json_graph,
    "graphml": read_graphml,
    "gexf": read_gexf,
    "gml": _read_gml,
    "pajek": read_pajek,
    "adjlist": read_adjacency_list,
    "mtx": read_matrix_market,
    "mat": read_mat,
}
