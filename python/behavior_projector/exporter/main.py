"""Print a tg-model model as a behavior bundle: `python export_bundle.py model.py:Root`.

It needs only tg-model (PyPI: thundergraph-model), so that it runs wherever the model does.
tg-model's own projection hook cannot serve here: it leaves out initial states, guard names, steps and branches.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib
import json
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import TextIO

from .declarations import Json
from .errors import ExportError, MissingModelError, SetupError, attempt
from .find_places import describe_places
from .load_model import find_root, import_file, import_named, import_tg_model, record_definitions
from .use_checkout import Checkout

# The exit code that says that there is no such model.
NO_SUCH_MODEL = 3


def export(options: argparse.Namespace, checkout: Checkout | None) -> tuple[Json, Json]:
    """The bundle, and where each of its declarations stands."""
    where, _, name = options.target.rpartition(":")
    if not where or name.endswith(".py"):
        where = options.target
        name = ""
    tg_model = import_tg_model()
    # These import tg-model, which is now known to be there.
    from .design import Design
    from .live_values import restore_live_values
    from .slot_values import read_values
    from .values_file import read_values_file
    from .write_bundle import describe_model

    # From here on the user's code is imported, and nothing is written beside it.
    sys.dont_write_bytecode = True
    definitions = record_definitions(tg_model)
    if options.wait:
        # Without a line, the command that started this has ended.
        if not sys.stdin.buffer.readline():
            sys.exit(0)
        importlib.invalidate_caches()
    as_json = sys.stdin.buffer.read().decode() if options.values_on_stdin else None
    from_file = list(read_values_file(options.values, as_json)) if options.values else []
    sys.path.insert(0, os.getcwd())

    def load() -> ModuleType:
        return import_file(Path(where)) if where.endswith(".py") else import_named(where)

    with checkout.watching_files() if checkout else contextlib.nullcontext():
        module = attempt(f"{where} failed to import", load)
        if checkout and checkout.is_uncommitted(module):
            raise MissingModelError(f"Only the working tree has {where}.")
        root = find_root(module, where, name, tg_model)
        restore_live_values(root)
        instantiate = importlib.import_module("tg_model.execution.configured_model").instantiate
        model = attempt(f"{name} failed to compile", lambda: instantiate(root))

    def describe() -> tuple[Json, dict[str, type]]:
        return describe_model(Design(model, definitions, read_values(model, from_file)))

    bundle, classes = attempt(f"{name} could not be exported", describe)
    if checkout:
        checkout.name_installed_copies()
    return bundle, describe_places(bundle, classes, definitions.callers, model) if options.places else {}


def reserve_standard_output() -> TextIO:
    """Send whatever the model prints to standard error, even from C code or a child process."""
    reserved = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    return reserved


def main() -> int:
    parser = argparse.ArgumentParser(description="Print a tg-model model as a behavior bundle.")
    parser.add_argument("target", help="file.py:Root or package.module:Root")
    parser.add_argument("--values", type=Path, metavar="FILE", help="JSON with values by their paths from the root")
    parser.add_argument("--values-on-stdin", action="store_true", help="take what FILE says as JSON from stdin")
    parser.add_argument("--wait", action="store_true", help="import tg-model, then wait for a line on stdin")
    parser.add_argument("--places", action="store_true", help="first print a line with each declaration's place")
    parser.add_argument("--checkout", type=int, metavar="FD", help="ask on FD for another commit's files")
    options = parser.parse_args()
    # The model may read the command line too.
    del sys.argv[1:]
    checkout = Checkout(options.checkout) if options.checkout else None
    with reserve_standard_output() as output:
        try:
            bundle, places = export(options, checkout)
        except ExportError as error:
            print(f"error: {error}", file=sys.stderr)
            # Only the command line passes these flags. By itself the exporter exits 1 for any fault of the model.
            if isinstance(error, MissingModelError) and (checkout or options.places):
                return NO_SUCH_MODEL
            return 2 if isinstance(error, SetupError) else 1
        if options.places:
            print(json.dumps(places), file=output)
        print(json.dumps(bundle, indent=2), file=output)
    return 0


if __name__ == "__main__":
    sys.exit(main())
