"""Searches every run of a model under tg-model's own runtime. It shares nothing with the product.

It reads a JSON list of questions from standard input, and prints an answer for each:

- `target` is `file.py:Root`, and `top` the path of the part that is searched, if that is not the root.
- `inputs` are steps of the form `{part, event, data?}`, or `{part, decision}` for a decision that is run.
- `external` has the values that the world can give a slot, by its path.
- `siblings` lets an effect send to any part, which tg-model forbids.
- Past `most` configurations the answer is null.
"""

import enum
import importlib.util
import itertools
import json
import logging
import sys
from functools import cache, reduce
from pathlib import Path

from tg_model.execution.behavior import dispatch_decision, dispatch_event
from tg_model.execution.run_context import RunContext, SlotState
from tg_model.execution.value_slots import ValueSlot
from unitflow import Quantity


class SiblingsAllowed(RunContext):
    def _enforce_behavior_part_path(self, part_path):
        pass


@cache
def load(target):
    file, root = target.rsplit(":", 1)
    spec = importlib.util.spec_from_file_location(Path(file).stem, file)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    if not hasattr(module, "MODEL"):
        module.cm = getattr(module, root).instantiate()
    return getattr(module, "MODEL", None) or module.cm


def below(element, path):
    return reduce(getattr, filter(None, path.split(".")), element)


def parts_of(part):
    return [part, *(each for child in part.children for each in parts_of(child))]


def plain(slot, value):
    if isinstance(value, Quantity):
        return float(value.to(slot.metadata["unit"]).magnitude)
    return value.name or "0" if isinstance(value, enum.Enum) else value


class Runtime:
    """A configuration is the pair of the parts' states and the slots' values, with None for what is not set."""

    def __init__(self, question):
        model = load(question["target"])
        self.question = question
        self.top = below(model.root, question.get("top", ""))
        self.parts = [each for each in parts_of(self.top) if getattr(each.definition_type, "_tg_behavior_spec", None)]
        inside = (each for path, each in model.path_registry.items() if path.startswith(f"{self.top.path_string}."))
        slots = [each for each in inside if isinstance(each, ValueSlot) and not each.has_expr]
        self.slots = [each for each in slots if self.path_of(each) not in question.get("external", {})]
        given = getattr(self.top.definition_type, "behavior_values", {})
        values = tuple(given.get(self.path_of(each), each.metadata.get("initial")) for each in self.slots)
        self.start = ((None,) * len(self.parts), values)

    def path_of(self, element):
        return ".".join(element.instance_path[len(self.top.instance_path) :])

    def step(self, configuration, step):
        """The configuration after the step, and what it has raised."""
        ctx = SiblingsAllowed() if self.question.get("siblings") else RunContext()
        for part, state in zip(self.parts, configuration[0], strict=True):
            if state is not None:
                ctx.set_active_behavior_state(part.path_string, state)
        for slot, value in zip(self.slots, configuration[1], strict=True):
            if value is not None:
                ctx.bind_input(slot.stable_id, value)
        for path, value in step["set"].items():
            ctx.bind_input(below(self.top, path).stable_id, value)
        part = below(self.top, step["part"])
        raised = None
        try:
            if "decision" in step:
                dispatch_decision(ctx, part, step["decision"])
            else:
                ctx.prime_item_payload(part.path_string, step["event"], step.get("data"))
                dispatch_event(ctx, part, step["event"])
        except Exception as error:
            raised = type(error).__name__
        states = tuple(ctx.get_active_behavior_state(each.path_string) for each in self.parts)
        ids = (each.stable_id for each in self.slots)
        values = tuple(None if ctx.get_state(each) is SlotState.UNBOUND else ctx.get_value(each) for each in ids)
        return (states, values), raised

    def describe(self, configuration):
        states = zip(self.parts, configuration[0], strict=True)
        values = zip(self.slots, configuration[1], strict=True)
        return {
            "states": {
                self.path_of(part): state or part.definition_type._tg_initial_state_name for part, state in states
            },
            "values": {self.path_of(slot): plain(slot, value) for slot, value in values},
        }

    def search(self):
        external = self.question.get("external", {})
        settings = [dict(zip(external, values, strict=True)) for values in itertools.product(*external.values())]
        steps = [{**each, "set": setting} for each in self.question["inputs"] for setting in settings]
        seen = {self.start}
        queue = [(self.start, 0)]
        # A part that has had no event has no state yet, and is shown in its first.
        shown = {}
        raised = set()
        for here, depth in queue:
            described = self.describe(here)
            shown.setdefault(json.dumps(described), {**described, "depth": depth})
            if len(shown) > self.question.get("most", 10_000):
                return None
            for step in steps:
                there, error = self.step(here, step)
                raised.add(error)
                if there not in seen:
                    seen.add(there)
                    queue.append((there, depth + 1))
        return {"configurations": list(shown.values()), "raised": sorted(raised - {None})}


if __name__ == "__main__":
    logging.disable()
    print(json.dumps([Runtime(question).search() for question in json.load(sys.stdin)]))
