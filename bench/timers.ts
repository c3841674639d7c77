import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAIN, PYTHON, ROOT } from "../test/support/paths.ts";
import { cleanEnvironment } from "../test/support/service.ts";
import { fischer } from "../test/support/timed-models.ts";
import { time } from "./measure.ts";
import { hasSpin, searchInSpin } from "./spin.ts";

const MODELS = {
  "fischer short": fischer(5, 10, 11),
  "fischer long": fischer(5, 599_999, 600_000),
  "fischer eight": fischer(8, 599_999, 600_000),
};
const CROSSING = `${readFileSync(join(ROOT, "test/fixtures/python/level_crossing.py"), "utf8")}
CLOSES = {"whenever": "train=approaching", "eventually": "barrier=down", "tolerates": 1}
LevelCrossing.behavior_rules += (
    {"name": "in_16", "within": "16 s", **CLOSES},
    {"name": "in_15", "within": "15 s", **CLOSES},
    {"name": "safe", "never": "train=on_crossing and barrier!=down", "tolerates": 1},
)
`;

/** The same lock in Promela, with a tick for each millisecond. */
function promelaFischer(count, delay, wait) {
  const all = [...Array(count).keys()];
  const moves = all.flatMap((n) => [
    `at[${n}] == 0 && owner == 0 -> at[${n}] = 1`,
    `at[${n}] == 1 -> owner = ${n + 1}; age[${n}] = 0; at[${n}] = 2`,
    `at[${n}] == 2 && age[${n}] == ${wait} && owner == ${n + 1} -> age[${n}] = 0; at[${n}] = 3; inside++; assert(inside == 1)`,
    `at[${n}] == 2 && age[${n}] == ${wait} && owner != ${n + 1} -> age[${n}] = 0; at[${n}] = 0`,
    `at[${n}] == 3 -> owner = 0; inside--; at[${n}] = 0`,
  ]);
  const mayWait = all.map((n) => `age[${n}] < (at[${n}] == 1 -> ${delay} : ${wait})`).join(" && ");
  const tick = all.map((n) => `age[${n}] = age[${n}] + (at[${n}] == 1 || at[${n}] == 2)`).join("; ");
  const steps = [...moves, `${mayWait} -> ${tick}`].map((move) => `:: d_step { ${move} }`);
  return [
    `byte owner, inside, at[${count}], age[${count}];`,
    "active proctype lock() {",
    "do",
    ...steps,
    "od",
    "}",
    "",
  ].join("\n");
}

/** Whole commands on models with timers. */
export async function timeTimers(rounds, record) {
  const folder = mkdtempSync(join(tmpdir(), "behavior-bench-"));
  const run = (program, args, expected) =>
    time(() => {
      const { stdout, stderr } = spawnSync(program, args, {
        cwd: folder,
        env: cleanEnvironment({ PYTHON }),
        encoding: "utf8",
      });
      if (!stdout.includes(expected)) throw new Error(`${args.join(" ")} did not print ${expected}: ${stderr}`);
    });
  const check = (name) => run(process.execPath, [MAIN, "check", `${name}.json`], "0 errors, 0 warnings");
  const onCrossing = (command, expected) =>
    run(process.execPath, [MAIN, ...command, "crossing.py:LevelCrossing"], expected);
  try {
    for (const [name, model] of Object.entries(MODELS))
      writeFileSync(join(folder, `${name}.json`), JSON.stringify(model));
    writeFileSync(join(folder, "crossing.py"), CROSSING);
    writeFileSync(join(folder, "fischer.pml"), promelaFischer(5, 10, 11));
    for (let round = 0; round < rounds; round++) {
      for (const name of ["fischer short", "fischer long"]) record(name, await check(name));
      if (hasSpin) record("fischer short in Spin", await time(() => searchInSpin(folder, "fischer.pml")));
      record("crossing import", await run(PYTHON, ["-B", "-c", "import crossing; print(1)"], "1"));
      record("crossing rules", await onCrossing(["check"], "It can take 16 s."));
      record("crossing faults", await onCrossing(["table", "faults"], "treadle_a.fail, treadle_b.fail"));
    }
    // It takes many seconds, so it runs once.
    record("fischer eight", await check("fischer eight"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
