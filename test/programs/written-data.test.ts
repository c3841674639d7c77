import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createActor, fromPromise, waitFor } from "xstate";
import { WRITERS } from "../../src/formats/write-model.ts";
import { DIALER } from "../support/dialer.ts";
import { inside, onePart, rootPart } from "../support/models.ts";
import { folderWith } from "../support/python-models.ts";
import { seededRandom } from "../support/random-models.ts";
import { forScion, randomChartWithData, randomStepsWithData } from "../support/random-programs.ts";
import { machineIn, runHere, runInScion, runInXState } from "../support/run-written.ts";

const write = (format, model, depth?) => WRITERS[format](rootPart(model, depth));
const ENGINES = { scxml: runInScion, "xstate-js": (text, steps) => runInXState(machineIn(text), steps) };
const FORMATS = Object.keys(ENGINES);
const run = async (format, model, steps) => ENGINES[format](write(format, model).text, steps);
const first = (name, more = {}) => ({ name, initial: true, ...more });

/** SCXML holds each `let` as data too. */
const only = (run, like) =>
  run.map(({ states, values }, index) => ({
    states,
    values: Object.fromEntries(Object.keys(like[index].values).map((key) => [key, values[key]])),
  }));

describe.each([
  ["scxml", "scxml", 25],
  ["scxml", "xstate", 20],
  ["scxml", "bundle", 15],
  ["xstate-js", "xstate", 25],
  ["xstate-js", "scxml", 20],
  ["xstate-js", "bundle", 15],
])("%s, from random machines with data under the rules of %s", (format, semantics, least) => {
  it("runs in its own engine to the same states and values, unless a warning says why not", async () => {
    let compared = 0;
    for (let seed = 0; seed < 40 * Number(process.env.SEEDS ?? 1); seed++) {
      const random = seededRandom(seed);
      const type = randomChartWithData(random, {
        sends: semantics !== "bundle",
        testsStatesInActions: format === "xstate-js" && semantics === "xstate",
      });
      const model = onePart({ ...(format === "scxml" ? forScion(type) : type), semantics });
      const steps = randomStepsWithData(random, 12);
      const { text, warnings } = write(format, model);
      // No input overtakes in these runs.
      const ours = warnings.every((warning) => warning.startsWith("An input can come before")) && runHere(model, steps);
      if (!ours) continue;
      // SCION ends the whole machine where its innermost states are all final, even inside others.
      const finals = format === "scxml" ? type.states.filter(({ kind }) => kind === "final") : [];
      const end = ours.findIndex(({ states }) => finals.some(({ name }) => states.includes(name)));
      const expected = end < 0 ? ours : ours.slice(0, end);
      if (expected.length < 4) continue;
      const theirs = await ENGINES[format](text, steps.slice(0, expected.length - 1));
      expect(only(theirs, expected), `seed ${seed}`).toEqual(expected);
      compared++;
    }
    expect(compared).toBeGreaterThanOrEqual(least);
  });
});

it.each([
  ["scxml", "scxml", 12],
  ["scxml", "bundle", 12],
  ["xstate", "xstate", 12],
  ["xstate", "bundle", 8],
])(
  "reads back %s, from random machines with data under the rules of %s, to the same runs",
  (format, semantics, least) => {
    let compared = 0;
    for (let seed = 0; seed < 20 * Number(process.env.SEEDS ?? 1); seed++) {
      const random = seededRandom(seed);
      const type = randomChartWithData(random, {
        sends: semantics !== "bundle",
        testsStatesInActions: format === semantics,
      });
      const model = onePart({ ...type, semantics });
      const steps = randomStepsWithData(random, 12);
      const { text, warnings } = write(format, model);
      const ours = warnings.every((warning) => warning.startsWith("JSON cannot hold")) && runHere(model, steps);
      if (!ours) continue;
      expect(only(runHere(text, steps), ours), `seed ${seed}`).toEqual(ours);
      compared++;
    }
    expect(compared).toBeGreaterThanOrEqual(least);
  },
);

it("writes back what SCXML does where code fails", async () => {
  const document = `<scxml name="M" datamodel="ecmascript"><datamodel><data id="n" expr="0"/><data id="box" expr="null"/></datamodel>
    <state id="a">
      <onentry><script>throw 1</script><assign location="n" expr="100"/></onentry>
      <onentry><assign location="n" expr="n + 1"/></onentry>
      <transition event="go" cond="box.size > 1" target="b"/>
      <transition event="error.execution"><assign location="n" expr="n * 10"/></transition>
    </state><state id="b"/></scxml>`;
  const { text } = write("scxml", document);
  const steps = [{ event: "go" }];
  const original = await runInScion(document, steps, { mayFail: true });
  expect(original[0]).toEqual({ states: ["a"], values: { n: 10, box: null } });
  expect(await runInScion(text, steps, { mayFail: true })).toEqual(original);
  expect(runHere(document, steps)).toEqual(original);
});

