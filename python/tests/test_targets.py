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


def test_a_name_that_is_set_again_is_there_for_both_its_readers() -> None:
    cells = ["N = 1", "N = 2", "class Pump:\n    first = N\n\n    def last(self):\n        return N", "N = 3"]
    assert definitions_in(cells, "Pump") == "\n".join(cells[1:]) + "\n"


def test_a_class_inside_a_function_is_refused() -> None:
    class Inner:
        pass

    with pytest.raises(ValueError, match="Define it at the top of its module"), target_of(Inner):
        pass
