import { quote } from "../model/diagnostic.ts";
import type { Transition } from "../model/machine.ts";
import { shownName } from "../model/namespace.ts";
import type { ChartState } from "../statechart/chart.ts";
import { behaviorOf } from "../system/behavior.ts";
import type { Explorer } from "../system/search/explorer.ts";
import type { SystemPart } from "../system/system-part.ts";
import type { SystemFinding } from "./system-finding.ts";
import { aboutState, aboutTransition } from "./type-finding.ts";

type Seen = ReadonlySet<ChartState | Transition>;

const MOST_CONFIGURATIONS_ALONE = 20_000;
const seenAlone = new WeakMap<Explorer, Map<SystemPart["type"], Seen>>();

/**
 * The states and transitions that the part's machine can use alone, and that a whole search of the system has not seen.
 * A state inside a reported one, or a transition out of one, has the same cause and is not reported again.
 */
export function* neverHappens(explorer: Explorer, part: SystemPart, seen: Seen): Generator<SystemFinding> {
  const { machine, chart } = behaviorOf(part);
  const isMissed = ({ parent }: ChartState): boolean => parent === chart.root || seen.has(parent as ChartState);
  const states = chart.states.filter((state) => !seen.has(state) && isMissed(state));
  const transitions = machine.transitions.filter((each) => !seen.has(each) && seen.has(chart.stateOf(each.from)));
  if (states.length + transitions.length === 0) return;

  const possible = possibleAlone(explorer, part);
  for (const { node } of states.filter((state) => possible.has(state))) {
    const says = "is never reached when the parts run together, although the machine has a way to it.";
    if (node) yield { ...aboutState(node, { code: "state-never-reached", severity: "warning" }, says), part };
  }
  for (const transition of transitions.filter((each) => possible.has(each))) {
    const { events, targets, guard } = transition;
    const on = events.length > 0 ? ` on ${events.map((event) => quote(event)).join(" or ")}` : "";
    const to = targets[0] ? ` to ${quote(shownName(targets[0]))}` : "";
    const cause = [...machine.guards.values()]
      .flatMap(({ name, condition }) => (condition ? [[name, condition.text] as const] : []))
      .some(([name]) => name === guard)
      ? `Look at when ${quote(guard ?? "")} holds.`
      : "Look at when the other parts send to this one.";
    const says = `has a transition${on}${to} that never fires when the parts run together. ${cause}`;
    yield { ...aboutTransition(transition, { code: "transition-never-fires", severity: "warning" }, says), part };
  }
}

function possibleAlone(explorer: Explorer, part: SystemPart): Seen {
  const byType = seenAlone.get(explorer) ?? new Map();
  seenAlone.set(explorer, byType);
  if (!byType.has(part.type)) {
    const space = explorer.spaceAlone(part, MOST_CONFIGURATIONS_ALONE);
    space.finish();
    byType.set(part.type, space.observations.seenIn(space.parts[0] as SystemPart));
  }
  return byType.get(part.type);
}
