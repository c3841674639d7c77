import type { EventDefinition } from "../../../../model/bundle.ts";
import { append } from "../../../../model/collections.ts";
import type { Data } from "../data/data.ts";
import { boundsOf } from "../data/holders.ts";
import { fieldName, fieldsOf } from "../data/shapes.ts";
import type { Annotations } from "../metadata.ts";
import { docOf, type Model, type Part } from "../model.ts";
import type { Element, Place } from "../syntax/element.ts";
import type { ItemKinds } from "./item-kinds.ts";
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

interface Traffic {
  accepts: Accept[];
  arrivals: (Item & { isOwn?: boolean })[];
}

/** Names each part's events. An event is a kind of item, and also a port where the part tells its ports apart. */
export class Events {
  readonly #model: Model;
  readonly #kinds: ItemKinds;
  readonly #traffic = new Map<Part, Traffic>();
  readonly #declared = new Map<Part, Map<string, Partial<EventDefinition>>>();
  readonly #fields = new Map<Partial<EventDefinition>, Element>();
  readonly #tellsApart = new Map<Part, Map<Element, boolean>>();

  constructor(model: Model, kinds: ItemKinds) {
    this.#model = model;
    this.#kinds = kinds;
  }

  #of(part: Part): Traffic {
    const traffic = this.#traffic.get(part) ?? { accepts: [], arrivals: [] };
    this.#traffic.set(part, traffic);
    return traffic;
  }

  accept(part: Part, accept: Accept): void {
    const { accepts } = this.#of(part);
    accepts.push(accept);
    for (const kind of this.#kinds.specialsOf(accept.kind)) accepts.push({ ...accept, kind, general: accept });
  }

  arrive(part: Part, item: Traffic["arrivals"][number]): void {
    const { arrivals } = this.#of(part);
    const isKnown = arrivals.some(
      ({ kind, port, isOwn }) => kind === item.kind && port === item.port && isOwn === item.isOwn,
    );
    if (!isKnown) arrivals.push(item);
  }

  #takes(accept: Item, { kind, port }: Item): boolean {
    const isAtPort =
      !accept.port ||
      accept.port === port ||
      (port?.part === accept.port.part && port.name.startsWith(`${accept.port.name}.`));
    return isAtPort && this.#kinds.isKindOf(kind, accept.kind);
  }

  /** To be asked once all accepts and arrivals are known, as are the next ones. */
  nameOf(part: Part, { kind, port }: Item): string {
    const name = this.#kinds.nameOf(kind);
    const known = this.#tellsApart.get(part) ?? new Map<Element, boolean>();
    this.#tellsApart.set(part, known);
    if (!known.has(kind)) {
      const { accepts, arrivals } = this.#of(part);
      const ports = new Set(
        accepts.flatMap((each) => (each.port && this.#kinds.isKindOf(kind, each.kind) ? each.port : [])),
      );
      const isElsewhere = (each: Item): boolean => each.kind === kind && !ports.has(each.port as Port);
      const isInput = (each: Accept): boolean => each.isInput === true && isElsewhere(each);
      known.set(kind, ports.size > 1 || (ports.size === 1 && (arrivals.some(isElsewhere) || accepts.some(isInput))));
    }
    return port && known.get(kind) ? `${name} via ${port.name}` : name;
  }

  /** The events on which a transition with this trigger fires. What no part sends, the world does. */
  takenBy(part: Part, accept: Accept): string[] {
    const { accepts, arrivals } = this.#of(part);
    const inputs = accepts.filter(
      (each) => each.isInput || !arrivals.some((arrival) => this.#takes(each.general ?? each, arrival)),
    );
    const declared = this.#declared.get(part) ?? new Map<string, Partial<EventDefinition>>();
    this.#declared.set(part, declared);
    const names = [...arrivals, ...inputs].flatMap((item) => {
      const name = this.nameOf(part, item);
      // An input that is named without its port may be the one at any.
      const isOpen =
        "place" in item && !item.port && name === this.nameOf(part, { kind: item.kind, port: accept.port });
      if (!this.#takes(accept, isOpen ? { kind: item.kind, port: accept.port } : item)) return [];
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
    return this.#of(part).accepts.some((accept) => this.#takes(accept, item));
  }

  get acceptedKinds(): Set<Element> {
    return new Set(this.#fields.values());
  }
}
