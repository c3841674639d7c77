import { describe, expect, it } from "vitest";
import { example, nestingIn, prepare, successionsIn, transitionsIn, walk } from "../support/models.ts";

const agent = (states, more = {}) => ({
  name: "A",
  system_prompt: "x",
  states: { initial: Object.keys(states)[0], states, ...more },
});
const edges = (model) => transitionsIn(walk(model).stateView());

it("reads the example whole, with no warning", () => {
  const model = walk(example("helpdesk-agent.yaml"));
  const view = model.stateView();
  expect(nestingIn(view)).toEqual([
    "answered",
    "human",
    "solving",
    "solving/draft",
    "solving/research*",
    "solving/review",
    "triage*",
  ]);
  expect(view.states.find((state) => state.name === "triage")).toMatchObject({
    entry_action: "tool: look_up_customer",
    do_action: "handoff: receptionist, billing, shipping",
  });
  const count = (origin) => view.transitions.filter((transition) => transition.origin === origin).length;
  // Every state but `solving`, which hands over to its initial child, can be the current one.
  expect(["declared", "timeout", "global", "fallback"].map(count)).toEqual([5, 1, 6, 6]);
  expect(view.transitions).toContainEqual(
    expect.objectContaining({ guard: 'context.approved == "no"', priority: 10, trigger: "" }),
  );
  expect(model.warnings).toEqual([]);
});

it.each([
  ["{{ context.a > 1 }}", "context.a > 1"],
  ["{{ a }} and {{ b }}", "{{ a }} and {{ b }}"],
  [{ all: ["{{ a or b }}", "{{ c }}"] }, "(a or b) and c"],
  [{ any: ["{{ a }}", "{{ b }}"] }, "a or b"],
  [{ context: { a: { exists: false }, "b.c": { gte: 2 } } }, "context.a does not exist and context.b.c >= 2"],
  [
    { context: { a: { in: ["x", 1] }, b: { contains: "y" }, c: { neq: true } } },
    'context.a in ["x", 1] and context.b contains "y" and context.c != true',
  ],
  [{ context: { a: "plain", b: { gt: 1, lt: 3 } } }, 'context.a == "plain" and context.b == {gt: 1, lt: 3}'],
])("writes the guard %j as text", (guard, text) => {
  expect(walk(agent({ a: { transitions: [{ to: "a", guard }] } })).stateView().transitions[0].guard).toBe(text);
});

it("warns of a guard that can never fail", () => {
  const { warnings } = walk(agent({ a: { transitions: [{ to: "a", guard: "context.ready" }] } }));
  expect(warnings).toMatchObject([{ code: "constant-guard", message: expect.stringContaining("always true") }]);
});

it("warns of a transition that nothing can fire", () => {
  const { warnings } = walk(agent({ a: { transitions: [{ to: "a" }] } }));
  expect(warnings).toMatchObject([{ code: "never-runs", path: "states.states.a.transitions[0]" }]);
});

it("takes `intent` before `when` as the trigger", () => {
  expect(
    edges(
      agent({
        a: {
          transitions: [
            { to: "a", intent: "i", when: "w" },
            { to: "a", when: "w" },
          ],
        },
      }),
    ),
  ).toEqual(["a > a: i", "a > a: w"]);
});

it("resolves a top-level name before a sibling, and a global target from each state", () => {
  const inner = { from: { transitions: [{ to: "x" }, { to: "y" }] }, x: {}, y: {} };
  const view = walk(
    agent({ p: { initial: "from", states: inner }, x: null }, { global_transitions: [{ to: "p.y", intent: "g" }] }),
  ).stateView();
  const target = (transition) => view.states.find((state) => state.id === transition.target);
  const declared = view.transitions.filter(({ origin }) => origin === "declared").map(target);
  expect(declared.map(({ name, parent_state }) => [name, parent_state !== null]).sort()).toEqual([
    ["x", false],
    ["y", true],
  ]);
  expect(
    view.transitions.filter(({ origin }) => origin === "global").map((transition) => target(transition).name),
  ).toEqual(["y", "y", "y", "y"]);
});

