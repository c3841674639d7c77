"""Gives traced code a stand-in for each shared thing that can change, and keeps its writes from all that is shared."""

from __future__ import annotations

import collections
import functools
import inspect
from collections.abc import Iterator
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from tg_model.execution.configured_model import ConfiguredModel
from tg_model.execution.instances import ElementInstance, PartInstance, PortInstance
from tg_model.execution.run_context import RunContext
from tg_model.execution.value_slots import ValueSlot
from unitflow import Quantity, Unit

from ..stand_ins.amounts import Amount
from ..stand_ins.base import FOREIGN_OBJECTS, NOTHING, StandIn, Unknown, UnknownError, contents_of, unknown
from ..stand_ins.numbers import Boolean, Number
from ..stand_ins.shapes import Open
from .code_owners import owner_of_class, owner_of_module
from .paths import Run, give_up
from .run_context import Answers, Dispatched, Handle, TracingContext
from .sandbox import Sandbox
from .shared_state import CONTAINERS, SLOT, SharedState, is_frozen, is_record

KEEP_IN_SLOT = "Keep it in an attribute of the part"
# Such a value cannot change, and Python calls none of the user's code for it unasked.
INERT = {
    int,
    float,
    str,
    bool,
    type(None),
    FunctionType,
    BuiltinFunctionType,
    MethodType,
    ModuleType,
    functools.partial,
}
INERT |= {Quantity, Unit, Handle, TracingContext, Number, Boolean, Amount, Open, Dispatched, Answers}
ELEMENTS = {PartInstance, PortInstance, ValueSlot, ConfiguredModel}


def is_inert(value: Any) -> bool:
    if type(value) in (tuple, dict) and len(value) < 10:
        return all(type(each) in INERT or type(each) in ELEMENTS for each in contents_of(value) if each is not value)
    return type(value) in ELEMENTS


class Nowhere:
    """Takes the place of what a write would change."""

    def __init__(self, cause: str) -> None:
        vars(self)["cause"] = cause

    def __getattr__(self, _: Any) -> Unknown:
        return Unknown(vars(self)["cause"])

    __getitem__ = __getattr__

    def __setattr__(self, *_: Any) -> None:
        pass

    __setitem__ = __delitem__ = __delattr__ = __setattr__


