import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fetchNeo4j, startTestNeo4j } from "./neo4j.ts";

/** Each test has a project, and so queries, of its own. Most of a shared server's time goes into planning those. */
const PLAN_ONCE = {
  // By default a query is planned again whenever the graph's statistics have changed much, which each test does.
  "dbms.cypher.min_replan_interval": "60m",
  // It would be planned again on its tenth run, to compile its expressions.
  "internal.cypher.expression_engine": "INTERPRETED",
};

/** Starts a Neo4j for each worker. `harness.ts` claims one by its lock. */
export default async function setup({ config, provide }) {
  if (!process.env.TEST_NEO4J_URI) await fetchNeo4j();
  const locks = await mkdtemp(join(tmpdir(), "behavior-locks-"));
  const starts = await Promise.allSettled(Array.from({ length: config.maxWorkers }, () => startTestNeo4j(PLAN_ONCE)));
  const servers = starts.flatMap(({ value }) => value ?? []);
  const stop = () => Promise.all([...servers.map((server) => server.stop()), rm(locks, { recursive: true })]);
  if (servers.length < starts.length) {
    await stop();
    throw starts.find(({ reason }) => reason).reason;
  }
  provide(
    "servers",
    servers.map(({ connection }, index) => ({ connection, lockFile: join(locks, String(index)) })),
  );
  return stop;
}
