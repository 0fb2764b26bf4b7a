"""One person's sitting: what was answered, what comes next, and the run in the background."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import RLock
from typing import Literal

from linkctl.model.errors import LinkctlError
from linkctl.web.review.answers import Agenda, Answer, Pair, work_through
from linkctl.web.review.run import BackgroundRun
from linkctl.web.review.verbs import Verbs

Mode = Literal["questions", "spot-check"]


@dataclass(frozen=True)
class SpotCheck:
    tally: Counter[Answer]
    precision: float | None  # None until a link has been judged
    interval: tuple[float, float] | None  # 95%, and wide enough for the skipped links to be all right or all wrong


class Session:
    """Hold `lock` around every use."""

    def __init__(self, verbs: Verbs) -> None:
        self.verbs = verbs
        self.lock = RLock()
        self.answers: dict[Pair, Answer] = {}  # oldest first
        self.unused: set[Pair] = set()  # decided since the last run began
        self.problems: list[str] = []  # for the next page to show
        self.run: BackgroundRun | None = None
        self.running = False
        # A run is the database's one writer, so the answers given meanwhile wait for its end.
        self.waiting: list[Callable[[], object]] = []
        self._version: object = None
        self._agendas: dict[Mode, Agenda] = {}

    def upcoming(self, mode: Mode) -> Pair | None:
        return work_through(self._agenda(mode), self.answers)[0]

    def spot_check(self) -> SpotCheck:
        tally = work_through(self._agenda("spot-check"), self.answers)[1]
        right, judged = tally["yes"], tally["yes"] + tally["no"]
        if not judged:
            return SpotCheck(tally, None, None)
        low = self.verbs.precision_interval(right, tally.total())[0]
        high = self.verbs.precision_interval(right + tally["skip"], tally.total())[1]
        return SpotCheck(tally, right / judged, (low, high))

    def answer(self, pair: Pair, answer: Answer) -> None:
        if answer != "skip":
            if self.running:
                self.waiting.append(partial(self._store_late, pair, answer))
            else:
                self.verbs.decide(pair, answer)
            self.unused.add(pair)
        elif self.answers.get(pair, "skip") != "skip":
            return
        self.answers.pop(pair, None)
        self.answers[pair] = answer

    def undo(self) -> Pair | None:
        """Take back the latest answer, and return its pair."""
        if not self.answers:
            return None
        pair, answer = next(reversed(self.answers.items()))
        self.take_back(pair, answer)
        return pair

    def take_back(self, pair: Pair, answer: Answer) -> None:
        if answer != "skip":
            if self.running:
                self.waiting.append(partial(self.verbs.decide, pair, answer, undo=True))
            else:
                self.verbs.decide(pair, answer, undo=True)
            self.unused ^= {pair}
        self.answers.pop(pair, None)

    def link_again(self) -> None:
        if not self.running:
            self.running, self.unused = True, set()
            self.run = BackgroundRun(self.verbs.link, self._after_run)

    def _after_run(self) -> None:
        with self.lock:
            for write in self.waiting:
                try:
                    write()
                except LinkctlError as error:
                    self.problems.append(f"An answer given during the run was not stored. {error}")
            self.waiting, self.running = [], False

    def _store_late(self, pair: Pair, answer: Answer) -> None:
        try:
            self.verbs.decide(pair, answer)
        except LinkctlError:
            self.answers.pop(pair, None)
            self.unused.discard(pair)
            raise

    def _agenda(self, mode: Mode) -> Agenda:
        if not self.running and (version := self.verbs.version()) != self._version:
            self._version, self._agendas = version, {}
        if mode not in self._agendas:
            self._agendas[mode] = Agenda(self.verbs.questions() if mode == "questions" else self.verbs.sample())
        return self._agendas[mode]
