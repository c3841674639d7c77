import type { TypeDefinition } from "../../../../model/bundle.ts";
import { printExpression } from "../../../../model/code/print.ts";
import { nodesOf } from "../../../../model/code/tree.ts";
import { groupBy } from "../../../../model/collections.ts";
import { docOf, type Part, UniqueNames } from "../model.ts";
import { is } from "../syntax/element.ts";
import type { Effect } from "./actions.ts";
import type { Machine } from "./machine.ts";
import type { State, Transition } from "./states.ts";
import { shortened } from "./steps.ts";
import type { Reader } from "./triggers.ts";

type Arrow = Partial<TypeDefinition["transitions"][number]>;

/** Adds the machine to its part's type, once the items are routed. Returns each state's path. */
export function declareMachine(reader: Reader, machine: Machine): Map<State, string[]> {
  const { part, transitions } = machine;
  machine.actions.declareEffects();
  const starts = groupBy(
    transitions.filter(({ from }) => !from),
    ({ parent }) => parent,
  );
  const plainStarts = new Set(
    [...starts.values()].flatMap(([only, other]) =>
      only && !other && !only.guard && only.effects.length === 0 && only.to.parent === only.parent ? only : [],
    ),
  );
  const paths = declareStates(reader, machine, new Set([...plainStarts].map(({ to }) => to)));
  const guardOf = guardsOf(part);
  const declared = new Set<string>();
  const events = new Set<string>();
  for (const transition of transitions.filter((each) => !plainStarts.has(each))) {
    const { element, from, parent, to, trigger = {}, effects } = transition;
    const arrow: Arrow = { to: paths.get(to), ...guardOf(transition), effects: namesOf(effects) };
    if (!from) {
      part.type.add("initial_transitions", element, { ...arrow, parent_state: paths.get(parent) });
      continue;
    }
    const { accepts = [], event, after, watches } = trigger;
    if (event && !events.has(event.name)) part.type.add("events", element, event);
    if (event) events.add(event.name);
    const isInternal = transition.isInternal || undefined;
    const ends: Arrow = isInternal && from === to ? { to: undefined, targets: [] } : { internal: isInternal };
    const rest: Arrow = {
      from: paths.get(from),
      ...arrow,
      ...ends,
      after,
      watches,
      else: is(element, "else") || undefined,
    };
    // Two that differ only in their `via` can come to take the same event.
    const names = (event ? [event.name] : accepts.flatMap((accept) => reader.events.takenBy(part, accept))).filter(
      (name) => {
        const key = JSON.stringify([name, rest]);
        return !declared.has(key) && declared.add(key);
      },
    );
    if (names.length === 0 && (event || accepts.length > 0)) continue;
    part.type.add(
      "transitions",
      element,
      Object.assign(rest, names.length > 1 ? { events: names } : { event: names[0] }),
    );
  }
  return paths;
}

/** Whether the machine itself is one of the model's states. It is left out where it would only be a frame. */
function hasOwnState({ transitions, part }: Machine, top: State): boolean {
  const isUsage = top.instance === part.instance && !part.instance.element.isDefinition;
  const isEnd = transitions.some(({ from, to }) => from === top || to === top);
  return isUsage || isEnd || Boolean(top.isParallel || top.activity) || top.entry.length + top.exit.length > 0;
}

function declareStates(reader: Reader, machine: Machine, initial: ReadonlySet<State>): Map<State, string[]> {
  const { top, part } = machine;
  const paths = new Map<State, string[]>();
  function add(states: readonly State[], outer: string[]): void {
    const names = new UniqueNames();
    // Two that the text names alike are an error of the model.
    const isNamed = ({ instance }: State): boolean =>
      instance?.element.kind === "state" && instance.element.name !== undefined;
    for (const { name } of states.filter(isNamed)) names.take(name);
    for (const state of states) {
      const { instance, kind, isDeep, isParallel, entry, exit, activity } = state;
      const name = isNamed(state) ? state.name : names.take(state.name);
      paths.set(state, [...outer, name]);
      part.type.add("states", state.place, {
        name,
        doc: instance && docOf(reader, instance),
        kind,
        deep: isDeep,
        initial: initial.has(state) || state === top || undefined,
        parent_state: outer.length > 0 ? outer : undefined,
        is_parallel: isParallel || undefined,
        is_machine: state === top || undefined,
        entry_actions: namesOf(entry),
        exit_actions: namesOf(exit),
        do_action: activity,
      });
      add(state.children, [...outer, name]);
    }
  }
  if (top) add(hasOwnState(machine, top) ? [top] : top.children, []);
  return paths;
}

/** An opaque guard is named by its text, so that a diagram shows what the author wrote, and not why it cannot be read. */
function guardsOf({ type }: Part): (transition: Transition) => Arrow {
  const byCondition = new Map<string, string>();
  const names = new UniqueNames();
  return ({ guard, element }) => {
    if (!guard) return {};
    const condition = printExpression(guard.tree);
    if (!nodesOf(guard.tree).some(({ op }) => op === "opaque")) return { if: condition };
    const name = byCondition.get(condition) ?? names.take(shortened(guard.text));
    if (!byCondition.has(condition)) type.add("guards", element, { name, holds_when: condition });
    byCondition.set(condition, name);
    return { guard: name };
  };
}

function namesOf(effects: readonly Effect[]): string[][] | undefined {
  return effects.length > 0 ? effects.map(({ name }) => [name as string]) : undefined;
}
