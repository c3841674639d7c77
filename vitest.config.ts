import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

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
          // Services on one database take each other's jobs, so files run one at a time.
          fileParallelism: false,
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
