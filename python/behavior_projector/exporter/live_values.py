"""Carries what a test or a notebook has set in a model to the process that imports the model anew.

Without it `check` would judge the source, and not the class that it was given.
"""

from __future__ import annotations

import contextlib
import dis
import enum
import io
import numbers
import os
import pickle
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any

from unitflow import Quantity

from .errors import ExportError
from .tracing.code_owners import add_model_class, owner_of_class, owner_of_file, owner_of_module

#: The variable of the environment that names the file.
LIVE_VALUES = "BEHAVIOR_PROJECTOR_LIVE_VALUES"
MOST_LEVELS = 20
OPERATORS = ("COMPARE_OP", "BINARY_OP", "IS_OP", "CONTAINS_OP")


@dataclass(frozen=True)
class LiveValue:
    module: str
    #: The class in that module, or nothing for the module itself.
    owner: str
    name: str
    spelling: str
    #: Absent for what has no name to be imported by, such as a lambda.
    pickled: bytes | None


def save_live_values(root: type) -> bytes:
    saved = []
    for owner, name, value in settings_of(root):
        spelling = spell(value)
        module = owner.__module__ if isinstance(owner, type) else owner.__name__
        path = owner.__qualname__ if isinstance(owner, type) else ""
        if spelling is not None and "<locals>" not in path:
            pickled = None
            with contextlib.suppress(pickle.PicklingError, AttributeError, TypeError):
                pickled = pickle.dumps(value)
            saved.append(LiveValue(module, path, name, spelling, pickled))
    return pickle.dumps((root.__module__, saved))


def restore_live_values(root: type) -> None:
    if LIVE_VALUES not in os.environ:
        return
    add_model_class(root)
    with open(os.environ[LIVE_VALUES], "rb") as file:
        home, saved = pickle.load(file)
    # A script or a notebook is `__main__` only where it was started.
    renamed = {home: root.__module__}

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            return super().find_class(renamed.get(module, module), name)

    for live in saved:
        owner: Any = sys.modules.get(renamed.get(live.module, live.module))
        for step in filter(None, live.owner.split(".")):
            owner = getattr(owner, step, None)
        if owner is None or (live.name in vars(owner) and spell(vars(owner)[live.name]) == live.spelling):
            continue
        with contextlib.suppress(pickle.UnpicklingError, AttributeError, ImportError, EOFError):
            value = Unpickler(io.BytesIO(live.pickled or b"")).load()
            if spell(value) == live.spelling:
                setattr(owner, live.name, value)
                continue
        raise ExportError(
            f"{live.owner or live.module}.{live.name} is not what its source gives, and only the source can be read. "
            "If that was edited, reload the module or run the cell again. Otherwise define it at the top of a module."
        )


def settings_of(root: type) -> Iterator[tuple[type | ModuleType, str, object]]:
    """The attributes of the user's classes that the root leads to, and the globals that their code names."""
    add_model_class(root)
    left: list[object] = [root]
    seen: dict[int, object] = {}
    while left:
        each = left.pop()
        if id(each) in seen:
            continue
        seen[id(each)] = each
        left += contents_of(each)
        for owner, name in names_in(each):
            if not (name.startswith("__") and name.endswith("__")) and name != "_compiled_definition":
                left.append(vars(owner)[name])
                yield owner, name, vars(owner)[name]


def names_in(value: object) -> list[tuple[type | ModuleType, str]]:
    if isinstance(value, type) and owner_of_class(value) == "user":
        return [(value, name) for name in vars(value)]
    if not isinstance(value, FunctionType) or owner_of_file(value.__code__.co_filename) != "user":
        return []
    names = sorted({name for code in codes_in(value.__code__) for name in code.co_names})
    modules = [module for module in [sys.modules.get(value.__module__)] if module]
    # `limits.MOST` reads a global of another module.
    for module in modules:
        named = [vars(module).get(name) for name in names]
        modules += [m for m in named if isinstance(m, ModuleType) and owner_of_module(m) == "user" and m not in modules]
    return [(module, name) for module in modules for name in names if name in vars(module)]


def contents_of(value: object) -> list[object]:
    if isinstance(value, type):
        return list(value.__bases__)
    if isinstance(value, classmethod | staticmethod):
        return [value.__func__]
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return list(value)
    if isinstance(value, FunctionType):
        cells = []
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):
                cells.append(cell.cell_contents)
        return cells
    if owner_of_class(type(value)) == "user" and not isinstance(value, enum.Enum):
        slots = [name for name in getattr(type(value), "__slots__", ()) if not name.startswith("__")]
        return [type(value), *getattr(value, "__dict__", {}).items(), *(getattr(value, name, None) for name in slots)]
    return []


def spell(value: object, levels: int = MOST_LEVELS) -> str | None:
    """The same in each process for the same value. Nothing for what holds an object of a library, such as a file."""
    if value is None or isinstance(value, str | bytes | numbers.Number | enum.Enum | Quantity):
        return repr(value)
    if isinstance(value, type):
        return value.__qualname__
    if isinstance(value, FunctionType):
        return spell_code(value)
    inside = contents_of(value)
    if levels == 0 or not (inside or isinstance(value, dict | list | tuple | set | frozenset)):
        return None
    spelled = []
    for each in inside:
        if (spelling := spell(each, levels - 1)) is None:
            return None
        spelled.append(spelling)
    return f"{type(value).__name__}({', '.join(sorted(spelled) if isinstance(value, set | frozenset) else spelled)})"


def spell_code(function: FunctionType) -> str:
    """Only its words and operators, since its instructions depend on how its lines are broken."""
    words = set()
    for code in codes_in(function.__code__):
        # pytest rewrites each `assert` of a test's module, and the exporter's import does not.
        if any(
            each.opname == "LOAD_ASSERTION_ERROR" or "AssertionError" in each.argrepr for each in dis.Bytecode(code)
        ):
            return function.__qualname__
        words |= {*code.co_names, *(spell(each) or "" for each in code.co_consts)}
        words |= {f"{each.opname} {each.argval}" for each in dis.Bytecode(code) if each.opname in OPERATORS}
        words |= {each.argrepr for each in dis.Bytecode(code) if each.opname == "LOAD_SMALL_INT"}
    return f"{function.__qualname__} {sorted(words)}"


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)
