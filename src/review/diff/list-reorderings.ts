import { dequal } from "dequal";
import type { TypeDefinition } from "../../model/bundle.ts";
import { append } from "../../model/collections.ts";
import { shownName } from "../../model/namespace.ts";
import { resolveCheckedType } from "../../model/resolve-type.ts";

type Orders = Record<string, string[]>;

/** A state's transitions on one event are tried in order, and a port's connections deliver in order. */
function ordersIn(type: TypeDefinition): Map<string, string[]> {
  const orders = new Map<string, string[]>();
  for (const { from, targets, events, guard, isElse } of resolveCheckedType(type).machine.transitions) {
    if (isElse) continue;
    const way = `${targets.map((each) => shownName(each)).join(", ") || "(stays)"}${guard ? ` [${guard}]` : ""}`;
    for (const on of events.length > 0 ? events.map((event) => ` on ${event}`) : [""])
      append(orders, `order of transitions from ${shownName(from)}${on}`, way);
  }
  for (const { source, target } of type.edges)
    append(orders, `order of connections from ${source.path.join(".")}`, target.path.join("."));
  return orders;
}

/** The lists whose order counts, and in which entries that both versions have stand in another order. */
export function listReorderings(oldType: TypeDefinition, newType: TypeDefinition): { before: Orders; after: Orders } {
  const old = ordersIn(oldType);
  const before: Orders = {};
  const after: Orders = {};
  for (const [key, now] of ordersIn(newType)) {
    const was = old.get(key) ?? [];
    if (dequal(sharedWith(was, now), sharedWith(now, was))) continue;
    before[key] = was;
    after[key] = now;
  }
  return { before, after };
}

function sharedWith(own: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return [...new Set(own)].filter((entry) => known.has(entry));
}
