import { LRUCache } from "lru-cache";
import type { Outline } from "../records/outline.ts";
import { outlineBytes, readOutline } from "../store/archive.ts";
import type { RunQuery } from "../store/database.ts";
import type { ModelRevision } from "../store/models.ts";
import { buildPartTree, type PartTree } from "../views/part-tree.ts";

/** The outline is larger than this thread may open. */
export class LargeOutline extends Error {}

const CACHED_CHARACTERS = 32_000_000;
/** What remembering that an outline is too large costs. */
const NOTE_CHARACTERS = 100;

/** The part trees of stored outlines of up to `mostBytes`, whose paths together are no longer. */
export class PartTrees {
  readonly #trees: LRUCache<string, { tree?: PartTree }, string>;

  constructor(run: RunQuery, mostBytes?: number) {
    this.#trees = new LRUCache({
      maxSize: CACHED_CHARACTERS,
      ignoreFetchAbort: true,
      async fetchMethod(hash, _stale, { context: modelKey, options }) {
        options.size = NOTE_CHARACTERS;
        if (mostBytes !== undefined && (await outlineBytes(run, modelKey, hash)) > mostBytes) return {};
        const { outline, characters } = await readOutline(run, modelKey, hash);
        if (mostBytes !== undefined && pathCharacters(outline) > mostBytes) return {};
        options.size = Math.min(characters, CACHED_CHARACTERS);
        return { tree: buildPartTree(outline) };
      },
    });
  }

  async open({ key, outline }: ModelRevision): Promise<PartTree> {
    const { tree } = this.#trees.get(outline) ?? (await this.#trees.forceFetch(outline, { context: key }));
    if (!tree) throw new LargeOutline();
    return tree;
  }

  /** The tree, if it is at hand. */
  peek({ outline }: ModelRevision): PartTree | undefined {
    return this.#trees.peek(outline)?.tree;
  }
}

/** A search reads every path, and a deep model's paths are far longer than its outline. */
function pathCharacters({ parts }: Outline): number {
  const lengths = new Map<string | null, number>();
  for (const { id, parent_id, name } of parts) lengths.set(id, (lengths.get(parent_id) ?? 0) + 1 + name.length);
  return [...lengths.values()].reduce((sum, length) => sum + length, 0);
}

/** What `work` gives, or nothing if it needs a larger outline than this thread may open. */
export function unlessLarge<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((thrown) => {
    if (!(thrown instanceof LargeOutline)) throw thrown;
    return undefined;
  });
}