describe.each(FORMATS)("%s", (format) => {
  const doing = (text, variables, more = {}) =>
    onePart({
      variables,
      states: [first("a")],
      transitions: [{ from: "a", to: "a", event: "go", effect: "x" }],
      actions: [{ name: "x", do: text }],
      ...more,
    });
  const valuesAfter = async (model, data?) => (await run(format, model, [{ event: "go", data }]))[1].values;

  it("starts with a part's values, and counts", async () => {
    const steps = [{ event: "dial", data: { urgent: true } }, ...Array(3).fill({ event: "busy" })];
    expect(
      (await run(format, DIALER, steps)).map(({ states, values }) => `${states} ${values.tries}/${values.limit}`),
    ).toEqual(["idle 0/2", "calling 0/2", "calling 1/2", "calling 2/2", "failed 2/2"]);
  });

  it("gives each part its own variables, which a part above can read and set", async () => {
    const Lamp = {
      variables: [{ name: "level", initial: 1 }],
      guards: [{ name: "bright", holds_when: "level > 1" }],
      states: [first("off"), "on"],
      transitions: [{ from: "off", to: "on", event: "go", guard: "bright" }],
    };
    const Top = {
      states: [first("watching"), "seen"],
      transitions: [{ from: "watching", to: "seen", event: "look", if: "right=on and left=off", effect: "copy" }],
      actions: [{ name: "copy", do: "left.level := right.level + 1" }],
    };
    const parts = [
      { name: "left", type: "Lamp" },
      { name: "right", type: "Lamp", values: { level: 5 } },
    ];
    const model = { types: { Top, Lamp }, root: { name: "M", type: "Top", parts } };
    const [, , last] = await run(format, model, [{ event: "go" }, { event: "look" }]);
    expect(last.values).toEqual({ "left.level": 6, "right.level": 5 });
    expect(last.states).toContain("seen");
    expect(write(format, model, 0).warnings).toEqual([
      expect.stringMatching(/^A guard that .* not written, is only a name: "right=on and left=off"/),
      expect.stringMatching(/^Code that .* not written, is left out: "copy"/),
    ]);
  });

  it("renames a variable that would be code, or hide what the code uses", async () => {
    const names = ["class", "Math", "In", "_event", "__proto__", "context", "a", "a.b", "x²"];
    const model = doing(
      `let check = 1; ${names.map((name) => `${name} := max(${name}, 0) + check`).join("; ")}`,
      names.map((name, index) => ({ name, initial: index * 10 })),
    );
    expect(Object.values(await valuesAfter(model)).slice(0, names.length)).toEqual(
      names.map((_, index) => index * 10 + 1),
    );
    expect(write(format, model).warnings).toEqual([expect.stringMatching(/^These variables are renamed/)]);
  });

  it("does not run a guard's name as code", async () => {
    const transitions = [{ from: "a", to: "a", event: "go", guard: "n = 1" }];
    const { text } = write(format, doing("", [{ name: "n", initial: 0 }], { transitions }));
    expect(text).toContain(format === "scxml" ? 'cond="n_1" target="a" bp:guard="n = 1"' : 'guard: "n = 1"');
  });

  it("passes data without fields, and tests for a field that is absent", async () => {
    const variables = [{ name: "n", initial: 0 }];
    const transitions = [
      { from: "a", to: "a", event: "go", effect: "x" },
      { from: "a", to: "a", event: "on", effect: "y" },
    ];
    const actions = [
      { name: "x", do: "raise on(event + 1)" },
      { name: "y", do: "n := event" },
    ];
    expect(await valuesAfter(doing("", variables, { transitions, actions }), 4)).toEqual({ n: 5 });
    const absent = doing("if event.user.age == null { n := -1 } else { n := event.user.age }", variables);
    expect([await valuesAfter(absent), await valuesAfter(absent, { user: { age: 3 } })]).toEqual([{ n: -1 }, { n: 3 }]);
  });

  const n = [{ name: "n", initial: 1 }];
  it.each([
    [/^A division by zero .*: "1 \/ n"/, doing("n := 1 / n + n / 2", n)],
    [/^Reading what was never set .*: "n"/, doing("n := n + 1", ["n"])],
    [/^Code that fails will .*: "x"/, doing('fail "no"', n)],
    [/^Code that cannot be read.*: "x"/, doing('n := opaque("it is secret")', n)],
    [/^Ranges .*: "n"/, doing("", [{ ...n[0], range: [0, 1] }])],
    [/^Nothing sets an external variable.*: "n"/, doing("", [{ ...n[0], external: true }])],
    [/^What actions send to other parts .*: "x"/, doing("send ping(k: n)", n)],
    [
      /^When the machine ends.*: "z"/,
      doing("n := 2", n, { states: [first("a"), { name: "z", kind: "final", exit_actions: "x" }] }),
    ],
    [/^What a part sends to itself .*: "x"/, doing("send ping to self", n)],
  ])("warns: %s", (pattern, model) => {
    expect(write(format, model).warnings).toEqual([expect.stringMatching(pattern)]);
  });
});

