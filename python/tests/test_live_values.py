import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from behavior_projector.exporter.errors import ExportError
from behavior_projector.exporter.live_values import LIVE_VALUES, restore_live_values, save_live_values

MODEL = """
import dataclasses, sys
import live_limits

@dataclasses.dataclass
class Tuning:
    gain: int = 1

TUNING = Tuning()
LIMIT = 3
LOG = sys.stderr

def is_low():
    return LIMIT * TUNING.gain < live_limits.MOST and LOG

def is_high():
    return False

class Child:
    behavior_rules = []
    def define(self):
        return is_low

class Root:
    def define(self):
        return Child
"""

Import = Callable[[], Any]


@pytest.fixture
def import_anew(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Import:
    (tmp_path / "live_model.py").write_text(MODEL)
    (tmp_path / "live_limits.py").write_text("MOST = 5")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv(LIVE_VALUES, str(tmp_path / "values"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run() -> Any:
        for name in ("live_model", "live_limits"):
            sys.modules.pop(name, None)
        return importlib.import_module("live_model")

    return run


def carried(model: Any, import_anew: Import) -> Any:
    Path(model.__file__).with_name("values").write_bytes(save_live_values(model.Root))
    fresh = import_anew()
    restore_live_values(fresh.Root)
    return fresh


def test_values_that_were_set_after_the_import_are_carried_over(import_anew: Import) -> None:
    model = import_anew()
    model.LIMIT = 4
    model.TUNING.gain = 2
    model.live_limits.MOST = 6
    model.Child.behavior_rules.append({"name": "late"})
    fresh = carried(model, import_anew)
    assert (fresh.LIMIT, fresh.TUNING.gain, fresh.live_limits.MOST) == (4, 2, 6)
    assert type(fresh.TUNING) is fresh.Tuning
    assert fresh.Child.behavior_rules == [{"name": "late"}]


def test_a_function_that_stands_in_for_another_is_carried_over(import_anew: Import) -> None:
    model = import_anew()
    model.is_low = model.is_high
    fresh = carried(model, import_anew)
    assert fresh.is_low is fresh.is_high


def test_code_that_its_source_does_not_give_is_refused(import_anew: Import) -> None:
    model = import_anew()
    Path(model.__file__).write_text(MODEL.replace(" < ", " <= "))
    with pytest.raises(ExportError, match=r"live_model\.is_low is not what its source gives"):
        carried(model, import_anew)
