import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { describe, expect, it } from "vitest";
import { checkModel, hasFailed, readWaivers, writeCheck } from "../../src/index.ts";
import { commandsIn } from "../support/github-runner.ts";
import { HOSTILE_NAMES } from "../support/hostile-names.ts";
import { onePart } from "../support/models.ts";
import { ROOT } from "../support/paths.ts";
import { folderWith, runPython, source } from "../support/python-models.ts";
import { repositoryWith } from "../support/repository.ts";
import { runCli } from "../support/service.ts";
import { machine, open } from "../support/systems.ts";

const SATELLITE = "test/fixtures/satellite.py";
const lineOf = (text, piece) => text.slice(0, text.indexOf(piece)).split("\n").length;

/** The errors that the OASIS schema finds, under the validator that its package brings. */
function sarifErrors(log) {
  const require = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif/package.json"));
  const ajv = new (require("ajv"))({ schemaId: "auto" });
  ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  ajv.validate(require("./lib/schemas/sarif-2.1.0-rtm.5.json"), log);
  return ajv.errors;
}

/** Each case as `name: outcome`, read by Python's XML parser. */
function casesIn(xml) {
  const reader = `import json, sys, xml.etree.ElementTree as tree
cases = tree.parse(sys.stdin.buffer).iter("testcase")
print(json.dumps([f"{case.get('name')}: {case[0].tag if len(case) else 'passed'}" for case in cases]))`;
  return JSON.parse(runPython(reader, xml));
}

describe("places", () => {
  it("are the rows of a table, where a helper declares from one", async () => {
    const text = readFileSync(SATELLITE, "utf8");
    const { findings } = JSON.parse((await runCli(["check", `${SATELLITE}:Satellite`, "--format", "json"])).stdout);
    const placeOf = (code, name) => findings.find((each) => each.code === code && each.name === name);
    for (const [code, name, piece] of [
      ["scenario-fails", "two_passes", '"two_passes"'],
      ["rule-broken", "can_observe_again", '"can_observe_again"'],
      ["state-never-reached", "MAINTENANCE", '"MAINTENANCE"]'],
      ["transition-never-fires", "STANDBY", '("STANDBY", "data_ready"'],
    ])
      expect(placeOf(code, name)).toMatchObject({ file: SATELLITE, line: lineOf(text, piece) });
  });

  it("are in the file that declares, and an error of the model has one too", async () => {
    const part = `from tg_model import Part\n\nclass Lamp(Part):\n    @classmethod\n    def define(cls, model):\n        model.name("Lamp")\n        model.event("idle")\n`;
    const model = source('model.composed_of("lamp", Lamp)', "from parts.lamp import Lamp");
    const wrong = `${model}    behavior_rules = [\n        {"name": "r", "never": "lamp=lit"},\n    ]\n`;
    const cwd = folderWith({ "parts/lamp.py": part, "model.py": model, "wrong.py": wrong });
    expect((await runCli(["check", "model.py:Root"], { cwd })).stdout).toMatch(
      /^parts\/lamp\.py:7: Root\.lamp: warning: /,
    );
    expect((await runCli(["check", "wrong.py:Root"], { cwd })).stderr).toMatch(/^wrong\.py:9: error: /);
  });

  it.each([
    [
      "m.yaml",
      "types:\n  T:\n    states:\n      - {name: a, initial: true}\n      - lost\nroot: {name: M, type: T}\n",
      5,
    ],
    ["m.mmd", "stateDiagram-v2\n  [*] --> a\n  lost --> a\n", 3],
    ["m.scxml", '<scxml xmlns="http://www.w3.org/2005/07/scxml">\n<state id="a"/>\n<state id="lost"/>\n</scxml>', 3],
  ])("are known in %s", async (file, text, line) => {
    const { stdout } = await runCli(["check", file, "--format", "json"], { cwd: folderWith({ [file]: text }) });
    expect(JSON.parse(stdout).findings.find(({ name }) => name === "lost")).toMatchObject({ file, line });
  });
});

