"""The stand-in for the data of an input, of which only the code's own reads tell."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..program.expressions import NULL, Expr, compare, join
from ..program.print_program import as_plain
from ..tracing.facts import Notes
from ..tracing.paths import Run, decide
from .base import unknown
from .numbers import Boolean, Method
from .shapes import Holder, Open, Shape


class InputValue(Open):
    """The data, or one field of it. The world may leave it out."""

    def __init__(self, holder: Holder, leaf: Expr) -> None:
        super().__init__((holder,), Run.current.read(leaf))
        self.is_missing = Run.current.read(compare("==", leaf, NULL))

    def is_same(self, other: Any) -> Any:
        return Boolean(self.is_missing) if other is None else super().is_same(other)


class InputData(InputValue):
    """Its fields are read at once, since the data may be gone after a send."""

    def __init__(self, holder_of: Callable[[str], Holder], leaf_of: Callable[[str], Expr]) -> None:
        super().__init__(holder_of(""), leaf_of(""))
        self.field_named: Callable[[str], InputValue] = lambda name: InputValue(holder_of(name), leaf_of(name))
        uses = Notes.current.get("used as", holder_of(""))
        self.fields = {
            name: self.field_named(name) for name in sorted(use.detail for use in uses if use.kind == "record")
        }
        if self.fields:
            # A field that the code cannot do without is missing only if all the data is.
            needed = sorted(Notes.current.get("used as", holder_of(""), "needed"))[:1] or list(self.fields)
            self.is_missing = join("and", *(self.fields[name].is_missing for name in needed if name in self.fields))

    def item(self, key: Any) -> Any:
        found = self.field(key)
        if isinstance(found, InputValue) and Run.current.answers.get(found.is_missing) is None:
            Notes.current.tell(("used as", self.holders[0], "needed"), as_plain(key))
        return found

    def field(self, key: Any) -> Any:
        if not isinstance(key, str):
            return unknown("an input's data is read by a key that is no text. Send a dict, and name its keys")
        name = as_plain(key)
        Notes.current.tell(("used as", self.holders[0]), Shape("record", name))
        return self.fields[name] if name in self.fields else self.field_named(name)

    def has(self, member: Any) -> Any:
        found = self.field(member)
        return not decide(found.is_missing) if isinstance(found, InputValue) else found

    def attribute(self, name: str) -> Any:
        if name == "get":
            return Method(lambda key, default=None: self.field(key) if self.has(key) else default)
        return self.untold(f".{name}") if self.fields else super().attribute(name)

    def truth(self) -> bool:
        return not decide(self.is_missing) if self.fields else super().truth()

    def is_instance(self, classes: Any) -> Any:
        if self.fields or isinstance({}, classes):
            return not decide(self.is_missing) and isinstance({}, classes)
        return super().is_instance(classes)

    def resolve(self, wanted: Shape | None = None) -> Any:
        return self.untold("the whole") if self.fields else super().resolve(wanted)
