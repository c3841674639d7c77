"""Describes a model's types and parts as a bundle."""

from __future__ import annotations

import dis
from types import FunctionType
from typing import Any

from .declarations import Json, details_of, to_json, without_none
from .digest_code import digest_of
from .errors import ExportError, warn
from .read_sends import ModelReader
from .write_requirements import describe_allocations, describe_requirements

# Free keywords that a declaration passes on, by the kinds that can show them.
KEYWORDS = {
    "state": ("doc", "entry_action", "exit_action", "do_action", "parent_state", "is_parallel"),
    "action": ("doc", "parent_action", "input_params", "output_params", "emits"),
    "decision": ("doc", "parent_action"),
    "merge": ("doc", "parent_action"),
    "fork_join": ("doc", "parent_action"),
    "event": ("doc", "external"),
    "guard": ("doc", "holds_when", "external"),
    "scenario": ("doc", "verifies"),
    **dict.fromkeys(("sequence", "item_kind", "port"), ("doc",)),
}


def condition_of(predicate: Any, advice: str) -> str:
    """A guard that only returns a constant is that constant. Any other is opaque."""
    if isinstance(predicate, FunctionType):
        steps = [step for step in dis.get_instructions(predicate) if step.opname not in ("RESUME", "NOP")]
        if [step.opname for step in steps] in (["LOAD_CONST", "RETURN_VALUE"], ["RETURN_CONST"]):
            return "true" if steps[0].argval else "false"
    return f'opaque("its Python is not run. {advice}")'


def describe_declaration(declaration: Any, context: Any, model: ModelReader) -> Json | str:
    metadata = declaration.metadata
    where = f"{context.owner_type.__name__}.{declaration.name}"
    entry: Json = {"name": declaration.name}
    if declaration.kind == "state" and metadata["initial"]:
        entry["initial"] = True
    entry |= details_of(declaration)

    for key, value in metadata.items():
        if value is None or not any(key in keys for keys in KEYWORDS.values()):
            continue
        try:
            if key not in KEYWORDS[declaration.kind]:
                raise TypeError(f"it means nothing on a {declaration.kind}")
            entry[key] = to_json(value)
        except (TypeError, ValueError) as error:
            warn(f"{where}: {key}= is left out: {error}.")

    if function := metadata.get("_effect") or metadata.get("_predicate"):
        entry["code"] = digest_of(function)
    if declaration.kind == "guard" and "code" in entry and not entry.get("external"):
        advice = "Say when it holds with holds_when=, or with external=True that it can always go either way"
        entry.setdefault("holds_when", condition_of(metadata["_predicate"], advice))
    if "_effect" in metadata:
        # With a digest and no statements, an action would be opaque. What it sends is in `emits`.
        entry["do"] = ""
        sends = model.sends_of(context, declaration.name)
        for why in sends.unknown:
            warn(f"{where} {why}. Say what it sends with emits=, or with emits=[] that it sends nothing.")
        unknown = "; ".join(f"it {why}" for why in sends.unknown)
        found = {"emits": sends.emits, "repeats": sends.repeats, "unknown_sends": unknown}
        entry |= {key: value for key, value in found.items() if value}
    return entry if len(entry) > 1 else str(declaration.name)


def describe_type(context: Any, model: ModelReader) -> Json:
    compiled = context.owner_type.compile()
    result = without_none({"label": compiled["declared_name"], "anchor": compiled.get("declared_anchor")})
    if any(declaration.kind == "state" for declaration in context.nodes.values()):
        result["semantics"] = "tg-model"
    for declaration in context.nodes.values():
        if declaration.kind in KEYWORDS:
            result.setdefault(f"{declaration.kind}s", []).append(describe_declaration(declaration, context, model))
    if rules := getattr(context.owner_type, "behavior_rules", None):
        try:
            result["rules"] = to_json(rules)
        except (TypeError, ValueError) as error:
            raise ExportError(
                f"{context.owner_type.__name__}.behavior_rules must be plain data, but {error}."
            ) from error
    for transition in context.behavior_transitions:
        guard = "<inline>" if transition["when"] is not None else transition["guard_ref"]
        ends = {"from": transition["from_state"], "to": transition["to_state"], "event": transition["on"]}
        entry = without_none({**ends, "guard": guard, "effect": transition["effect"]})
        if transition["when"] is not None:
            advice = "Make it a named guard, which can have holds_when= or external=True"
            entry |= {"code": digest_of(transition["when"]), "if": condition_of(transition["when"], advice)}
        result.setdefault("transitions", []).append(to_json(entry))
    for edge in context.edges:
        if edge["kind"] == "connect":
            ends = {end: {"path": edge[end].path} for end in ("source", "target")}
            entry = without_none({"kind": "connect", **ends, "carrying": edge["carrying"]})
            result.setdefault("edges", []).append(to_json(entry))
    return result


def describe_model(configured: Any, contexts: dict[type, Any]) -> tuple[Json, dict[str, type]]:
    """The bundle, and the class of each of its types."""
    model = ModelReader(contexts)
    types: Json = {}
    names: dict[type, str] = {}
    clashes: dict[str, int] = {}

    def type_name(part: Any) -> str:
        """Classes made by a factory share a qualified name, so the second and later ones are numbered."""
        cls = part.definition_type
        if cls not in names:
            name = f"{cls.__module__}.{cls.__qualname__}"
            clashes[name] = clashes.get(name, 0) + 1
            names[cls] = name if clashes[name] == 1 else f"{name}#{clashes[name]}"
            traced = {
                "requirements": list(describe_requirements(part, configured, contexts)) or None,
                "allocations": list(describe_allocations(contexts[cls], model)) or None,
            }
            types[names[cls]] = describe_type(contexts[cls], model) | without_none(traced)
        return names[cls]

    def describe_part(part: Any) -> Json:
        return without_none(
            {
                "name": part.instance_path[-1],
                "type": type_name(part),
                "stable_id": part.stable_id,
                "ports": {port.instance_path[-1]: port.stable_id for port in part.ports} or None,
                "parts": [describe_part(child) for child in part.children] or None,
            }
        )

    tree = describe_part(configured.root)
    return {"format": "behavior-bundle/1", "types": types, "root": tree}, {name: cls for cls, name in names.items()}
