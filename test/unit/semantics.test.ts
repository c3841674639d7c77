import { describe, expect, it } from "vitest";
import { replay } from "../../src/system/running/replay.ts";
import { inside, onePart, typeOf } from "../support/models.ts";

const initial = { initial: true };
const top = (name, more = {}) => ({ name, ...more });
const run = (model, ...steps) =>
  replay(typeOf(model), { steps: steps.map((step) => (typeof step === "string" ? { event: step } : step)) });
const diagram = (...lines) => ["stateDiagram-v2", ...lines].join("\n");
const statesAfterEach = ({ steps }) => steps.map(({ to }) => to.filter((name) => !name.startsWith("region")).join(" "));

describe("a bundle", () => {
  const logged = (name, parent?, more = {}) =>
    inside(parent, name, { entry_actions: `+${name}`, exit_actions: `-${name}`, ...more });
  const nested = (transition) =>
    onePart({
      states: [logged("p", undefined, initial), logged("a", "p", initial), logged("b", "p")],
      transitions: [{ from: "p", events: ["go", "run"], effects: ["x", "y"], ...transition }],
      actions: ["x", "y", "+p", "-p", "+a", "-a", "+b", "-b"],
    });

  it.each([
    [{ to: "b" }, ["-a", "-p", "x", "y", "+p", "+b"]],
    [{ to: "b", internal: true }, ["-a", "x", "y", "+b"]],
    [{ to: "p", internal: true }, ["-a", "x", "y", "+a"]],
    [{ targets: [] }, undefined],
  ])("runs exit actions, effects and entry actions of %j", (transition, actions) => {
    for (const event of ["go", "run"]) {
      const [step] = run(nested(transition), event).steps;
      expect([step.outcome, step.effect, step.actions]).toEqual(["fired", "x, y", actions]);
    }
  });

  it("enters several targets, and an initial state at any depth", () => {
    const model = onePart({
      states: [
        top("idle"),
        inside("idle", "outer"),
        inside("outer", "deep"),
        top("both", { is_parallel: true }),
        ...["l", "r"].flatMap((side) => [
          inside("both", side),
          inside(side, `${side}1`, initial),
          inside(side, `${side}2`),
        ]),
      ],
      initial_transitions: [{ to: "deep" }],
      transitions: [{ from: "deep", targets: ["l2", "r2"], event: "go" }],
    });
    expect(run(model, "go").steps).toMatchObject([
      { from: ["idle", "outer", "deep"], to: ["both", "l", "l2", "r", "r2"] },
    ]);
  });

  it("takes else last, wherever it is declared", () => {
    for (const otherwise of [{ else: true }, { guard: "else" }]) {
      const transitions = [
        { from: "a", to: "b", event: "go", ...otherwise },
        { from: "a", to: "c", event: "go", guard: "g" },
      ];
      const model = onePart({ states: [top("a", initial), "b", "c"], transitions });
      expect([run(model, "go").final, run(model, { event: "go", guards: { g: false } }).final]).toEqual([["c"], ["b"]]);
    }
  });

  it("takes else after a transition without a guard, and an initial transition with a guard first", () => {
    expect(run(diagram("state c <<choice>>", "[*] --> c", "c --> b : else", "c --> a"), {}).final).toEqual(["a"]);
    const starts = diagram("[*] --> cold : [else]", "[*] --> hot : [warm]");
    expect([run(starts).final, run(starts, { guards: { warm: false } }).final]).toEqual([["hot"], ["cold"]]);
  });

  it("tells apart two choices that have the same answers", () => {
    const model = diagram(
      "state c <<choice>>",
      "state d <<choice>>",
      "[*] --> c",
      "c --> d : yes",
      "c --> n1 : no",
      "d --> y : yes",
      "d --> n2 : no",
    );
    expect(run(model, { guards: { "d: yes": false } }).final).toEqual(["n2"]);
  });

  it("leaves a state whose history default leads out of it", () => {
    const model = onePart({
      states: [top("i", initial), "q", inside("q", "h", { kind: "history", initial: true }), "setup"],
      transitions: [
        { from: "i", to: "q", event: "go" },
        { from: "h", to: "setup" },
      ],
    });
    expect(run(model, "go").final).toEqual(["setup"]);
  });

  it("ends only its own of two states with one name", () => {
    const region = (side) => [
      inside("p", side),
      inside(side, "w", initial),
      inside(["p", side, "w"], `${side}1`, initial),
      inside(["p", side, "w"], `${side}2`, { kind: "final" }),
      inside(side, `${side} next`),
    ];
    const moves = (side) => [
      { from: `${side}1`, to: `${side}2`, event: side },
      { from: ["p", side, "w"], to: `${side} next`, event: "done.state.w" },
    ];
    const model = onePart({
      states: [top("p", { ...initial, is_parallel: true }), ...region("l"), ...region("r")],
      transitions: [...moves("l"), ...moves("r")],
    });
    expect(run(model, "l").final).toEqual(["p", "l", "l next", "r", "w", "r1"]);
  });

  it("ends a parallel state when a parallel region of it ends last", () => {
    const region = (parent, name) => [
      inside(parent, name),
      inside(name, `${name}1`, initial),
      inside(name, `${name}2`, { kind: "final" }),
    ];
    const model = onePart({
      states: [
        top("p", { ...initial, is_parallel: true }),
        ...region("p", "r"),
        inside("p", "q", { is_parallel: true }),
        ...region("q", "s"),
        "out",
      ],
      transitions: [
        { from: "r1", to: "r2", event: "r" },
        { from: "s1", to: "s2", event: "s" },
        { from: "p", to: "out", event: "done.state.p" },
      ],
    });
    expect(run(model, "r", "s").final).toEqual(["out"]);
  });

  it("lets a higher priority beat an inner state and an earlier region", () => {
    const regions = ["state P {", "[*] --> a", "a --> a2 : go", "--", "[*] --> b", "}", "[*] --> P"];
    expect(run(diagram(...regions, "P --> Out : go {priority 1}"), "go").final).toEqual(["Out"]);
    expect(run(diagram(...regions, "b --> Out : go {priority 1}"), "go").final).toEqual(["Out"]);
  });

  it("offers raised events and done.state within the step", () => {
    const model = onePart({
      states: [
        top("job", initial),
        inside("job", "work", initial),
        inside("job", "end", { kind: "final" }),
        top("check", { entry_actions: "ask" }),
        "ok",
      ],
      transitions: [
        { from: "work", to: "end", event: "finish" },
        { from: "job", to: "check", event: "done.state.job" },
        { from: "check", to: "ok", event: "answer" },
      ],
      actions: [{ name: "ask", raises: "answer" }],
    });
    expect(run(model, "finish").steps).toMatchObject([{ to: ["ok"], effect: "", actions: ["ask"] }]);
  });

  it.each([
    [false, "p outer first"],
    [true, "p outer second"],
  ])("takes a history state's default, and then remembers (deep: %s)", (deep, resumed) => {
    const model = onePart({
      states: [
        top("off", initial),
        "p",
        inside("p", "plain", initial),
        inside("p", "outer"),
        inside("outer", "first", initial),
        inside("outer", "second"),
        inside("p", "h", { kind: "history", deep }),
      ],
      transitions: [
        { from: "h", to: "outer" },
        { from: "off", to: "h", event: "on" },
        { from: "first", to: "second", event: "next" },
        { from: "p", to: "off", event: "off" },
      ],
    });
    expect(statesAfterEach(run(model, "on", "next", "off", "on"))).toEqual([
      "p outer first",
      "p outer second",
      "off",
      resumed,
    ]);
  });

  it("remembers the last state when it leaves by way of a choice", () => {
    const model = diagram(
      "[*] --> P",
      "state P {",
      "state c <<choice>>",
      "[*] --> a",
      "a --> b : next",
      "b --> c : leave",
      "[H]",
      "}",
      "c --> Out",
      "Out --> [H] : back",
    );
    expect(run(model, "next", "leave", "back").final).toEqual(["P", "b"]);
  });

  it("warns of a step that never ends", () => {
    const model = diagram(
      "state c <<choice>>",
      "state d <<choice>>",
      "[*] --> a",
      "a --> c : go",
      "c --> d",
      "d --> c",
    );
    expect(run(model, "go").warnings).toMatchObject([{ code: "endless-step", path: "steps[0]" }]);
  });
});

