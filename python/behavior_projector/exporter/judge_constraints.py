"""Lets tg-model evaluate the constraints of the model's requirements, with the values at which the model starts."""

from __future__ import annotations

import copy
import re
from collections.abc import Container, Iterator
from typing import Any

from tg_model.execution.dependency_graph import NodeKind
from tg_model.execution.evaluator import Evaluator
from tg_model.execution.graph_compiler import compile_graph
from tg_model.execution.instances import RequirementPackageInstance
from tg_model.execution.run_context import RunContext

from .declarations import Json, without_none
from .design import Design
from .print_constraint import print_constraint, print_value
from .slot_values import unit_of

# A sum over a thousand parts would bury the values that decide.
MOST_SLOTS_NAMED = 12


def judge_constraints(design: Design, written: Container[str]) -> list[Json]:
    """One entry for each constraint, and for each further allocation that gives it other values.

    `written` has the ids of the slots that effects write.
    """
    declared = list(constraints_in(design))
    if not declared:
        return []
    judged: list[dict[str, Json]] = [{} for _ in declared]
    for model in one_allocation_each(design.configured):
        try:
            evaluation = Evaluation(design, model, [f"check:{each.path_string}.{name}" for each, name, _ in declared])
            outcomes = [evaluation.outcome_of(each, name, written) for each, name, _ in declared]
        except Exception as error:
            outcomes = [{"verdict": "unknown", "reason": f"tg-model cannot evaluate the model: {error}"}] * len(judged)
        for alike, outcome in zip(judged, outcomes, strict=True):
            alike.setdefault(repr({**outcome, "to": None}), outcome)
    return [
        without_none(
            {
                "requirement": below_root(requirement),
                "name": name,
                "condition": print_constraint(condition, f"{below_its_part(design, requirement)}."),
                **outcome,
                "to": outcome.get("to") if len(alike) > 1 else None,
            }
        )
        for (requirement, name, condition), alike in zip(declared, judged, strict=True)
        for outcome in alike.values()
    ]


def constraints_in(design: Design) -> Iterator[tuple[Any, str, Any]]:
    """Each with its requirement, its name and its expression."""
    for each in design.configured.id_registry.values():
        if isinstance(each, RequirementPackageInstance):
            for name, node in design.contexts[each.package_type].nodes.items():
                if node.kind == "constraint":
                    yield each, name, node.metadata.get("_expr")


def one_allocation_each(configured: Any) -> Iterator[Any]:
    """tg-model reads only a requirement's last `inputs`, so it would pass two wheels of which the first is too weak."""
    with_inputs: dict[str, list[Any]] = {}
    for each in configured.allocations:
        if each.parameter_overrides:
            with_inputs.setdefault(each.requirement.path_string, []).append(each)
    for turn in range(max(map(len, with_inputs.values()), default=1)):
        model = copy.copy(configured)
        model.allocations = [each[min(turn, len(each) - 1)] for each in with_inputs.values()]
        model._compiled_graph = None
        yield model


def below_root(element: Any) -> str:
    return ".".join(element.instance_path[1:])


def below_its_part(design: Design, element: Any) -> str:
    return ".".join(element.instance_path[len(design.part_around(element).instance_path) :])


def listed(slots: list[Any]) -> str:
    more = len(slots) - MOST_SLOTS_NAMED
    return ", ".join(map(below_root, slots[:MOST_SLOTS_NAMED])) + (f" and {more} more" if more > 0 else "")


def describe_error(message: str) -> str:
    """tg-model keeps only an exception's text, and that of a fraction's division by zero is `Fraction(1, 0)`."""
    return "It cannot be worked out: " + re.sub(r"Fraction\(-?\d+, 0\)", "division by zero", message)


class Evaluation:
    """Of the given checks, and of only what they need."""

    def __init__(self, design: Design, model: Any, checks: list[str]) -> None:
        self.design = design
        self.graph, handlers = compile_graph(model)
        inputs = {}
        for slot_id, value in design.values.items():
            unit = unit_of(model.id_registry[slot_id])
            is_plain = unit and not isinstance(value, bool) and hasattr(value, "as_integer_ratio")
            inputs[slot_id] = value * unit if is_plain else value
        self.context = RunContext()
        needed = self.graph.induced_subgraph(self.upstream(checks))
        result = Evaluator(needed, compute_handlers=handlers).evaluate(self.context, inputs)
        self.results = {each.name: each for each in result.constraint_results}
        # tg-model 1.3 has no `issues`.
        issues = getattr(result, "issues", ())
        self.errors = {each.path: each.message for each in issues if each.kind == "compute_error"}

    def causes_of(self, node: str) -> list[str]:
        """A `computed_by=` may start any tool, so it is not run."""
        causes = self.graph.dependencies_of(node)
        return sorted({each for each in causes if self.graph.get_node(each).kind is not NodeKind.EXTERNAL_COMPUTATION})

    def upstream(self, nodes: list[str]) -> set[str]:
        found = set(nodes)
        pending = list(nodes)
        for node in pending:
            causes = [each for each in self.causes_of(node) if each not in found]
            found.update(causes)
            pending += causes
        return found

    def slot_at(self, node: str) -> Any:
        return self.design.configured.id_registry[self.graph.get_node(node).slot_id]

    def has_value(self, slot: Any) -> bool:
        return bool(self.context.get_or_create_record(slot.stable_id).is_ready)

    def outcome_of(self, requirement: Any, name: str, written: Container[str]) -> Json:
        # tg-model 1.3 has no result for a constraint that is blocked, and no `state` in the others.
        result = self.results.get(f"{requirement.path_string}.{name}")
        state = getattr(result, "state", "passed" if result.passed else "failed") if result else "blocked"
        check = f"check:{requirement.path_string}.{name}"
        upstream = sorted(self.upstream([check]))
        operands = [self.slot_at(node) for node in self.causes_of(check)]
        sources = [self.slot_at(node) for node in upstream if node.startswith("val:") and not self.causes_of(node)]
        shown = dict.fromkeys(operands + (sources if len(sources) <= MOST_SLOTS_NAMED else []))
        values = [
            {
                "name": below_root(slot).removeprefix(f"{below_root(requirement)}."),
                "value": print_value(self.context.get_value(slot.stable_id), unit_of(slot))
                + (" at the start" if slot.stable_id in written else ""),
            }
            for slot in shown
            if self.has_value(slot)
        ]
        is_blocked = state == "blocked"
        reason = result and result.evidence and describe_error(result.evidence)
        return {
            "verdict": "unknown" if is_blocked else state,
            "values": values or None,
            "reason": (is_blocked and self.why_blocked(upstream, sources)) or reason or None,
            "to": (getattr(result, "allocation_target_path", None) or "").partition(".")[2] or None,
        }

    def why_blocked(self, upstream: list[str], sources: list[Any]) -> str | None:
        missing = [slot for slot in sources if not self.has_value(slot)]
        if not missing:
            return next((describe_error(self.errors[node]) for node in upstream if node in self.errors), None)
        advice = f"Give {listed(missing)} a value, in behavior_values or with --values."
        return f"{advice} A computed_by= is not run." if any(slot.has_computed_by for slot in missing) else advice
