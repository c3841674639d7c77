/**
 * Lets concurrent callers share queries. While one `load` runs, later callers collect, and the next serves them
 * all. Nobody is given the result of a load that began before they asked, so no answer is stale.
 */
export function gather<Key, Result>(load: (keys: Key[]) => Promise<Result>): (keys: readonly Key[]) => Promise<Result> {
  let running: Promise<unknown> = Promise.resolve();
  let next: { keys: Set<Key>; result: Promise<Result> } | undefined;
  return (keys) => {
    if (!next) {
      const waiting = new Set<Key>();
      // Waiting for the event loop's turn to end lets requests that arrived together go together.
      const result = running
        .then(() => new Promise(setImmediate))
        .then(() => {
          next = undefined;
          return load([...waiting]);
        });
      next = { keys: waiting, result };
      // Those who wait for `result` get its failure. The next load only needs to know that it is over.
      running = result.catch(() => {});
    }
    for (const key of keys) next.keys.add(key);
    return next.result;
  };
}
