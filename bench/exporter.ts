import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAIN, PYTHON, ROOT } from "../test/support/paths.ts";
import { cleanEnvironment } from "../test/support/service.ts";
import { time } from "./measure.ts";

/** By their titles, the module and the root. */
export const DESIGN_ROWS = {
  "the pump": ["infusion_pump", "InfusionPump"],
  "the crossing": ["level_crossing", "LevelCrossing"],
};

/** Its exporter read the source of effects, and ran none. */
export const UNTRACED_RELEASE = "3e064db";
const UNTRACED_FOLDER = "src/formats/tg-model";
/** Each takes many seconds. */
const MOST_EXPORTS = 3;

function run(cwd, program, args, expected, more = {}) {
  return time(() => {
    const options = { cwd, env: cleanEnvironment({ PYTHON, ...more }), encoding: "utf8", maxBuffer: 1 << 28 };
    const { stdout, stderr } = spawnSync(program, args, options);
    if (!stdout.includes(expected)) throw new Error(`${args.join(" ")} did not print ${expected}: ${stderr}`);
  });
}

/** Times `check` of two traced designs, and the export of 1,000 types. */
export async function timeExporter(rounds, record) {
  const designs = join(ROOT, "test/fixtures/python");
  for (let round = 0; round < rounds; round++) {
    for (const [title, [module, root]] of Object.entries(DESIGN_ROWS)) {
      record(`import of ${title}`, await run(designs, PYTHON, ["-B", "-c", `import ${module}; print(1)`], "1"));
      record(title, await run(designs, process.execPath, [MAIN, "check", `${module}.py:${root}`], ": 0 errors"));
    }
  }

  const folder = mkdtempSync(join(tmpdir(), "behavior-bench-"));
  try {
    writeFileSync(
      join(folder, "many.py"),
      execFileSync(PYTHON, ["bench/many-types.py"], { cwd: ROOT, maxBuffer: 1 << 28 }),
    );
    // A shallow clone lacks that commit.
    const archive = spawnSync("git", ["archive", UNTRACED_RELEASE, UNTRACED_FOLDER], { cwd: ROOT });
    if (archive.status === 0) execFileSync("tar", ["-x"], { cwd: folder, input: archive.stdout });
    const exportBy = (args, more?) => run(folder, PYTHON, ["-B", ...args, "many.py:Root"], "many.Unit999", more);
    for (let round = 0; round < Math.min(rounds, MOST_EXPORTS); round++) {
      record("export", await exportBy([join(ROOT, "dist/formats/tg-model/export_bundle.py")]));
      if (archive.status === 0)
        record("untraced export", await exportBy(["-m", "exporter.main"], { PYTHONPATH: UNTRACED_FOLDER }));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
