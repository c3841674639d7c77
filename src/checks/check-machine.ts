import { groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { stateId, transitionId } from "../model/local-ids.ts";
import type { StateNode } from "../model/resolve-machine.ts";
import { defaultChildren, lineage, type Statechart, shownName } from "../statechart/statechart.ts";
import type { TypeFinding } from "./type-finding.ts";

function about(
  state: StateNode,
  code: TypeFinding["code"],
  severity: TypeFinding["severity"],
  says: string,
): TypeFinding {
  const name = shownName(state);
  return { code, severity, name, view: "state", halfId: stateId(state), message: `The state ${quote(name)} ${says}` };
}

export function* checkMachine(chart: Statechart): Generator<TypeFinding> {
  const [first] = chart.childrenOf(undefined);
  if (first && !chart.initial) {
    const message = "The machine has no initial state. Mark the state in which it starts as initial.";
    yield { ...about(first, "no-initial-state", "error", ""), message };
  }
  const { reached, byDefault } = explore(chart);
  for (const state of chart.states) {
    const { kind } = state.definition;
    const hasChildren = chart.childrenOf(state).length > 0;
    if (chart.initial && !reached.has(state)) {
      yield about(
        state,
        "unreachable-state",
        "error",
        "cannot be reached from the initial state. Add a transition to it, or remove it.",
      );
    } else if (hasChildren) {
      if (chart.inherits && byDefault.has(state) && defaultChildren(chart, state).length === 0) {
        yield about(
          state,
          "no-initial-state",
          "warning",
          "is entered, but no state inside it is initial. Mark one, or lead transitions straight to one.",
        );
      }
    } else if (kind !== "final" && kind !== "history" && !hasWayOut(chart, state)) {
      yield about(
        state,
        "dead-end-state",
        "note",
        "has no way out. If the machine does not end here, add a transition.",
      );
    }
    yield* ambiguities(chart, state);
  }
}

function hasWayOut(chart: Statechart, state: StateNode): boolean {
  return (
    chart.leaving(state).length > 0 ||
    (chart.inherits && lineage(state).some((around) => chart.leaving(around).length > 0))
  );
}

/** The states that can become active if every guard can hold, and those that are entered as a whole. */
function explore(chart: Statechart): { reached: Set<StateNode>; byDefault: Set<StateNode> } {
  const reached = new Set<StateNode>();
  const byDefault = new Set(chart.initial ? [chart.initial] : []);
  const enteredFromOutside = new Set<StateNode>();

  /** Entering one region of a parallel state from outside enters the others at their initial states. */
  function enterBeside(target: StateNode, source?: StateNode): void {
    for (let state = target; state.parent; state = state.parent) {
      if (source && lineage(source).includes(state)) return;
      if (!state.parent.definition.is_parallel || enteredFromOutside.has(state)) continue;
      enteredFromOutside.add(state);
      for (const region of chart.childrenOf(state.parent)) if (region !== state) byDefault.add(region);
    }
  }

  if (chart.initial) enterBeside(chart.initial);
  for (const entered of byDefault) {
    const inside = defaultChildren(chart, entered);
    for (const child of inside) byDefault.add(child);
    if (entered.definition.kind === "history" && entered.parent && chart.leaving(entered).length === 0)
      byDefault.add(entered.parent);
    const fresh = lineage(entered).filter((state) => !reached.has(state) && reached.add(state));
    for (const source of chart.inherits ? fresh : inside.length === 0 ? [entered] : []) {
      for (const { to } of chart.leaving(source)) {
        byDefault.add(to);
        enterBeside(to, source);
      }
    }
  }
  return { reached, byDefault };
}

/** Transitions on one event that neither guard nor priority tells apart. */
function* ambiguities(chart: Statechart, state: StateNode): Generator<TypeFinding> {
  const leaving = chart.leaving(state);
  if (leaving.length < 2 || state.definition.kind === "fork") return;
  const groups = groupBy(
    leaving,
    ({ definition: { origin = "declared", priority = 0, event = "" } }) => `${origin} ${priority} ${event}`,
  );
  for (const rivals of groups.values()) {
    const guards = new Set<string | undefined>();
    // After a choice, and in an agent, the one without a guard is taken only when no other is.
    const bareIsLast = state.definition.kind === "choice" || !chart.inherits;
    for (const rival of rivals) {
      const { guard, event } = rival.definition;
      const isSame = guards.has(guard);
      if (isSame || (!bareIsLast && guards.size > 0 && (guard === undefined || guards.has(undefined)))) {
        const on = event === undefined ? "without an event" : `on ${quote(event)}`;
        const says = `has more than one transition ${on} that can fire at once. Give them guards that exclude each other, or priorities.`;
        const halfId = transitionId(rival, stateId(state), stateId(rival.to));
        yield { ...about(state, "ambiguous-transition", isSame ? "error" : "warning", says), halfId };
        break;
      }
      guards.add(guard);
    }
  }
}
