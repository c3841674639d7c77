import { describe, expect, it } from "vitest";
import { checkModel } from "../../src/index.ts";
import { seededRandom } from "../support/random-models.ts";
import { open } from "../support/systems.ts";
import { hasFairCycle, leadingTo, randomPlan, searchTicks, typeOfPlan } from "../support/tick-oracle.ts";

// With whole delays and closed windows, ticks reach what real time does (Henzinger, Manna and Pnueli, 1992).

const SEEDS = 30 * Number(process.env.SEEDS ?? 1);

/** One or two regions, each in a state. */
function randomCondition(random, regions) {
  const pairs = regions.map((region) => [region, random.int(3)]);
  const names = pairs.map(([region, state]) => `s${region}${state}`);
  return {
    text: names.join(" and "),
    holds: ({ states }) => pairs.every(([region, state]) => states[region] === state),
    holdsIn: ({ configuration }) => names.every((name) => configuration[""].includes(name)),
  };
}

/** Calls `compare` for each seed, and expects that enough rules pass and enough fail. */
function forEachSeed(first, compare) {
  const counts = { passed: 0, failed: 0 };
  for (let seed = first; seed < first + SEEDS; seed++) {
    const random = seededRandom(seed);
    const plan = randomPlan(random);
    const tolerates = [undefined, 0, 1][seed % 3];
    const search = (watch, scale) =>
      searchTicks(
        plan,
        ([faults, memory] = [0], config, label) => {
          const count = tolerates === undefined ? 0 : faults + Number(Boolean(label.fault));
          return count > tolerates ? null : [count, watch(memory, config, label)];
        },
        scale,
      );
    compare({
      random,
      plan,
      search,
      judge(rule, isBroken) {
        const type = typeOfPlan(plan, [{ name: "rule", tolerates, ...rule }]);
        const opened = open({ types: { T: type }, root: { name: "M", type: "T" } });
        const { verdicts, findings } = checkModel(opened.model);
        expect(verdicts[0].verdict, `seed ${seed}: ${verdicts[0].message}`).toBe(isBroken ? "failed" : "passed");
        counts[verdicts[0].verdict]++;
        const finding = findings.find(({ code }) => code === "rule-broken");
        const play = (steps) => {
          const { start, steps: played, warnings } = opened.simulate(steps);
          expect(warnings, `seed ${seed}`).toBeUndefined();
          return [start, ...played];
        };
        return finding && { ...finding, message: `seed ${seed}: ${finding.message}`, play };
      },
    });
  }
  expect(counts.passed + counts.failed).toBe(SEEDS);
  expect(Math.min(counts.passed, counts.failed)).toBeGreaterThan(SEEDS / 20);
}

describe("zones, against a plain search in ticks", () => {
  it("reach the same states, by runs that play back", () =>
    forEachSeed(1, ({ random, search, judge }) => {
      const bad = randomCondition(random, [0, 1]);
      const found = judge({ never: bad.text }, search(() => 0).some(bad.holds));
      if (found) expect(bad.holdsIn(found.play(found.steps).at(-1)), found.message).toBe(true);
    }));

  it("find the same traps", () =>
    forEachSeed(10_001, ({ random, plan, search, judge }) => {
      const home = randomCondition(random, [0, 1]);
      // A trap can lie between two whole times.
      const nodes = search(() => 0, plan.length === 2 ? 3 : 2);
      const isBroken = leadingTo(nodes, nodes.filter(home.holds)).length < nodes.length;
      const found = judge({ always_reachable: home.text }, isBroken);
      if (found) expect(home.holdsIn(found.play(found.steps).at(-1)), found.message).toBe(false);
    }));

  it("judge `after`, `never` and `until` alike", () =>
    forEachSeed(20_001, ({ random, search, judge }) => {
      const [after, never, until] = [[0], [1], [random.maybe(true, 0.5) ? 0 : 1]].map((each) =>
        randomCondition(random, each),
      );
      const nodes = search((isArmed, config) => (isArmed || after.holds(config)) && !until.holds(config));
      const isBroken = nodes.some((node) => node.memory[1] && never.holds(node));
      const found = judge({ after: after.text, never: never.text, until: until.text }, isBroken);
      if (found) expect(never.holdsIn(found.play(found.steps).at(-1)), found.message).toBe(true);
    }));

  it("miss the same deadlines, by the same longest delay", () =>
    forEachSeed(30_001, ({ random, search, judge }) => {
      const [whenever, then] = [[0], [random.maybe(true, 0.7) ? 0 : 1]].map((each) => randomCondition(random, each));
      const within = random.int(4);
      const longest = 40;
      const nodes = search((age = -1, config, { isTick }) => {
        if (then.holds(config)) return -1;
        return age < 0 ? (whenever.holds(config) ? 0 : -1) : Math.min(longest, age + Number(Boolean(isTick)));
      });
      const delay = nodes.reduce((most, { memory }) => Math.max(most, memory[1]), 0);
      const found = judge({ whenever: whenever.text, within: `${within} s`, eventually: then.text }, delay > within);
      if (!found) return;
      expect(found.message).toContain(delay === longest ? "It may never hold." : `It can take ${delay} s.`);
      const end = found.play(found.steps).at(-1);
      expect([then.holdsIn(end), end.time > within], found.message).toEqual([false, true]);
    }));

  it("find the same endless runs as a plain search for cycles, with loops that play back", () =>
    forEachSeed(40_001, ({ random, plan, search, judge }) => {
      const [whenever, then] = [[0], [random.maybe(true, 0.7) ? 0 : 1]].map((each) => randomCondition(random, each));
      const given = plan.flat().flatMap(({ event }) => (event && random.maybe(true, 0.7) ? event : []));
      const nodes = search((isOpen, config) => (isOpen || whenever.holds(config)) && !then.holds(config));
      const waiting = nodes.filter(({ memory }) => memory[1]);
      const found = judge({ whenever: whenever.text, eventually: then.text, given }, hasFairCycle(waiting, given));
      if (!found) return;
      const { steps, loop_from } = found;
      const played = found.play([...steps, ...steps.slice(loop_from), ...steps.slice(loop_from)]).slice(loop_from);
      expect(played.some(then.holdsIn), found.message).toBe(false);
      const ends = [0, 1, 2, 3].map((round) => played[round * (steps.length - loop_from)]);
      for (const { configuration, values } of ends)
        expect({ configuration, values }, found.message).toEqual({
          configuration: ends[0].configuration,
          values: ends[0].values,
        });
    }));
});
