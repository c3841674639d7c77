import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fetchNeo4j, startTestNeo4j } from "./neo4j.ts";

/** Starts a Neo4j for each worker. `harness.ts` claims one by its lock. */
export default async function setup({ config, provide }) {
  if (!process.env.TEST_NEO4J_URI) await fetchNeo4j();
  const locks = await mkdtemp(join(tmpdir(), "behavior-locks-"));
  const starts = await Promise.allSettled(Array.from({ length: config.maxWorkers }, () => startTestNeo4j()));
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
