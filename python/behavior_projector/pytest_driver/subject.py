"""The model under test, with its parts and slots by the names that the runs use."""

from __future__ import annotations

import sys
from functools import reduce
from typing import Any

import pytest
from tg_model.execution.configured_model import instantiate
from tg_model.execution.instances import PartInstance
from tg_model.execution.value_slots import ValueSlot
from tg_model.model.elements import Element
from unitflow import Unit

from ..quantities import parse_quantity
from .expected import Values
from .import_model import compile_apart, import_model, names_for_the_model
from .python_values import EnumForm, Forms, Record, as_python, plain_name


def path_of(instance: Any) -> str:
    return ".".join(instance.instance_path[1:])


class Subject:
    """The model as it is now, with the values that it has now."""

    def __init__(self, target: str, given: Values | None = None, forms: Forms | None = None) -> None:
        where, _, name = target.rpartition(":")
        root: Any = reduce(getattr, name.split("."), import_model(where))
        compile_apart(Element)
        self.model = instantiate(root)
        self.forms = forms or {}
        elements = self.model.id_registry.values()
        self.parts = {path_of(each): each for each in elements if isinstance(each, PartInstance)}
        self.slots = {self.key_of(each): each for each in elements if isinstance(each, ValueSlot)}
        self.keys = {slot.stable_id: key for key, slot in self.slots.items()}
        self.values = {key: slot.metadata["initial"] for key, slot in self.slots.items() if "initial" in slot.metadata}
        for part in sorted(self.parts.values(), key=lambda each: -len(each.instance_path)):
            for cls in reversed(part.definition_type.__mro__):
                self.give(part.path_string, vars(cls).get("behavior_values") or vars(cls).get("behaviour_values") or {})
        self.give(self.model.root.path_string, given or {})
        overridden = (
            f"{each.requirement.path_string}.{name}"
            for each in self.model.allocations
            for name in each.parameter_overrides
        )
        self.computed = {self.model.handle(path).stable_id for path in overridden}
        self.computed |= {slot.stable_id for slot in self.slots.values() if slot.has_expr or slot.has_computed_by}
        modules = {sys.modules.get(part.definition_type.__module__) for part in self.parts.values()}
        self.model_names = [(module, name) for module in modules if module for name in names_for_the_model(module)]

    def key_of(self, slot: Any) -> str:
        path = slot.instance_path[1:]
        depth = max(end for end in range(len(path)) if ".".join(path[:end]) in self.parts)
        return ".".join((*path[:depth], *map(plain_name, path[depth:])))

    def give(self, above: str, values: Values) -> None:
        for name, value in values.items():
            slot = self.model.path_registry.get(f"{above}.{name}")
            if not isinstance(slot, ValueSlot):
                assert isinstance(value, dict), f"{above} has no parameter or attribute {name}"
                self.give(f"{above}.{name}", value)
                continue
            unit = slot.metadata.get("unit")
            if isinstance(unit, Unit) and isinstance(value, str):
                value = parse_quantity(value, unit)
            self.values[self.keys[slot.stable_id]] = value

    def form_of(self, key: str) -> Unit | EnumForm | None:
        return self.forms.get((key,))

    def part_at(self, path: str) -> Any:
        return self.parts.get(path) or pytest.fail(f"the part {path} is gone")

    def slot_at(self, key: str) -> Any:
        return self.slots.get(key) or pytest.fail(f"the parameter or attribute {key} is gone")

    def payload_for(self, part: str, event: str, data: Values | None) -> Any:
        known = {name: value for name, value in (data or {}).items() if value is not ...}
        fields = {name: as_python(value, self.forms.get((part, event, name))) for name, value in known.items()}
        return fields.get("") if set(fields) <= {""} else Record(fields)
