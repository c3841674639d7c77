import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startTestNeo4j } from "./neo4j.ts";

/** Starts a Neo4j for each worker. `harness.ts` claims one by its lock. */
export default async function setup({ config, provide }) {
  const locks = await mkdtemp(join(tmpdir(), "behavior-locks-"));
  const servers = [];
  const stop = () => Promise.all([...servers.map((server) => server.stop()), rm(locks, { recursive: true })]);
  try {
    // One after the other, since the first may have to download Neo4j.
    while (servers.length < config.maxWorkers) servers.push(await startTestNeo4j());
  } catch (thrown) {
    await stop();
    throw thrown;
  }
  provide(
    "servers",
    servers.map(({ connection }, index) => ({ connection, lockFile: join(locks, String(index)) })),
  );
  return stop;
}
