import { type Chart, type ChartState, type ChartTransition, transitionsOf } from "./chart.ts";
import type { Guards } from "./configuration.ts";
import type { Trace } from "./microstep.ts";

const AGAIN = / \(again(?: [1-9]\d*)?\)$/;

/** What a step has asked of one guard. */
interface Asked {
  value: boolean;
  /** How many actions had run when it got that value. */
  actions: number;
  repeats: number;
  askers: Set<ChartTransition | undefined>;
}

/**
 * An action can change what a guard tests. So where another transition asks it after one, it is a new question, named
 * `GUARD (again)`, then `GUARD (again 2)`. Where nobody says otherwise, it keeps its value. A transition that has asked
 * before opens no new question, or each round of a loop would double the ways to try.
 */
export function askingAgain({ sharedGuards }: Chart, given: Guards, trace: Pick<Trace, "actions">): Guards {
  if (sharedGuards.size === 0) return given;
  let byName: Map<string, Asked> | undefined;
  return (name, assumed, fullName = name, asker) => {
    if (!sharedGuards.has(name)) return given(name, assumed, fullName);
    byName ??= new Map();
    const actions = trace.actions.length;
    const asked = byName.get(fullName) ?? { value: assumed, actions, repeats: 0, askers: new Set() };
    if (actions > asked.actions && !asked.askers.has(asker)) {
      asked.actions = actions;
      asked.repeats++;
      asked.value = given(`${fullName} (again${asked.repeats > 1 ? ` ${asked.repeats}` : ""})`, asked.value);
    } else if (asked.repeats === 0) asked.value = given(name, assumed, fullName);
    asked.askers.add(asker);
    byName.set(fullName, asked);
    return asked.value;
  };
}

/** The name under which a guard is asked the first time. */
export function firstAskedAs(name: string): string {
  return name.replace(AGAIN, "");
}

export function findSharedGuards(states: readonly ChartState[]): Chart["sharedGuards"] {
  const users = new Map<string, ChartTransition>();
  const shared = new Set<string>();
  for (const transition of states.flatMap((state) => [...state.defaults, ...transitionsOf(state)])) {
    for (const name of transition.guards) {
      if ((users.get(name) ?? transition) !== transition) shared.add(name);
      users.set(name, transition);
    }
  }
  return shared;
}
