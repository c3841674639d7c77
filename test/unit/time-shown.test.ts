import { describe, expect, it } from "vitest";
import {
  checkModel,
  compareModels,
  drawView,
  makeReport,
  makeTable,
  sequenceView,
  timelineView,
  toMermaid,
  writeCheck,
  writeDiff,
} from "../../src/index.ts";
import { writePart } from "../../src/queries/write-part.ts";
import { sequenceMermaid } from "../../src/render/sequence-mermaid.ts";
import { toDot } from "../../src/render/write-view.ts";
import { openModel } from "../../src/system/opened-model.ts";
import { machine } from "../support/data-machines.ts";
import { connect, example, walk } from "../support/models.ts";
import { open } from "../support/systems.ts";
import { KITCHEN, timed, timedBundle } from "../support/timed-models.ts";

const BURNER = example("burner.yaml");
const burner = open(BURNER);
const kitchen = open(KITCHEN);
const MISSED = { rule: "main_valve_closes" };

/** By lane, each span as `time what`. */
function lanesOf({ lanes, moments }) {
  const said = ({ moment, states, value, changes }) =>
    `${moments[moment].time} ${states ?? value ?? `${changes} changes`}`;
  return Object.fromEntries(lanes.map(({ name, spans }) => [name, spans.map(said)]));
}

it("labels an event with its timer, or as a fault, in pictures and tables", () => {
  const type = machine(["a > b: timeout", "b > a: tick", "a > a: jam"], {
    events: [
      { name: "tick", every: "1 s" },
      { name: "jam", fault: true },
    ],
  });
  type.transitions[0].after = "5000 ms";
  const labels = ["timeout after 5 s", "tick every 1 s", "jam (fault)"];
  const view = walk(timedBundle(type)).stateView();
  expect(view.transitions.map(({ trigger }) => trigger).sort()).toEqual(["jam", "tick", "timeout"]);
  for (const label of labels) expect(toDot(view)).toContain(label);
  expect(toMermaid(view)).toContain("timeout after 5 s");
  const { model } = timed(type);
  expect(makeTable(model, "transitions").rows.map((row) => row[2])).toEqual(labels);
  const written = writePart({ model: openModel(model), part: model.outline.parts[0] }, "mermaid").text;
  expect(written.match(/(?<= : ).*/g)).toEqual(["timeout {after 5 s}", "tick {every 1 s}", "jam {fault}"]);
  expect(makeTable(open(written).model, "transitions").rows.map((row) => row[2])).toEqual(labels);
  expect(makeTable(model, "matrix").rows[0]).toContain("after 5 s: b");
});

