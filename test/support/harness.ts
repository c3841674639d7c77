import lockfile from "proper-lockfile";
import { afterAll, beforeAll, expect, inject, onTestFinished } from "vitest";
import { Database, lock } from "../../src/store/database.ts";
import { modelKey } from "../../src/store/keys.ts";
import { startProxy } from "./proxy.ts";
import { client, settingsFor, startService } from "./service.ts";

const HOUR_MS = 3_600_000;

/** No limit on time is met because the machine is slow. A test of such a limit sets it, and `expireLease` ends a lease. */
export const PATIENT = {
  LEASE_SECONDS: "600",
  WAIT_SECONDS: "280",
  QUERY_SECONDS: "600",
  PICTURE_SECONDS: "600",
  EXPLORE_SECONDS: "600",
};

/** A Neo4j that is this worker's until it exits. Two workers can have one `VITEST_POOL_ID`, so that cannot choose it. */
async function claimServer() {
  for (const { connection, lockFile } of inject("servers")) {
    if (await lockfile.lock(lockFile, { realpath: false, stale: HOUR_MS }).catch(() => false)) return connection;
  }
  throw new Error("Every Neo4j of this run is claimed by another worker.");
}

export const connection = await claimServer();

const start = (settings) => startService({ ...settingsFor(connection), ...PATIENT, ...settings });

export function useDatabase() {
  const database = new Database(connection);
  afterAll(() => database.close());
  return database;
}

/** One service for the enclosing suite. `api()` gives a client of a new project. */
export function useService(settings = {}) {
  const shared = { api: (project?, headers?) => client(shared.url, project, headers) };
  beforeAll(async () => void Object.assign(shared, await start(settings)));
  afterAll(() => shared.stop?.());
  return shared;
}

/** One service for the enclosing suite, which reaches Neo4j through its `proxy`. */
export function useServiceBehindProxy() {
  const settings = {};
  let proxy: Awaited<ReturnType<typeof startProxy>>;
  beforeAll(async () => {
    proxy = await startProxy(connection, { keepsPackets: false });
    Object.assign(settings, settingsFor(proxy.connection));
    return proxy.close;
  });
  const shared = useService(settings);
  beforeAll(() => void Object.assign(shared, { proxy }));
  return shared;
}

/** A service that ends with the test. */
export async function serviceForTest(settings = {}) {
  const service = await start(settings);
  onTestFinished(() => service.stop("SIGKILL"));
  return { ...service, api: (project?, headers?) => client(service.url, project, headers) };
}

/** Services on one database take each other's jobs. This keeps these from doing so until `work` is done. */
export async function whileFrozen(services, work) {
  const signal = (name) => services.map((service) => service.signal(name));
  signal("SIGSTOP");
  return work().finally(() => signal("SIGCONT"));
}

/** Backdates a running job's lease until a janitor has taken the job back. A renewal may undo a single try. */
export async function expireLease(database, { id }) {
  const [{ lease }] = await database.run("MATCH (j:BehaviorJob {id: $id}) RETURN j.lease AS lease", { id });
  const backdate = `MATCH (j:BehaviorJob {id: $id}) ${lock("j")}
                    WITH j WHERE j.lease = $lease SET j.lease_until = 0 RETURN j.id`;
  await expect.poll(() => database.run(backdate, { id, lease })).toEqual([]);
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
