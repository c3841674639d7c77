// The build runs this. V8 compiles a function when it is first called, so some usual commands run before the code is saved.

import { writeFileSync } from "node:fs";
import { COMPILED, loadProgram } from "./load-program.ts";

const MODEL = "examples/pump-station.yaml";
const COMMANDS = [
  ["check", MODEL],
  ["table", "transitions", MODEL],
  ["draw", "state", MODEL, "--depth", "1", "--format", "dot"],
];

const { program, script } = loadProgram();
for (const command of COMMANDS) {
  process.argv.splice(2, Number.POSITIVE_INFINITY, ...command);
  await program.runProgram();
}
writeFileSync(COMPILED, script.createCachedData());
