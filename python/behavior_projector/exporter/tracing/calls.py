"""Decides for each call of traced code whether it is followed, really run, or left out."""

from __future__ import annotations

import contextlib
import enum
import functools
import operator
from collections.abc import Callable
from types import (
    BuiltinMethodType,
    FunctionType,
    GeneratorType,
    MappingProxyType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any, cast

from tg_model.execution import behavior

from ..stand_ins.base import (
    NOTHING,
    VIEWS,
    StandIn,
    Unknown,
    UnknownError,
    contents_of,
    guessed,
    has_stand_ins,
    key_among,
    may_raise,
)
from ..stand_ins.numbers import GIVE_BOUNDS, Method
from . import library_functions as library
from .code_owners import owner_of_class, owner_of_file
from .outside_calls import OutsideCalls
from .paths import give_up
from .run_context import Handle
from .shared_state import CACHED, CONTAINERS, is_frozen, is_record
from .substitutes import ALWAYS, FOR_STAND_INS, class_of

DEEPEST_CALL = 40
LONGEST_RANGE = 10**6
SINGLE_DISPATCH = cast(FunctionType, functools.singledispatch(len)).__code__
FLOW_FUNCTIONS = [getattr(behavior, f"dispatch_{kind}") for kind in ("decision", "merge", "sequence", "fork_join")]
# A class of the user's may have these as bases, and be made for real.
PLAIN_BASES = ("builtins", "abc", "typing", "enum", "collections", "collections.abc", "contextlib", "types")

Arguments = tuple[Any, ...]
Keywords = dict[str, Any]


class Calls(OutsideCalls):
    depth = 0

    def call(self, function: Any, /, *positional: Any, **keywords: Any) -> Any:
        self.run.step()
        if self.depth > DEEPEST_CALL:
            give_up(f"calls are nested more than {DEEPEST_CALL} deep. Use a loop over a fixed range")
        self.depth += 1
        try:
            result = self.dispatch(function, positional, keywords)
        finally:
            self.depth -= 1
        if not hasattr(type(result), "__next__") or self.shared.reach_of(result):
            return self.see(result)
        # Nothing else holds this iterator, so to use it changes nothing that lasts.
        self.sandbox.watch_calls()
        return result

    def callback(self, function: Any) -> Any:
        """For C code to call, which would otherwise run anything that it is given."""
        return (
            functools.partial(self.call, function) if callable(function) or isinstance(function, Unknown) else function
        )

    def dispatch(self, function: Any, positional: Arguments, keywords: Keywords) -> Any:
        if isinstance(function, FunctionType):
            return self.call_function(function, positional, keywords)
        if isinstance(function, MethodType):
            return self.call(function.__func__, function.__self__, *positional, **keywords)
        if isinstance(function, Method):
            return function(*positional, **keywords)
        if isinstance(function, Unknown):
            return self.call_unknown(function, positional, keywords)
        if isinstance(function, functools.partial):
            return self.call(self.see(function.func), *function.args, *positional, **{**function.keywords, **keywords})
        if function is not getattr and function is not print:
            self.sandbox.watch_calls()
        if isinstance(function, (MethodDescriptorType, WrapperDescriptorType)) and positional:
            receiver = positional[0]
            bound = (
                self.attribute(receiver, function.__name__)
                if isinstance(receiver, StandIn)
                else function.__get__(receiver)
            )
            return self.call(bound, *positional[1:], **keywords)
        if isinstance(function, (BuiltinMethodType, MethodWrapperType)):
            receiver = function.__self__
            if receiver is not None and not isinstance(receiver, ModuleType):
                return self.call_method(function, receiver, positional, keywords)
        elif isinstance(function, type):
            if owner_of_class(function) == "user" or issubclass(function, BaseException):
                return self.construct(function, positional, keywords)
        elif isinstance(function, CACHED) and not self.can_send((positional, keywords)):
            return self.call(function.__wrapped__, *positional, **keywords)
        elif isinstance(function, operator.itemgetter):
            return function(*positional)
        elif isinstance(function, operator.attrgetter):
            paths: Any = function.__reduce__()[1]
            found = [functools.reduce(self.attribute, path.split("."), *positional) for path in paths]
            return tuple(found) if len(found) > 1 else found[0]
        elif not callable(function):
            raise TypeError(f"{type(function).__name__!r} object is not callable")
        elif isinstance(type(function).__call__, FunctionType):
            return self.call(type(function).__call__, function, *positional, **keywords)
        return self.call_library(function, positional, keywords)

    def call_function(self, function: FunctionType, positional: Arguments, keywords: Keywords) -> Any:
        owner = owner_of_file(function.__code__.co_filename)
        if owner == "tracer":
            return function(*positional, **keywords)
        if function.__code__ is SINGLE_DISPATCH and positional:
            kind = class_of(positional[0])
            if not isinstance(kind, Unknown):
                return self.call(self.see(function.dispatch(kind)), *positional, **keywords)  # type: ignore[attr-defined]
        if function is behavior.emit_item or function is behavior.dispatch_event:
            return getattr(self.context, f"_{function.__name__}")(*positional, **keywords)
        if function in FLOW_FUNCTIONS:
            given = {name: self.real(value) for name, value in keywords.items() if name != "trace"}
            arguments = [self.real(value) for value in positional]
            if not any(each is self.context for each in (*arguments, *given.values())):
                return self.call_hidden(self.run.cause("it uses another run context. Hand on ctx"), (), {})
            return function(*arguments, **given)
        is_followed = owner == "user" or (owner == "library" and self.has_context((positional, keywords)))
        if is_followed and self.sandbox.prepare(function):
            if owner == "library":
                self.shared.add([function, *function.__globals__.values()], "public")
            return function(*positional, **keywords)
        if is_followed:
            if function.__name__.startswith("__") and positional and not self.is_shared(positional[0]):
                return function(*positional, **keywords)
            what = f"{function.__qualname__} has no source that can be followed. Define it with def, in a file"
            return self.call_hidden(self.run.cause(what), positional, keywords)
        return self.call_library(function, positional, keywords)

    def real(self, value: Any) -> Any:
        return value.pin() if isinstance(value, StandIn) else value

    def construct(self, cls: type, positional: Arguments, keywords: Keywords) -> Any:
        if issubclass(cls, enum.Enum) and len(positional) == 1 and has_stand_ins(positional):
            if isinstance(positional[0], Unknown):
                return self.call_pure(cls, positional, keywords)
            found = next((member for member in cls if positional[0] == member.value or positional[0] == member), None)
            if found is None:
                raise ValueError(f"it is no valid {cls.__name__}")
            return found
        is_plain = all(owner_of_class(base) == "user" or base.__module__ in PLAIN_BASES for base in cls.__mro__)
        if issubclass(cls, BaseException) or (is_plain and not hasattr(cls, "__del__")):
            return cls(*positional, **keywords)
        return self.call_outside(cls.__name__, cls.__module__, positional, keywords)

    def call_method(self, method: Any, receiver: Any, positional: Arguments, keywords: Keywords) -> Any:
        """A method that is written in C."""
        name = method.__name__
        if isinstance(receiver, library.VALUE_CLASSES) or receiver in (str, int, float, bytes):
            if name == "join" and positional and not isinstance(positional[0], StandIn):
                positional = (list(positional[0]),)
            if name in ("format", "join"):
                return self.as_text(method, *positional, **keywords)
            return self.call_pure(method, positional, keywords)
        if name in ("__setattr__", "__delattr__"):
            return method(*positional) if self.target(receiver, positional[0]) is receiver else None
        if isinstance(
            receiver, (*CONTAINERS, *VIEWS, tuple, frozenset, MappingProxyType, GeneratorType, BaseException)
        ):
            if name not in library.READING_METHODS:
                if self.is_shared(receiver):
                    self.note_change(receiver)
                    return self.nowhere().value
                self.note_own_change(receiver)
            if name == "get" and positional and has_stand_ins(positional[0]):
                positional = (key_among(receiver, positional[0]), *positional[1:])
            return method(*positional, **self.with_callbacks(keywords))
        if name in ("__init__", "__new__", "fromkeys") and (receiver in (object, dict) or not self.is_shared(receiver)):
            return method(*positional, **keywords)
        return self.call_outside(name, type(receiver).__module__, positional, keywords)

    def with_callbacks(self, keywords: Keywords) -> Keywords:
        return {name: self.callback(value) if name in ("key", "func") else value for name, value in keywords.items()}

    def call_library(self, function: Any, positional: Arguments, keywords: Keywords) -> Any:
        if isinstance(function, FunctionType):
            self.sandbox.watch_calls()
        name = getattr(function, "__name__", type(function).__name__)
        module = getattr(function, "__module__", None) or ""
        if type(function).__hash__ is None:
            return self.call_outside(name, module, positional, keywords)
        if function in (getattr, hasattr, setattr):
            return self.call_by_name(function, *positional)
        has_unknown = any(isinstance(each, Unknown) for each in positional)
        if has_unknown and function in (min, max):
            return self.call_pure(function, positional, keywords)
        is_for_stand_ins = any(isinstance(each, StandIn) for each in (*positional, *keywords.values()))
        substitute = ALWAYS.get(function) or (FOR_STAND_INS.get(function) if is_for_stand_ins else None)
        if substitute:
            result = substitute(*positional, **(self.with_callbacks(keywords) if function in (min, max) else keywords))
            if result is not NOTHING:
                return result
        if function in library.FORMATTING:
            return self.as_text(function, *positional, **keywords)
        if module == "contextlib" and name in ("callback", "push"):
            positional = (positional[0], self.callback(positional[1]), *positional[2:])
        # What `wraps`, `contextmanager` and a named tuple have made, and the methods of a context manager.
        is_made = isinstance(function, FunctionType) and (
            function.__code__.co_filename == contextlib.__file__ or name in ("_replace", "_asdict", "_make")
        )
        if function is functools.update_wrapper and not self.is_shared(positional[0]):
            return function(*positional, **keywords)
        if is_made and name not in ("__enter__", "__init__"):
            self.run.mutations += name in ("callback", "push", "enter_context", "close", "pop_all")
            return function(*positional, **keywords)
        if function in library.TRANSPARENT and not (function is iter and len(positional) > 1):
            return self.call_transparent(function, positional, keywords)
        if function in library.COPYING and self.is_all_own(positional):
            return function(*positional, **keywords)
        if function in library.PURE or self.is_value_function(function, module, name):
            return self.call_pure(function, positional, keywords)
        return self.call_outside(name, module, positional, keywords)

    def is_all_own(self, values: Arguments) -> bool:
        """Whether nothing in them can change behind the run's back, and none of them is a stand-in itself."""
        inner = (each for each in contents_of(values) if not isinstance(each, StandIn))
        return not any(isinstance(each, StandIn) for each in values) and not any(map(self.why_unsure, inner))

    def is_value_function(self, function: Any, module: str, name: str) -> bool:
        return module.partition(".")[0] in ("unitflow", "fractions", "enum") or (module, name) in (
            ("tg_model.execution.configured_model", "handle"),
            ("json", "dumps"),
            ("json", "loads"),
        )

    def call_transparent(self, function: Any, positional: Arguments, keywords: Keywords) -> Any:
        arguments = list(positional)
        if (index := library.CALLS_ARGUMENT.get(function, len(arguments))) < len(arguments):
            arguments[index] = self.callback(arguments[index])
        if function is not functools.partial:
            keywords = keywords if function in library.TAKES_ANY_KEYWORD else self.with_callbacks(keywords)
            for each in arguments:
                if isinstance(each, Unknown):
                    return Unknown(
                        each.cause, lambda: function(*map(guessed, arguments), **keywords), None, each.is_foreign
                    )
                if isinstance(each, range) and each[LONGEST_RANGE:]:
                    give_up("it works through a very long range. Use a formula")
        self.job.depends_on_part |= any(isinstance(each, Handle) for each in arguments)
        return function(*arguments, **keywords)

    def call_by_name(self, function: Any, owner: Any, name: Any, *more: Any) -> Any:
        name = self.real(name)
        if function is setattr:
            return setattr(self.target(owner, name), name, *more)
        try:
            value = self.attribute(owner, name)
        except AttributeError:
            if function is getattr and not more:
                raise
            return more[0] if more else False
        return value if function is getattr else Unknown(value.cause) if isinstance(value, Unknown) else True

    def as_text(self, function: Callable[..., Any], /, *positional: Any, **keywords: Any) -> Any:
        return self.call_pure(function, positional, keywords, can_raise=False)

    def call_pure(self, function: Any, positional: Arguments, keywords: Keywords, can_raise: bool = True) -> Any:
        """It is run if each argument has a real value. Otherwise its result is unknown."""

        def settled(value: Any) -> Any:
            if type(value) in (tuple, list):
                return type(value)(map(settled, value))
            if not isinstance(value, StandIn):
                return value
            # A text is mostly made for a log, which is not worth a path for each value.
            return value.pin() if value.can_pin() else value.pin_among_few() if can_raise else value

        arguments = settled(positional)
        named = {key: settled(value) for key, value in keywords.items()}
        for each in contents_of((arguments, list(named.values()))):
            self.job.depends_on_part |= isinstance(each, Handle) or self.is_of_the_model(each)
            if cause := self.why_unsure(each, getattr(function, "__name__", "")):
                if can_raise:
                    may_raise(cause)
                is_guessable = all(isinstance(one, Unknown) or not has_stand_ins(one) for one in arguments)
                guess = (lambda: function(*map(guessed, arguments), **named)) if is_guessable else None
                return Unknown(cause, guess, is_foreign=not guess)
        return function(*arguments, **named)

    def why_unsure(self, value: Any, name: str = "") -> str | None:
        seen = self.see(value)
        if isinstance(seen, Unknown):
            return seen.cause
        is_changing = self.shared.reach_of(value) == "public" and is_record(value) and not is_frozen(value)
        if isinstance(value, (StandIn, UnknownError)) or value is self.context or is_changing:
            if name in TEXT_MAKERS:
                return self.run.cause("a text is made from a value of the run. Use arithmetic and comparisons")
            return self.run.cause(f"{name}() is followed only for a few values. {GIVE_BOUNDS}")
        return None


TEXT_MAKERS = ("format", "str", "repr", "mod", "join", "<lambda>")
