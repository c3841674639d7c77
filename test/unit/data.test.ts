import { describe, expect, it } from "vitest";
import { deriveTests } from "../../src/index.ts";
import { replay } from "../../src/system/running/replay.ts";
import { machine, serious, verdicts } from "../support/data-machines.ts";
import { DIALER } from "../support/dialer.ts";
import { connect, onePart, prepare, system, typeOf } from "../support/models.ts";
import { open } from "../support/systems.ts";

const alone = (lines, variables = [], more = {}) => open(onePart(machine(lines, { variables, ...more })));
const counter = (more = {}) => [{ name: "n", initial: 0, ...more }];
const external = (name, more = {}) => ({ name, external: true, range: [0, 100], ...more });
const pair = (a, b, root = {}) =>
  open(system({ a, b }, { edges: [connect("a.out", "b.in"), connect("b.out", "a.in")], ...root }));

/** The answer, once `simulate` has followed its run without a warning. */
function reached(opened, condition) {
  const { answer, steps } = opened.reach(condition);
  const run = opened.simulate(steps);
  expect([answer, run.warnings]).toEqual(["reachable", undefined]);
  return { steps, end: run.steps.at(-1) ?? run.start };
}

describe("a dialer that counts its tries", () => {
  const dialer = open(DIALER.replace("never: tries > 3}", "never: tries > 2}, {name: tight, never: tries > 1}"));
  const busy = { event: "busy" };

  it("is simulated with its values, by the part's own limit", () => {
    const steps = [
      { event: "dial", data: { urgent: false } },
      { event: "dial", set: { signal: 21 } },
      busy,
      busy,
      busy,
    ];
    const run = dialer.simulate(steps);
    expect(run.start.values).toEqual({ tries: 0, limit: 2, signal: 0 });
    expect(run.steps.map(({ outcome, values }) => [outcome, values.tries, values.signal])).toEqual([
      ["guard_failed", 0, 0],
      ["fired", 0, 21],
      ["fired", 1, 21],
      ["fired", 2, 21],
      ["fired", 2, 21],
    ]);
    expect(run.steps[2].trace).toMatchObject([{ kind: "transition", values: { tries: 1 } }]);
    expect(run.final).toEqual({ "": ["failed"] });
  });

  it("has one rule proved and one broken by a shortest run", () => {
    expect(verdicts(dialer)).toEqual(["passed", "failed"]);
    expect(dialer.findings("rule-broken")).toMatchObject([{ name: "tight", steps: { length: 3 } }]);
  });

  it("is replayed as it is simulated", () => {
    const { steps } = replay(typeOf(DIALER), { steps: [{ event: "dial", data: { urgent: true } }, busy] }, [
      ["limit", 0],
    ]);
    expect(steps.map(({ to, values }) => [to, values.limit])).toEqual([
      [["calling"], 0],
      [["failed"], 0],
    ]);
  });

  it.each([
    [{ event: "dial", set: { signl: 1 } }, 'there is no variable "signl". Did you mean "signal"?'],
    [{ event: "dial", set: { tries: 1 } }, '"tries" is not external'],
    [{ event: "dial", set: { signal: 101 } }, '"signal" is from 0 to 100, and 101 is not'],
    [{ event: "dial", set: { signal: "high" } }, '"signal" is a number, and "high" is not'],
    [{ event: "dial", data: { urgnt: true } }, 'has no field "urgnt". Did you mean "urgent"?'],
    [{ event: "dial", data: true }, "has fields, so its `data` is a mapping"],
  ])("refuses the step %j", (step, message) => {
    expect(() => dialer.simulate([step])).toThrow(message);
  });

  it("says which data it has had to assume", () => {
    expect(dialer.simulate([{ event: "dial" }]).warnings).toMatchObject([{ code: "missing-data" }]);
  });
});

