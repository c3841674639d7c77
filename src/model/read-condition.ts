import { append, groupBy } from "./collections.ts";
import {
  type Condition,
  ConditionFault,
  mapAtoms,
  parseCondition,
  spellName,
  type WrittenAtom,
  type WrittenName,
} from "./condition.ts";
import { quote } from "./diagnostic.ts";
import type { StateNode } from "./machine.ts";
import { namePath, shownName } from "./namespace.ts";
import { suggestFrom } from "./nearest-name.ts";

/** True while the part is in the state, or in one inside it. */
export interface Atom<Part> {
  part: Part;
  state: StateNode;
}

/** How a condition's names are looked up. */
export interface PartNames<Part> {
  childrenOf(part: Part): ReadonlyMap<string, Part>;
  statesOf(part: Part): readonly StateNode[];
}

/** A condition with its names turned into links, or a message that says where it is wrong. */
export function readCondition<Part>(text: string, asked: Part, names: PartNames<Part>): Condition<Atom<Part>> | string {
  function resolve({ part: path, state }: WrittenAtom): Atom<Part> {
    const part = path ? partAt(asked, path, names) : asked;
    if (
      !path &&
      names.childrenOf(asked).has(state.names[0] ?? "") &&
      statesAt(names.statesOf(part), state).length === 0
    )
      throw new ConditionFault(state.column, `${quote(state.names.join("."))} is a part. Write PART=STATE.`);
    return { part, state: stateAt(names.statesOf(part), state, path ? quote(path.names.join(".")) : "the part") };
  }
  try {
    return mapAtoms(parseCondition(text), resolve);
  } catch (thrown) {
    if (thrown instanceof ConditionFault) return thrown.message;
    throw thrown;
  }
}

function partAt<Part>(top: Part, { names, column }: WrittenName, { childrenOf }: PartNames<Part>): Part {
  let part = top;
  for (const name of names.filter(Boolean)) {
    const children = childrenOf(part);
    const child = children.get(name);
    if (!child) {
      const hint = suggestFrom(() => children.keys())(name) || " Paths start below the part that is asked.";
      throw new ConditionFault(column, `there is no part ${quote(names.join("."))}.${hint}`);
    }
    part = child;
  }
  return part;
}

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

/** A state goes by its name or label, and by as many of the states around it as it takes to tell it from others. */
function statesAt(states: readonly StateNode[], { names }: WrittenName): StateNode[] {
  const fits = (state: StateNode | undefined, level: number): boolean =>
    level < 0 ||
    (state !== undefined && [state.name, state.label].includes(names[level]) && fits(state.parent, level - 1));
  const dotted = names.join(".");
  const candidates = new Set([...statesCalled(states, names.at(-1) ?? ""), ...statesCalled(states, dotted)]);
  const fitting = [...candidates].filter((state) => fits(state, names.length - 1) || shownName(state) === dotted);
  const whole = fitting.filter((state) => namePath(state).length === names.length);
  return fitting.length > 1 && whole.length === 1 ? whole : fitting;
}

function stateAt(states: readonly StateNode[], written: WrittenName, owner: string): StateNode {
  const [state, other] = statesAt(states, written);
  if (state && !other) return state;
  const name = written.names.join(".");
  if (state) {
    const path = namePath(state).map(spellName).join(".");
    throw new ConditionFault(written.column, `${owner} has more than one state ${quote(name)}. Write ${path} for one.`);
  }
  const hint = suggestFrom(() => states.map(shownName))(name);
  throw new ConditionFault(written.column, `${owner} has no state ${quote(name)}.${hint}`);
}
