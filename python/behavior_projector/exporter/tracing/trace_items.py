"""What traced code sends, and the data that it finds staged."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..design import Design, path_below
from ..program.expressions import NULL, Expr, compare, constant, join
from ..program.print_program import as_plain
from ..program.statements import Send, Statement
from ..stand_ins.base import Unknown, UnknownError, unknown
from ..stand_ins.choices import Choice
from ..stand_ins.input_data import InputData
from ..stand_ins.records import CLASS_FIELD, build_record, fields_of
from ..stand_ins.shapes import NONE, Shape, decode, encode
from .facts import Notes
from .job import Job
from .paths import Run, cause_here
from .trace_slots import end_without_value

Receiver = tuple[type, str]


def raised_by(receivers: set[Receiver], look_up: Any) -> set[type | None]:
    """The classes of what can come out of these events' guards and effects. None stands for any."""
    pending = list(receivers)
    for receiver in pending:
        pending.extend(each for each in look_up("passes on", *receiver) if each not in pending)
    return {each for receiver in pending for each in look_up("raises", *receiver)}


class Items:
    # The run's hooks, through which a payload's contents are read, since those may be shared and change.
    read_attribute: Callable[[Any, str], Any]
    see: Callable[[Any], Any]

    def __init__(self, design: Design, job: Job) -> None:
        self.design = design
        self.job = job

    def receivers_of(self, source: Any, kind: str) -> list[Any]:
        """Those of a port, or the part itself, wherever the class is used."""
        sources = self.design.counterparts(source, self.job.part)
        return (
            sources
            if source.kind == "part"
            else [part for port in sources for part in self.design.receivers(port, kind)]
        )

    def send(self, source: Any, kind: str, payload: Any, action: str | None) -> None:
        run = Run.current
        notes = Notes.current
        parts = self.receivers_of(source, kind)
        receivers = {(part.definition_type, kind) for part in parts}
        for part in parts:
            notes.tell(("delivered", part.definition_type, kind), part.stable_id)
        data = self.encode_payload(kind, payload, receivers)
        path = path_below(self.job.part, source) or ()
        target = Send(kind, path, None) if source.kind == "part" else Send(kind, path[:-1], path[-1], action=action)
        run.add(Statement("send", target._replace(fields=tuple(data)), tuple(data.values())))
        if not run.handlers:
            self.pass_on(receivers)
        elif (classes := raised_by(receivers, notes.get)) and not run.has_returned():
            cause = cause_here(f"the receivers of {kind} raise several kinds of exception. Catch Exception")
            known = frozenset(each for each in classes if each)
            raise UnknownError(cause, None if None in classes else known, is_receivers=True)

    def pass_on(self, receivers: set[Receiver]) -> None:
        for event in self.job.events:
            for receiver in receivers:
                Notes.current.tell(("passes on", self.job.part.definition_type, event), receiver)

    def encode_payload(self, kind: str, payload: Any, receivers: set[Receiver]) -> dict[str, Expr]:
        def tell(name: str, shapes: list[Shape]) -> None:
            for receiver in receivers:
                for shape in shapes:
                    Notes.current.tell(("carries", *receiver, name), shape)

        is_input = isinstance(payload, InputData)
        fields = self.forwarded(payload, receivers) if is_input else fields_of(payload, self.read_attribute)
        data = {}
        if fields is not None:
            maker = dict if is_input else type(payload)
            tell("", [Shape("record", (maker, tuple(sorted(fields))))])
            if any([Notes.current.get("tells classes apart", *each) for each in receivers]):  # noqa: C419 - Each is watched.
                data[CLASS_FIELD] = constant(maker.__qualname__)
        for name, value in sorted(fields.items()) if fields is not None else [("", payload)]:
            field = name and as_plain(name)
            expr, shapes = encode(self.see(value), self.design.field_holder(kind, field))
            tell(field, shapes)
            # Whoever reads an unknown value gets an opaque one, so it need not be sent.
            if expr != NULL and expr.op != "opaque":
                data[field] = expr
        return data

    def forwarded(self, payload: InputData, receivers: set[Receiver]) -> dict[str, Any] | None:
        """An input's data that is sent on has the fields that its receivers read."""
        for receiver in sorted(receivers, key=lambda each: (each[0].__qualname__, each[1])):
            Notes.current.tell(("forwards", *receiver))
            for use in sorted(Notes.current.get("used as", self.design.field_holder(receiver[1], "")), key=repr):
                if use.kind == "record":
                    payload.field(use.detail)
        return dict(payload.fields) or None

    def may_be_staged(self, part: Any, kind: str) -> bool:
        """Whether the code can read that data at all, so that to clear it makes a difference."""
        return part is self.job.part and kind in self.design.names_of(part.definition_type, "event")

    def peek(self, part: Any, kind: str) -> Any:
        run = Run.current
        notes = Notes.current
        if part is not self.job.part:
            return unknown("it reads the data that is staged for another part. Send that part's data on instead")
        cls = part.definition_type
        declaration = self.design.contexts[cls].nodes.get(kind)
        delivered = notes.get("delivered", cls, kind)
        is_timed = self.design.is_timed(cls, kind)
        is_event = declaration is not None and declaration.kind == "event" and not is_timed
        is_input = is_event and (declaration.metadata.get("external") or len(delivered) < len(self.design.parts[cls]))
        is_at_hand = self.job.events == {kind} and not run.has_sent
        # A timer has no data.
        shapes = set(notes.get("carries", cls, kind, "")) | ({NONE} if is_timed else set())
        may_be_none = NONE in shapes or not is_at_hand
        notes.tell(("reads data", cls, kind))

        def leaf_of(name: str, can_fail: bool = True) -> Expr:
            return Expr("payload", value=(None if is_at_hand else kind, name), can_fail=can_fail)

        def is_null(*names: str) -> bool:
            return run.decide(join("and", *(run.read(compare("==", leaf_of(name), NULL)) for name in names)))

        def value_of(name: str, held: set[Shape], can_fail: bool) -> Any:
            holder = self.design.field_holder(kind, name)
            held = held | {Shape("open", holder)} if is_input else held
            return decode(held, lambda: run.read(leaf_of(name, can_fail)), holder)

        is_forwarded = notes.get("forwards", cls, kind) and all(shape.kind == "open" for shape in shapes)
        if (is_input and shapes <= {NONE}) or is_forwarded:
            data = InputData(lambda name: self.design.field_holder(kind, name), lambda name: leaf_of(name, False))
            return None if not is_at_hand and run.decide(data.is_missing) else data
        if not shapes and delivered:
            end_without_value(f"nothing sends {kind}")
        if shapes <= {NONE}:
            return None
        if causes := sorted(shape.detail for shape in shapes if shape.kind == "unknown"):
            return Unknown(causes[0])
        records = [shape.detail for shape in shapes if shape.kind == "record"]
        if not records:
            return None if may_be_none and is_null("") else value_of("", shapes, may_be_none)
        mixed = f"the data of {kind} comes in forms that cannot be told apart. Send the same keys each time"
        makers = {maker.__qualname__: maker for maker, _ in records}
        if len(records) < len(shapes - {NONE}) or any(maker not in makers.values() for maker, _ in records):
            return unknown(mixed)
        # Data without fields leaves no other trace than its class.
        has_class = len(makers) > 1 or (may_be_none and not all(own for _, own in records))
        if has_class:
            if is_input:
                return unknown(mixed)
            notes.tell(("tells classes apart", cls, kind))
            if may_be_none and is_null(CLASS_FIELD):
                return None
            maker = Choice(run.read(leaf_of(CLASS_FIELD, may_be_none)), dict(sorted(makers.items()))).pin()
            records = [each for each in records if each[0] is maker]
        names = sorted({name for _, own in records for name in own})
        held = {name: set(notes.get("carries", cls, kind, as_plain(name))) for name in names}
        sent = [name for name in names if all(shape.kind != "unknown" for shape in held[name])]
        usual = [name for name in names if all(name in own for _, own in records)]
        sure = [name for name in sent if NONE not in held[name]]
        if may_be_none and not has_class:
            if not all(set(own) & set(sure) for _, own in records):
                return unknown(mixed)
            if is_null(*map(as_plain, [name for name in usual if name in sure][:1] or sure)):
                return None
        fields: dict[str, Any] = {}
        for name in names:
            can_be_null = name not in usual or NONE in held[name]
            if name not in usual and name not in sure:
                return unknown(mixed)
            if held[name] == {NONE} or (can_be_null and name in sent and is_null(as_plain(name))):
                fields |= {name: None} if name in usual else {}
            else:
                fields[name] = value_of(as_plain(name), held[name], may_be_none or can_be_null)
        return build_record(records[0][0], fields)
