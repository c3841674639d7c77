import { deepStrictEqual } from "node:assert";
import { fleet, RECORDS_A_UNIT } from "../test/support/fleet.ts";
import { client, newProjectId } from "../test/support/service.ts";
import { prepareFloor } from "./floor.ts";
import { time } from "./measure.ts";
import { countGraph, rowsOf } from "./rows.ts";
import { prepareSweep } from "./sweep.ts";

const EDITS = 5;

/** A model and edits of it. Every type differs from those of other rounds, so a first ingest finds no cache warm. */
function versions(units) {
  const salt = newProjectId().slice(-4);
  const guards = Array.from({ length: units }, () => `ready_${salt}`);
  return (edit?) => fleet(units, edit === undefined ? guards : { ...guards, [units / 2]: `edit_${edit}` });
}

/** The product's three ingests, each from the start of the HTTP upload to `succeeded`. Returns the project's client. */
export async function timeProduct(service, units, record, around = (work) => work()) {
  const api = client(service.url);
  const version = versions(units);
  const records = units * RECORDS_A_UNIT;
  async function ingest(name, bytes, changes) {
    let job: { changes: unknown };
    record(name, await time(async () => (job = await api.ingest(bytes))));
    deepStrictEqual(job.changes, { created: 0, updated: 0, deleted: 0, unchanged: 0, ...changes });
  }
  const bytesOf = (edit?) => Buffer.from(JSON.stringify(version(edit)));
  const first = bytesOf();
  await around(() => ingest("first", first, { created: records }));
  for (let again = 0; again < EDITS; again++) await ingest("same", first, { unchanged: records });
  for (let edit = 0; edit < EDITS; edit++) await ingest("edit", bytesOf(edit), { updated: 1, unchanged: records - 1 });
  return api;
}

/** One round of every contender, each into a new project. `turn` rotates who goes first. */
export async function ingestRound({ database, service }, units, { turn, sweepProject }, record) {
  const version = versions(units);
  const rows = rowsOf(version());
  const edited = rowsOf(version(0));
  const projects = { floor: newProjectId(), sweep: sweepProject };
  const contenders = [
    async () => Object.assign(projects, { product: (await timeProduct(service, units, record)).project }),
    async () => record("floor", await time(await prepareFloor(database, projects.floor, rows))),
    async () => {
      const sweep = prepareSweep(database, projects.sweep, rows);
      record("sweep first", await time(sweep));
      record("sweep same", await time(sweep));
      record("sweep edit", await time(prepareSweep(database, projects.sweep, edited)));
    },
  ];
  for (const [index] of contenders.entries()) await contenders[(index + turn) % contenders.length]();

  const counts = await Promise.all(Object.values(projects).map((project) => countGraph(database, project)));
  for (const count of counts) deepStrictEqual(count, counts[0], "The contenders left different graphs.");
  return { ...projects, counts: counts[0] };
}
