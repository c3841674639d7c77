// Draws the manual's pictures with the built product: `npm run pictures`. A test checks that they are current.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { jobMachine } from "../src/jobs/job-machine.ts";
import { PYTHON } from "../test/support/paths.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const output = process.argv[2] ?? join(root, "docs");
const scratch = mkdtempSync(join(tmpdir(), "behavior-docs-"));

writeFileSync(join(scratch, "job.json"), JSON.stringify(jobMachine(5000)));

const PICTURES: Record<string, string[]> = {
  "job-life-cycle.svg": ["state", join(scratch, "job.json")],
  "pump-states.svg": ["state", "examples/pump-station.yaml", "PumpStation.duty_pump"],
  "generator-states.svg": ["state", "examples/backup-power.yaml", "BackupPower.generator"],
  "pump-parts.svg": ["system", "examples/pump-station.yaml"],
  "hopper-rule.svg": ["sequence", "examples/hopper.py:Feeder", "--rule", "no_overflow", "--python", PYTHON],
  "burner-timeline.svg": ["timeline", "examples/burner.yaml", "--rule", "main_valve_closes"],
  "tank-actions.svg": ["action", "examples/pump-station.yaml", "PumpStation.tank"],
};
for (const [file, args] of Object.entries(PICTURES)) {
  writeFileSync(
    join(output, file),
    execFileSync(process.execPath, ["dist/cli/main.js", "draw", ...args], { cwd: root }),
  );
}
rmSync(scratch, { recursive: true });
