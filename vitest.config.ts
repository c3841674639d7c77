import { availableParallelism } from "node:os";
import { join, sep } from "node:path";
import { defineConfig } from "vitest/config";
import { embedDriver } from "./scripts/embed-driver.mjs";
import { countTestServers } from "./test/support/neo4j.ts";
import { ROOT } from "./test/support/paths.ts";
// The global setup runs in this process, and loads source too.
import "./test/support/strip-types.mjs";

// The source imports what this writes, and a test of the source needs no build.
embedDriver();

// The tests' Neo4j servers live for minutes, so what Java does to be fast after hours is not worth its processor time.
process.env.JDK_JAVA_OPTIONS ??= [
  "-XX:TieredStopAtLevel=1",
  // Without the optimizing compiler Java keeps 48 MB of code, which Neo4j overflows.
  "-XX:ReservedCodeCacheSize=256m",
  "-XX:+UseSerialGC",
  "-XX:+UnlockDiagnosticVMOptions",
  "-XX:-BytecodeVerificationRemote",
].join(" ");

/** The files that `strip-types.mjs` loads. */
const SOURCE = new RegExp(`^${join(ROOT, "src/").replace(/\W/g, (sign) => (sign === sep ? "/" : `\\${sign}`))}`);

export default defineConfig({
  test: {
    // These only end a test that hangs.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 240_000, interval: 50 } },
    // Loading the source again for each file would take up to a third of the time.
    isolate: false,
    execArgv: [
      // A test's process lives for seconds, and V8 would spend up to a fifth of them on optimizing code that hardly
      // runs again. With this it waits about twenty times as long before it optimizes a function.
      "--interrupt-budget=1500000",
      `--import=${new URL("test/support/strip-types.mjs", import.meta.url)}`,
      "--enable-source-maps",
    ],
    server: { deps: { external: [SOURCE] } },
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
          setupFiles: "test/support/forget-jobs.ts",
          // Services on one database take each other's jobs, so each worker has a Neo4j of its own.
          maxWorkers: await countTestServers(),
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
