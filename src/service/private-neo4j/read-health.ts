import type { Database } from "../../store/database.ts";
import { rootCause } from "../../store/neo4j-errors.ts";

/**
 * After a write that fails, Neo4j's process goes on, and its database is of no use until the process is started again.
 * It has `failed` if it refuses every statement. It is `read-only` if it found in time that its next log would not fit.
 */
export type Health = "well" | "read-only" | "failed" | "silent";

/** `system` is a connection to the database of that name, which answers even if ours does not. */
export async function readHealth(system: Database): Promise<Health> {
  try {
    const databases = await system.run<{ access: string; currentStatus: string; statusMessage: string }>(
      "SHOW DATABASES YIELD access, currentStatus, statusMessage",
    );
    if (databases.some(({ statusMessage }) => statusMessage)) return "failed";
    if (databases.some(({ currentStatus }) => currentStatus !== "online")) return "silent";
    return databases.some(({ access }) => access === "read-only") ? "read-only" : "well";
  } catch (thrown) {
    return rootCause(thrown).message.includes("needs to be restarted") ? "failed" : "silent";
  }
}