describe("statements", () => {
  it("run in order, so that each sees what the last has done", () => {
    const opened = alone(
      [
        "s > t: go / let old = n; n := n + 1; if n > old { n := n * 10 } else { n := -1 }; if n == 10 { raise on }",
        "t > u: on [n == 10]",
      ],
      counter(),
    );
    expect(opened.simulate([{ event: "go" }]).steps[0]).toMatchObject({
      configuration: { "": ["u"] },
      values: { n: 10 },
    });
  });

  it("send one side of an `if`, and never both or neither", () => {
    const sender = machine(["s > t: go / if ready { send yes via out } else { send no via out }"], {
      guards: ["ready"],
    });
    const opened = pair(sender, machine(["idle > one: yes", "idle > one: no", "one > both: yes", "one > both: no"]));
    expect([opened.reach("b=both").answer, opened.reach("a=t and b=idle").answer]).toEqual([
      "unreachable",
      "unreachable",
    ]);
  });

  it("carry data across parts, and to and from the parts below", () => {
    const a = machine(["s > s: go [n < 3] / n := n + 1; send count(to: n * 2) via out"], { variables: counter() });
    const b = machine(["s > s: count / n := event.to"], { variables: counter() });
    const opened = pair(a, b, machine(["on > off: clear [b.n == 6] / a.n := 0"]));
    expect(opened.reach("b.n != 2 * a.n and on").answer).toBe("unreachable");
    expect(reached(opened, "a.n == 0 and b.n == 6").steps).toHaveLength(4);
    // The part cannot be judged without the one that sets its variable.
    expect(opened.reach("n == 4", { viewId: "M.a" }).answer).toBe("unreachable");
  });

  it("are not judged without a part above that sets their variables", () => {
    const opened = open(
      system({ a: machine(["s > t: go [n == 1]"], { variables: counter() }) }, machine(["on > on: arm / a.n := 1"])),
    );
    expect(opened.reach("t", { viewId: "M.a" }).answer).toBe("unknown");
    expect(reached(opened, "a=t").steps).toHaveLength(2);
    expect(serious(opened)).toEqual([]);
  });

  it("are delivered in the middle of a tg-model effect", () => {
    const below = machine(["s > s: add / n := n + 1"], { variables: counter() });
    const seenAfter = (semantics) =>
      open(
        system({ a: below }, machine(["s > s: go / send add to a; n := a.n"], { semantics, variables: counter() })),
      ).simulate([{ event: "go" }]).steps[0].values.n;
    expect([seenAfter("tg-model"), seenAfter("bundle")]).toEqual([1, 0]);
  });
});

describe("what the world sets", () => {
  it("is tried at each threshold and in each gap, whole or not", () => {
    const opened = alone(
      [
        "s > narrow: go [x > 20 and x < 21]",
        "s > exact: go [x == 33.5]",
        "s > none: go [x > 100 or (x < 5 and x > 6)]",
      ],
      [external("x")],
    );
    expect(reached(opened, "narrow").steps).toEqual([{ part: "", event: "go", set: { x: 20.5 } }]);
    expect(reached(opened, "exact").end.values.x).toBe(33.5);
    expect(opened.reach("none").answer).toBe("unreachable");
  });

  it("has one value within a step, and any in the next", () => {
    const opened = alone(
      ["s > c?: go [x > 50]", "c? > bad: [x <= 50]", "c? > t: [else]", "t > u: go [x < 10]"],
      [external("x")],
    );
    expect(opened.reach("bad").answer).toBe("unreachable");
    expect(reached(opened, "u").steps).toHaveLength(2);
  });

  it("makes a run no longer where a condition needs it", () => {
    const opened = alone(["s > t: go", "t > u: go [x < 10]"], [external("x")]);
    expect(reached(opened, "t and x > 70").steps).toEqual([{ part: "", event: "go", set: { x: 85 } }]);
    expect(reached(opened, "u and x > 70").steps.at(-1)).toEqual({ set: { x: 85 } });
    expect(opened.reach("x > 100").answer).toBe("unreachable");
  });

  it("is ordered in every way where several are compared", () => {
    const opened = alone(
      ["s > t: go [0 < x and x < y and y < z and z < 1]", "s > u: go [x < y and y < z and z < x]"],
      ["x", "y", "z"].map((name) => external(name)),
    );
    expect(reached(opened, "t").end.configuration).toEqual({ "": ["t"] });
    expect(opened.reach("u").answer).toBe("unreachable");
  });

  it("can rise any number of times above a stored number", () => {
    const variables = [external("x"), { name: "peak", initial: 0 }, { name: "low", initial: 0 }, ...counter()];
    const opened = alone(["s > s: sample [x > peak and n < 12] / low := peak; peak := x; n := n + 1"], variables);
    expect(reached(opened, "n == 12").end.values.n).toBe(12);
    expect([opened.reach("peak > 100").answer, opened.reach("low >= peak and n > 0").answer]).toEqual([
      "unreachable",
      "unreachable",
    ]);
  });

  it("is split at the thresholds of the part that it is sent to, and of the question", () => {
    const a = machine(["s > s: read / send level(value: x) via out"], { variables: [external("x")] });
    const opened = pair(
      a,
      machine(["ok > alarm: level [event.value > 97] / n := event.value"], { variables: counter() }),
    );
    expect(reached(opened, "b.n > 99 and b.n < 99.5").end.values["b.n"]).toBe(99.25);
    expect(opened.reach("b=alarm and b.n <= 97").answer).toBe("unreachable");
  });

  it("gives no proof where it is calculated with, unless its values are listed", () => {
    const lines = ["s > t: go [x * x == 2 * x + 40.25]", "s > u: go [x * 2 > 150]"];
    const sampled = alone(lines, [external("x")]);
    expect(sampled.reach("t")).toMatchObject({
      answer: "unknown",
      caveats: [expect.stringMatching(/"x".*List its `values`/)],
    });
    expect(reached(sampled, "u").steps).toHaveLength(1);
    expect(alone(lines, [{ name: "x", external: true, values: [1, 2] }]).reach("t or u").answer).toBe("unreachable");
  });

  it("can be a text, which is one or another", () => {
    const opened = alone(
      ['s > both: go [word == "yes" and word == "no"]', 's > neither: go [word != "yes" and word != "no"]'],
      [{ name: "word", external: true }],
    );
    expect(opened.reach("both").answer).toBe("unreachable");
    expect(reached(opened, "neither").end.values.word).toBe("other");
  });

  it("can be data without fields", () => {
    const opened = alone(["s > t: set [event > 7] / n := event"], counter(), {
      events: [{ name: "set", range: [0, 9] }],
    });
    expect(reached(opened, "n == 9").steps).toEqual([{ part: "", event: "set", data: 9 }]);
  });
});

