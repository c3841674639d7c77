"""Describes a model's types and parts as a bundle."""

from __future__ import annotations

from typing import Any

from .class_settings import rules_of
from .declarations import Json, details_of, to_json, without_none
from .design import Design
from .errors import warn
from .judge_constraints import judge_constraints
from .program.statements import CAUGHT
from .tracing.trace_model import Tracer
from .write_code import CodeWriter
from .write_forms import describe_forms
from .write_requirements import describe_allocations, describe_requirements
from .write_times import named_as_delays, time_of
from .write_variables import describe_input_data, describe_variables, named_in_rules

# Free keywords that a declaration passes on, by the kinds that can show them.
KEYWORDS = {
    "state": ("doc", "entry_action", "exit_action", "do_action", "parent_state", "is_parallel", "final"),
    "action": ("doc", "parent_action", "input_params", "output_params", "emits"),
    "decision": ("doc", "parent_action"),
    "merge": ("doc", "parent_action"),
    "fork_join": ("doc", "parent_action"),
    "event": ("doc", "external", "fault"),
    "guard": ("doc", "holds_when", "external"),
    "scenario": ("doc", "verifies"),
    **dict.fromkeys(("sequence", "item_kind", "port"), ("doc",)),
}
ALL_KEYWORDS = {key for keys in KEYWORDS.values() for key in keys}


def describe_declaration(declaration: Any, writer: CodeWriter) -> Json | str:
    metadata = declaration.metadata
    entry: Json = {"name": declaration.name}
    if declaration.kind == "state" and metadata["initial"]:
        entry["initial"] = True
    entry |= details_of(declaration)

    for key, value in metadata.items():
        if value is None or key not in ALL_KEYWORDS:
            continue
        try:
            if key not in KEYWORDS[declaration.kind]:
                raise TypeError(f"it means nothing on a {declaration.kind}")
            entry[key] = to_json(value)
        except (TypeError, ValueError) as error:
            warn(f"{writer.cls.__name__}.{declaration.name}: {key}= is left out: {error}.")

    if declaration.kind == "state" and entry.pop("final", False):
        entry["kind"] = "final"
    elif declaration.kind == "event":
        entry |= time_of(writer.design, writer.cls, declaration.name, "every")
        entry |= describe_input_data(writer, declaration.name)
    elif metadata.get("_predicate") is not None:
        entry |= writer.guard(declaration.name, entry, "holds_when")
    elif "_effect" in metadata:
        entry |= writer.effect(declaration.name, entry)
    entry = without_none(entry)
    return entry if len(entry) > 1 else str(declaration.name)


def describe_type(writer: CodeWriter) -> Json:
    context = writer.design.contexts[writer.cls]
    compiled = writer.cls.compile()
    result = without_none({"label": compiled["declared_name"], "anchor": compiled.get("declared_anchor")})
    if any(
        each.kind == "state" or "_effect" in each.metadata or "_predicate" in each.metadata
        for each in context.nodes.values()
    ):
        result["semantics"] = "tg-model"
    if variables := [entry for entry, _ in describe_variables(writer)]:
        result["variables"] = variables
    for declaration in context.nodes.values():
        if declaration.kind in KEYWORDS:
            result.setdefault(f"{declaration.kind}s", []).append(describe_declaration(declaration, writer))
    if writer.needs_caught_flag:
        result.setdefault("variables", []).append({"name": CAUGHT.value[0], "initial": False})
    if rules := rules_of(writer.cls):
        result["rules"] = rules
    for index, transition in enumerate(context.behavior_transitions):
        is_inline = transition["when"] is not None
        ends = {"from": transition["from_state"], "to": transition["to_state"], "event": transition["on"]}
        entry = {**ends, "guard": "<inline>" if is_inline else transition["guard_ref"], "effect": transition["effect"]}
        entry |= time_of(writer.design, writer.cls, transition["on"].path[-1], "after")
        entry |= writer.guard(index, {}, "if") if is_inline else {}
        result.setdefault("transitions", []).append(to_json(without_none(entry)))
    for edge in context.edges:
        if edge["kind"] == "connect":
            ends = {end: {"path": edge[end].path} for end in ("source", "target")}
            entry = without_none({"kind": "connect", **ends, "carrying": edge["carrying"]})
            result.setdefault("edges", []).append(to_json(entry))
    traced = {
        "held_as": list(describe_forms(writer, {each["name"] for each in variables})),
        "requirements": list(describe_requirements(writer.part, writer.design.configured, writer.design.contexts)),
        "allocations": list(describe_allocations(writer.part, context)),
        "runtime_differs": " ".join(writer.contradictions),
    }
    return result | {key: value for key, value in traced.items() if value}


