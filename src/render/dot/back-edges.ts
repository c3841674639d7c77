import { groupBy } from "../../model/collections.ts";
import type { Link } from "../diagram/diagram.ts";

/**
 * The edges that lead back, on a walk from the elements that nothing leads to. `boxes` has every element with the
 * boxes around it. Left to find these itself, Graphviz starts anywhere, and can stand a machine on its head.
 */
export function backEdges<E extends Link>(boxes: ReadonlyMap<string, readonly string[]>, edges: readonly E[]): Set<E> {
  const leaving = groupBy(edges, (edge) => edge.source);
  const targets = new Set(edges.map((edge) => edge.target));
  const ids = [...boxes.keys()].sort((a, b) => Number(targets.has(a)) - Number(targets.has(b)));
  const contents = groupBy(ids, (id) => boxes.get(id)?.at(-1));
  const back = new Set<E>();
  const seen = new Set<string>();
  const open = new Set<string>();

  /** Yields what is to be walked next. The caller keeps the stack, so a chain may be of any length. */
  function* walk(id: string): Generator<string> {
    seen.add(id);
    open.add(id);
    yield* contents.get(id) ?? [];
    for (const edge of leaving.get(id) ?? []) {
      const entered = boxes.get(edge.target)?.filter((box) => box !== id && !boxes.get(id)?.includes(box)) ?? [];
      if ([edge.target, ...entered].some((each) => open.has(each))) back.add(edge);
      else yield* [...entered, edge.target];
    }
    open.delete(id);
  }

  const stack: Iterator<string>[] = [(contents.get(undefined) ?? []).values()];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.next();
    if (next.done) stack.pop();
    else if (!seen.has(next.value)) stack.push(walk(next.value));
  }
  return back;
}
