import bz2
import gzip
import io
import json
import tarfile
import zipfile

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp

from linkctl.loaders import limits
from linkctl.loaders.files import stem
from linkctl.loaders.merging import merged
from linkctl.loaders.networks import read_network
from linkctl.loaders.options import ReadOptions
from linkctl.model.errors import InputError
from tests.loaders.reading import edges, left_out, profile, read, save

CSV = b"source,target\na,b\nb,c\n"
PATH = {("a", "b"), ("b", "c")}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return book


def test_every_real_file_gives_its_counts(shared):
    expected, found = {}, {}
    for row in pd.read_csv(shared / "formats/MANIFEST.csv").itertuples():
        network, _ = read_network("n", shared / "formats" / row.file)
        expected[row.file] = row.nodes, row.edges, row.directed
        found[row.file] = network.size, len(network.source), not network.undirected
    assert found == expected


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize(
    "write",
    [
        nx.write_graphml,
        nx.write_gexf,
        nx.write_gml,
        nx.write_pajek,
        lambda graph, path: save(json.dumps(nx.node_link_data(graph, edges="links")), path),
        lambda graph, path: save(json.dumps(nx.adjacency_data(graph), indent=1), path),
        lambda graph, path: save(json.dumps(nx.cytoscape_data(graph)), path),
    ],
)
def test_what_networkx_writes_is_known_by_its_content(kind, write):
    graph = kind()
    graph.add_weighted_edges_from([("Ann Lee", "José", 2.5), ("José", "k", 1.0)])
    graph.add_node("loner")
    write(graph, "graph.dat")
    for network in (read_network("n", "graph.dat")[0], read_network("n", graph)[0]):
        assert list(network.ids) == ["Ann Lee", "José", "k", "loner"]
        assert edges(network) == {("Ann Lee", "José"), ("José", "k")}
        assert (network.weight.tolist(), network.undirected) == ([2.5, 1], kind is nx.Graph)
        assert (network.type, list(network.profiles)) == (None, [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("e.csv.gz", gzip.compress(CSV)),
        ("e.csv", bz2.compress(CSV)),
        ("e.zip", zipped({"x/e.csv": CSV, "__MACOSX/x/._e.csv": "", "README.txt": "hello"})),
        ("e.zip", zipped({"nodes.csv": "id\na", "edges.csv.gz": gzip.compress(CSV)})),
        ("e.jsonl", '{"from":"a","to":"b"}\n\n{"to":"c","from":"b"}\n'),
        ("e.jsonl", '[{"from":"a","to":"b"},\n{"to":"c","from":"b"}]'),
        ("e.jsonl", '{"start":{"id":"a"},"end":{"id":"b"}}\n{"start":{"id":"b"},"end":{"id":"c"}}'),
        ("e.jsonl", '{"user":"a","follows":["b"]}\n{"user":"b","follows":["c","c"]}\n{"user":"c","follows":[]}'),
        ("e.json", '[["a","b"],["b","c"]]'),
        ("e.json", '{"edges":[{"from":"a","to":"b"},{"to":"c","from":"b"}]}'),
        ("e.json", '{"a":["b"],"b":["c"],"c":[]}'),
        ("e.json", '{"source":["a","b"],"target":["b","c"]}'),
        ("e.json", '{"source":{"0":"a","1":"b"},"target":{"0":"b","1":"c"}}'),
        ("e.json", '{"columns":["to","from"],"index":[0,1],"data":[["b","a"],["c","b"]]}'),
        ("e.json", '{"nodes":[{"name":"a"},{"name":"b"},{"name":"c"}],"links":[[0,1],[1,2]]}'),
        (
            "e.json",
            '{"nodes":[{"id":"a"},{"id":"b"},{"id":"c"}],"links":[{"source":0,"target":1},{"source":1,"target":2}]}',
        ),
        ("e.json", '{"graph":{"nodes":{"a":{},"b":{},"c":{}},"edges":[{"from":"a","to":"b"},{"from":"b","to":"c"}]}}'),
        ("e.net", '% x\n*Network n\n*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcs\n*Arcslist\n1 2\n2 3\n'),
        ("e.paj", "*vertices 3\n1 a\n2 b\n3 c\n*matrix\n0 1 0\n0 0 1\n0 0 0\n*Partition p\n*Vertices 3\n1\n1\n2"),
        ("e.adjlist", "# by networkx\na b\nb c\nc\n"),
        (
            "e.gml",
            'graph [ directed 1 node [id 1 label "a"] node [id 2 label "b"] node [id 3 label "c"]\n'
            "edge [source 1 target 2] edge [source 1 target 2] edge [source 2 target 3] ]",
        ),
    ],
)
def test_other_shapes_of_one_path(name, content):
    network, _ = read(content, name)
    assert (edges(network), network.size) == (PATH, 3)


