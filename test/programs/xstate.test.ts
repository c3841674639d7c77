import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createMachine, initialTransition, not, raise, stateIn, transition } from "xstate";
import { writeXState } from "../../src/formats/xstate/write-xstate.ts";
import { replay } from "../../src/system/running/replay.ts";
import { onePart, prepare, rootPart, transitionsIn, typeOf, walk } from "../support/models.ts";
import { ROOT } from "../support/paths.ts";
import { folderWith } from "../support/python-models.ts";
import { GUARDS, randomChart, randomSteps, withoutOwnHistory } from "../support/random-charts.ts";
import { seededRandom } from "../support/random-models.ts";
import { runCli } from "../support/service.ts";
import { open } from "../support/systems.ts";

const namesIn = (value) =>
  typeof value === "string" ? [value] : Object.entries(value).flatMap(([name, inner]) => [name, ...namesIn(inner)]);

/** XState's own active states after each step. */
function runInXState(config, steps) {
  let values = {};
  const machine = createMachine(config).provide({
    guards: Object.fromEntries(GUARDS.map((guard) => [guard, () => values[guard] ?? true])),
    actions: { "xstate.raise": raise((_, params) => params.event) },
  });
  let [snapshot] = initialTransition(machine);
  return steps.map(({ event, guards = {} }) => {
    values = guards;
    if (snapshot.status === "active") [snapshot] = transition(machine, snapshot, { type: event });
    return namesIn(snapshot.value).sort();
  });
}

/** Ours, or nothing if a step never ends, which XState would run for ever. */
function runHere(model, steps) {
  const type = typeOf(model);
  const known = (guards = {}) =>
    Object.fromEntries(Object.entries(guards).filter(([name]) => type.guards.some((guard) => guard.name === name)));
  const { steps: taken, warnings = [] } = replay(type, {
    steps: steps.map(({ event, guards }) => ({ event, guards: known(guards) })),
  });
  return warnings.some(({ code }) => code === "endless-step") ? undefined : taken.map(({ to }) => to.toSorted());
}

const EVENTS = ["a", "a.x", "a.x.y", "b", "c"];

/** A configuration as people write one: keys repeat, targets are relative, and the machine has transitions of its own. */
function randomConfig(random) {
  const nodes = [];
  function add(depth, path, isRegion) {
    const node = { id: path.length > 0 ? random.maybe(`n${nodes.length}`) : "m" };
    nodes.push({ node, path });
    if (depth > 2 || (depth > 0 && random.int(10) > (isRegion ? 8 : 3))) return node;
    const keys = ["p", "q", "r"].slice(0, 2 + random.int(2));
    const isParallel = random.int(4) === 0;
    Object.assign(node, isParallel ? { type: "parallel" } : { initial: random.pick(keys) });
    node.states = Object.fromEntries(keys.map((key) => [key, add(depth + 1, [...path, key], isParallel)]));
    if (!isParallel && random.int(3) === 0) {
      node.states.end = { type: "final" };
      nodes.push({ node: node.states.end, path: [...path, "end"] });
    }
    return node;
  }
  const config = add(0, [], false);
  for (const { node, path } of nodes.filter(({ node }) => node.type !== "final")) {
    function target() {
      const to = random.pick(nodes.slice(1));
      const startsWith = (start) =>
        start.every((key, index) => to.path[index] === key) && to.path.length > start.length;
      if (startsWith(path) && random.int(2) === 0) return `.${to.path.slice(path.length).join(".")}`;
      if (path.length > 0 && startsWith(path.slice(0, -1))) return to.path.slice(path.length - 1).join(".");
      return `#${to.node.id ?? ["m", ...to.path].join(".")}`;
    }
    const one = () =>
      random.int(3) === 0
        ? target()
        : {
            target: random.maybe(target(), 0.9),
            guard: random.maybe(random.pick([...GUARDS, { type: "g" }])),
            reenter: path.length > 0 && random.int(4) === 0,
          };
    const some = () => (random.int(4) === 0 ? [one(), one()] : one());
    node.on = Object.fromEntries(
      random.times(path.length > 0 ? 3 : 1, () => [random.pick([...EVENTS, "a.*", "a.x.*", "*"]), some()]),
    );
    if (path.length > 0 && node.states) node.onDone = random.maybe(some(), 0.4);
    if (path.length > 0 && !node.states) node.always = random.maybe({ target: target(), guard: "h" }, 0.05);
  }
  return JSON.parse(JSON.stringify(config));
}

