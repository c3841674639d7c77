import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";
import type * as Program from "./program.ts";

// To compile the commands' code took a third of a short command's time. So the build saves what V8 has compiled, and
// Node 20 can take that only for a plain script. V8 passes it over if it is of another version, or has other flags.

const SCRIPT = new URL("./program.cjs", import.meta.url);
export const COMPILED = new URL("./program.compiled", import.meta.url);

/** The script is one function, in ASCII. */
export function loadProgram(): { program: typeof Program; script: Script } {
  const script = new Script(readFileSync(SCRIPT, "latin1"), {
    filename: fileURLToPath(SCRIPT),
    cachedData: existsSync(COMPILED) ? readFileSync(COMPILED) : undefined,
  });
  const module = { exports: {} as typeof Program };
  script.runInThisContext()(module, createRequire(SCRIPT), SCRIPT.href);
  return { program: module.exports, script };
}
