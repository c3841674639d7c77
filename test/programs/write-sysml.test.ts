import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeSysml } from "../../src/formats/sysml/write/write-sysml.ts";
import { DIALER } from "../support/dialer.ts";
import { HOSTILE_NAMES, hostileChart, hostileSystem } from "../support/hostile-names.ts";
import { connect, example, inside, onePart, rootPart, system } from "../support/models.ts";
import { PYTHON, ROOT } from "../support/paths.ts";
import { seededRandom } from "../support/random-models.ts";
import { randomChartWithData } from "../support/random-programs.ts";
import { readSysml } from "../support/read-sysml.ts";
import { runCli } from "../support/service.ts";

const write = (model, depth?) => writeSysml(rootPart(model, depth));
const linesOf = (model, depth?) =>
  write(model, depth)
    .text.split("\n")
    .map((line) => line.trim());
const starting = (word, model, depth?) => linesOf(model, depth).filter((line) => line.startsWith(word));
const parsed = (model) => readSysml([write(model).text])[0];
const errorsIn = (models) => readSysml(models.map((model) => write(model).text)).filter(({ error }) => error);
const first = (name, more = {}) => ({ name, initial: true, ...more });

describe("another parser", () => {
  test("refuses text that is not SysML", () => {
    expect(readSysml(["package P { part def state; }"])[0].error).toMatch(/model\.sysml/);
  });

  test("reads every example", async () => {
    const files = readdirSync(join(ROOT, "examples")).filter((name) => /\.(yaml|mmd|md|json|scxml)$/.test(name));
    const exported = await Promise.all(
      ["airlock.py:Airlock", "lander.py:Lander"].map((target) =>
        runCli(["export", join(ROOT, "examples", target), "--python", PYTHON]),
      ),
    );
    expect(files).toContain("oven.yaml");
    expect(errorsIn([...files.map(example), ...exported.map(({ stdout }) => stdout)])).toEqual([]);
  });

  test("reads random models with hostile names, and finds the ends of every transition", () => {
    const models = [hostileSystem, hostileChart].flatMap((make) =>
      Array.from({ length: 30 }, (_, seed) => make(seededRandom(seed))),
    );
    expect(errorsIn(models)).toEqual([]);
  });

  test("gives back sources, targets, triggers and guards", () => {
    const { transitions } = parsed(example("oven.yaml"));
    const shown = transitions.map(({ source, target, trigger, guard }) => [
      source.slice(2).join("."),
      target.slice(2).join("."),
      trigger,
      guard,
    ]);
    expect(shown).toEqual([
      ["on.cooking.heat.warming", "on.cooking.heat.holding", "hot", null],
      ["on.cooking.heat.holding", "on.cooking.heat.holding", "tick", null],
      ["on.cooking.lamp.dark", "on.cooking.lamp.lit", "ready", null],
      ["on.cooking.lamp.dark", "on.cooking.lamp.lit", "peek", null],
      ["on.resume", "on.cooking", null, null],
      ["off", "on", "start", null],
      ["on", "door_open", "open", null],
      ["door_open", "on.resume", "shut", "time left"],
      ["door_open", "off", "shut", ["not", "time left"]],
    ]);
  });

  test("gives back a hostile name that a state, an event, a guard and an action share", () => {
    const models = HOSTILE_NAMES.map((name) =>
      onePart({
        states: [first("from"), { name, doc: name }],
        transitions: [{ from: "from", to: name, event: name, guard: name, effect: name }],
        actions: [{ name, doc: name }],
      }),
    );
    const found = readSysml(models.map((model) => write(model).text));
    for (const [index, name] of HOSTILE_NAMES.entries()) {
      const { names, transitions } = found[index];
      const suffixed = (noun, taken) => (taken.includes(name) ? `${name}_${noun}` : name);
      const inherited = ["start", "done", "self", "this", "that"];
      const state = suffixed("state", [...inherited, "middle"]);
      const guard = name === "modes" ? "modes_guard" : suffixed("guard", [...inherited, "shape"]);
      const trigger = suffixed("item", ["Boolean"]);
      expect(transitions).toEqual([{ source: ["T", "modes", "from"], target: ["T", "modes", state], trigger, guard }]);
      expect(names.PerformActionUsage).toContain(`${name}_action`);
    }
  });

  test("finds nothing that was smuggled in through a doc or a comment", () => {
    const text = "*/ part intruder; /* \n part intruder; \r part intruder; //* *";
    const { names } = parsed(
      onePart({
        label: text,
        states: [{ name: "a", doc: text, label: text }],
        initial_transitions: [{ to: "a", label: text }],
        actions: [{ name: "b", doc: text, unknown_sends: text }, "c"],
        successions: [{ from: "b", to: "c", label: text }],
        scenarios: [{ name: text, doc: text }],
      }),
    );
    expect(names.PartUsage).toEqual(["M"]);
    expect(names.StateUsage).toEqual(["a"]);
  });
});

