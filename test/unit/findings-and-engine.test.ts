import { describe, expect, it } from "vitest";
import { findInModel } from "../../src/index.ts";
import { SEMANTICS_NAMES } from "../../src/model/bundle.ts";
import { resolveCheckedType } from "../../src/model/resolve-type.ts";
import { compile } from "../../src/statechart/compile.ts";
import { possibleStates } from "../../src/statechart/possible-states.ts";
import { replay } from "../../src/system/running/replay.ts";
import { inside, onePart, prepare, sample, typeOf } from "../support/models.ts";
import { EVENTS, GUARDS, randomChart, randomSteps } from "../support/random-charts.ts";
import { seededRandom } from "../support/random-models.ts";
import { regions } from "../support/shapes.ts";
import { open } from "../support/systems.ts";

const findingsOf = (model) => findInModel(prepare(model, { name: "M" }).value);
const listed = (model) => findingsOf(model).map(({ severity, code, name }) => `${severity} ${code} ${name}`);
const serious = (model) => listed(model).filter((line) => !line.startsWith("note"));
const diagram = (...lines) => ["stateDiagram-v2", ...lines].join("\n");

it.each([
  ["check-unlabelled-branches.mmd", []],
  ["check-lone-parallel-composite.mmd", []],
  ["check-composite-without-initial.mmd", ["warning no-initial-state Washing"]],
  [
    "unreachable-regions-without-initial.mmd",
    ["warning no-initial-state region 1", "warning no-initial-state region 2"],
  ],
  ["unreachable-after-region-reset.yaml", []],
  ["scenario-two-guards-together.yaml", []],
  ["scenario-with-history.yaml", []],
])("raises no false alarm on %s", (file, findings) => {
  expect(listed(sample(file))).toEqual(findings);
});

it.each([
  ["no `[*]`", diagram("a --> b", "b --> a"), ["warning no-initial-state a"]],
  ["a `[*]` only inside a state", diagram("a --> P", "state P {", "[*] --> x", "}"), ["warning no-initial-state a"]],
  ["a repeated label", diagram("[*] --> a", "a --> b : go", "a --> c : go"), ["warning ambiguous-transition a"]],
  [
    "a way out of a state with no `[*]`",
    diagram("[*] --> P", "state P {", "x --> y", "}", "y --> Out"),
    ["warning no-initial-state P"],
  ],
  ["a state that nothing leads to", diagram("[*] --> a", "b --> a"), ["error unreachable-state b"]],
])("judges a sketch with %s", (_, model, findings) => {
  expect(serious(model)).toEqual(findings);
});

it("finds a state whose only way in is always overridden", () => {
  const states = [{ name: "p", initial: true }, inside("p", "a", { initial: true }), "out"];
  const transitions = [
    { from: "a", to: "a", event: "go" },
    { from: "p", to: "out", event: "go" },
  ];
  expect(serious(onePart({ states, transitions }))).toEqual(["error unreachable-state out"]);
  expect(serious(onePart({ states, transitions: transitions.with(0, { ...transitions[0], guard: "g" }) }))).toEqual([]);
});

it("fails a scenario in which the machine never comes to rest", () => {
  const states = [
    { name: "a", initial: true },
    { name: "c", kind: "choice" },
  ];
  const transitions = [
    { from: "a", to: "c", event: "go" },
    { from: "c", to: "c" },
  ];
  expect(findingsOf(onePart({ states, transitions, scenarios: [{ name: "s", events: ["go"] }] }))).toMatchObject([
    { code: "scenario-fails", message: expect.stringContaining("fails at step 1: the machine never comes to rest") },
    { code: "endless-cascade", message: expect.stringContaining('"M" takes "go", and then goes round "c"') },
  ]);
});

it("takes two inline guards for two guards", () => {
  const states = [{ name: "a", initial: true }, { name: "c", kind: "choice" }, "x", "y"];
  const guard = "<inline>";
  const transitions = [
    { from: "a", to: "c", event: "go", guard },
    { from: "c", to: "x", guard },
    { from: "c", to: "y", else: true },
  ];
  expect(serious(onePart({ states, transitions, scenarios: [{ name: "s", events: ["go"], final: "y" }] }))).toEqual([]);
});

