"""Reads the file of `--values`, and the quantities that it spells as text."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import unitflow
from unitflow import Unit

from .errors import ExportError

QUANTITY = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(\S.*?)\s*")


def read_values_file(file: Path, as_json: str | None) -> Iterator[tuple[str, Any, str]]:
    """Each path with its value and its place. Python has no reader for YAML, so a caller gives that `as_json`."""
    try:
        text = file.read_text(encoding="utf-8-sig")
        values = json.loads(text if as_json is None else as_json)
    except OSError as error:
        raise ExportError(f"{file} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise ExportError(f"{file}:{getattr(error, 'lineno', 1)}: it is not JSON: {error}.") from error
    if not isinstance(values, dict):
        raise ExportError(f'{file}:1: expected values by their paths, as in {{"pump.limit": "3 kPa"}}.')

    def entries(mapping: dict[str, Any], above: str, start: int) -> Iterator[tuple[str, Any, str]]:
        for key, value in mapping.items():
            found = re.compile(rf"(?<![\w.]){re.escape(key)}[\"']?\s*:").search(text, start)
            start = found.start() if found else start
            if isinstance(value, dict):
                yield from entries(value, f"{above}{key}.", start)
            else:
                line = text.count("\n", 0, start) + 1
                yield above + key, value, f"{file}:{line}"

    return entries(values, "", 0)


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