it("reads random machines that step as in XState, and writes them back so that they still do", () => {
  let compared = 0;
  for (let seed = 0; seed < 150 * Number(process.env.SEEDS ?? 1); seed++) {
    const random = seededRandom(seed);
    const config = randomConfig(random);
    const steps = [{ event: "c" }, ...randomSteps(random, 15, EVENTS)];
    const ours = runHere(config, steps);
    if (!ours) continue;
    expect(ours, `seed ${seed}`).toEqual(runInXState(config, steps));
    const written = JSON.parse(writeXState(rootPart(config)).text);
    expect(runInXState(written, steps), `seed ${seed}, written`).toEqual(ours);
    expect(runHere(written, steps), `seed ${seed}, read back`).toEqual(ours);
    compared++;
  }
  expect(compared).toBeGreaterThan(100);
});

it.each(["xstate", "scxml", "bundle"])(
  "writes random %s machines that XState runs as we do, or says why not",
  (semantics) => {
    let compared = 0;
    for (let seed = 0; seed < 100; seed++) {
      const random = seededRandom(seed);
      const model = onePart({ ...withoutOwnHistory(randomChart(random)), semantics, guards: GUARDS });
      const { text, warnings } = writeXState(rootPart(model));
      const steps = randomSteps(random, 20);
      const ours = runHere(model, steps);
      if (!ours || warnings.some((warning) => !warning.includes("`raise`"))) continue;
      expect(runInXState(JSON.parse(text), steps), `seed ${seed}`).toEqual(ours);
      expect(runHere(text, steps), `seed ${seed}, read back`).toEqual(ours);
      compared++;
    }
    expect(compared).toBeGreaterThan(40);
  },
);

const FETCHER = {
  id: "fetcher",
  initial: "idle",
  states: {
    idle: {
      on: { FETCH: { target: "loading", guard: { type: "online" }, actions: [{ type: "track", params: { n: 1 } }] } },
    },
    loading: { invoke: { src: "load", id: "job", onDone: "ready", onError: "failed" }, after: { 5000: "failed" } },
    failed: { always: [{ target: "idle", guard: "canRetry" }] },
    ready: { type: "final" },
  },
};

it("keeps XState's names for timers and services, both ways", () => {
  const { stateView, warnings } = walk(FETCHER);
  expect(warnings).toEqual([]);
  expect(transitionsIn(stateView())).toEqual([
    "failed > idle: [canRetry]",
    'idle > loading: FETCH [online] / track {"n":1}',
    "loading > failed: xstate.after.5000.fetcher.loading",
    "loading > failed: xstate.error.actor.job",
    "loading > ready: xstate.done.actor.job",
  ]);
  expect(open(FETCHER).findings()).toEqual([]);
  const { text } = writeXState(rootPart(FETCHER));
  expect(JSON.parse(text).states.loading).toEqual({ id: "fetcher.loading", ...FETCHER.states.loading });
  expect(transitionsIn(walk(text).stateView())).toEqual(transitionsIn(stateView()));
});

