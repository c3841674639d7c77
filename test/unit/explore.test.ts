import { describe, expect, it } from "vitest";
import { replay } from "../../src/system/running/replay.ts";
import { tangle } from "../support/families.ts";
import { fleet } from "../support/fleet.ts";
import { connect, inside, onePart, prepare, system, typeOf } from "../support/models.ts";
import { cycle, cyclingRegions, regions, ring } from "../support/shapes.ts";
import { machine, open, stepsOf } from "../support/systems.ts";

const pair = (a, b, root = {}) =>
  system({ a, b }, { edges: [connect("a.out", "b.in"), connect("b.out", "a.in")], ...root });
const many = (count, type) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`p${index}`, type]));

describe("conditions", () => {
  const odd = {
    states: [
      { name: "two words", initial: true },
      "or",
      "v1.2",
      "box",
      inside("box", "idle", { initial: true }),
      "crate",
      inside("crate", "idle"),
    ],
    transitions: ["or", "v1.2", "box"].map((to) => ({ from: "two words", to, event: to })),
  };
  const { reach } = open(system({ pump: odd, "my valve": machine("shut > open: turn") }));

  it.each([
    ['pump="two words"', 0],
    ["pump=or OR pump=v1.2", 1],
    ['pump == box.idle AND "my valve" != shut', 2],
    ['not pump="two words" and not (pump=or or pump=v1.2) and pump=box', 1],
    ['pump=or and pump=box or "my valve"=open', 1],
  ])("reads %s", (condition, length) => {
    expect(reach(condition)).toMatchObject({ answer: "reachable", steps: { length } });
  });

  it.each([
    ["pump=or and pmp=box", 'At character 13 of the condition: there is no part "pmp". Did you mean "pump"?'],
    ["pump=bx", 'At character 6 of the condition: "pump" has no state "bx". Did you mean "box"?'],
    ["pump=idle", "Write box.idle for one."],
    ["pump", '"pump" is a part. Write PART=STATE.'],
    ["pump=two words", 'found "words". A name with spaces goes in straight double quotes.'],
    ["pump=or && pump=box", 'At character 9 of the condition: expected `and` or `or`, and found "&&". Write `and`.'],
    ['pump="or', "the quote is never closed"],
    ["(pump=or", "expected `and`, `or` or `)`, and found the end"],
    ["", "expected a name, a value, `not` or `(`, and found the end"],
    ["(".repeat(100_000), "nested more than 100 levels"],
  ])("refuses wrong condition %#", (condition, message) => {
    expect(() => reach(condition)).toThrow(message);
  });

  it("are checked on upload, with their line", () => {
    const text =
      "types:\n  T:\n    states: [{name: idle, initial: true}]\n    rules:\n      - {name: r, never: idel}\nroot: {name: M, type: T}";
    expect(prepare(text).errors).toMatchObject([
      {
        code: "invalid-condition",
        path: "types.T.rules[0].never",
        line: 5,
        message: expect.stringContaining('Did you mean "idle"?'),
      },
    ]);
    expect(prepare(onePart({ rules: [{ name: "r" }] })).errors).toMatchObject([{ path: "types.T.rules[0]" }]);
  });

  it("count a state that tg-model only draws around the active one", () => {
    const type = { ...machine("off > fast: go"), semantics: "tg-model" };
    type.states = [type.states[0], "running", inside("running", "fast")];
    expect(open(onePart(type)).reach("running").answer).toBe("reachable");
  });

  it("decide a guard in replay too, where they name only the machine's own states", () => {
    const model = cyclingRegions([2, 2]);
    Object.assign(model.types.T, { guards: [{ name: "other", holds_when: "r1s1" }] });
    model.types.T.transitions[0].guard = "other";
    const { steps } = replay(typeOf(model), { steps: ["e0", "e1", "e0"].map((event) => ({ event })) });
    expect(steps.map(({ outcome }) => outcome)).toEqual(["guard_failed", "fired", "fired"]);
  });
});

