"""The registry: every linking method, and what it can do. Importing this loads none of them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields, replace
from pkgutil import resolve_name
from typing import Any

from linkctl.model.errors import InputError
from linkctl.model.options import UiutdcOptions


@dataclass(frozen=True)
class Method:
    """`score(task, context)` returns `Scores`, or just a frame with the columns a, b and score."""

    name: str
    score: Callable[..., Any]
    probabilities: bool = False  # its scores are probabilities, so the threshold decides its links
    uses: tuple[str, ...] = ("top", "threshold")  # the options that it reads
    joint: bool = False  # `score` takes a list of tasks, one for every two networks, and returns a list
    command: str | None = None  # the verb that stores its result, which is also the stored run's `method`
    writes_links: bool = True  # otherwise only its candidates are stored
    paper: bool = False  # it is what its command runs with --paper

    def check_duplicates(self, networks: Collection[str]) -> None:
        """Refuse to search these networks for duplicates, if it cannot."""
        if networks and "duplicates" not in self.uses:
            subject = "--paper" if self.paper else f"The method {self.name}"
            raise InputError(
                f"{subject} allows a person one account in each network, so it needs two networks and no --duplicates."
            )

    def settle(self, options: UiutdcOptions) -> UiutdcOptions:
        """The options that it will really use. The others have their defaults."""
        used: dict[str, Any] = {
            each.name: getattr(options, each.name) for each in fields(options) if each.name in self.uses
        }
        settled = UiutdcOptions(**used, paper=self.paper)
        # Only a method with probabilities can tell when further rounds have stopped helping.
        return settled if self.probabilities else replace(settled, rounds=settled.rounds or UiutdcOptions.rounds)


def _lazy(target: str) -> Callable[..., Any]:
    return lambda *arguments: resolve_name(f"linkctl.pipeline.methods.{target}")(*arguments)


DEFAULT = Method(
    "uiutdc",
    _lazy("uiutdc.matcher:uiutdc"),
    True,
    ("top", "threshold", "rounds", "profiles", "duplicates"),
    command="uiutdc",
)
PUBLISHED = Method(
    "uiutdc-paper",
    _lazy("uiutdc.published:published_uiutdc"),
    uses=("top", "rounds", "epsilon", "theta"),
    command="uiutdc",
    paper=True,
)
EMBEDDING = Method(
    "ifn-uil", _lazy("ifn_uil.matcher:score"), uses=("top",), joint=True, command="ifn-uil", writes_links=False
)
METHODS = {
    method.name: method
    for method in (
        DEFAULT,
        PUBLISHED,
        Method("gumm", _lazy("uiutdc.published:gumm"), uses=("top",)),
        Method("hlnm", _lazy("uiutdc.published:hlnm"), uses=("top",)),
        EMBEDDING,
        replace(EMBEDDING, name="ifn-uil-paper", paper=True),
        Method("euia", _lazy("baselines.mapped:euia"), uses=("top",)),
        Method("apan", _lazy("baselines.mapped:apan"), uses=("top",)),
    )
}
# The values that `method` can have on a stored run, link or candidate.
STORED_METHODS = list(dict.fromkeys(method.command for method in METHODS.values() if method.command))


def method_named(method: str | Method) -> Method:
    if isinstance(method, Method):
        return method
    if method not in METHODS:
        raise InputError(f"There is no method called {method!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[method]


def linking_method(options: UiutdcOptions) -> Method:
    """What `link` and `uiutdc` run. It refuses the options that would do nothing."""
    options.profiles.refuse_unheeded(options.paper)
    method = variant_of(DEFAULT, options.paper)
    method.check_duplicates(options.duplicates)
    return method


def variant_of(method: Method, paper: bool) -> Method:
    """What a method's command runs, with or without --paper."""
    return next(each for each in METHODS.values() if (each.command, each.paper) == (method.command, paper))
