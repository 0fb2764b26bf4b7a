"""The answers of one sitting, and what follows from them: the next pair to show, and a spot check's tally."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

Pair = tuple[str, str]  # ids, with the networks in name order
Answer = Literal["yes", "no", "skip"]


class Agenda:
    """Pairs in the order in which to show them. They are drawn only as they are needed."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._undrawn = iter(pairs)
        self._drawn: list[Pair] = []

    def __iter__(self) -> Iterator[Pair]:
        yield from self._drawn
        for pair in self._undrawn:
            self._drawn.append(pair)
            yield pair


def work_through(agenda: Agenda, answers: dict[Pair, Answer]) -> tuple[Pair | None, Counter[Answer]]:
    """The first pair without an answer, and the answers before it. A yes is also a no to each of its rivals.

    Later answers are not counted, because pairs that a person picked out are no random sample.
    """
    confirmed = [{pair[side] for pair, answer in answers.items() if answer == "yes"} for side in (0, 1)]
    tally: Counter[Answer] = Counter()
    for pair in agenda:
        answer = answers.get(pair)
        if answer != "yes" and (pair[0] in confirmed[0] or pair[1] in confirmed[1]):
            answer = "no"
        if answer is None:
            return pair, tally
        tally[answer] += 1
    return None, tally
