import { append, required, withAncestors } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { Transition } from "../../model/machine.ts";
import {
  type Chart,
  type ChartState,
  type ChartTransition,
  isWithin,
  NO_EVENT,
  newTransition,
  transitionsOf,
} from "../../statechart/chart.ts";
import type { NamedGuard } from "../statechart/distinct-guards.ts";
import { type Definition, itemOf, lose } from "./declarations.ts";
import {
  addStatement,
  chainTo,
  commonScope,
  type Element,
  newElement,
  newMember,
  newPerformance,
  type Word,
} from "./element.ts";
import { excludeRivals } from "./exclude-rivals.ts";
import { spellName } from "./spell-text.ts";
import { fieldOf } from "./write-data.ts";
import { conjunction, type GuardTerm, guardTerm, type Surroundings } from "./write-expression.ts";

/** A machine whose states have been declared. */
export interface WrittenMachine {
  definition: Definition;
  chart: Chart;
  top: Element;
  states: Map<ChartState, Element>;
  /** The states with regions. SysML allows no transition directly inside one. */
  parallels: Set<Element>;
  /** The events that the end of a parallel state raises. */
  parallelEnds: Set<string>;
  neverTaken: Map<ChartState, Transition[]>;
  guardsOf(transition: ChartTransition): NamedGuard[];
  actionOf(node: FlowNode): Element;
}

export function hasRegions({ isParallel, children }: ChartState): boolean {
  return isParallel && children.length > 0;
}

/** What a transition calls the item that it accepts, where it reads that item's data. */
const PAYLOAD = "received";

/** The data that a transition on this event has at hand. */
function dataOf({ definition }: WrittenMachine, event: string): Surroundings {
  if (event === NO_EVENT) return {};
  return { field: ({ name, kind }) => [PAYLOAD, `.${spellName(fieldOf(definition.package, event, name, kind).name)}`] };
}

function readsPayload(words: readonly Word[]): boolean {
  const isInside = ({ words: own, body }: Element): boolean => readsPayload(own) || body.some(isInside);
  return words.some(
    (word) => word === PAYLOAD || (typeof word === "object" && "inline" in word && isInside(word.inline)),
  );
}

/** An action in `scope` that performs these in order, and hands them the data of `event`. It is `into`, if that is given. */
export function performAll(
  written: WrittenMachine,
  scope: Element,
  keyword: string,
  actions: readonly FlowNode[],
  into?: Element,
  event = NO_EVENT,
): Element {
  const { definition, actionOf } = written;
  function perform(parent: Element, word: string, node: FlowNode): Element {
    const performance = newPerformance(parent, word, actionOf(node));
    for (const { field, element } of required(definition.parameters, node)) {
      const value = dataOf(written, event).field?.(field);
      if (value) addStatement(performance, `in :>> ${spellName(element.name)} = `, ...value);
      else lose(definition, "event-data", node.name);
    }
    return performance;
  }
  const [only, second] = actions;
  // OpenSysML, which can run statements, does not read the short form in a transition.
  const mayBeShort = keyword !== "do" || !only?.action?.do;
  if (only && !second && !into && mayBeShort) return perform(scope, keyword, only);
  const all = into ?? newElement(scope, "action", [`${keyword} action`]);
  for (const [index, node] of actions.entries())
    all.body.push(perform(all, index > 0 ? "then perform" : "perform", node));
  return all;
}

/** Writes a level's entry action, by `writeEntry`, and the initial transitions that follow it. */
export function writeInitials(
  written: WrittenMachine,
  state: ChartState,
  scope: Element,
  writeEntry: (isNamed: boolean) => Element | undefined,
): void {
  let initials = state.kind === "history" ? [] : state.defaults;
  if (hasRegions(state)) {
    const saysMore = ({ targets, effects }: ChartTransition) =>
      effects.length > 0 || targets.some(({ parent }) => parent !== state);
    if (initials.some(saysMore)) lose(written.definition, "initial", state.name);
    initials = [];
  }
  // The short form `entry; then a` has no place for an effect, and some parsers lose the source of a guarded one.
  const isNamed = initials.length > 1 || initials.some(({ effects }) => effects.length > 0);
  const entry = writeEntry(isNamed);
  let lead = entry ? "" : "entry; ";
  for (const [initial, condition] of withConditions(written, state, lastIsDefault(initials))) {
    for (const target of targetsOf(written, state, initial)) {
      const statement = addStatement(scope);
      const source = entry && isNamed ? ["transition first ", entry, " "] : [lead];
      lead = "";
      const rest = guardAndEffect(written, statement, condition, initial);
      statement.words = [...source, ...rest, ...chainTo(target, scope)];
      if (initial.label) statement.comments.push(initial.label);
    }
  }
}

