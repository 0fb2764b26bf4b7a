"""What the reviewers share: the questions, the decisions, and the run in the background."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Literal

from linkctl.model.decision import Change, Decision, Pair, ordered
from linkctl.model.errors import InputError, LinkctlError
from linkctl.model.explanation import AccountRef
from linkctl.web.review.answers import VERDICTS, Agenda, Answer, outcomes
from linkctl.web.review.reviewer import Reviewer, Step
from linkctl.web.review.run import BackgroundRun
from linkctl.web.review.verbs import Networks, Verbs

Mode = Literal["questions", "spot-check"]


@dataclass(frozen=True)
class SpotCheck:
    tally: Counter[Answer]
    precision: float | None  # None until a link has been judged
    interval: tuple[float, float] | None  # 95%, and wide enough for the skipped links to be all right or all wrong


def fingerprint(person: Iterable[AccountRef]) -> str:
    return hashlib.sha256(repr(sorted(map(str, person))).encode()).hexdigest()[:16]


class Session:
    """Hold `lock` around every use."""

    def __init__(self, verbs: Verbs, networks: Networks, login: str) -> None:
        self.verbs = verbs
        self.networks = networks  # those to start with
        self.login = login  # a reviewer's name until they give another
        self.lock = Lock()
        self.reviewers: dict[str, Reviewer] = {}  # by their browser's cookie
        self.versions: dict[Networks, object] = {}
        self.run: BackgroundRun | None = None
        self.running = False
        # A run is the database's one writer, so the changes made meanwhile are checked at once and stored at its end.
        self._waiting: list[tuple[Reviewer, tuple[Change, ...]]] = []
        self._unused: set[Decision] = set()  # made or taken back since the last run began
        self._agendas: dict[tuple[Networks, Mode], Agenda] = {}

    @property
    def waiting(self) -> list[Change]:
        return [change for _, changes in self._waiting for change in changes]

    @property
    def unused(self) -> int:
        """How many pairs' decisions the last run has not seen."""
        return len({decision.pair for decision in self._unused})

    def decisions(self) -> dict[Pair, Decision]:
        """Oldest first, as they will stand once the waiting ones are stored."""
        standing = {decision.pair: decision for decision in self.verbs.decisions()}
        for change in self.waiting:
            standing.pop(change.decision.pair, None)
            if not change.undo:
                standing[change.decision.pair] = change.decision
        return standing

    def agenda(self, networks: Networks, mode: Mode) -> Agenda:
        if not self.running:
            before, self.versions = self.versions, self.verbs.versions()
            unchanged = [each for each, version in self.versions.items() if before.get(each) == version]
            self._agendas = {key: agenda for key, agenda in self._agendas.items() if key[0] in unchanged}
        if (networks, mode) not in self._agendas:
            draw = self.verbs.questions if mode == "questions" else self.verbs.sample
            self._agendas[networks, mode] = Agenda(draw(networks), self.verbs.duplicates())
        return self._agendas[networks, mode]

    def upcoming(self, reviewer: Reviewer, networks: Networks, mode: Mode) -> Pair | None:
        """The first open pair that they have not skipped. One on another's screen waits until no other is left."""
        agenda, skipped = self.agenda(networks, mode), reviewer.skipped
        held = {other.question for other in self.reviewers.values() if other is not reviewer}
        chosen = None
        for pair, answer in outcomes(agenda, self.decisions()):
            if answer is None and pair not in skipped:
                if pair not in held:
                    chosen = pair
                    break
                chosen = chosen or pair
        reviewer.ask(chosen)
        agenda.asked.update([chosen] if chosen else [])
        return chosen

    def spot_check(self, networks: Networks) -> SpotCheck:
        """From everyone's answers, as far as the sample has been asked: pairs that were picked out are not random."""
        agenda = self.agenda(networks, "spot-check")
        skipped = {pair for reviewer in self.reviewers.values() for pair in reviewer.skipped}
        tally: Counter[Answer] = Counter()
        for pair, answer in outcomes(agenda, self.decisions()):
            if answer or pair in skipped:
                tally[answer or "skip"] += 1
            elif pair not in agenda.asked:
                break
        right, judged = tally["yes"], tally["yes"] + tally["no"]
        if not judged:
            return SpotCheck(tally, None, None)
        low = self.verbs.precision_interval(right, tally.total())[0]
        high = self.verbs.precision_interval(right + tally["skip"], tally.total())[1]
        return SpotCheck(tally, right / judged, (low, high))

    def answer(self, reviewer: Reviewer, pair: Pair, answer: Answer, reason: str | None = None) -> None:
        earlier = reviewer.answers.get(pair)
        if answer == "skip":
            if earlier is None or (earlier != "skip" and pair not in self.decisions()):
                reviewer.steps.append(Step(pair, answer))
            return
        decision = Decision.now(pair, VERDICTS[answer], reviewer.name)
        if made := self._make(reviewer, [Change(decision, by=reviewer.name, reason=reason)]):
            reviewer.steps.append(Step(pair, answer, made))
        elif earlier != answer:
            reviewer.steps.append(Step(pair, answer))
            reviewer.messages.append(f"Someone else had already answered “{answer}” for {pair[0]} and {pair[1]}.")

    def take_back(self, reviewer: Reviewer, pair: Pair, answer: Answer, reason: str | None = None) -> None:
        """Take back the decision on a pair, whoever made it."""
        decision = self.decisions().get(pair)
        if not decision or decision.verdict != VERDICTS[answer]:
            raise InputError(f"The “{answer}” for {pair[0]} and {pair[1]} has been taken back already.")
        reviewer.steps.append(
            Step(pair, "take back", self._make(reviewer, [Change(decision, True, reviewer.name, reason)]))
        )

    def split_off(self, reviewer: Reviewer, account: AccountRef, seen: str) -> None:
        """Reject an account against each other account of its person, if that is still as it was `seen`."""
        person = self.verbs.person(account, self.waiting)
        others = [each for each in person if each != account]
        if fingerprint(person) != seen or not others:
            raise InputError(f"This person's accounts have changed since the page was shown, so {account} was left.")
        rejections = [Decision.now(ordered(account, other), "rejected", reviewer.name) for other in others]
        changes = [Change(decision, by=reviewer.name) for decision in rejections]
        reviewer.steps.append(Step((account, others[0]), "split off", self._make(reviewer, changes)))

    def undo(self, reviewer: Reviewer) -> Step | None:
        """Reverse what the reviewer's latest step changed, and return that step."""
        if not reviewer.steps:
            return None
        step = reviewer.steps[-1]
        try:
            if step.changes:
                self._make(reviewer, [change.inverse(reviewer.name) for change in step.changes])
            elif step.action != "skip":
                reviewer.messages.append("Your answer had changed nothing, so undoing it changes nothing either.")
        except InputError as error:  # it was overtaken, and must not block the undoing of earlier steps
            reviewer.messages.append(f"Nothing was undone. {error}")
        return reviewer.steps.pop()

    def link_again(self, networks: Networks) -> None:
        if not self.running:
            self.running, self._unused = True, set()
            self.run = BackgroundRun(partial(self.verbs.link, networks), self._after_run)

    def _make(self, reviewer: Reviewer, changes: Sequence[Change]) -> tuple[Change, ...]:
        """Returns those that changed anything."""
        made = tuple(self.verbs.check(changes, self.waiting) if self.running else self.verbs.store(changes))
        if made and self.running:
            self._waiting.append((reviewer, made))
        self._unused ^= {change.decision for change in made}
        return made

    def _after_run(self) -> None:
        with self.lock:
            for reviewer, changes in self._waiting:
                try:
                    self.verbs.store(changes)
                except LinkctlError as error:
                    a, b = changes[0].decision.pair
                    reviewer.messages.append(f"Your answer on {a} and {b} was not stored. {error}")
                    reviewer.steps = [step for step in reviewer.steps if step.changes != changes]
                    self._unused ^= {change.decision for change in changes}
            self._waiting, self.running = [], False
