import { describe, expect, it } from "vitest";
import { expectSameConfigurations, searchInTgModel } from "../support/runtime-search.ts";
import { runCli } from "../support/service.ts";
import { open, stepsOf } from "../support/systems.ts";

// Each faulty design has two planted faults. The verdicts were found by a search under tg-model 1.5.0's own runtime.

async function design(file, root) {
  const target = `test/fixtures/python/${file}.py:${root}`;
  const [exported, checked] = await Promise.all([
    runCli(["export", target]),
    runCli(["check", target, "--format", "json"]),
  ]);
  const { verdicts, findings } = JSON.parse(checked.stdout);
  expect(exported.stdout).not.toContain("opaque");
  return {
    ...open(exported.stdout),
    target,
    /** The verdicts of further rules on the root. */
    judge(...rules) {
      const bundle = JSON.parse(exported.stdout);
      bundle.types[bundle.root.type].rules = rules.map((rule, index) => ({ name: `rule${index}`, ...rule }));
      const findings = open(bundle).findings();
      return rules.map((_, index) => findings.find(({ name }) => name === `rule${index}`)?.code ?? "passed");
    },
    verdicts: Object.fromEntries(verdicts.map(({ name, verdict }) => [name, verdict])),
    runThatBreaks: (rule) => findings.find(({ name }) => name === rule).steps,
  };
}

describe("the infusion pump", () => {
  const passed = {
    no_air_infused: "passed",
    never_blind: "passed",
    trip_cuts_motor: "passed",
    occlusion_alarm_possible: "passed",
    alarm_after_three_retries: "passed",
  };
  const recovers = { whenever: "controller=backing_off", eventually: "alarm=sounding or controller=idle" };
  const timed = [{ ...recovers, given: ["controller.retry", "sensor_a.sample", "sensor_b.sample"] }, recovers];
  const answers = ({ reach }) => ["==", ">"].map((sign) => reach(`controller.retries ${sign} 3`).answer);

  it("is proved, and retries just three times", async () => {
    const pump = await design("infusion_pump", "InfusionPump");
    expect(pump.verdicts).toEqual(passed);
    expect(answers(pump)).toEqual(["reachable", "unreachable"]);
    expect(pump.judge(...timed)).toEqual(["passed", "rule-broken"]);
  });

  it("infuses air and retries for ever with its faults", async () => {
    const pump = await design("infusion_pump_faulty", "InfusionPump");
    expect(pump.verdicts).toEqual({ ...passed, no_air_infused: "failed", alarm_after_three_retries: "failed" });
    expect(pump.runThatBreaks("no_air_infused")).toHaveLength(4);
    expect(answers(pump)).toEqual(["unreachable", "unreachable"]);
    expect(pump.judge(...timed)).toEqual(["rule-broken", "rule-broken"]);
  });
});

describe("the level crossing", () => {
  const closes = { whenever: "train=approaching", eventually: "barrier=down", tolerates: 1 };
  const timed = [
    { ...closes, within: "16 s" },
    { ...closes, within: "15 s" },
    { never: "train=on_crossing and barrier!=down", tolerates: 1 },
  ];

  it("is proved", async () => {
    const { verdicts, judge } = await design("level_crossing", "LevelCrossing");
    expect(verdicts).toEqual({ down_for_train: "passed", lit_for_train: "passed", road_reopens: "passed" });
    expect(judge(...timed)).toEqual(["passed", "rule-broken", "passed"]);
  });

  it("meets its train with the barrier not down, with its faults", async () => {
    const { verdicts, runThatBreaks, judge } = await design("level_crossing_faulty", "LevelCrossing");
    expect(verdicts).toEqual({ down_for_train: "failed", lit_for_train: "failed", road_reopens: "passed" });
    expect(runThatBreaks("down_for_train")).toEqual([...stepsOf("train.approach"), { wait: "27 s" }]);
    expect(judge(...timed)).toEqual(Array(3).fill("rule-broken"));
  });
});

it("follows all the Python of the charging station, and reaches what tg-model does", async () => {
  const { target, verdicts, reach } = await design("charging_station", "Station");
  expect(verdicts).toEqual({ within_grid: "passed", hot_bay_is_off: "passed", can_empty: "passed" });
  const ofBays = ["bay0", "bay1"].flatMap((bay) => [`${bay}.warm`, `${bay}.unplug`]);
  const inputs = stepsOf("guest_arrives", "fleet_arrives", "brownout", ...ofBays);
  const [{ configurations, raised }] = searchInTgModel({ target, inputs });
  expect([raised, configurations.length > 100]).toEqual([[], true]);
  expectSameConfigurations(reach, configurations, "Station");
});
