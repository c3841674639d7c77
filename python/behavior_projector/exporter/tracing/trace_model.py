"""Traces each guard, effect and formula of a model, until what they tell each other has settled."""

from __future__ import annotations

import builtins
import dis
import functools
import re
import sys
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Any

from tg_model.execution.graph_compiler import compile_graph

from ..design import Design, Variable, path_below
from ..errors import ExportError, shown_place
from ..program.expressions import Expr, constant, opaque
from ..program.merge_paths import TooLargeError
from ..program.statements import Failure, Statement
from ..stand_ins.base import Unknown, UnknownError, unknown
from ..stand_ins.numbers import Boolean
from ..stand_ins.shapes import encode
from .code_owners import add_model_class
from .facts import Facts, Notes
from .hooks import Hooks
from .job import Job
from .paths import TRACED_CODE, PathEnd, Paths, Run
from .rewrite_code import CURRENT_HOOKS
from .run_context import TracingContext
from .sandbox import Sandbox
from .shared_state import SharedState

STAND_IN_NAMES = re.compile(r"\b(Unknown|Open|InputData|InputValue|Choice|CountedRange|Nowhere|Method)\b")


class RestartError(Exception):
    pass


class Tracer:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.facts = Facts()
        self.sandbox = Sandbox()
        self.jobs: dict[tuple[Any, Any], Job] = {}
        self.traces: list[tuple[Notes, Callable[[], None]]] = []
        self.hooks: Hooks
        for cls in design.parts:
            add_model_class(cls)
        self.shared = SharedState()

    def job_for(self, part: Any, subject: Any) -> Job:
        first = self.design.parts[part.definition_type][0]
        return self.jobs.get((part, subject)) or self.jobs[first, subject]

    def add_job(self, role: str, part: Any, subject: Any, function: Any, events: frozenset[str]) -> None:
        if (part, subject) not in self.jobs:
            job = self.jobs[part, subject] = Job(role, part, subject, function, events, Notes(self.facts))
            self.traces.append((job.notes, functools.partial(self.trace, job)))

    def trace_all(self, named: list[Variable]) -> None:
        """`named` are used by rules or as delays, whether or not code reads them."""
        for cls, parts in self.design.parts.items():
            for role, subject, function, events in functions_of(self.design.contexts[cls]):
                self.add_job(role, parts[0], subject, function, events)
        self.shared.add_roots(list(self.design.parts), [job.function for job in self.jobs.values()])
        for variable in named:
            self.facts.add(("used", variable), True)
            self.add_formula(variable)
        tables = {cls: self.route_flows(cls) for cls in self.design.parts}
        setattr(builtins, CURRENT_HOOKS, self.current_hooks)
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, 3000))
        try:
            self.facts.settle(self.traces)
        finally:
            self.sandbox.restore()
            sys.setrecursionlimit(limit)
            for cls, (effects, decisions) in tables.items():
                setattr(cls, "_tg_action_effects", effects)  # noqa: B010 - tg-model does not declare these.
                setattr(cls, "_tg_decision_specs", decisions)  # noqa: B010

    def current_hooks(self, has_hidden_state: bool) -> Hooks:
        self.hooks.run.mutations += has_hidden_state
        return self.hooks

    def add_formula(self, variable: Variable) -> None:
        if variable.is_computed:
            self.add_job("formula", self.design.parts[variable.cls][0], variable, None, frozenset())

    def route_flows(self, cls: Any) -> tuple[Any, Any]:
        """tg-model's own code runs decisions, sequences and forks. It finds their functions in these two tables."""
        nodes = self.design.contexts[cls].nodes
        effects = getattr(cls, "_tg_action_effects", None) or {}
        decisions = getattr(cls, "_tg_decision_specs", None) or {}
        cls._tg_action_effects = {
            name: functools.partial(self.run_action, name, each) for name, each in effects.items()
        }
        cls._tg_decision_specs = {}
        for name, specification in decisions.items():
            guards = [
                guard and getattr(guard, "local_name", guard) for guard, _ in nodes[name].metadata["_decision_branches"]
            ]
            branches = [
                (predicate and functools.partial(self.ask_guard, nodes[guard]), action)
                for guard, (predicate, action) in zip(guards, specification["branches"], strict=True)
            ]
            cls._tg_decision_specs[name] = {**specification, "branches": branches}
        return effects, decisions

    def run_action(self, name: str, effect: Any, context: TracingContext, part: Any) -> None:
        outer = context._action
        context._action = name
        try:
            self.hooks.call(self.hooks.see(effect), context, part)
        finally:
            context._action = outer

    def ask_guard(self, declaration: Any, context: TracingContext, part: Any) -> Any:
        metadata = declaration.metadata
        is_own = part is context._job.part
        if metadata.get("external") and not is_own:
            return unknown(f"the guard {declaration.name} of a part below is external. Send that part an event instead")
        if is_own and (metadata.get("external") or metadata.get("holds_when") is not None):
            return Boolean(Run.current.read(Expr("guard", value=declaration.name)))
        return self.hooks.call(self.hooks.see(metadata["_predicate"]), context, part)

    def trace(self, job: Job) -> None:
        Notes.current = job.notes
        while True:
            paths = Paths(self.place_of(job))
            try:
                paths.explore(functools.partial(self.follow, job, paths))
                job.start = paths.stretches[0]
            except RestartError:
                continue
            except TooLargeError:
                job.start = None
                self.tell_raised(job, None)
            break
        job.statements = [each for stretch in paths.stretches for each in stretch.statements]
        if any(each.op == "opaque" for each in job.statements):
            self.tell_raised(job, None)
        for key, _ in list(job.notes.told):
            if key[0] == "used":
                self.add_formula(key[1])  # type: ignore[arg-type]
        if job.depends_on_part:
            for part in self.design.parts[job.part.definition_type]:
                self.add_job(job.role, part, job.subject, job.function, job.events)

    def place_of(self, job: Job) -> str:
        code = getattr(job.function, "__code__", None)
        name = job.subject.path[0] if job.role == "formula" else job.subject
        return (
            shown_place(code.co_filename, code.co_firstlineno)
            if code
            else self.design.place_of(job.part.definition_type, name)
        )

    def follow(self, job: Job, paths: Paths, choices: tuple[bool, ...]) -> None:
        run = Run.current = Run(paths, choices)
        context = TracingContext(self.design, job)
        hooks = self.hooks = Hooks(run, context, self.shared, self.sandbox)
        try:
            try:
                if job.role == "formula":
                    self.compute(job, context)
                else:
                    with self.sandbox.watching():
                        result = hooks.call(hooks.see(job.function), context, job.part)
                        if job.role == "guard":
                            run.add(Statement("return", None, (as_condition(result),)))
                        context._finish()
            except ExportError:
                raise
            except (Exception, SystemExit, KeyboardInterrupt) as error:
                if isinstance(error, KeyboardInterrupt) and not is_raised_by_user(error.__traceback__):
                    raise
                self.note_failure(job, error)
        except PathEnd:
            pass
        run.is_over = True
        if self.sandbox.must_restart:
            self.sandbox.must_restart = False
            raise RestartError

    def note_failure(self, job: Job, error: BaseException) -> None:
        run = Run.current
        if isinstance(error, (RecursionError, MemoryError)) or is_about_stand_in(error):
            place = place_in(error.__traceback__, run)
            run.give_up(f"{place}: Python cannot do this with a value of the run. Simplify the line")
        if isinstance(error, UnknownError):
            failure = Failure(None if error.is_receivers else "code that is not run has raised")
            classes: Any = error.classes or [None]
        else:
            words = [each if type(each) in (str, int, float) else "…" for each in error.args]
            message = ": ".join([type(error).__name__, *map(str, words[:1])])
            message = (
                message.replace("'Amount'", "'Quantity'").replace("'Number'", "'float'").replace("'Boolean'", "'bool'")
            )
            failure = Failure(message, is_implicit=not is_raised_by_user(error.__traceback__))
            classes = [type(error)]
        for each in classes:
            self.tell_raised(job, each)
        run.add(Statement("fail", failure))

    def tell_raised(self, job: Job, cls: type | None) -> None:
        if job.role == "formula":
            job.notes.tell(("fails", job.subject))
        for event in job.events:
            job.notes.tell(("raises", job.part.definition_type, event), cls)

    def compute(self, job: Job, context: TracingContext) -> None:
        """tg-model's own handler works the formula out."""
        configured = self.design.configured
        variable = job.subject
        path = ".".join((job.part.path_string, *variable.path))
        try:
            graph, handlers = compile_graph(configured)
        except Exception as error:
            raise ExportError(f"{self.place_of(job)}: tg-model cannot compile the model's formulas: {error}") from error
        node = next(name for name in (f"expr:{path}", f"rollup:{path}") if name in handlers)
        sources = [configured.handle(name.removeprefix("val:")) for name in sorted(graph.dependencies_of(node))]
        job.depends_on_part |= any(path_below(job.part, slot) is None for slot in sources)
        with self.sandbox.watching():
            value = handlers[node](
                {f"val:{slot.path_string}": context._slots.read_for_formula(slot) for slot in sources}
            )
            expr, shapes = encode(value, variable.holder)
        for shape in shapes:
            job.notes.tell(("holds", variable), shape)
        Run.current.add(Statement("return", None, (expr,)))


