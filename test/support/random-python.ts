// Writes random tg-model systems as Python. Each value stays within a few numbers, and each step ends.

const PRELUDE = `import contextlib, enum
from tg_model import Part, System
from tg_model.execution.behavior import dispatch_event, emit_item
from unitflow.catalogs.si import ms, s

cm = None
STEPS = (1, 2)

class Mode(enum.Enum):
    LOW = 0
    HIGH = 1

def get(ctx, slot): return ctx.get_value(slot.stable_id)
def put(ctx, slot, value): ctx.bind_input(slot.stable_id, value)
def data(ctx, part, kind): return ctx.peek_item_payload(part.path_string, kind)
def state(ctx, part): return ctx.get_active_behavior_state(part.path_string)

def offer(ctx, part, kind, payload):
    ctx.prime_item_payload(part.path_string, kind, payload)
    result = dispatch_event(ctx, part, kind)
    ctx.clear_item_payload(part.path_string, kind)
    return result

def clamp(value):
    if value < 0:
        return 0
    return min(value, 2)

@contextlib.contextmanager
def counted(ctx, slot):
    put(ctx, slot, get(ctx, slot) + 1)
    try:
        yield
    finally:
        put(ctx, slot, get(ctx, slot) - 1)
`;

/** The effect of one sends only later ones, unless it counts its hops. */
const EVENTS = ["e0", "e1", "plain", "value", "record"];
const ITEMS = EVENTS.slice(2);
const STATES = ["s0", "s1", "s2"];
const SIGNS = ["<", "<=", ">", ">=", "==", "!="];
/** The code compares an input's data only with 1 and 2. */
const LEVELS = [0, 1, 1.5, 2, 3];

const indented = (lines) => lines.map((line) => `    ${line}`);

