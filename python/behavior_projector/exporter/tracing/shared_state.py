"""Knows each object that exists before a trace, and whether it can change while the model runs.

A container or an object that a module can reach may be changed by whoever runs the model, unless it is frozen or
`Final`. One that only closures hold is constant, unless the model's own code changes it.
"""

from __future__ import annotations

import ast
import collections
import contextlib
import datetime
import enum
import functools
import numbers
import operator
import re
import sys
from collections.abc import Iterator
from types import BuiltinMethodType, FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from ..source_code import changed_by, nodes_in_file, parse_file
from ..stand_ins.base import FOREIGN_OBJECTS
from .code_owners import owner_of_class, owner_of_module

CONTAINERS = (dict, list, set, bytearray, collections.deque)
IMMUTABLE: tuple[Any, ...] = (
    *(str, bytes, numbers.Number, range, slice, type(None), type(...), enum.Enum, re.Pattern, ModuleType),
    *(datetime.date, datetime.time, datetime.timedelta, operator.itemgetter, operator.attrgetter),
    *(type(len), type(str.join), type(int.__add__), type(int | str)),
)
SETTING_UP = ("__init__", "__post_init__", "__new__", "define")


def is_record(value: Any) -> bool:
    """An object whose attributes are plain to see."""
    return type(value) is SimpleNamespace or (not isinstance(value, type) and owner_of_class(type(value)) == "user")


def is_frozen(value: Any) -> bool:
    frozen = getattr(getattr(type(value), "__dataclass_params__", None), "frozen", False)
    return bool(frozen) or isinstance(value, (tuple, enum.Enum))


def final_names(names: Any) -> Iterator[Any]:
    """The values of a module's or a class's names that are annotated `Final`."""
    for name, annotation in names.get("__annotations__", {}).items():
        if name in names and re.match(r"(\w+\.)?Final\b", str(annotation)):
            yield names[name]


def held_by(value: Any) -> list[Any] | None:
    """What a value holds. None for an object of a library's, which is not looked into."""
    if isinstance(value, FunctionType):
        cells = []
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):  # The cell is still empty.
                cells.append(cell.cell_contents)
        return [*cells, value.__defaults__, *(value.__kwdefaults__ or {}).values(), *vars(value).values()]
    if isinstance(value, type):
        own = [base for base in value.__mro__ if owner_of_class(base) == "user"]
        members = (item for base in own for item in vars(base).items())
        return [each for name, each in members if not name.startswith(("_tg_", "_compiled", "__")) and name != "define"]
    held: list[Any] = []
    if isinstance(value, (dict, MappingProxyType)):
        held = [*value.keys(), *value.values()]
    elif isinstance(value, (*CONTAINERS, tuple, frozenset)):
        held = list(value)
    elif isinstance(value, functools.partial):
        held = [value.func, *value.args, *value.keywords.values()]
    elif isinstance(value, MethodType):
        held = [value.__func__, value.__self__]
    elif isinstance(value, (staticmethod, classmethod, CACHED)):
        held = [value.__wrapped__]
    elif isinstance(value, property):
        held = [value.fget, value.fset]
    elif not is_record(value):
        return [] if owner_of_class(type(value)) == "tg-model" or type(value) is object else None
    if is_record(value):
        slots = (each for base in type(value).__mro__ for each in vars(base).values() if type(each) is SLOT)
        held += [
            type(value),
            getattr(value, "__dict__", None),
            *(getattr(value, each.__name__, None) for each in slots),
        ]
    return held


CACHED: Any = type(functools.cache(len))
SLOT: Any = type(slice.start)


class SharedState:
    def __init__(self) -> None:
        # By their ids: each object, and whether it is `final`, `public` or `private`.
        self.objects: dict[int, tuple[Any, str]] = {}
        self.modules = [module for module in list(sys.modules.values()) if is_users_module(module)]
        files = {vars(module).get("__file__") or "" for module in self.modules}
        # What the user's functions set: a file with a global or a cell, or `self` or `other` with an attribute.
        self.rebound = {found for file in files if file.endswith(".py") for found in rebound_in(file)}

    def add_roots(self, classes: list[type], functions: list[Any]) -> None:
        owners = [*self.modules, *classes]
        owners += [each for module in self.modules for each in vars(module).values() if isinstance(each, type)]
        self.add([each for owner in owners for each in final_names(vars(owner))], "final")
        names = (item for module in self.modules for item in vars(module).items())
        self.add([*classes, *(each for name, each in names if not name.startswith("__"))], "public")
        self.add(functions, "private")

    def add(self, values: list[Any], reach: str) -> None:
        while values:
            value = values.pop()
            if id(value) in self.objects or isinstance(value, IMMUTABLE):
                if isinstance(value, BuiltinMethodType) and not isinstance(value.__self__, ModuleType):
                    values.append(value.__self__)
                continue
            self.objects[id(value)] = (value, reach)
            held = held_by(value)
            if held is None:
                FOREIGN_OBJECTS.add(id(value))
            values.extend(held or ())

    def reach_of(self, value: Any) -> str | None:
        """None for what a trace has made itself."""
        found = self.objects.get(id(value))
        return found and found[1]


def is_users_module(module: Any) -> bool:
    return isinstance(module, ModuleType) and module.__name__ != "__main__" and owner_of_module(module) == "user"


def rebound_in(file: str) -> Iterator[tuple[str, str]]:
    """What runs on import is left out, but not a main block."""
    nodes = nodes_in_file(file)
    body = parse_file(file).body
    mains = [each for each in body if isinstance(each, ast.If) and "__main__" in ast.unparse(each.test)]
    for node in (node for main in mains for node in ast.walk(main)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield file, node.id
    stores = []
    for node in nodes:
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            yield from ((file, name) for name in node.names)
        elif isinstance(node, (ast.Attribute, ast.Call)):
            target = changed_by(node)
            if isinstance(target, ast.Attribute) and isinstance(target.ctx, ast.Store):
                stores.append((node, target))
    scopes = [node for node in nodes if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))] if stores else []
    for node, target in stores:
        around = [each for each in [*mains, *scopes] if each.lineno <= node.lineno <= (each.end_lineno or 0)]
        if around and getattr(max(around, key=lambda each: each.lineno), "name", "") not in SETTING_UP:
            yield "self" if getattr(target.value, "id", "") == "self" else "other", target.attr
