import { describe, expect, it } from "vitest";
import { replay } from "../../src/system/running/replay.ts";
import { example, nestingIn, prepare, successionsIn, transitionsIn, typeOf, walk } from "../support/models.ts";
import { open } from "../support/systems.ts";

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

describe("timing", () => {
  const runtime = { optimization: { enabled: true, pre_response_deterministic_transitions: true } };
  const early = { to: "c", guard: "{{ context.urgent }}", timing: "pre_response", run_extractors: true };
  const late = { to: "b", guard: "{{ context.done }}", requires_response: true };
  const machine = (...transitions) => agent({ a: { transitions }, b: {}, c: {} });
  const finalOf = (model) => replay(typeOf(model), { steps: [{}] }).final;

  it("tries a transition before the response first, and says so in the state's doc", () => {
    const model = { ...machine(late, early), runtime };
    expect([finalOf(model), walk(model).warnings, walk(model).stateView().states[0].doc]).toEqual([
      ["c"],
      [],
      "The transition to c is tried before the response, after the extractors.",
    ]);
  });

  it("never takes that transition where the runtime does not try it", () => {
    expect([finalOf(machine(early, late)), walk(machine(early, late)).warnings]).toMatchObject([
      ["b"],
      [{ code: "never-runs" }],
    ]);
  });

  it.each([
    [{ ...early, requires_response: true }, "together with `requires_response`"],
    [{ ...early, when: "asked" }, "together with `when`"],
    [{ to: "c", when: "asked", timing: "pre_response" }, "without a `guard` or `intent`"],
    [{ to: "c", when: "asked", timing: "parallel" }, "`speculative_state_transitions`"],
  ])("warns that the framework refuses %j", (transition, reason) => {
    expect(walk({ ...machine(transition), runtime }).warnings).toMatchObject([
      { code: "unsupported-timing", message: expect.stringContaining(reason) },
    ]);
  });
});

