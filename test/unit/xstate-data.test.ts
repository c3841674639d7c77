import { describe, expect, it } from "vitest";
import { prepare, transitionsIn, typeOf, walk } from "../support/models.ts";
import { runHere, runInXState } from "../support/run-written.ts";
import { open } from "../support/systems.ts";
import { described, load } from "../support/xstate-modules.ts";

const moduleOf = (source) => described(load(source)[0]);
const events = (...names) => names.map((event) => ({ event }));
const problemsOf = (model) =>
  open(model)
    .findings()
    .filter(({ severity }) => severity !== "note")
    .map(({ code, name }) => `${code} ${name}`);
const verdictOn = (model, condition) => open(model).reach(condition).answer;
const statesAfter = (model, ...names) => open(model).simulate(events(...names)).final[""];

/** A machine that runs these actions on `go`, and then goes to `yes` or `no` by the guard. */
const deciding = (context, actions, guard) =>
  moduleOf(`createMachine({ id: "m", initial: "idle", context: ${context}, states: {
    idle: { on: { go: { target: "deciding", actions: [${actions}] } } },
    deciding: { always: [{ guard: ({ context, event }) => ${guard}, target: "yes" }, { target: "no" }] },
    yes: { type: "final" }, no: { type: "final" } } })`);
const verdictsOf = (model) => ["yes", "no"].map((state) => verdictOn(model, state)).join(" ");
const YES = "reachable unreachable";
const NO = "unreachable reachable";
const EITHER = "reachable reachable";
const UNKNOWN = "unknown unknown";

