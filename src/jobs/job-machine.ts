import { hasEnded, JOB_MOVES, JOB_STATUSES } from "./job.ts";

const SLOWEST_RECOVERY_MS = 500;

/**
 * How often the janitor looks for overdue jobs, and how long a cancelled job has to stop by itself. The janitor may come
 * a whole round after that, so the two add up to `CANCEL_SECONDS`.
 */
export function cancelTimes(cancelMs: number): { recoveryMs: number; graceMs: number } {
  const recoveryMs = Math.min(SLOWEST_RECOVERY_MS, Math.ceil(cancelMs / 2));
  return { recoveryMs, graceMs: cancelMs - recoveryMs };
}

/**
 * A job and its janitor as a bundle, for the manual's picture and for the proof that a cancel ends a job in time. A
 * worker's moves are inputs, since it may freeze. Neo4j is taken to answer at once.
 */
export function jobMachine(cancelMs: number, { recoveryMs, graceMs } = cancelTimes(cancelMs)): object {
  const job = {
    variables: [{ name: "overdue", initial: false }],
    states: JOB_STATUSES.map((name) => ({
      name,
      initial: name === "queued",
      kind: hasEnded(name) ? "final" : "state",
    })),
    events: [...new Set(JOB_MOVES.map(({ on }) => on)), { name: "janitor", every: `${recoveryMs} ms` }],
    actions: [{ name: "expire", do: "overdue := true" }],
    transitions: [
      ...JOB_MOVES.map(({ from, on, to }) => ({ from, to, event: on })),
      ...(Number.isFinite(graceMs)
        ? [{ from: "cancelling", targets: [], after: `${graceMs} ms`, effect: "expire" }]
        : []),
      { from: "cancelling", to: "cancelled", event: "janitor", if: "overdue" },
    ],
    rules: [{ name: "cancel_ends_in_time", whenever: "cancelling", within: `${cancelMs} ms`, eventually: "cancelled" }],
  };
  return { types: { job }, root: { name: "Job", type: "job" } };
}
