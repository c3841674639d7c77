import { Session } from "node:inspector";

// V8 leaves an idle thread's heap as large as its last task made it, so the peaks of all threads would add up.

const IDLE_MS = 15_000;

let timer: NodeJS.Timeout | undefined;

/** Gives this thread's garbage back to the system: at once after a large task, and else if no other task follows. */
export function releaseMemoryAfterTask(wasLarge = false): void {
  clearTimeout(timer);
  timer = setTimeout(collectGarbage, wasLarge ? 0 : IDLE_MS).unref();
}

/** The inspector's collection, unlike `gc()`, also shrinks the young generation. */
function collectGarbage(): void {
  const session = new Session();
  session.connect();
  session.post("HeapProfiler.collectGarbage", () => setImmediate(() => session.disconnect()));
}
