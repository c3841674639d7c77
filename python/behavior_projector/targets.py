"""Turns a model's class into a target for the command, which imports the model anew in its own process."""

import ast
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

Model = type | str | os.PathLike[str]


@contextmanager
def target_of(model: Model) -> Iterator[str]:
    """A text or a path is a target already."""
    if not isinstance(model, type):
        yield os.fspath(model)
        return
    if model.__qualname__ != model.__name__:
        raise ValueError(f"{model.__qualname__} cannot be imported. Define it at the top of its module.")
    module = sys.modules[model.__module__]
    file = getattr(module, "__file__", None)
    cells = vars(module).get("In")
    if isinstance(cells, list):
        with TemporaryDirectory() as folder:
            notebook = Path(folder, "notebook.py")
            notebook.write_text(definitions_in(cells, model.__name__), encoding="utf-8")
            yield f"{notebook}:{model.__name__}"
    elif file is None:
        raise ValueError(f"{model.__name__} has no source that can be read. Define it in a file or in a notebook.")
    else:
        yield f"{model.__module__ if module.__package__ else file}:{model.__name__}"


@contextmanager
def live_values_of(model: Model) -> Iterator[dict[str, str]]:
    """The environment that gives the class, once it is imported anew, the values that it has here."""
    if not isinstance(model, type):
        yield {}
        return
    # It imports tg-model, which the exporter must not import before it has checked that it is there.
    from behavior_projector.exporter.live_values import LIVE_VALUES, save_live_values

    with TemporaryDirectory() as folder:
        file = Path(folder, "values.pickle")
        file.write_bytes(save_live_values(model))
        yield {LIVE_VALUES: str(file)}


def definitions_in(cells: list[str], name: str) -> str:
    """The imports, classes, functions and assignments of a notebook that this name needs, as they ran in turn."""
    statements = [statement for cell in cells for statement in parsed(cell)]
    needed: set[int] = set()
    end = len(statements)
    names_set = [names_set_by(each) for each in statements]
    left = [(name, end), ("*", end)]
    while left:
        wanted, before = left.pop()
        places = [place for place in range(before) if wanted in names_set[place]]
        for place in set(places if wanted == "*" else places[-1:]) - needed:
            needed.add(place)
            # A statement reads a name as it is then, and a function in it as it is in the end.
            left += [(read, when) for read in names_read_by(statements[place]) for when in (place, end)]
    return "\n".join(ast.unparse(statements[place]) for place in sorted(needed)) + "\n"


def parsed(cell: str) -> list[ast.stmt]:
    try:
        return ast.parse(cell).body
    except SyntaxError:
        return []


def names_set_by(statement: ast.stmt) -> set[str]:
    """An assignment to `Root.behavior_values` counts as one to `Root`."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.split(".")[0] for alias in statement.names}
    if isinstance(statement, ast.ClassDef | ast.FunctionDef):
        return {statement.name}
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        return {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
    return set()


def names_read_by(statement: ast.stmt) -> set[str]:
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return {node.id for node in names if isinstance(node.ctx, ast.Load) or isinstance(statement, ast.AugAssign)}