describe("a join", () => {
  const forked = [
    "state f <<fork>>",
    "state j <<join>>",
    "[*] --> s",
    "s --> f : go",
    "f --> a",
    "f --> b",
    "j --> end",
  ];

  it("waits for branches that end on different events, and can be resumed from there", () => {
    const model = diagram(...forked, "a --> j : a done", "b --> j : b done");
    expect(statesAfterEach(run(model, "go", "a done", "b done"))).toEqual(["a b", "b j (from a)", "end"]);
    expect(replay(typeOf(model), { from: ["b", "j (from a)"], steps: [{ event: "b done" }] }).final).toEqual(["end"]);
  });

  it("runs each branch's effect, and takes one of a branch's alternative ends", () => {
    const model = diagram(
      ...forked,
      "a --> a1 : x",
      "a --> a2 : y",
      "a1 --> j",
      "a2 --> j : / two",
      "b --> j : / other",
    );
    expect(run(model, "go", {}, "y", {}).steps.map(({ outcome, effect }) => `${outcome} ${effect}`)).toEqual([
      "fired ",
      "no_match ",
      "fired ",
      "fired two, other",
    ]);
  });

  it("does not wait for a branch that leads elsewhere", () => {
    const model = diagram(...forked, "f --> log", "a --> j", "a --> a2 : retry", "a2 --> j", "b --> j");
    expect(run(model, "go", {}).final).toEqual(["end", "log"]);
  });

  it("waits for a branch that is still on its way, though that could also start all over", () => {
    const model = diagram(...forked, "a --> j", "b --> b2 : next", "b2 --> j", "b --> s : abort");
    expect(statesAfterEach(run(model, "go", {}, "next", {}))).toEqual(["a b", "a b", "a b2", "end"]);
  });

  it("lets a branch wait that comes out of a choice, or straight from the fork", () => {
    const checked = diagram(
      "state c <<choice>>",
      ...forked,
      "a --> c : check",
      "c --> j : [ok]",
      "c --> bad : [else]",
      "b --> j : ready",
    );
    expect(statesAfterEach(run(checked, "go", "check", "ready"))).toEqual(["a b", "b j (from c)", "end"]);
    const direct = diagram(...forked.filter((line) => line !== "f --> b"), "f --> j", "a --> j : done");
    expect(statesAfterEach(run(direct, "go", "done"))).toEqual(["a j (from f)", "end"]);
  });

  it("forgets an earlier run's branch when the fork fires again", () => {
    const model = diagram(...forked, "a --> j : a done", "b --> j : b done", "b --> s : abort");
    expect(run(model, "go", "a done", "abort", "go", "b done").final).toEqual(["a", "j (from b)"]);
  });

  it("does not wait where it only merges alternatives", () => {
    const model = diagram(
      "state j <<join>>",
      "[*] --> s",
      "s --> a : x",
      "s --> b : y",
      "a --> j",
      "b --> j",
      "j --> end",
    );
    expect(run(model, "y", {}).final).toEqual(["end"]);
  });
});

