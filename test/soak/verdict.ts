import { LRUCache } from "lru-cache";
import { hasEnded } from "../../src/jobs/job.ts";
import { prepare, walk } from "../support/models.ts";
import { generation } from "./generations.ts";
import { hashOfAnswer, QUESTIONS } from "./questions.ts";

/** More than can be made while one request lasts. */
const NEARBY_REVISIONS = 50;

/** A job's generation rides in a warning, which an unknown key of that name gives it. */
export function generationOf(job) {
  return Number(/generation_(\d+)/.exec(job.warnings.map((warning) => warning.message).join())?.[1]);
}

/**
 * Judges one model's run. `jobs` are as the service lists them in the end, oldest first; `accepted` are those that
 * got a 202, with when they were sent and answered; `reports` are the ends that writers saw; `answers` what readers got.
 */
export function judgeModel(name, { jobs, accepted, reports, answers }, faults) {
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
    // Every upload is sound and small, so only the disturbances may fail its job.
    if (job.status === "failed" && job.error.code !== "too-many-tries") faults.wronglyFailed++;
    if (job.status !== "succeeded") continue;
    const before = current;
    current = job.kind === "delete" ? undefined : generationOf(job);
    if (job.kind === "delete") continue;
    if (job.revision <= last) faults.outOfOrder++;
    if (job.revision > last + 1) faults.appliedTwice++;
    last = Math.max(last, job.revision);
    generations.set(job.revision, { number: current, before });
  }

  judgeAnswers(name, answers, generations, faults);
  return current;
}

/** An answer must be that of one whole revision, and of none older than a writer had seen before it was asked for. */
function judgeAnswers(name, answers, generations, faults) {
  const read = (number) => number && prepare(generation(name, number)).value;
  const open = (revision, { number, before }) => ({
    number: revision,
    model: read(number),
    before: read(before),
    views: walk(generation(name, number)),
  });
  const opened = new LRUCache({ max: 100, memoMethod: (revision) => open(revision, generations.get(revision)) });
  const revisions = [...generations.keys()];
  for (const { kind, part, hash, atLeast } of answers) {
    const isOf = (revision) => hash === hashOfAnswer(QUESTIONS[kind].answer(opened.memo(revision), name, part));
    const first = Math.max(0, revisions.indexOf(atLeast));
    if (revisions.slice(first, first + NEARBY_REVISIONS).some(isOf)) continue;
    const isStale = revisions.slice(Math.max(0, first - NEARBY_REVISIONS), first).some(isOf);
    faults[isStale ? "staleAnswers" : "tornAnswers"]++;
    console.error(`${name}: a wrong answer to "${kind}" for part ${part}, asked at revision ${atLeast}.`);
  }
}
