import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { bringUp, type Site } from "./bring-up.ts";
import type { RunningServer } from "./engine.ts";
import { readHealth } from "./read-health.ts";

const CHECK_MS = 2000;
const RESTART_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;

/**
 * Starts the server again whenever it ends or can no longer write, until the site's signal aborts. The returned
 * function then stops it.
 */
export function supervise(first: RunningServer, site: Site): () => Promise<void> {
  const { progress, signal, system } = site;
  let server: RunningServer | undefined = first;

  async function watch(running: RunningServer): Promise<void> {
    const hasEnded = new AbortController();
    void running.ended.then(() => hasEnded.abort());
    while (await pause(CHECK_MS, AbortSignal.any([signal, hasEnded.signal]))) {
      const health = await readHealth(system);
      // One that can still be read is better than none, until there is room to start another.
      if (health === "failed" || (health === "read-only" && !(await site.disk.lackToStart().catch(() => {})))) {
        progress("The private Neo4j could not write to its disk");
        return running.kill();
      }
    }
  }

  const supervising = (async () => {
    while (server) {
      await watch(server).catch((thrown: Error) => progress(thrown.message));
      // A service manager signals every process of a service at once, so the server can end before it is stopped.
      if (!(await pause(RESTART_PAUSE_MS, signal))) return;
      progress("The private Neo4j has ended. Starting it again");
      server = await restart(site);
      if (server) progress("The private Neo4j runs again");
    }
  })();

  return async () => {
    await supervising;
    await ((await readHealth(system)) === "failed" ? server?.kill() : server?.stop());
  };
}

/** Gives nothing once the signal has aborted. */
async function restart(site: Site): Promise<RunningServer | undefined> {
  const { progress, signal } = site;
  let started: RunningServer | undefined;
  // `pRetry` drops the result of an attempt during which the signal aborts, and that server must still be stopped.
  const attempt = async (): Promise<void> => {
    started = await bringUp(site);
  };
  await pRetry(attempt, {
    retries: Number.POSITIVE_INFINITY,
    minTimeout: RESTART_PAUSE_MS,
    maxTimeout: LONGEST_PAUSE_MS,
    signal,
    onFailedAttempt: ({ error }) => (signal.aborted ? undefined : progress(error.message)),
  }).catch(() => {});
  return started;
}

/** Whether the time has passed without an abort. */
function pause(ms: number, signal: AbortSignal): Promise<boolean> {
  return sleep(ms, true, { signal }).catch(() => false);
}