it("finds no ambiguity between inline guards, and keeps each one's effect", () => {
  const states = [{ name: "a", initial: true }, "x", "y"];
  const guarded = { from: "a", event: "go", guard: "<inline>" };
  const transitions = [
    { ...guarded, to: "x", effect: "first" },
    { ...guarded, to: "x", effect: "second" },
    { ...guarded, to: "y" },
  ];
  const model = onePart({ states, transitions, actions: ["first", "second"] });
  expect(serious(model)).toEqual([]);
  const { steps } = replay(typeOf(model), { steps: [{ event: "go", guards: { "a on go: <inline>": false } }] });
  expect(steps[0].effect).toBe("second");
});

describe("a guard that one step asks twice", () => {
  const counter = (effect) => `<scxml>
    <state id="a"><transition event="go" cond="n &lt; 3" target="b">${effect}</transition></state>
    <state id="b"><transition cond="n &lt; 3" target="more"/><transition target="full"/></state>
    <final id="more"/><final id="full"/>
  </scxml>`;
  const counting = counter('<log label="count"/>');

  it("can change only if an action has run in between", () => {
    expect(serious(counting)).toEqual([]);
    expect(serious(counter(""))).toEqual(["error unreachable-state full"]);
  });

  it("keeps its value unless the step gives it another", () => {
    const endOf = (guards) => replay(typeOf(counting), { steps: [{ event: "go", guards }] }).final;
    expect([endOf({}), endOf({ "n < 3 (again)": false })]).toEqual([["more"], ["full"]]);
    expect(() => endOf({ "n < 4 (again)": false })).toThrow('has no guard "n < 4 (again)"');
  });

  it("is searched with both values, in a run that can be played", () => {
    const { reach, simulate } = open(counting);
    const { steps } = reach("full");
    expect(steps).toEqual([{ part: "", event: "go", guards: { "": { "n < 3": true, "n < 3 (again)": false } } }]);
    expect(simulate(steps).final).toEqual({ "": ["full"] });
  });
});

it("lets a scenario cross an eventless transition", () => {
  const transitions = [
    { from: "a", to: "b", event: "go" },
    { from: "b", to: "c" },
  ];
  const scenarios = ["a", "b", "c"].map((final) => ({ name: final, events: ["go"], final }));
  expect(serious(onePart({ states: [{ name: "a", initial: true }, "b", "c"], transitions, scenarios }))).toEqual([
    "error scenario-fails a",
  ]);
});

it("notes a dead end inside a state that is left only when it ends", () => {
  const model = diagram(
    "[*] --> W",
    "state W {",
    "[*] --> a",
    "a --> [*] : ok",
    "a --> failed : error",
    "}",
    "W --> [*]",
  );
  expect(listed(model)).toEqual(["note dead-end-state failed"]);
});

it("follows an agent's rules for what can fire", () => {
  const transitions = [
    { to: "bare" },
    { to: "manual", intent: "i", auto: false },
    { to: "always", guard: "yes" },
    { to: "overridden", intent: "j" },
  ];
  const states = { s: { transitions }, bare: {}, manual: {}, always: {}, overridden: {} };
  expect(serious({ name: "A", states: { initial: "s", states } })).toEqual(
    ["bare", "manual", "overridden"].map((name) => `error unreachable-state ${name}`),
  );
});

describe("tg-model's flat machines", () => {
  const flat = (states, transitions) => onePart({ semantics: "tg-model", states, transitions });

  it("warns of a transition that reads as inherited, and does not count on it", () => {
    const model = flat(
      ["box", inside("box", "a", { initial: true }), "out"],
      [{ from: "box", to: "out", event: "go" }],
    );
    expect(serious(model)).toEqual(["error unreachable-state out", "warning nesting-ignored box"]);
    expect(findingsOf(model).at(-1).message).toContain('a transition on "go" that "a" does not inherit');
  });

  it("does not advise a second initial state", () => {
    const model = flat(
      [{ name: "a", initial: true }, "box", inside("box", "b")],
      [{ from: "a", to: "box", event: "go" }],
    );
    expect(serious(model)).toEqual(["error unreachable-state b", "warning nesting-ignored box"]);
  });

  it("accepts a box that only groups states", () => {
    expect(listed(flat(["box", inside("box", "a", { initial: true })], [{ from: "a", to: "a", event: "go" }]))).toEqual(
      [],
    );
  });
});