/** The last initial transition is taken if no guard holds. */
function lastIsDefault(initials: readonly ChartTransition[]): ChartTransition[] {
  return initials.map((initial, index) => (index === initials.length - 1 ? { ...initial, guards: [] } : initial));
}

export function writeTransitions(written: WrittenMachine, state: ChartState): void {
  const { states, top } = written;
  const element = required(states, state);
  const own = waysOut(written, state);
  for (const [event, ways] of own) {
    const source = event === NO_EVENT ? sourceOfEventless(written, state) : element;
    const routes = routesOf(written, state, event);
    const isBlocked = isNeverOffered(written, state);
    for (const [transition, condition] of ways) {
      noteStaying(written, transition);
      for (const target of targetsOf(written, state, transition)) {
        const scope = scopeOf(written, state, element, target);
        for (const route of routes) {
          const statement = addStatement(scope);
          const rest = guardAndEffect(written, statement, isBlocked ? ["false"] : condition, transition, event);
          const isNamed = readsPayload(rest);
          if (isNamed) newMember(statement, "attribute", "", PAYLOAD);
          const item =
            event === NO_EVENT
              ? []
              : ["accept ", isNamed ? `${PAYLOAD} : ` : "", itemOf(written.definition.package, event), " "];
          statement.words = [
            "transition first ",
            ...chainTo(source, scope),
            " ",
            ...item,
            ...route,
            ...rest,
            ...chainTo(target, scope),
          ];
          if (transition.written) statement.comments = remarksOn(transition.written);
        }
      }
    }
  }
  if (state.kind === "final" && element.parent === top && own.size === 0 && state.exit.length === 0)
    addStatement(top, "transition first ", element, " then done");
}

/** A transition, and the condition under which SysML is to take it. */
type Way = [transition: ChartTransition, condition: Word[]];

/** By event, a state's transitions. A history state always takes its default. */
function waysOut(written: WrittenMachine, state: ChartState): Map<string, Way[]> {
  const ways = new Map([...state.on].map(([event, rivals]) => [event, withConditions(written, state, rivals, event)]));
  if (state.kind === "history") {
    const ofParent = (state.parent?.defaults ?? []).filter(({ targets }) => !targets.includes(state));
    const defaults = state.defaults.length > 0 ? state.defaults : ofParent;
    ways.set(NO_EVENT, withConditions(written, state, lastIsDefault(defaults)));
  }
  for (const never of written.neverTaken.get(state) ?? []) {
    const targets = never.targets.map(written.chart.stateOf);
    const transition = newTransition(state, targets, { effects: never.effects, written: never });
    append(ways, never.events[0] ?? NO_EVENT, [transition, ["false"]]);
  }
  return ways;
}

function withConditions(
  written: WrittenMachine,
  state: ChartState,
  transitions: readonly ChartTransition[],
  event = NO_EVENT,
): Way[] {
  const { definition, chart } = written;
  const guardsOf = (transition: ChartTransition): GuardTerm[] =>
    written.guardsOf(transition).map((guard) => guardTerm(definition, guard, dataOf(written, event)));
  // An agent tries its transitions in passes that span all events, so an order within one event would mislead.
  if (chart.semantics.precedence === "agent")
    return transitions.map((transition) => [transition, conjunction(guardsOf(transition)).words]);
  const rivals = transitions.map((transition) => ({ guards: guardsOf(transition), isElse: transition.isElse }));
  const { conditions, isExact } = excludeRivals(rivals);
  if (!isExact) lose(definition, "order", state.node?.name);
  return transitions.map((transition, index) => [transition, conditions[index] ?? []]);
}

