import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { heapFor, imageEnvironment, NEO4J_IMAGE } from "../../src/service/private-neo4j/docker-engine.ts";
import { fetchServer } from "../../src/service/private-neo4j/fetch-server.ts";
import { findDocker } from "../../src/service/private-neo4j/find-docker.ts";
import { findJava } from "../../src/service/private-neo4j/find-java.ts";
import { runCommand } from "../../src/service/private-neo4j/run-command.ts";
import { PRIVATE_SETTINGS, startPrivateNeo4j } from "../../src/service/private-neo4j/start-private-neo4j.ts";

const MIB_FOR_TWO_SERVERS = 14_000;

/** A private Neo4j in a folder of its own, which goes when it stops. `restart` keeps the store and the port. */
export async function startScratchNeo4j(heap?: string, settings = {}) {
  const dataDir = await mkdtemp(join(tmpdir(), "behavior-neo4j-"));
  const options = {
    dataDir,
    heap,
    settings,
    progress: (message) => message.includes("Download") && console.error(message),
  };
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

/** testcontainers knows nothing of Docker's contexts, so it is told where the `docker` command finds its daemon. */
export function testcontainersEnvironment({ endpoint }) {
  if (!endpoint.startsWith("unix:")) return endpoint ? { DOCKER_HOST: endpoint } : {};
  // Its reaper mounts the socket by the daemon's own path, which differs from ours where the daemon is in a VM.
  return { DOCKER_HOST: endpoint, TESTCONTAINERS_DOCKER_SOCKET_OVERRIDE: "/var/run/docker.sock" };
}

/** Runs `neo4j-admin` on a stopped private Neo4j's folder, with the engine that the launcher would choose. */
export async function runNeo4jAdmin(home: string, argsFor: (dataFolder: string) => string[]) {
  const docker = await findDocker();
  if (docker && !docker.drawback) {
    const user = process.getuid?.() ? ["--user", `${process.getuid()}:${process.getgid()}`] : [];
    const run = ["run", "--rm", "--volume", `${join(home, "data")}:/data`, ...user, NEO4J_IMAGE];
    return runCommand("docker", [...run, "neo4j-admin", ...argsFor("/data")]);
  }
  const tool = ["-cp", join(await fetchServer(console.error), "*"), "org.neo4j.cli.AdminTool"];
  const env = { NEO4J_HOME: home, NEO4J_CONF: join(home, "conf") };
  return runCommand((await findJava()).command, [...tool, ...argsFor(join(home, "data"))], { env });
}

/** How many servers a test run shares out among its workers. */
export async function countTestServers() {
  if (process.env.TEST_NEO4J_URI) return 1;
  const memoryMiB = (await findDocker())?.memoryMiB ?? totalmem() / 2 ** 20;
  return availableParallelism() > 1 && memoryMiB >= MIB_FOR_TWO_SERVERS ? 2 : 1;
}

/** Downloads what Java is to run, so that servers which start together do not each do so. */
export async function fetchNeo4j() {
  const docker = await findDocker();
  if ((!docker || docker.drawback) && "command" in (await findJava())) await fetchServer(console.error);
}

/** A Neo4j that test files share. `NEO4J_URI` is never used, since it may name a real database. */
export async function startTestNeo4j(moreSettings = {}) {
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
  const docker = await findDocker();
  if (!docker || docker.drawback) return startScratchNeo4j(undefined, moreSettings);

  Object.assign(process.env, { ...testcontainersEnvironment(docker), ...process.env });
  const { Neo4jContainer } = await import("@testcontainers/neo4j");
  const settings = {
    ...PRIVATE_SETTINGS,
    ...moreSettings,
    "server.http.enabled": "true",
    "server.memory.heap.max_size": heapFor(docker, 3072),
  };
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
