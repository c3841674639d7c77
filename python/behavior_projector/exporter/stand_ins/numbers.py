"""Stand-ins for numbers and truth values, with Python's own meaning of each operator."""

from __future__ import annotations

import math
import numbers
from fractions import Fraction
from typing import Any

from unitflow import Quantity, Unit

from ..program.expressions import CONSTANTS, Expr, choose, compare, constant, evaluate, join, make, negate, nodes_of
from ..program.merge_paths import LARGEST_EXPRESSION
from ..tracing.paths import Domain, Run, decide, give_up
from .base import StandIn, apply, unknown

SIGNS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
ARITHMETIC = {"add": "+", "sub": "-", "mul": "*", "truediv": "/"}
ZERO = constant(0)
HALF = constant(0.5)
LARGEST_DENOMINATOR = 10**9
HIGHEST_POWER = 8
MOST_VALUES = 64
GIVE_BOUNDS = f"Give the slots values=, or a range= of up to {MOST_VALUES} whole numbers"


class Number(StandIn):
    """With a `denominator`, Python holds it exactly, as a whole number of such parts, as unitflow does."""

    def __init__(self, expr: Expr, denominator: int | None = None, has_drifted: bool = False) -> None:
        if expr.size > LARGEST_EXPRESSION:
            give_up("a formula grows too long. Store a part of it in an attribute")
        self.expr = expr
        self.denominator = denominator if denominator and denominator <= LARGEST_DENOMINATOR else None
        # Doubles hold whole numbers, halves and quarters exactly.
        self.has_drifted = has_drifted and (self.denominator or 0).bit_count() != 1

    def exact(self) -> Expr:
        """Ten steps of 100 ms make 1 s in unitflow, and a little less in doubles unless each sum is rounded."""
        parts = self.denominator
        if not self.has_drifted or not parts:
            return self.expr
        return make("/", make("floor", make("+", make("*", self.expr, constant(parts)), HALF)), constant(parts))

    def scaled(self, factor: Fraction | float) -> Number:
        if isinstance(factor, float):
            return Number(make("*", self.exact(), constant(factor)))
        expr = make("/", make("*", self.expr, constant(factor.numerator)), constant(factor.denominator))
        parts = self.denominator and (factor / self.denominator).denominator
        return Number(expr, parts, self.has_drifted or (factor != 1 and self.denominator != 1))

    def combine(self, name: str, other: Any, is_reflected: bool) -> Any:
        if isinstance(other, (Quantity, Unit)):
            from .amounts import combine_with_units

            return combine_with_units(name, self, other, is_reflected)
        right = as_number(other)
        if right:
            return calculate(name, right[0], self) if is_reflected else calculate(name, self, right[0])
        if isinstance(other, float) and name in SIGNS:
            return apply(name, 0, other, is_reflected)
        if isinstance(other, numbers.Number) or (name == "mul" and isinstance(other, (str, list, tuple))):
            return unknown(f"a number of the run meets a {type(other).__name__}. Compute with int and float")
        return NotImplemented

    def transform(self, name: str, *arguments: Any) -> Any:
        expr = self.exact()
        if name in ("neg", "abs"):
            return Number(make("negate" if name == "neg" else name, expr), self.denominator)
        if name == "invert":
            return calculate("sub", Number(constant(-1), 1), self)
        if name == "round" and arguments and arguments[0] is not None:
            scale = 10 ** abs(arguments[0].__index__())
            return round(self * scale) / scale if arguments[0] >= 0 else round(self / scale) * scale
        if name == "pos" or self.denominator == 1:
            return Number(expr, self.denominator)
        if name == "trunc":
            return Number(choose(compare("<", expr, ZERO), make("ceil", expr), make("floor", expr)), 1)
        return Number(nearest_even(expr) if name == "round" else make(name, expr), 1)

    def truth(self) -> bool:
        return decide(compare("!=", self.exact(), ZERO))

    def pin(self) -> Any:
        value = self.pin_among_few()
        return give_up(f"Python needs the very value of a number here. {GIVE_BOUNDS}") if value is self else value

    def pin_among_few(self) -> Any:
        expr = self.exact()
        leaves = dict.fromkeys(each for each in nodes_of(expr) if not each.operands and each.op not in CONSTANTS)
        asked = {leaf: Run.current.domains.get(leaf, lambda: None)() for leaf in leaves}
        domains = {leaf: domain for leaf, domain in asked.items() if domain and domain.values}
        if len(domains) < len(leaves) or math.prod(len(each.values) for each in domains.values()) > MOST_VALUES:
            return self
        values = {leaf: pick(leaf, domain) for leaf, domain in domains.items()}
        value = evaluate(expr, values.__getitem__)
        return round(value) if self.denominator == 1 else float(value)

    def attribute(self, name: str) -> Any:
        if name == "is_integer":
            return Method(lambda: Boolean(compare("==", make("floor", self.exact()), self.exact())))
        if hasattr(0, name) or hasattr(0.0, name):
            return unknown(f".{name} of a number is not followed. Use arithmetic")
        raise AttributeError(f"a number has no attribute {name!r}")

    def item(self, key: Any) -> Any:
        raise TypeError("a number is not subscriptable")

    def is_same(self, other: Any) -> Any:
        if isinstance(other, (Boolean, bool)) or not isinstance(other, (Number, numbers.Number)):
            return False
        return unknown("`is` compares two numbers. Use ==")

    def is_instance(self, classes: Any) -> Any:
        answers = {isinstance(sample, classes) for sample in (0, 0.0)}
        if len(answers) == 1 and (True in answers or not isinstance(Fraction(), classes)):
            return answers.pop()
        return unknown("an int cannot be told from a float here. Test for (int, float)")


