import { randomUUID } from "node:crypto";
import { hashedId } from "../model/ids.ts";
import type { Database, RunQuery } from "../store/database.ts";
import { modelKey } from "../store/keys.ts";
import type { ProjectId } from "../store/project-id.ts";
import type { Job } from "./job.ts";
import { heldBy, type LeasedJob } from "./lease-job.ts";
import { afterMove, lockJob } from "./move-job.ts";
import { placesFor } from "./places.ts";

export interface JobRequest extends Pick<Job, "model" | "dry_run" | "force" | "if_revision" | "warnings" | "findings"> {
  project: ProjectId;
  /** The outline's hash, or null to delete the model. */
  outline: string | null;
  /** The job may take long, and must leave room for short ones. */
  isLong?: boolean;
  /** The client's name for this request. Sent again with the same key, it gets the job that it has made already. */
  idempotencyKey?: string;
  /**
   * Stores what the job will need, in the job's own transaction, and says whether that is there now. It must take a
   * lock that another try of the same request would wait for.
   */
  attach(run: RunQuery): Promise<boolean>;
  /** The time that `attach` may take. */
  extraMs: number;
  /** Whether the client has left. It is asked last, since storing and the project's lock can take long. */
  isDropped?(): boolean;
  /** Leases the job as it is stored, if it would not have to wait. That saves a search of the queue and a commit. */
  taker?: Taker;
}

/** An instance that runs `concurrency` jobs at a time. */
export interface Taker {
  concurrency: number;
  leaseMs: number;
}

export type Enqueued =
  | { outcome: "queued"; job: Job; leased?: LeasedJob }
  | { outcome: "queue-full" }
  | { outcome: "dropped" }
  | { outcome: "needs-bundle" };

class QueueFull extends Error {}
class Dropped extends Error {}

// Time allowed on top of a short transaction's. A busy Neo4j that has just started can plan one query for seconds.
const PLANNING_MS = 30_000;

// The project's lock comes last and is brief. It makes the order of sequence numbers that of the commits.
// With fewer open jobs than there are places for it, a job that starts at once takes no other job's turn.
const CREATE_JOB = `
  MERGE (p:BehaviorProject {id: $project}) ON CREATE SET p.sequence = 0
  SET p.sequence = p.sequence + 1
  WITH p, COUNT { (:BehaviorOpenJob) } AS openJobs, COLLECT {
    MATCH (open:BehaviorOpenJob {project: $project}) USING INDEX open:BehaviorOpenJob(project) RETURN open
  } AS own
  WHERE size([open IN own WHERE open.status = "queued"]) < $mostQueued
  WITH p, openJobs < $places AND none(open IN own WHERE coalesce(open.model_key, $key) = $key) AS starts
  CREATE (j:BehaviorJob:BehaviorOpenJob {
    id: $id, project: $project, model_key: $key, sequence: p.sequence, outline: $outline, alone: false,
    is_long: $isLong, queued_at: timestamp()
  })
  SET j += CASE WHEN starts
    THEN {status: "running", document: $running, tries: 1, lease: $lease, lease_until: timestamp() + toInteger($leaseMs)}
    ELSE {status: "queued", document: $queued, tries: 0} END
  RETURN starts`;

/** Stores a job. Once this returns, the job will end. The caller must have a `leased` one run or handed back. */
export async function enqueueJob(database: Database, request: JobRequest, mostQueued: number): Promise<Enqueued> {
  const { project, model, outline, dry_run, force, if_revision, idempotencyKey, taker, isLong = false } = request;
  const key = modelKey(project, model);
  const job: Job = {
    id: idempotencyKey ? hashedId([idempotencyKey, key, outline, dry_run, force, if_revision]) : randomUUID(),
    project_id: project,
    model,
    kind: outline === null ? "delete" : "ingest",
    dry_run,
    force,
    if_revision,
    status: "queued",
    revision: null,
    changes: null,
    findings: request.findings,
    warnings: request.warnings,
    error: null,
    history: [{ status: "queued", at: new Date().toISOString() }],
  };
  const extraMs = PLANNING_MS + request.extraMs;
  const lease = randomUUID();
  const running = afterMove(job, { on: "claim" }) as Job;
  const started = { job: running, document: JSON.stringify(running), outline, lease, tries: 1, alone: false, isLong };
  const parameters = {
    id: job.id,
    project,
    key,
    outline,
    isLong,
    mostQueued,
    queued: JSON.stringify(job),
    running: started.document,
    lease,
    leaseMs: taker?.leaseMs ?? 0,
    places: taker ? placesFor(isLong, taker.concurrency).ofProject : 0,
  };

  let isRepeat = Boolean(idempotencyKey);
  try {
    return await database.transact(async (run): Promise<Enqueued> => {
      const mayExist = isRepeat;
      isRepeat = true;
      if (!(await request.attach(run))) return { outcome: "needs-bundle" };
      // An earlier try may have committed and lost its answer. It held the lock of `attach`, so by now it shows.
      const earlier = mayExist && (await lockJob(run, job.id));
      if (earlier) return { outcome: "queued", job: earlier.job, leased: heldBy(lease, earlier) };
      const [created] = await run<{ starts: boolean }>(CREATE_JOB, parameters);
      if (!created) throw new QueueFull();
      const leased = created.starts ? started : undefined;
      if (request.isDropped?.()) throw new Dropped();
      return { outcome: "queued", job, leased };
    }, extraMs);
  } catch (thrown) {
    if (thrown instanceof QueueFull) return { outcome: "queue-full" };
    if (thrown instanceof Dropped) return { outcome: "dropped" };
    throw thrown;
  }
}
