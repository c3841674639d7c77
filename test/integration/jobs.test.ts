import { describe, expect, it, onTestFinished } from "vitest";
import { fleet } from "../support/fleet.ts";
import { dumpGraph, inProject } from "../support/graph.ts";
import {
  connection,
  expireLease,
  hold,
  holdModel,
  serviceForTest,
  useDatabase,
  useService,
  whileFrozen,
} from "../support/harness.ts";
import { toggle } from "../support/models.ts";
import { startProxy } from "../support/proxy.ts";
import { settingsFor } from "../support/service.ts";

const database = useDatabase();
const statusOf = async (api, { id }) => (await api.job(id)).status;
const moves = (job) => job.history.map((move) => move.status);
const guardOf = async (api) => (await api.stateView("M")).transitions[0].guard;

describe("with two instances", () => {
  const settings = { CANCEL_SECONDS: "1" };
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
    for (let renewals = 0; renewals < 2; renewals++) await expect.poll(leaseEnd).toBeGreaterThan(await leaseEnd());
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

  describe("when a third instance ends", () => {
    /** Starts a job on a new instance, and ends that instance with `end`, before the other two can take any job. */
    function endWithJobUnderWay(end) {
      return whileFrozen(services, async () => {
        const service = await serviceForTest();
        const api = service.api();
        const release = await holdModel(database, api.project, "M");
        const { body: job } = await api.upload(toggle());
        await expect.poll(() => statusOf(api, job)).toBe("running");
        const result = await end(service, api);
        await release();
        return { service, job, result, heir: services[0].api(api.project) };
      });
    }

    it.each(["SIGKILL", "SIGSTOP"])("another finishes its job after %s", async (signal) => {
      const { service, job, heir } = await endWithJobUnderWay((doomed) => doomed.signal(signal));
      await expireLease(database, job);
      const ended = await heir.job(job.id, { wait: true });
      expect([moves(ended), ended.revision]).toEqual([["queued", "running", "queued", "running", "succeeded"], 1]);
      await service.stop();
      expect(await heir.job(job.id)).toEqual(ended);
    });

    it("SIGTERM answers waiting requests and hands the job back", async () => {
      const {
        job,
        result: second,
        heir,
      } = await endWithJobUnderWay(async (service, api) => {
        const waiting = api.upload(toggle("second"), { wait: true });
        await expect.poll(async () => (await api.read("/ingest-jobs")).jobs.length).toBe(2);
        expect([await service.stop(), (await waiting).status]).toEqual([0, 202]);
        return (await waiting).body;
      });
      expect((await heir.job(job.id, { wait: true })).history[2]).toMatchObject({
        status: "queued",
        reason: "Handed back by its worker.",
      });
      expect((await heir.job(second.id, { wait: true })).revision).toBe(2);
    });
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

it("keeps a place for another project's long job, and one for short jobs", async () => {
  const service = await serviceForTest({ JOB_CONCURRENCY: "3" });
  const jobs = [];
  const releases = [];
  for (const api of [service.api(), service.api(), service.api()]) {
    for (const name of ["First", "Second"]) {
      releases.push(await holdModel(database, api.project, name));
      jobs.push([api, (await api.upload(fleet(90), { name })).body]);
    }
  }
  const statuses = () => Promise.all(jobs.map(([api, job]) => statusOf(api, job)));
  const expected = ["running", "queued", "running", "queued", "queued", "queued"];
  await expect.poll(statuses).toEqual(expected);

  for (const api of [service.api(), jobs[0][0]]) expect((await api.ingest(toggle())).revision).toBe(1);
  expect(await statuses()).toEqual(expected);
  for (const release of releases) await release();
  for (const [api, { id }] of jobs) expect((await api.job(id, { wait: true })).status).toBe("succeeded");
});
