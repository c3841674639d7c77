"""An index of the configured model: its parts by class, its slots, and where each port leads."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import Any

from tg_model.execution.instances import PartInstance
from tg_model.execution.value_slots import ValueSlot

from .class_settings import class_place
from .errors import ExportError, shown_place
from .find_places import place_among
from .load_model import Definitions
from .program.expressions import Path
from .program.print_program import as_plain
from .slot_values import checked, parts_below, unit_of
from .stand_ins.shapes import Holder

TIME_KEYWORDS = ("after", "every")


@dataclass(eq=False)
class Variable:
    """A parameter or attribute of a class."""

    cls: type
    # From its part. It is longer than one name in a requirement.
    path: Path
    holder: Holder
    metadata: dict[str, Any]
    # One for each part of the class.
    slots: list[Any] = field(default_factory=list)
    is_computed: bool = False
    # Those of the keywords `range` and `values` that it has.
    bounds: dict[str, list[Any]] = field(default_factory=dict)

    @property
    def names(self) -> Path:
        return tuple(map(as_plain, self.path))


class Design:
    def __init__(self, configured: Any, definitions: Definitions, values: dict[str, Any]) -> None:
        self.configured = configured
        self.definitions = definitions
        self.contexts = definitions.contexts
        self.values = values
        self.parts: dict[type, list[Any]] = {}
        for part in parts_below(configured.root):
            self.parts.setdefault(part.definition_type, []).append(part)
        self.connections: dict[str, list[Any]] = {}
        for connection in configured.connections:
            self.connections.setdefault(connection.source.stable_id, []).append(connection)
        self.variables: dict[type, dict[Path, Variable]] = {}
        # By a slot's stable id, its part and its variable.
        self.slots: dict[str, tuple[Any, Variable]] = {}
        for slot in configured.id_registry.values():
            if isinstance(slot, ValueSlot):
                self.add_slot(slot)
        for allocation in configured.allocations:
            for name in allocation.parameter_overrides:
                slot = configured.path_registry.get(f"{allocation.requirement.path_string}.{name}")
                if isinstance(slot, ValueSlot):
                    self.slots[slot.stable_id][1].is_computed = True
        self.field_holder = functools.cache(lambda kind, name: Holder(f"the data of {kind}{name and f'.{name}'}"))

    def add_slot(self, slot: Any) -> None:
        part = self.part_around(slot)
        cls = part.definition_type
        path = slot.instance_path[len(part.instance_path) :]
        variables = self.variables.setdefault(cls, {})
        if path not in variables:
            holder = Holder(f"{cls.__name__}.{'.'.join(path)}", unit_of(slot))
            variables[path] = Variable(cls, path, holder, slot.metadata, is_computed=slot.has_expr)
            self.check_keywords(variables[path], slot)
        variables[path].slots.append(slot)
        self.slots[slot.stable_id] = (part, variables[path])

    def check_keywords(self, variable: Variable, slot: Any) -> None:
        for keyword in ("initial", "range", "values"):
            given = slot.metadata.get(keyword)
            try:
                if keyword == "initial" or given is None:
                    if given is not None and checked(slot, given) is not given:
                        raise ValueError(f"needs a number or a quantity, and {given!r} is a text")
                    continue
                if isinstance(given, str) or not hasattr(given, "__iter__"):
                    raise ValueError("needs a list or a tuple")
                listed = sorted(given, key=repr) if isinstance(given, (set, frozenset)) else given
                variable.bounds[keyword] = [checked(slot, each) for each in listed]
            except ValueError as error:
                place = self.place_of(variable.cls, variable.path[0])
                raise ExportError(f"{place}: {keyword}= of {variable.holder.name} {error}.") from error

    def part_around(self, element: Any) -> Any:
        registry = self.configured.path_registry
        above = (
            registry.get(".".join(element.instance_path[:end])) for end in range(len(element.instance_path) - 1, 0, -1)
        )
        return next(each for each in above if isinstance(each, PartInstance))

    def receivers(self, port: Any, kind: str) -> list[Any]:
        fitting = (each for each in self.connections.get(port.stable_id, []) if each.carrying in (None, kind))
        return [self.part_around(each.target) for each in fitting]

    def counterparts(self, element: Any, part: Any) -> list[Any]:
        """What stands in the element's place below each part of this part's class."""
        rest = element.path_string.removeprefix(part.path_string)
        return [self.configured.path_registry[each.path_string + rest] for each in self.parts[part.definition_type]]

    def names_of(self, cls: type, kind: str) -> list[str]:
        return [name for name, declaration in self.contexts[cls].nodes.items() if declaration.kind == kind]

    def is_timed(self, cls: type, event: str) -> bool:
        declaration = self.contexts[cls].nodes.get(event)
        return declaration is not None and any(declaration.metadata.get(key) is not None for key in TIME_KEYWORDS)

    def place_of(self, cls: type, name: str) -> str:
        place = place_among(self.definitions.callers.get((cls, name), []), name)
        return shown_place(*place) if place else class_place(cls)


def path_below(part: Any, element: Any) -> Path | None:
    """None where the element is not in the part's subtree."""
    depth = len(part.instance_path)
    return tuple(element.instance_path[depth:]) if element.instance_path[:depth] == part.instance_path else None
