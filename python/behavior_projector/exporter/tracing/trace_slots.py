"""What traced code gets when it reads a slot, and what it leaves when it writes one."""

from __future__ import annotations

import math
from typing import Any

from tg_model.execution.run_context import SlotState

from ..design import Design, Variable, path_below
from ..errors import ExportError
from ..program.expressions import NULL, Expr, compare
from ..program.statements import Failure, Statement
from ..stand_ins.base import StandIn, Unknown, unknown
from ..stand_ins.numbers import MOST_VALUES
from ..stand_ins.shapes import NONE, Shape, decode, encode
from .facts import Notes
from .paths import Domain, Run, cause_here


def shapes_of_given(value: Any, variable: Variable) -> list[Shape]:
    """A plain number for a slot with a unit is a quantity, unless the code treats it as a plain number."""
    holder = variable.holder
    shapes = encode(value, holder)[1]
    if holder.declared_unit and shapes[0].kind == "number":
        return [Shape("open", holder, shapes[0].denominator)]
    return shapes


def is_external(design: Design, variable: Variable, slot: Any, written: frozenset[str]) -> bool:
    has_source = slot.stable_id in design.values or slot.stable_id in written or slot.has_computed_by
    return bool(variable.metadata.get("external")) or not (has_source or variable.is_computed)


def starting_shapes(design: Design, variable: Variable, written: frozenset[str]) -> set[Shape]:
    """What it can hold before any effect has written it."""
    given = [design.values[slot.stable_id] for slot in variable.slots if slot.stable_id in design.values]
    shapes = {shape for value in given for shape in shapes_of_given(value, variable)}
    if any(is_external(design, variable, slot, written) for slot in variable.slots):
        for values in variable.bounds.values():
            shapes |= {shape for value in values for shape in shapes_of_given(value, variable)}
        if "values" not in variable.bounds:
            shapes.add(Shape("open", variable.holder))
    return shapes


def domain_of(design: Design, variable: Variable, shapes: set[Shape], written: frozenset[str]) -> Domain | None:
    """The numbers that a slot can have, if they are few."""

    def as_numbers(values: Any) -> list[float]:
        encoded = (encode(each, variable.holder)[0] for each in values)
        return sorted({each.value for each in encoded if each.op == "number"})

    if variable.is_computed:
        return None
    is_from_outside = any(is_external(design, variable, slot, written) for slot in variable.slots)
    if not written and not is_from_outside:
        return Domain(as_numbers(design.values.get(slot.stable_id) for slot in variable.slots), is_whole=True)
    if "values" in variable.bounds:
        return Domain(as_numbers(variable.bounds["values"]), is_whole=False)
    ends = as_numbers(variable.bounds.get("range", ()))
    if ends and not is_from_outside and all(shape.denominator == 1 for shape in shapes - {NONE}):
        whole = range(math.ceil(ends[0]), math.floor(ends[-1]) + 1)
        return Domain([float(each) for each in whole[: MOST_VALUES + 1]], is_whole=False)
    return None


