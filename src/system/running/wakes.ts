import type { System } from "../system.ts";
import type { SystemPart, VariableHolder } from "../system-part.ts";
import { type Watchers, watchersIn } from "../watchers.ts";
import type { Frame, Task } from "./frame.ts";
import { NO_DATA } from "./happening.ts";
import type { Member } from "./slots.ts";

/** Makes the tasks that have a machine look again at the guards that it watches. */
export class Wakes {
  readonly #watchers: Watchers;
  readonly #frame: Frame;
  readonly #newTask: (part: SystemPart) => Task;
  readonly #tasks = new Map<SystemPart, Task>();

  constructor(system: System, frame: Frame, newTask: (part: SystemPart) => Task) {
    this.#watchers = watchersIn(system);
    this.#frame = frame;
    this.#newTask = newTask;
  }

  /** Code mostly reads parts further down, so those start first. */
  inOrderOfStart(members: readonly Member[]): Member[] {
    const isLate = ({ part }: Member): number => Number(this.#watchers.late.has(part));
    return members.toSorted((a, b) => isLate(a) - isLate(b) || b.part.depth - a.part.depth);
  }

  /** For the members that watch the variable. The one that changes it looks by itself. */
  tasksFor(holder: VariableHolder, changer: SystemPart): Task[] {
    const others = this.#watchers.of
      .get(holder)
      ?.filter((part) => part !== changer && this.#frame.slots.memberOf(part));
    return (others ?? []).map((part) => {
      const task = this.#tasks.get(part) ?? this.#newTask(part);
      this.#tasks.set(part, task);
      return task;
    });
  }

  /** What is left to do once the part has reacted: to wake those that watch what the world has told it. */
  afterReading(part: SystemPart): (() => void) | undefined {
    const frame = this.#frame;
    const holders = this.#watchers.readBy.get(part);
    // Made when they are first needed, since two parts can wake each other.
    let tasks: Task[][] | undefined;
    return (
      holders &&
      (() => {
        tasks ??= holders.map((holder) => this.tasksFor(holder, part));
        for (const [index, holder] of holders.entries())
          if (frame.answers?.has(holder)) frame.post(tasks[index] as Task[], NO_DATA);
      })
    );
  }
}