/** Writes the code of one transition. `children` are the parts that it may look at. */
function coder(random, event, children) {
  const oneOf = (...makers) => random.pick(makers.filter(Boolean))();
  const read = (name) => `get(ctx, part.${name})`;
  const child = () => random.pick(children);
  const hasChildren = children.length > 0;
  const locals = [];

  function number(depth = 0) {
    const inner = () => number(depth + 1);
    return oneOf(
      () => read("n"),
      () => read("n"),
      () => read("limit"),
      () => `${random.int(3)}`,
      event === "value" && (() => "got"),
      event === "record" && (() => 'got["count"]'),
      locals.length > 0 && (() => random.pick(locals)),
      hasChildren && (() => read(`${child()}.n`)),
      depth < 2 && (() => `(${inner()} ${random.pick(["+", "-", "*"])} ${inner()})`),
      depth < 2 &&
        (() =>
          oneOf(
            () => `${random.pick(["min", "max"])}(${inner()}, ${inner()})`,
            () => `abs(${inner()} - 1)`,
            () => `(${inner()} // 2)`,
            () => `(${inner()} ${random.pick(["&", "|", "^", ">>"])} ${1 + random.int(2)})`,
            () => `(${inner()} if ${condition(2)} else ${inner()})`,
          )),
    );
  }

  const bounded = () => (random.int(2) ? `clamp(${number()})` : `(${number()} + 1) % 3`);

  function condition(depth = 0) {
    const inner = () => condition(depth + 1);
    return oneOf(
      () => `${number(1)} ${random.pick(SIGNS)} ${number(1)}`,
      () => `${read("n")} ${random.pick(SIGNS)} ${random.int(3)}`,
      () =>
        oneOf(
          () => read("flag"),
          () => `${read("mode")} is Mode.HIGH`,
          () => `${read("clock")} ${random.pick(SIGNS)} ${random.pick(["0.5 * s", "500 * ms", "1 * s"])}`,
          () => `${number(1)} in STEPS`,
          () => `0 < ${number(1)} <= ${read("limit")}`,
          () => `state(ctx, part) == "${random.pick(STATES)}"`,
        ),
      event === "e1" && (() => `got["level"] ${random.pick(SIGNS)} ${1 + random.int(2)}`),
      event === "record" && (() => 'got["ok"]'),
      hasChildren && (() => `${read("outside")} ${random.pick(SIGNS)} ${number(1)}`),
      hasChildren && (() => `state(ctx, part.${child()}) ${random.pick(["==", "!="])} "${random.pick(STATES)}"`),
      depth < 2 && (() => `${random.maybe("not ", 0.3) ?? ""}(${inner()} ${random.pick(["and", "or"])} ${inner()})`),
    );
  }

  function send(kind) {
    const payload = {
      plain: () => "None",
      value: bounded,
      record: () => `{"count": ${bounded()}, "ok": ${condition(1)}}`,
    };
    const given = `"${kind}", ${payload[kind]()}`;
    const target = hasChildren ? `part.${child()}` : "part";
    return oneOf(
      () => [`emit_item(ctx, cm, part.out, ${given})`],
      () => [`emit_item(ctx, cm, part.out, ${given})`],
      () => [`if ${random.pick(["any", "not all"])}(emit_item(ctx, cm, part.out, ${given})):`, ...indented(write())],
      () => [`offer(ctx, ${target}, ${given})`],
      () => [`if not offer(ctx, ${target}, ${given}):`, ...indented(write())],
    );
  }

  const write = () =>
    oneOf(
      () => [`put(ctx, part.n, (${read("n")} + 1) % 3)`],
      () => [`put(ctx, part.n, ${bounded()})`],
      () => [`put(ctx, part.n, ${bounded()})`],
      hasChildren && (() => [`put(ctx, part.${child()}.n, ${bounded()})`]),
      () =>
        oneOf(
          () => [`put(ctx, part.flag, ${condition(1)})`],
          () => [`put(ctx, part.mode, Mode.HIGH if ${condition(1)} else Mode.LOW)`],
          () => [`put(ctx, part.clock, ${read("clock")} + 500 * ms if ${read("clock")} < 1 * s else 0 * s)`],
        ),
    );

  const later = ITEMS.filter((kind) => EVENTS.indexOf(kind) > EVENTS.indexOf(event));
  const block = (depth) => indented(Array.from({ length: 1 + random.int(2) }, () => statement(depth)).flat());

  function statement(depth) {
    const sendOn = later.length > 0 && (() => send(random.pick(later)));
    return oneOf(
      write,
      write,
      sendOn,
      sendOn,
      depth < 2 &&
        (() => [`if ${condition()}:`, ...block(depth + 1), ...(random.int(2) ? ["else:", ...block(depth + 1)] : [])]),
      depth < 2 &&
        (() =>
          oneOf(
            () => [`if ${condition(1)}:`, "    return"],
            () => [`if ${condition(1)}:`, '    raise ValueError("refused")'],
            () => ["for _ in STEPS:", ...block(2)],
            () => ["try:", ...block(depth + 1), random.pick(["except ValueError:", "finally:"]), ...block(2)],
            () => [`match ${read("n")}:`, ...indented(["case 0:", ...block(2), "case _:", ...block(2)])],
            () => [
              `if ${read("hops")} < 1:`,
              ...indented(["with counted(ctx, part.hops):", ...indented(send(random.pick(ITEMS)))]),
            ],
          )),
    );
  }

  const start = `got = data(ctx, part, "${event}")`;
  return {
    guard: () => indented([start, `return ${condition()}`]),
    effect() {
      const kept = `kept = ${number()}`;
      locals.push("kept");
      return [...indented([start, kept]), ...block(0)];
    },
  };
}

