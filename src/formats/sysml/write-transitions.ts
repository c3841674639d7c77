import { required, withAncestors } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { StateNode, Transition } from "../../model/machine.ts";
import { type Definition, guardOf, itemOf, lose } from "./declarations.ts";
import {
  addStatement,
  addStatementOf,
  chainTo,
  commonScope,
  type Element,
  newElement,
  newPerformance,
  type Word,
} from "./element.ts";
import { excludeRivals } from "./exclude-rivals.ts";
import type { MachineRules, Way } from "./machine-rules.ts";

/** A machine whose states have been declared. */
export interface WrittenMachine {
  definition: Definition;
  rules: MachineRules;
  top: Element;
  states: Map<StateNode, Element>;
  /** The states with regions. SysML allows no transition directly inside one. */
  parallels: Set<Element>;
  /** The events that come without an item, whatever items of their names there are. */
  directEvents: Set<string>;
  /** The events that the end of a parallel state raises. */
  parallelEnds: Set<string>;
  actionOf(node: FlowNode): Element;
}

export function isParallel({ rules }: WrittenMachine, state: StateNode | undefined): boolean {
  return Boolean(state?.definition.is_parallel) && rules.children.has(state);
}

/** An action in `scope` that performs these in order. It is `into`, if that is given. */
export function performAll(
  { actionOf }: WrittenMachine,
  scope: Element,
  keyword: string,
  actions: readonly FlowNode[],
  into?: Element,
): Element {
  const [only, second] = actions;
  if (only && !second && !into) return newPerformance(scope, keyword, actionOf(only));
  const all = into ?? newElement(scope, "action", [`${keyword} action`]);
  for (const [index, node] of actions.entries())
    all.body.push(newPerformance(all, index > 0 ? "then perform" : "perform", actionOf(node)));
  return all;
}

/** Writes a level's entry action, by `writeEntry`, and the initial transitions that follow it. */
export function writeInitials(
  written: WrittenMachine,
  state: StateNode | undefined,
  scope: Element,
  writeEntry: (isNamed: boolean) => Element | undefined,
): void {
  let ways = written.rules.initials.get(state) ?? [];
  if (isParallel(written, state)) {
    const saysMore = ({ targets, effects }: Way) =>
      effects.length > 0 || targets.some(({ parent }) => parent !== state);
    if (ways.some(saysMore)) lose(written.definition, "initial", state?.name);
    ways = [];
  }
  const hasEffects = ways.some(({ effects }) => effects.length > 0);
  const entry = writeEntry(hasEffects);
  let lead = entry ? "" : "entry; ";
  for (const [way, condition] of withConditions(written, state, lastIsDefault(ways))) {
    for (const target of targetsOf(written, state, way)) {
      const statement = addStatement(scope);
      const source = entry && hasEffects ? ["transition first ", entry, " "] : [lead];
      lead = "";
      statement.words = [...source, ...guardAndEffect(written, statement, condition, way), ...chainTo(target, scope)];
      if (way.label) statement.comments.push(way.label);
    }
  }
}

/** The last initial transition is taken if no guard holds. */
function lastIsDefault(ways: readonly Way[]): Way[] {
  return ways.map((way, index) => (index === ways.length - 1 ? { ...way, guards: [] } : way));
}

export function writeTransitions(written: WrittenMachine, state: StateNode): void {
  const { rules, states, top } = written;
  const own = new Map(rules.ways.get(state));
  if (state.kind === "history" && !own.has(undefined)) {
    const ways = (rules.initials.get(state.parent) ?? []).filter(({ targets }) => !targets.includes(state));
    own.set(undefined, lastIsDefault(ways));
  }
  const element = required(states, state);
  for (const [event, rivals] of own) {
    const source = event === undefined ? sourceOfEventless(written, state) : element;
    const triggers = triggersOf(written, state, event);
    const isBlocked = isNeverOffered(written, state);
    for (const [way, condition] of withConditions(written, state, rivals)) {
      noteStaying(written, state, way);
      for (const target of targetsOf(written, state, way)) {
        const scope = scopeOf(written, state, element, target);
        for (const trigger of triggers) {
          const statement = addStatementOf(scope, ["transition first ", ...chainTo(source, scope), " ", ...trigger]);
          const rest = guardAndEffect(written, statement, isBlocked || way.neverFires ? ["false"] : condition, way);
          statement.words = [...statement.words, ...rest, ...chainTo(target, scope)];
          if (way.written) statement.comments = remarksOn(way.written);
        }
      }
    }
  }
  if (state.kind === "final" && element.parent === top && own.size === 0 && state.exit.length === 0)
    addStatement(top, "transition first ", element, " then done");
}

function withConditions(written: WrittenMachine, state: StateNode | undefined, ways: readonly Way[]): [Way, Word[]][] {
  const { definition, rules } = written;
  const rivals = ways.map(({ guards, isElse }) => ({
    guards: guards.map((name) => guardOf(definition, name)),
    isElse,
  }));
  // An agent tries its transitions in passes that span all events, so an order within one event would mislead.
  if (rules.isAgent) return ways.map((way, index) => [way, rivals[index]?.guards ?? []]);
  const isRanked = ways.some(({ priority }) => priority !== ways[0]?.priority);
  const { conditions, isExact } = excludeRivals(rivals, rules.isSketch && !isRanked);
  if (!isExact) lose(definition, "order", state?.name);
  return ways.map((way, index) => [way, conditions[index] ?? []]);
}

