"""IFN-UIL's options."""

from dataclasses import dataclass

from linkctl.model.errors import InputError


@dataclass(frozen=True)
class IfnUilOptions:
    top: int = 5
    seeds_only: bool = False  # otherwise confident inferred links join the seeds as anchors
    paper: bool = False  # the published model and score

    def __post_init__(self) -> None:
        if self.top < 1:
            raise InputError(f"--top must be 1 or more, not {self.top}.")
