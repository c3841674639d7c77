import type { EventDefinition } from "../../../../model/bundle.ts";
import { append } from "../../../../model/collections.ts";
import type { Data } from "../data/data.ts";
import { boundsOf } from "../data/holders.ts";
import { fieldName, fieldsOf } from "../data/shapes.ts";
import type { Annotations } from "../metadata.ts";
import { docOf, type Model, type Part } from "../model.ts";
import type { Element, Place } from "../syntax/element.ts";
import { type ItemKinds, type KindKey, keyOf } from "./item-kinds.ts";
import type { Port } from "./ports.ts";

/** An item of one kind at a part: at one of its ports, or at none. */
export interface Item {
  kind: Element;
  port?: Port;
}

/** What one transition accepts. */
export interface Accept extends Item {
  place: Place;
  /** Absent where it is an input only if no part sends it. */
  isInput?: boolean;
  isFault: boolean;
  /** Set where it stands for a special kind of what that one accepts. */
  general?: Accept;
}

type Arrival = Item & { isOwn?: boolean };

interface Traffic {
  /** By their own kind. */
  accepts: Map<KindKey, Accept[]>;
  /** These two are listed under each kind that they are of. */
  offers: Map<KindKey, Accept[]>;
  arrivals: Map<KindKey, Arrival[]>;
  /** By kind, the ports whose items are events of their own. */
  tellsApart: Map<Element, ReadonlySet<Port>>;
}

/** Names each part's events. An event is a kind of item, and also a port where the part tells its ports apart. */
export class Events {
  readonly #model: Model;
  readonly #kinds: ItemKinds;
  readonly #traffic = new Map<Part, Traffic>();
  readonly #declared = new Map<Part, Map<string, Partial<EventDefinition>>>();
  readonly #accepted = new Set<KindKey>();
  readonly #fields = new Map<Partial<EventDefinition>, Element>();

  constructor(model: Model, kinds: ItemKinds) {
    this.#model = model;
    this.#kinds = kinds;
  }

