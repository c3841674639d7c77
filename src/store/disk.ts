import { readdir, stat, statfs } from "node:fs/promises";
import { join } from "node:path";

const MIB = 2 ** 20;
/** A new store's logs take 34 MiB, and Neo4j sets 16 MiB aside each time that it begins another. */
const TO_START_BYTES = 40 * MIB;
/** Every write leaves this much, so that jobs can still be ended, and Neo4j can start again. */
const HEADROOM_BYTES = 64 * MIB;

/** A write was refused before it could fill the disk. */
export class DiskFull extends Error {}

/** The disk under the private Neo4j. Neo4j stops serving at a write that fails, so none may be tried that cannot fit. */
export class Disk {
  readonly #dataDir: string;
  /** What this thread's commits that are under way will take. */
  #promisedBytes = 0;

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
  }

  /** Runs `commit`, or throws `DiskFull` if there is no room for that many bytes. */
  async withRoomFor<T>(bytes: number, commit: () => Promise<T>): Promise<T> {
    this.#promisedBytes += bytes;
    try {
      const lack = await this.#lack(HEADROOM_BYTES + this.#promisedBytes);
      if (lack) throw new DiskFull(`${lack} Make room there, and try again.`);
      return await commit();
    } finally {
      this.#promisedBytes -= bytes;
    }
  }

  /** A sentence that says so, if Neo4j has no room to start. */
  lackToStart(): Promise<string | undefined> {
    return this.#lack(TO_START_BYTES);
  }

  /** The same for a repair, which has room to spare, since a write that fails in it would be dropped. */
  async lackToRepair(): Promise<string | undefined> {
    return this.#lack(HEADROOM_BYTES + 2 * (await this.#loggedBytes()));
  }

  async #lack(bytes: number): Promise<string | undefined> {
    const [{ bavail, blocks, bsize }, logged] = await Promise.all([statfs(this.#dataDir), this.#loggedBytes()]);
    const free = bavail * bsize;
    // A commit goes to the log at once, and takes as much again in the store at the next checkpoint or recovery.
    const needed = bytes + logged;
    // Some network file systems tell no size.
    if (free >= needed || blocks === 0) return undefined;
    const inMiB = (amount: number): string => `${amount.toLocaleString("en")} MiB`;
    return `The disk that holds ${this.#dataDir} (DATA_DIR) is too full: it has ${inMiB(Math.floor(free / MIB))} free, and ${inMiB(Math.ceil(needed / MIB))} are needed.`;
  }

  async #loggedBytes(): Promise<number> {
    const folder = join(this.#dataDir, "neo4j", "data", "transactions", "neo4j");
    // A new store has no logs yet, and Neo4j may drop one at any moment.
    const files = await readdir(folder).catch(() => []);
    const found = await Promise.all(files.map((file) => stat(join(folder, file)).catch(() => ({ size: 0 }))));
    return found.reduce((sum, { size }) => sum + size, 0);
  }
}
