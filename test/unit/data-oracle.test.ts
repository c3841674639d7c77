import { expect, it } from "vitest";
import { reach } from "../../src/index.ts";
import { openModel } from "../../src/system/opened-model.ts";
import { simulate } from "../../src/system/running/simulate.ts";
import { randomDataSystem, randomQuestion } from "../support/random-data-systems.ts";
import { seededRandom } from "../support/random-models.ts";
import { open } from "../support/systems.ts";

/** `SEEDS=20 npm test` runs twenty times as many. */
const SEEDS = 16 * Number(process.env.SEEDS ?? 1);
const MOST_NODES = 40;
/** Each constant that `level` is compared with, and a number in each gap. */
const LEVELS = [0, 0.5, 1, 1.5, 2];

const keyOf = ({ configuration, values }) => JSON.stringify([configuration, { ...values, level: 0, "p.level": 0 }]);

/** Every configuration, by trying each step after each run with `simulate`. Nothing if there are too many. */
function plainSearch(model) {
  const system = openModel(model).system();
  const run = (steps) => simulate(system, { steps });
  const levelsOf = (part) =>
    JSON.stringify(model.typeOf(model.outline.parts[part])).match(/level [<>=]/) ? LEVELS : [0];
  const settings = levelsOf(0).flatMap((level) => levelsOf(1).map((inner) => ({ level, "p.level": inner })));
  const offers = ["", "p"].flatMap((part) => ["go", "x", "y"].map((event) => ({ part, event })));
  const unsent = system.inputs.sends.map(({ part, event, port }) => ({ part: part.path, send: event, port }));
  const inputs = [
    ...offers.filter((offer) => !run([offer]).warnings?.some(({ code }) => code === "not-an-input")),
    ...unsent,
  ];

  const found = new Map();
  const outcomes = new Set();
  function add(steps, next?) {
    const end = run(steps).steps.at(-1);
    outcomes.add(end.outcome);
    if (end.outcome === "raised" || end.outcome === "endless") return;
    if (!found.has(keyOf(end))) found.set(keyOf(end), { ...end, steps, next: new Set() });
    next?.add(found.get(keyOf(end)));
  }
  for (const set of settings) add([{ start: {}, set }]);
  for (const { steps, next } of found.values()) {
    if (found.size > MOST_NODES) return undefined;
    for (const input of inputs.filter((each) => run([...steps, each]).steps.at(-1).outcome !== "no_match"))
      for (const n of [0, 1, 2]) for (const set of settings) add([...steps, { ...input, data: { n }, set }], next);
  }
  return found.size > 0 ? { nodes: [...found.values()], outcomes } : undefined;
}

it("decides random systems with data as a plain search over simulate does", () => {
  const seen = new Set();
  let compared = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const random = seededRandom(seed);
    const model = randomDataSystem(random);
    const questions = Array.from({ length: 6 }, () => randomQuestion(random));
    model.types.Root.rules = questions.map(({ text }, index) => ({ name: `back ${index}`, always_reachable: text }));
    const opened = open(model);
    const { nodes, outcomes } = plainSearch(opened.model) ?? {};
    if (!nodes) continue;
    compared++;
    const findings = opened.findings();
    const endOf = (steps) => {
      const { start, steps: taken } = opened.simulate(steps);
      return taken.at(-1) ?? start;
    };
    const lengthOf = (steps) => steps.filter(({ start }) => !start).length;

    for (const [index, { text, holds }] of questions.entries()) {
      const about = `seed ${seed}, ${text}`;
      const first = nodes.find(holds);
      const { answer, steps } = opened.reach(text);
      expect([answer, lengthOf(steps)], about).toEqual(
        first ? ["reachable", lengthOf(first.steps)] : ["unreachable", 0],
      );
      if (first) expect(holds(endOf(steps)), about).toBe(true);

      const leadsThere = new Set(nodes.filter(holds));
      for (const node of leadsThere) for (const other of nodes) if (other.next.has(node)) leadsThere.add(other);
      const traps = nodes.filter((node) => !leadsThere.has(node));
      const finding = findings.find(({ name }) => name === `back ${index}`);
      expect(finding?.code, about).toBe(traps[0] && "rule-broken");
      if (finding) expect(traps.map(keyOf), about).toContain(keyOf(endOf(finding.steps)));
      seen.add(answer).add(finding?.code ?? "rule holds");
    }
    const middle = nodes[nodes.length >> 1];
    const ahead = new Set([middle]);
    for (const node of ahead) for (const next of node.next) ahead.add(next);
    for (const { text, holds } of questions) {
      const { answer, steps } = reach(opened.model, { condition: text, after: middle.steps });
      expect(answer, `seed ${seed}, ${text}, later`).toBe([...ahead].some(holds) ? "reachable" : "unreachable");
      if (answer === "reachable") expect(holds(endOf([...middle.steps, ...steps]))).toBe(true);
    }
    for (const [code, outcome] of [
      ["code-raises", "raised"],
      ["endless-cascade", "endless"],
    ]) {
      const own = findings.filter((finding) => finding.code === code);
      expect(own.length > 0, `seed ${seed}, ${code}`).toBe(outcomes.has(outcome));
      for (const { steps } of own) expect(endOf(steps).outcome, `seed ${seed}, ${code}`).toBe(outcome);
      if (own.length > 0) seen.add(code);
    }
  }
  expect(compared).toBeGreaterThanOrEqual(SEEDS / 2);
  expect([...seen]).toEqual(
    expect.arrayContaining(["code-raises", "reachable", "rule holds", "rule-broken", "unreachable"]),
  );
});
