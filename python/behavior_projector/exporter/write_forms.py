"""Says which of a bundle's numbers are quantities in Python, and which of its texts are members of an enum.

A derived test needs that to give the real code its values.
"""

from __future__ import annotations

from collections.abc import Collection, Container, Iterator

from .declarations import Json, without_none
from .program.print_program import as_plain
from .stand_ins.shapes import Holder, Shape
from .tracing.trace_slots import starting_shapes
from .write_code import CodeWriter


def describe_forms(writer: CodeWriter, exported: Container[str]) -> Iterator[Json]:
    design = writer.design
    facts = writer.tracer.facts

    def form_of(holder: Holder, held: Collection[Shape]) -> Json:
        holders = [shape.detail for shape in held if shape.kind == "open"] or [holder]
        uses = [each.best_use(facts.get(("used as", each))) for each in sorted(holders, key=lambda each: each.name)]
        known = sorted((shape for shape in held if shape.kind not in ("open", "none")), key=repr)
        shape = next(filter(None, [*known, *uses]), None)
        if shape and shape.kind == "enum":
            return {"enum": f"{shape.detail.__module__}:{shape.detail.__qualname__}"}
        if not shape or not shape.unit:
            return {}
        scale = shape.unit.scale
        numbers = {"dimension": list(shape.unit.dimension.exponents), "scale": str(scale.coefficient)}
        return without_none({"unit": str(shape.unit) or "1", **numbers, "pi_power": scale.pi_power or None})

    for variable in design.variables.get(writer.cls, {}).values():
        name = ".".join(variable.names)
        if name in exported:
            held = starting_shapes(design, variable, facts.get(("written", variable))) | facts.get(("holds", variable))
            if form := form_of(variable.holder, held):
                yield {"name": name, **form}
    for event in design.names_of(writer.cls, "event"):
        if not facts.get(("reads data", writer.cls, event)):
            continue
        shapes = facts.get(("carries", writer.cls, event, ""))
        sent = {as_plain(name) for shape in shapes if shape.kind == "record" for name in shape.detail[1]}
        read = {use.detail for use in facts.get(("used as", design.field_holder(event, ""))) if use.kind == "record"}
        for name in sorted(sent | read) or [""]:
            if form := form_of(design.field_holder(event, name), facts.get(("carries", writer.cls, event, name))):
                yield without_none({"event": event, "name": name or None, **form})
