import { pino } from "pino";
import { describe, expect, it, onTestFinished } from "vitest";
import { applyJob } from "../../src/ingest/apply-job.ts";
import { Stopped } from "../../src/ingest/job-transaction.ts";
import { pruneJobs, recoverJobs } from "../../src/jobs/janitor.ts";
import { findCandidates, leaseJob, renewLease } from "../../src/jobs/lease-job.ts";
import { lockJob, moveJob } from "../../src/jobs/move-job.ts";
import { MOST_TRIES, releaseJob } from "../../src/jobs/release-job.ts";
import { modelKey } from "../../src/store/keys.ts";
import { readRevisions } from "../../src/store/models.ts";
import { sweepArchives } from "../../src/store/sweep-archives.ts";
import { dumpGraph, inProject } from "../support/graph.ts";
import { connection, hold, holdModel, serviceForTest, useDatabase, useService } from "../support/harness.ts";
import { system, toggle } from "../support/models.ts";

import { startProxy } from "../support/proxy.ts";
import { settingsFor } from "../support/service.ts";

const database = useDatabase();
const log = pino({ level: "silent" });
const statusOf = async (api, { id }) => (await api.job(id)).status;
const moves = (job) => job.history.map((move) => move.status);
const guardOf = async (api) => (await api.stateView("M")).transitions[0].guard;

