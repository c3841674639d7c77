"""A model of 1,000 types, each with a counter, a guard and effects that send. `python many-types.py` prints it."""

HEAD = """from tg_model import Part, System
from tg_model.execution.behavior import dispatch_event, emit_item

cm = None

def get(ctx, slot):
    return ctx.get_value(slot.stable_id)
"""

TYPE = """
class Unit{n}(Part):
    behavior_values = {{"tries": 0, "limit": {n}}}

    @classmethod
    def define(cls, model):
        model.name("Unit {n}")
        model.attribute("tries", unit="1")
        model.parameter("limit", unit="1")
        model.port("out", direction="out")
        idle, busy, failed = model.state("idle", initial=True), model.state("busy"), model.state("failed")

        def retry(ctx, part):
            ctx.bind_input(part.tries.stable_id, get(ctx, part.tries) + 1)
            if get(ctx, part.tries) > {n}:
                dispatch_event(ctx, part, "give_up")

        model.action("retry", effect=retry)
        model.action("report", effect=lambda ctx, part: emit_item(ctx, cm, part.out, "failed_{n}", None))
        left = model.guard("left", predicate=lambda ctx, part: get(ctx, part.tries) < get(ctx, part.limit))
        model.transition(idle, busy, model.event("start"))
        model.transition(busy, busy, model.event("nak"), guard=left, effect="retry")
        model.transition(busy, failed, model.event("give_up"), effect="report")
"""

ROOT = """
class Root(System):
    @classmethod
    def define(cls, model):
        model.name("Root")
        for n in range(1000):
            model.composed_of(f"unit_{n}", globals()[f"Unit{n}"])
"""

print(HEAD, *(TYPE.format(n=n) for n in range(1000)), ROOT, sep="")