describe("findings about data", () => {
  it("show the run that leaves a range, and prove nothing of what follows", () => {
    const opened = alone(["s > s: up / n := n + 1"], counter({ range: [0, 3] }), {
      rules: [{ name: "r", never: "n > 9" }],
    });
    const [finding] = opened.findings("out-of-range");
    expect(finding).toMatchObject({ severity: "error", name: "n", steps: { length: 4 } });
    expect(finding.message).toBe(
      'The action "act0" sets "n" to 4, which is outside its range, 0 to 3. That happens after 4 steps.',
    );
    expect(opened.simulate(finding.steps).warnings).toMatchObject([{ code: "out-of-range", path: "steps[3]" }]);
    expect(verdicts(opened)).toEqual(["unknown"]);
  });

  it("search for each such counter by itself", () => {
    const names = ["a", "b", "c", "d", "e"];
    const opened = alone(
      names.map((name) => `s > s: ${name} / ${name} := ${name} + 1`),
      names.map((name) => ({ name, initial: 0, range: [0, 500] })),
    );
    expect(opened.findings("out-of-range").map(({ name, steps }) => [name, steps.length])).toEqual(
      names.map((name) => [name, 501]),
    );
  });

  it("show data that is sent outside the receiver's bounds", () => {
    const b = machine(["s > s: level"], { events: [{ name: "level", fields: [{ name: "value", range: [0, 1] }] }] });
    const opened = pair(
      machine(["s > s: go [n < 3] / n := n + 1; send level(value: n) via out"], { variables: counter() }),
      b,
    );
    expect(opened.findings("out-of-range")).toMatchObject([{ part: "M.a", name: "value", steps: { length: 2 } }]);
  });

  it.each([
    ['if n == 1 { fail "too many" }; n := n + 1', 'fails with "too many"', 2],
    ["n := n + 1; m := 6 / (2 - n)", 'divides by zero in "6 / (2 - n)"', 2],
    ["n := m", 'reads "m", which was never set', 1],
  ])("show where `%s` raises, and the step is taken back", (code, says, length) => {
    const opened = alone([`s > s: go / ${code}`], [...counter(), { name: "m" }]);
    const [finding] = opened.findings("code-raises");
    expect(finding).toMatchObject({ severity: "error", message: expect.stringContaining(says), steps: { length } });
    expect(opened.simulate(finding.steps).steps.at(-1)).toMatchObject({ outcome: "raised", values: { n: length - 1 } });
  });

  it("take back the sender's step too where a receiver raises", () => {
    const opened = pair(machine(["s > t: go / send ping via out"]), machine(['s > s: ping / fail "no"']));
    expect(opened.reach("a=t").answer).toBe("unreachable");
  });

  it("call a state never reached for the one part whose values keep it out", () => {
    const type = machine(["s > t: go [limit > 0]", "t > s: go"], { variables: [{ name: "limit", initial: 0 }] });
    const root = {
      name: "M",
      type: "Root",
      parts: [
        { name: "a", type: "T" },
        { name: "b", type: "T", values: { limit: 1 } },
      ],
    };
    expect(open({ types: { Root: {}, T: type }, root }).findings()).toMatchObject([
      { code: "state-never-reached", part: "M.a", name: "t" },
    ]);
  });

  it("judge a scenario by the part's values", () => {
    const scenarios = [2, 3].map((count) => ({ name: `${count}`, events: Array(count).fill("up") }));
    expect(verdicts(alone(["s > s: up [n < 2] / n := n + 1"], counter(), { scenarios }))).toEqual(["passed", "failed"]);
  });
});

