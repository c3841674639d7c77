import { groupBy, required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { Value } from "../../model/values.ts";
import type { Configuration } from "../../statechart/configuration.ts";
import { type Behavior, behaviorOf } from "../behavior.ts";
import { notKnown, Unknown } from "../causes.ts";
import type { Cone } from "../cones/cone.ts";
import { type Invocation, invocationsOf } from "../invocations.ts";
import type { Holder, SystemPart, VariableHolder } from "../system-part.ts";
import type { Clock, Timer } from "../timers.ts";

/** `timer-slots.ts` says what they are for. */
function bitsOfTimer({ queue, sending }: Timer): number {
  return queue ? 7 : sending ? 3 : 2;
}

/** What a variable, a field or an expression has. */
export type Held = Value | Unknown;

export function initialOf({ part, variable }: VariableHolder): Held {
  const { name, initial, opaque } = variable;
  if (initial !== undefined || opaque === undefined) return initial ?? null;
  const at = ["variables", part.type.variables?.findIndex((each) => each.name === name) ?? 0];
  return new Unknown(notKnown({ part, subject: `The first value of the variable ${quote(name)}`, at }, opaque));
}

/** A part's machine in a run. */
export interface Member extends Behavior {
  part: SystemPart;
  /** Those of the cone. */
  timers: Timer[];
  /** The slot of its first zone. */
  first: number;
  invocations: readonly Invocation[];
}

/** Whole numbers below this find their code in an array, which is several times faster than a map. */
const MOST_INDEXED = 1 << 24;

/** A variable's slot. Its values get their codes in the order in which they come up. */
export class VariableSlot {
  readonly index: number;
  readonly holder: VariableHolder;
  /** By code. */
  readonly values: Held[] = [];
  readonly #ofWholeNumbers: number[] = [];
  readonly #ofOthers = new Map<Held | typeof Unknown, number>();

  constructor(index: number, holder: VariableHolder) {
    this.index = index;
    this.holder = holder;
  }

  /** All that is not known has one code, and keeps the first cause. */
  codeOf(value: Held): number {
    if (typeof value === "number" && value >= 0 && value < MOST_INDEXED && (value | 0) === value) {
      this.#ofWholeNumbers[value] ??= this.values.push(value + 0) - 1;
      return this.#ofWholeNumbers[value];
    }
    const key = value instanceof Unknown ? Unknown : value;
    if (!this.#ofOthers.has(key)) this.#ofOthers.set(key, this.values.push(value) - 1);
    return required(this.#ofOthers, key);
  }
}

const BYTES_A_PIECE = 700;
const BYTES_A_VALUE = 60;

/** A cone's configuration: a small number in each slot, and a slot for each zone, timer and variable. */
export class Slots {
  readonly members: Member[] = [];
  readonly variables: VariableSlot[];
  /** The cone's timers, and then the monitor's clock. Their slots follow each other, and the monitor's go on from there. */
  readonly clocks: Clock[];
  readonly firstOfClocks: number;
  readonly firstOfMonitor: number;
  /** How wide the slots of the timers and of the monitor are. */
  readonly bitsBetween: number[];
  /** The monitor's slots that only tell of the last step. */
  readonly marks: number[];
  readonly codes: Int32Array;
  /** The present step's changes, up to `logged`: each slot, followed by the code that it had. */
  readonly log: number[] = [];
  logged = 0;
  /** Where this is set, each step adds the slots that it reads or writes. */
  used: Set<number> | undefined = undefined;
  readonly #byPart = new Map<SystemPart, Member>();
  readonly #byClock: Map<Clock, number>;
  readonly #byHolder: Map<Holder, VariableSlot>;

  constructor(
    { machines, variables, timers }: Cone,
    monitor?: { bits: readonly number[]; clock?: Clock; marks?: readonly number[] },
  ) {
    const byPart = groupBy(timers, ({ part }) => part);
    let count = 0;
    for (const part of machines) {
      const member: Member = {
        ...behaviorOf(part),
        part,
        timers: byPart.get(part) ?? [],
        first: count,
        invocations: invocationsOf(part),
      };
      this.members.push(member);
      this.#byPart.set(part, member);
      count += member.zones.all.length;
    }
    this.clocks = [...timers, ...(monitor?.clock ? [monitor.clock] : [])];
    this.firstOfClocks = count;
    this.firstOfMonitor = count + timers.length;
    this.#byClock = new Map(this.clocks.map((clock, index) => [clock, this.firstOfClocks + index]));
    this.bitsBetween = [...timers.map(bitsOfTimer), ...(monitor?.bits ?? [])];
    this.marks = monitor?.marks?.map((place) => this.firstOfMonitor + place) ?? [];
    count += this.bitsBetween.length;
    this.variables = variables.map((holder, index) => new VariableSlot(count + index, holder));
    this.#byHolder = new Map(this.variables.map((slot) => [slot.holder, slot]));
    this.codes = new Int32Array(count + variables.length);
  }

  memberOf(part: SystemPart): Member | undefined {
    return this.#byPart.get(part);
  }

  slotOf(holder: Holder): VariableSlot | undefined {
    return this.#byHolder.get(holder);
  }

  slotOfClock(clock: Clock): number | undefined {
    return this.#byClock.get(clock);
  }

  configurationOf({ zones, first }: Member): Configuration {
    return zones.decode(this.codes, first);
  }

  /** In how many ways the values that the variables among these slots have had can be combined. */
  combinationsOf(slots: Iterable<number>): number {
    const first = this.codes.length - this.variables.length;
    let combinations = 1;
    for (const slot of slots)
      if (slot >= first) combinations *= (this.variables[slot - first] as VariableSlot).values.length;
    return combinations;
  }

  /** About what the codes' values take. */
  heapBytes(): number {
    const ofZones = this.members.reduce((most, { zones }) => Math.max(most, zones.size), 0) * BYTES_A_PIECE;
    return this.variables.reduce((sum, { values }) => sum + values.length * BYTES_A_VALUE, ofZones);
  }

  read(slot: number): number {
    this.used?.add(slot);
    return this.codes[slot] as number;
  }

  valueIn({ index, values }: VariableSlot): Held {
    return values[this.read(index)] as Held;
  }

  /** What the variable held when the present step began. */
  valueAtFirst(slot: VariableSlot): Held {
    const now = this.read(slot.index);
    return slot.values[this.codeAtFirst(slot.index) ?? now] as Held;
  }

  /** Nothing unless the present step has changed the slot. */
  codeAtFirst(slot: number): number | undefined {
    for (let index = 0; index < this.logged; index += 2) if (this.log[index] === slot) return this.log[index + 1];
    return undefined;
  }

  write(slot: number, code: number): void {
    const old = this.read(slot);
    if (old === code) return;
    this.log[this.logged++] = slot;
    this.log[this.logged++] = old;
    this.codes[slot] = code;
  }

  /** Takes back the present step. */
  undo(): void {
    const { log, codes } = this;
    for (let index = this.logged - 2; index >= 0; index -= 2) codes[log[index] as number] = log[index + 1] as number;
    this.logged = 0;
  }
}
