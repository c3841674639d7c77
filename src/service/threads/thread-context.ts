// Parsing, walking, checking and packing for Neo4j all block. So they happen in worker threads, and not on the thread
// that serves HTTP. Each has a connection of its own.

import { workerData } from "piscina";
import { Database } from "../../store/database.ts";
import { Disk } from "../../store/disk.ts";
import { createLog } from "../create-log.ts";
import type { ThreadSettings } from "./thread-settings.ts";

export const settings: ThreadSettings = workerData;
export const database = new Database(settings.connection);
export const disk = settings.dataDir === undefined ? undefined : new Disk(settings.dataDir);
export const log = createLog(settings.logLevel);
