import { execFileSync } from "node:child_process";
import { openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { commandsIn } from "../support/github-runner.ts";
import { onePart } from "../support/models.ts";
import { MAIN } from "../support/paths.ts";
import { folderWith, source } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";

const NAME = "a\n::warning::b\r::error::c ##[error]d \u202e\u001b[31m\u009b end";
// biome-ignore lint/suspicious/noControlCharactersInRegex: These are what a terminal would obey.
const STEERING = /[\u001b\u009b\u202e]|\r(?!\n)/;

const model = (name) => {
  const states = [{ name: "start", initial: true }, name, `${name} lost`];
  return JSON.stringify(onePart({ states, transitions: [{ from: "start", to: name, event: name }] }));
};
const files = () => ({
  "m.json": model(NAME),
  "old.json": model("plain"),
  "steps.json": JSON.stringify([{ event: NAME }]),
  "model.py": source(`raise ValueError(${JSON.stringify(NAME)})`),
  "m.mjs": `console.log(${JSON.stringify(NAME)});`,
});

it.each([
  "diff old.json m.json",
  "diff old.json m.json --format markdown",
  "check m.json",
  "check m.json --format junit",
  "check m.json --format sarif",
  "table transitions m.json",
  "table matrix m.json --format markdown",
  "tests m.json --format text",
  "simulate m.json steps.json",
  "export m.json --format sysml",
  "export m.json --format scxml",
  "draw state m.json --format dot",
  "draw state m.json --format mermaid",
  "report m.json --max-pictures 0",
  "check model.py:Root",
  "check m.mjs",
])("lets no name steer a terminal or GitHub's runner in `%s`", async (command) => {
  const { stdout, stderr } = await runCli(command.split(" "), { cwd: folderWith(files()) });
  expect(stdout + stderr).toContain("31m");
  expect(stdout + stderr).not.toMatch(STEERING);
  expect(commandsIn(`${stdout}\n${stderr}`)).toEqual([]);
});

it("keeps a name on its line in text, and as it is in JSON and in a CSV file", async () => {
  const cwd = folderWith(files());
  expect((await runCli(["diff", "old.json", "m.json"], { cwd })).stdout).toContain(
    "+ M: state a\\u000a::warning::b\\u000d::error::c ##\\u005berror]d \\u202e\\u001b[31m\\u009b end\n",
  );
  const { stdout } = await runCli(["table", "transitions", "m.json", "--format", "json"], { cwd });
  expect(stdout).not.toMatch(STEERING);
  expect(JSON.parse(stdout).rows[0]).toContain(NAME);
  const stdio = ["ignore", openSync(join(cwd, "m.csv"), "w"), "ignore"] as const;
  execFileSync(process.execPath, [MAIN, "table", "transitions", "m.json"], { cwd, stdio: [...stdio] });
  expect(readFileSync(join(cwd, "m.csv"), "utf8")).toContain(NAME);
});
