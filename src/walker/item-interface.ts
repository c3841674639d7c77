import { sendsOfAction } from "../model/code/program.ts";
import { append, required } from "../model/collections.ts";
import { decodeType } from "../model/encoding.ts";
import { flowNodeId } from "../model/local-ids.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import type { TypeSummary } from "./summarize-type.ts";

/** The actions that send from one part's ports. */
export interface Emitters {
  kinds: Set<string>;
  /** By port, then by item kind. Those under no port emit on every one. */
  byPort: Map<string | undefined, Map<string, string[]>>;
}

/** How a type deals with items. Actions are named by the type's half of their id. */
export interface ItemInterface {
  declared: Set<string>;
  events: Set<string>;
  /** By the JSON of the path to the part whose ports they send from. The type's own part has the empty path. */
  emitters: Map<string, Emitters>;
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
    for (const { kind, port, part, via, isDirect } of sendsOfAction(machine, node)) {
      // The action that really sends is drawn, and not the one that runs it.
      if (via !== undefined || isDirect) continue;
      const path = JSON.stringify(part);
      if (!found.emitters.has(path)) found.emitters.set(path, { kinds: new Set(), byPort: new Map() });
      const { kinds, byPort } = required(found.emitters, path);
      if (!byPort.has(port)) byPort.set(port, new Map());
      kinds.add(kind);
      append(required(byPort, port), kind, flowNodeId(node));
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
