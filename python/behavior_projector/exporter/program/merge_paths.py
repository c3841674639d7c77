"""Turns the graph of a function's paths into one program."""

from __future__ import annotations

from collections.abc import Callable

from .expressions import FALSE, TRUE, Expr, choose, has_op, opaque
from .shorten import branch, concatenate, replace, split_shared_end
from .statements import CAUGHT, RETURNS, Block, Failure, Send, Statement, Stretch, always_fails, nodes_in, statements_in

# These keep a program within what the service reads: 100,000 characters, 100 levels and 1,000 signs.
MOST_NODES = 5000
DEEPEST = 45
LARGEST_EXPRESSION = 900

PASSED_ON: Block = (Statement("fail", Failure(None)),)


class TooLargeError(Exception):
    pass


def merge_paths(start: Stretch, can_raise: Callable[[Send], bool]) -> Block:
    known: dict[Stretch, Block] = {}

    def block_from(stretch: Stretch) -> Block:
        if stretch in known:
            return known[stretch]
        statements = list(stretch.statements)
        following = [block_from(each) for each in stretch.following]
        if stretch.condition is None:
            block = following[0] if following else ()
        elif stretch.condition == RETURNS:
            block = attempt(statements.pop(), following[0], following[1], can_raise)
        elif (equal := stretch.otherwise_equal) and replace(following[0], equal) == replace(following[1], equal):
            block = following[0]
        else:
            block = branch(stretch.condition, *following)
        for statement in reversed(statements):
            block = put_before(statement, block)
        if stretch.condition is not None or stretch is start:
            measure(block)
        known[stretch] = block
        return block

    return block_from(start)


def measure(block: Block, depth: int = 0) -> int:
    size = 0
    for statement in block:
        sizes = [value.size for value in statement.values]
        size += 1 + sum(sizes) + sum(measure(inner, depth + 1) for inner in statement.blocks)
        if size > MOST_NODES or depth > DEEPEST or max(sizes, default=0) > LARGEST_EXPRESSION:
            raise TooLargeError
    return size


def put_before(statement: Statement, rest: Block) -> Block:
    if statement.op == "let":
        return name_or_inline(statement, rest)
    if statement.op == "assign" and statement.values[0].operands and not has_op(statement.values[0], "opaque"):
        # What was just stored is read back, so that its operands need no names.
        rest = replace(rest, {statement.values[0]: statement.target})
    return (statement, *rest)


def name_or_inline(statement: Statement, rest: Block) -> Block:
    inlined = replace(rest, {statement.target: statement.values[0]})
    if statement.target not in nodes_in(inlined):
        return inlined
    # The name depends only on what follows, so that equal ends of two paths stay equal.
    height = max((each.target.value for each in statements_in(rest) if each.op == "let"), default=0) + 1
    name = Expr("local", value=height)
    return (statement._replace(target=name), *replace(rest, {statement.target: name}))


def attempt(send: Statement, returned: Block, raised: Block, can_raise: Callable[[Send], bool]) -> Block:
    """A send, with one way on if it returns and another if it raises."""
    if raised == PASSED_ON:
        return (send, *returned)
    if always_fails(raised):
        return (Statement("try", blocks=((send,), raised)), *returned)
    returned, raised, after = split_shared_end(returned, raised)
    body = [send]
    for statement in returned:
        if statement.op == "try" and statement.blocks[1] == raised and statement is returned[-1]:
            body.extend(statement.blocks[0])
        elif not any(may_fail(each, can_raise) for each in statements_in((statement,))):
            body.append(statement)
        else:
            mark = Statement("assign", CAUGHT, (TRUE,))
            clear = Statement("assign", CAUGHT, (FALSE,))
            fork = Statement("if", None, (CAUGHT,), ((clear, *raised), returned))
            return (Statement("try", blocks=((send,), (mark,))), fork, *after)
    return concatenate((Statement("try", blocks=(tuple(body), raised)),), after)


def may_fail(statement: Statement, can_raise: Callable[[Send], bool]) -> bool:
    is_risky = statement.op in ("fail", "opaque") or (statement.op == "send" and can_raise(statement.target))
    return is_risky or any(value.can_fail for value in statement.values)


def as_expression(block: Block) -> Expr:
    """What a block returns that only tests, fails and returns. Code that was not followed gives an opaque value."""
    first = block[0]
    if first.op == "if":
        then, otherwise = (as_expression(inner + block[1:]) for inner in first.blocks)
        result = choose(first.values[0], then, otherwise)
        if result.size > LARGEST_EXPRESSION:
            raise TooLargeError
        return result
    if first.op == "fail":
        return Expr("fail", value=first.target.message, can_fail=True)
    return opaque(first.target.cause) if first.op == "opaque" else first.values[0]