  #of(part: Part): Traffic {
    const traffic = this.#traffic.get(part) ?? {
      accepts: new Map(),
      offers: new Map(),
      arrivals: new Map(),
      tellsApart: new Map(),
    };
    this.#traffic.set(part, traffic);
    return traffic;
  }

  accept(part: Part, accept: Accept): void {
    const { accepts, offers } = this.#of(part);
    append(accepts, keyOf(accept.kind), accept);
    this.#accepted.add(keyOf(accept.kind));
    const specials = this.#kinds.specialsOf(accept.kind).map((kind): Accept => ({ ...accept, kind, general: accept }));
    for (const offer of [accept, ...specials]) {
      const isAlike = ({ kind, port, isInput, general }: Accept): boolean =>
        kind === offer.kind &&
        port === offer.port &&
        isInput === offer.isInput &&
        general?.kind === offer.general?.kind;
      if (offers.get(keyOf(offer.kind))?.some(isAlike)) continue;
      for (const key of this.#kinds.keysOf(offer.kind)) append(offers, key, offer);
    }
  }

  arrive(part: Part, item: Arrival): void {
    const { arrivals } = this.#of(part);
    const isAlike = ({ kind, port, isOwn }: Arrival): boolean =>
      kind === item.kind && port === item.port && isOwn === item.isOwn;
    if (arrivals.get(keyOf(item.kind))?.some(isAlike)) return;
    for (const key of this.#kinds.keysOf(item.kind)) append(arrivals, key, item);
  }

  #acceptsOf(part: Part, kind: Element): Accept[] {
    return this.#kinds.keysOf(kind).flatMap((key) => this.#of(part).accepts.get(key) ?? []);
  }

  #arrivalsFor(part: Part, accept: Item): Arrival[] {
    return (
      this.#of(part)
        .arrivals.get(keyOf(accept.kind))
        ?.filter(({ port }) => isAt(port, accept.port)) ?? []
    );
  }

  /** To be asked once all accepts and arrivals are known, as are the next ones. */
  nameOf(part: Part, { kind, port }: Item): string {
    const name = this.#kinds.nameOf(kind);
    const { tellsApart } = this.#of(part);
    if (!tellsApart.has(kind)) {
      const accepts = this.#acceptsOf(part, kind);
      const ports = new Set(accepts.flatMap((each) => each.port ?? []));
      const others = [...this.#arrivalsFor(part, { kind }), ...accepts.filter(({ isInput }) => isInput)];
      const isElsewhere = (each: Item): boolean => each.kind === kind && !ports.has(each.port as Port);
      tellsApart.set(kind, ports.size > 1 || others.some(isElsewhere) ? ports : new Set());
    }
    return port && [...(tellsApart.get(kind) ?? [])].some((each) => isAt(port, each))
      ? `${name} via ${port.name}`
      : name;
  }

  /** The events on which a transition with this trigger fires. What no part sends, the world does. */
  takenBy(part: Part, accept: Accept): string[] {
    const offers = this.#of(part).offers.get(keyOf(accept.kind)) ?? [];
    const inputs = offers.filter((each) => each.isInput || this.#arrivalsFor(part, each.general ?? each).length === 0);
    const arrivals = this.#arrivalsFor(part, accept);
    const declared = this.#declared.get(part) ?? new Map<string, Partial<EventDefinition>>();
    this.#declared.set(part, declared);
    const names = [...arrivals, ...inputs].flatMap((item) => {
      const name = this.nameOf(part, item);
      // An input that is named without its port may be the one at any.
      const isOpen =
        "place" in item && !item.port && name === this.nameOf(part, { kind: item.kind, port: accept.port });
      if (!isOpen && !isAt(item.port, accept.port)) return [];
      const event = declared.get(name) ?? {
        name,
        doc: item.kind.isDefinition ? docOf(this.#model, { element: item.kind }) : undefined,
      };
      if (!declared.has(name)) part.type.add("events", accept.place, event);
      declared.set(name, event);
      this.#fields.set(event, item.kind);
      if (accept.isFault) event.fault = true;
      if ("isInput" in item && item.isInput) event.external = true;
      if (accept.isInput === false || ("isOwn" in item && item.isOwn)) event.internal = true;
      return name;
    });
    return [...new Set(names)];
  }

  /** Gives the events their data, whose units and bounds are known only once all code has been read. */
  complete({ holders }: Data, annotations: Annotations): void {
    const model = this.#model;
    const byKind = new Map<Element, Partial<EventDefinition>[]>();
    for (const [event, kind] of this.#fields) append(byKind, kind, event);
    for (const [kind, events] of byKind) {
      const whole = model.instances.top(kind);
      const fields = fieldsOf(model, whole).map((field) => {
        const holder = holders.field(field);
        return { name: fieldName(whole, field), ...boundsOf(holder), unit: holder.unit?.text || undefined };
      });
      const [first] = fields;
      const data = first?.name === "" ? boundsOf(holders.field(whole)) : first && { fields };
      for (const event of events) {
        Object.assign(event, data, annotations.has(kind, "Fault") && { fault: true });
        if (event.external) event.internal = undefined;
      }
    }
  }

  isAccepted(part: Part, item: Item): boolean {
    return this.#acceptsOf(part, item.kind).some(({ port }) => isAt(item.port, port));
  }

  isAcceptedAnywhere(kind: Element): boolean {
    return this.#kinds.keysOf(kind).some((key) => this.#accepted.has(key));
  }

  get acceptedKinds(): Set<Element> {
    return new Set(this.#fields.values());
  }
}

/** Whether what comes at the first port comes at the second. Without that, any port will do. */
function isAt(port: Port | undefined, wanted: Port | undefined): boolean {
  return !wanted || wanted === port || (port?.part === wanted.part && port.name.startsWith(`${wanted.name}.`));
}
