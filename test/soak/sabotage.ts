import { cpSync, mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundleCommand } from "../../scripts/bundle.mjs";
import { ROOT } from "../support/paths.ts";

/** Edits to the service's source that each take one protection out. The product itself has no such switch. */
export const SABOTAGES = {
  "read-protection": [["queries/part-records.ts", /!read \|\| !matchesSeal\(.*\);/, "!read;"]],
  // The lease is enforced at the commit, which needs the job to be as it was leased, and by stopping the worker early.
  "lease-check": [
    ["jobs/move-job.ts", /WHERE j\.document = \$before/, '$& OR $status = "succeeded"'],
    // A stale worker would else write over the history that shows what it did.
    [
      "jobs/move-job.ts",
      /const before: Job = JSON\.parse\(document\);/,
      '$& if (move.on === "commit") before.history = (await lockJob(run, before.id)).job.history;',
    ],
    ["ingest/job-transaction.ts", /shouldStop\(\) \?/, "false ?"],
    ["jobs/janitor.ts", /if \(ids\.length > 0\)/, "if (false)"],
  ],
};

/** A copy of the built service with that protection taken out. Returns its folder. */
export async function sabotagedCopy(name) {
  const folder = mkdtempSync(join(tmpdir(), "behavior-sabotage-"));
  for (const entry of ["dist", "package.json"]) cpSync(join(ROOT, entry), join(folder, entry), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  const edits = SABOTAGES[name];
  for (const [file, pattern] of edits)
    if (!pattern.test(readFileSync(join(ROOT, "src", file), "utf8")))
      throw new Error(`${file} no longer has ${pattern}.`);
  await bundleCommand(join(folder, "dist"), (file, source) =>
    edits
      .filter(([edited]) => edited === file)
      .reduce((text, [, pattern, replacement]) => text.replace(pattern, replacement), source),
  );
  return folder;
}
