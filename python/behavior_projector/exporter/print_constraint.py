"""Spells unitflow's expressions and values for a reader. tg-model's own spelling drops brackets and most units."""

from __future__ import annotations

from enum import Enum
from numbers import Real
from typing import Any

from unitflow import Quantity, Unit

COMPARISON = 4
POWER = 7
# By the name of unitflow's class: the sign, and how tightly it binds.
SIGNS = {
    "Disjunction": ("or", 1),
    "Conjunction": ("and", 2),
    "Equation": ("==", COMPARISON),
    "StrictInequality": ("", COMPARISON),
    "NonStrictInequality": ("", COMPARISON),
    "AddExpr": ("+", 5),
    "SubExpr": ("-", 5),
    "MulExpr": ("*", 6),
    "DivExpr": ("/", 6),
}
MOST_CHARACTERS = 200


def print_constraint(node: Any, prefix: str, around: int = 0) -> str:
    """`prefix` is left out of names. `around` is how tightly a sign must bind to need no brackets."""
    kind = type(node).__name__
    if kind in SIGNS:
        sign, binds = SIGNS[kind]
        left = print_constraint(node.left, prefix, binds)
        text = f"{left} {sign or node.operator} {print_constraint(node.right, prefix, binds + 1)}"
        return f"({text})" if binds < around else text
    if kind == "Negation":
        return f"not {print_constraint(node.constraint, prefix, POWER)}"
    if kind == "PowExpr":
        text = f"{print_constraint(node.base, prefix, POWER + 1)} ** {node.power}"
        return f"({text})" if around > POWER else text
    if kind == "ConversionExpr":
        return print_constraint(node.expr, prefix, around)
    if kind == "QuantityExpr":
        text = print_value(node.value)
        return f"({text})" if around >= POWER and " " in text else text
    if kind in ("Symbol", "AttributeRef"):
        return str(node.name if kind == "Symbol" else node.local_name).removeprefix(prefix)
    return f"{getattr(node, '__name__', 'a function')}(…)" if callable(node) else print_value(node)


def print_value(value: Any, unit: Unit | None = None) -> str:
    """In the unit, if it can be converted to that."""
    if isinstance(value, Quantity):
        shown = value.to(unit) if unit and unit.is_compatible_with(value.unit) else value
        is_plain = shown.unit == Unit.dimensionless() and not shown.unit.symbol
        return print_value(shown.magnitude) + ("" if is_plain else f" {shown.unit}")
    if isinstance(value, Real) and not isinstance(value, (bool, Enum)):
        # With fewer digits, nobody could see why 0.1 + 0.2 <= 0.3 fails.
        return repr(float(value)).removesuffix(".0")
    text = value.name if isinstance(value, Enum) else repr(value)
    return text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]}…"
