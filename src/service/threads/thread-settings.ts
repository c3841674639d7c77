import type { JobSettings } from "../../jobs/job-settings.ts";
import type { Limits } from "../../model/limits.ts";
import type { Connection } from "../../store/database.ts";

/** What each worker thread is started with. */
export interface ThreadSettings {
  connection: Connection;
  /** The private Neo4j's. Another server's disk is not ours to see. */
  dataDir?: string;
  logLevel: string;
  limits: Limits;
  jobs: JobSettings;
  keptRevisions: number;
}