describe("inputs", () => {
  const receiver = machine("off > on: ping");
  const silent = machine("up > up: go", "dead > dead: go / ping");

  it("are not the events that items deliver, unless these are external", () => {
    expect(open(pair(silent, receiver)).reach("b=on").answer).toBe("unreachable");
    expect(open(pair(silent, { ...receiver, events: [{ name: "ping", external: true }] })).reach("b=on").steps).toEqual(
      stepsOf("b.ping"),
    );
  });

  it("are not the events that a part offers directly to one below it", () => {
    const root = machine("off > on: go / ping");
    root.actions[0].emits = [{ part: "b", item_kind: "ping", direct: true }];
    const { reach } = open(system({ b: receiver }, root));
    expect([reach("b=on and off").answer, reach("b=on").steps]).toEqual(["unreachable", stepsOf("go")]);
  });

  it("include an item that no effect sends, and a step without an event", () => {
    const model = pair({ item_kinds: ["ping"] }, machine("off > on: ping", "on > done: "));
    expect(open(model).reach("b=done").steps).toEqual([
      { part: "a", send: "ping", port: "out" },
      { part: "b", event: "" },
    ]);
  });

  it("are preceded by a start where a guard chooses the initial state", () => {
    const { reach, simulate } = open("stateDiagram-v2\n[*] --> warm : hot\n[*] --> cold\ncold --> ice : freeze");
    const { steps } = reach("ice");
    expect(steps).toEqual([{ start: {}, guards: { "": { hot: false } } }, ...stepsOf("freeze")]);
    expect(simulate(steps).final).toEqual({ "": ["ice"] });
  });
});

describe("limits", () => {
  it("give unknown one configuration short of the whole, and a proof with it", () => {
    const { reach } = open(ring(3, 5));
    expect(reach("p0=never", { configurations: 125 })).toEqual({
      answer: "unreachable",
      steps: [],
      configurations: 125,
    });
    expect(reach("p0=never", { configurations: 124 })).toMatchObject({
      answer: "unknown",
      configurations: 124,
      caveats: [expect.stringContaining("--max-configurations")],
    });
  });

  it.each([
    [{ memoryMiB: 1 }, "--max-memory"],
    [{ seconds: 0 }, "EXPLORE_SECONDS"],
  ])("stop at %j", (limits, setting) => {
    const { answer, caveats } = open(tangle(24)).reach("never", limits);
    expect([answer, caveats[0]]).toEqual(["unknown", expect.stringContaining(setting)]);
  });

  it("stop at a step with too many ways", () => {
    const emits = Array.from({ length: 24 }, () => ({ item_kind: "ping", maybe: true }));
    const sender = { ...machine("up > up: go / ping"), actions: [{ name: "send ping", emits }] };
    expect(open(pair(sender, machine("on > on: ping", "off > off: ping"))).reach("b=off").caveats[0]).toContain(
      "65,536 ways",
    );
  });

  it("leave a rule undecided as an error, and claim nothing else", () => {
    const model = ring(7, 8);
    model.types.Ring.rules = [
      { name: "safe", never: "p0=never" },
      { name: "live", always_reachable: "p0=s7" },
      { name: "near", never: "p0=s1" },
    ];
    const findings = open(model)
      .findings(undefined, { configurations: 50 })
      .filter(({ code }) => code !== "unreachable-state");
    expect(findings.map(({ code, severity }) => `${code} ${severity}`)).toEqual([
      "exploration-incomplete error",
      "exploration-incomplete error",
      "rule-broken error",
      "exploration-incomplete warning",
    ]);
  });

  it("tell of the progress", () => {
    const counts = [];
    open(tangle(24)).reach("never", { configurations: 50_000, onProgress: (count) => counts.push(count) });
    expect(counts.length).toBeGreaterThan(1);
    expect(counts).toEqual(counts.toSorted((a, b) => a - b));
  });
});

