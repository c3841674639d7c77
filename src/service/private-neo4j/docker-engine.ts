import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { contentHash } from "../../model/ids.ts";
import { SetupError } from "../setup-error.ts";
import { type Engine, type EngineOptions, NEO4J_VERSION, type RunningServer } from "./engine.ts";
import { lastLines, runCommand } from "./run-command.ts";

export const NEO4J_IMAGE = `neo4j:${NEO4J_VERSION}-community`;
/** The image's own default, 512 MB, holds only about a thousand parts in one transaction. */
const DEFAULT_HEAP = "2g";
const PROGRESS_MS = 5000;

export async function dockerAnswers(): Promise<boolean> {
  return (await runCommand("docker", ["version", "--format", "{{.Server.Version}}"], { timeout: 5000 })).ok;
}

/** The variables through which Neo4j's image takes these settings. */
export function imageEnvironment(settings: Record<string, string>): Record<string, string> {
  const variable = (setting: string): string => `NEO4J_${setting.replaceAll("_", "__").replaceAll(".", "_")}`;
  return Object.fromEntries(Object.entries(settings).map(([setting, value]) => [variable(setting), value]));
}

/** Neo4j from its official image, with its store in the same folder that the Java engine uses. */
export function dockerEngine({ home, password, settings, heap = DEFAULT_HEAP, progress }: EngineOptions): Engine {
  const name = `behavior-projector-${contentHash(home).slice(0, 12)}`;
  const docker = (...args: string[]) => runCommand("docker", args);
  const remove = async (): Promise<void> => {
    await docker("stop", "-t", "30", name);
    await docker("rm", "--force", "--volumes", name);
  };

  async function pullImage(): Promise<void> {
    if ((await docker("image", "inspect", NEO4J_IMAGE)).ok) return;
    progress(`Pulling ${NEO4J_IMAGE} (once)`);
    const started = Date.now();
    const timer = setInterval(
      () => progress(`Pulling ${NEO4J_IMAGE}: ${Math.round((Date.now() - started) / 1000)} s`),
      PROGRESS_MS,
    );
    const pulled = await docker("pull", "--quiet", NEO4J_IMAGE).finally(() => clearInterval(timer));
    if (!pulled.ok) throw new SetupError(`Docker could not pull ${NEO4J_IMAGE}:\n${lastLines(pulled.output)}`);
  }

  return {
    removeLeftover: remove,
    async launch(port): Promise<RunningServer> {
      await Promise.all([remove(), pullImage(), mkdir(join(home, "data"), { recursive: true })]);
      const env = {
        ...imageEnvironment({ ...settings, "server.memory.heap.max_size": heap }),
        NEO4J_AUTH: `neo4j/${password}`,
      };
      const uid = process.getuid?.();
      const args = [
        ...["run", "--detach", "--name", name, "--publish", `127.0.0.1:${port}:7687`],
        ...["--volume", `${join(home, "data")}:/data`],
        // The store then belongs to the user, who can back it up or delete it.
        ...(uid ? ["--user", `${uid}:${process.getgid?.()}`] : []),
        // Names alone: Docker takes the values from its environment, which keeps the password off the command line.
        ...Object.keys(env).flatMap((key) => ["--env", key]),
      ];
      const started = await runCommand("docker", [...args, NEO4J_IMAGE], { env });
      if (!started.ok) throw new SetupError(`Docker could not start Neo4j:\n${lastLines(started.output)}`);
      return {
        ended: docker("wait", name).then(() => undefined),
        stop: remove,
        lastOutput: async () => (await docker("logs", "--tail", "15", name)).output,
      };
    },
  };
}
