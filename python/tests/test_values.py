"""Where a slot gets its value, and what the bundle says of it."""

import json
from pathlib import Path
from typing import Any

import pytest
from export import by_name, export, line_of, part_class, run_exporter

PUMP = """
limit = model.parameter("limit", unit=m, initial=1 * m)
for name in ("inner", "outer", "filed"):
    model.parameter(name, unit=m, initial=1 * m)
model.attribute("twice", unit=km, expr=limit * 2)
model.parameter("sensed", unit=s)
model.parameter("level", unit=m, range=(0, 2 * km))
model.parameter("gear", unit="1", values=[1, 2], initial=1, external=True)
model.attribute("count", initial=0, range=[0, 3])
model.attribute("late")
model.state("idle", initial=True), model.state("done", final=True)
names = ("twice", "sensed", "level", "gear", "count", "late")
model.guard("reads", predicate=lambda ctx, part: [get(ctx, getattr(part, name)) for name in names])
model.guard("asked", predicate=lambda ctx, part: True, external=True)
model.action("writes", effect=lambda ctx, part: put(ctx, part.late, 1))
"""


def model(root_values: str = "{'pump.outer': 3 * m, 'pump.filed': 3 * m}", pump: str = PUMP) -> str:
    own = "behavior_values = {'inner': 2, 'outer': 2 * m, 'filed': 2 * m}"
    return part_class("Pump", pump, own) + part_class(
        "Root", "model.composed_of('pump', Pump)", f"behavior_values = {root_values}"
    )


@pytest.fixture(scope="module")
def bundle(tmp_path_factory: pytest.TempPathFactory) -> Any:
    folder = tmp_path_factory.mktemp("values")
    (folder / "values.json").write_text(json.dumps({"pump": {"filed": "4 km"}}))
    return export(folder, model(), "--values", "values.json")


def test_the_outermost_value_wins_and_the_file_over_all(bundle: Any) -> None:
    assert bundle["root"]["parts"][0]["values"] == {"inner": 2, "outer": 3, "filed": 4000}


def test_keywords_reach_the_bundle_in_the_declared_unit(bundle: Any) -> None:
    pump = bundle["types"]["model.Pump"]
    variables = by_name(pump["variables"])
    assert [variables[name] for name in ("limit", "twice", "sensed", "level", "gear", "count", "late")] == [
        {"name": "limit", "initial": 1, "unit": "m"},
        {"name": "twice", "computed": "limit * 2 / 1000", "unit": "km"},
        {"name": "sensed", "external": True, "type": "number", "unit": "s"},
        {"name": "level", "external": True, "range": [0, 2000], "unit": "m"},
        {"name": "gear", "external": True, "initial": 1, "values": [1, 2]},
        {"name": "count", "initial": 0, "range": [0, 3]},
        {"name": "late"},
    ]
    assert by_name(pump["states"])["done"] == {"name": "done", "kind": "final"}
    assert by_name(pump["guards"])["asked"] == {"name": "asked", "external": True}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("'pump.limt': 3", "Root has no parameter or attribute 'pump.limt'. Did you mean 'pump.limit'?"),
        ("'pump.limit': 3 * s", "pump.limit is in m, and 3 s cannot be converted to that."),
        ("'pump.limit': True", "pump.limit is in m, and True is no number."),
        ("'pump.limit': math.inf", "pump.limit needs a finite number, and inf is none."),
        ("'pump.twice': 3", "pump.twice is computed by its expr=. Give values to what that reads."),
    ],
)
def test_a_wrong_value_names_its_line(tmp_path: Path, entry: str, message: str) -> None:
    result = run_exporter(tmp_path, model(f"{{\n'pump.inner': 1,\n{entry},\n}}"))
    assert (result.returncode, result.stderr) == (1, f"error: model.py:{line_of(tmp_path, entry)}: {message}\n")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('"pump.limt": 3', "Root has no parameter or attribute 'pump.limt'."),
        ('"pump.limit": "3 s"', "pump.limit is in m, and 3 s cannot be converted to that."),
        ('"pump.limit": "3 ell"', "pump.limit is in m, and 'ell' is no unit that unitflow knows."),
        ('"pump.limit" 3', "it is not JSON"),
    ],
)
def test_a_wrong_file_names_its_line(tmp_path: Path, entry: str, message: str) -> None:
    (tmp_path / "values.json").write_text(f'{{\n"pump.inner": 1,\n{entry}\n}}')
    result = run_exporter(tmp_path, model(), "--values", "values.json")
    assert result.returncode == 1
    assert result.stderr.startswith(f"error: values.json:3: {message}")


def test_a_wrong_keyword_names_its_line(tmp_path: Path) -> None:
    result = run_exporter(tmp_path, model(pump=PUMP.replace("2 * km", "2 * kg")))
    message = "range= of Pump.level is in m, and 2 kg cannot be converted to that."
    assert (result.returncode, result.stderr) == (1, f"error: model.py:{line_of(tmp_path, '2 * kg')}: {message}\n")
