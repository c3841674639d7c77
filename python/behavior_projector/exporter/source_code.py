"""Finds a function's source."""

from __future__ import annotations

import ast
import functools
import linecache
from types import CodeType

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
CHANGING_METHODS = [
    "add",
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "popitem",
    "remove",
    "reverse",
    "setdefault",
    "sort",
    "update",
]


@functools.cache
def parse_file(filename: str) -> ast.Module:
    return ast.parse("".join(linecache.getlines(filename)))


@functools.cache
def nodes_in_file(filename: str) -> list[ast.AST]:
    return list(ast.walk(parse_file(filename)))


@functools.cache
def functions_in(filename: str) -> dict[tuple[int, str], list[Function]]:
    found: dict[tuple[int, str], list[Function]] = {}
    for node in nodes_in_file(filename):
        if isinstance(node, Function):
            first_line = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            found.setdefault((first_line, getattr(node, "name", "<lambda>")), []).append(node)
    return found


def source_of(code: CodeType) -> Function | None:
    """Its instructions' positions tell a lambda from others on the same line."""
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    for node in functions_in(code.co_filename).get((code.co_firstlineno, code.co_name), []):
        if not isinstance(node, ast.Lambda):
            return node
        start = (node.body.lineno, node.body.col_offset)
        end = (node.body.end_lineno or 0, node.body.end_col_offset or 0)
        if any(start <= first and last <= end for first, last in spans):
            return node
    return None


def changed_by(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Attribute(ctx=ast.Store()):
            return node
        case ast.Subscript(ctx=ast.Store() | ast.Del()):
            return node.value
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in CHANGING_METHODS:
            return owner
        case ast.Call(func=ast.Name(id="setattr"), args=[owner, ast.Constant(value=str(name)), _]):
            return ast.Attribute(owner, name, ast.Store())
    return None
