"""A job as a TOML file. Its paths are relative to its own folder, and a mistake in it is named by its line."""

import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from linkctl.loaders.job import NO_FILE, ROLES, read_options, with_paths
from linkctl.loaders.report import show
from linkctl.model.errors import InputError
from linkctl.model.flags import Flags, matching_options, split_pair

Place = tuple[str | int, ...]  # the keys that lead to a value


class Kind(NamedTuple):
    wanted: str  # in words
    fits: Callable[[Any], bool]


class Each(NamedTuple):
    """A table with one such value for each network."""

    kind: Kind | dict[str, Any]


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value != ""


def _one_or_more(kind: Kind, wanted: str) -> Kind:
    return Kind(wanted, lambda value: all(map(kind.fits, value if isinstance(value, list) else [value])))


TEXT = Kind("text in quotes", _is_text)
FILE = Kind(
    "a file's path in quotes, with / between folders",
    lambda value: _is_text(value) and value != NO_FILE and not re.search("[\0-\x1f]", value),  # as from "data\new.csv"
)
TEXTS = _one_or_more(TEXT, 'a list such as ["one", "two"]')
SWITCH = Kind("true or false, without quotes", lambda value: isinstance(value, bool))
COUNT = Kind("a whole number, without quotes", lambda value: type(value) is int)
NUMBER = Kind("a number, without quotes", lambda value: type(value) in (int, float))
COLUMN = Kind("a title in quotes, or a position", lambda value: _is_text(value) or type(value) is int)
PAIR = Kind('two networks, such as "crm,shop"', TEXTS.fits)
OUT = Kind(FILE.wanted, lambda value: value == NO_FILE or FILE.fits(value))

LOAD_KEYS: dict[str, Any] = {
    **dict.fromkeys(("networks", "accounts"), Each(FILE)),
    **dict.fromkeys(("query", "accounts-query"), Each(TEXT)),
    "things": Each(_one_or_more(FILE, f"{FILE.wanted}, or a list of them")),
    "seeds": FILE,
    **dict.fromkeys(("seeds-query", "separator", "decimal", "encoding", "format", "part"), TEXT),
    **dict.fromkeys(("source", "target", "weight", "type", "id-column"), COLUMN),
    **dict.fromkeys(("undirected", "header"), SWITCH),
}
ATTACH_KEYS = {"label": TEXT, "id": TEXT, "edges": TEXTS, "things": TEXTS, "properties": TEXTS, "undirected": SWITCH}
JOB_KEYS: dict[str, Any] = {
    **LOAD_KEYS,
    **dict.fromkeys(("replace", "full", "paper", "no-profiles", "ids-are-handles"), SWITCH),
    **dict.fromkeys(("duplicates", "same-column", "ignore-column", "column-kind"), TEXTS),
    **dict.fromkeys(("threshold", "epsilon", "theta"), NUMBER),
    **dict.fromkeys(("rounds", "top"), COUNT),
    "key": TEXT,
    "pair": PAIR,
    "out": OUT,
    "attach": Each(ATTACH_KEYS),
    "ingest": [LOAD_KEYS],
}
_LOGIN = "(neo4j.?)?(pass(word|wd)?|user(name)?|uri|url|auth|database|connection)|neo4j"


class _MistakeError(Exception):
    def __init__(self, place: Place, problem: str) -> None:
        self.place, self.problem = place, problem


def read_job(path: Path) -> Flags:
    try:
        text = path.read_bytes().decode("utf-8-sig")
        job = _checked(tomllib.loads(text), JOB_KEYS, ())
        _check_values(job)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. `linkctl save-job` writes one from the last run.") from None
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save the file as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).rpartition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", where)) else _unfinished_line(text)
        raise InputError(f"{path}, line {line}: this is not valid TOML. {problem}.") from None
    except _MistakeError as mistake:
        raise InputError(f"{path}, line {_line_of(text, mistake.place)}: {mistake.problem}") from None
    return with_paths(job, lambda given: str(path.parent / Path(given).expanduser()))


def checked_flags(flags: Mapping[str, Any]) -> Flags:
    """The same keys as a Python call gives them, with `_` for `-`. None is as good as left out."""

    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name: plain(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(plain, value))
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    given = {name.replace("_", "-"): plain(value) for name, value in flags.items() if value is not None}
    try:
        return _checked(given, {key: kind for key, kind in JOB_KEYS.items() if key not in ("attach", "ingest")}, ())
    except _MistakeError as mistake:
        raise InputError(mistake.problem) from None


def job_text(job: Mapping[str, Any], folder: Path) -> str:
    """For a file in `folder`. Sources are dotted keys, not tables, so that a key can be added below them."""

    def relative(path: str) -> str:
        with suppress(ValueError):  # it is on another drive
            path = os.path.relpath(path, folder.resolve())
        return Path(path).as_posix()

    def lines(table: Mapping[str, Any]) -> str:
        return "".join(
            "".join(f"{key}.{tomli_w.dumps({name: each})}" for name, each in value.items())
            if isinstance(value, Mapping)
            else tomli_w.dumps({key: value})
            for key, value in table.items()
        )

    job = with_paths(job, relative)
    parts = [lines({key: value for key, value in job.items() if key not in ("attach", "ingest")})]
    parts += [f"[[ingest]]\n{lines(load)}" for load in job.get("ingest", ())]
    parts += [tomli_w.dumps({"attach": {name: table}}) for name, table in job.get("attach", {}).items()]
    return "\n".join(filter(None, parts))


