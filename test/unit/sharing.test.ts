import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { describe, expect, it, onTestFinished } from "vitest";
import { createUploadBudget } from "../../src/api/upload-budget.ts";
import { FairTurns } from "../../src/service/threads/fair-turns.ts";
import { LimitedPool, MOST_WAITING_A_PROJECT } from "../../src/service/threads/limited-pool.ts";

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

describe("the threads that answer questions", () => {
  function oneThread(seconds = 600) {
    const folder = mkdtempSync(join(tmpdir(), "behavior-pool-"));
    const file = pathToFileURL(join(folder, "echo.mjs"));
    writeFileSync(file, 'export default (task) => { while (task === "endless"); return task; };');
    const pool = new LimitedPool({ file, threads: 1, seconds, onError: (thrown) => expect.unreachable(thrown) });
    onTestFinished(() => pool.close().then(() => rmSync(folder, { recursive: true })));
    return pool;
  }

  it("refuse only the project that floods them, and serve another before its backlog", async () => {
    const pool = oneThread();
    const answered = [];
    const ask = (project) => pool.run(project, { project }).then((answer) => answered.push(answer));
    const flood = Array.from({ length: 1 + MOST_WAITING_A_PROJECT }, () => ask("a"));
    await expect(ask("a")).rejects.toMatchObject({ code: "unavailable" });
    await Promise.all([...flood, ask("b")]);
    expect([answered.indexOf("b"), answered.length]).toEqual([2, MOST_WAITING_A_PROJECT + 2]);
  });

  it("end a task that takes too long, and do the next", async () => {
    const pool = oneThread(0.2);
    await expect(pool.run("endless")).rejects.toMatchObject({ limit: "time" });
    expect(await pool.run("next", undefined, 600)).toBe("next");
  });

  it("give the places of clients that have left to others at once", async () => {
    const pool = oneThread();
    const running = pool.run("first", { project: "a" });
    const clients = Array.from({ length: MOST_WAITING_A_PROJECT }, () => new AbortController());
    const left = Promise.allSettled(clients.map(({ signal }) => pool.run("left", { project: "a", signal })));
    for (const client of clients) client.abort();
    expect(await Promise.all([running, pool.run("next", { project: "a" })])).toEqual(["first", "next"]);
    expect(new Set((await left).map(({ status }) => status))).toEqual(new Set(["rejected"]));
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

it("keeps a thread for short work, and one for another project's search", async () => {
  const turns = new FairTurns(4);
  const started = [];
  const begin = (project, isLarge) =>
    turns.run(project, isLarge, () => new Promise(() => started.push(`${project} ${isLarge}`)));
  for (let count = 0; count < 8; count++) begin("busy", true);
  begin("other", true);
  begin("third", true);
  begin("other", false);
  await new Promise(setImmediate);
  expect(started).toEqual(["busy true", "busy true", "other true", "other false"]);
});
