import { expect, it } from "vitest";
import { writeSysml } from "../../src/formats/sysml/write/write-sysml.ts";
import { configurationsOf } from "../support/configurations.ts";
import { rootPart } from "../support/models.ts";
import { PYTHON } from "../support/paths.ts";
import { runCli } from "../support/service.ts";

it.each([
  ["examples/airlock.py:Airlock", 12],
  ["examples/hopper.py:Feeder", 8],
  ["examples/lander.py:Lander", 3],
  ["test/fixtures/satellite.py:Satellite", 27],
])("%s has the same configurations once it is written as SysML and read again", async (target, count) => {
  const { stdout: bundle } = await runCli(["export", target, "--python", PYTHON]);
  const before = configurationsOf(bundle);
  expect(before).toHaveLength(count);
  expect(configurationsOf(writeSysml(rootPart(bundle)).text, bundle)).toEqual(before);
});
