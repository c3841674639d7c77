"""Follows each event and item of a step through tg-model's runtime."""

from __future__ import annotations

import contextlib
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import pytest
from tg_model.execution import behavior

from .call import Call
from .context import Context
from .expected import Expected, Unread
from .subject import path_of
from .watch import ASK_GUARD, DISPATCH_EVENT, EMIT_ITEM


class Watcher:
    """Sees each event of a step as it comes, and fails unless it is the next that is expected."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.pending: deque[Expected] = deque()
        self.calls: list[Call] = []
        # The model's own `except` may catch a failure, so the step's end raises it again.
        self.failure: BaseException | None = None

    def step(self, expect: Sequence[Expected], take: Callable[[], object]) -> None:
        self.pending = deque(expect)
        # Each call has compared an exception that came through it with what it expected.
        may_raise = any(each.outcome == "raised" for each in expect)
        with contextlib.suppress(Exception) if may_raise else contextlib.nullcontext():
            take()
        if self.failure:
            raise self.failure
        if self.pending:
            pytest.fail(f"{self.pending[0]}: the event does not come")

    def deliver(self, part: str, event: str, payload: Any) -> None:
        instance = self.context.subject.part_at(part)
        self.context.prime_item_payload(instance.path_string, event, payload)
        if not self.dispatch_event(self.context, instance, event):
            self.context.clear_item_payload(instance.path_string, event)

    def emit_item(self, ctx: Any, cm: Any, port: Any, kind: str, payload: Any, trace: Any = None) -> Any:
        if ctx is not self.context:
            return EMIT_ITEM(ctx, cm, port, kind, payload, trace=trace)
        results = EMIT_ITEM(ctx, self.context.subject.model, port, kind, payload, trace=trace)
        if not results and self.calls:
            self.calls[-1].unheard.append((path_of(port), kind, payload))
        return results

    def dispatch_event(self, ctx: Any, part: Any, event: str, trace: Any = None) -> Any:
        if ctx is not self.context:
            return DISPATCH_EVENT(ctx, part, event, trace=trace)
        payload = ctx.peek_item_payload(part.path_string, event)
        if self.calls and (withheld := self.calls[-1].withheld) is not None:
            withheld.append((path_of(part), event, payload))
            ctx.clear_item_payload(part.path_string, event)
            return behavior.DispatchResult(behavior.DispatchOutcome.FIRED)
        try:
            with ctx.unbounded():
                return self.handle(Call(ctx, part, self.next_expected(path_of(part), event)), payload, trace)
        except pytest.fail.Exception as failure:
            self.failure = self.failure or failure
            raise self.failure from None

    def ask_guard(self, ctx: Any, part: Any, predicate: Any) -> bool:
        call = self.calls[-1] if self.calls and ctx is self.context else None
        given = call.given_answer(predicate) if call and call.part is part else None
        return bool(ASK_GUARD(ctx, part, predicate)) if given is None else given

    def next_expected(self, path: str, event: str) -> Expected:
        expected = self.pending.popleft() if self.pending else None
        if not expected or (expected.part, expected.event) != (path, event):
            instead = f"{expected}: the event does not come. " if expected else ""
            pytest.fail(f"{instead}{path or 'the root'} gets {event}, which was not expected")
        return expected

    def handle(self, call: Call, payload: Any, trace: Any) -> Any:
        expected = call.expected
        call.begin(payload)
        self.calls.append(call)
        try:
            if expected.unread:
                result = self.run_unread(call, expected.unread)
            else:
                result = DISPATCH_EVENT(self.context, call.part, expected.event, trace=trace)
        except Exception as error:
            if expected.outcome != "raised":
                pytest.fail(f"{expected}: its code raises {error!r}")
            call.end("raised")
            raise
        finally:
            self.calls.pop()
        call.end(result.outcome.value)
        return result

    def run_unread(self, call: Call, unread: Unread) -> Any:
        """Runs an effect that could not be followed. Then it puts what the run counts on in place of what that did."""
        expected = call.expected
        context = self.context
        before = context.fork()
        outcome = behavior.DispatchOutcome("fired" if expected.outcome == "raised" else expected.outcome)
        withheld: list[tuple[str, str, Any]] = []
        call.withheld = withheld
        is_sure = unread.is_sure
        try:
            result = DISPATCH_EVENT(context, call.part, expected.event)
            if result.outcome != outcome and expected.outcome != "raised":
                return result
        except Exception as error:
            is_sure = False
            code = expected.effect or "its code"
            warnings.warn(f"{expected}: {code} raised {error!r}, and was not checked.", stacklevel=1)
        call.withheld = None

        sets = {key: value for key, value in unread.sets.items() if value is not ...}
        for key, value in sets.items() if is_sure else ():
            context.compare_value(key, value)
        context.put_back(before, but=unread.sets)
        context.store(sets)
        context.set_active_behavior_state(call.part.path_string, expected.target or call.source or "")
        try:
            for _ in range(unread.sends):
                self.send_for(expected, withheld, is_sure)
            if expected.outcome == "raised":
                raise RuntimeError(f"{expected}: the run counts on an exception")
        except Exception:
            context.set_active_behavior_state(call.part.path_string, call.source or "")
            raise
        return behavior.DispatchResult(outcome)

    def send_for(self, sender: Expected, withheld: list[tuple[str, str, Any]], is_sure: bool) -> None:
        """Delivers the next event that the run counts on, with the effect's own data if that is sure to be the same."""
        wanted = self.pending[0]
        sent = next((each for each in withheld if each[:2] == (wanted.part, wanted.event)), None)
        if sent:
            withheld.remove(sent)
        elif is_sure:
            pytest.fail(f"{wanted}: the event does not come")
        is_own = sent and (is_sure or not wanted.data)
        made = self.context.subject.payload_for(wanted.part, wanted.event, wanted.data)
        payload = sent[2] if sent and is_own else made
        try:
            self.deliver(wanted.part, wanted.event, payload)
        except Exception:
            if sender.outcome == "raised":
                raise
