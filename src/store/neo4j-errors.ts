import { Neo4jError } from "neo4j-driver";

/** Neo4j cannot be reached, or cannot serve just now. Asking again later may work. */
export class Unavailable extends Error {}

function codeOf(thrown: unknown): string {
  return thrown instanceof Neo4jError ? thrown.code : "";
}

export function isOutOfMemory(thrown: unknown): boolean {
  return codeOf(thrown).includes("OutOfMemory");
}

/** The driver wraps a failure to connect when it routes, and so do we. This is the error at the bottom. */
export function rootCause(thrown: unknown): Error {
  let cause = thrown instanceof Error ? thrown : new Error(String(thrown));
  // Below an error with a server's code there are only other wordings of it.
  while (cause.cause instanceof Error && !codeOf(cause).startsWith("Neo.")) cause = cause.cause;
  return cause;
}

function isForbidden(thrown: unknown): boolean {
  return codeOf(thrown) === "Neo.ClientError.Security.Forbidden";
}

function isReadOnly(thrown: unknown): boolean {
  return codeOf(thrown) === "Neo.ClientError.General.WriteOnReadOnlyAccessDatabase";
}

/** The server does not know a bookmark's transaction, as after a restore. */
export function isBookmarkRefused(thrown: unknown): boolean {
  return /\.Transaction\.(InvalidBookmark|BookmarkTimeout)/.test(codeOf(thrown));
}

/** What is wrong and what to do, if the cause lies in how the service or Neo4j is set up. Trying again cannot mend it. */
export function setupFault(thrown: unknown): string | undefined {
  const cause = rootCause(thrown);
  if (!(cause instanceof Neo4jError)) return undefined;
  if (isForbidden(cause)) {
    return "The Neo4j user of NEO4J_USERNAME lacks a privilege. It needs ACCESS, MATCH, WRITE, NAME MANAGEMENT, CREATE INDEX, SHOW INDEX and CREATE CONSTRAINT.";
  }
  if (cause.code.endsWith(".CredentialsExpired")) {
    return "Neo4j wants its user's password changed first. Change it, and set NEO4J_PASSWORD to the new one.";
  }
  if (cause.code.startsWith("Neo.ClientError.Security.") && !cause.retryable) {
    return "Neo4j refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD.";
  }
  if (isReadOnly(cause)) return "The database is read-only. Make it writable, or check NEO4J_URI and NEO4J_DATABASE.";
  if (cause.code.startsWith("Neo.")) return undefined;
  // The driver keeps only the text of what went wrong on the socket.
  if (/\scertificate\b/i.test(cause.message)) {
    return "Neo4j's TLS certificate was not accepted. It must be in date and name the host of NEO4J_URI. Give its authority in NODE_EXTRA_CA_CERTS, or write +ssc for +s in NEO4J_URI to accept any certificate.";
  }
  if (cause.message.includes("Server responded HTTP")) {
    return "NEO4J_URI names an HTTP port. Give Neo4j's Bolt port, which is usually 7687.";
  }
  return undefined;
}

export function isMissingDatabase(thrown: unknown): boolean {
  return codeOf(thrown) === "Neo.ClientError.Database.DatabaseNotFound";
}

/** The server understood a statement and refused it, so sending it again would not help. */
export function isStatementRejected(thrown: unknown): thrown is Neo4jError {
  if (isForbidden(thrown) || isReadOnly(thrown)) return true;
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
