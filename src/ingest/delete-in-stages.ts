import type { LeasedJob } from "../jobs/lease-job.ts";
import type { JobMove } from "../jobs/move-job.ts";
import { noteStage } from "../jobs/note-stage.ts";
import { listDiagnostics } from "../model/diagnostic.ts";
import type { LoadTypes } from "../records/outline.ts";
import { typeLoader } from "../store/archive.ts";
import type { Database, RunQuery } from "../store/database.ts";
import { modelKey } from "../store/keys.ts";
import { type Head, moveHead, type Removal } from "../store/models.ts";
import { projectIdSchema } from "../store/project-id.ts";
import { listChanges } from "../views/list-changes.ts";
import { needsStages, removeStage, type StageWrite } from "../writer/remove-stage.ts";
import { unlinkedWarning } from "../writer/write-model.ts";
import { changeModel, MOST_LISTED_CHANGES } from "./change-model.ts";
import { type InTransaction, Stopped } from "./job-transaction.ts";
import { loadOutline } from "./load-bundle.ts";

interface StagedRemoval {
  target: Pick<StageWrite, "project" | "model" | "outline">;
  key: string;
  last: number;
  progress: Removal;
  loadTypes: LoadTypes;
}

/**
 * Does the job's work on the locked model, or gives nothing if it has only done a stage of a removal and must be called
 * again. Whichever job comes next finishes a removal that was begun, and warns of all that the removal has unlinked.
 */
export async function changeInStages(
  run: RunQuery,
  context: { database: Database; keptRevisions: number; inTransaction: InTransaction },
  leased: LeasedJob,
  head: Head,
): Promise<JobMove["result"]> {
  const { job } = leased;
  const staged = await stagedRemoval(context.database, leased, head);
  if (!staged) return changeModel(run, context, leased, head);
  const removed = job.dry_run
    ? await rehearseStages(context.inTransaction, staged)
    : await deleteStage(run, leased, staged);
  if (!removed) return undefined;
  const unlinked = listDiagnostics(removed.unlinked.map(unlinkedWarning));

  if (job.kind === "ingest") {
    const result = await changeModel(run, context, leased, { last: head.last, current: null });
    // A dry run has met what is left of the old model. The real upload finds none of that, and creates every record.
    const { created = 0, updated = 0, unchanged = 0 } = result?.changes ?? {};
    const changes = { created: created + updated + unchanged, updated: 0, deleted: 0, unchanged: 0 };
    return { ...result, changes, warnings: [...job.warnings, ...unlinked] };
  }
  const result = { changes: { created: 0, updated: 0, deleted: removed.deleted, unchanged: 0 }, warnings: unlinked };
  if (!job.dry_run) return result;
  const change_list = await listChanges(staged.target.outline, undefined, staged.loadTypes, MOST_LISTED_CHANGES);
  return { ...result, revision: head.current?.revision ?? null, change_list };
}

/** The removal that this job must begin or carry on, if any. */
async function stagedRemoval(
  database: Database,
  { job }: LeasedJob,
  { last, current, removal }: Head,
): Promise<StagedRemoval | undefined> {
  const hash = removal?.outline ?? (job.kind === "delete" ? current?.outline : undefined);
  if (!hash) return undefined;
  const project = projectIdSchema.parse(job.project_id);
  const key = modelKey(project, job.model);
  const outline = await loadOutline(database, key, hash);
  if (!removal && !needsStages(outline)) return undefined;
  return {
    target: { project, model: job.model, outline },
    key,
    last,
    progress: removal ?? { outline: hash, parts: 0, ids: 0, deleted: 0, unlinked: [] },
    loadTypes: typeLoader(database.run, key, outline),
  };
}

/** Runs one stage. The first takes the model out of the API. The last gives the finished removal. */
async function deleteStage(run: RunQuery, leased: LeasedJob, staged: StagedRemoval): Promise<Removal | undefined> {
  const { isDone, ...progress } = await removeStage({ ...staged.target, run, isRehearsal: false }, staged.progress);
  await moveHead(run, staged.key, { last: staged.last, current: null, removal: isDone ? undefined : progress }, 0);
  if (isDone) return progress;
  if (!(await noteStage(run, leased, leased.job.kind === "delete"))) throw new Stopped();
  return undefined;
}

/** What the remaining stages would do. Each is rolled back. */
async function rehearseStages(inTransaction: InTransaction, { target, progress }: StagedRemoval): Promise<Removal> {
  let reached = progress;
  while (reached.parts < target.outline.parts.length) {
    reached = await inTransaction((run) => removeStage({ ...target, run, isRehearsal: true }, reached));
  }
  return reached;
}
