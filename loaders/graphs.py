"""Every format of a network's file, to a `Graph`."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from linkctl.loaders import columns
from linkctl.loaders import titles as usual
from linkctl.loaders.files import File, choose_part, parsing
from linkctl.loaders.lists import read_adjacency_list, read_pajek
from linkctl.loaders.markup import read_gexf, read_graphml
from linkctl.loaders.matrices import from_square_table, read_mat, read_matrix_market
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import Report, show
from linkctl.loaders.table import Graph, Table, as_text, from_nodes_and_edges
from linkctl.loaders.tables import Workbook, json_table, read_json, read_table
from linkctl.model.errors import InputError

if TYPE_CHECKING:
    import networkx as nx


def read_graph(file: File) -> Graph:
    with parsing(file.report.origin, file.format):
        if file.format in _READERS:
            return _READERS[file.format](file)
        table = read_table(file, usual.EDGES_PART)
    return from_table(table, file.options)


def from_table(table: Table, options: ReadOptions) -> Graph:
    """An edge list or an adjacency matrix. SNAP and KONECT state the direction in their comments."""
    comments = "\n".join(table.comments)
    if re.match(r"%\s*bip\b", comments):
        raise InputError(
            f"{table.report.origin}: this KONECT network is bipartite, so one number stands for two different things "
            "in its two columns. Give each column's ids a prefix of their own, and remove the first line."
        )
    undirected = bool(re.search(r"^(%\s*sym\b|#\s*undirected\b)", comments, re.IGNORECASE | re.MULTILINE))
    table = columns.edge_header(table, options)
    return from_square_table(table) or Graph(table, undirected=undirected)


def from_networkx(graph: "nx.Graph", report: Report) -> Graph:
    ids = {node: as_text(node) for node in graph}
    if len(set(ids.values())) < len(ids):
        raise InputError(f"{report.origin}: two nodes have the same id once written as text, as 1 and '1' do.")
    nodes = [{**about, "id": ids[node]} for node, about in graph.nodes(data=True)]
    edges = [{**about, "source": ids[a], "target": ids[b]} for a, b, about in graph.edges(data=True)]
    return from_nodes_and_edges(nodes, edges, report, undirected=not graph.is_directed())


def _read_gml(file: File) -> Graph:
    import networkx as nx

    # networkx refuses a repeated edge unless told that there may be some, and only takes ASCII.
    text = re.sub(r"(?m)^\s*graph\s*\[|\bgraph\s*\[", r"graph [ multigraph 1 ", file.text, count=1)
    text = re.sub(r'"[^"]*"', lambda found: " ".join(found[0].splitlines()), text)
    graph = nx.parse_gml(text.encode("ascii", "xmlcharrefreplace").decode(), label=None)
    return replace(from_networkx(graph, file.report), naming=("label", "name"))


def _read_workbook(file: File) -> Graph:
    workbook = Workbook(file)
    sheet = choose_part(file, workbook.names, r"^(?!.*group).*(edge|link|relation)", "sheet")
    graph = from_table(workbook.sheet(sheet), file.options)
    beside = [name for name in workbook.names if re.fullmatch("vertices|nodes|accounts", name, re.IGNORECASE)]
    if len(beside) == 1 and beside != [sheet]:
        file.report.notes.append(f"read accounts from the sheet {show(beside[0])}")
        graph = replace(graph, accounts=workbook.sheet(beside[0]))
    return replace(
        graph, undirected=graph.undirected or workbook.has_setting("Misc", "Graph Directedness", "Undirected")
    )


def _read_json(file: File) -> Graph:
    document, lines = read_json(file)
    found = document[0] if isinstance(document, list) and len(document) == 1 else document
    for wrapper in ("graph", "elements", "data"):  # JSON Graph Format, Cytoscape, and many an API
        if isinstance(found, dict) and "nodes" not in found and isinstance(found.get(wrapper), dict):
            found = found[wrapper] | {"directed": found.get("directed", found[wrapper].get("directed"))}
    if isinstance(found, dict) and "nodes" in found and {"links", "edges", "adjacency"} & set(found):
        return _from_node_link(found, file)
    if isinstance(found, dict) and len(found) > 2 and all(_is_list_of_ids(value) for value in found.values()):
        edges = [{"source": node, "target": other} for node, others in found.items() for other in others]
        return from_nodes_and_edges([{"id": node} for node in found], edges, file.report, undirected=False)
    return from_table(json_table(document, lines, file.report), file.options)


def _is_list_of_ids(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str | int) for item in value)


def _from_node_link(document: dict[str, Any], file: File) -> Graph:
    listed = document["nodes"]
    listed = [{**about, "id": key} for key, about in listed.items()] if isinstance(listed, dict) else listed
    nodes = [_flat(node) if isinstance(node, dict) else {"id": node} for node in listed]
    own_id = next((key for key in ("id", "key", "Id", "ID") if nodes and all(key in node for node in nodes)), None)
    if "adjacency" in document:
        rows = zip(nodes, document["adjacency"], strict=True)
        edges = [{**edge, "source": node["id"], "target": edge["id"]} for node, row in rows for edge in row]
    else:
        edges = [_with_ends(edge, file) for edge in document.get("links") or document.get("edges") or []]
    ends = {edge[end] for edge in edges for end in ("source", "target")}
    # D3's links may hold a node's id, its name, or its position in the list.
    key = next((key for key in (own_id, "name", "label") if key and _covers(nodes, key, ends)), None)
    by_position = key is None and all(type(end) is int and 0 <= end < len(nodes) for end in ends)
    key = key or own_id or "name"
    if by_position:
        nodes = [{**node, "name": node.get(own_id or "name"), "id": n} for n, node in enumerate(nodes)]
    else:
        nodes = [{**node, "id": node.get(key)} for node in nodes]
    graph = from_nodes_and_edges(nodes, edges, file.report, undirected=_is_undirected(document, edges))
    return replace(graph, naming=("name", "label") if by_position else ())


def _covers(nodes: list[dict[str, Any]], key: str, ends: set[Any]) -> bool:
    return {as_text(end) for end in ends} <= {as_text(node.get(key)) for node in nodes}


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    """Cytoscape, Sigma and others keep an item's attributes in an object of their own."""
    nested = [key for key in ("data", "attributes", "properties", "metadata") if isinstance(item.get(key), dict)]
    inner = {name: value for key in nested for name, value in item[key].items()}
    return inner | {name: value for name, value in item.items() if name not in (*nested, "position")}