describe("code", () => {
  const assigning = (changes) => `assign(({ context, event }) => (${changes}))`;

  it.each([
    [
      "all keys from the old context",
      "{ a: 1, b: 2 }",
      assigning("{ a: context.b, b: context.a }"),
      "context.b === 1",
      YES,
    ],
    [
      "the same, with null",
      "{ a: null, b: 2 }",
      assigning("{ a: context.b, b: context.a }"),
      "context.b === null",
      YES,
    ],
    [
      "members of objects",
      "{ p: { x: 1, y: 2 } }",
      assigning("{ p: { ...context.p, x: 5 } }"),
      "context.p.x + context.p.y === 7",
      YES,
    ],
    [
      "an object that replaces null",
      "{ user: null }",
      assigning('{ user: { role: "admin" } }'),
      'context.user?.role === "admin"',
      YES,
    ],
    [
      "a member that a new object lacks",
      "{ p: { x: 1 } }",
      assigning("{ p: { y: 1 } }"),
      "context.p.x === undefined",
      YES,
    ],
    [
      "the length of a list",
      "{ items: [1] }",
      assigning("{ items: [...context.items, 2] }"),
      "context.items.length === 2",
      YES,
    ],
    ["null apart from undefined", "{ a: undefined }", "", "context.a === null", NO],
    ["a list of constants", '{ mode: "b" }', "", '["a", "b"].includes(context.mode)', YES],
    ["a context that a function gives", "() => ({ n: 2 })", "", "context.n > 1", YES],
    ["an event's data", "{ n: 0 }", assigning("{ n: event.n }"), "context.n > 10", EITHER],
    ["data that may be null", "{ n: 0 }", assigning("{ n: event.n }"), "context.n === null", EITHER],
    ["a text that may be empty", '{ t: "" }', assigning("{ t: event.t }"), "context.t.length > 0", EITHER],
    ["the event's type", "{ n: 0 }", assigning('{ n: event.type === "go" ? 1 : 2 }'), "context.n === 1", YES],
    [
      "a function that only reads",
      "{ n: 0 }",
      "({ context }) => console.log(JSON.stringify(context))",
      "context.n === 0",
      YES,
    ],
    [
      "what opaque code cannot reach",
      "{ n: 0, p: { x: 0 } }",
      "({ context }) => save(context.p)",
      "context.n === 0",
      YES,
    ],
    [
      "the other keys of an opaque `assign`",
      "{ n: 0, t: 0 }",
      assigning("{ n: 1, t: Date.now() }"),
      "context.n === 1",
      YES,
    ],
    [
      "a value that replaces an opaque one",
      "({ input }) => ({ n: input.n })",
      "assign({ n: 1 })",
      "context.n === 1",
      YES,
    ],
    [
      "what it sends only later",
      "{ n: 0 }",
      '({ self }) => setTimeout(() => self.send({ type: "x" }))',
      "context.n === 0",
      YES,
    ],
  ])("computes %s", (_, context, actions, guard, verdicts) => {
    expect(verdictsOf(deciding(context, actions, guard))).toBe(verdicts);
  });

  it.each([
    ["a call", "{ n: 0 }", "", "Math.random() > 0.5"],
    ["the machine's input", "({ input }) => ({ n: input.n })", "", "context.n > 0"],
    ["a value from a call", "{ n: 0 }", assigning("{ n: Date.now() }"), "context.n > 0"],
    ["keys from a call", "{ n: 0 }", assigning("read()"), "context.n > 0"],
    ["keys from the event", "{ n: 0 }", assigning("{ ...context, ...event.values }"), "context.n > 0"],
    ["a computed key", "{ n: 0 }", assigning("{ [event.key]: 1 }"), "context.n > 0"],
    ["a context that is changed in place", "{ n: 0 }", "({ context }) => { context.n++; }", "context.n > 0"],
    [
      "the same, by another name",
      "{ p: { x: 0 } }",
      "({ context: { p } }) => { const q = p; q.x = 1; }",
      "context.p.x > 0",
    ],
    ["the same, in a callback", "{ n: 0 }", "({ context }) => [1].forEach(() => { context.n = 1; })", "context.n > 0"],
    ["a context that is handed on", "{ n: 0 }", "({ context }) => Object.assign(context, read())", "context.n > 0"],
    [
      "a list that grows in place",
      "{ items: [] }",
      "({ context }) => context.items.push(1)",
      "context.items.length > 0",
    ],
    ["a loop", "{ n: 0 }", "assign(() => { let n = 0; while (n < 3) n++; return { n }; })", "context.n === 3"],
    ["a division by zero", "{ n: 0 }", assigning("{ n: 1 / context.n }"), "context.n > 5"],
    [
      "an object that two keys share",
      "{ a: { x: 0 }, b: null }",
      `${assigning("{ b: context.a }")}, ({ context }) => { context.b.x = 1; }`,
      "context.a.x > 0",
    ],
  ])("claims nothing after %s", (_, context, actions, guard) => {
    expect(verdictsOf(deciding(context, actions, guard))).toBe(UNKNOWN);
  });

  it("claims no proof where an event's type is computed", () => {
    const model = deciding("{ n: 0 }", "raise(() => ({ type: next() }))", "context.n === 0");
    expect(verdictOn(model, "no")).toBe("unknown");
  });

  it("reports code that surely throws", () => {
    const model = deciding("{ user: null, name: '' }", "assign({ name: ({ context }) => context.user.name })", "true");
    expect(open(model).findings("code-raises")).toMatchObject([{ steps: [{ event: "go" }] }]);
  });

  it("gives fields of one name their own kinds, and lets none be missing unawares", () => {
    const model = moduleOf(`createMachine({ id: "m", initial: "a", context: { name: "", age: 0 }, states: {
      a: { on: {
        NAME: { guard: ({ event }) => event.value !== undefined, actions: assign({ name: ({ event }) => event.value }) },
        AGE: { actions: assign({ age: ({ event }) => event.value }) },
        OK: { guard: ({ context }) => context.name === "Ann" && context.age > 17, target: "b" } } },
      b: { type: "final" } } })`);
    expect([problemsOf(model), verdictOn(model, "b")]).toEqual([[], "reachable"]);
  });

  it("keeps the name `xstate.assign` for one action, and shows the others by it", () => {
    const model = moduleOf(`createMachine({ id: "m", context: { n: 0 }, on: {
      UP: { actions: assign({ n: 1 }) }, DOWN: { actions: assign({ n: 0 }) }, RESET: { actions: assign({ n: 0 }) } } })`);
    expect(typeOf(model).actions.map(({ name, label, do: does }) => [name, label, does])).toEqual([
      ["xstate.assign", undefined, "n := 0"],
      ["xstate.assign in m on UP", "xstate.assign", "n := 1"],
    ]);
    expect(transitionsIn(walk(model).stateView())).toContain("m > m: UP / xstate.assign");
  });

  it("takes a guard without an implementation as external, also inside another", () => {
    const model = moduleOf(`createMachine({ id: "m", initial: "a", states: {
      a: { on: { go: [{ guard: "ready", target: "b" }, { guard: not("ready"), target: "c" }, { target: "d" }] } },
      b: { type: "final" }, c: { type: "final" }, d: { type: "final" } } })`);
    expect([verdictOn(model, "c"), problemsOf(model)]).toEqual(["reachable", ["unreachable-state d"]]);
  });

  it("reads version 4's functions, `choose` and `pure`", () => {
    const model = moduleOf(`{ id: "m", initial: "a", context: { n: 0 }, states: {
      a: { on: {
        go: { cond: (context, event) => event.by > context.n, actions: [
          { type: "xstate.assign", assignment: { n: (context, event) => context.n + event.by } },
          { type: "xstate.choose", conds: [{ cond: (context) => context.n > 5, actions: { type: "xstate.raise", event: "big" } }] },
          { type: "xstate.pure", get: (context) => (context.n === 2 ? [assign({ n: 3 })] : undefined) } ] },
        big: "b" } },
      b: {} } }`);
    const { steps } = open(model).simulate([2, 1, 4].map((by) => ({ event: "go", data: { by } })));
    expect(steps.map(({ values, configuration }) => `${values.n} ${configuration[""]}`)).toEqual(["3 a", "3 a", "7 b"]);
  });

  it("gives up on code that has too many branches, and on no other", () => {
    const doubling = Array.from({ length: 40 }, (_, index) => `n = context.n > ${index} ? n + 1 : n * 2;`).join(" ");
    const model = deciding(
      "{ n: 0 }",
      `assign(({ context }) => { let { n } = context; ${doubling} return { n }; })`,
      "context.n > 0",
    );
    expect(open(model).reach("yes")).toMatchObject({ answer: "unknown" });
    expect(verdictOn(model, "idle")).toBe("reachable");
  });
});

