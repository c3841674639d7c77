"""Imports the model, and prepares its classes and modules for a run."""

from __future__ import annotations

import ast
import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


def import_model(where: str) -> ModuleType:
    """A file is looked for from this one's folder upwards, and then from the working folder."""
    if not where.endswith(".py"):
        sys.path.insert(0, str(Path.cwd()))
        return importlib.import_module(where)
    starts = [folder for folder in (*Path(__file__).resolve().parents, Path.cwd()) if (folder / where).is_file()]
    assert starts, f"There is no file {where}. Correct MODEL in this file."
    path = (starts[0] / where).resolve()
    folder = path.parent
    while (folder / "__init__.py").is_file():
        folder = folder.parent
    sys.path[:0] = [str(folder), str(starts[0])]
    if folder != path.parent:
        name = ".".join(path.relative_to(folder).with_suffix("").parts)
        return importlib.import_module(name.removesuffix(".__init__"))
    module = sys.modules[path.stem] = ModuleType(path.stem)
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def compile_apart(cls: Any) -> None:
    """In tg-model a subclass would inherit its base's compiled definition, and lose its own declarations."""
    for subclass in cls.__subclasses__():
        if "_compiled_definition" not in vars(subclass):
            subclass._compiled_definition = None
        compile_apart(subclass)


def names_for_the_model(module: ModuleType) -> set[str]:
    """The globals that the module hands to `emit_item` as the configured model, and leaves to whoever runs it."""
    file = Path(module.__file__ or "")
    nodes = ast.walk(ast.parse(file.read_bytes())) if file.suffix == ".py" and file.is_file() else iter(())
    calls = [node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("emit_item")]
    names = {each.id for call in calls for each in call.args[1:2] if isinstance(each, ast.Name)}
    return {name for name in names if vars(module).get(name, ...) is None}