describe("parts that cannot affect each other", () => {
  const all = (op) =>
    Object.keys(many(40))
      .map((name) => `${name}=s2`)
      .join(` ${op} `);

  it("are searched apart, for one condition too", () => {
    const rules = [{ name: "live", always_reachable: all("and") }];
    const { reach, simulate, findings } = open(system(many(40, cycle(3, { event: "tick" })), { rules }));
    const { steps, configurations } = reach(all("and"));
    expect([steps.length, configurations]).toEqual([80, 120]);
    expect(new Set(Object.values(simulate(steps).final).flat())).toEqual(new Set(["s2"]));
    expect(reach(all("or")).steps).toHaveLength(2);
    expect(findings()).toEqual([]);
  });

  it("are checked whole although they share a sender", () => {
    const heater = machine(
      "idle > hot: cold",
      "hot > idle: warm",
      "idle > shed: low",
      "hot > shed: low",
      "shed > idle: ok",
    );
    const power = machine("up > down: fail / low", "down > up: mend / ok");
    const edges = Object.keys(many(40)).map((name) => connect("power.out", `${name}.in`));
    expect(open(system({ power, ...many(40, heater) }, { edges })).findings(undefined, { configurations: 10 })).toEqual(
      [],
    );
  });

  it("cost a fleet no search", () => {
    const { findings } = open(fleet(50));
    expect(findings("exploration-incomplete", { configurations: 1 })).toEqual([]);
  });

  it("include one that may never come to rest, so that the run has the guard that it needs", () => {
    const b = { ...machine("idle > busy: ping", "busy > busy: [working]"), semantics: "scxml" };
    const { reach, simulate } = open(
      system({ a: machine("off > on: go / ping"), b }, { edges: [connect("a.out", "b.in")] }),
    );
    expect(simulate(reach("a=on").steps).final.a).toEqual(["on"]);
  });

  it("include those whose endless cascade takes a step back", () => {
    const model = system(
      { a: machine("idle > sent: go / ping"), b: machine("up > up: ping / ping") },
      { edges: [connect("a.out", "b.in"), connect("b.out", "b.in")] },
    );
    expect(open(model).reach("a=sent").answer).toBe("unreachable");
  });
});

it("counts the configurations of regions, with guards and without", () => {
  expect(open(cyclingRegions([7, 7, 7, 7])).reach("never").configurations).toBe(7 ** 4);
  expect(open(regions(6, 1)).reach("a0 and b0").configurations).toBe(2 ** 6);
});

describe("findings", () => {
  it("show a deadlock by its shortest run", () => {
    const a = machine("idle > waiting: go / ask", "waiting > idle: answer");
    const { findings, simulate } = open(pair(a, machine("idle > idle: ask / answer", "idle > off: quit")));
    const [found, ...more] = findings("deadlock");
    expect([found.part, found.severity, found.steps, more]).toEqual(["M.a", "warning", stepsOf("b.quit", "a.go"), []]);
    expect(found.message).toContain('no input changes a=waiting and b=off, while "a" waits for "answer"');
    expect(simulate(found.steps).final).toEqual({ a: ["waiting"], b: ["off"] });
  });

  it("see no deadlock in parts that have ended, or that keep exchanging items", () => {
    expect(open(pair(machine("up > done: go / ping"), machine("up > done: ping"))).findings("deadlock")).toEqual([]);
    const job = machine("up > done: go / ping");
    job.states[1].kind = "final";
    expect(open(pair(job, machine("empty > full: ping", "full > full: ping"))).findings("deadlock")).toEqual([]);
    expect(open(pair(machine("up > up: go / ping"), machine("up > up: ping"))).findings("deadlock")).toEqual([]);
  });

  it("see a deadlock of parts that only share a sender, once all are stuck", () => {
    const edges = [connect("a.out", "b.in"), connect("a.out", "c.in")];
    const parts = (c) =>
      system({ a: machine("up > done: go / ping"), b: machine("s > t: ping", "t > u: ping"), c }, { edges });
    expect(open(parts(machine("s > t: ping", "t > u: own"))).findings("deadlock")).toMatchObject([
      { steps: stepsOf("a.go", "c.own") },
    ]);
    expect(open(parts(machine("s > t: ping", "t > u: own", "u > t: own"))).findings("deadlock")).toEqual([]);
  });

  it("name the items of an endless cascade", () => {
    const model = pair(machine("idle > busy: go / ping", "busy > busy: pong / ping"), machine("up > up: ping / pong"));
    expect(open(model).findings("endless-cascade")).toMatchObject([
      {
        severity: "error",
        steps: stepsOf("a.go"),
        message: expect.stringMatching(/"a" takes "pong" and "b" takes "ping"/),
      },
    ]);
  });

  it("report what only the system rules out, once for each cause", () => {
    const b = machine("s > t: ping", "t > u: ping", "u > s: reset", "lost > s: reset");
    const found = open(pair(machine("up > done: go / ping"), b)).findings();
    expect(found.filter(({ severity }) => severity !== "note").map(({ code, name }) => `${code} ${name}`)).toEqual([
      "unreachable-state lost",
      "state-never-reached u",
      "transition-never-fires t",
      "deadlock t",
    ]);
  });

  it("judge a part's rule among the parts around it", () => {
    const b = {
      ...machine("s > t: ping", "t > u: ping"),
      rules: [
        { name: "once", never: "u" },
        { name: "quiet", never: "t" },
      ],
    };
    expect(open(pair(machine("up > done: go / ping"), b)).findings("rule-broken")).toMatchObject([
      { part: "M.b", name: "quiet", steps: stepsOf("a.go") },
    ]);
  });
});

