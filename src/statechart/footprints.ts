import { append, closure, withAncestors } from "../model/collections.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import type { StateNode } from "../model/machine.ts";
import { type Chart, type ChartState, type ChartTransition, isTransient, NO_EVENT, transitionsOf } from "./chart.ts";
import { descriptorsOf } from "./match-events.ts";
import { domainOf } from "./plan-move.ts";
import type { Zones } from "./zones.ts";

/** What the machine's own code has to do with its states. */
export interface CodeReach {
  /** The states that a transition's guards, or an action, test. */
  testedBy(code: ChartTransition | FlowNode): readonly StateNode[];
  raisedBy(code: ChartTransition | FlowNode): readonly string[];
}

/** Something that a step may come to: an event, a transition, all that lies in a state, an action, or a zone. */
type Reached = string | ChartTransition | ChartState | FlowNode | number;

/** Returns a function that gives every zone that a step with some event may read or change. */
export function footprints(chart: Chart, zones: Zones, code: CodeReach): (event: string) => readonly number[] {
  const { states, semantics, whole } = chart;
  const looksEverywhere =
    chart.hasFlatFork ||
    chart.longestCooldown > 0 ||
    semantics.precedence === "agent" ||
    (whole?.canEnd && whole.isParallel) ||
    states.some((state) => state.joins.length > 0 || (chart.hasHistory && isTransient(state)));
  if (zones.all.length === 1 || looksEverywhere) return () => zones.all;

  const byEvent = new Map<string, ChartTransition[]>();
  for (const { on } of states)
    for (const [event, transitions] of on) for (const each of transitions) append(byEvent, event, each);
  // Each step tries these, whatever its event.
  const unprompted = states.flatMap((state) =>
    isTransient(state) || semantics.eventless === "at-once" ? (state.on.get(NO_EVENT) ?? []) : [],
  );
  const zonesTested = (user: ChartTransition | FlowNode): number[] =>
    code.testedBy(user).map((node) => zones.zoneOf(chart.stateOf(node)));
  const zonesAround = (state: ChartState): number[] => Array.from(withAncestors([state]), (each) => zones.zoneOf(each));
  const zonesInside = ({ order, last }: ChartState): number[] =>
    states.slice(order, last).map((each) => zones.zoneOf(each));

  function ofTransition(transition: ChartTransition): Reached[] {
    const { source, targets, effects } = transition;
    const domain = targets.length > 0 ? domainOf(chart, transition, targets) : undefined;
    // An inner state may take the event instead, and an eventless transition may wait for the end of those inside.
    return [
      ...effects,
      ...code.raisedBy(transition),
      ...zonesTested(transition),
      ...zonesAround(source),
      ...(domain ? [domain] : zonesInside(source)),
    ];
  }

  function ofState(state: ChartState): Reached[] {
    const { children, defaults, parent } = state;
    const ending =
      state.kind === "final" && parent
        ? [parent, ...closure([parent], (each) => (each.parent?.isParallel ? [each.parent] : []))]
        : [];
    return [
      zones.zoneOf(state),
      ...children.flatMap((child) => [child, ...child.entry, ...child.exit]),
      ...(children.length === 0 ? state.doneEvents : []),
      ...(state.kind === "final" && parent === whole ? (whole?.exit ?? []) : []),
      ...defaults.flatMap((transition) => [...transition.effects, ...zonesTested(transition)]),
      ...ending.flatMap((each) => (each.doneEvents.length > 0 ? [...each.doneEvents, ...zonesInside(each)] : [])),
    ];
  }

  function next(reached: Reached): Reached[] {
    if (typeof reached === "number") return [];
    if (typeof reached === "string")
      return descriptorsOf(reached, semantics.matching).flatMap((each) => byEvent.get(each) ?? []);
    if ("source" in reached) return ofTransition(reached);
    return "children" in reached ? ofState(reached) : [...code.raisedBy(reached), ...zonesTested(reached)];
  }

  const always = closure<Reached>([0, ...unprompted], next);
  const common = [...always].filter((each) => typeof each === "number");
  return (event) => {
    const own = closure<Reached>([event], (each) => next(each).filter((other) => !always.has(other)));
    return [...common, ...[...own].filter((each) => typeof each === "number")];
  };
}

/** A state may be entered, or with `all` any of the states inside it too. */
type Entering = ChartState | ChartState[];

/**
 * Links each state to those that the machine may enter from it by itself, without an input. A step can go on for ever
 * only if these links have a circle. `raised` are all events that its actions can raise.
 */
export function unpromptedLinks(chart: Chart, raised: readonly string[]): [from: Entering, to: Entering][] {
  const { states, semantics } = chart;
  const events = [...raised, ...states.flatMap(({ doneEvents }) => doneEvents)];
  const descriptors = new Set(events.flatMap((event) => descriptorsOf(event, semantics.matching)));
  const isUnprompted = (state: ChartState, event: string): boolean =>
    event === NO_EVENT ? isTransient(state) || semantics.eventless === "at-once" : descriptors.has(event);
  const transitions = states.flatMap((state) =>
    semantics.precedence === "agent" && events.length > 0
      ? transitionsOf(state)
      : [...state.on].flatMap(([event, own]) => (isUnprompted(state, event) ? own : [])),
  );
  if (transitions.length === 0) return [];

  // A state's list of children stands for all that lies inside it.
  const links = [chart.root, ...states].flatMap(({ children }) =>
    children.flatMap((child): [Entering, Entering][] => [
      [children, child],
      [children, child.children],
    ]),
  );
  for (const transition of transitions) {
    const { source, targets } = transition;
    const domain = domainOf(chart, transition, targets);
    if (targets.length === 0 || domain === source) links.push([source, source]);
    if (domain.isParallel) links.push([source, domain.children]);
    for (const target of targets) {
      links.push([source, (target.kind === "history" ? (target.parent as ChartState) : target).children]);
      for (let state = target; state !== domain && state.parent; state = state.parent)
        links.push([source, state], ...(state.isParallel ? [[source, state.children] as [Entering, Entering]] : []));
    }
  }
  return links;
}
