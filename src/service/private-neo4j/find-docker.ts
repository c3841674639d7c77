import * as z from "zod";
import { runCommand } from "./run-command.ts";

export interface Docker {
  /** Where the `docker` command finds its daemon, by `DOCKER_HOST` or by its context. */
  endpoint: string;
  memoryMiB: number;
  /** A user's id in a container is not that user's id on the machine. */
  mapsUsers: boolean;
  /** Why this Docker does not suit a Neo4j with a folder and a loopback port of this machine, if it does not. */
  drawback?: string;
}

const ANSWER_MS = 10_000;
const LOCAL_ENDPOINT = /^(unix:|npipe:|tcp:\/\/(localhost|127\.[\d.]+|\[::1\])(:|$))/;

// Some versions of `docker info` succeed without a daemon, and then report no memory.
const infoSchema = z.object({
  MemTotal: z.number().positive(),
  OSType: z.string(),
  SecurityOptions: z.array(z.string()).nullish(),
});

/** The Docker that the `docker` command reaches, if one answers. */
export async function findDocker(): Promise<Docker | undefined> {
  const signal = AbortSignal.timeout(ANSWER_MS);
  const ask = async (...args: string[]) => (await runCommand("docker", args, { signal })).stdout;
  const [answer, endpoint] = await Promise.all([
    ask("info", "--format", "{{json .}}"),
    ask("context", "inspect", "--format", "{{.Endpoints.docker.Host}}"),
  ]);
  const info = parseInfo(answer);
  if (!info) return undefined;
  const mapsUsers = (info.SecurityOptions ?? []).some((option) => /^name=(rootless|userns)\b/.test(option));
  const drawbacks = [
    endpoint !== "" && !LOCAL_ENDPOINT.test(endpoint) && "runs on another machine",
    info.OSType !== "linux" && "does not run Linux containers",
    mapsUsers && "is rootless or remaps users, so the store would not belong to you",
  ];
  return {
    endpoint,
    memoryMiB: Math.floor(info.MemTotal / 2 ** 20),
    mapsUsers,
    drawback: drawbacks.find((drawback) => drawback !== false),
  };
}

function parseInfo(text: string): z.infer<typeof infoSchema> | undefined {
  try {
    return infoSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
