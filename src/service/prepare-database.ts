import pRetry from "p-retry";
import type { Logger } from "pino";
import type { Database } from "../store/database.ts";
import { migrate, NewerFormat } from "../store/migrate.ts";
import { isMissingDatabase, isPassing, rootCause, setupFault } from "../store/neo4j-errors.ts";
import { SetupError } from "./setup-error.ts";

const RETRY_MS = 1000;
// A server that disagrees about TLS just closes the connection, as does a port forward with no server behind it yet.
const WAITING = "waiting for Neo4j at NEO4J_URI. If it is running, check that the URI has +s exactly if it uses TLS";

/** Waits for Neo4j for as long as it takes, and migrates it. What waiting cannot mend ends the start. */
export function prepareDatabase(database: Database, log: Logger, signal?: AbortSignal): Promise<void> {
  return pRetry(() => migrate(database), {
    retries: Number.POSITIVE_INFINITY,
    minTimeout: RETRY_MS,
    factor: 1,
    signal,
    onFailedAttempt({ error, retriesConsumed }) {
      const cause = rootCause(error);
      if (error instanceof NewerFormat) throw new SetupError(error.message);
      const fault = setupFault(cause);
      if (fault) throw new SetupError(`${fault}\nNeo4j's driver said: ${cause.message}`);
      if (isMissingDatabase(cause))
        throw new SetupError(`Neo4j has no database "${database.name}". Check NEO4J_DATABASE.`);
      if (!isPassing(error)) throw error;
      if (retriesConsumed % 10 === 0) log.warn({ cause: cause.message }, WAITING);
    },
  });
}
