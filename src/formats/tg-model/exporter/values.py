"""What an effect's expressions stand for, as far as that can be told without running it."""

from __future__ import annotations

import builtins
import contextlib
import functools
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from types import FunctionType, MemberDescriptorType
from typing import Any

from .declarations import Json
from .source_code import Function, source_of

Names = dict[str, Any]


# What an expression stands for, where that is no Python value that exists before the effect runs.
UNKNOWN = object()
RUN_CONTEXT = object()


# Stands among a call's keywords for the arguments whose places cannot be told.
SPREAD = "*"
MOST_ROUNDS = 100


@dataclass(frozen=True)
class Member:
    """The effect's part, or a part or port below it."""

    path: tuple[str, ...]


class Text(str):
    """A string that is written in the call, and so cannot be another when the effect runs."""


@dataclass(frozen=True)
class Flag:
    """The same for True, False and None."""

    value: bool | None


@dataclass
class Either:
    """One of several values."""

    values: list[Any]


@dataclass
class Closure:
    """A function's source, and the names that it sees."""

    node: Function
    names: Names
    defaults: Names


@dataclass
class Partial:
    """Like `functools.partial`, for a function that exists only as source."""

    func: Any
    args: list[Any]
    keywords: Names


@dataclass
class Sends:
    emits: list[Json] = field(default_factory=list)
    repeats: bool = False
    # Each says what cannot be told, and whether that happens only under some condition.
    unknown: dict[str, bool] = field(default_factory=dict)


def written(value: Any) -> Any:
    return Text(value) if type(value) is str else Flag(value) if value is None or type(value) is bool else value


def choices_of(value: Any) -> list[Any]:
    return value.values if isinstance(value, Either) else [value]


def either(*values: Any) -> Any:
    distinct = list(
        {
            each if isinstance(each, (Text, Flag, Member)) else id(each): each
            for value in values
            for each in choices_of(value)
        }.values()
    )
    return distinct[0] if len(distinct) == 1 else Either(distinct)


def contents_of(values: Iterable[Any], depth: int = 3) -> Iterator[Any]:
    """These values, and those that they hold."""
    for value in values:
        for each in choices_of(value):
            yield each
            if depth > 0 and type(each) in (tuple, list, dict) and len(each) <= MOST_ROUNDS:
                yield from contents_of(each.values() if isinstance(each, dict) else each, depth - 1)


def closure_of(function: FunctionType) -> Closure | None:
    code = function.__code__
    node = source_of(code)
    names = vars(builtins) | function.__globals__
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # The cell is still empty.
            names[name] = UNKNOWN
            names[name] = cell.cell_contents
    positional = code.co_varnames[: code.co_argcount]
    defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    return Closure(node, names, {name: written(value) for name, value in defaults.items()}) if node else None


def attribute_of(owner: Any, name: str) -> Any:
    """Looks an attribute up without running a property."""
    if isinstance(owner, Enum) and name in ("name", "value"):
        return getattr(owner, name)
    value = inspect.getattr_static(owner, name, UNKNOWN)
    cls = owner if isinstance(owner, type) else type(owner)
    is_inherited = value is inspect.getattr_static(cls, name, None)
    if isinstance(value, (staticmethod, classmethod)) or (isinstance(value, FunctionType) and is_inherited):
        return value.__get__(None if owner is cls else owner, cls)
    return UNKNOWN if isinstance(value, (property, functools.cached_property, MemberDescriptorType)) else value
