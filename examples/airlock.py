"""An airlock whose parts are each sound, and which can still have both doors open."""

from tg_model import Part, System
from tg_model.execution.behavior import emit_item


class Door(Part):
    starts_locked = False

    @classmethod
    def define(cls, model):
        model.name("Door")
        model.port("orders", direction="in")
        locked = model.state("locked", initial=cls.starts_locked)
        shut = model.state("shut", initial=not cls.starts_locked)
        opened = model.state("open")
        model.transition(locked, shut, model.event("unlock"))
        model.transition(shut, locked, model.event("lock"))
        model.transition(shut, opened, model.event("push"))
        model.transition(opened, shut, model.event("close"))


class OuterDoor(Door):
    starts_locked = True
    _compiled_definition = None  # Or tg-model would give it the machine of Door.


def swap(ctx, to_lock, to_unlock):
    emit_item(ctx, MODEL, to_lock, "lock", None)
    emit_item(ctx, MODEL, to_unlock, "unlock", None)


class Airlock(System):
    """It gives the orders itself, since tg-model lets an effect send only to the parts below its own."""

    behavior_rules = (
        {"name": "one_door_at_a_time", "never": "inner=open and outer=open"},
        {"name": "way_back_in", "always_reachable": "inner=open"},
    )

    @classmethod
    def define(cls, model):
        model.name("Airlock")
        inner = model.composed_of("inner", Door)
        outer = model.composed_of("outer", OuterDoor)
        model.connect(model.port("to_inner", direction="out"), inner.orders)
        model.connect(model.port("to_outer", direction="out"), outer.orders)
        model.action("let_out", effect=lambda ctx, part: swap(ctx, part.to_inner, part.to_outer))
        model.action("let_in", effect=lambda ctx, part: swap(ctx, part.to_outer, part.to_inner))
        pressurized = model.state("pressurized", initial=True)
        vacuum = model.state("vacuum")
        model.transition(pressurized, vacuum, model.event("vent"), effect="let_out")
        model.transition(vacuum, pressurized, model.event("fill"), effect="let_in")
        model.scenario(
            "going_out",
            expected_event_order=[],
            expected_interaction_order=[("inner", "lock"), ("outer", "unlock"), ("", "vent"), ("outer", "push")],
            expected_item_kind_order=["lock", "unlock"],
        )


MODEL = Airlock.instantiate()
