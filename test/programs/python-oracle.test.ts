import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "../support/python-models.ts";
import { seededRandom } from "../support/random-models.ts";
import { randomPythonSystems } from "../support/random-python.ts";
import { expectSameConfigurations, searchInTgModel } from "../support/runtime-search.ts";
import { runCli } from "../support/service.ts";
import { open } from "../support/systems.ts";

/** `SEEDS=20 npm test` runs twenty times as many. */
const SEEDS = Number(process.env.SEEDS ?? 1);
const BATCH = 6;
/** One condition names them all, and must stay within its limit. */
const MOST_CONFIGURATIONS = 250;

/** For each system that was small enough to compare, how many configurations it has. */
const compared: number[] = [];

it.each(Array.from({ length: SEEDS }, (_, batch) => batch * BATCH))(
  "reaches in random Python systems what tg-model does, by runs as short, from seed %i",
  async (first) => {
    const seeds = Array.from({ length: BATCH }, (_, index) => first + index);
    const { source, questions } = randomPythonSystems(seeds.map((seed) => [`m${seed}`, seededRandom(seed)]));
    const target = `${join(folderWith({ "systems.py": source }), "systems.py")}:Systems`;
    const { stdout, stderr } = await runCli(["export", target]);
    expect(stderr).toBe("");
    expect(stdout.match(/opaque.*/g)).toBeNull();
    const { reach } = open(stdout);
    const answers = searchInTgModel(...questions.map((each) => ({ ...each, target, most: MOST_CONFIGURATIONS })));
    for (const [index, answer] of answers.entries()) {
      if (!answer) continue;
      const { top } = questions[index];
      expect(["ValueError"], top).toEqual(expect.arrayContaining(answer.raised));
      expectSameConfigurations(
        (condition) => reach(condition, { viewId: `Systems.${top}` }),
        answer.configurations,
        top,
      );
      compared.push(answer.configurations.length);
    }
  },
);

it("has compared most of those systems, and many configurations", () => {
  expect(compared.length).toBeGreaterThanOrEqual((2 / 3) * BATCH * SEEDS);
  expect(compared.reduce((sum, count) => sum + count)).toBeGreaterThan(20 * BATCH * SEEDS);
});