describe("an eventless transition", () => {
  const chain = (semantics) =>
    onePart({
      semantics,
      states: [top("a", initial), "b", "c"],
      transitions: [
        { from: "a", to: "b", event: "go" },
        { from: "b", to: "c" },
      ],
    });

  it("waits for a step without an event in a bundle, and not in SCXML", () => {
    expect([statesAfterEach(run(chain("bundle"), "go", {})), run(chain("scxml"), "go").final]).toEqual([
      ["b", "c"],
      ["c"],
    ]);
  });

  it("leaves a composite state that has no end to wait for", () => {
    expect(run(diagram("[*] --> P", "state P {", "[*] --> a", "}", "P --> Out"), {}).final).toEqual(["Out"]);
    expect(run(diagram("[*] --> P", "state P {", "a --> [*]", "}", "P --> Out"), {}).final).toEqual(["Out"]);
  });
});

describe("tg-model", () => {
  const model = onePart({
    semantics: "tg-model",
    states: ["box", inside("box", "a", initial), "out"],
    transitions: [{ from: "box", to: "out", event: "go" }],
  });

  it("inherits nothing, and starts from a state that is named with its box", () => {
    expect(replay(typeOf(model), { from: ["box", "a"], steps: [{ event: "go" }] }).steps).toMatchObject([
      { outcome: "no_match", to: ["a"] },
    ]);
  });
});

