import neo4j, { type Driver, type Result, type Session, type SessionMode } from "neo4j-driver";
import pRetry, { type RetryContext } from "p-retry";
import { isBookmarkRefused, isOutOfMemory, isPassing, setupFault, Unavailable } from "./neo4j-errors.ts";
import { SharedBookmarks } from "./shared-bookmarks.ts";

export interface Connection {
  uri: string;
  username: string;
  password?: string;
  database: string;
}

/** Runs one statement, and returns its rows as objects. */
export type RunQuery = <Row>(text: string, parameters?: Record<string, unknown>) => Promise<Row[]>;

export interface OpenTransaction {
  run: RunQuery;
  commit(): Promise<void>;
  /** Rolls back unless committed. */
  close(): Promise<void>;
}

const CONNECT_MS = 3000;
/** Pauses of 10, 40, 160 and 640 ms. */
const RETRIES = { retries: 4, minTimeout: 10, factor: 4 };
/** The server ends a short transaction after this, so that an instance which froze keeps no lock. */
const SHORT_TRANSACTION_MS = 15_000;
const LONGEST_QUERY_MS = 60_000;
/** To Neo4j, no limit. A transaction that states none gets the server's `db.transaction.timeout`. */
const NO_TIMEOUT = 0;
/** A database of Neo4j 2025.06 or later may take a statement without this for Cypher 25. */
const LANGUAGE = "CYPHER 5 ";
const TICK_MS = 250;
const TICKS_BETWEEN_PROBES = 4;
const TICKS_FOR_A_PROBE = 12;

/**
 * The connection to Neo4j. The driver's managed transactions are not used: they retry for 30 s, too long for a
 * request, and repeat a write that has run out of memory.
 */
export class Database {
  readonly name: string;
  readonly #driver: Driver;
  readonly #bookmarks?: SharedBookmarks;
  #probe?: Promise<boolean>;

