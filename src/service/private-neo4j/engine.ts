export const NEO4J_VERSION = "5.26.30";

export const ENGINE_CHOICES = ["auto", "docker", "java"] as const;
export type EngineChoice = (typeof ENGINE_CHOICES)[number];

/** Recovery then applies each whole transaction, and cuts off what cannot be read after the last. */
export const REPAIR_SETTINGS = { "internal.dbms.tx_log.fail_on_corrupted_log_files": "false" };

export interface EngineOptions {
  /** The server's own folder. Its store is in `data` below. */
  home: string;
  password: string;
  /** Neo4j settings, by their names in `neo4j.conf`. */
  settings: Record<string, string>;
  heap?: string;
  progress(message: string): void;
  /** Gives up a download. */
  signal?: AbortSignal;
}

export interface RunningServer {
  /** Settles when the server has ended, for whatever reason. */
  ended: Promise<void>;
  stop(): Promise<void>;
  /** For a server that has failed. A stop would write its log's buffer a second time, and so damage the log. */
  kill(): Promise<void>;
  /** The last lines that the server wrote. */
  lastOutput(): Promise<string>;
}

/** A way to run Neo4j. */
export interface Engine {
  /** What to try if the server does not start. */
  advice: string;
  /**
   * Starts a server on this loopback port. It does not answer yet. For a repair it gets `REPAIR_SETTINGS`, and all the
   * heap that the machine can give.
   */
  launch(port: number, isRepair: boolean): Promise<RunningServer>;
}
