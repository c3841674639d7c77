import { cpSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../support/paths.ts";

/** Edits to the built service that each take one protection out. The product itself has no such switch. */
export const SABOTAGES = {
  "read-protection": [["queries/part-records.js", /!read \|\| !matchesSeal\(.*\);/, "!read;"]],
  // The lease is enforced at the commit, which needs the job to be as it was leased, and by stopping the worker early.
  "lease-check": [
    ["jobs/move-job.js", /WHERE j\.document = \$before/, '$& OR $status = "succeeded"'],
    // A stale worker would else write over the history that shows what it did.
    [
      "jobs/move-job.js",
      /const before = JSON\.parse\(document\);/,
      '$& if (move.on === "commit") before.history = (await lockJob(run, before.id)).job.history;',
    ],
    ["ingest/job-transaction.js", /shouldStop\(\) \?/, "false ?"],
    ["jobs/janitor.js", /if \(ids\.length > 0\)/, "if (false)"],
  ],
};

/** A copy of the built service with that protection taken out. Returns its folder. */
export function sabotagedCopy(name) {
  const folder = mkdtempSync(join(tmpdir(), "behavior-sabotage-"));
  for (const entry of ["dist", "package.json"]) cpSync(join(ROOT, entry), join(folder, entry), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  for (const [file, pattern, replacement] of SABOTAGES[name]) {
    const text = readFileSync(join(folder, "dist", file), "utf8");
    if (!pattern.test(text)) throw new Error(`${file} no longer has ${pattern}.`);
    writeFileSync(join(folder, "dist", file), text.replace(pattern, replacement));
  }
  return folder;
}
