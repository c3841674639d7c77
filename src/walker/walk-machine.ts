import { ELSE_GUARD, INLINE_GUARD } from "../model/bundle.ts";
import { printExpression } from "../model/code/print.ts";
import { append } from "../model/collections.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import { idsOf, stateId, transitionId } from "../model/local-ids.ts";
import { drawnTargets, type Machine, type StateNode, type Transition } from "../model/machine.ts";
import { shownName } from "../model/namespace.ts";
import { spellTrigger } from "../model/resolve-timers.ts";
import type { BehaviorRecords, InitialArrow, StateRecord, TransitionRecord } from "../records/behavior-records.ts";
import { type SetsOf, withoutCauses } from "./walk-data.ts";

type IdOf = (state: StateNode) => string;

/** A machine's records, with half ids and no owner. */
export function walkMachine(machine: Machine, setsOf: SetsOf): Pick<BehaviorRecords, "states" | "transitions"> {
  const idOf = idsOf(machine.states, stateId);
  const arrows = initialArrows(machine, setsOf);
  const transitions: TransitionRecord[] = [];
  for (const transition of machine.transitions) {
    for (const target of drawnTargets(transition))
      transitions.push(transitionRecord(machine, transition, target, idOf, setsOf));
  }
  const states = machine.states.map((state) => stateRecord(state, arrows.get(state) ?? [], idOf, setsOf));
  return { states, transitions };
}

function joined(actions: readonly FlowNode[]): string {
  return actions.map(shownName).join(", ");
}

/** By their targets. */
function initialArrows({ initials }: Machine, setsOf: SetsOf): Map<StateNode, InitialArrow[]> {
  const arrows = new Map<StateNode, InitialArrow[]>();
  for (const { parent, targets, label = "", guard = "", effects } of initials) {
    for (const target of targets) {
      let levels_up = 0;
      for (let around = target.parent; around !== parent; around = around?.parent) levels_up++;
      append(arrows, target, { levels_up, label, guard, effect: joined(effects), sets: setsOf(effects, "label") });
    }
  }
  return arrows;
}

function stateRecord(state: StateNode, arrows: readonly InitialArrow[], idOf: IdOf, setsOf: SetsOf): StateRecord {
  const { definition } = state;
  const record: StateRecord = {
    stable_id: idOf(state),
    name: shownName(state),
    is_initial: arrows.some((arrow) => arrow.levels_up === 0),
    kind: state.kind,
    parent_state: state.parent ? idOf(state.parent) : null,
    is_parallel: definition.is_parallel ?? false,
    entry_action: definition.entry_action ?? (joined(state.entry) || null),
    exit_action: definition.exit_action ?? (joined(state.exit) || null),
    do_action: definition.do_action ?? null,
    doc: definition.doc ?? null,
    owner_stable_id: "",
    parent_part: "",
  };
  if (definition.deep) record.is_deep = true;
  const isPlain = (arrow: InitialArrow): boolean => !Object.values(arrow).some(Boolean);
  if (!arrows.every(isPlain)) record.initial_arrows = JSON.stringify(arrows);
  const onEntry = setsOf(state.entry, "label");
  if (onEntry) record.entry_sets = onEntry;
  const onExit = setsOf(state.exit, "label");
  if (onExit) record.exit_sets = onExit;
  return record;
}

function transitionRecord(
  machine: Machine,
  transition: Transition,
  target: StateNode,
  idOf: IdOf,
  setsOf: SetsOf,
): TransitionRecord {
  const { from, targets, events, guard = "", effects, definition } = transition;
  const record: TransitionRecord = {
    stable_id: transitionId(transition, target, idOf),
    from_stable_id: idOf(from),
    to_stable_id: idOf(target),
    trigger: events.join(", "),
    guard: transition.isElse ? ELSE_GUARD : guard,
    effect: joined(effects),
    priority: definition.priority ?? null,
    origin: definition.origin ?? null,
  };
  if (targets.length === 0) record.kind = "targetless";
  else if (transition.isInternal) record.kind = "internal";
  if (events.length > 1) record.events = events;
  if (effects.length > 1) record.effects = effects.map(shownName);
  if (targets.length > 1) record.target_ids = targets.map(idOf);
  const inline = guard === INLINE_GUARD ? transition.condition?.condition?.tree : undefined;
  if (inline && inline.op !== "opaque") record.condition = printExpression(withoutCauses(inline));
  const sets = setsOf(effects, "label");
  if (sets) record.sets = sets;
  const spelled = spellTrigger(machine, transition);
  if (spelled !== record.trigger) record.trigger_text = spelled;
  return record;
}
