import { DONE_EVENT } from "../model/bundle.ts";
import { append, groupBy, required } from "../model/collections.ts";
import { namedEvent } from "../model/machine.ts";
import { type Bounds, declaredKind, showBounds } from "../model/values.ts";
import type { ItemFlowRecord } from "../records/behavior-records.ts";
import type { ChartState } from "../statechart/chart.ts";
import { NO_EVENT } from "../statechart/chart.ts";
import type { PartTree } from "../views/part-tree.ts";
import { behaviorOf } from "./behavior.ts";
import { invocationsOf } from "./invocations.ts";
import { hasCode, type SystemPart } from "./system-part.ts";
import { type Timer, timersOf } from "./timers.ts";
import { type Arrival, portKey, type Wiring } from "./wiring.ts";

/** What one step offers: an event to a part, or the sending of an item from a part. */
export interface Input {
  part: SystemPart;
  /** The event, or the item's kind. */
  event: string;
  /** Both are set only where an item is sent. */
  port?: string;
  arrivals?: Arrival[];
  /** Set where it does not come from outside, but when this fires. */
  timer?: Timer;
}

export function inputOf(timer: Timer): Input {
  return { part: timer.part, event: timer.event, timer };
}

/** Why it cannot be told whether the input comes, if it cannot. */
export function whyItMayNotCome({ part, event, arrivals }: Input): string | undefined {
  return arrivals ? undefined : part.machine.events.get(event)?.opaque;
}

/** What can come from outside a system. */
export class Inputs {
  /** The items that no machine sends. */
  readonly sends: Input[] = [];
  /** An item can leave in the middle of a cascade, and a part outside can answer it before the cascade goes on. */
  readonly canBeInterrupted: boolean = false;
  /** For each part, the events that come to it as items, and whether they come in no other way. */
  readonly #delivered = new Map<SystemPart, Map<string, boolean>>();
  readonly #sendsByTaker = new Map<SystemPart, Input[]>();
  /** The ports that send a kind, and those that pass it on, as `portKey` writes them. */
  readonly #sent = new Set<string>();
  readonly #timed = new Set<string>();
  readonly #relayed = new Set<string>();
  readonly #lost = new Set<readonly Arrival[]>();

  /** Without a tree, the parts have no item flows. */
  constructor(parts: readonly SystemPart[], wiring: Wiring, tree?: PartTree) {
    for (const owner of parts)
      for (const { endEvent } of invocationsOf(owner)) if (endEvent !== undefined) this.#deliver(owner, endEvent);
    for (const { part, event, sending } of parts.flatMap(timersOf)) {
      const isOwn = !sending || (sending.send.isDirect && sending.send.part.length === 0);
      if (isOwn) this.#time(part, event);
    }
    for (const part of parts.filter((each) => timersOf(each).length > 0))
      for (const { timer, events } of part.machine.transitions)
        for (const event of timer ? events : []) this.#time(part, event);
    if (!tree) return;
    const sent = parts
      .filter(hasCode)
      .flatMap((part) => part.code.sendings.map(({ send }) => wiring.routeOf(part, send)));
    for (const arrivals of sent) this.#cover(arrivals);
    const entering = flowsInto(parts, tree);
    this.#findSends(parts, wiring, tree, entering);
    const all = [...sent, ...this.sends.map(({ arrivals = [] }) => arrivals)].flat();
    this.canBeInterrupted = entering.length > 0 && all.some(({ target }) => !target) && all.some(({ taker }) => taker);
    // An event is an input all the same if it is marked `external`, or if a part outside the system sends it too.
    const outside = groupBy(entering, (flow) => flow.target_part_id);
    for (const [{ id, type }, events] of this.#delivered) {
      const marked = type.events.flatMap(({ name, external }) => (external ? name : []));
      const sent = outside.get(id)?.map(({ item_kind }) => item_kind) ?? [];
      for (const event of [...marked, ...sent]) if (events.has(event)) events.set(event, false);
    }
  }

  /** Whether the event comes only from other parts of the system. */
  isDelivered(part: SystemPart, event: string): boolean {
    return this.#delivered.get(part)?.get(event) ?? false;
  }

  /** Whether a timer gives the part the event, and the world does not. */
  isTimed(part: SystemPart, event: string): boolean {
    return this.#timed.size > 0 && this.#timed.has(`${part.order} ${event}`);
  }

  /** Whether the event can come as an item, even if it is an input too. */
  canArrive(part: SystemPart, event: string): boolean {
    return this.#delivered.get(part)?.has(event) ?? false;
  }

  /** The inputs that act on these parts' machines directly: their events first, then the items sent to them. */
  of(parts: readonly SystemPart[]): Input[] {
    const events = parts.flatMap((part) =>
      [...new Set(behaviorOf(part).chart.states.flatMap(eventsOf))]
        .filter((event) => !this.isDelivered(part, event) && !this.isTimed(part, event) && !isOwnEvent(part, event))
        .map((event): Input => ({ part, event })),
    );
    return [...events, ...new Set(parts.flatMap((part) => this.#sendsByTaker.get(part) ?? []))];
  }

  /** An item that is lost on its way counts too, so that the world does not give the receiver what the sender cannot. */
  #cover(arrivals: readonly Arrival[], isLost = false): void {
    for (const { source, sourcePort, kind, taker, relays, lost } of arrivals) {
      if (!isLost) this.#sent.add(portKey(source.id, sourcePort, kind));
      if (lost && !this.#lost.has(lost)) {
        this.#lost.add(lost);
        this.#cover(lost, true);
      }
      for (const key of relays) this.#relayed.add(key);
      if (taker) this.#deliver(taker, kind);
    }
  }

  #time(part: SystemPart, event: string): void {
    if (!part.machine.events.get(event)?.external) this.#timed.add(`${part.order} ${event}`);
  }

  #deliver(taker: SystemPart, event: string): void {
    this.#delivered.set(taker, (this.#delivered.get(taker) ?? new Map()).set(event, true));
  }

