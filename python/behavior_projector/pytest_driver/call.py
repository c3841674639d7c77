"""Compares what a part does with one event to what the run expects."""

from __future__ import annotations

from collections import deque
from typing import Any

import pytest
from tg_model.execution import behavior

from .context import Context
from .expected import Expected, Values
from .python_values import as_python, fields_of, is_equal

OUTCOMES = {
    "fired": "a transition fires",
    "guard_failed": "a guard refuses",
    "no_match": "no transition fires",
    "raised": "its code raises",
}


class Call:
    """An event that a part is still handling."""

    def __init__(self, context: Context, part: Any, expected: Expected) -> None:
        self.context = context
        self.part = part
        self.expected = expected
        self.source = context.state_of(part)
        transitions = (each for each in behavior._behavior_spec(part) if each["on"].path[-1] == expected.event)
        self.transition = next((each for each in transitions if each["from_state"].path[-1] == self.source), {})
        self.answers = {name: deque(each) for name, each in expected.given.items()}
        self.has_asked = False
        # By port and kind, the items that no connection has carried.
        self.unheard: list[tuple[str, str, Any]] = []
        # While an effect runs that could not be followed: what it has sent, by part and event.
        self.withheld: list[tuple[str, str, Any]] | None = None

    def begin(self, payload: Any) -> None:
        expected = self.expected
        self.compare_data(f"{expected}", payload, expected.data, (expected.part, expected.event))
        if expected.source is None:
            return
        if self.source != expected.source:
            pytest.fail(f"{expected}: it was in {self.source} instead")
        if not self.transition:
            pytest.fail(f"{expected}: no transition fires")
        if (target := self.transition["to_state"].path[-1]) != expected.target:
            pytest.fail(f"{expected}: it went to {target}, and not to {expected.target}")
        if (self.transition.get("when") is not None) != expected.guarded:
            pytest.fail(f"{expected}: the guard is {'gone' if expected.guarded else 'new'}")
        if (self.transition.get("effect") or None) != expected.effect:
            pytest.fail(f"{expected}: another effect ran")

    def given_answer(self, predicate: Any) -> bool | None:
        """None for a guard whose own code decides."""
        is_the_transitions = not self.has_asked and predicate is self.transition.get("when")
        self.has_asked = True
        for name, answers in self.answers.items():
            declared = self.part.definition_type.compile()["nodes"].get(name, {})
            named = declared.get("metadata", {}).get("_predicate")
            if answers and (named is predicate if named else is_the_transitions):
                return answers.popleft()
        return None

    def end(self, outcome: str) -> None:
        expected = self.expected
        if outcome != expected.outcome:
            pytest.fail(f"{expected}: {OUTCOMES[outcome]}, and it was expected that {OUTCOMES[expected.outcome]}")
        if expected.unread:
            return
        if unasked := [name for name, answers in self.answers.items() if len(answers) == len(expected.given[name])]:
            pytest.fail(f"{expected}: the guard {unasked[0]} is not asked")
        sent = ", ".join(f"{kind} from {port}" for port, kind, _ in self.unheard) or "nothing"
        wanted = ", ".join(f"{kind} from {port}" for port, kind, _ in expected.unheard) or "nothing"
        if sent != wanted:
            pytest.fail(f"{expected}: no connection carries {sent}, and that was expected of {wanted}")
        for (port, kind, payload), item in zip(self.unheard, expected.unheard, strict=True):
            self.compare_data(f"{expected}, sending {kind}", payload, item.data, (port, kind))

    def compare_data(self, where: str, payload: Any, data: Values | None, taker: tuple[str, str]) -> None:
        """A field whose value is not known is not listed."""
        fields = fields_of(payload)
        for name, value in (data or {}).items():
            form = self.context.subject.forms.get((*taker, name))
            if not is_equal(fields.get(name), value, form):
                pytest.fail(f"{where}: {name or 'the data'} is {fields.get(name)}, and not {as_python(value, form)}")
