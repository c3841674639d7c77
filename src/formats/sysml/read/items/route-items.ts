import type { Send } from "../../../../model/code/tree.ts";
import { append, groupBy } from "../../../../model/collections.ts";
import { quote } from "../../../../model/diagnostic.ts";
import { type Model, type Part, partAround, pathDown } from "../model.ts";
import type { Element, Place } from "../syntax/element.ts";
import { type Connections, describePort, isInside, type Leg, legsFrom, type Way } from "./connections.ts";
import type { Events } from "./events.ts";
import type { ItemKinds } from "./item-kinds.ts";
import type { Port, Ports } from "./ports.ts";
import type { Sending } from "./sends.ts";

export interface Network {
  ports: Ports;
  kinds: ItemKinds;
  connections: Connections;
  events: Events;
}

/** The items of one kind that leave by one port. */
interface Stream {
  kind: Element;
  from: Port;
  legs: Leg[];
  /** Absent for a flow that no action sends along. */
  sending?: Sending;
}

/**
 * Follows each item to where it arrives, and then fills in the statements that send it. SysML's connections have no
 * direction and ours have, so each becomes one edge for each kind that goes along it, in each direction.
 */
export function routeItems(model: Model, network: Network, sendings: readonly Sending[]): void {
  const { events } = network;
  const streams = sendings.flatMap((sending) => streamOf(network, sending) ?? []);
  for (const stream of unsentStreams(network, streams)) streams.push(stream);
  for (const { kind, legs } of streams) for (const { way } of legs) events.arrive(way.to.part, { kind, port: way.to });

  for (const { doubt, kind, place } of sendings)
    if (doubt && events.isAcceptedAnywhere(kind))
      model.report.warn(
        place,
        "free-item",
        `${doubt}, so the world may give ${quote(network.kinds.nameOf(kind))} at any time.`,
      );

  const streamed = new Set(streams.map(({ sending }) => sending));
  const direct = sendings.filter((sending) => !streamed.has(sending));
  for (const { part, kind, to } of direct) events.arrive(to as Part, { kind, isOwn: to === part });
  for (const { part, kind, to, data, statements } of direct) {
    const path = pathDown(part, to as Part) as string[];
    statements.push({ op: "send", kind: events.nameOf(to as Part, { kind }), data, part: path, isDirect: true });
  }
  const edges = new Edges(model);
  for (const stream of streams) send(network, stream, edges);
  edges.warnOfLeaks(streams);
  edges.addUnused(network.connections.all);
}

/** Nothing for an item that goes straight to the sender itself, or to a part below it. */
function streamOf(network: Network, sending: Sending): Stream | undefined {
  const { ports, connections } = network;
  const { part, kind, via, to, place } = sending;
  const carried = via ? legsFrom(connections, via, (way) => carries(network, way, kind)) : [];
  const isOwnPort = via && pathDown(part, via.part);
  if (via && !to && isOwnPort) return { kind, from: via, legs: carried, sending };
  if (to && !("part" in to) && pathDown(part, to) && !carried.some(({ way }) => way.to.part === to)) return undefined;

  // It is meant for one receiver, and so gets a way of its own that leads nowhere else.
  const receiver = to && "part" in to ? to.part : (to ?? (via as Port).part);
  const reached = carried.find(({ way }) => way.to === to || way.to.part === to);
  if (via && isOwnPort && reached && carried.length === lengthOf(reached))
    return { kind, from: via, legs: carried, sending };
  const from = ports.named(part, `to ${receiver.name}`, place);
  const port =
    reached?.way.to ??
    (to && "part" in to ? to : to ? ports.named(receiver, `from ${part.name}`, place) : (via as Port));
  const first: Leg = { way: { from, to: port, place, kind } };
  const onward =
    to && !("part" in to)
      ? []
      : legsFrom(connections, port, (way) => carries(network, way, kind) && (!to || isInside(way.to.part, receiver)));
  for (const leg of onward) leg.before ??= first;
  return { kind, from, legs: [first, ...onward], sending };
}

function lengthOf(leg: Leg | undefined): number {
  return leg ? 1 + lengthOf(leg.before) : 0;
}

function carries({ kinds, ports }: Network, way: Way, kind: Element): boolean {
  if (way.kind || way.isClosed) return way.kind !== undefined && kinds.isKindOf(kind, way.kind);
  // A port that declares the kind for one direction does not take it in the other.
  const [wanted, other] = isInside(way.from.part, way.to.part) ? (["out", "in"] as const) : (["in", "out"] as const);
  const has = (direction: "in" | "out"): boolean =>
    ports.facing(way.to, direction).some(({ element }) => kinds.isKindOf(kind, kinds.of(element)));
  return !has(other) || has(wanted);
}