describe("waivers", () => {
  const { model } = open(onePart({ ...machine("a > a: go", "lost > a: go"), events: ["go", "idle"] }));
  const checked = (text) => checkModel(model, { waivers: readWaivers(text, "w.yaml").value });

  it("accept what they match, and are counted", () => {
    const result = checked("- {code: unreachable-state, part: M, name: lost, reason: Set by the boot loader.}");
    expect(result.waived).toMatchObject([{ name: "lost", reason: "Set by the boot loader." }]);
    expect(hasFailed(result)).toBe(false);
    expect(casesIn(writeCheck(result, "junit"))).toEqual(["unreachable-state lost: skipped"]);
    expect(writeCheck(result, "text")).toMatch(/\nM: 0 errors, 1 warning, 0 notes, 1 waived\n$/);
  });

  it("are reported where they match nothing, which fails a strict check", () => {
    const result = checked(`waivers:
  - {code: unreachable-state, reason: r}
  - {code: unused-event, reason: r}
  - {code: unused-event, name: gone, reason: r}`);
    expect(writeCheck(result, "text")).toMatch(/^w\.yaml:4: warning: The waiver of unused-event for "gone" matches no/);
    expect([hasFailed(result), hasFailed(result, true)]).toEqual([false, true]);
  });

  it.each([
    ["- code: deadlock", "needs a `reason`"],
    ["- {code: dedlock, reason: r}", 'Did you mean "deadlock"?'],
    ["- {code: deadlock, nmae: a, reason: r}", 'The key "nmae" is unknown.'],
  ])("refuse %s", (text, message) => {
    expect(readWaivers(`# Why.\n${text}`).errors).toMatchObject([
      { line: 2, message: expect.stringContaining(message) },
    ]);
  });

  it("are found beside the model, and are left out of SARIF and skipped in JUnit", async () => {
    const cwd = folderWith({
      "my models/air#lock.py": readFileSync("examples/airlock.py"),
      "my models/air#lock.waivers.yaml": "- {code: rule-broken, reason: Known.}\n- {code: deadlock, reason: Old.}\n",
    });
    const check = (format) => runCli(["check", "my models/air#lock.py:Airlock", "--format", format], { cwd });
    const [sarif, junit] = await Promise.all([check("sarif"), check("junit")]);
    expect([sarif.code, junit.code, sarifErrors(JSON.parse(sarif.stdout))]).toEqual([0, 0, null]);
    // GitHub would open an alert for a suppressed result.
    const { results } = JSON.parse(sarif.stdout).runs[0];
    expect(results.map(({ ruleId }) => ruleId)).not.toContain("rule-broken");
    expect(results.at(-1)).toMatchObject({
      ruleId: "unused-waiver",
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: "my%20models/air%23lock.waivers.yaml" },
            region: { startLine: 2 },
          },
        },
      ],
    });
    expect(casesIn(junit.stdout)).toEqual([
      "rule one_door_at_a_time: skipped",
      "rule way_back_in: passed",
      "scenario going_out: passed",
    ]);
  });
});

it("has a failing JUnit case for whatever fails the check", () => {
  const type = { ...machine("a > a: go", "lost > a: go"), events: ["go", "idle"], rules: [{ name: "r", never: "a" }] };
  const result = checkModel(open(onePart(type)).model);
  const failures = ["rule r: failure", "unreachable-state lost: failure"];
  expect(casesIn(writeCheck(result, "junit"))).toEqual(failures);
  expect(casesIn(writeCheck(result, "junit", { strict: true }))).toEqual([...failures, "unused-event idle: failure"]);
});

it("writes valid SARIF and XML whatever the names are", () => {
  const names = [...HOSTILE_NAMES, "bell\u0007", "]]>"];
  const result = checkModel(open(onePart({ states: [{ name: "origin", initial: true }, ...names] })).model, {
    file: "m",
  });
  expect(sarifErrors(JSON.parse(writeCheck(result, "sarif")))).toBeNull();
  expect(casesIn(writeCheck(result, "junit"))).toHaveLength(names.length);
  expect(sarifErrors({ version: "2.1.0", runs: [{}] })).not.toBeNull();
});

const withLost = (names, more = {}) =>
  checkModel(open(onePart({ states: [{ name: "origin", initial: true }, ...names], ...more })).model, {
    file: "a,b:c%.yaml",
  });
const numbered = (length) => Array.from({ length }, (_, index) => `s${index}`);

it("gives JUnit cases of one class and name a number", () => {
  const type = machine("a > b: go", "a > c: go", "a > b: stop", "a > c: stop");
  expect(
    casesIn(writeCheck(checkModel(open(onePart(type)).model), "junit")).filter((each) => /^ambig/.test(each)),
  ).toEqual(["ambiguous-transition a: failure", "ambiguous-transition a (2): failure"]);
});