describe("a sequence view", () => {
  it("has each firing with its time, and the window and the deadline of a rule", () => {
    const { messages, marks, window } = sequenceView(burner.model, MISSED);
    const inputs = messages.filter(({ kind }) => kind === "input");
    expect(inputs.map(({ time, timer, name }) => `${time} ${timer ?? name}`)).toEqual([
      "0 heat",
      "30 after 30 s",
      "30 jam",
      "33 after 3 s",
      "33.8 after 200 ms to 800 ms",
      "63 after 30 s",
      "66 after 3 s",
      "66.8 after 200 ms to 800 ms",
    ]);
    expect(window).toEqual({ from: 66, to: 67 });
    expect(marks.slice(0, 2)).toMatchObject([
      { kind: "window", time: 66, after: messages.at(-2).id },
      { kind: "deadline", time: 67, text: "deadline missed", after: messages.at(-1).id },
    ]);
  });

  it("opens a window after the step that makes its trigger hold for good, where all fall on one instant", () => {
    const type = machine(["a > b: one / n := n + 1", "b > a: two [n == 1]", "b > c: three [n == 2]"], {
      variables: [{ name: "n", initial: 0 }],
      rules: [{ name: "r", after: "b", never: "c", until: "a" }],
    });
    const { messages, marks } = sequenceView(timed(type).model, { rule: "r" });
    expect(messages.map(({ name }) => name)).toEqual(["one", "two", "one", "three"]);
    expect(marks).toEqual([
      { kind: "window", step: 3, after: messages[2].id, text: "b holds, so c must not hold until a" },
    ]);
  });

  it("draws a loop as one, even if it only waits", () => {
    const { model } = timed(machine(["a > b: go", "b > c: +1s"]));
    const steps = [{ event: "go" }, { wait: "3 s" }, { wait: "2 s" }];
    const lines = sequenceMermaid(sequenceView(model, { steps, loop_from: 2 })).split("\n");
    expect(lines.slice(-7, -1).map((line) => line.trim())).toEqual([
      "p1->>p1: at 1 s<br/>after 1 s",
      "Note over p1: c",
      "Note over outside,p1: at 3 s<br/>time passes",
      "loop repeats for ever",
      "Note over outside,p1: at 5 s<br/>time passes",
      "end",
    ]);
    expect(() => sequenceView(model, { steps, loop_from: 3 })).toThrow("`loop_from`: it is the index of a step");
  });

  it("counts the firings that repeat in a long wait, and keeps the rare one among them", () => {
    const { messages, marks } = sequenceView(kitchen.model, {
      steps: [{ part: "oven", event: "go" }, { wait: "15 min" }],
    });
    expect(messages.map(({ time }) => time)).toEqual([0, 0.005, 0.25, 0.5, 0.75, 1, 540.25, 600.005, 899.75, 900]);
    expect(marks.map(({ text }) => text)).toEqual([
      "oven=hot holds, so oven=cold must follow within 9 min",
      "2,156 more firings",
      "deadline missed",
      "239 more firings",
      "1,198 more firings",
    ]);
  });

  it("blames the firing whose code fails", () => {
    const { model } = timed(machine(["a > b: +1s", 'b > c: +1s / fail "no"']));
    const { messages, failure } = sequenceView(model, { steps: [{ wait: "5 s" }] });
    expect(failure).toMatchObject({ after: messages[1].id, message: expect.stringMatching(/^Step 1 fails: .*"no"/) });
  });

  it("judges a part's rule together with the parts that send to it, as `check` does", () => {
    const parts = {
      x: { ...machine(["a > b: +5s / send ping via out"]), ports: ["out"] },
      y: { ...machine(["dark > lit: ping"]), ports: ["in"], rules: [{ name: "r", never: "lit" }] },
    };
    const { model } = timed({ edges: [connect("x.out", "y.in")] }, parts);
    const view = sequenceView(model, { rule: "r" }, { viewId: "M.y" });
    expect(view.messages.at(-1)).toMatchObject({ name: "ping", kind: "item", time: 5 });
    expect(sequenceView(model, { rule: "y.r" })).toEqual(view);
    expect(() => sequenceView(model, { rule: "x.r" })).toThrow('There is no rule "x.r".');
    expect(() => sequenceView(burner.model, { rule: "gas_stops" })).toThrow("holds, so no run breaks it");
  });
});

describe("a timeline", () => {
  it("has each part's states and each changing variable, with the steps of one instant in order", () => {
    const view = timelineView(burner.model, MISSED);
    expect(lanesOf(view)).toEqual({
      control: ["0 idle", "0 purging", "30 igniting", "33 purging", "63 igniting", "66 locked_out"],
      "control.tries": ["0 0", "30 1", "63 2"],
      main: ["0 shut", "30 open", "30 stuck"],
      safety: ["0 shut", "30 open", "33 closing", "33.8 shut", "63 open", "66 closing", "66.8 shut"],
    });
    expect(view.marks.slice(0, 2).map(({ kind, moment }) => [kind, view.moments[moment].time])).toEqual([
      ["window", 66],
      ["deadline", 67],
    ]);
  });

  it("goes on with the right values after firings that it leaves out", () => {
    const lanes = lanesOf(timelineView(kitchen.model, { steps: [{ wait: "10 s" }] }));
    expect(lanes.lamp).toEqual([
      "0 on",
      "0.25 off",
      "0.5 on",
      "0.75 off",
      "1 on",
      "1.25 34 changes",
      "9.75 off",
      "10 on",
    ]);
    expect(lanes["lamp.n"]).toEqual(["0 0", "0.25 1", "0.75 0", "1.25 17 changes", "9.75 0"]);
  });

  it("shows what a step sets from the start of its wait, and keeps it as text", async () => {
    const type = machine(['a > b: +1s [word == "<b>"]'], {
      variables: [{ name: "word", external: true, values: ["", "<b>"] }],
    });
    const view = timelineView(timed(type).model, { steps: [{ set: { word: "<b>" }, wait: "2 s" }] });
    expect(lanesOf(view)).toEqual({ M: ["0 a", "1 b"], word: ["0 ", "0 <b>"] });
    expect(await drawView(view)).toContain("&quot;&lt;b&gt;&quot;");
  });
});

