import { append, groupBy } from "../collections.ts";
import { quote } from "../diagnostic.ts";
import type { StateNode } from "../machine.ts";
import { namePath, shownName } from "../namespace.ts";
import { CodeFault, spellName } from "./tokens.ts";

const indexes = new WeakMap<readonly StateNode[], Map<string, StateNode[]>>();

/** By their names and by their labels. A machine may have as many conditions as states. */
function statesCalled(states: readonly StateNode[], name: string): StateNode[] {
  let index = indexes.get(states);
  if (!index) {
    index = groupBy(states, (state) => state.name);
    for (const state of states) if (state.label !== undefined) append(index, state.label, state);
    indexes.set(states, index);
  }
  return index.get(name) ?? [];
}

/**
 * A state goes by its name or label, and by as many of the states around it as it takes to tell it from others. Where
 * several fit, this throws a `CodeFault` at `at`, which calls their part `owner`.
 */
export function findState(
  states: readonly StateNode[],
  names: readonly string[],
  owner: string,
  at?: number,
): StateNode | undefined {
  const fits = (state: StateNode | undefined, level: number): boolean =>
    level < 0 ||
    (state !== undefined && [state.name, state.label].includes(names[level]) && fits(state.parent, level - 1));
  const dotted = names.join(".");
  const candidates = new Set([...statesCalled(states, names.at(-1) ?? ""), ...statesCalled(states, dotted)]);
  const fitting = [...candidates].filter((state) => fits(state, names.length - 1) || shownName(state) === dotted);
  const whole = fitting.filter((state) => namePath(state).length === names.length);
  const [state, other] = whole.length === 1 ? whole : fitting;
  if (!state || !other) return state;
  const path = namePath(state).map(spellName).join(".");
  throw new CodeFault(at, `${owner} has more than one state ${quote(dotted)}. Write ${path} for one.`);
}
