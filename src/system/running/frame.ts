import type { Expression } from "../../model/code/tree.ts";
import type { Bounds, Value } from "../../model/values.ts";
import type { ChartState } from "../../statechart/chart.ts";
import type { Cause } from "../causes.ts";
import type { Holder, SystemPart } from "../system-part.ts";
import {
  type Data,
  type Detail,
  type Ending,
  type Happening,
  type Incident,
  keyOfData,
  NO_DATA,
  newData,
  type Start,
} from "./happening.ts";
import { OpenEvents } from "./open-events.ts";
import type { Held, Slots } from "./slots.ts";
import { TimerSlots } from "./timer-slots.ts";
import type { World } from "./world.ts";

/** One thing that a step has still to do: offer an event, let an item arrive, or run a statement. */
export interface Task {
  id: number;
  perform(): void;
  /** Where this is set, a failure in the tasks before it goes no further. */
  recover?(cause: Cause): void;
}

/** Is thrown where code fails, and ends the step. It is no `Error`, whose stack would cost a search its speed. */
export class Failure {
  readonly cause: Cause;

  constructor(cause: Cause) {
    this.cause = cause;
  }
}

/** One guard of one part, and what the present step has asked of it. */
export interface Asker {
  part: SystemPart;
  name: string;
  fullName: string;
  step: number;
  task: number;
  moment: number;
  repeats: number;
  value: boolean;
}

/** All that compiled code reads and changes while a step runs. */
export class Frame {
  readonly slots: Slots;
  readonly openEvents: OpenEvents;
  readonly timers: TimerSlots;
  world!: World;
  isStarting = false;
  /** That of the present task, or of the event that its machine has raised and is taking. */
  data = NO_DATA;
  /** The running machine's states, while its slots do not have them yet. */
  active: readonly ChartState[] | undefined = undefined;
  /** The names of `let` in the running action. */
  readonly locals: Held[] = [];
  /** How many tasks the step has begun, and within the present one, how many actions and events have gone by. */
  task = 0;
  moment = 0;
  /** How many tasks and operations the step has done. */
  work = 0;
  /** Grows with each assignment, also of the value that a variable has already. */
  assignments = 0;
  /** The tasks that are still to do, with the next one last. Those from `waiting` up to `posted` are the present one's. */
  readonly tasks: Task[] = [];
  readonly dataOfTasks: Data[] = [];
  waiting = 0;
  posted = 0;
  /** The data of the events that the running machine has raised. */
  raisedData: Data[] = [];
  incidents: Incident[] | undefined = undefined;
  /** Is set to end the step. */
  ending: Ending | undefined = undefined;
  /** Where this is set, each step adds to it, in the order of cause. */
  trace: Happening[] | undefined = undefined;
  happening: Happening | undefined = undefined;
  /** For each happening whose consequences are not over, how many tasks were waiting when it began. */
  readonly unfinished: number[] = [];
  /** This test gives the opposite of its result, so that one can see whether it decides anything. */
  inverted: Expression | undefined = undefined;
  /** The transitions that each machine took when the parts last started, of which the trace has nothing. */
  starts: Start[] = [];
  /** How often the step has consulted a guard that is not computed, and whether one of them twice. */
  consulted = 0;
  hasRepeated = false;
  /** Those that the step has asked. */
  asked: Asker[] = [];
  /** By external variable or by the field's name, the world's answers in this step. */
  answers: Map<Holder | string, Held> | undefined = undefined;
  #step = 0;
  #tasksMade = 0;
  readonly #askers = new Map<string, Asker>();

  constructor(slots: Slots) {
    this.slots = slots;
    this.timers = new TimerSlots(slots);
    this.openEvents = new OpenEvents(slots);
  }

  begin(world: World, isStarting = false): void {
    this.world = world;
    this.isStarting = isStarting;
    this.#step++;
    this.timers.started = 0;
    this.#close(-1);
    this.slots.logged = 0;
    this.data = NO_DATA;
    this.active = undefined;
    this.task = 0;
    this.work = 0;
    this.waiting = 0;
    this.posted = 0;
    this.incidents = undefined;
    this.ending = undefined;
    this.happening = undefined;
    this.answers = undefined;
    this.hasRepeated = false;
    if (this.consulted > 0) this.asked = [];
    this.consulted = 0;
  }

