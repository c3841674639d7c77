import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startTestNeo4j } from "./neo4j.ts";

/** Starts a Neo4j for each worker. `harness.ts` claims one by its lock. */
export default async function setup({ config, provide }) {
  const locks = await mkdtemp(join(tmpdir(), "behavior-locks-"));
  const starts = await Promise.allSettled(Array.from({ length: config.maxWorkers }, startTestNeo4j));
  const servers = starts.flatMap((start) => start.value ?? []);
  const stop = () => Promise.all([...servers.map((server) => server.stop()), rm(locks, { recursive: true })]);
  const failure = starts.find(({ status }) => status === "rejected");
  if (failure) {
    await stop();
    throw failure.reason;
  }
  provide(
    "servers",
    servers.map(({ connection }, index) => ({ connection, lockFile: join(locks, String(index)) })),
  );
  return stop;
}
