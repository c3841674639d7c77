"""Print a tg-model model as a behavior bundle: `python export_bundle.py model.py:Root`.

This file stands alone and needs only tg-model (PyPI: thundergraph-model), so that it runs wherever the model does.
tg-model's own projection hook cannot serve here: it leaves out initial states, guard names, steps and branches.
"""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.metadata
import importlib.util
import json
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import TextIO

from .declarations import Json
from .errors import ExportError, SetupError, attempt
from .load_model import find_root, import_file, import_tg_model, record_definitions
from .write_bundle import describe_model


def export(target: str) -> Json:
    where, _, name = target.rpartition(":")
    if not where or name.endswith(".py"):
        where = target
        name = ""
    tg_model = import_tg_model()
    contexts = record_definitions(tg_model)
    sys.path.insert(0, os.getcwd())

    def load() -> ModuleType:
        return import_file(Path(where)) if where.endswith(".py") else importlib.import_module(where)

    root = find_root(attempt(f"{where} failed to import", load), where, name, tg_model)
    instantiate = importlib.import_module("tg_model.execution.configured_model").instantiate
    model = attempt(f"{name} failed to compile", lambda: instantiate(root))
    return attempt(f"{name} could not be exported", lambda: describe_model(model.root, contexts))


def reserve_standard_output() -> TextIO:
    """Send whatever the model prints to standard error, even from C code or a child process."""
    reserved = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    return reserved


def main() -> int:
    if len(sys.argv) != 2:
        print(f"usage: {sys.argv[0]} file.py:Root | package.module:Root", file=sys.stderr)
        return 2
    sys.dont_write_bytecode = True
    target = sys.argv.pop()
    with reserve_standard_output() as output:
        try:
            json.dump(export(target), output, indent=2)
        except ExportError as error:
            print(f"error: {error}", file=sys.stderr)
            return 2 if isinstance(error, SetupError) else 1
        output.write("\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
