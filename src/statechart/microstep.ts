import { withAncestors } from "../model/collections.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import {
  asDeclared,
  byOrder,
  type Chart,
  type ChartState,
  type ChartTransition,
  isTransient,
  isWithin,
} from "./chart.ts";
import {
  activeChildren,
  activeInside,
  type Configuration,
  hasEndedInside,
  hasStopped,
  indexFrom,
  isInnermost,
} from "./configuration.ts";
import type { Context, Holds } from "./context.ts";
import { entrySet } from "./entry-set.ts";
import type { EventQueue } from "./event-queue.ts";
import type { Move } from "./plan-move.ts";

/** What has happened so far in a step. */
export interface Trace {
  /** The transitions taken, initial and default ones too. */
  transitions: ChartTransition[];
  /** Every state that was entered or passed through. */
  entered: ChartState[];
  /** Exit actions, effects and entry actions, in the order in which they ran. */
  actions: FlowNode[];
  /** A transition after which it cannot be told what the format's own engine does. */
  erratic?: ChartTransition;
}

/** A step that is under way. */
export interface Progress extends Trace {
  context: Context;
  holds: Holds;
  queue: EventQueue;
  /**
   * The list of active states, as long as nothing else holds it. The next microstep may then change it in place. Where
   * each of thousands of regions moves on an event of its own, copying it would take most of the time.
   */
  unshown?: ChartState[];
  /** The states that were active when the microstep began, for one who may keep the list. */
  showActive(): readonly ChartState[];
}

/** SCXML's `microstep`: leaves states, runs the moves' effects, and enters states. It adds to `progress`. */
export function microstep(
  chart: Chart,
  before: Configuration,
  picked: readonly Move[],
  progress: Progress,
): Configuration {
  const mayBeErratic = chart.hasHistory && chart.semantics.reentersOnHistory;
  const undercut = mayBeErratic ? picked.filter((move) => isUndercut(move, picked)) : [];
  const moves = undercut.length > 0 ? picked.filter((move) => !undercut.includes(move)) : picked;
  if (mayBeErratic) {
    const isErratic = (move: Move): boolean => entersRegionsAgain(move) || losesParallelState(move, before.history);
    progress.erratic ??= (undercut[0] ?? moves.find(isErratic))?.transition;
  }
  const { active: all } = before;
  // Only what lies between the first and the last state that is left is looked at.
  const [first, end] = spanOf(chart, all, moves);
  const { staying, leaving } = splitActive(all.slice(first, end), moves);
  const withRest = (states: ChartState[]): ChartState[] => mergeInto(all, first, end, states);
  const history = chart.hasHistory
    ? recordHistory(before, [...leaving, ...moves.flatMap(aroundChoice)])
    : before.history;
  // An action sees its own state as active, and of the others those that are not left yet, or are entered already.
  let moving = [...leaving];
  let hasEnded = false;
  const activeNow = (): readonly ChartState[] =>
    chart.semantics.actionsSeeOldStates
      ? progress.showActive()
      : hasEnded
        ? moving.toSorted(byOrder)
        : withRest(staying.concat(moving));
  function run(actions: readonly FlowNode[]): void {
    let hasFailed = false;
    for (const action of actions) {
      if (hasFailed && !action.action?.starts_block) continue;
      progress.actions.push(action);
      const raised = progress.context.run(action, activeNow);
      for (const each of raised) progress.queue.add(each);
      hasFailed = raised.at(-1)?.isFailure === true;
    }
  }
  function take(transition: ChartTransition): void {
    progress.transitions.push(transition);
    run(transition.effects);
  }
  function leave(states: readonly ChartState[]): void {
    for (const state of states.toReversed()) {
      run(state.exit);
      moving.pop();
    }
  }

  leave(leaving);
  const transitions = moves.map(({ transition }) => transition);
  if (chart.semantics.ordersEffectsAsDeclared) transitions.sort(asDeclared);
  for (const transition of transitions) take(transition);

  const { entering, histories, defaults } = entrySet(chart, moves, history, progress.holds);
  const ordered = [...entering].sort(byOrder);
  let after: ChartState[] | undefined;
  function activeAfter(reusable?: ChartState[]): ChartState[] {
    if (after) return after;
    const merged = mergeInto(all, first, end, staying.concat(ordered), reusable);
    // After a flat fork, two branches can come to one state.
    after = chart.hasFlatFork ? [...new Set(merged)] : merged;
    return after;
  }
  for (const state of histories) progress.entered.push(state);
  for (const [state, transitions] of defaults) {
    if (!entering.has(state)) for (const transition of transitions) take(transition);
  }
  const finals = ordered.filter(({ kind }) => kind === "final").reverse();
  const mayHaveStopped = chart.semantics.exitsAtEnd && finals.length > 0;
  const again = histories.length > 0 && chart.semantics.reentersOnHistory ? moves.flatMap(enteredAgain) : [];
  for (const state of again.length > 0 ? [...new Set([...ordered, ...again])].sort(byOrder) : ordered) {
    progress.entered.push(state);
    moving.push(state);
    run(state.entry);
    progress.context.hasEntered?.(state);
    if (again.length > 0 && !entering.has(state)) continue;
    if (state.children.length > 0) for (const transition of defaults.get(state) ?? []) take(transition);
    else for (const event of state.doneEvents) progress.queue.add({ event });
    if (state.kind === "final") raiseDone(finals.pop() as ChartState, finals.at(-1), activeAfter(), progress.queue);
  }
  // Its last states stay in the configuration, to show where the machine has ended.
  if (mayHaveStopped && hasStopped(chart, activeAfter())) {
    hasEnded = true;
    moving = [...activeAfter()];
    leave(activeAfter());
  }

  const active = activeAfter(progress.unshown);
  progress.unshown = active;
  if (chart.longestCooldown === 0) return { active, history, recent: before.recent };
  const targets = moves.flatMap(({ transition }) => (transition.written ? transition.targets : []));
  return { active, history, recent: [...targets, ...before.recent].slice(0, chart.longestCooldown) };
}

