import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import type { Job } from "../jobs/job.ts";
import type { LeasedJob } from "../jobs/lease-job.ts";
import { type JobMove, lockJob, moveJob } from "../jobs/move-job.ts";
import { type ListedDiagnostic, listDiagnostics, quote } from "../model/diagnostic.ts";
import { ENCODING } from "../model/encoding.ts";
import { type Outline, recordsIn } from "../records/outline.ts";
import { readOutline, typeLoader } from "../store/archive.ts";
import type { Database, RunQuery } from "../store/database.ts";
import { modelKey } from "../store/keys.ts";
import { lockModel, moveHead } from "../store/models.ts";
import { projectIdSchema } from "../store/project-id.ts";
import { listChanges } from "../views/list-changes.ts";
import { storedWalker } from "../walker/walk-stored.ts";
import { writeModel } from "../writer/write-model.ts";
import { reencodedHash } from "./reencoded-hash.ts";

export interface JobContext {
  database: Database;
  log: Logger;
  keptRevisions: number;
}

/** The worker was told to stop, or found that the job is no longer its own. */
export class Stopped extends Error {}

const MOST_LISTED_CHANGES = 1000;

/** The next edit of a model starts from the outline that the last one left here. */
const outlines = new LRUCache<string, Outline>({ maxSize: 10_000_000 });

/**
 * Runs a leased job in one transaction: the graph, the revision and the job's success commit together or not at
 * all. It is never repeated here. If the commit's answer is lost, the stored job tells what happened.
 */
export async function applyJob(context: JobContext, leased: LeasedJob, shouldStop: () => boolean): Promise<Job> {
  const { database, log } = context;
  // The janitor finds the transaction by its lease, to end it if the lease is lost.
  const transaction = database.begin({ metadata: { behavior_lease: leased.lease, behavior_database: database.name } });
  const run: RunQuery = (text, parameters) =>
    shouldStop() ? Promise.reject(new Stopped()) : transaction.run(text, parameters);
  let result: JobMove["result"];
  try {
    result = await changeModel(run, context, leased);
    if (!leased.job.dry_run) {
      const job = await succeed(run, leased, result, log);
      await transaction.commit();
      return job;
    }
  } finally {
    await transaction.close();
  }
  // A dry run is the real write, rolled back, so it reports exactly what that would do.
  return database.transact((short) => succeed(short, leased, result, log));
}

/** The job is locked last. A lock held through the write would block the job's own heartbeat and its cancel. */
async function succeed(run: RunQuery, leased: LeasedJob, result: JobMove["result"], log: Logger): Promise<Job> {
  const stored = await lockJob(run, leased.job.id);
  const job = stored?.lease === leased.lease && (await moveJob(run, stored, { on: "commit", result }, log));
  if (!job) throw new Stopped();
  return job;
}

async function changeModel(
  run: RunQuery,
  { database, keptRevisions }: JobContext,
  leased: LeasedJob,
): Promise<JobMove["result"]> {
  const { job } = leased;
  const project = projectIdSchema.parse(job.project_id);
  const key = modelKey(project, job.model);
  const { last, current } = await lockModel(run, project, job.model);
  // The current revision stays, in its own encoding, if the job brings the same bundle in a newer one.
  const isSame = current ? await isSameBundle(database, key, current.outline, leased.outline) : leased.outline === null;
  const hash = isSame ? current?.outline : leased.outline;
  if (isSame && !job.force) {
    return {
      revision: current?.revision ?? null,
      changes: { created: 0, updated: 0, deleted: 0, unchanged: current?.records ?? 0 },
      change_list: job.dry_run ? [] : undefined,
    };
  }

  const [before, after] = await Promise.all(
    [current?.outline, hash].map((wanted) => loadOutline(database, key, wanted)),
  );
  const loadTypes = typeLoader(database.run, key, after, before);
  const recordsOf = storedWalker(loadTypes);
  const written = await writeModel({ run, project, model: job.model, before, after, force: job.force, recordsOf });
  const { changes } = written;
  const warnings = [...job.warnings, ...rootWarning(before, after), ...listDiagnostics(written.diagnostics)];
  const change_list = job.dry_run ? await listChanges(before, after, loadTypes, MOST_LISTED_CHANGES) : undefined;
  if (isSame || job.dry_run) return { revision: current?.revision ?? null, changes, change_list, warnings };
  if (!after || !hash) {
    await moveHead(run, key, { last, current: null }, keptRevisions);
    return { changes, warnings };
  }

  const revision = last + 1;
  const { id: root_id, name: root_name } = after.parts[0];
  const created_at = new Date().toISOString();
  const next = {
    revision,
    previous: current?.revision ?? 0,
    outline: hash,
    root_id,
    root_name,
    records: recordsIn(after),
    job_id: job.id,
    created_at,
  };
  await moveHead(run, key, { last: revision, current: next }, keptRevisions);
  return { revision, changes, warnings };
}

async function loadOutline(database: Database, key: string, hash?: string | null): Promise<Outline | undefined> {
  if (!hash) return undefined;
  const known = outlines.get(hash);
  if (known) return known;
  const { outline, characters } = await readOutline(database.run, key, hash);
  outlines.set(hash, outline, { size: characters });
  return outline;
}

async function isSameBundle(database: Database, key: string, stored: string, given: string | null): Promise<boolean> {
  if (stored === given || given === null) return stored === given;
  const outline = (await loadOutline(database, key, stored)) as Outline;
  return (
    outline.encoding !== ENCODING && (await reencodedHash(outline, typeLoader(database.run, key, outline))) === given
  );
}

function rootWarning(before?: Outline, after?: Outline): ListedDiagnostic[] {
  if (!before || !after || before.parts[0].id === after.parts[0].id) return [];
  const message = `The root's id changed from ${quote(before.parts[0].id)} to ${quote(after.parts[0].id)}, so links to the old ids no longer work. If this is another model, upload it under another name.`;
  return [{ code: "root-id-changed", message, path: "root" }];
}
