"""A feeder that keeps a hopper filled. Its machines are sound, and one of its numbers is not."""

from tg_model import Part, System
from tg_model.execution.behavior import emit_item
from unitflow.catalogs.si import kg


def get(ctx, slot):
    return ctx.get_value(slot.stable_id)


def add_to_load(ctx, hopper, amount):
    ctx.bind_input(hopper.load.stable_id, get(ctx, hopper.load) + amount)


class Hopper(Part):
    @classmethod
    def define(cls, model):
        model.name("Hopper")
        model.parameter("capacity", unit=kg, initial=100 * kg)
        model.parameter("bag", unit=kg, initial=15 * kg)
        model.attribute("load", unit=kg, initial=0 * kg)
        model.port("inlet", direction="in")

        def take_batch(ctx, part):
            add_to_load(ctx, part, ctx.peek_item_payload(part.path_string, "batch"))

        model.action("take_batch", effect=take_batch)
        model.action("fill_bag", effect=lambda ctx, part: add_to_load(ctx, part, -get(ctx, part.bag)))
        has_enough = model.guard("has_enough", predicate=lambda ctx, part: get(ctx, part.load) >= get(ctx, part.bag))
        ready = model.state("ready", initial=True)
        model.transition(ready, ready, model.event("batch"), effect="take_batch")
        model.transition(ready, ready, model.event("draw"), guard=has_enough, effect="fill_bag")


def has_room(ctx, part):
    return get(ctx, part.hopper.load) < get(ctx, part.refill_below)


def pour(ctx, part):
    emit_item(ctx, MODEL, part.chute, "batch", get(ctx, part.batch_size))


class Feeder(System):
    behavior_rules = ({"name": "no_overflow", "never": "hopper.load > hopper.capacity"},)

    @classmethod
    def define(cls, model):
        model.name("Feeder")
        model.parameter("batch_size", unit=kg, initial=30 * kg)
        model.parameter("refill_below", unit=kg, initial=80 * kg)
        model.connect(model.port("chute", direction="out"), model.composed_of("hopper", Hopper).inlet)
        model.action("pour", effect=pour)
        running = model.state("running", initial=True)
        room = model.guard("has_room", predicate=has_room)
        model.transition(running, running, model.event("feed"), guard=room, effect="pour")


MODEL = Feeder.instantiate()