/** The states that a move to a history state does not leave, though they lie inside that one's parent. */
function enteredAgain({ transition, domain }: Move): ChartState[] {
  const around = transition.targets.flatMap(({ kind, parent }) => (kind === "history" && parent) || []);
  return [...withAncestors([domain])].filter((state) => around.some((each) => each !== state && isWithin(state, each)));
}

/**
 * A move to a history state that leaves nothing, while another move leaves its source. XState takes both, and then has
 * two siblings active, or a state without its parent.
 */
function isUndercut({ transition: { source, targets }, first, last }: Move, moves: readonly Move[]): boolean {
  const isLeft = (): boolean => moves.some((other) => other.first <= source.order && source.order <= other.last);
  return first > last && targets.some(({ kind }) => kind === "history") && isLeft();
}

/** XState then enters the initial states of the other regions, beside those that are active there. */
function entersRegionsAgain(move: Move): boolean {
  return enteredAgain(move).some((state) => state.isParallel && state !== move.domain);
}

/** A move from inside a parallel state to its history state, which has nothing to restore. XState then lacks the parent. */
function losesParallelState({ transition: { source, targets } }: Move, history: Configuration["history"]): boolean {
  return targets.some((target) => {
    const { kind, parent, defaults } = target;
    const isEmpty = kind === "history" && defaults.length === 0 && !history.has(target);
    return isEmpty && parent?.isParallel && parent !== source && isWithin(source, parent);
  });
}

function leftOver({ transition }: Move): Pick<Move, "first" | "last">[] {
  return [...(transition.source.restarts?.() ?? [])].map(({ order, last }) => ({ first: order, last }));
}

/** The places in the list between which lie all states that the moves leave. */
function spanOf(chart: Chart, active: readonly ChartState[], moves: readonly Move[]): [first: number, end: number] {
  const [only, other] = moves;
  if (!only || other || chart.hasFlatFork) return [0, active.length];
  const first = indexFrom(active, only.first);
  return [first, Math.max(first, indexFrom(active, only.last + 1))];
}

/** The list in document order, with these states in the place of those from `first` up to `end`. It may be `reusable`. */
function mergeInto(
  all: readonly ChartState[],
  first: number,
  end: number,
  states: ChartState[],
  reusable?: ChartState[],
): ChartState[] {
  states.sort(byOrder);
  if (end - first === all.length) return states;
  const isInPlace = reusable === all && states.length === end - first;
  const merged = isInPlace ? reusable : all.slice(0, first).concat(states, all.slice(end));
  if (isInPlace) for (const [index, state] of states.entries()) merged[first + index] = state;
  const isInOrder = (place: number): boolean => (merged[place - 1]?.order ?? -1) < (merged[place]?.order ?? Infinity);
  return isInOrder(first) && isInOrder(first + states.length) ? merged : merged.sort(byOrder);
}

function splitActive(
  active: readonly ChartState[],
  moves: readonly Move[],
): Record<"staying" | "leaving", ChartState[]> {
  const spans = [...moves, ...moves.filter(({ transition }) => transition.source.restarts).flatMap(leftOver)].sort(
    (a, b) => a.first - b.first,
  );
  const staying: ChartState[] = [];
  const leaving: ChartState[] = [];
  let next = 0;
  let leftUpTo = 0;
  for (const state of active) {
    for (let span = spans[next]; span && span.first <= state.order; span = spans[++next])
      leftUpTo = Math.max(leftUpTo, span.last);
    (state.order <= leftUpTo ? leaving : staying).push(state);
  }
  return { staying, leaving };
}

/** A move into a choice may be the first half of leaving the states around it, which must remember where they were. */
function aroundChoice({ transition, domain }: Move): ChartState[] {
  return transition.targets.some(isTransient) ? [...withAncestors([domain])] : [];
}

function recordHistory({ active, history }: Configuration, leaving: readonly ChartState[]): Configuration["history"] {
  const remembering = leaving.filter(({ histories, parent }) => histories.length > 0 && parent);
  if (remembering.length === 0) return history;
  const recorded = new Map(history);
  for (const state of remembering) {
    for (const marker of state.histories) {
      const states = marker.node?.definition.deep
        ? activeInside(active, state).filter(isInnermost)
        : activeChildren(active, state);
      if (states.length > 0 && !states.some((each) => each.node && isTransient(each))) recorded.set(marker, states);
    }
  }
  return recorded;
}

/** A parallel state ends with the last of its final states to be entered. `next` is the one that comes after this. */
function raiseDone(
  final: ChartState,
  next: ChartState | undefined,
  active: readonly ChartState[],
  queue: EventQueue,
): void {
  for (const event of final.parent?.doneEvents ?? []) queue.add({ event });
  for (let around = final.parent?.parent; around?.isParallel; around = around.parent) {
    if ((next && isWithin(next, around)) || !hasEndedInside(active, around, () => true)) return;
    for (const event of around.doneEvents) queue.add({ event });
  }
}