describe("a counter that grows without end", () => {
  it("is left out where it cannot affect the question", () => {
    const opened = alone(
      ["s > t: go / n := n + 1; total := total + n", "t > s: go", "u > s: go"],
      [...counter(), { name: "total", initial: 0 }],
    );
    expect(opened.reach("u")).toMatchObject({ answer: "unreachable", configurations: 2 });
  });

  it("is named where it can", () => {
    const opened = alone(["s > s: go / n := n + 1"], counter());
    expect(opened.reach("n < 0")).toMatchObject({
      answer: "unknown",
      caveats: [expect.any(String), expect.stringMatching(/"n" of "M" has taken .* may grow without end/)],
    });
    expect(reached(opened, "n == 300").steps).toHaveLength(300);
  });
});

describe("a guard that is not computed", () => {
  const retrying = (guard) => ({
    a: machine(
      [
        "s > waiting: go / send ask via out",
        "waiting > waiting: refused [@retry] / send ask via out",
        "waiting > done: refused [else]",
      ],
      { guards: [guard] },
    ),
    b: machine([
      "s > once: ask / send refused via out",
      "once > more: ask / send refused via out",
      "more > more: ask / send refused via out",
    ]),
  });

  it("is a new question at each item, so a loop that it ends is not endless", () => {
    const { a, b } = retrying("retry");
    const opened = pair(a, b);
    expect(reached(opened, "a=done and b=more").steps).toEqual([
      { part: "a", event: "go", guards: { a: { retry: true, "retry (again)": false } } },
    ]);
    expect(opened.findings("endless-cascade")).toEqual([]);
  });

  it("does not save a loop that none of its answers leaves", () => {
    const opened = alone(["s > a?: go [@ready]", "a? > b?: [@left]", "a? > c?: [else]", "b? > a?:", "c? > a?:"]);
    const [finding] = opened.findings("endless-cascade");
    expect(opened.simulate(finding.steps).steps[0].outcome).toBe("endless");
  });

  it("can be given for any round of a loop", () => {
    const opened = alone(["s > c?: go", "c? > c?: [@more] / n := n + 1", "c? > t: [else]"], counter());
    const guards = { "": { "more (again 40)": false } };
    expect(opened.simulate([{ event: "go", guards }]).steps[0]).toMatchObject({ outcome: "fired", values: { n: 40 } });
    expect(reached(opened, "n == 3").end.values.n).toBe(3);
  });

  it("is not needed by a loop that counts", () => {
    const opened = alone(["s > c?: go", "c? > c?: [n < 5000] / n := n + 1", "c? > t: [else]"], counter());
    expect(reached(opened, "t").end.values.n).toBe(5000);
    expect(serious(opened)).toEqual([]);
  });
});

