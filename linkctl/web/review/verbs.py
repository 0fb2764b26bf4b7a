"""What the page needs done. The API hands it these, since a page does not reach the database itself."""

from collections.abc import Iterable
from typing import Protocol

from linkctl.model.explanation import AccountRef, PairExplanation
from linkctl.model.progress import Progress
from linkctl.web.review.answers import Answer, Pair


class Verbs(Protocol):
    networks: tuple[str, str]  # in name order

    def version(self) -> object:
        """Something that changes with each load and run."""

    def questions(self) -> Iterable[Pair]:
        """The open pairs, the most useful first."""

    def sample(self) -> Iterable[Pair]:
        """Inferred links in a random order."""

    def explain(self, pair: Pair) -> PairExplanation: ...

    def best_pair(self, account: AccountRef) -> Pair | None:
        """The account with its partner, or else its best candidate."""

    def search(self, text: str, limit: int) -> dict[AccountRef, list[str]]:
        """Up to `limit` accounts of each network, with their profile values."""

    def decide(self, pair: Pair, answer: Answer, undo: bool) -> None:
        """Store a yes or no, or take it back."""

    def link(self, progress: Progress) -> str:
        """Run again with the last run's options, and say what came of it."""

    def precision_interval(self, right: int, total: int) -> tuple[float, float]: ...