function partClass(random, name, children, classOf) {
  const functions = [];
  const transitions = [];
  const events = new Set();
  for (const from of STATES) {
    for (const event of new Set([random.pick(EVENTS.slice(0, 2)), ...random.some(EVENTS, 1)])) {
      const code = coder(random, event, children);
      const id = `${name}_${from}_${event}`;
      const keywords = [];
      if (random.maybe(true, 0.35)) {
        functions.push(`def may_${id}(ctx, part):`, ...code.guard());
        keywords.push(`, when=may_${id}`);
      }
      if (random.maybe(true, 0.65)) {
        functions.push(`def do_${id}(ctx, part):`, ...code.effect());
        transitions.push(`model.action("${id}", effect=do_${id})`);
        keywords.push(`, effect="${id}"`);
      }
      events.add(event);
      transitions.push(`model.transition(${from}, ${random.pick(STATES)}, on["${event}"]${keywords.join("")})`);
    }
  }
  const ends = ["", ...children.map((child) => `${child}.`)];
  const connections =
    children.length > 0
      ? Array.from({ length: 4 }, () => `model.connect(${random.pick(ends)}out, ${random.pick(ends)}inbox)`)
      : [];
  const body = [
    `model.name("${name}")`,
    'out, inbox = model.port("out", direction="out"), model.port("inbox", direction="in")',
    ...children.map((child) => `${child} = model.composed_of("${child}", ${classOf(child)})`),
    ...connections,
    `model.parameter("limit", unit="1", initial=${1 + random.int(2)})`,
    ...(children.length > 0 ? ['model.parameter("outside", unit="1", values=[0, 2])'] : []),
    'model.attribute("n", initial=0), model.attribute("hops", initial=0), model.attribute("flag", initial=False)',
    'model.attribute("mode", initial=Mode.LOW), model.attribute("clock", unit=s, initial=0 * s)',
    `${STATES.join(", ")} = (model.state(name, initial=name == "s0") for name in ${JSON.stringify(STATES)})`,
    `on = {name: model.event(name) for name in ${JSON.stringify([...new Set([...events, ...ITEMS, "e0"])])}}`,
    ...transitions,
    // An event that nothing sends would be an input.
    'model.action("send_all", effect=send_all)',
    'model.transition(model.state("unused"), s0, on["e0"], effect="send_all")',
  ];
  return [
    ...functions,
    `class ${name}(Part):`,
    ...indented(["@classmethod", "def define(cls, model):", ...indented(body)]),
  ];
}

const SEND_ALL = `def send_all(ctx, part):
    for kind, payload in (("plain", None), ("value", 0), ("record", {"count": 0, "ok": True})):
        offer(ctx, part, kind, payload)
        emit_item(ctx, cm, part.out, kind, payload)`;

/** A part `name` with a machine, and one or two below it, which may be of one class. */
function randomSystem(random, name) {
  const children = ["p", "q"].slice(0, 1 + random.int(2));
  const isShared = random.int(3) === 0;
  const classOf = (child) => `${name}_${isShared ? "p" : child}`;
  const classes = [...new Set(children.map(classOf))].flatMap((each) => partClass(random, each, [], classOf));
  const inputs = ["", ...children].flatMap((part) => [
    { part, event: "e0" },
    ...LEVELS.map((level) => ({ part, event: "e1", data: { level } })),
  ]);
  const lines = [...classes, ...partClass(random, name, children, classOf)];
  return { lines, question: { top: name, inputs, external: { outside: [0, 2] }, siblings: true } };
}

/** A module whose class `Systems` has a part for each `[name, random]`, and what to ask tg-model of each. */
export function randomPythonSystems(entries) {
  const systems = entries.map(([name, random]) => randomSystem(random, name));
  const parts = entries.map(([name]) => `model.composed_of("${name}", ${name})`);
  const root = ["@classmethod", "def define(cls, model):", ...indented(['model.name("Systems")', ...parts])];
  const lines = [
    PRELUDE,
    SEND_ALL,
    ...systems.flatMap((each) => each.lines),
    "class Systems(System):",
    ...indented(root),
  ];
  return { source: `${lines.join("\n")}\n`, questions: systems.map(({ question }) => question) };
}
