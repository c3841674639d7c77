// A program written against the manual of 3e064db. It must compile under `--strict`, and print `library.jsonl`'s answers.
// It imports each name that the manual shows, and no other.

import {
  checkModel,
  checkScenarios,
  compareModels,
  deriveTests,
  drawView,
  type FlowViewData,
  findInModel,
  hasFailed,
  makeReport,
  makeTable,
  prepareModel,
  reach,
  readWaivers,
  type StateViewData,
  type SystemViewData,
  sequenceView,
  shapeActionView,
  shapeStateView,
  shapeSystemView,
  simulate,
  toMermaid,
  traceRequirements,
  walkModel,
  writeCheck,
  writeDiff,
  writeTable,
  writeTests,
} from "behavior-projector";

function show(title: string, value: unknown): void {
  console.log(JSON.stringify([title, typeof value === "string" ? value : JSON.stringify({ value })]));
}

function prepare(text: string, name?: string) {
  const prepared = prepareModel(text, { name });
  if (!prepared.ok) throw new Error(prepared.errors[0]?.message);
  return prepared.value;
}

const DOOR = `
types:
  Door:
    states: [{name: shut, initial: true}, open, jammed]
    transitions:
      - {from: shut, to: open, event: push, guard: free, effect: creak}
      - {from: open, to: shut, event: pull}
      - {from: open, to: jammed, event: kick}
    actions: [creak]
    requirements: [{name: sturdy, doc: It never jams.}]
    rules: [{name: no_jam, never: jammed, verifies: sturdy}]
    scenarios: [{name: visit, events: [push, pull], final: shut}]
root: {name: Door, type: Door}`;
const door = prepare(DOOR);
const before = prepare(DOOR.replace("guard: free", "guard: unlocked"));

show("prepareModel", prepareModel(new TextEncoder().encode("types: {}\nroot: {name: M, type: T}")));
const walked = walkModel(door);
show("walkModel", [...walked.records]);

const pump = checkModel(prepare("stateDiagram-v2\n[*] --> idle\nlost --> idle: back", "Pump"), { file: "pump.mmd" });
show("writeCheck", writeCheck(pump, "text"));
const waivers = readWaivers("- {code: rule-broken, reason: Nobody kicks it.}");
const waived = checkModel(door, { file: "door.yaml", waivers: waivers.ok ? waivers.value : [] });
show("checkModel", writeCheck(waived, "json"));
show("hasFailed", [hasFailed(pump), hasFailed(waived)]);
show("findInModel", findInModel(door));
show("checkScenarios", checkScenarios(door));
show("traceRequirements", traceRequirements(door));

show("simulate", simulate(door, { steps: [{ part: "", event: "push" }] }));
show("reach", reach(door, { condition: "jammed" }));
show("sequenceView", sequenceView(door, "visit"));

show("writeDiff", writeDiff(compareModels(before, door), "json"));
show("writeTable", writeTable(makeTable(door, "transitions"), "csv"));
show("writeTests", writeTests(deriveTests(door), "json", { target: "door.yaml" }));
show("makeReport", await makeReport(door, { before, base: "main", waivers: [], maxPictures: 0 }));

const provenance = { model: "Door", revision: null };
const view: StateViewData = shapeStateView(door.outline.parts[0], provenance, [...walked.records.values()]);
show("shapeStateView", view);
show("toMermaid", toMermaid(view));
show("drawView", await drawView(view));

// The manual names these two, and shows no way to make their arguments.
const shapers: ((...args: never[]) => FlowViewData | SystemViewData | undefined)[] = [shapeActionView, shapeSystemView];
show(
  "the other shapers",
  shapers.map((each) => typeof each),
);