it("draws a fallback only from states that have a candidate", () => {
  const model = agent(
    { a: { transitions: [{ to: "b", when: "w" }] }, b: {}, c: {} },
    { fallback: "c", max_no_transition: 2 },
  );
  expect(edges(model)).toEqual(["a > b: w", "a > c: [turns without a transition >= 2]"]);
});

describe("work", () => {
  it.each([
    [{ delegate: "x" }, ["(start) > x", "x > (done)"]],
    [{ pipeline: { stages: ["x", { id: "y" }, "x"] } }, ["(start) > x", "x > (done)", "x > y", "y > x"]],
    [
      { concurrent: { agents: ["x", "y"], aggregation: { strategy: "all" } } },
      [
        "(start) > concurrent__fork",
        "concurrent__fork > x",
        "concurrent__fork > y",
        "concurrent__join > (done)",
        "x > concurrent__join",
        "y > concurrent__join",
      ],
    ],
    [
      { handoff: { initial_agent: "x", available_agents: ["y"] } },
      [
        "(start) > x",
        "hand off? > handled",
        "hand off? > y [to y]",
        "handled > (done)",
        "x > hand off?",
        "y > handled",
      ],
    ],
    [
      { group_chat: { participants: [{ id: "x" }, { id: "y" }], debate: { synthesizer: "z" } } },
      [
        "(start) > x",
        "another round? > concluded",
        "another round? > x [not concluded, at most 5 rounds]",
        "concluded > z",
        "x > y",
        "y > another round?",
        "z > (done)",
      ],
    ],
  ])("draws %j inside an action named as its state", (work, successions) => {
    const view = walk(agent({ s: work })).actionView();
    expect(successionsIn(view)).toEqual(successions);
    expect(nestingIn(view).filter((path) => !path.startsWith("s/"))).toEqual(["s"]);
  });

  it("keeps apart the work of two states with one name", () => {
    const parent = (delegate) => ({ states: { s: { delegate } } });
    expect(nestingIn(walk(agent({ p: parent("x"), q: parent("y") })).actionView())).toEqual(["s", "s", "s/x", "s/y"]);
  });
});

it("keeps no prompt, key or argument, in the bundle or in a message", () => {
  const state = {
    prompt: "SECRET",
    extract: [{ key: "k", description: "SECRET" }],
    on_enter: [{ prompt: "SECRET" }, { tool: "t", args: { key: "SECRET" } }, { set_context: { k: "SECRET" } }],
    pipeline: { stages: [{ id: "x", input: "SECRET" }] },
  };
  const { value, warnings } = prepare({
    ...agent({ s: state }),
    system_prompt: "SECRET",
    llms: { default: { api_key: "SECRET" } },
  });
  expect(value.typeOf(value.outline.parts[0]).states[0].entry_action).toBe("prompt, tool: t, set_context");
  expect([warnings, JSON.stringify([value.outline, ...value.bundle.types.values()]).includes("SECRET")]).toEqual([
    [],
    false,
  ]);
  expect(JSON.stringify(prepare("name: A\napi_key: SECRET\nstates: [\n  x: }"))).not.toContain("SECRET");
});

it("gives each fault its line", () => {
  const { errors, warnings } = prepare(`name: A
states:
  initial: frist
  states:
    first:
      max_turns: 3
      transitons: []
      transitions:
        - to: secnd
        - {to: first, guard: {not: x}}
    second:
`);
  expect(errors.map(({ line, code }) => `${line} ${code}`)).toEqual([
    "3 dangling-reference",
    "9 dangling-reference",
    "10 invalid-value",
  ]);
  expect(warnings.map(({ line, code }) => `${line} ${code}`)).toEqual(["7 unknown-key", "6 never-runs"]);
});
