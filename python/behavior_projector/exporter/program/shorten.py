"""Builds blocks in their shortest form, in which two ways to write one thing come out alike."""

from __future__ import annotations

import operator

from .expressions import (
    FALSE,
    TRUE,
    VOLATILE,
    Expr,
    choose,
    fails_if,
    has_op,
    is_condition,
    is_negative,
    negate,
    nodes_of,
    substitute,
)
from .statements import Block, Statement, always_fails, changes, nodes_in


def branch(condition: Expr, then: Block, otherwise: Block) -> Block:
    """An `if`, with what its branches share moved before and after it."""
    if condition.op == "boolean":
        return then if condition.value else otherwise
    if not has_op(condition, "opaque"):
        then = replace(then, {condition: TRUE, negate(condition): FALSE})
        otherwise = replace(otherwise, {condition: FALSE, negate(condition): TRUE})
    if then == otherwise and not condition.can_fail:
        return then
    then, otherwise, after = split_shared_end(then, otherwise)
    start = 0
    if not condition.can_fail and not has_op(condition, *VOLATILE):
        while start < min(len(then), len(otherwise)) and then[start] == otherwise[start]:
            start += 1
    return concatenate((*then[:start], *bare_branch(condition, then[start:], otherwise[start:])), after)


def split_shared_end(first: Block, second: Block) -> tuple[Block, Block, Block]:
    """The shared end starts after the last use of a name that ends with its block."""
    count = 0
    while count < min(len(first), len(second)) and first[-1 - count] == second[-1 - count]:
        count += 1
    while count:
        named = {each.target for each in first[:-count] + second[:-count] if each.op == "let"}
        if not named or named.isdisjoint(nodes_in(first[-count:])):
            return first[:-count], second[:-count], first[-count:]
        count -= 1
    return first, second, ()


def bare_branch(condition: Expr, then: Block, otherwise: Block) -> Block:
    if not then and not otherwise and not condition.can_fail:
        return ()
    if merged := as_one_statement(condition, then, otherwise):
        return (merged,)
    for inner in (then, otherwise):
        if len(inner) == 1 and inner[0].op == "if":
            first, second = inner[0].blocks
            tests = [test_for(block, first, second) for block in (then, otherwise)]
            if tests[0] and tests[1]:
                return bare_branch(choose(condition, tests[0], tests[1]), first, second)
    if always_fails(then) != always_fails(otherwise):
        if always_fails(otherwise):
            return bare_branch(negate(condition), otherwise, then)
        return concatenate((Statement("if", None, (condition,), (then, ())),), otherwise)
    if not then or (otherwise and is_negative(condition)):
        return (Statement("if", None, (negate(condition),), (otherwise, then)),)
    return (Statement("if", None, (condition,), (then, otherwise)),)


def test_for(block: Block, first: Block, second: Block) -> Expr | None:
    """The condition under which the block does `first`, if otherwise it does `second`."""
    if block in (first, second):
        return TRUE if block == first else FALSE
    if len(block) == 1 and block[0].op == "if":
        if block[0].blocks == (first, second):
            return block[0].values[0]
        if block[0].blocks == (second, first):
            return negate(block[0].values[0])
    return None


def as_one_statement(condition: Expr, then: Block, otherwise: Block) -> Statement | None:
    """`if c { x := true } else { x := false }` is `x := c`."""
    if len(then) != 1 or len(otherwise) != 1 or then[0].op not in ("assign", "send", "return"):
        return None
    first = then[0]
    second = otherwise[0]
    if (first.op, first.target) != (second.op, second.target):
        return None
    pairs = list(zip(first.values, second.values, strict=True))
    differing = [pair for pair in pairs if pair[0] != pair[1]]
    if len(differing) != 1 or not (first.op == "return" or any(map(is_condition, differing[0]))):
        return None
    return first._replace(
        values=tuple(left if left == right else choose(condition, left, right) for left, right in pairs)
    )


def concatenate(start: Block, rest: Block) -> Block:
    for statement in reversed(start):
        if statement.op == "fail":
            rest = (statement,)
        elif not is_needless(statement, rest):
            rest = (statement, *rest)
    return rest


def only_fails(statement: Statement) -> bool:
    return statement.op == "if" and [each.op for each in statement.blocks[0]] == ["fail"] and not statement.blocks[1]


def is_needless(check: Statement, rest: Block) -> bool:
    """A check for a missing value or a zero divisor is needless where what follows fails by itself. So is the first
    of two opaque chances to fail."""
    if not only_fails(check) or not rest:
        return False
    condition = check.values[0]
    if condition.op == "opaque":
        return rest[0].blocks == check.blocks and rest[0].values[0].op == "opaque"
    return condition.op == "==" and check.blocks[0][0].target.is_implicit and block_fails_if(rest, condition)


def block_fails_if(block: Block, condition: Expr) -> bool:
    """Whether it fails before it has done anything."""
    for statement in block:
        if statement.op == "fail" or any(fails_if(value, condition) for value in statement.values):
            return True
        if statement.op != "let" and not only_fails(statement):
            return statement.op == "if" and all(block_fails_if(inner, condition) for inner in statement.blocks)
    return False


def replace(block: Block, replacements: dict[Expr, Expr]) -> Block:
    """Replaces expressions for as long as no statement can have changed either side."""
    sides = (side for pair in replacements.items() for side in pair)
    leaves = [each for side in sides for each in nodes_of(side) if each.op in VOLATILE]
    done: list[Statement] = []
    is_same = True
    end = 0
    for statement in block:
        end += 1
        values = tuple(substitute(value, replacements) for value in statement.values)
        # The code in `catch` runs after that in `try`.
        count = 1 if statement.op == "try" and leaves else 2
        blocks = (*(replace(inner, replacements) for inner in statement.blocks[:count]), *statement.blocks[count:])
        if all(map(operator.is_, values + blocks, statement.values + statement.blocks)):
            done.append(statement)
        else:
            is_same = False
            changed = statement._replace(values=values, blocks=blocks)
            done.extend(branch(values[0], *blocks) if statement.op == "if" else [changed])
        if leaves and changes(statement, leaves):
            break
    return block if is_same else concatenate(tuple(done), block[end:])
