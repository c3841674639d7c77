import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "../support/paths.ts";
import { folderWith } from "../support/python-models.ts";
import { expectSameConfigurations, searchInTgModel } from "../support/runtime-search.ts";
import { runCli } from "../support/service.ts";
import { open, stepsOf } from "../support/systems.ts";

const INPUTS = {
  "airlock.py:Airlock": stepsOf("vent", "fill", "inner.push", "inner.close", "outer.push", "outer.close"),
  "hopper.py:Feeder": stepsOf("feed", "hopper.draw"),
  "lander.py:Lander": [...stepsOf("engine.arm", "engine.touchdown"), { part: "", decision: "near_ground" }],
};

it("runs each Python example", () => {
  expect(Object.keys(INPUTS).map((target) => target.split(":")[0])).toEqual(
    readdirSync(join(ROOT, "examples")).filter((name) => name.endsWith(".py")),
  );
});

it.each(Object.entries(INPUTS))("runs %s under tg-model as it does here", async (name, inputs) => {
  const target = `examples/${name}`;
  const [{ configurations, raised }] = searchInTgModel({ target, inputs });
  expect(raised).toEqual([]);
  expect(configurations.length).toBeGreaterThanOrEqual(3);
  const { reach, findings } = open((await runCli(["export", target])).stdout);
  expectSameConfigurations(reach, configurations, name);
  expect([...findings("runtime-differs"), ...findings("exploration-incomplete")]).toEqual([]);
});

it("prints the run that overflows the hopper, as the README shows it", async () => {
  const command = "check examples/hopper.py:Feeder";
  const { code, stdout } = await runCli(command.split(" "));
  expect(code).toBe(1);
  expect(stdout).toContain("5. feed → Feeder=running, hopper=ready, hopper.load=105");
  expect(readFileSync(join(ROOT, "README.md"), "utf8")).toContain(`$ behavior-projector ${command}\n${stdout}`);
});

it("takes values from a YAML file, and names the line of a wrong one", async () => {
  const check = (text) => {
    const cwd = folderWith({ "values.yaml": text });
    return runCli(["check", join(ROOT, "examples/hopper.py:Feeder"), "--values", "values.yaml"], { cwd });
  };
  expect(await check("refill_below: 70 kg\n")).toMatchObject({ code: 0 });
  expect(await check("refill_below: 70 kg\nhopper:\n  capacity: 89\n")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("is broken after 3 steps"),
  });
  expect(await check("refill_below: 70 kg\nhopper:\n  capacity: 89 s\n")).toMatchObject({
    code: 1,
    stderr: "error: values.yaml:3: hopper.capacity is in kg, and 89 s cannot be converted to that.\n",
  });
});
