"""One function to trace, and what its trace has found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..program.statements import Statement, Stretch
from .facts import Notes


@dataclass(eq=False)
class Job:
    # `effect`, `guard`, or `formula` for an attribute's `expr=`.
    role: str
    part: Any
    # A declaration's name, the number of the transition with an inline guard, or a `Variable`.
    subject: Any
    function: Any
    # Those of the transitions that run it.
    events: frozenset[str]
    notes: Notes
    # None where it has too many paths.
    start: Stretch | None = None
    statements: list[Statement] = field(default_factory=list)
    # It has looked at which part it runs in, so each part of the class needs a trace of its own.
    depends_on_part: bool = False
    may_read_files: bool = False
