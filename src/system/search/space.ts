import { ENDINGS } from "../running/play.ts";
import type { RunStep } from "../running/run.ts";
import type { System } from "../system.ts";
import type { SystemPart } from "../system-part.ts";
import type { Budget } from "./budget.ts";
import { ConfigurationSet } from "./configuration-set.ts";
import { MOST_CHOICES } from "./limits.ts";
import { MoveTable, UNKNOWN } from "./move-table.ts";
import { Observations, type Witness } from "./observations.ts";
import { Stepper, type Way } from "./stepper.ts";

const NO_PARENT = -1;
const LOOKUPS_AT_A_TIME = 256;

// The limits are checked whenever this much work is done. A lookup counts as one.
const WORK_BETWEEN_CHECKS = 100_000;
const WORK_OF_A_WAY = 50;

/** The configurations that some machines can reach together. It grows breadth first, and only as far as is asked. */
export class Space {
  readonly parts: readonly SystemPart[];
  readonly stepper: Stepper;
  readonly observations = new Observations();
  /** The configurations that no input changes. */
  readonly stuck: number[] = [];
  /** Those before this index have been offered every input. */
  expanded = 0;
  /** Why the search has stopped before its end. */
  stop: string | undefined = undefined;
  /** The configuration that was last selected, packed. */
  readonly here: Int32Array;

  readonly #budget: Budget;
  readonly #set: ConfigurationSet;
  readonly #table: MoveTable;
  /** By configuration, the step that first reached it, where that has been needed. */
  readonly #steps = new Map<number, RunStep[]>();
  #selected = NO_PARENT;
  #unpacked = NO_PARENT;
  #work = 0;

  /** The parts must include all that can affect them. */
  constructor(system: System, parts: readonly SystemPart[], budget: Budget) {
    this.parts = parts;
    this.#budget = budget;
    this.stepper = new Stepper(system, parts, {
      observe: (member, taken, offered) => {
        this.#work += WORK_OF_A_WAY * (10 + taken.configuration.active.length);
        this.observations.observe(member, taken, offered);
      },
    });
    const { packing, inputs } = this.stepper;
    this.#set = new ConfigurationSet(packing.words, budget.mostConfigurations(packing.words));
    this.#table = new MoveTable(inputs.length, packing);
    this.here = new Int32Array(packing.words);
    this.#start();
  }

  get count(): number {
    return this.#set.count;
  }

  /** What has happened whose results cannot be told, in sentences. */
  get doubts(): string[] {
    return [...this.stepper.runner.reactions.doubts];
  }

  /** Why this space may lack configurations that the real parts can reach. It is empty if it lacks none. */
  get caveats(): string[] {
    return [...(this.stop ? [this.stop] : []), ...this.doubts];
  }

  select(index: number): void {
    const { here } = this;
    const { packed } = this.#set;
    for (let word = 0; word < here.length; word++) here[word] = packed[index * here.length + word] as number;
    this.#selected = index;
  }

  /** Selects a configuration, and puts the runner's members into it. */
  load(index: number): void {
    this.select(index);
    this.stepper.packing.unpack(this.here);
    this.#unpacked = index;
  }

