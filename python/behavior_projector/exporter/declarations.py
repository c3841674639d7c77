"""A tg-model declaration's details as JSON."""

from __future__ import annotations

import datetime
import json
from typing import Any

from .program.print_program import spell_number

Json = dict[str, Any]


# tg-model's private metadata, by the bundle's key for it.
DETAILS = {
    "then": ("_then", "_merge_then", "_fj_then"),
    "default": ("_default_action",),
    "merge": ("_decision_merge",),
    "branches": ("_fj_branches",),
    "steps": ("_sequence_steps",),
    "events": ("_expected_event_order",),
    "initial": ("_initial_behavior_state",),
    "final": ("_expected_final_behavior_state",),
    "interactions": ("_expected_interaction_order",),
    "item_kinds": ("_expected_item_kind_order",),
}


def to_json(value: Any) -> Any:
    """A Ref becomes its name. Raises TypeError or ValueError for what JSON cannot hold."""
    from tg_model.model.refs import Ref

    def name_of(other: object) -> str:
        if isinstance(other, Ref):
            return str(other.local_name)
        raise TypeError(f"it holds a {type(other).__name__}")

    return json.loads(json.dumps(value, default=name_of, allow_nan=False))


def spell_time(time: Any) -> Any:
    """A text or a plain number is left for the bundle's reader to judge. Raises ValueError for what is no time."""
    from tg_model.model.refs import Ref
    from unitflow import Quantity
    from unitflow.catalogs.si import s

    if isinstance(time, datetime.timedelta):
        return f"{spell_number(time.total_seconds())} s"
    if isinstance(time, Quantity) and time.unit.is_compatible_with(s):
        return f"{spell_number(float(time.to(s).magnitude))} s"
    if isinstance(time, Ref) and len(time.path) == 1:
        return time.local_name
    if type(time) in (str, int, float):
        return time
    shown = time if isinstance(time, Quantity) else f"a {type(time).__name__}"
    raise ValueError(f"needs a time such as 5 * s, or a parameter of the same part, and {shown} is neither")


def details_of(declaration: Any) -> Json:
    metadata = declaration.metadata
    details: Json = {}
    for key, sources in DETAILS.items():
        for source in sources:
            # An empty list says something: a scenario with no item kinds expects that no item is sent.
            if metadata.get(source) is not None:
                details[key] = to_json(metadata[source])
    if declaration.kind == "decision":
        branches = to_json(metadata["_decision_branches"])
        details["branches"] = [{"guard": guard, "to": to} if guard else {"to": to} for guard, to in branches]
    return details


def without_none(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if value is not None}
