"""Reads a quantity that is spelled as text."""

from __future__ import annotations

import ast
import re
from typing import Any

import unitflow
from unitflow import Unit

QUANTITY = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(\S.*?)\s*")


def parse_quantity(text: str, declared: Unit) -> Any:
    """`40 m/s` as a Quantity. Raises ValueError, whose words follow the slot's name."""
    found = QUANTITY.fullmatch(text)
    if not found:
        raise ValueError(f'needs a number in {declared}, or a text such as "3 {declared}", and {text!r} is neither')
    magnitude = int(found[1]) if found[1].lstrip("+-").isdigit() else float(found[1])
    if found[2] == str(declared):
        return magnitude * declared
    try:
        return magnitude * unit_of(ast.parse(found[2].replace("^", "**"), mode="eval").body, declared)
    except (SyntaxError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"is in {declared}, and {found[2]!r} is no unit that unitflow knows") from error


def unit_of(node: ast.expr, declared: Unit) -> Any:
    match node:
        case ast.BinOp(left, ast.Mult(), right):
            return unit_of(left, declared) * unit_of(right, declared)
        case ast.BinOp(left, ast.Div(), right):
            return unit_of(left, declared) / unit_of(right, declared)
        case ast.BinOp(left, ast.Pow(), right):
            return unit_of(left, declared) ** ast.literal_eval(right)
    modules = (unitflow, unitflow.catalogs.si, unitflow.catalogs.mechanical)
    named = {name: unit for module in modules for name, unit in vars(module).items() if isinstance(unit, Unit)}
    spelt = {name: unit for unit in (*named.values(), declared) for name in (unit.symbol, unit.name, *unit.aliases)}
    return (named | spelt)[getattr(node, "id", "")]
