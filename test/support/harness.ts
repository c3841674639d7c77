import { afterAll, beforeAll, inject, onTestFinished } from "vitest";
import { Database, lock } from "../../src/store/database.ts";
import { modelKey } from "../../src/store/keys.ts";
import { client, settingsFor, startService } from "./service.ts";

export const connection = inject("neo4j");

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