  newTask(perform: () => void): Task {
    return { id: this.#tasksMade++, perform };
  }

  /** These are done after the present task, in their order, and before any that was waiting. */
  post(tasks: readonly Task[], data: Data): void {
    for (let index = 0; index < tasks.length; index++) {
      this.tasks[this.posted] = tasks[index] as Task;
      this.dataOfTasks[this.posted++] = data;
    }
  }

  /** Takes away what the present task has posted. */
  takePosted(): [Task, Data][] {
    const posted = this.tasks.slice(this.waiting, this.posted);
    this.posted = this.waiting;
    return posted.map((task, index) => [task, this.dataOfTasks[this.waiting + index] as Data]);
  }

  /** Makes the next task the present one. */
  nextTask(): Task | undefined {
    const { tasks, dataOfTasks } = this;
    for (let low = this.waiting, high = this.posted - 1; low < high; low++, high--) {
      swap(tasks, low, high);
      swap(dataOfTasks, low, high);
    }
    if (this.posted === 0) return undefined;
    this.waiting = --this.posted;
    this.#close(this.waiting);
    this.task++;
    this.work++;
    this.moment = 0;
    this.data = dataOfTasks[this.posted] as Data;
    this.happening = this.data.happening;
    return tasks[this.posted];
  }

  /** Drops the tasks that a failure keeps from being done, as an exception does. Says whether something has caught it. */
  unwind(cause: Cause): boolean {
    let place = this.waiting - 1;
    while (place >= 0 && !this.tasks[place]?.recover) place--;
    this.#close(place, true);
    this.posted = this.waiting = Math.max(0, place);
    if (place < 0) return false;
    this.data = this.dataOfTasks[place] as Data;
    this.tasks[place]?.recover?.(cause);
    return true;
  }

  #close(waiting: number, hasFailed = false): void {
    const { unfinished } = this;
    while (unfinished.length > 0 && (unfinished.at(-1) as number) > waiting) unfinished.pop();
    this.openEvents.close(waiting, hasFailed);
  }

  note(incident: Incident): void {
    this.incidents ??= [];
    this.incidents.push(incident);
    if (incident.kind === "doubt") this.detail({ kind: "doubt" });
  }

  detail(detail: Detail): void {
    if (!this.happening) return;
    this.happening.details ??= [];
    this.happening.details.push(detail);
  }

  /** The result of each test goes through here. */
  tested(test: Expression, left: Held, right: Held, result: boolean): boolean {
    if (this.happening === undefined) return result;
    this.detail({ kind: "test", test, left, right });
    return result !== (test === this.inverted);
  }

  askerOf(part: SystemPart, name: string, fullName = name): Asker {
    const key = `${part.order} ${fullName}`;
    const asker = this.#askers.get(key) ?? {
      part,
      name,
      fullName,
      step: 0,
      task: 0,
      moment: 0,
      repeats: 0,
      value: true,
    };
    this.#askers.set(key, asker);
    return asker;
  }

  /**
   * An event or an action can change what a guard tests, so after either it is a new question. With `isAlwaysNew` it
   * is one in any case.
   */
  ask(asker: Asker, assumed: boolean, cause: Cause | undefined, isAlwaysNew = false): boolean {
    const isFirst = asker.step !== this.#step;
    this.consulted++;
    this.hasRepeated ||= !isFirst;
    if (!isFirst && !isAlwaysNew && this.isStillAnswered(asker)) return asker.value;
    if (isFirst) this.asked.push(asker);
    const { part, name, fullName } = asker;
    asker.repeats = isFirst ? 0 : asker.repeats + 1;
    asker.value = this.world.holds({
      part,
      name,
      fullName,
      repeats: asker.repeats,
      assumed: isFirst ? assumed : asker.value,
      cause,
    });
    asker.step = this.#step;
    asker.task = this.task;
    asker.moment = this.moment;
    if (this.happening) this.detail({ kind: "asked", name, holds: asker.value });
    return asker.value;
  }

  isStillAnswered({ task, moment }: Asker): boolean {
    return task === this.task && moment === this.moment;
  }

  /** Equal where the world has given the same values in this step. */
  keyOfAnswers(): string[] {
    return Array.from(this.answers ?? [], ([key, value]) =>
      JSON.stringify([typeof key === "string" ? key : [key.part.order, key.name], keyOfData(newData([""], [value]))]),
    ).sort();
  }

  /** Within a step, an external variable and a field of the input each have one value. */
  askValue(holder: Holder, bounds: Bounds): Held {
    const key = holder.variable ? holder : holder.name;
    this.answers ??= new Map();
    if (!this.answers.has(key)) this.answers.set(key, this.world.valueOf({ holder, bounds }));
    return this.answers.get(key) as Value;
  }
}

function swap(list: unknown[], a: number, b: number): void {
  const first = list[a];
  list[a] = list[b];
  list[b] = first;
}
