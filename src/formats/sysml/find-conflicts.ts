import { withAncestors } from "../../model/collections.ts";
import type { StateNode } from "../../model/machine.ts";
import type { MachineRules, Way } from "./machine-rules.ts";

/** The regions of one parallel state that take one event, and the states that leave their region on it. */
interface Takers {
  regions: Set<StateNode>;
  leavers: StateNode[];
}

/** The states whose transitions can conflict with those of a state around them, or of another region. */
export function findConflicts({ ways, isFlat, inherits }: MachineRules): Set<StateNode> {
  const found = new Set<StateNode>();
  const byParallel = new Map<StateNode, Map<string | undefined, Takers>>();
  for (const [state, byEvent] of isFlat ? [] : ways) {
    if (state.kind !== "state") continue;
    for (const [event, rivals] of byEvent) {
      for (let inner = state; inner.parent; inner = inner.parent) {
        const around = inner.parent;
        if (inherits && ways.get(around)?.has(event)) found.add(state);
        if (!around.definition.is_parallel) continue;
        const events = byParallel.get(around) ?? new Map<string | undefined, Takers>();
        const takers = events.get(event) ?? { regions: new Set(), leavers: [] };
        byParallel.set(around, events.set(event, takers));
        takers.regions.add(inner);
        if (rivals.some((way) => leaves(way, inner))) takers.leavers.push(state);
      }
    }
  }
  for (const events of byParallel.values()) {
    for (const { regions, leavers } of events.values())
      for (const state of regions.size > 1 ? leavers : []) found.add(state);
  }
  return found;
}

function leaves({ targets }: Way, region: StateNode): boolean {
  return targets.some((target) => target === region || !withAncestors([target]).has(region));
}
