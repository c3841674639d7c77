import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { printRulesPackage } from "../../src/formats/sysml/behavior-rules.ts";
import { checkModel, prepareModel, writeCheck } from "../../src/index.ts";
import { ROOT } from "../support/paths.ts";
import { readSysml } from "../support/read-sysml.ts";
import { runCli } from "../support/run-cli.ts";

const FOLDER = join(ROOT, "examples/turbine");
const FILES = readdirSync(FOLDER).map((name) => ({ name, content: readFileSync(join(FOLDER, name), "utf8") }));

it("ships the metadata that the reader knows", () => {
  expect(readFileSync(join(FOLDER, "behavior-rules.sysml"), "utf8")).toBe(printRulesPackage());
});

it("is SysML to another parser", () => {
  const [{ error, transitions }] = readSysml([FILES.map(({ content }) => content).join("")]);
  expect(error).toBeUndefined();
  expect(transitions).toHaveLength(9);
});

it("breaks its deadline by the run that the README shows", async () => {
  const { code, stdout, stderr } = await runCli(["check", "examples/turbine"], { cwd: ROOT });
  expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
  const finding = stdout.split("\n").slice(0, 6).join("\n");
  expect(finding).toContain("brake drops Engage in opening");
  expect(readFileSync(join(ROOT, "README.md"), "utf8")).toContain(finding);
});

it("keeps it with the line that its comment names, also without the file of the metadata", () => {
  const mended = FILES.filter(({ name }) => name !== "behavior-rules.sysml").map(({ name, content }) => ({
    name,
    content: content.replace("// transition", "transition"),
  }));
  const { verdicts, findings } = JSON.parse(writeCheck(checkModel(prepareModel(mended).value), "json"));
  expect(findings).toEqual([]);
  expect(verdicts).toMatchObject([{ name: "stopsInStorm", verdict: "passed", verifies: ["stormSafety"] }]);
});