describe("with the test as the worker", () => {
  const service = useService({ JOB_CONCURRENCY: "0", MAX_QUEUED_JOBS: "3" });
  const context = { database, log, keptRevisions: 2 };
  const accept = async (api, model) => (await api.upload(model)).body;
  const claim = async ({ id }) => leaseJob(database, { id, ...(await lockJob(database.run, id)) }, 60_000, log);
  const apply = (claimed) => applyJob(context, claimed, () => false);
  const cancel = (api, job) => api.send("POST", `/ingest-jobs/${job.id}/cancel`);
  async function expire(job) {
    await database.run("MATCH (j:BehaviorJob {id: $id}) SET j.lease_until = 0", { id: job.id });
    await recoverJobs(database, log);
  }

  it("gives a job to one of several claimants", async () => {
    const job = await accept(service.api(), toggle());
    const claims = (await Promise.all(Array.from({ length: 8 }, () => claim(job)))).filter(Boolean);
    expect(claims).toHaveLength(1);
    await apply(claims[0]);
  });

  it("does not claim a job as it was before another worker had it", async () => {
    const api = service.api();
    const job = await accept(api, toggle());
    const early = (await findCandidates(database)).find(({ id }) => id === job.id);
    await claim(job);
    await expire(job);

    expect(await leaseJob(database, early, 60_000, log)).toBeUndefined();
    expect(moves(await apply(await claim(job)))).toEqual(["queued", "running", "queued", "running", "succeeded"]);
  });

  it("keeps a claim that was sent twice, and counts one try", async () => {
    const job = await accept(service.api(), toggle());
    const candidate = (await findCandidates(database)).find(({ id }) => id === job.id);
    const repeating = { run: (text, values) => database.run(text, values).then(() => database.run(text, values)) };
    const leased = await leaseJob(repeating, candidate, 60_000, log);

    expect((await lockJob(database.run, job.id)).tries).toBe(1);
    expect(moves(await apply(leased))).toEqual(["queued", "running", "succeeded"]);
  });

  it("does not let a worker that lost its lease commit", async () => {
    const api = service.api();
    const job = await accept(api, toggle());
    const stale = await claim(job);
    await expire(job);
    const current = await claim(job);

    expect(await renewLease(database, stale, 60_000)).toBe(false);
    await expect(apply(stale)).rejects.toThrow(Stopped);
    expect(await releaseJob(database, { id: job.id, lease: stale.lease }, { cause: "stop" }, log)).toBeUndefined();
    expect((await dumpGraph(database, api.project)).nodes).toEqual([]);
    expect(moves(await apply(current))).toEqual(["queued", "running", "queued", "running", "succeeded"]);
  });

  it("fails a job that keeps losing its worker, runs it alone before that, and then lets the next one start", async () => {
    const api = service.api();
    const poison = await accept(api, toggle("poison"));
    const next = await accept(api, toggle("next"));
    const mayStart = async () => (await findCandidates(database)).find(({ project }) => project === api.project)?.id;
    const alone = [];
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      expect(await mayStart()).toBe(poison.id);
      alone.push((await claim(poison)).alone);
      expect(await mayStart()).toBeUndefined();
      await expire(poison);
    }
    expect(alone).toEqual([false, false, true, true, true]);
    expect(await api.job(poison.id)).toMatchObject({ status: "failed", error: { code: "too-many-tries" } });
    expect(await mayStart()).toBe(next.id);
    await apply(await claim(next));
  });

  it("refuses and logs an illegal move", async () => {
    const api = service.api();
    const job = await accept(api, toggle());
    const lines = [];
    const listening = pino({}, { write: (line) => lines.push(JSON.parse(line)) });
    expect(
      await database.transact(async (run) => moveJob(run, await lockJob(run, job.id), { on: "commit" }, listening)),
    ).toBeUndefined();
    expect(lines).toMatchObject([
      { job_id: job.id, status: "queued", move: "commit", msg: "illegal job move refused" },
    ]);
    expect(await api.job(job.id)).toEqual(job);
    await cancel(api, job);
  });

  it("cancels that very job, and refuses to cancel an ended one", async () => {
    const api = service.api();
    const first = await accept(api, toggle("first"));
    const second = await accept(api, toggle("second"));
    expect(await cancel(api, first)).toMatchObject({ status: 200, body: { status: "cancelled" } });
    const running = await claim(second);
    expect(await cancel(api, first)).toMatchObject({ status: 409, body: { code: "job-ended" } });
    expect((await cancel(service.api(), second)).status).toBe(404);
    expect((await apply(running)).status).toBe("succeeded");
    expect((await cancel(api, second)).status).toBe(409);
  });

  it("does not commit a job that was cancelled during its write, even if its worker has not heard", async () => {
    const api = service.api();
    const job = await accept(api, toggle());
    const running = await claim(job);
    expect(await cancel(api, job)).toMatchObject({ status: 202, body: { status: "cancelling" } });
    await expect(apply(running)).rejects.toThrow(Stopped);
    await releaseJob(database, { id: job.id, lease: running.lease }, { cause: "stop" }, log);
    expect(moves(await api.job(job.id))).toEqual(["queued", "running", "cancelling", "cancelled"]);
    expect((await dumpGraph(database, api.project)).nodes).toEqual([]);
  });

  it("answers 429 past a project's queue limit, for that project alone", async () => {
    const api = service.api();
    const other = service.api();
    const responses = await Promise.all([..."abcdef"].map((name) => api.upload(toggle("g", name))));
    expect(responses.map(({ status }) => status).sort()).toEqual([202, 202, 202, 429, 429, 429]);
    const refused = responses.find(({ status }) => status === 429);
    expect([refused.headers.has("retry-after"), refused.body.detail]).toEqual([
      true,
      expect.stringContaining("MAX_QUEUED_JOBS"),
    ]);
    expect((await cancel(other, await accept(other, toggle()))).status).toBe(200);
    for (const { status, body } of responses) if (status === 202) await cancel(api, body);
  });

  it("prunes jobs that ended long ago, and no others", async () => {
    const api = service.api();
    const old = await accept(api, toggle("a"));
    const recent = await accept(api, toggle("b"));
    const open = await accept(api, toggle("c"));
    for (const job of [old, recent]) await cancel(api, job);
    await database.run("MATCH (j:BehaviorJob {id: $id}) SET j.ended_at = 0", { id: old.id });
    await pruneJobs(database, 3_600_000);
    expect((await api.read("/ingest-jobs")).jobs.map((job) => job.id)).toEqual([open.id, recent.id]);
    await cancel(api, open);
  });

  it("stores the same types once, keeps what kept revisions and open jobs need, and sweeps the rest", async () => {
    const api = service.api();
    const key = modelKey(api.project, "M");
    const blobs = async () => {
      await sweepArchives(database);
      return (await database.run("MATCH (b:BehaviorBlob) WHERE b.key STARTS WITH $key RETURN b.key", { key })).length;
    };
    const version = (guard) => system({ steady: { states: ["s"] }, edited: toggle(guard).types.T });
    for (const guard of "abc") await apply(await claim(await accept(api, version(guard))));
    const open = await accept(api, version("a"));
    // An outline and a pack of types for each version.
    expect(await blobs()).toBe(3 * 2);
    await apply(await claim(open));
    expect([await blobs(), (await readRevisions(database.run, key)).map(({ revision }) => revision)]).toEqual([
      2 * 2,
      [4, 3],
    ]);

    // The service remembers these bytes, though the archive no longer has their bundle.
    expect((await apply(await claim(await accept(api, version("b"))))).changes.updated).toBe(1);
    await apply(await claim((await api.send("DELETE", "/models/M", { wait: false })).body));
    expect(await blobs()).toBe(0);
  });

  it("sweeps the other archives when one cannot be read", async () => {
    const apis = [service.api(), service.api(), service.api()];
    const keys = apis.map((api) => modelKey(api.project, "M"));
    for (const api of apis) for (const guard of "abc") await apply(await claim(await accept(api, toggle(guard))));
    await database.run("MATCH (b:BehaviorBlob) WHERE b.key STARTS WITH $key REMOVE b.gzip", { key: keys[1] });
    await expect(sweepArchives(database)).rejects.toThrow("no longer holds");
    const marks = await database.run(
      "UNWIND $keys AS key MATCH (a:BehaviorArchive {key: key}) WITH a, a.unswept IS NULL AS swept REMOVE a.unswept RETURN swept",
      { keys },
    );
    expect(marks.map(({ swept }) => swept)).toEqual([true, false, true]);
  });
});

