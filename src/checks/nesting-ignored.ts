import { groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import type { StateNode } from "../model/machine.ts";
import { shownName } from "../model/namespace.ts";
import { NO_EVENT } from "../statechart/chart.ts";
import { aboutState, aboutTransition, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

const KIND = { code: "nesting-ignored", severity: "warning" } as const;

/** Where a flat machine is drawn as if it inherited transitions, entered inner states or ran regions. */
export function* nestingIgnored({ machine, chart, reach }: CheckedBehavior): Generator<TypeFinding> {
  if (chart.semantics.nesting !== "draws") return;
  const children = groupBy(machine.states, (state) => state.parent);
  const leaving = groupBy(machine.transitions, (transition) => transition.from);
  const innermostIn = (box: StateNode): StateNode[] => children.get(box)?.flatMap(innermostIn) ?? [box];

  for (const box of machine.states.filter((state) => children.has(state))) {
    const inner = innermostIn(box);
    for (const transition of leaving.get(box) ?? []) {
      const [event = NO_EVENT] = transition.events;
      const lacking = inner.find((state) => !chart.stateOf(state).on.has(event));
      if (!lacking || transition.isRepeat) continue;
      const says = `has a transition on ${quote(event)} that ${quote(shownName(lacking))} does not inherit: tg-model's machines are flat. Declare it on each state inside that needs it.`;
      yield aboutTransition(transition, KIND, says);
    }
    if (box.definition.is_parallel) {
      yield aboutState(
        box,
        KIND,
        "is drawn with regions, but a tg-model part is in one state at a time. Make each region a part.",
      );
    } else if (reach.states.has(chart.stateOf(box))) {
      const says =
        "is entered itself, and tg-model does not go on to a state inside it. If the machine should, start in that state or lead the transition straight to it.";
      yield aboutState(box, KIND, says);
    }
  }
}
