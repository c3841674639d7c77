"""Spells expressions and statements as a bundle has them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Container, Iterator

from .expressions import COMPARISONS, Expr, Path, compare, constant, node
from .statements import Block, Statement

RESERVED = re.compile("and|or|not|true|false|null|event|else", re.IGNORECASE)
# From the loosest to the tightest.
LEVELS = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "%": 6}
TIGHTEST = 7


def is_plain(name: str) -> bool:
    return name.isidentifier() and not RESERVED.fullmatch(name)


def as_plain(name: str) -> str:
    """The nearest name that a variable or a field may have."""
    letters = re.sub(r"\W", "_", name)
    return letters if is_plain(letters) else f"_{letters}"


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def spell(*path: str) -> str:
    return ".".join(name if is_plain(name) and name != "self" else quoted(name) for name in path)


def spell_number(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)


def state_as_text(state: Expr) -> Expr:
    *names, last = state.value[1]
    text = constant(last)
    for name in reversed(names):
        text = node("if", compare("==", state, constant(name)), constant(name), text)
    return text


def spell_state_test(part: Path, name: str, holds: bool) -> str:
    if part:
        return f"{spell(*part)}{'=' if holds else '!='}{spell(name)}"
    return f"{'' if holds else 'not '}in({spell(name)})"


class Printer:
    """Names locals by their position, and keeps clear of the names that are `taken`."""

    def __init__(self, taken: Container[str] = ()) -> None:
        self.free_names = (name for number in itertools.count(1) if (name := f"v{number}") not in taken)
        self.locals: dict[Expr, str] = {}

    def expression(self, expression: Expr, loosest: int = 0) -> str:
        op = expression.op
        operands = expression.operands
        if not operands:
            return self.leaf(expression)
        level = LEVELS.get(op, TIGHTEST)
        if op in ("==", "!=") and operands[0].op == "state" and operands[1].op == "text":
            text = spell_state_test(operands[0].value[0], operands[1].value, op == "==")
        elif op == "not":
            text = f"not {self.expression(operands[0], TIGHTEST)}"
        elif op == "negate":
            text = f"-{self.expression(operands[0], TIGHTEST)}"
        elif op in LEVELS:
            # Brackets around an `and` inside an `or` are for the reader.
            inner = LEVELS["not"] if op == "or" else level + 1
            first = self.expression(operands[0], inner if level < LEVELS["+"] else level)
            text = f" {op} ".join([first, *(self.expression(each, inner) for each in operands[1:])])
        else:
            text = f"{op}({', '.join(map(self.expression, operands))})"
        return f"({text})" if level < loosest else text

    def leaf(self, leaf: Expr) -> str:
        value = leaf.value
        match leaf.op:
            case "number":
                return spell_number(value)
            case "text":
                return quoted(value)
            case "boolean":
                return "true" if value else "false"
            case "local":
                return self.locals[leaf]
            case "variable" | "computed":
                return spell(*value)
            case "guard":
                return spell(value)
            case "payload":
                kind, field = value
                return ("event" if kind is None else f"event({spell(kind)})") + (f".{field}" if field else "")
            case "state":
                return self.expression(state_as_text(leaf))
            case "started":
                return f"started({spell(*value)})"
            case "outcome":
                return f"outcome({value or ''})"
            case "opaque" | "fail":
                return f"{leaf.op}({quoted(value)})"
        return "null"

    def program(self, block: Block) -> str:
        return "\n".join(self.lines(block, is_in_catch=False)) or "pass"

    def lines(self, block: Block, is_in_catch: bool) -> Iterator[str]:
        for statement in block:
            if statement.op == "if":
                yield from self.choice(statement, is_in_catch)
            elif statement.op == "try":
                yield "try {"
                yield from self.indented(statement.blocks[0], is_in_catch)
                yield "} catch {"
                yield from self.indented(statement.blocks[1], is_in_catch=True)
                yield "}"
            else:
                yield self.line(statement, is_in_catch)

    def indented(self, block: Block, is_in_catch: bool) -> list[str]:
        return [f"  {line}" for line in self.lines(block, is_in_catch)] or ["  pass"]

    def choice(self, statement: Statement, is_in_catch: bool, start: str = "") -> Iterator[str]:
        then, otherwise = statement.blocks
        yield f"{start}if {self.expression(statement.values[0])} {{"
        yield from self.indented(then, is_in_catch)
        if [each.op for each in otherwise] == ["if"]:
            yield from self.choice(otherwise[0], is_in_catch, "} else ")
            return
        if otherwise:
            yield "} else {"
            yield from self.indented(otherwise, is_in_catch)
        yield "}"

    def line(self, statement: Statement, is_in_catch: bool) -> str:
        target = statement.target
        values = [self.expression(each) for each in statement.values]
        match statement.op:
            case "let":
                self.locals[target] = next(self.free_names)
                return f"let {self.locals[target]} = {values[0]}"
            case "assign":
                return f"{self.leaf(target)} := {values[0]}"
            case "enter":
                part, state = target
                return f"enter {spell(*part)}={spell(state)}" if part else f"enter {spell(state)}"
            case "fail":
                is_bare = target.message is None and is_in_catch
                return "fail" if is_bare else f"fail {quoted(target.message or 'a receiver has raised')}"
            case "opaque":
                return f"opaque({quoted(target.cause)})"
        data = ", ".join(
            f"{name}: {value}" if name else value for name, value in zip(target.fields, values, strict=True)
        )
        way = (
            f"to {spell(*target.part) or 'self'}" if target.port is None else f"via {spell(*target.part, target.port)}"
        )
        sender = f" by {spell(target.action)}" if target.action else ""
        return f"send {spell(target.kind)}{f'({data})' if data else ''} {way}{sender}"
