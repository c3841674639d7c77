import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Database } from "../store/database.ts";
import { migrate, NewerFormat } from "../store/migrate.ts";
import { isMissingDatabase, isPassing, rootCause, setupFault } from "../store/neo4j-errors.ts";
import { SetupError } from "./setup-error.ts";

const RETRY_MS = 1000;
// A server that disagrees about TLS just closes the connection, as does a port forward with no server behind it yet.
const WAITING = "waiting for Neo4j at NEO4J_URI. If it is running, check that the URI has +s exactly if it uses TLS";

/** Waits for Neo4j for as long as it takes, and migrates it. What waiting cannot mend ends the start. */
export async function prepareDatabase(database: Database, log: Logger, signal?: AbortSignal): Promise<void> {
  for (let tries = 0; ; tries++) {
    try {
      await migrate(database);
      return;
    } catch (thrown) {
      const cause = rootCause(thrown);
      if (thrown instanceof NewerFormat) throw new SetupError(thrown.message);
      const fault = setupFault(cause);
      if (fault) throw new SetupError(`${fault}\nNeo4j's driver said: ${cause.message}`);
      if (isMissingDatabase(cause))
        throw new SetupError(`Neo4j has no database "${database.name}". Check NEO4J_DATABASE.`);
      if (!isPassing(thrown)) throw thrown;
      if (tries % 10 === 0) log.warn({ cause: cause.message }, WAITING);
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
