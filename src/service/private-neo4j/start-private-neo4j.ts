import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Connection, Database } from "../../store/database.ts";
import { SetupError } from "../setup-error.ts";
import { chooseEngine } from "./choose-engine.ts";
import { removeLeftoverContainer } from "./docker-engine.ts";
import type { Engine, EngineChoice, RunningServer } from "./engine.ts";
import { stopLeftoverProcess } from "./java-engine.ts";
import { lockFolder } from "./lock-folder.ts";

export const PRIVATE_SETTINGS = {
  "server.http.enabled": "false",
  "dbms.usage_report.enabled": "false",
  "client.allow_telemetry": "false",
  // Without this an empty store takes 515 MB instead of 2 MB.
  "db.tx_log.preallocate": "false",
  // By default 2 GB of transaction logs are kept, for clusters and incremental backups. Recovery needs only those
  // since the last checkpoint. Whole files are dropped, and only at a checkpoint, so both come more often.
  "db.tx_log.rotation.retention_policy": "keep_none",
  "db.tx_log.rotation.size": "16m",
  "db.checkpoint.interval.time": "1m",
  // A stop would twice wait 5 s for its network to fall quiet. The service has closed its connections by then.
  "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
};

const START_MS = 180_000;
const RESTART_PAUSE_MS = 1000;

export interface LocalNeo4j {
  connection: Connection;
  stop(): Promise<void>;
}

export interface LocalOptions {
  dataDir: string;
  engine?: EngineChoice;
  /** Further Neo4j settings, by their names in `neo4j.conf`. */
  settings?: Record<string, string>;
  /** Such as `4g`. */
  heap?: string;
  /** By default, a free one. */
  port?: number;
  progress(message: string): void;
  /** Gives up the start, and stops what has been started. After the start, a server that ends stays ended. */
  signal?: AbortSignal;
}

/** Runs a private Neo4j on loopback, with its store under `dataDir`, and starts it again if it dies. */
export async function startPrivateNeo4j(local: LocalOptions): Promise<LocalNeo4j> {
  const { dataDir, heap, port, progress, signal } = local;
  const home = await makeHome(dataDir);
  const unlock = await lockFolder(join(home, ".."));
  try {
    const settings = { ...PRIVATE_SETTINGS, ...local.settings };
    const options = { home, password: await passwordOf(home), settings, heap, progress, signal };
    const engine = await chooseEngine(local.engine ?? "auto", options);
    // The killed service may have used the other engine.
    await Promise.all([stopLeftoverProcess(options), removeLeftoverContainer(options)]);
    const boltPort = port ?? (await freePort());
    const connection = {
      uri: `bolt://127.0.0.1:${boltPort}`,
      username: "neo4j",
      password: options.password,
      database: "neo4j",
    };
    progress(`Starting a private Neo4j at ${connection.uri}, with its data and password in ${home}`);
    const server = await engine.launch(boltPort);
    await untilReady(engine, server, connection, signal).catch(async (thrown) => {
      await server.stop();
      throw thrown;
    });
    const stopServer = supervise(server, () => engine.launch(boltPort), progress, signal);
    return { connection, stop: () => stopServer().finally(unlock) };
  } catch (thrown) {
    await unlock();
    throw thrown;
  }
}

async function makeHome(dataDir: string): Promise<string> {
  try {
    await mkdir(join(dataDir, "neo4j"), { recursive: true, mode: 0o700 });
    return await realpath(join(dataDir, "neo4j"));
  } catch (thrown) {
    throw new SetupError(
      `DATA_DIR cannot be used: ${(thrown as Error).message}. Choose a folder that you may write to.`,
    );
  }
}

async function passwordOf(home: string): Promise<string> {
  const file = join(home, "password");
  if (!existsSync(file)) {
    if (existsSync(join(home, "data", "databases"))) {
      throw new SetupError(`${file} is missing, and the store beside it needs that password. Restore the file.`);
    }
    await writeFile(file, randomBytes(24).toString("hex"), { mode: 0o600 });
  }
  return (await readFile(file, "utf8")).trim();
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function untilReady(
  engine: Engine,
  server: RunningServer,
  connection: Connection,
  signal?: AbortSignal,
): Promise<void> {
  const database = new Database(connection);
  try {
    for (const deadline = Date.now() + START_MS; Date.now() < deadline; ) {
      signal?.throwIfAborted();
      if (await database.answers()) return;
      if (await Promise.race([server.ended.then(() => true), sleep(200, false)])) break;
    }
    throw new SetupError(
      `The private Neo4j did not start. It last wrote:\n${await server.lastOutput()}\n${engine.advice}`,
    );
  } finally {
    await database.close();
  }
}

/** Launches the server again whenever it ends, until the returned function stops it. */
function supervise(
  first: RunningServer,
  launch: () => ReturnType<Engine["launch"]>,
  progress: (message: string) => void,
  signal?: AbortSignal,
) {
  let isStopping = false;
  let current = Promise.resolve(first);
  void (async () => {
    while (!isStopping) {
      await (await current).ended;
      if (!isStopping) await sleep(RESTART_PAUSE_MS);
      // A service manager signals every process of a service at once, so the server can end before it is stopped.
      if (isStopping || signal?.aborted) return;
      progress("The private Neo4j has ended. Starting it again");
      current = launch().catch((thrown: Error) => {
        progress(thrown.message);
        return first;
      });
    }
  })();
  return async (): Promise<void> => {
    isStopping = true;
    await (await current).stop();
  };
}
