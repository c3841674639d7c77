import type { Bounds } from "../../model/values.ts";
import type { Cause } from "../causes.ts";
import type { Holder, SystemPart, VariableHolder } from "../system-part.ts";
import type { Held } from "./slots.ts";

/** A guard that is not computed, or a branch on a value that is not known. */
export interface GuardQuestion {
  part: SystemPart;
  name: string;
  /** Tells it from the part's other guards of that name. */
  fullName: string;
  /** How often this step has put it as a new question before. */
  repeats: number;
  /** The answer where nobody says: at first the guard's usual value, and then the last answer. */
  assumed: boolean;
  /** Set where the choice is opaque, and not the world's. */
  cause: Cause | undefined;
}

/** An external variable, or a field of the input's data. A step asks each once. */
export interface ValueQuestion {
  holder: Holder;
  bounds: Bounds;
}

export type Question = GuardQuestion | ValueQuestion;
export type Answer = readonly [question: Question, value: Held];

/** Makes the choices of one step: a user's, by what the step says, or a search's, in each possible way. */
export interface World {
  holds(question: GuardQuestion): boolean;
  valueOf(question: ValueQuestion): Held;
  /** A value that goes before that of a guard which reads only these external variables. */
  overrule?(part: SystemPart, guard: string, reads: readonly VariableHolder[]): boolean | undefined;
  /** Whether a guard that is asked again and again may still get another answer. */
  mayRelent(): boolean;
  /** Whether another way of this step has been at this very point, and has tried all that can follow. */
  hasBeenAt?(point: () => string): boolean;
}

const AGAIN = / \(again(?: [1-9]\d*)?\)$/;

/** How a step names a question: `GUARD`, then `GUARD (again)`, then `GUARD (again 2)`. */
export function askedAs({ fullName, repeats }: GuardQuestion): string {
  return repeats === 0 ? fullName : `${fullName} (again${repeats > 1 ? ` ${repeats}` : ""})`;
}

export function firstAskedAs(name: string): string {
  return name.replace(AGAIN, "");
}