describe("parts", () => {
  const pair = system(
    {
      bell: {
        states: [first("still"), "ringing"],
        transitions: [{ from: "still", to: "ringing", event: "pull", guard: "hung" }],
      },
      rope: { actions: [{ name: "tug", doc: "Once.", emits: { port: "end", item_kind: "pull" } }] },
    },
    { edges: [connect("rope.end", "bell.arm")] },
  );

  test("a small system is written in full", () => {
    expect(write(pair)).toEqual({
      warnings: [],
      text: `package MModel {
    private import ScalarValues::Boolean;
    item def pull;

    part def Root {
        part bell : MModel::bell;
        part rope : MModel::rope;
        connect rope.'end' to bell.arm;
        flow of pull from rope.'end'.pull to bell.arm.pull;
    }

    part def bell {
        attribute hung : Boolean;
        port arm {
            in item pull : MModel::pull;
        }

        exhibit state modes {
            entry; then still;
            state still;
            state ringing;
            transition first still accept pull via arm if hung then ringing;
        }
    }

    part def rope {
        port 'end' {
            out item pull : MModel::pull;
        }
        action tug {
            doc /* Once. */
            send new pull() via 'end';
        }
    }

    part M : Root;
}
`,
    });
  });

  test("an event that is offered to a part goes to that part, which then accepts it without a port too", () => {
    const { types, root } = pair;
    const actions = [{ name: "kick", emits: { item_kind: "pull", part: "bell", direct: true } }];
    const model = { types: { ...types, Root: { ...types.Root, actions } }, root };
    expect(starting("send", model)).toEqual(["send new pull() to bell;", "send new pull() via 'end';"]);
    expect(starting("transition", model)).toEqual([
      "transition first still accept pull via arm if hung then ringing;",
      "transition first still accept pull if hung then ringing;",
    ]);
  });

  test("a connection below the depth is left out with a warning", () => {
    expect(starting("connect", pair, 0)).toEqual([]);
    expect(write(pair, 0).warnings).toEqual([expect.stringMatching(/left out: "Root::rope.end to bell.arm"\.$/)]);
  });

  test("parts of one type with different children share what they can", () => {
    const leaf = (name) => ({ name, type: "Leaf" });
    const parts = [
      { name: "a", type: "Box", parts: [leaf("both")] },
      { name: "b", type: "Box", parts: [leaf("both"), leaf("extra")] },
    ];
    expect(
      starting("part", { types: { Top: {}, Box: {}, Leaf: {} }, root: { name: "M", type: "Top", parts } }),
    ).toEqual([
      ...["part def Top {", "part a : Box;", "part b : Box_variant;", "part def Box {", "part both : Leaf;"],
      ...["part def Leaf;", "part def Box_variant :> Box {", "part extra : Leaf;", "part M : Top;"],
    ]);
  });
});

