import { expect, it } from "vitest";
import { walk } from "../support/models.ts";
import { exportOf, source } from "../support/python-models.ts";
import { open } from "../support/systems.ts";

it("reads what a function, a partial, a method and a lambda send", async () => {
  const prelude = `import functools
from tg_model.execution import behavior
from tg_model.execution.behavior import emit_item, emit_item as send

def function(ctx, part):
    behavior.emit_item(ctx, None, item_kind="by_function", source_port=part.out, payload={})

def general(kind, ctx, part):
    send(ctx, None, part.out, kind, {})

def computed(ctx, part):
    emit_item(ctx, None, part.out, input(), {})

class Radio:
    def method(self, ctx, part):
        emit_item(ctx, None, part.out, "by_method", {})
`;
  const { stdout, stderr } = await exportOf(
    source(
      `model.port("out", direction="out")
one, two = lambda c, p: emit_item(c, None, p.out, "first", {}), lambda c, p: emit_item(c, None, p.out, "second", {})
effects = dict(a=function, b=functools.partial(general, "by_partial"), c=Radio().method, d=one, e=two, f=computed, g=print)
for name, effect in effects.items():
    model.action(name, effect=effect)`,
      prelude,
    ),
  );
  expect(JSON.parse(stdout).types["model.Root"].actions.map((action) => action.do)).toEqual([
    "send by_function via out",
    "send by_partial via out",
    "send by_method via out",
    "send first via out",
    "send second via out",
    expect.stringMatching(/^opaque\("model\.py:\d+: input\(\) is not run/m),
    "pass",
  ]);
  expect(stderr).toBe("");
});

const PRELUDE = `import contextlib, enum, functools, logging, threading
from tg_model.execution.behavior import dispatch_decision, dispatch_event, dispatch_sequence, emit_item

HOOK = None
PLAN = ["x"]
LOG = logging.getLogger()
MODE = "calm"
LAST = {"kind": "none"}
TABLE = {"alarm": "siren"}

class Kind(enum.Enum):
    LOW = "low"

def send(ctx, port, kind="plain"):
    emit_item(ctx, None, port, kind, None)

def on(ctx, part):
    return ctx.get_value(part.on.stable_id) > 0

def logged(function):
    def wrapper(*args, **keywords):
        logging.info("%s", args)
        return function(*args, **keywords)
    return wrapper

@logged
def decorated(ctx, part):
    send(ctx, part.a, "decorated")

class Bus:
    prefix = "bus"
    mood = "calm"
    def publish(self, ctx, part, name):
        self.write(ctx, self.port_of(part), f"{self.prefix}_{name}")
    @staticmethod
    def write(ctx, port, kind):
        send(ctx, kind=kind, port=port)
    def port_of(self, part):
        return part.b

BUS = Bus()

def alarm():
    global MODE
    PLAN.append("y")
    MODE = LAST["kind"] = BUS.mood = "loud"

def switch(ctx, part, on, mode="quiet"):
    if mode == "loud":
        send(ctx, part.b, "horn")
    send(ctx, part.a, "on" if on else "off")

def again(ctx, part):
    send(ctx, part.a)
    if on(ctx, part):
        again(ctx, part)

class Child(Part):
    @classmethod
    def define(cls, model):
        model.name("Child")
        model.event("go")
        model.port("a", direction="out")
        model.port("inbox", direction="in")
`;

/** By an effect's body: the port and the kind of each flow that the action view draws. */
const EFFECTS = {
  'send(ctx, part.a); send(ctx, part.b, "x"); send(ctx, part.a)': "a plain, b x",
  "decorated(ctx, part)": "a decorated",
  'BUS.publish(ctx, part, "up")': "b bus_up",
  'port, kind = part.b, Kind.LOW.value\nsend(ctx, port, kind); send(ctx, port, TABLE["alarm"])': "b low, b siren",
  'def inner(kind): send(ctx, part.a, kind)\ninner("x"); functools.partial(send, ctx)(part.b)': "a x, b plain",
  'send(ctx, part.child.a, "x")': "child.a x",
  'print(ctx); ctx.get_value("v"); LOG.info("%s", ctx)': "",
  'if on(ctx, part): send(ctx, part.a, "x")\nelse: send(ctx, part.a, "y")\nsend(ctx, part.a, "z")': "a x, a y, a z",
  'send(ctx, part.a, "x")\nif on(ctx, part): return\nsend(ctx, part.a, "y")': "a x, a y",
  "try: send(ctx, part.a)\nexcept KeyError: pass": "a plain",
  "on(ctx, part) and send(ctx, part.a)": "a plain",
  'send(ctx, part.a, "x" if on(ctx, part) else "y")': "a x, a y",
  'kind = "x"\nif on(ctx, part): kind = "y"\nsend(ctx, part.a, kind)': "a x, a y",
  "for port in [part.a, part.b]: send(ctx, port)": "a plain, b plain",
  "for _ in range(3): send(ctx, part.a)": "a plain",
  "threading.Timer(1, lambda: send(ctx, part.a)).start()": "a plain",
  'kind = "x"\nwhile on(ctx, part): send(ctx, part.a, kind); kind = "y"': "a x, a y",
  'kind = "x"\nkind += "y"\nsend(ctx, part.a, kind)': "a xy",
  "HOOK(ctx, part)": "",
  "send(ctx, part.a, MODE)": "a calm",
  "send(ctx, part.a, BUS.mood)": "a calm",
  'send(ctx, part.a, LAST["kind"])': "a none",
  'switch(ctx, part, True); switch(ctx, part, False); switch(ctx, part, True, "loud")': "a off, a on, b horn",
  "switch(ctx, part, on(ctx, part))": "a off, a on",
  "steps = [lambda: send(ctx, part.a)]\nfor step in steps: step()": "a plain",
  'table = {"x": functools.partial(send, ctx, part.a)}\ntable.get("x")()': "a plain",
  "if (bound := functools.partial(send, ctx)): bound(part.a)": "a plain",
  "for kind in PLAN: send(ctx, part.a, kind)": "a x",
  'held = "x"\ndef change():\n    nonlocal held\n    held = "y"\nchange(); send(ctx, part.a, held)': "a y",
  'last = "x"\nfor _ in (1,):\n    last = "y"\n    if on(ctx, part): break\n    last = "x"\nsend(ctx, part.a, last)':
    "a x, a y",
  "@logged\ndef inner(): send(ctx, part.a)\ninner(); inner()": "a plain",
  "with contextlib.suppress(KeyError): send(ctx, part.a)": "a plain",
  "for _ in (1, 2): pass\nelse: send(ctx, part.a)": "a plain",
  "again(ctx, part)": "a plain",
};

it("draws each flow that an effect may cause", async () => {
  const bodies = Object.keys(EFFECTS);
  const functions = bodies.map((body, index) => `def e${index}(ctx, part):\n${body.replace(/^/gm, "    ")}\n`);
  const { stdout } = await exportOf(
    source(
      `child = model.composed_of("child", Child)
model.parameter("on", unit="1")
for name in "ab":
    model.connect(model.port(name, direction="out"), child.inbox)
model.connect(child.a, child.inbox)
for index in range(${bodies.length}):
    model.action(f"e{index}", effect=globals()[f"e{index}"])`,
      PRELUDE + functions.join("\n"),
    ),
  );
  const { actions, item_flows } = walk(stdout).actionView();
  const flowsOf = (name) =>
    item_flows
      .filter(({ source }) => source === actions.find((action) => action.name === name).id)
      .map(({ source_path, item_kind }) => `${source_path.replace("Root.", "")} ${item_kind}`)
      .sort()
      .join(", ");
  expect(Object.fromEntries(bodies.map((body, index) => [body, flowsOf(`e${index}`)]))).toEqual(EFFECTS);
});

it("trusts `emits` for what the code does not show, and sends nothing twice", async () => {
  const { stdout, stderr } = await exportOf(
    source(
      `model.port("a", direction="out")
model.action("hidden", effect=lambda ctx, part: HOOK(ctx), emits="x")
model.action("silent", effect=lambda ctx, part: HOOK(ctx), emits=[])
model.action("both", effect=lambda ctx, part: ctx and send(ctx, part.a, "x"), emits="x")`,
      PRELUDE,
    ),
  );
  expect(stderr).toBe("");
  expect(JSON.parse(stdout).types["model.Root"].actions).toMatchObject([
    { name: "hidden", code: expect.any(String), do: "pass", emits: [{ item_kind: "x" }] },
    { name: "silent", code: expect.any(String), do: "pass", emits: [] },
    { name: "both", do: "send x via a" },
  ]);
});

it("follows a decision with its guards, and draws the item from the action that sends it", async () => {
  const { stdout } = await exportOf(
    source(
      `a, child = model.port("a", direction="out"), model.composed_of("child", Child)
model.connect(a, child.a)
model.parameter("on", unit="1")
model.action("yes", effect=lambda ctx, part: send(ctx, part.a, "y"))
model.action("no", effect=lambda ctx, part: send(ctx, part.a, "n"))
model.decision("pick", branches=[(model.guard("ok", predicate=on), "yes")], default_action="no")
model.action("run", effect=lambda ctx, part: dispatch_decision(ctx, part, "pick"))`,
      PRELUDE,
    ),
  );
  const { actions, item_flows } = walk(stdout).actionView();
  expect(item_flows.map(({ source }) => actions.find(({ id }) => id === source).name)).toEqual(["no", "yes"]);
});

it("passes on rules, external events, computed guards and what verifies a requirement", async () => {
  const { stdout } = await exportOf(
    `${source(`off, on = model.state("off", initial=True), model.state("on")
go = model.event("go", external=True)
model.transition(off, on, go, guard=model.guard("never", predicate=lambda ctx, part: SETTINGS["on"], holds_when="on"))
model.scenario("s", expected_event_order=[], verifies="req")`)}
SETTINGS = {}
Root.behavior_rules = [{"name": "dark", "never": "on", "verifies": ["req"]}]`,
  );
  expect(JSON.parse(stdout).types["model.Root"]).toMatchObject({
    events: [{ name: "go", external: true }],
    guards: [{ name: "never", holds_when: "on" }],
    scenarios: [{ verifies: "req" }],
    rules: [{ name: "dark", never: "on", verifies: ["req"] }],
  });
  expect(open(stdout).findings("rule-broken")).toEqual([]);
});
