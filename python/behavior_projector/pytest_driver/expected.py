"""What a run expects of each event."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# By path or by a field's name. The empty name is that of data without fields, and `...` a value that is not known.
Values = Mapping[str, Any]


class Item(NamedTuple):
    """One that no connection carries."""

    port: str
    kind: str
    data: Values | None = None


@dataclass(frozen=True)
class Unread:
    """An effect that could not be followed. It runs, and then the run sets and sends what it has counted on."""

    sends: int
    sets: Values = field(default_factory=dict)
    # The effect does at least that.
    is_sure: bool = False


@dataclass(frozen=True)
class Expected:
    """What a part does with one event. The events that its effect sends follow it in a step's list."""

    outcome: str
    part: str
    event: str
    source: str | None = None
    target: str | None = None
    guarded: bool = False
    effect: str | None = None
    data: Values | None = None
    # The answers of external and opaque guards, in the order in which each is asked.
    given: Mapping[str, Sequence[bool]] = field(default_factory=dict)
    unheard: Sequence[Item] = ()
    unread: Unread | None = None

    def __str__(self) -> str:
        return f"{self.part or 'the root'}{f', in {self.source}' if self.source else ''} on {self.event}"


def fires(part: str, source: str, event: str, target: str, **details: Any) -> Expected:
    return Expected("fired", part, event, source, target, **details)


def refuses(part: str, event: str, **details: Any) -> Expected:
    return Expected("guard_failed", part, event, **details)


def ignores(part: str, event: str, **details: Any) -> Expected:
    return Expected("no_match", part, event, **details)


def raises(part: str, event: str, **details: Any) -> Expected:
    return Expected("raised", part, event, **details)
