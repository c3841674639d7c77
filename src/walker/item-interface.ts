import { append } from "../model/collections.ts";
import { decodeType } from "../model/encoding.ts";
import { flowNodeId } from "../model/local-ids.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import type { TypeSummary } from "./summarize-type.ts";

/** How a type deals with items. Actions are named by the type's half of their id. */
export interface ItemInterface {
  declared: Set<string>;
  events: Set<string>;
  /** By item kind. An entry without a port emits on every port. */
  emitters: Map<string, { action: string; port?: string }[]>;
  /** By event: the effects of the transitions on it. */
  effects: Map<string, string[]>;
}

const interfaces = new WeakMap<TypeSummary, ItemInterface>();

export function itemInterfaceOf(summary: TypeSummary): ItemInterface {
  const known = interfaces.get(summary);
  if (known) return known;
  const type = decodeType(summary.text);
  const { machine, flow } = resolveCheckedType(type);
  const found: ItemInterface = {
    declared: new Set(type.item_kinds.map(({ name }) => name)),
    events: new Set(type.events.map(({ name }) => name)),
    emitters: new Map(),
    effects: new Map(),
  };
  for (const node of flow.nodes) {
    for (const { item_kind, port } of node.action?.emits ?? []) {
      append(found.emitters, item_kind, { action: flowNodeId(node), port });
    }
  }
  for (const { events, effects } of machine.transitions) {
    for (const event of events) {
      found.events.add(event);
      for (const effect of effects) append(found.effects, event, flowNodeId(effect));
    }
  }
  interfaces.set(summary, found);
  return found;
}
