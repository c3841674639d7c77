"""Tells the user's code from that of Python, of tg-model, of this package and of other libraries."""

from __future__ import annotations

import functools
import os
import sys
import sysconfig
from typing import Any

import tg_model
import unitflow

from ..errors import PACKAGE_FOLDER

STANDARD = os.path.dirname(os.__file__) + os.sep
INSTALLED = tuple(sysconfig.get_path(name) + os.sep for name in ("purelib", "platlib"))
TG_MODEL = tuple(os.path.dirname(module.__file__ or "") + os.sep for module in (tg_model, unitflow))

# The folders of the packages that define parts, which are the user's even where pip has installed them.
model_folders: set[str] = set()


def add_model_class(cls: type) -> None:
    for base in cls.__mro__:
        module = sys.modules.get(base.__module__.partition(".")[0])
        if module and owner_of_module(module) == "library":
            model_folders.update(getattr(module, "__path__", None) or [module.__file__ or ""])
            owner_of_file.cache_clear()


@functools.cache
def owner_of_file(filename: str) -> str:
    if filename.startswith(PACKAGE_FOLDER):
        return "tracer"
    if filename.startswith(TG_MODEL):
        return "tg-model"
    if filename.startswith(INSTALLED) or f"-packages{os.sep}" in filename:
        return "user" if filename.startswith(tuple(model_folders)) else "library"
    return "python" if filename.startswith((STANDARD, "<frozen")) else "user"


def owner_of_module(module: Any) -> str:
    names = getattr(module, "__dict__", {})
    file = names.get("__file__") or next(iter(names.get("__path__") or ()), None)
    if file:
        return "python" if "lib-dynload" in file or file.endswith(".pyd") else owner_of_file(file)
    return "python" if names.get("__name__", "").partition(".")[0] in sys.stdlib_module_names else "user"


def owner_of_class(cls: type) -> str:
    # `type(name, bases, {})` takes its module from the caller, and a class of C code has none that is loaded.
    module = sys.modules.get(cls.__module__)
    return owner_of_module(module) if module else "user" if cls.__flags__ & HEAP_TYPE else "library"


HEAP_TYPE = 1 << 9
