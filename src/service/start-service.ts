import { type AppParts, createApp } from "../api/app.ts";
import { createMetrics } from "../api/metrics.ts";
import type { JobSettings } from "../jobs/job-settings.ts";
import { Jobs } from "../jobs/jobs.ts";
import { createBodyCache } from "../queries/body-cache.ts";
import { recordReader } from "../queries/part-records.ts";
import { Snapshots } from "../queries/snapshots.ts";
import { Painter } from "../render/painter.ts";
import { type Connection, Database } from "../store/database.ts";
import { createLog } from "./create-log.ts";
import { listen } from "./listen.ts";
import { VERSION } from "./package-info.ts";
import { prepareDatabase } from "./prepare-database.ts";
import { startPrivateNeo4j } from "./private-neo4j/start-private-neo4j.ts";
import type { Settings } from "./settings.ts";

export interface Service {
  url: string;
  jobs: Jobs;
  /** Finishes requests, hands jobs back, and stops the private Neo4j if there is one. */
  stop(): Promise<void>;
}

export interface StartOptions {
  progress(message: string): void;
  /** Gives up the start, and stops what has been started. */
  signal?: AbortSignal;
}

/** Puts the service together. Resolves once it is ready. */
export async function startService(settings: Settings, { progress, signal }: StartOptions): Promise<Service> {
  const log = createLog(settings.LOG_LEVEL);
  const listener = await listen(settings.HOST, settings.PORT);
  let phase: ReturnType<AppParts["phase"]> = "starting";
  let jobs: Jobs | undefined;
  const cleanups: (() => Promise<void>)[] = [];
  const stop = async (): Promise<void> => {
    phase = "stopping";
    await Promise.all([listener.close(), jobs?.stop()]);
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  };

  try {
    const { NEO4J_URI: uri, NEO4J_USERNAME: username, NEO4J_PASSWORD: password, NEO4J_DATABASE: name } = settings;
    const server = uri
      ? { connection: { uri, username, password, database: name }, stop: async () => {} }
      : await startPrivateNeo4j({ dataDir: settings.DATA_DIR, heap: settings.NEO4J_HEAP, progress, signal });
    const database = new Database(server.connection);
    const jobSettings = jobSettingsOf(settings, server.connection);
    const started = new Jobs(database, jobSettings, log);
    jobs = started;
    cleanups.push(
      server.stop,
      () => database.close(),
      () => started.close(),
    );

    const metrics = createMetrics(database);
    jobs.events.on("ended", metrics.observeJob);
    const catalog = {
      database,
      snapshots: new Snapshots(database),
      readRecords: recordReader(database, metrics.countFallbacks),
      cached: createBodyCache(settings.VIEW_CACHE_BYTES),
      painter: new Painter({ elements: settings.MAX_PICTURE_ELEMENTS, seconds: settings.PICTURE_SECONDS }),
    };
    cleanups.push(() => catalog.painter.close());
    listener.serve(
      createApp({
        catalog,
        jobs,
        log,
        metrics,
        version: VERSION,
        limits: jobSettings.limits,
        waitMs: settings.WAIT_SECONDS * 1000,
        tokens: settings.API_TOKENS,
        corsOrigins: settings.CORS_ORIGINS,
        allowedHosts: settings.ALLOWED_HOSTS.map((host) => host.toLowerCase()),
        phase: () => phase,
      }),
    );

    await prepareDatabase(database, log, signal);
    jobs.start();
    phase = "serving";
    log.info({ url: listener.url, version: VERSION }, "ready");
    return { url: listener.url, jobs, stop };
  } catch (thrown) {
    await stop();
    throw thrown;
  }
}

function jobSettingsOf(settings: Settings, connection: Connection): JobSettings {
  return {
    connection,
    logLevel: settings.LOG_LEVEL,
    concurrency: settings.JOB_CONCURRENCY,
    mostQueued: settings.MAX_QUEUED_JOBS,
    leaseMs: settings.LEASE_SECONDS * 1000,
    cancelMs: settings.CANCEL_SECONDS * 1000,
    retentionMs: settings.JOB_RETENTION_SECONDS * 1000,
    keptRevisions: settings.KEPT_REVISIONS,
    limits: {
      uploadBytes: settings.MAX_UPLOAD_BYTES,
      records: settings.MAX_RECORDS,
      nesting: settings.MAX_NESTING,
      nameLength: settings.MAX_NAME_LENGTH,
      aliasExpansion: settings.MAX_ALIAS_EXPANSION,
    },
  };
}
