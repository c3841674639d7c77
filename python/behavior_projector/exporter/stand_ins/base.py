"""What all stand-ins share, and the one for a value that cannot be told."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterator
from enum import Enum
from types import MappingProxyType
from typing import Any, Literal

from ..tracing.paths import Run, cause_here, give_up

BINARY = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and_", "or_", "xor", "lshift", "rshift")
ORDERINGS = ("lt", "le", "gt", "ge")
COMPARING = ("eq", "ne", *ORDERINGS)
UNARY = ("neg", "pos", "abs", "invert", "round", "floor", "ceil", "trunc")

NOTHING: Any = object()
# By their ids, the objects of libraries that the model's modules hold.
FOREIGN_OBJECTS: set[int] = set()


class StandIn:
    """Each way in which Python could look at it either builds an expression, forks, or ends the path as opaque."""

    # numpy leaves its operators to the other operand.
    __array_ufunc__ = None

    def combine(self, name: str, other: Any, is_reflected: bool) -> Any:
        """`name` is that of a function in `operator`."""
        return apply(name, self.pin(), other, is_reflected)

    def transform(self, name: str, *arguments: Any) -> Any:
        return getattr(self.pin(), f"__{name}__", unsupported)(*arguments)

    def truth(self) -> bool:
        return bool(self.pin())

    def attribute(self, name: str) -> Any:
        return getattr(self.pin(), name)

    def item(self, key: Any) -> Any:
        return self.pin()[key]

    def has(self, member: Any) -> Any:
        return member in self.pin()

    def is_same(self, other: Any) -> Any:
        return self.pin() is pinned(other)

    def is_instance(self, classes: Any) -> Any:
        return isinstance(self.pin(), classes)

    def can_pin(self) -> bool:
        """Whether `pin` knows all the values that it can have."""
        return False

    def pin(self) -> Any:
        """A real value, for which the run forks."""
        give_up("a value of the run is used where Python needs the very value. Compare it with constants instead")

    def pin_among_few(self) -> Any:
        """As `pin`, for a number that can have only a few values. Otherwise the stand-in itself."""
        return self

    def identity(self) -> Any:
        """Equal for two that behave alike."""
        return (type(self), *vars(self).values())

    def __bool__(self) -> bool:
        return self.truth()

    def __deepcopy__(self, _: Any = None) -> StandIn:
        return self

    __copy__ = __deepcopy__

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.attribute(name)

    def __getitem__(self, key: Any) -> Any:
        return self.item(key)

    def __contains__(self, member: Any) -> bool:
        return bool(self.has(member))


def unsupported(*_: Any) -> Any:
    raise TypeError("bad operand type")


def apply(name: str, value: Any, other: Any, is_reflected: bool) -> Any:
    function = getattr(operator, name)
    return function(other, value) if is_reflected else function(value, other)


def pinned(value: Any) -> Any:
    return value.pin() if isinstance(value, StandIn) else value


def add_operators() -> None:
    def binary(name: str, is_reflected: bool) -> Callable[[StandIn, Any], Any]:
        def method(self: StandIn, other: Any) -> Any:
            if isinstance(other, Unknown) and not isinstance(self, Unknown):
                return other.combine(name, self, not is_reflected)
            return self.combine(name, other, is_reflected)

        return method

    def unary(name: str) -> Callable[..., Any]:
        return lambda self, *arguments: self.transform(name, *arguments)

    def needs_value(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda self, *arguments: function(self.pin(), *arguments)

    for name in (*BINARY, *COMPARING):
        setattr(StandIn, f"__{name.rstrip('_')}__", binary(name, False))
    for name in BINARY:
        setattr(StandIn, f"__r{name.rstrip('_')}__", binary(name, True))
    for name in UNARY:
        setattr(StandIn, f"__{name}__", unary(name))
    functions: list[Any] = [hash, str, repr, format, int, float, complex, len, iter, reversed, operator.index]
    for function in functions:
        setattr(StandIn, f"__{function.__name__}__", needs_value(function))


class UnknownError(Exception):
    """Raised by a receiver, or by code that is not run. It has one of the `classes`, or any if that is None."""

    def __init__(self, cause: str, classes: frozenset[type] | None = None, is_receivers: bool = False) -> None:
        super().__init__()
        self.cause = cause
        self.classes = classes
        self.is_receivers = is_receivers

    def is_one_of(self, wanted: Any) -> bool:
        if issubclass(Exception, wanted):
            return True
        if self.classes is None:
            return Run.current.maybe(self.cause)
        fitting = frozenset(each for each in self.classes if issubclass(each, wanted))
        answer = fitting == self.classes or (bool(fitting) and Run.current.maybe(self.cause))
        self.classes = fitting if answer else self.classes - fitting
        return answer


def may_raise(cause: str, *classes: type) -> None:
    if not Run.current.maybe(cause):
        return
    raise UnknownError(cause, frozenset(classes) or None)


class Unknown(StandIn):
    """`guess` gives the value that it would have now, so that a send through a table is still drawn."""

    def __init__(
        self, cause: str, guess: Callable[[], Any] | None = None, origin: Hashable = None, is_foreign: bool = False
    ) -> None:
        self.cause = cause
        self.guess = guess
        # The way to it from a module or an object, which is the same in each run.
        self.origin = origin
        # A library has made it, so it holds no code of the model's.
        self.is_foreign = is_foreign
        self.serial = Run.current.next_serial()
        self.attribute_name = ""

    def derive(self, step: Callable[[Any], Any], key: Hashable = None) -> Unknown:
        guess = self.guess
        origin = (self.origin, key) if self.origin and key else None
        return Unknown(self.cause, guess and (lambda: step(guessed(guess()))), origin, self.is_foreign)

    def now(self) -> Any:
        """Its guess, or NOTHING."""
        try:
            return guessed(self)
        except ForeignError:
            self.is_foreign = True
            return NOTHING
        except Exception:
            return NOTHING

    def assume(self) -> Any:
        """Forks: its guess on one path, and NOTHING on the other."""
        value = self.now()
        return value if value is not NOTHING and value is not None and Run.current.maybe(self.cause) else NOTHING

    def pin(self) -> Any:
        value = self.assume()
        return Run.current.give_up(self.cause) if value is NOTHING else value

    def combine(self, name: str, other: Any, is_reflected: bool) -> Any:
        if name in ("truediv", "floordiv", "mod") and (is_reflected or isinstance(other, StandIn)):
            may_raise(self.cause, ZeroDivisionError)
        return self.derive(lambda value: apply(name, value, guessed(other), is_reflected))

    def transform(self, name: str, *arguments: Any) -> Any:
        return Unknown(self.cause)

    def truth(self) -> bool:
        answers = Run.current.answers
        if self.serial not in answers:
            answers[self.serial] = Run.current.maybe(self.cause)
        return answers[self.serial]

    def attribute(self, name: str) -> Any:
        found = self.derive(lambda value: getattr(value, name), name)
        found.attribute_name = name
        return found

    def item(self, key: Any) -> Any:
        found = self.derive(lambda value: look_up(value, guessed(key)), key if type(key) in (str, int) else None)
        if isinstance(key, StandIn) or found.now() is NOTHING:
            may_raise(self.cause, KeyError, IndexError)
        return found

    def has(self, member: Any) -> Any:
        return Unknown(self.cause)

    def is_same(self, other: Any) -> Any:
        return other is self or Unknown(self.cause)

    def is_instance(self, classes: Any) -> Any:
        return Unknown(self.cause)

    def identity(self) -> Hashable:
        return self.serial

    def __enter__(self) -> Unknown:
        return Unknown(self.cause, is_foreign=self.is_foreign)

    def __exit__(self, *_: object) -> Literal[False]:
        return False


class ForeignError(Exception):
    """A guess has come to a library's object, such as a file, which must not be touched."""