  constructor({ uri, username, password, database }: Connection) {
    this.name = database;
    // `bolt://` reaches one server, which has applied every commit that it has answered.
    if (uri.startsWith("neo4j")) this.#bookmarks = new SharedBookmarks(`${uri} ${database}`);
    this.#driver = neo4j.driver(uri, password === undefined ? undefined : neo4j.auth.basic(username, password), {
      disableLosslessIntegers: true,
      connectionTimeout: CONNECT_MS,
      connectionAcquisitionTimeout: 2 * CONNECT_MS,
      notificationFilter: { minimumSeverityLevel: "OFF" },
      telemetryDisabled: true,
      fetchSize: -1,
    });
  }

  /** One statement on the leader, which alone has every commit. It may be sent twice. */
  readonly run: RunQuery = (text, parameters) => this.#autoCommit("WRITE", text, parameters);

  /** One statement on any member of a cluster. The answer may be out of date, so the caller must verify it. */
  readonly runAnywhere: RunQuery = (text, parameters) => this.#autoCommit("READ", text, parameters);

  /** A short transaction. If the answer to its commit is lost `work` runs again, and must notice its own result. */
  transact<T>(work: (run: RunQuery) => Promise<T>, extraMs = 0): Promise<T> {
    return this.#persist(async () => {
      const transaction = this.begin({ timeout: SHORT_TRANSACTION_MS + Math.ceil(extraMs) });
      try {
        const result = await work(transaction.run);
        await transaction.commit();
        return result;
      } finally {
        await transaction.close();
      }
    }, LONGEST_QUERY_MS + extraMs);
  }

  /** A transaction that is never repeated and may take any time. */
  begin(config: { timeout?: number; metadata?: Record<string, string> }): OpenTransaction {
    const session = this.#session("WRITE");
    const transaction = session.beginTransaction({ ...config, timeout: config.timeout ?? NO_TIMEOUT });
    // A failure to begin also fails the first statement, which is where it is reported.
    transaction.catch((thrown) => this.#noteFailure(thrown));
    // Statements behind a failed one fail too, with errors that hide the cause.
    let cause: unknown;
    return {
      run: <Row>(text: string, parameters?: Record<string, unknown>) =>
        rowsOf<Row>(() => transaction.run(LANGUAGE + text, parameters)).catch((thrown) => {
          cause ??= thrown;
          throw cause;
        }),
      commit: () => transaction.commit(),
      close: () => close(session),
    };
  }

  /** Whether Neo4j answers a trivial query within seconds. Callers at the same time share one query. */
  answers(): Promise<boolean> {
    this.#probe ??= new Promise<boolean>((resolve) => {
      // Counted in ticks and not by the clock: time in which this thread was busy is no fault of the server's.
      const stop = everyTick((tick) => tick >= TICKS_FOR_A_PROBE && settle(false));
      const settle = (answered: boolean): void => {
        stop();
        resolve(answered);
      };
      this.#once("WRITE", "RETURN 1").then(
        () => settle(true),
        (thrown) => settle(isOutOfMemory(thrown)),
      );
    }).finally(() => {
      this.#probe = undefined;
    });
    return this.#probe;
  }

  close(): Promise<void> {
    this.#bookmarks?.close();
    return this.#driver.close();
  }

  #session(defaultAccessMode: SessionMode): Session {
    // What is read from any member is verified, which is quicker than waiting for that member to catch up.
    const bookmarkManager = defaultAccessMode === "WRITE" ? this.#bookmarks : undefined;
    return this.#driver.session({ database: this.name, defaultAccessMode, bookmarkManager });
  }

  /** After a restore the bookmarks name transactions that will never come, and every statement would fail. */
  async #noteFailure(thrown: unknown): Promise<void> {
    if (isBookmarkRefused(thrown)) await this.#bookmarks?.forget();
  }

  async #once<Row>(mode: SessionMode, text: string, parameters?: Record<string, unknown>): Promise<Row[]> {
    const session = this.#session(mode);
    try {
      return await rowsOf<Row>(() => session.run(LANGUAGE + text, parameters, { timeout: LONGEST_QUERY_MS }));
    } catch (thrown) {
      await this.#noteFailure(thrown);
      throw thrown;
    } finally {
      await close(session);
    }
  }

  #autoCommit<Row>(mode: SessionMode, text: string, parameters?: Record<string, unknown>): Promise<Row[]> {
    return this.#persist(() => this.#once<Row>(mode, text, parameters), LONGEST_QUERY_MS);
  }

  /** Repeats `attempt` through passing failures. A slow answer is waited for, but only while the server is alive. */
  #persist<T>(attempt: () => Promise<T>, longestMs: number): Promise<T> {
    let isOver = false;
    function onFailedAttempt({ error: cause, retriesLeft }: RetryContext): void {
      const fault = setupFault(cause);
      if (fault) throw new Unavailable(fault, { cause });
      const isRefused = isOutOfMemory(cause);
      if (!isRefused && !isPassing(cause)) throw cause;
      if (isRefused || isOver || retriesLeft === 0) throw new Unavailable("Neo4j is not available.", { cause });
    }
    return new Promise<T>((resolve, reject) => {
      const stop = everyTick(async (tick) => {
        if (tick % TICKS_BETWEEN_PROBES !== 0 || (tick * TICK_MS < longestMs && (await this.answers()))) return;
        isOver = true;
        stop();
        reject(new Unavailable("Neo4j does not answer."));
      });
      pRetry(attempt, { ...RETRIES, onFailedAttempt })
        .then(resolve, reject)
        .finally(stop);
    });
  }
}

/** Closing fails only where the connection is lost, and the statement that met that has reported it already. */
function close(session: Session): Promise<void> {
  return session.close().catch(() => {});
}

async function rowsOf<Row>(send: () => Result): Promise<Row[]> {
  // The driver formats a stack trace for each statement, in case it fails, and that is a fifth of its work.
  const { stackTraceLimit } = Error;
  let result: Result;
  try {
    Error.stackTraceLimit = 0;
    result = send();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
  return (await result).records.map((record) => record.toObject() as Row);
}

function everyTick(listener: (tick: number) => unknown): () => void {
  let tick = 0;
  const timer = setInterval(() => listener(++tick), TICK_MS).unref();
  return () => clearInterval(timer);
}

/** Cypher that takes a node's write lock. Neo4j protects only what is read after it. */
export function lock(variable: string): string {
  return `SET ${variable}.lock = true REMOVE ${variable}.lock`;
}
