import { describe, expect, it } from "vitest";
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
  const answers = ({ reach }) => ["==", ">"].map((sign) => reach(`controller.retries ${sign} 3`).answer);

  it("is proved, and retries just three times", async () => {
    const pump = await design("infusion_pump", "InfusionPump");
    expect(pump.verdicts).toEqual(passed);
    expect(answers(pump)).toEqual(["reachable", "unreachable"]);
  });

  it("infuses air and retries for ever with its faults", async () => {
    const pump = await design("infusion_pump_faulty", "InfusionPump");
    expect(pump.verdicts).toEqual({ ...passed, no_air_infused: "failed", alarm_after_three_retries: "failed" });
    expect(pump.runThatBreaks("no_air_infused")).toHaveLength(4);
    expect(answers(pump)).toEqual(["unreachable", "unreachable"]);
  });
});

describe("the level crossing", () => {
  it("is proved", async () => {
    const { verdicts } = await design("level_crossing", "LevelCrossing");
    expect(verdicts).toEqual({ down_for_train: "passed", lit_for_train: "passed", road_reopens: "passed" });
  });

  it("meets its train with the barrier not down, with its faults", async () => {
    const { verdicts, runThatBreaks } = await design("level_crossing_faulty", "LevelCrossing");
    expect(verdicts).toEqual({ down_for_train: "failed", lit_for_train: "failed", road_reopens: "passed" });
    expect(runThatBreaks("down_for_train")).toEqual(stepsOf("train.approach", ...Array(27).fill("clock.second")));
  });
});