class Slots:
    """`part` is the one whose program is being written."""

    def __init__(self, design: Design, part: Any) -> None:
        self.design = design
        self.part = part

    def leaf(self, slot_id: str, can_fail: bool = False) -> Expr:
        owner, variable = self.design.slots[slot_id]
        Notes.current.tell(("used", variable))
        path = (*(path_below(self.part, owner) or ()), *variable.names)
        return Expr("computed" if variable.is_computed else "variable", value=path, can_fail=can_fail)

    def may_be_unset(self, variable: Variable) -> bool:
        if variable.is_computed or variable.metadata.get("external"):
            return False
        return not Notes.current.get("written", variable) <= self.design.values.keys()

    def is_null(self, slot_id: str) -> bool:
        run = Run.current
        return run.decide(run.read(compare("==", self.leaf(slot_id, can_fail=True), NULL)))

    def read(self, slot_id: str) -> Any:
        run = Run.current
        notes = Notes.current
        variable = self.design.slots[slot_id][1]
        name = variable.holder.name
        written = notes.get("written", variable)
        if variable.is_computed and written:
            return unknown(f"{name} has an expr=, and an effect writes it too. Use two attributes")
        if variable.slots[0].has_computed_by and slot_id not in self.design.values:
            return unknown(f"{name} comes from computed_by=, which is not run. Give it a value in behavior_values")
        shapes = starting_shapes(self.design, variable, written) | notes.get("holds", variable)
        may_be_unset = self.may_be_unset(variable)
        can_fail = may_be_unset or NONE in shapes or (variable.is_computed and bool(notes.get("fails", variable)))
        if (may_be_unset or NONE in shapes) and self.is_null(slot_id):
            both = f"{name} may be None or not set, which look alike. Start it with initial=None"
            if NONE in shapes and not (may_be_unset and run.maybe(cause_here(both))):
                return None
            raise ValueError(f"{name} has no value")
        leaf = self.leaf(slot_id, can_fail)
        if not shapes - {NONE}:
            end_without_value(f"ValueError: {name} has no value")

        def read_leaf() -> Expr:
            local = run.read(leaf)
            run.domains[local] = lambda: domain_of(self.design, variable, shapes, written)
            return local

        return decode(shapes, read_leaf, variable.holder)

    def state(self, slot_id: str) -> Any:
        variable = self.design.slots[slot_id][1]
        if self.may_be_unset(variable) and self.is_null(slot_id):
            if NONE not in Notes.current.get("holds", variable):
                return SlotState.UNBOUND
            return unknown(f"{variable.holder.name} may be None or not set. Start it with initial=None")
        states = set(Notes.current.get("left as", variable))
        if not self.may_be_unset(variable) or any(slot.stable_id in self.design.values for slot in variable.slots):
            states.add(SlotState.REALIZED if variable.is_computed else SlotState.BOUND_INPUT)
        if len(states) == 1:
            return states.pop()
        cause = cause_here("bind_input and realize are not told apart. Compare with SlotState.UNBOUND")
        return SlotState.BOUND_INPUT if Run.current.maybe(cause) else SlotState.REALIZED

    def write(self, slot_id: str, value: Any, state: SlotState) -> None:
        notes = Notes.current
        variable = self.design.slots[slot_id][1]
        holder = variable.holder
        if variable.metadata.get("external"):
            raise ExportError(
                cause_here(f"an effect writes {holder.name}, which only the world sets. Remove external=.")
            )
        for slot in self.design.counterparts(self.design.configured.id_registry[slot_id], self.part):
            notes.tell(("written", variable), slot.stable_id)
        expr, shapes = encode(value, holder)
        unit = shapes[0].unit
        if unit and holder.declared_unit and unit != holder.declared_unit:
            cause = cause_here(f"{holder.name} is in {holder.declared_unit}, and gets {unit}. Mend the formula")
            expr, shapes = encode(Unknown(cause), holder)
        for shape in shapes:
            notes.tell(("holds", variable), shape)
        notes.tell(("left as", variable), state)
        if not variable.is_computed:
            Run.current.add(Statement("assign", self.leaf(slot_id), (expr,)))

    def read_for_formula(self, slot: Any) -> Any:
        """A formula may name a parameter of the root, which a part's code cannot."""
        owner, variable = self.design.slots[slot.stable_id]
        if path_below(self.part, owner) is not None:
            value = self.read(slot.stable_id)
        elif slot.stable_id in self.design.values and not Notes.current.get("written", variable):
            value = self.design.values[slot.stable_id]
        else:
            return unknown(f"a formula reads {slot.path_string}, which is outside its part. Give that a fixed value")
        is_plain = isinstance(value, (int, float)) and not isinstance(value, StandIn)
        return value * variable.holder.declared_unit if is_plain and variable.holder.declared_unit else value


def end_without_value(message: str) -> None:
    """Nothing stores a value there, as far as is known. The function is traced again once something does."""
    Run.current.add(Statement("fail", Failure(message, is_implicit=True)))
    Run.current.stop()
