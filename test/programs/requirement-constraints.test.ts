import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { makeReport, makeTable, prepareModel, traceRequirements } from "../../src/index.ts";
import { folderWith } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";

const fixture = (name) => readFileSync(`test/fixtures/python/${name}.py`, "utf8");

async function exported(files, root, ...flags) {
  const cwd = folderWith(files);
  const { stdout, stderr } = await runCli(["export", `model.py:${root}`, ...flags], { cwd });
  expect(stderr).toBe("");
  return { cwd, model: prepareModel(stdout).value };
}

/** By requirement, its checks and its verdict. */
const rowsOf = (model) =>
  Object.fromEntries(makeTable(model, "requirements").rows.map((row) => [row[0], row.slice(-2)]));

describe("a requirement's own constraints", () => {
  const budget = (verdict, closing, warning) => [
    `constraint in_time (${verdict}): closing_time <= 20 s, with closing_time = ${closing} s, barrier.travel_time = 8 s, controller.warning_time = ${warning} s`,
    verdict,
  ];
  const watchdog = [
    "constraint in_time (passed): timeout <= 5 s, with timeout = 3 s, watchdog.timeout = 3 s",
    "passed",
  ];
  it.each([
    ["infusion_pump", "InfusionPump", "watchdog_time", watchdog],
    ["infusion_pump_faulty", "InfusionPump", "watchdog_time", watchdog],
    ["level_crossing", "LevelCrossing", "time_budget", budget("passed", 16, 8)],
    ["level_crossing_faulty", "LevelCrossing", "time_budget", budget("failed", 28, 20)],
  ])("decide it in %s", async (name, root, requirement, row) => {
    const { model } = await exported({ "model.py": fixture(name) }, root);
    expect(rowsOf(model)[requirement]).toEqual(row);
  });

  it("fail it though its rule passes, and the report shows the values", async () => {
    const { model } = await exported({ "model.py": fixture("pass-requirement-constraint-fails") }, "Root");
    expect(traceRequirements(model)).toMatchObject([
      {
        verdict: "failed",
        verified_by: [{ verdict: "passed" }],
        constraints: [{ name: "in_time", verdict: "failed" }],
      },
    ]);
    const html = await makeReport(model, { maxPictures: 0 });
    const section = html.slice(html.indexOf('id="requirements"'), html.indexOf('id="rules"'));
    expect(section).toContain("travel = 30 s, barrier.travel = 30 s");
  });

  it("are judged for each allocation, and are undecided without a value or a tool's result", async () => {
    const { model, cwd } = await exported({ "model.py": fixture("cart") }, "Cart");
    const enough = (wheel, verdict, load) =>
      `constraint enough for axle.${wheel} (${verdict}): (load - 5 kg) * 2 >= 100 kg, with load = ${load} kg, axle.${wheel}.load = ${load} kg`;
    expect(rowsOf(model)).toEqual({
      sound: ["", "failed"],
      "sound.strong": [`${enough("left", "failed", 54)}; ${enough("right", "passed", 55)}`, "failed"],
      light: [expect.stringContaining("x = 4.5 kg, axle.left.mass = 2 kg, axle.right.mass = 2.5 kg"), "passed"],
      slow: [expect.stringContaining("x > 0 m/s and x <= 2 m/s. Give drive.speed a value"), "unknown"],
      enduring: [expect.stringContaining("A computed_by= is not run"), "unknown"],
      unworn: [expect.stringContaining("drive.wear = 0 m at the start"), "passed"],
      divisible: [expect.stringContaining("It cannot be worked out: division by zero"), "failed"],
    });
    expect(readdirSync(cwd)).toEqual(["model.py"]);
  });

  it("take the values of a file, and fail `check` at their line", async () => {
    const values = "drive: {speed: 1.5, range: 19999 m, wear: 2}\naxle.left.load: 55 kg";
    const cwd = folderWith({ "model.py": fixture("cart"), "values.yaml": values });
    const { code, stdout } = await runCli(["check", "model.py:Cart", "--values", "values.yaml", "--format", "json"], {
      cwd,
    });
    const line =
      fixture("cart")
        .split("\n")
        .findIndex((each) => each.includes('constraint("holds"')) + 1;
    expect(code).toBe(1);
    expect(JSON.parse(stdout).findings.filter(({ severity }) => severity === "error")).toMatchObject([
      { code: "requirement-fails", name: "enduring.holds", line, message: expect.stringContaining("x = 19.999 km") },
      { code: "requirement-fails", name: "unworn.holds", line },
    ]);
  });

  it("are compared by `diff`", async () => {
    const cwd = folderWith({
      "old.py": fixture("cart"),
      "new.py": fixture("cart").replace("x < 5 * kg", "x < 4 * kg"),
    });
    const { stdout } = await runCli(["diff", "old.py:Cart", "new.py:Cart"], { cwd });
    expect(stdout).toContain('constraint light.holds (condition: "x < 5 kg" → "x < 4 kg"');
    expect(stdout).toContain("requirement light: passed → failed");
  });

  it("must name a requirement that the bundle declares", () => {
    const type = { requirements: ["fast"], constraints: [{ requirement: "fats", name: "c", verdict: "failed" }] };
    const { errors } = prepareModel(JSON.stringify({ types: { T: type }, root: { name: "M", type: "T" } }));
    expect(errors).toMatchObject([{ code: "dangling-reference", message: expect.stringContaining('"fats"') }]);
  });
});
