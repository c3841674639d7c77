"""The keywords of time and faults."""

from pathlib import Path

from export import by_name, export, line_of, part_class, run_exporter

DOOR = """
hold = model.parameter("hold", unit=ms)
shut, opened = model.state("shut", initial=True), model.state("open")
model.transition(opened, shut, model.event("held", after=hold))
model.transition(opened, shut, model.event("slow", after=(500 * ms, None)))
model.transition(shut, opened, model.event("jam", fault=True))
model.action("beep", effect=lambda ctx, part: put(ctx, part.beeps, peek(ctx, part, "tick") or 1))
model.attribute("beeps", initial=0)
model.transition(shut, shut, model.event("tick", every=datetime.timedelta(minutes=1)), effect="beep")
"""
SETTINGS = """behavior_values = {"hold": 2 * s}
    behavior_rules = {"name": "closes", "whenever": "open", "within": 9 * s, "eventually": "shut", "tolerates": 1}"""


def test_times_are_spelled_as_a_bundle_has_them(tmp_path: Path) -> None:
    bundle = export(tmp_path, "import datetime\n" + part_class("Root", DOOR, SETTINGS))
    door = bundle["types"]["model.Root"]
    assert [each.get("after") for each in door["transitions"]] == ["hold", ["0.5 s", None], None, None]
    assert door["events"] == ["held", "slow", {"name": "jam", "fault": True}, {"name": "tick", "every": "60 s"}]
    assert (by_name(door["variables"])["hold"], bundle["root"]["values"]) == (
        {"name": "hold", "unit": "ms"},
        {"hold": 2000},
    )
    assert by_name(door["actions"])["beep"]["do"] == "beeps := 1"
    assert door["rules"] == [
        {"name": "closes", "whenever": "open", "within": "9 s", "eventually": "shut", "tolerates": 1}
    ]


def test_what_is_no_time_names_its_line(tmp_path: Path) -> None:
    result = run_exporter(tmp_path, part_class("Root", 'model.event("late", after=3 * kg)'))
    message = "after= of Root.late needs a time such as 5 * s, or a parameter of the same part, and 3 kg is neither."
    assert (result.returncode, result.stderr) == (1, f"error: model.py:{line_of(tmp_path, '3 * kg')}: {message}\n")
