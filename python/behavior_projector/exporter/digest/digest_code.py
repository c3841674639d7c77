"""A digest of what a guard or an effect does, which comments, docstrings and layout do not change."""

from __future__ import annotations

import ast
import builtins
import datetime
import functools
import hashlib
import operator
import re
import sys
import sysconfig
from collections.abc import Iterator
from enum import Enum
from numbers import Number
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from ..source_code import Function, parse_file, source_of
from .find_globals import (
    classes_named,
    file_of_module,
    globals_read_by,
    globals_read_in,
    imports_in,
    late_imports,
    module_named_by,
    setters_in,
)
from .look_up import UNKNOWN, Names, attribute_of, names_of

DIGEST_LENGTH = 12
DEEPEST_VALUE = 4
LIBRARIES = ("tg_model", *sys.stdlib_module_names)
INSTALLED = tuple(sysconfig.get_path(name) for name in ("purelib", "platlib"))
# Neither changes what a function does.
IGNORED_FIELDS = ("annotation", "returns", "kind", "type_comment")
# Their `repr` says all, and holds no address.
PLAIN_VALUES = (Number, str, bytes, range, datetime.date, datetime.time, datetime.timedelta)
GETTERS = (operator.attrgetter, operator.itemgetter)


def spelling_of(function: Any) -> str:
    """The function's source, and the helpers and constants of the user's that it names."""
    return ascii(Speller().value(function))


def digest_of(spelling: str) -> str:
    return hashlib.sha256(spelling.encode()).hexdigest()[:DIGEST_LENGTH]


