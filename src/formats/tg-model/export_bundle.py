"""Print a tg-model model as a behavior bundle: `python export_bundle.py model.py:Root`.

This file stands alone and needs only tg-model (PyPI: thundergraph-model), so that it runs wherever the model does.
tg-model's own projection hook cannot serve here: it leaves out initial states, guard names, steps and branches.
"""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib
import importlib.machinery
import importlib.metadata
import importlib.util
import inspect
import json
import linecache
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TextIO, TypeVar

Json = dict[str, Any]
T = TypeVar("T")

OLDEST_TG_MODEL = (1, 3, 3)

# Free keywords that a declaration passes on, by the kinds that can show them.
KEYWORDS = {
    "state": ("doc", "entry_action", "exit_action", "do_action", "parent_state", "is_parallel"),
    "action": ("doc", "parent_action", "input_params", "output_params", "emits"),
    "decision": ("doc", "parent_action"),
    "merge": ("doc", "parent_action"),
    "fork_join": ("doc", "parent_action"),
    **dict.fromkeys(("sequence", "scenario", "event", "guard", "item_kind", "port"), ("doc",)),
}
# tg-model's private metadata, by the bundle's key for it.
DETAILS = {
    "then": ("_then", "_merge_then", "_fj_then"),
    "default": ("_default_action",),
    "merge": ("_decision_merge",),
    "branches": ("_fj_branches",),
    "steps": ("_sequence_steps",),
    "events": ("_expected_event_order",),
    "initial": ("_initial_behavior_state",),
    "final": ("_expected_final_behavior_state",),
    "interactions": ("_expected_interaction_order",),
    "item_kinds": ("_expected_item_kind_order",),
}


class ExportError(Exception):
    """A fault that the model's author can mend. The message says how."""


class SetupError(ExportError):
    """The Python that runs this file cannot run any model."""


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


# Loading the model


def import_tg_model() -> ModuleType:
    if sys.version_info < (3, 11):  # noqa: UP036 - The user chooses the Python that runs this file.
        raise SetupError(f"tg-model needs Python 3.11 or later, and {sys.executable} is older. Pass --python.")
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


def record_definitions(tg_model: ModuleType) -> dict[type, Any]:
    """Keep each class's definition context, which alone knows the names of transitions' guards."""
    contexts: dict[type, Any] = {}
    context_type = tg_model.model.definition_context.ModelDefinitionContext
    freeze = context_type.freeze

    def freeze_and_keep(context: Any) -> None:
        contexts[context.owner_type] = context
        freeze(context)

    element = tg_model.model.elements.Element

    # A subclass would otherwise inherit its base's compiled definition, and lose its own declarations.
    def start_uncompiled(cls: Any, /, **keywords: Any) -> None:
        super(element, cls).__init_subclass__(**keywords)
        cls._compiled_definition = None

    context_type.freeze = freeze_and_keep
    element.__init_subclass__ = classmethod(start_uncompiled)
    return contexts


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
        raise ExportError(f"{where} defines no tg-model System or Part.")
    problem = f"{where} has no System or Part named {name!r}." if name else "Name the model's root."
    raise ExportError(f"{problem} Try {where}:{choices[0]}. It defines: {', '.join(choices[:20])}.")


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
        elif filename not in (__file__, importlib.__file__) and not filename.startswith("<"):
            place = f"\n  at {filename}:{line}: {linecache.getline(filename, line).strip()}"
    return place


def attempt(what: str, step: Callable[[], T]) -> T:
    """Run the user's code, and turn its failure into a short message with its place."""
    try:
        return step()
    except ExportError:
        raise
    except (Exception, SystemExit) as error:
        advice = "Mend the model and try again."
        if isinstance(error, ModuleNotFoundError):
            advice = f"Check the name, install it for {sys.executable}, or choose another Python with --python."
        raise ExportError(f"{what}: {type(error).__name__}: {error}{place_of(error)}\n{advice}") from error


