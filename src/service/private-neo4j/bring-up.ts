import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../../store/database.ts";
import type { Disk } from "../../store/disk.ts";
import { SetupError } from "../setup-error.ts";
import type { Engine, RunningServer } from "./engine.ts";
import { readHealth } from "./read-health.ts";

const START_MS = 180_000;
const REPAIR_MS = 1_800_000;
const ROOM_PAUSE_MS = 1000;

/** One store and the means to run it. */
export interface Site {
  engine: Engine;
  port: number;
  disk: Disk;
  /** A connection to the server's database `system`. */
  system: Database;
  hasStore(): boolean;
  progress(message: string): void;
  signal: AbortSignal;
}

/**
 * Starts the server once its disk has room, and resolves when it answers. A write that failed can leave a torn entry at
 * the end of the transaction log. Neo4j then refuses to start, or takes a stray number for a length and runs out of heap.
 */
export async function bringUp(site: Site): Promise<RunningServer> {
  const mayNeedRepair = site.hasStore();
  await untilRoom(site, () => site.disk.lackToStart());
  const first = await tryStart(site, false);
  if (!(first instanceof SetupError)) return first;
  if (!mayNeedRepair) throw first;

  // In a repair, Neo4j would take a commit that it has no room to apply for the torn end, and cut it off.
  await untilRoom(site, () => site.disk.lackToRepair());
  site.progress(
    "The private Neo4j did not start. Recovering its store with more memory. If its log ends in a torn write, that is moved to a zip file in the store",
  );
  const repairing = await tryStart(site, true);
  if (repairing instanceof SetupError) throw repairing;
  await repairing.stop();
  const second = await tryStart(site, false);
  if (second instanceof SetupError) throw second;
  return second;
}

export async function untilRoom(
  { progress, signal }: Pick<Site, "progress" | "signal">,
  findLack: () => Promise<string | undefined>,
): Promise<void> {
  const lack = await findLack();
  if (!lack) return;
  progress(`${lack} The private Neo4j starts as soon as there is room`);
  while (await findLack()) await sleep(ROOM_PAUSE_MS, null, { signal });
}

async function tryStart({ engine, port, system, signal }: Site, isRepair: boolean) {
  signal.throwIfAborted();
  const server = await engine.launch(port, isRepair);
  for (const deadline = Date.now() + (isRepair ? REPAIR_MS : START_MS); Date.now() < deadline && !signal.aborted; ) {
    const health = await readHealth(system);
    if (health === "well" || health === "read-only") return server;
    if (health === "failed" || (await Promise.race([server.ended.then(() => true), sleep(200, false)]))) break;
  }
  const output = await server.lastOutput();
  await server.stop();
  signal.throwIfAborted();
  return new SetupError(`The private Neo4j did not start. It last wrote:\n${output}\n${engine.advice}`);
}
