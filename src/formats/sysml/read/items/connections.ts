import { append } from "../../../../model/collections.ts";
import { quote } from "../../../../model/diagnostic.ts";
import type { Attributes } from "../data/attributes.ts";
import { isData } from "../data/shapes.ts";
import { type Instance, nameOf } from "../instance.ts";
import { lineageOf, type Model, type Part, partOf, pathDown } from "../model.ts";
import { type Element, is, type Place, type Reference } from "../syntax/element.ts";
import type { ItemKinds } from "./item-kinds.ts";
import type { Port, Ports } from "./ports.ts";

/** One direction of a connection, or a flow. */
export interface Way {
  from: Port;
  to: Port;
  place: Place;
  /** Set for a flow, which carries only that. */
  kind?: Element;
  /** It is the direction in which a connection is written. */
  isAsWritten?: boolean;
  /** Only the flows along this connection carry anything. */
  isClosed?: boolean;
}

const CONNECTORS = new Set(["connection", "binding", "flow"]);

export function isConnector({ kind, isDefinition }: Element): boolean {
  return CONNECTORS.has(kind) && !isDefinition;
}

/** The connections, bindings and flows between the ports and the attributes of parts. */
export class Connections {
  readonly all: Way[] = [];
  readonly leaving = new Map<Port, Way[]>();
  readonly #model: Model;
  readonly #ports: Ports;
  readonly #kinds: ItemKinds;
  readonly #attributes: Attributes;

  constructor(model: Model, ports: Ports, kinds: ItemKinds, attributes: Attributes) {
    this.#model = model;
    this.#ports = ports;
    this.#kinds = kinds;
    this.#attributes = attributes;
  }

  add(way: Way): void {
    this.all.push(way);
    append(this.leaving, way.from, way);
  }

  /** The port at which the part gets what passes this one, which may be another part's. */
  listenAt(part: Part, port: Port, place: Place): Port {
    if (port.part === part) return port;
    const own = this.#ports.named(part, `at ${port.part.name}.${port.name}`, place);
    if (!this.leaving.get(port)?.some(({ to }) => to === own)) this.add({ from: port, to: own, place });
    return own;
  }

  /** `port p = inner.q` is a binding too. */
  readBoundPorts(): void {
    for (const port of this.#ports.declared) {
      const instance = port.instance as Instance;
      for (const other of this.#model.instances.referentsOf(instance))
        if (other !== instance) this.#connect(instance, other, instance.element, false, true);
    }
  }

  read(connector: Instance, isClosed: boolean): void {
    const { instances } = this.#model;
    const { element } = connector;
    const pairs = this.#pairsOf(connector);
    for (const [one, other] of pairs) {
      if (element.kind === "flow") this.#flow(connector, one, other);
      else this.#connect(one, other, element, isClosed, element.kind === "binding");
    }
    // The flows and connections inside an interface name its ends.
    const isRecursive = (inner: Element): boolean => inner === element;
    if (pairs.length > 0 && element.kind === "connection")
      for (const inner of instances.children(connector, (each) => isConnector(each) && !isRecursive(each)))
        this.read(inner, isClosed);
  }

  /** One that stands in a state or an action joins attributes and parameters. */
  readInStep(connector: Instance): void {
    for (const [one, other] of this.#pairsOf(connector))
      if (isData(one.element) && isData(other.element))
        this.#attributes.connect(one, other, connector.element.kind === "flow");
  }

  /** Each end of a list of parts is connected to each of the others, and two lists of one length in pairs. */
  #pairsOf(connector: Instance): (readonly [Instance, Instance])[] {
    const [first = [], ...others] = this.#endsOf(connector);
    return others.flatMap((other) =>
      first.length === other.length
        ? first.map((one, index) => [one, other[index] as Instance] as const)
        : first.flatMap((one) => other.map((each) => [one, each] as const)),
    );
  }

  #endsOf(connector: Instance): Instance[][] {
    const { instances } = this.#model;
    const declared = instances.children(connector, (each) => is(each, "end"));
    const scope = lineageOf(this.#model, connector).find(({ details }) => details.ends);
    if (!scope?.details.ends) return declared.map((end) => instances.referentsOf(end).filter((each) => each !== end));
    const locate = (syntax: Reference): Instance[] =>
      instances.locate(
        { syntax, scope: scope.owner as Element, instance: connector.owner ?? connector },
        { isOptional: true, isLocal: true },
        (each) => this.#ports.of(each) !== undefined,
      ) ?? [];
    return scope.details.ends.map(({ name, reference }, index) => {
      const found = locate(reference).filter(({ element }) => element.kind !== "unknown");
      const end = declared.find((each) => nameOf(each) === name) ?? declared[index];
      if (end) instances.bind(end, ...found);
      return found;
    });
  }

  #connect(one: Instance, other: Instance, place: Element, isClosed: boolean, isBinding: boolean): void {
    const ports = this.#ports;
    const [from, to] = [ports.of(one), ports.of(other)];
    if (!from || !to) {
      this.#connectOthers(one, other, isBinding);
      return;
    }
    if (from === to) return;
    this.add({ from, to, place, isClosed, isAsWritten: true });
    this.add({ from: to, to: from, place, isClosed });
    for (const inner of ports.inside(one)) {
      const namesake = namesakeIn(ports.inside(other), inner);
      if (namesake && ports.of(inner) && ports.of(namesake)) this.#connect(inner, namesake, place, isClosed, isBinding);
    }
    this.#passValues(from, to);
    this.#passValues(to, from);
  }

