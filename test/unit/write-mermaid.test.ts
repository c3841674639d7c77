import { describe, expect, it } from "vitest";
import { writeMermaid } from "../../src/formats/mermaid/write-mermaid.ts";
import { toMermaid } from "../../src/index.ts";
import { replay } from "../../src/system/running/replay.ts";
import { DIALER } from "../support/dialer.ts";
import {
  example,
  inside,
  nestingIn,
  onePart,
  prepare,
  rootPart,
  sample,
  system,
  toggle,
  transitionsIn,
  typeOf,
  walk,
} from "../support/models.ts";
import { EVENTS, GUARDS, randomChart, randomSteps } from "../support/random-charts.ts";
import { seededRandom } from "../support/random-models.ts";

const written = (model) => writeMermaid(rootPart(model)).text;
const linesOnlyIn = (one, other) =>
  one
    .split("\n")
    .filter((line) => !other.split("\n").includes(line))
    .map((line) => line.trim());

/** A replay, or why there is none. */
function outcomeOf(type, steps) {
  try {
    return replay(type, { steps });
  } catch (thrown) {
    return thrown.message;
  }
}

const ODD_NAMES = [
  "Half full",
  "a, b",
  "state",
  "待机",
  "x / y [z]",
  "root",
  "s1_start",
  "9 lives",
  'say "hi";',
  "direction",
  "else",
];

/** A random chart, with all that a machine can hold besides. */
function richChart(random, semantics) {
  const { maybe, pick, int } = random;
  const { states, transitions, actions } = randomChart(random, { hasPseudoStates: int(2) === 0 });
  const childrenOf = (name) => states.filter((state) => state.parent_state === name);
  const parallel = states.filter((state) => state.is_parallel);
  const initial_transitions = [];
  actions.push("x, y", { name: "twin 1", label: "twin", raises: "c" }, { name: "twin 2", label: "twin" });

  for (const transition of transitions) {
    if (transition.event && int(6) === 0)
      Object.assign(transition, { events: [transition.event, "e, f"], event: undefined });
    if (int(6) === 0)
      Object.assign(transition, {
        effects: [transition.effect, pick(["x, y", "twin 1", "twin 2"])],
        effect: undefined,
      });
    if (!transition.guard && int(10) === 0)
      Object.assign(transition, pick([{ else: true }, { guard: "else" }, { guard: "inside" }]));
    if (parallel.length > 0 && transition.to && int(8) === 0)
      Object.assign(transition, {
        targets: childrenOf(pick(parallel).name)
          .slice(0, 2)
          .map(({ name }) => name),
        to: undefined,
      });
    if (semantics !== "agent") continue;
    Object.assign(transition, {
      intent: maybe(true),
      prose: maybe("e, f", 0.3),
      guard_value: maybe(int(2) === 0, 0.1),
      manual: maybe(true, 0.1),
      cooldown: maybe(2, 0.2),
      origin: pick(["declared", "declared", "declared", "global", "timeout", "fallback"]),
    });
  }
  for (const state of [...states]) {
    const [first] = childrenOf(state.name);
    const deep = first && pick([first, ...childrenOf(first.name)]);
    // tg-model is flat, and has no initial transitions within states.
    if (deep && semantics !== "tg-model" && int(4) === 0)
      initial_transitions.push({
        parent_state: state.name,
        to: deep.name,
        guard: "g",
        label: maybe("h"),
        effect: maybe("x, y"),
      });
    if (state.kind === "history" && int(2) === 0)
      transitions.push({ from: state.name, to: childrenOf(state.parent_state)[0].name, effect: "x, y" });
    if (state.entry_actions && int(4) === 0) state.entry_actions.push("x, y");
    else if (int(6) === 0)
      Object.assign(state, { entry_actions: undefined, entry_action: pick(["x, y", "mere text"]) });
    state.label = maybe(pick(ODD_NAMES), 0.1);
  }
  const guards = [...GUARDS, "else", { name: "inside", holds_when: "s0" }];
  let text = JSON.stringify({
    semantics,
    no_inheritance: maybe(true, 0.1),
    states,
    initial_transitions,
    transitions,
    actions,
    guards,
  });
  for (const [index, name] of random.shuffle(ODD_NAMES).entries()) {
    if (int(2) === 0)
      text = text.replace(new RegExp(`(?<="|done\\.state\\.)s${index + 1}"`, "g"), JSON.stringify(name).slice(1));
  }
  return JSON.parse(text);
}

it.each(["bundle", "mermaid", "tg-model", "agent", "scxml", "xstate"])(
  "writes random machines that read back and behave the same under the semantics %s",
  (semantics) => {
    let fired = 0;
    for (let seed = 0; seed < 25; seed++) {
      const random = seededRandom(seed);
      const chart = richChart(random, semantics);
      // Some of the changes make two transitions alike.
      const model = prepare(onePart(chart));
      if (!model.ok) continue;
      const text = written(model);
      const readBack = prepare(text, { name: "M" });
      const before = typeOf(model);
      const after = typeOf(readBack);
      const used = new Set([...chart.transitions, ...chart.initial_transitions].map(({ guard }) => guard));
      const steps = randomSteps(random, 25, [...EVENTS, "e, f", undefined]).map(({ event, guards }) => ({
        event,
        guards: Object.fromEntries(Object.entries(guards).filter(([guard]) => used.has(guard))),
      }));
      const expected = outcomeOf(before, steps);
      expect(outcomeOf(after, steps), `seed ${seed}\n${text}`).toEqual(expected);
      expect(linesOnlyIn(written(readBack), text), `seed ${seed}`).toEqual([]);
      const idsIn = (prepared) =>
        walk(prepared)
          .stateView()
          .states.map(({ id }) => id);
      expect(idsIn(readBack), `seed ${seed}`).toEqual(idsIn(model));
      fired += expected.steps?.filter(({ outcome }) => outcome === "fired").length ?? 0;
    }
    expect(fired).toBeGreaterThan(50);
  },
);

