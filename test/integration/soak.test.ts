import { expect, it } from "vitest";
import { soak } from "../soak/soak.ts";
import { connection } from "../support/harness.ts";
import { startProxy } from "../support/proxy.ts";

it("loses, repeats, reorders and tears nothing in a short soak", { timeout: 1_200_000 }, async () => {
  // The Neo4j that all tests share is not restarted. Its network is cut instead.
  const proxy = await startProxy(connection, { keepsPackets: false });
  const restart = async () => {
    proxy.set("cut");
    await new Promise((resolve) => setTimeout(resolve, 1500));
    proxy.set("open");
  };
  const events = { kills: 2, freezes: 1, restarts: 1, cuts: 2, delays: 2, halfOpens: 2 };
  const plan = { uploads: 60, answers: 60, ...events, halfOpenMs: 3000, seed: 1, seconds: 900 };
  const { done, faults } = await soak({ connection: proxy.connection, restart }, plan).finally(proxy.close);
  expect(faults).toEqual({
    lost: 0,
    appliedTwice: 0,
    outOfOrder: 0,
    wronglyFailed: 0,
    tornAnswers: 0,
    staleAnswers: 0,
    serverErrors: 0,
    wrongGraphs: 0,
  });
  expect(done).toMatchObject(events);
  expect(done.uploads).toBeGreaterThanOrEqual(60);
  expect(Object.values(done.answers).reduce((sum, count) => sum + count)).toBeGreaterThanOrEqual(60);
});
