import type { Limits } from "../model/limits.ts";
import type { Connection } from "../store/database.ts";

/** Plain data, since it is handed to threads. */
export interface JobSettings {
  connection: Connection;
  limits: Limits;
  logLevel: string;
  /** Jobs that one instance runs at a time. With 0 it only accepts them. */
  concurrency: number;
  mostQueued: number;
  leaseMs: number;
  cancelMs: number;
  retentionMs: number;
  keptRevisions: number;
}
