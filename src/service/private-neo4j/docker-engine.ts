import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { contentHash } from "../../model/ids.ts";
import { SetupError } from "../setup-error.ts";
import { type Engine, type EngineOptions, NEO4J_VERSION, REPAIR_SETTINGS, type RunningServer } from "./engine.ts";
import type { Docker } from "./find-docker.ts";
import { lastLines, runCommand } from "./run-command.ts";

export const NEO4J_IMAGE = `neo4j:${NEO4J_VERSION}-community`;
const ADVICE = "To run it without Docker, set NEO4J_ENGINE=java.";
const PROGRESS_MS = 5000;
const WAIT_AGAIN_MS = 500;
const LARGEST_HEAP_MIB = 2048;
const SMALLEST_HEAP_MIB = 512;
/** The image's page cache of 512 MiB, Java's own memory beside the heap, and the rest of Docker's machine. */
const RESERVED_MIB = 1280;

/** The largest heap, up to `mostMiB`, that fits Docker's memory. Its smallest usual machine has 2 GiB. */
export function heapFor({ memoryMiB }: Docker, mostMiB = LARGEST_HEAP_MIB): string {
  return `${Math.max(SMALLEST_HEAP_MIB, Math.min(mostMiB, memoryMiB - RESERVED_MIB))}m`;
}

/** The variables through which Neo4j's image takes these settings. */
export function imageEnvironment(settings: Record<string, string>): Record<string, string> {
  const variable = (setting: string): string => `NEO4J_${setting.replaceAll("_", "__").replaceAll(".", "_")}`;
  return Object.fromEntries(Object.entries(settings).map(([setting, value]) => [variable(setting), value]));
}

const docker = (...args: string[]) => runCommand("docker", args);
const containerOf = (home: string): string => `behavior-projector-${contentHash(home).slice(0, 12)}`;
/** This file exists while the container may, so that a start on Java knows whether to ask Docker. */
const markerOf = (home: string): string => join(home, "container");

async function removeContainer(home: string): Promise<void> {
  await docker("stop", "-t", "30", containerOf(home));
  await docker("rm", "--force", "--volumes", containerOf(home));
  await rm(markerOf(home), { force: true });
}

/** Removes a container that a killed service left running on this folder. */
export async function removeLeftoverContainer({ home }: EngineOptions): Promise<void> {
  if (existsSync(markerOf(home))) await removeContainer(home);
}

/** `docker wait` also returns when it is killed or loses its daemon, and the container may outlive that. */
async function untilEnded(name: string): Promise<void> {
  while (!(await docker("wait", name)).ok) {
    if ((await docker("inspect", "--format", "{{.State.Running}}", name)).stdout !== "true") return;
    await sleep(WAIT_AGAIN_MS);
  }
}

/** Neo4j from its official image, with its store in the same folder that the Java engine uses. */
export function dockerEngine(found: Docker, options: EngineOptions): Engine {
  const { home, password, settings, heap = heapFor(found), progress, signal } = options;
  const name = containerOf(home);
  const remove = () => removeContainer(home);

  async function pullImage(): Promise<void> {
    if ((await docker("image", "inspect", NEO4J_IMAGE)).ok) return;
    progress(`Pulling ${NEO4J_IMAGE} (once)`);
    const started = Date.now();
    const timer = setInterval(
      () => progress(`Pulling ${NEO4J_IMAGE}: ${Math.round((Date.now() - started) / 1000)} s`),
      PROGRESS_MS,
    );
    const pulled = await runCommand("docker", ["pull", "--quiet", NEO4J_IMAGE], { signal });
    clearInterval(timer);
    if (!pulled.ok)
      throw new SetupError(`Docker could not pull ${NEO4J_IMAGE}:\n${lastLines(pulled.output)}\n${ADVICE}`);
  }

  return {
    advice: ADVICE,
    async launch(port, isRepair): Promise<RunningServer> {
      await Promise.all([remove(), pullImage(), mkdir(join(home, "data"), { recursive: true })]);
      const maxHeap = isRepair ? heapFor(found, found.memoryMiB) : heap;
      const env = {
        ...imageEnvironment({ ...settings, ...(isRepair && REPAIR_SETTINGS), "server.memory.heap.max_size": maxHeap }),
        NEO4J_AUTH: `neo4j/${password}`,
      };
      const uid = found.mapsUsers ? undefined : process.getuid?.();
      const args = [
        ...["run", "--detach", "--name", name, "--publish", `127.0.0.1:${port}:7687`],
        ...["--volume", `${join(home, "data")}:/data`],
        // The store then belongs to the user, who can back it up or delete it.
        ...(uid ? ["--user", `${uid}:${process.getgid?.()}`] : []),
        // Names alone: Docker takes the values from its environment, which keeps the password off the command line.
        ...Object.keys(env).flatMap((key) => ["--env", key]),
      ];
      await writeFile(markerOf(home), name);
      const started = await runCommand("docker", [...args, NEO4J_IMAGE], { env });
      if (!started.ok) {
        // Docker keeps a container that it has made and could not start.
        await remove();
        throw new SetupError(`Docker could not start Neo4j:\n${lastLines(started.output)}\n${ADVICE}`);
      }
      return {
        ended: untilEnded(name),
        stop: remove,
        async kill() {
          await docker("kill", name);
          await remove();
        },
        lastOutput: async () => (await docker("logs", "--tail", "15", name)).output,
      };
    },
  };
}
