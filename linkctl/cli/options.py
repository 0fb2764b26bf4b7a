"""Options that several commands share."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from linkctl.model.flags import Flags, matching_options, profile_options
from linkctl.model.flags import split_pair as split_pair
from linkctl.model.options import COLUMN_KINDS, ProfileOptions, UiutdcOptions

PairOption = Annotated[
    str | None,
    typer.Option("--pair", metavar="A,B", help="Which two networks, when more are loaded. A,A is inside one."),
]
TopOption = Annotated[int, typer.Option("--top", metavar="N", help="How many candidates to keep for each account.")]


def by_flag(fields: Mapping[str, Any]) -> Flags:
    return {name.replace("_", "-"): value for name, value in fields.items()}


def expand_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the fields of each dataclass parameter as options, so that commands can share one declaration."""
    declared = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in declared.items() if dataclasses.is_dataclass(each.annotation)
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [field for name, each in declared.items() for field in fields.get(name, {name: each}).values()]

    @functools.wraps(command)
    def regroup(**values: Any) -> None:
        grouped = {name: groups[name](**{field: values.pop(field) for field in fields[name]}) for name in groups}
        command(**grouped, **values)

    regroup.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])  # type: ignore[attr-defined]
    regroup.__annotations__ = {each.name: each.annotation for each in flat}
    return regroup


@dataclass(frozen=True)
class ProfileFlags:
    no_profiles: Annotated[
        bool, typer.Option("--no-profiles/--profiles", show_default=False, help="Use no profile columns.")
    ] = False
    same_column: Annotated[
        list[str] | None, typer.Option(metavar="A=B", help="Compare two profile columns whose titles differ.")
    ] = None
    ignore_column: Annotated[list[str] | None, typer.Option(metavar="TITLE", help="Leave a profile column out.")] = None
    column_kind: Annotated[
        list[str] | None,
        typer.Option(metavar="TITLE=KIND", help=f"Say what a profile column holds: {', '.join(COLUMN_KINDS)}."),
    ] = None
    key: Annotated[
        str | None, typer.Option(metavar="TITLE", help="A profile column whose equal values mean the same person.")
    ] = None
    ids_are_handles: Annotated[
        bool,
        typer.Option(
            "--ids-are-handles/--no-ids-are-handles", show_default=False, help="Count similar account ids as evidence."
        ),
    ] = False

    def options(self, paper: bool = False) -> ProfileOptions:
        return profile_options(by_flag(vars(self)) | {"paper": paper})


@dataclass(frozen=True)
class UiutdcFlags:
    threshold: Annotated[
        float,
        typer.Option(metavar="P", help="Write the links at least this probable; 0 writes every best one-to-one guess."),
    ] = UiutdcOptions.threshold
    top: TopOption = UiutdcOptions.top
    duplicates: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A person may have several accounts in this network: find them too."),
    ] = None
    paper: Annotated[
        bool,
        typer.Option(
            "--paper/--no-paper", show_default=False, help="Use the published similarity in place of the learned one."
        ),
    ] = False
    epsilon: Annotated[float, typer.Option(help="With --paper: the least similarity of two communities.")] = (
        UiutdcOptions.epsilon
    )
    theta: Annotated[float, typer.Option(help="With --paper: the least similarity of two accounts.")] = (
        UiutdcOptions.theta
    )

    def options(self, rounds: int | None, profiles: ProfileFlags) -> UiutdcOptions:
        return matching_options(by_flag(vars(self) | vars(profiles)) | {"rounds": rounds})