describe("an outlook", () => {
  const outlookAfter = (...steps) => burner.simulate({ steps, outlook: {} }).outlook;
  const HEAT = { part: "control", event: "heat" };

  it("lists the running timers, and the wait for the next", () => {
    expect(outlookAfter()).toMatchObject({ timers: [] });
    expect(outlookAfter(HEAT, { wait: "10 s" })).toMatchObject({
      timers: [{ part: "control", name: "after 30 s", state: "purging", opens_in: 20, due_in: 20 }],
      next_wait: "20 s",
    });
  });

  it("gives the step that fires a window as soon as it opens", () => {
    const steps = [HEAT, { wait: "33.05 s" }];
    const { timers } = outlookAfter(...steps);
    expect(timers.map(({ part, opens_in, due_in, early }) => [part, opens_in, due_in, early?.to])).toEqual([
      ["main", 0.15, 0.75, ["shut"]],
      ["safety", 0.15, 0.75, ["shut"]],
      ["control", 29.95, 29.95, undefined],
    ]);
    const { steps: taken, final, warnings } = burner.simulate([...steps, timers[1].early.step]);
    expect([taken.at(-1).time, final.main, final.safety, warnings]).toEqual([33.2, ["closing"], ["shut"], undefined]);
  });

  it("has the guards that the next timer would ask, and the transitions that a wait has fired", () => {
    const { simulate } = timed(machine(["a > b: +1s [@ready]"]));
    expect(simulate({ steps: [], outlook: {} }).outlook.guards).toEqual([{ part: "", name: "ready", value: true }]);
    expect(simulate({ steps: [{ wait: "2 s" }], outlook: {} }).outlook.transition_ids).toHaveLength(1);
  });
});

describe("a review", () => {
  it("spells the whole rule, and its loop, in each format of `check`", () => {
    const result = checkModel(kitchen.model);
    const says = "whenever alarm=ringing, eventually alarm=quiet, tolerates 0";
    for (const format of ["text", "json", "sarif", "junit"]) expect(writeCheck(result, format)).toContain(says);
    const isAcked = ({ name }) => name === "acked";
    expect(JSON.parse(writeCheck(result, "json")).findings.find(isAcked).loop_from).toBe(1);
    const { results } = JSON.parse(writeCheck(result, "sarif")).runs[0];
    expect(results.find(({ message }) => message.text.includes(says)).properties.loop_from).toBe(1);
  });

  it("spells a rule where it verifies a requirement", () => {
    const rules = [{ name: "r", whenever: "a", within: "1 s", eventually: "b", verifies: "quick" }];
    const { model } = timed(machine(["a > b: +2s"], { rules, requirements: ["quick"] }));
    expect(makeTable(model, "requirements").rows[0].slice(-2)).toEqual([
      "rule r (failed): whenever a, within 1 s, eventually b",
      "failed",
    ]);
  });

  it("says which timers and faults the verdicts rest on", () => {
    const { timers, faults } = JSON.parse(writeCheck(checkModel(burner.model), "json")).assumptions;
    expect(faults).toEqual(["main.jam", "safety.jam"]);
    expect(timers).toEqual([
      "control in purging: after 30 s",
      "control in igniting: after 3 s",
      "control in locked_out: after 5 min",
      "main in closing: after 200 ms to 800 ms",
      "safety in closing: after 200 ms to 800 ms",
    ]);
  });

  it("lists a changed delay, deadline and tolerance old and new, with the verdict that changes", () => {
    const diffOf = (text) => writeDiff(compareModels(burner.model, open(text).model), "text");
    const lines = diffOf(
      BURNER.replace("800 ms", "2 s")
        .replace("after: 5 min", "after: 10 min")
        .replace("within: 1 s", "within: 1500 ms")
        .replace("tolerates: 1", "tolerates: 0"),
    ).split("\n");
    expect(lines).toEqual(
      expect.arrayContaining([
        "~ Burner: rule gas_stops (tolerates: 1 → 0, within: 1 s → 1500 ms)",
        "~ Burner.control: transition locked_out → idle (after: 5 min → 10 min)",
        "~ Burner.main: transition closing → shut (after: 200 ms to 800 ms → 200 ms to 2 s)",
        "  Burner: rule gas_stops: passed → failed",
      ]),
    );
    expect(diffOf(BURNER.replace("30 s", "30000 ms").replace("within: 1 s", "within: 1000 ms"))).not.toContain("30");
  });

  it("has the timeline in the report, and the table of faults only where there are faults", async () => {
    const reportOf = ({ model }) => makeReport(model, { maxPictures: 0 });
    const html = await reportOf(burner);
    expect(html).toContain('aria-label="The timeline of main_valve_closes"');
    expect(html).toContain("<code>main=shut or safety=shut</code></li><li>tolerates: <code>1</code>");
    expect(html).toContain("<td>gas_stops</td><td>main.jam, safety.jam</td><td>2</td>");
    expect(await reportOf(kitchen)).not.toContain('id="faults"');
  });
});
