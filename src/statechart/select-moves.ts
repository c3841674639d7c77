import { withAncestors } from "../model/collections.ts";
import { type Chart, type ChartState, type ChartTransition, isTransient, isWithin, NO_EVENT } from "./chart.ts";
import {
  activeInside,
  type Configuration,
  hasEndedInside,
  hasStopped,
  isActive,
  isInnermost,
} from "./configuration.ts";
import type { Holds } from "./context.ts";
import { branchesInto, joinOf } from "./joins.ts";
import { candidatesOn } from "./match-events.ts";
import { type Move, planMove } from "./plan-move.ts";

const MANY_ACTIVE = 64;

export interface Selection {
  moves: Move[];
  /** An active state had a transition on the event, and its guard said no. */
  wasRefused: boolean;
}

/**
 * SCXML's `selectTransitions`: each innermost active state picks a transition of its own or of a state around it.
 * With `onlyTransient`, only choices, forks and joins pick, and only their own.
 */
export function selectMoves(
  chart: Chart,
  configuration: Configuration,
  event: string,
  holds: Holds,
  onlyTransient = false,
): Selection {
  const { active, recent } = configuration;
  const { semantics } = chart;
  if (hasStopped(chart, active)) return { moves: [], wasRefused: false };
  const candidates = candidatesOn(chart, event);
  const inherits = semantics.nesting === "inherits" && !onlyTransient;
  // A state around many regions, or a join of many, is asked once and not once for each.
  const picks = new Map<ChartState, ChartTransition | undefined>();
  const joined = new Map<ChartState, ChartTransition[] | undefined>();
  let wasRefused = false;

  // A state that was entered with no initial state has nothing running inside it, and so nothing to wait for.
  const mustEnd = (state: ChartState): boolean => state.canEnd && activeInside(active, state).length > 0;

  function isReady(transition: ChartTransition): boolean {
    const { source, targets, events, cooldown } = transition;
    if (cooldown > 0 && recent.slice(0, cooldown).some((state) => targets.includes(state))) return false;
    const waitsForEnd = events.length === 0 && mustEnd(source) && semantics.eventless === "on-request";
    if (waitsForEnd && !hasEndedInside(active, source, mustEnd)) return false;
    if (holds(transition)) return true;
    wasRefused ||= event === NO_EVENT ? events.length === 0 : semantics.matching !== "exact" || events.includes(event);
    return false;
  }

  function branchesWith(transition: ChartTransition): ChartTransition[] | undefined {
    const join = joinOf(transition);
    if (!join?.joins.length) return [transition];
    if (!joined.has(join)) {
      const fits = (branch: ChartTransition): boolean => branch.events.length === 0 || branch.events.includes(event);
      joined.set(
        join,
        branchesInto(join, configuration, (branch) => fits(branch) && isReady(branch)),
      );
    }
    return joined.get(join);
  }

  const isEnabled = (transition: ChartTransition): boolean =>
    isReady(transition) && branchesWith(transition) !== undefined;
  function pickOf(state: ChartState): ChartTransition | undefined {
    if (state.children.length > 0 && picks.has(state)) return picks.get(state);
    const pick =
      state.beforeAny.find(isEnabled) ?? candidates(state)?.find(isEnabled) ?? state.afterAny.find(isEnabled);
    if (state.children.length > 0) picks.set(state, pick);
    return pick;
  }

  const picked = new Set<ChartTransition>();
  const asked = active.length < MANY_ACTIVE ? active : activeUnderTakers(chart, active, event);
  for (let index = 0; index < asked.length; index++) {
    const innermost = asked[index] as ChartState;
    if (!isInnermost(innermost, index, asked) || (onlyTransient && !isTransient(innermost))) continue;
    let best = pickOf(innermost);
    for (let state = innermost.parent; state && inherits; state = state.parent) {
      const highest = candidates(state)?.[0];
      if (!highest || (best && highest.priority <= best.priority)) continue;
      const pick = pickOf(state);
      if (pick && (!best || pick.priority > best.priority)) best = pick;
    }
    if (best) picked.add(best);
  }

  const plan = (transition: ChartTransition): Move => planMove(chart, transition, configuration);
  const moves = withoutConflicts((semantics.innerConsumes ? innermostOf(picked) : [...picked]).map(plan));
  return { moves: joined.size > 0 ? withAllBranches(moves, branchesWith, plan) : moves, wasRefused };
}

/** The active states that are, or lie in, one that may take the event. Each of many regions may raise one of its own. */
function activeUnderTakers(chart: Chart, active: readonly ChartState[], event: string): readonly ChartState[] {
  const takers = chart.takersOf(event);
  if (takers[0] === chart.root || 8 * takers.length > active.length) return active;
  const asked: ChartState[] = [];
  for (const taker of takers) {
    if (taker.order <= (asked.at(-1)?.order ?? 0) || !isActive(active, taker)) continue;
    for (const state of [taker, ...activeInside(active, taker)]) asked.push(state);
  }
  return asked;
}

function innermostOf(picked: ReadonlySet<ChartTransition>): ChartTransition[] {
  const around = withAncestors([...picked].flatMap(({ source }) => source.parent ?? []));
  return [...picked].filter(({ source }) => !around.has(source));
}

/** Of two moves that leave a common state: the higher priority, then the inner source, then the first picked. */
function withoutConflicts(moves: Move[]): Move[] {
  if (moves.length < 2) return moves;
  const beats = ({ transition: a }: Move, { transition: b }: Move): boolean =>
    a.priority === b.priority ? a.source !== b.source && isWithin(a.source, b.source) : a.priority > b.priority;
  // What the kept moves leave does not overlap, and lies in document order. So only the last ones can be in the way.
  const kept: Move[] = [];
  const losers = new Set<Move>();
  for (const move of moves) {
    if (move.first > move.last) continue;
    const lastUnbeaten = kept.findLastIndex((other) => other.last < move.first || !beats(move, other));
    if ((kept[lastUnbeaten]?.last ?? 0) >= move.first) losers.add(move);
    else {
      while (kept.length > lastUnbeaten + 1) losers.add(kept.pop() as Move);
      kept.push(move);
    }
  }
  return losers.size > 0 ? moves.filter((move) => !losers.has(move)) : moves;
}

/** A move into a join takes the other branches along, in place of whatever those would have done. */
function withAllBranches(
  moves: readonly Move[],
  branchesWith: (transition: ChartTransition) => ChartTransition[] | undefined,
  plan: (transition: ChartTransition) => Move,
): Move[] {
  const joining = moves.filter(({ transition }) => joinOf(transition)?.joins.length);
  const branches = [...new Set(joining.map(({ transition }) => branchesWith(transition) ?? []))].flat();
  const taken = new Set(branches.map(({ source }) => source));
  const isTaken = (state?: ChartState): boolean => state !== undefined && (taken.has(state) || isTaken(state.parent));
  return [...moves.filter(({ transition }) => !isTaken(transition.source)), ...branches.map(plan)];
}
