import type { TypeDefinition } from "../model/bundle.ts";
import type { Send } from "../model/code/tree.ts";
import { append, groupBy, required } from "../model/collections.ts";
import type { PartOutline } from "../records/outline.ts";
import { isMatched } from "../statechart/match-events.ts";
import type { TypedTree } from "../views/part-tree.ts";
import type { SystemPart } from "./system-part.ts";

/** One item's way from the port on which it is sent to one where it ends. */
export interface Arrival {
  kind: string;
  source: SystemPart;
  /** Both ports are empty for an event that is offered directly. */
  sourcePort: string;
  /** Absent where the item leaves the system. */
  target?: SystemPart;
  targetPort: string;
  /** The target, if its machine has a transition on the item. */
  taker?: SystemPart;
  /** The ports on the way that pass the item on, as `portKey` writes them. */
  relays: string[];
  /** Where the item would go on to, if tg-model passed it through the port as it is drawn. */
  lost?: Arrival[];
}

interface Connection {
  sourcePort: string;
  target: PartOutline;
  targetPort: string;
  carrying?: string;
}

/** For each model, each owner's connections by the ids of the parts that they start at. */
const indexes = new WeakMap<TypedTree, Map<PartOutline, Map<string, Connection[]>>>();

export function portKey(partId: string, port: string, kind: string): string {
  return JSON.stringify([partId, port, kind]);
}

/** Says where items go, within the given parts of a model. */
export class Wiring {
  readonly #model?: TypedTree;
  readonly #parts: ReadonlyMap<string, SystemPart>;
  readonly #routes = new Map<string, Arrival[]>();
  readonly #drawn = new Map<string, Arrival[]>();
  readonly #byPort = new Map<SystemPart, Map<string, Connection[]>>();
  readonly #events = new Map<TypeDefinition, Set<string>>();

  /** Without a model, nothing is connected. */
  constructor(parts: readonly SystemPart[], model?: TypedTree) {
    this.#model = model;
    this.#parts = new Map(parts.map((part) => [part.id, part]));
  }

  /** Where an item that one of the part's actions sends arrives. */
  routeOf(part: SystemPart, { part: path, port, kind, isDirect }: Send): Arrival[] {
    const source = path.reduce<SystemPart | undefined>((above, name) => above?.children.get(name), part);
    if (!source || !isDirect) return source ? this.route(source, port, kind) : [];
    const taker = this.takes(source, kind) ? source : undefined;
    return [{ kind, source: part, sourcePort: "", target: source, targetPort: "", taker, relays: [] }];
  }

  /** In the order of the connections, depth first. Without a port, the item is sent on all. */
  route(source: SystemPart, port: string | undefined, kind: string): Arrival[] {
    const key = JSON.stringify([source.id, port, kind]);
    if (!this.#routes.has(key)) {
      const arrivals =
        source.type.semantics === "tg-model" ? this.#nextPorts(source, port, kind) : this.#follow(source, port, kind);
      this.#routes.set(key, arrivals);
    }
    return required(this.#routes, key);
  }

  /** The parts that are connected to from any port of this one. */
  neighboursOf(part: SystemPart): SystemPart[] {
    return this.#leaving(part).flatMap(({ target }) => this.#parts.get(target.id) ?? []);
  }

  /** Whether the part's machine has a transition on the event. */
  takes({ type }: SystemPart, event: string): boolean {
    if (!this.#events.has(type))
      this.#events.set(type, new Set(type.transitions.flatMap((each) => each.event ?? each.events ?? [])));
    return isMatched(required(this.#events, type), event, type.semantics);
  }

  #carrying(part: SystemPart, port: string | undefined, kind: string): Connection[] {
    const leaving = port === undefined ? this.#leaving(part) : this.#leavingPort(part, port);
    return leaving.filter(({ carrying }) => kind === (carrying ?? kind));
  }

  /** In tg-model an item goes along one connection, and no further. */
  #nextPorts(source: SystemPart, port: string | undefined, kind: string): Arrival[] {
    return this.#carrying(source, port, kind).map(({ sourcePort, target: { id }, targetPort }) => {
      const target = this.#parts.get(id);
      const taker = target && this.takes(target, kind) ? target : undefined;
      const arrival = { kind, source, sourcePort, target, targetPort, taker, relays: [] };
      if (!target || this.#carrying(target, targetPort, kind).length === 0) return arrival;
      const key = portKey(id, targetPort, kind);
      if (!this.#drawn.has(key)) this.#drawn.set(key, this.#follow(target, targetPort, kind));
      return { ...arrival, relays: [key], lost: this.#drawn.get(key) };
    });
  }

  #follow(source: SystemPart, port: string | undefined, kind: string): Arrival[] {
    const carried = (part: SystemPart, from?: string): Connection[] => this.#carrying(part, from, kind);
    const first = carried(source, port);
    const passed = new Set(first.map(({ sourcePort }) => portKey(source.id, sourcePort, kind)));
    const keyOf = ({ target, targetPort }: Connection): string => portKey(target.id, targetPort, kind);
    const arrivals: Arrival[] = [];
    let relays: string[] = [];
    const pending = first.map((connection) => ({ connection, sourcePort: connection.sourcePort })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { connection, sourcePort } = next;
      const { targetPort } = connection;
      const target = this.#parts.get(connection.target.id);
      const isNew = !passed.has(keyOf(connection));
      passed.add(keyOf(connection));
      // A port passes an item on once, and never back to one that the item has been through.
      const leaving = target && isNew ? carried(target, targetPort) : [];
      const onward = leaving.filter((each) => !passed.has(keyOf(each)));
      if (leaving.length > 0) relays.push(keyOf(connection));
      for (const each of onward.reverse()) pending.push({ connection: each, sourcePort });
      const taker = target && this.takes(target, kind) ? target : undefined;
      if (!taker && onward.length > 0) continue;
      arrivals.push({ kind, source, sourcePort, target, targetPort, taker, relays });
      relays = [];
    }
    return arrivals;
  }

  #leavingPort(part: SystemPart, port: string): Connection[] {
    const byPort = this.#byPort.get(part) ?? groupBy(this.#leaving(part), ({ sourcePort }) => sourcePort);
    this.#byPort.set(part, byPort);
    return byPort.get(port) ?? [];
  }

  /** In tg-model's order: those of outer owners first, and each owner's as they are declared. */
  #leaving({ id }: SystemPart): Connection[] {
    const model = this.#model;
    if (!model) return [];
    const owners = model.tree.upFrom(required(model.tree, id)).reverse();
    return owners.flatMap((owner) => connectionsOf(model, owner).get(id) ?? []);
  }
}

function connectionsOf(model: TypedTree, owner: PartOutline): Map<string, Connection[]> {
  const index = indexes.get(model) ?? new Map();
  indexes.set(model, index);
  if (index.has(owner)) return index.get(owner);
  const partAt = (path: readonly string[]): PartOutline =>
    path.slice(0, -1).reduce((above, name) => required(model.tree.childrenOf(above), name), owner);
  const bySource = new Map<string, Connection[]>();
  for (const { source, target, carrying } of model.typeOf(owner).edges) {
    append(bySource, partAt(source.path).id, {
      sourcePort: source.path.at(-1) as string,
      target: partAt(target.path),
      targetPort: target.path.at(-1) as string,
      carrying,
    });
  }
  index.set(owner, bySource);
  return bySource;
}
