"""Turns the runs' numbers and texts into quantities and members of enums, and compares the two."""

from __future__ import annotations

import dataclasses
import functools
import math
import operator
import re
from collections.abc import Mapping, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple

from unitflow import Quantity, Unit
from unitflow.core.dimensions import Dimension
from unitflow.core.scale import Scale


class EnumForm(NamedTuple):
    # As `module:Class`.
    name: str

    def member(self, member: str) -> Any:
        classes: list[Any] = [Enum]
        for cls in classes:
            classes += cls.__subclasses__()
        named = [cls for cls in classes if f"{cls.__module__}:{cls.__qualname__}" == self.name]
        # A flag's value may be several members, or none.
        names = [] if member == "0" else member.split("|")
        assert named and set(names) <= set(named[-1].__members__), f"{self.name}.{member} is gone"
        return functools.reduce(operator.or_, (named[-1][name] for name in names)) if names else named[-1](0)


def unit_form(symbol: str, dimension: Sequence[int], scale: str, pi_power: int) -> Unit:
    return Unit(Dimension(tuple(dimension)), Scale(Fraction(scale), pi_power), symbol=symbol)


# What the code needs in place of a number or a text: by (variable,), or by (part, event, field).
Forms = Mapping[tuple[str, ...], Unit | EnumForm]


def as_python(value: Any, form: Unit | EnumForm | None) -> Any:
    if isinstance(form, EnumForm) and type(value) is str:
        return form.member(value)
    return Quantity(value, form) if isinstance(form, Unit) and type(value) in (int, float, Fraction) else value


def is_equal(actual: Any, expected: Any, form: Unit | EnumForm | None) -> bool:
    if isinstance(actual, Quantity):
        if isinstance(form, Unit) and not form.is_compatible_with(actual.unit):
            return expected is ...
        actual = (actual.to(form) if isinstance(form, Unit) else actual).magnitude
    if isinstance(actual, Enum):
        actual = actual.name or "0"
    if type(expected) in (int, float) and isinstance(actual, (int, float, Fraction)):
        return math.isclose(actual, expected, rel_tol=1e-9, abs_tol=1e-12)
    return expected is ... or bool(actual == expected)


def fields_of(payload: Any) -> dict[str, Any]:
    fields: Any = payload
    if isinstance(payload, (Quantity, Enum)):
        fields = None
    elif dataclasses.is_dataclass(payload):
        fields = {each.name: getattr(payload, each.name) for each in dataclasses.fields(payload)}
    elif isinstance(payload, (tuple, list)):
        fields = dict(zip(getattr(payload, "_fields", range(len(payload))), payload, strict=True))
    elif not isinstance(payload, dict):
        fields = getattr(payload, "__dict__", None)
    if fields is None:
        return {"": payload}
    return {"_class": type(payload).__qualname__} | {plain_name(str(key)): each for key, each in fields.items()}


class Record(dict[str, Any]):
    """Data that the run makes. Its fields can be read as a dataclass's too, and under the model's own spelling."""

    def __missing__(self, name: str) -> Any:
        if plain_name(name) not in self:
            raise KeyError(name)
        return self[plain_name(name)]

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def plain_name(name: str) -> str:
    """A slot's or a field's name, as the runs spell it."""
    letters = re.sub(r"\W", "_", name)
    is_reserved = re.fullmatch("and|or|not|true|false|null|event|else", letters, re.IGNORECASE)
    return letters if letters.isidentifier() and not is_reserved else f"_{letters}"
