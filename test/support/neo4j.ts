import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dockerAnswers, imageEnvironment, NEO4J_IMAGE } from "../../src/service/private-neo4j/docker-engine.ts";
import { PRIVATE_SETTINGS, startPrivateNeo4j } from "../../src/service/private-neo4j/start-private-neo4j.ts";

/** A private Neo4j in a folder of its own, which goes when it stops. `restart` keeps the store and the port. */
export async function startScratchNeo4j(heap?: string) {
  const dataDir = await mkdtemp(join(tmpdir(), "behavior-neo4j-"));
  const options = { dataDir, heap, progress: (message) => message.includes("Download") && console.error(message) };
  let server = await startPrivateNeo4j(options);
  const { connection } = server;
  return {
    connection,
    async restart() {
      await server.stop();
      server = await startPrivateNeo4j({ ...options, port: Number(new URL(connection.uri).port) });
    },
    async stop() {
      await server.stop();
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}

/** The one Neo4j of a test run. `NEO4J_URI` is never used, since it may name a real database. */
export async function startTestNeo4j() {
  const { TEST_NEO4J_URI: uri, TEST_NEO4J_USERNAME, TEST_NEO4J_PASSWORD: password, TEST_NEO4J_DATABASE } = process.env;
  if (uri) {
    const connection = {
      uri,
      username: TEST_NEO4J_USERNAME || "neo4j",
      password,
      database: TEST_NEO4J_DATABASE || "neo4j",
    };
    return { connection, stop: async () => {} };
  }
  if (!(await dockerAnswers())) return startScratchNeo4j();

  const { Neo4jContainer } = await import("@testcontainers/neo4j");
  const settings = { ...PRIVATE_SETTINGS, "server.http.enabled": "true", "server.memory.heap.max_size": "3g" };
  const container = await new Neo4jContainer(NEO4J_IMAGE).withEnvironment(imageEnvironment(settings)).start();
  return {
    connection: {
      uri: container.getBoltUri(),
      username: "neo4j",
      password: container.getPassword(),
      database: "neo4j",
    },
    stop: async () => void (await container.stop()),
  };
}
