import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import neo4j from "neo4j-driver";
import { pino } from "pino";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { explainFailure } from "../../src/ingest/explain-failure.ts";
import { startPrivateNeo4j } from "../../src/service/private-neo4j/start-private-neo4j.ts";
import { Database } from "../../src/store/database.ts";
import { MIGRATIONS, migrate } from "../../src/store/migrate.ts";
import { launchChromium } from "../support/chromium.ts";
import { fleet, RECORDS_A_UNIT } from "../support/fleet.ts";
import { dumpGraph } from "../support/graph.ts";
import { holdModel, PATIENT } from "../support/harness.ts";
import { example, toggle } from "../support/models.ts";
import { runNeo4jAdmin } from "../support/neo4j.ts";
import { openPage } from "../support/open-page.ts";
import { client, runCli, settingsFor, spawnService, startService } from "../support/service.ts";

// These tests tell one story, in order, on a Neo4j of their own: they kill it, starve it, change its format,
// dump it and restore it.
const DATA_DIR = mkdtempSync(join(tmpdir(), "behavior data "));
const settings = { DATA_DIR, NEO4J_HEAP: "512m", ...PATIENT };
let service: Awaited<ReturnType<typeof startService>>;

function connectionOf({ log }) {
  const password = readFileSync(join(DATA_DIR, "neo4j/password"), "utf8");
  return { uri: /bolt:[^,]+/.exec(log())[0], username: "neo4j", password, database: "neo4j" };
}

async function withDatabase(connection, use) {
  const database = new Database(connection);
  return use(database).finally(() => database.close());
}

afterAll(async () => {
  await service?.stop();
  rmSync(DATA_DIR, { recursive: true });
});

it("starts with the example, and prints addresses that work", async () => {
  service = await startService(settings, { args: ["--example"] });
  await expect.poll(service.output).toContain("Upload your own");
  const addresses = service.output().match(/http\S+\?\S+/g);
  expect(addresses.length).toBeGreaterThanOrEqual(3);
  for (const address of addresses) expect((await fetch(address)).status, address).toBe(200);
  const { rules } = await client(service.url, "demo").read("/rules", { view_id: "BackupPower" });
  expect(rules.map(({ verdict }) => verdict)).toEqual(["passed", "passed", "passed"]);
  expect(service.log()).not.toContain(connectionOf(service).password);
});

it("refuses a second service on the same folder, or the same port", async () => {
  const sameFolder = spawnService(settings);
  const samePort = spawnService({ ...settings, PORT: new URL(service.url).port });
  expect([await sameFolder.exited, sameFolder.log()]).toEqual([2, expect.stringContaining("already using")]);
  expect([await samePort.exited, samePort.log()]).toEqual([2, expect.stringContaining("already in use")]);
});

it("fails a model too large for Neo4j's memory, names the setting, and keeps the old revision", async () => {
  const api = client(service.url);
  await api.ingest(fleet(2));
  const { body } = await api.upload(fleet(4000), { wait: true });
  expect(body).toMatchObject({
    status: "failed",
    error: { code: "out-of-memory", message: expect.stringContaining("server.memory.heap.max_size") },
  });
  expect(body.history.map((entry) => entry.reason ?? entry.status)).toEqual(["queued", "running", "failed"]);
  expect(await api.stateView("Fleet", { depth: 2 })).toMatchObject({ revision: 1, states: { length: 20 } });
});

it("deletes a model that edits have grown past what one transaction can hold", async () => {
  const api = client(service.url);
  for (let units = 600; units <= 3000; units += 600) await api.ingest(fleet(units));
  const { body } = await api.send("DELETE", "/models/Fleet");
  expect(body).toMatchObject({ status: "succeeded", changes: { deleted: 3000 * RECORDS_A_UNIT } });
  const left = await withDatabase(connectionOf(service), (database) => dumpGraph(database, api.project));
  expect(left).toEqual({ nodes: [], edges: [] });
});

it("fails a job for want of memory when the full pool refuses its read, and not its write", async () => {
  const release = await withDatabase(connectionOf(service), async (database) => {
    const thrown = await database
      .run("UNWIND range(1, 100000000) AS i RETURN size(collect([i, toString(i)]))")
      .catch((refusal) => refusal);
    return explainFailure(thrown, { job: { id: "none" }, alone: false, tries: 1 }, database, pino({ enabled: false }));
  });
  expect(release).toMatchObject({
    cause: "failure",
    error: { code: "out-of-memory", message: expect.stringContaining("dbms.memory.transaction.total.max") },
  });
});

it("replaces the Neo4j that a killed service left, and keeps its data, with an edit of the example", async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const leftover = connectionOf(service);
  await client(service.url, "demo").ingest(example("pump-station.yaml").replaceAll("is_duty", "is_lead"));
  await service.stop("SIGKILL");
  service = await startService(settings, { args: ["--example"] });
  expect(await withDatabase(leftover, (database) => database.answers())).toBe(false);
  const view = await client(service.url, "demo").stateView("PumpStation.duty_pump");
  expect([view.revision, view.states.length]).toEqual([2, 4]);
  expect(view.transitions.map(({ guard }) => guard)).toContain("is_lead");

  const { says } = await openPage(browser, `${service.url}/?project=demo&part=PumpStation.duty_pump`);
  await says("#canvas text").toContain("[is_lead]");
});

