import { describe, expect, it, onTestFinished } from "vitest";
import { freePort } from "../../src/service/private-neo4j/start-private-neo4j.ts";
import {
  connection,
  expireLease,
  holdModel,
  serviceForTest,
  useDatabase,
  useServiceBehindProxy,
} from "../support/harness.ts";
import { onePart, toggle } from "../support/models.ts";
import { startProxy } from "../support/proxy.ts";
import { settingsFor, spawnService } from "../support/service.ts";

const database = useDatabase();

describe("when the network fails", () => {
  const service = useServiceBehindProxy();

  it.each(["cut", "silent"])("answers 503 while Neo4j's network is %s, and resumes by itself", async (mode) => {
    const { proxy } = service;
    const api = service.api();
    const statusOf = async (path) => (await fetch(service.url + path)).status;
    await api.ingest(toggle("old"));
    await api.stateView("M");
    const release = await holdModel(database, api.project, "M");
    const { body: job } = await api.upload(toggle("new"));

    proxy.set(mode);
    const refused = await Promise.all([
      api.send("GET", "/state-view", { view_id: "M" }),
      api.upload(toggle("g", "Other")),
      api.send("GET", "/ingest-jobs"),
    ]);
    expect(refused.map(({ status, headers }) => [status, headers.has("retry-after")])).toEqual(
      Array(3).fill([503, true]),
    );
    expect(await Promise.all(["/readyz", "/healthz", "/metrics"].map(statusOf))).toEqual([503, 200, 200]);

    await release();
    proxy.set("open");
    await expect.poll(() => statusOf("/readyz")).toBe(200);
    // The worker may have failed to hand the job back.
    await expireLease(database, job);
    expect(await api.job(job.id, { wait: true })).toMatchObject({ status: "succeeded", revision: 2 });
  });

  it.each([
    ["accepting", "queued_at: timestamp()"],
    ["applying", "SET m.head = $head"],
  ])("applies an upload once when the answer to the commit is lost while %s it", async (_, marker) => {
    const { proxy } = service;
    const api = service.api();
    const lost = proxy.loseCommitAnswer(marker);
    const job = await api.ingest(toggle());
    await lost;
    expect([job.revision, job.changes.created, job.history.length]).toEqual([1, 3, 3]);
    expect((await api.read("/ingest-jobs")).jobs).toEqual([job]);
  });

  it("applies an upload that had to wait once when the answer to its claim is lost", async () => {
    const { proxy } = service;
    const api = service.api();
    await api.ingest(toggle("old"));
    const release = await holdModel(database, api.project, "M");
    await api.upload(toggle("first"));
    const { body: queued } = await api.upload(toggle("second"));
    const lost = proxy.loseCommitAnswer("j.lease = coalesce($lease");
    await release();
    await lost;
    const job = await api.job(queued.id, { wait: true });
    expect([job.revision, job.history.map(({ status }) => status)]).toEqual([3, ["queued", "running", "succeeded"]]);
  });

  it("ends a dry run and a cancel once when the answers to their commits are lost", async () => {
    const { proxy } = service;
    const api = service.api();
    const moves = (job) => job.history.map(({ status }) => status);
    const lostEnd = proxy.loseCommitAnswer("REMOVE j:BehaviorOpenJob");
    const rehearsed = await api.ingest(toggle(), { dry_run: true });
    await lostEnd;
    expect([moves(rehearsed), rehearsed.changes.created]).toEqual([["queued", "running", "succeeded"], 3]);

    await holdModel(database, api.project, "M");
    await api.upload(toggle("first"));
    const { body: queued } = await api.upload(toggle("second"));
    const lostCancel = proxy.loseCommitAnswer("REMOVE j:BehaviorOpenJob");
    const { status, body } = await api.send("POST", `/ingest-jobs/${queued.id}/cancel`);
    await lostCancel;
    expect([status, moves(body)]).toEqual([200, ["queued", "cancelled"]]);
  });
});

describe("at the start", () => {
  it("waits for a Neo4j that is not there yet", async () => {
    const proxy = await startProxy(connection);
    const port = await freePort();
    proxy.set("cut");
    const service = spawnService({ ...settingsFor(proxy.connection), PORT: String(port) });
    onTestFinished(() => service.stop().then(proxy.close));
    await expect.poll(service.log).toContain("waiting for Neo4j");
    expect((await fetch(`http://127.0.0.1:${port}/readyz`)).status).toBe(503);
    proxy.set("open");
    expect((await fetch(`${await service.ready}/readyz`)).status).toBe(200);
  });

  it.each([
    ["NEO4J_PASSWORD", "not-the-password"],
    ["NEO4J_DATABASE", "nowhere"],
  ])("names a wrong %s", async (name, value) => {
    const service = spawnService({ ...settingsFor(connection), [name]: value });
    expect([await service.exited, service.log()]).toEqual([2, expect.stringContaining(name)]);
    expect(service.log()).not.toContain("not-the-password");
  });
});

describe("size", () => {
  const range = (length, make) => Array.from({ length }, (_, index) => make(index));

  it("refuses what is past a limit with its heap capped, and goes on serving", async () => {
    const api = (await serviceForTest({ NODE_OPTIONS: "--max-old-space-size=192" })).api();
    const states = (count) => ({ states: range(count, (index) => `s${index}`) });
    const multiplied = {
      types: { T: states(10_000) },
      root: { name: "M", type: "T", parts: range(10_000, (index) => ({ name: `p${index}`, type: "T" })) },
    };
    const uploads = [
      ["MAX_RECORDS", multiplied],
      ["MAX_RECORDS", onePart(states(1_000_001))],
      ["MAX_RECORDS", `[${"[],".repeat(10_000_000)}[]]`],
      ["MAX_NESTING", "[".repeat(10_000_000)],
      ["heap", `[${"{},".repeat(1_900_000)}${"1.5,".repeat(12_000_000)}0]`],
      ["heap", `types:\n${"- a\n".repeat(8_000_000)}`],
    ];
    for (const [limit, model] of uploads) expect((await api.upload(model)).body.detail).toContain(limit);
    expect((await api.ingest(toggle())).revision).toBe(1);
  });
});
