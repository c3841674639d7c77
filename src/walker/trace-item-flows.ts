import { groupBy, required } from "../model/collections.ts";
import { idPrefix } from "../model/ids.ts";
import { itemFlowId } from "../model/local-ids.ts";
import type { ItemFlowRecord } from "../records/behavior-records.ts";
import type { Connection, Port } from "./connect-ports.ts";
import { type Emitters, type ItemInterface, itemInterfaceOf } from "./item-interface.ts";
import type { PlacedPart } from "./place-parts.ts";
import type { TypeSummary } from "./summarize-type.ts";

/** One flow for each source port, target port and kind. Lazy, so that the caller can stop at a limit. */
export function* traceItemFlows(connections: readonly Connection[]): Generator<ItemFlowRecord> {
  const way = (port: Port, carrying?: string): string => JSON.stringify([port.id, carrying]);
  const onward = groupBy(connections, ({ source, carrying }) => way(source, carrying));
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
    for (const carrying of [undefined, kind]) {
      for (const connection of onward.get(way(port, carrying)) ?? []) yield* send(connection, kind);
    }
  }
}

function itemsOf(part: PlacedPart): ItemInterface {
  return itemInterfaceOf(part.type as TypeSummary);
}

/** Who sends from one part's ports. */
interface Senders {
  /** The part itself, and any above it. */
  parts: [PlacedPart, Emitters][];
  /** The kinds that the part declares and no action sends. They may leave by any port. */
  unsent: string[];
}

/** Worked out once for each part, since it may have thousands of ports and kinds. */
const knownSenders = new WeakMap<PlacedPart, Senders>();

function sendersFrom(part: PlacedPart): Senders {
  const known = knownSenders.get(part);
  if (known) return known;
  const parts: Senders["parts"] = [];
  const path: string[] = [];
  for (let sender: PlacedPart | undefined = part; sender; sender = sender.parent) {
    const emitters = (sender === part || sender.type?.has_code) && itemsOf(sender).emitters.get(JSON.stringify(path));
    if (emitters) parts.push([sender, emitters]);
    path.unshift(sender.instance.name);
  }
  const unsent = [...itemsOf(part).declared].filter((kind) => !parts.some(([, { kinds }]) => kinds.has(kind)));
  return required(knownSenders.set(part, { parts, unsent }), part);
}

/** The actions that emit on the port, by kind: those that name it, and those that name none. */
function emittersAt({ byPort }: Emitters, { name }: Port): Map<string, string[]>[] {
  return [byPort.get(name) ?? [], byPort.get(undefined) ?? []].flat();
}

/** The ids of the actions that emit this kind on the port. */
function emittersOn(port: Port, kind: string): string[] {
  return sendersFrom(port.part).parts.flatMap(([sender, emitters]) =>
    actionIds(
      sender,
      emittersAt(emitters, port).flatMap((byKind) => byKind.get(kind) ?? []),
    ),
  );
}

function kindsStartingOn({ owner, source, target, carrying }: Connection): string[] {
  const { parts, unsent } = sendersFrom(source.part);
  if (carrying === undefined) {
    const sent = parts.flatMap(([, emitters]) => emittersAt(emitters, source)).flatMap((byKind) => [...byKind.keys()]);
    return [...unsent, ...sent];
  }
  const receiver = itemsOf(target.part);
  const emitted = parts.map(([, { kinds }]) => kinds);
  const knownTo = [
    itemsOf(source.part).declared,
    ...emitted,
    receiver.declared,
    receiver.events,
    itemsOf(owner).declared,
  ];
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