it("runs a migration once when instances start together, and then refuses the newer format", async () => {
  const connection = connectionOf(service);
  const next = {
    schema: ["CREATE INDEX behavior_next IF NOT EXISTS FOR (n:BehaviorNext) ON (n.key)"],
    data: (run) => run("CREATE (:BehaviorNext)"),
  };
  await withDatabase(connection, async (database) => {
    await Promise.all([1, 2, 3, 4].map(() => migrate(database, [...MIGRATIONS, next])));
    expect(await database.run("MATCH (s:BehaviorStore), (:BehaviorNext) RETURN s.format AS format")).toEqual([
      { format: MIGRATIONS.length + 1 },
    ]);
  });
  const older = spawnService(settingsFor(connection));
  expect([await older.exited, older.log()]).toEqual([2, expect.stringContaining("Upgrade behavior-projector")]);
  await withDatabase(connection, (database) => database.run("MATCH (s:BehaviorStore) SET s.format = s.format - 1"));
});

async function demoState(url, connection) {
  const api = client(url, "demo");
  return {
    graph: await withDatabase(connection, (database) => dumpGraph(database, "demo")),
    jobs: await api.read("/ingest-jobs"),
    views: await Promise.all([1, 2].map((revision) => api.stateView("PumpStation.duty_pump", { revision }))),
  };
}
let beforeDump: Awaited<ReturnType<typeof demoState>>;

it("stops its Neo4j when it stops, and has dropped the transaction logs that it no longer needs", async () => {
  const connection = connectionOf(service);
  const MIB = 2 ** 20;
  beforeDump = await demoState(service.url, connection);
  await withDatabase(connection, async (database) => {
    const write = "MERGE (n:BehaviorScratch) SET n.bytes = $bytes";
    for (let fill = 0; fill < 16; fill++) await database.run(write, { bytes: new Int8Array(4 * MIB).fill(fill) });
  });
  expect(await service.stop()).toBe(0);
  expect(await withDatabase(connection, (database) => database.answers())).toBe(false);
  const logs = join(DATA_DIR, "neo4j/data/transactions/neo4j");
  expect(readdirSync(logs).reduce((sum, file) => sum + statSync(join(logs, file)).size, 0)).toBeLessThan(64 * MIB);
});

describe("a dump, loaded into another folder", () => {
  const dataDir = join(DATA_DIR, "restored");
  let server: Awaited<ReturnType<typeof startPrivateNeo4j>>;
  afterAll(async () => {
    await service.stop();
    await server?.stop();
  });

  it("has the same graph, jobs and revisions", async () => {
    const from = join(DATA_DIR, "neo4j");
    const to = join(dataDir, "neo4j");
    mkdirSync(join(from, "data/dumps"));
    const dumped = await runNeo4jAdmin(from, (data) => ["database", "dump", "*", `--to-path=${data}/dumps`]);
    expect(dumped.ok, dumped.output).toBe(true);
    for (const path of ["data/dumps", "password"]) cpSync(join(from, path), join(to, path), { recursive: true });
    const loaded = await runNeo4jAdmin(to, (data) => ["database", "load", "*", `--from-path=${data}/dumps`]);
    expect(loaded.ok, loaded.output).toBe(true);

    const strict = { "db.transaction.timeout": "5s", "db.transaction.monitor.check.interval": "200ms" };
    server = await startPrivateNeo4j({ dataDir, heap: "512m", settings: strict, progress: () => {} });
    service = await startService({ ...settingsFor(server.connection), ...PATIENT });
    expect(await demoState(service.url, server.connection)).toEqual(beforeDump);
    expect((await client(service.url, "demo").ingest(example("pump-station.yaml"))).revision).toBe(3);
  });

  it("runs a job for longer than the server's db.transaction.timeout", async () => {
    const { uri, username, password } = server.connection;
    const database = new Database(server.connection);
    const driver = neo4j.driver(uri, neo4j.auth.basic(username, password));
    onTestFinished(() => Promise.all([database.close(), driver.close()]));
    const api = client(service.url);
    const release = await holdModel(database, api.project, "M");
    const { body: job } = await api.upload(toggle());
    const ofJobs = "SHOW TRANSACTIONS YIELD metaData WHERE metaData.behavior_lease IS NOT NULL";
    await expect.poll(() => database.run(ofJobs)).toHaveLength(1);

    // This one began after the job's and states no timeout, so its end shows that the job has outlasted the setting.
    const witness = await driver.session().beginTransaction();
    await expect.poll(() => witness.run("RETURN 1").catch(({ code }) => code)).toMatch(/TransactionTimedOut/);
    await release();
    const { history } = await api.job(job.id, { wait: true });
    expect(history.map(({ status }) => status)).toEqual(["queued", "running", "succeeded"]);
  });
});

it("says what to install where it finds neither Docker nor Java", async () => {
  const result = await runCli(["serve"], { env: { DATA_DIR, PORT: "0", PATH: DATA_DIR, JAVA_HOME: "" } });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("needs Java 17 or 21 and Maven") });
});
