import { givenGuards } from "../statechart/configuration.ts";
import { Choices } from "./choices.ts";
import { ConfigurationSet, FULL } from "./configuration-set.ts";
import type { Input } from "./inputs.ts";
import { type ExploreLimits, MOST_CHOICES } from "./limits.ts";
import { Observations, type Witness } from "./observations.ts";
import { Packing } from "./packing.ts";
import { ENDINGS, record } from "./play.ts";
import type { Task } from "./reactions.ts";
import type { Choose } from "./run.ts";
import { type RunStep, startOf, stepOf } from "./run.ts";
import type { Happening } from "./runner.ts";
import { type Ending, Runner } from "./runner.ts";
import type { System } from "./system.ts";
import type { SystemPart } from "./system-part.ts";

const NO_PARENT = -1;
/** The clock is read after this many steps, and after each that the engine had to work out. */
const STEPS_BETWEEN_CHECKS = 20_000;
/** About what the heap holds for each value of a zone. */
const BYTES_A_VALUE = 700;

/** The configurations that some machines can reach together. It grows breadth first, and only as far as is asked. */
export class Space {
  readonly parts: readonly SystemPart[];
  readonly inputs: readonly Input[];
  readonly runner: Runner;
  readonly observations = new Observations();
  /** The configurations that no input changes. */
  readonly stuck: number[] = [];
  /** Those before this index have been offered every input. */
  expanded = 0;
  /** Why the search has stopped before its end. */
  stop?: string;

  readonly #limits: ExploreLimits;
  readonly #deadline: number;
  readonly #tasks: Task[][];
  readonly #choices = new Choices();
  readonly #packing: Packing;
  readonly #set: ConfigurationSet;
  /** The configuration that the members are in, and the one to which the last step led. */
  readonly #here: Int32Array;
  readonly #there: Int32Array;
  readonly #steps = new Map<number, RunStep[]>();
  #ending: Ending = "done";
  #untilCheck = 0;

  /** The parts must include all that can affect them. `deadline` is by `performance.now`. */
  constructor(system: System, parts: readonly SystemPart[], limits: ExploreLimits, deadline: number) {
    this.parts = parts;
    this.#limits = limits;
    this.#deadline = deadline;
    this.runner = new Runner(system, parts, {
      observe: (...told) => {
        this.#untilCheck = 0;
        this.observations.observe(...told);
      },
    });
    this.inputs = system.inputs.of(parts);
    this.#tasks = this.inputs.map((input) => this.runner.tasksOf(input));
    this.#packing = new Packing(this.runner.members);
    const { words } = this.#packing;
    const fitting = Math.floor((limits.memoryMiB * 2 ** 20) / ConfigurationSet.bytesEach(words));
    this.#set = new ConfigurationSet(words, Math.min(limits.configurations, fitting));
    this.#here = new Int32Array(words);
    this.#there = new Int32Array(words);
    this.#start();
  }

  get count(): number {
    return this.#set.count;
  }

  /** Why this space may lack configurations that the real parts can reach. It is empty if it lacks none. */
  get caveats(): string[] {
    return [...(this.stop ? [this.stop] : []), ...this.runner.reactions.doubts];
  }

  /** Puts the runner's members into a configuration. */
  load(index: number): void {
    const here = this.#here;
    const { packed } = this.#set;
    for (let word = 0; word < here.length; word++) here[word] = packed[index * here.length + word] as number;
    this.#packing.unpack(here);
  }

