import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { holdModel, useDatabase, useService } from "../support/harness.ts";
import { onePart, toggle } from "../support/models.ts";
import { MAIN, PYTHON, ROOT } from "../support/paths.ts";
import { cleanEnvironment, runCli } from "../support/service.ts";

const service = useService();
const database = useDatabase();
const guardOf = async (api) => (await api.stateView("M")).transitions[0].guard;

function saved(name, text) {
  const folder = mkdtempSync(join(tmpdir(), "behavior-upload-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

it("stores only the first of two uploads that were both accepted for one revision", async () => {
  const api = service.api();
  await api.ingest(toggle("first"), { if_revision: 0 });
  const release = await holdModel(database, api.project, "M");
  const { body: theirs } = await api.upload(toggle("theirs"), { if_revision: 1 });
  const { body: mine } = await api.upload(toggle("mine"), { if_revision: 1 });
  await release();
  expect(await api.job(theirs.id, { wait: true })).toMatchObject({ status: "succeeded", revision: 2 });
  expect((await api.job(mine.id, { wait: true })).error).toMatchObject({
    code: "revision-conflict",
    message: '"M" is at revision 2, and the upload was meant for revision 1.',
  });
  expect(await guardOf(api)).toBe("theirs");

  await api.send("DELETE", "/models/M");
  const { body: late } = await api.upload(toggle("late"), { if_revision: 2, wait: true });
  expect(late.error.message).toBe('There is no model "M", and the upload was meant for revision 2.');
});

it("answers an upload that is sent again under its key with its job, and applies it once", async () => {
  const api = service.api();
  const send = async (model, key) =>
    (await api.upload(model, { wait: true }, { headers: { "Idempotency-Key": key } })).body;
  const [first, twin] = await Promise.all([send(toggle("mine"), "a"), send(toggle("mine"), "a")]);
  await api.ingest(toggle("theirs"));
  expect([twin, await send(toggle("mine"), "a")]).toEqual([first, first]);
  expect(await guardOf(api)).toBe("theirs");
  expect([(await send(toggle("other"), "a")).revision, (await send(toggle("mine"), "b")).revision]).toEqual([3, 4]);
});

it("calls a dry run identical only if it is, even where no record differs", async () => {
  const api = service.api();
  await api.ingest(toggle());
  const ruled = onePart({ ...toggle().types.T, rules: [{ name: "dark", never: "on" }] });
  expect((await api.ingest(toggle(), { dry_run: true })).identical).toBe(true);
  const trial = await api.ingest(ruled, { dry_run: true });
  expect([trial.identical, trial.changes]).toEqual([undefined, { created: 0, updated: 0, deleted: 0, unchanged: 3 }]);
});

it("has `ingest` find out what became of an upload whose answer is lost", async () => {
  const api = service.api();
  let isLost = false;
  const relay = createServer((near) => {
    const far = connect(Number(new URL(service.url).port), "127.0.0.1");
    near.on("error", () => {}).on("close", () => far.destroy());
    far.on("error", () => {});
    near.pipe(far);
    far.on("data", (chunk) => {
      if (isLost) near.write(chunk);
      else near.destroy();
      isLost = true;
    });
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => void relay.close());
  const file = saved("m.json", JSON.stringify(toggle()));
  const args = ["ingest", file, "--project", api.project, "--if-revision", "0", "--url"];
  expect(await runCli([...args, `http://127.0.0.1:${relay.address().port}`])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("revision 1: 3 created"),
    stderr: expect.stringContaining("No answer came."),
  });
  expect((await api.read("/ingest-jobs")).jobs).toHaveLength(1);
  expect(await runCli([...args, service.url])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"M" is at revision 1, and the upload was meant for a new model.'),
  });
});

it("has `ingest --watch --if-revision` replace its own saves of a Python model, and nobody else's", async () => {
  const api = service.api();
  const source = readFileSync(join(ROOT, "test/fixtures/satellite.py"), "utf8");
  const file = saved("satellite.py", source);
  const args = [
    "ingest",
    `${file}:Satellite`,
    "--watch",
    "--if-revision=0",
    "--project",
    api.project,
    "--url",
    service.url,
  ];
  const child = spawn(process.execPath, [MAIN, ...args], { env: cleanEnvironment({ PYTHON }) });
  onTestFinished(() => void child.kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));

  await expect.poll(() => output).toContain("Watching");
  writeFileSync(file, source.replace('"warm"', '"heat_up"'));
  await expect.poll(() => output).toContain("revision 2");
  expect((await api.stateView("Satellite.heater")).transitions.map(({ trigger }) => trigger)).toContain("heat_up");
  await api.ingest(toggle(), { name: "Satellite" });
  writeFileSync(file, source);
  await expect.poll(() => output).toContain("is at revision 3, and the upload was meant for revision 2.");

  // The Python that waits for the next save shares these streams, so they close only once it has ended too.
  child.kill();
  await once(child, "close");
  expect(output).not.toContain("Traceback");
});
