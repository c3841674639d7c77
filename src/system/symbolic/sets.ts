// No library does this for Node. npm's decision diagrams are binary, are built from truth tables, and have no operations
// on sets. Those that do, such as Meddly, Sylvan and CUDD, are in C or C++ and would need a compiler at each install.

/** A set of configurations, or of their lower levels. Equal sets are the same number. */
export type Node = number;

export const EMPTY: Node = 0;
/** Below the last level. */
export const END: Node = 2;

const UNION = 1;
const BOTH = 2;
const WITHOUT = 3;
const SELECT = 4;
const ASSIGN = 5;
const PROJECT = 6;
const RELABEL = 7;
const OPERATIONS = 8;
const OF_PAIRS = -1;
const NOT_CACHED = -1;
const FIRST_SIZE = 1 << 12;
const OPERATIONS_A_REPORT = 4096;

/**
 * Sets of configurations as a decision diagram, with a level for each slot and level 0 on top. No level is skipped.
 * A node is a place in one array, which has its level, the count of its branches, and then each value with its child.
 * Nodes are never freed.
 */
export class Sets {
  readonly levels: number;
  /** How many nodes there are. */
  size = 0;
  /** Is called now and then with the count of operations since. It may throw, and all sets stay as they were. */
  report = (_: number): void => {};
  #cells = new Int32Array(4 * FIRST_SIZE);
  #used = 4;
  /** An open-addressed table of the nodes, which is at most half full. */
  #table = new Int32Array(FIRST_SIZE);
  /** Recent results. Each entry is an operation, its two operands and its result. */
  #cache = new Int32Array(4 * FIRST_SIZE);
  /** The branches of the nodes that are being built, up to `height`. */
  readonly #stack: number[] = [];
  #height = 0;
  #operations = 0;

  constructor(levels: number) {
    this.levels = levels;
    this.#cells[END] = levels;
  }

  get bytes(): number {
    return this.#cells.byteLength + this.#table.byteLength + this.#cache.byteLength;
  }

  levelOf(node: Node): number {
    return this.#cells[node] as number;
  }

  /** The set of one configuration, given by level. */
  single(values: ArrayLike<number>): Node {
    let node = END;
    for (let level = this.levels - 1; level >= 0; level--) {
      const base = this.#height;
      this.#push(values[level] as number, node);
      node = this.#make(level, base);
    }
    return node;
  }