def is_prose(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def spell_syntax(node: object) -> object:
    """Empty fields are left out, since releases of Python differ in those. `ast.dump` differs with them."""
    if isinstance(node, list):
        return [spell_syntax(each) for each in node if not is_prose(each)]
    if not isinstance(node, ast.AST):
        return node
    fields = [(key, value) for key, value in ast.iter_fields(node) if value is not None and value != []]
    return [type(node).__name__, *((key, spell_syntax(value)) for key, value in fields if key not in IGNORED_FIELDS)]


@functools.cache
def spell_function(node: Function) -> object:
    return [spell_syntax(node.args), spell_syntax(node.body)]


def dotted_names(node: ast.AST) -> Iterator[tuple[str, ...]]:
    """`a.b.c` gives (a, b, c)."""
    names: list[str] = []
    inner = node
    while isinstance(inner, ast.Attribute):
        names.insert(0, inner.attr)
        inner = inner.value
    if isinstance(inner, ast.Name):
        yield (inner.id, *names)
        return
    for key, value in ast.iter_fields(inner):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and key not in IGNORED_FIELDS:
                yield from dotted_names(child)


@functools.cache
def paths_in(node: ast.AST) -> list[tuple[str, ...]]:
    # `__file__` and its like differ between two checkouts of one commit.
    return sorted({path for path in dotted_names(node) if not path[0].startswith("__")})


@functools.cache
def global_paths_in(statement: ast.stmt) -> list[tuple[str, ...]]:
    names = globals_read_in(statement)
    return [path for path in paths_in(statement) if path[0] in names]


def is_users_module(name: str) -> bool:
    if name.partition(".")[0] in LIBRARIES:
        return False
    return not (getattr(sys.modules.get(name), "__file__", None) or "").startswith(INSTALLED)


def is_users(owner: Any) -> bool:
    return is_users_module(
        owner.__name__ if isinstance(owner, ModuleType) else getattr(owner, "__module__", None) or ""
    )


def is_declaration(cls: type) -> bool:
    """What a Part or its like declares is compared piece by piece, and is no part of a guard that names the class."""
    return any(base.__module__.partition(".")[0] == "tg_model" for base in cls.__mro__)


def origin_of(names: Names, name: str) -> tuple[Names, str] | None:
    """The module of the user's from which this one has imported the name, and the name that it has there."""
    for node in reversed(imports_in(names.get("__file__") or "")):
        module = sys.modules.get(module_named_by(node, names.get("__package__")))
        for alias in node.names:
            there = name if alias.name == "*" else alias.name
            if (alias.asname or there) == name and module and is_users(module) and there in vars(module):
                return vars(module), there
    return None


class Speller:
    """Turns values into nested lists that are the same in every run. What it meets again, it only marks."""

    def __init__(self) -> None:
        self.met: set[object] = set()
        # How often it has met a module, through which a value may get the time or a path.
        self.modules_met = 0

    def value(self, value: Any, depth: int = DEEPEST_VALUE) -> object:
        if isinstance(value, Enum):
            return [value.name, self.value(value.value, depth)]
        if value is None or isinstance(value, PLAIN_VALUES + GETTERS):
            return repr(value)
        if isinstance(value, BuiltinFunctionType):
            self.modules_met += value.__module__ != "builtins"
            return [value.__name__, self.value(value.__self__, min(depth, 1))]
        if isinstance(value, type) and is_users(value) and not is_declaration(value):
            return self.own_class(value)
        if isinstance(value, FunctionType):
            return self.function(value)
        if isinstance(value, MethodType):
            return [self.function(value.__func__, value.__self__), self.value(value.__self__, depth)]
        if isinstance(value, (type, ModuleType)):
            self.modules_met += isinstance(value, ModuleType)
            return value.__name__.rpartition(".")[2]
        if depth == 0:
            return type(value).__name__
        if isinstance(value, (set, frozenset)):
            return sorted(ascii(self.fork().value(each, depth - 1)) for each in value)
        return [type(value).__name__, *(self.value(each, depth - 1) for each in self.contents(value))]

    def fork(self) -> Speller:
        """One whose marks stay its own, so that the order in which a set is read does not count."""
        inner = Speller()
        inner.met = set(self.met)
        return inner

    def contents(self, value: Any) -> list[Any]:
        if isinstance(value, (tuple, list)):
            return list(value)
        if isinstance(value, dict):
            return [each for item in value.items() for each in item]
        if isinstance(value, functools.partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, re.Pattern):
            return [value.pattern, value.flags]
        if isinstance(value, PurePath):
            # Its folder may be that of the checkout.
            return [value.name]
        cls = type(value)
        if cls is SimpleNamespace:
            return [vars(value)]
        if not is_users(cls):
            # A quantity's number and unit, a Ref's path, or the function inside a decorator's wrapper.
            return [getattr(value, name, None) for name in ("magnitude", "unit", "symbol", "path", "__wrapped__")]
        call = attribute_of(value, "__call__")
        members = (each for base in cls.__mro__ for each in vars(base).values())
        slots = [getattr(value, each.__name__, None) for each in members if isinstance(each, MemberDescriptorType)]
        return [getattr(value, "__dict__", None), call if isinstance(call, MethodType) else None, cls, *slots]

    def own_class(self, cls: type) -> object:
        """All of it, since nothing tells which methods will be called on an instance."""
        if cls in self.met:
            return cls.__name__
        self.met.add(cls)
        names = getattr(sys.modules.get(cls.__module__), "__dict__", {})
        return [cls.__name__, self.statements(names, classes_named(cls.__name__, names.get("__file__") or ""))]

    def statements(self, names: Names, statements: list[ast.stmt]) -> object:
        inner = [self.global_name(names, path) for statement in statements for path in global_paths_in(statement)]
        return [spell_syntax(statements), inner]

    def function(self, function: Any, owner: Any = None) -> object:
        if not isinstance(function, FunctionType) or function in self.met:
            return "..."
        is_first = not self.met
        self.met.add(function)
        node = source_of(function.__code__) if is_first or is_users(function) else None
        if not node:
            return function.__qualname__
        code = function.__code__
        bound = {code.co_varnames[0]: owner} if owner is not None and code.co_argcount else {}
        outer = globals_read_by(code).union(code.co_freevars)
        paths = [path for path in paths_in(node) if path[0] in outer or (path[0] in bound and path[1:])]
        names = names_of(function) | bound
        named = [
            self.member(names.get(path[0]), path[1:])
            if path[0] in code.co_freevars or path[0] in bound
            else self.global_name(function.__globals__, path)
            for path in paths
        ]
        named += [self.late_import(node, *each) for each in late_imports(node, function.__globals__.get("__package__"))]
        return [spell_function(node), named, self.value(function.__defaults__), self.value(function.__kwdefaults__)]

    def late_import(self, node: Function, name: str, module: str, way: tuple[str, ...]) -> object:
        """A module that nothing has imported yet counts as a whole."""
        file = file_of_module(module) or ""
        if not file.endswith(".py") or file.startswith(INSTALLED) or not is_users_module(module):
            return None
        if module not in sys.modules:
            return spell_syntax(parse_file(file))
        start = tuple(name.split("."))
        paths = [way + path[len(start) :] for path in paths_in(node) if path[: len(start)] == start]
        return [self.global_name(vars(sys.modules[module]), path) for path in paths if path]

    def global_name(self, names: Names, path: tuple[str, ...]) -> object:
        """By the statements that set it, since its value may hold the time, a path or what the import has built."""
        name = path[0]
        file = names.get("__file__") or ""
        value = names.get(name, getattr(builtins, name, None))
        if isinstance(value, ModuleType) and path[1:] and is_users(value):
            return self.global_name(vars(value), path[1:])
        if callable(value) or isinstance(value, ModuleType):
            return self.member(value, path[1:])
        if (file, name) in self.met:
            return "..."
        statements = setters_in(file).get(name, [])
        origin = origin_of(names, name)
        if not statements and not origin:
            return self.member(value, path[1:])
        self.met.add((file, name))
        imported = self.global_name(origin[0], (origin[1], *path[1:])) if origin else None
        # Moving a constant to another module changes nothing.
        if not statements:
            return imported
        own_class = None if isinstance(value, Enum) or not is_users(type(value)) else self.value(type(value))
        modules_met = self.modules_met
        setting = self.statements(names, statements)
        # A function may have filled it since.
        is_steady = modules_met == self.modules_met and not any("__file__" in ast.dump(each) for each in statements)
        return [imported, setting, own_class, self.fork().value(value) if is_steady else None]

    def member(self, value: Any, path: tuple[str, ...]) -> object:
        for name in path:
            is_open = is_users(value if isinstance(value, (type, ModuleType)) else type(value))
            inner = attribute_of(value, name) if is_open else UNKNOWN
            if inner is UNKNOWN:
                break
            value = inner
        return self.value(value)