class ReadsAndWrites:
    def __init__(self, run: Run, context: TracingContext, shared: SharedState, sandbox: Sandbox) -> None:
        self.run = run
        self.context = context
        self.shared = shared
        self.sandbox = sandbox
        self.job = context._job
        self.notes = self.job.notes
        self.is_watching = False
        context._items.read_attribute = self.attribute
        context._items.see = self.see

    def is_of_the_model(self, value: Any) -> bool:
        return isinstance(value, (ElementInstance, ValueSlot, ConfiguredModel))

    def changing(self, what: str, value: Any, origin: Any) -> Any:
        """Whoever runs a model leaves it in some global for `emit_item`, so that global is known."""
        if self.notes.get("is the model", origin):
            return self.context._design.configured
        return Unknown(self.run.cause(what), lambda: value, origin)

    def see(self, value: Any, name: str = "") -> Any:
        if self.run.is_over:
            self.run.stop()
        if type(value) in INERT:
            return value
        if isinstance(value, Unknown):
            is_model = value.origin and self.notes.get("is the model", value.origin)
            return self.context._design.configured if is_model else value
        key = id(value)
        reach = self.shared.reach_of(value)
        if not self.is_watching and not is_inert(value):
            self.is_watching = True
            self.sandbox.watch_calls()
        if not reach:
            if key in self.run.spoiled:
                return Unknown(self.run.spoiled[key][1], is_foreign=True)
            # How far it has come is in no local.
            self.run.mutations += hasattr(type(value), "__next__")
            return value
        subject = name or f"a {type(value).__name__}"
        if key in FOREIGN_OBJECTS:
            return unknown(f"{subject} is an object of a library's, which is not run. {KEEP_IN_SLOT}")
        if isinstance(value, (ElementInstance, ValueSlot)):
            self.job.depends_on_part = True
        if isinstance(value, CONTAINERS):
            if self.notes.get("changed", key) or isinstance(value, collections.defaultdict):
                return self.changing(f"{subject} is changed while the model runs. {KEEP_IN_SLOT}", value, key)
            if reach == "public":
                advice = f"{KEEP_IN_SLOT}, or annotate it as Final if it never does"
                return self.changing(f"{subject} can change while the model runs. {advice}", value, key)
        return value

    def named(self, file: str, name: str, value: Any, is_cell: bool = False) -> Any:
        """A global that is None waits for whoever runs the model."""
        rebound = self.shared.rebound
        is_set = (file, name) in rebound or (not is_cell and ("other", name) in rebound and not callable(value))
        if is_set or (not is_cell and (value is None or self.notes.get("changed", name))):
            return self.changing(f"{name} can be set while the model runs. {KEEP_IN_SLOT}", value, (file, name))
        return self.see(value, name)

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, StandIn):
            return self.see(owner.attribute(name))
        if owner is self.context:
            return self.of_context(name)
        if self.is_of_the_model(owner):
            return self.of_element(owner, name)
        if isinstance(owner, ModuleType):
            value = getattr(owner, name)
            if owner_of_module(owner) == "user":
                return self.named(vars(owner).get("__file__") or "", name, value)
            if not callable(value):
                self.shared.add([value], "public")
            return self.see(value, f"{owner.__name__}.{name}")
        if isinstance(owner, UnknownError):
            return Unknown(owner.cause, is_foreign=True)
        if isinstance(owner, Handle):
            self.job.depends_on_part = True
        if self.is_shared(owner) or is_record(owner):
            found = inspect.getattr_static(owner, name, NOTHING)
            is_stored = type(found) is SLOT or not hasattr(type(found), "__get__") or self.is_own(owner, name)
            if is_stored and (what := self.why_changing(owner, name, found)):
                value = NOTHING if found is NOTHING else getattr(owner, name, NOTHING)
                return self.changing(what, None if value is NOTHING else value, (id(owner), name))
        return self.see(getattr(owner, name), f".{name}")

    def is_own(self, owner: Any, name: str) -> bool:
        return not isinstance(owner, type) and name in getattr(owner, "__dict__", ())

    def why_changing(self, owner: Any, name: str, found: Any) -> str | None:
        reach = self.shared.reach_of(owner)
        is_own = self.is_own(owner, name) or type(found) is SLOT
        if name.startswith("__") or is_frozen(owner) or (is_own and not reach):
            return None
        if isinstance(owner, type) and (owner_of_class(owner) != "user" or is_frozen(found)):
            return None
        rebound = self.shared.rebound
        is_set = ("other", name) in rebound or (("self", name) in rebound and reach and not isinstance(owner, type))
        if is_set or self.notes.get("changed", name) or self.notes.get("changed", id(owner)):
            return f".{name} is set while the model runs. {KEEP_IN_SLOT}" if reach or found is not NOTHING else None
        is_absent = found is NOTHING and not hasattr(type(owner), "__getattr__")
        if reach == "public" and is_record(owner) and (is_own or is_absent):
            return f".{name} can change while the model runs. {KEEP_IN_SLOT}, or make its object frozen or Final"
        if found is None and not is_own:
            return f".{name} can be set while the model runs. {KEEP_IN_SLOT}"
        return None

    def of_context(self, name: str) -> Any:
        if name in vars(TracingContext) and not name.startswith("_"):
            return getattr(self.context, name)
        if hasattr(RunContext, name) or name.startswith("_"):
            give_up(f"ctx.{name} is not followed. Use get_value and bind_input")
        cause = self.run.cause(f"tg-model's run context has no {name}. {KEEP_IN_SLOT}")
        return self.see(Unknown(cause, origin=("context", name)))

    def of_element(self, element: Any, name: str) -> Any:
        value = getattr(element, name)
        if name in ("path_string", "stable_id"):
            value = Handle(value)
            value.job = self.job
        elif name in ("instance_path", "definition_path", "metadata") or isinstance(element, ConfiguredModel):
            self.job.depends_on_part = True
            if isinstance(value, CONTAINERS):
                self.shared.add([value], "private")
                return self.see(value, f".{name}")
        return value

    def is_shared(self, value: Any) -> bool:
        is_lasting = isinstance(value, (type, ModuleType, RunContext)) or self.is_of_the_model(value)
        return is_lasting or self.shared.reach_of(value) is not None

    def nowhere(self) -> Nowhere:
        return Nowhere(self.run.cause(f"it changes something outside the run context. {KEEP_IN_SLOT}"))

    def target(self, owner: Any, attribute: str | None) -> Any:
        """The object in which to set an attribute or an item."""
        self.run.step()
        if isinstance(owner, Unknown):
            owner = owner.now()
        elif isinstance(owner, StandIn):
            give_up("it changes a value of the run in place. Make a new one")
        elif not self.is_shared(owner):
            self.note_own_change(owner)
            return owner
        elif self.is_of_the_model(owner):
            raise AttributeError(f"{type(owner).__name__} cannot be changed")
        elif is_record(owner) and self.runs_code_to_set(owner, attribute):
            return owner
        if attribute:
            self.notes.tell(("changed", attribute))
        elif owner is not NOTHING:
            self.note_change(owner)
        return self.nowhere()

    def runs_code_to_set(self, owner: Any, attribute: str | None) -> bool:
        """That code is traced, so its own writes go nowhere."""
        setter = inspect.getattr_static(type(owner), attribute or "__setitem__", None)
        return isinstance(setter, property if attribute else FunctionType)

    def note_own_change(self, value: Any) -> None:
        self.run.mutations += 1
        if any(value is each for each in self.context._borrowed):
            give_up("it changes the data that it was sent, which others may read. Change a copy")

    def note_change(self, value: Any) -> None:
        for each in self.mutable_in(value):
            if self.shared.reach_of(each):
                self.notes.tell(("changed", id(each)))

    def mutable_in(self, value: Any) -> Iterator[Any]:
        return (
            each
            for each in contents_of(value)
            if isinstance(each, CONTAINERS) or (is_record(each) and not is_frozen(each))
        )
