import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { createUploadBudget } from "../../src/api/upload-budget.ts";
import { FairTurns } from "../../src/service/threads/fair-turns.ts";

describe("turns at the readers", () => {
  /** A task is named by its project's letter and a number, in upper case if it is large. */
  function twoPlaces() {
    const turns = new FairTurns(2);
    const started = [];
    const ends = new Map();
    const work = (name) => new Promise((resolve) => started.push(name) && ends.set(name, resolve));
    return {
      started,
      add: (name, signal?) => turns.run(name[0].toLowerCase(), /^[A-Z]/.test(name), () => work(name), signal),
      async end(...names) {
        for (const name of names) {
          await nextTurn();
          ends.get(name)();
        }
        await nextTurn();
      },
    };
  }

  it("keep a place free of large tasks, and go to each project in turn", async () => {
    const { started, add, end } = twoPlaces();
    for (const name of ["A1", "A2", "A3", "A4", "B1", "B2", "c1"]) add(name);
    await end("c1", "A1", "A2", "B1", "A3", "B2");
    expect(started).toEqual(["A1", "c1", "A2", "B1", "A3", "B2", "A4"]);
  });

  it("drop a task whose client leaves while it waits, and let a running one end", async () => {
    const { started, add, end } = twoPlaces();
    const leaving = new AbortController();
    const tasks = Promise.allSettled([add("A1", leaving.signal), add("A2", leaving.signal), add("A3")]);
    leaving.abort();
    await end("A1", "A3");
    expect([started, (await tasks).map(({ status }) => status)]).toEqual([
      ["A1", "A3"],
      ["fulfilled", "rejected", "fulfilled"],
    ]);
  });
});

describe("the budget for uploads", () => {
  const refusal = expect.objectContaining({ code: "too-many-uploads" });

  it("gives one project half, and all of them the whole", () => {
    const budget = createUploadBudget(100);
    const first = budget("a");
    first.add(40);
    expect(() => budget("a").add(11)).toThrow(refusal);
    budget("b").add(50);
    expect(() => budget("c").add(11)).toThrow(refusal);
    first.release();
    budget("c").add(50);
  });

  it("never refuses an upload that is alone, nor the last of several that grow together", () => {
    const budget = createUploadBudget(100);
    const holds = [budget("a"), budget("a")];
    for (const hold of holds) hold.add(25);
    expect(() => holds[0].add(1)).toThrow(refusal);
    holds[1].add(500);
  });
});
