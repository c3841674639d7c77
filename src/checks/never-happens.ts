import { quote } from "../model/diagnostic.ts";
import type { Transition } from "../model/machine.ts";
import { shownName } from "../model/namespace.ts";
import type { ChartState } from "../statechart/chart.ts";
import { type Behavior, behaviorOf } from "../system/behavior.ts";
import type { Explorer } from "../system/search/explorer.ts";
import type { Space } from "../system/search/space.ts";
import type { SystemPart } from "../system/system-part.ts";
import { findAmbiguities } from "./ambiguous-transition.ts";
import { type Reach, reachOf } from "./reach.ts";
import type { SystemFinding } from "./system-finding.ts";
import { aboutState, aboutTransition } from "./type-finding.ts";

export type Seen = ReadonlySet<ChartState | Transition>;

/** For what a machine can do alone. Without that, a finding only has a less telling cause, or is left out. */
const WORK_ALONE = 5_000_000;
const seenAlone = new WeakMap<Behavior, Map<string, { seen: Seen; isWhole: boolean }>>();
const reaches = new WeakMap<Behavior, Reach>();

/**
 * The states and transitions that a whole search has not seen, and that the type's own checks have not reported.
 * A state inside a reported one, or a transition out of one, has the same cause and is not reported again.
 */
export function neverHappens(
  explorer: Explorer,
  part: SystemPart,
  { observations }: Space,
  isAlone = false,
): SystemFinding[] {
  const { machine, chart } = behaviorOf(part);
  const seen = observations.seenIn(part);
  const isMissed = ({ parent }: ChartState): boolean => parent === chart.root || seen.has(parent as ChartState);
  const states = chart.states.filter((state) => !seen.has(state) && isMissed(state));
  const transitions = machine.transitions.filter((each) => !seen.has(each) && seen.has(chart.stateOf(each.from)));
  // What lies behind code that fails has that as its cause.
  if (states.length + transitions.length === 0 || observations.raises.size > 0) return [];
  const alone = isAlone ? { seen, isWhole: true } : possibleAlone(explorer, part);
  const findings = [
    ...states.flatMap((state) => {
      if (!state.node) return [];
      if (alone.seen.has(state) || (!alone.isWhole && isLeftToTheSearch(part, state))) {
        const says = "is never reached when the parts run together, although the machine has a way to it.";
        return aboutState(state.node, { code: "state-never-reached", severity: "warning" }, says);
      }
      const says = `is never reached: with ${machine.timers.length > 0 ? "these delays" : "the values that the variables can have"}, no transition to it fires.`;
      return isLeftToTheSearch(part, state)
        ? aboutState(state.node, { code: "state-never-reached", severity: "warning" }, says)
        : [];
    }),
    ...transitions.filter((each) => alone.seen.has(each)).map(neverFires),
    // One that leads to a state which is never reached has been told of with that.
    ...transitions
      .filter((each) => !alone.seen.has(each) && mayBeRuledOut(part, each))
      .filter(({ targets }) => targets.every((target) => seen.has(chart.stateOf(target))))
      .map(neverFires),
  ];
  return findings.map((finding) => ({ ...finding, part }));
}

/** Whether the search has entered each state of the part that the arrows allow. */
export function hasSeenAllStates(part: SystemPart, { observations }: Space): boolean {
  const seen = observations.seenIn(part);
  for (const state of reachIn(part).states) if (!seen.has(state)) return false;
  return true;
}

/** Whether it has also taken each transition that the variables or time could rule out. */
export function hasSeenAll(part: SystemPart, space: Space): boolean {
  const seen = space.observations.seenIn(part);
  return (
    hasSeenAllStates(part, space) &&
    part.machine.transitions.every(
      (each) => seen.has(each) || !seen.has(behaviorOf(part).chart.stateOf(each.from)) || !mayBeRuledOut(part, each),
    )
  );
}

function mayBeRuledOut({ code }: SystemPart, { condition, timer }: Transition): boolean {
  if (timer) return true;
  const bound = code.conditionOf(condition);
  return bound !== undefined && code.nodesIn([bound]).some(({ op }) => op === "variable");
}

/** The checks of a type do not run a machine that has variables or timers. */
function isLeftToTheSearch(part: SystemPart, state: ChartState): boolean {
  return (
    part.named.size + part.machine.timers.length > 0 &&
    reachIn(part).hasStart &&
    !reachIn(part).isOpen &&
    reachIn(part).states.has(state)
  );
}

function reachIn(part: SystemPart): Reach {
  const behavior = behaviorOf(part);
  const { machine, chart } = behavior;
  const reach = reaches.get(behavior) ?? reachOf(part.type, machine, chart, findAmbiguities(chart));
  reaches.set(behavior, reach);
  return reach;
}

function neverFires(transition: Transition): Omit<SystemFinding, "part"> {
  const { events, targets, guard = "", condition } = transition;
  const on = events.length > 0 ? ` on ${events.map((event) => quote(event)).join(" or ")}` : "";
  const to = targets[0] ? ` to ${quote(shownName(targets[0]))}` : "";
  const cause = condition?.condition
    ? `Look at when ${quote(guard)} holds.`
    : transition.timer
      ? "Something else always comes first."
      : "Look at when the other parts send to this one.";
  const says = `has a transition${on}${to} that never fires when the parts run together. ${cause}`;
  return aboutTransition(transition, { code: "transition-never-fires", severity: "warning" }, says);
}

function possibleAlone(explorer: Explorer, part: SystemPart): { seen: Seen; isWhole: boolean } {
  const behavior = behaviorOf(part);
  const byValues = seenAlone.get(behavior) ?? new Map();
  const key = JSON.stringify([part.values, explorer.limits.configurations]);
  if (!byValues.has(key)) {
    const space = explorer.spaceAlone(part, WORK_ALONE);
    const seen = space.observations.seenIn(space.system.top);
    space.search.finish(() => seen.size === behavior.chart.states.length + behavior.machine.transitions.length);
    seenAlone.set(behavior, byValues.set(key, { seen, isWhole: space.isWhole }));
  }
  return byValues.get(key);
}
