import { beforeAll, expect, it } from "vitest";
import { checkModel, compareModels, makeReport, writeCheck } from "../../src/index.ts";
import { assess } from "../../src/review/assess.ts";
import { openModel } from "../../src/system/opened-model.ts";
import { prepare } from "../support/models.ts";

const PLANT = `\
types:
  Plant:
    edges: [{source: {path: [tank, out]}, target: {path: [pump, in]}}]
    rules:
      - {name: never_overdriven, never: pump.speed > 3}
      - {name: never_jams, never: pump=jammed}
      - {name: no_dry_run, never: pump=running and tank.level < 5}
  Tank:
    variables:
      - {name: level, external: true, range: [0, 100], unit: "%"}
    states: [{name: watching, initial: true}]
    transitions:
      - {from: watching, to: watching, event: poll, if: level > 80, effect: ask}
    actions:
      - {name: ask, do: "send drain(rate: 2) via out"}
  Pump:
    variables:
      - {name: speed, initial: 0, range: [0, 3]}
      - {name: spare, initial: 0}
      - {name: wear, initial: 0, range: [0, 1]}
    events: [{name: drain, fields: [{name: rate, type: number}]}, stop, test, grind, probe]
    guards:
      - {name: blocked, code: 1f3a}
      - {name: balanced, holds_when: speed / spare > 1}
    states: [{name: idle, initial: true}, running, jammed]
    transitions:
      - {from: idle, to: running, event: drain, effect: speed_up}
      - {from: running, to: running, event: drain, effect: speed_up}
      - {from: running, to: idle, event: stop}
      - {from: running, to: jammed, event: grind, guard: blocked, effect: wear_out}
      - {from: jammed, to: idle, event: stop}
      - {from: idle, to: idle, event: test, guard: balanced}
      - {from: idle, to: idle, event: probe, if: 1 / spare > 0}
    actions:
      - name: speed_up
        do: |
          let wanted = speed + event.rate
          speed := wanted
      - {name: wear_out, do: "wear := 2"}
root: {name: Plant, type: Plant, parts: [{name: tank, type: Tank}, {name: pump, type: Pump}]}
`;

const read = (text) => prepare(text, { fileName: "plant.yaml" }).value;
const lineOf = (text) => PLANT.split("\n").findIndex((line) => line.includes(text)) + 1;

let result: ReturnType<typeof checkModel>;
beforeAll(() => {
  result = checkModel(read(PLANT), { file: "plant.yaml" });
});

it("puts each finding about data at the line of its code", () => {
  expect(result.findings.map(({ code, name, line }) => [code, name, line])).toEqual([
    ["rule-broken", "never_overdriven", lineOf("never_overdriven")],
    ["exploration-incomplete", "never_jams", lineOf("never_jams")],
    ["rule-broken", "no_dry_run", lineOf("no_dry_run")],
    ["code-raises", "balanced", lineOf("name: balanced")],
    ["code-raises", "1 / spare > 0", lineOf("if: 1 / spare")],
    ["out-of-range", "speed", lineOf("name: speed_up")],
    ["exploration-incomplete", "wear", lineOf("name: wear_out")],
  ]);
});

it("says in JSON what the verdicts rest on", () => {
  const { assumptions } = JSON.parse(writeCheck(result, "json"));
  expect(assumptions).toEqual({
    inputs: expect.arrayContaining(["tank.poll", "pump.stop"]),
    values: { "pump.speed": 0, "pump.spare": 0, "pump.wear": 0 },
    external: ["tank.level: 0 to 100"],
    notes: expect.arrayContaining(["Conditions are judged between steps."]),
  });
  expect(assumptions.inputs).not.toContain("pump.drain");
});

it("tells a run that might happen from one that does, in each format", () => {
  const might = "This run might happen:";
  const lastStep = "2. pump.grind [blocked] → pump=jammed, pump.wear=2";
  for (const format of ["text", "junit"]) {
    const lines = writeCheck(result, format).split("\n");
    const heading = lines.findIndex((line) => line.includes(might));
    expect(lines[heading - 1]).toMatch(/never_jams.* could not be decided/);
    expect(lines[heading + 2]).toContain(lastStep);
  }
  const [broken, undecided] = JSON.parse(writeCheck(result, "sarif")).runs[0].results.map(({ codeFlows }) =>
    codeFlows[0].threadFlows[0].locations.map(({ location }) => location.message.text),
  );
  expect(broken).toEqual([expect.stringMatching(/^1\. tank.poll/), expect.stringMatching(/pump.speed=4$/)]);
  expect(undecided).toEqual([might, broken[0], lastStep]);
});

it("reports the assumptions, the variables, and an undecided rule as unknown", async () => {
  const text = (await makeReport(read(PLANT), { maxPictures: 0 })).replace(/<[^>]+>/g, "");
  for (const said of ["Conditions are judged between steps.", "tank.poll", "pump.speed = 0", "Written by"])
    expect(text).toContain(said);
  expect(text).toContain("never_jams: unknown");
});

it("does not call a fault mended that an opaque guard now hides", () => {
  const hidden = PLANT.replace("event: probe, if: 1 / spare > 0", "event: probe, if: blocked and 1 / spare > 0");
  const { mended, no_longer_reported } = compareModels(read(PLANT), read(hidden)).diff.findings;
  expect(mended).toEqual([]);
  expect(no_longer_reported).toMatchObject([{ code: "code-raises", name: "1 / spare > 0" }]);
});

it("calls a state reachable again only by a run that needs no opaque choice", () => {
  const version = (guard) => `
types:
  T:
    variables: [{name: limit, initial: 0}]
    guards: [{name: unread, code: 1f3a}]
    states: [{name: a, initial: true}, b, c]
    transitions: [{from: a, to: c, event: other, guard: unread}, {from: a, to: b, event: go, if: ${guard}}]
root: {name: M, type: T}`;
  const nowReachable = (guard) =>
    compareModels(read(version("limit > 0")), read(version(guard))).diff.states.now_reachable.map(({ name }) => name);
  expect(nowReachable("limit == 0")).toEqual(["b"]);
  expect(nowReachable("unread")).toEqual([]);
});

it("gives the same verdicts when a model was run before its types are checked", () => {
  const text = `
types:
  T:
    states: [{name: a, initial: true}, b, c]
    transitions: [{from: a, to: b, event: go}]
    scenarios: [{name: goes, events: [go]}]
    rules: [{name: not_b, never: b}, {name: not_c, never: c}]
root: {name: M, type: T}`;
  // As for a stored model, no type is known to be sound.
  const model = openModel({ ...read(text), soundTypes: undefined });
  const verdicts = () => assess(model).verdicts.map(({ verdict }) => verdict);
  expect([verdicts(), verdicts()]).toEqual(Array(2).fill(["failed", "passed", "passed"]));
});
