"""Takes a payload apart into named fields, and puts it together again for its receiver."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from enum import Enum
from typing import Any

from ..tracing.shared_state import is_record
from .base import StandIn

# The field that names a payload's class, where one kind of item comes in several.
CLASS_FIELD = "_class"


def fields_of(payload: Any, read: Callable[[Any, str], Any]) -> dict[str, Any] | None:
    """None for a single value. `read` gives an attribute, or a stand-in for one that can change."""
    cls = type(payload)
    if cls is dict and all(type(key) is str for key in payload):
        return dict(payload)
    if cls in (tuple, list):
        return {str(index): value for index, value in enumerate(payload)}
    if isinstance(payload, tuple) and hasattr(payload, "_fields"):
        return dict(zip(payload._fields, payload, strict=True))
    if isinstance(payload, (StandIn, Enum, str, int, float, tuple, list, dict, set, frozenset, BaseException)):
        return None
    if dataclasses.is_dataclass(cls) and not cls.__module__.startswith("unitflow"):
        return {field.name: read(payload, field.name) for field in dataclasses.fields(payload)}
    if is_record(payload) and not any("__slots__" in vars(base) for base in cls.__mro__):
        return {name: read(payload, name) for name in vars(payload)}
    return None


def build_record(cls: Any, fields: dict[str, Any]) -> Any:
    if cls is dict:
        return fields
    if cls in (tuple, list):
        return cls(fields[name] for name in sorted(fields, key=int))
    if issubclass(cls, tuple):
        return tuple.__new__(cls, [fields[name] for name in cls._fields])
    record = object.__new__(cls) if cls.__module__ != "types" else cls()
    for name, value in fields.items():
        object.__setattr__(record, name, value)
    return record
