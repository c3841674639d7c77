"""A lander in tg-model. Upload it with `behavior-projector ingest examples/lander.py:Lander --project demo`."""

from tg_model import Part, System
from tg_model.execution.behavior import emit_item


def sensed(ctx, part):
    """Stands in for a sensor. With `external=True`, a check tries both answers."""
    return True


class Engine(Part):
    """A state machine that reacts to the lander's item."""

    @classmethod
    def define(cls, model):
        model.name("Descent engine")
        model.port("altitude_in", direction="in")

        safe = model.state("safe", initial=True)
        braking = model.state("braking", do_action="full_thrust")
        hovering = model.state("hovering", do_action="hold_rate")
        arm, low, touchdown = model.event("arm"), model.event("low_altitude"), model.event("touchdown")
        model.action("ignite")
        model.action("throttle_down", doc="Reduce thrust for the last metres.")

        pressurized = model.guard("tanks_pressurized", predicate=sensed, external=True)
        model.transition(safe, braking, arm, guard=pressurized, effect="ignite")
        model.transition(braking, hovering, low, effect="throttle_down")
        model.transition(hovering, safe, touchdown)
        model.scenario("landing", expected_event_order=[arm, low, touchdown], expected_final_behavior_state="safe")


class Lander(System):
    """An activity flow: a fork, a decision, and an action that sends an item to the part below."""

    @classmethod
    def define(cls, model):
        model.name("Lander")
        engine = model.composed_of("engine", Engine)
        model.connect(model.port("altitude_out", direction="out"), engine.altitude_in, carrying="low_altitude")
        model.item_kind("low_altitude")

        model.action("ping", then="measure")
        model.action("measure_range")
        model.action("measure_rate")
        model.action("report", effect=lambda ctx, part: emit_item(ctx, MODEL, part.altitude_out, "low_altitude", {}))
        model.action("keep_tracking")
        model.action("store_sample")

        model.fork_join("measure", branches=[["measure_range"], ["measure_rate"]], then_action="near_ground")
        model.decision(
            "near_ground",
            branches=[(model.guard("below_50_m", predicate=sensed, external=True), "report")],
            default_action="keep_tracking",
            merge_point=model.merge("sampled", then_action="store_sample"),
        )


MODEL = Lander.instantiate()
