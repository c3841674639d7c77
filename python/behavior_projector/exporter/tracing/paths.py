"""Finds a function's paths by calling it again and again, with other answers to what it asks."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from ..errors import shown_place
from ..program.expressions import Expr, negate, opaque
from ..program.merge_paths import TooLargeError
from ..program.statements import RETURNS, Statement, Stretch, Unread

MOST_PATHS = 2000
# Calls and turns of loops, on all paths together.
MOST_STEPS = 500_000

# By their ids, the code objects that report to a run.
TRACED_CODE: dict[int, Any] = {}


class Domain(NamedTuple):
    values: list[float]
    # Otherwise they are only what its bounds allow, and code can set it to another.
    is_whole: bool


class PathEnd(BaseException):
    """Leaves the user's code. It is no `Exception`, so that the user's handlers let it pass."""


class Paths:
    """All that the runs of one function have found."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.stretches = [Stretch(0)]
        self.pending: list[tuple[bool, ...]] = [()]
        self.joins: dict[Hashable, Stretch] = {}
        self.steps = 0

    def add_stretch(self) -> Stretch:
        self.stretches.append(Stretch(len(self.stretches)))
        return self.stretches[-1]

    def explore(self, follow: Callable[[tuple[bool, ...]], None]) -> None:
        for _ in range(MOST_PATHS):
            follow(self.pending.pop())
            if self.steps > MOST_STEPS:
                break
            if not self.pending:
                return
        raise TooLargeError


@dataclass
class Mark:
    """A moment of a run. Paths that part after it differ only in their locals, unless one changes an object."""

    key: Hashable
    stretch: Stretch
    mutations: int
    answers: dict[Hashable, bool]
    names: dict[str, Any]
    turns: int = 0
    forked_turns: int = 0
    forks: int = 0


class Run:
    """One call of the function. It repeats the given `choices`, and takes each later fork's first way."""

    current: Run

    def __init__(self, paths: Paths, choices: tuple[bool, ...]) -> None:
        self.paths = paths
        self.choices = list(choices)
        self.forks = 0
        self.stretch = paths.stretches[0]
        self.answers: dict[Hashable, bool] = {}
        self.reads: dict[Expr, Expr] = {}
        # By the name of what it has read, a way to ask for the few values that this can have.
        self.domains: dict[Expr, Callable[[], Domain | None]] = {}
        self.serial = 0
        self.mutations = 0
        self.has_sent = False
        # By their ids, the objects of this run that a library may have changed, and why.
        self.spoiled: dict[int, tuple[Any, str]] = {}
        self.is_over = False
        # How many `try` and `with` blocks are open.
        self.handlers = 0

    def step(self) -> None:
        self.paths.steps += 1
        if self.is_over or self.paths.steps > MOST_STEPS:
            self.stop()

    def stop(self) -> NoReturn:
        self.is_over = True
        raise PathEnd

    def next_serial(self) -> tuple[int, int]:
        self.serial += 1
        return self.stretch.number, self.serial

    def add(self, statement: Statement) -> None:
        if self.is_over:
            self.stop()
        if not self.stretch.following:
            self.stretch.statements.append(statement)
        if statement.op != "let":
            self.reads = {}
            self.has_sent |= statement.op in ("send", "opaque")

    def read(self, expression: Expr) -> Expr:
        """A name for the value that it has now, since a later write or send may change that."""
        if expression not in self.reads:
            name = Expr("local", value=self.next_serial())
            self.add(Statement("let", name, (expression,)))
            self.reads[expression] = name
        return self.reads[expression]

    def decide(self, condition: Expr) -> bool:
        if condition.op == "boolean":
            return bool(condition.value)
        if condition not in self.answers:
            answer = self.fork(condition)
            if condition.op == "opaque":
                return answer
            self.answers |= {condition: answer, negate(condition): not answer}
        return self.answers[condition]

    def fork(self, condition: Expr) -> bool:
        if self.is_over:
            self.stop()
        stretch = self.stretch
        if not stretch.following:
            stretch.condition = condition
            stretch.following = [self.paths.add_stretch(), self.paths.add_stretch()]
            self.paths.pending.append((*self.choices, False))
            self.choices.append(True)
        elif stretch.condition != condition:
            # The code has asked something else than last time, so its paths cannot be put together.
            self.paths.steps = MOST_STEPS + 1
            self.stop()
        answer = self.choices[self.forks]
        self.forks += 1
        self.stretch = stretch.following[0 if answer else 1]
        return answer

    def has_returned(self) -> bool:
        """Forks on whether the send that was just added returns or raises."""
        return self.fork(RETURNS)

    def mark(self, names: dict[str, Any]) -> Mark:
        return Mark(self.next_serial(), self.stretch, self.mutations, dict(self.answers), dict(names))

    def join(self, mark: Mark, state: Hashable) -> None:
        """Ends the run if another has been here in this state, so that n `if`s in a row take n + 1 runs."""
        if self.is_over:
            self.stop()
        if not self.stretch.following:
            key = (mark.key, mark.turns, self.has_sent, state)
            is_known = key in self.paths.joins
            if not is_known:
                self.paths.joins[key] = self.paths.add_stretch()
            self.stretch.following = [self.paths.joins[key]]
            if is_known:
                self.stop()
        self.stretch = self.stretch.following[0]
        # What follows must hold for each path that joins here.
        self.answers = dict(mark.answers)
        self.reads = {}

    def cause(self, what: str) -> str:
        """The words with the place in the user's code that is running."""
        frame: Any = sys._getframe()
        while frame and id(frame.f_code) not in TRACED_CODE:
            frame = frame.f_back
        return f"{shown_place(frame.f_code.co_filename, frame.f_lineno) if frame else self.paths.place}: {what}"

    def maybe(self, cause: str) -> bool:
        return self.fork(opaque(cause))

    def add_unread(self, cause: str, extent: str) -> None:
        self.add(Statement("opaque", Unread(cause, extent)))

    def give_up(self, cause: str) -> NoReturn:
        self.add_unread(cause, "rest")
        self.stop()


def decide(condition: Expr) -> bool:
    return Run.current.decide(condition)


def cause_here(what: str) -> str:
    return Run.current.cause(what)


def give_up(what: str) -> NoReturn:
    Run.current.give_up(cause_here(what))
