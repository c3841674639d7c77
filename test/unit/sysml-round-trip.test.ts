import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { writeSysml } from "../../src/formats/sysml/write/write-sysml.ts";
import { configurationsOf } from "../support/configurations.ts";
import { hostileChart, hostileSystem } from "../support/hostile-names.ts";
import { example, onePart, prepare, rootPart } from "../support/models.ts";
import { ROOT } from "../support/paths.ts";
import { randomChart } from "../support/random-charts.ts";
import { randomDataSystem } from "../support/random-data-systems.ts";
import { seededRandom } from "../support/random-models.ts";
import { inPackage, openSysml } from "../support/sysml-models.ts";
import { randomPlan, typeOfPlan } from "../support/tick-oracle.ts";

const written = (model) => writeSysml(rootPart(model));
const seeded = (count, make) => Array.from({ length: count }, (_, seed) => make(seededRandom(seed)));

/** Returns how many configurations the model has. */
function expectTheSame(model, note?) {
  const before = configurationsOf(model);
  expect(configurationsOf(written(model).text, model), note).toEqual(before);
  return before.length;
}

describe("written as SysML and read again", () => {
  const examples = readdirSync(join(ROOT, "examples")).filter((name) => /\.(yaml|mmd|md|json|scxml)$/.test(name));

  it.each(examples)("%s has the same configurations", (name) => {
    expect(expectTheSame(example(name))).toBeGreaterThan(2);
  });

  it.each([
    ["systems with data and items", randomDataSystem],
    ["machines with timers", (random) => onePart(typeOfPlan(randomPlan(random)))],
  ])("random %s have the same configurations", (_, make) => {
    const counts = seeded(20, make).map((model, seed) => expectTheSame(model, `seed ${seed}`));
    expect(counts.filter((count) => count > 5).length).toBeGreaterThan(5);
  });

  it("random nested machines have the same configurations, unless a warning says what is lost", () => {
    const isKept = (model) =>
      !written(model).warnings.some((each) => /conflicting|several final|between regions/.test(each));
    const kept = seeded(40, (random) => onePart(randomChart(random))).filter(isKept);
    for (const model of kept) expectTheSame(model, JSON.stringify(model));
    expect(kept.length).toBeGreaterThan(5);
  });

  it("keeps a transition without a trigger, a bound attribute, and a derived one that a rule names", () => {
    const text = inPackage(`item def Go; part sys {
      part w { attribute n : Integer := 0; attribute high : Boolean = n > 0; assert constraint low { not high }
        state s { entry; then a; state a; accept Go do assign n := 1 then b; state b; transition b if high then c; state c; } }
      part r { in attribute m : Integer; state s { entry; then a; state a; accept when m == 1 then b; state b; } }
      bind r.m = w.n; }`);
    const again = openSysml(written(text).text);
    expect(["w=c and r=b", "w=b", "w=c and r=a"].map(again.can)).toEqual(["reachable", "unreachable", "unreachable"]);
    expect(again.verdicts()).toEqual({ low: "failed" });
  });

  it("keeps a transition that waits for the end of its source", () => {
    const text = inPackage(`item def Go; part def Main { state s { entry; then a;
      state a { entry; then w; state w; accept Go then done; } transition a then b; state b; } }`);
    expect(["b", "w"].map(openSysml(written(text).text).can)).toEqual(["reachable", "reachable"]);
  });

  it("the kettle's rules have the same verdicts", () => {
    const kettle = example("kettle.yaml");
    expect(openSysml(written(kettle).text).verdicts()).toEqual(openSysml(kettle).verdicts());
  });

  it("random models with hostile names have no error", () => {
    for (const model of [...seeded(10, hostileSystem), ...seeded(10, hostileChart)])
      expect(prepare(written(model).text).errors ?? []).toEqual([]);
  });
});
