"""The table formats. Each gives a `Table`, whether it holds edges, profiles or seeds."""

import io
import json
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote
from uuid import UUID

import pandas as pd

from linkctl.loaders import limits
from linkctl.loaders.delimited import PADDING, read_delimited
from linkctl.loaders.files import File, choose_part, open_file, origin_of, parsing
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import Report
from linkctl.loaders.table import Table, as_text, enforce_shape, from_frame, from_records
from linkctl.model.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

type TableSource = str | PathLike[str] | pd.DataFrame
_EXCEL_DIGITS = 1e15  # a workbook keeps 15 digits of a number


def open_table(
    source: TableSource, options: ReadOptions, label: str, wanted: str, is_id: Callable[[str], bool]
) -> Table:
    """A table from a frame, which messages call `label`, or from the part of a file whose name is `wanted`."""
    if isinstance(source, pd.DataFrame):
        return from_frame(source, Report(label))
    file = open_file(source, options, Report(origin_of(source)), wanted)
    with parsing(file.report.origin, file.format):
        return read_table(file, wanted, is_id)


def read_table(file: File, wanted: str, is_id: Callable[[str], bool] | None = None) -> Table:
    match file.format:
        case "csv":
            return read_delimited(file, is_id)
        case "excel":
            workbook = Workbook(file)
            return workbook.sheet(choose_part(file, workbook.names, wanted, "sheet"), file.report)
        case "parquet":
            return _read_parquet(file)
        case "json" | "jsonl":
            return json_table(*read_json(file), file.report)
    raise InputError(
        f"{file.report.origin}: profiles, things and seeds come as a table, and this is a {file.format} graph."
    )


class Workbook:
    """An Excel workbook's saved values. Formulas and macros are never run."""

    def __init__(self, file: File) -> None:
        import openpyxl

        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it does not keep
            self._book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True, keep_links=False)
            for sheet in self._book.worksheets:
                sheet.reset_dimensions()  # many writers state them wrongly
            self.names = [
                sheet.title
                for sheet in self._book.worksheets
                if (file.options.part or sheet.sheet_state == "visible") and any(map(any, sheet.values))
            ]

    def sheet(self, name: str, report: Report) -> Table:
        rows = {}
        with warnings.catch_warnings(action="ignore"):
            for number, row in enumerate(self._book[name].iter_rows(), 1):
                texts = {column: self._text(cell) for column, cell in enumerate(row) if cell.value is not None}
                if texts:
                    rows[number] = texts
        width = 1 + max((max(row) for row in rows.values()), default=0)
        table = from_records(list(rows.values()), report, "row", list(rows), first=range(width))
        return replace(table, titles=None)

    def has_setting(self, sheet: str, name: str, value: str) -> bool:
        rows = self._book[sheet].values if sheet in self._book else ()
        return any(name in row and value in row for row in rows)

    @staticmethod
    def _text(cell: Any) -> str:
        value = cell.value
        if cell.data_type == "e":  # #N/A and its kin
            return ""
        if type(value) in (int, float):
            if abs(value) >= _EXCEL_DIGITS and (isinstance(value, float) or not str(value)[15:].strip("0")):
                return f"{value:.14E}"
            if re.fullmatch("00+", cell.number_format or "") and value == int(value):  # shown with leading zeros
                return f"{int(value):0{len(cell.number_format)}d}"
        return as_text(value).strip(PADDING)


def read_json(file: File) -> tuple[Any, list[int] | None]:
    """A JSON document, or the values of JSON Lines with their line numbers."""
    text = file.text
    _enforce_nesting(text, file.report.origin)
    decoder = json.JSONDecoder(strict=False)
    lines = {number: line for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1) if line.strip()}
    first = next(iter(lines.values()), "{}").strip()
    number = 0
    try:
        if lines and not (len(lines) > 1 and first[0] + first[-1] in ("{}", "[]")):
            return decoder.decode(text), None
        values = []
        for number in lines:
            values.append(decoder.decode(lines[number]))
        return values, list(lines)
    except json.JSONDecodeError as error:
        line = number or error.lineno
        raise InputError(f"{file.report.origin}, line {line}: not valid JSON ({error.msg}). Export it again.") from None


def json_table(rows: Any, lines: list[int] | None, report: Report) -> Table:
    if isinstance(rows, dict):
        rows = _rows_within(rows)
    if not isinstance(rows, list) or not all(isinstance(row, dict | list) for row in rows):
        raise InputError(f"{report.origin}: expected JSON objects, one for each row, or lists of nodes and links.")
    records = [_spread(row) if isinstance(row, dict) else dict(enumerate(row)) for row in rows]
    table = from_records(records, report, "line" if lines else "item", lines)
    return table if any(table.titles or ()) else replace(table, titles=None)


def _spread(row: dict[str, Any]) -> dict[str, Any]:
    """An object inside a row gives a column for each of its keys, as in `start.id`."""
    inner = {
        f"{key}.{name}": cell for key, value in row.items() if isinstance(value, dict) for name, cell in value.items()
    }
    return {key: value for key, value in row.items() if not isinstance(value, dict)} | inner


def _rows_within(document: dict[str, Any]) -> Any:
    """The rows of an object: pandas' split and column layouts, a list under some key, or the object itself."""
    values = list(document.values())
    if {"columns", "data"} <= set(document):
        return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    if len(values) > 1 and {type(value) for value in values} in ({list}, {dict}):
        return pd.DataFrame(document, dtype=object).to_dict("records")
    lists = [value for value in values if isinstance(value, list)]
    return lists[0] if len(lists) == 1 else [document]


def _enforce_nesting(text: str, origin: str) -> None:
    brackets = re.sub(r'"(?:[^"\\]++|\\.)*+"|[^"\[\]{}]++', "", text).replace("{", "[").replace("}", "]")
    for _ in range(limits.NESTING):
        brackets = brackets.replace("[]", "")
    if "[]" in brackets or "[" * limits.NESTING in brackets:
        limits.enforce(origin, "its nesting", limits.NESTING + 1, limits.NESTING)


def _read_parquet(file: File) -> Table:
    import pyarrow as pa

    table = pa.concat_tables(map(_parquet_part, file.parts or [file]), promote_options="permissive")
    table = table.select([n for n, name in enumerate(table.column_names) if not name.startswith("__index_level_")])
    for n, column in enumerate(table.columns):
        if getattr(column.type, "storage_type", column.type) == pa.binary(16):
            uuids = [value and str(UUID(bytes=value)) for value in column.cast(pa.binary(16)).to_pylist()]
            table = table.set_column(n, table.column_names[n], pa.array(uuids, pa.string()))
    return from_frame(table.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True), file.report)


def _parquet_part(file: File) -> pa.Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    parquet, origin = pq.ParquetFile(pa.BufferReader(file.data)), file.report.origin
    about, room = parquet.metadata, limits.unpacked_bytes(len(file.data))
    enforce_shape(origin, about.num_rows, about.num_columns)
    stated = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
    limits.enforce(origin, "its unpacked size in bytes", max(stated, 4 * about.num_rows), room)
    batches, size = [], 0
    for batch in parquet.iter_batches(4096):  # repeated values unpack to more than the file states
        batches.append(batch)
        size += batch.nbytes
        limits.enforce(origin, "its unpacked size in bytes", size, room)
    table = pa.Table.from_batches(batches, parquet.schema_arrow)
    for title, value in re.findall(r"([^/=]+)=([^/]*)/", file.name):  # a partition's column is in its folder's name
        if title not in table.column_names:
            text = "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            table = table.append_column(title, pa.repeat(text, len(table)))
    return table
