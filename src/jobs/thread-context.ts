// Parsing, walking and packing for Neo4j all block, so they happen in worker threads, each with a connection of
// its own, and not on the thread that serves HTTP.

import { workerData } from "piscina";
import { createLog } from "../log/create-log.ts";
import { Database } from "../store/database.ts";
import type { JobSettings } from "./job-settings.ts";

export const settings: JobSettings = workerData;
export const database = new Database(settings.connection);
export const log = createLog(settings.logLevel);
