"""What rewritten code asks in place of each call, read, write and test. `rewrite_code.py` puts the questions in."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import operator
import sys
from collections.abc import Callable, Hashable, Iterator
from enum import Enum
from types import ModuleType
from typing import Any

from unitflow import Quantity

from ..stand_ins.base import NOTHING, StandIn, Unknown, UnknownError, look_up
from ..stand_ins.records import fields_of
from ..stand_ins.shapes import Open
from .calls import Calls
from .paths import Mark, give_up
from .reads_and_writes import KEEP_IN_SLOT
from .shared_state import SLOT, is_frozen, is_record
from .substitutes import MOST_TURNS, contains, is_same, negated

OPERATORS = {"Add": "iadd", "Sub": "isub", "Mult": "imul", "Div": "itruediv", "FloorDiv": "ifloordiv", "Mod": "imod"}
OPERATORS |= {"Pow": "ipow", "BitAnd": "iand", "BitOr": "ior", "BitXor": "ixor", "MatMult": "imatmul"}
OPERATORS |= {"LShift": "ilshift", "RShift": "irshift"}
OPERATORS |= {"Eq": "eq", "NotEq": "ne", "Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge"}
REAL_ONLY = {"MatchClass", "MatchMapping", "MatchSequence", "MatchSingleton"}
CONVERSIONS: dict[int, Callable[[Any], str]] = {ord("s"): str, ord("r"): repr, ord("a"): ascii}


def slots_of(value: Any) -> list[str]:
    return [name for base in type(value).__mro__ for name, each in vars(base).items() if type(each) is SLOT]


class Keys:
    """Gives back what stands in its brackets, slices too."""

    def __getitem__(self, key: Any) -> Any:
        return key


class Hooks(Calls):
    def outer(self, name: str, value: Any, is_cell: bool) -> Any:
        frame = sys._getframe(1)
        if is_cell or frame.f_globals.get(name, NOTHING) is value:
            return self.named(frame.f_code.co_filename, name, value, is_cell)
        return self.see(value)

    def keys(self) -> Keys:
        return Keys()

    def item(self, container: Any, key: Any) -> Any:
        return self.see(container.item(key) if isinstance(container, StandIn) else look_up(container, key))

    def in_place(self, op: str, old: Any, other: Any) -> Any:
        if op == "Mod":
            return self.remainder(old, other)
        name = OPERATORS[op]
        if hasattr(type(old), f"__{name}__") and self.target(old, None) is not old:
            return old
        return getattr(operator, name)(old, other)

    def relate(self, op: str, left: Any, right: Any) -> Any:
        if op in OPERATORS:
            return getattr(operator, OPERATORS[op])(left, right)
        answer = is_same(left, right) if op.startswith("Is") else contains(right, left)
        return negated(answer) if "Not" in op else answer

    def remainder(self, left: Any, right: Any) -> Any:
        return self.as_text(operator.mod, left, right) if isinstance(left, str) else left % right

    def formatted(self, value: Any, conversion: int, specification: Any) -> Any:
        converted = self.as_text(CONVERSIONS[conversion], value) if conversion in CONVERSIONS else value
        return self.as_text(format, converted, specification)

    def joined(self, *pieces: Any) -> Any:
        return self.as_text(lambda *texts: "".join(texts), *pieces)

    def module(self, name: str, level: int, is_top: bool) -> Any:
        """To import a module runs it, so only Python's own and tg-model's are imported here."""
        full_name = importlib.util.resolve_name("." * level + name, sys._getframe(1).f_globals.get("__package__"))
        top = full_name.partition(".")[0]
        if full_name not in sys.modules:
            if top not in sys.stdlib_module_names and top not in ("tg_model", "unitflow"):
                return Unknown(self.run.cause(f"{full_name} is imported only here. Import it at the top of the file"))
            with self.sandbox.watching(False):
                importlib.import_module(full_name)
        return sys.modules[top if is_top else full_name]

    def member(self, module: Any, name: str) -> Any:
        if isinstance(module, ModuleType) and not hasattr(module, name):
            return self.module(f"{module.__name__}.{name}", 0, False)
        return self.attribute(module, name)

    @contextlib.contextmanager
    def handling(self) -> Iterator[None]:
        self.run.handlers += 1
        try:
            yield
        finally:
            self.run.handlers -= 1

    def catches(self, classes: Any) -> Any:
        error = sys.exception()
        self.run.step()
        if isinstance(error, UnknownError):
            return UnknownError if error.is_one_of(classes) else ()
        return classes

    def subject(self, value: Any, levels: tuple[tuple[str, ...], ...]) -> Any:
        """A stand-in cannot see a pattern that tests a class, a shape or an identity, so that needs a real value."""
        if not levels:
            return value
        kinds, inner = levels[0], levels[1:]
        has_classes = "MatchClass" in kinds
        value = self.see(value)
        if isinstance(value, StandIn) and not REAL_ONLY.isdisjoint(kinds):
            if isinstance(value, Unknown) or value.can_pin():
                value = value.pin()
            elif has_classes or isinstance(value, Open):
                give_up("`match` tests the class or the shape of a value of the run. Use `if`, or match plain values")
        if not inner or isinstance(value, StandIn):
            return value
        if is_record(value) and not isinstance(value, tuple) and self.is_shared(value) and not is_frozen(value):
            give_up(f"`match` looks into an object that can change. {KEEP_IN_SLOT}")
        if isinstance(value, (tuple, list)):
            items = [self.subject(each, inner) for each in value]
            return value if all(map(operator.is_, items, value)) else getattr(value, "_make", type(value))(items)
        if type(value) is dict:
            return {key: self.subject(each, inner) for key, each in value.items()}
        fields = fields_of(value, getattr) if has_classes and not self.is_shared(value) else None
        if (
            fields is None
            and is_record(value)
            and any(isinstance(getattr(value, name, None), StandIn) for name in slots_of(value))
        ):
            give_up("`match` looks into an object with __slots__. Make it a dataclass")
        for name, field in (fields or {}).items():
            if (real := self.subject(field, inner)) is not field:
                self.run.mutations += 1
                object.__setattr__(value, name, real)
        return value

    def iterate(self, values: Any) -> Iterator[Any]:
        if isinstance(values, Unknown):
            values = values.pin()
        if isinstance(values, (set, frozenset)) and all(isinstance(each, (str, Enum)) for each in values):
            # Their order differs from one process to the next, and a bundle must not.
            values = sorted(values, key=str)
        return self.watched(iter(values))

    def watched(self, iterator: Iterator[Any]) -> Iterator[Any]:
        run = self.run
        while True:
            run.step()
            forks = run.forks
            value = next(iterator, NOTHING)
            # What the iterator has decided is in no local.
            run.mutations += forks != run.forks
            if value is NOTHING:
                return
            yield value

    def mark(self) -> Mark:
        return self.run.mark(sys._getframe(1).f_locals)

    def turn(self, mark: Mark | None, live: tuple[str, ...] | None, is_open_ended: bool) -> Mark:
        run = self.run
        run.step()
        if mark is None:
            mark = run.mark(sys._getframe(1).f_locals)
            mark.forks = run.forks
            return mark
        mark.turns += 1
        mark.forked_turns += mark.forks != run.forks
        mark.forks = run.forks
        if is_open_ended and mark.forked_turns >= MOST_TURNS:
            give_up(f"a loop may turn more than {MOST_TURNS} times. Loop over a fixed range")
        if live is not None:
            self.join(mark, None, live, depth=2)
        return mark

    def join(self, mark: Mark, site: Hashable, live: tuple[str, ...], depth: int = 1) -> None:
        run = self.run
        if mark.stretch is run.stretch:
            return
        names = sys._getframe(depth).f_locals
        changed = [name for name in live if names.get(name, NOTHING) is not mark.names.get(name, NOTHING)]
        staged = tuple(self.context._staged.items())
        state = self.identity_of((staged, *((name, names.get(name, NOTHING)) for name in changed)))
        if state is not NOTHING and mark.mutations == run.mutations:
            run.join(mark, (site, state))
        else:
            fresh = run.mark(names)
            for field in ("key", "stretch", "mutations", "answers", "names"):
                setattr(mark, field, getattr(fresh, field))

    def identity_of(self, value: Any) -> Any:
        """Equal in two runs for values that behave alike. NOTHING for an object that the run has made."""
        if isinstance(value, StandIn):
            return value.identity()
        if type(value) is tuple:
            inner = tuple(map(self.identity_of, value))
            return NOTHING if any(each is NOTHING for each in inner) else inner
        if value is None or isinstance(value, (str, int, float, Enum)):
            return type(value), str.__str__(value) if isinstance(value, str) else value
        if isinstance(value, Quantity):
            return type(value.magnitude), value.magnitude, value.unit
        if value is NOTHING:
            return None
        is_lasting = self.shared.reach_of(value) or self.is_of_the_model(value) or value is self.context
        return id(value) if is_lasting else NOTHING
