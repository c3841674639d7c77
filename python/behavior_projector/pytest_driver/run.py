"""What the lines of a derived test call."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence

import pytest

from .context import Context
from .expected import Expected, Values
from .subject import Subject
from .watch import watch
from .watcher import Watcher

# A report leaves out the driver's lines. Each test turns this off for its own.
__tracebackhide__ = True


class Run:
    """Offers events to the model in tg-model's own runtime, and compares all that follows with what is expected."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.watcher = Watcher(Context(subject))
        self.states: dict[str, str] = {}

    def bind(self, values: Values) -> None:
        self.watcher.context.known |= values
        self.watcher.context.store(values)

    def offer(self, part: str, event: str, *, data: Values | None = None, expect: Sequence[Expected]) -> None:
        payload = self.subject.payload_for(part, event, data)
        self.watcher.step(expect, lambda: self.watcher.deliver(part, event, payload))

    def send(self, port: str, kind: str, *, data: Values | None = None, expect: Sequence[Expected]) -> None:
        """Sends an item that no effect sends."""
        model = self.subject.model
        source = model.path_registry.get(f"{model.root.path_string}.{port}") or pytest.fail(f"the port {port} is gone")
        taker = next((each.part for each in expect if each.outcome != "no_match"), "")
        payload = self.subject.payload_for(taker, kind, data)
        self.watcher.step(expect, lambda: self.watcher.emit_item(self.watcher.context, model, source, kind, payload))

    def check(self, states: Mapping[str, str] | None = None, values: Values | None = None) -> None:
        """These have changed. All that an earlier line has named must be as it was."""
        context = self.watcher.context
        self.states |= states or {}
        context.known |= values or {}
        for path, state in self.states.items():
            if (actual := context.state_of(self.subject.part_at(path))) != state:
                pytest.fail(f"{path or 'the root'} is in {actual}, and not in {state}")
        for key, value in context.known.items():
            if value is not ...:
                context.compare_value(key, value)

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """The next step with other values, which bring a comparison to its threshold. It is then taken back."""
        context = self.watcher.context
        states = dict(self.states)
        self.watcher.context = context.fork()
        yield
        self.watcher.context = context
        self.states = states


@pytest.fixture
def run(subject: Subject, monkeypatch: pytest.MonkeyPatch) -> Run:
    run = Run(subject)
    watch(run.watcher, monkeypatch)
    for module, name in subject.model_names:
        monkeypatch.setattr(module, name, subject.model)
    return run
