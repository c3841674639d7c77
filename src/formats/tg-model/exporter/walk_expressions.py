"""Reads an effect's expressions."""

from __future__ import annotations

import ast
import contextlib
from typing import Any

from .values import RUN_CONTEXT, SPREAD, UNKNOWN, Either, Member, Names, Text, attribute_of, choices_of, either, written
from .walk_statements import StatementWalker


class ExpressionWalker(StatementWalker):
    """Visiting an expression gives what it stands for."""

    def visit_Constant(self, node: ast.Constant) -> Any:
        return written(node.value)

    def visit_Name(self, node: ast.Name) -> Any:
        if not isinstance(node.ctx, ast.Load):
            self.names[node.id] = UNKNOWN
        value = self.names.get(node.id, UNKNOWN)
        is_fixed = value is RUN_CONTEXT or isinstance(value, Member) or node.id not in self.changing
        return value if is_fixed else either(UNKNOWN, value)

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        return either(*(self.member(owner, node.attr) for owner in choices_of(self.visit(node.value))))

    def member(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Member):
            return self.owner if (*owner.path, name) == ("definition_type",) else Member((*owner.path, name))
        if owner is RUN_CONTEXT and name == "set_active_behavior_state":
            self.give_up("sets a part's state by itself")
        if owner is UNKNOWN or owner is RUN_CONTEXT:
            return UNKNOWN
        value = attribute_of(owner, name)
        return either(UNKNOWN, value) if f".{name}" in self.changing else value

    def visit_Tuple(self, node: ast.Tuple) -> Any:
        values = self.visit_all(node.elts)
        return either(UNKNOWN, *values) if any(isinstance(each, ast.Starred) for each in node.elts) else tuple(values)

    def visit_List(self, node: ast.List) -> Any:
        # A list can grow before it is used, so only one that is looped over at once is taken to be known.
        values = self.visit_all(node.elts)
        return either(self.lose_sight_of(values), *values)

    def visit_Dict(self, node: ast.Dict) -> Any:
        self.visit_all(key for key in node.keys if key)
        values = self.visit_all(node.values)
        return either(self.lose_sight_of(values), *values)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        values = self.visit(node.value)
        key = self.visit(node.slice)
        if type(values) not in (tuple, list, dict) or not isinstance(key, (str, int)):
            return self.lose_sight_of([values])
        with contextlib.suppress(LookupError, TypeError):
            return values[key]
        return UNKNOWN

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        pieces = self.visit_all(node.values)
        return "".join(pieces) if all(type(piece) in (str, Text) for piece in pieces) else UNKNOWN

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        value = self.visit(node.value)
        return UNKNOWN if node.format_spec or node.conversion != -1 else value

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if (truth := self.truth_of(node.test)) is not None:
            return self.visit(node.body if truth else node.orelse)
        with self.maybe():
            return either(*self.visit_all([node.body, node.orelse]))

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        first = self.visit(node.values[0])
        with self.maybe():
            return either(first, *self.visit_all(node.values[1:]))

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Any:
        first, *others = node.generators
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        values = self.values_in(first.iter)
        self.loop(first.target, UNKNOWN if others else values, [*first.ifs, *others, ast.List(results, ast.Load())])
        return UNKNOWN

    visit_SetComp = visit_GeneratorExp = visit_DictComp = visit_ListComp

    def visit_Call(self, node: ast.Call) -> Any:
        callee = self.visit(node.func)
        positional: list[Any] = []
        keywords: Names = {}
        for argument in node.args:
            is_spread = isinstance(argument, ast.Starred)
            value = self.visit(argument.value if isinstance(argument, ast.Starred) else argument)
            if is_spread and type(value) is not tuple:
                # What it holds is not known, and so neither are the places of the arguments after it.
                keywords[SPREAD] = value
            elif SPREAD in keywords:
                keywords[SPREAD] = either(keywords[SPREAD], value)
            else:
                positional += value if is_spread else [value]
        for keyword in node.keywords:
            value = self.visit(keyword.value)
            keywords |= {keyword.arg: value} if keyword.arg else value if type(value) is dict else {SPREAD: value}
        name = ast.unparse(node.func)[:60]
        if not isinstance(callee, Either):
            return self.call(callee, positional, keywords, name)
        with self.maybe():
            return either(*(self.call(each, positional, keywords, name) for each in callee.values))
