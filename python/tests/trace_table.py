"""Traces a table of function bodies, all in one part that has something of every kind."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

from export import by_name, export, part_class

HELPERS = """
LIMIT = 3
LIMITS = (1, 2)
FIXED: Final = {"limit": 4, "kinds": ["x", "y"]}
TABLE = {"alarm": "siren"}
PLAN = ["x"]
HOOK = None
MOOD = "calm"
LOG = logging.getLogger()

def alarm():
    global MOOD
    MOOD = "loud"

class Mode(enum.Enum):
    SLOW = 1
    FAST = 2

@dataclasses.dataclass(frozen=True)
class Band:
    low: float
    high: float

    @property
    def width(self): return self.high - self.low
    def __contains__(self, value): return self.low <= value <= self.high

BAND = Band(1, 5)

class Bus:
    prefix = "bus"
    def __init__(self): self.port = "a"
    def publish(self, ctx, part, name): self.__write(ctx, part.b, f"{self.prefix}_{name}")
    @staticmethod
    def __write(ctx, port, kind): send(ctx, kind=kind, port=port)

class LoudBus(Bus):
    def publish(self, ctx, part, name): super().publish(ctx, part, name.upper())

BUS = Bus()

def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **keywords):
        logging.info("%s", args)
        return function(*args, **keywords)
    return wrapper

@logged
def decorated(ctx, part): send(ctx, part.a, "decorated")

@contextlib.contextmanager
def opened(ctx, part):
    send(ctx, part.a, "open")
    try:
        yield
    finally:
        send(ctx, part.a, "shut")

class Held:
    def __init__(self, ctx, part): self.ctx, self.part = ctx, part
    def __enter__(self): put(self.ctx, self.part.on, True)
    def __exit__(self, *error): put(self.ctx, self.part.on, False)

def is_high(value):
    if value > 3:
        return True
    return False

class Bits(enum.Flag):
    HOT = 1
    WET = 2

@functools.singledispatch
def size(value): return 0

@size.register
def _(value: str): return 1

def refuse(ctx, part): raise ValueError("refused")
"""

CHILD = """
model.port("a", direction="out")
model.attribute("level", initial=0)
shut, opened = model.state("shut", initial=True), model.state("open")
model.action("refuse", effect=refuse)
model.transition(shut, opened, model.event("go"))
model.transition(shut, shut, model.event("risky"), effect="refuse")
"""

ROOT = """
model.port("a", direction="out"), model.port("b", direction="out"), model.composed_of("child", Child)
for name in ("x", "y", "z"):
    model.attribute(name, unit="1", initial=0.5)
model.attribute("n", initial=0), model.attribute("on", initial=False), model.attribute("ok", initial=True)
model.attribute("mode", initial=Mode.SLOW), model.attribute("word", initial="calm"), model.attribute("late")
model.attribute("bits", initial=Bits(0)), model.parameter("fixed", unit="1", initial=100)
model.attribute("step", initial=0, range=(0, 2)), model.parameter("gear", unit="1", values=[1, 2])
model.action("stir", effect=lambda ctx, part: [put(ctx, getattr(part, name), 1) for name in ("n", "step")])
model.action("set_late", effect=lambda ctx, part: put(ctx, part.late, 1))
far = model.attribute("far", unit=m, initial=0.5 * m)
model.attribute("twice", unit=km, expr=far * 2), model.attribute("clock", unit=s, initial=0 * s)
model.state("idle", initial=True), model.state("busy")
model.action("yes", effect=lambda ctx, part: send(ctx, part.a, "y"))
model.action("no", effect=lambda ctx, part: send(ctx, part.a, "n"))
high = model.guard("high", predicate=lambda ctx, part: get(ctx, part.x) > 3)
model.decision("pick", branches=[(high, "yes")], default_action="no")
model.sequence("both", steps=["yes", "no"])
"""


def trace_table(folder: Path, role: str, bodies: Iterable[str]) -> dict[str, str]:
    """Each body's program on one line, with `?` for each opaque value and `??` for each opaque statement.

    In a body, `$x` is short for `get(ctx, part.x)`.
    """
    listed = list(bodies)
    functions = "".join(
        f"def f{index}(ctx, part):\n{textwrap.indent(re.sub(SLOT, READ, body), '    ')}\n"
        for index, body in enumerate(listed)
    )
    keyword = "effect" if role == "action" else "predicate"
    declare = f'for index in range({len(listed)}): model.{role}(f"f{{index}}", {keyword}=globals()[f"f{{index}}"])'
    source = HELPERS + functions + part_class("Child", CHILD) + part_class("Root", ROOT + declare)
    entries = by_name(export(folder, source)["types"]["model.Root"][f"{role}s"])

    def summary(index: int) -> str:
        entry = entries[f"f{index}"]
        text = entry.get("do") or entry["holds_when"]
        assert ("code" in entry) == ("opaque(" in text)
        text = re.sub(rf"(?m)^\s*{OPAQUE}$", "??", text) if role == "action" or "unknown_sends" in entry else text
        text = re.sub(OPAQUE, "?", text)
        return re.sub(r"\n\s*", "; ", re.sub(r"(?<=\{)\n\s*|\n\s*(?=\})", " ", text))

    return {body: summary(index) for index, body in enumerate(listed)}


SLOT = r"\$([\w.]*\w)"
READ = r"get(ctx, part.\1)"
# Each cause names its line, and then says what to do.
OPAQUE = r'opaque\("model\.py:\d+: [^"]+\. [A-Z][^"]+"\)'
