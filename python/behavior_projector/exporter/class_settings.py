"""Reads the class attributes `behavior_rules` and `behavior_values`, with those of the class's bases."""

from __future__ import annotations

import difflib
import functools
from collections.abc import Iterator
from typing import Any

from .declarations import spell_time, to_json
from .errors import ExportError, shown_place
from .find_places import place_of_class

SPELLINGS = {kind: (f"behavior_{kind}", f"behaviour_{kind}") for kind in ("rules", "values")}
NAMES = [name for names in SPELLINGS.values() for name in names]


def class_place(cls: type) -> str:
    place = place_of_class(cls)
    return shown_place(*place) if place else cls.__name__


@functools.cache
def refuse_misspelling(cls: type) -> None:
    """A model whose rules are not found would pass every check."""
    for name in vars(cls):
        if name not in NAMES and "beh" in name.lower() and not name.startswith("_"):
            for near in difflib.get_close_matches(name.lower(), NAMES, n=1, cutoff=0.88):
                raise ExportError(f"{class_place(cls)}: {cls.__name__}.{name} is not read. Did you mean {near}?")


def settings_of(cls: type, kind: str) -> Iterator[tuple[type, Any]]:
    """From the furthest base to the class itself."""
    for owner in reversed(cls.__mro__):
        refuse_misspelling(owner)
        yield from ((owner, vars(owner)[name]) for name in SPELLINGS[kind] if vars(owner).get(name))


def rules_of(cls: type) -> Any:
    """A rule takes the place of a base's rule with the same name."""
    rules: list[Any] = []
    for owner, setting in settings_of(cls, "rules"):
        try:
            own = to_json(
                [with_time_spelled(rule) for rule in (setting if isinstance(setting, (list, tuple)) else [setting])]
            )
        except (TypeError, ValueError) as error:
            raise ExportError(f"{owner.__name__}.behavior_rules must be plain data, but {error}.") from error
        names = [name_of(rule) for rule in own]
        rules = [rule for rule in rules if name_of(rule) not in names] + own
    return rules


def with_time_spelled(rule: Any) -> Any:
    if not isinstance(rule, dict) or rule.get("within") is None:
        return rule
    try:
        return rule | {"within": spell_time(rule["within"])}
    except ValueError as error:
        raise ValueError(f"its within {error}") from error


def name_of(rule: Any) -> Any:
    return rule.get("name", rule) if isinstance(rule, dict) else rule
