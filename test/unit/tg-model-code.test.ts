import { describe, expect, it } from "vitest";
import { machine, serious, verdicts } from "../support/data-machines.ts";
import { connect, prepare } from "../support/models.ts";
import { open, stepsOf } from "../support/systems.ts";

// The values here are those of `dispatch_event` and `emit_item` in tg-model 1.5.0.

/** A bundle of tg-model types. Each key of `below` is a part's path, and its parent must come before it. */
function bundle(top, below = {}) {
  const partAt = (path) => ({
    name: path.split(".").at(-1) || "Root",
    type: `T${path}`,
    parts: Object.keys(below)
      .filter((each) => each.split(".").slice(0, -1).join(".") === path)
      .map(partAt),
  });
  const types = Object.entries({ "": top, ...below }).map(([path, type]) => [
    `T${path}`,
    { ...type, semantics: "tg-model" },
  ]);
  return { types: Object.fromEntries(types), root: partAt("") };
}

const model = (top, below?) => open(bundle(top, below));
const last = (opened, ...steps) => opened.simulate(stepsOf(...steps)).steps.at(-1);
const VALVE = machine(["closed > opened: open_up", "opened > closed: shut"]);
const N = { variables: [{ name: "n", initial: 0 }] };

describe("a failure", () => {
  it("puts back the states of the running effects, and nothing else", () => {
    const opened = model(
      machine(["idle > busy: go / n := 1; send open_up to valve; send run to pump; n := 2"], {
        ...N,
        rules: [{ name: "safe", never: "idle and valve=opened" }],
      }),
      { valve: VALVE, pump: machine(['off > on: run / fail "dry"']) },
    );
    expect(last(opened, "go")).toMatchObject({
      outcome: "raised",
      configuration: { "": ["idle"], valve: ["opened"], pump: ["off"] },
      values: { n: 1 },
    });
    expect(verdicts(opened)).toEqual(["failed"]);
    expect(serious(opened)).toContain("error code-raises act0");
  });

  it("keeps the later receivers of an item from getting it", () => {
    const edges = [connect("out", "a.in"), connect("out", "b.in")];
    const opened = model(machine(["idle > busy: go / send ping via out"], { edges }), {
      a: machine(['off > on: ping [fail("no")]']),
      b: machine(["off > on: ping"]),
    });
    expect(opened.reach("b=on").answer).toBe("unreachable");
  });

  it("is caught by the sender, which goes on", () => {
    const opened = model(
      machine(["idle > busy: go / try { send run to pump; n := 5 } catch { n := 1 }; n := n + 1"], N),
      {
        pump: machine(['off > on: run / fail "dry"']),
      },
    );
    expect(last(opened, "go")).toMatchObject({
      outcome: "fired",
      configuration: { "": ["busy"], pump: ["off"] },
      values: { n: 2 },
    });
    expect(serious(opened).filter((each) => each.includes("code-raises"))).toEqual([]);
    expect(opened.reach("n == 6").answer).toBe("unreachable");
  });

  it("is passed on by a bare `fail`, with its cause", () => {
    const opened = model(machine(["idle > busy: go / try { n := 1 / n } catch { n := 7; fail }"], N));
    expect(last(opened, "go")).toMatchObject({ outcome: "raised", values: { n: 7 } });
    expect(opened.findings("code-raises")[0].message).toContain('divides by zero in "1 / n"');
  });

  it("fails a scenario", () => {
    const scenarios = [{ name: "s", events: ["go"] }];
    expect(verdicts(model(machine(['idle > idle: go / fail "no"'], { scenarios })))).toEqual(["failed"]);
  });
});

describe("the run context", () => {
  it("tells what has come of an event", () => {
    const code = 'send open_up to valve; if outcome() == "fired" { n := n + 1 } else { n := 9 }';
    const opened = model(machine([`idle > idle: go / ${code}`], N), { valve: VALVE });
    expect([last(opened, "go").values, last(opened, "go", "go").values]).toEqual([{ n: 1 }, { n: 9 }]);
    expect(opened.reach("n == 9").steps).toHaveLength(2);
  });

  it("tells what has come of an item at each connection", () => {
    const code = 'send open_up via out; if outcome(1) == "no_match" and outcome(3) == "fired" { n := n + 1 }';
    const edges = ["deaf", "a", "b"].map((part) => connect("out", `${part}.in`));
    const opened = model(machine([`idle > idle: go / ${code}`], { ...N, edges }), {
      deaf: machine(["x > y: other"]),
      a: VALVE,
      b: VALVE,
    });
    expect(last(opened, "go", "a.shut", "go").values).toEqual({ n: 1 });
    expect(opened.reach("n == 2").steps).toEqual(stepsOf("go", "b.shut", "go"));
  });

  it("tells in a search too that nobody has taken an item", () => {
    const code = 'send open_up via out; if outcome(1) == "no_match" { n := 1 }';
    const sender = machine([`idle > idle: go / ${code}`], { ...N, edges: [connect("out", "deaf.in")] });
    expect(model(sender, { deaf: machine(["x > y: other"]) }).reach("n == 1").steps).toEqual(stepsOf("go"));
  });

  it("puts a part into a state to which no arrow leads", () => {
    const stuck = { ...VALVE, states: [...VALVE.states, "stuck", "lost"] };
    const opened = model(machine(["idle > idle: test / enter faulty; enter valve=stuck", "faulty > idle: mend"]), {
      valve: stuck,
    });
    expect(last(opened, "test").configuration).toEqual({ "": ["faulty"], valve: ["stuck"] });
    expect(serious(opened)).toEqual(["error unreachable-state lost"]);
    expect(opened.reach("valve=stuck").answer).toBe("reachable");
  });

  it("has no state for a part until that has been offered an event", () => {
    const opened = model(machine(["idle > idle: poke / send other to valve", "idle > busy: go [started(valve)]"]), {
      valve: { ...VALVE, events: ["open_up", "shut"].map((name) => ({ name, internal: true })) },
    });
    expect(opened.reach("busy").steps).toEqual(stepsOf("poke", "go"));
  });

  it("keeps an item's data while its event is handled", () => {
    const inner = machine(
      [
        "a > b: reading / send check to self; late := event",
        "b > c: check / seen := event(reading); send reading to self",
        "c > d: reading / again := event",
      ],
      { variables: ["seen", "again", "late"].map((name) => ({ name, initial: 0 })) },
    );
    const opened = model(machine(["idle > busy: go / send reading(7) via out"], { edges: [connect("out", "x.in")] }), {
      x: inner,
    });
    // The inner call has cleared the payload, so the outer one fails to read it.
    expect(last(opened, "go")).toMatchObject({ outcome: "raised", values: { "x.seen": 7, "x.again": 7, "x.late": 0 } });
  });

  it("proves nothing past a guard that may send", () => {
    const top = machine(["idle > idle: go [@asks]", "idle > busy: run / send open_up to valve"], {
      guards: [{ name: "asks", unknown_sends: "it sends" }],
      rules: [{ name: "safe", never: "idle and valve=opened" }],
    });
    expect(verdicts(model(top, { valve: VALVE }))).toEqual(["unknown"]);
  });

  it.each([
    ["try { pass } catch { pass }", "`try` needs"],
    ["enter idle", "`enter` needs"],
    ["if started() { pass }", "`started` needs"],
  ])("is refused under other semantics: %s", (code, message) => {
    const { errors } = prepare({
      types: { T: machine([`idle > idle: go / ${code}`]) },
      root: { name: "R", type: "T" },
    });
    expect(errors[0].message).toContain(message);
  });
});