def test_a_konect_download():
    with tarfile.open("download.tar.bz2", "w:bz2") as tar:
        for name, text in {"README.x": "hi", "meta.x": "a: b", "ent.x.name": "Ann", "out.x": "% sym\n2 1"}.items():
            tar.add(save(text, name), f"x/{name}")
    assert edges(read_network("n", "download.tar.bz2")[0]) == {("1", "2")}
    assert [stem(name) for name in ("out.x", "out.csv", "d/a.b.csv.gz", "f.zip")] == ["x", "out", "a.b", "f"]


def test_an_archive_of_several_needs_a_part():
    content = zipped({"one.csv": CSV, "two.csv": "x,y"})
    with pytest.raises(InputError, match=r"--part.*'one.csv', 'two.csv'"):
        read(content, "e.zip")
    assert edges(read(content, "e.zip", part="one.csv")[0]) == PATH


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CSV))))
    assert edges(read_network("n", "-")[0]) == PATH


def test_typed_ids_keep_their_digits():
    frame = pd.DataFrame({"src": pd.array([2**53 + 1, None, 7], "Int64"), "dst": [1.0, 2.0, 3.0]}, index=[5, 3, 9])
    frame.to_parquet("e.parquet")
    save('{"src":9007199254740993,"dst":1}\n{"src":null,"dst":2}\n{"src":7,"dst":3.0}', "e.jsonl")
    for source in (frame, frame.set_index("src"), "e.parquet", "e.jsonl"):
        network, [report] = read_network("n", source)
        assert edges(network) == {("9007199254740993", "1"), ("7", "3")}
        assert left_out(report) == {"with no source": [2]}


@pytest.mark.parametrize("rounded", [np.float64(2**53 + 1), np.float32(2**24 + 1), np.float64(1e18)])
def test_an_id_that_a_float_has_rounded_is_refused(rounded):
    with pytest.raises(InputError, match=r"row 1: .*rounded"):
        read_network("n", pd.DataFrame({"source": np.array([rounded]), "target": [1]}))


def test_a_workbook_with_notes_accounts_and_numbers_as_ids():
    book = workbook(
        Notes=[["Made on Monday"]],
        Data=[["Our network"], [], [None, "From", "To"], [None, 1.0, 2], [None, " x ", 42], [None, "#N/A", 2]],
        Nodes=[["Id", "Label", "X"], [1, "Ann", 0.5], [9, "Di", 0.1]],
    )
    book["Data"]["C5"].number_format = "00000"
    book.save("book.xlsx")
    network, [report, _] = read_network("n", "book.xlsx")
    assert edges(network) == {("1", "2"), ("x", "00042")}
    assert profile(network, "9") == {"Label": "Di"}
    assert left_out(report) == {"above the header": [1], "with no source": [6]}


def test_a_long_number_in_a_workbook_is_refused():
    workbook(Edges=[["source", "target"], [1234567890123450000, 1]])
    with pytest.raises(InputError, match=r"row 2: .*rounded"):
        read_network("n", "book.xlsx")


