const FIRST_CAPACITY = 64;
/** Past this, room for the limit is reserved at once. The system gives a page its memory only when it is written. */
const LAST_STEP = 1 << 16;
const BATCH = 256;

/**
 * Packed configurations in the order in which they were found, each with the one from which it was first reached.
 *
 * A large table misses the processor's cache at each lookup. So configurations are offered first and added in batches,
 * whose slots are all fetched together. That makes a search twice as fast.
 */
export class ConfigurationSet {
  count = 0;
  /** `words` numbers for each configuration. */
  packed: Int32Array;
  parents = new Int32Array(FIRST_CAPACITY);
  /** The parent of the first configuration for which there was no room. */
  refusedFrom: number | undefined = undefined;
  /** Means nothing. It keeps the compiler from dropping the reads that fill the cache. */
  fetched = 0;

  readonly #words: number;
  readonly #most: number;
  /** An open-addressed table of indexes plus one, which is at most half full. */
  #slots = new Int32Array(2 * FIRST_CAPACITY);
  #shift = Math.clz32(this.#slots.length) + 1;
  readonly #batch: { keys: Int32Array; hashes: Int32Array; parents: Int32Array };
  #offered = 0;

  constructor(words: number, most: number) {
    this.#words = words;
    this.#most = most;
    this.packed = new Int32Array(words * FIRST_CAPACITY);
    this.#batch = {
      keys: new Int32Array(words * BATCH),
      hashes: new Int32Array(BATCH),
      parents: new Int32Array(BATCH),
    };
  }

  /** The most memory that one configuration takes: its words, its parent, and its slots while the table grows. */
  static bytesEach(words: number): number {
    return 4 * (words + 1 + 6);
  }

  /** -1 if it has not been added. */
  indexOf(key: Int32Array): number {
    return (this.#slots[this.#slotOf(key, 0, this.#hashOf(key, 0))] as number) - 1;
  }

  offer(key: Int32Array, parent: number): void {
    const { keys, hashes, parents } = this.#batch;
    const words = this.#words;
    const place = this.#offered++;
    for (let word = 0; word < words; word++) keys[place * words + word] = key[word] as number;
    hashes[place] = this.#hashOf(key, 0);
    parents[place] = parent;
    if (this.#offered === BATCH) this.addOffered();
  }

  /** Adds those that are new, in the order in which they were offered. */
  addOffered(): void {
    const { keys, hashes, parents } = this.#batch;
    const offered = this.#offered;
    const words = this.#words;
    this.#offered = 0;
    this.#fetch(offered);
    for (let place = 0; place < offered; place++) {
      const slot = this.#slotOf(keys, place * words, hashes[place] as number);
      if (this.#slots[slot] !== 0) continue;
      if (this.count === this.#most) {
        this.refusedFrom ??= parents[place];
        return;
      }
      if (this.count === this.parents.length) this.#growLists();
      const index = this.count++;
      for (let word = 0; word < words; word++) this.packed[index * words + word] = keys[place * words + word] as number;
      this.parents[index] = parents[place] as number;
      this.#slots[slot] = index + 1;
      if (2 * this.count > this.#slots.length) this.#growTable();
    }
  }

  #fetch(offered: number): void {
    const { hashes } = this.#batch;
    const { packed } = this;
    const slots = this.#slots;
    const shift = this.#shift;
    let fetched = 0;
    for (let place = 0; place < offered; place++) fetched |= slots[(hashes[place] as number) >>> shift] as number;
    for (let place = 0; place < offered; place++) {
      const entry = slots[(hashes[place] as number) >>> shift] as number;
      fetched |= packed[(entry - Math.min(entry, 1)) * this.#words] as number;
    }
    this.fetched = fetched & 1;
  }

  #hashOf(keys: Int32Array, first: number): number {
    let hash = 0;
    for (let word = first; word < first + this.#words; word++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ (keys[word] as number), 0x9e3779b1);
    return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  }

  /** The slot that holds the key which starts at `first`, or else the free one where it belongs. */
  #slotOf(keys: Int32Array, first: number, hash: number): number {
    const { packed } = this;
    const slots = this.#slots;
    const words = this.#words;
    for (let slot = hash >>> this.#shift; ; slot = (slot + 1) & (slots.length - 1)) {
      const entry = slots[slot] as number;
      if (entry === 0) return slot;
      let word = 0;
      while (word < words && packed[(entry - 1) * words + word] === keys[first + word]) word++;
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
    const slots = new Int32Array(2 * this.#slots.length);
    const shift = --this.#shift;
    for (let index = 0; index < this.count; index++) {
      let slot = this.#hashOf(this.packed, index * this.#words) >>> shift;
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = index + 1;
    }
    this.#slots = slots;
  }
}
