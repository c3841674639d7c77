"""Rewrites a function so that it asks `Hooks` before each call, read and write. Python still runs it.

A stand-in alone cannot see `is`, `match` or a call of C code, and could not stop a write to a module's dict.
"""

from __future__ import annotations

import ast
import copy
import itertools
from types import CodeType
from typing import Any

from ..digest.find_globals import globals_read_by
from ..source_code import Function
from .live_names import LiveNames

# Each function keeps the hooks of the run that has called it, since a generator may be closed during a later one.
HOOKS = "__hooks__"
CURRENT_HOOKS = "__current_hooks__"


class NotRewritableError(Exception):
    pass


def name(text: str, is_set: bool = False) -> ast.Name:
    return ast.Name(text, ast.Store() if is_set else ast.Load())


def hook(method: str, at: ast.AST, *arguments: Any) -> ast.Call:
    nodes = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.copy_location(ast.Call(ast.Attribute(name(HOOKS), method, ast.Load()), nodes, []), at)


def rewrite(code: CodeType, source: Function) -> CodeType:
    body = [ast.copy_location(ast.Return(source.body), source.body)] if isinstance(source, ast.Lambda) else source.body
    parameters = copy.copy(source.args)
    parameters.defaults = []
    parameters.kw_defaults = [None] * len(parameters.kwonlyargs)
    kind: Any = ast.AsyncFunctionDef if isinstance(source, ast.AsyncFunctionDef) else ast.FunctionDef
    function = ast.copy_location(kind("__traced__", parameters, body, []), source)
    # The function around it makes the same names free as in the original.
    around: Any = ast.parse(f"def around({', '.join(code.co_freevars)}): pass")
    around.body[0].body = [Rewriter(code).visit(function)]
    try:
        compiled = compile(ast.fix_missing_locations(around), code.co_filename, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise NotRewritableError from error
    for _ in range(2):
        compiled = next(each for each in compiled.co_consts if isinstance(each, CodeType))
    if compiled.co_freevars != code.co_freevars:
        raise NotRewritableError
    return compiled.replace(co_name=code.co_name, co_qualname=code.co_qualname)


def kinds_by_level(patterns: list[ast.pattern]) -> tuple[tuple[str, ...], ...]:
    """The kinds of pattern that the subject meets, then those that its fields meet, and so on."""
    inner: list[ast.pattern] = []
    for pattern in patterns:
        is_same_level = isinstance(pattern, (ast.MatchAs, ast.MatchOr))
        children = (each for each in ast.iter_child_nodes(pattern) if isinstance(each, ast.pattern))
        (patterns if is_same_level else inner).extend(children)
    return (tuple(sorted({type(each).__name__ for each in patterns})), *(kinds_by_level(inner) if inner else ()))


class Rewriter(ast.NodeTransformer):
    """It leaves the tree that it is given as it is, since digests are made from that."""

    def __init__(self, code: CodeType) -> None:
        self.globals = globals_read_by(code)
        self.cells = code.co_freevars
        scopes = code.co_qualname.split(".")
        classes = [each for each, inner in itertools.pairwise(scopes) if "<locals>" not in (each, inner)]
        self.private_prefix = f"_{classes[-1].lstrip('_')}" if classes else ""
        # Those of the function that is being rewritten.
        self.outer_stores: set[str] = set()
        self.live: LiveNames | None = None
        self.marks = 0

    def generic_visit(self, node: Any) -> Any:
        made = copy.copy(node)
        for field in node._fields:
            value = getattr(node, field, None)
            if isinstance(value, list):
                is_block = bool(value) and isinstance(value[0], ast.stmt)
                setattr(made, field, self.block(value) if is_block else [self.child(each) for each in value])
            elif field in ("annotation", "returns"):
                setattr(made, field, value and ast.Constant(None))
            else:
                setattr(made, field, self.child(value))
        return made

    def child(self, value: Any) -> Any:
        is_code = isinstance(value, ast.AST) and value._fields and not isinstance(value, (ast.pattern, ast.Constant))
        return self.visit(value) if is_code else value

    def new_mark(self) -> str:
        self.marks += 1
        return f"__mark{self.marks}__"

    def block(self, statements: list[ast.stmt], mark: str | None = None) -> list[ast.stmt]:
        """Offers a join after each statement that has another after it."""
        made: list[ast.stmt] = []
        for statement in statements:
            rewritten = self.visit(statement)
            made += rewritten if isinstance(rewritten, list) else [rewritten]
            live = self.live.after.get(statement) if self.live else None
            if live is not None and statement is not statements[-1]:
                if not mark:
                    mark = self.new_mark()
                    made.insert(0, ast.Assign([name(mark, True)], hook("mark", statement), lineno=statement.lineno))
                site = (statement.lineno, statement.col_offset)
                made.append(ast.Expr(hook("join", statement, name(mark), site, tuple(sorted(live)))))
        return made

    def visit_FunctionDef(self, node: Any) -> Any:
        outer = (self.outer_stores, self.live)
        inner = [each for statement in node.body for each in ast.walk(statement)]
        declared = [each for each in inner if isinstance(each, (ast.Global, ast.Nonlocal))]
        self.outer_stores = {
            text for each in declared for text in each.names if isinstance(each, ast.Global) or text in self.cells
        }
        bound = (getattr(each, "name", None) for each in inner if self.outer_stores)
        if not self.outer_stores.isdisjoint(bound):
            raise NotRewritableError
        # A generator's caller goes on between its statements, so its own locals are not all of the state.
        is_generator = any(isinstance(each, (ast.Yield, ast.YieldFrom, ast.Await)) for each in inner)
        is_simple = len(node.body) == 1 and not hasattr(node.body[0], "body")
        self.live = None if is_generator or is_simple else LiveNames(node.body)
        made = self.generic_visit(node)
        self.outer_stores, self.live = outer
        made.decorator_list = [hook("callback", each, each) for each in made.decorator_list]
        start = ast.Call(name(CURRENT_HOOKS), [ast.Constant(bool(declared) or is_generator)], [])
        made.body.insert(0, ast.copy_location(ast.Assign([name(HOOKS, True)], start), node))
        return made

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        made = self.generic_visit(node)
        made.decorator_list = [hook("callback", each, each) for each in made.decorator_list]
        return made

    def loop(self, node: ast.For | ast.While) -> Any:
        mark = self.new_mark()
        made = self.generic_visit(type(node)(**{**vars(node), "body": [], "orelse": node.orelse}))
        live = self.live.inside.get(node) if self.live else None
        is_open_ended = isinstance(node, ast.While)
        turn = hook("turn", node, name(mark), None if live is None else tuple(sorted(live)), is_open_ended)
        made.body = [ast.Assign([name(mark, True)], turn, lineno=node.lineno), *self.block(node.body, mark)]
        if isinstance(node, ast.For):
            made.iter = hook("iterate", node.iter, made.iter)
        return [ast.copy_location(ast.Assign([name(mark, True)], ast.Constant(None)), node), made]

    visit_For = visit_While = loop

    def visit_comprehension(self, node: ast.comprehension) -> Any:
        made = self.generic_visit(node)
        made.iter = hook("iterate", node.iter, made.iter)
        return made

    def visit_Try(self, node: Any) -> Any:
        guard = ast.withitem(hook("handling", node))
        return ast.copy_location(ast.With([guard], [self.generic_visit(node)]), node)

    visit_With = visit_TryStar = visit_Try

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> Any:
        made = self.generic_visit(node)
        made.type = hook("catches", node, made.type or name("BaseException"))
        return made

    def visit_Match(self, node: ast.Match) -> Any:
        made = self.generic_visit(node)
        made.subject = hook("subject", node, made.subject, kinds_by_level([case.pattern for case in node.cases]))
        return made

    def visit_Import(self, node: ast.Import) -> Any:
        return [
            self.assign(each.asname or each.name.partition(".")[0], hook("module", node, each.name, 0, not each.asname))
            for each in node.names
        ]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Any:
        module = hook("module", node, node.module or "", node.level, False)
        return [self.assign(each.asname or each.name, hook("member", node, module, each.name)) for each in node.names]

    def assign(self, target: str, value: ast.expr) -> ast.stmt:
        return ast.copy_location(ast.Assign([self.visit(ast.copy_location(name(target, True), value))], value), value)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if not isinstance(node.target, ast.Name):
            return self.generic_visit(node)
        old = self.visit(ast.copy_location(name(node.target.id), node))
        return self.assign(node.target.id, hook("in_place", node, type(node.op).__name__, old, self.visit(node.value)))

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        if node.target.id in self.outer_stores:
            raise NotRewritableError
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> Any:
        if not isinstance(node.ctx, ast.Load):
            if node.id not in self.outer_stores:
                return node
            return ast.copy_location(ast.Attribute(hook("nowhere", node), "value", node.ctx), node)
        if node.id in self.cells or node.id in self.outer_stores or node.id in self.globals:
            return hook("outer", node, node.id, node, node.id in self.cells)
        return hook("see", node, node)

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        is_private = node.attr.startswith("__") and not node.attr.endswith("__")
        attribute = self.private_prefix + node.attr if is_private else node.attr
        if isinstance(node.ctx, ast.Load):
            return hook("attribute", node, self.visit(node.value), attribute)
        target = hook("target", node, self.visit(node.value), attribute)
        return ast.copy_location(ast.Attribute(target, attribute, node.ctx), node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        made = self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            return hook("item", node, made.value, ast.Subscript(hook("keys", node), made.slice, ast.Load()))
        made.value = hook("target", node, made.value, None)
        return made

    def visit_Call(self, node: ast.Call) -> Any:
        if isinstance(node.func, ast.Name) and node.func.id == "super" and not node.args:
            return node
        made = self.generic_visit(node)
        call = hook("call", node, made.func, *made.args)
        call.keywords = made.keywords
        return call

    def visit_Compare(self, node: ast.Compare) -> Any:
        made = self.generic_visit(node)
        if not any(isinstance(op, (ast.Is, ast.IsNot, ast.In, ast.NotIn)) for op in node.ops):
            return made
        if len(node.ops) == 1:
            return hook("relate", node, type(node.ops[0]).__name__, made.left, made.comparators[0])
        # In a chain, each operand is worked out once.
        tests: list[ast.expr] = []
        for op, right in zip(node.ops, made.comparators, strict=True):
            kept = self.new_mark()
            tests.append(hook("relate", node, type(op).__name__, made.left, ast.NamedExpr(name(kept, True), right)))
            made.left = name(kept)
        return ast.copy_location(ast.BoolOp(ast.And(), tests), node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        made = self.generic_visit(node)
        return hook("remainder", node, made.left, made.right) if isinstance(node.op, ast.Mod) else made

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        return hook("joined", node, *map(self.child, node.values))

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        return hook("formatted", node, self.child(node.value), node.conversion, self.child(node.format_spec) or "")
