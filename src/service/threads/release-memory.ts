import { Session } from "node:inspector";

/**
 * Gives this thread's garbage back to the system, once the present task has answered. V8 leaves an idle thread's heap as
 * large as its last task made it, and the peaks of all threads would add up. It takes about a tenth of a second.
 */
export function releaseMemorySoon(): void {
  setImmediate(() => {
    const session = new Session();
    session.connect();
    session.post("HeapProfiler.collectGarbage", () => setImmediate(() => session.disconnect()));
  });
}
