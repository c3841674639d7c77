import type { ChartState, ChartTransition } from "../../statechart/chart.ts";
import { type Step, start, startIn } from "../../statechart/step.ts";
import type { Input } from "../inputs.ts";
import type { System } from "../system.ts";
import { quotePart, type SystemPart } from "../system-part.ts";
import type { Arrival } from "../wiring.ts";
import { CycleWatch } from "./cycle-watch.ts";
import { Members } from "./members.ts";
import { guardsFor, type Reaction, type ReactionOptions, Reactions, type Task } from "./reactions.ts";
import type { Choose } from "./run.ts";

/**
 * How a step ends.
 * - `endless`: items trigger each other without end.
 * - `restless`: one machine never comes to rest.
 * - `too-long`: it was cut off after `MOST_TASKS`, though it might have ended.
 */
export type Ending = "done" | "endless" | "restless" | "too-long";

/** An event was offered to a part, or an item arrived. */
export interface Happening {
  /** Absent where an item has left the system. */
  part?: SystemPart;
  event: string;
  arrival?: Arrival;
  outcome: Step["outcome"];
  from: readonly ChartState[];
  to: readonly ChartState[];
  effect: string;
  transitions: readonly ChartTransition[];
  /** How many tasks were waiting. It caused those that follow it, up to the first with a lower count. */
  waiting: number;
}

export const MOST_TASKS = 100_000;
/** A step with more tasks than this is watched for going round in a circle. */
const USUAL_TASKS = 12;

/** Runs some of a system's machines together. Simulation, scenarios and exploration all take their steps here. */
export class Runner {
  readonly members: Members;
  readonly reactions: Reactions;
  /** Where this is set, each step adds to it, in the order of cause. */
  trace: Happening[] | undefined = undefined;
  /** The last step's changes, up to `logged`: each field, followed by the value that it had. */
  readonly log: number[] = [];
  logged = 0;
  /** How many tasks the last step has done. */
  tasksDone = 0;
  /** Where this is set, each step adds the fields that it reads. */
  reads: Set<number> | undefined = undefined;
  readonly #stack: Task[] = [];
  readonly #options: ReactionOptions;

  /** The parts are in the system's order. An item for any other part is lost. */
  constructor({ wiring }: System, parts: readonly SystemPart[], options: ReactionOptions) {
    this.members = new Members(parts);
    this.reactions = new Reactions(this.members, wiring, options);
    this.#options = options;
  }

  tasksOf({ part, event, arrivals }: Input): Task[] {
    return arrivals ? this.reactions.delivering(arrivals) : this.reactions.offering(part, event);
  }

  /** Starts all machines, and then delivers what they have sent. One that is put into given states sends nothing. */
  start(choose: Choose, given?: ReadonlyMap<SystemPart, ChartState[]>): Ending {
    const sent: Task[][] = [];
    let isRestless = false;
    // A computed guard reads only parts further down, so those start first.
    for (const member of this.members.all.toReversed()) {
      const { part, chart, zones, first } = member;
      const states = given?.get(part);
      const holds = guardsFor(member, choose);
      const taken = states ? startIn(chart, states, holds) : start(chart, holds);
      if (taken.configuration.active.length === 0)
        this.reactions.doubts.add(`${quotePart(part)} has no initial state, so it does nothing. Mark one.`);
      this.members.values.set(zones.encode(taken.configuration, zones.all), first);
      this.#options.observe?.(member, taken);
      if (!states) sent.push(this.reactions.sentBy(member, taken.actions, choose));
      isRestless ||= taken.isEndless;
    }
    return isRestless ? "restless" : this.run(sent.reverse().flat(), choose);
  }

  /** One step. Each item is delivered, with all that follows from it, before the next. */
  run(first: readonly Task[], choose: Choose): Ending {
    const stack = this.#stack;
    let tasks = first;
    let waiting = 0;
    let watch: CycleWatch | undefined;
    this.logged = 0;
    for (this.tasksDone = 0; this.tasksDone < MOST_TASKS; this.tasksDone++) {
      for (let index = tasks.length - 1; index >= 0; index--) stack[waiting++] = tasks[index] as Task;
      if (waiting === 0) return "done";
      const task = stack[--waiting] as Task;
      if (this.tasksDone > USUAL_TASKS) {
        watch ??= new CycleWatch(this);
        if (watch.hasComeRound(task, waiting, this.tasksDone)) return "endless";
      }
      if (this.reads !== undefined)
        for (const field of task.handler?.fields ?? task.later?.fields ?? []) this.reads.add(field);
      if (task.later !== undefined) tasks = task.later.plan(choose);
      else {
        const reaction =
          this.trace === undefined ? this.#react(task, choose) : this.#reactAndTell(task, choose, waiting);
        if (reaction.isEndless) return "restless";
        tasks = reaction.tasks;
      }
    }
    return "too-long";
  }

  /** Takes back the last step. */
  undo(): void {
    const { log } = this;
    const { values } = this.members;
    for (let index = this.logged - 2; index >= 0; index -= 2) values[log[index] as number] = log[index + 1] as number;
    this.logged = 0;
  }

  #react({ handler }: Task, choose: Choose): Reaction {
    if (handler === undefined) return NOT_TAKEN;
    const { values } = this.members;
    const reaction = this.reactions.of(handler, choose);
    for (let index = 0; index < reaction.values.length; index++) {
      const field = handler.fields[index] as number;
      const value = reaction.values[index] as number;
      if (values[field] === value) continue;
      this.log[this.logged++] = field;
      this.log[this.logged++] = values[field] as number;
      values[field] = value;
    }
    return reaction;
  }

  #reactAndTell(task: Task, choose: Choose, waiting: number): Reaction {
    const { handler, arrival } = task;
    const part = handler?.member.part ?? arrival?.target;
    const member = part && this.members.get(part);
    const active = (): readonly ChartState[] => (member ? this.members.configurationOf(member).active : []);
    const from = active();
    const reaction = this.#react(task, choose);
    const { outcome, effect, transitions } = reaction;
    const event = handler?.event ?? arrival?.kind;
    if (event !== undefined)
      this.trace?.push({ part, event, arrival, outcome, from, to: active(), effect, transitions, waiting });
    return reaction;
  }
}

const NOT_TAKEN: Reaction = {
  outcome: "no_match",
  isEndless: false,
  values: [],
  effect: "",
  transitions: [],
  tasks: [],
};
