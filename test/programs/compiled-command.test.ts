import { isAscii } from "node:buffer";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "../support/paths.ts";

const SCRIPT = join(ROOT, "dist/cli/program.cjs");
const COMPILED = join(ROOT, "dist/cli/program.compiled");

it("saves compiled code that a Node without flags takes", () => {
  const load = `const [script, compiled] = process.argv.slice(1).map((file) => fs.readFileSync(file));
    new vm.Script(script.toString("latin1"), { cachedData: compiled }).cachedDataRejected`;
  expect(execFileSync(process.execPath, ["-p", load, SCRIPT, COMPILED], { encoding: "utf8", env: {} })).toBe("false\n");
});

it("has the script in ASCII, as which it is read", () => {
  expect(isAscii(readFileSync(SCRIPT))).toBe(true);
});
