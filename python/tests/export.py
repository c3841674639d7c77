"""Exports small models in a process of their own, as a user does."""

from __future__ import annotations

import json
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

EXPORTER = Path(__file__).parent.parent / "export_bundle.py"

PRELUDE = """\
import bisect, contextlib, copy, dataclasses, enum, functools, logging, math, operator, threading, time
from typing import Final, NamedTuple
from tg_model import Part
from tg_model.execution.behavior import *
from tg_model.execution.run_context import SlotState
from unitflow import Quantity
from unitflow.catalogs.si import kg, km, m, ms, s

cm = None

def get(ctx, slot): return ctx.get_value(slot.stable_id)
def put(ctx, slot, value): ctx.bind_input(slot.stable_id, value)
def send(ctx, port, kind="plain", data=None): return emit_item(ctx, cm, port, kind, data)
def state(ctx, part): return ctx.get_active_behavior_state(part.path_string)
def peek(ctx, part, kind): return ctx.peek_item_payload(part.path_string, kind)
"""


def part_class(name: str, define: str, body: str = "") -> str:
    lines = textwrap.indent(f"model.name({name!r})\n{textwrap.dedent(define).strip()}", " " * 8)
    return f"class {name}(Part):\n    {body or 'pass'}\n    @classmethod\n    def define(cls, model):\n{lines}\n"


def run_exporter(folder: Path, source: str, *flags: str) -> subprocess.CompletedProcess[str]:
    (folder / "model.py").write_text(PRELUDE + source, encoding="utf-8")
    command = [sys.executable, "-B", str(EXPORTER), "model.py:Root", *flags]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=300, check=False)


def export(folder: Path, source: str, *flags: str) -> Any:
    result = run_exporter(folder, source, *flags)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)


def line_of(folder: Path, text: str) -> int:
    lines = (folder / "model.py").read_text(encoding="utf-8").splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def by_name(entries: list[Any]) -> dict[str, Any]:
    return {entry["name"]: entry for entry in entries if isinstance(entry, dict)}
