"""The stand-in for a unitflow Quantity."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from unitflow import Quantity, Unit

from .base import COMPARING, StandIn, apply, unknown
from .numbers import Boolean, Method, Number, as_number, calculate


class Amount(StandIn):
    """`number` counts in `unit`. The real Quantity has the unit `shown`, which is None where that varies."""

    def __init__(self, number: Number, unit: Unit, shown: Unit | None) -> None:
        self.number = number
        self.unit = unit
        self.shown = shown

    def counted_in(self, unit: Unit) -> Number:
        scale = self.unit.conversion_factor_to(unit)
        factor = scale.as_float() if scale.pi_power else scale.coefficient
        if self.number.expr.op != "number":
            return self.number.scaled(factor)
        value = self.number.expr.value
        parts = self.number.denominator
        return (as_number((Fraction(round(value * parts), parts) if parts else value) * factor) or (self.number,))[0]

    def to(self, target_unit: Unit) -> Amount:
        Quantity(1, self.unit).to(target_unit)
        return Amount(self.number, self.unit, target_unit)

    def is_close(self, other: Any, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> Any:
        right = as_amount(other)
        if not right or not self.unit.is_compatible_with(right[0].unit):
            return False
        unit = self.shown or self.unit
        return is_close(self.counted_in(unit), right[0].counted_in(unit), rel_tol=rel_tol, abs_tol=abs_tol)

    def combine(self, name: str, other: Any, is_reflected: bool) -> Any:
        return combine_with_units(name, self, other, is_reflected)

    def transform(self, name: str, *arguments: Any) -> Any:
        if not hasattr(Quantity, f"__{name}__"):
            raise TypeError(f"bad operand type for {name}: 'Quantity'")
        return Amount(self.number.transform(name, *arguments), self.unit, self.shown)

    def truth(self) -> bool:
        return True

    def attribute(self, name: str) -> Any:
        if name in ("to", "is_close"):
            return Method(getattr(self, name))
        if not hasattr(Quantity, name):
            raise AttributeError(f"'Quantity' object has no attribute {name!r}")
        if name not in ("magnitude", "unit") or not self.shown:
            return unknown(f"the quantity comes in several units. Convert it with .to(UNIT) before .{name}")
        return self.shown if name == "unit" else self.counted_in(self.shown)

    def item(self, key: Any) -> Any:
        raise TypeError("'Quantity' object is not subscriptable")

    def is_same(self, other: Any) -> Any:
        return isinstance(other, (Amount, Quantity)) and unknown("`is` compares two quantities. Use ==")

    def is_instance(self, classes: Any) -> Any:
        return issubclass(Quantity, classes)

    def identity(self) -> Any:
        return (self.number.identity(), self.unit, self.shown)


def as_amount(value: Any) -> tuple[Amount] | None:
    if isinstance(value, Amount):
        return (value,)
    number = as_number(value.magnitude) if isinstance(value, Quantity) else None
    return (Amount(number[0], value.unit, value.unit),) if number else None


def is_close(left: Any, right: Any, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> Any:
    gap = abs(left - right)
    return (gap <= abs_tol) | (gap <= rel_tol * abs(left)) | (gap <= rel_tol * abs(right))


def sample_of(value: Any, is_shown: bool = False) -> Any:
    """A real value of the same kind. unitflow itself then gives the result's unit, or raises its own error."""
    if isinstance(value, Amount):
        return Quantity(1, (value.shown if is_shown else None) or value.unit)
    return True if isinstance(value, Boolean) else 1 if isinstance(value, Number) else value


def combine_with_units(name: str, value: Amount | Number, other: Any, is_reflected: bool) -> Any:
    if isinstance(other, StandIn) and not isinstance(other, (Amount, Number)):
        return NotImplemented
    if name == "pow" and isinstance(other, Number):
        return unknown("the power of a quantity is no constant. Multiply instead")
    lifted = as_amount(other) or (None if isinstance(other, bool) else as_number(other))
    right: Any = lifted[0] if lifted else other
    sample = apply(name, sample_of(value), other if name == "pow" else sample_of(right), is_reflected)
    if name in ("eq", "ne") and not (lifted and type(right) is type(value) and sample_fits(value, right)):
        return sample
    if not lifted and not isinstance(other, Unit):
        return unknown("the magnitude is no finite number. Use a large one")
    pair = (right, value) if is_reflected else (value, right)
    if name in ("add", "sub", *COMPARING):
        # A constant is converted, so that the variable keeps its declared unit.
        unit = next(each.unit for each in (*pair, pair[0]) if each.number.expr.op != "number" or each is value)
        result = calculate(name, pair[0].counted_in(unit), pair[1].counted_in(unit))
        return result if name in COMPARING else Amount(result, unit, pair[0].shown)
    shown = apply(name, sample_of(value, True), other if name == "pow" else sample_of(right, True), is_reflected).unit
    numbers = [each.number if isinstance(each, Amount) else each for each in pair if not isinstance(each, Unit)]
    number = numbers[0] if len(numbers) == 1 else divide(*numbers) if name == "truediv" else calculate(name, *numbers)
    if not isinstance(number, Number):
        return number
    return Amount(number, sample.unit, shown if all(each.shown for each in pair if isinstance(each, Amount)) else None)


def sample_fits(left: Any, right: Any) -> bool:
    return bool(left.unit.is_compatible_with(right.unit))


def divide(left: Number, right: Number) -> Any:
    """unitflow divides whole numbers exactly."""
    if right.expr.op == "number" and right.expr.value and right.denominator and left.denominator:
        return left.scaled(Fraction(right.denominator, round(right.expr.value * right.denominator)))
    return calculate("truediv", left, right)
