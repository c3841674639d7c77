"""Calls that are not run: what they may do instead is written into the program."""

from __future__ import annotations

import functools
import inspect
from types import CoroutineType, FunctionType, GeneratorType, MethodType
from typing import Any

from ..stand_ins.base import NOTHING, Unknown, contents_of, guessed, may_raise
from . import library_functions as library
from .code_owners import owner_of_file
from .reads_and_writes import ReadsAndWrites
from .shared_state import CONTAINERS, is_record

Arguments = tuple[Any, ...]
Keywords = dict[str, Any]


class OutsideCalls(ReadsAndWrites):
    def call(self, function: Any, /, *positional: Any, **keywords: Any) -> Any:
        raise NotImplementedError

    def has_context(self, values: Any) -> bool:
        return any(each is self.context for each in contents_of(values))

    def can_send(self, values: Any) -> bool:
        """Whether code that is handed these values could reach the run context through them."""
        for each in contents_of(values):
            held = getattr(each, "__dict__", {}).values() if is_record(each) else ()
            if each is self.context or is_users_code(each) or any(inner is self.context for inner in held):
                return True
        return False

    def call_hidden(self, cause: str, positional: Arguments, keywords: Keywords) -> Any:
        """It may do anything. A function that it is handed is traced too, so that its sends are drawn."""
        for each in (*positional, *keywords.values()):
            if is_users_code(each) and needs_no_arguments(each) and self.run.maybe(cause):
                self.call(each)
        self.spoil(cause, positional, keywords)
        self.run.add_unread(cause, "call")
        self.job.may_read_files = True
        return Unknown(cause)

    def spoil(self, cause: str, positional: Arguments, keywords: Keywords) -> None:
        for argument in (*positional, *keywords.values()):
            self.note_change(argument)
            for each in self.mutable_in(argument):
                self.run.mutations += 1
                self.run.spoiled[id(each)] = (each, cause)

    def call_outside(self, name: str, module: str, positional: Arguments, keywords: Keywords, cause: str = "") -> Any:
        """A library cannot reach the model unless it is handed a way. But its result is unknown, and it may raise."""
        cause = cause or self.run.cause(f"{name}() is not run. Keep what it gives in an attribute of the part")
        if name in library.QUIET_NAMES or module.partition(".")[0] in library.QUIET_MODULES:
            return Unknown(cause, is_foreign=True)
        if self.can_send((positional, keywords)):
            what = f"{name}() is not run, and is handed code or the run context. Say what it sends with emits="
            return self.call_hidden(self.run.cause(what), positional, keywords)
        self.job.may_read_files |= bool(library.FILE_WORDS.search(name))
        self.spoil(cause, positional, keywords)
        may_raise(self.run.cause(f"{name}() is not run, and may raise. Catch Exception around it"))
        return Unknown(cause, is_foreign=True)

    def call_unknown(self, function: Unknown, positional: Arguments, keywords: Keywords) -> Any:
        now = function.now()
        name = function.attribute_name
        receiver = getattr(now, "__self__", None) if now is not NOTHING and not is_users_code(now) else None
        is_plain = isinstance(receiver, (*CONTAINERS, *library.VALUE_CLASSES, tuple, frozenset))
        is_unseen = now is NOTHING and name in library.CONTAINER_METHODS and not self.can_send((positional, keywords))
        if is_plain or (is_unseen and not function.is_foreign):
            name = name or now.__name__
            if name in library.RAISING_METHODS and len(positional) < 2:
                may_raise(function.cause, KeyError, IndexError, ValueError)
            if name not in library.READING_METHODS and not isinstance(receiver, library.VALUE_CLASSES):
                return Unknown(function.cause)
            found = Unknown(
                function.cause, lambda: guessed(self.call(guessed(function), *map(guessed, positional), **keywords))
            )
            if name == "get" and function.origin and positional and type(positional[0]) is str:
                found.origin = (function.origin, positional[0])
            return found
        if function.is_foreign:
            return self.call_outside(name or "it", "", positional, keywords, function.cause)
        known = function.assume()
        if known is not NOTHING:
            return self.call(known, *positional, **keywords)
        return self.call_hidden(function.cause, positional, keywords)


def is_users_code(value: Any) -> bool:
    if isinstance(value, (functools.partial, MethodType)):
        return is_users_code(value.func if isinstance(value, functools.partial) else value.__func__)
    if isinstance(value, FunctionType):
        return owner_of_file(value.__code__.co_filename) in ("user", "tg-model", "tracer")
    return isinstance(value, (GeneratorType, CoroutineType))


def needs_no_arguments(function: Any) -> bool:
    try:
        inspect.signature(function).bind()
    except (TypeError, ValueError):
        return False
    return True
