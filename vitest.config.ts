import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { countTestServers } from "./test/support/neo4j.ts";

// The tests' Neo4j servers live for minutes. Java's optimizing compiler would take half of their processor time.
process.env.JDK_JAVA_OPTIONS ??= "-XX:TieredStopAtLevel=1";

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
    // Loading the source again for each file would take up to a third of the time.
    isolate: false,
    unstubEnvs: true,
    maxWorkers: availableParallelism(),
    projects: [
      { extends: true, test: { name: "unit", include: ["test/unit/*.test.ts"], sequence: { groupOrder: 1 } } },
      { extends: true, test: { name: "programs", include: ["test/programs/*.test.ts"], sequence: { groupOrder: 1 } } },
      {
        extends: true,
        test: {
          name: "integration",
          include: ["test/integration/*.test.ts"],
          globalSetup: "test/support/global-setup.ts",
          // Services on one database take each other's jobs, so each worker has a Neo4j of its own.
          maxWorkers: await countTestServers(),
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
