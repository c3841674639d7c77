import lockfile from "proper-lockfile";
import { afterAll, beforeAll, inject, onTestFinished } from "vitest";
import { Database, lock } from "../../src/store/database.ts";
import { modelKey } from "../../src/store/keys.ts";
import { client, settingsFor, startService } from "./service.ts";

const HOUR_MS = 3_600_000;

/** A Neo4j that is this worker's until it exits. Two workers can have one `VITEST_POOL_ID`, so that cannot choose it. */
async function claimServer() {
  for (const { connection, lockFile } of inject("servers")) {
    if (await lockfile.lock(lockFile, { realpath: false, stale: HOUR_MS }).catch(() => false)) return connection;
  }
  throw new Error("Every Neo4j of this run is claimed by another worker.");
}

export const connection = await claimServer();

export function useDatabase() {
  const database = new Database(connection);
  afterAll(() => database.close());
  return database;
}

/** One service for the enclosing suite. `api()` gives a client of a new project. */
export function useService(settings = {}) {
  const shared = { api: (project?, headers?) => client(shared.url, project, headers) };
  beforeAll(async () => void Object.assign(shared, await startService({ ...settingsFor(connection), ...settings })));
  afterAll(() => shared.stop?.());
  return shared;
}

/** A service that ends with the test. */
export async function serviceForTest(settings = {}) {
  const service = await startService({ ...settingsFor(connection), ...settings });
  onTestFinished(() => service.stop("SIGKILL"));
  return { ...service, api: (project?, headers?) => client(service.url, project, headers) };
}

/** Lists the transactions that wait for a lock. */
export const BLOCKED = 'SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH "Blocked"';

/** Runs `cypher` in a transaction that stays open, with its locks, until the returned function is called. */
export async function hold(database, cypher, parameters = {}) {
  const transaction = database.begin({});
  await transaction.run(cypher, parameters);
  onTestFinished(() => transaction.close());
  return () => transaction.close();
}

/** Keeps a model's jobs waiting at their first statement. */
export function holdModel(database, project, name) {
  return hold(database, `MERGE (m:BehaviorModel {key: $key}) ${lock("m")}`, { key: modelKey(project, name) });
}