describe("machines", () => {
  const states = [first("a"), "b", "c"];
  const nested = [first("a"), inside("a", "a1", { initial: true }), inside("a", "z", { kind: "final" }), "b"];
  const regions = [first("p", { is_parallel: true }), inside("p", "l"), inside("p", "r"), "b"];
  const go = (from, to, more = {}) => ({ from, to, event: "go", ...more });

  test("priority, order and else become guards that rule each other out", () => {
    const transitions = [
      go("a", "a", { else: true }),
      go("a", "b", { guard: "g" }),
      go("a", "c", { guard: "h", priority: 1 }),
    ];
    expect(starting("transition", onePart({ states, transitions }))).toEqual([
      "transition first a accept go if h then c;",
      "transition first a accept go if g and not h then b;",
      "transition first a accept go if not h and not g then a;",
    ]);
  });

  test("under SCXML's rules the first declared overrides a guarded one", () => {
    const transitions = [go("a", "b"), go("a", "c", { guard: "g" })];
    expect(starting("transition", onePart({ semantics: "scxml", states, transitions }))).toEqual([
      "transition first a accept go then b;",
      "transition first a accept go if false then c;",
    ]);
  });

  test("guarded initial transitions start at a named entry action", () => {
    const initial_transitions = [{ to: "b", guard: "g" }, { to: "c" }];
    expect(starting("transition", onePart({ states: ["b", "c"], initial_transitions }))).toEqual([
      "transition first initial if g then b;",
      "transition first initial if not g then c;",
    ]);
  });

  test("a final state raises its event, and an eventless transition waits for it", () => {
    const transitions = [{ from: "a", to: "b" }, go("a", "b", { event: "done.state.a" })];
    expect(linesOf(onePart({ states: nested, transitions }))).toEqual(
      expect.arrayContaining(["transition first a.z then b {", "@Input;", "send new 'done.state.a'() to modes;"]),
    );
  });

  test("a tg-model machine is flat, and runs no entry action", () => {
    const model = onePart({ semantics: "tg-model", states: [first("a", { entry_action: "x" }), inside("a", "b")] });
    expect(starting("state", model)).toEqual(["state a {", "state b;"]);
    expect(starting("entry", model)).toEqual(["entry; then a;"]);
    expect(write(model).warnings).toEqual([expect.stringMatching(/^tg-model runs a machine flat.*"T::b"/)]);
  });

  test("a transition that no inner state inherits is never open", () => {
    const model = onePart({ no_inheritance: true, states: nested, transitions: [go("a", "b")] });
    expect(starting("transition", model)).toEqual(["transition first a accept go if false then b;"]);
  });

  test.each(["bundle", "xstate"])("under the rules of %s, an event with a dot is no wildcard", (semantics) => {
    const transitions = [go("a", "b"), go("b", "c", { event: "go.fast" })];
    expect(write(onePart({ semantics, states, transitions })).warnings).toEqual([]);
  });

  test("SCXML's In() is metadata, with a warning", () => {
    const model = `<scxml name="S"><state id="a"><transition event="go" cond="In('a')"/></state></scxml>`;
    expect(starting("@Holds", model)).toEqual(['@Holds { condition = "in(a)"; }']);
    expect(write(model).warnings).toEqual([expect.stringMatching(/^A test of states .*: "S::In\('a'\)"\.$/)]);
  });

  test("two choices with the same label do not share a guard", () => {
    const choices = "state p <<choice>>\nstate q <<choice>>\n[*] --> p\np --> q : yes\nq --> a : yes\nq --> b : else";
    expect(starting("transition", `stateDiagram-v2\n${choices}`)).toEqual([
      "transition first p if 'p: yes' then q;",
      "transition first q if 'q: yes' then a;",
      "transition first q if not 'q: yes' then b;",
    ]);
  });

  test("a branch leads straight to its join, past the state in which the engine lets it wait", () => {
    const transitions = [go("a", "j"), go("b", "j", { event: "halt" })];
    expect(starting("transition", onePart({ states: [...states, { name: "j", kind: "join" }], transitions }))).toEqual([
      "transition first a accept go then j;",
      "transition first b accept halt then j;",
    ]);
  });

  test("an agent's manual transition is never open", () => {
    const transitions = [go("a", "b", { manual: true }), go("a", "c")];
    expect(starting("transition", onePart({ semantics: "agent", states, transitions }))).toEqual([
      "transition first a accept go then c;",
      "transition first a accept go if false then b;",
    ]);
  });

  test.each([
    [/no history state.*"T::h"/, { states: [...nested, inside("a", "h", { kind: "history" })] }],
    [/no join of states.*"T::j"/, { states: [...states, { name: "j", kind: "join" }] }],
    [/one more region.*"T::c"/, { states: [...regions, inside("p", "c", { kind: "choice" })] }],
    [/has one target.*"T::b"/, { states: regions, transitions: [{ from: "b", targets: ["l", "r"], event: "go" }] }],
    [/between regions.*"T::l"/, { states: regions, transitions: [go("l", "r")] }],
    [/conflicting.*"T::a1"/, { states: nested, transitions: [go("a", "b"), go("a1", "z")] }],
    [/conflicting.*"T::l"/, { states: regions, transitions: [go("l", "b"), go("r", "b")] }],
    [/stays in its state.*"T::a"/, { states: nested, transitions: [{ from: "a", targets: [], event: "go" }] }],
    [/without an event.*"T::a"/, { states, transitions: [{ from: "a", to: "b" }] }],
    [
      /many rival guards.*"T::a"/,
      { states, transitions: [..."abcdefghijklmnop"].map((guard) => go("a", "b", { guard })) },
    ],
    [/^An agent's order.*"T"/, { semantics: "agent", states }],
    [/^Rules are only metadata.*"T::r"/, { states, rules: [{ name: "r", never: "b" }] }],
    [/holds_when.*"T::g"/, { states, guards: [{ name: "g", holds_when: "b" }] }],
    [/whole name.*: "T::\*"\.$/, { semantics: "xstate", states, transitions: [go("a", "b", { event: "*" })] }],
    [
      /whole name.*: "T::go"\.$/,
      { semantics: "scxml", states, transitions: [go("a", "b"), go("b", "c", { event: "go.fast" })] },
    ],
    [
      /after it has ended.*"T::a"/,
      { states: [first("a", { is_machine: true }), ...nested.slice(1, 3)], transitions: [go("a", "a1")] },
    ],
    [/gets a suffix.*"T::done"/, { states: [first("done")] }],
  ])("warns once, and in the text: %s", (pattern, type) => {
    const { text, warnings } = write(onePart(type));
    const fitting = warnings.filter((warning) => pattern.test(warning));
    expect(fitting).toHaveLength(1);
    expect(text).toContain(`// ${fitting[0]}\n`);
  });
});

describe("actions", () => {
  test("a step with two ways in gets a merge, and a default rules out the guards", () => {
    const decisions = [{ name: "ok", branches: [{ guard: "dirty", to: "wash" }], default: "dry" }];
    expect(starting("first", onePart({ actions: [{ name: "wash", then: "ok" }, "dry"], decisions }))).toEqual([
      "first start then before_wash;",
      "first before_wash then wash;",
      "first wash then ok;",
      "first ok if dirty then before_wash;",
      "first ok if not dirty then dry;",
      "first dry then done;",
    ]);
  });

  test("an effect that is also a step is declared once, apart from the steps around it", () => {
    const model = onePart({
      states: [first("a")],
      transitions: [{ from: "a", to: "a", event: "go", effect: "x" }],
      actions: [{ name: "x", then: "y" }, "y"],
    });
    expect(starting("perform", model)).toEqual(["perform action x;", "perform action behavior {", "perform x;"]);
  });

  test("sends keep their order and their conditions", () => {
    const emits = [
      { item_kind: "a", port: "p", if: "g", unless: "h" },
      { item_kind: "b", port: "p", maybe: true },
    ];
    expect(linesOf(onePart({ actions: [{ name: "x", emits }] })).join(" ")).toContain(
      "if g and not h { send new a() via p; } then if 'x sends b' { send new b() via p; }",
    );
  });
});

describe("data", () => {
  const numbers = ["a", "b", "c"].map((name) => ({ name, initial: 1 }));
  const doing = (text, more = {}) =>
    onePart({
      variables: [...numbers, { name: "t", initial: "" }],
      states: [first("s")],
      transitions: [{ from: "s", to: "s", event: "go", effect: "x" }],
      actions: [{ name: "x", do: text }],
      ...more,
    });

  test("variables, conditions and statements are written in full", () => {
    expect(linesOf(DIALER).join("\n")).toContain(`\
attribute tries : Real default := 0;
attribute limit : Real default := 3;
assert constraint { tries >= 0 and tries <= 5 }`);
    expect(linesOf(DIALER).join(" ")).toContain(
      "action count { assign tries := tries + 1; then if tries == limit { send new warning(left = 0) via status; } else { send new noted() to modes; } }",
    );
    expect(linesOf(DIALER)).toEqual(expect.arrayContaining(["doc /* Unit: dB */", "attribute :>> limit := 2;"]));
    expect(starting("in attribute signal : Real", DIALER)).toHaveLength(1);
    expect(parsed(DIALER).transitions.map(({ trigger, guard }) => [trigger, guard])).toEqual([
      ["dial", ["or", [">", "signal", 20], "received.urgent"]],
      ["busy", ["<", "tries", "limit"]],
      ["busy", ["not", ["<", "tries", "limit"]]],
    ]);
  });

  test("the part does not perform by itself an action that sets its variables", () => {
    expect(starting("perform action", DIALER)).toEqual([]);
  });

  test("another parser gives operators the operands that they have here", () => {
    const text = `a := a - (b - c); a := (a + b) * -c % 2; a := -(-b); a := min(a, b, 3000000000)
      if not (a < b or b < c) == (a == 1) { t := "q\\"\\\\ */ ;" }; t := null`;
    expect(parsed(doing(text)).assigned).toEqual([
      ["-", "a", ["-", "b", "c"]],
      ["%", ["*", ["+", "a", "b"], ["-", "c"]], 2],
      ["-", ["-", "b"]],
      ["call", ["call", "a", "b"], 3e9],
      { text: 'q"\\ */ ;' },
      null,
    ]);
  });

  test("an action gets the event's data as parameters", () => {
    expect(starting("transition", doing("a := event.k"))).toEqual([
      "transition first s accept received : go do action { perform x { in :>> event_k = received.k; } } then s;",
    ]);
  });

  test("a part below has its own values, and its parent can set them", () => {
    const types = { Top: { actions: [{ name: "x", do: "left.a := right.a" }] }, Leaf: { variables: numbers } };
    const parts = [
      { name: "left", type: "Leaf" },
      { name: "right", type: "Leaf", values: { a: 7 } },
    ];
    const model = { types, root: { name: "M", type: "Top", parts } };
    expect(linesOf(model).join(" ")).toContain("part M : Top { part :>> right { attribute :>> a := 7; } }");
    expect(starting("assign", model)).toEqual(["assign left.a := right.a;"]);
    expect(starting("assign", model, 0)).toEqual([]);
    expect(write(model, 0).warnings).toEqual([expect.stringMatching(/not written there, is left out: "Top::x"/)]);
  });

  test("another parser reads random machines with data", () => {
    const models = Array.from({ length: 15 }, (_, seed) =>
      onePart(randomChartWithData(seededRandom(seed), { hasPseudoStates: true, testsStatesInActions: true })),
    );
    const found = readSysml(models.map((model) => write(model).text));
    expect(found.filter(({ error }) => error)).toEqual([]);
    expect(found.filter(({ assigned }) => assigned.length > 0).length).toBeGreaterThan(12);
  });

  test.each([
    [/no step back.*"T::a \/ b"/, doing("a := a / b")],
    [/no step back.*"T::x"/, doing('fail "no"')],
    [/^Code that cannot be read.*"T::x"/, doing('a := opaque("it is secret")')],
    [/test of states.*"T::in\(s\)"/, doing("if in(s) { a := 2 }")],
    [/get none elsewhere.*"T::x"/, doing("a := event.k", { states: [first("s", { entry_actions: "x" })] })],
  ])("warns: %s", (pattern, model) => {
    expect(write(model).warnings).toEqual([expect.stringMatching(pattern)]);
  });
});
