import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Database, lock } from "../../src/store/database.ts";
import { MIGRATIONS } from "../../src/store/migrate.ts";
import { loadStore } from "../released/store-dump.ts";
import { surfaceOf } from "../released/surface.ts";
import { BLOCKED, hold } from "../support/harness.ts";
import { startScratchNeo4j } from "../support/neo4j.ts";
import { ROOT } from "../support/paths.ts";
import { client, settingsFor, spawnService, startService } from "../support/service.ts";

// These tests follow one upgrade, in order, on a Neo4j of their own. `test/released/record.ts` made their fixtures.
const RELEASE = "d44a9ee";
const lines = (name) =>
  readFileSync(join(ROOT, "test/released", RELEASE, name), "utf8")
    .trimEnd()
    .split("\n");
const entries = (name) => lines(name).map((line) => JSON.parse(line));

let neo4j: Awaited<ReturnType<typeof startScratchNeo4j>>;
let database: Database;
let service: Awaited<ReturnType<typeof startService>>;
const api = () => client(service.url, RELEASE);

function settings(more = {}) {
  // The recorded jobs grow older with every run of this test.
  return { ...settingsFor(neo4j.connection), JOB_RETENTION_SECONDS: "9999999999", ...more };
}

/** An answer less what it has gained: the findings of parts together, findings' runs, and some fields. */
function asReleased(answer) {
  const isNew = ({ code }) => /^(item-dropped|deadlock|.*-never-.*)$/.test(code);
  const { findings, item_flows, changes } = answer;
  return {
    ...answer,
    ...(Array.isArray(findings) && {
      findings: findings.filter((each) => !isNew(each)).map(({ steps: _, steps_view_id: __, ...rest }) => rest),
    }),
    ...(Array.isArray(changes) && { changes: changes.map(({ part_id: _, ...rest }) => rest) }),
    ...(item_flows && { item_flows: item_flows.map(({ inferred: _, ...rest }) => rest) }),
  };
}

async function expectRecordedAnswers(isAsked = (_question) => true) {
  for (const { path, query, body, answer } of entries("answers.jsonl").filter(isAsked)) {
    const given = await api().send(body ? "POST" : "GET", path, query, { body: JSON.stringify(body) });
    expect(asReleased(given.body), `${path} ${JSON.stringify(query)}`).toEqual(answer);
  }
}

async function partsServedFromTheArchive() {
  const metrics = await (await fetch(`${service.url}/metrics`)).text();
  return Number(/^behavior_view_fallback_parts_total (\d+)/m.exec(metrics)[1]);
}

beforeAll(async () => {
  neo4j = await startScratchNeo4j("1g");
  database = new Database(neo4j.connection);
  for (const statement of MIGRATIONS[0].schema) await database.run(statement);
  await loadStore(database, entries("store.jsonl"));
});

afterAll(async () => {
  await service?.stop();
  await database.close();
  await neo4j.stop();
});

it("loses nothing to a kill in the middle of the upgrade", async () => {
  const release = await hold(database, `MATCH (s:BehaviorStore) ${lock("s")}`);
  const doomed = spawnService(settings());
  await expect.poll(() => database.run(BLOCKED)).toHaveLength(1);
  await doomed.stop("SIGKILL");
  await release();
  expect(await database.run("MATCH (s:BehaviorStore) RETURN s.format AS format")).toEqual([{ format: 1 }]);
});

it("gives the recorded answers, with the graph's own records", async () => {
  service = await startService(settings({ JOB_CONCURRENCY: "0" }));
  await expectRecordedAnswers();
  expect(await database.run("MATCH (s:BehaviorStore) RETURN s.format AS format")).toEqual([{ format: 2 }]);
  expect(await partsServedFromTheArchive()).toBe(0);
});

it("gives the tables and differences of revisions that were stored without requirements", async () => {
  const table = (kind) => api().read("/table", { view_id: "PumpStation", kind, revision: 1 });
  expect((await table("transitions")).rows).toContainEqual(
    expect.arrayContaining(["PumpStation.duty_pump", "level_low"]),
  );
  for (const kind of ["matrix", "items"]) expect((await table(kind)).rows).not.toEqual([]);
  expect(await table("requirements")).toMatchObject({ columns: expect.arrayContaining(["Verdict"]), rows: [] });
  const { changes } = await api().read("/models/PumpStation/changes", { combine: true });
  expect((await api().read("/models/PumpStation/diff")).changes).toEqual(
    expect.arrayContaining(changes.map(({ change, name }) => expect.objectContaining({ change, name }))),
  );
  expect(changes).not.toEqual([]);
});

it("still has every route, parameter, field, flag, setting, export and metric", async () => {
  const surface = new Set(await surfaceOf(ROOT, service.url));
  expect(lines("surface.txt").filter((line) => !surface.has(line))).toEqual([]);
});

it("runs the jobs that were queued", async () => {
  const { jobs: queued } = await api().read("/ingest-jobs", { status: "queued" });
  await service.stop();
  service = await startService(settings());
  const ended = await Promise.all(queued.map(({ id }) => api().job(id, { wait: true })));
  expect(ended).toMatchObject([
    { model: "Fresh", status: "succeeded", revision: 1, changes: { created: 3 } },
    { model: "Waiting", status: "succeeded", revision: 2, changes: { created: 0, updated: 1, deleted: 0 } },
  ]);
  expect((await api().stateView("Waiting")).transitions).toMatchObject([{ guard: "queued" }]);
  expect(await partsServedFromTheArchive()).toBe(0);
});

it("changes no record when an upload is sent again, and keeps a bundle's revision", async () => {
  const revisions = {};
  for (const [name, text] of entries("uploads.jsonl").filter(([name]) => !["Waiting", "Helpdesk"].includes(name))) {
    for (const force of [false, true]) {
      const { changes, revision } = await api().ingest(text, { name, force });
      expect(changes, name).toMatchObject({ created: 0, updated: 0, deleted: 0 });
      revisions[name] = revision;
    }
    await api().actionView((await api().read("/parts", { model: name })).parts[0].id);
  }
  expect(revisions).toMatchObject({ PumpStation: 3, Assistant: 1, Lander: 1, Odd: 1 });
  expect(await partsServedFromTheArchive()).toBe(0);
});

it("corrects an agent's handoff, which lacked its loop, and nothing else of it", async () => {
  await api().ingest(new Map(entries("uploads.jsonl")).get("Helpdesk"), { name: "Helpdesk" });
  const { changes } = await api().read("/models/Helpdesk/changes");
  expect(new Set(changes.map(({ kind }) => kind))).toEqual(new Set(["succession"]));
});

it("writes only an edit's own change, and still serves the old revisions", async () => {
  const text = new Map(entries("uploads.jsonl")).get("Odd").replace("tired", "weary");
  expect(await api().ingest(text)).toMatchObject({ revision: 2, changes: { created: 0, updated: 1, deleted: 0 } });
  expect((await api().read("/models/Odd/changes")).changes).toMatchObject([
    { before: { guard: "tired" }, after: { guard: "weary" } },
  ]);
  await expectRecordedAnswers(({ query }) => query?.revision);
});
