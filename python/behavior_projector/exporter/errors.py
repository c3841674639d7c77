"""How the exporter fails and warns."""

from __future__ import annotations

import functools
import importlib
import linecache
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

PACKAGE_FOLDER = str(Path(__file__).parent)


class ExportError(Exception):
    """A fault that the model's author can mend. The message says how."""


class SetupError(ExportError):
    """The Python that runs this file cannot run any model."""


class MissingModelError(ExportError):
    """The module or the root class does not exist."""


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def shown_place(filename: str, line: int) -> str:
    """It goes into the bundle, so it starts at the file's package, wherever that lies and the exporter is run."""
    return f"{name_in_package(filename)}:{line}"


@functools.cache
def name_in_package(filename: str) -> str:
    path = Path(filename)
    top = next((folder for folder in path.parents if not os.path.isfile(folder / "__init__.py")), path.parent)
    return path.relative_to(top).as_posix()


def place_of(error: BaseException) -> str:
    """The last line of the user's that ran, or the class that tg-model was checking when it gave up."""
    if isinstance(error, SyntaxError):
        return f"\n  at {error.filename}:{error.lineno}: {(error.text or '').strip()}"
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        filename = frame.f_code.co_filename
        if "tg_model" in Path(filename).parts:
            cls = frame.f_locals.get("element_cls")
            code = getattr(getattr(cls, "define", None), "__code__", None)
            if cls and code:
                place = f"\n  in {cls.__name__}, defined at {code.co_filename}:{code.co_firstlineno}"
        elif filename != importlib.__file__ and not filename.startswith(
            ("<", str(Path(PACKAGE_FOLDER).parent) + os.sep)
        ):
            place = f"\n  at {filename}:{line}: {linecache.getline(filename, line).strip()}"
    return place


def describe_failure(what: str, error: BaseException) -> str:
    advice = "Mend the model and try again."
    if isinstance(error, ModuleNotFoundError):
        advice = f"Check the name, install it for {sys.executable}, or choose another Python with --python."
    return f"{what}: {type(error).__name__}: {error}{place_of(error)}\n{advice}"


def attempt(what: str, step: Callable[[], T]) -> T:
    """Run the user's code, and turn its failure into a short message with its place."""
    try:
        return step()
    except ExportError:
        raise
    except (Exception, SystemExit) as error:
        raise ExportError(describe_failure(what, error)) from error
