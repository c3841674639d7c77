import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 300_000,
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["test/unit/*.test.ts"],
          // Loading the source again for each file would take a third of the time.
          isolate: false,
          unstubEnvs: true,
          maxWorkers: availableParallelism(),
          sequence: { groupOrder: 1 },
        },
      },
      {
        extends: true,
        test: {
          name: "integration",
          include: ["test/integration/*.test.ts"],
          globalSetup: "test/support/global-setup.ts",
          expect: { poll: { timeout: 60_000, interval: 50 } },
          // Services on one database take each other's jobs, so files run one at a time.
          fileParallelism: false,
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
