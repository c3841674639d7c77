// The part of a pytest file that is the same for every model. It is text, so that the library needs no file to write it.

export const PYTEST_IMPORTS = `from __future__ import annotations

import importlib
import sys
import warnings
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from tg_model.execution import behavior
from tg_model.execution.configured_model import instantiate
from tg_model.execution.run_context import RunContext
from tg_model.model.elements import Element`;

export const PYTEST_DRIVER = `Pair = tuple[str, str]
DISPATCH_EVENT = behavior.dispatch_event
EMIT_ITEM = behavior.emit_item
RUN_EFFECT = behavior._run_action_effect
ASK_GUARD = behavior._eval_guard_or_predicate


class Run:
    """Offers events to tg-model's own machines, and checks what each does.

    A guard is given the value that the run needs. An effect runs, and what it sends is noted and compared. The run
    then delivers the items itself, because tg-model lets no effect reach a part outside its own.
    """

    def __init__(self, model: Any) -> None:
        self.model = model
        self.context = RunContext()
        self.guard_holds = True
        self.has_asked = False
        self.is_in_effect = False
        self.sent: list[Pair] = []
        self.knows_sends = True

    def fires(
        self,
        part: str,
        state: str,
        event: str,
        target: str,
        *,
        by: Pair | None = None,
        guarded: bool = False,
        effect: str | None = None,
        sends: Sequence[Pair] | None = (),
        may_send: Sequence[Pair] = (),
    ) -> None:
        __tracebackhide__ = True
        outcome, step = self.offer(part, event, by, guard_holds=True)
        where = f"{part or 'the root'}, in {state} on {event}"
        assert outcome == "fired", f"{where}: no transition fires"
        assert step.from_state == state, f"{where}: it was in {step.from_state} instead"
        assert step.to_state == target, f"{where}: it went to {step.to_state}, and not to {target}"
        assert self.has_asked == guarded, f"{where}: the guard is {'gone' if guarded else 'new'}"
        assert (step.effect_name or None) == effect, f"{where}: another effect ran"
        if sends is not None and self.knows_sends:
            sent = [each for each in self.sent if each not in may_send]
            assert sent == [each for each in sends if each not in may_send], f"{where}: other items were sent"

    def refuses(self, part: str, state: str, event: str, *, by: Pair | None = None) -> None:
        __tracebackhide__ = True
        outcome, _ = self.offer(part, event, by, guard_holds=False)
        assert outcome == "guard_failed", f"{part or 'the root'}, in {state} on {event}: no guard refuses"

    def ignores(self, part: str, state: str, event: str, *, by: Pair | None = None) -> None:
        __tracebackhide__ = True
        outcome, _ = self.offer(part, event, by, guard_holds=True)
        assert outcome == "no_match", f"{part or 'the root'}, in {state} on {event}: a new transition fires"

    def offer(self, part: str, event: str, by: Pair | None, *, guard_holds: bool) -> tuple[str, Any]:
        __tracebackhide__ = True
        if by:
            assert by[1] in self.ports_after(by[0], event), f"no connection carries {event} from {by[0]} to {by[1]}"
        self.guard_holds = guard_holds
        self.has_asked = False
        self.sent = []
        self.knows_sends = True
        trace = behavior.BehaviorTrace()
        root = self.model.root
        instance = self.model.handle(f"{root.path_string}.{part}") if part else root
        result = DISPATCH_EVENT(self.context, instance, event, trace=trace)
        return result.outcome.value, trace.steps[-1] if trace.steps else None

    def ports_after(self, source: str, kind: str) -> set[str]:
        """Where connections lead, through any ports that pass the item on."""
        carrying = [each for each in self.model.connections if each.carrying in (None, kind)]
        found: set[str] = set()
        last = {source}
        while last:
            last = {path_of(each.target) for each in carrying if path_of(each.source) in last} - found
            found |= last
        return found

    def ask_guard(self, context: Any, part: Any, predicate: Any) -> bool:
        if self.is_in_effect:
            return ASK_GUARD(context, part, predicate)
        self.has_asked = True
        return self.guard_holds

    def run_effect(self, cls: Any, action: str, context: Any, part: Any) -> None:
        # With emits=, the author says what the code does not show.
        if cls.compile()["nodes"].get(action, {}).get("metadata", {}).get("emits") is not None:
            self.knows_sends = False
        if self.is_in_effect:
            RUN_EFFECT(cls, action, context, part)
            return
        self.is_in_effect = True
        try:
            RUN_EFFECT(cls, action, context, part)
        except Exception as error:
            # A run binds no values and sends no payloads, which an effect may need.
            self.knows_sends = False
            warnings.warn(f"{cls.__name__}.{action} raised {error!r}, so its sends were not checked.", stacklevel=1)
        finally:
            self.is_in_effect = False

    def emit_item(self, ctx: Any, cm: Any, source_port: Any, item_kind: str, payload: Any, **_: Any) -> list[Any]:
        self.sent.append((path_of(source_port), item_kind))
        return []

    def dispatch_event(self, ctx: Any, part: Any, event_name: str, **_: Any) -> Any:
        self.sent.append((path_of(part), event_name))
        return behavior.DispatchResult(behavior.DispatchOutcome.FIRED)


def path_of(instance: Any) -> str:
    return ".".join(instance.instance_path[1:])


def import_model(where: str) -> ModuleType:
    """A file is looked for from this one's folder upwards, and then from the working folder."""
    if not where.endswith(".py"):
        sys.path.insert(0, str(Path.cwd()))
        return importlib.import_module(where)
    starts = [folder for folder in (*Path(__file__).resolve().parents, Path.cwd()) if (folder / where).is_file()]
    assert starts, f"There is no file {where}. Correct MODEL, at the top of this file."
    path = (starts[0] / where).resolve()
    folder = path.parent
    while (folder / "__init__.py").is_file():
        folder = folder.parent
    sys.path[:0] = [str(folder), str(starts[0])]
    if folder != path.parent:
        return importlib.import_module(".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"))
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


@pytest.fixture(scope="module")
def model() -> Any:
    where, _, name = MODEL.rpartition(":")
    root: Any = reduce(getattr, name.split("."), import_model(where))
    compile_apart(Element)
    return instantiate(root)


@pytest.fixture(scope="module")
def senders(model: Any) -> list[tuple[ModuleType, str, str]]:
    """Each name under which a module knows one of tg-model's two functions that send."""
    return [
        (module, name, value.__name__)
        for module in list(sys.modules.values())
        if isinstance(module, ModuleType) and vars(module) is not globals()
        for name, value in list(vars(module).items())
        if value is EMIT_ITEM or value is DISPATCH_EVENT
    ]


@pytest.fixture
def run(model: Any, senders: list[tuple[ModuleType, str, str]], monkeypatch: pytest.MonkeyPatch) -> Run:
    run = Run(model)
    monkeypatch.setattr(behavior, "_eval_guard_or_predicate", run.ask_guard)
    monkeypatch.setattr(behavior, "_run_action_effect", run.run_effect)
    for module, name, function in senders:
        monkeypatch.setattr(module, name, getattr(run, function))
    return run`;