describe("SARIF", () => {
  it("has what GitHub requires of a rule and a result, and doubles braces", () => {
    const [{ tool, results }] = JSON.parse(writeCheck(withLost(["{0}"]), "sarif")).runs;
    const result = results.find(({ level }) => level === "error");
    expect(result).toMatchObject({
      message: { text: expect.stringContaining('"{{0}}"') },
      locations: [{ physicalLocation: { region: { startLine: 1 } } }],
    });
    const text = { text: expect.stringMatching(/^.{20,1024}$/) };
    expect(tool.driver.rules[result.ruleIndex]).toEqual({
      id: "unreachable-state",
      shortDescription: text,
      fullDescription: text,
      help: text,
    });
  });

  it("keeps the worst 5,000 results, and counts the rest", () => {
    const result = withLost(numbered(5100), { events: ["idle"], rules: [{ name: "r", never: "origin" }] });
    const { results } = JSON.parse(writeCheck(result, "sarif")).runs[0];
    expect([results.length, results[0].ruleId]).toEqual([5000, "rule-broken"]);
    expect(results.at(-1).message.text).toMatch(/^Left out of these results: 102 errors, 1 warning, /);
  });

  it("has a line for each result of an XState module, in the right one of two machines", async () => {
    const text = `import { createMachine } from ${JSON.stringify(`${ROOT}/node_modules/xstate/dist/xstate.cjs.mjs`)};
export const other = createMachine({ id: "other", initial: "a", states: { a: {}, lost: {} } });
export const door = createMachine({
  id: "door",
  initial: "a",
  states: {
    a: { on: { go: "a" } },
    lost: {},
    ...Object.fromEntries([["computed", {}]]),
  },
});`;
    const { stdout } = await runCli(["check", "m.mts:door", "--format", "sarif"], {
      cwd: folderWith({ "m.mts": text }),
    });
    const lines = JSON.parse(stdout).runs[0].results.map(({ locations: [at] }) => [
      at.logicalLocations[0].name,
      at.physicalLocation.region.startLine,
    ]);
    expect(Object.fromEntries(lines)).toEqual({ lost: 8, computed: 3 });
  });
});

it.each([
  [
    "m.yaml",
    { "m.yaml": "types:\n  T: {states: [a], transitions: [{from: a, to: b}]}\nroot: {name: M, type: T}" },
    "m.yaml",
    2,
  ],
  ["model.py:Root", { "model.py": source("pass", "import limits"), "limits.py": "\n\n1 / 0" }, "limits.py", 3],
  ["m.mjs", { "m.mjs": "\nthrow new Error('no');" }, "m.mjs", 2],
])("reports %s, which cannot be read, to a CI system", async (target, files, file, line) => {
  const cwd = folderWith(files);
  const check = (format) => runCli(["check", target, "--format", format], { cwd });
  const sarif = await check("sarif");
  expect([sarif.code, sarifErrors(JSON.parse(sarif.stdout))]).toEqual([1, null]);
  expect(JSON.parse(sarif.stdout).runs[0].results).toMatchObject([
    {
      level: "error",
      locations: [{ physicalLocation: { artifactLocation: { uri: file }, region: { startLine: line } } }],
    },
  ]);
  expect(casesIn((await check("junit")).stdout)).toEqual([expect.stringContaining(` at ${file}:${line}: failure`)]);
  expect(commandsIn((await check("github")).stdout)).toMatchObject([{ name: "error", file, line: String(line) }]);
});

it.each([
  ["a missing model", "m.yaml", {}, 2, "there is no such file"],
  ["wrong waivers", "m.mmd", { "m.mmd": "stateDiagram\n[*] --> a", "m.waivers.yaml": "3" }, 2, "not a list of waivers"],
  ["a model that ends Python", "m.py:Root", { "m.py": "import os\nos._exit(0)" }, 1, "ended the process"],
])("gives SARIF for %s", async (_, target, files, code, cause) => {
  const ran = await runCli(["check", target, "--format", "sarif"], { cwd: folderWith(files) });
  const log = JSON.parse(ran.stdout);
  expect([ran.code, sarifErrors(log)]).toEqual([code, null]);
  expect(log.runs[0].results).toMatchObject([{ level: "error", message: { text: expect.stringContaining(cause) } }]);
});

it("gives GitHub paths from the top of the repository, wherever it runs", async () => {
  const waivers = "- {code: deadlock, reason: None.}";
  const model = JSON.stringify(onePart(machine("a > a: stay", "b > a: back")));
  const { folder } = repositoryWith({
    "models/m.json": model,
    "models/m.waivers.yaml": waivers,
    "models/bad.json": "{",
  });
  async function filesOf(target) {
    const { stdout } = await runCli(["check", target, "--format", "github"], { cwd: `${folder}/models` });
    return commandsIn(stdout).map(({ file }) => file);
  }
  expect(await filesOf("m.json")).toEqual(["models/m.json", "models/m.waivers.yaml"]);
  expect(await filesOf("bad.json")).toEqual(["models/bad.json"]);
});

it("annotates the ten worst errors for GitHub, and counts and lists the rest", () => {
  const result = withLost(["100%0A\n::warning::x", ...numbered(11)], { rules: [{ name: "r", never: "origin" }] });
  const text = writeCheck(result, "github");
  const commands = commandsIn(text);
  const errors = commands.filter(({ name }) => name === "error");
  expect(errors.map(({ title }) => title)).toEqual(["rule-broken", ...Array(9).fill("unreachable-state")]);
  expect(errors[1]).toMatchObject({ file: "a,b:c%.yaml", message: expect.stringContaining('"100%0A\\n::warning::x"') });
  expect(commands.map(({ name }) => name)).not.toContain("warning");
  expect(commands.at(-1)).toMatchObject({
    name: "notice",
    message: "Only this step's log lists 3 errors, 0 warnings, 0 notes.",
  });
  for (const name of numbered(11)) expect(text).toContain(`"${name}"`);
});
