"""From a path to unpacked bytes, and the format that they are in."""

import bz2
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

from linkctl.loaders import limits
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import Report, show, show_all
from linkctl.loaders.titles import NO_DATA_PART
from linkctl.model.errors import InputError

_STREAMS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY&SY": bz2, rb"\xfd7zXZ": lzma}
_ARCHIVE_DEPTH = 3
_PART_NAME = r"part[-._]|data_\d|\d+_\d|[0-9a-f]{32}"
_PACKED = re.compile(r"(\.(gz|gzip|bz2|xz|zip|tar|tgz))+$", re.IGNORECASE)
_NOT_DATA = re.compile(r"(^|/)(__MACOSX/|\.[^./]|readme|licen[sc]e|meta\.)|\.(md|pdf|html?|png|jpe?g|bib)$", re.I)
_SIGNATURES = {
    "excel": rb"PK\x03\x04",
    "parquet": rb"PAR1[\x00-\x1f]",
    "mat": rb"MATLAB \d\.\d MAT-file",
    "mtx": rb"\s*%+\s*MatrixMarket",
    "graphml": rb"\s*<(?s:.*)(?<=<)graphml[\s>]",
    "gexf": rb"\s*<(?s:.*)(?<=<)gexf[\s>]",
    "pajek": rb"(\s*+(%|/\*|\*network).*+)*+\s*\*vertices\s",
    "gml": rb"(\s*+(#|creator\s|version\s).*+)*+\s*graph\s*\[",
    "json": rb'\s*(\[\s*[\[{]|\{\s*"[^"]*"\s*:)',
}
# Files that would otherwise pass for delimited text, or fail with a message that does not help.
_NOT_READ = {
    "an .xls or password-protected workbook. Save it as .xlsx or CSV": rb"\xd0\xcf\x11\xe0",
    "an OpenDocument file. Save it as .xlsx or CSV": rb"PK(?s:.{28})mimetype",
    "a Git LFS pointer, not the data. Run `git lfs pull`": rb"version \S+\s+oid sha256:",
    "HTML or XML, but neither GraphML nor GEXF. Check the download": rb"\s*<(\?xml|!doctype|html)",
    "a pickle, which could run code. Save it as Parquet or GraphML": rb"\x80[\x02-\x05]",
    "a GDF, DOT, DL or DIMACS graph. Save it as GraphML, GEXF or an edge list": (
        rb"\s*(nodedef>|(strict )?(di)?graph\b[^\n,;]*\s*\{|dl\s+n\s*=|(c\b.*+\s*+)*+p \w+ \d+ \d+)"
    ),
}
_EXTENSIONS = {
    **{name: name for name in ("parquet", "json", "jsonl", "graphml", "gexf", "gml", "adjlist", "mat")},
    **{"ndjson": "jsonl", "adj": "adjlist", "xlsx": "excel", "xlsm": "excel"},
}


@dataclass(frozen=True)
class File:
    name: str  # of the innermost file, when it came out of an archive
    data: bytes
    options: ReadOptions
    report: Report
    parts: Sequence[File] = ()  # of a Parquet folder, each named by its path in there

    @property
    def text(self) -> str:
        remedy = "Name its encoding, such as --encoding cp1252 or --encoding utf-16."
        try:
            text = self.data.decode(self.options.encoding).removeprefix("\ufeff").removesuffix("\x1a")
        except LookupError:
            raise InputError(f"--encoding {show(self.options.encoding)} is not a known text encoding.") from None
        except UnicodeDecodeError as error:
            line = len(self.data[: error.start + 1].splitlines())
            raise InputError(f"{self.report.origin}, line {line}: not {self.options.encoding} text. {remedy}") from None
        if "\0" in text:
            raise InputError(f"{self.report.origin}: has NUL bytes, so is not {self.options.encoding} text. {remedy}")
        return text

    @property
    def format(self) -> str:
        if self.options.format:
            return self.options.format
        extension = PurePosixPath(_PACKED.sub("", self.name)).suffix[1:].lower()
        head = self.data[:20_000].removeprefix(b"\xef\xbb\xbf")
        found = (name for name, signature in _SIGNATURES.items() if re.match(signature, head, re.IGNORECASE))
        name = next(found, _EXTENSIONS.get(extension, "csv"))
        for what, signature in _NOT_READ.items():
            if name not in ("graphml", "gexf") and re.match(signature, head, re.IGNORECASE):
                raise InputError(f"{self.report.origin}: this is {what}.")
        return name


@contextmanager
def parsing(origin: str, kind: str) -> Iterator[None]:
    """Turn a parser's failure into a refusal. Given damaged bytes, parsers raise errors of every class."""
    try:
        yield
    except InputError, MemoryError:
        raise
    except RecursionError:
        limits.enforce(origin, "its nesting", limits.NESTING + 1, limits.NESTING)
    except Exception as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).strip()
        raise InputError(f"{origin}: cannot be read as {kind}: {cause[:200]!r}. Export or copy it again.") from None


def stem(path: str | PathLike[str]) -> str:
    """A file's name without its extensions. KONECT puts the name last, as in out.karate."""
    name = _PACKED.sub("", Path(path).name)
    konect = re.fullmatch(r"out\.(?!(?:csv|tsv|txt|xlsx|mtx|net|edges)$)(.+)", name)
    return konect[1] if konect and konect[1] not in _EXTENSIONS else Path(name).stem


