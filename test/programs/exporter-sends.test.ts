import { expect, it } from "vitest";
import { walk } from "../support/models.ts";
import { exportOf, source } from "../support/python-models.ts";
import { open } from "../support/systems.ts";

it("reads what effects emit, and runs none", async () => {
  const prelude = `import functools
from tg_model.execution import behavior
from tg_model.execution.behavior import emit_item, emit_item as send

def function(ctx, part):
    raise SystemExit("An effect was run.")
    behavior.emit_item(ctx, None, item_kind="by_function", source_port=part.out, payload={})

def general(kind, ctx, part):
    send(ctx, None, part.out, kind, {})

def computed(ctx, part):
    emit_item(ctx, None, part.out, str(ctx), {})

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
  const emitted = JSON.parse(stdout).types["model.Root"].actions.map((action) =>
    action.emits?.map((item) => `${item.port} ${item.item_kind}`).join(),
  );
  expect(emitted).toEqual([
    "out by_function",
    "out by_partial",
    "out by_method",
    "out first",
    "out second",
    undefined,
    undefined,
  ]);
  expect(stderr).toMatch(/^warning: Root\.f emits an item whose kind is not a literal/);
});

const PRELUDE = `import contextlib, enum, functools, logging, threading
from tg_model.execution.behavior import dispatch_decision, dispatch_event, dispatch_sequence, emit_item

HOOK = None
FLAG = True
PLAN = ["x"]
LOG = logging.getLogger()
MODE = "calm"
LAST = {"kind": "none"}
TABLE = {"alarm": "siren"}

class Kind(enum.Enum):
    LOW = "low"

def send(ctx, port, kind="plain"):
    emit_item(ctx, None, port, kind, None)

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
    if ctx:
        again(ctx, part)

class Child(Part):
    @classmethod
    def define(cls, model):
        model.name("Child")
        model.event("go")
        model.port("a", direction="out")
`;

/** By an effect's body: what it sends, with `?` for maybe, `*` for repeats and `!` where more may be sent. */
const EFFECTS = {
  'send(ctx, part.a); send(ctx, part.b, "x"); send(ctx, part.a)': "a plain, b x, a plain",
  "decorated(ctx, part)": "a decorated",
  'BUS.publish(ctx, part, "up")': "b bus_up",
  'port, kind = part.b, Kind.LOW.value\nsend(ctx, port, kind); send(ctx, port, TABLE["alarm"])': "b low, b siren",
  'def inner(kind): send(ctx, part.a, kind)\ninner("x"); functools.partial(send, ctx)(part.b)': "a x, b plain",
  'send(ctx, part.child.a, "x")': "child.a x",
  'print(ctx); ctx.get_value("v"); LOG.info("%s", ctx)': "",
  'if ctx: send(ctx, part.a, "x")\nelse: send(ctx, part.a, "y")\nsend(ctx, part.a, "z")': "a x?, a y?, a z",
  'send(ctx, part.a, "x")\nif ctx: return\nsend(ctx, part.a, "y")': "a x, a y?",
  "try: send(ctx, part.a)\nexcept KeyError: pass": "a plain?",
  "ctx and send(ctx, part.a)": "a plain?",
  'send(ctx, part.a, "x" if ctx else "y")': "a x?, a y?",
  'kind = "x"\nif ctx: kind = "y"\nsend(ctx, part.a, kind)': "a x?, a y?",
  "for port in [part.a, part.b]: send(ctx, port)": "a plain?, b plain?",
  "for _ in range(3): send(ctx, part.a)": "a plain? *",
  "threading.Timer(1, lambda: send(ctx, part.a)).start()": "a plain? !",
  'kind = "x"\nwhile ctx: send(ctx, part.a, kind); kind = "y"': "!",
  'kind = "x"\nkind += "y"\nsend(ctx, part.a, kind)': "!",
  "HOOK(ctx, part)": "!",
  "send(ctx, part.a, MODE)": "a calm? !",
  "send(ctx, part.a, BUS.mood)": "a calm? !",
  'send(ctx, part.a, LAST["kind"])': "!",
  "send(ctx, part.ports[0])": "plain !",
  'dispatch_event(ctx, part.child, "go")': "child. go",
  "dispatch_event(ctx, part.child, str(ctx))": "!",
  'switch(ctx, part, True); switch(ctx, part, False); switch(ctx, part, True, "loud")': "a on, a off, b horn, a on",
  "switch(ctx, part, FLAG)": "a on?, a off?",
  "steps = [lambda: send(ctx, part.a)]\nfor step in steps: step()": "a plain? !",
  'table = {"x": functools.partial(send, ctx, part.a)}\ntable.get("x")()': "!",
  "if (bound := functools.partial(send, ctx)): bound(part.a)": "a plain?",
  "for kind in PLAN: send(ctx, part.a, kind)": "!",
  'held = "x"\ndef change():\n    nonlocal held\n    held = "y"\nchange(); send(ctx, part.a, held)': "a x? !",
  'last = "x"\nfor _ in (1,):\n    last = "y"\n    if ctx: break\n    last = "x"\nsend(ctx, part.a, last)':
    "a x?, a y?",
  "@logged\ndef inner(): send(ctx, part.a)\ninner(); inner()": "a plain, a plain",
  "with contextlib.suppress(KeyError): send(ctx, part.a)": "a plain?",
  "for _ in (1, 2): pass\nelse: send(ctx, part.a)": "a plain?",
  "again(ctx, part)": "a plain !",
};

it("follows an effect through helpers, marks what is conditional, and says what it cannot tell", async () => {
  const bodies = Object.keys(EFFECTS);
  const functions = bodies.map((body, index) => `def e${index}(ctx, part):\n${body.replace(/^/gm, "    ")}\n`);
  const { stdout, stderr } = await exportOf(
    source(
      `model.port("a", direction="out"), model.port("b", direction="out"), model.composed_of("child", Child)
for index in range(${bodies.length}):
    model.action(f"e{index}", effect=globals()[f"e{index}"])`,
      PRELUDE + functions.join("\n"),
    ),
  );
  const actions = JSON.parse(stdout).types["model.Root"].actions;
  const spell = ({ part = [], port, item_kind, maybe }) =>
    `${[...part, port].join(".")} ${item_kind}${maybe ? "?" : ""}`.trim();
  const summary = ({ emits = [], repeats, unknown_sends }) =>
    [emits.map(spell).join(", "), repeats && "*", unknown_sends && "!"].filter(Boolean).join(" ");
  expect(Object.fromEntries(bodies.map((body, index) => [body, summary(actions[index])]))).toEqual(EFFECTS);
  const warned = [...stderr.matchAll(/^warning: Root\.(e\d+) .*emits=/gm)].map(([, name]) => name);
  expect(warned).toEqual(actions.filter((action) => action.unknown_sends).map(({ name }) => name));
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
  expect(JSON.parse(stdout).types["model.Root"].actions).toEqual([
    { name: "hidden", code: expect.any(String), do: "", emits: [{ item_kind: "x" }] },
    { name: "silent", code: expect.any(String), do: "", emits: [] },
    { name: "both", code: expect.any(String), do: "", emits: [{ port: "a", item_kind: "x", maybe: true }] },
  ]);
});

it("follows a decision with its guards, and draws the item from the action that sends it", async () => {
  const { stdout } = await exportOf(
    source(
      `a, child = model.port("a", direction="out"), model.composed_of("child", Child)
model.connect(a, child.a)
model.action("yes", effect=lambda ctx, part: send(ctx, part.a, "y"))
model.action("no", effect=lambda ctx, part: send(ctx, part.a, "n"))
model.decision("pick", branches=[(model.guard("ok", predicate=print), "yes")], default_action="no")
model.action("run", effect=lambda ctx, part: dispatch_decision(ctx, part, "pick"))`,
      PRELUDE,
    ),
  );
  expect(JSON.parse(stdout).types["model.Root"].actions.at(-1).emits).toEqual([
    { port: "a", item_kind: "y", via: "yes", if: ["ok"], maybe: true },
    { port: "a", item_kind: "n", via: "no", unless: ["ok"], maybe: true },
  ]);
  const { actions, item_flows } = walk(stdout).actionView();
  expect(item_flows.map(({ source }) => actions.find(({ id }) => id === source).name)).toEqual(["no", "yes"]);
});

it("passes on rules, external events, computed guards and what verifies a requirement", async () => {
  const { stdout } = await exportOf(
    `${source(`off, on = model.state("off", initial=True), model.state("on")
go = model.event("go", external=True)
model.transition(off, on, go, guard=model.guard("never", predicate=print, holds_when="on"))
model.scenario("s", expected_event_order=[], verifies="req")`)}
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
