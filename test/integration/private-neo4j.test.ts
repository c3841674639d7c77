import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { afterAll, expect, it, onTestFinished } from "vitest";
import { explainFailure } from "../../src/ingest/explain-failure.ts";
import { Database } from "../../src/store/database.ts";
import { MIGRATIONS, migrate } from "../../src/store/migrate.ts";
import { launchChromium } from "../support/chromium.ts";
import { fleet } from "../support/fleet.ts";
import { example } from "../support/models.ts";
import { openPage } from "../support/open-page.ts";
import { client, runCli, settingsFor, spawnService, startService } from "../support/service.ts";

// These tests tell one story, in order, on a Neo4j of their own: they kill it, starve it and change its format.
const DATA_DIR = mkdtempSync(join(tmpdir(), "behavior data "));
const settings = { DATA_DIR, NEO4J_HEAP: "512m", WAIT_SECONDS: "110" };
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

it("fails a job in the same way when the full pool refuses its read, and not its write", async () => {
  const release = await withDatabase(connectionOf(service), async (database) => {
    const thrown = await database
      .run("UNWIND range(1, 100000000) AS i RETURN size(collect([i, toString(i)]))")
      .catch((refusal) => refusal);
    return explainFailure(thrown, { job: { id: "none" }, alone: false }, database, pino({ enabled: false }));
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
});

it("stops its Neo4j when it stops", async () => {
  const connection = connectionOf(service);
  expect(await service.stop()).toBe(0);
  expect(await withDatabase(connection, (database) => database.answers())).toBe(false);
});

it("says what to install where it finds neither Docker nor Java", async () => {
  const result = await runCli(["serve"], { env: { DATA_DIR, PORT: "0", PATH: DATA_DIR, JAVA_HOME: "" } });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("needs Java 17 or 21 and Maven") });
});
