import type { TypeDefinition } from "../model/bundle.ts";
import type { Condition } from "../model/condition.ts";
import { quote } from "../model/diagnostic.ts";
import { type Atom, readCondition } from "../model/read-condition.ts";
import type { ChartState } from "../statechart/chart.ts";
import { isInnermost } from "../statechart/configuration.ts";
import { behaviorOf } from "./behavior.ts";

export interface SystemPart {
  id: string;
  name: string;
  /** From the system's top part, whose own is empty. */
  path: string;
  /** Its place among the system's parts. Each comes before those below it. */
  order: number;
  type: TypeDefinition;
  children: Map<string, SystemPart>;
}

export type PartCondition = Condition<Atom<SystemPart>>;

export function hasMachine({ type }: SystemPart): boolean {
  return type.states.length > 0;
}

export function byPartOrder(a: SystemPart, b: SystemPart): number {
  return a.order - b.order;
}

/** The condition, or a message that says where it is wrong. */
export function conditionOn(part: SystemPart, text: string): PartCondition | string {
  return readCondition(text, part, {
    childrenOf: ({ children }) => children,
    statesOf: (each) => behaviorOf(each).machine.states,
  });
}

/** The part's guards that are computed. One that names a part outside the system stays free. */
export function computedGuards(part: SystemPart): [guard: string, condition: PartCondition][] {
  return part.type.guards.flatMap(({ name, holds_when }) => {
    const condition = holds_when === undefined ? "" : conditionOn(part, holds_when);
    return typeof condition === "string" ? [] : [[name, condition]];
  });
}

/** A part as a message names it. */
export function quotePart({ path, name }: SystemPart): string {
  return quote(path || name);
}

const MOST_NAMED = 6;

/** `a, b and c`. A long list ends with the count of the rest. */
export function inWords(texts: readonly string[], last = "and"): string {
  const named =
    texts.length > MOST_NAMED ? [...texts.slice(0, MOST_NAMED - 1), `${texts.length - MOST_NAMED + 1} more`] : texts;
  return named.length > 1 ? `${named.slice(0, -1).join(", ")} ${last} ${named.at(-1)}` : named.join();
}

export function innermostNames(active: readonly ChartState[]): string[] {
  return active.filter(isInnermost).map(({ name }) => name);
}

/** The innermost of these active states, as a message names them. */
export function quoteStates(active: readonly ChartState[]): string {
  return inWords(innermostNames(active).map((name) => quote(name))) || "no state";
}
