"""Keeps traced code from touching anything real. The hooks stop what the code calls, and this stops the rest."""

from __future__ import annotations

import contextlib
import functools
import gc
import sys
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any

from ..source_code import source_of
from .code_owners import owner_of_file
from .paths import TRACED_CODE, PathEnd, Run, give_up
from .rewrite_code import NotRewritableError, rewrite

# Python's audit events that reach nothing outside the process.
HARMLESS = (
    "builtins.id",
    "sys._getframe",
    "sys.settrace",
    "object.",
    "function.",
    "code.",
    "compile",
    "exec",
    "import",
)


class Sandbox:
    def __init__(self) -> None:
        self.is_active = False
        # The run has met code that was not rewritten yet, so the trace starts again.
        self.must_restart = False
        self.originals: dict[FunctionType, CodeType] = {}
        self.rewritten: dict[tuple[str, CodeType], CodeType | None] = {}
        self.trusted_files: set[str] = set()
        self.report_unraisable = sys.unraisablehook
        sys.addaudithook(self.audit)
        sys.unraisablehook = self.ignore_path_ends

    def ignore_path_ends(self, unraisable: Any) -> None:
        """A generator that a path has left behind ends in this way."""
        if not isinstance(unraisable.exc_value, PathEnd):
            self.report_unraisable(unraisable)

    @contextlib.contextmanager
    def watching(self, is_active: bool = True) -> Iterator[None]:
        before = (self.is_active, sys.gettrace(), gc.isenabled())
        # A collection could run any object's `__del__`.
        gc.disable()
        sys.settrace(None)
        self.is_active = is_active
        try:
            yield
        finally:
            self.is_active = before[0]
            sys.settrace(before[1])
            if before[2]:
                gc.enable()

    def watch_calls(self) -> None:
        """This makes Python three times slower, so it waits until the code has an object that could run any."""
        if self.is_active:
            sys.settrace(self.on_call)

    def audit(self, event: str, _: Any) -> None:
        if self.is_active and not event.startswith(HARMLESS) and not is_importing(sys._getframe()):
            give_up(f"it reaches outside the model ({event}). Call that in a statement of its own")

    def on_call(self, frame: FrameType, *_: Any) -> None:
        """Python itself calls a property, an operator or a context manager, so no hook sees that."""
        code = frame.f_code
        if code.co_filename in self.trusted_files or id(code) in TRACED_CODE:
            return
        if owner_of_file(code.co_filename) in ("tracer", "python", "tg-model"):
            self.trusted_files.add(code.co_filename)
        elif not is_generated(frame) and not is_importing(frame):
            self.is_active = False
            functions = self.functions_by_code.get(id(code), [])
            if functions and all([self.prepare(each) for each in functions]):  # noqa: C419 - Each must be prepared.
                self.functions_by_code.pop(id(code))
                self.must_restart = True
                Run.current.stop()
            give_up(f"{code.co_qualname} has no source that can be followed. Define it with def, in a file")

    @functools.cached_property
    def functions_by_code(self) -> dict[int, list[FunctionType]]:
        found: dict[int, list[FunctionType]] = {}
        for each in gc.get_objects():
            if type(each) is FunctionType:
                found.setdefault(id(self.originals.get(each, each.__code__)), []).append(each)
        return found

    def prepare(self, function: FunctionType) -> bool:
        """Gives the function its rewritten code, if it has a source."""
        code = function.__code__
        if id(code) in TRACED_CODE:
            return True
        key = (code.co_filename, code)
        if key not in self.rewritten:
            with self.watching(False):
                self.rewritten[key] = rewritten_or_none(code)
        if rewritten := self.rewritten[key]:
            self.originals[function] = code
            function.__code__ = rewritten
        return rewritten is not None

    def restore(self) -> None:
        for function, code in self.originals.items():
            function.__code__ = code


def rewritten_or_none(code: CodeType) -> CodeType | None:
    try:
        source = source_of(code)
        rewritten = rewrite(code, source) if source else None
    except (NotRewritableError, SyntaxError):
        return None
    pending = [rewritten] if rewritten else []
    for each in pending:
        TRACED_CODE[id(each)] = each
        pending.extend(inner for inner in each.co_consts if isinstance(inner, CodeType))
    return rewritten


def is_generated(frame: FrameType) -> bool:
    """A method that `dataclass` or `namedtuple` has written."""
    code = frame.f_code
    is_method = code.co_name.startswith("__") or frame.f_globals.get("__name__", "").startswith("namedtuple_")
    return is_method and code.co_filename.startswith("<")


def is_importing(frame: FrameType | None) -> bool:
    """unitflow and the standard library import some modules only when they need them."""
    while frame and id(frame.f_code) not in TRACED_CODE:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False
