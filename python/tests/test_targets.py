import pytest

from behavior_projector.targets import definitions_in, target_of


def test_a_notebook_gives_what_the_class_needs_as_it_was_last_run() -> None:
    cells = [
        "from tg_model import Part\nimport time\nLIMIT = 3",
        "class Pump(Part):\n    limit = 0",
        "this is no Python",
        "LIMIT = 4\nclass Pump(Part):\n    limit = LIMIT\nresult = check(Pump)\ntime.sleep(9)",
        "Pump.behavior_values = {}",
    ]
    assert definitions_in(cells, "Pump").split("\n") == [
        "from tg_model import Part",
        "LIMIT = 4",
        "class Pump(Part):",
        "    limit = LIMIT",
        "Pump.behavior_values = {}",
        "",
    ]


def test_a_class_inside_a_function_is_refused() -> None:
    class Inner:
        pass

    with pytest.raises(ValueError, match="Define it at the top of its module"), target_of(Inner):
        pass
