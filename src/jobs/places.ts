import type { LeasedJob } from "./lease-job.ts";

/**
 * How many of an instance's places jobs of this kind may take. Long jobs leave one free, so that a short one waits only
 * for other short ones. Those of one project get a quarter, since each slows all others on the writer's one thread.
 */
export function placesFor(isLong: boolean, concurrency: number): { inAll: number; ofProject: number } {
  if (!isLong || concurrency === 0) return { inAll: concurrency, ofProject: concurrency };
  return { inAll: Math.max(1, concurrency - 1), ofProject: Math.ceil(concurrency / 4) };
}

/** Whether a job of this project and kind has a place beside those that are `running`. */
export function hasPlace(
  project: string,
  isLong: boolean,
  running: readonly LeasedJob[],
  concurrency: number,
): boolean {
  const { inAll, ofProject } = placesFor(isLong, concurrency);
  const alike = running.filter((leased) => leased.isLong === isLong);
  return alike.length < inAll && alike.filter(({ job }) => job.project_id === project).length < ofProject;
}