def guessed(value: Any) -> Any:
    while isinstance(value, Unknown):
        if not value.guess:
            raise ForeignError if value.is_foreign else LookupError
        value = value.guess()
    if id(value) in FOREIGN_OBJECTS:
        raise ForeignError
    return value


def look_up(container: Any, key: Any) -> Any:
    """A stand-in is compared with each key in turn, since it has no hash."""
    if isinstance(container, (dict, MappingProxyType)) and has_stand_ins(key):
        return container[key_among(container, key, must_exist=True)]
    if isinstance(container, (tuple, list, str, range)) and isinstance(key, StandIn) and not key.can_pin():
        for index in [] if isinstance(key, Unknown) else [*range(len(container)), *range(-len(container), 0)]:
            if key == index:
                return container[index]
        if isinstance(key, Unknown):
            return container[key.pin()]
        raise IndexError("index out of range")
    return container[key]


def key_among(container: Any, key: Any, must_exist: bool = False) -> Any:
    if isinstance(key, StandIn) and key.can_pin() and all(isinstance(each, Enum) for each in container):
        key = key.pin()
    # A set's order differs from one process to the next.
    for each in sorted(container, key=repr) if isinstance(container, (set, frozenset)) else container:
        if key == each:
            return each
    if must_exist and (not hasattr(container, "__missing__") or isinstance(key, Unknown)):
        raise KeyError
    return key if must_exist else NOTHING


def has_stand_ins(value: Any) -> bool:
    return any(isinstance(each, StandIn) for each in contents_of(value))


def unknown(what: str) -> Unknown:
    return Unknown(cause_here(what), is_foreign=True)


def contents_of(value: Any, seen: set[int] | None = None) -> Iterator[Any]:
    """The value, and all that its containers and records hold."""
    yield value
    if isinstance(value, (str, int, float, StandIn, type)):
        return
    seen = set() if seen is None else seen
    if id(value) in seen:
        return
    seen.add(id(value))
    inner: Any = ()
    if isinstance(value, dict):
        inner = [*value, *value.values()]
    elif isinstance(value, (tuple, list, set, frozenset, *VIEWS)):
        inner = value
    elif isinstance(value, BaseException):
        inner = value.args
    elif hasattr(type(value), "__dataclass_fields__") and not type(value).__module__.startswith("unitflow"):
        inner = [getattr(value, name, None) for name in value.__dataclass_fields__]
    for each in inner:
        yield from contents_of(each, seen)


VIEWS: tuple[Any, ...] = (type({}.keys()), type({}.values()), type({}.items()))

add_operators()
