import { existsSync } from "node:fs";
import { mkdir, open, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "nano-spawn";
import { SetupError } from "../setup-error.ts";
import { type Engine, type EngineOptions, REPAIR_SETTINGS, type RunningServer } from "./engine.ts";
import { fetchServer } from "./fetch-server.ts";
import { lastLines, runCommand } from "./run-command.ts";

const JAVA_FLAGS = [
  ...["java.nio", "java.io", "sun.nio.ch"].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
  "-Dio.netty.tryReflectionSetAccessible=true",
  "-XX:+ExitOnOutOfMemoryError",
  // A large commit reads gigabytes of heap at random.
  ...(process.platform === "linux" ? ["-XX:+UseTransparentHugePages"] : []),
];
const STOP_MS = 30_000;

const pidFileOf = (home: string): string => join(home, "server.pid");

/** Neo4j from its makers' Maven artifacts, on the machine's Java. */
export async function javaEngine(java: string, options: EngineOptions): Promise<Engine> {
  const { home, password, heap } = options;
  const classPath = ["-cp", join(await fetchServer(options.progress), "*")];
  const pidFile = pidFileOf(home);
  const logFile = join(home, "server.log");
  const confFolder = join(home, "conf");

  async function setPasswordOnce(): Promise<void> {
    if (existsSync(join(home, "data", "databases"))) return;
    // In a file of arguments, since any user of the machine can read a command line.
    const argumentFile = join(home, "arguments");
    await writeFile(argumentFile, `org.neo4j.cli.AdminTool dbms set-initial-password ${password}`, { mode: 0o600 });
    const env = { NEO4J_HOME: home, NEO4J_CONF: confFolder };
    const result = await runCommand(java, [...classPath, `@${argumentFile}`], { env });
    await rm(argumentFile);
    if (!result.ok) throw new SetupError(`Neo4j's password could not be set:\n${lastLines(result.output)}`);
  }

  return {
    advice: "It ran on Java. To run it in Docker, set NEO4J_ENGINE=docker.",
    async launch(port, isRepair): Promise<RunningServer> {
      const address = `127.0.0.1:${port}`;
      const settings = {
        ...options.settings,
        ...(isRepair && REPAIR_SETTINGS),
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.listen_address": address,
        "server.bolt.advertised_address": address,
      };
      await mkdir(confFolder, { recursive: true });
      await writeFile(
        join(confFolder, "neo4j.conf"),
        Object.entries(settings).map(([key, value]) => `${key}=${value}\n`),
      );
      await setPasswordOnce();

      const log = await open(logFile, "w");
      const main = [
        "org.neo4j.server.CommunityEntryPoint",
        `--home-dir=${home}`,
        `--config-dir=${confFolder}`,
        "--console-mode",
      ];
      const heapFlags = isRepair ? ["-XX:MaxRAMPercentage=80"] : heap ? [`-Xmx${heap}`] : [];
      // Detached, so that Ctrl-C reaches the service alone, which still needs Neo4j to hand its jobs back.
      const server = spawn(java, [...JAVA_FLAGS, ...heapFlags, ...classPath, ...main], {
        detached: true,
        stdio: ["ignore", log.fd, log.fd],
      });
      let hasEnded = false;
      const noteEnd = (): void => {
        hasEnded = true;
      };
      const ended = server.then(noteEnd, noteEnd);
      // A server that could not be started has no process, and counts as one that has ended.
      const pid = (await server.nodeChildProcess.catch(() => undefined))?.pid;
      // The server runs by now, so a disk that is too full for this file must not fail the launch.
      await Promise.allSettled([writeFile(pidFile, String(pid)), log.close()]);
      async function end(signals?: NodeJS.Signals[]): Promise<void> {
        if (!hasEnded && pid) await stopProcess(pid, signals);
        await rm(pidFile, { force: true });
      }
      return {
        ended,
        stop: () => end(),
        kill: () => end(["SIGKILL"]),
        lastOutput: async () => `${lastLines(await readFile(logFile, "utf8"))}\n(from ${logFile})`,
      };
    },
  };
}

/** Stops a server that a killed service left running on this folder. */
export async function stopLeftoverProcess({ home, progress }: EngineOptions): Promise<void> {
  const pid = Number(await readFile(pidFileOf(home), "utf8").catch(() => ""));
  // After a reboot the number may be another program's.
  if (pid > 0 && (await commandLineOf(pid)).includes(`--home-dir=${home}`)) {
    progress("Stopping the Neo4j that an earlier run left behind");
    await stopProcess(pid);
  }
}

/** Empty once the process has ended. */
async function commandLineOf(pid: number): Promise<string> {
  if (process.platform === "linux") return readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "");
  const { ok, output } =
    process.platform === "win32"
      ? await runCommand("powershell", [
          "-Command",
          `(Get-CimInstance Win32_Process -Filter "ProcessId=${pid}").CommandLine`,
        ])
      : await runCommand("ps", ["-ww", "-o", "args=", "-p", String(pid)]);
  return ok ? output : "";
}

async function stopProcess(pid: number, signals: NodeJS.Signals[] = ["SIGTERM", "SIGKILL"]): Promise<void> {
  for (const signal of signals) {
    try {
      process.kill(pid, signal);
    } catch {
      return;
    }
    for (const deadline = Date.now() + STOP_MS; Date.now() < deadline; await sleep(100)) {
      if ((await commandLineOf(pid)) === "") return;
    }
  }
}