/** What flows and ports say is sent, where no action sends it. The world then may. */
function unsentStreams(network: Network, sent: readonly Stream[]): Stream[] {
  const { connections, ports, kinds } = network;
  const taken = new Map<Port, { kind: Element; to: Port }[]>();
  const note = ({ kind, legs }: Stream): void => {
    for (const { way } of legs) append(taken, way.from, { kind, to: way.to });
  };
  for (const stream of sent) note(stream);
  const isTaken = ({ from, to }: Way, kind: Element): boolean =>
    taken.get(from)?.some((each) => each.to === to && kinds.isKindOf(each.kind, kind)) ?? false;
  const declared = (way: Way): Element[] => {
    const direction = isInside(way.to.part, way.from.part) ? "in" : "out";
    return way.kind
      ? [way.kind]
      : way.isClosed
        ? []
        : ports.facing(way.from, direction).map(({ element }) => kinds.of(element));
  };
  const wanted = connections.all.flatMap((way) =>
    declared(way).flatMap((kind) => (carries(network, way, kind) ? { way, kind } : [])),
  );
  // Those that only pass an item on come last, when its source has accounted for them.
  const entering = groupBy(wanted, ({ way }) => way.to);
  const isFed = ({ way, kind }: (typeof wanted)[number]): boolean =>
    entering.get(way.from)?.some((each) => each.way.from !== way.to && each.kind === kind) ?? false;
  return [...wanted.filter((each) => !isFed(each)), ...wanted.filter(isFed)].flatMap(({ way, kind }) => {
    if (isTaken(way, kind)) return [];
    const goes = (each: Way): boolean =>
      each.from === way.from ? each === way : carries(network, each, kind) && !isTaken(each, kind);
    const stream = { kind, from: way.from, legs: legsFrom(connections, way.from, goes) };
    note(stream);
    return stream;
  });
}

function send({ events, kinds }: Network, { kind, from, legs, sending }: Stream, edges: Edges): void {
  const passing = new Set(legs.map(({ before }) => before));
  const names = new Set<string>();
  for (const leg of legs) {
    const { to } = leg.way;
    const name = events.nameOf(to.part, { kind, port: to });
    if (passing.has(leg) && !events.isAccepted(to.part, { kind, port: to })) continue;
    names.add(name);
    for (let each: Leg | undefined = leg; each; each = each.before) edges.add(each.way, name);
  }
  if (!sending) for (const name of names) edges.declare(from.part, name, kind);
  for (const name of sending ? (names.size > 0 ? names : [kinds.nameOf(kind)]) : []) {
    const { part, data, statements } = sending as Sending;
    statements.push({
      op: "send",
      kind: name,
      data,
      part: pathDown(part, from.part) as string[],
      port: from.name,
    } satisfies Send);
  }
}

/** The edges of all parts. Each stands in the innermost part around both of its ports. */
class Edges {
  readonly #model: Model;
  readonly #leaving = new Map<Port, Map<Port, Set<string>>>();
  readonly #reached = new Set<Port>();
  readonly #declared = new Map<Part, Set<string>>();

  constructor(model: Model) {
    this.#model = model;
  }

  add(way: Way, carrying?: string): void {
    const { from, to, place } = way;
    const targets = this.#leaving.get(from) ?? new Map<Port, Set<string>>();
    const carried = targets.get(to) ?? new Set();
    if (carried.has(carrying ?? "")) return;
    this.#leaving.set(from, targets.set(to, carried.add(carrying ?? "")));
    if (carrying !== undefined) this.#reached.add(to).add(from);
    const owner = partAround(from.part, to.part);
    const end = ({ part, name }: Port) => ({ path: [...(pathDown(owner, part) as string[]), name] });
    owner.type.add("edges", place, { source: end(from), target: end(to), carrying });
  }

  declare(part: Part, name: string, place: Place): void {
    const names = this.#declared.get(part) ?? new Set();
    if (!names.has(name)) part.type.add("item_kinds", place, { name });
    this.#declared.set(part, names.add(name));
  }

  /** The connections that carry nothing. In our model such an edge would carry whatever comes to its port. */
  addUnused(ways: readonly Way[]): void {
    for (const way of ways)
      if (
        way.isAsWritten &&
        !this.#reached.has(way.from) &&
        !this.#declared.has(way.from.part) &&
        !this.#leaving.get(way.to)?.has(way.from)
      )
        this.add(way);
  }

  /** Our ports pass on whatever their edges carry, whichever side it has come from. */
  warnOfLeaks(streams: readonly Stream[]): void {
    for (const { legs, from } of streams) {
      const meant = new Set([from, ...legs.map(({ way }) => way.to)]);
      for (const { way } of legs) {
        const carried = this.#leaving.get(way.from)?.get(way.to) ?? [];
        for (const [next, names] of this.#leaving.get(way.to) ?? []) {
          const name = meant.has(next) ? undefined : [...carried].find((each) => names.has(each));
          if (name === undefined) continue;
          const message = `${describePort(way.to)} both sends and gets ${quote(name)} over several connections, so what it gets also goes on to ${describePort(next)}. Give each connection a port of its own.`;
          this.#model.report.warn(way.place, "shared-port", message);
        }
      }
    }
  }
}