describe("opaque code", () => {
  const guards = [{ name: "ok", code: "1f2e" }];
  const gate = (more, lines = []) => alone(["s > t: go [@ok]", "t > s: back", ...lines], [], { guards, ...more });

  it("decides no verdict, and the run that might happen is shown with the cause", () => {
    const caveats = [expect.stringMatching(/^Line 1: The guard "ok" of "M" is not known: .*Export the model again\.$/)];
    expect(gate().reach("t")).toMatchObject({
      answer: "unknown",
      steps: [{ event: "go", guards: { "": { ok: true } } }],
      caveats,
    });
    const opened = gate({
      rules: [
        { name: "r", never: "t" },
        { name: "back", always_reachable: "t" },
      ],
      scenarios: [{ name: "in", events: ["go"] }],
    });
    expect(verdicts(opened)).toEqual(["unknown", "unknown", "unknown"]);
    expect(serious(opened)).toEqual([
      "warning exploration-incomplete in",
      "error exploration-incomplete r",
      "error exploration-incomplete back",
    ]);
  });

  it("is the world's choice once it is marked external", () => {
    expect(gate({ guards: [{ ...guards[0], external: true }] }).reach("t").answer).toBe("reachable");
  });

  it("stands in the way of no proof that holds either way", () => {
    const rules = [
      { name: "r", never: "s and t" },
      { name: "home", always_reachable: "s" },
    ];
    expect(verdicts(gate({ rules, scenarios: [{ name: "no", events: ["back"] }] }))).toEqual([
      "passed",
      "passed",
      "failed",
    ]);
  });

  it("leaves a way back sure if each of its branches has one", () => {
    const lines = ["home > busy: go", "busy > good: done [@ok]", "busy > bad: done [else]", "good > home: go"];
    const rules = [{ name: "r", always_reachable: "home" }];
    expect(verdicts(alone([...lines, "bad > home: go"], [], { guards, rules }))).toEqual(["passed"]);
    expect(verdicts(alone([...lines, "bad > busy: go"], [], { guards, rules }))).toEqual(["unknown"]);
  });

  it("does not count where all its branches come to the same, or a longer run does without it", () => {
    expect(alone(["s > t: go [@ok]", "s > t: go [else]"], [], { guards }).reach("t").answer).toBe("reachable");
    expect(gate({}, ["s > u: round", "u > t: on"]).reach("t")).toMatchObject({
      answer: "reachable",
      steps: { length: 2 },
    });
  });

  it("makes what it sets unknown, until that is set again", () => {
    const opened = alone(
      [
        's > t: go / n := opaque("it is read from a file")',
        "t > u: go [n > 1]",
        "t > v: reset / n := 0",
        "v > w: go [n > 1]",
      ],
      counter(),
    );
    expect(["t", "u", "w", "t and n == 3"].map((condition) => opened.reach(condition).answer)).toEqual([
      "reachable",
      "unknown",
      "unreachable",
      "unknown",
    ]);
    expect(opened.simulate([{ event: "go" }]).steps[0].values).toEqual({});
  });

  it("makes an error behind it a warning that it might happen", () => {
    const opened = alone(['s > t: go [@ok] / fail "no"'], [], { guards });
    expect(serious(opened)).toEqual(["warning exploration-incomplete act0"]);
  });

  it("is what an action is that has only a digest", () => {
    const type = machine(["s > t: go", "u > s: go"]);
    Object.assign(type, { semantics: "tg-model", actions: [{ name: "act", code: "1f2e" }] });
    type.transitions[0].effect = "act";
    const opened = open(onePart(type));
    expect([opened.reach("t").answer, opened.reach("u").answer]).toEqual(["unknown", "unknown"]);
    expect(opened.reach("t").caveats[0]).toContain("Export the model again");
  });

  it("is what the coming of an event is that is marked so", () => {
    const opened = alone(["s > t: done"], [], { events: [{ name: "done", opaque: "it is the end of a service" }] });
    expect(opened.reach("t")).toMatchObject({
      answer: "unknown",
      steps: [{ event: "done" }],
      caveats: [expect.stringContaining("the end of a service")],
    });
  });
});

it("resolves a choice that a run is told to start in", () => {
  const { simulate } = alone(["s > c?: go", "c? > t: [@left]", "c? > u: [else]"]);
  expect(simulate({ from: { "": "c?" }, steps: [] }).final).toEqual({ "": ["t"] });
  expect(simulate([{ start: { "": "c?" }, guards: { "": { left: false } } }]).final).toEqual({ "": ["u"] });
});

it("refuses a rule with a key that it does not know", () => {
  const { errors } = prepare(onePart(machine(["s > t: go"], { rules: [{ name: "r", never: "t", before: "s" }] })));
  expect(errors).toMatchObject([{ code: "unknown-key", path: "types.T.rules[0].before" }]);
});

it("gives twins ids that spaces and brackets in an `if` do not change", () => {
  const ids = (first) =>
    alone([`s > t: go [${first}]`, "s > t: go [n > 5]"], counter()).simulate({ steps: [{ event: "go" }], outlook: {} })
      .outlook.transition_ids;
  expect(ids("(n<1)")).toEqual(ids("n < 1"));
  expect(ids("n < 2")).not.toEqual(ids("n < 1"));
});

