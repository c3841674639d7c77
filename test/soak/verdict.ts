import { hasEnded } from "../../src/jobs/job.ts";
import { contentHash } from "../../src/model/ids.ts";
import { walk } from "../support/models.ts";
import { generation } from "./generations.ts";

/** A job's generation rides in a warning, which an unknown key of that name gives it. */
export function generationOf(job) {
  return Number(/generation_(\d+)/.exec(job.warnings.map((warning) => warning.message).join())?.[1]);
}

/**
 * Judges one model's run. `jobs` are as the service lists them in the end, oldest first; `accepted` are those that
 * got a 202, with when they were sent and answered; `reports` are the ends that writers saw; `views` what readers got.
 */
export function judgeModel(name, { jobs, accepted, reports, views }, faults) {
  const byId = new Map(jobs.map((job, place) => [job.id, { job, place }]));
  faults.lost += accepted.filter(({ id }) => !byId.has(id) || !hasEnded(byId.get(id).job.status)).length;

  // A job must not pass one that had been accepted before it was even sent.
  const known = accepted.filter(({ id }) => byId.has(id));
  const passes = (late, early) => early.answered < late.sent && byId.get(late.id).place < byId.get(early.id).place;
  faults.outOfOrder += known.filter((late) => known.some((early) => passes(late, early))).length;

  // Every upload differs from every other, so each that succeeds must take the very next revision.
  const generations = new Map();
  let last = 0;
  let current: number | undefined;
  for (const job of jobs) {
    const ends = job.history.filter((move) => hasEnded(move.status));
    const isRetold = reports.some((report) => report.id === job.id && JSON.stringify(report) !== JSON.stringify(job));
    if (ends.length > 1 || isRetold) faults.appliedTwice++;
    if (job.status !== "succeeded") continue;
    current = job.kind === "delete" ? undefined : generationOf(job);
    if (job.kind === "delete") continue;
    if (job.revision <= last) faults.outOfOrder++;
    if (job.revision > last + 1) faults.appliedTwice++;
    last = Math.max(last, job.revision);
    generations.set(job.revision, current);
  }

  const walked = new Map();
  for (const { kind, path, revision, hash, atLeast } of views) {
    if (revision < atLeast) faults.staleViews++;
    if (generations.has(revision) && !walked.has(revision))
      walked.set(revision, walk(generation(name, generations.get(revision))));
    const model = walked.get(revision);
    const right =
      kind === "state" ? model?.stateView(path, { depth: 1, revision }) : model?.actionView(path, { revision });
    if (!right || hash !== contentHash(JSON.stringify(right))) faults.tornViews++;
  }
  return current;
}