/** `if GUARD do EFFECT then `, with only those that there are. */
function guardAndEffect(written: WrittenMachine, statement: Element, condition: Word[], { effects }: Way): Word[] {
  return [
    ...(condition.length > 0 ? ["if ", ...condition, " "] : []),
    ...(effects.length > 0 ? [{ inline: performAll(written, statement, "do", effects) }, " "] : []),
    "then ",
  ];
}

/** An event is accepted at each port where it arrives as an item, and without a port if it can come otherwise. */
function triggersOf(written: WrittenMachine, state: StateNode, event: string | undefined): Word[][] {
  if (event === undefined) return [[]];
  const { definition, directEvents, parallelEnds } = written;
  if (parallelEnds.has(event)) lose(definition, "ending", state.name);
  const accept = ["accept ", itemOf(definition.package, event), " "];
  const { ports = [], parts = 0 } = definition.arrivals.get(event) ?? {};
  const atPorts = [...ports].map((name) => [...accept, "via ", required(definition.ports, name), " "]);
  return parts < definition.partCount || directEvents.has(event) ? [...atPorts, accept] : atPorts;
}

/** One state where one will do, and else each of the alternatives that stand for several targets. */
function targetsOf(written: WrittenMachine, source: StateNode | undefined, { targets }: Way): Element[] {
  const { definition, states } = written;
  // A history state that is left out stands for its parent.
  const elementOf = (state: StateNode): Element => states.get(state) ?? required(states, state.parent as StateNode);
  const [first = source, second] = targets;
  if (!second) return first ? [elementOf(first)] : [];
  lose(definition, "targets", source?.name);
  const elements = targets.map(elementOf);
  const around = elements.reduce((scope, next) =>
    withAncestors([next]).has(scope) ? scope : commonScope(scope, next),
  );
  return written.parallels.has(around) ? [around] : elements;
}

function scopeOf(
  { definition, parallels }: WrittenMachine,
  state: StateNode,
  source: Element,
  target: Element,
): Element {
  let scope = commonScope(source, target);
  if (parallels.has(scope)) lose(definition, "regions", state.name);
  while (parallels.has(scope) && scope.parent) scope = scope.parent;
  return scope;
}

/** A transition that waits for the one final state inside its source is written as leaving from there. */
function sourceOfEventless(written: WrittenMachine, state: StateNode): Element {
  const { definition, rules, states } = written;
  if (!rules.eventlessWaits || state.kind !== "state") return required(states, state);
  lose(definition, "eventless", state.name);
  const [final, another] = finalsOf(written, state);
  if (final && !another && final.parent === state) return required(states, final);
  if (final) lose(definition, "ending", state.name);
  return required(states, state);
}

/** The final states that the end of this state depends on. */
function finalsOf(written: WrittenMachine, state: StateNode): StateNode[] {
  return (written.rules.children.get(state) ?? []).flatMap((child) => {
    if (child.kind === "final") return [child];
    return isParallel(written, state) ? finalsOf(written, child) : [];
  });
}

/** Where transitions are not inherited, a state that always has an active state inside it never takes its own. */
function isNeverOffered(written: WrittenMachine, state: StateNode): boolean {
  const { definition, rules } = written;
  if (rules.inherits || !rules.children.has(state)) return false;
  if (rules.initials.has(state) || isParallel(written, state)) return true;
  lose(definition, "inheritance", state.name);
  return false;
}

/** Leaving and entering a state changes nothing if it has no actions and no states inside it. */
function noteStaying({ definition, rules }: WrittenMachine, state: StateNode, { targets, written }: Way): void {
  const staysInside = written?.isInternal && targets.every((target) => withAncestors([target]).has(state));
  if (targets.length > 0 && !staysInside) return;
  const { entry_action, exit_action, do_action } = state.definition;
  const hasActions = state.entry.length + state.exit.length > 0 || entry_action || exit_action || do_action;
  if (hasActions || rules.children.has(state)) lose(definition, "internal", state.name);
}

function remarksOn({ definition, targets, isInternal }: Transition): string[] {
  const { priority, origin, intent, prose, guard_value, manual, cooldown } = definition;
  const remarks = [
    (isInternal || targets.length === 0) && "internal",
    targets.length > 1 && `to all of ${quote(targets.map(({ name }) => name))}`,
    priority && `priority ${priority}`,
    origin !== "declared" && origin,
    intent && "intent",
    prose !== undefined && `when ${quote(prose)}`,
    guard_value !== undefined && `guard always ${guard_value}`,
    manual && "manual",
    cooldown && `cooldown ${cooldown}`,
  ].filter(Boolean);
  return remarks.length > 0 ? [`In the model: ${remarks.join(", ")}.`] : [];
}
