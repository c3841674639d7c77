import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT } from "./paths.ts";

/**
 * A folder for one test, with a `PATH` that holds only a stand-in for `docker`, and for `java` if a version is given.
 * The container can start only if `neo4j` names a real server to relay to.
 */
export function standInCommands({ info = {}, endpoint = "unix:///stand-in/docker.sock", java, neo4j } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "behavior-docker-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const script = (name, text) => writeFileSync(join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  script("docker", `exec "${process.execPath}" "${join(ROOT, "test/support/stand-in-docker.mjs")}" "$@"`);
  if (java) script("java", `echo 'openjdk version "${java}" 2025-10-21' >&2`);

  const address = neo4j && new URL(neo4j.uri);
  const setup = {
    info: { MemTotal: 8 * 2 ** 30, OSType: "linux", SecurityOptions: ["name=seccomp,profile=builtin"], ...info },
    endpoint,
    neo4j: address && { host: address.hostname, port: Number(address.port) },
  };
  writeFileSync(join(folder, "setup.json"), JSON.stringify(setup));
  const DATA_DIR = join(folder, "data");
  mkdirSync(join(DATA_DIR, "neo4j"), { recursive: true });
  if (neo4j) writeFileSync(join(DATA_DIR, "neo4j/password"), neo4j.password);

  const callsFile = join(folder, "calls");
  const calls = () => (existsSync(callsFile) ? readFileSync(callsFile, "utf8").trim().split("\n") : []);
  return {
    env: { PATH: folder, JAVA_HOME: "", STAND_IN_DOCKER: folder, DATA_DIR, PORT: "0" },
    /** The calls of this `docker` command so far. */
    calls: (command) =>
      calls()
        .map((line) => JSON.parse(line))
        .filter(({ args }) => args[0] === command),
    isRunning: () => existsSync(join(folder, "running")),
    crash: () => rmSync(join(folder, "running")),
  };
}
