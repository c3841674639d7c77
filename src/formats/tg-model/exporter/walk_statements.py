"""Reads an effect's statements."""

from __future__ import annotations

import abc
import ast
import contextlib
import importlib
import importlib.machinery
import importlib.metadata
import importlib.util
import sys
from collections.abc import Iterable, Iterator
from types import NoneType
from typing import Any

from .source_code import Function, changing_in
from .values import (
    MOST_ROUNDS,
    RUN_CONTEXT,
    SPREAD,
    UNKNOWN,
    Closure,
    Flag,
    Names,
    Partial,
    Sends,
    Text,
    attribute_of,
    contents_of,
    either,
    written,
)


class StatementWalker(ast.NodeVisitor, abc.ABC):
    """Goes through code in the order in which it would run, and keeps what each name stands for."""

    def __init__(self, owner: type) -> None:
        self.owner = owner
        self.sends = Sends()
        self.names: Names = {}
        self.returned: list[Any] = []
        # The names as they were at each `break` or `continue` of the present round.
        self.jumps: list[Names] = []
        self.stack: list[Function] = []
        self.lost: list[Any] = []
        self.calls = 0
        self.is_conditional = False
        self.is_looping = False
        self.is_recursive = False

    @abc.abstractmethod
    def call(self, callee: Any, positional: list[Any], keywords: Names, name: str) -> Any: ...

    @property
    def is_maybe(self) -> bool:
        return self.is_conditional or bool(self.returned)

    @property
    def changing(self) -> set[str]:
        return changing_in(self.names.get("__file__", ""))

    def give_up(self, why: str) -> None:
        self.sends.unknown[why] = self.sends.unknown.get(why, False) or self.is_maybe

    @contextlib.contextmanager
    def maybe(self, *, loops: bool = False) -> Iterator[None]:
        """For code that may not run. A name that it sets may keep its old value."""
        outer = (self.is_conditional, self.is_looping)
        before = self.names.copy()
        self.is_conditional = True
        self.is_looping |= loops
        yield
        self.is_conditional, self.is_looping = outer
        for name, value in before.items():
            if self.names[name] is not value:
                self.names[name] = either(value, self.names[name])

    def generic_visit(self, node: ast.AST) -> Any:
        values = self.visit_all(ast.iter_child_nodes(node))
        return self.lose_sight_of(values) if isinstance(node, ast.expr) else UNKNOWN

    def lose_sight_of(self, values: Iterable[Any], kinds: tuple[type, ...] = (Closure, Partial)) -> Any:
        """A function that is stored or handed over, as to `map` or a timer, may be called at any time."""
        for value in contents_of(values):
            count = len(self.sends.emits)
            if isinstance(value, kinds) and not any(value is each for each in self.lost):
                self.lost.append(value)
                with self.maybe():
                    self.call(value, [], {SPREAD: UNKNOWN}, "a function")
            if len(self.sends.emits) > count:
                self.give_up("hands on a function that sends, and its calls cannot be followed")
        return UNKNOWN

    def visit_all(self, nodes: Iterable[ast.AST]) -> list[Any]:
        return [self.visit(node) for node in nodes]

    def assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, (ast.Tuple, ast.List)) and type(value) is tuple and len(value) == len(target.elts):
            for inner, each in zip(target.elts, value, strict=True):
                self.assign(inner, each)
        elif isinstance(target, (ast.Attribute, ast.Subscript)) and any(v is RUN_CONTEXT for v in contents_of([value])):
            self.give_up("keeps the run context for later")
        else:
            self.visit(target)
            self.lose_sight_of([value])

    def visit_Assign(self, node: ast.Assign) -> None:
        value = self.visit(node.value)
        for target in node.targets:
            self.assign(target, value)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        self.assign(node.target, self.visit(node.value))
        return self.names[node.target.id]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.visit(node.value))

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            self.names[alias.asname or name] = sys.modules.get(name, UNKNOWN)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        name = importlib.util.resolve_name("." * node.level + (node.module or ""), self.names.get("__package__"))
        for alias in node.names:
            self.names[alias.asname or alias.name] = attribute_of(sys.modules.get(name), alias.name)

    def visit_Return(self, node: ast.Return) -> None:
        value = self.visit(node.value) if node.value else None
        self.returned.append(value)

    def truth_of(self, test: ast.expr) -> bool | None:
        """The outcome of a test of a literal argument. None for any other test."""
        match test:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                inner = self.truth_of(operand)
                return inner if inner is None else not inner
            case ast.Name() if isinstance(flag := self.visit(test), Flag):
                return bool(flag.value)
            case ast.Compare(left=ast.Name(), ops=[op], comparators=[ast.Constant(value=other)]):
                value = self.visit(test.left)
                if isinstance(value, (Text, Flag)) and isinstance(other, (str, bool, NoneType)):
                    equal = value == written(other)
                    return {ast.Eq: equal, ast.Is: equal, ast.NotEq: not equal, ast.IsNot: not equal}.get(type(op))
            case _:
                self.visit(test)
        return None

    def visit_If(self, node: ast.If) -> None:
        if (truth := self.truth_of(node.test)) is not None:
            self.visit_all(node.body if truth else node.orelse)
            return
        for branch in (node.body, node.orelse):
            with self.maybe():
                self.visit_all(branch)

    def visit_With(self, node: ast.With) -> None:
        self.visit_all(node.items)
        is_try = any("suppress" in ast.unparse(item) for item in node.items)
        for statement in node.body:
            with self.maybe() if is_try else contextlib.nullcontext():
                self.visit(statement)

    def visit_Try(self, node: ast.Try | ast.TryStar | ast.Match) -> None:
        for child in ast.iter_child_nodes(node):
            with self.maybe():
                self.visit(child)

    visit_TryStar = visit_Match = visit_Try

    def loop(self, target: ast.expr | None, values: Any, body: list[ast.AST]) -> None:
        is_known = target and type(values) in (tuple, list) and 0 < len(values) <= MOST_ROUNDS
        for value in values if is_known else [UNKNOWN]:
            with self.maybe(loops=not is_known):
                # A later round sees what an earlier one has set.
                for node in [] if is_known else [inner for each in body for inner in ast.walk(each)]:
                    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                        self.visit(node)
                if target:
                    self.assign(target, value)
                outer_jumps = self.jumps
                self.jumps = []
                self.visit_all(body)
                for name, kept in (entry for names in self.jumps for entry in names.items()):
                    self.names[name] = either(kept, self.names[name])
                self.jumps = outer_jumps
        if not is_known:
            self.lose_sight_of([values])

    def visit_Break(self, node: ast.Break | ast.Continue) -> None:
        self.jumps.append(self.names.copy())

    visit_Continue = visit_Break

    def visit_For(self, node: ast.For | ast.AsyncFor) -> None:
        self.loop(node.target, self.values_in(node.iter), [*node.body])
        with self.maybe():
            self.visit_all(node.orelse)

    visit_AsyncFor = visit_For

    def visit_While(self, node: ast.While) -> None:
        self.loop(None, UNKNOWN, [node.test, *node.body, *node.orelse])

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        function: Any = self.visit_Lambda(node)
        for decorator in reversed(node.decorator_list):
            function = self.call(self.visit(decorator), [function], {}, ast.unparse(decorator))
        self.names[node.name] = function

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: Function) -> Closure:
        args = node.args
        pairs = [
            *zip(reversed(args.posonlyargs + args.args), reversed(args.defaults), strict=False),
            *zip(args.kwonlyargs, args.kw_defaults, strict=True),
        ]
        return Closure(node, self.names, {arg.arg: self.visit(value) for arg, value in pairs if value})

    def values_in(self, node: ast.expr) -> Any:
        return self.visit(ast.Tuple(node.elts, ast.Load()) if isinstance(node, ast.List) else node)
