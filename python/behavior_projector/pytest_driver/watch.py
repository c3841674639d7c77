"""Puts a watcher between the model's code and tg-model's runtime."""

from __future__ import annotations

from types import FunctionType
from typing import Any

import pytest
from tg_model.execution import behavior


def copy_of(function: Any) -> Any:
    copied = FunctionType(function.__code__, function.__globals__)
    copied.__kwdefaults__ = function.__kwdefaults__
    return copied


DISPATCH_EVENT = copy_of(behavior.dispatch_event)
EMIT_ITEM = copy_of(behavior.emit_item)
ASK_GUARD = behavior._eval_guard_or_predicate


# These take the place of the bodies of tg-model's two functions that send, and run among that module's globals. So the
# watcher sees each call, under whatever name the model has kept the function.


def watched_dispatch(ctx: Any, part: Any, event_name: str, *, trace: Any = None) -> Any:
    return globals()["watcher"].dispatch_event(ctx, part, event_name, trace)


def watched_emit(ctx: Any, cm: Any, source_port: Any, item_kind: str, payload: Any, *, trace: Any = None) -> Any:
    return globals()["watcher"].emit_item(ctx, cm, source_port, item_kind, payload, trace)


def watch(watcher: Any, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(behavior, "watcher", watcher, raising=False)
    monkeypatch.setattr(behavior.dispatch_event, "__code__", watched_dispatch.__code__)
    monkeypatch.setattr(behavior.emit_item, "__code__", watched_emit.__code__)
    monkeypatch.setattr(behavior, "_eval_guard_or_predicate", watcher.ask_guard)
