import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Database } from "../store/database.ts";
import { migrate, NewerFormat } from "../store/migrate.ts";
import { isAuthenticationFailure, isMissingDatabase, isPassing, Unavailable } from "../store/neo4j-errors.ts";
import { SetupError } from "./setup-error.ts";

const RETRY_MS = 1000;

/** Waits for Neo4j for as long as it takes, and migrates it. What waiting cannot mend ends the start. */
export async function prepareDatabase(database: Database, log: Logger, signal?: AbortSignal): Promise<void> {
  for (let tries = 0; ; tries++) {
    try {
      await migrate(database);
      return;
    } catch (thrown) {
      const cause = thrown instanceof Unavailable ? (thrown.cause ?? thrown) : thrown;
      if (thrown instanceof NewerFormat) throw new SetupError(thrown.message);
      if (isAuthenticationFailure(cause)) {
        throw new SetupError(
          `Neo4j refused the login or the user's rights. Check NEO4J_USERNAME and NEO4J_PASSWORD. (${(cause as Error).message})`,
        );
      }
      if (isMissingDatabase(cause))
        throw new SetupError(`Neo4j has no database "${database.name}". Check NEO4J_DATABASE.`);
      if (!isPassing(thrown)) throw thrown;
      if (tries % 10 === 0) log.warn({ cause: (cause as Error).message }, "waiting for Neo4j at NEO4J_URI");
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
