"""Holds `holds_when=` and `emits=` against what the code does."""

from __future__ import annotations

import ast
import itertools
import re
from typing import Any

from .declarations import Json
from .design import Design
from .program.expressions import CONSTANTS, Expr, compare, constant, evaluate, nodes_of
from .program.print_program import Printer
from .program.statements import Block, Send, statements_in

MOST_SAMPLES = 20_000
SIGNS: dict[type, str] = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
SIGNS |= {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.And: "and", ast.Or: "or"}
SIGNS |= {ast.Not: "not", ast.USub: "negate"}
WORDS = {"true": True, "false": False, "null": None}


def fits(claim: Json, send: Send) -> bool:
    return claim.get("item_kind") == send.kind and claim.get("port") in (None, send.port)


def sends_in(block: Block) -> list[Send]:
    return [each.target for each in statements_in(block) if each.op == "send"]


def unshown_sends(claims: list[Json], block: Block) -> list[Json]:
    return [claim for claim in claims if not any(fits(claim, send) for send in sends_in(block))]


def contradiction_of_sends(claims: list[Json], block: Block) -> str | None:
    """Where some of the code is not followed, `emits=` speaks of that alone."""
    if any(each.op == "opaque" for each in statements_in(block)):
        return None
    for claim in unshown_sends(claims, block):
        return f"never sends {claim.get('item_kind')}" + (f" via {claim['port']}" if claim.get("port") else "")
    # A list of items need not name the events that the code offers directly, but an empty one rules them out.
    for send in sends_in(block):
        if (send.port or not claims) and not any(fits(claim, send) for claim in claims):
            return f"sends {send.kind}"
    return None


def contradiction_of_condition(claim: str, condition: Expr, design: Design, part: Any) -> str | None:
    """Values for which the two differ. It tries each state, and the numbers at and around each constant."""
    try:
        text = re.sub(r"(?<![=!<>])=(?!=)", "==", re.sub(r"\bin\(", "(", claim))
        claimed = read_claim(ast.parse(text.strip(), mode="eval").body, design, part)
    except (SyntaxError, KeyError, AttributeError, ValueError):
        return None
    nodes = [*nodes_of(claimed), *nodes_of(condition)]
    leaves = {key_of(each): each for each in nodes if not each.operands and each.op not in (*CONSTANTS, "fail")}
    if any(each.op == "computed" for each in nodes):
        return None
    numbers = sorted({0.0} | {each.value + step for each in nodes if each.op == "number" for step in (-1, 0, 1)})
    samples = [samples_for(leaf, nodes, numbers, design, part) for leaf in leaves.values()]

    def differ_for(values: dict[tuple[str, Any], Any]) -> bool:
        return len({evaluate(each, lambda leaf: values[key_of(leaf)]) for each in (claimed, condition)}) > 1

    for chosen in itertools.islice(itertools.product(*samples), MOST_SAMPLES):
        values = dict(zip(leaves, chosen, strict=True))
        unstarted = [path for (op, path), value in values.items() if op == "started" and not value]
        if any(values.get(("state", path), initial_of(part, path)) != initial_of(part, path) for path in unstarted):
            continue
        try:
            if differ_for(values):
                return (
                    "where " + ", ".join(describe(leaves[key], value) for key, value in values.items())
                    if values
                    else "always"
                )
        except (ArithmeticError, TypeError, ValueError, KeyError):
            continue
    return None


def key_of(leaf: Expr) -> tuple[str, Any]:
    return leaf.op, leaf.value[0] if leaf.op == "state" else leaf.value[1] if leaf.op == "payload" else leaf.value


def element_at(part: Any, path: tuple[str, ...]) -> Any:
    for name in path:
        part = part._child_lookup[name]
    return part


def initial_of(part: Any, path: tuple[str, ...]) -> Any:
    return element_at(part, path).definition_type._tg_initial_state_name


def describe(leaf: Expr, value: Any) -> str:
    if leaf.op == "started":
        return f"{'.'.join(leaf.value)} has had {'an' if value else 'no'} event" + (
            "" if value else ", so that tg-model gives its state as None"
        )
    return Printer().expression(compare("==", leaf, constant(value)))


def samples_for(leaf: Expr, nodes: list[Expr], numbers: list[float], design: Design, part: Any) -> list[Any]:
    if leaf.op == "state":
        return list(leaf.value[1])
    users = [each for each in nodes if any(not one.operands and key_of(one) == key_of(leaf) for one in each.operands)]
    texts = {one.value for each in users for one in each.operands if one.op == "text"}
    if texts:
        return [*sorted(texts), ""]
    if leaf.op == "started" or all(each.op in ("and", "or", "not", "if") for each in users):
        return [True, False]
    slot = (
        design.configured.path_registry.get(".".join((part.path_string, *leaf.value)))
        if leaf.op == "variable"
        else None
    )
    if slot is not None and slot.is_parameter and isinstance(given := design.values.get(slot.stable_id), (int, float)):
        return [given]
    given_numbers = {
        float(each) + step for each in design.values.values() if type(each) in (int, float) for step in (-1, 0, 1)
    }
    return sorted({*numbers, *itertools.islice(sorted(given_numbers), 12)})


def read_claim(node: ast.expr, design: Design, part: Any) -> Expr:
    """Raises an error for a condition that it cannot read, which is then not checked."""

    def state_of(path: tuple[str, ...]) -> Expr:
        return Expr("state", value=(path, tuple(design.names_of(element_at(part, path).definition_type, "state"))))

    def read(each: ast.expr) -> Expr:
        match each:
            case ast.Constant(value=str() | int() | float() as value):
                return constant(value)
            case ast.BoolOp(op, values):
                return Expr(SIGNS[type(op)], tuple(map(read, values)))
            case ast.UnaryOp(op, operand):
                return Expr(SIGNS[type(op)], (read(operand),))
            case ast.BinOp(left, op, right):
                return Expr(SIGNS[type(op)], (read(left), read(right)))
            case ast.Call(func=ast.Name(id="started"), args=[inner]):
                return Expr("started", value=tuple(ast.unparse(inner).split(".")))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return Expr(name, tuple(map(read, arguments)))
            case ast.Compare(left, [op], [right]):
                first = read(left)
                second = constant(ast.unparse(right).strip("'")) if first.op == "state" else read(right)
                return Expr(SIGNS[type(op)], (first, second))
        path = tuple(ast.unparse(each).split("."))
        if path[0] in WORDS:
            return constant(WORDS[path[0]])
        if path[0] == "event":
            return Expr("payload", value=(None, ".".join(path[1:])))
        if path[0] in design.names_of(part.definition_type, "state"):
            return Expr("==", (state_of(()), constant(path[0])))
        element = element_at(part, path)
        return (
            state_of(path)
            if element.kind == "part"
            else Expr("computed" if element.has_expr else "variable", value=path)
        )

    return read(node)
