"""Takes the place of those built-in functions that look at a value in a way that no stand-in can see."""

from __future__ import annotations

import bisect
import contextlib
import functools
import math
import operator
import statistics
from collections.abc import Callable, Iterator
from enum import Flag
from types import MappingProxyType
from typing import Any

from unitflow import Quantity

from ..program.expressions import compare, make, negate
from ..stand_ins.amounts import Amount, as_amount, is_close
from ..stand_ins.base import NOTHING, StandIn, Unknown, UnknownError, has_stand_ins, key_among, unknown
from ..stand_ins.numbers import ZERO, Boolean, Number, as_number
from ..stand_ins.shapes import NUMBER, Open
from .paths import decide, give_up

# A loop whose end depends on a value is followed this far.
MOST_TURNS = 32


def negated(answer: Any) -> Any:
    if isinstance(answer, Boolean):
        return Boolean(negate(answer.condition))
    return Unknown(answer.cause) if isinstance(answer, Unknown) else not answer


def is_same(left: Any, right: Any) -> Any:
    if left is right:
        return True
    if isinstance(right, (Unknown, Open)) or not isinstance(left, StandIn):
        left, right = right, left
    if left is UnknownError or right is UnknownError:
        return right is not None and left is not None and unknown("an exception's class is not known. Use `except`")
    return left.is_same(right) if isinstance(left, StandIn) else False


def contains(container: Any, member: Any) -> Any:
    if isinstance(container, StandIn):
        return container.has(member)
    if isinstance(member, Unknown):
        return Unknown(member.cause)
    if isinstance(container, range) and isinstance(member, StandIn) and container.step == 1:
        return member >= container.start and member < container.stop and math.floor(member) == member  # type: ignore[operator]
    if isinstance(container, (dict, set, frozenset, MappingProxyType, type({}.keys()))) and has_stand_ins(member):
        return key_among(container, member) is not NOTHING
    if isinstance(container, (str, Flag)) and isinstance(member, StandIn):
        return member.pin() in container
    return member in container


def plain(value: Any) -> Any:
    return value.resolve(NUMBER) if isinstance(value, Open) else value


def as_float(value: Any) -> Any:
    value = plain(value)
    if isinstance(value, Amount):
        return value.transform("float")
    return Number(value.exact()) if isinstance(value, Number) else NOTHING


def as_int(value: Any) -> Any:
    value = plain(value)
    return value.transform("trunc") if isinstance(value, (Number, Amount)) else NOTHING


def square_root(value: Any) -> Any:
    value = as_float(value)
    if isinstance(value, Number) and decide(compare("<", value.expr, ZERO)):
        raise ValueError("math domain error")
    return Number(make("sqrt", value.expr)) if isinstance(value, Number) else NOTHING


def extreme(function: Any, *values: Any, **keywords: Any) -> Any:
    """Numbers need no fork. Anything else is compared as Python does it."""
    listed = list(values[0]) if len(values) == 1 else list(values)
    if keywords.get("key") or not has_stand_ins(listed):
        return function(listed, **keywords)
    known = next((each for each in listed if not isinstance(each, Open)), listed[0])
    listed = [each.resolve(each.like(known) or NUMBER) if isinstance(each, Open) else each for each in listed]
    for each in listed:
        if isinstance(each, Unknown):
            return Unknown(each.cause)
    amounts = [amount for each in listed for amount in as_amount(each) or ()]
    if len(amounts) == len(listed):
        unit = next(each.unit for each in listed if isinstance(each, Amount))
        for each in amounts:
            Quantity(0, unit) < Quantity(0, each.unit)  # noqa: B015 - It raises unitflow's error for another dimension.
        shown = {each.shown for each in amounts}
        number = extreme(function, [each.counted_in(unit) for each in amounts])
        return Amount(number, unit, shown.pop() if len(shown) == 1 else None)
    numbers = [found[0] for each in listed if not isinstance(each, (bool, Boolean)) and (found := as_number(each))]
    if len(numbers) < len(listed) or len(numbers) == 1:
        return function(listed)
    parts = math.lcm(*(each.denominator or 0 for each in numbers))
    return Number(make(function.__name__, *(each.exact() for each in numbers)), parts)


