"""Imports tg-model and the user's model."""

from __future__ import annotations

import contextlib
import importlib
import importlib.machinery
import importlib.metadata
import importlib.util
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from .errors import ExportError, MissingModelError, SetupError, describe_failure
from .find_places import Callers, record_callers

OLDEST_TG_MODEL = (1, 3, 3)


def import_tg_model() -> ModuleType:
    # A copy of tg-model that was not installed has no version, and is taken on trust.
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        version = importlib.metadata.version("thundergraph-model")
        if tuple(map(int, re.findall(r"\d+", version))) < OLDEST_TG_MODEL:
            raise SetupError(
                f"tg-model {version} is too old: {'.'.join(map(str, OLDEST_TG_MODEL))} or later is needed. "
                f"Run `{sys.executable} -m pip install --upgrade thundergraph-model`."
            )
    try:
        importlib.import_module("tg_model.model.definition_context")
        return importlib.import_module("tg_model")
    except ImportError as error:
        raise SetupError(
            f"tg-model is not installed for {sys.executable} ({error}). Install it with "
            f"`{sys.executable} -m pip install thundergraph-model`, or choose another Python with --python."
        ) from error


@dataclass
class Definitions:
    callers: Callers
    # Each class's definition context, which alone knows the names of transitions' guards.
    contexts: dict[type, Any] = field(default_factory=dict)
    # The base whose compiled machine tg-model's own runtime gives to a class.
    compiled_bases: dict[type, type] = field(default_factory=dict)
    # The classes that keep clear of that by themselves.
    resets: set[type] = field(default_factory=set)


def record_definitions(tg_model: ModuleType) -> Definitions:
    definitions = Definitions(record_callers(tg_model))
    context_type = tg_model.model.definition_context.ModelDefinitionContext
    start = context_type.__init__
    freeze = context_type.freeze

    def start_and_look_up(context: Any, *positional: Any, **keywords: Any) -> None:
        start(context, *positional, **keywords)
        cls = context.owner_type
        compiled = (base for base in cls.__mro__[1:] if vars(base).get("_compiled_definition"))
        if (base := next(compiled, None)) and cls not in definitions.resets:
            definitions.compiled_bases[cls] = definitions.compiled_bases.get(base, base)

    def freeze_and_keep(context: Any) -> None:
        definitions.contexts[context.owner_type] = context
        freeze(context)

    element = tg_model.model.elements.Element

    # A subclass would otherwise inherit its base's compiled definition, and lose its own declarations.
    def start_uncompiled(cls: Any, /, **keywords: Any) -> None:
        super(element, cls).__init_subclass__(**keywords)
        if "_compiled_definition" in vars(cls):
            definitions.resets.add(cls)
        cls._compiled_definition = None

    context_type.__init__ = start_and_look_up
    context_type.freeze = freeze_and_keep
    element.__init_subclass__ = classmethod(start_uncompiled)
    return definitions


def import_file(path: Path) -> ModuleType:
    """Import a file under the name that `import` would give it, because the ids of its parts depend on that name."""
    if not path.is_file():
        raise ExportError(f"There is no file {path}.")
    path = path.resolve()
    names = [] if path.stem == "__init__" else [path.stem]
    folder = path.parent
    while (folder / "__init__.py").is_file():
        names.insert(0, folder.name)
        folder = folder.parent
    sys.path.insert(0, str(folder))
    name = ".".join(names)
    if (path.parent / "__init__.py").is_file():
        return importlib.import_module(name)
    # Loaded by its path, since a name such as `signal` or `platform` would find Python's own module.
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(name, loader, origin=str(path)))
    module.__file__ = str(path)
    sys.modules[name] = module
    loader.exec_module(module)
    return module


def import_named(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise MissingModelError(describe_failure(f"{name} failed to import", error)) from error


def find_root(module: ModuleType, where: str, name: str, tg_model: ModuleType) -> Any:
    def is_model(value: object) -> bool:
        bases = (tg_model.Part, tg_model.System)
        return isinstance(value, type) and issubclass(value, bases) and value not in bases

    root: object = module
    for step in name.split("."):
        root = getattr(root, step, None)
    if is_model(root):
        return root
    models = {key: value for key, value in vars(module).items() if is_model(value)}
    choices = sorted(models, key=lambda key: not issubclass(models[key], tg_model.System))
    if not choices:
        raise MissingModelError(f"{where} defines no tg-model System or Part.")
    problem = f"{where} has no System or Part named {name!r}." if name else "Name the model's root."
    raise MissingModelError(f"{problem} Try {where}:{choices[0]}. It defines: {', '.join(choices[:20])}.")
