import type { Packing } from "./packing.ts";

export const UNKNOWN = 0;

const FIRST_CELLS = 256;
/** Past 16 MB nothing more is remembered, and each further step is taken anew. */
const MOST_CELLS = 1 << 22;
/** A node has a cell for each value of its field. */
const MOST_BITS = 10;

/** Where one input leads from a configuration, over all values of the guards. */
export interface Moves {
  /** For each other configuration that it leads to: each word that changes, and the bits that flip in it. */
  changes: number[][];
  /** The fields that the steps have read, in order. Without them, the moves are not remembered. */
  reads?: Iterable<number>;
}

/**
 * Remembers moves by the fields that they have read. Any configuration that agrees on those has the same moves, so
 * nearly all steps of a large search are a few lookups here, and the runner takes only the first of each kind.
 *
 * Each input has a tree, and all stand in one array. A link is a node's place, a leaf's place negated, or `UNKNOWN`.
 * - A node is its field's word, shift and mask, and then a link for each value.
 * - A leaf is the count of its moves. Each move is the count of its words, and then each word and its flipped bits.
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
      const value =
        ((key[cells[link] as number] as number) >>> (cells[link + 1] as number)) & (cells[link + 2] as number);
      link = cells[link + 3 + value] as number;
    }
    return -link | 0;
  }

  /** Returns the leaf's place. One that is not remembered is valid only until the next call. */
  add(input: number, key: Int32Array, { changes, reads }: Moves): number {
    const link = reads && this.#linkFor(input, key, reads);
    const leaf = [changes.length];
    for (const change of changes) leaf.push(change.length / 2, ...change);
    const place = this.#reserve(leaf.length);
    for (let cell = 0; cell < leaf.length; cell++) this.cells[place + cell] = leaf[cell] as number;
    if (link === undefined) this.#used = place;
    else this.cells[link] = -place;
    return place;
  }

  #linkFor(input: number, key: Int32Array, reads: Iterable<number>): number | undefined {
    let link = input;
    for (const field of reads) {
      const [word, shift, mask] = this.#packing.placeOf(field);
      if (mask >= 1 << MOST_BITS) return undefined;
      if (mask === 0) continue;
      if (this.cells[link] === UNKNOWN) {
        const node = this.#reserve(4 + mask);
        this.cells.fill(UNKNOWN, node, this.#used).set([word, shift, mask], node);
        this.cells[link] = node;
      }
      link = (this.cells[link] as number) + 3 + (((key[word] as number) >>> shift) & mask);
    }
    return link;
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
