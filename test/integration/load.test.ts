import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { lock } from "../../src/store/database.ts";
import { modelKey } from "../../src/store/keys.ts";
import { sweepArchives } from "../../src/store/sweep-archives.ts";
import { BLOCKED, hold, serviceForTest, useDatabase, useService } from "../support/harness.ts";
import { onePart, toggle } from "../support/models.ts";
import { folderWith } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";
import { arrows } from "../support/shapes.ts";

const MIB = 1024 * 1024;
const database = useDatabase();
const service = useService({ MAX_BYTES_UNDER_WAY: String(10 * MIB), MAX_VIEW_ARROWS: "100" });

const large = (name) => JSON.stringify(toggle("ready", name)) + " ".repeat(2 * MIB);
const modelsWithJobs = async (api) => (await api.read("/ingest-jobs")).jobs.map(({ model }) => model).sort();
const refusals = async () => {
  const metrics = await (await fetch(`${service.url}/metrics`)).text();
  return Number(/_count\{.*status="429".*\} (\d+)/.exec(metrics)?.[1] ?? 0);
};

/** A project whose share of the budget is full: `first` waits for Neo4j in a reader, and `second` for its turn. */
async function flooded() {
  const api = service.api();
  await api.ingest(toggle());
  const release = await hold(database, `MATCH (p:BehaviorProject {id: $id}) ${lock("p")}`, { id: api.project });
  const first = api.upload(large("first"));
  await expect.poll(() => database.run(BLOCKED)).toHaveLength(1);
  const leaving = new AbortController();
  const statusOf = (model, init?) =>
    api.upload(model, {}, init).then(
      ({ status }) => status,
      () => "left",
    );
  // Of these two, the one that comes later is refused.
  const both = [1, 2].map(() => statusOf(large("second"), { signal: leaving.signal }));
  expect(await Promise.race(both)).toBe(429);
  return { api, first, leaving, release, second: Promise.all(both) };
}

it("refuses a flood however it is packed, serves other projects meanwhile, and drops what nobody waits for", async () => {
  const { api, first, leaving, release, second } = await flooded();
  const packed = { gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync };
  const refused = [await api.upload(gzipSync(large("third")))];
  for (const [encoding, pack] of Object.entries(packed))
    refused.push(await api.upload(pack(large("third")), {}, { headers: { "Content-Encoding": encoding } }));
  expect(refused.map(({ status, body, headers }) => [status, body.code, headers.get("Retry-After")])).toEqual(
    Array(4).fill([429, "too-many-uploads", "2"]),
  );

  leaving.abort();
  expect((await second).sort()).toEqual([429, "left"]);
  expect((await service.api().ingest(toggle())).revision).toBe(1);
  await release();
  expect((await first).status).toBe(202);
  await api.ingest(large("last"));
  expect(await modelsWithJobs(api)).toEqual(["M", "first", "last"]);
});

it("disconnects a client that falls silent in its upload, and not one that waits for its answer", async () => {
  const { url, api } = await serviceForTest({ UPLOAD_IDLE_SECONDS: "1" });
  const silent = request(`${url}/systems-model/ingest-jobs?project_id=${api().project}`, { method: "POST" });
  silent.write("{");
  expect(await once(silent, "error")).toMatchObject([{ code: "ECONNRESET" }]);

  const own = api();
  await own.ingest(toggle("first"));
  const release = await hold(database, `MATCH (p:BehaviorProject {id: $id}) ${lock("p")}`, { id: own.project });
  const upload = own.upload(toggle());
  await sleep(2000);
  await release();
  expect((await upload).status).toBe(202);
});

it.each(["new", "known"])("drops a %s upload whose client leaves while it is being stored", async (kind) => {
  const api = service.api();
  await api.ingest(toggle());
  const release = await hold(database, `MATCH (p:BehaviorProject {id: $id}) ${lock("p")}`, { id: api.project });
  const leaving = new AbortController();
  const upload = api.upload(kind === "new" ? toggle("other") : toggle(), {}, { signal: leaving.signal });
  await expect.poll(() => database.run(BLOCKED)).toHaveLength(1);
  leaving.abort();
  await expect(upload).rejects.toMatchObject({ name: "AbortError" });
  // The service has seen the first connection close by the time that it answers on another.
  await api.read("/models");
  await release();
  await api.ingest(toggle("ready", "last"));
  expect(await modelsWithJobs(api)).toEqual(["M", "last"]);
});

it("has `ingest` wait until there is room", async () => {
  const { api, release } = await flooded();
  const file = join(folderWith({}), "patient.json");
  writeFileSync(file, large("patient"));
  const before = await refusals();
  const command = runCli(["ingest", file, "--project", api.project, "--url", service.url]);
  await expect.poll(refusals).toBeGreaterThan(before);
  await release();
  expect(await command).toMatchObject({ code: 0, stderr: expect.stringContaining("The service is busy.") });
  expect(await modelsWithJobs(api)).toEqual(["M", "first", "patient", "second"]);
});

it("refuses a view with too many arrows in any format, and serves what it advises", async () => {
  const api = service.api();
  await api.ingest(arrows(11));
  for (const format of ["json", "dot", "mermaid", "svg"]) {
    expect((await api.send("GET", "/action-view", { view_id: "M", format })).body).toMatchObject({
      status: 422,
      detail: expect.stringMatching(/121 item arrows.*MAX_VIEW_ARROWS.*system view/),
    });
  }
  expect((await api.read("/system-view", { view_id: "M" })).flows).toHaveLength(1);
  await api.ingest(arrows(10));
  expect((await api.actionView("M")).item_flows).toHaveLength(100);
});

it("counts the errors that it does not list", async () => {
  const transitions = Array.from({ length: 5000 }, (_, index) => ({ from: "a", to: `lost${index}` }));
  const { body } = await service.api().upload(onePart({ states: ["a"], transitions }));
  expect([body.detail, body.errors.at(-1).count]).toEqual([expect.stringContaining("has 5,000 errors"), 4000]);
});

it.each([".", ".."])("refuses the model name %s, which no URL could hold", async (name) => {
  const api = service.api();
  const answers = [await api.upload(toggle("ready", name)), await api.upload(toggle(), { name })];
  expect(answers.map(({ body }) => body.errors.map(({ code }) => code))).toEqual([["bad-name"], ["bad-name"]]);
});

it("answers odd conditions on the page's files as HTTP says", async () => {
  const asked = [
    { Range: "bytes=9999999-" },
    { "If-Match": '"other"' },
    { "If-Unmodified-Since": new Date(0).toUTCString() },
  ];
  const responses = await Promise.all(asked.map((headers) => fetch(`${service.url}/`, { headers })));
  expect(responses.map(({ status }) => status)).toEqual([200, 412, 412]);
});

it("removes a deleted model's archive, and loses no upload that comes meanwhile", async () => {
  const api = service.api();
  const archives = () =>
    database.run("MATCH (a:BehaviorArchive {key: $key}) RETURN a.key", { key: modelKey(api.project, "M") });
  for (let round = 0; round < 5; round++) {
    await Promise.all([sweepArchives(database), api.ingest(toggle(`guard${round}`))]);
    expect((await api.read("/models/M/changes")).changes).toHaveLength(3);
    await api.send("DELETE", "/models/M");
  }
  await sweepArchives(database);
  expect(await archives()).toEqual([]);
});
