import { Neo4jError } from "neo4j-driver";

/** Neo4j cannot be reached, or cannot serve just now. Asking again later may work. */
export class Unavailable extends Error {}

function codeOf(thrown: unknown): string {
  return thrown instanceof Neo4jError ? thrown.code : "";
}

export function isOutOfMemory(thrown: unknown): boolean {
  return codeOf(thrown).includes("OutOfMemory");
}

export function isAuthenticationFailure(thrown: unknown): boolean {
  return codeOf(thrown).startsWith("Neo.ClientError.Security.");
}

export function isMissingDatabase(thrown: unknown): boolean {
  return codeOf(thrown) === "Neo.ClientError.Database.DatabaseNotFound";
}

/** The server understood a statement and refused it, so sending it again would not help. */
export function isStatementRejected(thrown: unknown): thrown is Neo4jError {
  return /^Neo\.(Client|Database)Error\.(Schema|Statement)\./.test(codeOf(thrown)) && !isPassing(thrown);
}

/** A lost connection, a deadlock, a change of leader, a stopped transaction: the same work may succeed later. */
export function isPassing(thrown: unknown): boolean {
  if (thrown instanceof Unavailable) return true;
  // Neo4j calls a full memory pool transient, but a write that filled it will fill it again.
  if (!(thrown instanceof Neo4jError) || isOutOfMemory(thrown)) return false;
  return (
    thrown.retryable ||
    // The driver's own errors, such as a time-out while waiting for a connection, have no server code.
    !thrown.code.startsWith("Neo.") ||
    /\.Transaction\.|\.Cluster\.|\.EntityNotFound$/.test(thrown.code)
  );
}