def outline_of(context: Any) -> Any:
    """What a class declares, as far as that can be compared without a trace."""
    nodes = [(name, each.kind, each.target_type, each.metadata.get("initial")) for name, each in context.nodes.items()]
    keys = ("from_state", "to_state", "on", "guard_ref", "effect")
    return nodes, to_json([[each[key] for key in keys] for each in context.behavior_transitions])


def note_compiled_bases(design: Design, types: Json, classes: dict[str, type]) -> None:
    """A subclass that declares just what its base does runs the same either way."""
    first_names = {cls: name for name, cls in reversed(classes.items())}

    def behavior_of(name: str) -> Json:
        return {key: value for key, value in types[name].items() if key not in ("label", "rules", "runtime_differs")}

    for name, cls in classes.items():
        base = design.definitions.compiled_bases.get(cls)
        if base is None:
            continue
        is_alike = outline_of(design.contexts[cls]) == outline_of(design.contexts[base])
        if is_alike and (base not in first_names or behavior_of(name) == behavior_of(first_names[base])):
            continue
        sentence = (
            f"tg-model gives {cls.__name__} the machine of its base {base.__name__}, which is compiled first. "
            f"Write `_compiled_definition = None` in the body of {cls.__name__}."
        )
        types[name]["runtime_differs"] = " ".join(filter(None, [types[name].get("runtime_differs"), sentence]))


def describe_model(design: Design) -> tuple[Json, dict[str, type]]:
    """The bundle, and the class of each of its types."""
    tracer = Tracer(design)
    tracer.trace_all([*named_in_rules(design), *named_as_delays(design)])
    with_own_traces = {part for part, _ in tracer.jobs}
    types: Json = {}
    classes: dict[str, type] = {}
    names: dict[type, list[str]] = {}
    clashes: dict[str, int] = {}

    def type_name(writer: CodeWriter, variables: list[Json]) -> str:
        """Classes made by a factory share a qualified name, and the parts of one class may differ in their code or in
        what is external. The second and later ones are numbered."""
        cls = writer.cls
        known = names.setdefault(cls, [])
        if writer.part not in with_own_traces:
            for name in known:
                if [each for each in types[name].get("variables", []) if each["name"] != CAUGHT.value[0]] == variables:
                    return name
        described = describe_type(writer)
        for name in known:
            if {**types[name], "requirements": None} == {**described, "requirements": None}:
                return name
        name = f"{cls.__module__}.{cls.__qualname__}"
        clashes[name] = clashes.get(name, 0) + 1
        name = name if clashes[name] == 1 else f"{name}#{clashes[name]}"
        known.append(name)
        types[name] = described
        classes[name] = cls
        return name

    def describe_part(part: Any) -> Json:
        writer = CodeWriter(tracer, part)
        variables = list(describe_variables(writer))
        return without_none(
            {
                "name": part.instance_path[-1],
                "type": type_name(writer, [entry for entry, _ in variables]),
                "stable_id": part.stable_id,
                "ports": {port.instance_path[-1]: port.stable_id for port in part.ports} or None,
                "values": {entry["name"]: value for entry, value in variables if value is not None} or None,
                "parts": [describe_part(child) for child in part.children] or None,
            }
        )

    tree = describe_part(design.configured.root)
    note_compiled_bases(design, types, classes)
    written = {slot for slot, (_, variable) in design.slots.items() if slot in tracer.facts.get(("written", variable))}
    if constraints := judge_constraints(design, written):
        types[tree["type"]]["constraints"] = constraints
    return {"format": "behavior-bundle/1", "types": types, "root": tree}, classes