describe("an agent", () => {
  const agent = (transitions, { state = {}, machine = {} } = {}) => ({
    name: "A",
    states: {
      initial: "s",
      states: { s: { transitions, ...state }, x: { transitions: [{ to: "s", intent: "back" }] }, y: {} },
      ...machine,
    },
  });
  const guard = "{{ g }}";
  const failing = (event?) => ({ event, guards: { g: false } });

  it.each([
    [
      "a true guard before an intent of higher priority",
      [
        { to: "x", intent: "i", priority: 9 },
        { to: "y", guard },
      ],
      "i",
      "y",
    ],
    [
      "the intent once that guard fails",
      [
        { to: "x", intent: "i", priority: 9 },
        { to: "y", guard },
      ],
      failing("i"),
      "x",
    ],
    ["an intent whose own guard failed", [{ to: "x", intent: "i", guard }], failing("i"), "x"],
    [
      "an intent before prose of higher priority",
      [
        { to: "x", when: "i", priority: 9 },
        { to: "y", intent: "i" },
      ],
      "i",
      "y",
    ],
    ["prose that stands beside an intent", [{ to: "x", intent: "i", when: "w" }], "w", "x"],
    ["no prose that has a guard", [{ to: "x", when: "w", guard }], failing("w"), "s"],
    [
      "the guard of the higher priority",
      [
        { to: "x", guard },
        { to: "y", guard: "{{ h }}", priority: 1 },
      ],
      {},
      "y",
    ],
    ["nothing with auto: false", [{ to: "x", intent: "i", guard, auto: false }], "i", "s"],
    ["no bare `to`", [{ to: "x" }], {}, "s"],
    ["a guard without braces, whatever is said of it", [{ to: "x", guard: "g" }], failing(), "x"],
    ["`any` with one such term", [{ to: "x", guard: { any: ["yes", guard] } }], { guards: { "yes or g": false } }, "x"],
    ["no blank guard", [{ to: "x", guard: " ", when: "w" }], "w", "s"],
  ])("takes %s", (_, transitions, step, final) => {
    expect(run(agent(transitions), step).final).toEqual([final]);
  });

  it("tells a failed guard from no match", () => {
    const model = agent([{ to: "x", when: "w", guard }]);
    expect(run(model, failing("w"), failing("back")).steps.map(({ outcome }) => outcome)).toEqual([
      "guard_failed",
      "no_match",
    ]);
  });

  it("ranks global transitions with the state's own", () => {
    const withGlobal = (priority) =>
      agent([{ to: "x", intent: "i" }], { machine: { global_transitions: [{ to: "y", intent: "i", priority }] } });
    expect([run(withGlobal(0), "i").final, run(withGlobal(1), "i").final]).toEqual([["x"], ["y"]]);
  });

  it("does not go back to a target that is cooling down", () => {
    const cooling = (cooldown_turns) => agent([{ to: "x", intent: "i", cooldown_turns }]);
    expect([1, 2].map((turns) => run(cooling(turns), "i", "back", "i").final)).toEqual([["x"], ["s"]]);
  });

  it("times out first and falls back last, where a step says so or has no event", () => {
    const transitions = [{ to: "x", intent: "i" }];
    const timed = agent(transitions, { state: { max_turns: 2, timeout_to: "y" } });
    const fallible = agent(transitions, { machine: { max_no_transition: 2, fallback: "y" } });
    const stuck = { "turns without a transition >= 2": true };
    const finals = (model, ...steps) => steps.map((step) => run(model, step).final[0]);
    expect(finals(timed, "i", "back", {}, { event: "i", guards: { "turns >= 2": true } })).toEqual([
      "x",
      "s",
      "y",
      "y",
    ]);
    expect(finals(fallible, "back", {}, { event: "i", guards: stuck }, { event: "back", guards: stuck })).toEqual([
      "s",
      "y",
      "x",
      "y",
    ]);
  });
});
