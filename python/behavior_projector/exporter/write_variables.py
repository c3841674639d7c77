"""Describes a part's parameters and attributes as variables, with their values."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from .class_settings import rules_of
from .declarations import Json, without_none
from .design import Design, Variable
from .stand_ins.shapes import Shape, encode, members_of
from .tracing.paths import Paths, Run
from .tracing.trace_slots import is_external, starting_shapes
from .write_code import CodeWriter

TYPES = {"boolean": "boolean", "number": "number", "quantity": "number", "text": "text", "enum": "text"}


def named_in_rules(design: Design) -> list[Variable]:
    """A rule may name a slot that no code reads. One that only shares a word with a rule does no harm."""
    claims = [each.metadata.get("holds_when") for cls in design.parts for each in design.contexts[cls].nodes.values()]
    rules = [rule for cls in design.parts for rule in rules_of(cls) if isinstance(rule, dict)]
    conditions = [
        value for rule in rules for key, value in rule.items() if key not in ("name", "doc", "verifies", "given")
    ]
    words = set(
        re.findall(
            r"\w+", json.dumps([conditions, [each for each in claims if isinstance(each, str)]], ensure_ascii=False)
        )
    )
    return [each for variables in design.variables.values() for each in variables.values() if each.names[-1] in words]


def as_json(value: Any, variable: Variable, design: Design) -> tuple[Any, str | None]:
    """In the variable's unit. For what a bundle cannot hold, None and the reason."""
    Run.current = Run(Paths(design.place_of(variable.cls, variable.path[0]) if is_odd(value) else ""), ())
    expr = encode(value, variable.holder)[0]
    if expr.op == "opaque":
        return None, expr.value
    return int(expr.value) if expr.op == "number" and expr.value.is_integer() and abs(
        expr.value
    ) < 2**53 else expr.value, None


def is_odd(value: Any) -> bool:
    return not isinstance(getattr(value, "magnitude", value), (int, float, str))


def describe_variables(writer: CodeWriter) -> Iterator[tuple[Json, Any]]:
    """Each variable, and the part's own value where that is not the variable's `initial`."""
    design = writer.design
    facts = writer.tracer.facts
    for variable in design.variables.get(writer.cls, {}).values():
        metadata = variable.metadata
        slot = design.configured.handle(".".join((writer.part.path_string, *variable.path)))
        is_used = bool(facts.get(("used", variable)))
        has_value = any(each.stable_id in design.values for each in variable.slots)
        if not is_used and not (len(variable.path) == 1 and (has_value or variable.bounds or metadata.get("external"))):
            continue
        written = facts.get(("written", variable))
        initial, _ = as_json(metadata.get("initial"), variable, design)
        value, why_unknown = as_json(design.values.get(slot.stable_id), variable, design)
        shapes = starting_shapes(design, variable, written) | facts.get(("holds", variable))
        types = {TYPES[shape.kind] for shape in shapes if shape.kind in TYPES}
        entry: Json = {
            "name": ".".join(variable.names),
            "doc": metadata.get("doc") if isinstance(metadata.get("doc"), str) else None,
        }
        if variable.is_computed and written:
            entry["opaque"] = f"{variable.holder.name} has an expr=, and an effect writes it too. Use two attributes"
        elif variable.is_computed:
            entry["computed"] = writer.printer().expression(
                writer.expression_of(writer.tracer.job_for(writer.part, variable))
            )
        elif len(types) > 1:
            entry["opaque"] = f"{variable.holder.name} holds values of different kinds. Keep to one"
            value = None
        elif why_unknown or (slot.has_computed_by and slot.stable_id not in design.values):
            entry["opaque"] = why_unknown or f"{variable.holder.name} comes from computed_by=. Give it a value"
        else:
            # A part's values cannot say that it starts without one.
            entry["initial"] = None if value is None else initial
            entry |= {
                key: [as_json(each, variable, design)[0] for each in values] for key, values in variable.bounds.items()
            }
            if is_external(design, variable, slot, written):
                use = variable.holder.best_use(facts.get(("used as", variable.holder)))
                known = [shape for shape in shapes if shape.kind in TYPES]
                entry |= {"external": True} | ({} if variable.bounds else bounds_for(known[0] if known else use))
        yield without_none(entry | {"unit": unit_shown(variable)}), None if value == entry.get("initial") else value


def bounds_for(shape: Shape | None) -> Json:
    if shape and shape.kind == "enum":
        return {"values": list(members_of(shape.detail))}
    return {"type": TYPES.get(shape.kind if shape else "", "number")}


def unit_shown(variable: Variable) -> str | None:
    holder = variable.holder
    unit = holder.declared_unit or next(iter(holder.units.values()), None) or variable.metadata.get("unit")
    return None if unit is None or str(unit) in ("", "1") else str(unit)


def describe_input_data(writer: CodeWriter, event: str) -> Json:
    """What the code has shown of the data with which the world sends an event."""
    design = writer.design
    facts = writer.tracer.facts
    is_delivered = len(facts.get(("delivered", writer.cls, event))) == len(design.parts[writer.cls])
    if design.is_timed(writer.cls, event):
        return {}
    if not facts.get(("reads data", writer.cls, event)) or (
        is_delivered and not design.contexts[writer.cls].nodes[event].metadata.get("external")
    ):
        return {}

    def bounds_of(name: str) -> Json:
        holder = design.field_holder(event, name)
        use = holder.best_use(facts.get(("used as", holder)))
        return bounds_for(use) | ({"unit": str(use.unit)} if name and use and use.unit else {})

    uses = facts.get(("used as", design.field_holder(event, "")))
    carried = [shape.detail[1] for shape in facts.get(("carries", writer.cls, event, "")) if shape.kind == "record"]
    names = sorted({use.detail for use in uses if use.kind == "record"}.union(*carried))
    return {"fields": [{"name": name, **bounds_of(name)} for name in names]} if names else bounds_of("") if uses else {}
