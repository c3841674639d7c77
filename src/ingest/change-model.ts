import type { LeasedJob } from "../jobs/lease-job.ts";
import type { JobMove } from "../jobs/move-job.ts";
import { type ListedDiagnostic, listDiagnostics, quote } from "../model/diagnostic.ts";
import { ENCODING } from "../model/encoding.ts";
import { type Outline, recordsIn } from "../records/outline.ts";
import { typeLoader } from "../store/archive.ts";
import type { Database, RunQuery } from "../store/database.ts";
import { modelKey } from "../store/keys.ts";
import { type Head, moveHead } from "../store/models.ts";
import { projectIdSchema } from "../store/project-id.ts";
import { hasElements } from "../store/read-foreign-states.ts";
import { listChanges } from "../views/list-changes.ts";
import { storedWalker } from "../walker/walk-stored.ts";
import { writeModel } from "../writer/write-model.ts";
import { jobTypeLoader, loadOutline } from "./load-bundle.ts";
import { reencodedHash } from "./reencoded-hash.ts";

export const MOST_LISTED_CHANGES = 1000;

/** Gives the locked model what the job brings, in the graph and in its head. */
export async function changeModel(
  run: RunQuery,
  { database, keptRevisions }: { database: Database; keptRevisions: number },
  leased: LeasedJob,
  { last, current }: Head,
): Promise<JobMove["result"]> {
  const { job } = leased;
  const project = projectIdSchema.parse(job.project_id);
  const key = modelKey(project, job.model);
  // The current revision stays, in its own encoding, if the job brings the same bundle in a newer one.
  const isSame = current ? await isSameBundle(database, key, current.outline, leased.outline) : leased.outline === null;
  const hash = isSame ? current?.outline : leased.outline;
  const identical = (isSame && job.dry_run && job.kind === "ingest") || undefined;
  if (isSame && !job.force) {
    return {
      revision: current?.revision ?? null,
      changes: { created: 0, updated: 0, deleted: 0, unchanged: current?.records ?? 0 },
      change_list: job.dry_run ? [] : undefined,
      identical,
    };
  }

  // Planning a project's first query takes as long as claiming a thousand ids, so another connection does it meanwhile.
  // If that fails, the write itself looks.
  const isProjectEmpty = current
    ? undefined
    : hasElements(database.run, project).then(
        (has) => !has,
        () => false,
      );
  const [before, after] = await Promise.all(
    [current?.outline, hash].map((wanted) => (wanted ? loadOutline(database, key, wanted) : undefined)),
  );
  const loadTypes = jobTypeLoader(database, key, after, before);
  const recordsOf = storedWalker(loadTypes);
  const written = await writeModel({
    run,
    project,
    model: job.model,
    before,
    after,
    force: job.force,
    recordsOf,
    isProjectEmpty,
  });
  const { changes } = written;
  const warnings = [...job.warnings, ...rootWarning(before, after), ...listDiagnostics(written.diagnostics)];
  const change_list = job.dry_run ? await listChanges(before, after, loadTypes, MOST_LISTED_CHANGES) : undefined;
  if (isSame || job.dry_run) return { revision: current?.revision ?? null, changes, change_list, identical, warnings };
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

async function isSameBundle(database: Database, key: string, stored: string, given: string | null): Promise<boolean> {
  if (stored === given || given === null) return stored === given;
  const outline = await loadOutline(database, key, stored);
  return (
    outline.encoding !== ENCODING && (await reencodedHash(outline, typeLoader(database.run, key, outline))) === given
  );
}

function rootWarning(before?: Outline, after?: Outline): ListedDiagnostic[] {
  if (!before || !after || before.parts[0].id === after.parts[0].id) return [];
  const message = `The root's id changed from ${quote(before.parts[0].id)} to ${quote(after.parts[0].id)}, so the API no longer knows the old ids in the current revision. If this is another model, upload it under another name.`;
  return [{ code: "root-id-changed", message, path: "root" }];
}
