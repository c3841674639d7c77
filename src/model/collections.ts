/** Adds `value` to the list under `key`. */
export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** Cuts `values` into runs that weigh `most` at most. A heavier value is a run of its own. */
export function* batches<V>(values: Iterable<V>, most: number, weigh: (value: V) => number = () => 1): Generator<V[]> {
  let batch: V[] = [];
  let weight = 0;
  for (const value of values) {
    const own = weigh(value);
    if (weight + own > most && batch.length > 0) {
      yield batch;
      batch = [];
      weight = 0;
    }
    batch.push(value);
    weight += own;
  }
  if (batch.length > 0) yield batch;
}

/** The value under `key`, where its absence would be a bug. */
export function required<K, V>(map: { get(key: K): V | undefined }, key: K): V {
  const value = map.get(key);
  if (value === undefined) throw new Error(`Nothing is known under ${String(key)}.`);
  return value;
}

/** Orders by UTF-16 code units, which is the same on every machine and in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** These values and all that `next` leads to from them. */
export function closure<V>(first: Iterable<V>, next: (value: V) => Iterable<V>): Set<V> {
  const found = new Set(first);
  for (const value of found) for (const other of next(value)) found.add(other);
  return found;
}

/** These nodes of a tree and all above them. */
export function withAncestors<N extends { parent?: N }>(nodes: Iterable<N>): Set<N> {
  return closure(nodes, ({ parent }) => (parent ? [parent] : []));
}

/** The nodes from which these links lead into a circle. The others are peeled off from their ends. */
export function leadingToCircles<N>(links: readonly (readonly [from: N, to: N])[]): Set<N> {
  const waysOn = new Map<N, number>();
  for (const [from] of links) waysOn.set(from, (waysOn.get(from) ?? 0) + 1);
  const into = groupBy(links, ([, to]) => to);
  const ends = [...into.keys()].filter((node) => !waysOn.has(node));
  for (const end of ends) {
    for (const [from] of into.get(end) ?? []) {
      const left = required(waysOn, from) - 1;
      waysOn.set(from, left);
      if (left === 0 && waysOn.delete(from)) ends.push(from);
    }
  }
  return new Set(waysOn.keys());
}
