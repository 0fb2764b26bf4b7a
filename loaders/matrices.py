"""Adjacency matrices: Matrix Market, MATLAB, and a square table."""

import io
import re
import struct
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.loaders import limits
from linkctl.loaders.files import File, choose_part
from linkctl.loaders.report import Report
from linkctl.loaders.table import NUMBER, Graph, Table, from_frame
from linkctl.model.errors import InputError

_USUAL_MATRIX = r"^(a|w|g|adj\w*|net|network|graph|problem\.a)$"
_MAT_HEADER_BYTES, _MAT_COMPRESSED = 128, 15


def read_matrix_market(file: File) -> Graph:
    """Accounts are numbered from 1, as in the file."""
    from scipy.io import mminfo, mmread

    # Network Repository's files open with one % where the format has two.
    text = re.sub(r"^\s*%+\s*MatrixMarket", "%%MatrixMarket", re.sub(r"\r\n?", "\n", file.text), flags=re.IGNORECASE)
    data, origin = text.encode() + b"\n", file.report.origin
    rows, width, entries, _, field, symmetry = mminfo(io.BytesIO(data))
    if entries > len(data):
        raise InputError(f"{origin}: declares {entries:,} entries and is too short to hold them. Copy it again.")
    limits.enforce_declared_accounts(origin, max(rows, width), entries)
    matrix = sp.coo_array(mmread(io.BytesIO(data), spmatrix=False))
    if symmetry != "general":  # the reader adds each entry's mirror image
        matrix = sp.tril(matrix)
    return _from_matrix(matrix, file.report, symmetry != "general", weighted=field != "pattern")


def read_mat(file: File) -> Graph:
    """The one square matrix in the file, or the one that --part names. Accounts are numbered from 1, as in MATLAB."""
    from scipy.io import loadmat

    if file.data.startswith(b"MATLAB 7.3"):
        raise InputError(f"{file.report.origin}: MATLAB's -v7.3 files are HDF5. Save it again with save(..., '-v7').")
    _enforce_unpacked_size(file)
    found = {
        name: value
        for name, value in loadmat(io.BytesIO(file.data), spmatrix=False).items()
        if not name.startswith("__")
    }
    for name, value in list(found.items()):  # SuiteSparse keeps the matrix in a struct, as Problem.A
        if isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:
            found |= {f"{name}.{part}": value[part].item() for part in value.dtype.names}
    matrices = {
        name: value
        for name, value in found.items()
        if getattr(value, "ndim", 0) == 2 and value.dtype.kind in "biuf" and min(value.shape) > 1
    }
    square = [name for name, value in matrices.items() if value.shape[0] == value.shape[1]]
    offered = square if square and not file.options.part else list(matrices)
    matrix = matrices[choose_part(file, offered, _USUAL_MATRIX, "matrix")]
    if not sp.issparse(matrix) and matrix.shape[1] in (2, 3) and matrix.shape[0] > matrix.shape[1]:
        return Graph(from_frame(pd.DataFrame(matrix), file.report))  # a row for each edge
    if sp.issparse(matrix):
        matrix.check_format()
    limits.enforce_declared_accounts(file.report.origin, max(matrix.shape), matrix.size)
    return _from_undeclared(sp.coo_array(matrix), file.report)


def from_square_table(table: Table) -> Graph | None:
    """A table whose titles repeat its first column, as Gephi, pandas and R save a matrix, or a square of numbers."""
    cells, titles = table.cells, table.titles
    if len(cells) < 3 or cells.shape[1] - len(cells) not in (0, 1):
        return None
    if titles and titles[1:] == cells[0].tolist():
        ids, cells = titles[1:], cells.iloc[:, 1:]
    elif not any(titles or ()) and cells.shape[1] == len(cells) > 4:
        ids = None
    else:
        return None
    if not all(cells[n].str.fullmatch(f"({NUMBER})?").all() for n in cells):
        return None
    values = cells.apply(lambda column: pd.to_numeric(column.str.replace(",", "."), errors="coerce")).fillna(0)
    table.report.notes.append("read it as an adjacency matrix")
    return _from_undeclared(sp.coo_array(values.to_numpy(np.float64)), table.report, ids)


def _from_undeclared(matrix: sp.coo_array, report: Report, ids: list[str] | None = None) -> Graph:
    matrix = matrix.astype(np.float64)
    matrix.eliminate_zeros()
    symmetric = matrix.shape[0] == matrix.shape[1] and (matrix != matrix.T).nnz == 0
    graph = _from_matrix(sp.triu(matrix) if symmetric else matrix, report, symmetric, bool((matrix.data != 1).any()))
    if ids is None:
        return graph
    accounts = from_frame(pd.DataFrame({"id": np.arange(len(ids)) + 1, "title": ids}), report, "account")
    return replace(graph, accounts=accounts, naming=("title",))


def _from_matrix(matrix: sp.coo_array, report: Report, undirected: bool, weighted: bool) -> Graph:
    rows, width = matrix.shape
    if rows != width:
        raise InputError(
            f"{report.origin}: the matrix has {rows:,} rows and {width:,} columns, so they are not the same accounts. "
            "Give a square adjacency matrix, or an edge list."
        )
    edges = pd.DataFrame({"source": matrix.row + 1, "target": matrix.col + 1})
    if weighted:
        edges["weight"] = np.abs(matrix.data) if np.iscomplexobj(matrix.data) else matrix.data
    accounts = from_frame(pd.DataFrame({"id": np.arange(rows) + 1}), report, "account")
    return Graph(from_frame(edges, report, "edge"), accounts, undirected, fixed_columns=True)


def _enforce_unpacked_size(file: File) -> None:
    """Each variable is packed alone, and states its size in its first eight bytes."""
    layout = "<II" if file.data[126:128] == b"IM" else ">II"
    position, total = _MAT_HEADER_BYTES, 0
    while file.data.startswith(b"MATLAB") and position + 8 <= len(file.data):
        kind, size = struct.unpack_from(layout, file.data, position)
        if kind == _MAT_COMPRESSED:
            start = zlib.decompressobj().decompress(file.data[position + 8 : position + 1024], 8)
            total += struct.unpack(layout, start)[1]
        position += 8 + size
    # A dense matrix of a sparse network is nearly all zeros, so it packs far better than other files.
    limits.enforce(
        file.report.origin, "its unpacked size in bytes", total, max(2**30, limits.unpacked_bytes(len(file.data)))
    )
