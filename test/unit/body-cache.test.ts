import { expect, it } from "vitest";
import { BodyCache, toBody } from "../../src/queries/body-cache.ts";

it("shares one build among clients, and stops it only when the last has left", async () => {
  const bodies = new BodyCache(10_000);
  const signals = [];
  const build = (signal) => {
    signals.push(signal);
    return new Promise((_, reject) => signal.addEventListener("abort", () => reject(new Error("stopped"))));
  };
  const clients = [new AbortController(), new AbortController()];
  const answers = Promise.allSettled(clients.map(({ signal }) => bodies.share("key", () => signal, build)));
  clients[0].abort();
  expect(signals.map(({ aborted }) => aborted)).toEqual([false]);

  clients[1].abort();
  const later = bodies.share(
    "key",
    () => new AbortController().signal,
    async () => toBody("fresh"),
  );
  expect((await answers).map(({ reason }) => reason.message)).toEqual(["stopped", "stopped"]);
  expect(String((await later).bytes)).toBe("fresh");
});
