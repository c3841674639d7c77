"""The stand-in for a text, a state's name or a member of an enum."""

from __future__ import annotations

from collections.abc import Hashable
from enum import Enum
from typing import Any

from ..program.expressions import Expr, compare, constant, join, negate
from ..tracing.paths import decide
from .base import StandIn, Unknown, apply, unknown
from .numbers import Boolean, Number

ADVICE = "a text of the run is taken apart or put together. Compare it with ==, or list what it can be with values="


class Choice(StandIn):
    """`options` has, by the text in the bundle, each value that it can have. It is None for any text."""

    def __init__(self, expr: Expr, options: dict[str, Any] | None, is_text: bool = False) -> None:
        self.expr = expr
        self.options = options
        # It is a plain text, which may be compared with any other. A state may not.
        self.is_text = is_text

    def among(self, names: list[str]) -> Expr:
        return join("or", *(compare("==", self.expr, constant(name)) for name in names))

    def equals(self, other: Any) -> Expr | None:
        if isinstance(other, Choice):
            is_alike = (self.is_text and other.is_text) or (self.options == other.options)
            return compare("==", self.expr, other.expr) if is_alike else None
        if self.is_text:
            return self.among([str.__str__(other)] if isinstance(other, str) else [])
        if isinstance(other, StandIn):
            return None
        return self.among([name for name, value in (self.options or {}).items() if value == other])

    def combine(self, name: str, other: Any, is_reflected: bool) -> Any:
        if isinstance(other, StandIn) and not isinstance(other, (Choice, Number)):
            return NotImplemented
        if name in ("eq", "ne") and (condition := self.equals(other)):
            return Boolean(condition if name == "eq" else negate(condition))
        if self.options is None and isinstance(other, Choice) and other.options:
            return NotImplemented
        return apply(name, self.pin(), other, is_reflected) if self.options else unknown(ADVICE)

    def truth(self) -> bool:
        falsy = [""] if self.options is None else [name for name, value in self.options.items() if not value]
        return not decide(self.among(falsy))

    def attribute(self, name: str) -> Any:
        if self.options or not hasattr("", name):
            return getattr(self.pin() if self.options else "", name)
        return unknown(ADVICE)

    def item(self, key: Any) -> Any:
        return self.pin()[key] if self.options else unknown(ADVICE)

    def has(self, member: Any) -> Any:
        return super().has(member) if self.options else unknown(ADVICE)

    def is_same(self, other: Any) -> Any:
        if isinstance(other, Unknown):
            return other.is_same(self)
        if isinstance(self.sample(), Enum):
            return isinstance(other, (Choice, type(self.sample()))) and self.combine("eq", other, False)
        return isinstance(other, (str, Choice)) and unknown("`is` compares two texts. Use ==")

    def is_instance(self, classes: Any) -> Any:
        return isinstance(self.sample(), classes)

    def sample(self) -> Any:
        return next(iter(self.options.values())) if self.options else ""

    def can_pin(self) -> bool:
        return bool(self.options)

    def pin(self) -> Any:
        if not self.options:
            return unknown(ADVICE).pin()
        *names, last = self.options
        return self.options[next((name for name in names if decide(self.among([name]))), last)]

    def identity(self) -> Hashable:
        return self.expr