def _checked(value: Any, kind: Any, place: Place) -> Any:
    """The value in the one form in which the flags give it."""
    name = ".".join(key for key in place if isinstance(key, str))
    if isinstance(kind, Kind):
        if not kind.fits(value):
            raise _MistakeError(place, f"{name} must be {kind.wanted}.{_misplaced(place)}")
        if kind is PAIR:
            return ",".join(value) if isinstance(value, list) else value
        if kind is TEXTS:
            return value if isinstance(value, list) else [value]
        return float(value) if kind is NUMBER else str(value) if kind is COLUMN else value
    if isinstance(kind, list):
        if not isinstance(value, list):
            raise _MistakeError(place, f"write each of these tables as [[{name}]], in double brackets.")
        return [_checked(each, kind[0], (*place, number)) for number, each in enumerate(value)]
    if not isinstance(value, dict):
        form = f"{name}.NAME = …" if isinstance(kind, Each) and isinstance(kind.kind, Kind) else "[attach.NAME]"
        raise _MistakeError(place, f"{name} must be a table, as in {'[[ingest]]' if name == 'ingest' else form}")
    if isinstance(kind, Each):
        return {key: _checked(each, kind.kind, _network(place, key, each)) for key, each in value.items()}
    for key in (key for key in value if key not in kind):
        raise _MistakeError((*place, key), f"unknown key {show(key)}. {_advice(key, kind)}")
    return {key: _checked(each, kind[key], (*place, key)) for key, each in value.items()}


def _network(place: Place, name: str, value: Any) -> Place:
    """A key that is added at the end of the file lands in its last table, where it would pass for a network."""
    if re.fullmatch("pass(word|wd)", name, re.IGNORECASE):
        raise _MistakeError((*place, name), _advice(name, {}))
    if name in ("seeds", "out", "key", "pair", "encoding", "id-column") and isinstance(value, str):
        raise _MistakeError((*place, name), f"{name} is an option, not a network.{_misplaced((*place, name))}")
    return (*place, name)


def _misplaced(place: Place) -> str:
    is_inside = len(place) == 2 and place[0] in ROLES and place[1] in JOB_KEYS
    return f" Move it above [{place[0]}]." if is_inside else ""


def _advice(key: str, known: Mapping[str, Any]) -> str:
    if re.fullmatch(_LOGIN, key, re.IGNORECASE):
        return "A job holds no login. Set NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD instead."
    if key == "yes":
        return "A job cannot agree in advance to losing data. Pass --yes to the one run that should."
    if key in JOB_KEYS:
        return "Move it above the first table."
    if close := get_close_matches(key.lower().replace("_", "-"), known, n=1):
        return f"Did you mean {close[0]}?"
    return f"The keys are {', '.join(sorted(known))}."


def _check_values(job: Flags) -> None:
    """The flags' own checks. Each message names its flag, which leads to the line."""
    checks: list[tuple[Place, Flags, Callable[[Flags], object]]] = [
        *(((), job, check) for check in (matching_options, read_options, lambda each: split_pair(each.get("pair")))),
        *((("ingest", number), load, read_options) for number, load in enumerate(job.get("ingest", ()))),
    ]
    for place, table, check in checks:
        try:
            check(table)
        except InputError as error:
            named = [key for key in re.findall(r"--([a-z-]+)", str(error)) if key in table]
            raise _MistakeError((*place, *named[:1]), str(error)) from None
    for name, table in job.get("attach", {}).items():
        for key in (key for key in ("label", "id") if key not in table):
            raise _MistakeError(("attach", name), f"attach.{name} needs its {key}.")
    for place, table, _ in checks:
        for file, query in (("networks", "query"), ("accounts", "accounts-query")):
            for name in table.get(file, {}).keys() & table.get(query, {}).keys():
                raise _MistakeError((*place, query, name), f"{name} has both {file} and {query}. Keep one.")


def _statements(text: str) -> Iterator[tuple[int, int, Flags]]:
    """The first and last line of each statement, with the file up to there. The parser itself keeps no lines."""
    lines, first = text.split("\n"), 1
    for last in range(1, len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError):
            yield first, last, tomllib.loads("\n".join(lines[:last]) + "\n")
            first = last + 1


def _unfinished_line(text: str) -> int:
    return 1 + max((last for _, last, _ in _statements(text)), default=0)


def _line_of(text: str, place: Place) -> int:
    def holds(found: Any) -> bool:
        with suppress(LookupError, TypeError):
            for key in place:
                found = found[key]
            return True
        return False

    return next(first for first, _, found in _statements(text) if holds(found))