describe("a scenario among thirty independent guards", () => {
  function verdicts(scenario) {
    const model = regions(30, 1);
    model.types.T.states.push("gone");
    model.types.T.transitions.push({ from: "all", to: "gone", event: "stop" });
    model.types.T.scenarios = [{ name: "s", events: Array(10).fill("tick"), ...scenario }];
    return serious(model);
  }

  it("passes where one guard must fail", () => {
    expect([verdicts({ final: "b0" }), verdicts({ final: "b29" })]).toEqual([[], []]);
  });

  it("fails where its events cannot lead to its end, or one is unknown", () => {
    const fails = ["error scenario-fails s"];
    expect([verdicts({ final: "gone" }), verdicts({ events: ["tick", "tick", "tock"] })]).toEqual([fails, fails]);
  });

  it("is called neither passed nor failed where the search runs out", () => {
    expect(verdicts({ events: ["tick", "stop", "stop"] })).toEqual(["warning exploration-incomplete s"]);
  });
});

it.each(SEMANTICS_NAMES)("never contradicts a replay of a random machine under the semantics %s", (semantics) => {
  let unreachable = 0;
  for (let seed = 0; seed < 30; seed++) {
    const random = seededRandom(seed);
    const chart = {
      ...randomChart(random, { hasPseudoStates: true }),
      semantics,
      guards: GUARDS,
      no_inheritance: seed % 5 === 0,
    };
    // tg-model has one initial state in all.
    if (semantics === "tg-model") for (const state of chart.states) state.initial &&= !state.parent_state;
    const type = typeOf(onePart(chart));
    const walks = Array.from(
      { length: 4 },
      () => replay(type, { steps: randomSteps(random, 25, [...EVENTS, null]) }).steps,
    );
    const reached = new Set(walks.flat().flatMap(({ to }) => to));

    // The events of a run in which every step fires, and where it ends, make a scenario that holds.
    const { steps, warnings = [] } = replay(type, { steps: randomSteps(random, 4) });
    const stuck = steps.findIndex(({ outcome }) => outcome !== "fired");
    const run = steps.slice(0, stuck < 0 ? undefined : stuck);
    const isEndless = warnings.some(({ code }) => code === "endless-step");
    const final = run.at(-1)?.to.findLast((name) => !name.includes("(from"));
    const findings = findingsOf(
      onePart({ ...chart, scenarios: isEndless ? [] : [{ name: "s", events: run.map(({ event }) => event), final }] }),
    );

    const alarms = findings.filter(
      ({ code, name }) => code === "scenario-fails" || (code === "unreachable-state" && reached.has(name)),
    );
    const bound = new Set(
      [...possibleStates(compile(resolveCheckedType(type).machine)).states].map(({ name }) => name),
    );
    expect([alarms, [...reached].filter((name) => !bound.has(name))], `seed ${seed}`).toEqual([[], []]);
    unreachable += findings.filter(({ code }) => code === "unreachable-state").length;
  }
  expect(unreachable).toBeGreaterThan(10);
});

it.each(["bundle", "mermaid", "scxml"])("keeps every configuration legal under the semantics %s", (semantics) => {
  for (let seed = 0; seed < 40; seed++) {
    const random = seededRandom(seed);
    const { states, ...rest } = randomChart(random, { hasPseudoStates: true });
    // Without forks, no two states of one level are active together.
    for (const state of states) if (state.kind === "fork") state.kind = "choice";
    const type = typeOf(onePart({ states, ...rest, semantics, guards: GUARDS }));
    for (const { to } of replay(type, { steps: randomSteps(random, 25, [...EVENTS, null]) }).steps) {
      const active = states.filter(({ name }) => to.includes(name));
      const isLegal = (parent) => {
        const count = (list) =>
          list.filter(({ parent_state, kind }) => parent_state === parent?.name && (!parent?.is_parallel || !kind))
            .length;
        return parent?.is_parallel ? count(active) === count(states) : count(active) <= 1;
      };
      const orphans = active.filter(({ parent_state }) => parent_state && !to.includes(parent_state));
      expect([[undefined, ...active].every(isLegal), orphans], `seed ${seed}`).toEqual([true, []]);
    }
  }
});