# Reading what an action's effect emits, without running it


@functools.cache
def functions_in(filename: str) -> list[ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda]:
    tree = ast.parse("".join(linecache.getlines(filename)))
    return [node for node in ast.walk(tree) if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))]


@functools.cache
def calls_in(filename: str, code: CodeType) -> list[ast.Call]:
    """The calls in a function's source. Its instructions' positions tell it from other lambdas on the same line."""
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    for node in functions_in(filename):
        body = [node.body] if isinstance(node, ast.Lambda) else node.body
        first_line = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        if first_line != code.co_firstlineno or getattr(node, "name", "<lambda>") != code.co_name:
            continue
        start = (body[0].lineno, body[0].col_offset)
        end = (body[-1].end_lineno or 0, body[-1].end_col_offset or 0)
        if any(start <= first and last <= end for first, last in spans):
            return [call for statement in body for call in ast.walk(statement) if isinstance(call, ast.Call)]
    return []


def unwrap_effect(effect: Any) -> tuple[FunctionType, dict[str, Any]] | None:
    """The function behind an effect, and the values of its names that are fixed before it runs."""
    positional: list[Any] = []
    keywords: dict[str, Any] = {}
    while not isinstance(effect := inspect.unwrap(effect), FunctionType):
        if isinstance(effect, functools.partial):
            positional = [*effect.args, *positional]
            keywords = effect.keywords | keywords
            effect = effect.func
        elif inspect.ismethod(effect):
            positional = [effect.__self__, *positional]
            effect = effect.__func__
        elif inspect.ismethod(method := getattr(effect, "__call__", None)):  # noqa: B004 - The method itself is wanted.
            effect = method
        else:
            return None
    code = effect.__code__
    parameters = inspect.signature(effect).parameters
    known = {
        name: value for name, value in effect.__globals__.items() if name not in code.co_varnames + code.co_cellvars
    }
    known |= {name: cell.cell_contents for name, cell in zip(code.co_freevars, effect.__closure__ or (), strict=True)}
    known |= {name: parameter.default for name, parameter in parameters.items()}
    return effect, known | dict(zip(parameters, positional, strict=False)) | keywords


def emitted_by(effect: Any, context: Any, action: str) -> Iterator[Json]:
    from tg_model.execution.behavior import emit_item

    unwrapped = unwrap_effect(effect)
    if unwrapped is None:
        return
    function, known = unwrapped

    def text_of(node: ast.expr | None) -> str | None:
        value = known.get(node.id) if isinstance(node, ast.Name) else getattr(node, "value", None)
        return value if isinstance(value, str) else None

    for call in calls_in(function.__code__.co_filename, function.__code__):
        callee = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if callee != "emit_item" and known.get(callee) is not emit_item:
            continue
        arguments: dict[str | None, ast.expr] = dict(
            zip(("ctx", "cm", "source_port", "item_kind"), call.args, strict=False)
        )
        arguments |= {keyword.arg: keyword.value for keyword in call.keywords}
        kind = text_of(arguments.get("item_kind"))
        port = arguments.get("source_port")
        where = f"{context.owner_type.__name__}.{action}"
        if kind is None:
            warn(f"{where} emits an item whose kind is not a literal. Name it with emits= to see it in the diagram.")
        elif isinstance(port, ast.Attribute) and getattr(context.nodes.get(port.attr), "kind", "") == "port":
            yield {"port": port.attr, "item_kind": kind}
        else:
            warn(f"{where} emits {kind!r} on a port that cannot be told, so all count. Name it with emits=.")
            yield {"item_kind": kind}


# Writing the bundle


def to_json(value: Any) -> Any:
    """A Ref becomes its name. Raises TypeError or ValueError for what JSON cannot hold."""
    from tg_model.model.refs import Ref

    def name_of(other: object) -> str:
        if isinstance(other, Ref):
            return str(other.local_name)
        raise TypeError(f"it holds a {type(other).__name__}")

    return json.loads(json.dumps(value, default=name_of, allow_nan=False))


