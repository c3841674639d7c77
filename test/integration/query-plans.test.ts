import neo4j from "neo4j-driver";
import { pino } from "pino";
import { afterAll, expect, it } from "vitest";
import { uploadAcceptor } from "../../src/ingest/accept-upload.ts";
import { applyJob } from "../../src/ingest/apply-job.ts";
import { enqueueChange } from "../../src/ingest/enqueue-change.ts";
import { leaseJob } from "../../src/jobs/lease-job.ts";
import { listJobs, readJob } from "../../src/jobs/read-jobs.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { migrate } from "../../src/store/migrate.ts";
import { readModels, readRevisions } from "../../src/store/models.ts";
import { partsWithForeignStates } from "../../src/store/read-foreign-states.ts";
import { readParts } from "../../src/store/read-parts.ts";
import { fleet } from "../support/fleet.ts";
import { connection, useDatabase } from "../support/harness.ts";
import { walk } from "../support/models.ts";
import { newProjectId } from "../support/service.ts";

const database = useDatabase();
const driver = neo4j.driver(connection.uri, neo4j.auth.basic(connection.username, connection.password));
const log = pino({ level: "silent" });
afterAll(() => driver.close());

const asCandidate = (job) => ({ id: job.id, document: JSON.stringify(job) });
const operatorsOf = (plan) => [plan, ...plan.children.flatMap(operatorsOf)];

/** Takes a model through its life with every statement under PROFILE. Returns the scans, and the database hits. */
async function profileALife(units) {
  const plans = [];
  const profiling = (runner) => async (text, parameters) => {
    const { records, summary } = await runner.run(`PROFILE ${text}`, parameters);
    plans.push(...operatorsOf(summary.profile));
    return records.map((record) =>
      JSON.parse(JSON.stringify(record.toObject(), (_, value) => (neo4j.isInt(value) ? value.toNumber() : value))),
    );
  };
  const begin = () => {
    const session = driver.session({ database: connection.database });
    const transaction = session.beginTransaction();
    return { run: profiling(transaction), commit: () => transaction.commit(), close: () => session.close() };
  };
  const transact = async (work) => {
    const { run, commit, close } = begin();
    const result = await work(run);
    await commit().finally(close);
    return result;
  };
  const profiled = {
    name: database.name,
    begin,
    transact,
    run: (text, parameters) => transact((run) => run(text, parameters)),
  };

  const project = newProjectId();
  const accept = uploadAcceptor(profiled, DEFAULT_LIMITS, 10);
  const apply = async ({ job }) =>
    applyJob(
      { database: profiled, log, keptRevisions: 5 },
      await leaseJob(profiled, asCandidate(job), 600_000, log),
      () => false,
    );
  const ingest = async (model, force = false) =>
    apply(await accept({ project, bytes: Buffer.from(JSON.stringify(model)), dry_run: false, force }));
  // The guards hold the project's id, so that no cache is warm from another life.
  const guards = Array(units).fill(project);
  await ingest(fleet(units, guards));
  await ingest(fleet(units - 1, guards.with(0, "edited")));
  const job = await ingest(fleet(units - 1, guards.with(0, "edited")), true);
  const ids = walk(fleet(2)).outline.parts.map((part) => part.id);
  const [{ key }] = await readModels(profiled.run, [project]);
  await readRevisions(profiled.run, key);
  for (const aspect of ["machine", "activity"]) await readParts(profiled.run, project, ids, aspect);
  await partsWithForeignStates(profiled.run, project, ids);
  await Promise.all([readJob(profiled, project, job.id), listJobs(profiled, project, { limit: 10 })]);
  await apply(
    await enqueueChange(profiled, { project, model: "Fleet", outline: null, warnings: [], findings: null }, 10),
  );

  const scans = plans
    .filter(({ operatorType }) => /Scan/.test(operatorType))
    .map((plan) => plan.arguments.Details.replace(project, "P"));
  return { scans, hits: plans.reduce((sum, plan) => sum + plan.dbHits, 0) };
}

it("scans only for other writers' parts, and does no more work beside other projects' data", async () => {
  await migrate(database);
  const before = await profileALife(4);
  const accept = uploadAcceptor(database, DEFAULT_LIMITS, 10);
  const { job } = await accept({
    project: newProjectId(),
    bytes: Buffer.from(JSON.stringify(fleet(300))),
    dry_run: false,
    force: false,
  });
  await applyJob(
    { database, log, keptRevisions: 5 },
    await leaseJob(database, asCandidate(job), 600_000, log),
    () => false,
  );
  const after = await profileALife(4);

  expect([before.scans, after.scans]).toEqual([["n:`Element_P`"], ["n:`Element_P`"]]);
  expect(after.hits / before.hits).toBeLessThan(1.02);
});
