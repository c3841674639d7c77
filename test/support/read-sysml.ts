import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { PYTHON, ROOT } from "./paths.ts";

/** What someone else's parser finds in each text: `{names, assigned, transitions}`, or `{error}`. Throws if it is not installed. */
export function readSysml(texts) {
  const script = join(ROOT, "test/support/read_sysml.py");
  return JSON.parse(
    execFileSync(PYTHON, [script], { input: JSON.stringify(texts), encoding: "utf8", maxBuffer: 2 ** 26 }),
  );
}