def counted_range(*bounds: Any) -> Any:
    bounds = tuple(each.pin_among_few() if isinstance(each, Number) else each for each in bounds)
    if not has_stand_ins(bounds):
        return range(*bounds)
    start, stop, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    if isinstance(step, StandIn) or any(isinstance(each, Unknown) for each in bounds):
        return NOTHING

    def count() -> Iterator[Any]:
        for turn in range(MOST_TURNS + 1):
            value = start + turn * step
            if not (value < stop if step > 0 else value > stop):
                return
            if turn == MOST_TURNS:
                give_up(f"a loop may turn more than {MOST_TURNS} times. Loop over a fixed range")
            yield value

    return CountedRange(count)


class CountedRange(StandIn):
    def __init__(self, count: Callable[[], Iterator[Any]]) -> None:
        self.count = count

    def pin(self) -> Any:
        return list(self.count())

    def __iter__(self) -> Iterator[Any]:
        return self.count()


def class_of(value: Any) -> Any:
    if isinstance(value, Amount):
        return Quantity
    if isinstance(value, UnknownError):
        return Unknown(value.cause)
    if not isinstance(value, StandIn):
        return type(value)
    return type(value.pin()) if value.can_pin() else unknown("type() is not followed. Use isinstance")


def is_instance(value: Any, classes: Any) -> Any:
    if isinstance(classes, Unknown):
        return Unknown(classes.cause)
    if isinstance(value, UnknownError):
        return value.is_one_of(classes)
    return value.is_instance(classes) if isinstance(value, StandIn) else isinstance(value, classes)


def is_subclass(cls: Any, classes: Any) -> Any:
    if cls is UnknownError and not issubclass(Exception, classes):
        return unknown("an exception's class is not known. Use `except`")
    return NOTHING if has_stand_ins((cls, classes)) else issubclass(cls, classes)


@contextlib.contextmanager
def suppress(*classes: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not is_instance(error, classes):
            raise


def mean(values: Any) -> Any:
    listed = list(values)
    return sum(listed) / len(listed) if has_stand_ins(listed) else statistics.mean(listed)


def bisection(is_right: bool) -> Callable[..., Any]:
    def find(values: Any, wanted: Any, *more: Any, **keywords: Any) -> Any:
        if more or keywords or isinstance(values, StandIn):
            return NOTHING
        low = 0
        high = len(values)
        while low < high:
            middle = (low + high) // 2
            if (wanted < values[middle]) if is_right else not (values[middle] < wanted):
                high = middle
            else:
                low = middle + 1
        return low

    return find


def signed_remainder(left: Any, right: Any) -> Any:
    if not right:
        raise ValueError("math domain error")
    return abs(left) % abs(right) * (-1 if left < 0 else 1)


def quantity(magnitude: Any, unit: Any) -> Any:
    return magnitude * unit if isinstance(plain(magnitude), Number) else NOTHING


# Each may give NOTHING, and the call is then treated as any other.
ALWAYS: dict[Any, Callable[..., Any]] = {
    isinstance: is_instance,
    issubclass: is_subclass,
    type: lambda value, *more: NOTHING if more else class_of(value),
    min: functools.partial(extreme, min),
    max: functools.partial(extreme, max),
    contextlib.suppress: suppress,
    statistics.mean: mean,
    statistics.fmean: lambda values, *more, **keywords: NOTHING if more or keywords else mean(values),
    operator.is_: is_same,
    operator.is_not: lambda left, right: negated(is_same(left, right)),
    operator.contains: contains,
}
FOR_STAND_INS: dict[Any, Callable[..., Any]] = {
    float: as_float,
    int: lambda value, *base, **keywords: NOTHING if base or keywords else as_int(value),
    range: counted_range,
    callable: lambda value: Unknown(value.cause) if isinstance(value, Unknown) else False,
    divmod: lambda left, right: (left // right, left % right),
    pow: lambda base, exponent, *more: NOTHING if more else base**exponent,
    math.pow: operator.pow,
    math.sqrt: square_root,
    math.hypot: lambda *sides: sum(each * each for each in sides) ** 0.5,
    math.fabs: abs,
    math.fmod: signed_remainder,
    math.radians: lambda angle: angle * (math.pi / 180),
    math.degrees: lambda angle: angle * (180 / math.pi),
    bisect.bisect_left: bisection(is_right=False),
    bisect.bisect_right: bisection(is_right=True),
    math.isclose: is_close,
    math.isnan: lambda value: False if isinstance(plain(value), Number) else NOTHING,
    math.isinf: lambda value: False if isinstance(plain(value), Number) else NOTHING,
    math.isfinite: lambda value: True if isinstance(plain(value), Number) else NOTHING,
    math.copysign: lambda size, sign: -abs(size) if sign < 0 else abs(size),
    Quantity: quantity,
}
