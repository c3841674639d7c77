import type { StateKind } from "../../../../model/bundle.ts";
import type { Expression } from "../../../../model/code/tree.ts";
import type { Holder } from "../data/holders.ts";
import type { Instance } from "../instance.ts";
import type { Element, Place } from "../syntax/element.ts";
import type { Effect } from "./actions.ts";
import type { Trigger } from "./triggers.ts";

// A machine as it is read, before its events and its actions have their names.

export interface State {
  name: string;
  place: Place;
  instance?: Instance;
  parent?: State;
  children: State[];
  kind?: StateKind;
  isDeep?: boolean;
  isParallel?: boolean;
  entry: Effect[];
  exit: Effect[];
  /** What its `do` is called. */
  activity?: string;
  /** Why it cannot be told when it has done all that it does. */
  endless?: string;
}

export interface Transition {
  element: Element;
  /** Absent for an initial one, which starts the machine inside `parent`. */
  from?: State;
  parent: State;
  to: State;
  trigger?: Trigger;
  guard?: { tree: Expression; text: string };
  reads?: Set<Holder>;
  isInternal?: boolean;
  effects: Effect[];
}

export function newState(name: string, place: Place, parent?: State, instance?: Instance): State {
  const state: State = { name, place, instance, parent, children: [], entry: [], exit: [] };
  parent?.children.push(state);
  return state;
}

export function canEnd({ children, isParallel }: State): boolean {
  return isParallel ? children.every(canEnd) : children.some(({ kind }) => kind === "final");
}
