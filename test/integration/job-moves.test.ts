import { Neo4jError } from "neo4j-driver";
import { pino } from "pino";
import { expect, it, onTestFinished } from "vitest";
import { applyJob } from "../../src/ingest/apply-job.ts";
import { enqueueChange } from "../../src/ingest/enqueue-change.ts";
import { explainFailure } from "../../src/ingest/explain-failure.ts";
import { Stopped } from "../../src/ingest/job-transaction.ts";
import { pruneJobs, recoverJobs } from "../../src/jobs/janitor.ts";
import { findCandidates, leaseJob, renewLease } from "../../src/jobs/lease-job.ts";
import { lockJob, moveJob } from "../../src/jobs/move-job.ts";
import { MOST_TRIES, releaseJob } from "../../src/jobs/release-job.ts";
import { Runner } from "../../src/jobs/runner.ts";
import { lock } from "../../src/store/database.ts";
import { modelKey } from "../../src/store/keys.ts";
import { readRevisions } from "../../src/store/models.ts";
import { sweepArchives } from "../../src/store/sweep-archives.ts";
import { dumpGraph } from "../support/graph.ts";
import { BLOCKED, serviceForTest, useDatabase, useService } from "../support/harness.ts";
import { system, toggle } from "../support/models.ts";

const database = useDatabase();
const log = pino({ level: "silent" });
const moves = (job) => job.history.map((move) => move.status);

// The service only accepts jobs. The tests are its workers.
const service = useService({ JOB_CONCURRENCY: "0", MAX_QUEUED_JOBS: "3" });
const context = { database, log, keptRevisions: 2 };
const accept = async (api, model) => (await api.upload(model)).body;
const claim = async ({ id }) => leaseJob(database, { id, ...(await lockJob(database.run, id)) }, 600_000, log);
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

  expect(await leaseJob(database, early, 600_000, log)).toBeUndefined();
  expect(moves(await apply(await claim(job)))).toEqual(["queued", "running", "queued", "running", "succeeded"]);
});

it("keeps a claim that was sent twice, and counts one try", async () => {
  const job = await accept(service.api(), toggle());
  const candidate = (await findCandidates(database)).find(({ id }) => id === job.id);
  const repeating = { run: (text, values) => database.run(text, values).then(() => database.run(text, values)) };
  const leased = await leaseJob(repeating, candidate, 600_000, log);

  expect((await lockJob(database.run, job.id)).tries).toBe(1);
  expect(moves(await apply(leased))).toEqual(["queued", "running", "succeeded"]);
});

it("leases a job as it is stored unless it must wait, and hands it back where it finds no room", async () => {
  const { project } = service.api();
  const enqueue = (model, concurrency) => {
    const taker = { concurrency, leaseMs: 600_000 };
    return enqueueChange(database, { project, model, outline: null, warnings: [], findings: null, taker }, 10);
  };
  const first = await enqueue("M", 1000);
  const waiting = [await enqueue("M", 1000), await enqueue("Other", 2)];
  expect([moves(first.leased.job), first.leased.tries]).toEqual([["queued", "running"], 1]);
  expect(waiting.map(({ leased }) => leased)).toEqual([undefined, undefined]);

  const runner = new Runner({ database, log, settings: { concurrency: 1 }, onMoved() {} });
  await runner.stop();
  await runner.adopt(first.leased);
  const { job, tries } = await lockJob(database.run, first.job.id);
  expect([moves(job), tries]).toEqual([["queued", "running", "queued"], 0]);
  for (const each of [first, ...waiting]) await cancel(service.api(project), each.job);
});

it("does not let a worker that lost its lease commit", async () => {
  const api = service.api();
  const job = await accept(api, toggle());
  const stale = await claim(job);
  await expire(job);
  const current = await claim(job);

  expect(await renewLease(database, stale, 600_000)).toBe(false);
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

it("blames a model for Neo4j's full memory only when no other job may have filled it, or at its last try", async () => {
  const full = new Neo4jError("Full.", "Neo.TransientError.General.MemoryPoolOutOfMemoryError", "51N72", "");
  const explain = (leased) => explainFailure(full, leased, database, log);
  const job = await claim(await accept(service.api(), toggle()));
  const other = await claim(await accept(service.api(), toggle()));
  const tooLarge = { cause: "failure", error: { code: "out-of-memory" } };

  expect(await explain(job)).toMatchObject({ cause: "interruption", alone: true });
  expect(await explain({ ...job, alone: true, tries: 2 })).toMatchObject({ cause: "interruption" });
  expect(await explain({ ...job, alone: true, tries: MOST_TRIES })).toMatchObject(tooLarge);
  await expire(other.job);
  expect(await explain(job)).toMatchObject({ cause: "interruption" });
  expect(await explain({ ...job, alone: true, tries: 2 })).toMatchObject(tooLarge);
  await apply(await claim(other.job));
  expect(await explain(job)).toMatchObject(tooLarge);
  await apply(job);
});

it("leaves a job to other instances when Neo4j refuses one's login", async () => {
  const api = service.api();
  const job = await accept(api, toggle());
  const refusal = new Neo4jError("Refused.", "Neo.ClientError.Security.Unauthorized", "42NFF", "");
  const runner = new Runner({
    database,
    log,
    settings: { concurrency: 1, leaseMs: 600_000 },
    apply: (leased) => explainFailure(refusal, leased, database, log),
    onMoved: () => runner.wake(),
  });
  onTestFinished(() => runner.stop());
  await expect.poll(async () => moves(await api.job(job.id)).length).toBeGreaterThanOrEqual(3);

  await serviceForTest();
  const { history } = await api.job(job.id, { wait: true });
  expect(history.map(({ status }) => status)).toEqual(["queued", "running", "queued", "running", "succeeded"]);
  expect(history[2].reason).toContain("NEO4J_PASSWORD");
});

it("does not sweep the bundle of a job whose commit shows only in part", async () => {
  const api = service.api();
  const job = await accept(api, toggle());
  const values = { id: job.id, key: modelKey(api.project, "M") };
  const commit = database.begin({});
  onTestFinished(() => commit.close());
  await commit.run(`MATCH (a:BehaviorArchive {key: $key}) ${lock("a")}`, values);
  await database.run("MATCH (j:BehaviorJob {id: $id}) REMOVE j:BehaviorOpenJob", values);
  const sweep = sweepArchives(database);
  await expect.poll(() => database.run(BLOCKED)).not.toEqual([]);
  await commit.run("MATCH (j:BehaviorJob {id: $id}) SET j:BehaviorOpenJob", values);
  await commit.commit();
  await sweep;

  expect((await apply(await claim(job))).changes.created).toBe(3);
});

it("refuses and logs an illegal move", async () => {
  const api = service.api();
  const job = await accept(api, toggle());
  const lines = [];
  const listening = pino({}, { write: (line) => lines.push(JSON.parse(line)) });
  expect(
    await database.transact(async (run) => moveJob(run, await lockJob(run, job.id), { on: "commit" }, listening)),
  ).toBeUndefined();
  expect(lines).toMatchObject([{ job_id: job.id, status: "queued", move: "commit", msg: "illegal job move refused" }]);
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
