import type { EventDefinition } from "../../../model/bundle.ts";
import { groupBy } from "../../../model/collections.ts";
import { constant, unknown } from "../../ecmascript/meaning.ts";
import { AFTER, DONE_STATE, INIT, standsFor } from "../event-names.ts";
import { Holder } from "./holder.ts";
import { Snapshot } from "./snapshot.ts";
import { made, perhaps, UNDEFINED, type Value } from "./values.ts";

/** Up to this many events, a test of `event.type` rules out all others. */
const MOST_TYPES = 8;

/** The fields of the events that XState makes itself. Version 4 calls an `output` `data`. */
const OWN_FIELDS = ["input", "output", "data"];
const NOT_FOLLOWED = "a machine's `input` and a state's `output` are not followed. Keep the value in the context";

/** XState makes these itself, and nothing that the world gives is in them. */
const isOwn = (event: string): boolean => event === INIT || event.startsWith(DONE_STATE) || event.startsWith(AFTER);

/** The data of a machine's events, as far as its code reads or raises it. Events go by XState's names. */
export class EventData {
  readonly #byEvent = new Map<string, Holder>();
  /** For code that runs on several events. */
  readonly #shared = new Map<string, { holder: Holder; events: string[] }>();
  readonly #snapshot = new Snapshot();

  /** `events` are those that the machine's transitions take, with their wildcards. */
  constructor(events: Iterable<string>) {
    for (const event of [INIT, ...events]) this.holderOf(event);
  }

  holderOf(event: string): Holder {
    const holder = this.#byEvent.get(event) ?? new Holder(["event"], true);
    this.#byEvent.set(event, holder);
    return holder;
  }

  holders(): Holder[] {
    const shared = Array.from(this.#shared.values(), ({ holder }) => holder);
    return [...this.#byEvent.values(), ...shared].flatMap((holder) => [holder, ...holder.below()]);
  }

  /** The `event` of code that runs on one of these, which may be wildcards. */
  valueOn(patterns: readonly string[]): Value {
    const cause = "the code tests `event.type`, and runs on more than one event. Give each event code of its own";
    const isExact = patterns.length <= MOST_TYPES && !patterns.some((each) => each.endsWith("*"));
    const types: Value[] = isExact ? patterns.map(constant) : [];
    const type = types.reduceRight((others, each) => perhaps(cause, each, others), types.pop() ?? unknown(cause));
    const events = isExact
      ? [...patterns]
      : [...this.#byEvent.keys()].filter((event) => patterns.some((pattern) => standsFor(pattern, event)));
    if (events.every(isOwn))
      return made({ type, ...Object.fromEntries(OWN_FIELDS.map((key) => [key, unknown(NOT_FOLLOWED)])) });
    const holder = isExact && events.length === 1 ? this.holderOf(events[0] ?? "") : this.#sharedBy(patterns, events);
    return made({ type }, { sort: "stored", holder, snapshot: this.#snapshot });
  }

  #sharedBy(patterns: readonly string[], events: string[]): Holder {
    const key = JSON.stringify(patterns);
    const holder = this.#shared.get(key)?.holder ?? new Holder(["event"], true);
    this.#shared.set(key, { holder, events });
    return holder;
  }

  /** Ends a round: what code on several events has learned of a field holds for each of them, and the reverse. */
  reconcile(): void {
    for (const { holder, events } of this.#shared.values()) {
      for (const event of events) if (!isOwn(event)) standFor(holder, this.holderOf(event));
      for (const [key, field] of events.some(isOwn) ? holder.members : []) {
        if (OWN_FIELDS.includes(key)) field.distrust ??= NOT_FOLLOWED;
        else field.assign(UNDEFINED);
      }
    }
    // A search leaves a field out of each event that has it, once any code compares it with null.
    for (const namesakes of groupBy(this.holders(), ({ leaf }) => leaf.names.join(".")).values()) {
      if (!namesakes.some((field) => field.hasValue && field.mayBeAbsent)) continue;
      for (const field of namesakes) if (field.hasValue && !field.mayBeAbsent) field.testFor(undefined);
    }
  }

  /** Nothing if it has none. Code on several events would imply fields of a timer, so that has an empty list. */
  fieldsOf(event: string): EventDefinition["fields"] {
    if (isOwn(event)) return [...this.#shared.values()].some(({ holder }) => holder.members.size > 0) ? [] : undefined;
    const holders = this.holderOf(event)
      .below()
      .filter(({ hasValue }) => hasValue);
    const fields = holders.map(({ leaf, kind }) => ({ name: leaf.names.slice(1).join("."), type: kind }));
    return fields.length > 0 ? fields : undefined;
  }
}

function standFor(shared: Holder, own: Holder): void {
  for (const [key, field] of shared.members) {
    const source = own.member(key);
    if (!source) field.distrust ??= "the items of a list are not followed. Give the event plain fields";
    else {
      for (const held of field.holds) source.holds.add(held);
      for (const held of source.holds) field.holds.add(held);
      field.standFor(source);
      standFor(field, source);
    }
  }
}
