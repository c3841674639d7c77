import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { type Connection, Database } from "../../store/database.ts";
import { Disk } from "../../store/disk.ts";
import { SetupError } from "../setup-error.ts";
import { bringUp, untilRoom } from "./bring-up.ts";
import { chooseEngine } from "./choose-engine.ts";
import { removeLeftoverContainer } from "./docker-engine.ts";
import type { EngineChoice } from "./engine.ts";
import { stopLeftoverProcess } from "./java-engine.ts";
import { lockFolder } from "./lock-folder.ts";
import { supervise } from "./supervise.ts";

export const PRIVATE_SETTINGS = {
  "server.http.enabled": "false",
  "dbms.usage_report.enabled": "false",
  "client.allow_telemetry": "false",
  // By default 2 GB of transaction logs are kept, for clusters and incremental backups. Recovery needs only those
  // since the last checkpoint. Whole files are dropped, and only at a checkpoint, so both come more often.
  "db.tx_log.rotation.retention_policy": "keep_none",
  // Each file's space is set aside when it is begun, so that a disk which fills tears no small write.
  "db.tx_log.rotation.size": "16m",
  "db.checkpoint.interval.time": "1m",
  // Each of the store's files would grow by 32 MiB or a tenth at once, so that no write's need of room could be told.
  "db.store.files.preallocate": "false",
  // A stop would twice wait 5 s for its network to fall quiet. The service has closed its connections by then.
  "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
};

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

/** Runs a private Neo4j on loopback, with its store under `dataDir`, and starts it again if it dies or cannot write. */
export async function startPrivateNeo4j(local: LocalOptions): Promise<LocalNeo4j> {
  const { dataDir, heap, progress } = local;
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ...(local.signal ? [local.signal] : [])]);
  const home = await makeHome(dataDir);
  const disk = new Disk(dataDir);
  // The lock and the password need room too.
  await untilRoom({ progress, signal }, () => disk.lackToStart());
  const unlock = await lockFolder(join(home, ".."));
  let system: Database | undefined;
  const leave = (): Promise<unknown> => Promise.all([system?.close(), unlock()]);
  try {
    const settings = { ...PRIVATE_SETTINGS, ...local.settings };
    const options = { home, password: await passwordOf(home), settings, heap, progress, signal };
    const engine = await chooseEngine(local.engine ?? "auto", options);
    // The killed service may have used the other engine.
    await Promise.all([stopLeftoverProcess(options), removeLeftoverContainer(options)]);
    const port = local.port ?? (await freePort());
    const connection = { uri: `bolt://127.0.0.1:${port}`, username: "neo4j", password: options.password };
    progress(`Starting a private Neo4j at ${connection.uri}, with its data and password in ${home}`);
    system = new Database({ ...connection, database: "system" });
    const site = { engine, port, disk, system, hasStore: () => hasStore(home), progress, signal };
    const stopServer = supervise(await bringUp(site), site);
    return {
      connection: { ...connection, database: "neo4j" },
      stop() {
        stopping.abort();
        return stopServer().finally(leave);
      },
    };
  } catch (thrown) {
    await leave();
    throw thrown;
  }
}

function hasStore(home: string): boolean {
  return existsSync(join(home, "data", "databases"));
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
    if (hasStore(home)) {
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
