"""The bundle's expressions. Each is built in one form, so that two spellings of one meaning are equal."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Path = tuple[str, ...]


class Expr(NamedTuple):
    op: str
    operands: tuple[Expr, ...] = ()
    # What a leaf names or holds.
    value: Any = None
    size: int = 1
    # To work it out can fail, so it may be neither moved nor left out.
    can_fail: bool = False


TRUE = Expr("boolean", value=True)
FALSE = Expr("boolean", value=False)
NULL = Expr("null")

CONSTANTS = ("boolean", "number", "text", "null")
# Leaves that a statement can change.
VOLATILE = ("variable", "computed", "payload", "state", "started", "outcome", "guard")
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **COMPARISONS,
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": math.fmod},
    **{"not": operator.not_, "negate": operator.neg, "abs": abs, "min": min, "max": max},
    **{"floor": math.floor, "ceil": math.ceil, "sqrt": math.sqrt},
}
OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}


def constant(value: bool | float | str | None) -> Expr:
    if value is None:
        return NULL
    if isinstance(value, bool):
        return TRUE if value else FALSE
    return Expr("text", value=value) if isinstance(value, str) else Expr("number", value=float(value) + 0.0)


def opaque(cause: str) -> Expr:
    return Expr("opaque", value=cause)


def node(op: str, *operands: Expr) -> Expr:
    divides = op in ("/", "%") and operands[1].op != "number"
    can_fail = divides or (NULL not in operands[1:] and any(each.can_fail for each in operands))
    return Expr(op, operands, None, 1 + sum(each.size for each in operands), can_fail)


def make(op: str, *operands: Expr) -> Expr:
    if op in COMPARISONS:
        return compare(op, *operands)
    if op in ("and", "or"):
        return join(op, *operands)
    if op == "not":
        return negate(*operands)
    if op == "if":
        return choose(*operands)
    if op in ("+", "*") and operands[0].op == "number":
        operands = operands[::-1]
    if op in ("+", "-") and operands[1].op == "negate":
        return make("-" if op == "+" else "+", operands[0], *operands[1].operands)
    if (op, operands[-1]) in IDENTITIES:
        return operands[0]
    return node(op, *operands)


IDENTITIES = {("+", constant(0)), ("-", constant(0)), ("*", constant(1)), ("/", constant(1))}


def compare(op: str, left: Expr, right: Expr) -> Expr:
    if left.op in CONSTANTS:
        if right.op in CONSTANTS:
            return constant(COMPARISONS[op](left.value, right.value))
        return compare(MIRRORED[op], right, left)
    if right.op == "boolean":
        return left if right.value == (op == "==") else negate(left)
    return node(op, left, right)


def negate(condition: Expr) -> Expr:
    op = condition.op
    if op == "boolean":
        return constant(not condition.value)
    if op == "not":
        return condition.operands[0]
    if op in OPPOSITE:
        return condition._replace(op=OPPOSITE[op])
    if op in ("and", "or"):
        return node("or" if op == "and" else "and", *map(negate, condition.operands))
    return condition if op in ("fail", "opaque") else node("not", condition)


def terms_of(op: str, condition: Expr) -> tuple[Expr, ...]:
    return condition.operands if condition.op == op else (condition,)


def join(op: str, *operands: Expr) -> Expr:
    neutral = constant(op == "and")
    terms: list[Expr] = []
    for term in (term for each in operands for term in terms_of(op, each)):
        if term.op == "boolean" and term != neutral:
            return node(op, *terms, term) if any(each.can_fail for each in terms) else term
        if term != neutral and term not in terms:
            terms.append(term)
    return node(op, *terms) if len(terms) > 1 else (terms or [neutral])[0]


def is_condition(expression: Expr) -> bool:
    """Whether its form alone shows that it is true or false."""
    if expression.op == "if":
        return any(map(is_condition, expression.operands[1:]))
    return expression.op in (*COMPARISONS, "boolean", "and", "or", "not", "started", "guard")


def choose(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    if condition.op == "boolean":
        return then if condition.value else otherwise
    if then == otherwise and not condition.can_fail:
        return then
    if then.op == "boolean":
        return join("or", condition, otherwise) if then.value else join("and", negate(condition), otherwise)
    if otherwise.op == "boolean":
        return join("or", negate(condition), then) if otherwise.value else join("and", condition, then)
    # `(a or b) and c` has its `c` on two paths.
    for op in ("and", "or"):
        left = terms_of(op, then)
        right = terms_of(op, otherwise)
        if left[-1] == right[-1] and len(left) + len(right) > 2:
            return join(op, choose(condition, join(op, *left[:-1]), join(op, *right[:-1])), left[-1])
    if is_negative(condition):
        return node("if", negate(condition), otherwise, then)
    return node("if", condition, then, otherwise)


def is_negative(condition: Expr) -> bool:
    """True for one of a condition and its opposite, so that an `if` with two branches has one spelling."""
    if condition.op in ("and", "or"):
        return is_negative(condition.operands[0])
    return condition.op in ("not", "!=", ">", ">=")


def nodes_of(expression: Expr) -> Iterator[Expr]:
    pending = [expression]
    while pending:
        each = pending.pop()
        yield each
        pending.extend(each.operands)


def has_op(expression: Expr, *ops: str) -> bool:
    return any(each.op in ops for each in nodes_of(expression))


def substitute(expression: Expr, replacements: dict[Expr, Expr]) -> Expr:
    """Gives the very same object if nothing is replaced."""
    if expression in replacements:
        return replacements[expression]
    operands = [substitute(each, replacements) for each in expression.operands]
    return expression if all(map(operator.is_, operands, expression.operands)) else make(expression.op, *operands)


def evaluate(expression: Expr, value_of: Callable[[Expr], Any]) -> Any:
    """`value_of` is asked for each leaf that is no constant."""
    operands = expression.operands
    if not operands:
        return expression.value if expression.op in CONSTANTS else value_of(expression)
    if expression.op in ("and", "or"):
        return (all if expression.op == "and" else any)(evaluate(each, value_of) for each in operands)
    if expression.op == "if":
        return evaluate(operands[1 if evaluate(operands[0], value_of) else 2], value_of)
    return FUNCTIONS[expression.op](*(evaluate(each, value_of) for each in operands))


def fails_if(expression: Expr, condition: Expr) -> bool:
    """Whether the expression fails by itself under a condition of the form `x == null` or `x == 0`."""
    subject, value = condition.operands
    operands = expression.operands
    if value == NULL and expression == subject:
        return True
    if value == constant(0) and expression.op in ("/", "%") and operands[1] == subject:
        return True
    if expression.op == "if":
        return fails_if(operands[0], condition) or all(fails_if(each, condition) for each in operands[1:])
    if expression.op in ("and", "or"):
        return fails_if(operands[0], condition)
    return expression.op == "fail" or (NULL not in operands and any(fails_if(each, condition) for each in operands))
