const FIRST_CAPACITY = 64;
/** Past this, room for the limit is reserved at once. The system gives a page its memory only when it is written. */
const LAST_STEP = 1 << 16;

export const ABSENT = -1;
export const FULL = -2;

/** Packed configurations in the order in which they were found, each with the one from which it was first reached. */
export class ConfigurationSet {
  count = 0;
  /** `words` numbers for each configuration. */
  packed: Int32Array;
  parents = new Int32Array(FIRST_CAPACITY);
  readonly #words: number;
  readonly #most: number;
  /** An open-addressed table of indexes plus one, which is at most half full. */
  #slots = new Int32Array(2 * FIRST_CAPACITY);
  #shift = Math.clz32(this.#slots.length) + 1;

  constructor(words: number, most: number) {
    this.#words = words;
    this.#most = most;
    this.packed = new Int32Array(words * FIRST_CAPACITY);
  }

  /** The most memory that one configuration takes: its words, its parent, and its slots while the table grows. */
  static bytesEach(words: number): number {
    return 4 * (words + 1 + 6);
  }

  indexOf(key: Int32Array): number {
    return (this.#slots[this.#slotOf(key, 0)] as number) - 1;
  }

  /** The configuration's index, whether it is new or not, or `FULL`. */
  add(key: Int32Array, parent: number): number {
    const slot = this.#slotOf(key, 0);
    const known = this.#slots[slot] as number;
    if (known !== 0) return known - 1;
    if (this.count === this.#most) return FULL;
    if (this.count === this.parents.length) this.#growLists();
    const words = this.#words;
    const index = this.count++;
    for (let word = 0; word < words; word++) this.packed[index * words + word] = key[word] as number;
    this.parents[index] = parent;
    this.#slots[slot] = index + 1;
    if (2 * this.count > this.#slots.length) this.#growTable();
    return index;
  }

  /** The slot that holds the key which starts at `first`, or else the free one where it belongs. */
  #slotOf(key: Int32Array, first: number): number {
    const { packed } = this;
    const slots = this.#slots;
    const words = this.#words;
    let hash = 0;
    for (let word = 0; word < words; word++) {
      hash = Math.imul(hash ^ (key[first + word] as number), 0x9e3779b1);
      hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    }
    for (let slot = hash >>> this.#shift; ; slot = (slot + 1) & (slots.length - 1)) {
      const entry = slots[slot] as number;
      if (entry === 0) return slot;
      let word = 0;
      while (word < words && packed[(entry - 1) * words + word] === key[first + word]) word++;
      if (word === words) return slot;
    }
  }

  #growLists(): void {
    const capacity = Math.min(this.#most, this.count < LAST_STEP ? 4 * this.count : this.#most);
    const { packed, parents } = this;
    this.packed = new Int32Array(capacity * this.#words);
    this.packed.set(packed);
    this.parents = new Int32Array(capacity);
    this.parents.set(parents);
  }

  #growTable(): void {
    this.#slots = new Int32Array(2 * this.#slots.length);
    this.#shift--;
    for (let index = 0; index < this.count; index++)
      this.#slots[this.#slotOf(this.packed, index * this.#words)] = index + 1;
  }
}