class Boolean(Number):
    def __init__(self, condition: Expr) -> None:
        super().__init__(choose(condition, constant(1), ZERO), 1)
        self.condition = condition

    def combine(self, name: str, other: Any, is_reflected: bool) -> Any:
        if isinstance(other, (bool, Boolean)) and name in ("eq", "ne", "xor", "and_", "or_"):
            right = other.condition if isinstance(other, Boolean) else constant(other)
            if name in ("and_", "or_"):
                return Boolean(join(name[:-1], self.condition, right))
            return Boolean(choose(self.condition, *(right, negate(right))[:: 1 if name == "eq" else -1]))
        return super().combine(name, other, is_reflected)

    def truth(self) -> bool:
        return decide(self.condition)

    def is_same(self, other: Any) -> Any:
        return isinstance(other, (bool, Boolean)) and self.combine("eq", other, False)

    def is_instance(self, classes: Any) -> Any:
        return isinstance(True, classes)

    def can_pin(self) -> bool:
        return True

    def pin(self) -> bool:
        return self.truth()

    pin_among_few = pin


class Method:
    """A method of a stand-in, which traced code may call with anything."""

    def __init__(self, function: Any) -> None:
        self.function = function

    def __call__(self, *positional: Any, **keywords: Any) -> Any:
        return self.function(*positional, **keywords)


def as_number(value: Any) -> tuple[Number] | None:
    """In a tuple, since to test a stand-in would fork the run."""
    if isinstance(value, Number):
        return (value,)
    if isinstance(value, (int, Fraction)) and -1e308 < value < 1e308:
        return (Number(constant(float(value)), value.denominator),)
    return (Number(constant(float(value))),) if isinstance(value, float) and math.isfinite(value) else None


def pick(leaf: Expr, domain: Domain) -> float:
    tested = domain.values[:-1] if domain.is_whole else domain.values
    for value in tested:
        if decide(compare("==", leaf, constant(value))):
            return value
    return domain.values[-1] if domain.is_whole else give_up("a number has left its bounds. Keep it within them")