def _with_ends(edge: Any, file: File) -> dict[str, Any]:
    edge = _flat(edge) if isinstance(edge, dict) else dict(zip(("source", "target", "weight"), edge, strict=False))
    keys = list(edge)
    found = (keys.index("source"), keys.index("target")) if {"source", "target"} <= set(keys) else usual.edge_ends(keys)
    if found is None:
        raise InputError(f"{file.report.origin}: the link {show(edge)} needs a source and a target.")
    ends = [edge.pop(keys[n]) for n in found]
    # Once D3 has run, each end is the whole node.
    source, target = (end.get("id", end.get("index")) if isinstance(end, dict) else end for end in ends)
    return {**edge, "source": source, "target": target}


def _is_undirected(document: dict[str, Any], edges: list[dict[str, Any]]) -> bool:
    if document.get("directed") is not None:
        return document["directed"] in (False, "false")
    if isinstance(document.get("options"), dict) and "type" in document["options"]:
        return document["options"]["type"] == "undirected"
    # Undeclared means undirected to networkx and D3, but a pair that is listed both ways shows a direction.
    pairs = {(edge["source"], edge["target"]) for edge in edges}
    return not any(a != b and (b, a) in pairs for a, b in pairs)


_READERS: dict[str, Callable[[File], Graph]] = {
    "excel": _read_workbook,
    "json": _read_json,
    "jsonl": _read_json,
    "graphml": read_graphml,
    "gexf": read_gexf,
    "gml": _read_gml,
    "pajek": read_pajek,
    "adjlist": read_adjacency_list,
    "mtx": read_matrix_market,
    "mat": read_mat,
}
