import { givenGuards } from "../../statechart/configuration.ts";
import type { Input } from "../inputs.ts";
import { type Played, record } from "../running/play.ts";
import type { ReactionOptions, Task } from "../running/reactions.ts";
import { type Choose, type RunStep, startOf, stepOf } from "../running/run.ts";
import { type Ending, type Happening, Runner } from "../running/runner.ts";
import type { System } from "../system.ts";
import type { SystemPart } from "../system-part.ts";
import { Choices } from "./choices.ts";
import { Packing } from "./packing.ts";

/** One way in which a step can go. It is valid only while its visitor runs. */
export interface Way {
  ending: Ending;
  /** The configuration to which it leads, packed. */
  key: Int32Array;
  /** The step with its guards. For the start there may be none. */
  steps(): RunStep[];
}

/** Is told of each way, and says whether to go on to the next. */
type Visit = (way: Way) => boolean;

/** Takes steps from packed configurations, in every way that the guards allow. */
export class Stepper {
  readonly runner: Runner;
  readonly packing: Packing;
  readonly inputs: readonly Input[];
  readonly #tasks: Task[][];
  readonly #choices = new Choices();
  readonly #there: Int32Array;

  constructor(system: System, parts: readonly SystemPart[], options: ReactionOptions) {
    this.runner = new Runner(system, parts, options);
    this.packing = new Packing(this.runner.members);
    this.inputs = system.inputs.of(parts);
    this.#tasks = this.inputs.map((input) => this.runner.tasksOf(input));
    this.#there = new Int32Array(this.packing.words);
  }

  eachStart(visit: Visit): void {
    const { runner, packing } = this;
    const choices = this.#choices;
    const key = this.#there;
    const steps = (): RunStep[] => startOf(choices.answers());
    for (choices.reset(); ; ) {
      const ending = runner.start(choices.choose);
      for (const field of runner.members.values.keys()) packing.pack(field, key);
      if (!visit({ ending, key, steps }) || !choices.next()) return;
    }
  }

  /** The members must be in the configuration `here`, and are in it again afterwards. */
  eachWay(here: Int32Array, input: number, visit: Visit): void {
    const { runner, packing } = this;
    const choices = this.#choices;
    const key = this.#there;
    const steps = (): RunStep[] => [stepOf(this.inputs[input] as Input, choices.answers())];
    for (choices.reset(); ; ) {
      const ending = runner.run(this.#tasks[input] as Task[], choices.choose);
      for (let word = 0; word < key.length; word++) key[word] = here[word] as number;
      for (let index = 0; index < runner.logged; index += 2) packing.pack(runner.log[index] as number, key);
      runner.undo();
      if (!visit({ ending, key, steps }) || !choices.next()) return;
    }
  }

  /** Has the members take a step that a way has given. Without an input, they start. */
  take([step]: readonly RunStep[]): Played {
    const { runner } = this;
    const choose: Choose = ({ part, name, fullName, assumed }) =>
      givenGuards(step?.guards?.[part.path])(name, assumed, fullName);
    const isOffered = ({ part, event, port }: Input): boolean =>
      part.path === step?.part && event === (step.send ?? step.event) && port === step.port;
    const index = this.inputs.findIndex(isOffered);
    const tasks = this.#tasks[index];
    return record(runner, this.inputs[index], () => (tasks ? runner.run(tasks, choose) : runner.start(choose)));
  }

  /** What happens if they take it. They stay as they are. */
  replay(steps: readonly RunStep[]): Happening[] {
    const { happened } = this.take(steps);
    this.runner.undo();
    return happened;
  }
}
