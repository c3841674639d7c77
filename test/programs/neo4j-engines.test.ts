import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { findDocker } from "../../src/service/private-neo4j/find-docker.ts";
import { findJava } from "../../src/service/private-neo4j/find-java.ts";
import { startPrivateNeo4j } from "../../src/service/private-neo4j/start-private-neo4j.ts";
import { testcontainersEnvironment } from "../support/neo4j.ts";
import { standInCommands } from "../support/stand-in-commands.ts";

const ROOTLESS = { info: { SecurityOptions: ["name=seccomp,profile=builtin", "name=rootless"] } };

afterEach(() => vi.unstubAllEnvs());

function standIn(setup?) {
  const commands = standInCommands(setup);
  for (const [name, value] of Object.entries(commands.env)) vi.stubEnv(name, value);
  const failure = (options = {}) =>
    startPrivateNeo4j({ dataDir: commands.env.DATA_DIR, progress: () => {}, ...options }).catch(
      (thrown) => thrown.message,
    );
  return { ...commands, failure };
}

it.each([
  ["Docker is rootless", ROOTLESS],
  ["remaps users", { info: { SecurityOptions: ["name=userns"] } }],
  ["Docker runs on another machine", { endpoint: "ssh://builder.example" }],
  ["Docker runs on another machine", { endpoint: "tcp://localhost.example:2376" }],
  ["Docker does not run Linux containers", { info: { OSType: "windows" } }],
  ["Docker does not answer", { info: { MemTotal: 0 } }],
])("turns to Java where %s, and names the setting", async (reason, setup) => {
  const { failure, calls } = standIn(setup);
  expect(await failure()).toMatch(new RegExp(`${reason}.*no Java was found.*NEO4J_ENGINE=docker`));
  expect(calls("run")).toEqual([]);
});

it("leaves no timer to keep the process alive where Docker is not installed", async () => {
  const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
  vi.stubEnv("PATH", "");
  const before = timers();
  const finding = findDocker();
  expect(timers()).toBe(before);
  expect(await finding).toBeUndefined();
});

it("keeps to the engine that NEO4J_ENGINE names", async () => {
  const suitable = standIn();
  expect(await suitable.failure({ engine: "java" })).toMatch(/^NEO4J_ENGINE is java.*no Java was found/);
  expect(suitable.calls("info")).toEqual([]);

  const absent = standIn({ info: { MemTotal: 0 }, java: "21.0.9" });
  expect(await absent.failure({ engine: "docker" })).toMatch(/^NEO4J_ENGINE is docker.*Start Docker/);

  const rootless = standIn({ ...ROOTLESS, java: "21.0.9" });
  expect(await rootless.failure({ engine: "docker" })).toMatch(/mounts denied\n.*NEO4J_ENGINE=java/);
  expect(rootless.calls("run")[0].args).not.toContain("--user");
  expect(existsSync(join(rootless.env.DATA_DIR, "neo4j/container"))).toBe(false);
});

it.each([
  ["17.0.15", { command: "java" }],
  ["21", { command: "java" }],
  ["1.8.0_402", { found: "java is Java 8" }],
  ["19.0.2", { found: "java is Java 19" }],
  ["25.0.1", { found: "java is Java 25" }],
])("takes only a Java that Neo4j supports: %s", async (java, expected) => {
  standIn({ java });
  expect(await findJava()).toEqual(expected);
});

it.each([
  [1950, undefined, "670m"],
  [8192, undefined, "2048m"],
  [1950, "1g", "1g"],
])("in a Docker of %i MiB, with NEO4J_HEAP %s, gives Neo4j a heap of %s", async (memory, heap, expected) => {
  const { failure, calls } = standIn({ info: { MemTotal: memory * 2 ** 20 } });
  await failure({ heap });
  expect(calls("run")[0].env).toMatchObject({
    NEO4J_server_memory_heap_max__size: expected,
    NEO4J_db_tx__log_rotation_retention__policy: "keep_none",
  });
});

it("tells testcontainers the daemon of Docker's context", async () => {
  standIn({ endpoint: "unix:///stand-in/.colima/default/docker.sock" });
  expect(testcontainersEnvironment(await findDocker())).toEqual({
    DOCKER_HOST: "unix:///stand-in/.colima/default/docker.sock",
    TESTCONTAINERS_DOCKER_SOCKET_OVERRIDE: "/var/run/docker.sock",
  });
});
