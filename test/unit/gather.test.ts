import { expect, it } from "vitest";
import { gather } from "../../src/queries/gather.ts";

it("shares one load among callers who wait, and never one that had begun", async () => {
  const loads = [];
  const ask = gather((keys) => new Promise((resolve, reject) => loads.push({ keys, resolve, reject })));
  const first = ask(["a"]);
  await expect.poll(() => loads.length).toBe(1);
  const later = [ask(["a"]), ask(["b"])];
  loads[0].reject(new Error("down"));
  await expect(first).rejects.toThrow("down");
  await expect.poll(() => loads.length).toBe(2);
  loads[1].resolve("fresh");
  expect([loads[1].keys, await Promise.all(later)]).toEqual([
    ["a", "b"],
    ["fresh", "fresh"],
  ]);
});
