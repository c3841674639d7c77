import { append, required } from "../model/collections.ts";
import { decodeType } from "../model/encoding.ts";
import { flowNodeId } from "../model/local-ids.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import type { TypeSummary } from "./summarize-type.ts";

export interface Emitter {
  action: string;
  port?: string;
}

/** How a type deals with items. Actions are named by the type's half of their id. */
export interface ItemInterface {
  declared: Set<string>;
  events: Set<string>;
  /** By item kind. An entry without a port emits on every port. */
  emitters: Map<string, Emitter[]>;
  /** The same for the ports of parts further down, by the JSON of their paths. */
  emittersBelow: Map<string, Map<string, Emitter[]>>;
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
    emittersBelow: new Map(),
    effects: new Map(),
  };
  for (const node of flow.nodes) {
    for (const { item_kind, port, part, via, direct } of node.action?.emits ?? []) {
      // The action that really sends is drawn, and not the one that runs it.
      if (via !== undefined || direct) continue;
      const path = part?.length ? JSON.stringify(part) : undefined;
      if (path && !found.emittersBelow.has(path)) found.emittersBelow.set(path, new Map());
      append(path ? required(found.emittersBelow, path) : found.emitters, item_kind, {
        action: flowNodeId(node),
        port,
      });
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
