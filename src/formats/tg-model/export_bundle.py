"""Print a tg-model model as a behavior bundle: `python export_bundle.py model.py:Root`.

This file stands alone and needs only tg-model (PyPI: thundergraph-model), so that it runs wherever the model does.
tg-model's own projection hook cannot serve here: it leaves out initial states, guard names, steps and branches.
"""

from __future__ import annotations

import ast
import builtins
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
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType, NoneType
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
    "event": ("doc", "external"),
    "guard": ("doc", "holds_when"),
    "scenario": ("doc", "verifies"),
    **dict.fromkeys(("sequence", "item_kind", "port"), ("doc",)),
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


# Reading what an action's effect sends, without running it

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Names = dict[str, Any]

# What an expression stands for, where that is no Python value that exists before the effect runs.
UNKNOWN = object()
RUN_CONTEXT = object()

# Stands among a call's keywords for the arguments whose places cannot be told.
SPREAD = "*"

MOST_CALLS = 5000
MOST_ROUNDS = 100
CHANGING_METHODS = [
    "add",
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "popitem",
    "remove",
    "reverse",
    "setdefault",
    "sort",
    "update",
]
SETTING_UP = ("__init__", "__post_init__", "define")
STANDARD_LIBRARY = (*sys.stdlib_module_names, "tg_model")


@dataclass(frozen=True)
class Member:
    """The effect's part, or a part or port below it."""

    path: tuple[str, ...]


class Text(str):
    """A string that is written in the call, and so cannot be another when the effect runs."""


@dataclass(frozen=True)
class Flag:
    """The same for True, False and None."""

    value: bool | None


def written(value: Any) -> Any:
    return Text(value) if type(value) is str else Flag(value) if value is None or type(value) is bool else value


@dataclass
class Either:
    """One of several values."""

    values: list[Any]


@dataclass
class Closure:
    """A function's source, and the names that it sees."""

    node: Function
    names: Names
    defaults: Names


@dataclass
class Partial:
    """Like `functools.partial`, for a function that exists only as source."""

    func: Any
    args: list[Any]
    keywords: Names


@dataclass
class Sends:
    emits: list[Json] = field(default_factory=list)
    repeats: bool = False
    # Each says what cannot be told, and whether that happens only under some condition.
    unknown: dict[str, bool] = field(default_factory=dict)


@functools.cache
def parse_file(filename: str) -> ast.Module:
    return ast.parse("".join(linecache.getlines(filename)))