/** `if GUARD do EFFECT then `, with only those that there are. */
function guardAndEffect(
  written: WrittenMachine,
  statement: Element,
  condition: Word[],
  { effects }: ChartTransition,
  event = NO_EVENT,
): Word[] {
  return [
    ...(condition.length > 0 ? ["if ", ...condition, " "] : []),
    ...(effects.length > 0 ? [{ inline: performAll(written, statement, "do", effects, undefined, event) }, " "] : []),
    "then ",
  ];
}

/** An event is accepted at each port where it arrives as an item, and without a port if it can come otherwise. */
function routesOf({ definition, parallelEnds }: WrittenMachine, state: ChartState, event: string): Word[][] {
  if (event === NO_EVENT) return [[]];
  if (parallelEnds.has(event)) lose(definition, "ending", state.name);
  // Items stand in the order in which transitions take them.
  itemOf(definition.package, event);
  const { ports = [], parts = 0 } = definition.arrivals.get(event) ?? {};
  const atPorts = [...ports].map((name) => ["via ", required(definition.ports, name), " "]);
  return parts < definition.partCount || definition.directEvents.has(event) ? [...atPorts, []] : atPorts;
}

/** The model's own states that a transition leads to, past any that the engine has added. */
function ownTargets({ targets }: ChartTransition): ChartState[] {
  return targets.flatMap((target) => (target.node ? target : transitionsOf(target).flatMap(ownTargets)));
}

/** One state where one will do, and else each of the alternatives that stand for several targets. */
function targetsOf(
  { definition, states, parallels }: WrittenMachine,
  source: ChartState,
  transition: ChartTransition,
): Element[] {
  // A history state that is left out stands for its parent.
  const elementOf = (state: ChartState): Element => states.get(state) ?? required(states, state.parent as ChartState);
  const elements = [...new Set(ownTargets(transition).map(elementOf))];
  if (elements.length === 0) return source.node ? [elementOf(source)] : [];
  if (elements.length === 1) return elements;
  lose(definition, "targets", source.node?.name);
  const around = elements.reduce((scope, next) =>
    withAncestors([next]).has(scope) ? scope : commonScope(scope, next),
  );
  return parallels.has(around) ? [around] : elements;
}

function scopeOf(
  { definition, parallels }: WrittenMachine,
  state: ChartState,
  source: Element,
  target: Element,
): Element {
  let scope = commonScope(source, target);
  if (parallels.has(scope)) lose(definition, "regions", state.name);
  while (parallels.has(scope) && scope.parent) scope = scope.parent;
  return scope;
}

/** A transition that waits for the one final state inside its source is written as leaving from there. */
function sourceOfEventless({ definition, chart, states }: WrittenMachine, state: ChartState): Element {
  if (chart.semantics.eventless === "at-once" || state.kind !== "state") return required(states, state);
  lose(definition, "eventless", state.name);
  const [final, another] = state.children.filter(({ kind }) => kind === "final");
  if (final && !another && !state.isParallel) return required(states, final);
  if (state.canEnd) lose(definition, "ending", state.name);
  return required(states, state);
}

/** Where transitions are not inherited, a state that always has an active state inside it never takes its own. */
function isNeverOffered({ definition, chart }: WrittenMachine, state: ChartState): boolean {
  if (chart.semantics.nesting === "inherits" || state.children.length === 0) return false;
  if (state.defaults.length > 0 || state.isParallel) return true;
  lose(definition, "inheritance", state.name);
  return false;
}

/** Leaving and entering a state changes nothing if it has no actions and no states inside it. */
function noteStaying({ definition }: WrittenMachine, { source, targets, isInternal }: ChartTransition): void {
  const staysInside = isInternal && targets.every((target) => isWithin(target, source));
  if (targets.length > 0 && !staysInside) return;
  const { entry_action, exit_action, do_action } = source.node?.definition ?? {};
  const hasActions = source.entry.length + source.exit.length > 0 || entry_action || exit_action || do_action;
  if (hasActions || source.children.length > 0) lose(definition, "internal", source.name);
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
