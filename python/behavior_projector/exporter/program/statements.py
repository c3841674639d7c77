"""The bundle's statements, and the graph of paths from which they are made."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .expressions import Expr, Path, nodes_of


class Statement(NamedTuple):
    """By `op`, the target is: the leaf that `let` or `assign` sets, a `Send`, the part and state of `enter`,
    a `Failure`, or an `Unread`. `if`, `try` and a guard's `return` have none."""

    op: str
    target: Any = None
    values: tuple[Expr, ...] = ()
    blocks: tuple[Block, ...] = ()


Block = tuple[Statement, ...]


class Send(NamedTuple):
    kind: str
    # The part whose port it is, or without a port the receiver.
    part: Path
    port: str | None
    # The names of the statement's values. The empty name stands for data without fields.
    fields: tuple[str, ...] = ()
    # Another action, which this one runs, is the one that sends.
    action: str | None = None


class Failure(NamedTuple):
    # None for the failure of a send, which is only passed on.
    message: str | None
    # Python has raised it, and no `raise` of the user's.
    is_implicit: bool = False


class Unread(NamedTuple):
    """`extent` is `call` or `send` where only that is unknown, and `rest` where the path was not followed further."""

    cause: str
    extent: str


# The condition of a fork on whether the send before it has returned.
RETURNS = Expr("returns")
# Set after a `try` whose two ends go on in different ways.
CAUGHT = Expr("variable", value=("_caught",))


@dataclass(eq=False)
class Stretch:
    """Statements that run in a row. Two stretches follow a condition, one follows a join, and none the end."""

    number: int
    statements: list[Statement] = field(default_factory=list)
    condition: Expr | None = None
    following: list[Stretch] = field(default_factory=list)
    # What is known to be equal where the condition does not hold.
    otherwise_equal: dict[Expr, Expr] | None = None


def statements_in(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in statement.blocks:
            yield from statements_in(inner)


def nodes_in(block: Block) -> Iterator[Expr]:
    return (each for statement in statements_in(block) for value in statement.values for each in nodes_of(value))


def always_fails(block: Block) -> bool:
    last = block[-1] if block else Statement("pass")
    return last.op == "fail" or (last.op == "if" and all(map(always_fails, last.blocks)))


def is_opaque(block: Block) -> bool:
    has_statement = any(each.op == "opaque" for each in statements_in(block))
    return has_statement or any(each.op == "opaque" for each in nodes_in(block))


def changes(statement: Statement, leaves: list[Expr]) -> bool:
    """Whether one of these leaves may have another value afterwards. A send can come back, and change any."""
    if statement.op == "assign":
        return any(leaf.op in ("computed", "guard") or leaf.value == statement.target.value for leaf in leaves)
    if statement.op == "enter":
        return any(leaf.op in ("state", "started", "guard") for leaf in leaves)
    if statement.op in ("send", "opaque"):
        return bool(leaves)
    return any(changes(inner, leaves) for block in statement.blocks for inner in block)