def functions_of(context: Any) -> Iterator[tuple[str, Any, Any, frozenset[str]]]:
    """Each function of a class, with its role, its subject and the events of the transitions that run it."""
    events: dict[str, set[str]] = {}
    for index, transition in enumerate(context.behavior_transitions):
        event = transition["on"].path[-1]
        guard = transition["guard_ref"]
        for name in (transition["effect"], guard and guard.path[-1]):
            events.setdefault(name, set()).add(event)
        if transition["when"] is not None:
            yield "guard", index, transition["when"], frozenset([event])
    for name, declaration in context.nodes.items():
        for role, key in (("effect", "_effect"), ("guard", "_predicate")):
            if declaration.metadata.get(key) is not None:
                yield role, name, declaration.metadata[key], frozenset(events.get(name, ()))


def as_condition(result: Any) -> Expr:
    if isinstance(result, Boolean):
        return result.condition
    return opaque(result.cause) if isinstance(result, Unknown) else constant(bool(result))


def is_about_stand_in(error: BaseException) -> bool:
    """The real value might not have raised it."""
    words = error.args[0] if error.args and type(error.args[0]) is str else ""
    return isinstance(error, (TypeError, AttributeError)) and bool(STAND_IN_NAMES.search(words))


def frames_of(traceback: TracebackType | None) -> Iterator[TracebackType]:
    while traceback:
        yield traceback
        traceback = traceback.tb_next


def is_raised_by_user(traceback: TracebackType | None) -> bool:
    *_, last = frames_of(traceback)
    code = last.tb_frame.f_code
    return id(code) in TRACED_CODE and dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"


def place_in(traceback: TracebackType | None, run: Run) -> str:
    own = [each for each in frames_of(traceback) if id(each.tb_frame.f_code) in TRACED_CODE]
    return shown_place(own[-1].tb_frame.f_code.co_filename, own[-1].tb_lineno) if own else run.paths.place
