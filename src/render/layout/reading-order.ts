import { closure, groupBy } from "../../model/collections.ts";
import type { Link } from "../diagram/diagram.ts";

/** `long` follows each path to its end, so that few arrows lead back. `short` puts each node as near the start as it can be. */
export type Reading = "long" | "short";

/** The edges that lead back, when a level is read from its first nodes. Left to itself, ELK can stand a machine on its head. */
export function edgesLeadingBack<E extends Link>(ids: readonly string[], edges: readonly E[], reading: Reading): E[] {
  const leaving = groupBy(edges, ({ source }) => source);
  const next = (id: string): string[] => leaving.get(id)?.map(({ target }) => target) ?? [];
  const targets = new Set(edges.flatMap(({ source, target }) => (source === target ? [] : target)));
  const starts = ids.toSorted((a, b) => Number(targets.has(a)) - Number(targets.has(b)));
  const order = reading === "long" ? depthFirst(starts, next) : breadthFirst(starts, next);
  const places = new Map(order.map((id, place) => [id, place]));
  return edges.filter(({ source, target }) => (places.get(source) ?? 0) > (places.get(target) ?? 0));
}

/** Each node comes before those that it leads to, except around a loop. It keeps its own stack, for chains of any length. */
function depthFirst(starts: readonly string[], next: (id: string) => string[]): string[] {
  const finished: string[] = [];
  const seen = new Set<string>();
  const stack: { id?: string; ahead: Iterator<string> }[] = [{ ahead: starts.values() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value: id } = top.ahead.next();
    if (done) finished.push(stack.pop()?.id ?? "");
    else if (!seen.has(id) && seen.add(id)) stack.push({ id, ahead: next(id).values() });
  }
  return finished.reverse();
}

function breadthFirst(starts: readonly string[], next: (id: string) => string[]): string[] {
  const seen = new Set<string>();
  const walks = starts.map((start) => {
    const walk = seen.has(start) ? [] : [...closure([start], (id) => next(id).filter((other) => !seen.has(other)))];
    for (const id of walk) seen.add(id);
    return walk;
  });
  // A later walk may lead into an earlier one, and never the other way.
  return walks.reverse().flat();
}
