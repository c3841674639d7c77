import { type AppParts, addRoutes } from "../api/app.ts";
import { createExpress } from "../api/create-express.ts";
import { createMetrics } from "../api/metrics.ts";
import { createUploadBudget } from "../api/upload-budget.ts";
import { createIngest, type Ingest } from "../ingest/ingest.ts";
import { Jobs } from "../jobs/jobs.ts";
import { hasOpenJob } from "../jobs/read-jobs.ts";
import { BodyCache } from "../queries/body-cache.ts";
import type { Queries } from "../queries/questions.ts";
import { Snapshots } from "../queries/snapshots.ts";
import { type Connection, Database } from "../store/database.ts";
import { Disk } from "../store/disk.ts";
import { readModels } from "../store/models.ts";
import type { ProjectId } from "../store/project-id.ts";
import { createLog } from "./create-log.ts";
import { listen } from "./listen.ts";
import { VERSION } from "./package-info.ts";
import { prepareDatabase } from "./prepare-database.ts";
import { startPrivateNeo4j } from "./private-neo4j/start-private-neo4j.ts";
import type { Settings } from "./settings.ts";
import { IngestThreads } from "./threads/ingest-threads.ts";
import { createLayoutPool } from "./threads/layout-pool.ts";
import { createQueryPool } from "./threads/query-pool.ts";
import type { ThreadSettings } from "./threads/thread-settings.ts";

export interface Service {
  url: string;
  jobs: Jobs;
  ingest: Ingest;
  /** Whether the project has the model, or a job for it that has yet to end. */
  hasModel(project: ProjectId, name: string): Promise<boolean>;
  /** Finishes requests, hands jobs back, and stops the private Neo4j if there is one. */
  stop(): Promise<void>;
}

export interface StartOptions {
  progress(message: string): void;
  /** Gives up the start, and stops what has been started. */
  signal?: AbortSignal;
}

/** About 10,000 parts. Parsing or searching a larger outline would hold up the thread that serves HTTP. */
const MOST_OUTLINE_BYTES = 3_000_000;

/** Puts the service together. Resolves once it is ready. */
export async function startService(settings: Settings, { progress, signal }: StartOptions): Promise<Service> {
  const log = createLog(settings.LOG_LEVEL);
  const { app, serverOptions } = createExpress();
  const listener = await listen(settings.HOST, settings.PORT, serverOptions);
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
      : await startPrivateNeo4j({
          dataDir: settings.DATA_DIR,
          engine: settings.NEO4J_ENGINE,
          heap: settings.NEO4J_HEAP,
          progress,
          signal,
        });
    const database = new Database(server.connection);
    const threadSettings = threadSettingsOf(settings, server.connection);
    const disk = uri ? undefined : new Disk(settings.DATA_DIR);
    const threads = new IngestThreads(threadSettings, log);
    jobs = new Jobs(database, threadSettings.jobs, threads, log);
    const ingest = createIngest(database, jobs, threads.accept.bind(threads), settings.MAX_QUEUED_JOBS, disk);
    const metrics = createMetrics(database, log);
    jobs.events.on("ended", metrics.observeJob);

    const pictureLimits = { elements: settings.MAX_PICTURE_ELEMENTS, seconds: settings.PICTURE_SECONDS };
    const queryLimits = {
      threads: settings.QUERY_THREADS,
      seconds: settings.QUERY_SECONDS,
      heapMiB: settings.QUERY_MEMORY_MIB,
      exploreSeconds: settings.EXPLORE_SECONDS,
    };
    const layoutPool = createLayoutPool(pictureLimits, (err) => log.error({ err }, "worker thread failed"));
    const queryPool = createQueryPool(threadSettings, queryLimits, log, metrics.countFallbacks);
    cleanups.push(
      server.stop,
      () => database.close(),
      () => threads.close(),
      layoutPool.close,
      queryPool.close,
    );
    const queries: Queries = {
      database,
      snapshots: new Snapshots(database, log, metrics.countFallbacks, MOST_OUTLINE_BYTES),
      bodies: new BodyCache(settings.VIEW_CACHE_BYTES),
      pictureLimits,
      mostArrows: settings.MAX_VIEW_ARROWS,
      exploreLimits: {
        configurations: settings.EXPLORE_CONFIGURATIONS,
        memoryMiB: settings.EXPLORE_MEMORY_MIB,
        seconds: settings.EXPLORE_SECONDS,
      },
      ask: queryPool.ask,
      layOut: layoutPool.layOut,
    };
    listener.serve(
      addRoutes(app, {
        queries,
        ingest,
        jobs,
        log,
        metrics,
        version: VERSION,
        disk,
        limits: threadSettings.limits,
        uploadBudget: createUploadBudget(settings.MAX_BYTES_UNDER_WAY),
        uploadIdleMs: settings.UPLOAD_IDLE_SECONDS * 1000,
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
    // Open jobs first: an upload that ends between the two checks is then seen by the second.
    const hasModel: Service["hasModel"] = async (project, model) =>
      (await hasOpenJob(database, project, model)) ||
      (await readModels(database.run, [project])).some((each) => each.name === model);
    return { url: listener.url, jobs, ingest, hasModel, stop };
  } catch (thrown) {
    await stop();
    throw thrown;
  }
}

function threadSettingsOf(settings: Settings, connection: Connection): ThreadSettings {
  return {
    connection,
    dataDir: settings.NEO4J_URI ? undefined : settings.DATA_DIR,
    logLevel: settings.LOG_LEVEL,
    jobs: {
      concurrency: settings.JOB_CONCURRENCY,
      mostQueued: settings.MAX_QUEUED_JOBS,
      leaseMs: settings.LEASE_SECONDS * 1000,
      cancelMs: settings.CANCEL_SECONDS * 1000,
      retentionMs: settings.JOB_RETENTION_SECONDS * 1000,
    },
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