it("reads version 4's spellings", () => {
  const config = {
    id: "door",
    type: "parallel",
    states: {
      lock: {
        initial: "on",
        states: {
          on: { on: [{ event: "TURN", target: "off", cond: "hasKey" }] },
          off: { on: { "": { target: "on", cond: { type: "timedOut" } } } },
        },
      },
      leaf: {
        initial: "shut",
        onEntry: "chime",
        on: { RESET: "leaf", SHUT: ".shut" },
        states: {
          shut: { on: { PUSH: { target: "open", in: "lock.off" }, SHUT: null } },
          open: {},
          last: { type: "history", history: true },
        },
      },
    },
  };
  const step = (event) => ({ event, guards: { timedOut: false } });
  const { steps } = replay(typeOf(config), { steps: ["PUSH", "TURN", "PUSH", "SHUT", "RESET"].map(step) });
  expect(steps.map(({ outcome, to, actions }) => [outcome, to.join(" "), actions])).toEqual([
    ["guard_failed", "lock on leaf shut", undefined],
    ["fired", "lock off leaf shut", undefined],
    ["fired", "lock off leaf open", undefined],
    ["fired", "lock off leaf shut", undefined],
    ["fired", "lock on leaf shut", ["chime"]],
  ]);
});

it("tells the end of a state from that of a namesake inside it", () => {
  const inner = { initial: "busy", states: { busy: { on: { stop: "end" } }, end: { type: "final" } } };
  const config = {
    initial: "job",
    states: { job: { initial: "job", states: { job: inner }, onDone: "over" }, over: {} },
  };
  expect(runHere(config, [{ event: "stop" }])).toEqual([["end", "job", "job"]]);
});

it("gives a wrong target or value its line and column", () => {
  const text = (target) =>
    `{\n  "initial": "idle",\n  "states": {\n    "idle": { "on": { "GO": ${target} } },\n    "busy": {}\n  }\n}`;
  expect(prepare(text('"bussy"'), { name: "M" }).errors).toMatchObject([
    { line: 4, column: 23, message: expect.stringContaining('Did you mean "busy"?') },
  ]);
  expect(prepare(text('{ "target": true }'), { name: "M" }).errors).toMatchObject([{ code: "invalid-value", line: 4 }]);
});

it.each([
  ["0.5", undefined],
  ["0.5", "own.id"],
  ["waits.short", undefined],
])("writes the delay %s back whole, in a state with the id %s", (delay, id) => {
  const config = { id: "m", initial: "a", states: { a: { id, after: { [delay]: "b" } }, b: {} } };
  expect(JSON.parse(writeXState(rootPart(config)).text).states.a).toEqual({ id: id ?? "m.a", after: { [delay]: "b" } });
});

it("reads version 4's list of delays", () => {
  const config = { id: "m", initial: "a", states: { a: { after: [{ delay: 500, target: "b" }] }, b: {} } };
  const { warnings, stateView } = walk(config);
  expect(warnings).toEqual([]);
  expect(transitionsIn(stateView())).toEqual(["a > b: xstate.after.500.m.a"]);
});

it("knows a machine that has neither an id nor an initial state", () => {
  expect(typeOf({ states: { a: { on: { GO: "b" } }, b: {} } }).semantics).toBe("xstate");
});

it("refuses a misspelled kind of history, and warns of an id that two states have", () => {
  const config = (states) => ({ id: "m", initial: "a", states });
  expect(prepare(config({ a: { states: { h: { type: "history", history: "depp" } } } })).errors).toMatchObject([
    { code: "invalid-value", path: "states.a.states.h.history" },
  ]);
  const twins = config({ a: { id: "x", on: { GO: "#x" } }, b: { id: "x" } });
  expect(prepare(twins).warnings).toMatchObject([{ code: "duplicate-name", path: "states.a" }]);
  expect(runHere(twins, [{ event: "GO" }])).toEqual(runInXState(twins, [{ event: "GO" }]));
});

it("writes a test of states so that XState finds its implementation by the name in the warning", () => {
  const { text, warnings } = writeXState(
    rootPart(
      onePart({
        states: [{ name: "a", initial: true }, "b"],
        transitions: [{ from: "a", to: "b", event: "go", guard: "away" }],
        guards: [{ name: "away", holds_when: "not b" }],
      }),
    ),
  );
  expect(warnings).toEqual([expect.stringMatching(/implementation of these guards: "away"\.$/)]);
  const machine = createMachine(JSON.parse(text)).provide({ guards: { away: not(stateIn("#b")) } });
  expect(transition(machine, initialTransition(machine)[0], { type: "go" })[0].value).toBe("b");
  expect(typeOf(text).guards).toEqual([{ name: "away", holds_when: "not in(b)" }]);
});