it.each([
  [/^A test of states in an action .*: "x"/, { from: "a", to: "b", event: "go", effect: "x" }],
  [/^A transition without an event that changes nothing .*: "a"/, { from: "a", targets: [] }],
  [/^A transition to a history state from within .*: "a"/, { from: "a", to: "h", event: "go" }],
  [/^An input can come before what a part sends to itself: "y"/, { from: "a", to: "b", event: "go", effect: "y" }],
])("warns where SCXML would not do as XState does: %s", (pattern, transition) => {
  const model = onePart({
    semantics: "xstate",
    variables: [{ name: "was", initial: false }],
    states: [first("p"), inside("p", "a", { initial: true }), inside("p", "b"), inside("p", "h", { kind: "history" })],
    transitions: [transition],
    actions: transition.effect && [
      { name: transition.effect, do: transition.effect === "x" ? "was := in(a)" : "send go to self" },
    ],
  });
  expect(write("scxml", model).warnings).toEqual([expect.stringMatching(pattern)]);
  expect(write("xstate-js", model).warnings).toEqual([]);
});

describe("an invoked service", () => {
  const loader = (semantics, done, failed, result) =>
    onePart({
      semantics,
      variables: [{ name: "size", initial: 0 }],
      states: [first("loading", { invokes: [{ src: "load", id: "job" }] }), "ready", "failed"],
      transitions: [
        { from: "loading", to: "ready", event: done, effect: "keep" },
        { from: "loading", to: "failed", event: failed },
      ],
      actions: [{ name: "keep", do: `size := ${result}` }],
    });

  it.each([
    ["done.invoke.job", "error.platform.job"],
    ["done.invoke", "error"],
    ["done.invoke.*", "error.*"],
  ])("ends and fails in XState where SCXML takes %s and %s", async (done, failed) => {
    const machine = machineIn(write("xstate-js", loader("scxml", done, failed, "event.bytes")).text);
    async function endOf(load) {
      const actor = createActor(machine.provide({ actors: { load: fromPromise(load) } })).start();
      const { value, context } = await waitFor(actor, (snapshot) => snapshot.value !== "loading");
      return [value, context.size];
    }
    expect(await endOf(async () => ({ bytes: 7 }))).toEqual(["ready", 7]);
    expect(await endOf(() => Promise.reject(new Error("offline")))).toEqual(["failed", 0]);
  });

  it.each(["xstate.done.actor.job", "xstate.done.actor.*"])("ends in SCION where XState takes %s", async (done) => {
    const { text } = write("scxml", loader("xstate", done, "xstate.error.actor.job", "event.output.bytes"));
    const child =
      '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0"><final id="end"><donedata><param name="bytes" expr="7"/></donedata></final></scxml>';
    // SCION itself runs the service, and names the event of its end.
    const path = join(folderWith({ load: child }), "written.scxml");
    const [, ended] = await runInScion(text, [{ awaits: "ready" }], { path });
    expect(ended).toEqual({ states: ["ready"], values: { size: 7 } });
    expect(text).toContain('<transition event="error.platform.job" target="failed"/>');
  });
});

it("lets SCXML's wildcard take the end of a state in XState", async () => {
  const model = `<scxml name="M"><state id="a"><transition event="done.state" target="b"/><final id="z"/></state><state id="b"/></scxml>`;
  expect(await run("xstate-js", model, [])).toEqual([{ states: ["b"], values: {} }]);
});

it("warns where SCXML would run an outer state's effects before an inner one's", () => {
  const model = onePart({
    states: [{ ...first("p"), is_parallel: true }, inside("p", "a"), inside("p", "b")],
    transitions: ["a", "p"].map((from) => ({ from, targets: [], event: "go", effect: from })),
    actions: ["a", "p"],
  });
  expect(write("scxml", model).warnings).toEqual([expect.stringMatching(/^On these events, an outer state's .*"go"/)]);
});