  /** The first configuration in which `isWanted` says yes. The search goes no further than it must. */
  find(isWanted: () => boolean): number | undefined {
    for (let index = 0; ; index++) {
      while (index === this.count) if (!this.#expandNext()) return undefined;
      this.load(index);
      if (isWanted()) return index;
    }
  }

  finish(): void {
    while (this.#expandNext());
  }

  /** Adds to `found` where one input leads from the loaded configuration, which must be an expanded one. */
  successors(input: number, found: number[]): void {
    do if (this.#moves(input)) found.push(this.#set.indexOf(this.#there));
    while (this.#choices.next());
  }

  /** Takes a step from the loaded configuration in each way that its guards allow, and takes it back. */
  forEachWay(input: number, take: (run: () => Ending) => void): void {
    do {
      take(() => this.runner.run(this.#tasks[input] as Task[], this.#choices.choose));
      this.runner.undo();
    } while (this.#choices.next());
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

  /** What happens in a witness's step. */
  replay({ from, steps: [step] }: Witness): Happening[] {
    const { runner } = this;
    const choose: Choose = ({ part, name, fullName, assumed }) =>
      givenGuards(step?.guards?.[part.path])(name, assumed, fullName);
    const isOffered = ({ part, event, port }: Input): boolean =>
      part.path === step?.part && event === (step.send ?? step.event) && port === step.port;
    const tasks = this.#tasks[this.inputs.findIndex(isOffered)];
    if (from !== undefined) this.load(from);
    return record(runner, undefined, () => (tasks ? runner.run(tasks, choose) : runner.start(choose))).happened;
  }

  /** Whether time is left. It also tells of the progress. */
  isInTime(): boolean {
    const { seconds, onProgress } = this.#limits;
    onProgress?.(this.count);
    if (performance.now() <= this.#deadline) return true;
    this.#giveUp(`after ${seconds} s (EXPLORE_SECONDS)`);
    return false;
  }

  #start(): void {
    const { runner } = this;
    const choices = this.#choices;
    for (let ways = 1; ; ways++) {
      this.#ending = runner.start(choices.choose);
      const steps = startOf(choices.answers());
      this.#note(undefined, steps, ways);
      for (const field of runner.members.values.keys()) this.#packing.pack(field, this.#there);
      const index = this.#ending === "done" ? this.#add(NO_PARENT) : FULL;
      if (index !== FULL && !this.#steps.has(index)) this.#steps.set(index, steps);
      if (this.stop || !choices.next()) break;
    }
    choices.reset();
    if (this.count === 0) this.stop ??= "The parts never finish starting.";
  }

  /** Offers every input in the next configuration. Returns false if there is none, or the search has stopped. */
  #expandNext(): boolean {
    const index = this.expanded;
    if (index === this.count || this.stop !== undefined) return false;
    const choices = this.#choices;
    const { open } = this.observations;
    let isStuck = true;
    this.load(index);
    for (let input = 0; input < this.#tasks.length; input++) {
      let ways = 0;
      do {
        const hasMoved = this.#moves(input);
        if (hasMoved) this.#add(index);
        if (hasMoved || this.#ending !== "done") isStuck = false;
        if (++ways > MOST_CHOICES || --this.#untilCheck < 0 || this.#ending !== "done" || open.length > 0)
          this.#note(index, [stepOf(this.inputs[input] as Input, choices.answers())], ways);
        if (this.stop !== undefined) {
          choices.reset();
          return true;
        }
      } while (choices.next());
    }
    if (isStuck) this.stuck.push(index);
    this.expanded++;
    return true;
  }

  /** Takes a step with the present choice of guards, and takes it back. Says whether `#there` is somewhere else. */
  #moves(input: number): boolean {
    const { runner } = this;
    const here = this.#here;
    const there = this.#there;
    this.#ending = runner.run(this.#tasks[input] as Task[], this.#choices.choose);
    if (runner.logged === 0) return false;
    for (let word = 0; word < here.length; word++) there[word] = here[word] as number;
    for (let index = 0; index < runner.logged; index += 2) this.#packing.pack(runner.log[index] as number, there);
    runner.undo();
    if (this.#ending !== "done") return false;
    for (let word = 0; word < here.length; word++) if (there[word] !== here[word]) return true;
    return false;
  }

  #add(parent: number): number {
    const index = this.#set.add(this.#there, parent);
    if (index !== FULL) return index;
    if (this.count < this.#limits.configurations) this.#runOutOfMemory();
    else this.#giveUp("at its limit (--max-configurations, or EXPLORE_CONFIGURATIONS in the service)");
    return FULL;
  }

  /** Keeps what the last step has shown, and checks the limits. */
  #note(from: number | undefined, steps: RunStep[], ways: number): void {
    const { observations } = this;
    const ending = this.#ending;
    // A loop within one machine that needs a guard to keep its value is an ordinary way to wait.
    const isEndless = ending === "endless" || (ending === "restless" && !steps[0]?.guards);
    if (isEndless) observations.endless ??= { ending, witness: observations.newWitness() };
    for (const witness of observations.open.splice(0)) Object.assign(witness, { from, steps });

    if (ending === "too-long") this.#giveUp(`at a step that was cut off: ${ENDINGS[ending]}`);
    if (ways > MOST_CHOICES)
      this.#giveUp(`at a step whose guards can be combined in more than ${MOST_CHOICES.toLocaleString("en")} ways`);
    if (this.#untilCheck > 0) return;
    this.#untilCheck = STEPS_BETWEEN_CHECKS;
    if (this.runner.members.all.some(({ zones }) => zones.size * BYTES_A_VALUE > this.#limits.memoryMiB * 2 ** 20))
      this.#runOutOfMemory();
    this.isInTime();
  }

  #runOutOfMemory(): void {
    this.#giveUp(`when they filled ${this.#limits.memoryMiB} MiB (--max-memory, or EXPLORE_MEMORY_MIB in the service)`);
  }

  #giveUp(why: string): void {
    this.stop ??= `The search stopped with ${this.count.toLocaleString("en")} configurations, ${why}.`;
  }

  /** Finds again the step by which a configuration was first reached, which is cheaper than keeping one for each. */
  #stepTo(index: number): RunStep[] {
    const choices = this.#choices;
    this.load(this.#set.parents[index] as number);
    for (const [place, input] of this.inputs.entries()) {
      do {
        if (!this.#moves(place) || this.#set.indexOf(this.#there) !== index) continue;
        const step = stepOf(input, choices.answers());
        choices.reset();
        return [step];
      } while (choices.next());
    }
    throw new Error("No step leads to a configuration from its parent.");
  }
}
