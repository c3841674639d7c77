"""The stand-in for tg-model's run context, and for the two functions that send."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tg_model.execution import behavior
from tg_model.execution.instances import PartInstance, PortInstance
from tg_model.execution.run_context import RunContext, SlotState

from ..design import Design, path_below
from ..program.expressions import Expr, constant
from ..program.statements import Statement
from ..stand_ins.base import NOTHING, StandIn, Unknown, pinned, unknown
from ..stand_ins.choices import Choice
from .facts import Notes
from .job import Job
from .paths import Run, cause_here, give_up
from .trace_items import Items
from .trace_slots import Slots

ADVICE = "Name it in the code, or say what it sends with emits="
OUTCOMES = {each.value: each for each in behavior.DispatchOutcome}
MOST_ANSWERS = 16


class Handle(str):
    """A part's path or a slot's id. Code that does more than hand it to the context may differ from part to part."""

    job: Job


def watch_handles() -> None:
    def watched(name: str) -> Callable[..., Any]:
        def method(self: Handle, *arguments: Any) -> Any:
            self.job.depends_on_part = True
            return getattr(str, name)(self, *arguments)

        return method

    for name in ("eq", "ne", "lt", "le", "gt", "ge", "hash", "iter", "getitem", "contains", "add", "str", "format"):
        setattr(Handle, f"__{name}__", watched(f"__{name}__"))


watch_handles()


def text_of(value: Any) -> Any:
    value = pinned(value)
    return str.__str__(value) if isinstance(value, str) else value


class Dispatched(behavior.DispatchResult):
    def __bool__(self) -> bool:
        return bool(self.outcome == behavior.DispatchOutcome.FIRED)

    @staticmethod
    def of(connection: int | None) -> Dispatched:
        """That of the last send, which for a port has one for each connection."""
        return Dispatched(Choice(Run.current.read(Expr("outcome", value=connection)), OUTCOMES))  # type: ignore[arg-type]


class Answers(StandIn):
    """What `emit_item` returns. With a `job`, the parts of its class differ in how many receivers they have."""

    def __init__(self, results: list[Dispatched], job: Job | None) -> None:
        self.results = results
        self.job = job

    def can_pin(self) -> bool:
        return True

    def pin(self) -> list[Dispatched]:
        if self.job:
            self.job.depends_on_part = True
        return self.results

    def identity(self) -> Any:
        return tuple(vars(each)["outcome"].identity() for each in self.results)


class TracingContext(RunContext):
    """Its methods have the signatures of those of `RunContext`."""

    def __init__(self, design: Design, job: Job) -> None:
        self._design = design
        self._job = job
        self._slots = Slots(design, job.part)
        self._items = Items(design, job)
        self._scopes = [job.part]
        self._staged: dict[tuple[Any, str], Any] = {}
        # The data that it has read. The sender and other receivers have the same objects.
        self._borrowed: list[Any] = []
        # The action that a decision, a sequence or a fork is running.
        self._action: str | None = None

    def push_behavior_effect_scope(self, part: Any) -> None:
        if path_below(self._job.part, part) is None:
            give_up("it runs an action of a part outside its own. Send that part an item instead")
        self._scopes.append(part)

    def pop_behavior_effect_scope(self) -> None:
        if len(self._scopes) == 1:
            give_up("it leaves its part's scope. Send an item instead")
        self._scopes.pop()

    def _slot(self, given: Any) -> str:
        slot_id = text_of(given)
        found = self._design.slots.get(slot_id)
        if not found or path_below(self._scopes[-1], found[0]) is None:
            raise RuntimeError("the slot is outside the part's subtree (structural boundary)")
        return str(slot_id)

    def _part(self, given: Any, is_scoped: bool = True) -> Any:
        part = self._design.configured.path_registry.get(text_of(given))
        if not isinstance(part, PartInstance):
            give_up("it names a path that is no part's. Use part.path_string")
        self._job.depends_on_part |= not isinstance(given, Handle)
        if is_scoped and path_below(self._scopes[-1], part) is None:
            raise RuntimeError("the part is outside this one's subtree (structural boundary)")
        return part

    def get_value(self, slot_id: Any) -> Any:
        return self._slots.read(self._slot(slot_id))

    def get_state(self, slot_id: Any) -> Any:
        return self._slots.state(self._slot(slot_id))

    def bind_input(self, slot_id: Any, value: Any) -> None:
        self._slots.write(self._slot(slot_id), value, SlotState.BOUND_INPUT)

    def realize(self, slot_id: Any, value: Any, provenance: Any = "computed") -> None:
        self._slots.write(self._slot(slot_id), value, SlotState.REALIZED)

    def get_active_behavior_state(self, part_path_string: Any) -> Any:
        run = Run.current
        part = self._part(part_path_string)
        path = path_below(self._job.part, part)
        names = self._design.names_of(part.definition_type, "state")
        if not names:
            return None
        state = run.read(Expr("state", value=(path, tuple(names))))
        # A part has no state until its first event, which its own code has had.
        if path:
            started = run.read(Expr("started", value=path))
            stretch = run.stretch
            has_started = run.decide(started)
            if stretch.condition == started:
                stretch.otherwise_equal = {state: constant(part.definition_type._tg_initial_state_name)}
            if not has_started:
                return None
        return Choice(state, {name: name for name in names})

    def set_active_behavior_state(self, part_path_string: Any, state_name: Any) -> None:
        part = self._part(part_path_string)
        name = text_of(state_name)
        if name not in self._design.names_of(part.definition_type, "state"):
            give_up(f"it enters {name!r}, which is no state of {part.definition_type.__name__}. Declare it")
        Run.current.add(Statement("enter", (path_below(self._job.part, part), name)))

    def prime_item_payload(self, part_path_string: Any, event_name: Any, payload: Any) -> None:
        key = (self._part(part_path_string, is_scoped=False), text_of(event_name))
        if payload is None and not self._items.may_be_staged(*key):
            self._staged.pop(key, None)
        else:
            self._staged[key] = payload

    def peek_item_payload(self, part_path_string: Any, event_name: Any) -> Any:
        key = (self._part(part_path_string, is_scoped=False), text_of(event_name))
        payload = self._staged[key] if key in self._staged else self._items.peek(*key)
        self._borrowed.append(payload)
        return payload

    def clear_item_payload(self, part_path_string: Any, event_name: Any) -> None:
        self.prime_item_payload(part_path_string, event_name, None)

    def _finish(self) -> None:
        if any(payload is not None for payload in self._staged.values()):
            give_up("it stages data for an event that it does not send. Call dispatch_event next")

    def _is_followed(self, ctx: Any, source: Any, kind: Any, wanted: type) -> tuple[Any, str] | None:
        """The real port or part, and the real name. Otherwise it notes a send that cannot be told."""
        given = [ctx, source, kind]
        cause = ""
        for index, each in enumerate(given):
            if isinstance(each, StandIn):
                cause = each.cause if isinstance(each, Unknown) else cause
                given[index] = each.assume() if isinstance(each, Unknown) else each.pin() if each.can_pin() else NOTHING
                if given[index] is NOTHING:
                    break
        else:
            if not isinstance(given[1], wanted):
                raise AttributeError(f"a {type(given[1]).__name__} is no {wanted.__name__}")
            if given[0] is self and path_below(self._job.part, given[1]) is not None and isinstance(given[2], str):
                return given[1], text_of(given[2])
        Run.current.add_unread(cause or cause_here(f"it sends something that cannot be told. {ADVICE}"), "send")
        return None

    def _emit_item(
        self, ctx: Any, cm: Any, source_port: Any, item_kind: Any, payload: Any, *, trace: Any = None
    ) -> Any:
        if isinstance(cm, Unknown) and cm.origin:
            Notes.current.tell(("is the model", cm.origin))
        followed = self._is_followed(ctx, source_port, item_kind, PortInstance)
        if not followed:
            return unknown(f"it sends something that cannot be told. {ADVICE}")
        self._items.send(*followed, payload, self._action)
        port, kind = followed
        counts = {len(self._design.receivers(each, kind)) for each in self._design.counterparts(port, self._job.part)}
        count = len(self._design.receivers(port, kind))
        if count > MOST_ANSWERS:
            return unknown(f"what emit_item returns is followed for {MOST_ANSWERS} receivers at most. Ask their states")
        return Answers([Dispatched.of(number + 1) for number in range(count)], self._job if len(counts) > 1 else None)

    def _dispatch_event(self, ctx: Any, part: Any, event_name: Any, *, trace: Any = None) -> Any:
        followed = self._is_followed(ctx, part, event_name, PartInstance)
        if not followed:
            return unknown(f"it sends something that cannot be told. {ADVICE}")
        self._items.send(*followed, self._staged.pop(followed, None), None)
        return Dispatched.of(None)
