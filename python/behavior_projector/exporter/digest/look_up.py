"""Finds the values behind a function's names, without running any of the user's code."""

from __future__ import annotations

import builtins
import contextlib
import functools
import inspect
from enum import Enum
from types import FunctionType, MemberDescriptorType
from typing import Any

Names = dict[str, Any]
UNKNOWN = object()


def names_of(function: FunctionType) -> Names:
    names = vars(builtins) | function.__globals__
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        names[name] = UNKNOWN
        with contextlib.suppress(ValueError):  # The cell is still empty.
            names[name] = cell.cell_contents
    return names


def attribute_of(owner: Any, name: str) -> Any:
    """It runs no property."""
    if isinstance(owner, Enum) and name in ("name", "value"):
        return getattr(owner, name)
    value = inspect.getattr_static(owner, name, UNKNOWN)
    cls = owner if isinstance(owner, type) else type(owner)
    is_inherited = value is inspect.getattr_static(cls, name, None)
    if isinstance(value, (staticmethod, classmethod)) or (isinstance(value, FunctionType) and is_inherited):
        return value.__get__(None if owner is cls else owner, cls)
    return UNKNOWN if isinstance(value, (property, functools.cached_property, MemberDescriptorType)) else value
