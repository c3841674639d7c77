import { expect, it } from "vitest";
import { lock } from "../../src/store/database.ts";
import { modelKey } from "../../src/store/keys.ts";
import { sweepArchives } from "../../src/store/sweep-archives.ts";
import { fleet, RECORDS_A_UNIT } from "../support/fleet.ts";
import { dumpGraph, inProject } from "../support/graph.ts";
import {
  expireLease,
  hold,
  serviceForTest,
  useDatabase,
  useServiceBehindProxy,
  whileFrozen,
} from "../support/harness.ts";
import { connect } from "../support/models.ts";

const database = useDatabase();
const service = useServiceBehindProxy();
const UNITS = 200;
const NOTHING = { nodes: [], edges: [] };

/** Two stages of records, with an item flow from a part of the first to one of the second and one back. */
function largeModel() {
  const model = fleet(UNITS);
  const relay = {
    states: [{ name: "on", initial: true }],
    transitions: [{ from: "on", to: "on", event: "ping", effect: "send" }],
    actions: [{ name: "send", emits: { port: "out", item_kind: "ping" } }],
  };
  model.types.Relay = relay;
  model.types.Root = { edges: [connect("first.out", "last.in"), connect("last.out", "first.in")] };
  const parts = [{ name: "first", type: "Relay" }, ...model.root.parts, { name: "last", type: "Relay" }];
  return { ...model, root: { name: "Fleet", type: "Root", parts } };
}

/** Starts a delete that commits its first stage and then waits for a lock. */
async function halfDeleted(api, beforehand?) {
  const { changes } = await api.ingest(largeModel());
  await beforehand?.(api);
  const release = await hold(
    database,
    inProject(api.project, `MATCH (n:State_P {name: "on"})<--({name: "last"}) ${lock("n")}`),
  );
  const { body: job } = await api.send("DELETE", "/models/Fleet", { wait: false });
  await expect.poll(async () => (await api.read("/models")).models).toEqual([]);
  return { project: api.project, job, release, records: changes.created };
}

it("takes a model out of the API at once, refuses a cancel, and finishes after a kill", async () => {
  const { project, job, records } = await whileFrozen([service], async () => {
    const doomed = await serviceForTest();
    const api = doomed.api();
    const half = await halfDeleted(api);
    expect((await api.send("GET", "/state-view", { view_id: "Fleet.last" })).status).toBe(404);
    expect(await api.send("POST", `/ingest-jobs/${half.job.id}/cancel`)).toMatchObject({
      status: 409,
      text: expect.stringContaining("too late"),
    });
    await doomed.stop("SIGKILL");
    await half.release();
    return half;
  });
  await expireLease(database, job);

  const ended = await service.api(project).job(job.id, { wait: true });
  expect(records).toBeGreaterThan(UNITS * RECORDS_A_UNIT);
  expect(ended).toMatchObject({ status: "succeeded", changes: { deleted: records }, warnings: [] });
  expect(await dumpGraph(database, project)).toEqual(NOTHING);
  await sweepArchives(database);
  const ours = `MATCH (n) WHERE n:BehaviorArchive|BehaviorBlob AND n.key STARTS WITH $key RETURN n.key`;
  expect(await database.run(ours, { key: modelKey(project, "Fleet") })).toEqual([]);
});

it("counts each record once when the answer to a stage's commit is lost", async () => {
  const api = service.api();
  const { changes } = await api.ingest(largeModel());
  const lost = service.proxy.loseCommitAnswer("j.is_bound =");
  const { body } = await api.send("DELETE", "/models/Fleet");
  await lost;
  expect(body).toMatchObject({ status: "succeeded", changes: { deleted: changes.created } });
  expect(await dumpGraph(database, api.project)).toEqual(NOTHING);
});

it.each([
  ["a delete", async (api, query?) => (await api.send("DELETE", "/models/Fleet", query)).body, undefined],
  ["an upload", (api, query?) => api.ingest(largeModel(), query), largeModel()],
])("finishes a delete that failed half-way with %s, as its dry run says", async (_, next, remaining) => {
  const api = service.api();
  const link = `MATCH (n:State_P {name: "on"}) CREATE (:Theirs {project: $project})-[:VERIFIES]->(n)`;
  const { project, job, release, records } = await halfDeleted(api, ({ project }) =>
    database.run(inProject(project, link), { project }),
  );
  await database.run("MATCH (j:BehaviorJob {id: $id}) SET j.tries = 5", { id: job.id });
  await expireLease(database, job);
  await release();

  expect((await api.job(job.id, { wait: true })).error.message).toContain("Delete it again");
  await sweepArchives(database);
  const outcome = {
    status: "succeeded",
    changes: { created: remaining ? records : 0, updated: 0, deleted: remaining ? 0 : records, unchanged: 0 },
    warnings: Array(2).fill({ code: "foreign-link-removed", message: expect.stringContaining('"on"') }),
  };
  const leftOver = await dumpGraph(database, project);
  const dry = await next(api, { dry_run: true });
  expect((await dumpGraph(database, project)).nodes.length).toBe(leftOver.nodes.length);
  expect(dry).toMatchObject({ ...outcome, revision: null });
  expect(await next(api)).toMatchObject(outcome);
  const fresh = service.api();
  if (remaining) await fresh.ingest(remaining);
  expect(await dumpGraph(database, project)).toEqual(await dumpGraph(database, fresh.project));
});

it("removes one huge part in stages, as its dry run says, and spares what is another writer's", async () => {
  const api = service.api();
  const states = Array.from({ length: 6000 }, (_, index) => ({ name: `s${index}`, initial: index === 0 }));
  const transitions = states.map(({ name }) => ({ from: "s0", to: name, event: name }));
  await api.ingest({ types: { T: { states, transitions } }, root: { name: "Huge", type: "T" } });
  const link = `MATCH (n:State_P {name: "s7"}) CREATE (:Element_P {name: "Theirs"})-[:VERIFIES]->(n)`;
  await database.run(inProject(api.project, link));
  const outcome = {
    status: "succeeded",
    changes: { created: 0, updated: 0, deleted: 12_000, unchanged: 0 },
    warnings: [{ code: "foreign-link-removed", message: expect.stringContaining('"s7"') }],
  };

  const before = await dumpGraph(database, api.project);
  const { body: dry } = await api.send("DELETE", "/models/Huge", { dry_run: true });
  expect(dry).toMatchObject({ ...outcome, revision: 1, change_list: { length: 1000 } });
  expect(await dumpGraph(database, api.project)).toEqual(before);

  expect((await api.send("DELETE", "/models/Huge")).body).toMatchObject({ ...outcome, revision: null });
  expect(await dumpGraph(database, api.project)).toEqual({ nodes: [expect.stringContaining("Theirs")], edges: [] });
});
