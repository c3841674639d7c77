import { DONE_EVENT, type EventDefinition, EXECUTION_ERROR } from "../../model/bundle.ts";
import { isDataName } from "../../model/check-data.ts";
import type { Arguments } from "../../model/code/tree.ts";
import { append } from "../../model/collections.ts";
import type { Position } from "../../model/diagnostic.ts";
import { descriptorsOf } from "../../statechart/match-events.ts";
import {
  choice,
  constant,
  literal,
  type Meaning,
  operation,
  or,
  type Term,
  throws,
  unknown,
  unreadable,
} from "../ecmascript/meaning.ts";
import { Slot } from "../ecmascript/slots.ts";
import type { DocumentCode } from "./document-code.ts";
import { eventsOf } from "./extensions.ts";
import type { XmlElement } from "./parse-xml.ts";

export const COMMUNICATION_ERROR = "error.communication";

const BY_SERVICE = "an invoked service decides it. Model the service as a part";
const BY_DELAY =
  "only a run can tell when a <send> gives it. Send it to the machine itself, with a constant delay such as `2s` or `500ms`";
const BY_RIVAL =
  "an invoked service, or a <send> whose delay is not known, may always come first. Model that as an event of the machine's own";
const BY_QUEUE = "a <send> gives it, so it may wait behind inputs. Use <raise>";
const BY_PLATFORM = "the platform raises it when something outside the machine fails";
const UNREAD_DATA =
  "`_event.data` is at times what a service, the platform or opaque code gives. Give it plain fields with <param>";

type Source = Pick<Partial<EventDefinition>, "internal" | "external" | "opaque">;

/** What is known of one event, or of one descriptor, which as an input is an event too. */
interface Known {
  position: Position;
  /** By field, with the empty name for data without fields. Events that one piece of code can see share their slots. */
  slots: Map<string, Slot>;
  /** The machine gives it to itself with fields, without any data, or with data that is not known. */
  comesWith: Set<"fields" | "nothing" | "unknown">;
  /** Why it cannot be told whether it comes. */
  opaque?: string;
  /** A `<send>` with a known delay gives it. */
  isTimed?: boolean;
}

/** A document's events: which can come from outside, and what data the code reads of each. */
export class Events {
  /** It only grows, as `settle` needs it to. */
  readonly slots: Slot[] = [];
  /** Why nothing is known of any event's data. */
  distrust?: string;
  /** Those under which a `<send>` with a known delay can be cancelled. */
  readonly sendIds = new Set<string>();
  /** The places of those whose delay is not known. */
  readonly untimed = new Set<Position>();
  /** Only a run can tell which event one of those gives. */
  #maySendAny = false;
  readonly #known = new Map<string, Known>();
  readonly #descriptors = new Set<string>();
  readonly #raised = new Set<string>();
  readonly #sent = new Set<string>();
  readonly #byDescriptor = new Map<string, Known[]>();
  readonly #hasService: boolean;
  readonly #hasDoneData: boolean;

  constructor({ elements }: DocumentCode) {
    this.#hasDoneData = elements.some(({ name }) => name === "donedata");
    this.#hasService = elements.some(({ name }) => name === "invoke");
    for (const { name, attributes, position } of elements) {
      if (name !== "transition" && name !== "raise" && name !== "send") continue;
      for (const event of eventsOf(attributes)) {
        if (name === "transition") this.#descriptors.add(event);
        this.#note(event, position);
      }
    }
    for (const invoke of elements.filter(({ name }) => name === "invoke"))
      for (const event of sentToParent(invoke)) this.#note(event, invoke.position).opaque = BY_SERVICE;
  }

