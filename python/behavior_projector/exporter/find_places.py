"""Finds the file and line of each declaration. They stay out of the bundle, so that moving a line changes nothing."""

from __future__ import annotations

import ast
import functools
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import CodeType, FrameType, ModuleType
from typing import Any

from .declarations import Json
from .source_code import nodes_in_file

Place = tuple[str, int]


@dataclass(frozen=True)
class Caller:
    """A call in the user's code that was under way when something was declared."""

    code: CodeType
    line: int


# By class and by the name of a declaration or the number of a transition, its callers from the inside out.
Callers = dict[tuple[type, str | int], list[Caller]]


def callers_of(frame: FrameType | None) -> Iterator[Caller]:
    """From the user's innermost call up to the `define` that tg-model has called."""
    has_begun = False
    while frame:
        is_tg_model = frame.f_globals.get("__name__", "").partition(".")[0] == "tg_model"
        if is_tg_model and has_begun:
            return
        if not is_tg_model:
            has_begun = True
            yield Caller(frame.f_code, frame.f_lineno)
        frame = frame.f_back


def record_callers(tg_model: ModuleType) -> Callers:
    callers: Callers = {}
    context_type = tg_model.model.definition_context.ModelDefinitionContext

    def watch(method_name: str, key_of: Callable[[Any, Any], str | int]) -> None:
        method = getattr(context_type, method_name)

        def watched(context: Any, *positional: Any, **keywords: Any) -> Any:
            result = method(context, *positional, **keywords)
            callers[context.owner_type, key_of(context, result)] = list(callers_of(sys._getframe(1)))
            return result

        setattr(context_type, method_name, watched)

    watch("_register_node", lambda _, declaration: str(declaration.name))
    watch("transition", lambda context, _: len(context.behavior_transitions) - 1)
    return callers


@functools.cache
def rows_in(filename: str, first_line: int) -> dict[str, list[tuple[list[str], int, ast.expr]]]:
    """By literal, the calls, tuples, lists and dicts that hold it, in the function or class that starts there."""
    found: dict[str, list[tuple[list[str], int, ast.expr]]] = {}
    scope = scopes_in(filename).get(first_line)
    for row in ast.walk(scope) if scope else []:
        if isinstance(row, (ast.Call, ast.Tuple, ast.List, ast.Dict)):
            cells = [each.value if isinstance(each, ast.keyword) else each for each in ast.iter_child_nodes(row)]
            texts = [(c.value, c.lineno) for c in cells if isinstance(c, ast.Constant) and isinstance(c.value, str)]
            words = [text for text, _ in texts]
            for text, line in texts:
                found.setdefault(text, []).append((words, line, row))
    return found


@functools.cache
def scopes_in(filename: str) -> dict[int, ast.FunctionDef | ast.ClassDef]:
    scopes = (node for node in nodes_in_file(filename) if isinstance(node, (ast.FunctionDef, ast.ClassDef)))
    return {min(part.lineno for part in [node, *node.decorator_list]): node for node in scopes}


def holds_in_order(row: Sequence[str], words: Sequence[str]) -> bool:
    rest = iter(row)
    return all(word in rest for word in words)


def place_among(callers: Sequence[Caller], name: str, others: Sequence[str] = (), event: str = "") -> Place | None:
    """Where a helper declares from a table, the row with these names says more than the helper's own line."""
    rows = [
        (caller, line, row)
        for caller in callers
        for words, line, row in rows_in(caller.code.co_filename, caller.code.co_firstlineno).get(name, [])
        if holds_in_order(words, [name, *others]) and (not event or event in words)
    ]
    for caller, line, row in rows:
        if row.lineno <= caller.line <= (row.end_lineno or 0) and isinstance(row, ast.Call):
            return caller.code.co_filename, line
    if rows:
        # Of those that mention the name, the first from the call on is most likely among the call's own arguments.
        caller, line, _ = min(rows, key=lambda found: (found[1] < found[0].line, abs(found[1] - found[0].line)))
        return caller.code.co_filename, line
    return (callers[0].code.co_filename, callers[0].line) if callers else None


def place_of_class(cls: type) -> Place | None:
    if "define" not in vars(cls):
        filename = getattr(sys.modules.get(cls.__module__), "__file__", None) or ""
        for line, scope in scopes_in(filename).items():
            if scope.name == cls.__name__:
                return filename, line
    define = inspect.unwrap(getattr(cls, "define", lambda: None))
    code = getattr(define, "__code__", None)
    if not code:
        return None
    around = classes_around(code.co_filename).get(code.co_firstlineno)
    return code.co_filename, around or code.co_firstlineno


@functools.cache
def classes_around(filename: str) -> dict[int, int]:
    """By a method's first line, that of its class."""
    scopes = scopes_in(filename)
    first_lines: dict[ast.stmt, int] = {node: line for line, node in scopes.items()}
    classes = [node for node in scopes.values() if isinstance(node, ast.ClassDef)]
    return {first_lines[member]: cls.lineno for cls in classes for member in cls.body if member in first_lines}


def place_of_rule(cls: type, rule: Any) -> Place | None:
    places = (place_of_text(base, str(rule.get("name"))) for base in cls.__mro__ if isinstance(rule, dict))
    return next(filter(None, places), None)


def place_of_text(cls: type, text: str) -> Place | None:
    """Where a dict in the class's body has this text."""
    filename = getattr(sys.modules.get(cls.__module__), "__file__", None) or ""
    for first_line, scope in scopes_in(filename).items():
        if scope.name == cls.__name__:
            for _, line, row in rows_in(filename, first_line).get(text, []):
                if isinstance(row, ast.Dict) or getattr(getattr(row, "func", None), "id", "") == "dict":
                    return filename, line
    return None


def describe_places(bundle: Json, classes: dict[str, type], callers: Callers, model: Any) -> Json:
    """For each type, its class's place under `type`, and a place or None for each entry of each of its lists."""

    def place_of_entry(cls: type, key: str, index: int, entry: Any) -> Place | None:
        if key == "rules":
            return place_of_rule(cls, entry)
        if key == "constraints":
            cls = model.handle(f"{model.root.path_string}.{entry['requirement']}").package_type
        if key == "transitions":
            return place_among(callers[cls, index], entry["from"], [entry["to"]], entry["event"])
        name = entry if isinstance(entry, str) else entry.get("name")
        return place_among(callers[cls, name], name) if (cls, name) in callers else None

    def places_in(cls: type, described: Json) -> Json:
        lists = {
            key: [place_of_entry(cls, key, index, entry) for index, entry in enumerate(entries)]
            for key, entries in described.items()
            if isinstance(entries, list)
        }
        # Where a keyword contradicts the code, the text starts with the declaration's name.
        contradicted = described.get("runtime_differs", "").partition(" says ")[0]
        differing = place_among(callers.get((cls, contradicted), []), contradicted)
        return {"type": [place_of_class(cls)], "runtime_differs": [differing], **lists}

    return {name: places_in(classes[name], described) for name, described in bundle["types"].items()}
