import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { PYTHON, ROOT } from "../support/paths.ts";
import { BROKEN } from "../support/sysml-project.ts";

const folder = mkdtempSync(join(tmpdir(), "behavior-wheel-"));
const installed = join(folder, "installed");
const COMMAND = join(installed, "bin", "behavior-projector");

beforeAll(() => {
  execFileSync(PYTHON, [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--no-deps",
    "--no-compile",
    "--target",
    installed,
    join(ROOT, "python"),
  ]);
  copyFileSync(join(ROOT, "examples/hopper.py"), join(folder, "hopper.py"));
}, 600_000);
afterAll(() => rmSync(folder, { recursive: true }));

const run = (program, args, more = {}) =>
  spawnSync(program, args, {
    cwd: folder,
    encoding: "utf8",
    env: { ...process.env, PYTHONPATH: installed, PYTHON: "no-such-python", ...more },
  });

it("gives a command that reads a model with its own Python", () => {
  const { status, stdout } = run(COMMAND, ["check", "hopper.py:Feeder"]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('The rule "no_overflow" is broken after 5 steps')]);
});

it("reads a TypeScript machine, for which it has a program of its own", () => {
  writeFileSync(
    join(folder, "door.ts"),
    'export const door: object = { initial: "shut", states: { shut: { on: { go: "open" } }, open: {} } };',
  );
  expect(run(COMMAND, ["reach", "door.ts:door", "open"]).stdout).toContain("reachable after 1 step");
});

it("says in one sentence that Node is missing or too old, and how to get it", () => {
  const old = join(folder, "old");
  mkdirSync(old);
  writeFileSync(join(old, "node"), "#!/bin/sh\necho v18.19.0\n", { mode: 0o755 });
  const told = [folder, [old, process.env.PATH].join(delimiter)].map((PATH) => run(COMMAND, ["--help"], { PATH }));
  const how = "get it from https://nodejs.org, or with `conda install -c conda-forge nodejs`.\n";
  expect(told.map(({ status, stderr }) => [status, stderr])).toEqual([
    [2, `error: behavior-projector needs Node 20.20 or later, and there is none on the PATH: ${how}`],
    [2, `error: behavior-projector needs Node 20.20 or later, and ${join(old, "node")} is v18.19.0: ${how}`],
  ]);
});

it("judges a class of the calling script as it is now, and is false if it fails", () => {
  const calls = [
    "from behavior_projector import check, draw",
    'if __name__ == "__main__":',
    '    print(bool(check(Feeder)), "refill_below" in draw(Feeder, fold=["hopper", "hopper"]).svg)',
    '    Feeder.behavior_rules[0]["never"] = "hopper.load < 0"',
    "    print(bool(check(Feeder)))",
  ];
  writeFileSync(join(folder, "script.py"), [readFileSync(join(folder, "hopper.py")), ...calls].join("\n"));
  const { stdout, stderr } = run(PYTHON, ["script.py"]);
  expect([stdout, stderr]).toEqual(["False True\nTrue\n", ""]);
});

it("gives Python the verdicts as objects, and pictures that a notebook shows", () => {
  const script = [
    "from behavior_projector import ModelError, check, draw",
    "from hopper import Feeder",
    "result = check(Feeder)",
    'print(result.passed, result.verdict("no_overflow").verdict, len(result.findings[0].steps))',
    'print("hopper.load" in draw(Feeder, "sequence", rule="no_overflow")._repr_svg_())',
    "try: draw(Feeder, 'state', 'Feeder.hoper')",
    "except ModelError as error: print('Did you mean' in str(error))",
    // IPython keeps the cells that were run in `In`, and runs them in `__main__`.
    'In = [open("hopper.py").read().replace("initial=80", "initial=70")]',
    "exec(In[0])",
    "print(Feeder.__module__, check(Feeder).passed)",
  ];
  const { stdout, stderr } = run(PYTHON, ["-c", script.join("\n")]);
  expect([stdout, stderr]).toEqual(["False failed 5\nTrue\nTrue\n__main__ True\n", ""]);
});

it("takes a folder of SysML from Python, and says where an error is", () => {
  writeFileSync(join(folder, "shed.sysml"), BROKEN);
  const script = [
    "import pathlib, sys",
    "from behavior_projector import ModelError, check",
    "result = check(pathlib.Path(sys.argv[1]))",
    'print(result.verdict("stopsInStorm").verdict, pathlib.Path(result.findings[0].file).name)',
    'try: check("shed.sysml:Shed")',
    "except ModelError as error: print(str(error).split()[0])",
  ];
  const { stdout, stderr } = run(PYTHON, ["-c", script.join("\n"), join(ROOT, "examples/turbine")]);
  expect([stdout, stderr]).toEqual(["failed turbine.sysml\nshed.sysml:4:9:\n", ""]);
});