it.each([
  ["doubles a text", `() => { let t = "ab"; ${"t = t + t; ".repeat(60)} return t === "x"; }`],
  [
    "doubles an object",
    `(() => { let o = {}; ${"o = { a: o, b: o }; ".repeat(60)} return { type: "g", params: o }; })()`,
  ],
  ["holds itself", '(() => { const o = { type: "stateIn" }; o.stateValue = o; return o; })()'],
  ["calls itself", "function again() { return again() && again(); }"],
  [
    "has thousands of cases",
    `({ context }) => { switch (context.n) { ${Array.from({ length: 5000 }, (_, n) => `case ${n + 1}:`).join("")} return true; } }`,
  ],
  ["is no ECMAScript", "() => {"],
])("takes a guard in JSON as opaque that %s", (_, source) => {
  const states = { a: { on: { go: { guard: { type: "odd", source }, target: "b" } } }, b: {} };
  expect(verdictOn({ id: "m", initial: "a", context: { n: 0 }, states }, "b")).toBe("unknown");
});

describe("machines that came out wrong", () => {
  it("takes an event that `enqueueActions` raises before a later one", () => {
    const model = moduleOf(`createMachine({ id: "order", initial: "idle", context: { stock: 0 }, states: {
      idle: { on: { submit: "checking" } },
      checking: {
        entry: [enqueueActions(({ context, enqueue }) => { if (context.stock === 0) enqueue.raise({ type: "reject" }); }), raise({ type: "accept" })],
        on: { reject: "rejected", accept: "accepted" } },
      accepted: { type: "final" }, rejected: { type: "final" } } })`);
    expect([statesAfter(model, "submit"), verdictOn(model, "rejected")]).toEqual([["rejected"], "reachable"]);
  });

  it("asks one guard with each raised event's own data", () => {
    const model =
      moduleOf(`setup({ guards: { valid: ({ event }) => event.value > 0 } }).createMachine({ id: "m", initial: "idle", states: {
      idle: { on: { go: { target: "empty", actions: [raise({ type: "first", value: 5 }), raise({ type: "second", value: -1 })] } } },
      empty: { on: { first: [{ guard: "valid", target: "half" }, { target: "idle" }] } },
      half: { on: { second: [{ guard: "valid", target: "idle" }, { target: "stuck" }] } },
      stuck: { type: "final" } } })`);
    expect([statesAfter(model, "go"), problemsOf(model)]).toEqual([["stuck"], []]);
  });

  it("enters a state again on history from within", () => {
    const model = moduleOf(`createMachine({ id: "m", initial: "p", states: { p: { initial: "x", states: {
      h: { type: "history", history: "deep", target: "x.c" },
      x: { initial: "a", entry: raise({ type: "entered" }), states: {
        a: { on: { entered: "b" } }, b: { on: { back: "#m.p.h" } },
        c: { entry: raise({ type: "rest" }), on: { entered: "again", rest: "settled" } },
        again: {}, settled: {} } } } } } })`);
    expect([statesAfter(model, "back"), verdictOn(model, "again")]).toEqual([["p", "x", "again"], "reachable"]);
  });

  it("runs a loop that counts, beside a region that watches it", () => {
    const model = moduleOf(`createMachine({ id: "job", type: "parallel", context: { n: 0 }, states: {
      work: { initial: "idle", states: {
        idle: { on: { go: "check" } },
        check: { always: [{ guard: ({ context }) => context.n < 1, target: "step" }, { target: "done" }] },
        step: { entry: assign({ n: ({ context }) => context.n + 1 }), always: "check" }, done: {} } },
      lamp: { initial: "dark", states: { dark: { always: { guard: stateIn({ work: "step" }), target: "lit" } }, lit: {} } } } })`);
    expect([verdictOn(model, "done and lit"), problemsOf(model)]).toEqual(["reachable", []]);
  });

  it("names the states of an endless loop", () => {
    const states = {
      form: { on: { SUBMIT: "checking" } },
      checking: { always: "redirecting" },
      redirecting: { always: "checking" },
    };
    expect(open({ id: "login", initial: "form", states }).findings("endless-cascade")).toMatchObject([
      { severity: "error", message: expect.stringMatching(/checking.*redirecting/), steps: [{ event: "SUBMIT" }] },
    ]);
  });

  it("rests after an `always` that changes nothing, but not after one that assigns", () => {
    const phone = (actions) => ({
      id: "phone",
      initial: "off",
      context: { n: 0 },
      states: { off: { on: { ON: "on" } }, on: { always: { actions }, on: { OFF: "off" } } },
    });
    const assigning = phone({ type: "xstate.assign", assignment: { n: 0 } });
    expect([statesAfter(phone("beep"), "ON"), statesAfter(phone("beep"), "ON", "OFF")]).toEqual([["on"], ["off"]]);
    expect([problemsOf(phone("beep")), open(assigning).findings("endless-cascade").length]).toEqual([[], 1]);
  });

  it("takes the end of a state by a wildcard", () => {
    const page = {
      initial: "fill",
      on: { "xstate.done.*": "finished" },
      states: { fill: { on: { OK: "end" } }, end: { type: "final" } },
    };
    const model = { id: "wizard", initial: "page", states: { page, finished: { type: "final" } } };
    expect([statesAfter(model, "OK"), open(model).reach("finished").steps]).toMatchObject([
      ["finished"],
      [{ event: "OK" }],
    ]);
  });

  it("follows a route", () => {
    const model = {
      id: "site",
      initial: "home",
      states: { home: { id: "home", route: {} }, about: { id: "about", route: {} } },
    };
    expect([problemsOf(model), open(model).reach("about").steps]).toMatchObject([
      [],
      [{ event: "xstate.route", data: { to: "#about" } }],
    ]);
  });

  it("reads a machine without states as its root alone", () => {
    const model = moduleOf(`createMachine({ id: "tally", context: { votes: 0 },
      on: { VOTE: { actions: assign({ votes: ({ context }) => context.votes + 1 }) } } })`);
    expect([open(model).simulate(events("VOTE", "VOTE")).steps[1].values, problemsOf(model)]).toEqual([
      { votes: 2 },
      [],
    ]);
    expect(typeOf({ id: "bell", on: { RING: { actions: "ring" } } }).states).toMatchObject([{ name: "bell" }]);
  });

  it("checks an invoked machine, and does not wait for one that cannot end", () => {
    const parent = (on) =>
      moduleOf(`createMachine({ id: "parent", initial: "waiting", states: {
      waiting: { invoke: { onDone: "finished", src: createMachine({
        id: "child", initial: "working", states: { working: { on: ${on} }, orphan: { type: "final" } } }) } },
      finished: { type: "final" } } })`);
    expect(problemsOf(parent("{}")).sort()).toEqual(["unreachable-state finished", "unreachable-state orphan"]);
    expect(verdictOn(parent('{ stop: "orphan" }'), "finished")).toBe("reachable");
  });

  it.each([
    [
      "a final state",
      'initial: "a", states: { a: { on: { go: "f" } }, f: { type: "final", exit: add(1) } }, exit: add(2)',
    ],
    [
      "regions",
      `type: "parallel", exit: add(5), states: { p: { exit: add(4), initial: "f", states: { f: { type: "final", exit: add(3) } } },
        q: { exit: add(2), initial: "a", states: { a: { on: { go: "g" } }, g: { type: "final", exit: add(1) } } } }`,
    ],
  ])("runs the exit actions as XState does, where a machine ends with %s", (_, keys) => {
    const written = keys.replace(/add\((\d)\)/g, "assign({ n: ({ context }) => context.n * 10 + $1 })");
    const [machine] = load(`createMachine({ context: { n: 0 }, ${written} })`);
    const theirs = runInXState(machine, events("go", "go")).at(-1).values;
    expect(theirs.n).toBeGreaterThan(10);
    expect(runHere(described(machine), events("go", "go")).at(-1).values).toEqual(theirs);
  });
});

