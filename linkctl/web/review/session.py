"""One person's sitting: what was answered, what comes next, and the run in the background."""

from collections import Counter
from dataclasses import dataclass
from threading import Lock
from typing import Literal

from linkctl.model.errors import InputError, LinkctlError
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
        self.lock = Lock()
        self.answers: dict[Pair, Answer] = {}  # oldest first
        self.unused: set[Pair] = set()  # decided since the last run began
        self.problems: list[str] = []  # for the next page to show
        self.run: BackgroundRun | None = None
        self.running = False
        # A run is the database's one writer, so the answers given meanwhile wait for its end.
        self._waiting: list[tuple[Pair, Answer, bool]] = []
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

    def standing(self, pair: Pair, stored: Answer | None) -> Answer | None:
        """The pair's decision once the waiting ones are stored."""
        for waiting, answer, undo in reversed(self._waiting):
            if waiting == pair:
                return None if undo else answer
        return stored

    def answer(self, pair: Pair, answer: Answer) -> None:
        if answer == "skip":
            self.answers.setdefault(pair, answer)
            return
        self._decide(pair, answer, undo=False)
        self.answers.pop(pair, None)
        self.answers[pair] = answer
        self.unused.add(pair)

    def undo(self) -> Pair | None:
        """Take back the latest answer, and return its pair."""
        if not self.answers:
            return None
        pair, answer = next(reversed(self.answers.items()))
        self.take_back(pair, answer)
        return pair

    def take_back(self, pair: Pair, answer: Answer) -> None:
        if answer != "skip":
            try:
                self._decide(pair, answer, undo=True)
                self.unused ^= {pair}
            except InputError as error:  # it was changed elsewhere, and must not block the earlier answers' undo
                self.problems.append(str(error))
        self.answers.pop(pair, None)

    def link_again(self) -> None:
        if not self.running:
            self.running, self.unused = True, set()
            self.run = BackgroundRun(self.verbs.link, self._after_run)

    def _decide(self, pair: Pair, answer: Answer, undo: bool) -> None:
        if self.running:
            self._waiting.append((pair, answer, undo))
        else:
            self.verbs.decide(pair, answer, undo)

    def _after_run(self) -> None:
        with self.lock:
            for pair, answer, undo in self._waiting:
                try:
                    self.verbs.decide(pair, answer, undo)
                except LinkctlError as error:
                    self.problems.append(f"Your answer on {pair[0]} and {pair[1]} was not stored. {error}")
                    self.answers.pop(pair, None)
                    self.unused.discard(pair)
            self._waiting, self.running = [], False

    def _agenda(self, mode: Mode) -> Agenda:
        if not self.running and (version := self.verbs.version()) != self._version:
            self._version, self._agendas = version, {}
        if mode not in self._agendas:
            self._agendas[mode] = Agenda(self.verbs.questions() if mode == "questions" else self.verbs.sample())
        return self._agendas[mode]
