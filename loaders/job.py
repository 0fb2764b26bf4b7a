"""A job: the flags of `link` as a table, with the networks to attach and any further loads.

A load is the flags of one `ingest`. It has sources, each under a key and mostly a network's name, and read options.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.model.flags import LINK_DEFAULTS, Flags
from linkctl.store.registry import folded

# What each key of a source gives. One network has one source in each role, except for things.
ROLES = {
    "networks": "edges",
    "query": "edges",
    "accounts": "profiles",
    "accounts-query": "profiles",
    "things": "things",
    "seeds": "seeds",
    "seeds-query": "seeds",
}
FILE_KEYS = ("networks", "accounts", "things", "seeds")
READ_DEFAULTS = {"undirected": False} | {each.name.replace("_", "-"): each.default for each in fields(ReadOptions)}
NO_FILE = "-"  # standard input, or in a record of loads anything else that cannot be read again

Source = tuple[str, str, str]  # its key, its network or "" for the seeds, and its path or query
Reading = tuple[ReadOptions, bool]  # and whether it is undirected

# The keys that a flag leaves without effect, by the flag and its value.
_OF_PROFILES = ("key", "same-column", "ignore-column", "column-kind")
_RULED_OUT = {
    ("no-profiles", True): _OF_PROFILES,
    ("paper", True): (*_OF_PROFILES, "ids-are-handles", "threshold"),
    ("paper", False): ("epsilon", "theta"),
}


def sources(load: Mapping[str, Any]) -> Iterator[Source]:
    for key in (key for key in ROLES if key in load):
        for name, given in (load[key] if isinstance(load[key], Mapping) else {"": load[key]}).items():
            yield from ((key, name, each) for each in (given if isinstance(given, list) else [given]))


def with_sources(load: Mapping[str, Any], wanted: Sequence[Source]) -> Flags:
    """The same flags, with these sources in place of its own."""
    new: Flags = {}
    for key, name, given in wanted:
        if key == "things":
            new.setdefault(key, {}).setdefault(name, []).append(given)
        elif name:
            new.setdefault(key, {})[name] = given
        else:
            new[key] = given
    return new | {key: value for key, value in load.items() if key not in ROLES}


def role(source: Source) -> tuple[str, str]:
    return ROLES[source[0]], folded(source[1])


def with_paths(job: Mapping[str, Any], change: Callable[[str], str]) -> Flags:
    """With each file's path changed."""

    def changed(path: str) -> str:
        return path if path == NO_FILE else change(path)

    new = with_sources(job, [(key, name, changed(at) if key in FILE_KEYS else at) for key, name, at in sources(job)])
    if "out" in job:
        new["out"] = changed(job["out"])
    if "ingest" in job:
        new["ingest"] = [with_paths(load, change) for load in job["ingest"]]
    return new


def read_options(load: Mapping[str, Any]) -> ReadOptions:
    given = {key.replace("-", "_"): load[key] for key in READ_DEFAULTS if key in load and key != "undirected"}
    return ReadOptions(**given)


def read_flags(options: ReadOptions = DETECT, undirected: bool = False) -> Flags:
    """Those that are not at their defaults."""
    flags = {"undirected": undirected} | {name.replace("_", "-"): value for name, value in vars(options).items()}
    return {key: value for key, value in flags.items() if value != READ_DEFAULTS[key]}


def loads(job: Mapping[str, Any]) -> list[Flags]:
    """In the order in which they run. Each of `ingest` inherits the job's read options."""
    shared = {key: job[key] for key in READ_DEFAULTS if key in job}
    every = [*(shared | load for load in job.get("ingest", ())), with_sources(shared, list(sources(job)))]
    return [load for load in every if any(sources(load))]


def overridden(job: Mapping[str, Any], flags: Mapping[str, Any]) -> Flags:
    """A source takes the place of the job's for that network and role, and is read as that one was."""
    ruled_out = {key for (flag, value), keys in _RULED_OUT.items() if flags.get(flag) is value for key in keys}
    every, new = loads(job) or [{key: job[key] for key in READ_DEFAULTS if key in job}], list(sources(flags))
    place = {role(source): number for number, load in enumerate(every) for source in sources(load)}
    reading = {key: flags[key] for key in READ_DEFAULTS if key in flags}
    changed = []
    for number, load in enumerate(every):
        own = [source for source in new if place.get(role(source), len(every) - 1) == number]
        changed.append(with_sources(load, _replacing(list(sources(load)), own, new)) | reading)
    rest = {key: value for key, value in job.items() if key not in ruled_out} | dict(flags)
    return {key: value for key, value in rest.items() if key not in (*ROLES, *READ_DEFAULTS)} | {"ingest": changed}


def _replacing(old: list[Source], own: list[Source], new: list[Source]) -> list[Source]:
    """The order of the networks stays, since it is that of the columns in a seeds file with no titles."""
    order, replaced = [*map(role, [*old, *own])], {*map(role, new)}
    kept = [source for source in old if role(source) not in replaced]
    return sorted([*kept, *own], key=lambda source: order.index(role(source)))


def after_load(earlier: Sequence[Flags], load: Flags, replace: bool) -> list[Flags]:
    """The fewest loads that give what `earlier` and then `load` gave."""
    new, as_before = _readings(load), {each for before in earlier for each in _readings(before).items()}
    replaced = {role(source) for source in new if replace}

    def stays(source: Source, how: Reading) -> bool:
        return new[source] == how if source in new else role(source) not in replaced

    kept = [only(before, [each[0] for each in _readings(before).items() if stays(*each)]) for before in earlier]
    kept = [before for before in kept if any(sources(before))]
    fresh = [source for source, how in new.items() if (source, how) not in as_before]
    if not fresh:
        return kept
    wanted = {source: new[source] for source in fresh}
    if kept:
        wanted = _readings(kept[-1]) | wanted
        for reading in (kept[-1], load):
            if _readings(joined := with_sources(reading, list(wanted))) == wanted:
                return [*kept[:-1], joined]
    return [*kept, load]


def only(load: Mapping[str, Any], staying: Sequence[Source]) -> Flags:
    """The load of some of its sources, each read as before."""
    return with_sources(read_flags(*_readings(load)[staying[0]]), staying) if staying else {}


def _readings(load: Mapping[str, Any]) -> dict[Source, Reading]:
    """How each source is read. A load's options describe its sources of the first role that it has."""
    options, every = read_options(load), list(sources(load))
    first = ROLES[every[0][0]] if every else None
    return {
        source: (
            options if ROLES[source[0]] == first else options.beside_edges(),
            ROLES[source[0]] == "edges" and load.get("undirected", False),
        )
        for source in every
    }


def changed_options(flags: Mapping[str, Any]) -> Flags:
    return {key: value for key, value in flags.items() if value != LINK_DEFAULTS[key]}