describe("no verdict is wrong where", () => {
  const guards = [{ name: "coded", code: "1f2e" }];
  const field = (name, bounds) => ({ name, fields: [{ name: "v", ...bounds }] });

  it("the only way back needs both the world and opaque code", () => {
    const rules = [{ name: "r", always_reachable: "home" }];
    expect(
      verdicts(alone(["home > away: go", "away > home: back [x > 3 and coded]"], [external("x")], { guards, rules })),
    ).toEqual(["unknown"]);
  });

  it("the world would have to know what opaque code answers", () => {
    const lines = ["s > t: go [@coded] / if not event.v { n := 1 }", "s > t: go [else] / if event.v { n := 1 }"];
    expect(
      alone(lines, counter(), { guards, events: [field("go", { values: [true, false] })] }).reach("n == 1").answer,
    ).toBe("unknown");
  });

  it("a divisor, or a value that has bounds, is not known", () => {
    const rules = [{ name: "r", always_reachable: "s" }];
    expect(verdicts(alone(["s > t: go", 't > s: back / n := 1 / opaque("count")'], counter(), { rules }))).toEqual([
      "unknown",
    ]);
    expect(serious(alone(['s > s: go / n := opaque("count")'], counter({ range: [0, 5] })))).toEqual([
      "warning exploration-incomplete n",
    ]);
  });

  it("a part that has no bearing on the question fails as it starts", () => {
    const b = {
      variables: counter(),
      states: [{ name: "s", initial: true, entry_actions: "x" }],
      actions: [{ name: "x", do: "n := 1 / n" }],
    };
    const { reach, simulate } = open(system({ a: machine(["s > t: go"]), b }));
    expect(simulate(reach("a=t").steps)).toMatchObject({ final: { a: ["t"] }, warnings: [{ code: "code-raises" }] });
  });

  it("two receivers of an input declare other bounds", () => {
    const a = machine(["s > s: m"], { events: [field("m", { range: [0, 5] })] });
    const b = machine(["s > t: m [event.v > 50]"], { events: [field("m", { range: [0, 100] })] });
    const edges = [connect("source.out", "a.in", "m"), connect("source.out", "b.in", "m")];
    expect(open(system({ source: { item_kinds: ["m"] }, a, b }, { edges })).reach("b=t").answer).toBe("reachable");
  });

  it("something else is tested for being set", () => {
    expect(alone(["s > t: go"], [external("x", { initial: 5 })]).reach("x == null").answer).toBe("unreachable");
    const events = [field("go", { range: [0, 5] }), field("on", { range: [0, 5] })];
    expect(serious(alone(["s > t: go [event.v != null]", "t > s: on [event.v > 1]"], [], { events }))).toEqual([]);
  });

  it("only another part can bring an event, or its data", () => {
    const a = machine(["s > s: go / send m via out"]);
    expect(serious(pair(a, machine(["s > t: m", "t > s: m"], { events: [{ name: "m", internal: true }] })))).toEqual(
      [],
    );
  });

  it("a transition needs a number that no test can give", () => {
    const { model } = alone(["s > t: go [x * 1.8 + 32 > 900]"], [external("x")]);
    expect(deriveTests(model)).toMatchObject({ fired: 0, undecided: { length: 1 } });
  });
});

describe("what the variables decide", () => {
  const lines = [
    "idle > calling: dial / n := 2",
    "calling > calling: busy [n > 0] / n := n - 1",
    "calling > failed: busy [else]",
  ];
  const scenario = (...events) => ({ scenarios: [{ name: "s", initial: "calling", events, final: "failed" }] });

  it("lets a scenario begin with the values that its first state is entered with", () => {
    const opened = alone(lines, counter(), scenario("busy", "busy", "busy"));
    expect(opened.scenarios()).toMatchObject([
      { verdict: "passed", steps: ["dial", "busy", "busy", "busy"].map((event) => ({ event })) },
    ]);
    expect(verdicts(alone(lines, counter(), scenario("busy", "busy")))).toEqual(["failed"]);
  });

  it("tells of a transition that they rule out, in a machine by itself", () => {
    const opened = alone(
      ["a > b: go", "b > a: back", "b > a: reset [n > 5]", "a > a: up [n < 3] / n := n + 1"],
      counter(),
    );
    expect(serious(opened)).toEqual(["warning transition-never-fires b"]);
  });

  it("refuses a comparison with a text that is none of the values", () => {
    const variables = [{ name: "mode", initial: "manual", values: ["manual", "auto"] }];
    const { errors } = prepare(
      onePart(machine(["a > a: go"], { variables, rules: [{ name: "r", never: 'mode == "atuo"' }] })),
    );
    expect(errors[0].message).toContain('"mode" has no value "atuo". Did you mean "auto"?');
  });
});