def changed_by(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Attribute(ctx=ast.Store()):
            return node
        case ast.Subscript(ctx=ast.Store() | ast.Del()):
            return node.value
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in CHANGING_METHODS:
            return owner
        case ast.Call(func=ast.Name(id="setattr"), args=[owner, ast.Constant(value=str(name)), _]):
            return ast.Attribute(owner, name, ast.Store())
    return None


@functools.cache
def changing_in(filename: str) -> set[str]:
    """The names and `.attributes` that the file's functions set. What these hold now may not be what an effect sees."""
    found: set[str] = set()
    for (_, name), functions in functions_in(filename).items():
        for node in [] if name in SETTING_UP else (node for each in functions for node in ast.walk(each)):
            if isinstance(node, (ast.Global, ast.Nonlocal)):
                found.update(node.names)
            elif changed := changed_by(node):
                found.add(f".{changed.attr}" if isinstance(changed, ast.Attribute) else ast.unparse(changed))
    return found


@functools.cache
def functions_in(filename: str) -> dict[tuple[int, str], list[Function]]:
    found: dict[tuple[int, str], list[Function]] = {}
    for node in ast.walk(parse_file(filename)):
        if isinstance(node, Function):
            first_line = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            found.setdefault((first_line, getattr(node, "name", "<lambda>")), []).append(node)
    return found


def source_of(code: CodeType) -> Function | None:
    """Its instructions' positions tell a lambda from others on the same line."""
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    for node in functions_in(code.co_filename).get((code.co_firstlineno, code.co_name), []):
        if not isinstance(node, ast.Lambda):
            return node
        start = (node.body.lineno, node.body.col_offset)
        end = (node.body.end_lineno or 0, node.body.end_col_offset or 0)
        if any(start <= first and last <= end for first, last in spans):
            return node
    return None


def closure_of(function: FunctionType) -> Closure | None:
    code = function.__code__
    node = source_of(code)
    names = vars(builtins) | function.__globals__
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # The cell is still empty.
            names[name] = UNKNOWN
            names[name] = cell.cell_contents
    positional = code.co_varnames[: code.co_argcount]
    defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    return Closure(node, names, {name: written(value) for name, value in defaults.items()}) if node else None


def attribute_of(owner: Any, name: str) -> Any:
    """Looks an attribute up without running a property."""
    if isinstance(owner, Enum) and name in ("name", "value"):
        return getattr(owner, name)
    value = inspect.getattr_static(owner, name, UNKNOWN)
    cls = owner if isinstance(owner, type) else type(owner)
    is_inherited = value is inspect.getattr_static(cls, name, None)
    if isinstance(value, (staticmethod, classmethod)) or (isinstance(value, FunctionType) and is_inherited):
        return value.__get__(None if owner is cls else owner, cls)
    return UNKNOWN if isinstance(value, (property, functools.cached_property, MemberDescriptorType)) else value


def choices_of(value: Any) -> list[Any]:
    return value.values if isinstance(value, Either) else [value]


def either(*values: Any) -> Any:
    distinct = list(
        {
            each if isinstance(each, (Text, Flag, Member)) else id(each): each
            for value in values
            for each in choices_of(value)
        }.values()
    )
    return distinct[0] if len(distinct) == 1 else Either(distinct)


def contents_of(values: Iterable[Any], depth: int = 3) -> Iterator[Any]:
    """These values, and those that they hold."""
    for value in values:
        for each in choices_of(value):
            yield each
            if depth > 0 and type(each) in (tuple, list, dict) and len(each) <= MOST_ROUNDS:
                yield from contents_of(each.values() if isinstance(each, dict) else each, depth - 1)


class EffectReader(ast.NodeVisitor):
    """Goes through an effect in the order in which it would run. Visiting an expression gives what it stands for."""

    def __init__(self, owner: type, model: ModelReader) -> None:
        self.owner = owner
        self.model = model
        self.sends = Sends()
        self.names: Names = {}
        self.returned: list[Any] = []
        # The names as they were at each `break` or `continue` of the present round.
        self.jumps: list[Names] = []
        self.stack: list[Function] = []
        self.lost: list[Any] = []
        self.calls = 0
        self.is_conditional = False
        self.is_looping = False
        self.is_recursive = False

    def read(self, effect: Any) -> Sends:
        self.call(effect, [RUN_CONTEXT, Member(())], {}, "its effect")
        if self.is_recursive and self.sends.emits:
            self.give_up("calls a function that calls itself")
        return self.sends

    @property
    def is_maybe(self) -> bool:
        return self.is_conditional or bool(self.returned)

    @property
    def changing(self) -> set[str]:
        return changing_in(self.names.get("__file__", ""))

    def give_up(self, why: str) -> None:
        self.sends.unknown[why] = self.sends.unknown.get(why, False) or self.is_maybe

    @contextlib.contextmanager
    def maybe(self, *, loops: bool = False) -> Iterator[None]:
        """For code that may not run. A name that it sets may keep its old value."""
        outer = (self.is_conditional, self.is_looping)
        before = self.names.copy()
        self.is_conditional = True
        self.is_looping |= loops
        yield
        self.is_conditional, self.is_looping = outer
        for name, value in before.items():
            if self.names[name] is not value:
                self.names[name] = either(value, self.names[name])

    # Statements

    def generic_visit(self, node: ast.AST) -> Any:
        values = self.visit_all(ast.iter_child_nodes(node))
        return self.lose_sight_of(values) if isinstance(node, ast.expr) else UNKNOWN

    def lose_sight_of(self, values: Iterable[Any], kinds: tuple[type, ...] = (Closure, Partial)) -> Any:
        """A function that is stored or handed over, as to `map` or a timer, may be called at any time."""
        for value in contents_of(values):
            count = len(self.sends.emits)
            if isinstance(value, kinds) and not any(value is each for each in self.lost):
                self.lost.append(value)
                with self.maybe():
                    self.call(value, [], {SPREAD: UNKNOWN}, "a function")
            if len(self.sends.emits) > count:
                self.give_up("hands on a function that sends, and its calls cannot be followed")
        return UNKNOWN

    def visit_all(self, nodes: Iterable[ast.AST]) -> list[Any]:
        return [self.visit(node) for node in nodes]

    def assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, (ast.Tuple, ast.List)) and type(value) is tuple and len(value) == len(target.elts):
            for inner, each in zip(target.elts, value, strict=True):
                self.assign(inner, each)
        elif isinstance(target, (ast.Attribute, ast.Subscript)) and any(v is RUN_CONTEXT for v in contents_of([value])):
            self.give_up("keeps the run context for later")
        else:
            self.visit(target)
            self.lose_sight_of([value])

    def visit_Assign(self, node: ast.Assign) -> None:
        value = self.visit(node.value)
        for target in node.targets:
            self.assign(target, value)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        self.assign(node.target, self.visit(node.value))
        return self.names[node.target.id]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.visit(node.value))

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            self.names[alias.asname or name] = sys.modules.get(name, UNKNOWN)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        name = importlib.util.resolve_name("." * node.level + (node.module or ""), self.names.get("__package__"))
        for alias in node.names:
            self.names[alias.asname or alias.name] = attribute_of(sys.modules.get(name), alias.name)

    def visit_Return(self, node: ast.Return) -> None:
        value = self.visit(node.value) if node.value else None
        self.returned.append(value)

    def truth_of(self, test: ast.expr) -> bool | None:
        """The outcome of a test of a literal argument. None for any other test."""
        match test:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                inner = self.truth_of(operand)
                return inner if inner is None else not inner
            case ast.Name() if isinstance(flag := self.visit(test), Flag):
                return bool(flag.value)
            case ast.Compare(left=ast.Name(), ops=[op], comparators=[ast.Constant(value=other)]):
                value = self.visit(test.left)
                if isinstance(value, (Text, Flag)) and isinstance(other, (str, bool, NoneType)):
                    equal = value == written(other)
                    return {ast.Eq: equal, ast.Is: equal, ast.NotEq: not equal, ast.IsNot: not equal}.get(type(op))
            case _:
                self.visit(test)
        return None

    def visit_If(self, node: ast.If) -> None:
        if (truth := self.truth_of(node.test)) is not None:
            self.visit_all(node.body if truth else node.orelse)
            return
        for branch in (node.body, node.orelse):
            with self.maybe():
                self.visit_all(branch)

    def visit_With(self, node: ast.With) -> None:
        self.visit_all(node.items)
        is_try = any("suppress" in ast.unparse(item) for item in node.items)
        for statement in node.body:
            with self.maybe() if is_try else contextlib.nullcontext():
                self.visit(statement)

    def visit_Try(self, node: ast.Try | ast.TryStar | ast.Match) -> None:
        for child in ast.iter_child_nodes(node):
            with self.maybe():
                self.visit(child)

    visit_TryStar = visit_Match = visit_Try

    def loop(self, target: ast.expr | None, values: Any, body: list[ast.AST]) -> None:
        is_known = target and type(values) in (tuple, list) and 0 < len(values) <= MOST_ROUNDS
        for value in values if is_known else [UNKNOWN]:
            with self.maybe(loops=not is_known):
                # A later round sees what an earlier one has set.
                for node in [] if is_known else [inner for each in body for inner in ast.walk(each)]:
                    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                        self.visit(node)
                if target:
                    self.assign(target, value)
                outer_jumps = self.jumps
                self.jumps = []
                self.visit_all(body)
                for name, kept in (entry for names in self.jumps for entry in names.items()):
                    self.names[name] = either(kept, self.names[name])
                self.jumps = outer_jumps
        if not is_known:
            self.lose_sight_of([values])

    def visit_Break(self, node: ast.Break | ast.Continue) -> None:
        self.jumps.append(self.names.copy())

    visit_Continue = visit_Break

    def visit_For(self, node: ast.For | ast.AsyncFor) -> None:
        self.loop(node.target, self.values_in(node.iter), [*node.body])
        with self.maybe():
            self.visit_all(node.orelse)

    visit_AsyncFor = visit_For

    def visit_While(self, node: ast.While) -> None:
        self.loop(None, UNKNOWN, [node.test, *node.body, *node.orelse])

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        function: Any = self.visit_Lambda(node)
        for decorator in reversed(node.decorator_list):
            function = self.call(self.visit(decorator), [function], {}, ast.unparse(decorator))
        self.names[node.name] = function

    visit_AsyncFunctionDef = visit_FunctionDef

    # Expressions

    def visit_Lambda(self, node: Function) -> Closure:
        args = node.args
        pairs = [
            *zip(reversed(args.posonlyargs + args.args), reversed(args.defaults), strict=False),
            *zip(args.kwonlyargs, args.kw_defaults, strict=True),
        ]
        return Closure(node, self.names, {arg.arg: self.visit(value) for arg, value in pairs if value})

    def visit_Constant(self, node: ast.Constant) -> Any:
        return written(node.value)

    def visit_Name(self, node: ast.Name) -> Any:
        if not isinstance(node.ctx, ast.Load):
            self.names[node.id] = UNKNOWN
        value = self.names.get(node.id, UNKNOWN)
        is_fixed = value is RUN_CONTEXT or isinstance(value, Member) or node.id not in self.changing
        return value if is_fixed else either(UNKNOWN, value)

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        return either(*(self.member(owner, node.attr) for owner in choices_of(self.visit(node.value))))

    def member(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Member):
            return self.owner if (*owner.path, name) == ("definition_type",) else Member((*owner.path, name))
        if owner is RUN_CONTEXT and name == "set_active_behavior_state":
            self.give_up("sets a part's state by itself")
        if owner is UNKNOWN or owner is RUN_CONTEXT:
            return UNKNOWN
        value = attribute_of(owner, name)
        return either(UNKNOWN, value) if f".{name}" in self.changing else value

    def visit_Tuple(self, node: ast.Tuple) -> Any:
        values = self.visit_all(node.elts)
        return either(UNKNOWN, *values) if any(isinstance(each, ast.Starred) for each in node.elts) else tuple(values)

    def visit_List(self, node: ast.List) -> Any:
        # A list can grow before it is used, so only one that is looped over at once is taken to be known.
        values = self.visit_all(node.elts)
        return either(self.lose_sight_of(values), *values)

    def visit_Dict(self, node: ast.Dict) -> Any:
        self.visit_all(key for key in node.keys if key)
        values = self.visit_all(node.values)
        return either(self.lose_sight_of(values), *values)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        values = self.visit(node.value)
        key = self.visit(node.slice)
        if type(values) not in (tuple, list, dict) or not isinstance(key, (str, int)):
            return self.lose_sight_of([values])
        with contextlib.suppress(LookupError, TypeError):
            return values[key]
        return UNKNOWN

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        pieces = self.visit_all(node.values)
        return "".join(pieces) if all(type(piece) in (str, Text) for piece in pieces) else UNKNOWN

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        value = self.visit(node.value)
        return UNKNOWN if node.format_spec or node.conversion != -1 else value

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if (truth := self.truth_of(node.test)) is not None:
            return self.visit(node.body if truth else node.orelse)
        with self.maybe():
            return either(*self.visit_all([node.body, node.orelse]))

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        first = self.visit(node.values[0])
        with self.maybe():
            return either(first, *self.visit_all(node.values[1:]))

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Any:
        first, *others = node.generators
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        values = self.values_in(first.iter)
        self.loop(first.target, UNKNOWN if others else values, [*first.ifs, *others, ast.List(results, ast.Load())])
        return UNKNOWN

    visit_SetComp = visit_GeneratorExp = visit_DictComp = visit_ListComp

    def values_in(self, node: ast.expr) -> Any:
        return self.visit(ast.Tuple(node.elts, ast.Load()) if isinstance(node, ast.List) else node)

    def visit_Call(self, node: ast.Call) -> Any:
        callee = self.visit(node.func)
        positional: list[Any] = []
        keywords: Names = {}
        for argument in node.args:
            is_spread = isinstance(argument, ast.Starred)
            value = self.visit(argument.value if isinstance(argument, ast.Starred) else argument)
            if is_spread and type(value) is not tuple:
                # What it holds is not known, and so neither are the places of the arguments after it.
                keywords[SPREAD] = value
            elif SPREAD in keywords:
                keywords[SPREAD] = either(keywords[SPREAD], value)
            else:
                positional += value if is_spread else [value]
        for keyword in node.keywords:
            value = self.visit(keyword.value)
            keywords |= {keyword.arg: value} if keyword.arg else value if type(value) is dict else {SPREAD: value}
        name = ast.unparse(node.func)[:60]
        if not isinstance(callee, Either):
            return self.call(callee, positional, keywords, name)
        with self.maybe():
            return either(*(self.call(each, positional, keywords, name) for each in callee.values))

    # Calls

    def call(self, callee: Any, positional: list[Any], keywords: Names, name: str) -> Any:
        self.calls += 1
        if self.calls > MOST_CALLS:
            self.give_up(f"makes more than {MOST_CALLS} calls")
            return UNKNOWN
        if isinstance(callee, (functools.partial, Partial)):
            fix: Callable[[Any], Any] = written if isinstance(callee, functools.partial) else lambda value: value
            fixed = {key: fix(value) for key, value in callee.keywords.items()}
            return self.call(callee.func, [*map(fix, callee.args), *positional], fixed | keywords, name)
        if isinstance(callee, MethodType):
            return self.call(callee.__func__, [callee.__self__, *positional], keywords, name)
        if isinstance(callee, Closure):
            return self.enter(callee, positional, keywords)
        if callee is functools.partial and positional:
            return Partial(positional[0], positional[1:], keywords)
        if callee is getattr and len(positional) == 2 and isinstance(positional[1], str):
            return self.member(*positional)

        # A built-in method, such as a list's `append`, has no module. It may keep what it is given.
        module = getattr(callee, "__module__", "") or "" if inspect.isroutine(callee) or inspect.isclass(callee) else ""
        if module == "tg_model.execution.behavior" and inspect.isfunction(callee):
            self.call_runtime(callee, positional, keywords)
            return UNKNOWN
        given = list(contents_of([*positional, *keywords.values()]))
        has_context = any(value is RUN_CONTEXT for value in given)
        is_standard = module.partition(".")[0] in STANDARD_LIBRARY
        if isinstance(callee, FunctionType) and not is_standard:
            is_installed = "site-packages" in callee.__code__.co_filename
            if (has_context or not is_installed) and (closure := closure_of(callee)):
                return self.enter(closure, positional, keywords)
        elif not module and isinstance(method := self.member(callee, "__call__"), MethodType):
            return self.call(method, positional, keywords, name)

        if has_context and not is_standard:
            self.give_up(f"passes the run context to {name}, which cannot be read")
        return self.lose_sight_of(given, (Closure, Partial, FunctionType, MethodType, functools.partial))

    def enter(self, closure: Closure, positional: list[Any], keywords: Names) -> Any:
        node = closure.node
        if node in self.stack:
            self.is_recursive = True
            return UNKNOWN
        args = node.args
        ordered = [arg.arg for arg in args.posonlyargs + args.args]
        named = ordered + [arg.arg for arg in args.kwonlyargs]
        given = dict(zip(ordered, positional, strict=False)) | keywords
        defaults = dict.fromkeys(named, either(UNKNOWN, keywords[SPREAD])) if SPREAD in keywords else closure.defaults
        names = closure.names | {name: given.get(name, defaults.get(name, UNKNOWN)) for name in named}
        if args.vararg:
            names[args.vararg.arg] = UNKNOWN if SPREAD in keywords else tuple(positional[len(ordered) :])
        if args.kwarg:
            names[args.kwarg.arg] = {name: value for name, value in keywords.items() if name not in named}

        outer = (self.names, self.returned, self.is_conditional)
        # Calling a generator or a coroutine does not run it yet.
        is_lazy = any(isinstance(each, (ast.Yield, ast.YieldFrom, ast.AsyncFunctionDef)) for each in ast.walk(node))
        self.is_conditional = self.is_maybe or is_lazy
        self.names = names
        self.returned = []
        self.stack.append(node)
        self.visit_all([ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body)
        self.stack.pop()
        result = either(*self.returned) if self.returned and not is_lazy else UNKNOWN
        self.names, self.returned, self.is_conditional = outer
        return result

    def call_runtime(self, callee: Any, positional: list[Any], keywords: Names) -> None:
        name = callee.__name__
        parameters = list(inspect.signature(callee).parameters)
        given = dict(zip(parameters, positional, strict=False)) | keywords
        if name == "emit_item":
            self.emit(given.get("source_port"), given.get("item_kind"))
        elif name.startswith("dispatch_"):
            part = given.get("part")
            context = self.model.context_at(self.owner, part.path) if isinstance(part, Member) else None
            node_name = given.get(parameters[2])
            node = context.nodes.get(node_name) if context and isinstance(node_name, str) else None
            if not isinstance(part, Member) or not node or f"dispatch_{node.kind}" != name:
                self.give_up(f"calls {name} in a way that cannot be followed")
            elif node.kind == "event":
                self.add(without_none({"part": list(part.path) or None, "item_kind": node_name, "direct": True}))
            else:
                for action, guards in actions_run_by(node, context, given.get("run_merge", Flag(True))):
                    self.run_action(part.path, context, action, guards)

    def add(self, entry: Json, *, is_one_of_several: bool = False) -> None:
        self.sends.emits.append(entry | ({"maybe": True} if self.is_maybe or is_one_of_several else {}))
        self.sends.repeats |= self.is_looping

    def emit(self, ports: Any, kinds: Any) -> None:
        pairs = [(port, kind) for port in choices_of(ports) for kind in choices_of(kinds)]
        for port, kind in pairs:
            if not isinstance(kind, str):
                self.give_up("emits an item whose kind is not a literal")
                continue
            entry: Json = {"item_kind": kind}
            path = port.path if isinstance(port, Member) else ()
            context = self.model.context_at(self.owner, path[:-1]) if path else None
            if context and getattr(context.nodes.get(path[-1]), "kind", "") == "port":
                entry = without_none({"part": list(path[:-1]) or None, "port": path[-1], **entry})
            else:
                self.give_up(f"emits {kind!r} on a port that cannot be told, so all count")
            self.add(entry, is_one_of_several=len(pairs) > 1)

    def run_action(self, path: tuple[str, ...], context: Any, action: str, guards: Json | None) -> None:
        """Adds what another action sends. `guards` say when it runs, and are None where none can say."""
        inner = self.model.sends_of(context, action)
        for why in inner.unknown:
            self.give_up(f"runs {action}, which {why}")
        for entry in inner.emits:
            own = {key: entry.get(key, []) for key in ("if", "unless")}
            has_guards = any(own.values())
            is_free = self.is_maybe or guards is None or (entry.get("maybe", False) and not has_guards)
            conditions = {key: [*(guards or {}).get(key, []), *names] for key, names in own.items()}
            if path:
                # Another part's guards cannot be named here.
                is_free |= any(conditions.values())
                conditions = {}
            elif is_free and any(conditions.values()):
                conditions["if"].append(f"{action} sends {entry['item_kind']} ({len(self.sends.emits) + 1})")
            added = {key: value for key, value in entry.items() if key not in own}
            added |= {"via": entry.get("via", action), "part": [*path, *entry.get("part", [])], **conditions}
            added["maybe"] = is_free or any(conditions.values())
            self.sends.emits.append({key: value for key, value in added.items() if value})
            self.sends.repeats |= inner.repeats or self.is_looping


def actions_run_by(node: Any, context: Any, runs_merge: Any) -> Iterator[tuple[str, Json | None]]:
    """The actions that dispatching a node runs, in order, each with the guards that must hold and must not."""
    details = details_of(node)
    if node.kind != "decision":
        steps = [*details.get("steps", []), *(step for branch in details.get("branches", []) for step in branch)]
        yield from ((step, {}) for step in [*steps, details.get("then")] if step)
        return
    chosen: list[Json] = []
    refused: list[str] = []
    for branch in [*details["branches"], *([{"to": details["default"]}] if "default" in details else [])]:
        guard = branch.get("guard")
        chosen.append({"if": [guard] if guard else [], "unless": refused.copy()})
        yield branch["to"], chosen[-1]
        if not guard:
            chosen = [{}]
            break
        refused.append(guard)
    after = details_of(context.nodes[details["merge"]]).get("then") if "merge" in details else None
    for guards in chosen if after and runs_merge != Flag(False) else []:
        yield str(after), guards if runs_merge == Flag(True) else None


class ModelReader:
    """Knows each class's declarations, and what its actions send."""

    def __init__(self, contexts: dict[type, Any]) -> None:
        self.contexts = contexts
        self.known: dict[tuple[type, str], Sends] = {}

    def context_at(self, owner: type, path: tuple[str, ...]) -> Any:
        """The declarations of the part at this path below one of the class, or None."""
        context = self.contexts.get(owner)
        for name in path:
            node = context.nodes.get(name) if context else None
            context = self.contexts.get(node.target_type) if node and node.kind == "part" else None
        return context

    def sends_of(self, context: Any, action: str) -> Sends:
        key = (context.owner_type, action)
        node = context.nodes.get(action)
        if key not in self.known:
            self.known[key] = Sends(unknown={"runs itself": True})
            metadata = node.metadata if node else {}
            effect = metadata.get("_effect")
            found = EffectReader(context.owner_type, self).read(effect) if effect else Sends()
            declared = metadata.get("emits")
            self.known[key] = found if declared is None else with_declared(found, to_json(declared))
        return self.known[key]


def with_declared(found: Sends, declared: Any) -> Sends:
    """The author's `emits` says what the code does not show. Where both name an item, the code gives its order."""
    emits = [dict(entry) for entry in found.emits]
    unmatched = list(emits)
    added = []
    for each in declared if isinstance(declared, list) else [declared]:
        entry = each if isinstance(each, dict) else {"item_kind": each}
        port = entry.get("port")
        fitting = [
            e
            for e in unmatched
            if e["item_kind"] == entry.get("item_kind") and (not port or e.get("port", port) == port)
        ]
        if fitting:
            unmatched = [each for each in unmatched if each is not fitting[0]]
            fitting[0].update(entry)
        else:
            added.append(({"maybe": True} if any(found.unknown.values()) else {}) | entry)
    return Sends(emits=[*added, *emits])


# Writing the bundle


def to_json(value: Any) -> Any:
    """A Ref becomes its name. Raises TypeError or ValueError for what JSON cannot hold."""
    from tg_model.model.refs import Ref

    def name_of(other: object) -> str:
        if isinstance(other, Ref):
            return str(other.local_name)
        raise TypeError(f"it holds a {type(other).__name__}")

    return json.loads(json.dumps(value, default=name_of, allow_nan=False))


def details_of(declaration: Any) -> Json:
    metadata = declaration.metadata
    details: Json = {}
    for key, sources in DETAILS.items():
        for source in sources:
            # An empty list says something: a scenario with no item kinds expects that no item is sent.
            if metadata.get(source) is not None:
                details[key] = to_json(metadata[source])
    if declaration.kind == "decision":
        branches = to_json(metadata["_decision_branches"])
        details["branches"] = [{"guard": guard, "to": to} if guard else {"to": to} for guard, to in branches]
    return details


def describe_declaration(declaration: Any, context: Any, model: ModelReader) -> Json | str:
    metadata = declaration.metadata
    where = f"{context.owner_type.__name__}.{declaration.name}"
    entry: Json = {"name": declaration.name}
    if declaration.kind == "state" and metadata["initial"]:
        entry["initial"] = True
    entry |= details_of(declaration)

    for key, value in metadata.items():
        if value is None or not any(key in keys for keys in KEYWORDS.values()):
            continue
        try:
            if key not in KEYWORDS[declaration.kind]:
                raise TypeError(f"it means nothing on a {declaration.kind}")
            entry[key] = to_json(value)
        except (TypeError, ValueError) as error:
            warn(f"{where}: {key}= is left out: {error}.")

    if "_effect" in metadata:
        sends = model.sends_of(context, declaration.name)
        for why in sends.unknown:
            warn(f"{where} {why}. Say what it sends with emits=, or with emits=[] that it sends nothing.")
        unknown = "; ".join(f"it {why}" for why in sends.unknown)
        found = {"emits": sends.emits, "repeats": sends.repeats, "unknown_sends": unknown}
        entry |= {key: value for key, value in found.items() if value}
    return entry if len(entry) > 1 else str(declaration.name)


def without_none(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if value is not None}


def describe_type(context: Any, model: ModelReader) -> Json:
    compiled = context.owner_type.compile()
    result = without_none({"label": compiled["declared_name"], "anchor": compiled.get("declared_anchor")})
    if any(declaration.kind == "state" for declaration in context.nodes.values()):
        result["semantics"] = "tg-model"
    for declaration in context.nodes.values():
        if declaration.kind in KEYWORDS:
            result.setdefault(f"{declaration.kind}s", []).append(describe_declaration(declaration, context, model))
    if rules := getattr(context.owner_type, "behavior_rules", None):
        try:
            result["rules"] = to_json(rules)
        except (TypeError, ValueError) as error:
            raise ExportError(
                f"{context.owner_type.__name__}.behavior_rules must be plain data, but {error}."
            ) from error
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
    model = ModelReader(contexts)
    types: Json = {}
    names: dict[type, str] = {}
    clashes: dict[str, int] = {}

    def type_name(cls: type) -> str:
        """Classes made by a factory share a qualified name, so the second and later ones are numbered."""
        if cls not in names:
            name = f"{cls.__module__}.{cls.__qualname__}"
            clashes[name] = clashes.get(name, 0) + 1
            names[cls] = name if clashes[name] == 1 else f"{name}#{clashes[name]}"
            types[names[cls]] = describe_type(contexts[cls], model)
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
