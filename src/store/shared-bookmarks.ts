import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { BookmarkManager } from "neo4j-driver";

type Update = [previous: string[], next: string[]];

/**
 * The bookmarks of a whole process. Each thread has its own driver: one commits a job, and another reads its result.
 * A cluster's new leader has every commit but may not have applied it yet, and a bookmark makes it wait.
 */
export class SharedBookmarks implements BookmarkManager {
  readonly #known = new Set<string>();
  readonly #channel: BroadcastChannel;
  #isClosed = false;

  /** Those with the same `name` share their bookmarks. */
  constructor(name: string) {
    this.#channel = new BroadcastChannel(`bookmarks of ${name}`);
    this.#channel.onmessage = (event) => this.#apply((event as { data: Update }).data);
    this.#channel.unref();
  }

  async getBookmarks(): Promise<string[]> {
    // Word of a job's end travels by another port, and can overtake the bookmark that was posted before it.
    for (let next = this.#receive(); next; next = this.#receive()) this.#apply(next.message);
    return [...this.#known];
  }

  async updateBookmarks(previous: Iterable<string>, next: Iterable<string>): Promise<void> {
    const update: Update = [[...previous], [...next]];
    // While nothing is written, each read gives back the bookmark that it sent.
    if (update[0].join() === update[1].join()) return;
    this.#apply(update);
    if (!this.#isClosed) this.#channel.postMessage(update);
  }

  async forget(): Promise<void> {
    await this.updateBookmarks(await this.getBookmarks(), []);
  }

  close(): void {
    this.#isClosed = true;
    this.#channel.close();
  }

  #receive(): { message: Update } | undefined {
    if (this.#isClosed) return undefined;
    // Node takes a BroadcastChannel here, although its types do not say so.
    return receiveMessageOnPort(this.#channel as unknown as MessagePort);
  }

  #apply([previous, next]: Update): void {
    for (const bookmark of previous) this.#known.delete(bookmark);
    for (const bookmark of next) this.#known.add(bookmark);
  }
}
