"""The value with which each parameter and attribute starts: `initial=`, `behavior_values` and `--values`."""

from __future__ import annotations

import difflib
import math
from collections.abc import Iterable, Iterator
from typing import Any

from tg_model.execution.value_slots import ValueSlot
from unitflow import Quantity, Unit

from ..quantities import parse_quantity
from .class_settings import class_place, settings_of
from .errors import ExportError, shown_place
from .find_places import place_of_text


def parts_below(part: Any) -> Iterator[Any]:
    """Each part comes before those inside it."""
    yield part
    for child in part.children:
        yield from parts_below(child)


def unit_of(slot: Any) -> Unit | None:
    """tg-model takes any text as `unit=` too, and never looks at it."""
    unit = slot.metadata.get("unit")
    return unit if isinstance(unit, Unit) else None


def read_values(configured: Any, from_file: Iterable[tuple[str, Any, str]] = ()) -> dict[str, Any]:
    """By the slots' stable ids. The outermost class wins, and the file over all.

    A value is as its author wrote it, so a plain number for a slot with a unit still means that unit.
    """
    slots = [each for each in configured.id_registry.values() if isinstance(each, ValueSlot)]
    values = {slot.stable_id: slot.metadata["initial"] for slot in slots if "initial" in slot.metadata}

    def give(part: Any, path: Any, value: Any) -> None:
        slot = find_slot(configured, part, str(path))
        try:
            values[slot.stable_id] = checked(slot, value)
        except ValueError as error:
            raise ValueError(f"{path} {error}.") from error

    for part in reversed(list(parts_below(configured.root))):
        for owner, setting in settings_of(part.definition_type, "values"):
            if not isinstance(setting, dict):
                raise ExportError(f"{class_place(owner)}: behavior_values must be a dict of values by their paths.")
            for path, value in setting.items():
                try:
                    give(part, path, value)
                except ValueError as error:
                    place = place_of_text(owner, str(path))
                    raise ExportError(f"{shown_place(*place) if place else class_place(owner)}: {error}") from error
    for path, value, where in from_file:
        try:
            give(configured.root, path, value)
        except ValueError as error:
            raise ExportError(f"{where}: {error}") from error
    return values


def find_slot(configured: Any, part: Any, path: str) -> Any:
    start = f"{part.path_string}."
    slot = configured.path_registry.get(start + path)
    if isinstance(slot, ValueSlot):
        return slot
    registry = configured.path_registry.items()
    paths = [key.removeprefix(start) for key, each in registry if isinstance(each, ValueSlot) and key.startswith(start)]
    hint = "".join(f" Did you mean {near!r}?" for near in difflib.get_close_matches(path, paths, n=1))
    raise ValueError(f"{part.definition_type.__name__} has no parameter or attribute {path!r}.{hint}")


def checked(slot: Any, value: Any) -> Any:
    """The value, with a text read as a quantity. Raises ValueError, whose words follow the slot's name."""
    unit = unit_of(slot)
    if unit and isinstance(value, str):
        value = parse_quantity(value, unit)
    if slot.has_expr:
        raise ValueError("is computed by its expr=. Give values to what that reads")
    if isinstance(value, Quantity):
        if unit and not unit.is_compatible_with(value.unit):
            raise ValueError(f"is in {unit}, and {value} cannot be converted to that")
        if slot.metadata.get("unit") == "1" and not value.unit.is_compatible_with(Unit.dimensionless()):
            raise ValueError(f"has no unit, and {value} has one")
    elif unit and isinstance(value, bool) and not unit.is_compatible_with(Unit.dimensionless()):
        raise ValueError(f"is in {unit}, and {value} is no number")
    magnitude = getattr(value, "magnitude", value)
    if isinstance(magnitude, float) and not math.isfinite(magnitude):
        raise ValueError(f"needs a finite number, and {magnitude} is none")
    return value
