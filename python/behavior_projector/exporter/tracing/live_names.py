"""Finds the locals that a function may still read after each statement. Paths can join where those are equal."""

from __future__ import annotations

import ast

Names = frozenset[str]
LATER_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.GeneratorExp, ast.ClassDef)


def names_in(*nodes: ast.AST | None) -> Names:
    return frozenset(each.id for node in nodes if node for each in ast.walk(node) if isinstance(each, ast.Name))


def plainly_set(target: ast.expr) -> Names:
    if isinstance(target, ast.Tuple):
        return frozenset().union(*map(plainly_set, target.elts))
    return frozenset([target.id] if isinstance(target, ast.Name) else [])


def read_by_target(target: ast.expr) -> Names:
    return names_in(*(each for each in ast.walk(target) if isinstance(each, (ast.Attribute, ast.Subscript))))


class LiveNames:
    """It may name too many, which only costs more paths."""

    def __init__(self, body: list[ast.stmt]) -> None:
        self.after: dict[ast.stmt, Names] = {}
        # By loop, those at the start of its body.
        self.inside: dict[ast.stmt, Names] = {}
        inner = (each for statement in body for each in ast.walk(statement) if isinstance(each, LATER_SCOPES))
        self.before(body, frozenset(), names_in(*inner))

    def before(self, block: list[ast.stmt], live: Names, always: Names) -> Names:
        """`always` are those that a jump out of the block may lead to."""
        for statement in reversed(block):
            live |= always
            self.after[statement] = live
            live = self.before_one(statement, live, always)
        return live | always

    def before_one(self, statement: ast.stmt, live: Names, always: Names) -> Names:
        match statement:
            case ast.Assign(targets=[target], value=value):
                return (live - plainly_set(target)) | read_by_target(target) | names_in(value)
            case ast.If(test, body, orelse):
                return names_in(test) | self.before(body, live, always) | self.before(orelse, live, always)
            case ast.For() | ast.While():
                target = statement.target if isinstance(statement, ast.For) else ast.Constant(None)
                head = names_in(statement.iter if isinstance(statement, ast.For) else statement.test)
                top = live | head | read_by_target(target) | self.before(statement.orelse, live, always)
                top |= self.before(statement.body, frozenset(), always) - plainly_set(target)
                self.inside[statement] = self.before(statement.body, top, always | top)
                return top
            case ast.Try() | ast.With() | ast.Match() | ast.TryStar():
                everything = live | names_in(statement)
                holders = [statement, *getattr(statement, "handlers", []), *getattr(statement, "cases", [])]
                for holder in holders:
                    for name in ("body", "orelse", "finalbody"):
                        self.before(getattr(holder, name, []), everything, everything)
                return everything
        return live | names_in(statement)
