"""Describes a class's requirements, and the parts to which it allocates them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .declarations import Json, without_none


def describe_requirements(part: Any, configured: Any, contexts: dict[type, Any]) -> Iterator[Json]:
    """One that stands inside another has a dotted name."""

    def inside(owner: type, above: tuple[str, ...]) -> Iterator[Json]:
        for declaration in contexts[owner].nodes.values():
            if declaration.kind != "requirement_block":
                continue
            path = (*above, declaration.name)
            compiled = declaration.target_type.compile()
            # Where two classes compose the same Requirement class, tg-model has one requirement with two paths.
            first_path = configured.handle(".".join(part.instance_path + path)).instance_path
            same_as = None if first_path == part.instance_path + path else ".".join(first_path[1:])
            words = {"label": compiled["declared_name"], "doc": compiled["declared_doc"], "same_as": same_as}
            yield {"name": ".".join(path), **without_none(words)}
            yield from inside(declaration.target_type, path)

    return inside(part.definition_type, ())


def describe_allocations(part: Any, context: Any) -> Iterator[Json]:
    """An allocation to a port, or to anything else that is no part, goes to the part that has it."""
    for edge in context.edges:
        if edge["kind"] != "allocate" or edge["source"].kind != "requirement_block":
            continue
        path: list[str] = []
        target = part
        for name in edge["target"].path:
            target = next((child for child in target.children if child.instance_path[-1] == name), None)
            if target is None:
                break
            path.append(name)
        yield without_none({"requirement": ".".join(edge["source"].path), "to": ".".join(path) or None})
