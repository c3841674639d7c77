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
import { MOST_LISTED_CHANGES } from "./change-model.ts";
import { type InTransaction, Stopped } from "./job-transaction.ts";
import { loadOutline } from "./load-outline.ts";

interface StagedRemoval {
  target: Pick<StageWrite, "project" | "model" | "outline">;
  key: string;
  last: number;
  progress: Removal;
  loadTypes: LoadTypes;
}

/** The removal that this job must begin or carry on, if any. Whichever job comes next finishes one that was begun. */
export async function stagedRemoval(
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

/** Runs one stage. The first takes the model out of the API. The last gives the result of a delete. */
export async function deleteStage(run: RunQuery, leased: LeasedJob, staged: StagedRemoval): Promise<JobMove["result"]> {
  const { isDone, ...progress } = await removeStage({ ...staged.target, run, isRehearsal: false }, staged.progress);
  await moveHead(run, staged.key, { last: staged.last, current: null, removal: isDone ? undefined : progress }, 0);
  const isOwnWork = leased.job.kind === "delete" && !leased.job.dry_run;
  if (isDone && isOwnWork) return resultOf(progress);
  if (!(await noteStage(run, leased, isOwnWork))) throw new Stopped();
  return undefined;
}

/** What the delete would do. Each stage is rolled back. */
export async function rehearseDelete(
  inTransaction: InTransaction,
  { target, last, progress, loadTypes }: StagedRemoval,
): Promise<JobMove["result"]> {
  let reached = progress;
  while (reached.parts < target.outline.parts.length) {
    reached = await inTransaction((run) => removeStage({ ...target, run, isRehearsal: true }, reached));
  }
  const change_list = await listChanges(target.outline, undefined, loadTypes, MOST_LISTED_CHANGES);
  return { ...resultOf(reached), revision: last, change_list };
}

function resultOf({ deleted, unlinked }: Removal): JobMove["result"] {
  return {
    changes: { created: 0, updated: 0, deleted, unchanged: 0 },
    warnings: listDiagnostics(unlinked.map(unlinkedWarning)),
  };
}