  /** A value that one port gives is the value that the other has under that name. */
  #passValues(source: Port, target: Port): void {
    const given = this.#ports.facing(source, isInside(target.part, source.part) ? "in" : "out");
    const taken = this.#ports.facing(target, isInside(source.part, target.part) ? "out" : "in");
    for (const feature of given) {
      const namesake = namesakeIn(taken, feature);
      if (namesake) this.#attributes.connect(feature, namesake, feature.element.direction !== "inout");
    }
  }

  #connectOthers(one: Instance, other: Instance, isBinding: boolean): void {
    const { instances, parts } = this.#model;
    const isReference = (each: Instance): boolean =>
      !parts.has(each) && !this.#ports.of(each) && instances.isObject(each);
    const [alias, referent] = isReference(one) ? [one, other] : [other, one];
    if (isReference(alias) && !isReference(referent) && (isBinding || parts.has(referent)))
      instances.bind(alias, referent);
    else if (isData(one.element) && isData(other.element)) this.#attributes.connect(one, other, false);
  }

  #flow(flow: Instance, one: Instance, other: Instance): void {
    const model = this.#model;
    const { element } = flow;
    const [payload] = model.inheritance.featuresOf(element).filter(({ role }) => role === "payload");
    const areData = isData(one.element) && isData(other.element);
    if (areData) this.#attributes.connect(one, other, true);
    const [source, target] = [partOf(model, one), partOf(model, other)];
    if (!source || !target || (source === target && !(this.#ports.of(one) && this.#ports.of(other)))) return;
    const from = this.#ports.around(one) ?? this.#ports.named(source, `to ${target.name}`, element);
    const to = this.#ports.around(other) ?? this.#ports.named(target, `from ${source.name}`, element);
    const carried = payload ?? [one, other].find((each) => isData(each.element))?.element;
    if (from === to) return;
    if (carried || !from.instance || !to.instance)
      this.add({ from, to, place: element, kind: this.#kinds.of(carried ?? element) });
    else {
      this.add({ from, to, place: element, isAsWritten: true });
      this.#passValues(from, to);
    }
  }
}

function namesakeIn(all: readonly Instance[], wanted: Instance): Instance | undefined {
  return all.find((each) => nameOf(each) === nameOf(wanted));
}

/** Whether the first part lies inside the second. */
export function isInside(inner: Part, outer: Part): boolean {
  return inner !== outer && pathDown(outer, inner) !== undefined;
}

/** One way that an item goes, and the one before it. */
export interface Leg {
  way: Way;
  before?: Leg;
}

/** Where an item gets to from this port. A port passes it on into its part or out of it, or along a flow. */
export function legsFrom(
  { leaving }: Connections,
  start: Port,
  carries: (way: Way) => boolean,
  isOutward = false,
): Leg[] {
  const passed = new Set([start]);
  const legs: Leg[] = [];
  function goOn(port: Port, before?: Leg): void {
    const cameFromInside = before ? isInside(before.way.from.part, port.part) : isOutward || undefined;
    const onward = (leaving.get(port) ?? []).filter(
      (way) =>
        carries(way) &&
        !passed.has(way.to) &&
        (way.kind || isInside(way.to.part, port.part) !== cameFromInside) &&
        passed.add(way.to),
    );
    for (const way of onward) legs.push({ way, before });
  }
  goOn(start);
  for (const leg of legs) goOn(leg.way.to, leg);
  return legs;
}

export function describePort({ part, name }: Port): string {
  return quote(`${part.name}.${name}`);
}