  /** Grows with all that is learned apart from the slots. */
  get progress(): number {
    return [...this.#known.values()].reduce((sum, { comesWith }) => sum + 1 + comesWith.size, this.sendIds.size);
  }

  #note(event: string, position: Position): Known {
    const noted = this.#known.get(event);
    if (noted) return noted;
    const known: Known = { position, slots: new Map(), comesWith: new Set() };
    this.#known.set(event, known);
    for (const descriptor of descriptorsOf(event, "prefix")) append(this.#byDescriptor, descriptor, known);
    return known;
  }

  /** Whether a transition names the failure of code, and does not only take it among other events. */
  get awaitsFailure(): boolean {
    return descriptorsOf(EXECUTION_ERROR, "prefix").some(
      (each) => each.startsWith(EXECUTION_ERROR) && this.#descriptors.has(each),
    );
  }

  /** Whether some transition would take this event. */
  isHeard(event: string): boolean {
    return descriptorsOf(event, "prefix").some((descriptor) => this.#descriptors.has(descriptor));
  }

  /** An action's `raises` names it, so it must be declared if any event is. */
  noteRaised(event: string): void {
    this.#raised.add(event);
  }

  noteTimed(event: string, position: Position, id: string | undefined): void {
    this.#note(event, position).isTimed = true;
    if (id !== undefined) this.sendIds.add(id);
  }

  /** It is sent with a delay that is not known. Without a name it can be any, and comes as an input does. */
  noteUntimed(event: string | undefined, position: Position): void {
    this.untimed.add(position);
    this.#maySendAny ||= event === undefined;
    if (event !== undefined) this.#note(event, position).opaque ??= BY_DELAY;
  }

  noteSent(event: string): void {
    this.#sent.add(event);
  }

  /** Notes what the machine gives itself with an event, and returns that as its data. A `<raise>` has no `fields`. */
  give(event: string, position: Position, fields?: ReadonlyMap<string, Term>): Arguments {
    const { slots, comesWith } = this.#note(event, position);
    const given = [...(fields?.keys() ?? [])];
    if (!given.includes("")) comesWith.add(given.length === 0 ? "nothing" : "fields");
    for (const [name, slot] of slots) {
      if (given.includes(name)) continue;
      const overlaps = given.some((other) => other === "" || isMemberOf(name, other) || isMemberOf(other, name));
      if (overlaps || (name.includes(".") && given.length > 0)) comesWith.add("unknown");
      // Some engines give a `<send>` without data an empty object.
      else if (fields || name === "") slot.admit(constant(undefined));
    }
    return [...(fields ?? [])].flatMap(([name, term]): Arguments => {
      const slot = slots.get(name) ?? new Slot(["event", name]);
      const canBeSpelled = name === "" ? given.length === 1 : isDataName(name);
      return canBeSpelled && (slots.has(name) || term.sort !== "unknown") ? [[name, slot.admit(term)]] : [];
    });
  }

  /** `_event.data`, or a field of it, in code that runs on these descriptors. Without any, it can run on every event. */
  read(descriptors: readonly string[], field: readonly string[]): Meaning {
    const atHand = this.#atHand(descriptors);
    const name = field.join(".");
    const isUnread =
      this.distrust || this.#seesPlatform(descriptors) || atHand.some(({ comesWith }) => comesWith.has("unknown"));
    if (isUnread || atHand.length === 0 || (name !== "" && !isDataName(name)))
      return name === "" ? unknown(UNREAD_DATA) : unreadable(UNREAD_DATA);
    const others = new Map(
      atHand.flatMap(({ slots }) => [...slots]).filter(([other]) => other !== "" && other !== name),
    );
    if (name === "" && (others.size > 0 || atHand.some(({ comesWith }) => comesWith.has("fields"))))
      return this.#holder(atHand, [...others.values()]);
    const slot = this.#slotOf(atHand, name);
    // `a` and `a.b` are not free of each other, as two fields are.
    if ([...others.keys()].some((other) => isMemberOf(other, name) || isMemberOf(name, other)))
      return unreadable(UNREAD_DATA);
    const meaning = slot.read();
    const mayLackData = name !== "" && atHand.some(({ comesWith }) => comesWith.has("nothing"));
    // Null then stands both for a field that is missing and for no data at all.
    if (meaning.sort === "choice")
      return mayLackData ? choice(meaning.test, unreadable(UNREAD_DATA), meaning.no) : meaning;
    // A machine that handles errors is ready for an input without data. Other inputs are taken to have theirs.
    const mayThrow = mayLackData || (name !== "" && this.isHeard(EXECUTION_ERROR));
    return choice(mayThrow && operation("==", slot.leaf, literal(null)), throws("the event has no data"), meaning);
  }

  /** Whether code on these descriptors can see the data of an error, or that of a state's end. */
  #seesPlatform(descriptors: readonly string[]): boolean {
    if (descriptors.length === 0) return this.#hasDoneData || this.isHeard(EXECUTION_ERROR);
    const wide = descriptorsOf(EXECUTION_ERROR, "prefix");
    return descriptors.some(
      (each) => wide.includes(each) || isOfEnd(each) || (this.#hasDoneData && /^done\b/.test(each)),
    );
  }

  #atHand(descriptors: readonly string[]): Known[] {
    if (descriptors.length === 0) return [...this.#known.values()];
    return [...new Set(descriptors.flatMap((descriptor) => this.#byDescriptor.get(descriptor) ?? []))];
  }

  /** `_event.data` itself, where it has fields. An input has data if it has any of them. */
  #holder(atHand: readonly Known[], slots: readonly Slot[]): Meaning {
    if (slots.length === 0 || atHand.some(({ comesWith }) => comesWith.has("fields"))) return unknown(UNREAD_DATA);
    for (const slot of slots) slot.testFor(undefined);
    const hasData = or(...slots.map(({ leaf }) => operation("!=", leaf, literal(null))));
    return choice(hasData, { sort: "unknown", cause: UNREAD_DATA, isObject: true }, constant(undefined));
  }

  #slotOf(events: readonly Known[], name: string): Slot {
    const present = new Set(events.map(({ slots }) => slots.get(name)));
    const [only] = present;
    if (only && present.size === 1) return only;
    const slot = new Slot(["event", ...(name ? name.split(".") : [])], true);
    this.slots.push(slot);
    present.delete(undefined);
    const sharing =
      present.size > 0 ? [...this.#known.values()].filter(({ slots }) => present.has(slots.get(name))) : [];
    for (const { slots } of [...events, ...sharing]) slots.set(name, slot);
    return slot;
  }

  /** All the events, or none if there is nothing to say of any. */
  declarations(): { position: Position; event: Partial<EventDefinition> }[] {
    const hasData = this.slots.length > 0;
    const hasRivals = this.#hasService || this.untimed.size > 0;
    const used = [...this.#known].filter(
      ([name, { isTimed, opaque }]) =>
        this.#descriptors.has(name) ||
        this.#raised.has(name) ||
        (isTimed && (hasRivals || opaque) && this.isHeard(name)),
    );
    const all = used.map(([name, { position, slots, opaque, isTimed }]) => {
      const fields = [...slots]
        .filter(([field]) => field !== "")
        .map(([field, { kind }]) => ({ name: field, type: kind }));
      const whole = fields.length === 0 ? slots.get("") : undefined;
      const data = whole ? { type: whole.kind } : hasData && { fields };
      const source = this.#descriptors.has(name) ? this.#source(name, opaque) : isTimed ? { opaque } : {};
      return { position, event: { name, ...data, ...(isTimed ? this.#besideTimer(source, hasRivals) : source) } };
    });
    return hasData || all.some(({ event }) => event.opaque || event.internal) ? all : [];
  }

  /** What a timer gives is no input, unless something else may give it too. */
  #besideTimer({ opaque }: Source, hasRivals: boolean): Source {
    const cause = opaque ?? (this.#maySendAny ? BY_DELAY : undefined);
    return cause ? { opaque: cause, external: true } : { opaque: hasRivals ? BY_RIVAL : undefined };
  }

  /** The names that the recommendation reserves are no inputs. `error` and `done` alone are as good as any name. */
  #source(name: string, opaque: string | undefined): Source {
    const reserved = (): Source =>
      [...this.#sent].some((event) => descriptorsOf(event, "prefix").includes(name))
        ? { opaque: BY_QUEUE }
        : { internal: true };
    if (isOfEnd(name)) return reserved();
    if (/^error\.execution\b/.test(name)) return this.#hasService ? { opaque: BY_SERVICE } : reserved();
    if (/^error\.(communication\b|platform\b|\*)/.test(name)) return { opaque: BY_PLATFORM };
    if (name === "done.*") return this.#hasService ? { opaque: BY_SERVICE } : reserved();
    return { opaque: /^done\.invoke\b/.test(name) ? BY_SERVICE : opaque };
  }
}

function isMemberOf(field: string, holder: string): boolean {
  return field.startsWith(`${holder}.`);
}

function isOfEnd(descriptor: string): boolean {
  return `${descriptor}.`.startsWith(DONE_EVENT);
}

/** The events that a document inside an `<invoke>` sends to ours. */
function sentToParent({ name, attributes, children }: XmlElement): string[] {
  return name === "send" && attributes.target === "#_parent" ? eventsOf(attributes) : children.flatMap(sentToParent);
}
