import { execFileSync, spawnSync } from "node:child_process";

export const hasSpin = ["spin", "gcc"].every((program) => !spawnSync(program, ["-V"]).error);

/** Compiles and runs a search of the file, and returns how many states it has stored. */
export function searchInSpin(cwd, file) {
  const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8" });
  run("spin", "-a", file);
  run("gcc", "-O2", "-DBFS", "-DSAFETY", "-o", "pan", "pan.c");
  const output = run("./pan");
  if (!output.includes("errors: 0")) throw new Error(`Spin has found an error in ${file}.`);
  return Number(/([\d.e+]+) states, stored/.exec(output)[1]);
}