def origin_of(path: str | PathLike[str]) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_bytes(path: str | PathLike[str]) -> bytes:
    """A file's bytes. `-` is standard input."""
    try:
        if str(path) == "-":
            return _read_at_most(sys.stdin.buffer, limits.FILE_BYTES, origin_of(path), "its size in bytes")
        limits.enforce(str(path), "its size in bytes", Path(path).stat().st_size, limits.FILE_BYTES)
        with Path(path).open("rb") as stream:
            return _read_at_most(stream, limits.FILE_BYTES, str(path), "its size in bytes")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a file that you can read.") from None


def open_file(path: str | PathLike[str], options: ReadOptions, report: Report, wanted: str) -> File:
    """Read and unpack a file. `wanted` is a pattern for the name of the file to take from an archive of several."""
    if str(path) != "-" and Path(path).is_dir():
        return _open_folder(Path(path), options, report, wanted)
    name, data = Path(path).name, read_bytes(path)
    room = limits.unpacked_bytes(len(data))
    for _ in range(_ARCHIVE_DEPTH + 1):
        with parsing(report.origin, "an archive"):
            inner = _unpack(File(name, data, options, report), wanted, room)
        if inner is None:
            return File(name, data, options, report)
        name, data = inner
    raise InputError(f"{report.origin}: archives are nested past the limit of {_ARCHIVE_DEPTH}. Unpack it first.")


def _open_folder(folder: Path, options: ReadOptions, report: Report, wanted: str) -> File:
    """One table in many parts, as Spark, Dask and Hive write it."""
    if (folder / "_delta_log").exists():
        raise InputError(f"{folder}: a Delta table also keeps rows that were deleted. Export it as plain Parquet.")
    inside = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    paths = [path for path in inside if not any(name.startswith(("_", ".")) for name in path.parts)]
    is_table = folder.suffix.lower() == ".parquet" or all(re.match(_PART_NAME, path.name) for path in paths)
    if not paths or not is_table or not all("=" in name for path in paths for name in path.parts[:-1]):
        raise InputError(f"{folder}: is a folder, and not one table in parts. Give the path of a file in it.")
    limits.enforce(str(folder), "its size in bytes", sum((folder / p).stat().st_size for p in paths), limits.FILE_BYTES)
    parts = [replace(open_file(folder / path, options, report, wanted), name=path.as_posix()) for path in paths]
    parts = [part for part in parts if part.data] or parts[:1]
    report.notes.append(f"read {len(parts):,} part{'s' * (len(parts) > 1)}")
    if parts[0].format == "parquet":
        return replace(parts[0], parts=parts)
    if any("/" in part.name for part in parts):
        raise InputError(f"{folder}: keeps a column in the names of its folders. Write it as Parquet, or as one file.")
    texts = [part.data.removesuffix(b"\n") for part in parts]
    if len({text.partition(b"\n")[0] for text in texts}) == 1:  # each has the header
        texts[1:] = [text.partition(b"\n")[2] for text in texts[1:]]
    return replace(parts[0], data=b"\n".join(texts))


def choose_part(file: File, parts: Sequence[str], wanted: str, kind: str) -> str:
    """The sheet, archived file or matrix that --part names, else the only one, else the only one that is `wanted`."""
    asked = file.options.part
    if asked is not None:
        likely = [part for part in parts if asked.casefold() in (part.casefold(), PurePosixPath(part).name.casefold())]
    else:
        likely = [part for part in parts if re.search(wanted, PurePosixPath(part).name, re.IGNORECASE)]
        likely = likely or [part for part in parts if not re.search(NO_DATA_PART, part, re.IGNORECASE)]
    if not parts:
        raise InputError(f"{file.report.origin}: has no {kind} with data in it.")
    if len(parts) == 1 and (asked is None or kind == "file"):
        return parts[0]
    if len(likely) != 1:
        raise InputError(f"{file.report.origin}: name the {kind} to read with --part. It has {show_all(parts)}.")
    file.report.notes.append(f"read the {kind} {show(likely[0])}")
    return likely[0]


def _unpack(file: File, wanted: str, room: int) -> tuple[str, bytes] | None:
    stream, origin, what = io.BytesIO(file.data), file.report.origin, "its unpacked size in bytes"
    for signature, codec in _STREAMS.items():
        if re.match(signature, file.data):
            return file.name, _read_at_most(codec.open(stream), room, origin, what)
    if file.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with zipfile.ZipFile(stream) as archive:
            limits.enforce(origin, what, sum(member.file_size for member in archive.infolist()), room)
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                return None  # a workbook
            name = _choose_member(file, [name for name in archive.namelist() if not name.endswith("/")], wanted)
            return name, _read_at_most(archive.open(name), room, origin, what)
    if file.data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in file.data[:512]:
        with tarfile.open(fileobj=stream, mode="r:") as tar:
            name = _choose_member(file, [member.name for member in tar if member.isfile()], wanted)
            return name, _read_at_most(tar.extractfile(name), room, origin, what)
    return None


def _choose_member(file: File, names: list[str], wanted: str) -> str:
    names = [name for name in names if not _NOT_DATA.search(name)]
    # A description often sits beside the data under the same name: football.gml and football.txt.
    described = {str(PurePosixPath(name).with_suffix(".txt")) for name in names if not name.endswith(".txt")}
    return choose_part(file, [name for name in names if file.options.part or name not in described], wanted, "file")


def _read_at_most(stream: Any, limit: int, origin: str, what: str) -> bytes:
    taken = io.BytesIO()
    while chunk := stream.read(2**24):
        taken.write(chunk)
        limits.enforce(origin, what, taken.tell(), limit)
    return taken.getvalue()
