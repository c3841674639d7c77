"""The run context in which the model's code runs."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Container, Iterator
from typing import Any

import pytest
from tg_model.execution.evaluator import Evaluator
from tg_model.execution.graph_compiler import compile_graph
from tg_model.execution.run_context import RunContext
from unitflow import Quantity

from .expected import Values
from .python_values import as_python, is_equal
from .subject import Subject


def own_copy(value: Any) -> Any:
    """An effect may change a list or a dict in place, and the next run needs it as it was."""
    return copy.deepcopy(value) if isinstance(value, (list, dict, set)) else value


class Context(RunContext):
    """It works out a slot with `expr=` whenever that is read."""

    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self.subject = subject
        # The values that the run has named so far.
        self.known: dict[str, Any] = {}
        for key, value in subject.values.items():
            self.bind_input(subject.slots[key].stable_id, as_python(own_copy(value), subject.form_of(key)))

    def fork(self) -> Context:
        forked = Context(self.subject)
        forked.known = dict(self.known)
        forked._behavior_active_state = dict(self._behavior_active_state)
        forked._slot_records = {slot: copy.copy(record) for slot, record in self._slot_records.items()}
        for record in forked._slot_records.values():
            record.value = own_copy(record.value)
        return forked

    def put_back(self, earlier: Context, but: Container[str]) -> None:
        """The states, and each value that the run has counted on."""
        self._behavior_active_state = dict(earlier._behavior_active_state)
        for key, known in self.known.items():
            slot_id = self.subject.slot_at(key).stable_id
            if key in but or known is ... or slot_id in self.subject.computed:
                continue
            self._slot_records.pop(slot_id, None)
            if slot_id in earlier._slot_records:
                self._slot_records[slot_id] = earlier._slot_records[slot_id]

    def get_value(self, slot_id: str) -> Any:
        self._enforce_behavior_slot(slot_id)
        if slot_id not in self.subject.computed or slot_id in self._slot_records:
            return super().get_value(slot_id)
        graph, handlers = compile_graph(self.subject.model)
        needed = graph.dependency_closure([f"val:{self.subject.model.id_registry[slot_id].path_string}"])
        inputs = {}
        for each in filter(None, (graph.get_node(node).slot_id for node in needed)):
            if each in self._slot_records and self._slot_records[each].is_ready:
                unit = self.subject.slots[self.subject.keys[each]].metadata.get("unit")
                inputs[each] = as_python(self._slot_records[each].value, unit)
        # What has been given a value is not worked out again.
        needed -= {
            cause
            for node in needed
            if graph.get_node(node).slot_id in inputs
            for cause in graph.dependencies_of(node)
            if not cause.startswith("val:")
        }
        evaluated = RunContext()
        Evaluator(graph.induced_subgraph(needed), compute_handlers=handlers).evaluate(evaluated, inputs)
        return evaluated.get_value(slot_id)

    @contextlib.contextmanager
    def unbounded(self) -> Iterator[None]:
        """tg-model lets no effect reach a part outside its own, though connections lead there."""
        scopes = self._behavior_scope_stack
        self._behavior_scope_stack = []
        try:
            yield
        finally:
            self._behavior_scope_stack = scopes

    def state_of(self, part: Any) -> str | None:
        initial: str | None = getattr(part.definition_type, "_tg_initial_state_name", None)
        return self.get_active_behavior_state(part.path_string) or initial

    def value_at(self, key: str) -> Any:
        try:
            return self.get_value(self.subject.slot_at(key).stable_id)
        except ValueError:
            return None

    def compare_value(self, key: str, expected: Any) -> None:
        actual = self.value_at(key)
        form = self.subject.form_of(key)
        if not is_equal(actual, expected, form or self.subject.slot_at(key).metadata.get("unit")):
            pytest.fail(f"{key} is {actual}, and not {as_python(expected, form)}")

    def store(self, values: Values) -> None:
        for key, value in values.items():
            old = self.value_at(key)
            new = as_python(value, self.subject.form_of(key))
            # Code may read a quantity's magnitude, which counts in the unit that the quantity has.
            if isinstance(old, Quantity) and isinstance(new, Quantity) and old.unit != new.unit:
                new = new.to(old.unit)
            self.bind_input(self.subject.slot_at(key).stable_id, new)
