"""What each action sends, read from its effect, which is never run."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any

from .declarations import Json, details_of, to_json, without_none
from .follow_calls import CallFollower
from .values import RUN_CONTEXT, Flag, Member, Names, Sends, choices_of


class EffectReader(CallFollower):
    """Notes what one effect's calls of tg-model's runtime send."""

    def __init__(self, owner: type, model: ModelReader) -> None:
        super().__init__(owner)
        self.model = model

    def read(self, effect: Any) -> Sends:
        self.call(effect, [RUN_CONTEXT, Member(())], {}, "its effect")
        if self.is_recursive and self.sends.emits:
            self.give_up("calls a function that calls itself")
        return self.sends

    def call_runtime(self, callee: Any, positional: list[Any], keywords: Names) -> None:
        name = callee.__name__
        parameters = list(inspect.signature(callee).parameters)
        given = dict(zip(parameters, positional, strict=False)) | keywords
        if name == "emit_item":
            self.emit(given.get("source_port"), given.get("item_kind"))
        elif name.startswith("dispatch_"):
            part = given.get("part")
            context = self.model.context_at(self.owner, part.path) if isinstance(part, Member) else None
            node_name = given.get(parameters[2])
            node = context.nodes.get(node_name) if context and isinstance(node_name, str) else None
            if not isinstance(part, Member) or not node or f"dispatch_{node.kind}" != name:
                self.give_up(f"calls {name} in a way that cannot be followed")
            elif node.kind == "event":
                self.add(without_none({"part": list(part.path) or None, "item_kind": node_name, "direct": True}))
            else:
                for action, guards in actions_run_by(node, context, given.get("run_merge", Flag(True))):
                    self.run_action(part.path, context, action, guards)

    def add(self, entry: Json, *, is_one_of_several: bool = False) -> None:
        self.sends.emits.append(entry | ({"maybe": True} if self.is_maybe or is_one_of_several else {}))
        self.sends.repeats |= self.is_looping

    def emit(self, ports: Any, kinds: Any) -> None:
        pairs = [(port, kind) for port in choices_of(ports) for kind in choices_of(kinds)]
        for port, kind in pairs:
            if not isinstance(kind, str):
                self.give_up("emits an item whose kind is not a literal")
                continue
            entry: Json = {"item_kind": kind}
            path = port.path if isinstance(port, Member) else ()
            context = self.model.context_at(self.owner, path[:-1]) if path else None
            if context and getattr(context.nodes.get(path[-1]), "kind", "") == "port":
                entry = without_none({"part": list(path[:-1]) or None, "port": path[-1], **entry})
            else:
                self.give_up(f"emits {kind!r} on a port that cannot be told, so all count")
            self.add(entry, is_one_of_several=len(pairs) > 1)

    def run_action(self, path: tuple[str, ...], context: Any, action: str, guards: Json | None) -> None:
        """Adds what another action sends. `guards` say when it runs, and are None where none can say."""
        inner = self.model.sends_of(context, action)
        for why in inner.unknown:
            self.give_up(f"runs {action}, which {why}")
        for entry in inner.emits:
            own = {key: entry.get(key, []) for key in ("if", "unless")}
            has_guards = any(own.values())
            is_free = self.is_maybe or guards is None or (entry.get("maybe", False) and not has_guards)
            conditions = {key: [*(guards or {}).get(key, []), *names] for key, names in own.items()}
            if path:
                # Another part's guards cannot be named here.
                is_free |= any(conditions.values())
                conditions = {}
            elif is_free and any(conditions.values()):
                conditions["if"].append(f"{action} sends {entry['item_kind']} ({len(self.sends.emits) + 1})")
            added = {key: value for key, value in entry.items() if key not in own}
            added |= {"via": entry.get("via", action), "part": [*path, *entry.get("part", [])], **conditions}
            added["maybe"] = is_free or any(conditions.values())
            self.sends.emits.append({key: value for key, value in added.items() if value})
            self.sends.repeats |= inner.repeats or self.is_looping


def actions_run_by(node: Any, context: Any, runs_merge: Any) -> Iterator[tuple[str, Json | None]]:
    """The actions that dispatching a node runs, in order, each with the guards that must hold and must not."""
    details = details_of(node)
    if node.kind != "decision":
        steps = [*details.get("steps", []), *(step for branch in details.get("branches", []) for step in branch)]
        yield from ((step, {}) for step in [*steps, details.get("then")] if step)
        return
    chosen: list[Json] = []
    refused: list[str] = []
    for branch in [*details["branches"], *([{"to": details["default"]}] if "default" in details else [])]:
        guard = branch.get("guard")
        chosen.append({"if": [guard] if guard else [], "unless": refused.copy()})
        yield branch["to"], chosen[-1]
        if not guard:
            chosen = [{}]
            break
        refused.append(guard)
    after = details_of(context.nodes[details["merge"]]).get("then") if "merge" in details else None
    for guards in chosen if after and runs_merge != Flag(False) else []:
        yield str(after), guards if runs_merge == Flag(True) else None


class ModelReader:
    """Knows each class's declarations, and what its actions send."""

    def __init__(self, contexts: dict[type, Any]) -> None:
        self.contexts = contexts
        self.known: dict[tuple[type, str], Sends] = {}

    def context_at(self, owner: type, path: tuple[str, ...]) -> Any:
        """The declarations of the part at this path below one of the class, or None."""
        context = self.contexts.get(owner)
        for name in path:
            node = context.nodes.get(name) if context else None
            context = self.contexts.get(node.target_type) if node and node.kind == "part" else None
        return context

    def sends_of(self, context: Any, action: str) -> Sends:
        key = (context.owner_type, action)
        node = context.nodes.get(action)
        if key not in self.known:
            self.known[key] = Sends(unknown={"runs itself": True})
            metadata = node.metadata if node else {}
            effect = metadata.get("_effect")
            found = EffectReader(context.owner_type, self).read(effect) if effect else Sends()
            declared = metadata.get("emits")
            self.known[key] = found if declared is None else with_declared(found, to_json(declared))
        return self.known[key]


def with_declared(found: Sends, declared: Any) -> Sends:
    """The author's `emits` says what the code does not show. Where both name an item, the code gives its order."""
    emits = [dict(entry) for entry in found.emits]
    unmatched = list(emits)
    added = []
    for each in declared if isinstance(declared, list) else [declared]:
        entry = each if isinstance(each, dict) else {"item_kind": each}
        port = entry.get("port")
        fitting = [
            e
            for e in unmatched
            if e["item_kind"] == entry.get("item_kind") and (not port or e.get("port", port) == port)
        ]
        if fitting:
            unmatched = [each for each in unmatched if each is not fitting[0]]
            fitting[0].update(entry)
        else:
            added.append(({"maybe": True} if any(found.unknown.values()) else {}) | entry)
    return Sends(emits=[*added, *emits])
