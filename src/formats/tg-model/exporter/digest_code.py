"""A digest of what a guard or an effect does, which comments, docstrings and layout do not change."""

from __future__ import annotations

import ast
import builtins
import functools
import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from enum import Enum
from numbers import Number
from types import FunctionType, MethodType, ModuleType
from typing import Any

from .source_code import Function, assignments_in, source_of
from .values import UNKNOWN, Names, attribute_of, closure_of

DIGEST_LENGTH = 12
DEEPEST_VALUE = 4
LIBRARIES = ("tg_model", *sys.stdlib_module_names)
INSTALLED = tuple(sysconfig.get_path(name) for name in ("purelib", "platlib"))
# Neither changes what a function does.
IGNORED_FIELDS = ("annotation", "returns", "kind", "type_comment")


def digest_of(function: Any) -> str:
    """Covers the function's source, and the helpers and constants of the user's that it names."""
    spelling = Speller().value(function)
    return hashlib.sha256(ascii(spelling).encode()).hexdigest()[:DIGEST_LENGTH]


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
def outer_names(node: ast.AST) -> list[tuple[str, ...]]:
    """The dotted names that start outside this function or statement."""
    own = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    own |= {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    # `__file__` and its like differ between two checkouts of one commit.
    return sorted({path for path in dotted_names(node) if path[0] not in own and not path[0].startswith("__")})


def is_users(owner: Any) -> bool:
    module = owner.__name__ if isinstance(owner, ModuleType) else getattr(owner, "__module__", None) or ""
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return not file.startswith(INSTALLED) and module.partition(".")[0] not in LIBRARIES


class Speller:
    """Turns values into nested lists that are the same in every run. What it meets again, it only marks."""

    def __init__(self) -> None:
        self.met: set[object] = set()

    def value(self, value: Any, depth: int = DEEPEST_VALUE) -> object:
        if isinstance(value, Enum):
            return [value.name, self.value(value.value, depth)]
        if value is None or isinstance(value, (Number, str, bytes)):
            return repr(value)
        if isinstance(value, FunctionType):
            return self.function(value)
        if isinstance(value, MethodType):
            return [self.function(value.__func__, value.__self__), self.value(value.__self__, depth)]
        if isinstance(value, (type, ModuleType)):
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
        cls = type(value)
        if not is_users(cls):
            # A quantity's number and unit, a Ref's path, or the function inside a decorator's wrapper.
            return [getattr(value, name, None) for name in ("magnitude", "unit", "symbol", "path", "__wrapped__")]
        call = attribute_of(value, "__call__")
        return [getattr(value, "__dict__", None), call if isinstance(call, MethodType) else None]

    def function(self, function: Any, owner: Any = None) -> object:
        if not isinstance(function, FunctionType) or function in self.met:
            return "..."
        is_first = not self.met
        self.met.add(function)
        node = source_of(function.__code__) if is_first or is_users(function) else None
        closure = closure_of(function) if node else None
        if not node or not closure:
            return function.__qualname__
        code = function.__code__
        bound = {code.co_varnames[0]: owner} if owner is not None and code.co_argcount else {}
        paths = outer_names(node) + sorted({path for path in dotted_names(node) if path[0] in bound and path[1:]})
        names = closure.names | bound
        named = [
            self.member(names.get(path[0]), path[1:])
            if path[0] in code.co_freevars or path[0] in bound
            else self.global_name(function.__globals__, path)
            for path in paths
        ]
        return [spell_function(node), named, self.value(function.__defaults__), self.value(function.__kwdefaults__)]

    def global_name(self, names: Names, path: tuple[str, ...]) -> object:
        """By the statements that set it, since its value may hold the time, a path or what the import has built."""
        name = path[0]
        statements = assignments_in(names.get("__file__") or "").get(name)
        value = names.get(name, getattr(builtins, name, None))
        if isinstance(value, ModuleType) and path[1:] and is_users(value):
            return self.global_name(vars(value), path[1:])
        if not statements or callable(value):
            return self.member(value, path[1:])
        if statements[0] in self.met:
            return "..."
        self.met.add(statements[0])
        inner = [self.global_name(names, each) for statement in statements for each in outer_names(statement)]
        return [spell_syntax(statements), inner, self.member(value, path[1:], only_code=True)]

    def member(self, value: Any, path: tuple[str, ...], *, only_code: bool = False) -> object:
        for name in path:
            is_open = is_users(value if isinstance(value, (type, ModuleType)) else type(value))
            inner = attribute_of(value, name) if is_open else UNKNOWN
            if inner is UNKNOWN:
                break
            value = inner
        if only_code:
            return self.function(value.__func__) if isinstance(value, MethodType) else None
        return self.value(value)
