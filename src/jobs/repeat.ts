import type { Logger } from "pino";
import { Unavailable } from "../store/neo4j-errors.ts";

/** Runs `task` every `ms`, never two at once, until the returned function is called. A failure is logged. */
export function repeat(purpose: string, ms: number, log: Logger, task: () => Promise<void>): () => void {
  let isBusy = false;
  const timer = setInterval(async () => {
    if (isBusy) return;
    isBusy = true;
    // An outage shows in `/readyz` and in every request's line. Each timer need not repeat it.
    await task().catch((err) => log[err instanceof Unavailable ? "debug" : "warn"]({ err }, `could not ${purpose}`));
    isBusy = false;
  }, ms);
  return () => clearInterval(timer);
}
