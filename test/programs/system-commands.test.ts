import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { walk } from "../support/models.ts";
import { folderWith } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";
import { ring } from "../support/shapes.ts";
import { open, stepsOf } from "../support/systems.ts";

const AIRLOCK = "examples/airlock.py:Airlock";
const fileWith = (name, content) => join(folderWith({ [name]: content }), name);

// These verdicts were found by running every input in every configuration through tg-model 1.5.0's own runtime.
describe("the satellite", async () => {
  const { stdout: bundle, stderr } = await runCli(["export", "test/fixtures/satellite.py:Satellite"]);
  const { findings, reach, scenarios, simulate } = open(bundle);

  it("has the item that a helper sends, from a known action", () => {
    const { item_flows, actions } = walk(bundle).actionView();
    const flow = item_flows.find(({ item_kind }) => item_kind === "point_target");
    expect([stderr, actions.find(({ id }) => id === flow.source).name, flow.inferred]).toEqual(["", "aim", undefined]);
  });

  it("breaks two of its four rules", () => {
    const [payload, observe, ...more] = findings("rule-broken");
    expect(more).toEqual([]);
    expect(payload).toMatchObject({
      name: "payload_off_on_low_power",
      steps: stepsOf("computer.observe", "power.undervoltage", "attitude.settled"),
    });
    expect(observe).toMatchObject({ name: "can_observe_again", steps: { length: 5 } });
    expect(simulate(observe.steps).final).toMatchObject({ computer: ["AIMING"], attitude: ["TARGET"] });
  });

  it("passes one scenario and fails the other", () => {
    expect(scenarios()).toMatchObject([
      { name: "one_pass", verdict: "passed" },
      {
        verdict: "failed",
        message: expect.stringContaining('interaction 12: "attitude" is in "TARGET", and drops "point_target"'),
      },
    ]);
  });

  it("has 27 configurations, one state that is never reached, and no deadlock", () => {
    expect(reach("computer=MAINTENANCE and heater=IDLE")).toMatchObject({ answer: "unreachable", configurations: 27 });
    expect(reach("radio=SENDING and power=LOW").steps).toHaveLength(4);
    expect(findings("state-never-reached")).toMatchObject([{ part: "Satellite.computer", name: "MAINTENANCE" }]);
    expect([...findings("deadlock"), ...findings("exploration-incomplete")]).toEqual([]);
  });
});

it("simulates and draws what reach and check have printed", async () => {
  const answer = await runCli(["reach", AIRLOCK, "outer=open", "--format", "json"]);
  const file = fileWith("run.json", answer.stdout);
  expect(await runCli(["simulate", AIRLOCK, file])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^1\. vent .*\nfinal: Airlock=vacuum, inner=locked, outer=open\n$/s),
  });
  const { findings } = JSON.parse((await runCli(["check", AIRLOCK, "--format", "json"])).stdout);
  const drawn = await runCli([
    "draw",
    "sequence",
    AIRLOCK,
    "--steps",
    fileWith("finding.json", JSON.stringify(findings[0])),
    "--format",
    "mermaid",
  ]);
  expect(drawn.stdout).toContain("p2-xp1: lock #40;dropped#41;");
  const scenario = await runCli(["draw", "sequence", AIRLOCK, "--scenario", "going_out", "--format", "json"]);
  expect(JSON.parse(scenario.stdout).verdict).toBe("passed");
});

it("refuses to fold the picture of a run", async () => {
  const folded = await runCli(["draw", "sequence", AIRLOCK, "--scenario", "going_out", "--fold", "auto"]);
  expect([folded.code, folded.stderr]).toEqual([2, expect.stringContaining("A run is drawn whole.")]);
});

it("exits 0 with either answer, 1 with unknown, and 2 with a wrong condition", async () => {
  const file = fileWith("ring.json", JSON.stringify(ring(3, 5)));
  const asked = [["p0=s4"], ["p0=never"], ["p0=never", "--max-configurations", "9"], ["p0=s9"]];
  expect(await Promise.all(asked.map((args) => runCli(["reach", file, ...args])))).toMatchObject([
    { code: 0, stdout: expect.stringMatching(/^reachable after 4 steps/) },
    { code: 0, stdout: "unreachable (125 configurations searched)\n" },
    { code: 1, stdout: expect.stringMatching(/^unknown.*\n.*--max-configurations/) },
    { code: 2, stderr: expect.stringContaining('has no state "s9"') },
  ]);
});

it("reads steps as people save them, and names the line of a wrong one", async () => {
  const model = fileWith("ring.json", JSON.stringify(ring(3, 5)));
  const run = (content) => runCli(["simulate", model, fileWith("steps.txt", content), "--format", "json"]);
  const [yaml, json, wrong] = await Promise.all([
    run(Buffer.from("\ufeff# A run\r\n- part: p0\r\n  event: tick\r\n", "utf16le")),
    run('{"steps": [{"part": "p0", "event": "tick"},]}'),
    run("steps:\n  - part: p0\n    evnt: tick\n"),
  ]);
  expect(JSON.parse(yaml.stdout).final).toEqual({ p0: ["s1"], p1: ["s1"], p2: ["s0"] });
  expect(json.stdout).toBe(yaml.stdout);
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringMatching(/steps\.txt:3:\d+: error: .*evnt/) });
});

it("takes a guard's value in YAML steps as it does in JSON", async () => {
  const steps = [{ event: "start" }, { event: "open" }, { event: "shut", guards: { "": { "time left": false } } }];
  const yaml =
    'steps:\n  - event: start\n  - event: open\n  - event: shut\n    guards:\n      "":\n        time left: false\n';
  const run = (content) => runCli(["simulate", "examples/oven.yaml", fileWith("steps.txt", content)]);
  const [fromYaml, fromJson] = await Promise.all([run(yaml), run(JSON.stringify({ steps }))]);
  expect(fromYaml).toMatchObject({ code: 0, stdout: expect.stringMatching(/final: \w+=off\n$/) });
  expect(fromYaml.stdout).toBe(fromJson.stdout);
});
