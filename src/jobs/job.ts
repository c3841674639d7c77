import * as z from "zod";
import { findingCountsSchema } from "../checks/finding.ts";
import { diagnosticSchema } from "../model/diagnostic.ts";
import { changeSchema, changesSchema } from "../records/change.ts";

export const JOB_STATUSES = ["queued", "running", "cancelling", "succeeded", "failed", "cancelled"] as const;
export type JobStatus = (typeof JOB_STATUSES)[number];

export const jobSchema = z.object({
  id: z.string(),
  project_id: z.string(),
  model: z.string(),
  kind: z.enum(["ingest", "delete"]),
  dry_run: z.boolean(),
  force: z.boolean(),
  /** The job fails unless the model is at this revision. 0 stands for no model at all. */
  if_revision: z.int().optional(),
  status: z.enum(JOB_STATUSES),
  /** The model's revision when the job succeeded. Null before that, and where the model then had none. */
  revision: z.int().nullable(),
  changes: changesSchema.nullable(),
  /** A dry run's changes by name: the first 1,000. */
  change_list: z.array(changeSchema).optional(),
  /** A dry run has found that the model holds this very bundle. No changes do not prove that, since a rule has no record. */
  identical: z.literal(true).optional(),
  /** Null for a delete. */
  findings: findingCountsSchema.nullable(),
  warnings: z.array(diagnosticSchema),
  error: diagnosticSchema.nullable(),
  history: z.array(z.object({ status: z.enum(JOB_STATUSES), at: z.iso.datetime(), reason: z.string().optional() })),
});
export type Job = z.infer<typeof jobSchema>;

/** A stored document that was read without a lock. One that is being replaced can be unreadable for an instant. */
export function parseJob(document: string | null): Job | undefined {
  try {
    return JSON.parse(document ?? "");
  } catch {
    return undefined;
  }
}

/** Every legal move of a job. A status with no move is an end. */
export const JOB_MOVES = [
  { from: "queued", on: "claim", to: "running" },
  { from: "queued", on: "cancel", to: "cancelled" },
  { from: "running", on: "commit", to: "succeeded" },
  { from: "running", on: "fail", to: "failed" },
  { from: "running", on: "release", to: "queued" },
  { from: "running", on: "cancel", to: "cancelling" },
  { from: "cancelling", on: "release", to: "cancelled" },
] as const satisfies readonly { from: JobStatus; on: string; to: JobStatus }[];

export type JobEvent = (typeof JOB_MOVES)[number]["on"];

/** Where `event` takes a job, or nothing if the move is illegal. */
export function nextStatus(status: JobStatus, event: JobEvent): JobStatus | undefined {
  return JOB_MOVES.find((move) => move.from === status && move.on === event)?.to;
}

export function hasEnded(status: JobStatus): boolean {
  return !JOB_MOVES.some((move) => move.from === status);
}
