"""What a slot or an item's field holds. A write tells its shape, and a read gets a stand-in of that shape."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from enum import Enum, Flag
from typing import Any, NamedTuple

from unitflow import Quantity, Unit

from ..program.expressions import NULL, Expr, constant, opaque
from ..tracing.facts import Notes
from ..tracing.paths import cause_here
from .amounts import Amount, as_amount
from .base import COMPARING, StandIn, Unknown, apply, unknown
from .choices import Choice
from .numbers import Boolean, Method, Number, as_number


class Shape(NamedTuple):
    """By `kind`, the detail is: a quantity's unit, a text's one value, an enum's class, an open value's `Holder`,
    or why the value is unknown."""

    kind: str
    detail: Any = None
    denominator: int | None = None
    # The unit in which the bundle counts a quantity.
    unit: Unit | None = None


NONE = Shape("none")
NUMBER = Shape("number")
MOST_BITS = 6
# Where the uses of an open value differ, the first of these fits them all.
PREFERRED = ("record", "quantity", "enum", "text", "number", "boolean")


@dataclass(eq=False)
class Holder:
    """A slot of a class, or a field of an item kind."""

    name: str
    declared_unit: Unit | None = None
    units: dict[Any, Unit] = field(default_factory=dict)

    def unit_for(self, unit: Unit) -> Unit:
        if self.declared_unit and self.declared_unit.is_compatible_with(unit):
            return self.declared_unit
        return self.units.setdefault(unit.dimension, unit)

    def best_use(self, uses: Collection[Shape]) -> Shape | None:
        if self.declared_unit and not any(use.kind == "quantity" for use in uses):
            return NUMBER if NUMBER in uses else self.quantity(self.declared_unit)
        return min(uses, key=lambda use: (PREFERRED.index(use.kind), str(use.detail)), default=None)

    def quantity(self, unit: Unit) -> Shape:
        return Shape("quantity", self.unit_for(unit), unit=self.unit_for(unit))


def name_of(member: Enum) -> str:
    """A flag with no bit set may have no name."""
    return member.name or "0"


@functools.cache
def members_of(cls: Any) -> dict[str, Any]:
    """Each value that an enum can have, which for a flag is each set of its bits. None, if those are too many."""
    members = list(cls)
    if issubclass(cls, Flag):
        if len(members) > MOST_BITS:
            return {}
        sets = (each for size in range(len(members) + 1) for each in itertools.combinations(members, size))
        members = [cls(sum(bit.value for bit in bits)) for bits in sets]
    return {name_of(member): member for member in members}


def encode(value: Any, holder: Holder) -> tuple[Expr, list[Shape]]:
    """The expression that stores a value, and the shapes that it can have."""
    if isinstance(value, Open):
        if not value.use():
            return value.name, [Shape("open", each, value.denominator) for each in value.holders]
        value = value.resolve()
    if value is None:
        return NULL, [NONE]
    if isinstance(value, (bool, Boolean)):
        return constant(value) if isinstance(value, bool) else value.condition, [Shape("boolean")]
    if isinstance(value, Enum) and name_of(value) in members_of(type(value)):
        return constant(name_of(value)), [Shape("enum", type(value))]
    if isinstance(value, str):
        return constant(str(value)), [Shape("text", str(value))]
    if isinstance(value, Choice):
        if isinstance(value.sample(), Enum):
            return value.expr, [Shape("enum", type(value.sample()))]
        return value.expr, [Shape("text", each) for each in value.options or [None]]
    if not isinstance(value, Flag) and (number := as_number(value)):
        return number[0].exact(), [Shape("number", None, number[0].denominator)]
    if amount := as_amount(value):
        unit = holder.unit_for(amount[0].unit)
        counted = amount[0].counted_in(unit)
        return counted.exact(), [Shape("quantity", amount[0].shown, counted.denominator, unit)]
    what = f"{holder.name} gets a {type(value).__name__}. Use a number, a quantity, a bool, a text or an enum"
    if isinstance(value, Flag):
        what = f"{holder.name} gets a flag with unnamed bits, or of more than {MOST_BITS}. Use a bool for each"
    cause = value.cause if isinstance(value, Unknown) else cause_here(what)
    return opaque(cause), [Shape("unknown", cause)]


def decode(shapes: Collection[Shape], read: Callable[[], Expr], holder: Holder) -> Any:
    """A stand-in for a value that is not None."""
    causes = sorted(shape.detail for shape in shapes if shape.kind == "unknown")
    if causes:
        return Unknown(causes[0])
    parts = [shape.denominator or 0 for shape in shapes if shape != NONE]
    denominator = math.lcm(*parts) or None
    sources = sorted({shape.detail for shape in shapes if shape.kind == "open"}, key=lambda each: each.name)
    known = [shape for shape in shapes if shape.kind not in ("open", "none")]
    if not known:
        return Open(tuple(sources), read(), denominator)
    if len({(shape.kind, shape.unit, shape.detail if shape.kind == "enum" else None) for shape in known}) > 1:
        return unknown(f"{holder.name} holds values of different kinds or dimensions. Keep to one")
    shape = known[0]
    details = {each.detail for each in known}
    for source in sources:
        use = (
            source.quantity(shape.unit)
            if shape.unit
            else Shape(shape.kind, shape.detail if shape.kind == "enum" else None)
        )
        Notes.current.tell(("used as", source), use)
    if shape.kind == "text":
        is_listed = None not in details and not sources
        return Choice(read(), {text: text for text in sorted(details)} if is_listed else None, is_text=True)
    return stand_in(shape._replace(detail=shape.detail if len(details) == 1 else None), read(), denominator)


def stand_in(shape: Shape, expr: Expr, denominator: int | None) -> StandIn:
    if shape.kind == "boolean":
        return Boolean(expr)
    if shape.kind == "text":
        return Choice(expr, None, is_text=True)
    if shape.kind == "enum":
        return Choice(expr, members_of(shape.detail))
    number = Number(expr, denominator)
    return Amount(number, shape.unit, shape.detail) if shape.unit else number


class Open(StandIn):
    """A value from the world, whose shape only its uses show: what is compared with 3 kPa is a pressure."""

    def __init__(self, holders: tuple[Holder, ...], name: Expr, denominator: int | None = None) -> None:
        self.holders = holders
        self.name = name
        self.denominator = denominator

    def use(self) -> Shape | None:
        return self.holders[0].best_use({use for each in self.holders for use in Notes.current.get("used as", each)})

    def resolve(self, wanted: Shape | None = None) -> StandIn:
        if wanted:
            for holder in self.holders:
                Notes.current.tell(("used as", holder), wanted)
        return stand_in(self.use() or wanted or NUMBER, self.name, self.denominator)

    def like(self, other: Any) -> Shape | None:
        """The shape of what can be compared with the other value."""
        if isinstance(other, Open):
            use = other.use()
            return self.holders[0].quantity(use.unit) if use and use.unit else use
        if isinstance(other, (Amount, Quantity)):
            return self.holders[0].quantity(other.unit)
        other = other.sample() if isinstance(other, Choice) else other
        if isinstance(other, Enum):
            return Shape("enum", type(other)) if members_of(type(other)) else NUMBER
        if isinstance(other, str):
            return Shape("text")
        return Shape("boolean") if isinstance(other, (bool, Boolean)) else NUMBER if as_number(other) else None

    def combine(self, name: str, other: Any, is_reflected: bool) -> Any:
        if name in ("eq", "ne") and other is None:
            return self.is_same(None) ^ (name == "ne")
        wanted = self.like(other) if name in ("add", "sub", "and_", "or_", *COMPARING) else None
        is_scaled = name in ("mul", "truediv", "pow") and not isinstance(other, Unit)
        if not wanted and name not in ("eq", "ne") and not (self.use() and (is_scaled or isinstance(other, Open))):
            wanted = NUMBER
        return apply(name, self.resolve(wanted), other, is_reflected)

    def transform(self, name: str, *arguments: Any) -> Any:
        return self.resolve(None if name == "neg" and self.use() else NUMBER).transform(name, *arguments)

    def truth(self) -> bool:
        return self.resolve(Shape("boolean")).truth()

    def attribute(self, name: str) -> Any:
        use = self.use()
        if name == "to":
            return Method(lambda unit: self.resolve(self.holders[0].quantity(unit)).attribute("to")(unit))
        if use and (use.unit or use.kind == "enum"):
            return self.resolve(use).attribute(name)
        return self.untold(f".{name}")

    def item(self, key: Any) -> Any:
        return self.untold("a part")

    def has(self, member: Any) -> Any:
        return self.untold("a part")

    def untold(self, what: str) -> Unknown:
        name = self.holders[0].name
        return unknown(f"{what} of {name} is read, and nothing says what that holds. Give it a value or a unit")

    def is_same(self, other: Any) -> Any:
        return other is not None and self.resolve(self.like(other)).is_same(other)

    def is_instance(self, classes: Any) -> Any:
        return self.resolve().is_instance(classes) if self.use() else self.untold("the class")

    def can_pin(self) -> bool:
        return self.resolve().can_pin()

    def pin(self) -> Any:
        return self.resolve().pin()

    def pin_among_few(self) -> Any:
        return self.resolve(None if self.use() else NUMBER).pin_among_few()

    def identity(self) -> Hashable:
        return self.name