describe("a computed variable", () => {
  const tank = {
    variables: [
      { name: "level", initial: 1 },
      { name: "volume", computed: "level * 10" },
    ],
  };

  it("is worked out whenever it is read", () => {
    const top = machine(["idle > idle: fill [spare > 0] / tank.level := tank.level + 1"], {
      variables: [{ name: "spare", computed: "if(idle, 30 - tank.volume, floor(sqrt(2)))" }],
    });
    const opened = model(top, { tank });
    expect(last(opened, "fill").values).toEqual({ spare: 10, "tank.level": 2, "tank.volume": 20 });
    expect(["== 30", "> 30"].map((test) => opened.reach(`tank.volume ${test}`).answer)).toEqual([
      "reachable",
      "unreachable",
    ]);
  });

  it.each([
    [
      [
        { name: "a", computed: "b" },
        { name: "b", computed: "a" },
      ],
      "pass",
      "is computed from itself",
    ],
    [[{ name: "a", computed: "1" }], "a := 2", "is computed, so no statement sets it"],
    [[{ name: "a", computed: "1", initial: 1 }], "pass", "is computed, and so has no `initial`"],
    [
      Array.from({ length: 40 }, (_, i) => ({ name: `v${i}`, computed: i ? `v${i - 1} + v${i - 1}` : "1" })),
      "pass",
      "too large",
    ],
  ])("has its faults told: %#", (variables, code, message) => {
    expect(prepare(bundle(machine([`idle > idle: go / ${code}`], { variables }))).errors[0].message).toContain(message);
  });
});

describe("runtime-differs", () => {
  const sender = (edges) => machine(["sealed > ajar: pull / send cool via out"], { edges });
  const heater = machine(["on > off: cool"]);
  const told = (opened) => opened.findings("runtime-differs").map(({ severity, part, name }) => [severity, part, name]);

  it("loses an item at a port that would pass it on", () => {
    const opened = model(sender([connect("out", "box.in")]), {
      box: { edges: [connect("in", "heater.in")] },
      "box.heater": heater,
    });
    expect(opened.reach("box.heater=off").answer).toBe("unreachable");
    expect(told(opened)).toEqual([["warning", "Root", "act0"]]);
  });

  it("has nothing against a part that sends the item on", () => {
    const box = machine(["a > a: cool / send cool via in"], { edges: [connect("in", "heater.in")] });
    const opened = model(sender([connect("out", "box.in")]), { box, "box.heater": heater });
    expect(last(opened, "pull").trace.filter(({ target }) => target === "box.heater")).toHaveLength(1);
    expect(told(opened)).toEqual([]);
  });

  it("delivers to a sibling, and says so once", () => {
    const edges = [connect("a.out", "heater.in"), connect("b.out", "heater.in")];
    const opened = model({ edges }, { a: sender([]), b: sender([]), heater });
    expect(opened.reach("heater=off").answer).toBe("reachable");
    expect(told(opened)).toEqual([["warning", "Root.a", "act0"]]);
  });

  it("is an error where the type says so", () => {
    expect(told(model({ ...heater, runtime_differs: "It gets its base's machine." }))).toEqual([["error", "Root", ""]]);
  });
});

it("does not take the last receiver of one send for the cause of the next", () => {
  const interactions = [..."abab"].map((part) => [part, "ping"]);
  const edges = ["a", "b"].map((part) => connect("out", `${part}.in`));
  const scenarios = [{ name: "recorded", interactions: [...interactions, ["", "go"]] }];
  const hears = machine(["on > on: ping"]);
  const sender = machine(["idle > idle: go / send ping via out; send ping via out; n := 1"], {
    ...N,
    edges,
    scenarios,
  });
  expect(model(sender, { a: hears, b: hears }).scenarios()).toMatchObject([{ verdict: "passed" }]);
});