  child(node: Node, value: number): Node {
    const cells = this.#cells;
    for (let place = node + 2, end = this.#endOf(node); place < end; place += 2)
      if (cells[place] === value) return cells[place + 1] as Node;
    return EMPTY;
  }

  /** What is left of the node at this level, along these values. */
  descend(node: Node, values: ArrayLike<number>, level = this.levels): Node {
    let below = node;
    while (below !== EMPTY && this.levelOf(below) < level)
      below = this.child(below, values[this.levelOf(below)] as number);
    return below;
  }

  /** Writes the values of its first element, from its level down. */
  pick(node: Node, values: Int32Array): Int32Array {
    for (let below = node; below !== END; below = this.#cells[below + 3] as Node)
      values[this.levelOf(below)] = this.#cells[below + 2] as number;
    return values;
  }

  /** The node with each child replaced. */
  map(node: Node, replace: (child: Node, value: number) => Node): Node {
    const base = this.#height;
    for (let place = node + 2, end = this.#endOf(node); place < end; place += 2) {
      const value = this.#cells[place] as number;
      this.#push(value, replace(this.#cells[place + 1] as Node, value));
    }
    return this.#make(this.levelOf(node), base);
  }

  /** The set with each of its nodes at this level replaced. */
  lift(set: Node, level: number, replace: (node: Node) => Node): Node {
    const known = new Map<Node, Node>([[EMPTY, EMPTY]]);
    const visit = (node: Node): Node => {
      const result = known.get(node) ?? (this.levelOf(node) < level ? this.map(node, visit) : replace(node));
      known.set(node, result);
      return result;
    };
    return visit(set);
  }

  union(a: Node, b: Node): Node {
    if (a === EMPTY || b === EMPTY || a === b) return a || b;
    return a < b ? this.#merge(UNION, a, b) : this.#merge(UNION, b, a);
  }

  both(a: Node, b: Node): Node {
    if (a === EMPTY || b === EMPTY || a === b) return a && b;
    return a < b ? this.#merge(BOTH, a, b) : this.#merge(BOTH, b, a);
  }

  without(a: Node, b: Node): Node {
    if (a === EMPTY || a === b) return EMPTY;
    return b === EMPTY ? a : this.#merge(WITHOUT, a, b);
  }

  /** The elements that have this value at this level. */
  select(node: Node, level: number, value: number): Node {
    return node === EMPTY ? EMPTY : this.#change(SELECT, node, level, value);
  }

  /** Gives another value to a level at which all elements have the same. */
  assign(node: Node, level: number, value: number): Node {
    return node === EMPTY ? EMPTY : this.#change(ASSIGN, node, level, value);
  }

  /**
   * The elements that have the first value of a pair at this level, with the second in its place. That is one pass, where
   * `select` and `assign` take two for each pair. The pairs are in the order of their first values.
   */
  relabel(node: Node, level: number, pairs: readonly (readonly [from: number, to: number])[]): Node {
    // Stored as a node is, equal lists of pairs have one number, under which results can be cached. No branch may be 0.
    const base = this.#height;
    for (const [from, to] of pairs) this.#push(from, 2 * to + 1);
    return this.#relabel(node, level, this.#make(OF_PAIRS, base));
  }

  valuesAt(node: Node, level: number): number[] {
    const values: number[] = [];
    const projected = node === EMPTY || this.levelOf(node) === level ? node : this.#project(node, level);
    for (let place = projected + 2, end = this.#endOf(projected); place < end; place += 2)
      values.push(this.#cells[place] as number);
    return values;
  }

  count(set: Node): bigint {
    const counts = new Map<Node, bigint>([
      [EMPTY, 0n],
      [END, 1n],
    ]);
    const countOf = (node: Node): bigint => {
      let count = counts.get(node);
      if (count !== undefined) return count;
      count = 0n;
      for (let place = node + 3, end = this.#endOf(node); place < end; place += 2)
        count += countOf(this.#cells[place] as Node);
      counts.set(node, count);
      return count;
    };
    return countOf(set);
  }

  /** Forgets the nodes that were being built when something threw. */
  recover(): void {
    this.#height = 0;
  }

  #endOf(node: Node): number {
    return node + 2 + 2 * (this.#cells[node + 1] as number);
  }

  #merge(operation: number, a: Node, b: Node): Node {
    const known = this.#cached(operation, a, b);
    if (known !== NOT_CACHED) return known;
    const base = this.#height;
    const endOfA = this.#endOf(a);
    const endOfB = this.#endOf(b);
    for (let inA = a + 2, inB = b + 2; inA < endOfA || inB < endOfB; ) {
      const cells = this.#cells;
      const order = inA === endOfA ? 1 : inB === endOfB ? -1 : (cells[inA] as number) - (cells[inB] as number);
      const value = cells[order <= 0 ? inA : inB] as number;
      const left = order <= 0 ? (cells[inA + 1] as Node) : EMPTY;
      const right = order >= 0 ? (cells[inB + 1] as Node) : EMPTY;
      if (order <= 0) inA += 2;
      if (order >= 0) inB += 2;
      if (operation === UNION) this.#push(value, this.union(left, right));
      else this.#push(value, operation === BOTH ? this.both(left, right) : this.without(left, right));
    }
    return this.#remember(operation, a, b, this.#make(this.levelOf(a), base));
  }

  #change(kind: number, node: Node, level: number, value: number): Node {
    const base = this.#height;
    if (this.levelOf(node) === level) {
      this.#push(value, kind === SELECT ? this.child(node, value) : (this.#cells[node + 3] as Node));
      return this.#make(level, base);
    }
    const operation = kind + OPERATIONS * level;
    const known = this.#cached(operation, node, value);
    if (known !== NOT_CACHED) return known;
    for (let place = node + 2, end = this.#endOf(node); place < end; place += 2)
      this.#push(this.#cells[place] as number, this.#change(kind, this.#cells[place + 1] as Node, level, value));
    return this.#remember(operation, node, value, this.#make(this.levelOf(node), base));
  }

  #relabel(node: Node, level: number, pairs: Node): Node {
    const operation = RELABEL + OPERATIONS * level;
    const known = this.#cached(operation, node, pairs);
    if (known !== NOT_CACHED) return known;
    const base = this.#height;
    if (this.levelOf(node) === level) this.#pushRelabeled(node, pairs);
    else
      for (let place = node + 2, end = this.#endOf(node); place < end; place += 2)
        this.#push(this.#cells[place] as number, this.#relabel(this.#cells[place + 1] as Node, level, pairs));
    return this.#remember(operation, node, pairs, this.#make(this.levelOf(node), base));
  }

  #pushRelabeled(node: Node, pairs: Node): void {
    const children = new Map<number, Node>();
    const end = this.#endOf(node);
    for (let place = node + 2, pair = pairs + 2, last = this.#endOf(pairs); place < end && pair < last; ) {
      const cells = this.#cells;
      const order = (cells[place] as number) - (cells[pair] as number);
      const to = (cells[pair + 1] as number) >> 1;
      if (order === 0) children.set(to, this.union(children.get(to) ?? EMPTY, cells[place + 1] as Node));
      if (order < 0) place += 2;
      else pair += 2;
    }
    for (const to of Int32Array.from(children.keys()).sort()) this.#push(to, children.get(to) as Node);
  }

  /** The values at that level, as a node of the last. */
  #project(node: Node, level: number): Node {
    const operation = PROJECT + OPERATIONS * level;
    const known = this.#cached(operation, node, 0);
    if (known !== NOT_CACHED) return known;
    const base = this.#height;
    const isThere = this.levelOf(node) === level;
    let result = EMPTY;
    for (let place = node + 2, end = this.#endOf(node); place < end; place += 2) {
      if (isThere) this.#push(this.#cells[place] as number, END);
      else result = this.union(result, this.#project(this.#cells[place + 1] as Node, level));
    }
    return this.#remember(operation, node, 0, isThere ? this.#make(this.levels - 1, base) : result);
  }

  #entryOf(operation: number, a: number, b: number): number {
    const hash = Math.imul(Math.imul(Math.imul(operation, 0x9e3779b1) ^ a, 0x85ebca6b) ^ b, 0xc2b2ae35);
    return ((hash ^ (hash >>> 15)) << 2) & (this.#cache.length - 1);
  }

  #cached(operation: number, a: number, b: number): Node {
    const cache = this.#cache;
    const entry = this.#entryOf(operation, a, b);
    const isKnown = cache[entry] === operation && cache[entry + 1] === a && cache[entry + 2] === b;
    return isKnown ? (cache[entry + 3] as Node) : NOT_CACHED;
  }

  #remember(operation: number, a: number, b: number, result: Node): Node {
    const cache = this.#cache;
    const entry = this.#entryOf(operation, a, b);
    cache[entry] = operation;
    cache[entry + 1] = a;
    cache[entry + 2] = b;
    cache[entry + 3] = result;
    return result;
  }

  #push(value: number, child: Node): void {
    if (child === EMPTY) return;
    this.#stack[this.#height++] = value;
    this.#stack[this.#height++] = child;
  }

  /** The node with the branches that have been pushed since the stack had this height. */
  #make(level: number, base: number): Node {
    const length = this.#height - base;
    this.#height = base;
    this.#operations += 1 + (length >> 3);
    if (this.#operations >= OPERATIONS_A_REPORT) {
      const operations = this.#operations;
      this.#operations = 0;
      this.report(operations);
    }
    if (length === 0) return EMPTY;
    const node = this.#used;
    if (node + 2 + length > this.#cells.length) this.#growCells(node + 2 + length);
    const cells = this.#cells;
    cells[node] = level;
    cells[node + 1] = length >> 1;
    for (let index = 0; index < length; index++) cells[node + 2 + index] = this.#stack[base + index] as number;
    const slot = this.#slotOf(node);
    const known = this.#table[slot] as Node;
    if (known !== EMPTY) return known;
    this.#table[slot] = node;
    this.#used += 2 + length;
    if (2 * ++this.size > this.#table.length) this.#growTables();
    return node;
  }

  /** The slot of the table that has a node with the same cells, or else the free one where it belongs. */
  #slotOf(node: Node): number {
    const cells = this.#cells;
    const table = this.#table;
    const length = this.#endOf(node) - node;
    let hash = 0;
    for (let index = 0; index < length; index++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ (cells[node + index] as number), 0x9e3779b1);
    for (let slot = (hash ^ (hash >>> 15)) & (table.length - 1); ; slot = (slot + 1) & (table.length - 1)) {
      const other = table[slot] as Node;
      if (other === EMPTY) return slot;
      let index = 0;
      while (index < length && cells[other + index] === cells[node + index]) index++;
      if (index === length) return slot;
    }
  }

  #growCells(least: number): void {
    const old = this.#cells;
    this.#cells = new Int32Array(2 * least);
    this.#cells.set(old);
  }

  #growTables(): void {
    const cache = this.#cache;
    this.#table = new Int32Array(2 * this.#table.length);
    for (let node = END + 2; node < this.#used; node = this.#endOf(node)) this.#table[this.#slotOf(node)] = node;
    this.#cache = new Int32Array(2 * cache.length);
    for (let entry = 0; entry < cache.length; entry += 4)
      if (cache[entry] !== 0)
        this.#remember(
          cache[entry] as number,
          cache[entry + 1] as number,
          cache[entry + 2] as number,
          cache[entry + 3] as Node,
        );
  }
}