it("writes a guard of its own for each choice's `yes`", () => {
  const diagram = "state p <<choice>>\nstate q <<choice>>\n[*] --> p\np --> q : yes\nq --> a : yes";
  const { p, q } = JSON.parse(writeXState(rootPart(`stateDiagram-v2\n${diagram}`)).text).states;
  expect([p.always.guard, q.always.guard]).toEqual(["p: yes", "q: yes"]);
});

it("names an agent's transition that it leaves out", () => {
  const transitions = [{ from: "a", to: "b", event: "go", manual: true }];
  const model = onePart({ semantics: "agent", states: [{ name: "a", initial: true }, "b"], transitions });
  expect(writeXState(rootPart(model)).warnings).toEqual([
    'Transitions that an agent never takes by itself are left out: "a to b".',
  ]);
});

describe("a module", () => {
  const source = `import { and, assign, not, raise, setup, stateIn } from "xstate";
console.log("loaded");
const context: { self?: unknown } = {};
context.self = context;
export const door = setup({ guards: { unlocked: not(stateIn("#locked")) }, actions: { ring: raise({ type: "RING" }) } }).createMachine({
  type: "parallel",
  context,
  states: {
    lock: { initial: "locked", states: { locked: { id: "locked", on: { TURN: "free" } }, free: {} } },
    leaf: { initial: "shut", states: {
      shut: { on: { PUSH: { target: "open", guard: "unlocked", actions: ["ring", assign({ n: 1 })] }, KICK: { target: "open", guard: () => false } } },
      open: { on: { RING: { target: "rung", guard: and([stateIn({ lock: "free" })]) } } },
      rung: {},
    } },
  },
});
export const other = { initial: "a", states: { a: {} } };
`;
  function run(files, ...args) {
    const cwd = folderWith({ "package.json": '{"type": "module"}', ...files });
    symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
    return runCli(args, { cwd });
  }

  it("is imported, with its functions as guards and actions", async () => {
    const { stdout, stderr } = await run({ "machine.ts": source }, "export", "machine.ts:door");
    expect(stderr).toBe("loaded\n");
    expect(transitionsIn(walk(stdout).stateView())).toEqual([
      "locked > free: TURN",
      'open > rung: RING [in {"lock":"free"}]',
      "shut > open: KICK [false]",
      "shut > open: PUSH [unlocked] / ring, xstate.assign",
    ]);
    const { steps } = replay(typeOf(stdout), { steps: ["PUSH", "TURN", "PUSH"].map((event) => ({ event })) });
    expect([steps[0].outcome, steps[2].to]).toEqual(["guard_failed", ["lock", "free", "leaf", "rung"]]);
  });

  it("keeps guards apart that are different functions, whatever their names and code", async () => {
    const source = `import { createMachine, not } from "xstate";
const over = (limit) => ({ context }) => context.n > limit;
export const m = createMachine({ initial: "a", states: { a: { on: {
  ADD: [{ guard: over(9), actions: "ring" }, { guard: over(5), actions: "blink" }],
  GO: [{ target: "b", guard: { type: "big", params: (x) => x.event } }, { target: "c", guard: { type: "big", params: (x) => x.context } }],
  END: { target: "b", guard: not((x) => x.left || x.right) },
} }, b: { type: "final" }, c: { type: "final" } } });`;
    const { stdout, stderr } = await run({ "m.js": source }, "export", "m.js");
    expect(stderr).toBe("");
    expect(transitionsIn(walk(stdout).stateView())).toEqual([
      "a > a: ADD [context.n > limit (2)] / blink",
      "a > a: ADD [context.n > limit] / ring",
      "a > b: END [not (x.left || x.right)]",
      'a > b: GO [big "x.event"]',
      'a > c: GO [big "x.context"]',
    ]);
    expect(open(stdout).findings()).toEqual([]);
  });

  const gate = ({ above = "const ADULT = 18;", age = "20", guard = "context.age >= ADULT", more = "" } = {}) =>
    `import { fromPromise, setup } from "xstate";
${above}
export const machine = setup({
  guards: { allowed: ({ context }) => ${guard} },
  actors: { greet: fromPromise(async () => "hello${more}") },
}).createMachine({
  id: "gate", initial: "outside", context: { age: ${age}, seen: [1${more && ", 2"}] },
  states: {
    outside: { on: { enter: { guard: "allowed", target: "inside" } } },
    inside: { invoke: { src: "greet" } },
  },
});`;

  it.each(["m.js", "m.ts"])("has the constants and functions of %s, and nothing that can change", async (file) => {
    const above = "const ADULT = 18;\nconst isAdult = ({ age }) => age >= ADULT;\nexport let isOpen = true;";
    const files = { [file]: gate({ above, guard: "isAdult(context) && isOpen" }) };
    const { stdout } = await run(files, "reach", file, "inside");
    expect(stdout).toContain(`${file}:6: The guard "allowed" of "gate" is not known: \`isOpen\` comes from outside`);
  });

  it.each([
    ["the context", {}, { age: "10" }, /age.*20.*10/s],
    ["a named guard", {}, { guard: "context.age < ADULT" }, /age >= 18.*age < 18/s],
    ["a constant", {}, { above: "const ADULT = 21;" }, /age >= 18.*age >= 21/s],
    ["what opaque code captures", { above: "let ADULT = 18;" }, { above: "let ADULT = 21;" }, /allowed/],
    ["a list and a service", {}, { more: "!" }, /^(?=.*\[1\].*\[1, 2\])(?=.*inside)/s],
  ])("shows an edit of %s", async (_, before, after, shown) => {
    const { stdout } = await run({ "old.js": gate(before), "new.js": gate(after) }, "diff", "old.js", "new.js");
    expect(stdout).toMatch(shown);
  });

  it("refuses a transition that is a function", async () => {
    const files = {
      "m.js": 'export const m = { initial: "a", states: { a: { on: { GO: () => ({ target: "a" }) } } } };',
    };
    expect(await run(files, "check", "m.js")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Only XState 4 and 5"),
    });
  });

  it.each(["module", "commonjs"])("is read by its nearest tsconfig.json, in a package of the type %s", async (type) => {
    const files = {
      "tsconfig.json": '{"compilerOptions": {"paths": {"@app/*": ["./elsewhere/*"]}}}',
      "shop/package.json": JSON.stringify({ type }),
      "shop/tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"@app/*": ["src/*"]}}}',
      "shop/src/shared/steps.ts": 'export enum Step { Cart = "cart", Paid = "paid" }',
      "shop/src/machines/shop.ts": `import { createMachine } from "xstate";
import { Step } from "@app/shared/steps";
export const shop = createMachine({
  initial: Step.Cart,
  states: { [Step.Cart]: { on: { PAY: Step.Paid } }, [Step.Paid]: { type: "final" } },
});`,
    };
    const { stdout, stderr } = await run(files, "export", "shop/src/machines/shop.ts");
    expect(stderr).toBe("");
    expect(transitionsIn(walk(stdout).stateView())).toEqual(["cart > paid: PAY"]);
  });

  it("may be CommonJS with one machine, and else says what it exports or why it fails", async () => {
    const files = {
      "machine.ts": source,
      "one.cjs": 'exports.m = { initial: "a", states: { a: {} } };',
      "bad.js": "\nnull.x;",
    };
    expect(
      await Promise.all(["one.cjs", "machine.ts:dor", "bad.js:m"].map((target) => run(files, "check", target))),
    ).toMatchObject([
      { code: 0, stdout: expect.stringContaining("m: 0 errors") },
      { code: 1, stderr: expect.stringContaining("Try machine.ts:door. It exports: door, other.") },
      { code: 1, stderr: expect.stringMatching(/bad\.js failed to import: Cannot read.*\n.*bad\.js:2/) },
    ]);
  });
});
