// The models that a recording adds to the release's own examples. Their verdicts rest on guards and conditions.

const CRANE = `from tg_model import Part, Requirement, System
from tg_model.execution.behavior import emit_item


def is_light(ctx, part):
    return True


class NoLiftOnBrake(Requirement):
    @classmethod
    def define(cls, model):
        model.name("NoLiftOnBrake")
        model.doc("The hoist never lifts against its brake.")


class Hoist(Part):
    @classmethod
    def define(cls, model):
        model.name("Hoist")
        model.port("orders", direction="out")
        model.action("free", effect=lambda ctx, part: emit_item(ctx, None, part.orders, "release", None))
        model.action("hold", effect=lambda ctx, part: emit_item(ctx, None, part.orders, "engage", None))
        parked, lifting = model.state("parked", initial=True), model.state("lifting")
        lift, stop = model.event("lift"), model.event("stop")
        model.transition(parked, lifting, lift, guard=model.guard("light", predicate=is_light), effect="free")
        model.transition(lifting, parked, stop, effect="hold")
        model.scenario("one_lift", expected_event_order=[lift, stop], expected_final_behavior_state="parked")


class Brake(Part):
    @classmethod
    def define(cls, model):
        model.name("Brake")
        model.port("orders", direction="in")
        on, off = model.state("on", initial=True), model.state("off")
        model.transition(on, off, model.event("release"), when=lambda ctx, part: True)
        model.transition(off, on, model.event("engage"))


class Crane(System):
    behavior_rules = (
        {"name": "no_lift_on_brake", "never": "hoist=lifting and brake=on", "verifies": "safe"},
        {"name": "no_free_fall", "never": "hoist=parked and brake=off"},
    )

    @classmethod
    def define(cls, model):
        model.name("Crane")
        hoist, brake = model.composed_of("hoist", Hoist), model.composed_of("brake", Brake)
        model.connect(hoist.orders, brake.orders)
        model.allocate(model.composed_of("safe", NoLiftOnBrake), brake)
`;

const SITE = `format: behavior-bundle/1
types:
  Site:
    edges: [{source: {path: [gate, out]}, target: {path: [lamp, in]}}]
    requirements: [{name: warned, doc: The lamp is lit while the gate is open.}]
    allocations: [{requirement: warned, to: lamp}]
    rules:
      - {name: lit_when_open, never: gate=open and lamp=dark, verifies: warned}
      - {name: dark_when_shut, never: gate=shut and lamp=lit}
      - {name: can_shut, always_reachable: gate=shut}
    scenarios: [{name: entry, interactions: [[gate, badge], [lamp, opened]], item_kinds: [opened]}]
  Gate:
    states: [{name: shut, initial: true}, open]
    transitions:
      - {from: shut, to: open, event: badge, guard: valid, effect: announce}
      - {from: open, to: shut, event: passed}
    actions: [{name: announce, emits: {port: out, item_kind: opened}}]
  Lamp:
    states: [{name: dark, initial: true}, lit]
    transitions: [{from: dark, to: lit, event: opened}]
root: {name: Site, type: Site, parts: [{name: gate, type: Gate}, {name: lamp, type: Lamp}]}
`;

const LOGIN = `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name="Login" datamodel="ecmascript">
  <datamodel><data id="tries" expr="0"/></datamodel>
  <state id="asking">
    <transition event="wrong" cond="tries &lt; 2" target="asking"><assign location="tries" expr="tries + 1"/></transition>
    <transition event="wrong" target="barred"/>
    <transition event="right" target="inside"/>
  </state>
  <final id="barred"/>
  <final id="inside"/>
</scxml>
`;

const LATCH = `export const latch = {
  id: "Latch",
  context: { isBolted: false },
  initial: "shut",
  states: {
    shut: { on: { push: { target: "open", guard: ({ context }) => !context.isBolted } } },
    open: { on: { pull: "shut" } },
  },
};
`;

export const SITE_RUN = {
  steps: [
    { part: "gate", event: "badge", guards: { gate: { valid: false } } },
    { part: "gate", event: "badge" },
    { part: "gate", event: "passed" },
  ],
};

/** By file name. */
export const MODELS = {
  "crane.py": CRANE,
  "site.yaml": SITE,
  "site-mended.yaml": SITE.replace("event: passed}", "event: passed, effect: dim}")
    .replace("item_kind: opened}}]", "item_kind: opened}}, {name: dim, emits: {port: out, item_kind: closed}}]")
    .replace("event: opened}]", "event: opened}, {from: lit, to: dark, event: closed}]"),
  "site-waivers.yaml": "- {code: rule-broken, name: dark_when_shut, reason: The lamp has a timer of its own.}\n",
  "site-steps.json": JSON.stringify(SITE_RUN),
  "login.scxml": LOGIN,
  "latch.mjs": LATCH,
};