describe("a timer", () => {
  const machine = (waiting, more = {}) => ({
    id: "m",
    initial: "waiting",
    ...more,
    states: { waiting, early: {}, late: {} },
  });

  it.each([
    ["fires where it is alone", machine({ after: { 300: "late" }, on: { go: "early" } }), "reachable"],
    [
      "fires before a service that has no code",
      machine({ after: { 300: "late" }, invoke: { src: "load", onDone: "early" } }),
      "reachable",
    ],
    ["never fires after a shorter one that leaves", machine({ after: { 50: "early", 300: "late" } }), "unreachable"],
    ["loses to one around it", machine({ after: { 300: "late" } }, { after: { 50: ".early" } }), "unreachable"],
    ["may lose to one whose delay is not known", machine({ after: { soon: "early", 300: "late" } }), "unknown"],
  ])("%s", (_, model, verdict) => {
    expect(verdictOn(model, "late")).toBe(verdict);
  });
});

it("reads the context of YAML with its numbers and booleans", () => {
  const text = 'id: m\ninitial: a\ncontext: {n: 1, on: true, zip: "007", user: {age: 3}}\nstates: {a: {}}\n';
  expect(prepare(text).warnings).toEqual([]);
  expect(open(text).simulate([]).start.values).toEqual({ n: 1, on: true, zip: "007", "user.age": 3 });
});