def describe_declaration(declaration: Any, context: Any) -> Json | str:
    metadata = declaration.metadata
    where = f"{context.owner_type.__name__}.{declaration.name}"
    entry: Json = {"name": declaration.name}
    if declaration.kind == "state" and metadata["initial"]:
        entry["initial"] = True
    for key, sources in DETAILS.items():
        for source in sources:
            # An empty list says something: a scenario with no item kinds expects that no item is sent.
            if metadata.get(source) is not None:
                entry[key] = to_json(metadata[source])
    if declaration.kind == "decision":
        branches = to_json(metadata["_decision_branches"])
        entry["branches"] = [{"guard": guard, "to": to} if guard else {"to": to} for guard, to in branches]

    for key, value in metadata.items():
        if value is None or not any(key in keys for keys in KEYWORDS.values()):
            continue
        try:
            if key not in KEYWORDS[declaration.kind]:
                raise TypeError(f"no diagram shows it on a {declaration.kind}")
            entry[key] = to_json(value)
        except (TypeError, ValueError) as error:
            warn(f"{where}: {key}= is left out: {error}.")

    if "_effect" in metadata:
        declared = entry.get("emits", [])
        emits = list(declared) if isinstance(declared, list) else [declared]
        named = [item.get("item_kind") if isinstance(item, dict) else item for item in emits]
        for item in emitted_by(metadata["_effect"], context, declaration.name):
            # An entry without a port stands for every port, which would undo the author's own, narrower entry.
            if item not in emits and ("port" in item or item["item_kind"] not in named):
                emits.append(item)
        entry |= {"emits": emits} if emits else {}
    return entry if len(entry) > 1 else str(declaration.name)


def without_none(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if value is not None}


def describe_type(context: Any) -> Json:
    compiled = context.owner_type.compile()
    result = without_none({"label": compiled["declared_name"], "anchor": compiled.get("declared_anchor")})
    if any(declaration.kind == "state" for declaration in context.nodes.values()):
        result["semantics"] = "tg-model"
    for declaration in context.nodes.values():
        if declaration.kind in KEYWORDS:
            result.setdefault(f"{declaration.kind}s", []).append(describe_declaration(declaration, context))
    for transition in context.behavior_transitions:
        guard = "<inline>" if transition["when"] is not None else transition["guard_ref"]
        ends = {"from": transition["from_state"], "to": transition["to_state"], "event": transition["on"]}
        entry = without_none({**ends, "guard": guard, "effect": transition["effect"]})
        result.setdefault("transitions", []).append(to_json(entry))
    for edge in context.edges:
        if edge["kind"] == "connect":
            ends = {end: {"path": edge[end].path} for end in ("source", "target")}
            entry = without_none({"kind": "connect", **ends, "carrying": edge["carrying"]})
            result.setdefault("edges", []).append(to_json(entry))
    return result


def describe_model(root: Any, contexts: dict[type, Any]) -> Json:
    types: Json = {}
    names: dict[type, str] = {}
    clashes: dict[str, int] = {}

    def type_name(cls: type) -> str:
        """Classes made by a factory share a qualified name, so the second and later ones are numbered."""
        if cls not in names:
            name = f"{cls.__module__}.{cls.__qualname__}"
            clashes[name] = clashes.get(name, 0) + 1
            names[cls] = name if clashes[name] == 1 else f"{name}#{clashes[name]}"
            types[names[cls]] = describe_type(contexts[cls])
        return names[cls]

    def describe_part(part: Any) -> Json:
        return without_none(
            {
                "name": part.instance_path[-1],
                "type": type_name(part.definition_type),
                "stable_id": part.stable_id,
                "ports": {port.instance_path[-1]: port.stable_id for port in part.ports} or None,
                "parts": [describe_part(child) for child in part.children] or None,
            }
        )

    tree = describe_part(root)
    return {"format": "behavior-bundle/1", "types": types, "root": tree}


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
