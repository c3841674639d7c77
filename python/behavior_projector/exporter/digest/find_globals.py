"""Finds which outer names a piece of code reads, and the statements that give them their values."""

from __future__ import annotations

import ast
import dis
import functools
import importlib.machinery
import importlib.util
import sys
from collections.abc import Iterator
from types import CodeType

from ..source_code import Function, changed_by, parse_file

OWN_SCOPES = (Function, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@functools.cache
def globals_read_by(code: CodeType) -> frozenset[str]:
    """The compiler knows best which names are a function's own."""
    loads = (each.argval for each in dis.get_instructions(code) if each.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    return frozenset(loads).union(*(globals_read_by(each) for each in code.co_consts if isinstance(each, CodeType)))


def globals_read_in(statement: ast.stmt) -> frozenset[str]:
    try:
        return globals_read_by(compile(ast.Module([statement], []), "", "exec"))
    except SyntaxError:  # A class inside a function may say `nonlocal`.
        return frozenset(each.id for each in ast.walk(statement) if isinstance(each, ast.Name))


def in_same_scope(node: ast.AST) -> Iterator[ast.AST]:
    if not isinstance(node, OWN_SCOPES):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from in_same_scope(child)


def run_on_import(filename: str) -> Iterator[ast.stmt]:
    for statement in parse_file(filename).body:
        if not (isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'"):
            yield statement


def name_set_by(node: ast.AST) -> str | None:
    """`a = 1`, `a.b["c"] = 1` and `a.b.append(1)` all set `a`."""
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    target = changed_by(node)
    while isinstance(target, (ast.Attribute, ast.Subscript)):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None


@functools.cache
def setters_in(filename: str) -> dict[str, list[ast.stmt]]:
    """By name, the statements at the file's top level that set it. A loop or an `if` is one statement."""
    found: dict[str, list[ast.stmt]] = {}
    for statement in run_on_import(filename):
        for name in filter(None, set(map(name_set_by, in_same_scope(statement)))):
            found.setdefault(name, []).append(statement)
    return found


@functools.cache
def imports_in(filename: str) -> list[ast.ImportFrom]:
    nodes = (node for statement in run_on_import(filename) for node in in_same_scope(statement))
    return [node for node in nodes if isinstance(node, ast.ImportFrom)]


def module_named_by(node: ast.ImportFrom, package: str | None) -> str:
    try:
        return importlib.util.resolve_name("." * node.level + (node.module or ""), package)
    except ImportError:
        return ""


def file_of_module(name: str) -> str | None:
    """Imports nothing, since a module that an effect imports late may need what only a real run has."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__file__", None)
    top, *rest = name.split(".")
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        return None
    for step in rest:
        folders = list(spec.submodule_search_locations or []) if spec else []
        spec = importlib.machinery.PathFinder.find_spec(step, folders)
    return spec.origin if spec else None


@functools.cache
def classes_named(name: str, filename: str) -> list[ast.stmt]:
    return [node for node in ast.walk(parse_file(filename)) if isinstance(node, ast.ClassDef) and node.name == name]


@functools.cache
def late_imports(node: Function, package: str | None) -> list[tuple[str, str, tuple[str, ...]]]:
    """For each name that a function imports: that name, the module, and the way from the module to the value."""
    found: list[tuple[str, str, tuple[str, ...]]] = []
    for each in ast.walk(node):
        if isinstance(each, ast.Import):
            found += [(alias.asname or alias.name, alias.name, ()) for alias in each.names]
        elif isinstance(each, ast.ImportFrom):
            module = module_named_by(each, package)
            for alias in each.names:
                inner = f"{module}.{alias.name}"
                name = alias.asname or alias.name
                found.append((name, inner, ()) if file_of_module(inner) else (name, module, (alias.name,)))
    return found
