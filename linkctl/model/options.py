"""The matchers' options. Importing this is cheap, so the command can show the defaults in its help."""

from dataclasses import dataclass

from linkctl.model.errors import InputError


@dataclass(frozen=True)
class ProfileOptions:
    """How the profile columns are used. By default, those with the same title on both sides are compared."""

    use: bool = True
    pair: tuple[tuple[str, str], ...] = ()  # columns whose titles differ but which hold the same thing
    ignore: tuple[str, ...] = ()
    key: str | None = None  # a column whose equal values mean the same person
    ids_are_handles: bool = False


@dataclass(frozen=True)
class UiutdcOptions:
    rounds: int | None = 8  # None: as many as help
    threshold: float = 0.9
    top: int = 5
    profiles: ProfileOptions = ProfileOptions()
    paper: bool = False
    epsilon: float = 0.1  # the paper's least similarity of two communities
    theta: float = 0.02  # the paper's least similarity of two accounts

    def __post_init__(self) -> None:
        for name in ("rounds", "top"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise InputError(f"--{name} must be 1 or more, not {getattr(self, name)}.")
        for name in ("threshold", "epsilon", "theta"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"--{name} must be between 0 and 1, not {getattr(self, name)}.")