describe("work", () => {
  const chat = (more) => ({ group_chat: { participants: [{ id: "x" }, { id: "y" }], ...more } });

  it("warns of what a chat's style passes over", () => {
    const model = walk(agent({ s: chat({ debate: { synthesizer: "z" } }) }));
    expect([model.warnings, nestingIn(model.actionView())]).toMatchObject([
      [{ code: "never-runs", path: "states.states.s.group_chat.debate" }],
      ["s", "s/x", "s/y"],
    ]);
  });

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
        "hand off? > y [to y, at most 5 handoffs]",
        "handled > (done)",
        "x > hand off?",
        "y > handled",
      ],
    ],
    [
      { handoff: { initial_agent: "x", available_agents: ["x", "y"], max_handoffs: 2 } },
      [
        "(start) > x",
        "hand off? > handled",
        "hand off? > x [to x, at most 2 handoffs]",
        "hand off? > y [to y, at most 2 handoffs]",
        "handled > (done)",
        "x > hand off?",
        "y > hand off?",
      ],
    ],
    [{ handoff: { initial_agent: "x", available_agents: ["y"], max_handoffs: 0 } }, ["(start) > x", "x > (done)"]],
    [
      chat({ manager: { agent: "m" } }),
      [
        "(start) > x",
        "another round? > concluded",
        "another round? > x [not concluded, at most 5 rounds]",
        "concluded > (done)",
        "m > another round?",
        "x > y",
        "y > m",
      ],
    ],
    [
      chat({ style: "consensus", max_rounds: 2 }),
      [
        "(start) > x",
        "another round? > concluded",
        "another round? > x [no consensus, at most 2 rounds]",
        "concluded > (done)",
        "x > y",
        "y > another round?",
      ],
    ],
    [
      chat({ manager: { agent: "m", method: "llm_directed" }, termination: { method: "max_rounds" } }),
      [
        "(start) > next turn",
        "another round? > concluded",
        "another round? > next turn [rounds < 5]",
        "another turn? > another round?",
        "another turn? > next turn [turns < 2]",
        "concluded > (done)",
        "m > who speaks?",
        "next turn > m",
        "who speaks? > x [picked: x]",
        "who speaks? > y [picked: y]",
        "x > another turn?",
        "y > another turn?",
      ],
    ],
    [
      chat({ style: "debate", debate: { synthesizer: "z", rounds: 2 } }),
      [
        "(start) > x",
        "another round? > concluded",
        "another round? > x [rounds < 2]",
        "concluded > z",
        "x > y",
        "y > another round?",
        "z > (done)",
      ],
    ],
    [
      chat({ style: "maker_checker", maker_checker: { acceptance_criteria: "c", on_max_iterations: "escalate" } }),
      [
        "(start) > x",
        "approved? > concluded [approved]",
        "approved? > escalate",
        "approved? > x [not approved, drafts < 3]",
        "concluded > (done)",
        "escalate > (done)",
        "x > y",
        "y > approved?",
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

describe("the context", () => {
  const withGuards = (...guards) =>
    agent({
      a: { transitions: guards.map((guard, index) => ({ to: `s${index}`, guard })) },
      ...Object.fromEntries(guards.map((_, index) => [`s${index}`, {}])),
    });

  it("has an external variable for each key that a guard tests, of the kind that it is compared with", () => {
    const text = `name: A
states:
  initial: a
  states:
    a:
      transitions:
        - {to: a, guard: {context: {score: {gte: 0.80}, zip: "12345", user.verified: true, order-id: {exists: true}}}}
        - {to: a, guard: "{{ context.ready and 3 < context.tries }}"}
`;
    expect(typeOf(text).variables).toEqual([
      { name: "score", type: "number", external: true },
      { name: "zip", type: "text", external: true },
      { name: "user.verified", type: "boolean", external: true },
      { name: "order_id", external: true },
      { name: "ready", type: "boolean", external: true },
      { name: "tries", type: "number", external: true },
    ]);
    expect(edges(text)[1]).toContain("context.score >= 0.80");
  });

  const lastOf = (...guards) => open(withGuards(...guards)).reach(`s${guards.length - 1}`).answer;

  it.each([
    [['{{ context.a == "yes" }}', '{{ context.a == "no" }}'], "reachable"],
    [[{ all: ['{{ context.a == "yes" }}', '{{ context.a == "no" }}'] }], "unreachable"],
    [[{ context: { n: { gt: 1 } } }, "{{ context.n >= 2 }}"], "unreachable"],
    [[{ context: { n: { gt: 1 } } }, "{{ context.n >= 1 }}"], "reachable"],
    [
      [{ context: { a: { in: ["x", "y"] } } }, { any: ['{{ context.a == "x" }}', "{{ 'y' == context.a }}"] }],
      "unreachable",
    ],
    [[{ context: { a: "x" } }, { context: { a: { neq: "x" } } }, { context: { a: { exists: false } } }], "reachable"],
    [[{ context: { user: { exists: true } } }, { context: { "user.name": { exists: true } } }], "unreachable"],
    [["{{ context.ok }}", "{{ not context.ok }}", "{{ context.other }}"], "unreachable"],
    [[{ context: { tags: { contains: "vip" } } }], "reachable"],
    [["{{ context.items | length > 0 }}"], "unknown"],
  ])("judges the last of the guards %j", (guards, verdict) => {
    expect(lastOf(...guards)).toBe(verdict);
  });

  it("lets a step set a variable, or give a guard's value, and else takes the guard to hold", () => {
    const model = open(withGuards('{{ context.a == "yes" }}', '{{ context.a == "no" }}'));
    const after = (step) => model.simulate([{ part: "", ...step }]).final[""];
    const steps = [
      {},
      { set: { a: "no" } },
      { set: { a: "other" } },
      { guards: { "": { 'context.a == "yes"': false } } },
    ];
    expect(steps.map(after)).toEqual([["s0"], ["s1"], ["a"], ["s1"]]);
  });

  it("declares nothing for a guard that is constant", () => {
    expect(typeOf(withGuards("context.ready", { any: ["always", "{{ context.a }}"] })).variables).toBeUndefined();
  });
});
