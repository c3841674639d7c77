import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { recordingOf } from "../released/answers.ts";
import { expectLibraryAnswers } from "../released/expect-answer.ts";
import { connection } from "../support/harness.ts";
import { PYTHON, ROOT } from "../support/paths.ts";
import { cleanEnvironment, newProjectId, settingsFor, startService } from "../support/service.ts";

it("works installed from its tarball: the commands, the page, the exports and their types", async () => {
  const folder = mkdtempSync(join(tmpdir(), "behavior-install-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const env = Object.fromEntries(
    Object.entries(cleanEnvironment({ PYTHON })).filter(([name]) => name !== "npm_config_local_prefix"),
  );
  const run = async (program, ...args) => (await promisify(execFile)(program, args, { cwd: folder, env })).stdout;

  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  const tarball = (await run("npm", "pack", "--silent", ROOT)).trim();
  await run("npm", "install", "--prefer-offline", `./${tarball}`);
  const main = join(folder, "node_modules/.bin/behavior-projector");
  const service = await startService(settingsFor(connection), { main });
  onTestFinished(() => service.stop());

  cpSync(join(ROOT, "examples/lander.py"), join(folder, "model.py"));
  const where = ["--project", newProjectId(), "--url", service.url];
  expect(await run(main, "ingest", "model.py:Lander", ...where)).toContain("revision 1");
  expect(JSON.parse(await run(main, "view", "state", "Lander.engine", ...where)).states).toHaveLength(3);
  for (const file of ["", "main.js", "page.css"]) expect((await fetch(`${service.url}/${file}`)).status).toBe(200);

  cpSync(recordingOf("3e064db", "program.ts"), join(folder, "program.ts"));
  const compiler = join(ROOT, "node_modules/typescript/bin/tsc");
  await run(process.execPath, compiler, "--strict", "--skipLibCheck", "--module", "nodenext", "program.ts");
  expectLibraryAnswers("3e064db", await run(process.execPath, "program.js"));
});