describe("with two instances", () => {
  const settings = { LEASE_SECONDS: "2", CANCEL_SECONDS: "1", WAIT_SECONDS: "20" };
  const services = [
    useService(settings),
    useService({ ...settings, NEO4J_URI: connection.uri.replace(/^bolt/, "neo4j") }),
  ];
  const pair = () => {
    const first = services[0].api();
    return [first, services[1].api(first.project)];
  };

  it("applies a model's uploads and deletes in the order of acceptance", async () => {
    const apis = pair();
    const release = await holdModel(database, apis[0].project, "M");
    const jobs = [];
    for (let turn = 0; turn < 12; turn++) {
      const api = apis[turn % 2];
      jobs.push(
        (await (turn % 4 === 2 ? api.send("DELETE", "/models/M", { wait: false }) : api.upload(toggle(`g${turn}`))))
          .body,
      );
    }
    await release();
    const ended = await Promise.all(jobs.map(({ id }) => apis[0].job(id, { wait: true })));
    expect(ended.map((job) => job.revision)).toEqual([1, 2, null, 3, 4, 5, null, 6, 7, 8, null, 9]);
    expect(await guardOf(apis[1])).toBe("g11");
  });

  it("serves a succeeded job's result on the other instance at once, and the same bytes", async () => {
    const apis = pair();
    for (let turn = 0; turn < 20; turn++) {
      await apis[turn % 2].ingest(toggle(`g${turn}`));
      const views = await Promise.all(apis.map((api) => api.send("GET", "/state-view", { view_id: "M" })));
      expect([views[0].body.transitions[0].guard, views[0].text]).toEqual([`g${turn}`, views[1].text]);
    }
  });

  it("keeps a long write's lease, serves the old revision and runs other models meanwhile", async () => {
    const [api, other] = pair();
    await api.ingest(toggle("old"));
    const release = await hold(
      database,
      inProject(api.project, "MATCH (:State_P)-[t:TRANSITION]->() SET t.held = true"),
    );
    const { body: slow } = await api.upload(toggle("new"));
    await expect.poll(() => statusOf(api, slow)).toBe("running");

    expect(await guardOf(other)).toBe("old");
    await api.ingest(toggle("g", "Beside"));
    const leaseEnd = async () =>
      (await database.run("MATCH (j:BehaviorJob {id: $id}) RETURN j.lease_until AS end", slow))[0].end;
    const firstEnd = await leaseEnd();
    await expect.poll(leaseEnd).toBeGreaterThan(firstEnd + 2500);
    await release();
    expect(moves(await other.job(slow.id, { wait: true }))).toEqual(["queued", "running", "succeeded"]);
  });

  it("forces the cancel of a job that cannot stop, and frees its model", async () => {
    const [api, other] = pair();
    await api.ingest(toggle("old"));
    const before = await dumpGraph(database, api.project);
    const release = await hold(
      database,
      inProject(api.project, "MATCH (:State_P)-[t:TRANSITION]->() SET t.held = true"),
    );
    const { body: stuck } = await api.upload(toggle("new"));
    const blocked =
      "SHOW TRANSACTIONS YIELD status, metaData WHERE status STARTS WITH 'Blocked' AND metaData.behavior_lease IS NOT NULL";
    await expect.poll(async () => (await database.run(blocked)).length).toBe(1);

    const { body } = await other.send("POST", `/ingest-jobs/${stuck.id}/cancel`, { wait: true });
    expect(moves(body)).toEqual(["queued", "running", "cancelling", "cancelled"]);
    expect((await api.ingest(toggle("old"))).revision).toBe(1);
    await release();
    expect(await dumpGraph(database, api.project)).toEqual(before);
  });
});

