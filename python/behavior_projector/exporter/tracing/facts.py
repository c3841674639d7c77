"""What one function's trace tells the others: what a slot or an item holds, who writes it, and what is raised.

A function is traced again whenever something that it has looked up changes, until nothing does.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from ..errors import ExportError

Key = tuple[Hashable, ...]

# A trace takes the lack of such a fact for a fact. One that has done so wrongly may have told others wrong things.
LASTING = ("written", "delivered", "changed", "used as", "is the model")
MOST_ROUNDS = 500


class Facts:
    def __init__(self) -> None:
        # By key and fact, the notes that tell it.
        self.table: dict[Key, dict[Any, set[Notes | None]]] = {}

    def get(self, key: Key) -> frozenset[Any]:
        return frozenset(self.table.get(key, ()))

    def add(self, key: Key, fact: Hashable, source: Notes | None = None) -> None:
        self.table.setdefault(key, {}).setdefault(fact, set()).add(source)

    def settle(self, traces: Sequence[tuple[Notes, Callable[[], None]]]) -> None:
        """`traces` may grow meanwhile."""
        for _ in range(MOST_ROUNDS):
            while misled := [notes for notes, _ in traces if notes.is_misled()]:
                for notes in misled:
                    notes.retract()
            due = [(notes, trace) for notes, trace in traces if notes.is_behind()]
            if not due:
                return
            for notes, trace in due:
                if not notes.is_misled():
                    notes.seen = {}
                    notes.is_traced = True
                    trace()
        raise ExportError("What the guards and effects store and send does not settle. Please report this model.")


class Notes:
    """What one function's trace has looked up and told."""

    current: Notes

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.is_traced = False
        self.seen: dict[Key, frozenset[Any]] = {}
        self.told: set[tuple[Key, Hashable]] = set()

    def get(self, *key: Hashable) -> frozenset[Any]:
        """The answer stays the same during a trace, since each run must repeat the start of an earlier one."""
        if key not in self.seen:
            self.seen[key] = self.facts.get(key)
        return self.seen[key]

    def tell(self, key: Key, fact: Hashable = True) -> None:
        if key[0] in LASTING:
            self.facts.add(key, fact)
        else:
            self.facts.add(key, fact, self)
            self.told.add((key, fact))

    def is_behind(self) -> bool:
        return not self.is_traced or any(self.facts.get(key) != seen for key, seen in self.seen.items())

    def is_misled(self) -> bool:
        pairs = ((key, seen, self.facts.get(key)) for key, seen in self.seen.items())
        return any(seen != now if key[0] in LASTING else not seen <= now for key, seen, now in pairs)

    def retract(self) -> None:
        for key, fact in self.told:
            sources = self.facts.table[key][fact]
            sources.discard(self)
            if not sources:
                del self.facts.table[key][fact]
        self.told = set()
        self.seen = {}
        self.is_traced = False
