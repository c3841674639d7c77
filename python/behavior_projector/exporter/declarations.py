"""A tg-model declaration's details as JSON."""

from __future__ import annotations

import json
from typing import Any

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
