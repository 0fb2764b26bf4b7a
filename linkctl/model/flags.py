"""The matcher's options under the names of their flags, which are also their keys in a job file."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from linkctl.model.errors import InputError
from linkctl.model.options import ProfileOptions, UiutdcOptions

Flags = dict[str, Any]  # by name, such as "ignore-column"

JOB_FILE = "linkctl.toml"
_PLAIN = ("rounds", "threshold", "top", "paper", "epsilon", "theta")


def as_flags(options: Mapping[str, Any]) -> Flags:
    """From the fields of a method's options, as `asdict` gives them and a run stores them."""
    flags = {name.replace("_", "-"): value for name, value in options.items() if name != "profiles"}
    if "profiles" in options:
        profiles = asdict(ProfileOptions()) | options["profiles"]
        flags |= {
            "duplicates": list(options.get("duplicates", ())),
            "no-profiles": not profiles["use"],
            "same-column": list(map("=".join, profiles["pair"])),
            "ignore-column": list(profiles["ignore"]),
            "column-kind": list(map("=".join, profiles["kinds"])),
            "key": profiles["key"],
            "ids-are-handles": profiles["ids_are_handles"],
        }
    return flags


LINK_DEFAULTS = as_flags(asdict(UiutdcOptions(rounds=None)))


def matching_options(flags: Mapping[str, Any]) -> UiutdcOptions:
    """What `link` runs with. A flag that is left out has its default."""
    flags = LINK_DEFAULTS | dict(flags)
    changed = {name for name in _PLAIN if flags[name] != LINK_DEFAULTS[name]}
    if flags["paper"] and "threshold" in changed:
        raise InputError("--paper has no probabilities for --threshold to cut. Use --epsilon and --theta.")
    if not flags["paper"] and changed & {"epsilon", "theta"}:
        raise InputError("--epsilon and --theta belong to the published method. Add --paper, or use --threshold.")
    plain = {name: flags[name] for name in _PLAIN}
    return UiutdcOptions(**plain, profiles=profile_options(flags), duplicates=tuple(flags["duplicates"] or ()))


def profile_options(flags: Mapping[str, Any]) -> ProfileOptions:
    flags = LINK_DEFAULTS | dict(flags)
    options = ProfileOptions(
        use=not flags["no-profiles"],
        pair=_halves(flags["same-column"], "--same-column takes two titles, as in name=full_name"),
        ignore=tuple(flags["ignore-column"] or ()),
        kinds=_halves(flags["column-kind"], "--column-kind takes a title and a kind, as in born=birth-date"),
        key=flags["key"],
        ids_are_handles=flags["ids-are-handles"],
    )
    options.refuse_unheeded(flags["paper"])
    return options


def split_pair(text: str | None) -> tuple[str, str] | None:
    return None if text is None else _split(text, ",", "--pair takes two network names, as in twitter,foursquare")


def differences(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    """Such as "--threshold is 0.8, and was 0.9"."""
    return [
        f"--{name} is {_said(value)}, and was {_said(before[name])}"
        for name, value in now.items()
        if before.get(name, value) != value
    ]


def _said(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "not set" if value in (None, []) else " and ".join(value) if isinstance(value, list) else str(value)


def _halves(texts: Iterable[str] | None, usage: str) -> tuple[tuple[str, str], ...]:
    return tuple(_split(text, "=", usage) for text in texts or ())


def _split(text: str, separator: str, usage: str) -> tuple[str, str]:
    first, _, second = (part.strip() for part in text.partition(separator))
    if not first or not second:
        raise InputError(f"{usage}; got {text!r}.")
    return first, second
