"""Reads the keywords `after` and `every` of an event."""

from __future__ import annotations

from collections.abc import Iterator

from .declarations import Json, spell_time
from .design import TIME_KEYWORDS, Design, Variable
from .errors import ExportError


def time_of(design: Design, cls: type, event: str, keyword: str) -> Json:
    """The event's keyword as a key of the bundle, if it has it."""
    given = design.contexts[cls].nodes[event].metadata.get(keyword)
    try:
        if keyword == "after" and isinstance(given, (tuple, list)):
            return {keyword: [None if each is None else spell_time(each) for each in given]}
        return {} if given is None else {keyword: spell_time(given)}
    except ValueError as error:
        raise ExportError(f"{design.place_of(cls, event)}: {keyword}= of {cls.__name__}.{event} {error}.") from error


def named_as_delays(design: Design) -> Iterator[Variable]:
    """No code need read such a parameter."""
    for cls in design.parts:
        variables = design.variables.get(cls, {})
        for event in design.names_of(cls, "event"):
            for given in (each for keyword in TIME_KEYWORDS for each in time_of(design, cls, event, keyword).values()):
                for time in given if isinstance(given, list) else [given]:
                    if variable := variables.get(tuple(str(time).split()[:1])):
                        yield variable