describe("what cannot be told", () => {
  const counter = machine("s > t: ping", "t > u: ping");
  const sender = (more) => {
    const type = machine("up > done: go / ping?");
    return { ...type, actions: [{ ...type.actions[0], ...more }] };
  };

  it("makes both a proof and a run through it unknown", () => {
    const { reach, findings, simulate } = open(
      pair(sender({ unknown_sends: "it calls a hook" }), counter, { rules: [{ name: "r", never: "b=u" }] }),
    );
    const caveats = [expect.stringMatching(/"send ping\?" of "a" may send more than is known: it calls a hook/)];
    expect(reach("b=u")).toMatchObject({ answer: "unknown", caveats });
    expect(reach("b=t")).toMatchObject({ answer: "unknown", steps: [{ part: "a", event: "go" }], caveats });
    expect(simulate(stepsOf("a.go")).warnings).toMatchObject([{ code: "uncertain" }]);
    expect(
      findings()
        .filter(({ severity }) => severity !== "note")
        .map(({ code }) => code),
    ).toEqual(Array(2).fill("exploration-incomplete"));
  });

  it("includes a loop's second round, but only where it would be taken", () => {
    const { reach, simulate } = open(pair(sender({ repeats: true }), counter));
    expect(reach("b=u").answer).toBe("reachable");
    expect(simulate(reach("b=u").steps).final.b).toEqual(["u"]);
    expect(open(pair(sender({ repeats: true, code: "1f", do: "" }), counter)).reach("b=u").answer).toBe("unknown");
    expect(open(pair(sender({ repeats: true }), machine("s > t: ping", "u > u: ping"))).reach("b=u").answer).toBe(
      "unreachable",
    );
  });

  it("includes a second round before a later send", () => {
    const type = machine("up > done: go / ping? fire");
    const dial = machine("s > t: ping", "t > u: ping", "t > fired: fire", "u > overdose: fire");
    expect(
      open(pair({ ...type, actions: [{ ...type.actions[0], repeats: true }] }, dial)).reach("b=overdose").answer,
    ).toBe("reachable");
  });

  it("includes an answer from outside the asked part that comes within a step", () => {
    const unit = { edges: [connect("ctl.out", "store.in", "begin"), connect("ctl.out", "store.in", "end")] };
    const model = system(
      { unit, server: machine("up > up: ask / data") },
      { edges: [connect("unit.ctl.out", "server.in", "ask"), connect("server.out", "unit.store.in")] },
    );
    model.types.ctl = machine("up > done: go / begin ask end");
    model.types.store = machine("shut > open: begin", "open > shut: end", "open > written: data", "lost > shut: end");
    model.root.parts[0].parts = ["ctl", "store"].map((name) => ({ name, type: name }));
    const { reach } = open(model);
    expect(reach("unit.store=written").answer).toBe("reachable");
    expect(reach("store=written", { viewId: "M.unit" })).toMatchObject({
      answer: "unknown",
      caveats: [expect.stringContaining('Ask "M"')],
    });
    expect(reach("store=lost", { viewId: "M.unit" }).answer).toBe("unreachable");
  });

  it("includes a machine without a start", () => {
    expect(open(onePart({ states: ["a"] })).reach("a")).toMatchObject({
      answer: "unknown",
      caveats: [expect.stringContaining("no initial state")],
    });
  });
});
