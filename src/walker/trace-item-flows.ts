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
      source_action_ids: emittersOn(source, kind),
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

/** The part and each above it that sends from its ports, with their emitters by kind. */
function sendersFrom(part: PlacedPart): [PlacedPart, ItemInterface["emitters"]][] {
  const senders: ReturnType<typeof sendersFrom> = [[part, itemsOf(part).emitters]];
  const path: string[] = [];
  for (let below = part; below.parent; below = below.parent) {
    path.unshift(below.instance.name);
    const emitters = below.parent.type?.names_parts && itemsOf(below.parent).emittersBelow.get(JSON.stringify(path));
    if (emitters) senders.push([below.parent, emitters]);
  }
  return senders;
}

/** The ids of the actions that emit this kind on the port. */
function emittersOn(port: Port, kind: string): string[] {
  return sendersFrom(port.part).flatMap(([sender, emitters]) => {
    const fitting = emitters.get(kind)?.filter((emitter) => (emitter.port ?? port.name) === port.name);
    return actionIds(sender, fitting?.map((emitter) => emitter.action) ?? []);
  });
}

function kindsStartingOn({ owner, source, target, carrying }: Connection): string[] {
  const { declared } = itemsOf(source.part);
  const emitted = new Set(sendersFrom(source.part).flatMap(([, emitters]) => [...emitters.keys()]));
  if (carrying === undefined) {
    const kinds = new Set([...declared, ...emitted]);
    return [...kinds].filter((kind) => !emitted.has(kind) || emittersOn(source, kind).length > 0);
  }
  const receiver = itemsOf(target.part);
  const knownTo = [declared, emitted, receiver.declared, receiver.events, itemsOf(owner).declared];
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