  #findSends(parts: readonly SystemPart[], wiring: Wiring, tree: PartTree, entering: readonly ItemFlowRecord[]): void {
    const flows = parts.flatMap((part) => required(tree, part.id).flows?.map((flow) => ({ part, flow })) ?? []);
    const arriving = new Set(flows.map(({ flow }) => JSON.stringify([flow.target_port_stable_id, flow.item_kind])));
    for (const { target_port_stable_id, item_kind } of entering)
      arriving.delete(JSON.stringify([target_port_stable_id, item_kind]));
    const isPassedOn = (flow: ItemFlowRecord): boolean =>
      flow.source_action_ids.length === 0 && arriving.has(JSON.stringify([flow.source_port_stable_id, flow.item_kind]));
    // A flow that only passes an item on comes last, when the sending of that item has accounted for it.
    flows.sort((a, b) => Number(isPassedOn(a.flow)) - Number(isPassedOn(b.flow)));

    for (const { part, flow } of flows) {
      const { item_kind: event, source_port_stable_id: portId } = flow;
      const port = required(tree, part.id).ports?.find(({ id }) => id === portId)?.name as string;
      const key = portKey(part.id, port, event);
      if (this.#sent.has(key) || (isPassedOn(flow) && this.#relayed.has(key))) continue;
      const input = { part, event, port, arrivals: wiring.route(part, port, event) };
      this.sends.push(input);
      this.#cover(input.arrivals);
      for (const { taker } of input.arrivals) if (taker) append(this.#sendsByTaker, taker, input);
    }
  }
}

/** The flows that come to these parts from others. */
function flowsInto(parts: readonly SystemPart[], tree: PartTree): ItemFlowRecord[] {
  const inside = new Set(parts.map(({ id }) => id));
  return parts.flatMap(({ id }) => tree.flowsTo(required(tree, id))).filter((flow) => !inside.has(flow.source_part_id));
}

/** An agent tries its guards whatever the event, and a step without one stands for all that it does not know. */
function eventsOf({ on, beforeAny }: ChartState): string[] {
  return beforeAny.length > 0 ? [...on.keys(), NO_EVENT] : [...on.keys()];
}

/** Whether only the machine itself can give rise to the event. */
export function isOwnEvent(part: SystemPart, event: string): boolean {
  const { machine, chart } = behaviorOf(part);
  if (machine.events.get(event)?.internal) return true;
  return event.startsWith(DONE_EVENT) && chart.states.some(({ doneEvents }) => doneEvents.includes(event));
}

export type FieldBounds = Bounds & { unit?: string };

/** By name, what the part declares of an event's data. The empty name is that of data without fields. */
export function fieldsOf({ machine }: SystemPart, event: string): Map<string, FieldBounds> | undefined {
  const declared = machine.events.get(namedEvent(machine, event));
  if (declared?.fields) return new Map(declared.fields.map((field) => [field.name, field]));
  return declared && declaredKind(declared) && new Map([["", declared]]);
}

export function takersOf({ part, arrivals }: Input): SystemPart[] {
  return arrivals?.flatMap(({ taker }) => taker ?? []) ?? [part];
}

/** What its receivers declare of an input's data. Where they declare nothing, each use implies a field. */
export function fieldsOfInput(input: Input): Map<string, FieldBounds> | undefined {
  const { part, event } = input;
  // Where eventless transitions do not wait, a step without an event stands for any that the machine does not know.
  if (event === NO_EVENT && behaviorOf(part).chart.semantics.eventless === "on-request") return new Map();
  const declared = takersOf(input).flatMap((taker) => fieldsOf(taker, event) ?? []);
  if (declared.length <= 1) return declared[0];
  const byName = groupBy(
    declared.flatMap((fields) => [...fields]),
    ([name]) => name,
  );
  return new Map(Array.from(byName, ([name, all]) => [name, widest(all.map(([, bounds]) => bounds))]));
}

/** Bounds that allow all that any of these does, so that no receiver narrows what another can get. */
function widest(all: readonly FieldBounds[]): FieldBounds {
  const [first = {}] = all;
  if (all.every((bounds) => showBounds(bounds) === showBounds(first) && bounds.values?.length === first.values?.length))
    return first;
  const { unit } = first;
  if (all.every(({ values }) => values))
    return { unit, values: [...new Set(all.flatMap(({ values = [] }) => values))] };
  if (!all.every(({ range, values }) => range || values)) return { unit, type: declaredKind(first) };
  const ends = all
    .flatMap(({ range = [], values = [] }) => [...range, ...values])
    .filter((end) => typeof end === "number");
  return { unit, range: [ends.reduce((a, b) => Math.min(a, b)), ends.reduce((a, b) => Math.max(a, b))] };
}

/** The events that the machine takes or declares. */
export function eventNames(part: SystemPart): Set<string> {
  const known = new Set([
    ...behaviorOf(part).chart.states.flatMap((state) => [...state.on.keys()]),
    ...part.type.transitions.flatMap(({ event, manual }) => (manual && event) || []),
    ...part.machine.events.keys(),
  ]);
  known.delete(NO_EVENT);
  return known;
}