it.each(["elevator.mmd", "helpdesk-agent.yaml", "oven.yaml"])("writes %s so that it is drawn the same", (file) => {
  const [before, after] = [example(file), written(example(file))].map((text) => walk(text, { name: "M" }));
  expect([nestingIn(after.stateView()), transitionsIn(after.stateView()), after.warnings]).toEqual([
    nestingIn(before.stateView()),
    transitionsIn(before.stateView()),
    [],
  ]);
});

it("keeps the order of two transitions on one event", () => {
  const type = typeOf(written(sample("round-trip-changes-order.mmd")));
  expect(replay(type, { steps: [{ event: "sort" }] }).final).toEqual(["Premium"]);
});

it("writes a small machine as one would by hand", () => {
  expect(writeMermaid(rootPart(toggle()))).toEqual({
    text: `---
title: "M"
---
stateDiagram-v2
    %% machine: {"semantics":"bundle"}
    state "off" as off
    state "on" as on
    [*] --> off
    off --> on : go [ready]
`,
    warnings: [],
  });
});

describe("one edit gives a one-line diff", () => {
  const type = (...more) => ({
    states: [...more, { name: "Half full", initial: true }, "待机", inside("待机", "Half full")],
    transitions: [{ from: ["Half full"], to: ["待机", "Half full"], event: "pour" }],
    actions: [...more, { name: "Boil it", then: "cool" }, "cool"],
  });
  it.each([
    ["a machine", written, 'state "A new one" as A_new_one'],
    ["a state view", (model) => toMermaid(walk(model).stateView()), 'state "A new one" as A_new_one'],
    ["a flowchart", (model) => toMermaid(walk(model).actionView()), 'A_new_one("A new one")'],
  ])("in %s", (_, write, line) => {
    const [before, after] = [write(onePart(type())), write(onePart(type("A new one")))];
    expect([linesOnlyIn(after, before), linesOnlyIn(before, after)]).toEqual([[line], []]);
  });
});

it("draws several parts as boxes, and says that they do not read back as parts", () => {
  const { text, warnings } = writeMermaid(rootPart(system({ p: toggle().types.T, q: toggle().types.T })));
  expect(nestingIn(walk(text).stateView())).toEqual(["p", "p/off*", "p/on", "q", "q/off*", "q/on"]);
  expect(text).toContain("q_off --> q_on : go [ready]");
  expect(warnings).toEqual([expect.stringContaining("drawn as boxes")]);
});

it("names what it leaves out, in warnings and in comments", () => {
  const own = {
    ...toggle().types.T,
    actions: [{ name: "unused", emits: "ping", doc: "x" }],
    guards: [{ name: "ready", holds_when: "p=on" }],
    scenarios: [{ name: "s", events: ["go"] }],
  };
  const { text, warnings } = writeMermaid(rootPart(system({ p: toggle().types.T }, own), 0));
  expect(warnings.map((sentence) => sentence.split(/[ ,]/)[0])).toEqual([
    "Action",
    "Ports",
    "Scenarios",
    "A",
    "Parameters",
  ]);
  for (const sentence of warnings) expect(text).toContain(`%% ${sentence}\n`);
  expect(walk(text).warnings).toEqual([]);
});

it("refuses a comment of ours that is wrong, by line", () => {
  const { errors } = prepare('stateDiagram-v2\n%% machine: {"semantics":"uml"}\na --> b', { name: "M" });
  expect(errors).toMatchObject([{ line: 2, message: "This `machine` comment must hold a valid `semantics`." }]);
});

it("keeps of data only the labels, and says so", () => {
  const { text, warnings } = writeMermaid(rootPart(DIALER));
  expect(transitionsIn(walk(text).stateView())).toContain("idle > calling: dial [signal > 20 or event.urgent] / begin");
  expect(warnings).toEqual([
    "Scenarios and rules are left out.",
    "Mermaid has no data, so variables, the data of events and the statements of actions are left out.",
    "A condition on data or on another part is only a name, so that guard must be given.",
  ]);
});

it("keeps an `if` on the machine's own states, and statements that only raise", () => {
  const transitions = [{ from: "a", to: "a", event: "go", if: "not in(b)", effect: "ring" }];
  const model = onePart({
    states: [{ name: "a", initial: true }, "b"],
    transitions,
    actions: [{ name: "ring", do: "raise rung" }],
  });
  const { text, warnings } = writeMermaid(rootPart(model));
  expect(warnings).toEqual([]);
  expect(typeOf(text)).toMatchObject({
    guards: [{ name: "not in(b)", holds_when: "not in(b)" }],
    actions: [{ name: "ring", raises: ["rung"] }],
  });
});