describe("when an instance ends", () => {
  async function jobUnderWay(settings) {
    const service = await serviceForTest(settings);
    const api = service.api();
    const release = await holdModel(database, api.project, "M");
    const { body: job } = await api.upload(toggle());
    await expect.poll(() => statusOf(api, job)).toBe("running");
    return { service, api, job, release };
  }

  it.each(["SIGKILL", "SIGSTOP"])("another finishes its job after %s", async (signal) => {
    const { service, api, job, release } = await jobUnderWay({ LEASE_SECONDS: "2" });
    service.signal(signal);
    await release();
    const heir = (await serviceForTest()).api(api.project);
    const ended = await heir.job(job.id, { wait: true });
    expect([moves(ended), ended.revision]).toEqual([["queued", "running", "queued", "running", "succeeded"], 1]);
    await service.stop();
    expect(await heir.job(job.id)).toEqual(ended);
  });

  it("SIGTERM answers waiting requests and hands the job back", async () => {
    const { service, api, job, release } = await jobUnderWay({ LEASE_SECONDS: "600" });
    const waiting = api.upload(toggle("second"), { wait: true });
    await expect.poll(async () => (await api.read("/ingest-jobs")).jobs.length).toBe(2);
    expect([await service.stop(), (await waiting).status]).toEqual([0, 202]);
    await release();
    const heir = (await serviceForTest()).api(api.project);
    expect((await heir.job(job.id, { wait: true })).history[2]).toMatchObject({
      status: "queued",
      reason: "Handed back by its worker.",
    });
    expect((await heir.job((await waiting).body.id, { wait: true })).revision).toBe(2);
  });
});

it("stops polling for a job once its waiter has gone", async () => {
  const proxy = await startProxy(connection);
  onTestFinished(proxy.close);
  const api = (await serviceForTest({ ...settingsFor(proxy.connection), JOB_CONCURRENCY: "0" })).api();
  const { body: job } = await api.upload(toggle());
  const leaving = new AbortController();
  const waits = [1, 2, 3].map(() =>
    api.send("GET", `/ingest-jobs/${job.id}`, { wait: true }, { signal: leaving.signal }),
  );
  await expect.poll(() => proxy.count("AS isFresh")).toBeGreaterThan(6);
  leaving.abort();
  await Promise.allSettled(waits);

  // The janitor's rounds serve as the clock.
  const rounds = (more) =>
    expect.poll(() => proxy.count("j.cancel_by <")).toBeGreaterThan(proxy.count("j.cancel_by <") + more);
  await rounds(1);
  const polls = proxy.count("AS isFresh");
  await rounds(3);
  expect(proxy.count("AS isFresh")).toBe(polls);
  await api.send("POST", `/ingest-jobs/${job.id}/cancel`);
});

it("lets a project's job pass another's backlog", async () => {
  const service = await serviceForTest({ JOB_CONCURRENCY: "1" });
  const busy = service.api();
  const quiet = service.api();
  const release = await holdModel(database, busy.project, "m0");
  const backlog = [];
  for (let index = 0; index < 8; index++) backlog.push((await busy.upload(toggle("g", `m${index}`))).body);
  const { body: late } = await quiet.upload(toggle());
  await release();
  const startOf = async (api, { id }) => (await api.job(id, { wait: true })).history[1].at;
  const starts = await Promise.all(backlog.map((job) => startOf(busy, job)));
  const lateStart = await startOf(quiet, late);
  expect(starts.filter((start) => start < lateStart).length).toBeLessThanOrEqual(2);
});