def on_real_values(name: str, left: Number, right: Number, advice: str) -> Any:
    real = (left.pin_among_few(), right.pin_among_few())
    return unknown(advice) if any(isinstance(each, StandIn) for each in real) else apply(name, *real, False)


def on_bits(name: str, left: Number, right: Number) -> Any:
    """With a constant on one side, it is arithmetic."""
    if name in ("and_", "or_", "xor") and left.expr.op == "number":
        left, right = right, left
    if right.expr.op != "number" or right.denominator != 1 or abs(right.expr.value) >= 2**32:
        return on_real_values(name, left, right, f"the bits of two numbers are combined. {GIVE_BOUNDS}")
    mask = int(right.expr.value)
    whole: Any = Number(left.exact(), 1)
    if name in ("lshift", "rshift"):
        return whole * (1 << mask) if name == "lshift" else whole // (1 << mask)
    # A negative mask keeps all bits but those of its complement.
    bits = [1 << place for place in range(32) if (mask if mask >= 0 else ~mask) >> place & 1]
    picked: Any = sum((whole // bit % 2 * bit for bit in bits), Number(ZERO, 1))
    shared = picked if mask >= 0 else whole - picked
    return shared if name == "and_" else whole + mask - shared * (1 if name == "or_" else 2)


def nearest_even(expr: Expr) -> Expr:
    """Python rounds a half to the even side."""
    is_half = compare("==", make("-", expr, make("floor", expr)), HALF)
    even = make("*", make("floor", make("+", make("/", expr, constant(2)), HALF)), constant(2))
    return choose(is_half, even, make("floor", make("+", expr, HALF)))


def modulo(left: Expr, right: Expr) -> Expr:
    """Python's remainder has the sign of the right side, and a bundle's that of the left."""
    rest = make("%", left, right)
    if right.op == "number":
        has_wrong_sign = compare("<" if right.value > 0 else ">", rest, ZERO)
    else:
        has_wrong_sign = compare("<", make("*", rest, right), ZERO)
    return choose(has_wrong_sign, make("+", rest, right), rest)


def calculate(name: str, left: Number, right: Number) -> Any:
    first = left.denominator
    second = right.denominator
    common = first and second and math.lcm(first, second)
    if name in SIGNS:
        return Boolean(compare(SIGNS[name], left.exact(), right.exact()))
    if name in ("add", "sub", "mul"):
        parts = first and second and (first * second if name == "mul" else common)
        operands = (left.expr, right.expr) if parts else (left.exact(), right.exact())
        return Number(make(ARITHMETIC[name], *operands), parts, has_drifted=True)
    if name == "pow":
        return power(left, right)
    if name not in ("truediv", "floordiv", "mod"):
        return on_bits(name, left, right)
    dividend = left.exact()
    divisor = right.exact()
    if decide(compare("==", divisor, ZERO)):
        raise ZeroDivisionError("division by zero")
    if name == "truediv":
        return Number(make("/", dividend, divisor))
    if name == "mod":
        return Number(modulo(dividend, divisor), common, has_drifted=True)
    if second == 1:
        return Number(make("floor", make("/", dividend, divisor)), 1)
    # 1 // 0.1 is 9, although 1 / 0.1 is 10.
    whole = make("/", make("-", dividend, modulo(dividend, divisor)), divisor)
    return Number(make("floor", make("+", whole, HALF)), 1)


def power(base: Number, raised_to: Number) -> Any:
    exponent = raised_to.expr
    if exponent == HALF and not decide(compare("<", base.exact(), ZERO)):
        return Number(make("sqrt", base.exact()))
    if exponent.op == "number" and exponent.value.is_integer() and abs(exponent.value) <= HIGHEST_POWER:
        product = one = Number(constant(1), 1)
        for _ in range(int(abs(exponent.value))):
            product = calculate("mul", product, base)
        return calculate("truediv", one, product) if exponent.value < 0 else product
    return on_real_values("pow", base, raised_to, f"such a power is followed only for a few values. {GIVE_BOUNDS}")