YED = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
<key id="d0" for="node" yfiles.type="nodegraphics"/>
<key id="d1" for="node" attr.name="city"><default>Oslo</default></key>
<graph edgedefault="directed">
<node id="n0"><data key="d0"><y:ShapeNode><y:NodeLabel>Ann</y:NodeLabel></y:ShapeNode></data></node>
<node id="n1"><data key="d1">Rome</data>
<data key="d0"><y:ShapeNode><y:NodeLabel>Bo</y:NodeLabel></y:ShapeNode></data></node>
<edge source="n0" target="n1" directed="false"/>
<edge source="n1" target="n1"/>
</graph></graphml>"""


def test_graphml_from_yed():
    network, [report] = read(YED, "g.graphml")
    assert edges(network) == {("Ann", "Bo"), ("Bo", "Ann")}
    assert profile(network, "Ann") == {"city": "Oslo"}
    assert left_out(report) == {"from an account to itself": [9]}
    assert list(read(YED, "g.graphml", id_column="id")[0].ids) == ["n0", "n1"]
    assert list(read(YED, "g.graphml", id_column="city")[0].ids) == ["Oslo", "Rome"]


def test_vertices_that_share_a_label_stay_apart():
    network, _ = read('*Vertices 4\n1 "Ann"\n2 "Ann"\n*Edges\n1 2\n2 3\n', "g.net")
    assert (list(network.ids), network.undirected) == (["1", "2", "3", "4"], True)
    assert profile(network, "2") == {"label": "Ann"}


def test_matrix_market_from_network_repository():
    network, [report] = read("%MatrixMarket matrix coordinate pattern symmetric \n4 4 3\n2 1\n3 3\n3 2\n", "g.mtx")
    assert (edges(network), network.size, network.undirected) == ({("1", "2"), ("2", "3")}, 4, True)
    assert left_out(report) == {"from an account to itself": [2]}


def test_a_matlab_file_with_several_matrices():
    one_way = sp.csc_array(np.eye(3, k=1))
    scipy.io.savemat("one.mat", {"network": one_way + one_way.T, "group": np.ones((3, 2))}, do_compression=True)
    assert read_network("n", "one.mat")[0].undirected
    scipy.io.savemat("suite.mat", {"Problem": {"name": "x", "A": one_way}})
    assert edges(read_network("n", "suite.mat")[0]) == {("1", "2"), ("2", "3")}
    scipy.io.savemat("two.mat", {"online": one_way, "offline": np.eye(4, k=-3)})
    with pytest.raises(InputError, match=r"--part.*'online', 'offline'"):
        read_network("n", "two.mat")
    assert edges(read_network("n", "two.mat", options=ReadOptions(part="offline"))[0]) == {("4", "1")}


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("e.csv", lambda: "a," + "x" * 200_000, "line 1: a field's length"),
        ("e.csv", lambda: "a," + "x" * 5_000, "line 1: an id's length"),
        ("e.csv", lambda: "," * 50_000, "columns"),
        ("e.json", lambda: "[" * 100_000, "nesting"),
        ("e.json", lambda: '[{"a":' + "[" * 200 + "]" * 200 + "}]", "nesting"),
        ("e.graphml", lambda: "<graphml>" + "<a>" * 200, "nesting"),
        ("e.gml", lambda: "graph [ " + "a [ " * 5000, "nesting"),
        ("e.net", lambda: "*Vertices 800000000\n*Edges\n1 2", "accounts that it declares"),
        ("e.mtx", lambda: "%%MatrixMarket matrix coordinate pattern general\n800000000 800000000 1\n1 2", "declares"),
        ("e.mtx", lambda: "%%MatrixMarket matrix coordinate pattern general\n3 3 800000000\n1 2", "too short"),
        ("e.gz", lambda: gzip.compress(b"a,b\n" * 2**20), "unpacked size"),
        ("e.zip", lambda: zipped({"e.csv": b"a,b\n" * 2**20}), "unpacked size"),
        ("e.gz", lambda: gzip.compress(gzip.compress(gzip.compress(gzip.compress(CSV)))), "nested"),
        ("e.graphml", lambda: '<!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>', "entities"),
        ("e.gz", lambda: gzip.compress(CSV)[:-9], "cannot be read"),
        ("e.parquet", lambda: "PAR1\x15", "cannot be read"),
        ("e.jsonl", lambda: '{"a":1}\n{"a":', "line 2: not valid JSON"),
    ],
)
def test_input_past_a_limit_or_damaged_is_refused(name, make, message, monkeypatch):
    monkeypatch.setattr(limits, "SMALL_BYTES", 2**20)
    with pytest.raises(InputError, match=message):
        read(make(), name)


def test_a_new_namesake_does_not_double_a_network():
    old, _ = read("*Vertices 2\n1 Ann\n2 Bo\n*Edges\n1 2", "g.net")
    new, _ = read("*Vertices 3\n1 Ann\n2 Bo\n3 Bo\n*Edges\n1 2", "g.net")
    with pytest.raises(InputError, match="stored twice"):
        merged(old, new)
