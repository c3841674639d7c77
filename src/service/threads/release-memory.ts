import { Session } from "node:inspector";

// V8 leaves an idle thread's heap as large as its last task made it, so the peaks of all threads would add up.
// A release also drops compiled code, which costs the next large upload half a second. So a small process is left alone.

const IDLE_MS = 10_000;
const SMALL_PROCESS_BYTES = 512 * 1024 * 1024;

let timer: NodeJS.Timeout | undefined;

/** Gives this thread's garbage back to the system: at once after a large task, and else when idle in a large process. */
export function releaseMemoryAfterTask(wasLarge = false): void {
  clearTimeout(timer);
  const release = (): void =>
    wasLarge || process.memoryUsage.rss() > SMALL_PROCESS_BYTES ? collectGarbage() : releaseMemoryAfterTask();
  timer = setTimeout(release, wasLarge ? 0 : IDLE_MS).unref();
}

/** The inspector's collection, unlike `gc()`, also shrinks the young generation. */
function collectGarbage(): void {
  const session = new Session();
  session.connect();
  session.post("HeapProfiler.collectGarbage", () => setImmediate(() => session.disconnect()));
}
