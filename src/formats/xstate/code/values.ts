import type { Expression } from "../../../model/code/tree.ts";
import { choice, constant, fits, type Meaning, type Term, type Test, unknown, when } from "../../ecmascript/meaning.ts";
import { isTruthy } from "../../ecmascript/operators.ts";
import type { Holder } from "./holder.ts";
import type { Snapshot } from "./snapshot.ts";

// What XState's functions compute with. To the plain values of `ecmascript/meaning.ts`, these add objects and functions.

/** An object or a list that the code has made. */
export interface Made {
  sort: "made";
  members: Map<string, Value>;
  /** What it has under any other key: an object that was spread into it, or something unknown. */
  base?: End;
  /** Of a list, where each is known. */
  items?: Value[];
  isList?: boolean;
}

/** An object in the context or in an event's data. */
export interface Stored {
  sort: "stored";
  holder: Holder;
  snapshot: Snapshot;
  /** The value that stands for it, if that is at times opaque, and it may then be no object. */
  loose?: Term;
}

export interface Callable {
  sort: "function";
  /** `cause` says why the result is not known, if it is not. */
  call(given: Value[], cause: string): Value;
  /** Code that we cannot read has got hold of it, and may call it. */
  expose?(cause: string): void;
  member?(key: string): Value | undefined;
}

/** A key that an object lacks, or a statement after which its function goes on. */
export const NOTHING = { sort: "nothing" } as const;
export const BREAK = { sort: "break" } as const;
export const UNDEFINED = constant(undefined);

export type End = Term | Made | Stored | Callable | typeof NOTHING | typeof BREAK;
type Thrown = Extract<Meaning, { sort: "throws" }>;
export type Value = End | Thrown | { sort: "choice"; test: Expression; yes: Value; no: Value };

/** Ends the reading of a guard or an action, which is then opaque as a whole. So does a stack that overflows. */
export class TooLarge extends RangeError {}

const MOST_ENDS = 64;

export function made(members: Record<string, Value | undefined>, base?: End): Made {
  const given = Object.entries(members).filter((entry): entry is [string, Value] => entry[1] !== undefined);
  return { sort: "made", members: new Map(given), base };
}

export function callable(call: Callable["call"], more?: Pick<Callable, "expose" | "member">): Callable {
  return { sort: "function", call, ...more };
}

export function endsOf(value: Value): (End | Thrown)[] {
  return value.sort === "choice" ? [...endsOf(value.yes), ...endsOf(value.no)] : [value];
}

/** `test ? yes : no` */
export function pick(test: Test, yes: Value, no: Value): Value {
  if (yes === no) return yes;
  // That function looks only at the ends that are true or false.
  const picked: Value = choice(test, yes as Meaning, no as Meaning);
  if (picked.sort === "boolean" ? !fits(picked) : endsOf(picked).length > MOST_ENDS) throw new TooLarge();
  return picked;
}

/** One of the two, and we cannot tell which. */
export function perhaps(cause: string, one: Value, other: Value): Value {
  return pick({ op: "opaque", cause }, one, other);
}

/** For a `next` that has no effects. An exception stays one. */
export function mapEnds(value: Value, next: (end: End) => Value): Value {
  if (value.sort === "choice") return pick(value.test, mapEnds(value.yes, next), mapEnds(value.no, next));
  return value.sort === "throws" ? value : next(value);
}

/** When it ends in a value that passes the test. */
export function whenEnd(value: Value, test: (end: End) => Test): Test {
  return when(value as Meaning, test);
}

export function orElse(value: Value, instead: () => Value): Value {
  return mapEnds(value, (end) => (end === NOTHING ? instead() : end));
}

export function isObject(end: End): end is Made | Stored | Callable {
  return end.sort === "made" || end.sort === "stored" || end.sort === "function";
}

/** As an operand of arithmetic or of a comparison, to which an object is not known. */
export function termOf(end: End, cause: string): Term {
  return isObject(end) || end.sort === "nothing" || end.sort === "break" ? unknown(cause) : end;
}

export function truthOf(end: End): Test {
  if (!isObject(end)) return end.sort !== "nothing" && end.sort !== "break" && isTruthy(end);
  if (end.sort === "stored") end.holder.testFor(undefined);
  return end.sort === "stored" && end.loose ? isTruthy(end.loose) : true;
}

export function textOf(value: Value | undefined): string | undefined {
  return value?.sort === "constant" && typeof value.value === "string" ? value.value : undefined;
}
