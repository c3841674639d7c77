import type { Packing } from "./packing.ts";

export const UNKNOWN = 0;

const FIRST_CELLS = 256;
/** Past 16 MB nothing more is remembered, and each further step is taken anew. */
const MOST_CELLS = 1 << 22;
const FIRST_LINKS = 16;
const HEAD = 4;

/** Where one input leads from a configuration by one way. */
export interface Change {
  isCertain: boolean;
  /** Each word that changes, followed by the bits that flip in it. */
  flips: number[];
}

/**
 * Remembers changes by the slots that their steps have used. Any configuration that agrees on those has the same, so
 * nearly all steps of a large search are a few lookups here, and the runner takes only the first of each kind.
 *
 * Each input has a tree, and all stand in one array. A link is a node's place, a leaf's place negated, or `UNKNOWN`.
 * - A node is its slot's word, shift and mask, the count of its links, and then a link for each code below that count.
 * - A leaf is the count of its changes. Each is 1 if it is certain, the count of its words, and then its flips.
 */
export class MoveTable {
  cells: Int32Array;
  #used: number;
  readonly #packing: Packing;

  /** The first cells are the inputs' links. Cell 0 is no leaf's place, since it has no sign. */
  constructor(inputs: number, packing: Packing) {
    this.cells = new Int32Array(inputs + FIRST_CELLS);
    this.#used = inputs + 1;
    this.#packing = packing;
  }

  get isFull(): boolean {
    return this.#used >= MOST_CELLS;
  }

  /** The place of the leaf for this input in this configuration, or `UNKNOWN`. */
  find(input: number, key: Int32Array): number {
    const { cells } = this;
    let link = cells[input] as number;
    while (link > 0) {
      const code =
        ((key[cells[link] as number] as number) >>> (cells[link + 1] as number)) & (cells[link + 2] as number);
      link = code < (cells[link + 3] as number) ? (cells[link + HEAD + code] as number) : UNKNOWN;
    }
    return -link | 0;
  }

  /** `used` are the slots in the order in which the steps first came to them. */
  add(input: number, key: Int32Array, used: Iterable<number>, changes: readonly Change[]): void {
    let link = input;
    for (const slot of used) {
      const [word, shift, mask] = this.#packing.placeOf(slot);
      const code = ((key[word] as number) >>> shift) & mask;
      if (mask === 0) continue;
      if (code > MOST_CELLS >> 4) return;
      const node = this.cells[link] as number;
      const links = node === UNKNOWN ? 0 : (this.cells[node + 3] as number);
      if (code >= links) {
        const wider = Math.min(mask + 1, Math.max(FIRST_LINKS, 2 * code));
        const place = this.#reserve(HEAD + wider);
        this.cells.set([word, shift, mask, wider], place);
        this.cells.copyWithin(place + HEAD, node + HEAD, node + HEAD + links);
        this.cells[link] = place;
      }
      link = (this.cells[link] as number) + HEAD + code;
    }
    const leaf = [
      changes.length,
      ...changes.flatMap(({ isCertain, flips }) => [Number(isCertain), flips.length / 2, ...flips]),
    ];
    const place = this.#reserve(leaf.length);
    this.cells.set(leaf, place);
    this.cells[link] = -place;
  }

  #reserve(count: number): number {
    const place = this.#used;
    this.#used += count;
    if (this.#used > this.cells.length) {
      const { cells } = this;
      this.cells = new Int32Array(2 * this.#used);
      this.cells.set(cells);
    }
    return place;
  }
}
