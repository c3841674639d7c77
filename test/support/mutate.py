"""Runs a pytest file against each small wrong edit of a model: `python mutate.py MODEL.py TESTS.py`.

It prints, as JSON, each edit with its kind, its line, the code that it replaces, and whether the tests have failed.
"""

from __future__ import annotations

import ast
import contextlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

OFF_BY_ONE = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
SENDS = ("emit_item", "dispatch_event")


def edits_of(node: ast.AST) -> Iterator[tuple[str, str]]:
    text = ast.unparse(node)
    if isinstance(node, ast.Compare):
        yield "inverted", f"not ({text})"
        if other := OFF_BY_ONE.get(type(node.ops[0])):
            yield "off by one", ast.unparse(ast.Compare(node.left, [other()], node.comparators))
    elif isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub)):
        yield "lost increment", ast.unparse(node.left)
    elif isinstance(node, ast.Call) and ast.unparse(node.func) in SENDS:
        yield "lost send", "None"


def behavior_in(tree: ast.Module) -> list[ast.expr]:
    """The expressions inside the functions that take a run context."""
    functions = (each for each in ast.walk(tree) if isinstance(each, (ast.FunctionDef, ast.Lambda)))
    own = (each for each in functions if each.args.args and each.args.args[0].arg in ("c", "ctx"))
    nodes = {node for each in own for node in ast.walk(each) if isinstance(node, ast.expr)}
    return sorted(nodes, key=lambda node: (node.lineno, node.col_offset, -len(ast.unparse(node))))


def replaced(source: bytes, node: ast.expr, text: str) -> bytes:
    lines = source.splitlines(keepends=True)
    start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
    end = sum(map(len, lines[: (node.end_lineno or 0) - 1])) + (node.end_col_offset or 0)
    return source[:start] + f"({text})".encode() + source[end:]


def fails(tests: str) -> bool:
    with contextlib.redirect_stdout(sys.stderr):
        code = pytest.main(["-qx", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", tests])
    assert code in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED), code
    return code == pytest.ExitCode.TESTS_FAILED


model = Path(sys.argv[1])
source = model.read_bytes()
assert not fails(sys.argv[2]), "The tests fail without any edit."
results = []
for node in behavior_in(ast.parse(source)):
    for kind, text in edits_of(node):
        model.write_bytes(replaced(source, node, text))
        results.append({"kind": kind, "line": node.lineno, "code": ast.unparse(node), "caught": fails(sys.argv[2])})
model.write_bytes(source)
print(json.dumps(results))
