import { groupBy } from "../model/collections.ts";
import { idPrefix } from "../model/ids.ts";
import { itemFlowId } from "../model/local-ids.ts";
import type { ItemFlowRecord } from "../records/behavior-records.ts";
import type { Connection, Port } from "./connect-ports.ts";
import { type ItemInterface, itemInterfaceOf } from "./item-interface.ts";
import type { PlacedPart } from "./place-parts.ts";
import type { TypeSummary } from "./summarize-type.ts";

/** One flow for each source port, target port and kind. Lazy, so that the caller can stop at a limit. */
export function* traceItemFlows(connections: readonly Connection[]): Generator<ItemFlowRecord> {
  const onward = groupBy(connections, (connection) => connection.source);
  const seen = new Set<string>();
  const arrivals: [Port, string][] = [];

  function* send({ source, target }: Connection, kind: string): Generator<ItemFlowRecord> {
    const id = idPrefix(source.part.id) + itemFlowId(source.id, target.id, kind);
    if (seen.has(id)) return;
    seen.add(id);
    const arrival = JSON.stringify([target.id, kind]);
    if (!seen.has(arrival) && seen.add(arrival)) arrivals.push([target, kind]);
    yield {
      stable_id: id,
      source_port_stable_id: source.id,
      target_port_stable_id: target.id,
      item_kind: kind,
      source_path: pathOf(source),
      target_path: pathOf(target),
      source_part_id: source.part.id,
      target_part_id: target.part.id,
      source_action_ids: actionIds(source.part, emittersOn(source, kind)),
      target_action_ids: actionIds(target.part, itemsOf(target.part).effects.get(kind) ?? []),
    };
  }

  for (const connection of connections) {
    for (const kind of kindsStartingOn(connection)) yield* send(connection, kind);
  }
  for (const [port, kind] of arrivals) {
    for (const connection of onward.get(port) ?? []) {
      if ((connection.carrying ?? kind) === kind) yield* send(connection, kind);
    }
  }
}

function itemsOf(part: PlacedPart): ItemInterface {
  return itemInterfaceOf(part.type as TypeSummary);
}

function emittersOn(port: Port, kind: string): string[] {
  const emitters = itemsOf(port.part).emitters.get(kind) ?? [];
  return emitters.filter((emitter) => (emitter.port ?? port.name) === port.name).map((emitter) => emitter.action);
}

function kindsStartingOn({ owner, source, target, carrying }: Connection): string[] {
  const sender = itemsOf(source.part);
  if (carrying === undefined) {
    const kinds = new Set([...sender.declared, ...sender.emitters.keys()]);
    return [...kinds].filter((kind) => !sender.emitters.has(kind) || emittersOn(source, kind).length > 0);
  }
  const receiver = itemsOf(target.part);
  const knownTo = [sender.declared, sender.emitters, receiver.declared, receiver.events, itemsOf(owner).declared];
  return knownTo.some((kinds) => kinds.has(carrying)) ? [carrying] : [];
}

function actionIds(part: PlacedPart, halfIds: readonly string[]): string[] {
  const prefix = idPrefix(part.id);
  return [...new Set(halfIds)].sort().map((halfId) => prefix + halfId);
}

/** From the model's root, which is left out. */
function pathOf(port: Port): string {
  const names = [port.name];
  for (let part = port.part; part.parent; part = part.parent) names.push(part.instance.name);
  return names.reverse().join(".");
}