  /** The first configuration for which `isWanted` says yes, once it is selected. The search goes no further. */
  find(isWanted: () => boolean): number | undefined {
    for (let index = 0; ; index++) {
      while (index === this.count) if (!this.#expandNext()) return undefined;
      this.select(index);
      if (isWanted()) return index;
    }
  }

  finish(): void {
    while (this.#expandNext());
  }

  /** Lists where one input leads from the selected configuration, which must be an expanded one. */
  successors(input: number, found: number[]): void {
    let place = this.#leafFor(input);
    for (let moves = this.#table.cells[place++] as number; moves > 0; moves--) {
      const next = this.#flip(place);
      found.push(this.#set.indexOf(this.here));
      this.#flip(place);
      place = next;
    }
  }

  /** A shortest run to a configuration. */
  runTo(last: number): RunStep[] {
    const run: RunStep[][] = [];
    for (let index = last; index !== NO_PARENT; index = this.#set.parents[index] as number) {
      const steps = this.#steps.get(index) ?? this.#stepTo(index);
      this.#steps.set(index, steps);
      run.push(steps);
    }
    return run.reverse().flat();
  }

  runOf({ from, steps }: Witness): RunStep[] {
    return [...(from === undefined ? [] : this.runTo(from)), ...steps];
  }

  /** Counts work, and says whether time and memory are left. */
  canAfford(work: number): boolean {
    this.#work += work;
    if (this.#work < WORK_BETWEEN_CHECKS) return true;
    const why = this.#budget.check(this.count, this.stepper.runner.members);
    if (why === undefined) this.#work = 0;
    else this.#giveUp(why);
    return why === undefined;
  }

  #start(): void {
    let ways = 0;
    this.stepper.eachStart((way) => {
      const { count } = this;
      if (way.ending === "done") this.#set.offer(way.key, NO_PARENT);
      this.#addOffered();
      if (this.count > count) this.#steps.set(count, way.steps());
      return this.#note(way, undefined, ++ways) && this.stop === undefined;
    });
    if (this.count === 0) this.stop ??= "The parts never finish starting.";
  }

  /** Expands a few more configurations. Returns false if there are none, or the search has stopped. */
  #expandNext(): boolean {
    const end = Math.min(this.count, this.expanded + Math.ceil(LOOKUPS_AT_A_TIME / (1 + this.stepper.inputs.length)));
    if (this.expanded === end || this.stop !== undefined) return false;
    while (this.expanded < end && this.stop === undefined) this.#expand(this.expanded);
    this.#addOffered();
    this.canAfford(LOOKUPS_AT_A_TIME * this.here.length);
    return true;
  }

  /** Offers every input in a configuration. */
  #expand(index: number): void {
    const inputs = this.stepper.inputs.length;
    let isStuck = true;
    this.select(index);
    for (let input = 0; input < inputs; input++) {
      let place = this.#leafFor(input);
      for (let moves = this.#table.cells[place++] as number; moves > 0; moves--) {
        const next = this.#flip(place);
        this.#set.offer(this.here, index);
        this.#flip(place);
        place = next;
        isStuck = false;
      }
      if (this.stop !== undefined) return;
    }
    if (isStuck) this.stuck.push(index);
    this.expanded++;
  }

  #leafFor(input: number): number {
    const leaf = this.#table.find(input, this.here);
    return leaf === UNKNOWN ? this.#learn(input) : leaf;
  }

  /** Applies the move at this place of the table to `here`, or takes it back. Returns the next move's place. */
  #flip(place: number): number {
    const { here } = this;
    const { cells } = this.#table;
    const end = place + 1 + 2 * (cells[place] as number);
    for (let cell = place + 1; cell < end; cell += 2)
      (here[cells[cell] as number] as number) ^= cells[cell + 1] as number;
    return end;
  }

  #learn(input: number): number {
    const { here, stepper } = this;
    const index = this.#selected;
    if (this.#unpacked !== index) this.load(index);
    const changes: number[][] = [];
    const reads = this.#table.isFull ? undefined : new Set<number>();
    let ways = 0;
    let isWhole = true;
    stepper.runner.reads = reads;
    stepper.eachWay(here, input, (way) => {
      const change: number[] = [];
      for (let word = 0; word < here.length && way.ending === "done"; word++) {
        const flipped = (here[word] as number) ^ (way.key[word] as number);
        if (flipped !== 0) change.push(word, flipped);
      }
      // A step that does not end is a move that changes nothing, so that its configuration is not called stuck.
      if (change.length > 0 || way.ending !== "done") changes.push(change);
      isWhole = this.#note(way, index, ++ways);
      return isWhole;
    });
    stepper.runner.reads = undefined;
    return this.#table.add(input, here, { changes, reads: isWhole ? reads : undefined });
  }

  #addOffered(): void {
    this.#set.addOffered();
    const { refusedFrom } = this.#set;
    if (refusedFrom === undefined) return;
    this.expanded = Math.max(0, refusedFrom);
    this.#giveUp(this.#budget.whyFull(this.count));
  }

  /** Keeps what a step has shown, and says whether its next way may be taken. */
  #note(way: Way, from: number | undefined, ways: number): boolean {
    this.observations.conclude(way, from);
    if (way.ending === "too-long") this.#giveUp(`at a step that was cut off: ${ENDINGS[way.ending]}`);
    else if (ways > MOST_CHOICES)
      this.#giveUp(`at a step whose guards can be combined in more than ${MOST_CHOICES.toLocaleString("en")} ways`);
    else return this.canAfford(WORK_OF_A_WAY + this.stepper.runner.tasksDone);
    return false;
  }

  #giveUp(why: string): void {
    this.stop ??= `The search stopped with ${this.count.toLocaleString("en")} configurations, ${why}.`;
  }

  /** Finds again the step by which a configuration was first reached, which is cheaper than keeping one for each. */
  #stepTo(index: number): RunStep[] {
    let found: RunStep[] | undefined;
    this.load(this.#set.parents[index] as number);
    for (const input of this.stepper.inputs.keys()) {
      this.stepper.eachWay(this.here, input, ({ ending, key, steps }) => {
        if (ending === "done" && this.#set.indexOf(key) === index) found = steps();
        return found === undefined;
      });
      if (found) return found;
    }
    throw new Error("No step leads to a configuration from its parent.");
  }
}
